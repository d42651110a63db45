"""Checks that kept snapshots save loading a game, and always show what a fresh one would."""

import pytest

from bot.api.effects import standing_effects
from bot.engine.library import discover
from bot.offline.simulation import Simulation
from bot.service.game_service import GameService
from bot.service.store import Store
from bot.storage.gateway import Gateway
from bot.text.refusal import Refusal
from cogs.core.ballots.rules import CARD, numbered
from models import Base, GameRow, Player, Proposal, Rule

MODELS = [each.class_ for each in Base.registry.mappers if issubclass(each.class_, GameRow)]


@pytest.fixture
def fetched(monkeypatch):
    """Provide a list of the rows that are fetched from the database."""
    rows, select = [], Gateway.select

    def counted(*arguments):
        rows.extend(found := select(*arguments))
        return found

    monkeypatch.setattr(Gateway, "select", counted)
    return rows


def post_of(table, number, read=None):
    with (read or table.store.snapshots.read)(table.game_id, table.now) as game:
        return game.library.cards[CARD](game, numbered(game, number).id)


def rows_of(game):
    return {
        model: [[getattr(row, name) for name in model.column_names] for row in game.state.all(model)]
        for model in MODELS
        if not model.history_only
    }


def test_redrawing_a_post_after_a_vote_fetches_only_what_the_vote_changed(table, fetched):
    number = table.propose("Ann")
    post_of(table, number)
    table.vote(number, Bob="yes")
    fetched.clear()
    post = post_of(table, number)
    assert len(fetched) <= 3
    assert "Bob" in post.text
    assert post == post_of(table, number, table.store.read)


def test_a_form_and_a_keystroke_after_the_first_fetch_only_the_games_own_row(table, fetched):
    table.apply("when a proposal passes; proposer gains 1 point; end")
    table.form("Ann", "propose")
    table.options("Ann", "vote", "word")
    with pytest.raises(Refusal):
        table.form("Zed", "propose")
    fetched.clear()
    table.form("Ann", "propose")
    table.options("Ann", "vote", "word")
    assert len(fetched) == 2


def test_a_snapshot_sees_what_another_process_wrote(table):
    number = table.propose("Ann")
    post_of(table, number)
    table.vote(number, Bob="yes")
    other = Store(table.url, table.store.library, durable=False)
    GameService(other).perform(table.place, table.person("Cleo"), table.now, "vote", {"proposal": "1", "word": "no"})
    other.close()
    table.vote(number, Dev="yes")
    assert all(name in post_of(table, number).text for name in ("Bob", "Cleo", "Dev"))


def test_a_snapshot_that_is_in_use_is_not_shared_or_changed(table):
    with table.store.snapshots.read(table.game_id, table.now) as first:
        first.state.all(Player)
    with table.store.snapshots.read(table.game_id, table.now) as again:
        table.do("Eve", "join")
        with table.store.snapshots.read(table.game_id, table.now) as second:
            assert (len(again.state.all(Player)), len(second.state.all(Player))) == (4, 5)
    assert again is first


def test_a_snapshot_follows_a_rewind_that_brings_a_proposal_back(table):
    number, later = table.propose("Ann"), table.propose("Bob")
    table.vote(number, Ann="yes", Bob="yes", Cleo="yes")
    entry, before = table.last_entry, post_of(table, number)
    table.wait_for_result(later)
    assert "Passed" in post_of(table, number).text
    table.undo_after(entry)
    assert post_of(table, number) == before
    with table.store.snapshots.read(table.game_id, table.now) as game:
        assert len(game.state.all(Rule)) == len(table.book())


def test_a_proposal_that_comes_back_keeps_its_place_when_an_older_one_changes_with_it(table):
    for author in ("Ann", "Bob", "Cleo"):
        table.propose(author)
    table.do("Ann", "withdraw", proposal=1)
    table.do("Bob", "withdraw", proposal=2)
    post_of(table, 3)
    with table.store.write(table.game_id, table.now) as game:
        numbered(game, 1).title, numbered(game, 2).status = "Renamed", "open"
        table.store.observer = None
    with table.store.snapshots.read(table.game_id, table.now) as game:
        assert [each.number for each in game.state.all(Proposal)] == [2, 3]


@pytest.mark.parametrize(("preset", "days"), [("hats", 8), pytest.param("everything", 4, marks=pytest.mark.sweep)])
def test_a_snapshot_has_the_same_rows_as_a_fresh_one_throughout_random_play(new_url, preset, days):
    store, compared = Store(new_url(), discover(), durable=False), []

    def compare(game, entries):
        keep_playing(game, entries)
        compared.append(game.record.revision)
        with store.snapshots.read(game.record.id, game.now) as kept:
            rows = rows_of(kept)
        if len(compared) % 5 == 0:
            with store.read(game.record.id, game.now) as fresh:
                assert rows == rows_of(fresh)

    played = Simulation(GameService(store), preset, 0, 4)
    played.found()
    keep_playing, store.observer = store.observer, compare
    played.play(days)
    store.close()
    assert len(compared) > 20


@pytest.mark.parametrize("name", ["RED", "Crimson"])
def test_a_snapshot_describes_effects_with_a_teams_new_name(table, name):
    def words(read):
        with read(table.game_id, table.now) as game:
            checked = standing_effects(game)
            return [line for rule in game.law.book() for line in checked.words(rule)]

    rules = 'team "{0}"; end\nevery day; Bob joins {0}; tell {0} "Hello"; end'
    table.apply(rules.format("Red"))
    assert "Red" in words(table.store.snapshots.read)[-1]
    table.admin("attach", rule=table.book()[-1], effects=rules.format(name))
    after = words(table.store.snapshots.read)
    assert (name in after[-1], "Red" in "".join(after)) == (True, False)
    assert after == words(table.store.read)
