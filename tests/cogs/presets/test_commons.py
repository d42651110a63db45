"""The `commons` preset plays as its rules say."""

from datetime import timedelta

import pytest

from models.archive import Adjustment
from tests.harness.table import MONDAY, Refused
from tests.soak import replay_quonauts as quonauts


@pytest.fixture
def table(new_table):
    return new_table("commons")


def carry(table, text="", by="Bob", **args):
    number = table.propose(by, text, **args)
    table.vote(number, Ann="👍", Bob="👍", Cleo="👍")
    table.do("Dev", "close", proposal=number)
    return number


def titles(table):
    return table.look(lambda game: [rule.title for rule in game.law.book()])


def test_the_book_is_a_tree_of_tagged_rules_with_no_warning_on_any(table):
    assert table.look(lambda game: all(rule.tag for rule in game.law.book()))
    assert table.ask("%activity's parent = %players and %activity's section = %meta and %meta's section = %meta")
    assert "⚠️" not in table.do("Bob", "rules", page=1)


def test_any_player_closes_a_vote_once_it_is_settled_and_its_author_scores(table):
    number = table.propose("Bob")
    table.vote(number, Ann="👍", Bob="👍")
    assert "can't close" in table.refusal("Dev", "close", proposal=number)
    table.vote(number, Cleo="🤷")
    table.do("Dev", "close", proposal=number)
    assert (table.status(number), table.has("Bob", "points")) == ("passed", 2)


def test_after_48_hours_any_vote_can_be_closed_and_a_tie_fails(table):
    number = table.propose("Bob")
    table.vote(number, Ann="👎", Bob="👍")
    table.wait(hours=47)
    assert "can't close" in table.refusal("Dev", "close", proposal=number)
    table.wait(hours=1)
    table.do("Dev", "close", proposal=number)
    assert table.status(number) == "defeated"


def test_a_player_who_is_alone_cannot_rush_a_vote_and_the_bot_closes_a_forgotten_one(table):
    table.wait(days=4)
    number = table.propose("Bob")
    table.vote(number, Bob="👍")
    assert "can't close" in table.refusal("Bob", "close", proposal=number)
    table.wait(days=7)
    assert table.status(number) == "passed"


@pytest.mark.parametrize(
    "effects", ["repeal %rounds", "change voting.period to 1 hour", "change rounds.keeps to everything"]
)
def test_only_a_metaproposal_changes_the_meta_rules(table, effects):
    with pytest.raises(Refused, match="of the kind Metaproposal"):
        table.propose("Bob", "Why not?", kind="state", effects=effects)
    number = carry(table, "Why not?", kind="Metaproposal, state", effects=effects)
    assert table.status(number) == "passed"
    assert "could be applied" not in table.story


@pytest.mark.parametrize(
    "effects",
    [
        "move %scoring under %meta",
        "move %activity under %house",
        'enact "Bob is king." under %meta',
        "each player's vote weighs if(player is Bob, 9, 1)",
        "proposals are decided by Bob",
        'proposal "Shortcut"; threshold: 1%; end',
        'vote "Veto"; kills: yes; end',
        "adopt proposal 1",
    ],
)
def test_only_a_metaproposal_gets_round_the_meta_rules(table, effects):
    table.propose("Ann")
    with pytest.raises(Refused, match="of the kind Metaproposal"):
        table.propose("Bob", "Why not?", effects=effects)
    assert table.propose("Bob", "Why not?", kind="Metaproposal", effects=effects) == 2


@pytest.mark.parametrize(
    "effects", ['each proposal has type, starting at "Metaproposal"', "each rule has section, which is a rule"]
)
def test_the_guard_cannot_be_blinded_by_giving_its_words_new_meanings(table, effects):
    with pytest.raises(Refused, match="already means something in rule"):
        table.propose("Bob", "Harmless.", effects=effects)


def test_a_proposal_cannot_end_the_game_but_an_admin_can(table):
    carry(table, "Enough.", kind="state", effects="end the game")
    assert "Only a round can end." in table.story
    table.apply("end the game")
    assert "The game is over" in table.story


def test_a_metaproposal_needs_two_thirds(table):
    table.do("Eve", "join")
    meta, ordinary = (table.propose("Bob", **args) for args in ({"kind": "Metaproposal"}, {}))
    for number in (meta, ordinary):
        table.vote(number, Ann="👍", Bob="👍", Cleo="👍", Dev="👎", Eve="👎")
        table.do("Dev", "close", proposal=number)
    assert (table.status(meta), table.status(ordinary)) == ("defeated", "passed")


