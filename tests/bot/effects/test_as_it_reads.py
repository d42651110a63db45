"""Holdings, inputs and expressions do what they read as, or are refused with the way to say it."""

import pytest

from tests.harness.effects import RECIPES

KARMA = 'enact "Karma." as rule {}; each player has karma, starting at 10'
SHIPS = 'kind "Ship"; has name, which is text; end; create a Ship for Ann; set ship\'s name to "{}"'


def as_released(table, number, effects):
    def store(game):
        version = game.law.version(game.law.find(str(number)))
        version.effects, version.names = effects, {}

    table.change(store)
    table.restart()


def test_someone_who_joins_while_a_quantity_is_repealed_starts_with_it_once_it_is_restored(table):
    table.apply(KARMA.format(50))
    table.apply("Ann loses 10 karma; Bob gains 1 karma; repeal rule 50")
    table.do("Eve", "join")
    table.apply("restore rule 50; Eve gains 2 karma")
    assert table.everyones("karma") == [0, 11, 10, 10, 12]


@pytest.mark.parametrize(("first", "second"), [(50, 51), (51, 50)])
def test_a_quantity_lasts_while_any_rule_that_defines_it_does(table, first, second):
    table.apply(KARMA.format(50))
    table.apply(KARMA.format(51))
    table.apply(f"Bob gains 1 karma; repeal rule {first}")
    assert table.everyones("karma") == [10, 11, 10, 10]
    table.apply(f"repeal rule {second}")
    assert "karma" in table.bad("Bob gains 1 karma")
    table.do("Eve", "join")
    table.apply(f"restore rule {first}")
    assert table.everyones("karma") == [10, 11, 10, 10, 10]


def test_a_ban_on_trading_something_is_refused_since_it_would_cover_gifts(table):
    assert "`a trade is made` for trades alone" in table.bad("forbid when a player trades points")
    table.apply("Ann gains 1 point; forbid when a player rolls dice")
    as_released(table, 10, "forbid when a player trades points")
    assert "forbids that" in table.refusal("Ann", "give", player="Bob", item="points")


def test_an_input_cannot_silently_hide_a_value_of_the_game(table):
    action = 'action "Bet"; input: {}; when taken; player gains {} points; end; end'
    table.apply("the game has pot")
    assert "hides the game's own" in table.bad(action.format("pot is a number", "pot"))
    assert "hides the game's own" in table.told(table.apply, action.format("players is a list of players", 1))
    as_released(table, 11, action.format("pot is a number", "pot"))
    table.do("Ann", "do", action="Bet", details="3")
    assert table.has("Ann", "points") == 3


@pytest.mark.parametrize(
    "priced",
    [
        'action "Nap"; cost: 1.5 gems; when taken; player gains 1 point; end; end',
        'item "Bun"; cost: 1.5 gems; end',
        'item "Bun"; cost: 3 gems; sells for: 1.5 gems; end',
        'there is an item "Bun", costing 1.5 gems',
    ],
)
def test_a_fixed_price_cannot_be_a_fraction_of_a_whole_currency(table, priced):
    table.apply("each player has gems, whole")
    assert "can't be divided. Write a whole number" in table.bad(priced)


def test_a_price_rounds_up_if_its_currency_is_made_whole_later(table):
    table.apply("each player has gems, starting at 9")
    table.apply('item "Bun"; cost: 1.5 gems; end; action "Nap"; cost: 0.5 gems; when taken; announce "Zz"; end; end')
    table.apply("each player has gems, whole")
    table.do("Ann", "buy", item="Bun")
    table.do("Bob", "do", action="Nap")
    assert table.everyones("gems") == [7, 8, 9, 9]


@pytest.mark.parametrize(("objectors", "points"), [(["Bob"], 5), (["Bob", "Cleo"], 0)])
def test_two_objections_stop_an_intent_and_one_does_not(table, objectors, points):
    table.apply(RECIPES["Without objection"])
    table.do("Ann", "do", action="Claim a bonus")
    table.answer(**dict.fromkeys(objectors, "Object"))
    assert table.has("Ann", "points") == 0
    table.wait(days=5)
    assert table.has("Ann", "points") == points


