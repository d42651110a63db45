"""What a spell costs and says when its figures are awkward, and whom it leaves alone."""

from collections import Counter
from fractions import Fraction

import pytest

from bot.engine.events import Openings, Windfalls
from bot.service import read_only
from models.nomopoly import Enchantment
from tests.harness.scenes import choices
from tests.harness.table import FOUR

pytestmark = [pytest.mark.sweep, pytest.mark.corners]


def cast(game, who, spell, **args):
    return game.told(lambda: game.do(who, "cast", spell=spell, **args))


def study(game, **realms):
    game.apply("; ".join(f'set {name}\'s realm to "{realm}"' for name, realm in realms.items()))


def kept_up(game):
    return [line.removeprefix("✨ ") for line in game.do("Ann", "status").splitlines() if "keeps up" in line]


def openings(game, who, action):
    found = game.look(lambda state: state.hooks.ask(Openings(game.player(state, who))))
    return [button.label for button in found if button.action == action]


@pytest.mark.clause("spells.1", "spells.2")
def test_a_shortfall_of_mana_is_timed_in_whole_gains_unless_it_would_take_ten_thousand(world):
    game = world("spells", settings={"mana.interval": "7 hours", "mana.gain": "0.3", "plane_shift.cost": "13"})

    def why():
        return game.reload().refusal("Ann", "cast", spell="Plane Shift")

    game.apply("set Ann's mana to 12.3")
    assert why() == "Plane Shift costs 13 ME; you have 12.3 ME, enough in 21 hours."
    game.apply("change mana.interval to 24 hours; change plane_shift.cost to 3012")
    assert why().endswith("you have 12.3 ME, enough in 9999 days.")
    game.apply("set Ann's mana to 12")
    assert why().endswith("you have 12 ME.")
    game.apply("change plane_shift.cost to 13; change mana_shield.upkeep to 0.3; Ann keeps up Mana Shield")
    assert game.refusal("Ann", "cast", spell="Planar Shove", target="Bob").endswith("you have 12 ME.")
    game.apply("end Ann's Mana Shield")
    game.repeal("spells.mana")
    assert why().endswith("you have 12 ME.")


def test_a_players_spell_may_cost_other_things_or_nothing_and_only_mana_comes_with_time(world):
    game = world("spells", "forest")
    game.apply("""
        spell "Kindle"; cost: 3 Logs; when cast; player gains 7 money; end; end
        spell "Bribe"; about: Buy a friend; cost: 10007 money; realm: Travel; when cast; target gains 1 money; end; end
        spell "Sigh"; when cast; player gains 1 money; end; end
        item "Cake"; cost: 2 money; when used; player gains 1 money; end; end
    """)
    rule = game.book()[-1]
    listed = game.do("Ann", "spell.list")
    assert listed.split("\n")[1:4] == [
        *(f"Kindle, 3 Logs: see rule {rule}.", "Bribe, $10007, Travel: Buy a friend."),
        f"Sigh, nothing: see rule {rule}.",
    ]
    assert "Cake" not in listed
    assert game.refusal("Ann", "cast", spell="Kindle") == "Kindle costs 3 Logs; you have 0."
    assert "Bribe takes the Realm of Travel" in game.refusal("Ann", "cast", spell="Bribe", target="Bob")
    study(game, Ann="Travel")
    assert game.refusal("Ann", "cast", spell="Bribe", target="Bob") == "Bribe costs $10007; you have $10000."
    game.apply("Ann gains 7 Logs")
    assert cast(game, "Ann", "Kindle").startswith("✨ Ann casts Kindle, for 3 Logs.")
    assert f"for 3 Logs (rule {rule})." in game.latest
    assert (game.has("Ann", "Logs"), game.has("Ann", "money"), kept_up(game)) == (4, 10007, [])
    assert cast(game, "Ann", "Sigh").startswith("✨ Ann casts Sigh, for nothing.")