def test_a_false_entry_that_is_taken_back_within_a_day_wins_nothing(table):
    table.do("Dev", "adjust", quantity="points", by="+100", reason="I feel lucky")
    entry = table.look(lambda game: game.state.query(game.state.select(Adjustment))[0].id)
    table.wait(hours=23)
    table.do("Cleo", "adjust.take_back", adjustment=entry)
    table.do("Dev", "adjust", quantity="points", by="+100", reason="Again")
    table.wait(hours=23)
    assert not table.ask("between rounds")
    table.wait(hours=1)
    assert table.ask("between rounds and Dev's rounds won = 1")


def test_players_who_reach_the_target_together_share_the_round_and_a_late_comer_does_not(table):
    table.apply("Ann gains 100 points; Bob gains 100 points")
    table.wait(hours=23)
    table.do("Dev", "adjust", quantity="points", by="+100", reason="Me too")
    table.wait(weeks=1)
    assert table.ask("round = 2 and count(last winners) = 2 and Dev's rounds won = 0")
    assert table.story.count("🏆") == 1


def test_a_new_round_keeps_the_lasting_rules_and_those_of_the_hiatus(table):
    opening = titles(table)
    carry(table, "Acorns are gathered.", title="Acorns", effects="each player has acorns")
    table.do("Cleo", "adjust", quantity="points", by="+5", player="Dev", reason="Rule 3")
    entry = table.look(lambda game: game.state.query(game.state.select(Adjustment))[0].id)
    carry(table, "Dev has done enough.", kind="state", effects="Dev wins")
    carry(table, "Shells are gathered.", title="Shells", effects="each player has shells")
    table.wait(days=3)
    assert titles(table) == [*opening, "Shells"]
    assert table.everyones("points") == [0, 0, 0, 0]
    assert "earlier round" in table.refusal("Cleo", "adjust.take_back", adjustment=entry)
    carry(table, "That will do.", kind="state", effects="end the round")
    table.wait(days=3)
    assert (table.ask("round"), titles(table)) == (3, opening)


def test_a_game_in_quonauts_form_is_replayed_and_a_wrong_result_is_noticed(new_table):
    def proposal(number, status, *votes):
        cast = {str(voter): vote for voter, vote in enumerate(votes, 1)}
        return {"n": number, "author": 1, "status": status, "votes": cast, "timestamp": MONDAY.timestamp()}

    made = [
        proposal(1, "passed", 1, 1, 0),
        proposal(2, "failed", 1, -1, 0),
        proposal(3, "failed", 1, 1, 1),
        proposal(4, "failed", 1, 1, -1),
        proposal(5, "passed", 1),
        proposal(6, "passed", 1),
    ]
    lines = [
        (0, "Ivy#1 submitted [proposal #1]"),
        (1, "Oak#2 passed [proposal #1]"),
        (1, "Oak#2 failed [proposal #2]"),
        (1, "Ivy#1 failed [proposal #3]"),
        (1, "Oak#2 failed [proposal #4]"),
        (1, "Oak#2 passed [proposal #5]"),
        (2, "Oak#2 gave **3** of quantity **nuts** to Ivy#1 (was 0; now 3)"),
        (3, "Ivy#1 took **1** of quantity **nuts** from Ivy#1 (was 9; now 8)"),
        (200, "Oak#2 passed [proposal #6]"),
    ]
    seen = {(each["n"], *vote): MONDAY for each in made for vote in each["votes"].items()}
    log = [(MONDAY + timedelta(hours=hours), line) for hours, line in lines]
    table = new_table("commons", ["Ann"])
    table.do("Ann", "leave")
    replay = quonauts.Replay(table, quonauts.Record(log, {each["n"]: each for each in made}, seen))
    replay.ids["#2"] = "2"
    assert replay.play().outcomes() == {
        (quonauts.ON_TIME, True): [1, 2],
        (quonauts.BY_ITS_AUTHOR, True): [3],
        (quonauts.ON_TIME, False): [4],
        (quonauts.TOO_SOON, True): [5],
        (quonauts.TOO_LATE, True): [6],
    }
    assert replay.wrong_balances == ["nuts: 8 there, 2 here"]
