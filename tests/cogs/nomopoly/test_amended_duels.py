"""Duels, Challenges, wounds and Tree Spirits, told in full and with figures that the players have changed."""

import pytest

from tests.harness.scenes import ASIDE

pytestmark = [pytest.mark.sweep, pytest.mark.corners]


@pytest.fixture
def game(old_world):
    """Return a game that is reloaded for each step, with the Arena on #20 (M) and Bob on #5."""
    table = old_world("paint", "axes", dice=ASIDE)
    table.apply("place Bob on 5")
    return table


def land(game, scene, *faces):
    """Apply the scene, land Ann on Bob with these dice, hers first, and return what is told from the duel on."""
    game.apply(scene)
    return game.with_dice(lambda: game.apply("Ann jumps to 5"), duel=faces).partition("⚔️ ")[2]


def accept(game, kind, *faces):
    """Have Bob accept Ann's Challenge, with these dice, and return what is told."""
    game.apply("set Bob's can accept a challenge to yes")
    game.do("Ann", "challenge", player="Bob", kind=kind)
    return game.with_dice(lambda: game.answer(Bob="accept"), duel=faces)


@pytest.mark.clause("axes.2", "axes.3", "axes.5", "axes.11", "axes.24", "axes.26")
def test_a_duel_tells_each_roll_wound_and_ax_in_order(game):
    game.apply("change duels.stake to 4; change honor.stake to 7; Bob gains 1 Body Armor; Bob gains 1 Fake Ax")
    game.apply('when a player duels; announce "{player} met {opponent}."; end')
    told = land(game, "Ann gains 4 Axes; Bob gains 5 Axes; Bob gains 3 wounds", 12, 6, 6, 3, 1, 2, 3, 4, 1)
    assert told.split("\n")[:8] == [
        "Ann duels Bob.",
        "🎲 Ann rolls d12: 12, d8: 6, d6: 6, d4: 3. Total 27.",
        "🎲 Bob rolls d12: 1, d8: 2, d6: 3, d4: 4, d2: 1. Total 11.",
        "Body Armor saves Bob a wound.",
        "Bob takes 2 wounds, making 5.",
        "Bob hands over a Fake Ax in place of a real one.",
        "Ann takes 3 Axes from Bob.",
        "7 Honor goes with it.",
    ]
    assert ("Ann met Bob." in told, "Bob met Ann." in told) == (True, True)
    assert [game.everyones(each)[:2] for each in ("Axes", "Honor")] == [[7, 2], [7, -7]]
    assert "tied" not in told + land(game, "set Ann's Axes to 1; set Bob's Axes to 1", 1, 2)


@pytest.mark.clause("axes.2")
def test_twenty_dice_are_shown_in_full_and_more_are_cut_short_and_large_totals_can_tie(game):
    game.apply("change duels.dice to 20; change duels.wounding to 1")
    ann, bob, result = land(game, "Ann gains 20 Axes; Bob gains 21 Axes", *[20] * 20, *[19] * 20, 20).split("\n")[1:4]
    assert ann == f"🎲 Ann rolls {', '.join(['d20: 20'] * 20)}. Total 400."
    assert bob == f"🎲 Bob rolls {', '.join(['d20: 19'] * 20)}, …. Total 400."
    assert result == "The totals are tied."


@pytest.mark.clause("axes.3", "axes.11")
def test_without_their_rules_a_duel_moves_no_honor_and_deals_no_wound_and_landing_starts_no_duel(game):
    game.repeal("axes.honor")
    game.repeal("axes.wounds")
    told = land(game, "Ann gains 1 Ax; Bob gains 2 Axes", 12, 1, 1)
    assert told.endswith("Total 2.\nAnn takes 1 Ax from Bob.")
    game.apply("place Ann on 20M; Bob gains 1 Ax")
    game.do("Ann", "challenge", player="Bob", kind="pit")
    assert "Honor" not in game.told(game.answer, Bob="reject")
    game.apply("set Bob's hours of respite to 0")
    game.wait(seconds=0)
    assert "for surviving" not in accept(game, "pit", 2, 1, 1, 1, 2, 1, 1, 1)
    game.repeal("axes.duels")
    assert land(game, "Bob gains 1 Ax; place Bob on 5") == ""


