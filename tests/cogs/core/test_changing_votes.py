"""Rules hear and forbid changes of vote, give the standard votes other names, and make silence an abstention."""

import pytest

COUNTING = "the game has wobbles; when a player changes a vote; add 1 to wobbles; end"


def test_a_new_word_a_retraction_and_a_vote_after_it_are_changes(table):
    table.apply(COUNTING)
    number = table.propose("Ann")
    table.vote(number, Bob="yes")
    table.vote(number, Bob="yes")
    table.do("Bob", "vote", proposal=number, word="yes", comment="Gladly.")
    assert table.ask("wobbles") == 0
    table.vote(number, Bob="no")
    table.do("Bob", "unvote", proposal=number)
    table.vote(number, Bob="no")
    assert table.ask("wobbles") == 3


@pytest.mark.parametrize("second", ["yes", "no"])
def test_a_secret_ballot_does_not_tell_whether_the_second_vote_differs(table, second):
    table.apply(f"change voting.secret to yes; {COUNTING}")
    number = table.propose("Ann")
    table.vote(number, Bob="yes")
    table.vote(number, Bob=second)
    assert table.ask("wobbles") == 1
    table.apply("forbid when a player changes a vote")
    assert "forbids" in table.refusal("Bob", "vote", proposal=number, word=second)


def test_a_forbidden_change_cannot_be_made_by_taking_the_vote_back(table):
    table.apply("forbid when a player changes their vote, if proposal's age > 1 hour")
    number = table.propose("Ann")
    table.vote(number, Bob="yes")
    table.vote(number, Bob="no")
    table.wait(hours=2)
    table.vote(number, Cleo="yes")
    assert "forbids" in table.refusal("Bob", "vote", proposal=number, word="yes")
    assert "forbids" in table.refusal("Bob", "unvote", proposal=number)
    assert table.ask(f"proposal {number}'s nays") == 1


def test_a_silent_player_abstains_unless_another_default_holds(table):
    table.apply("a silent player abstains if player is not Dev; a silent player votes no if player is Bob")
    number = table.propose("Ann")
    table.vote(number, Ann="yes")
    assert [table.ask(f"proposal {number}'s {each}") for each in ("ayes", "nays", "abstentions")] == [1, 1, 1]


def test_a_name_cannot_stand_for_two_standard_votes(table):
    assert "standard vote" in table.bad('vote "Yes"; also called: nay; end')
    assert "`counts as:`" in table.bad('vote "Yes"; also called: sure; counts as: no; end')
    table.apply('vote "Yes"; also called: aye, fine; end; vote "No"; also called: fine; end')
    assert "both no and yes" in table.refusal("Bob", "vote", proposal=table.propose("Ann"), word="fine")


async def test_a_standard_vote_is_cast_by_another_name(server):
    await server.begin("blank")
    await server.ann.admin("apply", effects='vote "Abstain"; also called: right, pass; end')
    await server.ann("propose", text="Tea is at four.")
    assert "Abstain" in (await server.bob("vote", proposal=1, word="Right")).text
    assert await server.value("proposal 1's abstentions") == "1"
