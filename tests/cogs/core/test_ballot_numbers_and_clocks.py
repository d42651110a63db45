"""How proposals are numbered, titled, revised and reopened, and when their votes end."""

from datetime import timedelta

import pytest

from bot.engine import lifecycle, players
from bot.text.markdown import stamp
from bot.text.refusal import Refusal
from cogs.core.ballots import enactment, proposing, schedule, vote_values
from cogs.core.ballots.rules import find, latest_by, numbered
from models import Ballot, TraitValue

pytestmark = [pytest.mark.sweep, pytest.mark.corners]

WEEKLY = "change voting.procedure to weekly"


@pytest.fixture
def table(old_table):
    return old_table("blank")


def posted(table, kind=""):
    return table.do("Bob", "propose", kind=kind, text="Be kind.").partition(" is posted")[0]


def ends(table, number):
    return table.look(lambda game: schedule.voting_ends(game, numbered(game, number))) - table.now


def is_interrupted(table):
    return table.look(lambda game: schedule.collecting(game).interrupted)


def test_each_series_goes_on_from_the_highest_number_that_a_restore_lost(table):
    table.apply('proposal "Plea"; numbered: Plea; end; proposal "Act"; numbered: Act; own count: no; end')
    with table.store.write(table.game_id, table.now) as game, game.entry("test"):
        for prefix, number in (("", 13), ("plea", 299), ("act", 37)):
            game.state.add(TraitValue(name=lifecycle.NUMBER_SEEN + prefix, owner_id=0, value=str(number)))
    assert [posted(table, kind) for kind in ("", "Plea", "Plea", "", "Act", "", "Act")] == [
        *("Proposal 14", "Plea 300", "Plea 301", "Proposal 15", "Act 38", "Proposal 39", "Act 40")
    ]
    typed = ("proposal 14", "Proposal #15", " plea #0301 ", "act38", "39")
    assert table.look(lambda game: [find(game, each).shown for each in typed]) == [
        "14",
        "15",
        "Plea 301",
        "Act 38",
        "39",
    ]
    assert "For Plea 300, pick it" in table.refusal("Ann", "vote", proposal=300, word="yes")
    table.do("Bob", "withdraw", proposal=38)
    table.do("Bob", "withdraw", proposal="Plea 300")
    assert list(table.options("Ann", "proposals", "number")) == ["14", "-2", "15", "39", "40", "-1"]


def test_the_first_ordinary_proposal_is_number_one_whatever_was_numbered_apart(table):
    table.apply('proposal "Plea"; numbered: Plea; end; proposal "Act"; numbered: Act; own count: no; end')
    assert [posted(table, kind) for kind in ("Plea", "Act", "")] == ["Plea 1", "Act 1", "Proposal 2"]
    for number in (1, 2):
        table.do("Bob", "withdraw", proposal=number)
    assert table.refusal("Ann", "vote", proposal=1, word="no") == (
        "Voting on Act 1 is closed: it was withdrawn. For Plea 1, pick it from the option's list."
    )
    assert table.refusal("Ann", "vote", proposal=2, word="no") == "Voting on proposal 2 is closed: it was withdrawn."
    assert table.options("Ann", "proposals", "number") == {"-1": "Plea 1: Be kind."}


def test_a_game_has_room_for_500_open_proposals(table):
    for _ in range(3):
        table.propose("Bob")
    table.look(lambda game: proposing.check_room_to_open(game, 497))
    with pytest.raises(Refusal, match="at most 500"):
        table.look(lambda game: proposing.check_room_to_open(game, 498))


def test_a_weekly_limit_counts_only_ones_own_proposals_on_the_ballot_that_is_collecting(table):
    table.apply(f'{WEEKLY}; change voting.per_player to 1; proposal "Plea"; end; proposal "Gripe"; per player: 2; end')
    table.apply('proposal "Rush"; closes: Friday 12:00; end')
    for name in ("Ann", "Cleo", "Bob"):
        table.propose(name)
    deadline = stamp(table.now + timedelta(days=3, hours=11, minutes=59))
    assert f"only 1 proposal on a ballot, and made proposal 3 (rule 3). The next ballot opens {deadline}" in posted(
        table, "Plea"
    )
    assert [posted(table, kind) for kind in ("Gripe", "Gripe", "Rush")] == ["Proposal 4", "Proposal 5", "Proposal 6"]
    assert "only 2 proposals on a ballot, and made proposal 5 (rule 10)" in posted(table, "Gripe")
    table.wait(hours=1)
    table.do("Bob", "revise", proposal=3, text="Be kinder.")
    assert ends(table, 3) == timedelta(days=5, hours=10, minutes=59)
    assert table.redrawn(lambda: table.wait_for(3)) == [1, 2, 3, 4, 5, 6]
    assert "deadline to revise or withdraw proposal 3 has passed" in table.refusal("Bob", "withdraw", proposal=3)
    assert (posted(table, "Rush"), posted(table)) == ("Proposal 7", "Proposal 8")
    assert (ends(table, 7), ends(table, 8)) == (timedelta(days=7, hours=12, minutes=1), timedelta(days=9))