@pytest.mark.clause("spells.11")
def test_a_shield_stops_a_players_spell_that_has_no_target_but_its_caster(world):
    game = world("spells")
    game.apply("""
        spell "Wish"; when cast; player gains 3 money; end; end
        spell "Gift"; when cast; target gains 7 money; end; end
        Bob keeps up Mana Shield
    """)
    assert "Bob is behind a Mana Shield" in game.refusal("Bob", "cast", spell="Wish")
    assert "Bob is behind a Mana Shield" in game.refusal("Ann", "cast", spell="Gift", target="Bob")
    assert openings(game, "Bob", "cast") == ["Cast Gift, nothing"]
    assert cast(game, "Bob", "Gift", target="Cleo").startswith("✨ Bob casts Gift on Cleo, for nothing.")
    game.do("Ann", "cast", spell="Wish")
    assert game.everyones("money") == [10003, 10000, 10007, 10000]
    game.apply("Ann goes to the Null Space")
    assert game.refusal("Ann", "cast", spell="Wish") == "In the Null Space, only the Spell of Return can be cast."


def test_a_players_spell_that_runs_out_of_steps_gives_its_cost_back_and_is_no_longer_offered(world):
    game = world("spells")
    loops = "for each x in squares; for each y in squares; for each z in squares"
    game.apply(f"""
        spell "Ponder"; cost: 7 mana and 13 money; when cast; {loops}
        if z's number = 0; player wins; end; end; end; end; end; end
        Bob gains 10 mana
    """)
    assert "The spell fails, and Bob gets its cost back." in cast(game, "Bob", "Ponder")
    assert (game.has("Bob", "mana"), game.has("Bob", "money")) == (10, 10000)
    assert "Ponder" not in game.do("Bob", "spell.list")


def test_the_builder_of_a_spell_suggests_round_costs(world):
    game = world("spells")
    game.do("Bob", "propose", build="spell")
    game.submit("Bob", game.press("Bob", "Type it…"), choice="Boon")
    assert [each.label for each in game.last[0].menu.choices] == [
        *("Leave it out", "10 mana", "25 mana", "50 mana", "75 mana", "100 mana", "200 mana", "400 mana")
    ]


@pytest.mark.clause("spells.13", "spells.18", "spells.20", "spells.22")
def test_each_spell_is_listed_and_charged_at_its_own_figures(world):
    figures = {"conjuring.cost": "13", "conjuring.per_log": "7", "burning_bolt.cost": "41", "cure.wounds": "3"}
    game = world("spells", "axes", "shops", settings=figures | {"planar_seal.stars": "3", "cure.cost": "0"})
    assert {
        "Planar Seal, 500 ME and 3 Stars, upkeep 0.9 ME: nothing crosses between the boards.",
        "Conjuring of Wood, 13 ME (varies), Creation: gain a Log.",
        "Path Finding, 200 ME, Travel: a player's next turn has more dice.",
        "Cure, nothing: heal yourself.",
    } <= set(game.do("Ann", "spell.list").split("\n"))
    study(game, Ann="Omniscience")
    game.apply("Ann gains 600 mana; Ann gains 2 Logs; Dev gains 3 Logs; Ann gains 4 wounds; plant a tree on 9M")
    assert cast(game, "Ann", "Conjuring") == "✨ Ann casts Conjuring of Wood, for 48 ME.\nAnn gains a Log."
    assert cast(game, "Ann", "Cure") == "✨ Ann casts Cure, for nothing.\nAnn has 1 wound left."
    assert cast(game, "Ann", "Bolt", target=36).startswith(
        "✨ Ann casts Burning Bolt, for 11 ME.\n🔥 The tree on #36 burns down."
    )
    assert game.refusal("Ann", "cast", spell="Bolt", target="9M") == "Your board has no tree."
    game.apply("Ann gains 4 Stars")
    assert cast(game, "Ann", "Planar Seal") == "✨ Ann casts Planar Seal, for 500 ME and 3 Stars."
    assert (game.has("Ann", "mana"), game.has("Ann", "Stars"), game.has("Ann", "Logs")) == (41, 1, 3)


