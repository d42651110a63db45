from fractions import Fraction

import pytest

from models import Phase
from tests.harness.scenes import ASIDE, cash, choices, showing, watch_dice


@pytest.fixture
def game(boards):
    return boards("paint", "axes", "spells", dice=ASIDE)


def cast(game, who, spell, cost, **args):
    """Cast a spell, and check that it is refused just short of its cost and then takes exactly that."""
    game.apply(f"set {who}'s mana to {cost} - 0.01")
    assert f"costs {cost} ME" in game.refusal(who, "cast", spell=spell, **args)
    game.apply(f"set {who}'s mana to {cost}")
    game.do(who, "cast", spell=spell, **args)
    assert game.has(who, "mana") == 0


def running(game):
    return [line for line in game.do("Ann", "status").splitlines() if "keeps up" in line]


def upkeep(game, who):
    game.apply(f"set {who}'s mana to 10")
    game.wait(hours=1)
    return 11 - game.has(who, "mana")


@pytest.mark.clause("spells.1", "timer.2")
def test_mana_starts_at_nothing_and_rises_on_the_hour_even_in_the_null_space(boards):
    game = boards("spells", start=False)
    game.wait(minutes=40)
    game.do("Ann", "start")
    game.apply("Bob goes to the Null Space; Cleo gains 0.25 mana; Dev loses 5 mana")
    game.wait(minutes=19)
    assert game.everyones("mana") == [0, 0, Fraction(1, 4), 0]
    game.wait(hours=1, minutes=1)
    assert game.everyones("mana") == [2, 2, Fraction(9, 4), 2]


@pytest.mark.clause("spells.2", "spells.9", "spells.10")
def test_plane_shift_and_planar_shove_make_a_player_jump_to_the_sibling(game):
    game.apply("place Ann on 4; place Bob on 6; place Cleo on 9M; Dev goes to the Null Space; Ann gains 100 mana")
    for target, why in {"Ann": "another player", "Cleo": "not on your board", "Dev": "not on your board"}.items():
        assert why in game.refusal("Ann", "cast", spell="Planar Shove", target=target)
    assert "takes no target" in game.refusal("Ann", "cast", spell="Plane Shift", target="Bob")
    assert "takes no extra" in game.refusal("Ann", "cast", spell="Plane Shift", extra=5)
    cast(game, "Ann", "Planar Shove", 100, target="Bob")
    cast(game, "Ann", "Plane Shift", 50, target="Ann")
    assert (game.where("Ann"), game.where("Bob"), cash(game)) == ("#4 (M)", "#6 (M)", [6, 6, -6, -6])


def test_a_refusal_says_when_there_will_be_mana_enough_after_upkeep(game):
    game.apply("Ann gains 42 mana")
    assert "you have 42 ME, enough in 8 hours" in game.refusal("Ann", "cast", spell="Plane Shift")
    game.apply("Ann keeps up Mana Shield; Ann gains 50 mana")
    assert "enough in 10 hours" in game.refusal("Ann", "cast", spell="Planar Shove", target="Bob")
    game.apply("Ann keeps up Terrorism")
    assert "enough in" not in game.refusal("Ann", "cast", spell="Planar Shove", target="Bob")


@pytest.mark.clause("spells.3", "spells.11")
def test_one_mana_shield_stops_every_spell_on_its_caster_and_runs_on_in_the_null_space(game):
    cast(game, "Ann", "Mana Shield", 30)
    game.apply("Ann gains 200 mana; Bob gains 200 mana")
    assert "already keep up" in game.refusal("Ann", "cast", spell="Mana Shield")
    assert "behind a Mana Shield" in game.refusal("Ann", "cast", spell="Plane Shift")
    assert "behind a Mana Shield" in game.refusal("Bob", "cast", spell="Planar Shove", target="Ann")
    game.do("Ann", "cast", spell="Planar Shove", target="Cleo")
    game.apply("Ann goes to the Null Space")
    assert upkeep(game, "Ann") == Fraction("0.2")
    assert "no spell running" in game.refusal("Bob", "spell.cancel", spell="Mana Shield")
    game.do("Ann", "spell.cancel", spell="Mana Shield")
    assert upkeep(game, "Ann") == 0


