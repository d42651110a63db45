"""Works out which game a command or a button is meant for."""

from dataclasses import dataclass
from typing import NamedTuple

from sqlalchemy import select

from bot.engine.actions import Caller
from bot.service.store import Store
from bot.storage.gateway import gateway
from bot.text.markdown import listing
from bot.text.refusal import Refusal
from models import Furnishing, GameRecord, Phase


@dataclass(frozen=True)
class Place:
    """A place is where a command came from. For a thread, the channel is its parent. A button also names its game."""

    guild_id: int
    channel_id: int
    game_id: int | None = None
    channel_name: str = ""
    #: The id of the thread, if it came from one.
    thread_id: int = 0
    #: Whether the person may write there, and the bot may post an embed there.
    can_post: bool = True


class _Candidate(NamedTuple):
    id: int
    channel_id: int
    proposals_channel_id: int | None
    phase: str


def find_game(store: Store, place: Place) -> int:
    """Return the id of the button's game, or else of this channel's game, or else of the server's only game."""
    with store.reader.connect() as connection:
        found = gateway(GameRecord, connection).columns_of(connection, _Candidate._fields, {"guild_id": place.guild_id})
    games = sorted(map(_Candidate._make, found), key=lambda game: (game.phase == Phase.ENDED, -game.id))
    if place.game_id is not None:
        if any(game.id == place.game_id for game in games):
            return place.game_id
        raise Refusal("That button belongs to no game in this server.")
    here = [game for game in games if place.channel_id in (game.channel_id, game.proposals_channel_id)]
    live = [game for game in games if game.phase != Phase.ENDED] or games[:1]
    if here or len(live) == 1:
        return (here or live)[0].id
    furnished = select(Furnishing.game_id).where(
        Furnishing.discord_id == place.channel_id, Furnishing.game_id.in_([game.id for game in live])
    )
    with store.reader.connect() as connection:
        if game_id := connection.scalar(furnished.order_by(Furnishing.game_id).limit(1)):
            return game_id
    if live:
        channels = listing((f"<#{game.channel_id}>" for game in live), "or")
        raise Refusal(
            f"This server has several games. Use the command in {channels}. "
            "If a game's channel is gone, an admin moves it with `/game rehome`."
        )
    raise Refusal(
        "There is no game here yet. I keep the rules, ballots and possessions of a game of Nomic: "
        "someone with Manage Server founds one with `/game new`, in the channel where it will be played."
    )


def games_run_by(store: Store, guild_id: int, caller: Caller) -> list[tuple[int, str, int]]:
    """Return the id, name and channel of each unfinished game in this server of which the caller is an admin."""
    games = select(GameRecord.id, GameRecord.name, GameRecord.channel_id).order_by(GameRecord.id)
    games = games.where(GameRecord.guild_id == guild_id, GameRecord.phase != Phase.ENDED)
    if not caller.manages_server:
        games = games.where(GameRecord.admin_role_id.in_(caller.role_ids))
    with store.reader.connect() as connection:
        return [(game_id, name, channel_id) for game_id, name, channel_id in connection.execute(games)]
