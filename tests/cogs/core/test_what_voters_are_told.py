"""Checks that previews, titles and warnings give a voter no false idea of a proposal."""

import pytest

from bot.api.effects import as_list
from bot.effects.run import scripts
from cogs.core.ballots.rules import numbered
from cogs.core.rulebook.difference import marked
from tests.harness.previews import checked_previewer

ROW = 'action "Row"; when taken; player gains 1 point; end; end'

preview = pytest.fixture(checked_previewer, name="preview")


def described(table, effects):
    return table.in_a_trial(lambda game: as_list(scripts.rehearse(game, effects).words))


def title(table, number):
    return table.look(lambda game: numbered(game, number).title)


@pytest.mark.parametrize("lift", ["repeal this rule", "set tide to 1"])
def test_a_ban_is_shown_before_the_action_that_lifts_it(preview, lift):
    ban = 'forbid when a player does "Row", if tide = 0'
    shown = preview(f'{ban}; action "Thaw"; when taken; {lift}; end; end', f"the game has tide; {ROW}")
    assert shown.index("does “Row”\n🚫") < shown.index("does “Thaw”")
    assert "did not set it off" not in shown


def test_a_block_that_an_example_repealed_is_not_said_to_fail(preview):
    fee = 'when a player does "Row"; Ann gains 1 point; end'
    assert "in an example above" in preview(f'{fee}; action "Thaw"; when taken; repeal this rule; end; end', ROW)


def test_a_ban_on_giving_quantities_is_tried_with_one(preview):
    shown = preview("forbid when a player gives a quantity", 'item "Oar"; end; Bob gains 1 Oar; Bob gains 5 points')
    assert "gives 1 point to Cleo\n🚫" in shown


def test_a_result_says_that_it_lacks_the_votes_which_effects_cast(table):
    other = table.propose("Bob", "Tea is at four.")
    for votes in (f"Cleo votes no on proposal {other}; ", ""):
        number = table.propose("Ann", effects=f"{votes}close voting on proposal {other}")
        assert ("the real result may differ" in table.do("Bob", "preview", proposal=number)) == bool(votes)


def test_a_preview_shows_made_up_inputs_channels_and_empty_texts(preview):
    older = 'the game has motto, starting at ""; event "Gale"; input: force is a number; end'
    shown = preview('when Gale happens; set motto to "Hold"; post "Reef" in #deck; end', older)
    assert "Suppose that “Gale” happens, with force “1”" in shown
    assert "Posted in #deck" in shown
    assert "motto: (empty) → Hold" in shown


def test_a_repeal_warns_of_the_formulas_that_end(table):
    table.apply("a proposal fails if proposal's nays > 2")
    assert "also ends the formula “A proposal fails if" in table.told(table.apply, "repeal rule 10")


def test_a_description_has_the_about_line_and_the_games_word_for_a_vote(table):
    assert "It is described as “Pull hard”" in described(table, 'action "Row"; about: Pull hard; end')
    reward = "when a proposal passes; for each one in proposal's aye voters; one gains 1 point; end; end"
    assert "yes voters" in described(table, reward)


def test_a_poll_that_acts_when_counted_is_not_said_to_do_nothing(table):
    words = described(table, 'poll players "Sail?"; option "Yes"; end; when counted; Ann gains 1 point; end; end')
    assert "One option is “Yes”" in words
    assert "Nothing happens" not in words


def test_a_defeat_gives_a_long_formula_once(table):
    table.apply("proposals pass if proposal's ayes + proposal's abstentions + count(players) + proposal's nays > 99")
    number = table.propose("Ann", "Tea is at four.")
    said = table.told(table.admin, "close", proposal=number)
    assert said.count("the proposal's nays") == 1


def test_a_title_says_what_a_block_does(table):
    number = table.propose("Ann", " ", kind="state", effects="for each one in players; one gains 1 point; end")
    assert "gains 1 point, for each" in title(table, number)


def test_a_transmutation_is_titled_as_one(table):
    table.apply('enact "Tea is at four." titled "Tea"')
    table.do("Ann", "propose", text="Make rule 10 immutable.")
    table.press("Ann", table.labels[0])
    assert title(table, 1) == "Transmute Tea"


def test_a_quantity_outlasts_an_amendment_that_omits_it_as_its_page_says(table):
    table.apply(f"each player has rope, starting at 3; {ROW}")
    assert "It stays even if an amendment leaves it out" in table.do("Ann", "rule", number="10")
    table.adopt("Sail.", kind="amend", rule=10, effects=ROW.replace("Row", "Sail"))
    assert table.has("Ann", "rope") == 3


