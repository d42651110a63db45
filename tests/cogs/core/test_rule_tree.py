"""Rules form a tree, keep their identity as they move, and take their references with them."""

import pytest

from bot.api import book_of
from models import RuleVersion
from tests.harness.books import contents, force, page, post_changes, text, with_tea
from tests.harness.table import Refused


@pytest.fixture
def fixed(table):
    return with_tea(table)


@pytest.fixture
def outline(table):
    return with_tea(table, outline=True)


def test_a_rule_with_a_fixed_number_keeps_it_wherever_it_moves(fixed):
    fixed.apply("move rule 10 under rule 12; move rule 11 before rule 1")
    assert contents(fixed, 0)[:4] == ["11 Cake", "  12 Scones", "    10 Tea", "1 The Roster"]
    fixed.apply('move rule 10 to the end of the book; enact "Jam is red." titled "Jam"')
    assert contents(fixed, 11) == ["10 Tea", "13 Jam"]


@pytest.mark.parametrize("name", ["11", "rule 11", "Cake", "cake", '"CAKE"', "%cake", "rule %Cake"])
def test_a_rule_is_found_by_its_number_its_title_or_its_tag(fixed, name):
    assert text(fixed, name).startswith("Cake is cut")


def test_a_number_with_a_letter_or_a_point_goes_where_it_belongs(fixed):
    fixed.apply('enact "Milk." titled "Milk" as rule 10a; enact "Cups." titled "Cups" as rule 10.1')
    fixed.apply('enact "Last." titled "Last"; append "First." to rule 10a; retitle rule 10.1 as "Mugs"')
    assert contents(fixed) == ["10 Tea", "  10.1 Mugs", "10a Milk", "11 Cake", "  12 Scones", "13 Last"]
    assert text(fixed, "10a") == "Milk. First."
    assert fixed.ask("rule 10a's number") == 10
    assert "is taken" in fixed.refusal("Ann", "admin.apply", effects="renumber rule 11 as 10A", reason="x")


def test_two_rules_with_one_title_are_never_taken_for_each_other(fixed):
    fixed.apply('enact "Green." titled "Tea"')
    with pytest.raises(Refused, match="could be rule 10 or 13"):
        fixed.apply('repeal rule "Tea"')


@pytest.mark.parametrize(
    ("effects", "problem"),
    [
        ("move rule 11 under rule 12", "its own subrules"),
        ("move rule 11 after rule 11", "by itself"),
        ('set rule 10\'s tag to "cake"', "already has the tag"),
        ('set rule 10\'s tag to "two words"', "won't do as a tag"),
        ('enact "x" under rule 10 before rule 11', "one place"),
        ("; ".join(['enact "x" under rule 12', *['enact "x" under the new rule'] * 8]), "10 levels"),
        ("change rulebook.fields to title", "name of a field"),
        ("transmute rule 12; repeal rule 11", "Rule 12 is immutable"),
        ("transmute rule 12; move rule 12 after rule 10", "Rule 12 is immutable"),
    ],
)
def test_what_would_break_the_tree_is_refused(fixed, effects, problem):
    assert problem in fixed.refusal("Ann", "admin.apply", effects=effects, reason="x")


def test_an_outline_is_numbered_by_position_and_references_follow(outline):
    assert contents(outline) == ["10 Tea", "11 Cake", "  11.1 Scones"]
    outline.apply('enact "See rules 10 and 11.1, and %cake." titled "Index" before rule 10')
    assert contents(outline) == ["10 Index", "11 Tea", "12 Cake", "  12.1 Scones"]
    assert text(outline, "Index") == "See rules 11 and 12.1, and %cake."
    assert text(outline, "Tea").endswith("as rule 12 says.")
    assert "Renumbered: 10 is now 11, 11 is now 12 and 11.1 is now 12.1." in outline.story


def test_each_line_of_effects_means_the_numbers_that_its_author_saw(outline):
    outline.apply('repeal rule 10; enact "New." titled "New" before rule 11; retitle rule 11 as "Gateau"')
    assert contents(outline) == ["10 New", "11 Gateau", "  11.1 Scones"]


def test_a_reference_to_a_repealed_rule_never_comes_to_mean_its_successor(outline):
    outline.apply('enact "Jam." titled "Jam"')
    outline.apply("repeal rule 11")
    assert contents(outline) == ["10 Tea", "11 Jam"]
    assert text(outline, "Tea").endswith("as rule 11 (repealed) says.")
    outline.apply("move rule 11 before rule 10")
    assert text(outline, "Tea").endswith("as rule 11 (repealed) says.")
    outline.apply('restore rule "Cake"')
    assert contents(outline) == ["10 Jam", "11 Tea", "12 Cake"]


def test_references_follow_a_new_number_or_tag_even_in_an_immutable_rule(fixed):
    fixed.apply('append "Also %cake." to rule 10; transmute rule 10')
    fixed.apply('renumber rule 11 as 111; set rule 111\'s tag to "gateau"')
    assert text(fixed, "10").endswith("as rule 111 says. Also %gateau.")


