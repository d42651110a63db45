"""Lends the effects language the statements, events and values that concern quantities and items."""

import re
from collections.abc import Iterable
from fractions import Fraction
from functools import partial
from typing import Annotated

from bot.api import (
    Forbidden,
    Game,
    Refusal,
    Value,
    readable,
    who,
)
from bot.api.effects import (
    check_bypass,
    in_standing_rule,
    interventions,
    is_a_rules_doing,
    may_be_negative,
    past_refusing,
    proposal_behind,
    sentence,
)
from cogs.core.holdings import things
from cogs.core.holdings.rules import (
    Cause,
    Transfer,
    held,
    holder,
    holdings,
    losable,
    set_amount,
    transfer,
)
from cogs.core.holdings.things import THING, amount_of
from models import Player, Rule, Thing

#: Annotates a parameter or a slot that takes a quantity or an item by name.
Named = Annotated[Thing, THING]


def _say_with_the_balance(game: Game, change: str, player: Player, thing: Thing) -> None:
    # A daily payout is the same event each day, whatever balance it leaves.
    game.routine(change)
    game.say(change + ("." if thing.unique else f", and has {things.balance(thing, held(game, player, thing))}."))


def _say_none(game: Game, opening: str, thing: Thing) -> None:
    """Say that an amount came to nothing. A standing rule keeps quiet, as it does when `set` changes nothing."""
    if not _by_a_standing_rule(game):
        game.say(f"{opening} no {things.name(thing)}.")


def check_not_secured(game: Game, thing: Thing) -> None:
    """Refuse if the running effects may not bypass the rule that defines this quantity or item."""
    check_bypass(game, game.state.get(Rule, thing.rule_id or 0))


def _move(
    game: Game, thing: Thing, amount: Fraction, giver: Player | None, taker: Player | None, demanded: Fraction
) -> bool:
    """Make a statement's transfer, and return whether it went ahead.

    If it is forbidden, a standing rule says why and carries on, but any other statement is refused.
    """
    if amount < 0:
        raise Refusal("An amount can't be negative.")
    check_not_secured(game, thing)
    cause = Cause.RULE if in_standing_rule(game) else Cause.DECREE
    is_the_games_doing = is_a_rules_doing(game) or proposal_behind(game) is not None
    # What an `instead` block moves in place of a gift or a price is still that gift or price.
    replaced = interventions.being_replaced(game)
    if isinstance(replaced, Transfer) and replaced.thing is thing and not replaced.award_or_fine:
        is_the_games_doing = False
    outcome = transfer(game, thing, amount, giver, taker, cause, award_or_fine=is_the_games_doing, demanded=demanded)
    if isinstance(outcome, Forbidden):
        if not _by_a_standing_rule(game):
            raise Refusal(outcome.reason)
        game.say(outcome.reason)
    return outcome is None


def _by_a_standing_rule(game: Game) -> bool:
    return game.citation is not None and game.citation.standing


def _shortfall(game: Game, moved: Fraction, wanted: Fraction) -> str:
    if moved == wanted:
        return ""
    why = "there was no more" if wanted > moved else "it is never less than 0"
    # The amount that was wanted may be a secret.
    return f" ({why})" if game.secrets_read else f" (not {readable(wanted)}: {why})"


def _payable(game: Game, player: Player, thing: Thing, amount: Fraction) -> Fraction:
    """Return as much of the amount as the player can lose. That is nothing if it is negative, and may be."""
    return Fraction(0) if amount < 0 and may_be_negative(game) else min(losable(game, player, thing, amount), amount)


def _in_words(amount: str, thing: Thing) -> str:
    """Return a phrase for an amount of the thing. `amount` is a figure, or an expression already put into words."""
    if re.fullmatch(r"[\d.]+", amount):
        return amount_of(thing, Fraction(amount))
    return f"{things.the(thing)} equal to {amount}"


@holdings.verb(
    "{player} gains|gain|gets {amount} {thing}",
    "Ann gains 3 points",
    words=lambda _, player, amount, thing: sentence(f"{player} gains {_in_words(amount, thing)}"),
)
def gain(game: Game, player: Player, amount: Fraction, thing: Named) -> None:
    """Run the statement "Ann gains 3 points": give the amount and announce it. A unique thing leaves its holder.

    An amount that dice or a standing rule's sum made negative is a loss.
    """
    if amount < 0 and may_be_negative(game):
        lose(game, player, -amount, thing)
        return
    giver = holder(game, thing) if thing.unique and amount == 1 else None
    if _move(game, thing, amount, giver, player, amount):
        source = f" from {who(giver)}" if giver and giver is not player else ""
        if amount:
            _say_with_the_balance(game, f"{who(player)} gains {amount_of(thing, amount)}{source}", player, thing)
        else:
            _say_none(game, f"{who(player)} gains", thing)


@holdings.verb(
    "{player} loses|lose {amount} {thing}",
    "Bob loses 1 point",
    words=lambda _, player, amount, thing: sentence(f"{player} loses {_in_words(amount, thing)}"),
)
def lose(game: Game, player: Player, amount: Fraction, thing: Named) -> None:
    """Run the statement "Bob loses 1 point": take as much of the amount as the floor allows, and announce it."""
    lost = _payable(game, player, thing, amount)
    if _move(game, thing, lost, player, None, amount):
        short = _shortfall(game, lost, amount)
        if amount:
            _say_with_the_balance(game, f"{who(player)} loses {amount_of(thing, lost)}{short}", player, thing)
        else:
            _say_none(game, f"{who(player)} loses", thing)


@holdings.verb(
    "{payer} pays|pay|gives {amount} {thing} to {payee}",
    "Ann pays 2 points to Bob",
    words=lambda _, payer, amount, thing, payee: sentence(f"{payer} pays {payee} {_in_words(amount, thing)}"),
)
def pay(game: Game, payer: Player, amount: Fraction, thing: Named, payee: Player) -> None:
    """Run the statement "Ann pays 2 points to Bob", and announce it.

    A payer who is short pays what they can under a standing rule, or once a die has been thrown or a secret read.
    Otherwise the payment is refused.
    """
    paid = _payable(game, payer, thing, amount) if _by_a_standing_rule(game) or past_refusing(game) else amount
    if _move(game, thing, paid, payer, payee, amount) and payer is not payee:
        if amount:
            game.say(f"{who(payer)} pays {amount_of(thing, paid)} to {who(payee)}{_shortfall(game, paid, amount)}.")
        else:
            _say_none(game, f"{who(payer)} pays {who(payee)}", thing)


def _set_held(game: Game, player: Player, amount: Fraction, thing: Thing) -> None:
    check_not_secured(game, thing)
    before = held(game, player, thing)
    # An amount below the floor is left for the transfer to refuse.
    is_too_low = thing.floor is not None and amount < thing.floor
    set_amount(game, player, thing, amount if is_too_low else things.fitted(thing, amount))
    if _is_bounded(thing):
        now = readable(held(game, player, thing))
        aside = "" if now == readable(amount) or game.secrets_read else f", as it can't be {readable(amount)}"
        if aside or held(game, player, thing) != before:
            game.say(f"{who(player)}'s {things.name(thing)}: now {now} (was {readable(before)}){aside}.")


def _is_bounded(thing: Thing) -> bool:
    return thing.whole or thing.ceiling is not None


@holdings.values("player")
def amounts(game: Game) -> Iterable[Value]:
    for thing in things.in_play(game):
        yield Value(
            things.names(thing),
            "number",
            partial(held, thing=thing),
            partial(_set_held, thing=thing),
            narrates=_is_bounded(thing),
            floor=thing.floor,
        )
