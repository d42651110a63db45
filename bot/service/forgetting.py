"""Forgets a person in several games, deletes games, and finds those whose server the bot left long ago."""

from collections.abc import Collection
from datetime import datetime, timedelta

from sqlalchemy import ColumnElement, delete, select, true

from bot.engine import forgetting
from bot.service.shards import Shard
from bot.service.store import Store
from bot.storage import erasure
from models import CommandSync, Furnishing, GameRecord
from models.delivery import Departure

#: After so long without a check, the bot may have been invited back and removed again, so the count starts afresh.
LONGEST_GAP = timedelta(days=2)


def existing_games(store: Store) -> set[int]:
    with store.reader.connect() as connection:
        return set(connection.scalars(select(GameRecord.id)))


def games_holding(store: Store, user_id: int, among: ColumnElement[bool] | None = None) -> list[int]:
    with store.reader.connect() as connection:
        games = connection.scalars(select(GameRecord.id).where(true() if among is None else among))
        return erasure.games_holding(connection, user_id, list(games))


def forget_in(store: Store, game_ids: Collection[int], user_id: int, now: datetime, name: str = "") -> None:
    for game_id in game_ids:
        with store.write(game_id, now, background=True) as game, game.entry("forget", user_id):
            forgetting.forget(game, user_id, name)


def drop_forgotten_holders(store: Store, game_id: int, now: datetime, part: str, user_ids: Collection[int]) -> None:
    """Erase the last trace of forgotten players, once delivery has tried to take their roles back."""
    with store.write(game_id, now, background=True) as game:
        for row in game.state.all(Furnishing):
            if row.part == part:
                row.holders = [each for each in row.holders if each not in user_ids]
                row.unsure = [each for each in row.unsure if each not in user_ids]
        store.purge_is_owed = True


def delete_games(store: Store, game_ids: Collection[int]) -> None:
    """Delete all that the database has of these games, and of any server that is left with none."""
    with store.transaction() as session:
        connection = session.connection()
        for game_id in game_ids:
            connection.execute(select(GameRecord.id).where(GameRecord.id == game_id).with_for_update())
            erasure.delete_game(connection, game_id)
        in_use = select(GameRecord.guild_id)
        connection.execute(delete(CommandSync).where(CommandSync.guild_id != 0, CommandSync.guild_id.not_in(in_use)))
        connection.execute(delete(Departure).where(Departure.guild_id.not_in(in_use)))
    store.drop_cached_games()
    store.purge_is_owed = True
    store.purge_if_due()


def expired_games(store: Store, shard: Shard, present: Collection[int], now: datetime, kept: timedelta) -> list[int]:
    """Note which of the games' servers the bot is not in, and return the games of those it left over `kept` ago."""
    with store.transaction() as session:
        games = session.execute(select(GameRecord.id, GameRecord.guild_id).where(shard.games)).all()
        departed = {row.guild_id: row for row in session.scalars(select(Departure)) if shard.serves(row.guild_id)}
        for guild_id in departed.keys() & present:
            session.delete(departed.pop(guild_id))
        for guild_id in {guild_id for _, guild_id in games}.difference(present):
            row = departed.setdefault(guild_id, Departure(guild_id=guild_id, since=now, checked_at=now))
            row.since, row.checked_at = now if now - row.checked_at > LONGEST_GAP else row.since, now
            session.add(row)
        return [game_id for game_id, guild in games if guild in departed and now - departed[guild].since >= kept]
