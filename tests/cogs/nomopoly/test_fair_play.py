"""Nobody is tricked, left stranded, or shown a secret by a side door."""

import pytest

from bot.chat.rendering import Address
from cogs.nomopoly.words.rules import vocabulary
from tests.harness.scenes import ASIDE


def test_many_long_gambles_all_move_and_the_ballot_closes(boards):
    names = ["Ann", *(f"Player {each}" for each in range(21))]
    game = boards("board", names=names, settings={"boards.squares": "49", "lap_win.laps": "9999"})
    game.apply("each player's vote weighs 30000")
    number = game.propose("Ann")
    game.vote(number, Ann="yes", **dict.fromkeys(names[1:], "gamble"))
    game.wait(hours=72)
    assert game.status(number) == "passed"
    assert {game.where(name) for name in names[1:]} == {"#21"}


def test_an_admin_who_acts_for_a_player_learns_nothing_of_gold_and_gets_no_buttons(boards):
    game = boards("gold", dice=ASIDE)
    game.apply("place Bob on 9; Bob gains 999 mana")
    assert "gold" not in game.admin("act", player="Bob", action="walk")
    assert "There is gold" in game.do("Bob", "here")

    def cast(spell):
        return game.refusal("Ann", "admin.act", player="Bob", action="cast", details=spell, reason="A test")

    assert "Only the player" in cast("unearthing")
    assert "Ann, Cleo or Dev" in cast("planar shove")
    assert not game.last[0].buttons


def test_a_preview_does_not_count_the_hints(boards):
    game = boards("paint", "words")
    number = game.propose("Ann", "Hop.", kind="state", effects="Dev jumps to 8\n" * 14)
    assert game.do("Bob", "preview", proposal=number).count("may get a hint") == 14


def test_listing_every_word_earns_nothing(boards):
    game = boards("words")
    game.adopt(" ".join(vocabulary()), by="Bob")
    assert "guessed too many" in game.story
    assert game.has("Bob", "money") == 10_000


def test_nobody_pays_a_higher_milling_fee_than_they_were_shown(boards):
    game = boards("forest", dice=ASIDE)
    game.apply("build a Paper Mill on 1 for Ann; Bob gains 1 Log")
    game.do("Bob", "here")
    shown = game.last
    game.do("Ann", "mill.fee", dollars=9_000)
    (button,) = [each for each in shown[0].buttons if each.label == "Mill a Log, $1"]
    assert "The fee there is $9000" in game.refusal("Bob", button.action, **button.args)
    game.press("Bob", "Mill a Log, $9000")
    assert game.has("Bob", "money") == 1_000


def test_the_null_space_tells_the_way_out(boards):
    game = boards("spells")
    game.apply("Bob goes to the Null Space")
    assert "costs 100 ME; you have 0 ME, enough in 4 days 4 hours" in game.do("Bob", "here")
    game.wait(hours=100)
    game.do("Bob", "todo")
    game.press("Bob", "Cast Spell of Return")
    assert game.where("Bob") != "the Null Space"


def test_a_menu_of_spells_says_what_each_does_and_looking_at_it_ends_no_game(boards):
    game = boards("spells", names=["Ann", "Bob"])
    game.apply('Ann gains 500 mana; set Ann\'s realm to "Creation"; Bob goes to the Null Space')
    game.admin("reopen")
    assert "Ultimate Creation, 500 ME: add a square, and go to the Null Space" in game.do("Ann", "here", menu="cast")
    assert game.phase == "running"


def test_a_players_own_spell_is_explained_in_their_words(boards):
    game = boards("spells", names=["Ann", "Bob"])
    game.apply('spell "Doom"; about: Ends it all; cost: 1 mana; when cast; player loses 1 money; end; end')
    game.apply("Ann gains 1 mana")
    assert "Doom, 1 ME: Ends it all" in game.do("Ann", "here", menu="cast")


def test_an_umbrella_takes_up_no_square_while_the_sky_is_off(boards):
    game = boards("sky", "buildings")
    game.apply("build a Deflecto-Matic Umbrella on 1 for Ann; switch off sky")
    game.do("Bob", "build", building="House")
    assert len([each for each in game.on(1) if "owned by" in each]) == 2


@pytest.mark.parametrize("name", ["|" * 24 + "Cleo", "😀" * 32])
def test_no_nickname_makes_a_button_too_long_for_discord(boards, name):
    game = boards("spells", names=["Ann", "Bob", name])
    game.apply("Ann gains 100 mana")
    assert "give `target`" in game.refusal("Ann", "cast", spell="planar shove")
    ids = [str(Address(each.mode, 999_999_999, each.action, dict(each.args))) for each in game.last[0].buttons]
    assert ids
    assert max(map(len, ids)) <= 100


def test_leaving_while_the_boards_are_off_earns_no_second_purse(boards):
    game = boards("board")
    game.apply("switch off board")
    game.do("Bob", "leave")
    game.apply("switch on board")
    game.do("Bob", "join")
    assert game.has("Bob", "money") == 0


def test_a_twin_flees_as_soon_as_the_seal_that_held_it_ends(boards):
    game = boards("gangs", "spells", "shops", dice=ASIDE)
    game.apply("Bob keeps up Planar Seal; place Ann's twin on 5")
    assert game.where("Ann's twin") == "#5"
    game.do("Bob", "spell.cancel", spell="planar seal")
    assert game.where("Ann's twin").endswith("(M)")


def test_a_key_to_a_demolished_building_stays_in_the_record(boards):
    game = boards("buildings")
    game.do("Ann", "build", building="House")
    game.do("Ann", "building.key", building="House 1")
    game.apply('demolish "House 1"')
    assert "Key to House 1" in game.do("Ann", "why", player="Ann")
    assert "Key" not in game.do("Ann", "me")