@pytest.mark.clause("spells.4", "timer.2")
def test_upkeep_follows_the_gain_and_the_dearest_spell_ends_first_with_ties_at_random(game):
    for who, spells in {"Ann": ("Mana Shield", "Terrorism"), "Bob": ("Planar Seal", "Mastery", "Mana Shield")}.items():
        game.apply("; ".join(f"{who} keeps up {each}" for each in spells))
    game.apply("Bob gains 0.1 mana")
    game.roll(upkeep=[1, 2], terrorism=[1])
    game.wait(hours=1)
    assert [line.split(" ", 1)[1] for line in running(game)] == [
        *("Ann keeps up Mana Shield.", "Bob keeps up Planar Seal.", "Bob keeps up Mana Shield.")
    ]
    assert (game.everyones("mana")[:2], game.where("Ann")) == ([Fraction("0.8"), 0], "#1")


@pytest.mark.clause("spells.5", "spells.15")
def test_a_realm_is_chosen_once_allows_its_own_spells_and_changes_by_a_spell(game):
    game.apply("Ann gains 1000 mana; Ann gains 1 Star")
    realms = {
        "Travel": ("Path Finding", "Mastery"),
        "Creation": ("Conjuring", "Ultimate Creation"),
        "Destruction": ("Burning Bolt", "Terrorism"),
    }

    def allowed():
        offered = " ".join(game.options("Ann", "cast", "spell"))
        return [each for spells in realms.values() for each in spells if each in offered]

    assert (allowed(), "Realm of Travel" in game.refusal("Ann", "cast", spell="Mastery")) == ([], True)
    assert "Omniscience" in game.refusal("Ann", "realm", name="Omniscience")
    game.do("Ann", "realm", name="travel")
    assert "Changing Mindset" in game.refusal("Ann", "realm", name="Creation")
    assert allowed() == list(realms["Travel"])
    for realm in ("Creation", "Destruction"):
        cast(game, "Ann", "Changing Mindset", 150, target=realm)
        game.apply("Ann gains 1000 mana")
        assert allowed() == list(realms[realm])
    assert "Omniscience" in game.refusal("Ann", "cast", spell="Changing Mindset", target="Omniscience")
    game.apply('set Ann\'s realm to "Omniscience"')
    assert len(allowed()) == 6


@pytest.mark.clause("spells.6", "spells.7", "timer.2")
def test_a_barbarian_gains_double_casts_only_a_dear_return_and_past_2000_is_omniscient(game):
    game.do("Ann", "realm", name="Barbarism")
    game.apply("Ann gains 1 Star; Bob gains 1 Star")
    assert "Only a Barbarian" in game.refusal("Bob", "spell.sacrifice")
    game.do("Ann", "spell.sacrifice")
    game.wait(hours=1)
    assert (game.has("Ann", "mana"), game.has("Ann", "Star")) == (102, 0)
    assert "nothing but the Spell of Return" in game.refusal("Ann", "cast", spell="Plane Shift")
    game.apply("Ann goes to the Null Space")
    cast(game, "Ann", "Spell of Return", 200)
    game.apply("set Ann's mana to 1998")
    game.wait(hours=1)
    assert game.ask("Ann's realm") == "Barbarism"
    game.apply("set Ann's mana to 1998.1; Ann keeps up Mana Shield")
    game.wait(hours=1)
    assert (game.ask("Ann's realm"), game.has("Ann", "mana")) == ("Omniscience", Fraction("1999.9"))
    game.wait(hours=1)
    assert game.has("Ann", "mana") == Fraction("2000.2")


@pytest.mark.clause("spells.8")
def test_with_one_player_outside_all_who_can_return_do_and_if_none_can_that_player_wins(game):
    game.apply("Bob gains 100 mana; Cleo gains 150 mana; Dev gains 99 mana; Bob keeps up Mana Shield")
    game.roll(**{"return": [5, 7]})
    game.apply("Bob goes to the Null Space; Cleo goes to the Null Space")
    assert game.where("Bob") == "the Null Space"
    game.apply("Dev goes to the Null Space")
    assert [game.where(who) for who in ("Bob", "Cleo", "Dev")] == ["#5", "#7", "the Null Space"]
    assert (game.everyones("mana"), game.phase) == ([0, 0, 50, 99], Phase.RUNNING)
    game.apply("destroy 5; destroy 7")
    assert (game.phase, "Ann wins, by attrition" in game.latest) == (Phase.ENDED, True)