def test_following_a_reference_is_no_amendment(fixed):
    fixed.adopt("Count them.", effects="when a rule is amended\nAnn gains 1 point\nend")
    fixed.apply("renumber rule 11 as 111")
    assert fixed.has("Ann", "points") == 0


def test_standing_effects_follow_the_rule_that_they_name(outline):
    outline.adopt("A diary.", title="Diary", effects='every 1 day\nappend "Day." to rule 11.1\nend')
    outline.apply("move rule 11 before rule 1")
    outline.wait(days=1)
    assert text(outline, "Scones") == "Scones have jam. Day."
    assert "Automated" in page(outline, "Diary")


def test_an_open_proposal_keeps_to_its_rules_while_the_outline_shifts(outline):
    number = post_changes(outline, "Bob", 'Append "See rule 10." to rule 11.1.', effects='retitle rule 10 as "Chai"')
    outline.apply('enact "First." titled "First" before rule 1')
    force(outline, number)
    assert contents(outline, 10) == ["11 Chai", "12 Cake", "  12.1 Scones"]
    assert text(outline, "Scones").endswith("See rule 11.")


def test_a_button_names_the_same_rule_after_an_outline_shifts(outline):
    page(outline, "Tea")
    amend = next(button for button in outline.last[0].buttons if button.label == "Amend")
    outline.apply("move rule 10 after rule 11")
    form = outline.form("Bob", amend.action, **amend.args)
    assert next(field.value for field in form.fields if field.name == "text").startswith("Tea is at four.")


def test_a_repeal_warns_of_subrules_and_of_what_it_leaves_dangling(fixed):
    reply = fixed.do("Bob", "propose", kind="repeal", rule=11)
    for said in (reply, fixed.do("Cleo", "proposals", number=1)):
        assert "Repealing rule 11 also repeals its subrule 12." in said
        assert "leaves a dangling reference in rule 10." in said
    force(fixed, 1)
    assert contents(fixed) == ["10 Tea"]
    assert "dangling reference in rule 10" in fixed.story


def test_a_proposal_that_mends_the_reference_too_leaves_nothing_dangling(fixed):
    shown = fixed.do("Bob", "propose", text='Repeal rule 11. In rule 10, delete " Cake follows, as rule 11 says."')
    assert "is repealed" in shown
    assert "dangling" not in shown


def test_fields_are_defined_by_the_game_and_can_be_read_and_set_by_effects(fixed):
    fixed.apply("change rulebook.fields to power = 1, keeper")
    fixed.apply("set rule 10's power to 2.5; set rule 10's keeper to \"Bob\"")
    assert [fixed.ask(f"rule {number}'s power * 2") for number in (10, 11)] == [5, 2]
    assert fixed.ask("rule 10's keeper") == "Bob"
    force(fixed, post_changes(fixed, "Bob", "Set the keeper of rule 11 to Cleo. Change the power of rule 11 to 3."))
    assert (fixed.ask("rule 11's keeper"), fixed.ask("rule 11's power")) == ("Cleo", 3)


def test_a_field_that_the_game_does_not_have_is_not_set_in_silence(fixed):
    shown = fixed.do("Bob", "propose", text='Create a power 2 rule titled "Jam": "Jam is red."')
    assert "no field called “power”" in shown


def test_the_book_of_an_earlier_moment_has_the_numbers_and_places_that_it_had_then(fixed):
    def then(mark):
        def versions(game):
            return game.state.query(game.state.select(RuleVersion).where(RuleVersion.id <= mark).order_by("id"))

        return [f"{each.number} {each.title}" for each in book_of(fixed.look(versions)).entries]

    seen = {}
    for effects in (
        "change rulebook.numbering to outline",
        "move rule 11 before rule 2",
        "change rulebook.numbering to fixed",
        "move rule 2 to the end of the book",
    ):
        fixed.apply(effects)
        seen[fixed.look(lambda game: game.state.last_id)] = [line.strip() for line in contents(fixed, 0)]
    assert {mark: then(mark) for mark in seen} == seen


def test_switching_a_mechanic_renumbers_an_outline_and_keeps_its_subrules_in_the_book(hats):
    hats.apply('change rulebook.numbering to outline; enact "Aim well." titled "Aim" under rule 25')
    whole = contents(hats, 0)
    hats.apply("switch off darts")
    assert "25 Aim" in contents(hats, 0)
    hats.apply("switch on darts")
    assert contents(hats, 0) == whole


def test_precedence_in_an_outline_goes_by_position(outline):
    for weight in (2, 3):
        outline.adopt("Weighty.", title=f"By {weight}", effects=f"each player's vote weighs {weight}")
    outline.apply('move rule "By 3" before rule "By 2"')
    number = outline.propose("Bob")
    outline.vote(number, Bob="yes")
    outline.wait_for_result(number)
    assert "3 Yes" in outline.do("Bob", "proposals").partition("Decided")[2].splitlines()[1]


def test_references_follow_under_the_proposal_that_moved_the_rule_even_when_an_admin_closes_it(outline):
    force(outline, post_changes(outline, "Bob", "Move rule 11 before rule 10."))
    assert "by proposal 1" in page(outline, "Tea")
    assert "as rule 10 says" in outline.do("Bob", "rules", search="tea", as_of="proposal 1")
