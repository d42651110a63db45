"""These tests cover items as values, the terms of quantities, typed amounts, and rules that step into transfers."""

from functools import partial

import pytest

from bot.effects.run import scripts
from bot.text.markdown import plural_of, singulars_of
from tests.harness.table import Refused

GOODS = """each player has gems, starting at 10
item "Cake"; cost: 2 gems; sells for: 1 gem; end; item "Magic Item"; end
Ann gains 3 Cakes; Ann gains a Magic Item"""


@pytest.fixture
def shop(table):
    table.apply(GOODS)
    return table


def swap(table, give, get):
    table.do("Ann", "trade", player="Bob", give=give, get=get)
    table.answer(Bob="Accept")


def test_a_random_item_is_one_of_the_units_held(shop):
    assert (shop.ask("count(Ann's items)"), shop.ask("count(Ann's items where item is Cake)")) == (4, 3)
    shop.apply('action "Drop"; when taken; player loses random(player\'s items); end; end')
    shop.script_dice(4)
    shop.do("Ann", "do", action="drop")
    assert (shop.has("Ann", "Cake"), shop.has("Ann", "Magic Item")) == (3, 0)


def test_an_item_is_an_input_and_a_stored_value(shop):
    shop.apply(
        """the game has loot, which is an item
        action "Rob"; input: victim is a player; input: item is an item; only if victim's item >= 2
          when taken; victim gives item to player; victim loses 1 item; set loot to item; end
        end"""
    )
    assert "needs an item" in shop.refusal("Bob", "do", action="rob", details="Ann, gems")
    shop.do("Bob", "do", action="rob", details="Ann, cake")
    assert "only if" in shop.refusal("Bob", "do", action="rob", details="Ann, cake")
    shop.restart()
    shop.apply("Cleo gains 2 loot")
    assert (shop.everyones("Cake"), shop.has("Ann", "Magic Item")) == ([1, 1, 2, 0], 1)


@pytest.mark.parametrize(
    ("effects", "left"),
    [
        ("Ann loses all items", (0, 0, 10, 0)),
        ("Ann loses all of their Cakes", (0, 1, 10, 0)),
        ("Ann loses all of Ann's gems", (3, 1, 0, 0)),
        ("Ann gives all items to Bob", (0, 0, 10, 3)),
        ("let item be Cake; Ann gives all item to Bob", (0, 1, 10, 3)),
    ],
)
def test_losing_all(shop, effects, left):
    shop.apply(effects)
    assert (*(shop.has("Ann", each) for each in ("Cake", "Magic Item", "gems")), shop.has("Bob", "Cake")) == left


def test_players_own_names_and_quoted_text_are_not_displaced_by_items(shop):
    shop.apply('kind "Item"; has weight, starting at 2; end; create an Item for Ann; let word be "Cake"; announce word')
    assert shop.ask("sum(Ann's items' weight)") == 2


def test_an_item_with_several_prices(shop):
    shop.apply('item "Pie"; cost: 1 Cake and 2 gems or 7 gems; sells for: 1 point and 1 gem; end')
    shop.do("Ann", "buy", item="pie")
    shop.do("Ann", "buy", item="pie", currency="gems")
    shop.do("Bob", "buy", item="pie")
    assert "costs" in shop.refusal("Bob", "buy", item="pie")
    shop.do("Bob", "sell", item="pie")
    assert (shop.everyones("gems"), shop.has("Ann", "Cake"), shop.has("Bob", "points")) == ([1, 4, 10, 10], 2, 1)
    with pytest.raises(Refused, match="one `cost:` line"):
        shop.apply('item "Bun"; cost: 1 gem; cost: 1 point; end')


def test_things_of_a_kind_are_given_and_traded_unless_it_says_not(shop):
    shop.apply('kind "Ship"; end; kind "Curse"; tradable: no; end; create a Ship for Ann; create a Curse for Ann')
    assert "can't be given" in shop.refusal("Ann", "give", player="Bob", item="Curse 1")
    assert "Ship 1" in shop.refusal("Ann", "give", player="Bob", item="ship")
    swap(shop, "Ship 1", "4 gems")
    assert "does not have" in shop.refusal("Ann", "give", player="Cleo", item="Ship 1")
    shop.do("Bob", "give", player="Cleo", item="ship 1")
    assert (shop.ask("count(Cleo's ships)"), shop.has("Ann", "gems")) == (1, 14)


def test_a_start_is_rolled_for_each_player_and_each_newcomer(table):
    table.script_dice(1, 2, 3, 6, 4)
    table.apply("each player has might, starting at 1d6 + 1, never above 6")
    table.do("Eve", "join")
    assert table.everyones("might") == [2, 3, 4, 6, 5]