@pytest.mark.parametrize(("named", "is_warned"), [("object", True), ("support", False)])
def test_a_poll_that_ends_on_one_option_warns_that_another_may_run(table, named, is_warned):
    options = 'option "Support"; Ann gains 1 point; end; option "Object"; end'
    said = table.told(table.apply, f'poll players "So?", ending early if {named} votes >= 2; {options}; end')
    assert ("its block still runs" in said) is is_warned


def test_a_former_players_name_can_be_read(table):
    table.apply("remove Cleo from the game")
    assert table.ask("first(former players)'s name") == "Cleo"
    assert table.ask("former players' name") == ["Cleo"]
    assert table.ask('count(former players where player\'s name = "cleo")') == 1


def test_nothing_can_be_either_value_of_an_if(table):
    assert table.ask("if(1 > 2, nothing, Ann) is Ann and if(1 < 2, nothing, rule 1) is nothing") is True
    assert "stands for a player or a thing" in table.bad("Ann gains if(1 > 2, nothing, 3) points")


def test_split_ignores_case(table):
    assert table.ask('split("Tea AND cake and Jam", " and ")') == ["Tea", "cake", "Jam"]


@pytest.mark.parametrize("divisor", ["0", "(2 - 2)", "0%"])
def test_dividing_by_a_written_zero_is_refused_before_it_runs(table, divisor):
    assert "divides by zero" in table.bad(f"every day; Ann gains turn / {divisor} points; end")


def test_a_refusal_says_when_the_ban_applies(table):
    table.apply("forbid when a player rolls dice, if player's points < 3")
    words = "Rule 10 forbids that. The ban applies when a player rolls dice, if the player's points is under 3."
    assert table.refusal("Ann", "roll", dice="1d6") == words


def test_a_guard_holds_after_its_rule_is_broken_by_a_repeal(table):
    table.apply('enact "x" titled "Birds"; kind "Bird"; end')
    table.apply('action "Hatch"; when taken; create a Bird; end; end; forbid when a rule is repealed, if rule = rule 9')
    table.adopt("First.", kind="state", effects="repeal rule 10")
    assert "Rule 11 is suspended" in table.story
    table.adopt("Second.", kind="state", effects="repeal rule 9", despite="Rule 11 forbids that")
    assert 9 in table.book()
    table.apply("repeal rule 11")
    table.adopt("Third.", kind="state", effects="repeal rule 9")
    assert 9 not in table.book()


def test_an_item_with_and_in_its_name_is_traded_as_one(table):
    table.apply('item "Salt and Pepper"; end; Ann gains 2 "Salt and Pepper"; Ann gains 1 point; Bob gains 1 point')
    table.do("Ann", "trade", player="Bob", give="salt and pepper and 1 point", get="1 point")
    table.answer(Bob="Accept")
    assert table.everyones("Salt and Pepper") == [1, 1, 0, 0]


def test_a_things_name_cannot_change_what_a_plain_list_means(table):
    table.apply(SHIPS.format("1 point and 2 points") + "; Ann gains 3 points; Bob gains 1 point")
    table.do("Ann", "trade", player="Bob", give="1 point and 2 points", get="1 point")
    assert "Ann offers Bob 3 points for 1 point" in table.story


async def test_a_thing_is_traded_and_given_by_its_name_in_discord(server):
    await server.begin("blank")
    await server.ann.admin(
        "apply", effects=SHIPS.format("Salt, Sea and Sky") + "; Ann gains 1 point; Bob gains 2 points"
    )
    await server.ann("trade", player="Bob", give="1 point, salt, sea and sky", get="2 points")
    await server.bob.click(server.post("Ann offers"), "Accept")
    assert await server.value("Ship 1's owner is Bob and Bob's points = 1") == "yes"
    await server.bob("give", player="Cleo", item="Salt, Sea and Sky")
    assert await server.value("Ship 1's owner is Cleo") == "yes"


def test_a_test_in_english_can_be_about_what_a_function_gives(table):
    assert table.ask('word(2, "Tea at four") starts with "a"')
    assert table.ask('first(players)\'s name ends with "n" and count(players) is even')
    assert table.ask('"Tea at four" contains last(words("not four"))')
    assert not table.ask('first(words("Tea at four")) does not start with "t"')
    assert not table.ask("1 < 2 and count(players) is odd")