@pytest.mark.clause("spells.2", "spells.10", "spells.16")
def test_the_targets_suggested_follow_the_spell_that_is_typed(old_world):
    game = old_world("spells")
    study(game, Bob="Travel")
    game.apply("Bob gains 999 mana; place Dev on 5M")

    def suggested(**typed):
        found = read_only.suggest(game.store, game.place, game.person("Bob"), game.now, "cast", "target", "", typed)
        return [each.label for each in found]

    assert suggested() == list(FOUR)
    assert (suggested(spell="Planar Shove"), suggested(spell="Plane Shift")) == (["Ann", "Cleo"], [])
    assert suggested(spell="Changing Mindset") == ["Travel", "Creation", "Destruction", "Barbarism"]
    assert cast(game, "Bob", "Path Finding", target="Ann") == "✨ Bob casts Path Finding on Ann, for 200 ME."
    assert suggested(spell="Path Finding") == ["Bob", "Cleo"]
    assert "Path Finding adds 1 die to your next turn." in game.do("Ann", "me")
    assert ("Path Finding" in game.do("Cleo", "me"), game.do("Ann", "roster").count("Path Finding")) == (False, 1)
    for dice in (0, 3):
        game.apply(f"change path_finding.dice to {dice}")
        assert f"Path Finding adds {dice} dice" in game.do("Ann", "me")
    assert cast(game, "Bob", "Shove", target="Cleo") == (
        "✨ Bob casts Planar Shove on Cleo, for 100 ME.\nCleo jumps to #1 (M)."
    )


@pytest.mark.clause("spells.12")
def test_dispel_offers_the_extras_that_are_affordable_and_works_out_its_odds_to_a_tenth(world):
    figures = {"dispel.cost": "7", "dispel.strength": "13", "dispel.per_extra": "3", "dispel.resistance": "71"}
    game = world("spells", settings=figures)
    game.apply("Bob gains 307 mana")
    assert game.refusal("Bob", "cast", spell="Dispel") == "No spell is running."
    game.apply("Cleo keeps up Mana Shield")
    aim = {"spell": "Dispel", "target": "Shield"}
    assert choices(game, "Bob", "cast", **aim) == ["None", "1 ME", "10 ME", "30 ME", "100 ME", "300 ME"]
    for extra in ("-0.5", "0.0000000000001", "1/8192"):
        assert "must be a decimal, 0 or more" in game.refusal("Bob", "cast", **aim, extra=extra)
    for extra, cost, percent in (("0", 7, "12.9"), ("5", 12, "27.7"), ("29", 36, "99")):
        game.roll(dispel=[101])
        assert cast(game, "Bob", **aim, extra=extra) == (
            f"✨ Bob casts Dispel, for {cost} ME.\nCleo's Mana Shield holds, against a chance of {percent}%."
        )
    game.roll(dispel=[10**15])
    game.do("Bob", "cast", **aim, extra="1/4096")
    assert game.has("Bob", "mana") == 245 - Fraction(1, 4096)
    game.roll(dispel=[1])
    assert cast(game, "Bob", **aim, extra=0).endswith("Cleo's Mana Shield ends: it is dispelled, at a chance of 12.9%.")


@pytest.mark.clause("spells.12", "robot.35")
def test_all_the_extra_mana_is_as_many_whole_points_as_the_caster_can_pay_for(world):
    game = world("spells", "robot", settings={"dispel.cost": "7", "magic_book.factor": "0.3"})
    game.apply("Cleo keeps up Mana Shield; Bob gains 1 Magic Book; Bob gains 5.2 mana")

    def dispel():
        game.roll(dispel=[1000])
        return cast(game, "Bob", "Dispel", target="Shield", extra="all")

    # The plain cost is 2.1, and each of 10 more points costs 0.3.
    assert dispel() == "✨ Bob casts Dispel, for 5.1 ME.\nCleo's Mana Shield holds, against a chance of 55.6%."
    game.apply("change dispel.cost to 0; set Bob's mana to 1")
    assert dispel() == "✨ Bob casts Dispel, for 0.9 ME.\nCleo's Mana Shield holds, against a chance of 40%."
    game.apply("change magic_book.factor to 0; set Bob's mana to 7")
    assert dispel() == "✨ Bob casts Dispel, for nothing.\nCleo's Mana Shield holds, against a chance of 48.9%."