def test_an_author_may_be_held_to_a_proposal_from_its_first_vote_or_only_kept_from_revising(table):
    table.apply("change voting.revisions to until the first vote")
    for _ in range(3):
        table.propose("Bob")
    table.vote(1, Ann="no")
    assert "once a vote has been cast (rule 3)" in table.refusal("Bob", "withdraw", proposal=1)
    table.do("Bob", "withdraw", proposal=3)
    assert table.look(lambda game: latest_by(game, players.named(game, "Bob")).number) == 2
    assert (
        table.look(lambda game: [latest_by(game, players.named(game, each)) for each in ("Ann", "Dev")]) == [None] * 2
    )
    table.apply("change voting.revisions to never")
    assert "can't be revised" in table.do("Bob", "revise", proposal=2, text="Jam.")
    assert "is withdrawn" in table.do("Bob", "withdraw", proposal=1)


def test_a_revision_pings_the_other_voters_and_keeps_its_kind(table):
    table.apply('proposal "Plea"; end; proposal "Gripe"; end')
    table.propose("Bob", "Tea.", kind="Plea", title="t" * 100)
    assert table.story.endswith(f"Bob makes proposal 1, “{'t' * 100}”.")
    table.do("Bob", "revise", proposal=1, text="Jam.")
    assert table.story.endswith("Bob revises proposal 1.")
    table.vote(1, Ann="yes", Bob="yes", Dev="no")
    form = table.form("Bob", "revise", proposal=1)
    assert "another kind" in table.submit("Bob", form, kind="Gripe", text="Pie.")
    assert "is revised" in table.submit("Bob", form, text="Pie.")
    assert table.story.endswith("Bob revises proposal 1. The votes cast so far are cleared.")
    assert table.pinged("revises") == ["Ann", "Dev"]


def test_an_amendment_is_measured_against_the_version_that_its_form_showed_if_that_is_of_the_same_rule(table):
    table.apply('enact "Tea is hot. Jam is red." as rule 50; enact "Pie." as rule 51; enact "Bun." as rule 49')
    stale, other = table.form("Bob", "propose", rule=50), table.form("Bob", "propose", rule=49)
    table.apply('replace "red" with "blue" in rule 50')
    table.submit("Bob", stale, text="Tea is cold. Jam is red.")
    table.admin("force", proposal=1, result="pass")
    assert table.rule(50) == "Tea is cold. Jam is blue."
    for form in (stale, other):
        assert "leaves rule 51 as it is" in table.submit("Bob", form, kind="amend 51", text="Pie.")
    assert "is posted" in table.do("Bob", "propose", rule=51, text="Pie.", effects="Ann gains 1 point")


def test_a_list_of_changes_is_titled_by_its_rules_or_else_its_text_in_60_characters(table):
    table.apply(f'enact "Tea." titled "Tea" as rule 50; enact "Jam." titled "{"j" * 70}" as rule 51')
    pie = 'Enact a new rule: "Pie is round, and is served on the first Monday of each month."'
    for text in ('Repeal rule 50.\n\nEnact a new rule titled "Pie": "Round."', "Repeal rule 51.", pie):
        table.do("Bob", "propose", text=text)
        table.press("Bob", "Propose these changes")
    table.do("Bob", "propose", kind="state", effects="Ann gains 7 points")
    assert [table.ask(f"proposal {each}'s title") for each in (1, 2, 3, 4)] == [
        *("Changes to Tea and Pie", f"Changes to {'j' * 48}…", f"{pie[:59].rstrip()}…", "Ann gains 7 points")
    ]