@pytest.mark.clause("spells.8")
def test_attrition_takes_two_players(boards):
    game = boards("spells", names=["Ann", "Bob"])
    game.do("Bob", "leave")
    game.apply("Ann jumps to 5; destroy 9")
    assert game.phase is Phase.RUNNING


@pytest.mark.clause("spells.12", "spells.2", "spells.11")
def test_dispel_ends_a_spell_with_a_chance_that_its_extra_mana_raises(game, monkeypatch):
    sizes, shield = watch_dice(monkeypatch), {"target": "Bob's Mana Shield"}
    game.apply("Bob keeps up Mana Shield; Cleo keeps up Planar Seal; Ann gains 99 mana")
    for bad in ("-5", "lots"):
        assert bad in game.refusal("Ann", "cast", spell="Dispel", extra=bad, **shield)
    assert choices(game, "Ann", "cast", spell="Dispel") == ["Bob's Mana Shield", "Cleo's Planar Seal"]
    assert choices(game, "Ann", "cast", spell="Dispel", **shield) == ["None", "1 ME", "10 ME", "30 ME"]
    for face, left in ((51, 2), (50, 1)):
        game.roll(dispel=[face])
        cast(game, "Ann", "Dispel", 37.5, extra=7.5, **shield)
        assert len(running(game)) == left
    for face, left in ((26, 1), (25, 0)):
        game.roll(dispel=[face])
        cast(game, "Ann", "Dispel", 85, extra=55, target="Seal")
        assert len(running(game)) == left
    game.apply("Bob keeps up Mana Shield")
    game.roll(dispel=[100])
    cast(game, "Ann", "Dispel", 130, extra=100, **shield)
    assert (running(game), sizes["dispel"], "of 100%" in game.latest) == ([], [100] * 5, True)


@pytest.mark.clause("spells.13", "spells.23")
def test_the_seal_refuses_crossings_shuts_trapdoors_and_lets_the_rest_work_without_the_move(game):
    game.apply("Ann gains 500 mana")
    assert "1 Star; you have 0" in game.refusal("Ann", "cast", spell="Planar Seal")
    game.apply("Ann gains 1 Star")
    cast(game, "Ann", "Planar Seal", 500)
    assert (game.has("Ann", "Star"), upkeep(game, "Ann")) == (0, Fraction("0.9"))
    game.apply("set Bob's square's trapdoors to 1; place Bob on 1M; Bob gains 100 mana; Bob gains 1 Warp Bubble")
    game.apply("place Dev on 9M; Bob gains 1 wound; Cleo gains 1 Ax; Dev gains 1 Ax")
    for action, args in [
        ("cast", {"spell": "Plane Shift"}),
        ("cast", {"spell": "Planar Shove", "target": "Dev"}),
        ("use", {"item": "Warp Bubble"}),
        ("trapdoor.climb", {}),
    ]:
        assert "Planar Seal holds" in game.refusal("Bob", action, **args)
    game.roll(fall=[1], duel=[2, 1], **{"return": [5]})
    game.apply("Cleo jumps to 1; place Dev on 20M")
    game.do("Bob", "wahmbulance")
    assert "Planar Seal holds" in game.latest
    game.do("Dev", "challenge", player="Cleo", kind="Normal")
    game.answer(Cleo="accept")
    assert "Planar Seal holds" in game.latest
    assert (game.where("Bob"), game.where("Cleo"), game.everyones("wounds")) == ("#1 (M)", "#1", [0] * 4)
    game.apply("Bob goes to the Null Space")
    game.do("Bob", "cast", spell="Spell of Return")
    assert (game.where("Bob"), game.everyones("Axes")) == ("#5 (M)", [0, 0, 0, 2])


