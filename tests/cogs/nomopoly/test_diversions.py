"""The figures and buttons of Dr Jekyll, Life, fishing, Bingo, rare items, the secret word and the Dweebles."""

from datetime import timedelta

import pytest

from bot.engine.events import Windfalls
from bot.text.markdown import stamp
from cogs.nomopoly.words.rules import vocabulary
from tests.harness.scenes import cash, choices, showing

pytestmark = [pytest.mark.sweep, pytest.mark.corners]

THREE = ("Ann", "Bob", "Cleo")


@pytest.mark.clause("jekyll.7")
def test_a_donor_is_offered_the_least_the_most_and_the_sum_halfway_between(old_world):
    game = old_world("jekyll", settings={"charity.least": "7", "charity.most": "302"})
    game.apply("place Bob on 3")
    assert [game.offered(name, "donate") for name in ("Ann", "Bob")] == [["Donate to Dr Jekyll…"], []]
    assert choices(game, "Ann", "donate") == ["$7", "$154", "$302"]
    assert game.told(lambda: game.press("Ann", "$154")) == "Ann gives Dr Jekyll $154, and he has $1154."


@pytest.mark.clause("jekyll.2", "jekyll.4", "jekyll.5", "jekyll.6")
def test_he_does_his_business_only_at_the_end_of_his_own_turn(old_world):
    game = old_world("jekyll", settings={"potions.cost": "13"})
    game.apply("place Bob on 7; place Cleo on 7; place Dev on 7; place Dr Jekyll on 7; place Dr Jekyll on 4")
    assert (game.ask("hyde at large"), game.on(4)) == (False, ["Dr Jekyll ($1000)"])
    assert "gives a potion to each of Bob, Cleo and Dev, and loses $39." in game.fire("jekyll.turn", jekyll=[1, 2])
    assert "rolls 1 + 2, plus 4 for 1 potion: 7 squares" in game.turn("Bob", 1, 2, 4)
    assert ("potion" in game.turn("Ann", 1, 2), "potion" in game.do("Ann", "roster", only="Bob")) == (False, False)
    game.apply("set jekyll's money to -7")
    assert game.fire("jekyll.turn", jekyll=[1, 2, 4]).endswith("Mr Hyde takes $50 from Bob.")
    assert (game.ask("hyde at large"), game.marks(14)[0].glyph) == (True, "hyde")
    assert "Nobody may donate to Mr Hyde" in game.refusal("Bob", "donate", dollars=5)
    assert "becomes" not in game.decrees("set hyde at large to yes")
    assert "takes" not in game.fire("jekyll.turn", jekyll=[1, 2, 4])
    game.apply("set jekyll's money to 777")
    said = game.fire("jekyll.turn", jekyll=[1, 2])
    assert said.startswith("Mr Hyde, with $777, becomes Dr Jekyll.\n🎩 Dr Jekyll rolls 1 + 2.\n")
    assert said.endswith("Dr Jekyll finds nobody, and loses $50.")
    assert "turns back" not in game.decrees("destroy 24")
    game.fire("jekyll.limbo", **{"return": [20]})
    assert "turns back into Dr Jekyll" in game.decrees("set hyde at large to yes; destroy 20")


@pytest.mark.clause("life.3", "life.5", "life.6")
def test_spare_seeds_all_turn_to_gold_and_life_reports_a_generation_of_births_or_of_deaths(old_world):
    game = old_world("life", "gold")
    game.apply("Ann gains 900 mana; put 1 Log on 20; there is an item Yoyo; put 1 Yoyo on 22")
    assert game.fire("life.generation") == "🌱 Life: 0 born and 2 dead, leaving 0 Seeds."
    assert "No Seed lies on a treeless square" in game.refusal("Ann", "cast", spell="Miracle Grow")
    assert "A second Seed on #8 becomes a Bit of Gold." in game.decrees("put 6 Seeds on 8")
    assert sorted(game.on(8)) == ["1 Seed", "5 Bits of Gold"]
    assert "second Seed" not in game.decrees("put 1 Seed on 9; put 1 Seed on 16; put 1 Log on 3")
    assert game.fire("life.generation") == "🌱 Life: 1 born and 0 dead, leaving 4 Seeds."
    game.apply("plant a tree on 3; plant a tree on 5")
    assert "That shakes down 3 Seeds on board A." in game.says("Ann", "cast", spell="Germinate")
    game.apply("place Ann on 1M; fell the tree on 36M")
    assert "Your board has no tree" in game.refusal("Ann", "cast", spell="Germinate")


