"""Has `/game furnish`, which shows each part with a button, and takes the channels and roles that it is given."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Annotated

from bot.api import (
    Arg,
    Caller,
    CardsOutdated,
    Game,
    Message,
    Option,
    Part,
    Refusal,
    channels_of,
    check_channel_free,
    current_issues,
    echo,
    escape,
    flag,
    lifecycle,
    listing,
    look_up,
    one_line,
    shorten,
    with_names,
)
from cogs.core.ballots.posts import PROPOSALS_FORUM
from cogs.core.furnish.book import BOOK
from cogs.core.furnish.rules import CHANNELS, ROLES, channel_row, furnishings, groups
from models import Furnishing, MentionName, PartChoice

_EVERYTHING = "everything"
#: The page lists at most this many of a part's channels or roles.
_MOST_LISTED = 10


def _parts(game: Game) -> list[Part]:
    """Return every part, with the two that most games want first."""
    return list(dict.fromkeys([BOOK, ROLES, *game.library.parts.values()]))


def _read_parts(game: Game, typed: str) -> list[Part]:
    known = [(name, [part]) for part in _parts(game) for name in (part.name, part.title)]
    return look_up(typed, [*known, (_EVERYTHING, _parts(game))], "part")


def _part_options(game: Game, _player: object) -> Iterable[Option]:
    return [Option(name, name) for name in (*(part.name for part in _parts(game)), _EVERYTHING)]


def _read_channel(game: Game, typed: str) -> tuple[int, str]:
    """Return a mentioned channel's id and name. The game learns a name only from someone who can see the channel."""
    found, name = re.fullmatch(r"<#(\d{1,19})>", typed), with_names(game, typed)
    if not (found and game.state.find(MentionName, typed)):
        raise Refusal(f"{echo(typed)} is no channel that you can see. Type # and pick one from Discord's list.")
    return int(found[1]), name.removeprefix("#")


_PARTS = Arg("Which part (leave it out to see them all)", _read_parts, _part_options)
_CHANNEL = Arg("A channel or forum to use for the part, in place of a new one: type # and pick it", _read_channel)
_ROLE = Arg("A role to use, in place of a new one", lambda _, typed: int(typed), option_type="role")
_GROUP = Arg(
    "Who is to hold that role (every player, if left out)",
    lambda game, typed: look_up(
        typed, ((each, key) for key, (name, _) in groups(game).items() for each in (key, name)), "group"
    ),
    lambda game, _: [Option(key, key) for key in groups(game)],
)


@furnishings.admin("furnish", "Give the game a rules channel, roles, a forum and more")
def furnish(
    game: Game,
    caller: Caller,
    part: Annotated[list[Part] | None, _PARTS] = None,
    on: Annotated[bool, flag("False turns the part off")] = True,
    channel: Annotated[tuple[int, str] | None, _CHANNEL] = None,
    role: Annotated[int | None, _ROLE] = None,
    holders: Annotated[str | None, _GROUP] = None,
) -> Message:
    admin = f"🛠️ Admin **{escape(one_line(caller.name))}**"
    if (role or holders) and (channel or not (role and on) or part not in (None, [ROLES])):
        raise Refusal("To give the bot a role, fill in only `role`, and `holders` to say who is to have it.")
    if channel and part not in ([BOOK], [PROPOSALS_FORUM], [CHANNELS]):
        raise Refusal("A `channel` goes with the `part` that it is for: `rules`, `forum` or `channels`.")
    if not (on or part):
        raise Refusal(f"Say which `part` to turn off, or `{_EVERYTHING}`.")
    if role:
        part = [ROLES]
        _take_role(game, caller, role, holders or "players")
        game.say(f"{admin} gives the game the role <@&{role}>.")
    elif channel and part:
        (_take_channel if on else _give_channel_back)(game, part[0], *channel)
        game.say(f"{admin} {'gives the game' if on else 'takes back'} <#{channel[0]}>.")
        on = on or (part == [CHANNELS] and CHANNELS.is_on(game))
    if changed := [each.title.lower() for each in part or () if each.is_on(game) != on]:
        game.say(f"{admin} turns {'on' if on else 'off'} {listing(changed)}.")
        game.hooks.report(CardsOutdated())
    for each in part or ():
        each.switch(game, on)
        for row in each.rows(game):
            # Somebody may have taken a role away by hand, or left the server and come back.
            row.unsure = sorted({*row.unsure, *row.holders})
    return _page(game)


