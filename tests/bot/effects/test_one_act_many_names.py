"""An `allow` lifts a `forbid` however each names the act, and a kept name outlasts a change of nickname."""

from dataclasses import replace

import pytest

from models import Proposal

SHOP = 'item "Pie"; cost: 1 point; sells for: 1 point; when used; target loses 1 point; end; end'


@pytest.fixture
def shop(table):
    table.apply(f"{SHOP}; Ann gains 8 points; Bob gains 8 points; Ann gains 4 Pies; Bob gains 4 Pies")
    return table


def accept(table):
    table.answer(Bob="Accept")


@pytest.mark.parametrize(("amount", "moved"), [("half", 2), ("all", 4)])
@pytest.mark.parametrize(("action", "more"), [("give", {"player": "Bob"}), ("sell", {})])
def test_a_share_is_allowed_as_the_figure_that_it_comes_to(shop, action, more, amount, moved):
    shop.apply(f'forbid when a player does "{action}"; allow when a player {action}s Pies, if amount = {moved}')
    assert "forbids" in shop.refusal("Ann", action, item="Pie", amount="1", **more)
    shop.do("Ann", action, item="Pie", amount=amount, **more)
    assert shop.has("Ann", "Pie") == 4 - moved


def test_buying_all_and_using_are_allowed_despite_a_ban_on_every_action(shop):
    shop.apply("forbid when a player takes any action; allow when a player buys Pies; allow when a player uses a Pie")
    shop.do("Ann", "buy", item="Pie", amount="all")
    shop.do("Ann", "use", item="Pie", target="Bob")
    assert (shop.has("Ann", "points"), shop.has("Bob", "points")) == (0, 7)


@pytest.mark.parametrize("ban", ["a player gives Pies", 'a player does "trade"', "a trade is made"])
@pytest.mark.parametrize(
    "exception", ["a trade is made", 'a player does "trade"', "a player gives Pies; allow when a player gives points"]
)
def test_a_trade_is_one_act(shop, ban, exception):
    shop.apply(f"forbid when {ban}; allow when {exception}")
    shop.do("Ann", "trade", player="Bob", give="half Pies", get="1 point")
    accept(shop)
    assert shop.has("Bob", "Pie") == 6


def test_allowing_trades_allows_no_gift(shop):
    shop.apply("forbid when a player gives Pies; allow when a trade is made")
    assert "forbids" in shop.refusal("Ann", "give", player="Bob", item="Pie")


def test_one_allowed_thing_carries_no_other_through_a_ban_on_trades(shop):
    shop.apply('forbid when a player does "trade"; allow when a player gives points')
    assert "forbids" in shop.refusal("Ann", "trade", player="Bob", give="1 Pie", get="1 point")


@pytest.mark.parametrize("names", [("gives a Cat", 'does "give"'), ('does "give"', "gives a Cat")])
def test_giving_a_thing_is_one_act(table, names):
    table.apply('kind "Cat"; end; create a Cat for Ann')
    table.apply("forbid when a player {}; allow when a player {}".format(*names))
    table.do("Ann", "give", player="Bob", item="Cat 1")
    assert table.ask("count(Bob's Cats)") == 1


@pytest.mark.parametrize("names", [("joins", 'does "join"'), ('does "join"', "joins")])
def test_joining_is_one_act(table, names):
    table.apply("forbid when a player {}; allow when a player {}".format(*names))
    table.do("Bob", "leave")
    table.do("Bob", "join")
    assert table.ask("count(players)") == 4


def test_changing_a_vote_is_allowed_despite_a_ban_on_voting(table):
    number = table.propose("Ann", "Tea is at four.")
    table.do("Bob", "vote", proposal=number, word="yes")
    table.apply("forbid when a player takes any action; allow when a player changes a vote")
    assert "forbids" in table.refusal("Cleo", "vote", proposal=number, word="no")
    table.do("Bob", "vote", proposal=number, word="no")
    table.do("Bob", "unvote", proposal=number)


def rename(table, person, name):
    table.wait(hours=1)
    table.people[person] = replace(table.people[person], name=name)
    table.do(person, "roll", dice="1d6")


def test_a_kept_name_finds_its_player_whoever_takes_it_later(table):
    table.apply("the game has sealed, which is a time; set sealed to now")
    rename(table, "Bob", "Robert")
    assert table.ask("""player named(" bob")'s seat""") == 2
    rename(table, "Cleo", "Bob")
    assert table.ask("""player named("Bob")'s seat""") == 3
    assert table.ask("""player named("Bob", sealed)'s seat""") == 2
    assert table.ask("""player named("Rob") is nobody""")
    table.do("Bob", "leave")
    assert table.ask("""player named("Bob", sealed) is nobody""")
    table.people["Bob"] = replace(table.people["Bob"], name="Bert")
    table.do("Bob", "join")
    assert table.ask("""player named("Robert")'s name""") == "Bert"


def test_lines_after_a_trigger_go_back_under_their_own_rule(table):
    table.apply('the game has tick; event "Bell"; end; when tick = 1; trigger Bell; set tick to 2; end')
    table.apply('when Bell happens; announce "Ding"; end')
    table.apply("set tick to 1")
    ding, tick = (table.story.rindex(each) for each in ("Ding", "now 2"))
    assert "-# By rule" in table.story[ding:tick]


def test_comparing_a_name_with_a_kept_text_draws_a_warning(table):
    effects = (
        "the game has kept, which is text; when a player votes, if player's name = kept; player gains 1 point; end"
    )
    assert "player named(text)" in table.do("Ann", "propose", kind="state", title="Kept", effects=effects)


def test_a_proposal_that_changes_a_quantitys_terms_shows_what_they_were(table):
    table.apply('enact "Crops." titled "Crops"; each player has wheat, starting at 7, untradable')
    effects = 'for rule "Crops"; each player has wheat, starting at 2, tradable; end'
    table.propose("Ann", kind="state", title="Free trade", effects=effects)
    words = table.look(lambda game: game.state.all(Proposal)[0].gist)
    assert "starting at 7" in words.partition("**Was:**")[2]
