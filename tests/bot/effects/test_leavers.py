"""Effects cope with players who have left the game."""

from dataclasses import replace

from tests.harness.effects import (
    example,
    table_that_stays_active,  # noqa: F401
)


def test_a_leaver_loses_their_office_and_then_is_heard_leaving(table):
    table.apply(
        'office "Clerk"; end; Dev becomes Clerk; the game has heard, starting at ""\n'
        'when the Clerk changes, if holder is nobody; set heard to "{heard}{count(players)} "; end\n'
        'when a player leaves; set heard to "{heard}{Clerk}"; end'
    )
    table.apply("remove Dev from the game")
    assert table.ask("heard") == "4 nobody"


def test_an_action_skips_a_statement_about_a_leaver_but_not_a_payment(table):
    table.apply(
        "the game has czar, which is a player; set czar to Cleo\n"
        'action "Fine"; when taken; czar loses 1 point; player gains 1 point; end; end\n'
        'action "Shop"; when taken; if turn >= 0; player pays 1 point to czar; end; player gains 9 points; end; end'
    )
    table.apply("remove Cleo from the game")
    table.do("Ann", "do", action="fine")
    assert "Skipped: Cleo has left the game." in table.story
    assert "Cleo has left the game" in table.refusal("Ann", "do", action="shop")
    assert table.has("Ann", "points") == 1


def test_the_manuals_turns_go_on_when_the_last_in_the_queue_leaves(table):
    table.apply(example("has mover"))
    table.wait(days=9, hours=5)
    assert table.ask("mover's name") == "Dev"
    table.apply("remove Dev from the game")
    assert table.ask("mover's name") == "Ann"


def test_an_input_can_be_a_former_player(table):
    table.apply('action "Toast"; input: hero is a former player; when taken; announce "To {hero}!"; end; end')
    table.apply("remove Cleo from the game")
    assert "no former player" in table.refusal("Bob", "do", action="toast", details="Ann")
    table.do("Bob", "do", action="toast", details="Cleo")
    assert "To Cleo!" in table.story


def test_a_ban_follows_a_former_player_through_a_change_of_name(table):
    table.apply("the game has outlaw, which is a player; set outlaw to Bob")
    table.apply("forbid when a player joins, if returning and former player is outlaw; remove Bob from the game")
    table.people["Robert"] = replace(table.person("Bob"), name="Robert")
    assert "forbids that" in table.refusal("Robert", "join")
    assert "Welcome" in table.do("Eve", "join")


def test_a_question_to_someone_who_leaves_runs_its_default(table):
    before = table.has("Ann", "points")
    table.apply('ask Bob "Well?", within 1 day, default "Keep"; option "Keep"; Ann gains 2 points; end; end')
    table.do("Bob", "leave")
    assert table.has("Ann", "points") == before + 2


def test_a_single_value_keeps_a_player_who_has_left(table):
    table.apply("""the game has czar, which is a player; the game has heir, which is a player
        set czar to Bob; set heir to Bob; when heir is in former players; set heir to nobody; end""")
    table.apply("remove Bob from the game")
    assert table.ask("count(former players)") == 1
    assert table.ask("if(czar is in former players and not czar is in players and czar is not nobody, 1, 0)") == 1
    assert table.ask("if(heir is nobody, 1, 0)") == 1
    table.apply('announce "Gone: {former players}."')
    assert "Gone: Bob." in table.story


def test_a_waiting_block_says_that_its_player_has_left(table):
    table.apply('action "Wait"; when taken; after 1 hour; player gains 1 point; end; end; end')
    table.do("Bob", "do", action="wait")
    table.apply("remove Bob from the game")
    table.wait(hours=2)
    assert "Skipped: Bob has left" in table.story


def test_a_table_keeps_a_former_players_place(table):
    table.apply("the game has mark(player); set mark(Cleo) to 1; remove Cleo from the game")
    table.apply("add 1 to mark(first(former players))")
    assert table.ask("count(former players where mark(player) = 2)") == 1
    assert "match nobody" in table.bad("Ann gains count(former players where player's points > 0) points")
    table.apply("Ann gains count(former players where sum(players, player's points) = 0) points")
    assert table.has("Ann", "points") == 1


VACANT = 'office "Clerk"; end; forbid when a player rolls dice, if Clerk\'s points > 3 or player is Bob'


def test_a_test_about_nobody_does_not_spoil_a_side_that_settles_the_matter(table):
    table.apply(VACANT)
    assert "forbids that" in table.refusal("Bob", "roll", dice="d6")
    assert "You rolled" in table.do("Ann", "roll", dice="d6")
    table.apply("""every 1 hour
        if not (Clerk's points > 3 and turn < 0); Ann gains 1 point; end
        if not (Clerk's points > 3 and turn >= 0); Bob gains 1 point; end
        Cleo gains count(players where Clerk's points > 3 or player is not Dev) points
        end""")
    table.wait(hours=1)
    assert table.everyones("points") == [1, 0, 3, 0]


def test_a_test_about_nobody_spoils_the_whole_in_effects_that_the_first_release_stored(table):
    table.apply(f'enact "No dice." titled "Dice"; {VACANT}')
    table.change(lambda game: setattr(game.law.version(game.law.find("Dice")), "names", {}))
    assert "You rolled" in table.do("Bob", "roll", dice="d6")
