"""Tests how players' rules change the procedure of ballots."""

import pytest

from tests.harness.table import Refused

WEEKLY = "change voting.procedure to weekly"


def test_who_may_propose_and_how_often(table):
    table.apply("a player may propose if player is not Dev")
    table.apply("a player may propose if count(player's recent proposals where proposal's age < 1 day) < 2")
    with pytest.raises(Refused, match=r"can't propose now.*rule 10"):
        table.propose("Dev")
    table.propose("Bob"), table.propose("Bob")
    with pytest.raises(Refused, match="rule 11"):
        table.propose("Bob")
    table.wait(days=1)
    table.propose("Bob")


def test_those_without_a_vote_are_left_out_of_everything(table):
    table.apply("change voting.basis to active players; change voting.quorum to 100%; change voting.early_close to yes")
    table.apply("a player may vote if player's seat <= 2 or player's points > 0; silent players vote no")
    table.apply("Cleo gains 1 point")
    number = table.propose("Bob")
    assert "You have no vote on this" in table.refusal("Dev", "vote", proposal=number, word="no")
    assert "Vote on" not in table.do("Dev", "todo")
    table.vote(number, Cleo="no", Ann="yes")
    table.apply("Cleo loses 1 point")
    table.vote(number, Bob="yes")
    assert table.status(number) == "passed"
    assert "2 Yes of 2 votes" in table.story


def test_a_weight_can_depend_on_the_proposal(table):
    table.apply("each player's vote weighs if(player = proposer, 3, 1)")
    number = table.propose("Bob")
    table.vote(number, Bob="yes", Ann="no", Cleo="no")
    table.wait_for_result(number)
    assert table.status(number) == "passed"


@pytest.mark.parametrize(("proxies", "result"), [("Bob Cleo Dev Ann", "4 Yes"), ("Cleo Bob Dev nobody", "1 Yes, 3 No")])
def test_proxies_follow_a_chain_and_a_circle_falls_back_on_the_default(table, proxies, result):
    table.apply(
        "each player has proxy, which is a player; a silent player votes as player's proxy; silent players vote no"
    )
    pairs = zip(("Bob", "Cleo", "Dev"), proxies.split()[1:] if result == "4 Yes" else proxies.split(), strict=False)
    table.apply("; ".join(f"set {name}'s proxy to {proxy}" for name, proxy in pairs))
    number = table.propose("Ann")
    table.vote(number, Ann="yes")
    table.wait_for_result(number)
    assert result in table.do("Ann", "proposals")


def test_the_bar_drops_with_time_and_the_vote_ends_on_the_hour(table):
    number = table.propose("Bob")
    table.wait(minutes=20)
    table.apply("voting closes early if proposal's ayes >= if(proposal's age < 12 hours, 4, 2)")
    table.vote(number, Ann="yes", Bob="yes")
    table.restart()
    table.wait(hours=11, minutes=39)
    assert table.status(number) == "open"
    table.wait(minutes=1)
    assert table.status(number) == "passed"


@pytest.mark.parametrize("procedure", ["rolling", "weekly"])
def test_a_tie_stays_open_until_it_is_broken_or_an_admin_ends_it(table, procedure):
    table.apply(f"change voting.procedure to {procedure}; voting stays open if proposal's ayes = proposal's nays")
    tied, stuck, clear = (table.propose("Bob") for _ in range(3))
    table.vote(tied, Ann="yes", Bob="no")
    table.vote(clear, Ann="yes")
    table.wait(days=6)
    assert list(map(table.status, (tied, stuck, clear))) == ["open", "open", "passed"]
    assert table.story.count("Proposal 1 stays open") == 1
    assert "Its time is up" in table.do("Ann", "proposals", number=tied)
    table.vote(tied, Cleo="yes")
    table.admin("close", proposal=stuck)
    assert list(map(table.status, (tied, stuck))) == ["passed", "defeated"]


def test_a_rule_sets_the_length_of_a_vote(table):
    table.apply('voting lasts if(proposal\'s kind = "state", 1 hour, 1 week)')
    quick, slow = table.propose("Bob", kind="state"), table.propose("Bob")
    table.wait(days=6)
    assert (table.status(quick), table.status(slow)) == ("defeated", "open")


def test_a_ballot_is_resolved_in_the_rules_order_but_after_what_each_depends_on(table):
    table.apply(f"{WEEKLY}; proposals are resolved in order of -proposer's seat")
    for who, effects in [
        ("Ann", "set Ann's points to 1"),
        ("Bob", "set Ann's points to 2"),
        ("Cleo", "only if proposal 2 passes"),
    ]:
        table.vote(table.propose(who, kind="state", effects=effects), Ann="yes")
    table.end_the_week()
    places = [table.story.index(f"Proposal {number} takes effect") for number in (2, 3, 1)]
    assert (places, table.has("Ann", "points")) == (sorted(places), 1)


@pytest.mark.parametrize(("vote", "results"), [("yes", ["passed", "defeated"]), ("no", ["defeated", "passed"])])
def test_a_proposal_waits_for_the_one_that_it_depends_on(table, vote, results):
    first = table.propose("Ann", effects="each player has karma")
    table.admin("extend", proposal=first, by="2 days")
    others = [table.propose("Bob", effects=f"only if proposal {first} {verb}") for verb in ("passes", "fails")]
    assert "waits for proposal 1" in table.do("Ann", "proposals", number=others[0])
    table.vote(first, Ann=vote)
    for number in others:
        table.vote(number, Ann="yes")
    table.wait(days=4)
    assert list(map(table.status, others)) == ["open", "open"]
    table.wait(days=1)
    assert list(map(table.status, others)) == results