def test_a_capped_whole_quantity(table):
    table.apply("each player has might, whole, never above 10, starting at 5")
    table.apply("Ann gains 9 might; Bob gains 2.5 might; set Cleo's might to 3.5; Dev pays 5 might to Bob")
    assert table.everyones("might") == [10, 10, 3, 2]
    assert "now 3 (was 5)" in table.story
    assert "more than 10" in table.refusal("Cleo", "give", player="Ann", item="might")
    assert "divided" in table.refusal("Ann", "give", player="Cleo", item="might", amount="0.5")
    table.apply("each player has might, never above 4, untradable")
    assert table.everyones("might") == [4, 4, 3, 2]
    assert "can't be given" in table.refusal("Ann", "give", player="Dev", item="might")


@pytest.mark.parametrize(
    ("effects", "problem"),
    [
        ("each player has might, starting at 5, never above 3", "never be above 3"),
        ("each player has might, sparkly", "terms are"),
        ("each player has might, starting at 1d6 + Zed", "Zed"),
        ("the game has pot, starting at 1d6", "Use `set`"),
    ],
)
def test_terms_that_cannot_work_are_refused(table, effects, problem):
    with pytest.raises(Refused, match=problem):
        table.apply(effects)


def test_plurals(table):
    nouns = {"Knife": "Knives", "Potion of Luck": "Potions of Luck", "Sheep": "Sheep", "Human": "Humans", "die": "dice"}
    assert ({noun: plural_of(noun) for noun in nouns}, singulars_of("lives")) == (nouns, ["life"])
    table.apply(
        """item "Knife"; end; item "Octopus"; plural: Octopodes; end
        kind "Wolf"; end; kind "Larva"; plural: Larvae; end
        Ann gains 2 Knifes; Ann gains 2 Octopus; create a Wolf; create a Larva"""
    )
    assert all(words in table.story for words in ("2 Knives", "2 Octopodes"))
    assert table.ask("count(wolves) + count(wolfs) + count(larvae) + Wolf 1's number") == 4


def test_what_is_repealed_and_enacted_again_starts_afresh(table):
    rule = 'each player has karma, starting at 10; the game has pot, starting at 1; item "Cake"; end; kind "Ship"; end'
    table.apply(f"{rule}; Ann gains 5 karma; set pot to 9; Ann gains 1 Cake; create a Ship")
    table.apply("each player has karma, starting at 3")
    assert ("only newcomers" in table.story, table.has("Ann", "karma")) == (True, 15)
    table.apply("repeal rule 10")
    table.apply(rule)
    assert table.everyones("karma") == [10] * 4
    assert [table.ask(each) for each in ("pot", "Ann's Cake", "count(ships)")] == [1, 0, 0]


def test_a_replaced_gain_covers_gifts_trades_sales_and_payments_and_the_giver_still_pays(shop):
    shop.apply(
        """instead when a player gains gems; player gains amount points; end
        instead when a player gains Cake; player gains 100 points; end
        when a player gives gems; player gains 1000 points; end
        action "Tip"; when taken; player pays 1 gem to Dev; end; end"""
    )
    shop.do("Cleo", "give", player="Dev", item="gems", amount=2)
    shop.do("Cleo", "do", action="tip")
    swap(shop, "1 Cake", "3 gems")
    shop.do("Ann", "sell", item="cake")
    shop.do("Dev", "buy", item="cake")
    assert (shop.everyones("gems"), shop.everyones("Cake")) == ([10, 7, 7, 8], [1, 0, 0, 0])
    assert shop.everyones("points") == [4, 1100, 2000, 103]


def test_a_block_that_fails_lets_the_gift_go_ahead(shop):
    shop.apply("instead when a player gains gems; player gains 1 / (0 * turn) gems; end")
    shop.do("Ann", "give", player="Bob", item="gems")
    assert shop.everyones("gems") == [9, 11, 10, 10]


def test_a_replaced_loss_makes_nothing_and_leaves_spending_alone(shop):
    shop.apply(
        """instead when a player loses gems; player loses amount / 2 gems; end
        action "Rob"; when taken; Ann pays 4 gems to player; end; end"""
    )
    shop.do("Bob", "do", action="rob")
    shop.do("Cleo", "give", player="Dev", item="gems", amount=2)
    shop.do("Cleo", "buy", item="cake")
    assert shop.everyones("gems") == [8, 12, 6, 12]


def test_a_trade_is_never_half_done(shop):
    shop.apply("instead when a player gives gems; player pays amount - 1 gems to payee; end")
    shop.do("Cleo", "give", player="Dev", item="gems", amount=3)
    with pytest.raises(Refused, match="nothing moves"):
        swap(shop, "1 Cake", "3 gems")
    assert (shop.everyones("gems"), shop.everyones("Cake")) == ([10, 10, 8, 12], [3, 0, 0, 0])


