"""Rules can vary a price, hear a die, end a side vote and tell which word a player voted."""

import pytest

from bot.text.markdown import singulars_of

SHOP = """each player has gems, starting at 9, whole; Ann gains 50 points; Bob gains 50 points
item "Pie"; cost: 20 points; sells for: 4 points; end; item "Ring"; cost: 4 points and 3 gems; end; item "Rock"; end"""
POLL = """the game has fixed, starting at no
action "Accuse"; when taken; poll players "Guilty?", within 2 days, ending {}
option "Yes"; Bob gains 1 point; end; option "No"; end; when counted; Ann gains 5 points; end; end; end; end"""


@pytest.fixture
def table(new_table):
    return new_table("blank")


def test_a_formula_sets_what_each_buyer_pays_even_for_a_later_item(table):
    table.apply("each item costs if(player is Ann, price / 2, price)")
    table.apply(SHOP)
    for buyer, item in (("Ann", "Pie"), ("Bob", "Pie"), ("Ann", "Ring")):
        table.do(buyer, "buy", item=item)
    table.do("Ann", "sell", item="Pie")
    assert [table.ask(each) for each in ("Ann's points", "Bob's points", "Ann's gems")] == [42, 30, 7]


def test_a_listed_price_can_be_read_and_no_discount_pays_the_buyer(table):
    table.apply(SHOP)
    table.apply("each item costs item's price - 25")
    assert table.ask("count(items where item's for sale)") == 2
    assert table.ask("first(items where item is Pie)'s price") == 20
    table.do("Ann", "buy", item="Pie")
    table.do("Ann", "buy", item="Ring")
    assert table.ask("Ann's points") == 46
    assert "suspended" not in table.story


def test_a_rule_hears_each_die_of_a_roll(table):
    table.apply("when a die is rolled by a player, if sides = 6; player gains face points; end")
    reply = table.do("Ann", "roll", dice="3d6 + 0 * 1d20")
    assert f"You rolled {table.everyones('points')[0]} (" in reply


@pytest.mark.parametrize(("ending", "points"), [("as soon as fixed", 5), ("early if fixed", 0)])
def test_only_as_soon_as_ends_a_poll_without_a_vote(table, ending, points):
    table.apply(POLL.format(ending))
    table.do("Ann", "do", action="Accuse")
    assert table.ask("Ann's points") == 0
    table.apply("set fixed to yes")
    assert table.everyones("points")[:2] == [points, 0]


def test_a_poll_ends_as_soon_as_its_time_comes(table):
    table.apply(POLL.format('as soon as now - last time("Accuse") >= 3 hours'))
    table.do("Ann", "do", action="Accuse")
    table.wait(hours=2)
    assert table.ask("Ann's points") == 0
    table.wait(hours=2)
    assert table.ask("Ann's points") == 5


@pytest.mark.parametrize("name", ["focus", "focuses"])
def test_one_focus_keeps_its_spelling(table, name):
    table.apply(f"each player has {name}; Ann gains 1 {name}")
    assert "Ann gains 1 focus, and has 1." in table.story
    assert (singulars_of("menus")[0], singulars_of("Bonus")) == ("menu", ["Bonus", "Bonu"])


CONDITIONAL = 'vote "Conditional"; asks for: a condition; end'


def test_a_rule_tells_a_conditional_yes_from_a_plain_one(table):
    table.apply(CONDITIONAL)
    table.apply("when a proposal passes; for each one in proposal's Conditional voters; one gains 7 points; end; end")
    number = table.propose("Bob")
    table.vote(number, Ann="yes if 1 = 1", Bob="yes", Cleo="yes")
    question = f"proposal {number}'s Conditional voters' name"
    assert table.ask(question) == ["Ann"]
    table.wait_for_result(number)
    assert table.ask(question) == ["Ann"]
    assert (table.ask("Ann's points"), table.ask("Cleo's points")) == (7, 0)


def test_nobody_can_ask_who_used_a_word_in_a_secret_open_vote(table):
    table.apply(f"{CONDITIONAL}; change voting.secret to yes")
    number = table.propose("Bob")
    table.vote(number, Ann="yes if 1 = 1")
    assert "secret" in table.refusal("Bob", "ask", question=f"proposal {number}'s Conditional voters")


@pytest.mark.parametrize("name", ["Don't care", "Yes", "Non"])
def test_a_votes_list_of_voters_clashes_with_no_built_in_list(table, name):
    table.apply(f'vote "{name}"; end')
    assert "suspended" not in table.story
