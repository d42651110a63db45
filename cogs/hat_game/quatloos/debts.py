"""Records debts between players, and lets them be paid, forgiven, or seized when overdue."""

import math
from collections.abc import Iterable
from fractions import Fraction
from typing import Annotated

from bot.api import (
    OTHER_PLAYER,
    Arg,
    Game,
    Message,
    Option,
    Order,
    Refusal,
    Waits,
    players,
    prompts,
    read_whole,
    unescape,
    when,
    who,
)
from cogs.core.holdings import rules as holdings
from cogs.core.holdings import things
from cogs.core.holdings.amounts import AMOUNT_OR_SHARE, TypedAmount, out_of_holding
from cogs.core.holdings.rules import Cause
from cogs.core.holdings.things import THING, amount_of
from cogs.core.roster.rules import Leaving
from cogs.core.status.rules import AboutMe, StatusLines
from cogs.core.todo.rules import Todo
from cogs.hat_game.quatloos.rules import money, quatloos, sum_of, whole_numbers
from models import Debt, Player, Prompt, Thing

MOST_IOUS = 50
collection = quatloos.rules["debts"]
grace = quatloos.timer("debt_grace", "A debt becomes overdue", waits=Waits.ON_A_PERSON)
grace.subject = lambda game, debt_id: unescape(describe(game, game.state.need(Debt, debt_id)))
last_number = quatloos.trait("debts so far", "number", Fraction(0), of="game")


def _parties(game: Game, debt: Debt) -> tuple[Player, Player, Thing]:
    debtor, creditor = (game.state.need(Player, each) for each in (debt.debtor_id, debt.creditor_id))
    return debtor, creditor, game.state.need(Thing, debt.thing_id)


def describe(game: Game, debt: Debt) -> str:
    """Return a clause that says who owes what to whom, with the debt's number and cause."""
    debtor, creditor, thing = _parties(game, debt)
    return f"{who(debtor)} owes {who(creditor)} {amount_of(thing, debt.amount)} (debt {debt.number}, {debt.cause})"


def in_play(game: Game) -> list[Debt]:
    """Return the debts that can be acted on, leaving out any whose thing is out of play or party has no seat."""
    live = {row.id for row in (*things.in_play(game), *players.seated(game))}
    return [debt for debt in game.state.all(Debt) if {debt.thing_id, debt.debtor_id, debt.creditor_id} <= live]


def incur(game: Game, debtor: Player, creditor: Player, thing: Thing, amount: Fraction, cause: str) -> Debt:
    """Record a new debt, start its grace period and return it. `cause` is shown to players, as in "tax"."""
    if whole_numbers.in_force(game):
        amount = Fraction(math.ceil(amount))
    number = max([int(last_number.get(game)), *(debt.number for debt in game.state.all(Debt))]) + 1
    last_number.set(game, None, Fraction(number))
    debt = game.state.add(
        Debt(number=number, debtor_id=debtor.id, creditor_id=creditor.id, thing_id=thing.id, amount=amount, cause=cause)
    )
    grace.start(game, debt, game.settings.duration("debts.grace"))
    return debt


def clear(game: Game, debt: Debt) -> None:
    """Remove a debt without payment, and excuse the debtor from any prompt about it."""
    grace.cancel(game, debt)
    game.state.remove(debt)
    if prompt := game.state.get(Prompt, debt.prompt_id or 0):
        prompts.excuse(game, prompt, game.state.need(Player, debt.debtor_id))


def settle(game: Game, debt: Debt) -> None:
    """Make the debtor pay the debt in full, and then remove it."""
    debtor, creditor, thing = _parties(game, debt)
    holdings.pay_in_full(game, thing, debt.amount, debtor, creditor, Cause.GIFT)
    game.say(f"{who(debtor)} pays {who(creditor)} {amount_of(thing, debt.amount)}, which clears debt {debt.number}.")
    clear(game, debt)


def _read_debt(game: Game, typed: str) -> Debt:
    number = read_whole(typed)
    debt = next((debt for debt in in_play(game) if debt.number == number), None)
    if debt is None:
        raise Refusal(f"Debt {number} is not outstanding. `/me` lists yours.")
    return debt


def _debt_arg(description: str, side: str) -> Arg:
    def options(game: Game, player: Player | None) -> Iterable[Option]:
        mine = (debt for debt in in_play(game) if player and getattr(debt, side) == player.id)
        return [Option(str(debt.number), unescape(describe(game, debt))) for debt in mine]

    return Arg(description, _read_debt, options, option_type="integer")


Owed = Annotated[Debt, _debt_arg("A debt that you owe", "debtor_id")]
Due = Annotated[Debt, _debt_arg("A debt owed to you", "creditor_id")]


def _check_side(game: Game, debt: Debt, player: Player, player_id: int, deed: str) -> None:
    """Refuse unless `player` is the party with `player_id`. `deed` is the verb for the refusal, such as "pay"."""
    if player.id != player_id:
        raise Refusal(f"Only {who(game.state.need(Player, player_id))} can {deed} debt {debt.number}.")


def _check_owable(debtor: Player, creditor: Player, thing: Thing, amount: Fraction) -> None:
    if debtor is creditor:
        raise Refusal("A debt needs two different players.")
    if not thing.tradeable:
        raise Refusal(f"{things.the(thing, capital=True)} can't be handed over, so it can't be owed.")
    if amount <= 0 or amount.denominator != 1 or (thing.unique and amount != 1):
        raise Refusal(f"Nobody could pay {things.counted(thing, amount)}.")


