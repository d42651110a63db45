"""Spreads trees over the boards, and lets players chop them for Logs and mill Logs into Paper."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from datetime import timedelta
from fractions import Fraction
from random import Random
from typing import Annotated, Any

from bot.api import (
    Attempt,
    Button,
    Fact,
    Field,
    Form,
    Game,
    Mechanic,
    NeedsChoice,
    Order,
    Refusal,
    Typed,
    Value,
    count,
    span,
    who,
    whole,
)
from cogs.core.holdings import rules as holdings
from cogs.core.holdings import things
from cogs.nomopoly.board import purse, squares
from cogs.nomopoly.board.acts import Deed, acting, offers
from cogs.nomopoly.board.goods import usable
from cogs.nomopoly.board.language import square_verb
from cogs.nomopoly.board.rules import Opening, Timetable, opens, scrap, tidies, world_timer
from cogs.nomopoly.board.squares import BOARDS
from cogs.nomopoly.board.turns import lengthen_wait
from cogs.nomopoly.buildings import rules as estate
from cogs.nomopoly.buildings.rules import BUILDING
from cogs.nomopoly.paint import rules as paint
from cogs.nomopoly.paint.rules import GREEN, Recoloured
from models import Player
from models.nomopoly import Bill, Building, Square, Tree

forest = Mechanic.load(__name__)
growth, green, chopping, mill = (forest.rules[name] for name in ("growth", "green", "chopping", "mill"))
spreading = world_timer(growth, "spreading", "Trees spread", Timetable.TREES, every="growth.interval")
regrowth = world_timer(
    green, "regrowth", "Green squares regrow their trees", Timetable.REGROWTH, every="green.interval"
)
fee = mill.trait("milling fee", "number", Fraction(0), of="building", lent=False)


@dataclass(frozen=True)
class TreeGrew(Fact):
    """A tree has grown on a square."""

    tree: Tree
    #: Whether the tree is part of the starting position.
    first: bool = False

    def is_stale(self, game: Game) -> bool:
        return game.state.get(Tree, self.tree.id) is None


@dataclass(frozen=True)
class Chop(Attempt):
    """A chopped tree is about to fall. The player gets the Log and the longer wait even if a rule saves the tree."""

    player: Player
    square: Square

    def perform(self, game: Game) -> None:
        fell(game, self.square)


@dataclass(frozen=True)
class Chopped(Fact):
    """A player has chopped a tree, whether or not it fell."""

    player: Player
    square: Square


@dataclass(frozen=True)
class Mill(Attempt):
    """A player who has paid to mill a Log is about to receive the Papers."""

    player: Player
    papers: int

    def perform(self, game: Game) -> None:
        purse.gain(game, self.player, "paper", self.papers)


def trees(game: Game) -> list[Tree]:
    """Return every tree, or an empty list while the forest is switched off."""
    return game.state.all(Tree) if forest.in_force(game) else []


def tree_on(game: Game, square: Square) -> Tree | None:
    """Return the tree on the square, if there is one."""
    return game.state.find(Tree, square.id) if forest.in_force(game) else None


def wooded(game: Game, board: str | None = None) -> list[Square]:
    """Return the squares of one board or both that have a tree."""
    return [square for square in squares.of(game, board) if tree_on(game, square)]


def plant(game: Game, square: Square, *, first: bool = False) -> bool:
    """Grow a tree on the square unless it has one, and return whether a tree grew. The caller announces it."""
    if not forest.in_force(game) or tree_on(game, square):
        return False
    game.hooks.report(TreeGrew(game.state.add(Tree(square_id=square.id)), first))
    return True


def _remove(game: Game, tree: Tree) -> None:
    for bill in game.state.all(Bill):
        if bill.tree_id == tree.id:
            scrap(game, bill)
    scrap(game, tree)


def fell(game: Game, square: Square) -> None:
    """Remove the square's tree and its bills, if it has a tree. The caller announces it."""
    if tree := tree_on(game, square):
        _remove(game, tree)


