"""Effects do what the manual says at the edges: floors, leavers, gifts, shared titles and nested dice."""

import re
from pathlib import Path

import pytest

from bot.effects.check import readings
from bot.engine.law import prevails
from tests.harness.archive import Imported, complete_export, public_export
from tests.harness.table import Refused

DOC = (Path(__file__).parents[3] / "docs/effects.md").read_text(encoding="utf-8")
SPEND = """action "Spend"; when taken; set player's fuel to player's fuel - 10; end; end"""


def example(having):
    return next(each for each in re.findall(r"```effects\n(.*?)```", DOC, re.S) if having in each)


@pytest.fixture
def table(table):
    table.apply("change inactivity.period to 365 days")
    return table


def test_a_die_in_a_nested_event_is_shown_once(table):
    table.apply(
        'event "Outer"; input: n is a number; end; event "Inner"; end\n'
        "when Outer happens; trigger Inner; end; when Inner happens; Ann gains 1d33 points; end\n"
        'action "Go"; when taken; trigger Outer with 1d6; end; end'
    )
    table.script_dice(4, 21)
    table.do("Bob", "do", action="go")
    assert re.findall(r"🎲 (.*)", table.story) == ["d6: 4", "d33: 21"]


def test_the_die_of_a_listener_that_fails_is_still_shown(table):
    table.apply('event "Flop"; end; when Flop happens; Ann gains 1d33 points; Ann gains 1 / 0 points; end')
    table.script_dice(21)
    table.apply("trigger Flop")
    assert re.findall(r"🎲 (d.*)", table.story) == ["d33: 21"]


def test_set_stops_at_a_floor_in_a_proposal_an_action_and_a_standing_rule(table):
    table.apply(f"each player has fuel, starting at 5, never below 1; {SPEND}")
    table.apply("when a proposal passes; set Cleo's fuel to -3; end")
    table.do("Ann", "do", action="spend")
    table.adopt("Less.", effects="set Bob's fuel to Bob's fuel - 10")
    assert table.everyones("fuel") == [1, 1, 1, 5]
    assert "Bob's fuel: now 1 (was 5)" in table.story


