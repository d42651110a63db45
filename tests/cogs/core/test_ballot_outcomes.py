"""What closing a vote announces, what a passed proposal then does, and what players' rules can hear and read of it."""

from dataclasses import FrozenInstanceError, is_dataclass
from fractions import Fraction

import pytest

from bot.api import Fact, Query, Refusal, changes, reader, references
from bot.engine import players
from bot.engine.hooks import Attempt
from bot.engine.narration import Refresh
from cogs.core.ballots import content, enactment, hooks, language
from cogs.core.ballots.content import Content
from cogs.core.ballots.rules import ProposalKind, numbered
from cogs.core.roster.rules import WentInactive
from models import Proposal, Rule
from tests.harness.books import force, page, post_changes, text, with_tea

pytestmark = [pytest.mark.sweep, pytest.mark.corners]


@pytest.fixture
def old(old_table):
    return old_table("blank")


def said(table):
    return table.story.replace("**", "")


def test_a_forced_result_says_who_set_it_and_gives_the_whole_title(old):
    old.vote(old.propose("Bob", "Tea.", title="t" * 100), Cleo="no")
    force(old, 1)
    assert f"✅ Proposal 1 passes: “{'t' * 100}”, by Bob.\nNo (1): Cleo\n" in said(old)
    assert "\nAn admin set this result.\n📜 Proposal 1 becomes rule 10" in said(old)
    assert "by Bob: passed, 0 Yes, 1 No (result set by an admin)" in old.do("Ann", "proposals")
    old.admin("force", proposal=old.propose("Bob", "Jam."), result="fail")
    assert "❌ Proposal 2 is defeated: “Jam.”, by Bob." in said(old)
    assert old.dump()["ballots"] == {}


def test_one_result_shares_a_post_with_its_change_and_several_have_a_post_each(table):
    def posts_of_a_week(*titles):
        for title in titles:
            table.vote(table.propose("Bob", title), Ann="yes")
        before = len(table.outbox("message"))
        table.end_the_week()
        texts = (each["text"] for each in table.outbox("message")[before:])
        return [(each.count("✅"), each.count("📜")) for each in texts if "✅" in each or "📜" in each]

    table.apply("change voting.procedure to weekly")
    assert posts_of_a_week("Tea.") == [(1, 1)]
    assert posts_of_a_week("Jam.", "Pie.") == [(1, 0), (1, 0), (0, 2)]


def test_a_week_that_an_admin_cuts_short_is_not_punished_for_being_empty(hats):
    hats.admin("close")
    assert "Nobody made a proposal" not in hats.story


def test_a_leaver_takes_only_their_own_proposals_and_drafts_with_them(old):
    for name in ("Ann", "Bob", "Cleo"):
        old.propose(name, f"{name} is right.")
        old.do(name, "propose", title=name)
    old.do("Bob", "leave", sure=True)
    assert [old.status(each) for each in (1, 2, 3)] == ["open", "void", "open"]
    assert sorted(each["title"] for each in old.dump()["drafts"].values()) == ["Ann", "Cleo"]


def test_rules_hear_each_step_of_a_proposal_once_in_any_of_its_wordings(old):
    heard = {
        "a player proposes": 4, "a player makes a proposal": 4, "a proposal is made": 4, "a player revises": 1,
        "a player votes": 1, "voting closes": 3, "a proposal passes": 1, "a proposal is adopted": 1,
        "a proposal fails": 2, "a proposal is rejected": 2, "a proposal is withdrawn": 1, "a ballot ends": 3,
        "a player takes any action, if action = \"propose\"": 4, "a player takes any action, if action = \"vote\"": 1,
    }  # fmt: skip
    old.apply("; ".join(f'when {event}; announce "Heard {place}."; end' for place, event in enumerate(heard)))
    before = said(old)
    for each in ("Tea.", "Jam.", "Pie.", "Gin."):
        old.propose("Bob", each)
    old.do("Bob", "propose", title="Only a draft")
    old.do("Bob", "revise", proposal=1, text="Coffee.")
    assert "already reads" in old.do("Bob", "revise", proposal=1, text="Coffee.")
    for word in ("no", "yes"):
        old.vote(1, Ann=word)
    old.do("Bob", "withdraw", proposal=4)
    old.wait(days=3)
    since = said(old).removeprefix(before)
    assert {event: since.count(f"Heard {place}.") for place, event in enumerate(heard)} == heard


