from fractions import Fraction

import pytest

from tests.harness.scenes import ASIDE, cash, hours_to_wait, watch_dice

ALWAYS = ["Broken Watch", "Clogs", "Coin", "Jetpack", "Moldy Mush", "Retro Watch", "Roller Skates", "Stopwatch"]


@pytest.fixture
def game(boards):
    return boards("rares", "axes", "spells", dice=ASIDE)


def use(game, who, item, **args):
    game.apply(f"{who} gains 1 {item}")
    game.do(who, "use", item=item, **args)


@pytest.mark.clause("rares.1", "rares.2")
@pytest.mark.parametrize(
    ("sections", "more"),
    [((), []), (("forest", "spells", "words"), ["Chainsaw", "Crystal Ball", "Magic Scarf", "Mana Watch"])],
)
def test_purple_gives_any_rare_item_of_the_sections_that_are_on_in_place_of_the_last(
    boards, monkeypatch, sections, more
):
    game, sizes, found = boards("rares", *sections, dice=ASIDE), watch_dice(monkeypatch), []
    kinds = sorted(ALWAYS + more)
    game.apply("Ann is pushed to 11")
    for face in range(1, len(kinds) + 1):
        game.roll(rare=[face])
        game.apply("Ann jumps to 11M")
        mine = game.do("Ann", "me")
        found += [each for each in kinds if each in mine]
    assert (sorted(found), sizes["rare"]) == (kinds, [len(kinds)] * len(kinds))


@pytest.mark.clause("rares.2")
def test_a_second_rare_item_is_refused_but_a_swap_is_allowed(game):
    game.apply("Ann gains 1 Coin; Bob gains 2 Clogs; put 2 Jetpacks on 1; build a House on 1 for Dev")
    game.apply('put 1 Coin in "House 1"')
    assert "Ann has the Coin" in game.refusal("Ann", "take", item="Jetpack", amount=1)
    assert "Bob has the Clogs" in game.refusal("Bob", "building.take", building="House 1", item="Coin")
    assert "Bob has the Clogs" in game.refusal("Ann", "give", player="Bob", item="Coin")
    assert "two rare items" in game.refusal("Cleo", "take", item="Jetpack", amount=2)
    game.do("Cleo", "take", item="Jetpack")
    game.do("Ann", "trade", player="Bob", give="Coin", get="Clogs")
    game.answer(Bob="accept")
    assert [game.everyones(each)[:3] for each in ("Coin", "Clogs", "Jetpack")] == [[0, 1, 0], [1, 0, 0], [0, 0, 1]]


@pytest.mark.clause("rares.4", "rares.5", "rares.6")
def test_mush_does_nothing_the_coin_pays_and_the_chainsaw_chops_but_is_no_ax(game):
    use(game, "Ann", "Moldy Mush")
    assert (cash(game)[0], game.has("Ann", "Moldy Mush")) == (0, 0)
    use(game, "Ann", "Coin")
    game.roll(spirit=[100])
    game.apply("plant a tree on 1; Bob gains 1 Ax")
    use(game, "Ann", "Chainsaw")
    assert [game.has("Ann", each) for each in ("Coin", "Chainsaw", "Logs")] == [0, 1, 1]
    game.apply("Ann jumps to 1")
    assert (cash(game)[0], hours_to_wait(game, "Ann"), game.on(1), "duels" in game.story) == (1000, 0, [], False)
    assert "no tree" in game.refusal("Ann", "use", item="Chainsaw")


@pytest.mark.clause("rares.7")
def test_the_jetpack_jumps_to_either_board_above_1_and_below_its_user(game):
    game.apply("place Ann on 5; Ann gains 1 Jetpack")
    for wrong in (1, "1M", 5, "5M", 6):
        assert "above 1 and below 5" in game.refusal("Ann", "use", item="Jetpack", target=wrong)
    game.do("Ann", "use", item="Jetpack", target="4M")
    use(game, "Ann", "Jetpack", target="2A")
    assert (game.where("Ann"), cash(game)[0], game.has("Ann", "Jetpack")) == ("#2", 18, 0)


@pytest.mark.clause("rares.9", "rares.10")
def test_clogs_lose_a_die_and_never_slip_and_skates_gain_one_and_slip_straighter(game):
    game.apply("Ann gains 1 Clogs; Bob gains 1 Roller Skates; paint 4 uncolored")
    game.turn("Ann", 3, 6)
    ends = []
    for face in (1, 4, 5, 6):
        game.apply("place Bob on 1")
        game.roll(slip=[face])
        game.turn("Bob", 1, 1, 1)
        ends.append(game.where("Bob"))
    assert (game.where("Ann"), ends) == ("#4", ["#5", "#5", "#9", "#33"])


@pytest.mark.clause("rares.3", "rares.12", "rares.13")
def test_watches_are_never_traded_and_move_anyones_wait_by_12_hours(game):
    for watch in ("Retro Watch", "Broken Watch", "Stopwatch", "Mana Watch"):
        game.apply(f"Ann gains 1 {watch}")
        assert "can't be given or traded" in game.refusal("Ann", "give", player="Bob", item=watch)
        if watch in ("Retro Watch", "Broken Watch"):
            assert "not waiting" in game.refusal("Ann", "use", item=watch, target="Bob")
    game.apply("place Bob on 9M; set Bob's hours to wait to 20; set Ann's hours to wait to 5")
    use(game, "Ann", "Retro Watch", target="Bob")
    assert hours_to_wait(game, "Bob") == 8
    use(game, "Ann", "Broken Watch", target="Ann")
    use(game, "Ann", "Retro Watch", target="Bob")
    assert (hours_to_wait(game, "Ann"), hours_to_wait(game, "Bob"), game.has("Ann", "Retro Watch")) == (17, 0, 0)
    game.do("Bob", "move")


@pytest.mark.clause("rares.14", "rares.3", "board.23")
def test_a_stopwatch_stops_moving_casting_and_using_for_12_hours_but_not_what_is_forced(game):
    game.apply("Bob gains 50 mana; Bob gains 1 Coin; Bob gains 1 Bungee Cord; set Dev's square's trapdoors to 1")
    use(game, "Ann", "Stopwatch", target="Bob")
    game.wait(hours=5)
    use(game, "Ann", "Stopwatch", target="Bob")
    game.wait(hours=11, minutes=59)
    for action, args in {"move": {}, "walk": {}, "cast": {"spell": "Plane Shift"}, "use": {"item": "Coin"}}.items():
        assert "A Stopwatch stops you" in game.refusal("Bob", action, **args)
    game.do("Bob", "build", building="Small Warehouse")
    game.apply("Bob jumps to 1; Ann gains 100 mana")
    game.do("Ann", "cast", spell="Planar Shove", target="Bob")
    assert (game.where("Bob"), game.has("Bob", "Bungee Cord")) == ("#1 (M)", 0)
    game.wait(minutes=1)
    game.do("Bob", "walk")


@pytest.mark.clause("rares.8", "rares.15", "rares.3")
def test_the_scarf_adds_a_fifth_and_the_mana_watch_doubles_twelve_gains_after_all_else(game):
    game.apply("Bob gains 1 Magic Scarf; Cleo gains 1 Magic Scarf")
    game.do("Bob", "realm", name="Barbarism")
    for target in ("Bob", "Ann"):
        use(game, "Ann", "Mana Watch", target=target)
    game.wait(hours=2)
    use(game, "Ann", "Mana Watch", target="Ann")
    game.wait(hours=13)
    assert game.everyones("mana") == [14 * 2 + 1, Fraction("2.2") * (12 * 2 + 3), 18, 15]
