"""What a rule says agrees with what the bot does, or the book says that it doesn't."""

import pytest

from tests.harness.books import contents, force, labels, page, post_changes, text


def in_words_only(hats, find, replace, rule=11):
    number = hats.propose("Bob", rule=rule, find=find, replace=replace)
    hats.press("Bob", "Change the words only")
    force(hats, number)


@pytest.mark.parametrize(("typed", "price"), [("7", 7), ("twenty", 20), ("twenty-five", 25)])
def test_a_changed_figure_changes_its_setting(hats, typed, price):
    reply = hats.do("Bob", "propose", rule=11, find="costs 3", replace=f"costs {typed}")
    assert f"`hats.price` changes from 3 quatloos to {price} quatloos" in reply
    assert "`hats.price` changes" in hats.do("Cleo", "proposals", number=1)
    force(hats, 1)
    assert hats.ask("hats.price") == price
    assert "Automated" in page(hats, "11")
    hats.apply("change hats.price to 4")
    assert "costs 4 quatloos" in hats.rule(11)


@pytest.mark.parametrize("way", ["prose", "effects", "admin"])
def test_it_does_so_whichever_way_the_figure_is_changed(hats, way):
    if way == "prose":
        force(hats, post_changes(hats, "Bob", 'In rule 11, change "costs 3" to "costs 7".'))
    elif way == "effects":
        hats.apply('replace "costs 3" with "costs 7" in rule 11')
    else:
        hats.admin("edit", rule=11, find="costs 3", replace="costs 7")
    assert (hats.ask("hats.price"), "Automated" in page(hats, "11")) == (7, True)


@pytest.mark.parametrize("typed", ["7", "seven"])
def test_a_figure_changed_in_words_only_stays_out_of_step_whatever_else_changes(hats, typed):
    in_words_only(hats, "costs 3", f"costs {typed}")
    hats.adopt(kind="state", effects="change hats.challenge_fee to 4", by="Cleo")
    hats.admin("attach", rule=11, effects="every 30 days\nAnn gains 1 quatloo\nend")
    assert "Out of step: it says 7 quatloos, but `hats.price` is 3 quatloos." in page(hats, "11")
    for who in ("Ann", "Bob"):
        assert "Amend rule 11" in hats.do(who, "todo")
    assert "rule 11" in hats.do("Ann", "todo")
    assert "rule 11" not in hats.do("Bob", "todo")
    assert "change hats.price to 7 quatloos" in hats.refusal("Ann", "admin.confirm", rule=11, reason="x")
    hats.apply("change hats.price to 7")
    assert "Automated" in page(hats, "11")
    hats.apply("change hats.price to 8")
    assert "costs 8 quatloos" in hats.rule(11)


def test_other_words_put_a_rule_out_of_step_until_they_are_confirmed_or_put_back(hats):
    reply = hats.do("Bob", "propose", rule=11, find="An unworn hat", replace="A red hat")
    assert "but not what the bot does" in reply
    force(hats, 1)
    hats.apply("change hats.price to 5")
    assert "Out of step" in page(hats, "11")
    assert hats.story.count("Rule 11 is out of step") == 1
    hats.admin("edit", rule=11, find="A red hat", replace="An unworn hat")
    assert "Automated" in page(hats, "11")
    hats.admin("edit", rule=11, find="An unworn hat", replace="A spare hat")
    hats.admin("confirm", rule=11)
    assert "Automated" in page(hats, "11")


def test_a_setting_that_the_wording_no_longer_shows_is_out_of_step_only_while_it_differs(hats):
    hats.admin("edit", rule=11, find="costs 3 quatloos", replace="is cheap")
    hats.admin("confirm", rule=11)
    hats.apply("change hats.price to 50")
    assert "does not show `hats.price`" in page(hats, "11")
    hats.apply("change hats.price to 3")
    assert "Automated" in page(hats, "11")


def test_an_author_is_told_before_posting_that_a_figure_will_not_be_followed_and_so_are_voters(hats):
    shown = hats.do("Bob", "propose", rule=11, find="costs 3", replace="costs -7")
    assert "in words only: the bot will use 3 quatloos" in shown
    assert "None is open" in hats.do("Cleo", "proposals")
    hats.do("Bob", "todo")
    hats.submit("Bob", hats.press("Bob", "Edit"))
    hats.press("Bob", "Propose it as it is")
    assert "in words only: the bot will use 3 quatloos" in hats.do("Cleo", "proposals", number=1)


def test_change_the_setting_too_never_adds_a_second_effect(hats):
    hats.do("Bob", "propose", rule=11, find="costs 3", replace="sells for 7")
    hats.press("Bob", "Change the setting too")
    hats.do("Bob", "revise", proposal=1, find="for 7", replace="for 9")
    hats.press("Bob", "Change the setting too")
    assert hats.do("Cleo", "proposals", number=1).count("change hats.price") == 1
    force(hats, 1)
    assert hats.ask("hats.price") == 9
    hats.apply("change hats.price to 10")
    assert "sells for 10 quatloos" in hats.rule(11)


