import pytest

from tests.harness.scenes import ASIDE, cash, showing


@pytest.fixture
def game(boards):
    return boards("gold", dice=ASIDE)


def veins(game):
    return game.admin("peek", secret="gold")


@pytest.mark.clause("gold.1", "timer.4")
def test_gold_spreads_each_week_as_trees_do_and_after_them(boards):
    game = boards("gold", "forest", dice=ASIDE)
    game.roll(secret_gold=[1, 2])
    game.wait(days=7, minutes=-1)
    assert "under #10 and #10 (M)." in veins(game)
    game.wait(minutes=1)
    assert "under #1, #9, #10, #11, #2 (M), #9 (M), #10 (M) and #11 (M)." in veins(game)
    spreads = [entry.action for entry in game.entries() if entry.action.endswith("spreading")]
    assert spreads == ["timer forest.spreading", "timer gold.spreading"]


@pytest.mark.clause("gold.2")
def test_a_player_learns_in_private_of_the_gold_under_their_own_square_alone(game):
    game.apply("place Ann on 9; place Bob on 9; put 1 Bit of Gold on 4")
    told = game.story
    assert "gold under" in game.do("Ann", "walk")
    assert "gold under" in game.do("Ann", "here")
    seen_by_bob = game.do("Bob", "here") + game.do("Bob", "board", words=True) + game.story.removeprefix(told)
    assert ("gold under" in seen_by_bob, game.on(10), "1 Bit of Gold" in seen_by_bob) == (False, [], True)
    assert "gold" in game.refusal("Bob", "ask", question="Ann's square's gold")


@pytest.mark.clause("gold.3", "gold.4")
def test_gold_sells_at_anothers_store_whose_owner_the_game_pays_too(game):
    game.apply("build a Store on 2 for Bob; place Cleo on 9")
    game.apply("for each p in players; p gains 1 Chunk of Gold; p gains 2 Bits of Gold; end")
    for item in ("Chunk of Gold", "Bit of Gold"):
        assert "No rule gives" in game.refusal("Ann", "use", item=item)
        assert "does not sell" in game.refusal("Ann", "buy", item=item)
        for who in ("Bob", "Cleo"):
            assert "takes a Store" in game.refusal(who, "sell", item=item)
    assert (game.options("Cleo", "sell", "item"), len(game.options("Ann", "sell", "item"))) == ({}, 2)
    game.do("Ann", "sell", item="Chunk of Gold")
    assert cash(game)[:2] == [500, 100]
    game.do("Ann", "sell", item="Bit of Gold", amount=2)
    assert cash(game)[:2] == [800, 160]


@pytest.mark.clause("gold.5")
def test_unearthing_turns_a_squares_gold_into_a_chunk_or_at_even_odds_into_bits_around_it(game):
    game.apply("place Ann on 10; place Bob on 10M; Ann gains 500 mana; Bob gains 250 mana")
    game.roll(unearthing=[50, 51])
    for who in ("Ann", "Bob"):
        game.do(who, "cast", spell="Unearthing")
    assert (showing(game, "1 Chunk"), showing(game, "1 Bit")) == ([10], ["3M", "9M", "11M", "15M"])
    assert "no gold" in game.refusal("Ann", "cast", spell="Unearthing")
    assert (game.everyones("mana")[:2], "no square" in veins(game)) == ([250, 0], True)


def test_an_admin_moves_gold_without_saying_where_and_it_goes_with_its_square(game):
    told = game.story
    for square, present in (("17M", True), (10, False)):
        game.do("Ann", "world.gold", square=square, present=present, reason="A slip")
    assert (game.story.count("corrects where the gold lies"), "#" in game.story.removeprefix(told)) == (2, False)
    assert "Only an admin" in game.refusal("Bob", "world.gold", square=3, present=True, reason="Greed")
    assert "no square #99" in game.refusal("Ann", "world.gold", square=99, present=True, reason="A slip")
    game.apply("destroy 10; add a square")
    assert "under #17 (M)." in veins(game)
