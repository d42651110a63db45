"""These tests cover the wording of what players are told about their own rules."""

import pytest

from bot.effects.run import scripts
from cogs.core.ballots.rules import numbered
from cogs.core.rulebook import agreement, difference

TEA = 'enact "Tea is at four." titled "Tea"; when a player leaves; Ann gains 1 point; end'


def described(table, effects):
    return table.in_a_trial(lambda game: scripts.as_list(scripts.rehearse(game, effects).words))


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


def test_a_power_is_offered_only_to_its_holder(table):
    said = table.told(
        table.apply,
        """office "King"; end; Ann becomes King; kind "Duchy"; end
        action "Grant"; power of: King; when taken; create a Duchy for player; end; end
        action "Share"; power of: random(players); end""",
    )
    assert "⚠️" not in said
    assert "With `/do`: Grant and Share." in table.do("Ann", "me")
    assert "With `/do`: Share." in table.do("Bob", "me")


def test_a_secret_that_stays_the_same_is_not_told_again(table):
    table.apply('each player secretly has plan, starting at "Wait"')
    table.apply('action "Plan"; input: idea is a secret text; when taken; set player\'s plan to idea; end; end')
    assert "in secret: now Run" in table.do("Ann", "do", action="plan", details="Run")
    assert "in secret: now" not in table.do("Ann", "do", action="plan", details="Run")


def test_a_proposal_is_titled_by_the_rule_that_it_makes_or_changes(table):
    table.apply(TEA)
    table.do("Ann", "propose", text='Enact a rule titled "Old" with the text "Be old."')
    table.press("Ann", table.labels[0])
    table.propose("Bob", "", kind="state", effects='reword rule "Tea" as "Tea is at five."', find="")
    assert table.look(lambda game: [numbered(game, each).title for each in (1, 2)]) == [
        "Old",
        "Changes to Tea",
    ]


@pytest.mark.parametrize(("line", "is_in_step"), [("", False), ("this proposal changes words only", True)])
def test_an_author_says_that_an_amendment_changes_words_only(table, line, is_in_step):
    table.apply(TEA)
    number = table.book()[-1]
    table.adopt("Tea is at 4.", kind="amend", rule=number, effects=line)
    assert (table.look(lambda game: agreement.disagreement(game, game.law.numbered(number))) is None) == is_in_step
    assert table.look(lambda game: game.law.numbered(number).scripted)


def test_buying_points_to_the_action_that_gives_the_item(table):
    table.apply('item "Mine"; end; action "Dig"; when taken; player gains a Mine; end; end')
    assert "Try “Dig”, with `/do`." in table.refusal("Ann", "buy", item="Mine")


def test_a_player_who_may_not_propose_is_told_the_part_that_failed(table):
    table.apply("a player may propose if turn >= 0 and player's points > 3")
    assert "only if the player's points is over 3 (rule" in table.do("Ann", "propose", text="Tea.")


def test_a_defeat_by_a_named_formula_has_its_figures(table):
    table.apply("define liked(motion is a proposal) as motion's ayes > 4; proposals pass if liked(proposal)")
    number = table.propose("Ann")
    table.vote(number, Ann="yes", Bob="yes")
    assert "motion's ayes: 2" in table.told(table.wait_for_result, number)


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


def test_a_proposal_that_changes_settings_is_titled_by_their_names(table):
    table.propose("Bob", "", kind="state", effects="change voting.period to 48 hours", find="")
    assert table.look(lambda game: numbered(game, 1).title) == "Changes to voting.period"


@pytest.mark.parametrize(("gift", "is_warned"), [("1 Rod", False), ("5 points", True)])
def test_a_reward_for_rejoining_is_safe_only_if_it_is_what_the_player_lacks(table, gift, is_warned):
    said = table.told(
        table.apply, f'item "Rod"; end; when a player joins; if player\'s Rod = 0; player gains {gift}; end; end'
    )
    assert ("rejoins" in said) == is_warned
