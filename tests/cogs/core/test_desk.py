import pytest


def test_a_roll_shows_its_dice_and_is_journalled(table):
    table.script_dice(3, 5)
    table.do("Bob", "roll", dice="2d6 - 2", reason="luck")
    assert "Bob rolls 2d6 - 2 for “luck”: 6 (dice: 3, 5)" in table.story
    assert table.entries()[-1].detail["dice"] == [["roll", 1, 6, 3], ["roll", 2, 6, 5]]


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        ("Bob's quatloos", "7"),
        ('bob’s "Red Hat"?', "1"),
        ("Daffy Duck's seat / 2", "2.5"),
        ("Bob's hurt", "no"),
        ("voting.period", "72 hours"),
    ],
)
def test_ask_ends_in_the_value(hats, question, answer):
    hats.apply("Bob gains 7 quatloos; Bob gains 1 red hat")
    assert hats.do("Zed", "ask", question=question).endswith(f" = {answer}")


def test_the_log_pages_back_and_filters(table):
    for number in range(25):
        table.do("Bob", "roll", reason=f"throw {number}.")
    assert "throw 24." in table.do("Ann", "log")
    assert "throw 0." in table.press("Ann", "Older")
    assert "rolls" not in table.do("Ann", "log", player="Cleo")
    assert table.do("Ann", "log", search="THROW 7").count("rolls") == 1


def test_todo_pages_when_much_waits(table):
    for number in range(8):
        table.propose("Bob", f"Rule {number}.")
    assert "To do: 8 things" in table.do("Cleo", "todo")
    assert "Rule 7." in table.press("Cleo", "More")
    table.press("Cleo", "Yes")
    assert "To do: 7 things" in table.do("Cleo", "todo")


def test_help_covers_only_what_is_in_play(table, hats):
    assert "/hat take" in hats.do("Bob", "help")
    assert "/hat take" not in table.do("Bob", "help")
    assert "`voting.period` 72 hours" in table.do("Bob", "help", topic="settings")


def test_do_offers_the_games_actions_with_their_prices(hats):
    assert hats.options("Bob", "do", "action")["wombat wind"].endswith("(3 quatloos)")
    hats.apply("Bob gains 5 quatloos")
    hats.do("Bob", "do", action="give", details="Cleo, quatloos, 2")
    assert hats.has("Cleo") == 2
    assert "needs `colour`" in hats.refusal("Bob", "do", action="hat take")


def test_help_keeps_each_games_mechanics_together(new_table):
    shown = new_table("everything").do("Bob", "help")
    assert shown.index("/withdraw") < shown.index("/shoot") < shown.index("/walk")