def test_a_mixture_of_changes_is_refused_by_the_first_rule_that_goes_by_a_proposals_kind(table):
    table.apply('enact "Tea." as rule 50; enact "Jam." as rule 51')
    table.apply('a proposal fails if proposal\'s kind = "state"')
    table.apply('a proposal fails if proposal\'s kind = "transmute"')
    assert "Nothing is posted yet" in table.do("Bob", "propose", text="Repeal rule 50.\n\nRepeal rule 51.")
    mixed = table.do("Bob", "propose", text='Repeal rule 50.\n\nAppend "Yum." to rule 51.')
    assert f"Rule {table.book()[-2]} goes by a proposal's kind, and this is of several: amend, repeal." in mixed


def test_a_proposal_keeps_twenty_warnings_and_counts_the_rest_and_reopening_keeps_the_last_twenty(table, monkeypatch):
    try_out = enactment.try_out

    def with_many_warnings(*args):
        rehearsal = try_out(*args)
        rehearsal.notes = [f"Warning {each}." for each in range(1, 24)]
        return rehearsal

    monkeypatch.setattr(enactment, "try_out", with_many_warnings)
    table.propose("Bob")
    notes = [*(f"Warning {each}." for each in range(1, 21)), "There is no room for 3 more warnings."]
    assert table.look(lambda game: numbered(game, 1).notes) == notes
    table.do("Bob", "withdraw", proposal=1)
    table.apply("reopen proposal 1")
    assert table.look(lambda game: numbered(game, 1).notes) == [*notes[1:], "It was withdrawn, and has been reopened."]


def test_reopening_pings_the_voters_who_are_still_here_and_needs_the_kind_and_no_pass(table):
    table.apply('proposal "Plea"; end')
    for kind in ("Plea", "", ""):
        table.propose("Bob", kind=kind)
    table.vote(1, Bob="no")
    table.vote(2, Ann="no", Cleo="no", Dev="no")
    table.vote(3, Bob="yes")
    table.wait(days=3)
    table.do("Cleo", "leave", sure=True)
    assert table.redrawn(lambda: table.apply("reopen proposal 2")) == [2]
    assert (table.pinged("is reopened"), ends(table, 2)) == (["Ann", "Dev"], timedelta(days=3))
    assert (table.ask("proposal 2's ballots"), len(table.dump()["votes"])) == (0, 2)
    assert "has passed" in table.bad("reopen proposal 3")
    table.admin("force", proposal=3, result="fail")
    assert "has passed" in table.bad("reopen proposal 3")
    table.apply("repeal rule 10")
    assert "No rule now defines" in table.bad("reopen proposal 1")


def test_a_rule_knows_its_first_and_last_proposals_and_a_proposal_its_rules(table):
    def force(*args, **draft):
        table.admin("force", proposal=table.propose("Bob", *args, **draft), result="pass")

    force("Tea.")
    force("Jam.")
    force("Hot tea.", rule=10)
    force("Warm tea.", rule=10)
    force("Pie.")
    found = [table.ask(f"rule {rule}'s {end} proposal's number") for rule in (10, 11) for end in ("first", "last")]
    assert found == [1, 4, 2, 2]
    changed = [[rule.number for rule in table.ask(f"proposal {each}'s changed rules")] for each in (1, 2, 3)]
    assert changed == [[10], [11], [10]]
    assert table.ask(f"proposal {table.propose('Bob', effects='Ann gains 7 points')}'s effects") == "Ann gains 7 points"


def test_a_rules_own_names_go_before_those_that_were_lent_later(table):
    for name in ("changed rules", "effects", "killers", "passing"):
        assert "is posted" in table.do("Bob", "propose", text="Tea.", effects=f'field "{name}"; end')


def test_each_closed_ballot_is_a_turn_and_the_first_began_with_the_game(table):
    table.wait(hours=5)
    assert table.ask("now - turn began = 5 hours")
    first = table.ask("turn")
    for _ in range(3):
        table.admin("close", proposal=table.propose("Bob"))
    table.wait(hours=7)
    assert (table.ask("turn") - first, table.ask("now - turn began = 7 hours")) == (3, True)


def test_a_week_is_excused_only_if_something_cut_it_short(table):
    table.apply(WEEKLY)
    assert not is_interrupted(table)
    table.apply("change voting.quorum to 10%")
    table.wait_for(3)
    assert not is_interrupted(table)
    table.apply("change voting.deadline to Monday and Thursday 23:59")
    assert is_interrupted(table)
    table.wait_for(0)
    assert not is_interrupted(table)
    table.admin("pause")
    table.admin("resume")
    assert is_interrupted(table)