def test_a_set_that_the_first_release_stored_still_refuses_a_player_who_is_short(table, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(readings, "sense_keys", lambda _: set())
        table.apply(f"each player has fuel, starting at 5, never below 0; {SPEND}")
    table.restart()
    assert "can't part with 10" in table.refusal("Ann", "do", action="spend")


def test_an_action_skips_a_statement_about_a_leaver_but_not_a_payment(table):
    table.apply(
        "the game has czar, which is a player; set czar to Cleo\n"
        'action "Fine"; when taken; czar loses 1 point; player gains 1 point; end; end\n'
        'action "Shop"; when taken; if turn >= 0; player pays 1 point to czar; end; player gains 9 points; end; end'
    )
    table.apply("remove Cleo from the game")
    table.do("Ann", "do", action="fine")
    assert "Skipped: Cleo has left the game." in table.story
    assert "Cleo has left the game" in table.refusal("Ann", "do", action="shop")
    assert table.has("Ann", "points") == 1


def test_the_manuals_turns_go_on_when_the_last_in_the_queue_leaves(table):
    table.apply(example("has mover"))
    table.wait(days=9, hours=5)
    assert table.ask("mover's name") == "Dev"
    table.apply("remove Dev from the game")
    assert table.ask("mover's name") == "Ann"


def test_a_title_shared_with_a_built_in_rule_means_the_players_own(table):
    table.apply('enact "Two will do." titled "Quorum" as rule 50')
    table.apply('append "Or one." to rule "Quorum"')
    assert "Or one." in table.rule(50)
    assert table.ask("""rule "Quorum"'s number""") == 50
    table.apply('enact "Three." titled "Quorum"')
    with pytest.raises(Refused, match="Give its number"):
        table.apply('repeal rule "Quorum"')


def test_a_quantity_can_have_other_names(table):
    table.apply('points are also called "Imperial Points"; points are also called "IP"; Ann gains 3 IP')
    table.restart()
    table.do("Ann", "give", player="Bob", item="imperial points", amount=1)
    assert (table.everyones("points"), table.ask("Ann's IP")) == ([2, 1, 0, 0], 2)
    with pytest.raises(Refused, match="already means something else"):
        table.apply('each player has karma; karma is also called "IP"')


def test_another_name_goes_with_its_quantity(table):
    table.apply('each player has karma; karma is also called "luck"; abolish karma')
    table.apply("each player has luck, starting at 2; each player has karma")
    assert (table.has("Ann", "luck"), table.has("Ann", "karma")) == (2, 0)


def test_standing_effects_can_repeal_themselves_after_a_time(table):
    table.adopt("No gifts.", effects="forbid when a player gives points; after 1 week; repeal this rule; end")
    table.apply("Ann gains 1 point")
    assert "forbids that" in table.refusal("Ann", "give", player="Bob", item="points")
    table.wait(days=8)
    table.do("Ann", "give", player="Bob", item="points")
    assert table.has("Bob", "points") == 1


def test_a_rule_can_override_all_but_one(table):
    table.apply('enact "One." as rule 50; enact "Two." as rule 51')
    table.adopt("Mine first.", effects="this rule overrides every other rule but rule 51")

    def beaten(game):
        return [prevails(game.law.book()[-1], game.law.find(each)) for each in ("1", "50", "51")]

    assert table.look(beaten) == [True, True, False]


def test_a_draw_without_replacement_repeats_nothing(table):
    table.script_dice(2, 2, 2)
    table.apply("for each one in first(2, shuffled(players)); one gains 1 point; end")
    assert table.everyones("points") == [0, 1, 1, 0]
    few = ("last(2, numbers(1, 4))", "last(0, numbers(1, 4))", "last(9, numbers(1, 4))", "first(9, numbers(1, 4))")
    assert [table.ask(f"sum({each})") for each in few] == [7, 0, 10, 10]
    assert "whole number" in table.refusal("Ann", "ask", question="first(-1, players)")


def test_one_item_of_a_list_can_be_set(table):
    table.apply("the game has row, starting at list(1, 2, 3); set nth(2, row) to 7; add 10 to nth(3, row)")
    assert [table.ask(f"nth({place}, row)") for place in (1, 2, 3)] == [1, 7, 13]
    assert "The game's row, item 2: now 7 (was 2)." in table.story
    for effects, why in {
        "set nth(4, row) to 1": "no item 4",
        "set nth(1d3, row) to 1": "Throw the dice first",
        "set nth(1, players) to Bob": "read but not set",
    }.items():
        with pytest.raises(Refused, match=why):
            table.apply(effects)


def test_a_rule_can_forbid_and_hear_the_gift_or_trade_of_one_kind_of_thing(table):
    table.apply('item "Cat Food"; end')
    table.apply(example("gives a Cat"))
    table.apply("create a Cat for Bob; set Bob's pet to cat; Ann gains 1 point")
    assert "from the shop" in table.refusal("Bob", "give", player="Ann", item="Cat 1")
    assert "from the shop" in table.refusal("Ann", "trade", player="Bob", give="1 point", get="Cat 1")
    table.do("Bob", "give", player="Cleo", item="Cat 1")
    assert table.ask("Cat 1's owner is Cleo and Bob's pet is nothing") is True


@pytest.mark.parametrize(("terms", "warned"), [("", True), ("tradable: no;", False)])
def test_an_author_is_warned_that_a_gift_gets_round_an_actions_test(table, terms, warned):
    adopt = 'action "Adopt"; only if player is not Ann; when taken; create a Cat for player; end; end'
    table.apply(f'kind "Cat"; {terms} end; {adopt}')
    assert ("passing Cats on with `/give`" in table.story) is warned


@pytest.mark.parametrize("export", [complete_export, public_export])
def test_a_table_survives_export_import_and_rewind(table, new_url, export):
    table.apply('the game has terrain(x, y), starting at "empty"; the game has grudge(player, rival is a player)')
    table.apply('set terrain(1, -2) to "grass"; set terrain(0, 0) to "lake"; add 2 to grudge(Ann, Bob)')
    before = table.last_entry
    table.apply('set terrain(1, -2) to "empty"; set terrain(0, 0) to "ice"; set terrain(5, 5) to "rock"')

    def cells(game):
        terrain = [game.ask(f"terrain({place})") for place in ("1, -2", "0, 0", "5, 5")]
        return [*terrain, game.ask("grudge(Ann, Bob)"), game.ask("grudge(Bob, Ann)")]

    copy = Imported(new_url(), export(table), table.people)
    try:
        assert cells(copy) == ["empty", "ice", "rock", 2, 0]
        rewound = copy if export is complete_export else table
        rewound.undo_after(before)
        assert cells(rewound) == ["grass", "lake", "empty", 2, 0]
    finally:
        copy.store.close()