def test_an_author_can_go_back_and_forth_between_the_words_and_the_setting(hats):
    hats.do("Bob", "propose", rule=11, find="costs 3", replace="costs 7")
    hats.press("Bob", "Change the words only")
    again = hats.last[0].buttons[0]
    hats.press("Bob", "Change the setting too")
    assert "already changes the setting too" in hats.refusal("Bob", again.action, **again.args)
    force(hats, 1)
    assert hats.ask("hats.price") == 7


def test_words_and_effects_that_disagree_are_refused(hats):
    reply = hats.do("Bob", "propose", rule=11, find="costs 3", replace="costs 7", effects="change hats.price to 8")
    assert "Its text says 7 quatloos, but its effects change `hats.price` to 8 quatloos" in reply
    assert "Edit" in labels(hats)


@pytest.mark.parametrize(
    ("formula", "rule", "clause"),
    [
        ("voting closes early if proposal's ayes > 2", "3", "“Voting never ends early.”"),
        ("proposals pass if proposal's ayes > 2", "3", "“A proposal passes when Yes has more than 50%"),
        ("voting lasts 1 day", "3", "“Voting on a proposal opens when it is posted, and lasts 72 hours.”"),
        ("silent players vote no", "3", "“A player may also vote Abstain"),
        ("quorum is met if count(proposal's voters) > 1", "4", "“A proposal needs no quorum.”"),
        ("each player's vote weighs 2", "3", "this rule in part"),
    ],
)
def test_a_clause_that_a_formula_overrides_says_so_while_that_is_in_force(table, formula, rule, clause):
    table.adopt("A change of procedure.", effects=formula)
    assert f"Rule 10 overrides {clause}" in page(table, rule)
    table.apply("repeal rule 10")
    assert "overrid" not in page(table, rule)


def test_every_formula_about_voting_names_the_clause_that_it_overrides(table):
    library = table.store.library
    formulas = [each for each in library.formulas if each.scope.mechanic.key == "ballots"]
    assert all(each.overridden for each in formulas)
    assert {key for each in formulas for key in each.overridden} <= {*library.settings, *library.scopes}


def test_a_groups_own_rule_takes_over_a_built_in_one_with_its_settings(table):
    table.apply("change voting.threshold to 2/3")
    table.apply('enact "A vote stays open for 72 hours." titled "Ballots" as rule 101; rule 101 takes over rule 3')
    assert "3 Voting" not in contents(table, 0)
    assert "`voting.threshold` at least 2/3" in table.story.rpartition("still apply")[2]
    assert "Automated" in page(table, "101")
    table.adopt(rule=101, find="72 hours", replace="2 days")
    assert (text(table, "101"), table.ask("voting.period")) == ("A vote stays open for 2 days.", "2 days")
    number = table.propose("Bob")
    table.vote(number, Ann="yes", Bob="yes", Cleo="no", Dev="no")
    table.wait(days=2)
    assert table.status(number) == "defeated"
    assert "Without rule 101" in table.do("Bob", "propose", kind="repeal", rule=101)


def test_a_rule_that_takes_over_is_cited_for_what_the_bot_does_and_keeps_its_timers(hats):
    timers = hats.dump()["timers"]
    hats.apply('enact "Hats do things." titled "Ours" as rule 101; rule 101 takes over rule 5')
    assert hats.dump()["timers"] == timers
    hats.apply("Bob gains 1 yellow hat")
    hats.wait(weeks=1)
    assert "(rule 101)" in hats.story


@pytest.mark.parametrize(
    ("effects", "problem"),
    [
        ("rule 3 takes over rule 4", "already stands for"),
        ('enact "x" as rule 101; transmute rule 101; rule 101 takes over rule 3', "101 is immutable"),
        ('enact "x"; rule 3 takes over the new rule', "not one of the bot's own"),
    ],
)
def test_a_takeover_that_makes_no_sense_is_refused(table, effects, problem):
    assert problem in table.refusal("Ann", "admin.apply", effects=effects, reason="x")


def test_repealing_the_voting_rule_warns_first_and_says_what_then_applies(hats):
    reply = hats.do("Bob", "propose", kind="repeal", rule=19)
    post = hats.do("Cleo", "proposals", number=1)
    force(hats, 1)
    for said in (reply, post, hats.story):
        assert "Without rule 19, the game's voting settings no longer apply" in said
        assert "lasts 72 hours" in said


def test_a_rule_that_takes_over_by_a_vote_is_out_of_step_until_an_admin_confirms_it(table):
    table.apply('enact "Bob alone decides." as rule 101')
    assert "whatever rule 101 says" in table.do("Bob", "propose", kind="state", effects="rule 101 takes over rule 3")
    force(table, 1)
    assert "Out of step" in page(table, "101")
    table.admin("confirm", rule=101)
    assert "Automated" in page(table, "101")


def test_a_figure_that_could_be_either_of_two_settings_does_not_follow_the_wrong_one(hats):
    hats.apply('enact "Hats cost 3 quatloos." as rule 101; rule 101 takes over rule 11')
    hats.apply("change hats.challenge_fee to 9")
    assert text(hats, "101") == "Hats cost 3 quatloos."
