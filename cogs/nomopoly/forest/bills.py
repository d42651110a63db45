"""Grows bills on trees for players to pluck, and lets Fertilizer speed them up."""

from collections import Counter
from collections.abc import Iterable
from datetime import timedelta
from fractions import Fraction
from typing import Annotated

from bot.api import SECRET, Arg, Button, Game, Option, Order, Refusal, count, read_whole, span, when, who
from cogs.nomopoly.board import pawns, purse, squares
from cogs.nomopoly.board.acts import acting, offers
from cogs.nomopoly.board.goods import usable
from cogs.nomopoly.board.language import square_verb, whole_number
from cogs.nomopoly.board.marks import Mark, Marks
from cogs.nomopoly.board.rules import Timetable, keep_running, scrap, tidies, world_timer
from cogs.nomopoly.forest.rules import TreeGrew, fell, forest, tree_on, trees
from models import Player
from models.nomopoly import Bill, Square, Tree

money_trees, fertilizer = forest.rules["bills"], forest.rules["fertilizer"]
fed = fertilizer.timer("fed", "Fertilizer runs out")


def _shorten_if_fertilized(game: Game, tree_id: int, length: timedelta) -> timedelta:
    return length / game.settings.whole("fertilizer.speed") if fed.row(game, game.state.need(Tree, tree_id)) else length


def _time_to_sprout(game: Game, tree_id: int) -> timedelta:
    least, most = map(game.settings.duration, ("bills.soonest", "bills.latest"))
    return _shorten_if_fertilized(game, tree_id, game.dice.between(least, most, f"{SECRET}sprouting"))


sprouting = world_timer(
    money_trees, "sprouting", "A tree sprouts a bill", Timetable.BILL_SPROUTING, draw=_time_to_sprout
)
# This timer is public. It reveals when a bill sprouted, but not when the next bill will.
climbing = world_timer(money_trees, "climbing", "A bill grows", Timetable.BILL_GROWTH)


def _where(game: Game, tree_id: int) -> str:
    return squares.name(game.state.need(Square, game.state.need(Tree, tree_id).square_id))


fed.subject = sprouting.subject = _where
climbing.subject = lambda game, bill_id: _where(game, game.state.need(Bill, bill_id).tree_id)


def _growing(game: Game, tree: Tree) -> list[Bill]:
    def by_tree() -> dict[int, list[Bill]]:
        found: dict[int, list[Bill]] = {}
        for bill in game.state.all(Bill):
            found.setdefault(bill.tree_id, []).append(bill)
        return found

    return game.state.memo("bills by tree", (Bill,), by_tree).get(tree.id, [])


def _worth(game: Game, step: int = -1) -> int:
    """Return a bill's value at this step of its growth. The default is the value of a ripe bill."""
    values: tuple[int, ...] = game.settings.value("bills.values")
    return values[min(step, len(values) - 1)]


def bills_on(game: Game, square: Square | None) -> Counter[int]:
    """Return how many bills of each value are on the square's tree."""
    tree = tree_on(game, square) if square and money_trees.in_force(game) else None
    if tree is None:
        return Counter()
    return Counter(_worth(game, bill.step) for bill in _growing(game, tree)) + Counter({_worth(game): tree.ripe_bills})


def _total(bills: Counter[int]) -> int:
    return sum(value * number for value, number in bills.items())


def _grow_or_ripen(game: Game, bill: Bill) -> None:
    """Start the timer for the bill's next step, or add it to its tree's ripe bills if it is fully grown."""
    if bill.step < len(game.settings.value("bills.values")) - 1:
        climbing.start(game, bill, _shorten_if_fertilized(game, bill.tree_id, game.settings.duration("bills.growth")))
    else:
        game.state.need(Tree, bill.tree_id).ripe_bills += 1
        game.state.remove(bill)


@money_trees.on(TreeGrew)
def start_sprouting(game: Game, grew: TreeGrew) -> None:
    keep_running(game, sprouting, grew.tree)
    if grew.first:
        _grow_or_ripen(game, game.state.add(Bill(tree_id=grew.tree.id)))


@tidies(money_trees)
def keep_every_clock_running(game: Game) -> None:
    for tree in trees(game):
        keep_running(game, sprouting, tree)
    for bill in game.state.all(Bill):
        if not climbing.row(game, bill):
            _grow_or_ripen(game, bill)