@pytest.mark.parametrize(("late", "excused"), [(1, False), (24 * 60, False), (24 * 60 + 1, True), (5 * 24 * 60, True)])
def test_the_week_after_a_moved_deadline_is_excused_if_it_has_under_six_days(table, late, excused):
    table.apply(WEEKLY)
    with table.store.write(table.game_id, table.now) as game, game.entry("test"):
        ballot = schedule.collecting(game)
        due = schedule.deadline.due(game, ballot) + timedelta(minutes=late)
        schedule.deadline.start(game, ballot, due)
        schedule.end_at(game, ballot, due + timedelta(days=2))
    table.wait_until(due)
    assert is_interrupted(table) == excused


def test_a_weekly_ballot_with_proposals_outlives_a_change_to_rolling_votes(table):
    table.apply(WEEKLY)
    table.propose("Bob")
    assert table.redrawn(lambda: table.apply("change voting.procedure to rolling")) == [1]
    table.propose("Bob")
    assert (ends(table, 1), ends(table, 2)) == (timedelta(days=5, hours=11, minutes=59), timedelta(days=3))
    table.do("Bob", "withdraw", proposal=2)
    table.admin("close", proposal=1)
    table.end_the_week()
    assert table.look(lambda game: [each for each in game.state.all(Ballot) if each.collecting]) == []
    assert not [each for each in table.dump()["timers"].values() if each["kind"].startswith("ballots.")]


def test_a_reminder_gives_the_price_of_silence_only_if_it_is_the_same_for_all(table):
    table.apply("silent players vote proposal's number = 1 or player is Dev; change voting.reminder to 7 hours")
    for _ in range(3):
        table.propose("Bob")
    table.vote(1, Bob="no")
    table.vote(3, Ann="no", Bob="no", Cleo="no", Dev="no")
    table.wait(hours=65)
    assert [line.partition("Yet to vote: ")[2] for line in table.story.split("\n") if "⏰" in line] == [
        *("Ann, Cleo and Dev. Silence counts as Yes.", "Ann, Bob, Cleo and Dev.")
    ]
    table.apply("change voting.reminder to 0 hours")
    table.wait_for_result(table.propose("Bob"))
    assert table.story.count("⏰") == 2


def test_the_first_rule_on_a_votes_length_holds_unless_its_kind_or_the_week_says_otherwise(table):
    table.apply("voting lasts 7 hours")
    table.apply('voting lasts 13 hours; proposal "Plea"; period: 5 hours; end; proposal "Bill"; procedure: weekly; end')
    for kind in ("", "Plea", "Bill"):
        table.propose("Bob", kind=kind)
    week = timedelta(days=5, hours=11, minutes=59)
    assert [ends(table, each) for each in (1, 2, 3)] == [timedelta(hours=7), timedelta(hours=5), week]
    for number, words, length in ((1, "", timedelta(hours=10)), (3, "the ballot of ", week + timedelta(hours=3))):
        table.apply(f"extend voting on proposal {number} by 3 hours")
        assert f"Voting on {words}proposal {number} now ends {stamp(table.now + length)}" in table.story


def test_a_held_vote_tries_again_each_hour_and_announces_each_new_reason(table):
    table.apply("voting stays open if proposal's age < 73 hours")
    table.apply("voting stays open if proposal's age < 75 hours")
    table.apply("change voting.procedure to queue")
    for _ in range(2):
        table.propose("Bob")
    table.wait(hours=74, minutes=59)
    held = [line[-10:] for line in table.story.split("\n") if "Proposal 1 stays open" in line]
    assert (held, table.status(1)) == (["(rule 10).", "(rule 11)."], "open")
    assert table.do("Ann", "proposals", number=2).count("waits in the queue") == 1
    table.wait(minutes=1)
    assert (table.status(1), table.status(2)) == ("defeated", "defeated")


def test_only_the_new_head_of_the_queue_is_redrawn_unless_a_revision_reorders_it(table):
    table.apply("change voting.procedure to queue; change voting.early_close to yes")
    for _ in range(3):
        table.propose("Bob")
    assert table.redrawn(lambda: table.propose("Bob")) == [4]
    assert table.redrawn(lambda: table.do("Bob", "withdraw", proposal=1)) == [1, 2]
    table.vote(3, Ann="yes", Bob="yes", Cleo="yes", Dev="yes")
    table.wait(minutes=1)
    assert table.redrawn(lambda: table.do("Bob", "revise", proposal=2, text="Jam.")) == [2, 3, 4]
    table.wait(seconds=0)
    assert [table.status(each) for each in (2, 3, 4)] == ["open", "passed", "open"]
    table.apply("change voting.procedure to rolling")
    assert table.redrawn(lambda: table.do("Bob", "revise", proposal=2, text="Pie.")) == [2]