def test_rules_forbid_proposing_and_voting_by_the_player_or_by_the_command(table):
    table.propose("Bob")
    table.apply("forbid when a player proposes, if player is Cleo; forbid when a player votes, if player is proposer")
    table.apply('forbid when a player takes an action, if action is in list("propose", "vote") and player is Dev')
    assert ["forbids" in table.do(name, "propose", text="Tea.") for name in table.roster()] == [False] * 2 + [True] * 2
    for name in ("Bob", "Dev"):
        assert "forbids" in table.refusal(name, "vote", proposal=1, word="yes")
    table.vote(1, Cleo="yes")


def test_each_fate_of_a_proposal_is_read_as_itself_and_no_other(old_table):
    table = old_table("blank")
    for name in ("Bob", "Bob", "Bob", "Bob", "Cleo", "Ann"):
        table.propose(name, "Tea.")
    table.wait(hours=7)
    force(table, 2)
    table.admin("force", proposal=3, result="fail")
    table.do("Bob", "withdraw", proposal=4)
    table.do("Cleo", "leave", sure=True)
    for fate, number in (("open", 1), ("passed", 2), ("failed", 3), ("withdrawn", 4)):
        assert [each for each in range(1, 6) if table.ask(f"proposal {each}'s {fate}")] == [number]
    assert [each for each in range(1, 6) if table.ask(f"proposal {each}'s decided = now")] == [2, 3]
    lists = {"": [1, 2, 3, 4], "open": [1], "decided": [2, 3], "withdrawn": [4], "recent": [1, 2, 3]}
    assert {name: [each.number for each in table.ask(f"Bob's {name} proposals")] for name in lists} == lists
    assert table.ask("proposal 2's age = 7 hours and not (proposal 99 exists)")


def test_lists_of_past_proposals_hold_the_latest_and_none_that_was_decided_elsewhere(table):
    table.apply('proposal "Plea"; numbered: Plea; own count: no; end')
    with table.store.write(table.game_id, table.now) as game, game.entry("test"):
        past = {"kind": "state", "secret": False, "posted_at": game.now, "status": "defeated", "counted": []}
        past["author_id"] = players.named(game, "Bob").id
        for number in range(1, 503):
            game.state.add(Proposal(number=number, label=f"Plea {number}", ballot_id=int(number < 502), **past))
    for name, first, last in (
        ("decided proposals", 2, 501),
        ("Bob's proposals", 2, 501),
        ("Bob's recent proposals", 452, 501),
        ("Pleas", 3, 502),
    ):
        assert [each.number for each in table.ask(name)] == list(range(first, last + 1)), name


def test_a_games_own_names_may_hide_those_that_proposals_lend(table):
    table.apply(
        "each player has proposals; the game has turn began; "
        + "; ".join(f'field "{name}"; default: mine; end' for name in ("type", "decided", "failed"))
    )
    table.apply('proposal "Plea"; numbered: Plea; end; Bob gains 7 proposals')
    table.propose("Bob")
    assert [table.ask(f"proposal 1's {name}") for name in ("type", "decided", "failed")] == ["mine"] * 3
    assert table.ask("Bob's proposals") == 7


def test_a_preview_does_not_count_the_lists_of_proposals_among_what_changes(table):
    table.propose("Bob", "Tea.", effects='proposal "Plea"; numbered: Plea; end')
    table.wait(hours=1)
    shown = table.do("Bob", "preview", proposal=1).lower()
    for name in ("pleas", "decided proposals", "open proposals", "turn began"):
        assert name not in shown
    with pytest.raises(Refusal, match="only in the statements that run as a proposal passes"):
        table.ask("this proposal's title")


