"""Whatever is done to a game's rows in memory, the database ends up holding the same."""

from datetime import UTC, datetime
from random import Random

from sqlalchemy import text

from bot.storage import journal
from bot.storage.state import State
from models import Player, Vote


def values_of(row):
    return {name: getattr(row, name) for name in row.column_names if name not in {"id", "game_id"}}


class Shuffler:
    """This changes rows at random. It keeps a reference to every row, removed or not, as rule code may."""

    def __init__(self, state, random):
        self.state, self.random = state, random
        self.seen = state.query(state.select(Vote))
        self.marks = [(0, self.present())]

    def present(self):
        return [row for row in self.seen if self.state.get(Vote, row.id) is row]

    def step(self):
        state, random, present = self.state, self.random, self.present()
        gone = [row for row in self.seen if state.get(Vote, row.id) is None]
        match random.choice(["add", "remove", "restore", "assign", "assign", "close", "flush", "mark", "revert"]):
            case "add":
                self.seen.append(state.add(Vote(proposal_id=state.last_id, player_id=1, word="yes")))
            case "remove" if present:
                state.remove(random.choice(present))
            case "restore" if gone:
                old = random.choice(gone)
                self.seen.append(state.restore(journal.rebuild(Vote, values_of(old) | {"comment": "back"}), old.id))
            case "assign" if self.seen:
                random.choice(self.seen).word = random.choice(["yes", "no", "maybe"])
            case "close" if present:
                random.choice(present).open = random.random() < 0.5
            case "flush":
                assert {*state.query(state.select(Vote))} == {*present}
            case "mark":
                self.marks.append((len(state.changes), present))
            case "revert" if self.marks:
                mark, then = self.marks.pop()
                state.revert(mark)
                assert self.present() == then


def test_memory_and_the_database_agree_after_any_order_of_changes(table):
    table.store.observer, random = None, Random(1)
    for _ in range(60):
        with table.store.write(table.game_id, table.now) as game:
            state = game.state
            shuffler = Shuffler(state, random)
            for _ in range(25):
                shuffler.step()
            remembered = {row.id: values_of(row) for row in shuffler.present()}
            in_play = [row.id for row in state.all(Vote)]
        with table.store.write(table.game_id, table.now) as game:
            stored = State.load(game.state.session, table.game_id)
            assert {row.id: values_of(row) for row in stored.query(stored.select(Vote))} == remembered
            assert [row.id for row in stored.all(Vote)] == sorted(in_play)
            for row in game.state.query(game.state.select(Vote))[3:]:
                game.state.remove(row)


def test_the_two_half_past_ones_of_an_autumn_night_load_as_different_times(table):
    times = [datetime(2026, 11, 1, hour, 30, tzinfo=UTC) for hour in (5, 6, 5, 6)]
    with table.store.write(table.game_id, table.now) as game:
        for player, time in zip(game.state.all(Player), times, strict=True):
            player.joined_at = time
    with table.store.read(table.game_id, table.now) as game:
        if game.state.session.connection().dialect.name == "postgresql":
            game.state.session.execute(text("SET LOCAL TIME ZONE 'America/New_York'"))
        assert [player.joined_at for player in game.state.all(Player)] == times