@pytest.mark.clause("axes.17", "axes.18", "axes.19", "axes.20", "axes.21", "axes.22", "axes.23")
@pytest.mark.parametrize(
    ("kind", "safe", "force", "deadly"),
    [
        ("Normal", False, False, False),
        ("Safe", True, False, False),
        ("Force", False, True, False),
        ("Deadly", False, False, True),
        ("Armored Clash", True, True, False),
        ("All or nothing", True, False, True),
        ("pit", False, True, True),
    ],
)
def test_each_kind_of_challenge_has_just_its_own_terms(game, kind, safe, force, deadly):
    game.apply("place Ann on 20M; Ann gains 1 Ax; Bob gains 3 Axes; change challenges.most_duels to 2")
    told = accept(game, kind, 6, *[1] * 9)
    assert ("Bob owes 1 Ax in place of as many wounds." in told, "Bob takes 1 wound" in told) == (safe, not safe)
    assert ("Ann rolls d12: 6, d12: 1. Total 7." in told, told.count(" duels ")) == (force, 2 if deadly else 1)
    assert ("Ann gains 3 Honor for surviving" in told, "Bob gains 1 Honor for" in told) == (kind == "pit",) * 2


@pytest.mark.clause("axes.18", "axes.20", "axes.23")
def test_safe_wounds_add_to_the_stake_and_a_deadly_challenge_ends_with_the_challengers_death(game):
    game.apply("place Ann on 20M; Ann gains 3 Axes; Bob gains 7 Axes; change duels.stake to 3")
    assert "Ann takes 6 Axes from Bob." in accept(game, "Safe", 12, 6, 6, *[1] * 7)
    game.apply("change duels.stake to 1; set Ann's Axes to 2; set Bob's Axes to 2; Ann gains 6 wounds")
    told = accept(game, "pit", 11, 7, 12, 1)
    assert (told.count(" duels "), "💀 Ann dies." in told, told.count("for surviving")) == (1, True, 1)


@pytest.mark.clause("axes.12", "axes.13", "axes.15", "axes.16")
def test_three_challenges_stand_apart_and_each_ends_in_its_own_way(game):
    game.apply("place Ann on 20M; Ann gains 1 Ax; Bob gains 2 Axes; Cleo gains 2 Axes; Dev gains 2 Axes")
    game.apply("change challenges.honor to 7; build a Store on 5 for Dev")
    assert "other than yourself" in game.refusal("Ann", "duel", player="Ann")
    assert game.suggested("Bob", "duel", "player") == []
    assert game.told(game.do, "Ann", "duel", player="Cleo", kind="Safe").startswith(
        "⚔️ Ann challenges Cleo, on the terms “Safe” (wounds become Axes owed)."
    )
    assert game.suggested("Ann", "duel", "player") == ["Bob", "Dev"]
    assert [each for each in game.buttons("Ann") if "Challenge" in each] == ["Challenge Bob…", "Challenge Dev…"]
    assert list(game.options("Ann", "duel", "kind"))[-3:] == ["Armored Clash", "All or nothing", "pit"]
    for name in ("Bob", "Dev"):
        game.do("Ann", "duel", player=name, kind="Normal")
    game.apply("Bob gains 1 Fake Ax; Ann gains 1 Body Armor")
    game.do("Ann", "give", player="Bob", item="Body Armor")
    game.answer(Bob="accept")
    assert game.has("Bob", "Body Armor") == 1
    assert "Ann's Challenge to Cleo is cancelled: it is called off." in game.told(
        game.apply, "cancel the challenge to Cleo"
    )
    assert "Cleo has no Challenge to answer" in game.bad("cancel the challenge to Cleo")
    assert game.told(game.answer, Bob="reject").endswith(
        "Bob rejects Ann's Challenge.\nAnn gains 7 Honor, and Bob loses as much."
    )
    assert "Dev rejects Ann's Challenge, by silence." in game.told(game.wait, days=3)
    assert game.everyones("Honor") == [14, -7, 0, -7]
    game.do("Ann", "duel", player="Cleo", kind="Normal")
    assert "cancelled: Ann has left the Arena." in game.told(game.apply, "Ann is pushed to 21M")


