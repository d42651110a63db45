"""Counts, gives and takes dollars and other things. A thing is named by its key, such as "money" or "ax"."""

import math
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction

from bot.api import Averted, Game, Refusal, Scope, SettingChanged, figure, lawmaking, who
from cogs.core.holdings import rules as holdings
from cogs.core.holdings import things
from cogs.core.holdings.rules import Cause, Transfer
from cogs.nomopoly.board.rules import board
from models import GameRow, Player, Thing


def money(game: Game) -> Thing:
    """Return the thing that represents dollars."""
    return things.need(game, "money")


def rounded(amount: Fraction | int) -> int:
    """Return the nearest whole number, rounding halves up."""
    return math.floor(amount + Fraction(1, 2))


def dollars(amount: Fraction | int) -> str:
    """Return an amount written as money, such as "$50". A minus sign goes before the dollar sign."""
    return f"{'−' if amount < 0 else ''}${figure(amount).removeprefix('-')}"


def price(game: Game, key: str) -> str:
    """Return the value of the setting `key`, written as money."""
    return dollars(game.settings.whole(key))


def number_of(game: Game, owner: GameRow, key: str) -> Fraction:
    """Return how much of a thing the owner has, or 0 if the thing is not in play."""
    thing = things.find(game, key)
    return holdings.held(game, owner, thing) if thing else Fraction(0)


def gain(game: Game, player: Player, key: str, amount: Fraction | int = 1) -> None:
    """Give the player an amount of a thing, or take it if it is negative. Do nothing if the thing is not in play."""
    if thing := things.find(game, key):
        (holdings.grant if amount > 0 else holdings.take)(game, player, thing, amount if amount > 0 else -amount)


def forfeit(game: Game, player: Player, key: str) -> bool:
    """Take one of a thing from the player if they have one, and return whether it was taken."""
    return number_of(game, player, key) >= 1 and holdings.take(game, player, things.need(game, key)) == 1


def stock(game: Game, owner: GameRow, key: str, change: Fraction | int) -> None:
    """Change how much of a thing a square, building, piece or gang has. For a player, use `gain`."""
    if thing := things.find(game, key):
        holdings.shift(
            game, thing, change if change > 0 else -change, *((None, owner) if change > 0 else (owner, None))
        )


def spend(game: Game, player: Player, amount: int, what: str, to: Player | None = None) -> None:
    """Make a payment that the player chose, to `to` or else the bank.

    Refuse if they can't afford it. `what` names the purchase in the refusal, as in "A trapdoor".
    """
    if amount and (has := number_of(game, player, "money")) < amount:
        raise Refusal(f"{what} costs {dollars(amount)}; you have {dollars(has)}.")
    holdings.transfer(game, money(game), amount, player, to, Cause.CHOICE)


def levy(game: Game, player: Player, amount: int, to: Player | None = None) -> None:
    """Make the player pay in full, to `to` or else the bank, even if that puts them in debt."""
    holdings.transfer(game, money(game), amount, player, to, Cause.RULE)


def charge_all(game: Game, player: Player, cost: Iterable[tuple[Thing, Fraction]], what: str) -> None:
    """Take every part of a cost from the player, or refuse if they lack any. `what` names the purchase."""
    for thing, amount in cost:
        holdings.charge(game, player, thing, amount, what)


@board.rules["money"].replaces(Transfer)
def round_to_whole_dollars(game: Game, move: Transfer) -> Averted | None:
    if move.thing.key != "money" or move.amount.denominator == 1:
        return None
    if whole := rounded(move.amount):
        (game.hooks.insist if move.cause.chosen else game.hooks.attempt)(replace(move, amount=Fraction(whole)))
    payer, payee = (who(each) if each else "the bank" for each in (move.giver, move.taker))
    return Averted(f"{dollars(move.amount)} from {payer} to {payee} is rounded to {dollars(whole)}.")


def follows(scope: Scope, key: str, source: str, share: Fraction) -> None:
    """Keep the dollar setting `key` at this share of the setting `source`, unless players have set it apart."""

    @scope.on(SettingChanged)
    def follow(game: Game, changed: SettingChanged) -> None:
        if changed.key != source:
            return
        if game.settings.whole(key) == rounded(share * game.library.settings[source].read(changed.before)):
            # A rule that can't be amended keeps its figure, and must not hold up the change to the other.
            with suppress(Refusal), game.savepoint():
                lawmaking.change_setting(game, key, str(rounded(share * game.settings.whole(source))))
                scope.say(game, f"So `{key}` is now {game.settings.text(key)}.")