def spread(game: Game, has_one: Callable[[Square], object], purpose: str) -> Iterator[Square]:
    """Yield the squares that trees or gold spread to, given a test of whether a square already has some.

    These are the empty squares just before and after each full one, and then a random empty square of each board. Fill
    each square before taking the next, so that the random ones are picked from what is still empty.
    """
    yield from [
        each for each in squares.of(game) if not has_one(each) and any(map(has_one, squares.sequential(game, each)))
    ]
    for board in BOARDS:
        if bare := [each for each in squares.of(game, board) if not has_one(each)]:
            yield game.dice.pick(bare, purpose)


@opens(growth, Opening.FOREST)
def plant_the_first_trees(game: Game) -> None:
    for board in BOARDS:
        if square := squares.at_random(game, board, "trees"):
            plant(game, square, first=True)


@tidies(forest, Order.FIRST)
def lose_trees_with_their_squares(game: Game) -> None:
    for tree in trees(game):
        if squares.by_id(game, tree.square_id) is None:
            _remove(game, tree)


@spreading.fires
def spread_the_trees(game: Game, _subject: int) -> None:
    if grown := [square for square in spread(game, lambda each: tree_on(game, each), "trees") if plant(game, square)]:
        growth.narrate(game, f"🌳 Trees grow on {squares.names(grown)}.")


def _grow_on_green(game: Game, square: Square) -> None:
    if paint.coat.get(game, square) == GREEN and paint.colour_of(game, square) == GREEN and plant(game, square):
        green.say(game, f"🌳 A tree grows on {squares.name(square)}, which is green.")


@green.on(Recoloured)
def grow_when_painted(game: Game, recoloured: Recoloured) -> None:
    _grow_on_green(game, recoloured.square)


@regrowth.fires
def regrow(game: Game, _subject: int) -> None:
    for square in paint.painted(game, GREEN):
        _grow_on_green(game, square)


def cut_down(game: Game, player: Player, square: Square, wait: timedelta) -> None:
    """Make the player chop the square's tree for a Log, and add `wait` to their wait. Refuse if there is no tree."""
    chopping.require(game)
    if not tree_on(game, square):
        raise Refusal(f"There is no tree on {squares.name(square)}.")
    purse.gain(game, player, "log")
    lengthen_wait(game, player, wait)
    outcome = f", gains a Log, and waits {span(wait)} longer" if wait else " and gains a Log"
    chopping.say(game, f"🪓 {who(player)} chops the tree on {squares.name(square)}{outcome}.")
    game.hooks.attempt(Chop(player, square))
    game.hooks.report(Chopped(player, square))


def _chopping_wait(game: Game, player: Player) -> timedelta:
    saved = game.settings.duration("chopping.saving") * min(int(purse.number_of(game, player, "ax")), 10_000)
    return max(game.settings.duration("chopping.wait") - saved, timedelta(0))


@chopping.action("chop", "Chop the tree on your square, with an Ax")
def chop(game: Game, player: Player) -> None:
    square = acting(game, player, Deed.LOCAL | Deed.USING)
    if not purse.number_of(game, player, "ax"):
        raise chopping.refusal(game, "Chopping takes an Ax, which a Store sells.")
    cut_down(game, player, square, _chopping_wait(game, player))


@usable(chopping, "ax", "chop the tree on your square, and wait longer for your turn", kept=True, own_button=True)
def use_an_ax(game: Game, player: Player, _square: Square) -> None:
    chop.run(game, player)


@offers(chopping)
def offer_to_chop(game: Game, player: Player, square: Square) -> Iterable[Button]:
    if tree_on(game, square) and purse.number_of(game, player, "ax"):
        yield chop.button(f"Chop, and wait {span(_chopping_wait(game, player))} more")


def fee_at(game: Game, building: Building) -> int:
    return int(fee.get(game, building)) or game.settings.whole("mill.fee")


MILL = BUILDING.but(
    "Which Paper Mill", options=lambda game, player: estate.as_options(game, estate.within_reach(game, player, "mill"))
)


def _check_mill(game: Game, player: Player, building: Building | None, *, owned: bool) -> Building:
    near = (each for each in estate.available(game, player, "mill") if (each.owner_id == player.id) == owned)
    building = building or next(near, None)
    if building is None or building not in estate.every(game, "mill"):
        raise mill.refusal(
            game, f"That takes a Paper Mill within reach that is {'yours' if owned else 'open to you, and not yours'}."
        )
    estate.check_reach(game, player, building, owned=owned)
    return building


