"""Rules define teams, move players between them, give them values of their own and speak to them in private."""

import pytest

from bot.effects.run import post_limit

RULES = """
team "Red"
  when joined
    tell team "Welcome, {player}."
  end
end
team "Blue"
  only if count(team's members) < 2
end
each team has score
action "Enlist"
  input: side is a team
  when taken
    set player's team to side
  end
end
when a player leaves a team
  set team's score to team's score - 1
end
when a player joins Blue
  player gains 1 point
end
"""


@pytest.fixture
def table(table):
    table.adopt(effects=RULES)
    return table


def test_players_change_sides_and_rules_hear_of_it(table):
    table.do("Bob", "do", action="enlist", details="red")
    assert "Welcome, Bob." in table.do("Bob", "log")
    assert "Red" in table.do("Ann", "roster")
    table.do("Bob", "do", action="enlist", details="Blue")
    assert "Bob leaves Red.\nBob joins Blue." in table.story
    assert [table.ask(each) for each in ("Red's score", "Blue's score", "Bob's points")] == [-1, 0, 1]
    assert table.ask("Bob's team = Blue and Bob is in Blue's members and count(teams) = 2")
    assert table.ask("Ann's team = nothing")


def test_a_player_may_be_in_several_teams_and_leaves_them_all_with_the_game(table):
    table.apply("Bob joins Red; Bob joins Blue; Bob joins Blue")
    assert table.ask("count(Bob's teams)") == 2
    table.admin("remove", player="Bob")
    assert table.ask("count(Red's members) + count(Blue's members)") == 0


def test_someone_whom_a_team_will_not_have_stays_where_they_were(table):
    table.apply("Ann joins Blue; Bob joins Blue; Cleo joins Red")
    assert "Cleo can't join Blue (rule 10)" in table.refusal("Cleo", "do", action="enlist", details="Blue")


def test_a_team_goes_with_its_rule_and_comes_back_with_a_rewind(table):
    table.apply("Bob joins Red; set Red's score to 5")
    before = table.last_entry
    table.apply("repeal rule 10")
    table.apply(RULES)
    assert (table.ask("count(Red's members)"), table.ask("Red's score")) == (0, 0)
    table.undo_after(before)
    assert (table.ask("count(Red's members)"), table.ask("Red's score")) == (1, 5)


def test_a_preview_says_what_a_team_is_told(table):
    number = table.propose("Ann", effects='Bob joins Red; tell Red "Go"; post "Hello" in #news')
    preview = table.do("Ann", "preview", proposal=number)
    assert "Bob joins Red" in preview
    assert "Hello" in preview


@pytest.mark.parametrize(
    ("effects", "question"),
    [
        (
            'kind "Team"; has size, starting at 3; end; each team has flag; create a Team for Ann',
            "sum(Ann's teams' size)",
        ),
        ("each player has team; Ann gains 3 team", "Ann's team"),
        ("the game has teams, starting at 3", "teams"),
    ],
)
def test_a_game_that_gave_the_word_its_own_meaning_keeps_it(new_table, effects, question):
    table = new_table("blank")
    table.apply(effects)
    assert table.ask(question) == 3


def test_a_timer_that_floods_a_team_is_cut_off_and_says_nothing_in_public(table, monkeypatch):
    monkeypatch.setattr(post_limit, "MOST_AN_HOUR", 2)
    table.do("Ann", "furnish", part="teams")
    table.apply('Bob joins Red; every 10 minutes; tell Red "Code {6 * 7}"; end')
    table.wait(minutes=55)
    assert str(table.outbox("placed")).count("Code 42") == 2
    assert table.do("Bob", "roster").count("Code 42") == 3
    assert "Code 42" not in table.story
