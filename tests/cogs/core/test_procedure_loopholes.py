"""Votes, offices and disputes go as their rules read when people leave, rules move, or much happens at once."""

from datetime import timedelta

import pytest

from bot.effects.run_state import AFTER_FIRST_RELEASE
from cogs.core.ballots import schedule
from cogs.core.ballots.rules import numbered

WEEKLY = "change voting.procedure to weekly"
DEPARTURES = ["Dev leaves the game", "set Dev's inactive to yes"]


def ends(table, number):
    return table.look(lambda game: schedule.voting_ends(game, numbered(game, number)))


def as_the_release_stored(table):
    def forget(game):
        for version in map(game.law.version, game.law.book()):
            version.names = {name: each for name, each in version.names.items() if name != AFTER_FIRST_RELEASE}

    table.change(forget)
    table.reload()


def pass_together(table, *effects):
    for author, each in zip(("Ann", "Bob", "Cleo", "Dev"), effects, strict=False):
        last = table.propose(author, "So.", kind="state", effects=each)
        table.vote(last, Ann="yes", Bob="yes", Cleo="yes")
    table.wait_for_result(last)


@pytest.mark.parametrize("departure", DEPARTURES)
def test_voting_ends_early_when_the_last_player_to_vote_has_gone(table, departure):
    table.apply("change voting.early_close to yes")
    table.vote(table.propose("Ann"), Ann="yes", Bob="yes", Cleo="yes")
    table.apply(departure)
    table.wait(seconds=1)
    assert table.status(1) == "passed"


def test_a_revision_does_not_shed_an_extension(table):
    table.apply(f"extend voting on proposal {table.propose('Ann')} by 5 days")
    extended = ends(table, 1)
    table.do("Ann", "revise", proposal=1, text="Other words.")
    assert ends(table, 1) == extended
    table.wait(days=7)
    table.do("Ann", "revise", proposal=1, text="Yet others.")
    assert ends(table, 1) == table.now + timedelta(days=3)


@pytest.mark.parametrize(("is_old", "days"), [(False, 1), (True, 2)])
def test_a_day_more_for_each_proposal_is_a_day_more_for_their_ballot(table, is_old, days):
    table.apply(f"{WEEKLY}; when a player votes; extend voting on proposal by 1 day; end")
    if is_old:
        as_the_release_stored(table)
    first, second = table.propose("Ann"), table.propose("Bob")
    usual = ends(table, first)
    table.vote(first, Cleo="yes")
    table.vote(second, Cleo="yes")
    assert ends(table, first) == usual + timedelta(days=days)
    table.vote(second, Dev="yes")
    assert ends(table, first) == usual + timedelta(days=days + 1)


@pytest.mark.parametrize(
    ("effects", "advice"),
    [
        ("only if proposal 1 passes; only if proposal 1 fails", "can't both pass and fail"),
        ("if turn > 5; only if proposal 1 passes; end", "outside every block"),
    ],
)
def test_a_dependency_that_could_not_work_as_it_reads_is_refused(table, effects, advice):
    table.propose("Ann")
    assert advice in table.do("Bob", "propose", text="So.", effects=effects)


def test_a_proposal_can_depend_on_one_that_is_numbered_apart(table):
    table.apply('proposal "Call"; numbered: CFJ; end')
    table.do("Ann", "propose", text="Is it so?", kind="Call")
    table.vote(table.propose("Bob", effects="only if CFJ 1 passes"), Ann="yes", Bob="yes", Cleo="yes")
    table.wait_for_result(1)
    assert "It needs CFJ 1 to pass, but CFJ 1 was defeated" in table.story


def test_proposals_fall_with_one_that_is_annulled_on_their_ballot(table):
    table.apply(WEEKLY)
    needing = (f"only if proposal {number} passes; Dev gains 5 points" for number in (1, 3))
    pass_together(table, "Dev gains 1 point", "annul proposal 1", *needing)
    assert table.has("Dev", "points") == 0
    assert "Proposal 3 has no effect, since it needs proposal 1" in table.story


def test_a_win_by_a_ballots_rewards_lets_all_of_its_proposals_take_effect(table):
    table.apply(f"{WEEKLY}; a player wins if player's points >= 50; when a proposal passes; Dev gains 25 points; end")
    pass_together(table, "Ann gains 1 point", "Ann gains 2 points")
    assert "Dev wins" in table.story
    assert table.has("Ann", "points") == 3


