"""Checks that whatever a proposal adds is either run in its preview or listed as not tried."""

import re

import pytest

from bot.api.effects import standing_effects
from bot.text.markdown import unescape
from cogs.core.preview.sequel import Sequel
from tests.harness.effects import DOC
from tests.harness.previews import checked_previewer

SHOP = 'item "Hoe"; cost: 2 points; end'

preview = pytest.fixture(checked_previewer, name="preview")


@pytest.mark.parametrize(
    ("ban", "example"),
    [
        ('does "give"', "Bob does “give”, with player “Cleo” and item “point”"),
        ("gives points", "Bob gives 1 point to Cleo"),
        ("withdraws a proposal", "Bob does “withdraw”, with proposal “2”"),
        ("buys an item outside #market", "Bob buys 1 Hoe outside #market"),
        ("buys an item in #garden", "Bob buys 1 Hoe in #garden"),
        ("buys a Hoe, if amount > 5", "Bob buys 10 Hoes"),
        ('does "roll" in person', "Bob does “roll”"),
    ],
)
def test_a_ban_on_a_built_in_action_comes_up(preview, ban, example):
    shown = preview(f"forbid when a player {ban}", SHOP)
    assert f"{example}\n🚫 Refused: Rule 11 forbids that." in shown
    assert "Not tried\n- Any other players" in shown


def test_an_action_that_was_only_refused_is_listed(preview):
    shown = preview('action "Mint"; only if count(players) > 9; when taken; player gains 77 points; end; end')
    assert "77" not in shown
    assert "Not tried\n- The action “Mint”. It was refused, so its effect is not shown." in shown


def test_an_item_that_is_bought_but_cannot_be_used_is_listed(preview):
    item = 'item "Hoe"; cost: 2 points; when used; player gains 7 points; end; end'
    shown = preview(item, "forbid when a player uses an item")
    assert "Not tried\n- The item “Hoe”. It was refused" in shown


def test_a_player_closes_the_example_vote_if_the_new_rule_lets_them(preview):
    shown = preview("a player may close a vote if player is Cleo")
    assert "Everyone votes for it, and Cleo closes the vote" in shown
    assert "Not tried\n- Any other players" in shown


def test_a_formula_that_allowed_nothing_is_listed(preview):
    untried = preview("a player may close a vote if player's points > 9").partition("Not tried")[2]
    assert "A player may close a vote if the player's points is over 9. No example that was allowed used it." in untried


@pytest.mark.parametrize("line", ["power of: Vet", "only if player is Vet"])
def test_a_vacant_office_is_supposed_to_have_a_holder(preview, line):
    shown = preview(f'office "Vet"; end; action "Heal"; {line}; when taken; player gains 7 points; end; end')
    assert "Bob's points: 0 → 7" in shown.partition("Suppose that Bob becomes Vet")[2]
    assert "Not tried\n- Any other players" in shown


def test_a_supposition_that_does_not_help_is_left_out(preview):
    assert "Suppose" not in preview('office "Vet"; end; action "Heal"; only if player is Vet and no; end')


def test_the_block_of_an_office_that_nobody_holds_is_listed(preview):
    shown = preview('office "Vet"; when filled; player gains 1 point; end; end')
    assert "The office “Vet”. Its “when filled” block did not come up." in shown


@pytest.mark.parametrize(("older", "gets"), [("", "2 Moths"), ("create a Moth for Bob", "1 Moth")])
def test_inputs_of_one_kind_get_different_things_which_are_supposed_if_need_be(preview, older, gets):
    pair = """action "Pair"; input: one is a Moth; input: mate is a Moth; only if one is not mate
        when taken; player gains 7 points; end; end"""
    shown = preview(pair, f'kind "Moth"; end; {older}')
    assert "Bob's points: 0 → 7" in shown.partition(f"Suppose that Bob gets {gets}")[2]
    assert "Refused" not in shown


@pytest.mark.parametrize("moths", [0, 1, 3])
def test_a_list_input_gets_several_things(preview, moths):
    pin = """action "Pin"; input: catch is a list of Moths; only if count(catch) > 1
        when taken; player gains count(catch) points; end; end"""
    assert "Bob's points: 0 → 3" in preview(pin, 'kind "Moth"; end' + "; create a Moth for Bob" * moths)


def test_a_refused_power_is_shown_as_its_holder_would_see_it(preview):
    powers = 'action "Nod"; power of: Vet; end; action "Heal"; power of: Vet; only if no, saying "Not yet."; end'
    assert "Not yet." in preview(powers, 'office "Vet"; end; Dev becomes Vet').partition("Dev does “Heal”")[2]


def test_an_action_on_a_thing_is_refused_as_its_owner_would_see_it(preview):
    shown = preview("""kind "Moth"; end; action "Hatch"; when taken; create a Moth for player; end; end
        action "Free"; input: pet is a Moth; only if pet's owner is player; only if no, saying "Not yet."; end""")
    assert "Not yet." in shown.partition("Bob does “Free”")[2]


def test_an_action_about_a_proposal_is_tried_again_once_that_has_passed(preview):
    shown = preview("""action "Claim"; input: motion is a proposal; only if motion's number = 2 and turn > 1
        when taken; player gains 7 points; end; end""")
    assert "Bob's points: 0 → 7" in shown.partition("voting closes")[2]


def test_a_condition_that_never_comes_true_is_listed(preview):
    assert "This did not come up" in preview("when count(players) > 5; Bob gains 1 point; end")


def test_blocks_that_ran_are_not_listed(preview):
    shown = preview("""every day; Bob gains 1 point; end; when Bob's points > 0; Ann gains 1 point; end
        office "Vet"; successor: Dev; when filled; player gains 2 points; end; end""")
    assert "Not tried\n- Any other players" in shown


@pytest.mark.sweep
@pytest.mark.parametrize("example", re.findall(r"```effects\n(.*?)```", DOC, re.S), ids=lambda text: text[:30])
def test_each_standing_effect_in_the_manual_runs_in_its_preview_or_is_listed(table, monkeypatch, example):
    play, missing = Sequel.play, []

    def watched(sequel, assumed, untried):
        play(sequel, assumed, untried)
        law, steps = standing_effects(sequel.game), sequel.run.steps
        listed, refusals = "\n".join(untried), "\n".join(each.refusal for each in steps)
        heads = {each.key: each.block.words[0] for each in (*law.triggers, *law.interventions)}
        heads |= {each.key: each.words[0] for each in law.deciders if each.words[0].rstrip(".") not in refusals}
        unrun = (head for key, head in heads.items() if key not in sequel.run.blocks_run)
        missing.extend(head for head in unrun if head.rstrip(":.") not in listed)
        unused = (each.name for each in law.defined if each.body and each.key not in sequel.run.blocks_run)
        missing.extend(name for name in unused if name not in unescape(listed))

    monkeypatch.setattr(Sequel, "play", watched)
    assert "Assumed" in table.do("Bob", "preview", proposal=table.propose("Ann", "An example.", effects=example))
    assert missing == []


def test_a_named_formula_is_listed(preview):
    assert "Not tried\n- The formula “gap”, except where" in preview("define gap(a, b) as abs(a - b)")