def test_forbidding_a_gain_covers_every_way_of_gaining(shop):
    shop.apply("forbid when a player gains gems, if player is Ann; forbid when a player gains an item, if item is Cake")
    assert "forbids" in shop.refusal("Bob", "give", player="Ann", item="gems")
    assert "forbids" in shop.refusal("Ann", "trade", player="Bob", give="Magic Item", get="1 gem")
    assert "forbids" in shop.refusal("Ann", "sell", item="cake")
    assert "forbids" in shop.refusal("Bob", "buy", item="cake")
    assert shop.has("Ann", "Cake") == 3


def test_typed_amounts(shop):
    shop.apply("Ann gains 2491 gems; change bookkeeping.shared to all")
    shop.do("Ann", "give", player="Bob", item="gems", amount="2k")
    shop.do("Ann", "give", player="Cleo", item="gems", amount="half")
    shop.do("Dev", "buy", item="cake", amount="all")
    shop.do("Dev", "sell", item="cake", amount="half")
    swap(shop, "all my cakes and half gems", "1.5k gems")
    shop.do("Cleo", "adjust", quantity="gems", by="-half", reason="Fair")
    assert (shop.everyones("gems"), shop.everyones("Cake")) == ([1626, 635, 130, 2], [0, 3, 0, 3])
    assert "comes to nothing" in shop.refusal("Ann", "sell", item="cake", amount="all")


def test_a_ceiling_does_not_give_away_a_secret_amount(table):
    table.apply(
        """each player has might, never above 5; the game secretly has pot, starting at 0; set pot to 700 + 77
        action "Train"; when taken; player gains pot might; set Bob's might to pot; end; end"""
    )
    table.do("Ann", "do", action="train")
    assert (table.everyones("might"), "777" in table.story) == ([5, 5, 0, 0], False)


DOUBLE = "instead when a player gains gems; player gains 2 * amount gems; end"


def store_as_released(table, effects):
    """Enact effects as the first release stored them, with nothing but players' names beside them."""
    with table.store.write(table.game_id, table.now) as game, game.entry("enacting"):
        rule = scripts.apply(game, effects, {}).rule.number
    table.restart()
    return rule


def give_buy_and_earn(shop):
    shop.apply('action "Work"; when taken; player gains 1 gem; player pays 2 gems to Ann; player loses 1 gem; end; end')
    shop.do("Bob", "give", player="Cleo", item="gems", amount=4)
    shop.do("Bob", "buy", item="cake")
    shop.do("Dev", "do", action="work")
    return shop.everyones("gems")


@pytest.mark.parametrize(
    ("effects", "gems"),
    [
        (DOUBLE, [12, 4, 14, 9]),
        ("instead when a player loses gems; end", [12, 4, 14, 9]),
        ("instead when a player pays gems; end", [10, 4, 14, 10]),
        ("forbid when a player gains gems, if amount > 1", [12, 4, 14, 8]),
        ("forbid when a player loses gems, if amount > 1", [12, 4, 14, 8]),
        ("forbid when a player pays gems, if amount > 2", [12, 4, 14, 8]),
    ],
)
def test_a_block_that_the_release_stored_leaves_gifts_and_purchases_alone(shop, effects, gems):
    store_as_released(shop, effects)
    assert give_buy_and_earn(shop) == gems


def test_a_stored_block_is_not_widened_by_amending_its_rule(shop):
    rule = store_as_released(shop, DOUBLE)
    shop.adopt("Gains are doubled.", kind="amend", rule=rule, effects=f"{DOUBLE}\nthe game has mood")
    assert shop.ask("mood") == 0
    assert give_buy_and_earn(shop) == [12, 4, 14, 9]


def test_a_new_block_covers_gifts_through_a_vote_and_an_amendment(shop):
    shop.adopt("Gains are doubled.", effects=DOUBLE)
    rule = shop.look(lambda game: max(each.number for each in game.law.book() if each.scripted))
    shop.adopt("Gains are twofold.", kind="amend", rule=rule, effects=f"{DOUBLE}\nthe game has mood")
    shop.restart()
    assert shop.ask("mood") == 0
    assert give_buy_and_earn(shop) == [14, 4, 18, 9]


def test_effects_that_an_admin_writes_into_a_rule_are_new(shop):
    rule = shop.look(lambda game: game.law.book()[-1])
    amend = partial(shop.admin, "edit", rule=rule.number, text="Gains are doubled.")
    with pytest.raises(Refused, match="two ways"):
        amend(effects="when a proposal passes; Ann gains highest(turn,1,500) points; end")
    amend(effects=f"{GOODS.partition('Ann')[0]}{DOUBLE}")
    assert give_buy_and_earn(shop) == [14, 4, 18, 9]
