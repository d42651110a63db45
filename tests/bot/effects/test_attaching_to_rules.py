"""Standing effects and declarations belong to the rule that is meant."""

import pytest

from bot.effects.run import scripts
from tests.harness.effects import TEA_AND_CAKE
from tests.harness.scenes import refused

WINNING = f"{TEA_AND_CAKE}; a player wins if player's points >= 100"
CLAIM = 'enact "Claim 1 point." titled "Claims" as rule 50; action "Claim"; when taken; player gains 1 point; end; end'


def test_one_proposal_can_give_effects_to_several_rules(table):
    action = 'action "{}"; when taken; player gains {}; end; end'.format
    table.apply(f'enact "Dig for one." as rule 50; {action("Dig", "1 point")}')
    table.apply(f'enact "Nap for two." as rule 51; {action("Nap", "2 points")}')
    effects = (
        f"for rule 50; {action('Dig', '10 points')}; end; "
        f"for rule 51; each player has naps; {action('Nap', '1 nap')}; end"
        f'; enact "Hop." as rule 52; for the new rule; {action("Hop", "100 points")}; end'
    )
    text = "In rule 50, replace “one” with “ten”. In rule 51, replace “two” with “naps”."
    table.do("Ann", "propose", text=text, effects=effects)
    table.press("Ann", table.last[0].buttons[0].label)
    number = 1
    assert "gains 10 points" in table.do("Bob", "preview", proposal=number)
    table.vote(number, Ann="yes", Bob="yes", Cleo="yes", Dev="yes")
    table.wait_for_result(number)
    table.restart()
    for name in ("dig", "nap", "hop"):
        table.do("Bob", "do", action=name)
    assert (table.has("Bob", "points"), table.has("Bob", "naps")) == (110, 1)
    assert "out of step" not in table.rule(50) + table.rule(51)
    table.apply("repeal rule 51; repeal rule 52; forbid when a rule is amended")
    assert "naps" not in table.do("Bob", "me")
    assert "Hop" in table.refusal("Bob", "do", action="Hop")
    assert "forbids that" in table.do("Bob", "propose", text="Undig.", effects="for rule 50; end")


@pytest.mark.parametrize(
    "effects", ['reword rule 50 as "No."; no standing effects', "for rule 50; no standing effects; end"]
)
def test_standing_effects_are_taken_from_the_rule_that_is_meant(table, effects):
    table.apply(WINNING)
    table.apply(effects)
    table.apply("Ann gains 100 points")
    table.apply("Ann gains 1 point")
    assert table.has("Ann", "points") == 101


def test_standing_effects_go_to_the_one_rule_that_the_statements_amend(table):
    table.apply(CLAIM)
    book = len(table.book())
    new = 'action "Claim"; when taken; player gains 2 points; end; end'
    assert "between `for rule 50` and `end`" in refused(table, new)
    assert "would replace the standing effects" in refused(table, 'append "Hi." to rule 50; the game has pot')
    table.adopt("Double it.", kind="state change", effects=f'replace "1 point" with "2 points" in rule 50\n{new}')
    table.do("Bob", "do", action="Claim")
    assert (table.has("Bob", "points"), len(table.book())) == (2, book)
    assert not table.look(lambda game: any(rule.out_of_step for rule in game.law.book()))


def test_stored_effects_that_amend_a_rule_still_get_a_rule_of_their_own(table):
    table.apply(CLAIM)
    with table.store.write(table.game_id, table.now) as game, game.entry("enacting"):
        scripts.apply(game, 'append "Hi." to rule 50; the game has pot, starting at 4', {})
    table.do("Bob", "do", action="Claim")
    assert (table.has("Bob", "points"), table.ask("pot")) == (1, 4)


def test_standing_effects_go_with_the_rule_that_the_same_effects_enact(table):
    table.apply('each player has tea; enact "Tea." as rule 50; every day; Ann gains 1 point; end; Ann gains 1 tea')
    table.apply("repeal rule 50")
    table.wait(days=2)
    assert table.has("Ann", "points") == 0
    assert "made to hold them" not in table.story


@pytest.mark.parametrize("line", ["each player has karma", 'there is an item "Karma"'])
def test_a_quantity_or_item_ends_with_the_rule_that_is_enacted_beside_it(table, line):
    table.apply(f'enact "Be kind." as rule 30; {line}; Ann gains 2 karma')
    assert table.has("Ann", "karma") == 2
    table.apply("repeal rule 30")
    assert "karma" in table.bad("Ann gains 1 karma")