def test_a_proposal_can_depend_only_on_an_earlier_one(table):
    first, second = table.propose("Bob"), table.propose("Bob")
    assert "only on an earlier" in table.do(
        "Bob", "revise", proposal=first, effects=f"only if proposal {second} passes"
    )
    assert "no proposal 9" in table.do("Bob", "propose", text="More.", effects="only if proposal 9 passes")
    with pytest.raises(Refused, match="Only a proposal"):
        table.apply("only if proposal 1 passes")


def test_a_proposal_can_use_what_the_one_that_it_depends_on_makes(table):
    first = table.propose("Ann", effects="each player has karma")
    second = table.propose("Bob", kind="state", effects=f"only if proposal {first} passes; Bob gains 3 karma")
    assert "Bob gains 3 karma" in table.do("Cleo", "preview", proposal=second)
    for number in (first, second):
        table.vote(number, Ann="yes")
    table.wait(days=3)
    assert table.has("Bob", "karma") == 3


def test_an_office_adopts_rejects_closes_and_extends(table):
    deeds = {
        "Adopt": "adopt it",
        "Reject": "reject it",
        "Close": "close voting on it",
        "Delay": "extend voting on it by 1 day",
    }
    table.apply(
        "; ".join(
            f'action "{name}"; input: it is a proposal; when taken; {deed}; end; end' for name, deed in deeds.items()
        )
    )
    numbers = [table.propose("Bob", effects="Bob gains 1 point") for _ in deeds]
    for number, name in zip(numbers, deeds, strict=True):
        table.vote(number, Ann="no" if name == "Adopt" else "yes")
        table.do("Cleo", "do", action=name, details=number)
    table.wait(days=3)
    assert list(map(table.status, numbers)) == ["passed", "defeated", "passed", "open"]
    assert (table.has("Bob", "points"), table.story.count("Rule 10 set this result")) == (2, 2)
    assert "is closed" in table.refusal("Cleo", "do", action="adopt", details=1)


def test_a_vacant_deciding_office_and_a_broken_formula_leave_the_vote_as_it_was(table):
    table.apply('office "Judge"; end; proposals are decided by the Judge')
    for formula in ("a player may vote if", "voting stays open if", "voting closes early if", "a proposal fails if"):
        table.apply(f"{formula} 1 / (0 * turn) > 1")
    table.adopt()
    assert table.story.count("is suspended") == 4


def test_when_no_active_players_vote_has_weight_each_counts_as_one(table):
    table.apply("each player's vote weighs player's points; Dev gains 1 point")
    outweighed = table.propose("Ann")
    table.vote(outweighed, Ann="yes", Bob="yes")
    table.wait_for_result(outweighed)
    assert table.status(outweighed) == "defeated"
    assert "each counts as 1" not in table.story

    table.apply("set Dev's inactive to yes")
    levelled = table.propose("Ann")
    table.vote(levelled, Ann="yes", Bob="yes", Cleo="no")
    table.wait_for_result(levelled)
    assert table.status(levelled) == "passed"
    assert "each counts as 1" in table.story
    assert "2 Yes of 3 votes" in table.story


def test_the_others_vote_while_the_decider_is_inactive(table):
    table.apply("proposals are decided by Dev; change voting.early_close to yes")
    number = table.propose("Ann")
    assert "alone decides" in table.refusal("Ann", "vote", proposal=number, word="yes")
    table.apply("set Dev's inactive to yes")
    assert "so the others vote" in table.do("Bob", "proposals", number=number)
    table.vote(number, Ann="yes", Bob="yes", Cleo="no")
    assert table.status(number) == "open"
    table.wait_for_result(number)
    assert table.status(number) == "passed"
    assert "is inactive, so it went to a vote" in table.story


def test_a_decider_who_comes_back_in_time_decides(table):
    table.apply("proposals are decided by Dev; a player may vote if player is not Dev; set Dev's inactive to yes")
    number = table.propose("Ann")
    table.vote(number, Ann="yes", Bob="yes", Cleo="yes", Dev="no")
    assert table.status(number) == "defeated"


def test_a_comment_is_as_secret_as_its_vote(table):
    table.apply("change voting.secret to yes")
    number = table.propose("Ann", effects="announce \"{this proposal's comments} {this proposal's aye_voters}\"")
    table.do("Bob", "vote", proposal=number, word="yes", comment="Marvellous")
    seen = table.do("Cleo", "proposals", number=number) + table.do("Cleo", "preview", proposal=number) + table.story
    assert "Marvellous" not in seen
    assert "none Ann, Bob, Cleo and Dev" in seen
    table.wait_for_result(number)
    assert "Marvellous Bob" in table.story


async def test_a_comment_goes_with_a_vote_in_discord(server):
    await server.begin("blank")
    await server.ann("propose", text="Tea.")
    await server.bob.submit(await server.bob("vote", proposal=1, comment="With milk " * 15), word="yes")
    assert "Bob: “With milk" in server.said
