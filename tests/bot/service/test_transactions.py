"""One action is one transaction, and one failure stays one failure."""

from fractions import Fraction

import pytest

from bot.service import game_cache
from bot.service.find_game import Place
from bot.service.game_service import GameService
from bot.service.store import Store
from cogs.hat_game.hats.powers import yellow_day
from models import Holding


def test_overdue_timers_fire_before_a_command_even_a_refused_one(table):
    number = table.propose("Ann")
    table.now = table.now.replace(day=20)
    with pytest.raises(Exception, match="is closed"):
        table.vote(number, Bob="yes")
    assert table.status(number) == "defeated"
    assert {entry.at.day for entry in table.entries() if entry.action.endswith("rolling_end")} == {8}


def overdraw(game, _subject):
    game.state.all(Holding)[0].amount = Fraction(999)
    game.say("Half done.")
    raise KeyError("a secret")


def write_an_impossible_row(game, _subject):
    game.state.add(Holding(owner_id=None, thing_id=1, amount=Fraction(1)))


@pytest.mark.parametrize("fault", [overdraw, write_an_impossible_row])
def test_a_timer_that_fails_is_undone_alone_set_aside_and_retried_by_an_admin(hats, monkeypatch, expect_error, fault):
    hats.apply("repeal rule 36; Bob gains 1 yellow hat; Cleo gains 1 orange hat")
    with monkeypatch.context() as patch:
        patch.setattr(yellow_day, "handler", fault)
        hats.wait(days=11)
    expect_error("Timer hats.yellow failed")
    assert (hats.has("Bob"), hats.has("Bob", "yellow hat"), hats.has("Cleo", "bouncy balls")) == (0, 1, 2)
    assert hats.story.count("was set aside") == 1
    assert not [words for words in ("Half done", "a secret") if words in hats.story]

    hats.do("Ann", "todo")
    hats.submit("Ann", hats.press("Ann", "Retry"), reason="Mended")
    hats.wait(seconds=0)
    assert hats.has("Bob") == 2


def test_a_crash_in_an_action_changes_nothing(table, monkeypatch):
    before = table.dump()
    monkeypatch.setattr("cogs.core.ballots.proposing.roster.mark_active", lambda *_: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        table.propose("Ann")
    monkeypatch.undo()
    assert table.dump() == before
    assert table.propose("Ann") == 1


def test_a_game_in_memory_notices_another_writer(table):
    other = GameService(Store(table.url, table.store.library))
    for _ in range(3):
        table.apply("Bob gains 1 point")
        typed = {"effects": "Bob gains 10 points", "reason": "Elsewhere"}
        other.perform(table.place, table.person("Ann"), table.now, "admin.apply", typed)
    other.store.close()
    assert table.has("Bob", "points") == 33


def test_a_trial_leaves_no_trace_even_across_a_flush(hats):
    hats.apply("Bob gains 1 red hat; Bob gains 1 dart")
    before = hats.dump()
    effects = (
        "Bob loses 1 red hat; Bob gains 1d6 quatloos; change hats.price to 9; switch off darts; each player has luck"
    )
    hats.do("Ann", "withdraw", proposal=hats.propose("Ann", effects=effects))
    after = hats.dump()
    assert {name for name in before if before[name] != after[name]} == {"ballots", "proposals"}
    assert "luck" not in hats.story


def test_reading_cannot_write(table):
    with pytest.raises(RuntimeError, match="only reading"), table.store.read(table.game_id, table.now) as game:
        game.dice.roll(6, "roll")


def test_an_upgrade_to_a_template_does_not_amend_a_running_game(table, monkeypatch):
    monkeypatch.setitem(table.store.library.defaults, "voting.period", "1 hour")
    table.restart()
    assert table.ask("voting.period") == "72 hours"


def test_other_games_timers_do_not_push_a_played_game_out_of_memory(table, monkeypatch):
    monkeypatch.setattr(game_cache, "GAMES_KEPT", 2)
    others = [table.service.found(Place(2, each), table.person("Ann"), table.now, "blank", "UTC") for each in range(3)]
    table.do("Bob", "roll")
    for game_id in others:
        table.service.timers.catch_up(game_id, table.now)
    assert [table.store.cached.guild_id(each) for each in (table.game_id, *others)] == [1, None, None, 2]