def test_other_rules_read_the_votes_before_one_reopens_the_proposal(table):
    table.apply("when a proposal fails; reopen proposal; end")
    table.apply("when a proposal fails; Dev gains proposal's nays points; end")
    table.vote(table.propose("Ann"), Bob="no", Cleo="no")
    table.wait(days=3, hours=1)
    assert (table.status(1), table.has("Dev", "points")) == ("open", 2)


def test_a_round_keeps_a_name_that_has_and_in_it(table):
    table.apply('office "Lord and Master"; end; office "Lord"; end; each player has karma')
    table.apply("set Lord to Bob; Ann becomes Lord and Master; Ann gains 2 karma")
    table.apply('change rounds.win to ends the round; change rounds.keeps to "the Lord and Master and karma"')
    table.apply("end the round")
    assert (table.ask("count(offices where office's holder is not nobody)"), table.has("Ann", "karma")) == (1, 2)


def test_an_admin_cannot_give_a_rule_two_tests_for_passing(table):
    assert "Join them with" in table.bad("proposals pass if proposal's ayes > 2; proposals pass if proposal's nays = 0")


@pytest.mark.parametrize("removal", ["for rule 50; no standing effects; end", "repeal rule 50"])
def test_an_office_and_a_team_that_move_to_another_rule_keep_their_people(table, removal):
    blocks = 'office "Speaker"; end; team "Red"; end'
    table.apply(f'enact "Old." as rule 50; {blocks}')
    table.apply('enact "New." as rule 51; Ann becomes Speaker; Bob joins Red')
    table.apply(f"{removal}; for rule 51; {blocks}; end")
    assert table.ask("Speaker is Ann and Bob is in Red's members")
    table.apply("repeal rule 51")
    table.apply("restore rule 51")
    assert table.ask("Speaker is Ann and Red's members is empty")


@pytest.mark.parametrize("edit", ['append "More." to rule 50', 'reword rule 50 as "No."', "repeal rule 50"])
@pytest.mark.parametrize("is_old", [False, True])
def test_a_standing_rule_skips_its_change_to_an_immutable_rule(table, edit, is_old):
    table.apply('enact "Fixed." as rule 50')
    table.apply(f"when a player proposes; {edit}; Dev gains 1 point; end")
    table.apply("transmute rule 50")
    if is_old:
        as_the_release_stored(table)
    table.propose("Ann")
    assert (table.rule(50), table.has("Dev", "points")) == ("Fixed.", 0 if is_old else 1)


def test_resigning_does_not_earn_an_offices_reward_again(table):
    table.apply('office "Speaker"; successor: Ann; when filled; player gains 5 points; end; end')
    table.wait(seconds=1)
    table.wait(hours=1)
    table.do("Ann", "resign", office="speaker")
    table.wait(hours=1)
    assert table.ask("Speaker is nobody")
    table.wait(days=1)
    assert (table.ask("Speaker is Ann"), table.has("Ann", "points")) == (True, 5)


@pytest.mark.parametrize("departure", DEPARTURES)
def test_a_ruling_is_overruled_when_the_last_holdout_has_gone(table, departure):
    table.apply("disputes are judged by Bob; rulings can be appealed for 3 days")
    table.do("Ann", "dispute", text="Is it so?")
    table.do("Bob", "judge", dispute=1, text="It is.")
    for name in ("Ann", "Cleo"):
        table.do(name, "overrule", dispute=1)
    table.apply(departure)
    assert "The ruling on dispute 1 is overruled" in table.story


@pytest.mark.parametrize("event", ["a dispute is opened", "a judge is late", "a judge is recused"])
def test_a_rule_that_assigns_a_dispute_goes_before_the_usual_choice(table, event):
    table.apply("disputes are judged by Bob; disputes are judged by lot among list(Cleo); rulings are due within 1 day")
    table.apply(f"when {event}; assign dispute to Dev; end")
    table.do("Ann", "dispute", text="Is it so?")
    if "late" in event:
        table.wait(hours=25)
    elif "recused" in event:
        table.do("Bob", "recuse", dispute=1)
    assert table.ask("dispute 1's judge is Dev")
    assert "no longer to judge" not in table.story


def test_a_rule_that_is_over_a_cap_can_be_cut_to_fit(table):
    table.apply('enact "Far too many words." as rule 50')
    table.apply("forbid when a rule is amended, if length(rule's text) > 10")
    assert "forbids that" in table.do("Ann", "propose", kind="state", effects='append "More." to rule 50')
    table.adopt(kind="state", effects='reword rule 50 as "Few."')
    assert table.rule(50) == "Few."
