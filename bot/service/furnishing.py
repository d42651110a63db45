"""Reads what one part of a game's furnishings should have in the server, and records what delivery did about it."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any

from sqlalchemy import delete, select

from bot.engine import forgetting
from bot.engine.events import CardsOutdated
from bot.engine.furnishings import FORUM, Wanted
from bot.engine.server_health import IssueKind, channels_of
from bot.service import server_issues
from bot.service.outbox import Delivery, Home
from bot.service.store import Store
from models import Furnishing, GameRecord, OutboxItem, PartChoice, Player, ServerIssue


@dataclass(frozen=True)
class Plan:
    """A plan is a snapshot of what one part should have, and of what it was last known to have."""

    part: str
    home: Home
    wanted: dict[str, Wanted]
    #: The part's rows by key. These are copies, which `save` stores.
    rows: dict[str, Furnishing]
    needs_with_proposals: tuple[str, ...]
    #: The ids of all the game's channels and roles, whichever part they belong to.
    own_ids: set[int]
    forum_id: int | None
    #: The admin roles of all the games in the server.
    admin_role_ids: set[int | None]
    #: What was wrong the last time.
    problems: list[str]
    #: The users who have been forgotten, but whose ids are kept until their roles have been taken back.
    forgotten: set[int]


def read_plan(store: Store, game_id: int, now: datetime, name: str) -> Plan:
    with store.read(game_id, now) as game:
        part, choice = game.library.parts[name], game.state.find(PartChoice, name)
        issue = game.state.find(ServerIssue, IssueKind.UNFURNISHED, choice.id if choice else 0)
        wanted = {each.key: each for each in part.wanted(game)}
        rows = {key: Furnishing(part=name, key=key, kind=each.kind) for key, each in wanted.items()}
        rows |= {each.key: Furnishing.from_stored(_values(each), lambda *_: None) for each in part.rows(game)}
        admin_roles = select(GameRecord.admin_role_id).where(GameRecord.guild_id == game.record.guild_id)
        holders = {each for row in rows.values() for each in (*row.holders, *row.unsure)}
        return Plan(
            name,
            Home(game.record.guild_id, channels_of(game)),
            wanted,
            rows,
            part.needs_with_proposals if part.is_on(game) else (),
            {*channels_of(game), *(each.discord_id for each in game.state.all(Furnishing) if each.discord_id)},
            game.library.parts[FORUM].channel_id(game),
            set(game.state.session.scalars(admin_roles)),
            list(issue.details) if issue else [],
            {each for each in holders if forgetting.stand_in_for(game, each)},
        )


def _values(row: Furnishing) -> dict[str, Any]:
    return {name: getattr(row, name) for name in row.column_names}


def save(store: Store, game_id: int, now: datetime, copy: Furnishing, changes: dict[str, Any]) -> None:
    """Store changes to the row that `copy` was made from."""
    with store.write(game_id, now, background=True) as game:
        part = game.library.parts[copy.part]
        row = part.row(game, copy.key, copy.kind)
        if row.discord_id != copy.discord_id:
            # An admin has given another in the meantime. What the bot knows of this one is kept, to put it away.
            row = part.row(game, f"former {copy.discord_id or changes.get('discord_id')}", copy.kind)
            row.discord_id, row.given = copy.discord_id, copy.given
        for name, value in changes.items():
            setattr(row, name, value)
        if "discord_id" in changes and row.kind != "role":
            with game.entry("furnished"):
                game.hooks.report(CardsOutdated())


def note_problems(store: Store, game_id: int, now: datetime, name: str, problems: list[str]) -> None:
    """Store what keeps a part from being as it should, in place of what was stored before."""
    with store.write(game_id, now, background=True) as game, game.entry("server changed"):
        if choice := game.state.find(PartChoice, name):
            server_issues.restate(game, IssueKind.UNFURNISHED, choice.id, problems)


def redirect(store: Store, game_id: int, now: datetime, post: Delivery) -> None:
    """Deliver a post whose channel can't take it. A private one goes to its readers, and any other to the game's."""
    with store.write(game_id, now, background=True) as game:
        item = delete(OutboxItem).where(OutboxItem.id.in_(post.item_ids)).returning(OutboxItem.id)
        if not game.state.session.scalar(item):
            return
        if post.readers is None:
            game.say(post.message.text)
        for reader in post.readers or ():
            if (player := game.state.get(Player, reader)) and player.seat:
                game.tell(player, post.message.text)
