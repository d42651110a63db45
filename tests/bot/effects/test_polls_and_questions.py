"""Polls and questions offer clear choices, and end when they say that they will."""

import pytest

from models import Prompt
from tests.harness.effects import SURE, close_the_first_of_two

POLL = """the game has fixed, starting at no
action "Accuse"; when taken; poll players "Guilty?", within 2 days, ending {}
option "Yes"; Bob gains 1 point; end; option "No"; end; when counted; Ann gains 5 points; end; end; end; end"""
WEDDING_POLL = """action "Wed"; when taken; \
poll players "Well?", {} 72 hours; option "Yes"; player gains 1 point; end; option "No"; end; end; end; end"""


def prompt_texts(game):
    return [each.question for each in game.state.all(Prompt)]


def test_a_poll_of_nobody_is_reported(table):
    poll = 'poll players where player\'s points > 5 "Tea?"; option "Yes"; end; end'
    table.apply(f'every day at 12:00; {poll}; end; action "Ask"; when taken; {poll}; end; end')
    assert "nobody to poll" in table.refusal("Ann", "do", action="ask")
    table.wait(days=1)
    assert "skipped. There is nobody to poll" in table.story


@pytest.mark.parametrize(
    ("clauses", "advice"),
    [
        ("for the full 3 days, within 1 day", "already has a deadline"),
        ("within 1 day, for the full 3 days", "already has a deadline"),
        ("ending early if yes votes > 2, ending as soon as turn > 5", "Join the two conditions"),
        ('default "Yes", default "No"', "already has a default"),
    ],
)
def test_a_question_cannot_have_a_clause_that_silently_replaces_another(table, clauses, advice):
    poll = f'poll players "Tea?", {clauses}; option "Yes"; end; option "No"; end; end'
    assert advice in table.bad(poll)
    assert advice in table.bad(f"every day; {poll}; end")


@pytest.mark.parametrize(
    ("among", "votes", "winner"),
    [('"👍", "🍰"', ("🍰", "🍰"), "🍰"), ('"a", "b"', ("a", "b"), ""), ("-1, 1", ("1", "1"), "1"), ("1, 2", "12", "0")],
)
def test_a_poll_can_be_among_texts_or_numbers(table, among, votes, winner):
    table.apply(f'poll list(Ann, Bob) "Which?", among list({among}); when counted; announce "({{winner}})"; end; end')
    assert f"({winner})" in table.told(table.answer, Ann=votes[0], Bob=votes[1])


def test_an_option_with_braces_is_refused(table):
    assert "use `, among`" in table.bad('ask Ann "Which?"; option "{turn}"; end; end')


def test_a_one_off_question_names_its_proposal(table):
    number = table.adopt("Ask.", kind="state", effects='ask Bob "Tea?"; option "Yes"; Bob gains 1 point; end; end')
    assert f"proposal {number} asks" in str(table.look(prompt_texts))


def test_choices_that_start_alike_stay_apart(table):
    table.apply(f'ask Bob "Which?", among list("{"x" * 90}a", "{"x" * 90}b"); when answered; announce answer; end; end')
    table.answer(Bob="2. " + "x" * 76 + "…")
    assert "x" * 90 + "b" in table.story


@pytest.mark.parametrize(("ending", "points"), [("as soon as fixed", 5), ("early if fixed", 0)])
def test_only_as_soon_as_ends_a_poll_without_a_vote(table, ending, points):
    table.apply(POLL.format(ending))
    table.do("Ann", "do", action="Accuse")
    assert table.ask("Ann's points") == 0
    table.apply("set fixed to yes")
    assert table.everyones("points")[:2] == [points, 0]


def test_a_poll_ends_as_soon_as_its_time_comes(table):
    table.apply(POLL.format('as soon as now - last time("Accuse") >= 3 hours'))
    table.do("Ann", "do", action="Accuse")
    table.wait(hours=2)
    assert table.ask("Ann's points") == 0
    table.wait(hours=2)
    assert table.ask("Ann's points") == 5


@pytest.mark.parametrize(("deadline", "at_once"), [("within", 1), ("for the full", 0)])
def test_a_poll_ends_with_its_last_vote_unless_it_is_for_the_full_time(table, deadline, at_once):
    table.apply(WEDDING_POLL.format(deadline))
    table.do("Bob", "do", action="wed")
    table.answer(Ann="Yes", Bob="Yes", Cleo="No")
    table.do("Dev", "leave")
    table.wait(hours=71)
    assert table.has("Bob", "points") == at_once
    table.wait(hours=1)
    assert table.has("Bob", "points") == 1


async def test_a_full_poll_says_why_it_is_still_open_and_an_admin_can_end_it(server):
    await server.begin("blank")
    await server.ann.admin("apply", effects=WEDDING_POLL.format("for the full"))
    await server.bob("do", action="Wed")
    for person in server.four:
        reply = await person.click(server.post("A side vote"), "Yes")
    assert "Everyone has answered. It is not counted until" in reply.text
    assert server.post("Everyone has answered")
    [prompt] = (await server.ann.options("admin settle", "prompt")).keys()
    assert "Leave out" in (await server.ann.admin("settle", prompt=prompt, answer="No")).text
    await server.ann.admin("settle", prompt=prompt)
    assert await server.value("Bob's points") == "1"


def test_a_question_until_voting_closes_waits_for_its_own_proposal(table):
    table.apply(SURE)
    close_the_first_of_two(table)
    assert "With no answer by the end of the proposal's vote" in table.story
    assert table.everyones("points") == [0, -1, 0, 0]
    table.wait_for_result(2)
    assert table.everyones("points") == [0, -1, -1, 0]


def test_a_default_that_only_when_answered_would_act_on_is_refused(table):
    question = """ask Bob "Tea?", within 1 day, default "No"; option "Yes"; end; option "No"; end
    when answered; announce answer; end; {} end"""
    assert "add `when unanswered`" in table.bad(question.format(""))
    table.apply(question.format("when unanswered; Bob loses 1 point; end;"))
    table.wait(hours=25)
    assert table.has("Bob", "points") == -1