@pytest.mark.clause("axes.12", "axes.14")
def test_an_acceptance_comes_to_nothing_once_duels_are_repealed_and_a_rejection_uses_no_allowance(game):
    game.apply("place Ann on 20M; Ann gains 1 Ax; Bob gains 1 Ax; Cleo gains 1 Ax")
    for name in ("Bob", "Cleo"):
        game.do("Ann", "duel", player=name, kind="Normal")
    game.answer(Cleo="reject")
    assert game.ask("Cleo's can accept a challenge")
    game.repeal("axes.duels")
    game.answer(Bob="accept")
    assert (game.where("Bob"), " duels Bob" in game.story) == ("#5", False)


@pytest.mark.clause("axes.10", "axes.6", "axes.7")
def test_a_turn_names_the_amended_dice_of_a_hero_or_coward_and_the_distance_that_wounds_take(game):
    game.apply("change honor.dice to 3; change wounds.distance to 5; Ann gains 13 Honor; Bob loses 13 Honor")
    roster = game.do("Ann", "roster").split("\n")
    assert [[line.split()[1] for line in roster if word in line] for word in ("Hero", "Coward")] == [["Ann"], ["Bob"]]
    game.apply("Ann gains 3 wounds")
    told = game.told(game.turn, "Ann", 2, 3, 4, 5, 6)
    assert ("being a Hero" in told, "15 for 3 wounds" in told, game.where("Ann")) == (True, True, "#6")
    game.apply("change honor.dice to 1; place Bob on 36")
    told = game.told(game.turn, "Bob", 3)
    assert ("being a Coward" in told, "heals" in told, "wound" in told) == (True, False, False)


@pytest.mark.clause("axes.8")
def test_the_wahmbulance_is_offered_to_the_wounded_and_says_what_each_loses(game):
    game.apply("Ann gains 1 wound; Ann gains 7 Honor; Ann gains 3 Axes; Bob gains 1 wound")
    assert ["Call the Wah!mbulance (lose Axes)" in game.buttons(name) for name in ("Ann", "Cleo")] == [True, False]
    assert game.told(game.do, "Ann", "wahmbulance").startswith(
        "🚑 Ann calls the Wah!mbulance, and loses all wounds and 7 Honor.\nAnn gives up 3 Axes.\nAnn is taken to"
    )
    assert game.told(game.do, "Bob", "wahmbulance").startswith(
        "🚑 Bob calls the Wah!mbulance, and loses all wounds.\nBob is taken to the Hospital, on #20"
    )


@pytest.mark.clause("axes.9")
def test_a_fall_through_six_trapdoors_wounds_at_45_in_100_and_counts_the_wounds_while_they_are_in_play(game):
    def fall(face):
        game.apply("set Bob's square's trapdoors to 6")
        return game.with_dice(lambda: game.apply("Ann jumps to 5"), fall=[face])

    game.apply("Ann gains 2 wounds")
    assert "badly" not in fall(46)
    assert "Ann falls badly. That is 1 wound, making 3." in fall(45)
    game.repeal("axes.wounds")
    assert "Ann falls badly." in fall(45).split("\n")


