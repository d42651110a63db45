import pytest


@pytest.mark.clause("board.58", "roster.5")
def test_rejoining_gains_no_laps(boards):
    game = boards("board")
    game.apply("Ann gains 20 laps; Bob gains 2 laps; Cleo gains 22 laps; Dev gains 21 laps")
    for who, laps in (("Bob", 2), ("Cleo", 2)):
        game.do(who, "leave")
        game.do(who, "join")
        assert game.has(who, "laps") == laps


@pytest.mark.clause("board.58", "roster.5")
def test_wounds_dishonor_a_stopwatch_a_used_walk_and_the_null_space_are_resumed(boards):
    game = boards("axes", "rares")
    game.do("Bob", "walk")
    game.apply(
        "Bob gains 3 wounds; Bob loses 12 Honor; set Bob's hours stopped to 5; place Cleo on 9M;"
        "Cleo goes to the Null Space"
    )
    for who in ("Bob", "Cleo"):
        game.do(who, "leave")
    game.wait(hours=9)
    for who in ("Bob", "Cleo"):
        game.do(who, "join")
    assert (game.has("Bob", "wounds"), game.has("Bob", "Honor"), game.ask("Bob's hours stopped")) == (3, -12, 5)
    assert (game.ask("Bob's can walk"), game.where("Bob"), game.where("Cleo")) == (False, "#1", "the Null Space")
    game.apply("place Cleo on 3")
    game.do("Cleo", "leave")
    game.do("Cleo", "join")
    assert game.where("Cleo") == "#1"


def close(game, **votes):
    number = game.propose("Ann")
    game.vote(number, **votes)
    game.wait_for_result(number)


@pytest.mark.clause("board.52")
@pytest.mark.parametrize("scene", ["paint 2 orange", "plant a tree on 2; Cleo gains 9000 mana; Cleo keeps up Mastery"])
def test_a_gamble_takes_no_modifier(world, scene):
    game = world("paint", "spells", "forest")
    game.apply(f"paint 3 red; paint 4 red; {scene}")
    close(game, Ann="yes", Cleo="yes", Dev="yes", Bob="gamble")
    assert game.where("Bob") == "#4"


@pytest.mark.clause("board.52")
def test_a_gamble_that_moves_nobody_says_so(boards):
    game = boards("board")
    close(game, Bob="gamble")
    assert "Bob's Gamble is worth no squares, with no vote against" in game.story
    assert game.where("Bob") == "#1"


@pytest.mark.clause("shops.17")
def test_sand_and_the_tickets_commission_follow_the_prices_that_they_derive_from(world):
    game = world("paint", "shops", "transit")
    game.adopt(kind="state", effects="change paint.price to $501; change star.price to $2000")
    assert "Price of $251" in game.rule(game.rule_number("paint.sand"))
    assert "by proposal 1" in game.do("Ann", "rule", number=game.rule_number("paint.sand"))
    game.apply("build a Store on 1 for Bob; Ann gains 1 Star")
    game.do("Ann", "buy", item="Train Ticket")
    game.do("Ann", "buy", item="Bucket of Sand")
    assert game.money("Ann", "Bob") == [10_000 - 251, 10_000 + 600 + 75]


@pytest.mark.clause("shops.17")
def test_a_derived_price_that_players_set_apart_or_made_immutable_stays(world):
    game = world("paint", "shops", "transit")
    ticket = game.rule_number("transit.train_ticket")
    game.apply(f"change sand.price to $70; transmute rule {ticket}")
    game.adopt(kind="state", effects="change paint.price to $500; change star.price to $2000")
    assert [game.number(key) for key in ("sand.price", "train_ticket.commission", "star.price")] == [70, 300, 2000]


@pytest.mark.clause("shops.17")
def test_reversing_a_change_of_price_takes_the_derived_price_back_too(world):
    game = world("paint")
    number = game.adopt(kind="state", effects="change paint.price to $500")
    game.admin("force", proposal=number, result="fail")
    game.press("Ann", "Reverse")
    game.submit("Ann", game.press("Ann", "Reverse it"), reason="A miscount")
    assert [game.number(key) for key in ("paint.price", "sand.price")] == [200, 100]