@pytest.mark.clause("spells.14", "spells.22")
def test_return_is_a_jump_from_the_null_space_to_ones_last_board_and_cure_heals_one_wound(game):
    game.apply("place Ann on 9M; Ann gains 100 mana")
    assert "only from the Null Space" in game.refusal("Ann", "cast", spell="Spell of Return")
    assert "no wound" in game.refusal("Ann", "cast", spell="Cure")
    game.apply("Ann goes to the Null Space; Ann gains 2 wounds")
    game.roll(**{"return": [4]})
    cast(game, "Ann", "Spell of Return", 100)
    cast(game, "Ann", "Cure", 50)
    assert (game.where("Ann"), cash(game)[0], game.has("Ann", "wounds")) == ("#4 (M)", 9, 1)


@pytest.mark.clause("spells.16", "spells.17")
def test_path_finding_gives_one_die_for_one_turn_and_only_one_mastery_runs(game):
    for who in ("Ann", "Bob"):
        game.do(who, "realm", name="Travel")
    cast(game, "Ann", "Path Finding", 200, target="Cleo")
    game.apply("Bob gains 999 mana; place Dev on 1M")
    assert "since their last turn" in game.refusal("Bob", "cast", spell="Path Finding", target="Cleo")
    assert "not on your board" in game.refusal("Bob", "cast", spell="Path Finding", target="Dev")
    for _ in range(2):
        game.turn("Cleo", 1, 1, 2)
    assert game.where("Cleo") == "#7"
    game.do("Bob", "cast", spell="Path Finding", target="Cleo")
    cast(game, "Ann", "Mastery of the Shifting Forest", 700)
    assert "already being kept up" in game.refusal("Bob", "cast", spell="Mastery")
    assert upkeep(game, "Ann") == Fraction("0.9")


@pytest.mark.clause("spells.18", "spells.19")
def test_creation_conjures_a_log_at_a_rising_price_and_trades_its_caster_for_a_square(game):
    game.do("Ann", "realm", name="Creation")
    game.apply("Ann gains 1 Log; Bob gains 2 Logs; put 5 Logs on 9; destroy 7")
    cast(game, "Ann", "Conjuring of Wood", 280)
    cast(game, "Ann", "Ultimate Creation", 500)
    game.apply("place Bob on 7M")
    assert (game.has("Ann", "Logs"), game.where("Ann"), game.ask("count(squares)")) == (2, "the Null Space", 72)


@pytest.mark.clause("spells.20")
def test_burning_bolt_burns_a_tree_on_ones_board_and_is_cheaper_for_each_tree_down_to_free(game):
    game.do("Ann", "realm", name="Destruction")
    game.apply("Ann gains 400 mana")
    for wrong in ("27M", 5):
        assert "not a square of your board with a tree" in game.refusal("Ann", "cast", spell="bolt", target=wrong)
    cast(game, "Ann", "Burning Bolt", 380, target=27)
    assert showing(game, "A tree") == ["27M"]
    game.apply("for each s in squares; plant a tree on s; end")
    game.do("Ann", "cast", spell="Burning Bolt", target=5)
    assert (game.on(5), game.has("Ann", "mana")) == ([], 0)


@pytest.mark.clause("spells.21", "timer.2")
def test_terrorism_destroys_its_square_one_hour_in_200_unless_its_caster_has_left(game, monkeypatch):
    sizes = watch_dice(monkeypatch)
    game.do("Ann", "realm", name="Destruction")
    game.apply("place Ann on 9; Ann gains 2 Stars")
    cast(game, "Ann", "Terrorism", 300)
    game.do("Ann", "walk")
    assert running(game) == []
    cast(game, "Ann", "Terrorism", 300)
    game.roll(terrorism=[2, 1])
    assert (upkeep(game, "Ann"), game.where("Ann"), game.has("Ann", "Stars")) == (Fraction("1.5"), "#10", 0)
    game.wait(hours=1)
    assert (game.where("Ann"), running(game), sizes["terrorism"]) == ("the Null Space", [], [200, 200])
    assert (game.ask("count(squares)"), game.has("Ann", "mana")) == (70, 9)


def test_a_spell_whose_section_is_off_is_unavailable(boards):
    listed = boards("spells").do("Ann", "spell.list")
    assert [
        each for each in ("Plane Shift", "Seal", "Mastery", "Conjuring", "Bolt", "Terror", "Cure") if each in listed
    ] == ["Plane Shift"]