def test_the_warning_about_gifts_names_the_test(table):
    build = 'action "Build"; only if player is not Ann, saying "No."; when taken; create a Raft for player; end; end'
    assert "“Build” has the test “only if player is not Ann”." in table.told(table.apply, f'kind "Raft"; end; {build}')


def test_a_repealed_guard_is_named_with_its_condition(table):
    table.apply('forbid when a rule is enacted, if count(rules) >= max(25, 3), saying "The book is full."')
    said = table.told(table.apply, "repeal rule 10")
    assert "its effect “forbid when a rule is enacted, if count(rules) >= max(25, 3)”." in said


def test_losing_all_of_nothing_is_not_announced(table):
    table.apply("""
        each player has wood; each player has stone
        action "Reset"; when taken
        for each one in players; one loses all wood; one gives all stone to Ann; end; end; end
        Bob gains 2 wood
    """)
    said = table.told(table.do, "Cleo", "do", action="Reset")
    assert said.splitlines()[1:] == ["Bob loses 2 wood, and has 0."]


def test_a_rules_page_marks_a_formula_that_gives_way(table):
    table.apply('enact "Two." as rule 50; proposals pass if proposal\'s ayes >= 2; a proposal fails if turn > 90')
    table.apply('enact "Three." as rule 51; proposals pass if proposal\'s ayes >= 3; a proposal fails if turn > 99')
    assert "Not used while rule 50 prevails" in table.do("Bob", "rule", number="51")
    table.apply("rule 51 overrides rule 50")
    page = table.do("Bob", "rule", number="50")
    assert "Automated, but overridden in part." in page
    assert "Not used while rule 51 prevails: Proposals pass if" in page
    assert page.count("Not used") == 1
    assert "Not used" not in table.do("Bob", "rule", number="51")
    table.apply("suspend rule 51")
    assert "Not used" not in table.do("Bob", "rule", number="50")


@pytest.mark.parametrize(("extra", "more"), [("", ""), ("; Ann gains 1 sand", ", and 1 more change")])
def test_a_title_does_not_count_the_lines_that_an_amendment_repeats(table, extra, more):
    kept = "each player has sand; each player has wood; the game has robber"
    table.apply(f'enact "Dig." titled "Resources"; {kept}')
    table.do("Bob", "propose", kind="state", effects=f'append "Rob." to rule "Resources"; {kept}{extra}')
    assert table.ask("proposal 1's title") == f"Changes to Resources{more}"


@pytest.mark.parametrize(
    ("old", "new", "shown"),
    [
        ("- Dream of Tea.\n- Dream of Jam.", "- Dream of Jam.", "~~- Dream of Tea.~~\n- Dream of Jam."),
        ("- Dream of Jam.", "- Dream of Tea.\n- Dream of Jam.", "**- Dream of Tea.**\n- Dream of Jam."),
        ("- Be of Tea.\n- Be of red Jam.", "- Be of Jam.", "~~- Be of Tea.~~\n- Be of ~~red~~ Jam."),
        ("1. cup a\n2. cup b\n3. cup c", "1. cup a\n2. cup c", "1. cup a\n~~2. cup b~~\n~~3~~ **2**. cup c"),
    ],
)
def test_the_difference_for_a_list_item_keeps_to_that_item(old, new, shown):
    assert marked(old, new).replace("\\", "") == shown


@pytest.mark.parametrize("effects", ["add 1 to treasury", "Ann gains 2 laurels", 'append "Ha." to rule "Mint"'])
def test_a_name_from_an_open_proposal_gets_the_line_that_waits_for_it(table, effects):
    table.propose("Ann", "A treasury of laurels, and a Mint, would be nice.")
    mint = 'enact "Coins." titled "Mint"; the game has treasury; each player has laurels'
    table.do("Ann", "propose", kind="state", effects=mint)
    table.propose("Ann", "No treasury, no laurels, no Mint.")
    reply = table.do("Bob", "propose", kind="state", effects=effects)
    assert "comes with proposal 2, which is still open. To use it, begin with `only if proposal 2 passes`." in reply
    assert "is posted." in table.do("Bob", "propose", kind="state", effects=f"only if proposal 2 passes; {effects}")
    assert "only if" not in table.do("Bob", "propose", kind="state", effects="add 1 to coins")