@sprouting.fires
def sprout(game: Game, tree_id: int) -> None:
    sprouting.start_drawn(game, game.state.need(Tree, tree_id))
    _grow_or_ripen(game, game.state.add(Bill(tree_id=tree_id)))


@climbing.fires
def climb(game: Game, bill_id: int) -> None:
    bill = game.state.need(Bill, bill_id)
    bill.step += 1
    _grow_or_ripen(game, bill)


def _values_here(game: Game, player: Player | None) -> Iterable[Option]:
    bills = bills_on(game, pawns.whereabouts(game, player) if player else None)
    return [Option(str(value), f"{count(bills[value], 'bill')} of ${value}") for value in sorted(bills, reverse=True)]


VALUE = Arg("Only the bills of this value", lambda _, typed: read_whole(typed.removeprefix("$")), _values_here)


@money_trees.action("pluck", "Pluck the bills from the tree on your square")
def pluck(game: Game, player: Player, value: Annotated[int | None, VALUE] = None) -> None:
    square = acting(game, player)
    tree = tree_on(game, square)
    picked = Counter({each: number for each, number in bills_on(game, square).items() if value in (None, each)})
    if tree is None or not picked:
        raise Refusal(f"There is no {'' if value is None else 'such '}bill on {squares.name(square)}.")
    for bill in _growing(game, tree):
        if _worth(game, bill.step) in picked:
            scrap(game, bill)
    tree.ripe_bills = 0 if _worth(game) in picked else tree.ripe_bills
    purse.gain(game, player, "money", _total(picked))
    money_trees.say(
        game,
        f"💵 {who(player)} plucks {count(picked.total(), 'bill')} on {squares.name(square)}: "
        f"{purse.dollars(_total(picked))}.",
    )


@offers(money_trees)
def offer_to_pluck(game: Game, _player: Player, square: Square) -> Iterable[Button]:
    if bills := bills_on(game, square):
        yield pluck.button(f"Pluck {purse.dollars(_total(bills))}")


def _change_pace(game: Game, tree: Tree, factor: Fraction) -> None:
    for timer in (sprouting.row(game, tree), *(climbing.row(game, bill) for bill in _growing(game, tree))):
        if timer:
            timer.due = game.clock + (timer.due - game.clock) * factor.numerator / factor.denominator


@usable(fertilizer, "fertilizer", "hurry the bills on your square's tree")
def fertilize(game: Game, player: Player, square: Square) -> None:
    tree = tree_on(game, square)
    if tree is None:
        fertilizer.say(game, f"{who(player)} fertilizes {squares.name(square)}. With no tree there, it vanishes.")
        return
    until = (fed.due(game, tree) or game.clock) + game.settings.duration("fertilizer.period")
    if until - game.clock > game.settings.duration("fertilizer.most"):
        fell(game, square)
        purse.stock(game, square, "log", 1)
        fertilizer.say(
            game, f"{who(player)} overdoes the Fertilizer. The tree on {squares.name(square)} dies, leaving a Log."
        )
        return
    if not fed.row(game, tree):
        _change_pace(game, tree, 1 / game.settings.number("fertilizer.speed"))
    fed.start(game, tree, until)
    fertilizer.say(game, f"{who(player)} fertilizes the tree on {squares.name(square)}, until {when(game, until)}.")


@fed.fires
def slow_down(game: Game, tree_id: int) -> None:
    _change_pace(game, game.state.need(Tree, tree_id), game.settings.number("fertilizer.speed"))


@forest.answers(Marks, Order.LAST)
def show_the_trees(game: Game, _query: Marks) -> Iterable[Mark]:
    for tree in trees(game):
        square = game.state.need(Square, tree.square_id)
        total, until = _total(bills_on(game, square)), fed.due(game, tree)
        words = (
            "A tree"
            + (f" bearing ${total}" if total else "")
            + (f", fertilized for {span(until - game.clock)}" if until else "")
        )
        yield Mark(square, "money_tree" if total >= _worth(game) else "tree", words)


@square_verb(money_trees, "the tree on {square} bears {number} ripe bills|bill", "the tree on 7 bears 2 ripe bills")
def decree_bills(game: Game, square: Square, number: Fraction) -> None:
    tree = tree_on(game, square)
    if tree is None:
        raise Refusal(f"There is no tree on {squares.name(square)}.")
    tree.ripe_bills = whole_number(number, 1_000)
    money_trees.narrate(game, f"The tree on {squares.name(square)} bears {count(number, 'ripe bill')}.")
