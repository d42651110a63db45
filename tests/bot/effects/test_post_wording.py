"""Posts and pages about players' own rules read as plain English."""

import pytest

from bot.api.effects import as_list
from bot.effects.run import scripts
from cogs.core.rulebook import difference


def described(table, effects):
    return table.in_a_trial(lambda game: as_list(scripts.rehearse(game, effects).words))


def test_a_dispute_names_rules_by_their_titles(table):
    table.apply('enact "A." titled "Spells"; enact "B." titled "Catch 2"')
    table.do("Bob", "dispute", text="Why?", rules="spells, Catch 2")
    assert table.look(lambda game: game.law.find("Catch 2").shown) in table.story


@pytest.mark.parametrize(
    ("effects", "words"),
    [
        ('kind "Ox"; plural: Kine; end; the game has herd, which is a list of Kine', "a list of kine"),
        ('kind "County"; end; action "Rule"; input: land is a list of Counties; end', "a list of counties"),
        ("if now < Ann's joined; end", "now is before **Ann**'s joined"),
        ("define gap(x, y) as power(x - y, 2)", "(`x` − `y`) to the power of 2"),
        ('points are also called "IP"', "“IP” is another name for points."),
        ("let hits be 1; Ann gains nth(hits, list(1, 2)) points", "Let the hits be 1."),
        ("let place be 1; Ann gains nth(place, list(1, 2)) points", "the item numbered by the place in"),
        ('enact "Tea."; make the new rule immutable', "Make the new rule immutable."),
    ],
)
def test_a_description_reads_well(table, effects, words):
    assert words in described(table, effects)


def test_an_announcement_that_ends_in_a_value_has_one_stop(table):
    assert described(table, 'announce "It is {turn}."').endswith(".”")


def test_a_new_thing_keeps_its_capitals_and_has_no_past(table):
    table.apply('kind "BeePoll"; has mood, starting at "calm"; end')
    said = table.told(table.apply, 'create a BeePoll; set beepoll\'s mood to "cross"')
    assert "BeePoll 1's mood: cross." in said
    assert "now glad (was cross)" in table.told(table.apply, 'set BeePoll 1\'s mood to "glad"')


def test_a_sentence_that_opens_with_a_proposal_has_a_capital_and_one_heading(table):
    table.apply('event "Bell"; input: motion is a proposal; end; when Bell happens; announce "{motion} rings."; end')
    table.apply("when a proposal is made; trigger Bell with proposal; end")
    said = table.told(table.propose, "Ann")
    assert "Proposal 1 rings." in said
    assert said.count("By rule") == 1


def test_a_reassigned_dispute_has_one_judge(table):
    table.apply("disputes are judged by Bob")
    table.do("Ann", "dispute", text="Is it tea time?")
    assert "to judge" not in table.told(table.apply, "assign dispute 1 to Bob")
    assert "Bob is no longer to judge dispute 1." in table.told(table.apply, "assign dispute 1 to Dev")


def test_a_difference_puts_no_space_before_a_stop():
    assert difference.marked("Report it while 0", "Report it. Rest") == "Report it ~~while 0~~**. Rest**"


def test_a_rules_page_has_its_quantities_and_even_indentation(table):
    table.apply('enact "Reeds grow."')
    table.apply("for rule 10\n  each player has reeds\n  every day\n    Ann gains 1 reeds\n  end\nend")
    page = table.do("Bob", "rule", number="10")
    assert "- Each player has reeds, starting at 0." in page
    assert "every day\n  Ann gains 1 reeds\nend" in page
    number = table.propose("Ann", " ", kind="repeal", rule="10")
    assert "and its effect “every day”" in table.do("Bob", "proposals", number=number)


def test_nested_blocks_of_one_rule_have_one_heading(table):
    table.apply("""event "Gong"; end; when Gong happens; Ann gains 1 point; end
        every day; Bob gains 1 point; trigger Gong; trigger Gong; end""")
    assert table.told(table.wait, days=1).count("By rule 10") == 1


def test_a_replaced_action_says_who_tried_it_and_with_what(table):
    table.apply('action "Accuse"; input: fine is a number; when taken; player gains fine points; end; end')
    table.apply('instead when a player does "Accuse"; Cleo gains 1 point; end')
    table.do("Bob", "do", action="Accuse", details="3")
    assert "steps in as Bob tries “Accuse”, with “fine: 3”." in table.story


def test_a_thing_is_not_called_by_the_name_that_it_is_being_given(table):
    table.apply('kind "Horse"; has name, which is text; end')
    assert "Horse 1's name: Who?\n" in table.told(table.apply, 'create a Horse; set horse\'s name to "Who?"') + "\n"
    assert "Horse 1's name: now Nacho (was Who?)." in table.told(table.apply, 'set Horse 1\'s name to "Nacho"')


def test_a_table_with_a_quantitys_terms_is_refused_for_that_reason(table):
    assert "A table can't be `whole`" in table.bad("the game has im(player, stuff is a quantity), whole")


def test_an_amendment_that_only_adds_a_quantity_leaves_its_rule_in_step(table):
    timer = "every 1 day; Ann gains 1 point; end"
    table.apply(f'enact "Tea pays." titled "Tea"; {timer}')
    table.adopt(rule="Tea", text="Tea pays. Players have karma.", effects=f"{timer}; each player has karma")
    assert "out of step" not in table.story
    table.adopt(rule="Tea", text="Tea pays twice. Players have karma.", effects=f"{timer}; each player has karma")
    assert "out of step" in table.story