@pytest.mark.clause("life.3")
def test_life_starts_from_nothing_if_no_neighbours_are_needed_for_a_birth(world):
    game = world("life")
    game.fire("life.generation")
    game.apply("change life.births to 0")
    assert game.fire("life.generation") == "🌱 Life: 72 born and 0 dead, leaving 72 Seeds."


def test_a_random_player_is_sometimes_given_seeds_or_a_trip_to_the_fishing_hole(world):
    game = world("life", "pastimes")
    game.apply("set fishing hole number to 9")
    gifts = game.look(lambda state: state.hooks.ask(Windfalls(game.player(state, "Bob"))))
    assert (sum("1 Seed on" in each for each in gifts), gifts.count('"Bob" jumps to 9A')) == (2, 1)


@pytest.mark.clause("pastimes.1", "pastimes.8")
def test_each_amount_of_bait_has_a_button_and_the_chance_stops_at_the_best(old_world):
    game = old_world("pastimes", settings={"fishing.most_bait": "3", "fishing.bait": "13", "fishing.rod": "207"})
    game.apply("set fishing hole number to 9; place Ann on 9")
    assert (game.offered("Bob", "fish"), game.offered("Ann", "fish")) == (
        [],
        ["Fish, $207", "Fish with 1 Good Bait, $220", "Fish with 2 Good Bait, $233", "Fish with 3 Good Bait, $246"],
    )
    game.roll(fishing=[91, 50])
    assert game.says("Ann", "fish", bait=3) == "🎣 Ann pays $246 to fish with 3 Good Bait, and catches nothing."
    assert game.says("Ann", "fish") == "🎣 Ann pays $207 to fish, catches a fish, and sells it for $400."
    assert cash(game)[0] == 400 - 246 - 207


@pytest.mark.clause("pastimes.2", "pastimes.3")
def test_only_leaving_the_hole_after_fishing_starts_a_strop_and_only_the_hole_is_dangerous(old_world):
    game = old_world("pastimes", "axes", settings={"strop.wounds": "3"})
    game.apply("set fishing hole number to 9; for each p in players; p is placed on 9; end")
    for name in THREE:
        game.do(name, "fish")
    assert "strop" not in game.decrees("set fishing hole number to 5; Ann jumps to 7; set fishing hole number to 9")
    assert [game.ask(f"{name}'s has fished") for name in THREE] == [False, True, True]
    assert "flies into a strop, for 3 days." in game.says("Bob", "walk")
    game.apply("Ann jumps to 8")
    assert (game.everyones("wounds"), game.ask("Cleo's has fished")) == ([0, 0, 3, 3], False)
    game.apply("set Ann's has fished to yes; Ann goes to the Null Space")
    assert game.ask("Ann's has fished") is False


@pytest.mark.clause("pastimes.6", "pastimes.7")
def test_bingo_prompts_only_the_player_who_has_the_pattern(old_world):
    game = old_world("pastimes", dice={"bingo": [1] * 100})
    assert list(game.options("Ann", "world.bingo", "shape")) == ["line", "diagonal", "four corners", "full house"]
    game.do("Ann", "world.bingo", shape="A1 E5", reason="A test")
    game.roll(bingo=[1] * 50)
    game.apply("Bob gains 2 Bingo Cards; Cleo loses 1 Bingo Card")
    assert "Bob marks #25 on 3 Bingo Cards." in game.decrees("Bob jumps to 25")
    assert "marks" not in game.decrees("Bob jumps to 25; Bob jumps to 26")
    assert "You have the Bingo pattern" not in game.do("Bob", "todo")
    game.apply("Bob jumps to 1")
    assert "Call it with `/bingo call`" in game.do("Bob", "me")
    assert [game.offered(name, "bingo.call", "bingo.cards") for name in THREE] == [["My Bingo Cards"], ["BINGO!"], []]
    seen = []
    for name in ("Ann", "Bob"):
        game.do(name, "bingo.cards")
        assert "!." not in game.last[0].picture.alt
        seen.append((game.last[0].buttons[0].tone, game.last[0].picture.alt.count("BINGO!")))
    assert seen == [("plain", 0), ("good", 3)]
    assert "No card of yours has the cells A1 E5" in game.refusal("Ann", "bingo.call")
    game.apply("there is an item Yoyo; Bob gains 1 Yoyo")
    assert game.says("Bob", "bingo.call") == "🎱 Bob calls BINGO! As announced, the prize for the cells A1 E5 is $1000."
    game.do("Eve", "join")
    assert (game.everyones("Bingo Card"), game.has("Bob", "Yoyo")) == ([0] * 5, 1)
    game.wait(hours=5)
    game.apply("add a square")
    assert game.due_in("pastimes.next_game") == timedelta(hours=19)
    said = game.says("Ann", "world.bingo", opens_at="in 3 hours", reason="A test")
    assert f"The next game opens {stamp(game.now + timedelta(hours=3))}" in said