@pytest.mark.clause("spells.1", "spells.6", "spells.7")
def test_only_barbarians_and_the_omniscient_gain_at_another_rate_and_no_gain_is_a_loss(old_world):
    figures = {"mana.gain": "7", "barbarism.bonus": "13", "barbarism.omniscience_cost": "3"}
    game = old_world("spells", settings=figures | {"barbarism.omniscience": "39"})
    study(game, Ann="Barbarism", Bob="Omniscience", Cleo="Travel")
    assert game.reload().fire("spells.hourly") == ""
    assert game.everyones("mana") == [20, 4, 7, 7]
    game.apply("change barbarism.omniscience_cost to 11; Cleo gains 50 mana; Dev gains 50 mana")
    assert game.reload().fire("spells.hourly") == "✨ Ann attains Omniscience."
    assert game.everyones("mana") == [40, 4, 64, 64]


@pytest.mark.clause("spells.6")
def test_a_barbarian_destroys_one_star_at_a_time_and_alone_pays_more_to_return(world):
    figures = {"barbarism.star": "37", "barbarism.return_factor": "3", "spell_of_return.cost": "7"}
    game = world("spells", "shops", settings=figures)
    study(game, Ann="Barbarism", Bob="Travel", Dev="Barbarism")
    game.apply("Ann gains 3 Stars; Bob gains 1 Star; Cleo gains 1 Star; Bob gains 9 mana; Cleo gains 9 mana")
    game.reload()
    assert [openings(game, name, "spell.sacrifice") for name in FOUR] == [["Destroy a Star for 37 ME"], [], [], []]
    for name in ("Bob", "Cleo"):
        assert "Only a Barbarian" in game.refusal(name, "spell.sacrifice")
    assert "costs 1 Star" in game.refusal("Dev", "spell.sacrifice")
    assert game.told(lambda: game.do("Ann", "spell.sacrifice")) == "Ann destroys a Star, for 37 ME."
    assert (game.has("Ann", "Stars"), game.has("Ann", "mana")) == (2, 37)
    for name, cost in {"Ann": 21, "Bob": 7, "Cleo": 7}.items():
        game.apply(f"{name} goes to the Null Space")
        assert f"{name} casts Spell of Return, for {cost} ME." in cast(game.reload(), name, "Spell of Return")


@pytest.mark.clause("spells.5", "spells.15")
def test_a_realm_is_asked_of_those_on_the_boards_who_have_none_and_changes_to_any_other(world):
    game = world("spells")
    assert game.told(lambda: game.do("Ann", "realm", name="Destruction")) == "Ann takes up Destruction."
    game.apply("Cleo goes to the Null Space; Ann gains 300 mana")
    assert ["Choose your Realm" in game.do(name, "todo") for name in FOUR] == [False, True, False, True]
    assert openings(game, "Ann", "realm") == []
    assert openings(game, "Bob", "realm") == [
        *("Study Travel…", "Study Creation…", "Study Destruction…", "Study Barbarism…")
    ]
    assert ("Your Realm is" in game.do("Bob", "me"), "You keep up" in game.do("Bob", "me")) == (False, False)
    assert "already Destruction" in game.reload().refusal("Ann", "cast", spell="Mindset", target="Destruction")
    for realm in ("Travel", "Creation"):
        assert cast(game, "Ann", "Mindset", target=realm) == (
            f"✨ Ann casts Changing Mindset, for 150 ME.\nAnn takes up {realm}."
        )