@quatloos.action("debt.iou", "Promise another player something, on the record", weight=0.3, says="writes an iou")
def iou(
    game: Game,
    debtor: Player,
    player: Annotated[Player, OTHER_PLAYER.but("Whom you owe")],
    amount: Annotated[TypedAmount, AMOUNT_OR_SHARE] = Fraction(1),
    item: Annotated[Thing | None, THING.but("What you owe (quatloos if left out)")] = None,
) -> None:
    amount = out_of_holding(game, amount, debtor, item or money(game))
    _check_owable(debtor, player, item or money(game), amount)
    if sum(debt.debtor_id == debtor.id for debt in game.state.all(Debt)) >= MOST_IOUS:
        raise Refusal(f"A player can have at most {MOST_IOUS} debts. Pay one first.")
    game.say(f"{describe(game, incur(game, debtor, player, item or money(game), amount, 'an IOU'))}.")


@quatloos.action("debt.pay", "Pay a debt", weight=1)
def pay(game: Game, player: Player, debt: Owed) -> None:
    _check_side(game, debt, player, debt.debtor_id, "pay")
    settle(game, debt)


@quatloos.action("debt.forgive", "Let a debtor off", weight=0.1)
def forgive(game: Game, player: Player, debt: Due) -> None:
    _check_side(game, debt, player, debt.creditor_id, "forgive")
    game.say(f"Forgiven: {describe(game, debt)}.")
    clear(game, debt)


@collection.action("debt.seize", "Seize an overdue debt; you are fined if the debtor lacks it", weight=1)
def seize(game: Game, player: Player, debt: Due) -> None:
    _check_side(game, debt, player, debt.creditor_id, "seize")
    if due := grace.due(game, debt):
        raise collection.refusal(game, f"Debt {debt.number} can't be seized until {when(game, due)}.")
    debtor, creditor, thing = _parties(game, debt)
    owed = amount_of(thing, debt.amount)
    if holdings.held(game, debtor, thing) < debt.amount:
        fine = holdings.take(game, creditor, money(game), game.settings.number("debts.creditor_fine"))
        collection.say(
            game,
            f"{who(debtor)} lacks {owed}, so debt {debt.number} stands and {who(creditor)} is fined {sum_of(fine)}.",
        )
        return
    holdings.transfer(game, thing, debt.amount, debtor, creditor, Cause.DECREE)
    fine = holdings.take(game, debtor, money(game), game.settings.number("debts.debtor_fine"))
    fined = f", who is fined {sum_of(fine)}" if fine else ""
    collection.say(game, f"{who(creditor)} seizes {owed} from {who(debtor)}{fined}.", ping=[debtor])
    clear(game, debt)


@grace.fires
def tell_the_creditor(game: Game, debt_id: int) -> None:
    debt = game.state.need(Debt, debt_id)
    if collection.in_force(game) and debt in in_play(game):
        game.tell(game.state.need(Player, debt.creditor_id), f"You may now seize this: {describe(game, debt)}.")


@quatloos.on(Leaving, Order.FIRST)
def void_or_shelve_a_leavers_debts(game: Game, leaving: Leaving) -> None:
    for debt in game.state.all(Debt):
        if debt.creditor_id == leaving.player.id:
            game.say(f"Void: {describe(game, debt)}.")
            clear(game, debt)
        elif debt.debtor_id == leaving.player.id:
            game.say(f"Due again if they rejoin: {describe(game, debt)}.")
            debt.prompt_id = None


@quatloos.answers(Todo)
def debts_to_deal_with(game: Game, query: Todo) -> Iterable[Message]:
    for debt in in_play(game):
        asked = (prompt := game.state.get(Prompt, debt.prompt_id or 0)) and prompt.open
        if debt.debtor_id == query.player.id and not asked:
            yield Message(f"{describe(game, debt)}.", buttons=(pay.button("Pay", "good", debt=debt.number),))
        elif debt.creditor_id == query.player.id and collection.in_force(game) and not grace.due(game, debt):
            # Seizing has no button, since a double click would fine the creditor twice if the debtor can't pay.
            text = f"Overdue: {describe(game, debt)}. `/debt seize debt:{debt.number}` takes it, if they have it."
            yield Message(text, buttons=(forgive.button("Forgive", debt=debt.number),))


@quatloos.answers(AboutMe)
def my_debts(game: Game, query: AboutMe) -> Iterable[str]:
    return [
        f"{describe(game, debt)}." for debt in in_play(game) if query.player.id in (debt.debtor_id, debt.creditor_id)
    ]


@quatloos.answers(StatusLines, Order.LAST)
def all_debts(game: Game, _query: StatusLines) -> Iterable[str]:
    return [f"{describe(game, debt)}." for debt in in_play(game)]


@quatloos.verb("{debtor} owes {amount} {thing} to {creditor}", "Ann owes 2 quatloos to Bob")
def decree_debt(game: Game, debtor: Player, amount: Fraction, thing: Annotated[Thing, THING], creditor: Player) -> None:
    _check_owable(debtor, creditor, thing, amount)
    game.say(f"{describe(game, incur(game, debtor, creditor, thing, amount, 'by decree'))}.")


@quatloos.verb("cancel debt {debt}", "cancel debt 3")
def cancel_debt(game: Game, debt: Owed) -> None:
    game.say(f"Cancelled: {describe(game, debt)}.")
    clear(game, debt)