@pytest.mark.clause("pastimes.5")
def test_a_term_of_bingo_that_the_admin_leaves_out_stays_as_it_was(old_world):
    game, pony = old_world("pastimes", start=False), "a pony" + "!" * 194

    def terms(**args):
        return game.says("Ann", "world.bingo", reason="A test", **args)

    assert "only between games" in game.refusal("Ann", "world.bingo", opens_at="now", reason="A test")
    game.do("Ann", "start")
    assert game.due_in("pastimes.next_game") is None
    assert "200 characters" in game.refusal("Ann", "world.bingo", prize=f"{pony}!", reason="A test")
    assert f"a row, column or diagonal is “{pony}”" in terms(prize=pony)
    said = terms(shape="diagonal")
    assert (f"a diagonal is “{pony}”" in said, "by hand" in said, "next game" in said) == (True, False, False)
    said = terms(prize="$13 and 7 Warp Bubbles")
    assert ("a diagonal is $13 and 7 Warp Bubbles" in said, "by hand" in said) == (True, False)
    assert "a diagonal is “zebra rides”" in terms(prize="zebra rides")
    assert "a diagonal is $1000" in terms(prize="Usual")
    for shape in ("A1 F6", ","):
        assert "is no pattern" in game.refusal("Ann", "world.bingo", shape=shape, reason="A test")


def test_six_bingo_cards_are_all_drawn_in_three_rows(world):
    game = world("pastimes", names=["Ann"])
    game.apply("Ann gains 5 Bingo Cards")
    assert "nearest" not in game.do("Ann", "bingo.cards")
    headings = [list(shape[1]) for shape in game.last[0].picture.shapes if shape[0] == "text" and shape[3] == 40]
    assert headings == [[x, y] for y in (34, 634, 1234) for x in (26, 576)]


@pytest.mark.clause("rares.7", "rares.9", "rares.10", "rares.12", "rares.15")
def test_a_rare_item_offers_the_targets_that_it_can_reach_and_works_by_its_settings(old_world):
    game = old_world("rares", "spells", settings={"clogs.dice": "3", "roller_skates.dice": "2", "turns.dice": "4"})
    game.apply("place Ann on 4; Ann gains 1 Jetpack; Bob gains 1 Retro Watch; Cleo gains 1 Clogs")
    assert choices(game, "Ann", "use", item="Jetpack") == ["#3", "#3 (M)", "#2", "#2 (M)"]
    assert "rolls 1 (dice: 3 fewer for Clogs)" in game.turn("Cleo", 1)
    assert choices(game, "Bob", "use", item="Retro Watch") == ["Cleo"]
    game.apply("Dev gains 1 Stopwatch")
    assert choices(game, "Dev", "use", item="Stopwatch") == ["Ann", "Bob", "Cleo", "Dev"]
    assert (
        game.use("Dev", "Mana Watch", target="Ann") == "⌚ Dev's Mana Watch multiplies Ann's next 12 mana gains by 2."
    )
    game.apply("set Bob's doubled mana gains to 0.5; set Cleo's doubled mana gains to -3")
    game.fire("spells.hourly")
    assert (game.everyones("mana"), game.ask("Bob's doubled mana gains")) == ([2, 2, 1, 1], 0)


@pytest.mark.clause("rares.2")
def test_whoever_gathered_rare_items_while_it_was_allowed_keeps_one_of_the_newest(old_world):
    game = old_world("rares")
    assert "replaces" not in game.decrees("Dev gains 1 Coin; Dev gains 3 Warp Bubbles")
    assert "That replaces Dev's Coin." in game.decrees("Dev gains 5 Clogs")
    game.repeal("rares.only_one")
    game.apply("Bob gains 3 Coins; Bob gains 1 Clogs; Bob gains 7 Jetpacks; Ann gains 1 Coin; Cleo gains 1 Clogs")
    game.apply(f"restore rule {game.rule_number('rares.only_one')}")
    assert [game.everyones(each) for each in ("Coin", "Clogs", "Jetpack", "Warp Bubble")] == [
        *([1, 0, 0, 0], [0, 0, 1, 1], [0, 1, 0, 0], [0, 0, 0, 3])
    ]


