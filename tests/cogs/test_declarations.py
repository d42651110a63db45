"""What the seed games and the ballots show to whom, keep for a leaver, and charge a rule for."""

import pytest

from bot.engine.library import discover

SEED_GAMES = {key for name in ("hats", "classic", "nomopoly") for key in discover().presets[name].mechanics}
MECHANICS = [
    each
    for key, each in discover().mechanics.items()
    if key == "ballots" or (key in SEED_GAMES and not each.template.core)
]


def declared(registry):
    return [each for each in getattr(discover(), registry).values() if each.scope.mechanic in MECHANICS]


def test_nobody_is_asked_to_type_what_only_a_button_or_a_form_carries():
    carried = {
        "agreed", "ask", "base", "before", "both", "detail", "draft", "kept", "made_for", "menu", "message", "page",
        "revises", "revision", "settings", "then", "turn", "what",
    }  # fmt: skip
    for action in declared("actions"):
        for name, (arg, _) in action.parameters.items():
            assert arg.hidden == (name in carried or action.name == "add_change"), (action.name, name)


def test_rules_cannot_hear_or_forbid_work_on_a_draft_or_a_look_at_ones_own_things():
    assert {each.name for each in declared("actions") if each.private and not each.is_view} == {
        "add_change", "another_change", "confirm_draft", "discard", "draft_from_message", "match_figures",
        "post_as_rule", "remove_picture", "repost", "words_only", "veto.ask", "here", "hints", "robot.hand",
    }  # fmt: skip
    assert {each.name for each in declared("actions") if each.personal} == {
        "here",
        "hints",
        "robot.hand",
        "robot.place",
    }


def test_effects_reach_the_traits_that_the_rules_speak_of_and_none_of_the_bookkeeping():
    lent = {each.name for each in declared("traits") if each.lent}
    assert {name for name in lent if not name.endswith((" armed", " number")) and not name.startswith("can ")} == {
        "aboard a train", "bald", "bus on offer", "debts so far", "doubled mana gains", "has fished", "hurt",
        "last hat", "path found", "round", "sponsor", "star on offer", "streak", "turns taken", "vandalism", "wanted",
        "wind forward",
    }  # fmt: skip
    shown = {each.name for each in declared("traits") if each.shown}
    assert shown == {"aboard a train", "bald", "hurt", *(name for name in lent if name.endswith(" armed"))}
    assert len(shown) == 13


@pytest.mark.clause("roster.5")
def test_every_allowance_wait_and_harm_lasts_through_leaving():
    assert {each.name for each in (*declared("traits"), *declared("timers")) if each.lasting} == {
        "can accept a challenge", "can build", "can use a dark cookie", "can walk", "bald", "has fished", "hurt",
        "last hat", "left after moving in round", "left in exile from", "realm",
        "board.wait", "darts.exposed", "hats.count", "hats.rest", "rares.stopped",
    }  # fmt: skip


def test_the_worlds_own_expiries_go_to_the_digest_and_not_to_the_channel():
    timers = {each.name: each.background for each in declared("timers")}
    quiet = ("paint.fades", "paint.road_work_ends", "pastimes.temper", "police.repairs", "police.sentence")
    assert all(timers[name] for name in (*quiet, "police.siege", "robot.reboot", "robot.step", "sky.thaw"))


def test_a_statement_costs_more_steps_the_more_it_can_set_off():
    costs = {verb.example: verb.cost for mechanic in MECHANICS for verb in mechanic.verbs}
    tiers = {
        1000: ("only if",),
        500: ("close voting", "adopt", "reject", "reopen"),
        200: ("destroy", "demolish", "snow", "seizes"),
        100: ("extend", "jumps", "pushed", "place", "Null", "moves", "build a", "ball", "appears", "arrest", "summon"),
        50: ("joins", "quits", "draws"),
    }
    for example, cost in costs.items():
        assert cost == next((tier for tier, words in tiers.items() if any(each in example for each in words)), 10)