def test_a_kinds_own_quorum_goes_before_a_formula_and_a_weight_is_never_below_nothing(table):
    table.apply('proposal "Plea"; quorum: 25%; end; quorum is met if count(proposal\'s voters) >= 4')
    table.apply("each player's vote weighs player's seat - 2")
    for kind in ("Plea", ""):
        table.vote(table.propose("Bob", kind=kind), Ann="no", Dev="yes")
    table.wait(days=3)
    assert (table.status(1), table.status(2)) == ("passed", "defeated")
    assert table.ask("proposal 1's ayes = 2 and proposal 1's nays = 0")


def test_only_the_prevailing_formula_decides_and_any_reason_to_fail_is_enough(table):
    table.apply("proposals pass if proposal's nays > 0; a proposal fails if proposal's nays > 2")
    table.apply("a proposal fails if proposal's nays > 1")
    table.vote(table.propose("Bob"), Cleo="no")
    table.vote(table.propose("Bob"), Cleo="no", Dev="no")
    table.wait(days=3)
    assert (table.status(1), table.status(2)) == ("passed", "defeated")


def test_a_decider_who_has_left_decides_nothing(table):
    table.apply("the game has judge, which is a player; set judge to Cleo; proposals are decided by judge")
    table.do("Cleo", "leave", sure=True)
    table.adopt()
    assert ("approve" in table.story, "went to a vote" in table.story) == (False, False)


def test_a_decider_alone_is_asked_and_their_absence_redraws_only_their_proposals(table):
    table.apply("proposals are decided by if(proposer is Bob, Cleo, Dev); change voting.quorum to 100%")
    for name in ("Bob", "Ann", "Bob"):
        table.propose(name)
    assert table.do("Bob", "remind", proposal=1) == "Reminded 1 player."
    assert "asks for votes on proposal 1 from Cleo." in said(table)
    table.vote(3, Cleo="yes")
    assert "✓ Cleo approves (rule 10).\n✓ It needs no quorum." in said(table)

    def redrawn(game):
        game.hooks.report(WentInactive(players.named(game, "Cleo")))
        game.hooks.settle()
        shown = {each.subject_id for each in game.lines if isinstance(each, Refresh) and each.card == "proposal"}
        return [each for each in (1, 2) if numbered(game, each).id in shown]

    assert table.in_a_trial(redrawn) == [1]
    table.apply("set Cleo's inactive to yes")
    table.wait(days=3)
    assert "✓ Cleo, who decides by rule 10, is inactive, so it went to a vote." in said(table)
    assert "✗ Dev has not approved (rule 10)." in said(table)


def test_a_kind_that_may_change_only_the_game_changes_no_rule_in_any_way(old):
    old.apply('proposal "Act"; end; proposal "Decree"; may change: the game; end; proposal "Wish"; end')
    old.apply('enact "Tea." as rule 50')
    for effects in ('reword rule 50 as "Gin."', "repeal rule 50", 'enact "Jam."'):
        assert "“Decree” can't change the rules" in old.do("Bob", "propose", kind="Decree", effects=effects)
        for kind in ("Act", "Wish"):
            assert "is posted" in old.do("Bob", "propose", kind=f"{kind}, state", effects=effects)
    force(old, old.propose("Bob", kind="Decree", effects="reject proposal 1"))
    old.wait(seconds=0)
    assert old.status(1) == "defeated"


def test_a_kinds_conditions_speak_for_themselves_and_lapse_while_its_rule_is_suspended(table):
    table.apply(
        'proposal "Plea"; only if proposal\'s title is not "Tea"; when passed;'
        " player gains 7 / player's points points; end; end"
    )
    reply = table.do("Bob", "propose", kind="Plea, state", title="Tea", text="Please.")
    assert reply.startswith("Rule 10 does not allow that proposal. It is allowed only if ")
    force(table, table.propose("Bob", kind="Plea, state"))
    assert ("is suspended" in table.story, "an admin must carry it out" in table.story) == (True, False)
    table.apply("Bob gains 1 point")
    force(table, table.propose("Bob", kind="Plea, state", title="Tea"))
    assert table.has("Bob", "points") == 1


