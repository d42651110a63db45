"""Lists, texts and things do what they read as when a player leaves, a name is odd or a target is drawn by lot."""

from fractions import Fraction

import pytest

SHIPS = """kind "Ship"; has name, which is text; has hull; end
action "Board"; input: ship is a Ship; when taken; announce "Aboard {ship}"; end; end"""


def as_the_first_release_stored(table, title):
    table.change(lambda game: setattr(game.law.version(game.law.find(title)), "names", {}))


def test_the_numbers_in_a_text_are_read_as_a_person_would(table):
    text = "Proposal 4's P12, 2-3 (-5) 1,500.25 or .5; 1,2. Rule 7.Then <@123> 9999999999999999 −8"
    assert table.ask(f'numbers in("{text}")') == [4, 12, 2, 3, -5, Fraction("1500.25"), Fraction(1, 2), 1, 2, 7, -8]
    table.apply('for each n in numbers in("2 and 3") where n > 2; Ann gains n points; end')
    assert table.has("Ann", "points") == 3


def test_a_text_mentions_only_whole_names_and_phrases(table):
    found = {
        ("Proposal  4’s author", "proposal 4"): True,
        ("Proposal 42, proposal 4.5", "proposal 4"): False,
        ("Thanks, Mr. X.", "mr. x"): True,
        ("Thanks, ann.lee!", "Ann.Lee"): True,
        ("Thanks, ann.lee and Anna", "Ann"): False,
        (f"Thanks, <@{table.person('Bob').user_id}>", "Bob"): True,
        ("Thanks.", ""): False,
    }
    assert {pair: table.ask('mentions("{}", "{}")'.format(*pair)) for pair in found} == found


def test_a_thing_is_shown_and_typed_by_its_name(table):
    table.apply(SHIPS)
    story = table.told(table.apply, """create a Ship for Ann; set ship's name to "Argo"; set ship's hull to 2""")
    assert "Ship 1's name: Argo.\nArgo (Ship 1)'s hull: 2." in story
    for typed in ("argo", "Ship 1", "1", "Argo (Ship 1)"):
        assert "Aboard Argo (Ship 1)" in table.do("Bob", "do", action="Board", details=typed)
    table.do("Ann", "give", player="Bob", item="Argo")
    table.do("Bob", "give", player="Cleo", item="Ship 1")
    assert table.ask("Ship 1's owner is Cleo")


def test_a_thing_cant_be_named_to_pass_for_something_else(table):
    table.apply(f"{SHIPS}; Ann gains 1 point")
    for name in ("Ship 2", "Argo", "Argo", "points"):
        table.apply(f'create a Ship for Ann; set ship\'s name to "{name}"')
    assert "Aboard Argo (Ship 2)" in table.do("Bob", "do", action="Board", details="Ship 2")
    assert "Several are called" in table.refusal("Bob", "do", action="Board", details="Argo")
    assert "Several are called" in table.refusal("Ann", "give", player="Bob", item="Argo")
    table.do("Ann", "give", player="Bob", item="points")
    table.do("Ann", "give", player="Bob", item="Ship 2")
    assert (table.ask("Bob's ships' number"), table.has("Bob", "points")) == ([2], 1)


def test_a_secret_name_is_not_shown_and_nor_is_one_that_the_first_release_stored(table):
    table.apply('enact "Ships." titled "Fleet"; kind "Ship"; has name, which is text; end')
    table.apply('kind "Spy"; secretly has name, which is text; end')
    table.apply("""create a Ship; set ship's name to "Argo"; create a Spy; set spy's name to "Mole" """)
    as_the_first_release_stored(table, "Fleet")
    assert table.ask('"{Ship 1} {Spy 1}"') == "Ship 1 Spy 1"


@pytest.mark.parametrize(
    ("meanwhile", "after"),
    [("add Dev to queue; remove Ann from queue", "Bob and Dev"), ("remove Ann from queue; clear queue", "none")],
)
def test_someone_who_rejoins_has_their_place_in_a_list_unless_it_was_cleared(table, meanwhile, after):
    table.apply("the game has queue, which is a list of players; set queue to list(Ann, Bob)")
    table.apply("remove Bob from the game")
    table.apply(f"let copy be queue; add Cleo to copy; Ann gains count(copy) points; {meanwhile}")
    table.do("Bob", "join")
    assert (table.ask('"{queue}"'), table.has("Ann", "points")) == (after, 2)


def test_a_list_of_banned_players_keeps_them_out(table):
    table.apply("""the game has banned, which is a list of players; add Bob to banned; remove Bob from the game
        forbid when a player joins, if former player is in banned""")
    assert "forbids" in table.refusal("Bob", "join")
    assert "Welcome" in table.do("Eve", "join")


@pytest.mark.parametrize(("is_old", "heard"), [(False, "1 wolf"), (True, "0 sheep")])
def test_a_leavers_things_and_secrets_are_there_as_they_leave(table, is_old, heard):
    table.apply("""enact "Wills." titled "Wills"; kind "Ship"; end; each player secretly has role, starting at "sheep"
        when a player leaves; announce "{count(player's ships)} {player's role}"; end""")
    table.apply("""create a Ship for Bob; set Bob's role to "wolf" """)
    if is_old:
        as_the_first_release_stored(table, "Wills")
    assert heard in table.told(table.apply, "remove Bob from the game")
    assert table.ask("Ship 1's owner is nobody")


def test_one_leaver_or_unowned_thing_does_not_spoil_a_total(table):
    table.apply("""kind "Ship"; end; each player has friend, which is a player
        create a Ship; create a Ship for Dev; Dev gains 3 points
        set Ann's friend to Bob; set Cleo's friend to Dev; remove Bob from the game""")
    assert table.ask("sum(players' friend's points)") == table.ask("sum(ships, ship's owner's points)") == 3
    assert table.ask("ranked(ships, ship's owner's points)'s number") == [2]


def test_a_table_takes_a_text_however_a_keyboard_types_it(table):
    table.apply('the game has seen(sign is text); set seen("❤\ufe0f") to 1; set seen("it‘s") to 2')
    assert table.ask('seen("❤") + seen("it\'s")') == 3


def test_a_target_that_is_drawn_by_lot_is_drawn_once(table):
    table.apply("""each player has bag, which is a list of texts; add "a" to Ann's bag; add "b" to Bob's bag""")
    table.script_dice(1, 2, 3)
    table.apply("""add "z" to random(players)'s bag; set random(players)'s points to 5""")
    assert (table.ask("Ann's bag"), table.ask("Bob's bag")) == (["a", "z"], ["b"])
    assert table.everyones("points") == [0, 5, 0, 0]


def test_what_would_do_other_than_it_reads_is_refused_with_the_way_to_say_it(table):
    table.apply("the game has pot; the game has terrain(x)")
    for effects, advice in {
        "set terrain(1d6) to 1": "Throw the dice first",
        "when each player's points >= 10; add 1 to pot; end": "is empty",
        "when no player's points >= 10; add 1 to pot; end": "is empty",
        'when weekday(now) is in list("Sat", "Sun"); add 1 to pot; end': "written in full",
        "every day; let pot be pot + 1; end": "set pot to",
    }.items():
        assert advice in table.bad(effects)