@pytest.mark.clause("axes.28")
def test_the_most_eaten_light_cookie_is_finished_first_and_keeps_a_last_use_when_the_rule_is_cut(game):
    game.apply("change light_cookie.uses to 7; Ann gains 2 Light Cookies; Ann gains 5 wounds")
    assert [game.told(game.do, "Ann", "use", item="Light Cookie") for _ in range(3)] == [
        f"🍪 Ann heals a wound with a Light Cookie, which has {left} uses left." for left in (6, 5, 4)
    ]
    assert "Uses left in your Light Cookies: 4 and 7." in game.do("Ann", "me")
    assert ("11 Light Cookie uses left" in game.do("Bob", "roster"), "Cookie" in game.do("Bob", "me")) == (True, False)
    game.apply("change light_cookie.uses to 2")
    assert "which has 0 uses left" in game.told(game.do, "Ann", "use", item="Light Cookie")
    assert ("Light Cookies: 2." in game.do("Ann", "me"), game.has("Ann", "wounds")) == (True, 1)


def spirits_turn(game, *faces, duel=()):
    game.change(lambda state: game.bring_forward(state, "axes.spirit_turn"))
    return game.with_dice(lambda: game.wait(seconds=0), spirit_turn=faces, duel=duel)


@pytest.mark.clause("axes.31", "axes.33")
def test_a_wounded_spirit_is_slowed_by_each_wound_and_dies_when_no_distance_is_left(game):
    game.apply("change wounds.distance to 3; change spirits.prize to 7; Bob gains 3 Axes")
    assert "👻 Tree Spirit 1 appears on #1." in game.told(game.apply, "summon a Tree Spirit on 1")
    told = spirits_turn(game, 1, 3, duel=(1, 1, 1, 12, 6, 6))
    assert ("less" in told, "Tree Spirit 1 plants a tree." in told) == (False, True)
    assert "Tree Spirit 1 takes 3 wounds, making 3.\nBob wins 7 Logs." in told
    game.apply("plant a tree on 7")
    told = spirits_turn(game, 5, 6)
    assert ("less 9 for 3 wounds." in told, "plants" in told, game.where("Tree Spirit 1")) == (True, False, "#7")
    assert "Tree Spirit 1 dies of its wounds." in spirits_turn(game, 1, 3)


@pytest.mark.clause("axes.32", "axes.33", "axes.34")
def test_a_spirit_has_five_axes_on_green_alone_and_one_that_dies_in_its_duel_feeds_no_portal(game):
    game.apply("paint 5 red; build a Star Capture Portal on 5 for Cleo; change duels.most_wounds to 0")
    game.apply("Bob gains 1 Ax; summon a Tree Spirit on 1")
    told = spirits_turn(game, 1, 3, duel=(1, 1, 1, 12))
    assert "Tree Spirit 1 rolls d12: 1, d8: 1, d6: 1. Total 3." in told
    assert ("Tree Spirit 1 dies." in told, "swallowed" in told) == (True, False)
    game.repeal("axes.duels")
    game.apply("summon a Tree Spirit on 1")
    told = spirits_turn(game, 1, 3)
    assert ("duels" in told, "Cleo's Star Capture Portal, which gains 3 Logs." in told) == (False, True)


@pytest.mark.clause("axes.26", "axes.30", "axes.34")
def test_blue_is_no_better_for_spirits_than_red_and_a_fake_ax_is_kept_by_one_who_has_no_real_one(game):
    game.apply("paint 1 blue; paint 5 blue; plant a tree on 1; Ann gains 1 Ax; Bob gains 1 Fake Ax")
    assert "Spirit" not in game.with_dice(lambda: game.do("Ann", "chop"), spirit=[6])
    game.apply("summon a Tree Spirit on 1")
    assert "rolls d12: 1, d8: 1, d6: 1. Total 3." in spirits_turn(game, 1, 3, duel=(1, 1, 1))
    assert game.has("Bob", "Fake Ax") == 1


@pytest.mark.clause("axes.28", "axes.29")
def test_a_store_sells_no_cookies_and_a_dark_one_names_its_victims(game):
    game.apply("build a Store on 1 for Bob; change dark_cookie.wounds to 7")
    assert "sold only at" in game.refusal("Ann", "buy", item="Dark Cookie")
    assert game.use("Ann", "Dark Cookie") == "🍪 Ann uses a Dark Cookie on #1: 7 wounds for Ann, Cleo and Dev."