def test_a_proposal_whose_proviso_is_unmet_says_so_before_and_after_the_vote(table):
    reply = table.do("Bob", "propose", text="Tea.", effects="only if Ann's points > 7; Bob gains 13 points")
    assert "As the game stands it would have no effect, since it needs: " in reply
    force(table, 1)
    assert "Proposal 1 has no effect, since it needs: " in table.do("Bob", "proposals", number=1)
    assert (table.has("Bob", "points"), table.book()[-1], "takes effect" in table.story) == (0, 9, False)


def test_only_a_list_or_a_change_of_state_is_announced_as_taking_effect(old):
    with_tea(old)
    force(old, old.propose("Bob", "Tea is at five.", rule=10), old.propose("Bob", kind="repeal", rule=12))
    force(
        old, post_changes(old, "Bob", "Repeal rule 11."), old.propose("Bob", kind="state", effects="Bob gains 1 point")
    )
    assert [line for line in said(old).split("\n") if line.startswith("📜 Proposal")] == [
        "📜 Proposal 1 amends rule 10, “Tea”.",
        "📜 Proposal 2 repeals rule 12, “Scones”.",
        "📜 Proposal 3 takes effect.",
        "📜 Proposal 4 takes effect.",
    ]


def test_a_lone_repeal_runs_its_effects_once_while_the_rule_still_stands(table):
    table.adopt("There are gems.", effects="each player has gems; Bob gains 7 gems")
    force(table, table.propose("Bob", kind="repeal", rule=10, effects="Bob gains Bob's gems points"))
    assert (table.has("Bob", "points"), 10 in table.book()) == (7, False)


def test_standing_effects_go_to_the_one_rule_that_is_amended_and_to_neither_of_two(table):
    with_tea(table)
    tea, scones = 'In rule 10, replace "four" with "five".', 'Append "Share." to rule 12.'
    daily = "every 1 day; Ann gains 1 point; end"
    force(table, post_changes(table, "Bob", f"{tea} {scones}", effects=daily))
    assert ["Automated" in page(table, each) for each in ("Tea", "Scones")] == [False, False]
    force(table, post_changes(table, "Bob", scones, effects=daily))
    assert ["Automated" in page(table, each) for each in ("Tea", "Scones")] == [False, True]


def test_effects_that_replace_newer_ones_are_reported(table):
    with_tea(table)
    table.propose("Bob", "Tea is at five.", rule=10, effects="every 1 day; Ann gains 1 point; end")
    table.admin("attach", rule=10, effects="every 2 days; Bob gains 1 point; end")
    force(table, 1)
    assert "Proposal 1 replaces effects of rule 10 that had changed" in table.story


def test_a_fault_of_the_bots_own_leaves_the_vote_standing(table, monkeypatch, expect_error):
    table.propose("Bob", "Tea.")
    monkeypatch.setattr(enactment, "make_under", lambda *_: 1 / 0)
    force(table, 1)
    expect_error("could not be applied")
    assert "passed, but none of it could be applied. The bot met a fault of its own." in table.story
    assert (table.status(1), table.book()[-1]) == ("passed", 9)


def test_effects_may_not_set_a_figure_below_or_above_what_the_text_says(hats):
    def reply(price):
        effects = f"change hats.price to {price}"
        return hats.do("Bob", "propose", rule=11, find="costs 3", replace="costs 700", effects=effects)

    assert ["Make them agree" in reply(price) for price in (699, 701, 700)] == [True, True, False]
    assert hats.labels[:2] == ["Revise", "Add another change"]
    hats.do("Bob", "words_only", proposal=1)


