"""Blocks hear events in a known order, and can replace or forbid them."""

import pytest

from bot.effects.check import readings
from bot.effects.run import installing
from tests.harness.effects import DAILY_AND_WEEKLY, SURE, close_the_first_of_two, rehearsed

HEARS_ITSELF = """enact "A." titled "A"; repeal rule "Old"; set the new rule's strength to 5
when a rule is enacted, if rule is this rule; Ann gains rule's strength points; repeal this rule; end"""


def test_an_event_of_the_games_own_is_replaced_or_forbidden(table):
    table.apply(
        'event "Gift"; input: size is a number; end; when Gift happens; Ann gains size points; end\n'
        "instead when Gift happens, if size < 5; trigger Gift with 2 * size; end\n"
        "forbid when Gift happens, if size > 50"
    )
    table.adopt("Gifts.", effects="trigger Gift with 1; trigger Gift with 10; trigger Gift with 100")
    assert (table.has("Ann", "points"), table.ask('times("Gift")')) == (12, 2)
    assert "does not happen" in table.story


def test_a_when_block_waits_for_the_block_that_set_it_off(table):
    table.apply(
        'when a player gains points; announce "Heard"; end\n'
        'action "Go"; when taken; player gains 1 point; announce "Done"; end; end'
    )
    table.do("Bob", "do", action="go")
    assert table.story.rindex("Done") < table.story.rindex("Heard")


def test_a_new_rule_hears_its_enactment_once_the_one_off_statements_are_over(table):
    table.apply('change rulebook.fields to strength = 1; enact "Old." titled "Old"')
    table.adopt("Fleeting.", kind="state", effects=HEARS_ITSELF)
    assert (table.has("Ann", "points"), table.ask('rule "A" exists')) == (5, False)


def test_a_rehearsal_sets_off_listeners_no_sooner_than_a_real_run(table):
    table.apply("each player has coins, never below 0; when a player gains points; player gains 1 coin; end")
    effects = "Ann gains 1 point; Ann pays 1 coin to Bob"
    assert [each.replace("**", "") for each in rehearsed(table, effects).obstacles] == [table.bad(effects)]


@pytest.mark.parametrize(("first", "then"), [("nobody wins", "Bob wins"), ("Bob wins", "nobody wins")])
def test_a_game_ends_with_a_winner_or_without(table, first, then):
    table.apply(f"when the game ends; {then}; end")
    table.apply(first)
    assert ("Nobody wins" in table.story, "🏆" in table.story) == (first == "nobody wins", first == "Bob wins")


def test_a_waiting_block_still_names_a_destroyed_thing(table):
    table.apply('kind "Post"; end; create a Post; after 1 hour; announce "Your {post} is gone"; end; destroy post')
    table.wait(hours=2)
    assert "Your Post 1 is gone" in table.story


def test_effects_that_the_first_release_stored_keep_their_sense(table, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(installing, "_wide_sense_keys", lambda _: set())
        patch.setattr(readings, "sense_keys", lambda _: set())
        table.apply(f"{SURE}\n{DAILY_AND_WEEKLY}")
    close_the_first_of_two(table)
    table.vote(2, Dev="yes")
    assert table.everyones("points") == [0, -1, -1, 1]