@pytest.mark.clause("spells.5", "spells.6")
def test_the_limits_of_a_realm_go_with_the_rules_that_set_them(world):
    game = world("spells", settings={"barbarism.bonus": "7"})
    study(game, Bob="Barbarism")
    game.apply("Bob gains 500 mana")

    def warning(realm):
        return game.refusal("Ann", "realm", name=realm, ask=True)

    assert warning("Barbarism").startswith("A Barbarian gains 7 ME more each time")
    game.repeal("spells.barbarism")
    assert warning("Barbarism").startswith("Barbarism allows its own spells")
    game.do("Bob", "cast", spell="Plane Shift")
    game.repeal("spells.mindset")
    assert warning("Travel").endswith("You choose once. You won't be able to cast your way out of it.")
    assert "takes the Realm of Travel" in game.refusal("Bob", "cast", spell="Path Finding", target="Bob")
    game.repeal("spells.realms")
    game.do("Bob", "cast", spell="Path Finding", target="Bob")
    assert (game.has("Bob", "mana"), "Your Realm" in game.do("Bob", "me")) == (250, False)


@pytest.mark.clause("spells.3", "spells.4")
def test_each_caster_pays_for_and_ends_only_their_own_spells(old_world):
    game = old_world("spells", "forest", "shops", settings={"mana_shield.upkeep": "7", "mastery.upkeep": "3"})
    assert game.told(lambda: game.apply("Bob keeps up Mastery")).endswith(
        "✨ Bob now keeps up Mastery of the Shifting Forest."
    )
    game.apply("for each p in players; p keeps up Mana Shield; end")
    game.apply("Ann gains 13 mana; Bob gains 8 mana; Cleo gains 6 mana; Dev gains 20 mana")
    assert game.reload().fire("spells.hourly") == "Bob's Mana Shield ends: there is no mana for its upkeep."
    assert (game.everyones("mana"), game.thrown("upkeep")) == ([7, 6, 0, 14], [1])
    assert openings(game, "Bob", "spell.cancel") == ["Cancel Mastery of the Shifting Forest"]
    assert "already keep up Mana Shield" in game.reload().refusal("Cleo", "cast", spell="Mana Shield")
    assert game.told(lambda: game.do("Cleo", "spell.cancel", spell="shield")) == (
        "Cleo's Mana Shield ends: it is cancelled."
    )
    assert "Dev's Mana Shield ends: it is called off." in game.told(lambda: game.apply("end Dev's Mana Shield"))
    assert "Only one Mastery may run" in game.bad("Dev keeps up Mastery")
    assert "at most 60 characters" in game.bad(f'Dev keeps up "{"z" * 61}"')
    assert "no spell called" in game.bad(f'Dev keeps up "{"z" * 60}"')
    game.apply("Dev goes to the Null Space; Dev keeps up Planar Seal")
    game.do("Bob", "leave", sure=True)
    assert kept_up(game) == ["Ann keeps up Mana Shield.", "Dev keeps up Planar Seal."]
    game.repeal("spells.mana_shield")
    assert game.look(lambda state: [each.spell for each in state.state.all(Enchantment)]) == ["spells.planar_seal"]


@pytest.mark.clause("spells.17", "board.28")
def test_under_mastery_a_tree_is_cheap_for_its_caster_and_dear_for_those_seated_on_either_side(old_world):
    game = old_world("spells", "forest", settings={"mastery.others_step": "3"})
    game.apply("plant a tree on 2; plant a tree on 3; Bob keeps up Mastery")
    for name in ("Ann", "Bob", "Cleo"):
        game.reload().turn(name, 3, 4)
    assert [game.where(name) for name in ("Ann", "Bob", "Cleo")] == ["#4", "#9", "#4"]