@pytest.mark.clause("words.5", "words.6")
def test_the_prize_is_for_a_proposal_that_passes_with_at_most_so_many_guesses(old_world):
    game = old_world("words", names=["Ann"], settings={"word.most_guesses": "3", "word.prize": "307"})

    def outcome(guesses, vote):
        game.do("Ann", "world.word", word="zyzzyva", reason="A test")
        number = game.propose("Ann", " ".join(["Zyzzyva", *vocabulary()[:guesses]]) + ".")
        said = game.told(lambda: (game.vote(number, Ann=vote), game.wait_for_result(number)))
        return said.partition("held the secret word, “zyzzyva”. ")[2].partition("A new word")[0]

    assert [outcome(3, "yes"), outcome(4, "yes"), outcome(2, "no")] == [
        *("Ann gains $307. ", "It guessed too many words to earn anything. ", "")
    ]
    assert cash(game) == [307]


@pytest.mark.clause("words.1", "words.3", "words.4")
def test_an_admins_word_and_hints_have_limits_and_hints_stay_with_those_who_stay(old_world):
    game = old_world("words", "paint")
    assert "30 characters" in game.refusal("Ann", "world.word", word="z" * 31, reason="A test")
    assert "2,000 characters" in game.refusal("Ann", "world.word", word="zebu", hints="h" * 2001, reason="A test")
    game.do("Ann", "world.word", word="z" * 30, hints="h" * 2000, reason="A test")
    game.do("Ann", "world.word", word="zebu", hints="zoo animal; ; ox", reason="A test")
    assert "Silver: Bob gets hint 2 to the secret word." in game.decrees("Bob jumps to 3; Bob jumps to 3")
    game.apply("Dev jumps to 3; Cleo goes to the Null Space")
    assert [game.offered(name, "hints") for name in ("Ann", "Bob")] == [[], ["My hints"]]
    assert "Null Space" in game.refusal("Bob", "trade", player="Cleo", give="Hint 1", get="$1")
    game.do("Dev", "leave", sure=True)
    assert "Hint 1. zoo animal\nHint 2. ox\nA proposal that holds the word and passes earns $1000." in game.do(
        "Bob", "hints"
    )


@pytest.mark.clause("dweebles.3", "dweebles.4", "dweebles.5")
def test_a_dweeble_is_drawn_in_its_colour_and_rules_hear_only_of_those_that_players_squash(old_world):
    game = old_world("dweebles", "robot", "transit")
    game.apply('when a player squashes a dweeble; announce "Splat: {player} on {square}."; end')
    game.apply("place Ann on 20; place Bob on 22; paint 20 green; paint 22 green")
    game.apply("a yellow Dweeble appears on 20; a green Dweeble appears on 22")
    assert [(each.letters, each.tint != "white") for each in game.marks(20) + game.marks(22)] == [
        *(("Y", True), ("G", True))
    ]
    assert [game.offered(name, "squash") for name in THREE] == [["Squash the Dweeble"], [], []]
    said = game.says("Ann", "squash")
    assert said.startswith("Ann squashes Yellow Dweeble 1, which paints #20 yellow.")
    assert "Splat: Ann on #20." in said
    said = game.decrees("place the Robot on 3; a green Dweeble appears on 3")
    assert ("The A-train squashes Green Dweeble 1" in said, "Splat" in said) == (True, False)


@pytest.mark.clause("dweebles.6", "dweebles.7")
def test_hyde_ignores_a_dweeble_of_any_colour_and_a_dweeble_recruits_every_twin_that_it_meets(old_world):
    game = old_world("dweebles", "jekyll", "gangs").disband()
    game.apply("place Dr Jekyll on 20; set hyde at large to yes")
    game.apply("a yellow Dweeble appears on 20; a blue Dweeble appears on 20; an uncolored Dweeble appears on 21")
    assert game.where("Mr Hyde") == "#20"
    game.put_twins(Ann="10M", Bob="10M", Cleo="11M")
    game.apply("a green Dweeble appears on 10M; place Dev on 10M")
    assert [game.gang(name) for name in game.roster()] == ["green", "green", None, None]
    assert "Mr Hyde meets an uncolored Dweeble." in game.decrees("place Mr Hyde on 21")
    assert showing(game, "Uncolored Dweeble") == []
