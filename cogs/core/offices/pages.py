"""Lists the offices, and lets a holder resign."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Annotated

from bot.api import (
    Arg,
    Caller,
    Game,
    Message,
    Page,
    Refusal,
    echo,
    escape,
    fold,
    listing,
    paged,
    stamp,
    when,
    who,
)
from bot.api.effects import Defined, standing_effects
from cogs.core.offices import tenure
from cogs.core.offices.deputies import is_a_power_of
from cogs.core.offices.rules import offices
from cogs.core.standing.blocks import definitions
from models import Player
from models.offices import Office


def _powers(game: Game, office: Office) -> list[str]:
    """Return the names of the actions that players' rules make a `power of` this office."""
    return [echo(each.name) for each in standing_effects(game).defined if is_a_power_of(each, office)]


def _about(game: Game, office: Office, defined: Defined) -> Iterator[str]:
    holder, due = tenure.holder_of(game, office), tenure.succession.due(game, office)
    held = f"{who(holder)}, since {stamp(office.since or game.now, 'D')}" if holder else "vacant"
    yield f"**{escape(office.name)}** (rule {defined.rule.shown}): {held}."
    if defined.about:
        yield escape(defined.about)
    if tenure.election.open(game, office):
        yield "An election is under way: `/todo` has its buttons."
    elif due:
        yield f"{'The term ends' if holder else 'The bot next tries to fill it'} {when(game, due)}."
    if powers := _powers(game, office):
        yield f"Powers, with `/do`: {listing(powers)}."


@offices.view("offices", "See who holds each office, or resign your own", shareable=True)
def list_offices(game: Game, caller: Caller, page: Page = 1) -> Message:
    known, player = definitions(game, tenure.OFFICE), game.player_of(caller)
    blocks = ["\n".join(_about(game, tenure.row_of(game, key), defined)) for key, defined in known.items()]
    none = "No rule has made an office yet. `/propose build:office` drafts one."
    shown = paged("Offices", blocks or [none], page, list_offices.pager(), gap="\n\n")
    mine = tenure.held_by(game, player) if player else []
    return replace(
        shown,
        buttons=(*shown.buttons, *(resign.button(f"Resign as {each.name}", "bad", office=each.id) for each in mine)),
    )


_HELD = Arg("Which office", lambda _, typed: fold(typed).removeprefix("the "), hidden=True)


@offices.action("resign", "Give up an office", says="resigns [as|from] [{office}]")
def resign(game: Game, player: Player, office: Annotated[str, _HELD]) -> str:
    """Give up an office, which a button names by its id and a rule by its name."""
    held = next((each for each in tenure.held_by(game, player) if office in {str(each.id), fold(each.name)}), None)
    if held is None:
        raise Refusal("You don't hold that office.")
    game.say(f"{who(player)} resigns.")
    tenure.resigned_by.set(game, held, player)
    tenure.appoint(game, held, None)
    return f"You are no longer {escape(held.name)}."