@pytest.mark.clause("spells.21")
def test_terrorism_ends_only_when_its_own_caster_leaves_or_its_square_goes(old_world):
    game = old_world("spells", "shops", "gangs")
    game.apply("for each p in players; p is placed on 9; end; Bob keeps up Terrorism; Bob gains 9 mana")
    game.put_twins(Bob="9M")
    game.reload().apply("place Ann on 12; place Cleo on 14; place Bob's twin on 20M")
    assert kept_up(game) == ["Bob keeps up Terrorism."]
    assert "Bob's Terrorism ends: its caster has left the square." in game.reload().told(lambda: game.do("Bob", "walk"))
    game.apply("Bob keeps up Terrorism")
    story = game.reload().fire("spells.hourly", terrorism=[1])
    assert story.startswith("Bob's Terrorism strikes.\n💥 #10 and #10 (M) are destroyed.")
    assert "Bob's Terrorism ends: its square is gone." in story


@pytest.mark.clause("spells.14")
def test_only_a_player_in_the_null_space_is_told_the_way_out_and_reminded_once_it_is_affordable(world):
    game = world("spells")
    game.apply("Ann gains 100 mana; Bob gains 100 mana; Bob goes to the Null Space; Cleo goes to the Null Space")
    assert "A spell leads" not in game.do("Ann", "me")
    assert "A spell leads out of the Null Space. You can cast it now." in game.do("Bob", "me")
    assert "A spell leads out of the Null Space. Spell of Return costs 100 ME; you have 0" in game.do("Cleo", "me")
    assert ["You can leave the Null Space." in game.do(name, "todo") for name in FOUR] == [False, True, False, False]
    assert "You return from" not in game.do("Cleo", "me")


@pytest.mark.parametrize("rule", ["mana", "casting", "spell_of_return"])
def test_exile_ends_with_time_once_a_rule_that_the_spell_of_return_needs_is_repealed(world, rule):
    game = world("spells")
    game.repeal(f"spells.{rule}")
    game.apply("Bob goes to the Null Space")
    assert "You return from the Null Space" in game.do("Bob", "me")


@pytest.mark.clause("spells.8")
def test_with_nobody_on_the_boards_the_first_to_return_wins_by_attrition(world):
    game = world("spells", names=["Ann", "Bob"])
    game.apply("Bob gains 100 mana; place Ann on 9; place Bob on 9")
    game.apply("destroy 9")
    assert (game.phase, game.where("Bob"), game.has("Bob", "mana")) == ("running", "the Null Space", 100)
    assert "🏆 Bob wins, by attrition." in cast(game, "Bob", "Spell of Return")


@pytest.mark.clause("spells.8")
def test_nobody_pays_to_return_after_an_earlier_return_has_won_the_game(world):
    game = world("spells", names=["Ann", "Bob", "Cleo"])
    game.apply("Bob gains 107 mana; Cleo gains 113 mana; place Bob on 9; place Cleo on 9")
    game.apply("when a player lands; player wins; end")
    story = game.told(lambda: game.apply("destroy 9"))
    assert ("✨ Bob casts Spell of Return automatically, for 100 ME." in story, "Bob wins" in story) == (True, True)
    assert (game.everyones("mana"), game.where("Cleo")) == ([0, 7, 113], "the Null Space")


@pytest.mark.clause("spells.8")
def test_there_is_no_attrition_without_the_spell_of_return(world):
    game = world("spells", names=["Ann", "Bob"])
    game.repeal("spells.spell_of_return")
    game.apply("Bob goes to the Null Space")
    assert game.phase == "running"


def test_random_players_are_given_only_the_stars_papers_and_notes_that_are_in_play(world):
    def gifts(game):
        found = Counter(game.look(lambda state: state.hooks.ask(Windfalls(game.player(state, "Bob")))))
        papers = '"Bob" gains 16 Papers; "Bob" jumps to robot\'s square'
        return [found[each] for each in ('"Bob" gains 1 Star', papers, '"Bob" gains 4000 MM')]

    assert gifts(world("spells")) == [0, 0, 0]
    game = world("spells", "robot", "forest", "shops")
    assert gifts(game) == [4, 3, 2]
    game.apply("place Robot on 9; destroy 9")
    assert gifts(game) == [4, 0, 2]
