"""Guards, polls and everyday wordings do what a player who reads them would expect."""

import re

import pytest

from bot.effects.check import occasions
from tests.harness.table import Refused

POLL = """action "Wed"; when taken; \
poll players "Well?", {} 72 hours; option "Yes"; player gains 1 point; end; option "No"; end; end; end; end"""


@pytest.mark.parametrize("event", ['does "trade"', "offers a trade", "takes any action"])
def test_a_ban_on_trading_holds_when_an_earlier_offer_is_accepted(table, event):
    table.apply('kind "Rat"; end; create a Rat for Ann; create a Rat for Bob; the game has shut, starting at no')
    table.apply(f"forbid when a player {event}, if shut")
    table.do("Ann", "trade", player="Bob", give="Rat 1", get="Rat 2")
    table.apply("set shut to yes")
    with pytest.raises(Refused, match="forbids that"):
        table.answer(Bob="Accept")
    table.apply("set shut to no")
    table.answer(Bob="Accept")
    assert table.ask("Rat 1's owner is Bob")


def test_a_gift_that_awaits_consent_is_tested_as_a_gift(table):
    table.apply("change trading.gifts_need_consent to yes; Ann gains 5 points")
    table.apply('forbid when a player does "trade"; forbid when a player does "give", if player\'s points < 5')
    table.do("Ann", "give", player="Bob", item="points", amount=3)
    table.apply("Ann loses 1 point")
    with pytest.raises(Refused, match="forbids that"):
        table.answer(Bob="Accept")
    table.apply("Ann gains 1 point")
    table.answer(Bob="Accept")
    assert table.has("Bob", "points") == 3


def test_a_rule_can_keep_a_player_active_for_as_long_as_its_condition_holds(table):
    table.apply("change inactivity.period to 2 days; Ann gains 1 point")
    table.apply("forbid when a player goes inactive, if player's points > 0")
    table.apply('action "Lull"; when taken; Ann goes inactive; end; end')
    table.do("Bob", "do", action="lull")
    table.wait(days=3)
    assert table.ask("count(active players) = 1 and Ann is active")
    assert "Ann does not go inactive" in table.story
    table.apply("Ann loses 1 point")
    table.wait(days=2)
    assert table.ask("Ann's inactive")
    table.apply("set Ann's inactive to no; Ann gains 1 point; Ann goes inactive")
    assert table.ask("Ann's inactive")


@pytest.mark.sweep
def test_no_event_that_can_be_heard_is_said_not_to_exist(new_table):
    table = new_table("everything")
    table.apply('kind "Kind"; end; event "Name"; end; office "Office"; end; each player has points')
    reasons = []
    examples = table.look(lambda game: list(occasions.event_examples(game).values()))
    # A word in capitals stands for a name, and only those that are defined above exist.
    for event in (each for each in examples if set(re.findall("[A-Z]{2,}", each)) <= {"KIND", "NAME", "OFFICE"}):
        for guard in (f"forbid when {event}, if no", f"instead when {event}, if no; end"):
            try:
                table.apply(f'{guard}; announce "{{1 / 0}}"')
            except Refused as refusal:
                reasons.append(str(refusal))
    assert any("can be heard with" in each for each in reasons)
    assert [each for each in reasons if "no such event" in each or "don't understand" in each] == []


@pytest.mark.parametrize(
    ("effects", "reason"),
    [
        ("forbid when a proposal passes", "can be heard with `when`, but not forbidden"),
        ("instead when a player goes inactive; end", "can be forbidden, but not replaced"),
        ("forbid when a player sneezes", "no such event"),
        ("every Monday at midnight; Ann gains 1 point; end", "either end of that day"),
        ("add 5 to Ann's points", "Ann gains 5 points"),
        ('kind "Ship"; has hull; end; create a Ship; add 1 to random(ships)\'s hull', "dice"),
    ],
)
def test_a_near_miss_is_refused_with_the_true_reason(table, effects, reason):
    with pytest.raises(Refused, match=reason):
        table.apply(effects)


def test_a_proposal_knows_when_it_was_decided(table):
    number = table.propose("Bob")
    assert table.ask(f"proposal {number}'s decided = never")
    table.wait(hours=5)
    table.vote(number, Ann="yes", Bob="yes", Cleo="yes", Dev="yes")
    table.wait_for_result(number)
    before = table.ask(f"(now - proposal {number}'s decided) / 1 hour")
    table.wait(hours=2)
    assert table.ask(f"(now - proposal {number}'s decided) / 1 hour") == before + 2
    assert table.ask(f"proposal {number}'s age - (now - proposal {number}'s decided) >= 5 hours")


