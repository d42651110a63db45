"""Lets any player adjust the shared quantities in public, and lets any player take an adjustment back."""

import re
from collections.abc import Iterable
from fractions import Fraction
from random import Random
from typing import Annotated, NamedTuple

from bot.api import (
    ANY_PLAYER,
    Arg,
    Game,
    Mechanic,
    Option,
    Refusal,
    SettingChanged,
    echo,
    fold,
    hint,
    listing,
    players,
    read_figure,
    readable,
    who,
    whole,
)
from cogs.core.admin.rules import LONGEST_REASON, Reason
from cogs.core.holdings import things
from cogs.core.holdings.amounts import TypedAmount, resolve, share_named
from cogs.core.holdings.rules import held, set_amount
from cogs.core.rounds.rules import current
from models import Player, Thing
from models.archive import Adjustment

adjustments = Mechanic.load(__name__)

SETTING = "bookkeeping.shared"


class Amount(NamedTuple):
    figure: TypedAmount
    sign: int
    #: Whether the figure is the new balance, rather than the change to it.
    absolute: bool


def _shared_names(game: Game) -> list[str]:
    names = re.split(r"\s*(?:[,;]|\band\b)\s*", fold(game.settings.text(SETTING)))
    return [name for name in names if name not in {"", "none"}]


def shared(game: Game) -> list[Thing]:
    """Return the things that the setting lets players adjust."""
    names = _shared_names(game)
    return [
        thing
        for thing in things.in_play(game)
        if (names == ["all"] and not thing.item) or any(things.is_called(thing, name) for name in names)
    ]


@adjustments.on(SettingChanged)
def check_the_names(game: Game, changed: SettingChanged) -> None:
    """Warn of each name in the setting that matches nothing. It is allowed, since a rule may add the thing later."""
    if changed.key == SETTING and _shared_names(game) != ["all"]:
        known = things.in_play(game)
        for name in _shared_names(game):
            if not any(things.is_called(thing, name) for thing in known):
                near = hint(name, (things.names(thing)[0] for thing in known))
                game.say(f"⚠️ Nothing in the game is called {echo(name)}, so nobody can adjust that yet.{near}")


def _require_shared(game: Game, thing: Thing) -> Thing:
    if thing in shared(game):
        return thing
    others = listing(map(things.name, shared(game)))
    raise Refusal(
        f"Players may adjust {f'only {others}' if others else 'nothing'} in this game. "
        f"A proposal or an admin can change that, with the effect `change {SETTING} to all`, or to a list of names."
    )


def _options(game: Game, _player: Player | None) -> Iterable[Option]:
    return [Option(things.names(thing)[0], things.names(thing)[0]) for thing in shared(game)]


def _read_amount(_game: Game, typed: str) -> Amount:
    text = re.sub(r"[\s$]", "", typed.removeprefix("=")).replace("−", "-")
    if share := share_named(text.lstrip("+-")):
        if typed[0] not in "=+-−":
            raise Refusal(f"Write -{share.value} to take that away, or +{share.value} to add it.")
        return Amount(share, -1 if text.startswith("-") else 1, typed.startswith("="))
    return Amount(read_figure(text), 1, typed.startswith("="))


SHARED = Arg("Which quantity", lambda game, typed: _require_shared(game, things.named(game, typed)), _options)


def _change_holding(game: Game, player: Player, thing: Thing, by: Fraction) -> str:
    """Change the player's holding, and return a phrase for the actual change, which another rule may have altered."""
    before, said = held(game, player, thing), len(game.lines)
    set_amount(game, player, thing, before + by)
    if held(game, player, thing) == before:
        raise Refusal("That would change nothing." if said == len(game.lines) else "Another rule undoes that at once.")
    return f"{who(player)}'s {things.name(thing)}, from {readable(before)} to {readable(held(game, player, thing))}"


@adjustments.action("adjust", "Change a balance that the players keep together", weight=0.3)
def adjust(
    game: Game,
    keeper: Player,
    quantity: Annotated[Thing, SHARED],
    by: Annotated[Amount, Arg("Such as +3, -2k or -half, or =10 to set it", _read_amount)],
    reason: Reason,
    player: Annotated[Player | None, ANY_PLAYER.but("Whose (yours if left out)")] = None,
) -> str:
    player = player or keeper
    before = held(game, player, quantity)
    amount = by.sign * resolve(by.figure, quantity, before)
    words = _change_holding(game, player, quantity, amount - before if by.absolute else amount)
    made = Adjustment(player_id=player.id, thing_id=quantity.id, amount=held(game, player, quantity) - before)
    game.say(f"🧮 {who(keeper)} adjusts {words}. Reason: {echo(reason, LONGEST_REASON)}")
    game.offer(take_back.button("Take it back", adjustment=game.state.add(made).id))
    if player is not keeper:
        game.tell(player, f"{who(keeper)} adjusted {words}. Reason: {echo(reason, LONGEST_REASON)}")
    return f"You adjusted {words}."


@adjust.sample
def _random_adjustment(game: Game, _keeper: Player, random: Random) -> dict[str, str] | None:
    if not (kept := shared(game)):
        return None
    quantity, player = things.names(random.choice(kept))[0], random.choice(players.seated(game)).name
    return {
        "quantity": quantity,
        "by": random.choice(("+3", "-2", "+half", "=100")),
        "reason": "Why not",
        "player": player,
    }


@adjustments.action("adjust.take_back", "Take back an adjustment", says="takes back an adjustment")
def take_back(game: Game, keeper: Player, adjustment: Annotated[int, whole("Which one", hidden=True)]) -> str:
    made = game.state.get(Adjustment, adjustment)
    if made is None or made.taken_back:
        raise Refusal("That adjustment has already been taken back.")
    if made.id <= current(game).first_id:
        raise Refusal("That adjustment was made in an earlier round. Use `/adjust` if it still matters.")
    player, thing = game.state.need(Player, made.player_id), game.state.need(Thing, made.thing_id)
    if not player.seat:
        raise Refusal(f"{who(player)} has left the game.")
    made.taken_back = True
    words = _change_holding(game, player, _require_shared(game, thing), -made.amount)
    game.say(f"🧮 {who(keeper)} takes back an adjustment of {words}.")
    return f"Taken back: {words}."
