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


def test_do_offers_the_games_actions_with_their_prices(hats):
    assert hats.options("Bob", "do", "action")["wombat wind"].endswith("(3 quatloos)")
    hats.apply("Bob gains 5 quatloos")
    hats.do("Bob", "do", action="give", details="Cleo, quatloos, 2")
    assert hats.has("Cleo") == 2
    assert "needs `colour`" in hats.refusal("Bob", "do", action="hat take")


def test_do_with_too_few_details_for_an_action_with_a_text_names_what_is_missing(table):
    table.apply(
        'action "Toast"; input: friend is a player; input: words is a text; input: guest is an optional player; '
        'when taken; announce "{words}"; end; end'
    )
    assert "This needs `words`" in table.refusal("Ann", "do", action="Toast", details="Bob")