def test_a_finished_vote_closes_as_soon_as_the_proposal_that_it_needs_is_withdrawn(table):
    table.apply("change voting.early_close to yes")
    table.propose("Ann", effects="each player has karma")
    table.propose("Bob", effects="only if proposal 1 passes")
    assert "karma" in table.do("Bob", "propose", text="So.", effects="only if proposal 1 fails; Bob gains 1 karma")
    assert "Nothing was posted" in table.last[0].text
    assert "is revised" in table.do("Bob", "revise", proposal=2, text="Jam.")
    table.vote(2, Ann="yes", Bob="yes", Cleo="yes", Dev="yes")
    table.admin("close", proposal=table.propose("Cleo", effects="only if proposal 1 fails"))
    assert table.story.endswith("✗ It needs proposal 1 to fail, but proposal 1 is undecided.")
    table.do("Ann", "withdraw", proposal=1)
    table.wait(seconds=0)
    assert table.story.endswith("✗ It needs proposal 1 to pass, but proposal 1 was withdrawn.")


def test_a_decree_names_the_admin_or_the_labelled_proposal_that_made_it(table):
    table.apply('proposal "Act"; numbered: Act; end')
    for _ in range(2):
        table.propose("Bob")
    table.apply("adopt proposal 1")
    table.do("Bob", "propose", kind="Act, state", text="No.", effects="reject proposal 2")
    table.admin("force", proposal="Act 1", result="pass")
    table.wait(seconds=0)
    assert table.look(lambda game: [numbered(game, each).tally for each in (1, 2)]) == [
        *("0 Yes, 0 No (result set by an admin)", "0 Yes, 0 No (result set by Act 1)")
    ]


def test_a_proposal_can_use_nothing_of_a_defeated_one_and_does_not_repeat_one_that_passed(table):
    table.apply("each player has gems, never below 0; Ann gains 7 gems")
    table.admin("force", proposal=table.propose("Ann", effects="each player has karma"), result="fail")
    table.admin("force", proposal=table.propose("Ann", effects="Ann pays 5 gems to Bob"), result="pass")
    unusable = table.do("Bob", "propose", text="So.", effects="only if proposal 1 passes; Bob gains 1 karma")
    assert "Nothing was posted" in unusable
    reply = table.do("Bob", "propose", text="So.", effects="only if proposal 2 passes; Ann pays 2 gems to Cleo")
    assert (reply.startswith("Proposal 3 is posted"), "⚠️" in reply) == (True, False)


def test_a_title_names_a_new_rule_by_the_number_that_it_asks_for(table):
    table.do("Bob", "propose", text='Enact a new rule 77: "Pie is round."')
    table.press("Bob", "Propose these changes")
    assert table.ask("proposal 1's title") == "New rule 77"


def test_a_vote_is_reviewed_only_while_a_rule_may_end_it_early(table):
    def reviews():
        return [each for each in table.options("Ann", "admin.timer", "timer").values() if "can end" in each]

    table.propose("Bob")
    table.apply('enact "Tea."')
    assert reviews() == []
    table.apply("voting closes early if proposal's ayes > 2")
    table.wait(minutes=7)
    (review,) = reviews()
    assert "proposal 1" in review


def test_a_trial_finds_no_secret_kill_and_no_secret_result(table):
    table.apply('change voting.secret to yes; vote "Veto"; counts as: yes; kills: yes; end')
    for word in ("veto", "yes"):
        table.vote(table.propose("Bob"), Ann=word, Bob="yes", Cleo="yes")

    def in_a_trial(game):
        values = {each.names[0]: each.get for each in vote_values.votes_of_a_proposal(game)}
        with game.trial():
            return [
                [values[name](game, numbered(game, each)) for name in ("ayes", "killed", "passing", "settled")]
                for each in (1, 2)
            ]

    assert table.look(in_a_trial) == [[0, False, False, False]] * 2


def test_voting_for_a_player_or_ending_a_vote_bypasses_the_voting_rule(table):
    table.propose("Bob")
    table.apply("forbid when a rule is bypassed, if rule is rule 3")
    for effects in ("Cleo votes no on proposal 1", "adopt proposal 1", "extend voting on proposal 1 by 1 day"):
        assert "forbids" in table.do("Bob", "propose", text="So.", effects=effects), effects
    assert "forbids" not in table.do("Bob", "propose", text="So.", effects="Bob withdraws proposal 1")