def _mill_button(game: Game, building: Building) -> Button:
    now = fee_at(game, building)
    return make_paper.button(f"Mill a Log, {purse.dollars(now)}", building=building.id, agreed=now)


@mill.action("mill.paper", "Turn a Log into Paper, at another player's Paper Mill", says="mills paper [at {building}]")
def make_paper(
    game: Game,
    player: Player,
    building: Annotated[Building | None, MILL] = None,
    agreed: Annotated[int | None, whole("The fee that the player was shown", hidden=True)] = None,
) -> None:
    building = _check_mill(game, player, building, owned=False)
    if building.owner_id == player.id:
        raise mill.refusal(game, "A Paper Mill serves everyone but its owner.")
    holdings.charge(game, player, things.need(game, "log"), 1, "Milling")
    # The owner can raise the fee at any moment, so nobody pays more than they were shown.
    if fee_at(game, building) > (game.settings.whole("mill.fee") if agreed is None else agreed):
        raise NeedsChoice(f"The fee there is {purse.dollars(fee_at(game, building))}.", _mill_button(game, building))
    purse.spend(game, player, fee_at(game, building), "Milling", estate.owner_of(game, building))
    papers = game.dice.roll(game.settings.whole("mill.die"), "paper")
    paid = f"{estate.whose(game, building)} {purse.dollars(fee_at(game, building))}"
    mill.say(game, f"{who(player)} pays {paid}, and mills a Log into {count(papers, 'Paper')}.")
    game.hooks.attempt(Mill(player, papers))


@mill.action("mill.fee", "Set the fee at your Paper Mill", weight=2, says="sets a mill fee")
def set_the_fee(
    game: Game,
    player: Player,
    dollars: Annotated[int, whole("The fee for each Log")],
    building: Annotated[Building | None, MILL] = None,
) -> None:
    building = _check_mill(game, player, building, owned=True)
    if dollars < 1:
        raise mill.refusal(game, "The fee must be at least $1.")
    fee.set(game, building, Fraction(dollars))
    mill.say(game, f"{who(player)} sets the fee at {estate.label(building)} to {purse.dollars(dollars)}.")


@set_the_fee.sample
def _some_fee(game: Game, player: Player, random: Random) -> dict[str, str] | None:
    return {"dollars": str(random.randint(1, 50))} if estate.available(game, player, "mill") else None


@set_the_fee.form(unless=("dollars",))
def fee_form(_game: Game, _player: Player, typed: Typed) -> Form:
    field = Field("dollars", "Dollars for each Log", required=True, limit=12)
    return Form("Set the milling fee", (field,), set_the_fee.name, {name: str(each) for name, each in typed.items()})


@offers(mill)
def offer_the_mill(game: Game, player: Player, _square: Square) -> Iterable[Button]:
    for each in estate.available(game, player, "mill"):
        if each.owner_id == player.id:
            yield set_the_fee.form_button(f"Set the fee (now {purse.dollars(fee_at(game, each))})…", building=each.id)
        elif purse.number_of(game, player, "log"):
            yield _mill_button(game, each)


@mill.values("building")
def mill_values(_game: Game) -> Iterable[Value]:
    yield Value(
        ("fee",),
        "number",
        lambda game, each: Fraction(fee_at(game, each)),
        lambda game, each, new: fee.set(game, each, Fraction(max(int(new), 1))),
    )


@square_verb(forest, "plant a tree on {square}", "plant a tree on 7")
def decree_tree(game: Game, square: Square) -> None:
    if plant(game, square):
        forest.narrate(game, f"🌳 A tree grows on {squares.name(square)}.")


@square_verb(forest, "fell the tree on {square}", "fell the tree on 7")
def decree_felling(game: Game, square: Square) -> None:
    if tree_on(game, square):
        fell(game, square)
        forest.narrate(game, f"The tree on {squares.name(square)} is felled.")


@forest.values("square")
def square_values(_game: Game) -> Iterable[Value]:
    yield Value(("trees",), "number", lambda game, square: Fraction(bool(tree_on(game, square))))


@chopping.event("a player chops", Chopped, player="player", square="square")
def _chopped(_game: Game, chopped: Chopped) -> dict[str, Any]:
    return {"player": chopped.player, "square": chopped.square}