def test_replacing_throughout_counts_as_twenty_changes_and_an_edit_as_none(table, monkeypatch):
    with_tea(table)

    def tried(*made):
        return table.in_a_trial(lambda game: enactment.try_out(game, Content(made, ""), hooks.Enacting()))

    rules = table.look(lambda game: len(game.state.all(Rule)))
    with pytest.raises(Refusal, match=r"at most 250 changes .* counts as 20\."):
        tried(*(changes.Enact(rule=-each, text="Sit.") for each in range(1, 401 - rules)))
    monkeypatch.setattr(enactment, "_MOST_WORK", 1)
    throughout = changes.ReplaceThroughout(old="Tea", new="Gin")
    edit = changes.Append(rule=table.look(lambda game: game.law.find("Scones").id), text="Share.")
    assert tried(throughout, edit).difference == ""
    with pytest.raises(Refusal, match="at most 20 changes"):
        tried(throughout, changes.Enact(rule=-1, text="Sit."))


def test_one_change_is_rehearsed_against_the_version_that_its_author_saw(table):
    with_tea(table)

    def rehearse(game):
        tea = game.law.find("Tea")
        amended = enactment.rehearse(game, ProposalKind.AMEND, tea, game.law.version(tea), "Tea is at five.", "")
        return amended, enactment.rehearse(game, ProposalKind.ENACT, None, None, "Sit.", "")

    amended, enacted = table.in_a_trial(rehearse)
    assert (amended.reworded is not None, enacted.reworded, enacted.is_forbidden) == (True, None, False)
    assert text(table, "Tea").startswith("Tea is at four.")


def test_one_change_names_a_new_rule_as_a_list_does_and_a_missing_one_as_no_rule(table):
    listed = table.look(lambda game: reader.read('Enact a new rule: "Sit."', game.law.whole()).changes)
    assert content.one_change("enact", None, None, "", "Sit.")[0].rule == listed[0].rule < 0
    made = [content.one_change(kind, None, None, "", "Sit.")[0] for kind in ("amend", "repeal", "transmute")]
    assert [(each.rule, each.base) for each in made] == [(0, 0)] * 3


def test_a_list_is_of_one_kind_and_about_one_rule_only_if_all_its_changes_are():
    repeal, transmute, enact = changes.Repeal(rule=1), changes.Transmute(rule=7), changes.Enact(rule=-1)
    throughout = changes.ReplaceThroughout(old="a", new="b")
    lists = [], [repeal], [repeal, repeal], [enact], [throughout], [enact, repeal], [repeal, transmute]
    assert [content.kind_of(each) for each in lists] == [
        *("state", "repeal", "repeal", "enact", "amend", "amend", "transmute")
    ]
    assert [content.only_rule(each) for each in lists] == [None, 1, 1, None, None, None, None]
    assert content.kind_of([enact, repeal, throughout]) == "amend"


def test_the_numbers_and_tags_that_a_proposal_cites_follow_their_rules(old):
    with_tea(old)
    cited = old.look(lambda game: content.cited_in(game, "See rule 10, rule 12, rule 99, %cake and %pie."))

    def renamed(effects):
        old.apply(effects)
        old.store.drop_cached_games()
        return old.look(lambda game: content.renamed_since(game, cited))

    assert sorted(cited) == ["%cake", "10", "12"]
    assert renamed('set rule 10\'s tag to "tea"; repeal rule 12') == {}
    assert renamed('renumber rule 10 as 77; set rule 11\'s tag to "bun"') == {"10": "77", "%cake": "%bun"}
    assert renamed('renumber rule 77 as 1000; set rule 11\'s tag to ""') == {"10": "1000"}
    old.apply('repeal rule "Cake"')
    assert renamed("change rulebook.numbering to outline") == {"12": f"12{references.GONE}"}


def test_every_kind_of_new_text_follows_a_renumbering(table):
    with_tea(table)
    post_changes(
        table,
        "Bob",
        'In rule 12, replace "jam" with "rule 10".\n\nAppend "See rule 10." to rule 12.\n\n'
        'Enact a new rule titled "Pie": "Obey rule 10."',
    )
    table.apply("renumber rule 10 as 77")
    force(table, 1)
    assert " ".join(text(table, "Scones").split()) == "Scones have rule 77. See rule 77."
    assert text(table, "Pie") == "Obey rule 77."


