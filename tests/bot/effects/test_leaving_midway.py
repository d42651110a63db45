"""Rules and recipes say what became of a player who leaves midway, and leaving neither jams nor cheats them."""

import pytest

from tests.harness.effects import RECIPES, table_that_stays_active  # noqa: F401


def test_an_event_a_table_and_a_value_take_a_player_or_former_player(table):
    table.apply("""
        the game has blots(culprit is a player or former player), starting at 0
        the game has suspect, which is a player or former player
        event "Breach"; input: culprit is a player or former player; end
        when Breach happens; set blots(culprit) to 2; set suspect to culprit; end
        action "Record"; input: culprit is a player or former player; when taken; trigger Breach with culprit; end; end
    """)
    table.do("Cleo", "leave")
    table.do("Ann", "do", action="Record", details="Cleo")
    assert table.ask('blots(suspect) = 2 and suspect\'s name = "Cleo"')


@pytest.mark.parametrize(
    ("effects", "advice"),
    [
        ('event "Breach"; input: culprit is a former player; end', "Write `a player or former player`"),
        ("each player or former player has shame, starting at no", "Keep it in a table"),
        ("the game has rogues, which is a list of player or former player", "There is no type"),
    ],
)
def test_former_players_are_refused_where_they_would_not_be_kept(table, effects, advice):
    assert advice in table.bad(effects)


def test_naming_someone_who_has_left_says_so(table):
    table.apply(RECIPES["Something to do"] + "Ann gains 1 point")
    table.do("Cleo", "leave")
    for name in ("cleo", "@Cleo", f"<@{table.person('Cleo').user_id}>"):
        assert "Cleo has left the game." in table.refusal("Ann", "do", action="Tickle", details=name)
    assert "Cleo has left the game." in table.bad("Cleo gains 1 point")
    assert "no player called “Zed”" in table.refusal("Ann", "do", action="Tickle", details="Zed")


@pytest.mark.parametrize(
    ("clause", "said"),
    [
        ("", "The question of rule 10 lapses, since the player who was asked has left."),
        (', default "No"', "The player whom rule 10 asked has left, which means “No”."),
    ],
)
def test_a_question_says_what_became_of_it_when_its_player_leaves(table, clause, said):
    table.apply(f'action "Quiz"; when taken; ask Cleo "Well?", within 1 day{clause}; option "No"; end; end; end; end')
    table.do("Ann", "do", action="Quiz")
    assert said in table.told(table.do, "Cleo", "leave")


def test_a_side_vote_says_once_that_the_value_which_it_sets_is_gone(table):
    table.apply("""
        each player has device, starting at ""
        action "Vote"; when taken
          poll players "Build?", within 1 day
            option "Yes"; for each one in players; set one's device to "Loom"; end; end
          end
        end; end
    """)
    table.do("Ann", "do", action="Vote")
    table.answer(Ann="Yes")
    table.apply("repeal rule 10")
    assert table.told(table.wait, days=2).count("The rules no longer have “device”") == 1


def test_a_player_who_is_named_in_a_gift_cannot_sink_the_proposal_by_leaving(table):
    number = table.propose("Ann", effects=RECIPES["Give and take"])
    table.vote(number, Ann="yes", Dev="yes")
    table.do("Bob", "leave")
    table.do("Cleo", "leave")
    table.wait_for_result(number)
    assert table.has("Ann", "points") == 3


@pytest.mark.parametrize("is_away", [False, True])
def test_a_later_fine_is_paid_once_even_by_a_player_who_is_away_for_it(table, is_away):
    table.apply(RECIPES["A consequence later"])
    table.adopt("Tea is at four.", by="Bob")
    table.apply("Bob pays 3 points to Cleo")
    if is_away:
        table.do("Bob", "leave")
    table.apply("repeal rule 11")
    if is_away:
        table.do("Eve", "join")
        table.do("Bob", "join")
    table.do("Bob", "leave")
    table.do("Bob", "join")
    assert table.has("Bob", "points") == -3


def test_the_veto_passes_on_when_its_holder_leaves(table):
    table.apply(RECIPES["A veto"])
    table.wait(hours=1)
    assert table.ask("Leader is Ann")
    table.do("Ann", "leave")
    table.wait(minutes=1)
    assert table.ask("Leader is in players")