@pytest.mark.parametrize(("deadline", "at_once"), [("within", 1), ("for the full", 0)])
def test_a_poll_ends_with_its_last_vote_unless_it_is_for_the_full_time(table, deadline, at_once):
    table.apply(POLL.format(deadline))
    table.do("Bob", "do", action="wed")
    table.answer(Ann="Yes", Bob="Yes", Cleo="No")
    table.do("Dev", "leave")
    table.wait(hours=71)
    assert table.has("Bob", "points") == at_once
    table.wait(hours=1)
    assert table.has("Bob", "points") == 1


async def test_a_full_poll_says_why_it_is_still_open_and_an_admin_can_end_it(server):
    await server.begin("blank")
    await server.ann.admin("apply", effects=POLL.format("for the full"))
    await server.bob("do", action="Wed")
    for person in server.four:
        reply = await person.click(server.post("A side vote"), "Yes")
    assert "Everyone has answered. It is not counted until" in reply.text
    assert server.post("Everyone has answered")
    [prompt] = (await server.ann.options("admin settle", "prompt")).keys()
    assert "Leave out" in (await server.ann.admin("settle", prompt=prompt, answer="No")).text
    await server.ann.admin("settle", prompt=prompt)
    assert await server.value("Bob's points") == "1"


def test_a_number_can_be_added_to_and_taken_from(table):
    table.apply('the game has pot, starting at 1; kind "Ship"; has hull; end; create a Ship')
    table.apply("add 5 to the pot; remove 1 + 1 from pot; add pot to Ship 1's hull")
    assert (table.ask("pot"), table.ask("Ship 1's hull")) == (4, 4)


def test_has_no_suits_a_number_a_list_and_a_single_thing(table):
    table.apply('kind "Ship"; end; item "Cake"; end; each player has proxy, which is a player')
    table.apply("create a Ship for Ann; Ann gains 1 Cake; Ann gains 1 point; Bob loses 1 point; set Ann's proxy to Bob")
    for what in ("points", "Cakes", "ships", "items", "proxy"):
        assert table.ask(f"Bob has no {what} and not Ann has no {what}"), what
    assert table.ask("Ann has no more than 1 point")


def test_noon_and_midnight_are_times_of_day(table):
    table.apply("every day at midnight; Ann gains 1 + hour(now) points; end")
    table.apply("every Tuesday at noon; Bob gains hour(now) points; end")
    table.wait(days=2)
    assert (table.has("Ann", "points"), table.has("Bob", "points")) == (2, 12)


def test_a_payer_who_runs_short_undoes_an_action_or_a_one_off_but_not_a_timer(table):
    table.apply("each player has coins, starting at 7, never below 0")
    table.apply('action "Tip"; when taken; player pays 9 coins to Ann; end; end')
    assert "can't part with" in table.refusal("Bob", "do", action="tip")
    with pytest.raises(Refused, match="can't part with"):
        table.apply("Bob pays 5 coins to Ann; Bob pays 5 coins to Cleo")
    table.apply("Dev loses 9 coins; every day; Bob pays 9 coins to Ann; end")
    table.wait(days=1)
    assert table.everyones("coins") == [14, 0, 7, 0]


def test_a_waiver_covers_classics_score_and_its_points_for_dissent(new_table):
    table = new_table("classic")
    table.apply("repeal rule 204")
    number = table.propose("Ann", "Modesty.", effects="this proposal earns no rewards")
    table.vote(number, Ann="aye", Bob="aye", Cleo="aye", Dev="nay")
    assert (table.status(number), table.everyones("points")) == ("passed", [0, 0, 0, 0])
    number = table.propose("Bob", "Pride.")
    table.vote(number, Ann="aye", Bob="aye", Cleo="aye", Dev="nay")
    assert table.has("Bob", "points") > 0 < table.has("Dev", "points")


def test_a_waiver_covers_the_built_in_rewards_of_hats(new_table):
    waived, paid = new_table("hats"), new_table("hats")
    before = waived.has("Ann")
    waived.adopt("Modesty.", effects="this proposal earns no rewards")
    paid.adopt("Pride.")
    assert before == waived.has("Ann") < paid.has("Ann")


async def test_a_form_takes_whole_and_optional_inputs_and_another_player(server):
    await server.begin("blank")
    await server.ann.admin(
        "apply",
        effects='action "Tip"; input: friend is another player; input: size is a whole number from 1 to 6; '
        "input: extra is an optional number; when taken; friend gains size + extra points; end; end",
    )

    async def tip(**fields):
        form = await server.bob.click(await server.bob("do", action="Tip"), "Fill it in")
        return (await server.bob.submit(form, **fields)).text

    assert "other than yourself" in (await server.bob("do", action="Tip", details="Bob, 2")).text
    assert "a whole number from 1 to 6" in await tip(a="Dev", b="1.5")
    await tip(a="Dev", b="2")
    await tip(a="Dev", b="1", c="10")
    await server.bob("do", action="Tip", details="Dev, 3")
    assert (await server.value("Dev's points"), await server.value("Bob's points")) == ("16", "0")