def test_a_tally_adds_whole_and_broken_weights_and_gives_bonus_votes_to_yes_alone():
    cast = ("yes", 7), ("no", 3), ("yes", Fraction(5, 2)), ("zebra", 11), ("abstain", 1), ("yes", Fraction(1, 3))
    votes = [hooks.Cast(place, word.upper().lower(), Fraction(weight)) for place, (word, weight) in enumerate(cast)]
    tally = hooks.Tally(votes, [], Fraction(0), bonus=(("A mascot", Fraction(13)),))
    assert [tally.total(word.lower()) for word in ("YES", "NO", "ZEBRA")] == [22 + Fraction(5, 6), 3, 11]
    assert (tally.voters("yes"), tally.voters("no"), tally.words) == ([0, 2, 5], [1], ["yes", "no", "zebra"])
    assert not tally.levelled


def test_no_handler_can_alter_what_the_next_one_is_told():
    told = [
        each for each in vars(hooks).values() if isinstance(each, type) and issubclass(each, Fact | Query | Attempt)
    ]
    own = [each for each in told if each.__module__ == hooks.__name__]
    assert len(own) > 20
    for hook in (*own, hooks.Tally, Content, enactment.ChangesMade):
        assert is_dataclass(hook)
        with pytest.raises(FrozenInstanceError):
            object.__new__(hook).proposal = None


def test_the_book_as_of_a_proposal_has_its_own_change_and_none_from_later_on_its_ballot(table):
    table.apply("change voting.procedure to weekly")
    for title in ("Teatime", "Jamtime"):
        table.vote(table.propose("Bob", "Sit.", title=title), Ann="yes")
    table.end_the_week()
    books = [table.do("Ann", "rules", as_of=f"proposal {each}") for each in (1, 2)]
    assert [("Teatime" in each, "Jamtime" in each) for each in books] == [(True, False), (True, True)]


def test_looking_a_proposal_up_by_its_number_costs_twenty_steps(table):
    def steps(game):
        before = game.hooks.steps
        assert language._find(game, 99) is None
        return game.hooks.steps - before

    assert table.in_a_trial(steps) == 20


def test_a_proposal_that_ends_the_game_is_the_last_of_its_ballot_to_take_effect(table):
    table.apply("change voting.procedure to weekly")
    for effects in ("Ann gains 1 point", "Bob wins", "Cleo gains 1 point"):
        table.vote(table.propose("Bob", kind="state", effects=effects), Ann="yes")
    table.end_the_week()
    assert table.everyones("points") == [1, 0, 0, 0]
    assert "Proposal 3 has no effect, since the game ended" in table.story
    assert table.status(3) == "passed"


def test_a_proposal_whose_reward_ends_the_game_still_takes_effect(table):
    table.apply("when a proposal passes; Bob wins; end")
    table.adopt(kind="state", effects='enact "Tea." as rule 50')
    assert "The game is over" in table.story
    assert table.rule(50) == "Tea."


@pytest.mark.parametrize(
    "way", ["a player wins if player's points >= 50", "when a player's points >= 50; player wins; end"]
)
def test_a_win_is_tested_between_the_proposals_of_a_ballot(table, way):
    table.apply(f"change voting.procedure to weekly; {way}")
    for author, effects in (("Ann", "Ann gains 50 points"), ("Bob", "Ann loses 50 points; Bob gains 50 points")):
        table.vote(table.propose(author, "So.", kind="state", effects=effects), Ann="yes", Bob="yes", Cleo="yes")
    table.wait_for_result(2)
    assert "🏆 Ann wins." in table.story
    assert "Proposal 2 has no effect, since the game ended" in table.story


def test_a_condition_may_come_true_at_every_other_proposal_of_a_long_ballot(table):
    table.apply("change voting.procedure to weekly; change voting.per_player to 0; the game has tide")
    table.apply("when tide = 1; Dev gains 1 point; end")
    for number in range(1, 13):
        table.propose("Ann", "So.", kind="state", effects=f"set tide to {number % 2}")
        table.vote(number, Ann="yes")
    table.wait_for_result(12)
    assert table.has("Dev", "points") == 6