def _check_is_free(game: Game, discord_id: int, mention: str, row: Furnishing | None) -> None:
    used = (each for each in game.state.all(Furnishing) if each is not row and not each.key.startswith("former"))
    if discord_id in {*channels_of(game), *(each.discord_id for each in used)} or lifecycle.is_anothers(
        game, discord_id
    ):
        raise Refusal(f"{mention} is already used for something else. Choose another, or let the bot make one.")


def _take_role(game: Game, caller: Caller, role_id: int, key: str) -> None:
    if not caller.manages_server:
        raise Refusal("Only someone with Manage Server can give the bot a role to hand out.")
    if role_id in {game.record.guild_id, game.record.admin_role_id}:
        raise Refusal("The bot can't hand out @everyone, or the game's admin role. Choose a role without powers.")
    row = game.state.find(Furnishing, ROLES.name, key)
    _check_is_free(game, role_id, f"<@&{role_id}>", row)
    if row and row.discord_id == role_id:
        return
    if row:
        # Nothing wants a row with this key, so the old role is put away.
        row.key = f"former {row.id}"
    row = next((each for each in ROLES.rows(game) if each.discord_id == role_id), None) or ROLES.row(game, key, "role")
    row.key, row.discord_id, row.given = key, role_id, True


def _take_channel(game: Game, part: Part, channel_id: int, name: str) -> None:
    mention = f"<#{channel_id}>"
    if part is CHANNELS:
        waiting = channel_row(game, f"#{name}")
        row = channel_row(game, mention) or (waiting if waiting and not waiting.discord_id else None)
        row = row or part.row(game, mention, "text")
    else:
        row = part.row(game, "", "book" if part is BOOK else "forum")
    _check_is_free(game, channel_id, mention, row)
    check_channel_free(game, channel_id)
    row.discord_id, row.name, row.given = channel_id, name, True


def _give_channel_back(game: Game, part: Part, channel_id: int, name: str) -> None:
    """Forget a channel that the game was given, or that a rule has asked for."""
    rows = (
        each
        for each in part.rows(game)
        if each.discord_id == channel_id or (each.discord_id, each.name) == (None, name)
    )
    row = next(rows, None)
    if row is None:
        raise Refusal(f"The game does not use <#{channel_id}> for that.")
    game.state.remove(row)


def _about(game: Game, part: Part) -> Iterator[str]:
    is_on, choice = part.is_on(game), game.state.find(PartChoice, part.name)
    made = [f"<{'@&' if row.kind == 'role' else '#'}{row.discord_id}>" for row in part.rows(game) if row.discord_id]
    yield " ".join([f"{'✅' if is_on else '▫️'} **{part.title}**", *(made[:_MOST_LISTED] if is_on else ())])
    yield part.summary
    if needs := (*part.needs, *part.needs_with_proposals):
        yield f"-# Needs {listing(needs)}."
    for issue in current_issues(game):
        if choice and issue.about == choice.id:
            yield f"⚠️ {shorten(' '.join(issue.details), 500)}"


def _page(game: Game) -> Message:
    parts, go = _parts(game), furnish.pager()
    off = [part for part in parts if not part.is_on(game)]
    buttons = [replace(go("Turn everything on", part=_EVERYTHING), tone="open")] if off[1:] else []
    for part in parts:
        label = f"Turn {'on' if part in off else 'off'} {part.title.lower()}"
        buttons.append(replace(go(label, part=part.name, on=part in off), tone="good" if part in off else "plain"))
    ending = (
        "-# The bot makes what is needed in a moment, and tells you if it lacks a permission. To use a channel or a "
        "role that you already have, add `channel:` or `role:` to this command. It never deletes a channel."
    )
    text = "\n\n".join([*("\n".join(_about(game, part)) for part in parts), ending])
    return Message(text, f"Furnish {game.record.name}", buttons=(*buttons, go("Refresh")))
