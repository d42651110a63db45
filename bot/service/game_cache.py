"""Keeps the most recently played games in memory, and lends each to one thread at a time."""

from collections import OrderedDict
from collections.abc import Iterator
from contextlib import contextmanager
from threading import Lock, RLock
from weakref import WeakValueDictionary

from bot.engine.game import Game

#: Loading a game costs several times what a vote does, so the most recently played stay in memory, at about 1 MB each.
GAMES_KEPT = 32


class GameCache:
    def __init__(self) -> None:
        self._lock = Lock()
        #: The game that will be dropped next is first.
        self._games: OrderedDict[int, Game] = OrderedDict()
        #: A game has a lock here only while a thread is using it, or is waiting to.
        self._in_use: WeakValueDictionary[int, RLock] = WeakValueDictionary()

    @contextmanager
    def borrow(self, game_id: int) -> Iterator[Game | None]:
        """Wait until no other thread is using a game, and yield it, or None if it is not in memory."""
        with self._lock:
            turn = self._in_use.setdefault(game_id, RLock())
        with turn:
            yield self._games.get(game_id)

    def guild_id(self, game_id: int) -> int | None:
        """Return the id of a game's server, or None if the game is not in memory."""
        game = self._games.get(game_id)
        return game.record.guild_id if game else None

    def keep(self, game: Game, *, background: bool) -> None:
        """Keep a game. One that was opened for `background` work must not push out games that people are playing."""
        with self._lock:
            is_new = game.record.id not in self._games
            if is_new and len(self._games) >= GAMES_KEPT:
                self._drop_oldest()
            self._games[game.record.id] = game
            if is_new or not background:
                self._games.move_to_end(game.record.id, last=not background)

    def forget(self, game_id: int) -> None:
        with self._lock:
            self._games.pop(game_id, None)

    def clear(self) -> None:
        with self._lock:
            while self._games:
                self._drop_oldest()

    def _drop_oldest(self) -> None:
        game_id, game = self._games.popitem(last=False)
        if game_id not in self._in_use:
            game.state.unload()
