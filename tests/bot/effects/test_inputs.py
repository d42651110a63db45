"""An action's inputs are declared and read as a player means them."""

import pytest

from tests.harness.effects import TAGGED_TEA, define, heard
from tests.harness.table import Refused

FINE = "deed is text", "fine is a number", "why is an optional text"


def test_an_input_can_be_a_list(table):
    table.apply('item "Rock"; end; item "Stick"; end')
    table.adopt(
        effects='action "Treat"; input: guests is a list of players; input: gifts is an optional list of items\n'
        "when taken; for each guest in guests; guest gains 1 point\n"
        "for each gift in gifts; guest gains gift; end; end; end; end"
    )
    table.do("Ann", "do", action="treat", details="Bob, Cleo, Bob")
    table.do("Ann", "do", action="treat", details="guests: Dev, gifts: 2 Rocks, Stick")
    assert table.everyones("points") == [0, 1, 1, 1]
    assert (table.has("Dev", "Rock"), table.has("Dev", "Stick")) == (2, 1)
    assert "Zed" in table.refusal("Ann", "do", action="treat", details="Bob, Zed")
    assert "from 1 to 100" in table.refusal("Ann", "do", action="treat", details="guests: Bob, gifts: 101 Rocks")


def test_a_value_in_the_details_of_an_action_stays_one_value(table):
    table.apply(
        'the game has heard, starting at ""; the game has motto, starting at "Hi, bonus: 9"\n'
        'action "Shout"; input: my_cry is text; input: bonus is an optional number\n'
        "when taken; set heard to my_cry; player gains bonus points; end; end"
    )
    table.apply('Ann does "Shout" with "bonus: {1000 + 1}, my_cry: {motto}"')
    assert (table.ask("heard"), table.has("Ann", "points")) == ("Hi, bonus: 9", 1001)


@pytest.mark.parametrize(
    ("inputs", "readings"),
    [
        (
            FINE,
            {
                "late, 2, because": "late|2|because",
                "late, 2, 3": "late|2|3",
                "late, 2, because, well": "late|2|because, well",
                "late, again, 2": "late, again|2|",
                "late, 1,000": "late|1000|",
            },
        ),
        (("deed is text", "fine is a number", "witness is an optional player"), {"late, 2, Bob": "late|2|Bob"}),
        (
            ("deed is text", "fine is an optional number", "why is an optional text"),
            {"late, 2, because": "late|2|because", "late, again, sadly": "late, again, sadly|0|"},
        ),
        (("x is a number", "y is a number"), {"100,200": "100|200", "1,500, 2": "1500|2"}),
    ],
)
def test_details_that_suit_the_inputs_are_taken_in_order(table, inputs, readings):
    define(table, *inputs)
    assert {details: heard(table, details) for details in readings} == readings


@pytest.mark.parametrize(
    ("inputs", "details", "advice"),
    [
        (FINE, "late, 2, 3, 4", "Name each part"),
        (FINE, "late, again, 2, because", "Name each part"),
        (("x is a number", "y is an optional number"), "1,500", "belong to a number"),
        (("x is a number", "pal is an optional player", "y is an optional number"), "1, 7", "“y: 7”"),
    ],
)
def test_unclear_details_are_refused_with_the_way_to_name_them(table, inputs, details, advice):
    define(table, *inputs)
    assert advice in table.refusal("Ann", "do", action="Note", details=details)


@pytest.mark.parametrize(
    ("kind", "good", "bad", "words"),
    [
        ("a number from 1/2 to 9.9", "9.9", "0.4", "a number from 0.5 to 9.9"),
        ("a whole number between -1 and 1,000", "1000", "1001", "a whole number from -1 to 1000"),
        ("a whole number from 1", "5000", "0", "a whole number of at least 1"),
        ("a number, at least 0", "0", "-1", "a number of at least 0"),
        ("at least 0", "0", "-1", "a number of at least 0"),
        ("a number of at least 0 and at most 50%", "1/2", "1", "a number from 0 to 0.5"),
        ("a number up to 10", "-3", "11", "a number of at most 10"),
    ],
)
def test_a_range_takes_any_written_number_and_may_have_an_open_end(table, kind, good, bad, words):
    define(table, f"size is {kind}")
    assert heard(table, good)
    assert f"must be {words}." in table.refusal("Ann", "do", action="Note", details=bad)


def test_a_range_that_ends_in_no_number_says_so(table):
    assert "“turn” is not a number" in table.bad('action "X"; input: size is a number from 1 to turn; end')


def test_a_text_that_ends_like_an_optional_input_is_split_or_refused(table):
    table.apply(
        'kind "Case"; has weight; end; create a Case\n'
        'action "Accuse"; input: suspect is a player; input: crime is text; input: basis is an optional Case\n'
        "when taken; announce crime; if basis is not nothing; player gains 1 point; end; end; end"
    )
    assert "Name each part" in table.refusal("Bob", "do", action="accuse", details="Ann, odd, baseless, 1")
    table.do("Bob", "do", action="accuse", details="Ann, fraud, 1")
    assert table.has("Bob", "points") == 1
    table.do("Bob", "do", action="accuse", details="Ann, theft, twice")
    table.do("Bob", "do", action="accuse", details="Ann, baseless, basis: 1")
    assert "> theft, twice\n" in table.story
    assert "> baseless\n" in f"{table.story}\n"


def test_inputs_can_be_many_optional_whole_or_in_a_range(table):
    more = "; ".join(f"input: {name} is an optional number" for name in "abcd")
    table.apply(
        f'action "Go"; input: x is a whole number from 1 to 6; {more}; input: theme is an optional text\n'
        "when taken; if theme is nothing and theme is empty; player gains x + a points; end; end; end"
    )
    for wrong in ("0.5", "1.5", "7"):
        assert "a whole number from 1 to 6" in table.refusal("Bob", "do", action="go", details=wrong)
    assert "Put them in `details`" in table.refusal("Bob", "do", action="go")
    table.do("Bob", "do", action="go", details="2")
    table.do("Bob", "do", action="go", details="2, theme: tea")
    assert table.has("Bob", "points") == 2
    with pytest.raises(Refused, match="at most 10 inputs"):
        table.apply('action "Many"; ' + "".join(f"input: {name} is text; " for name in "abcefghijkl") + "end")


async def test_a_form_takes_whole_and_optional_inputs_and_another_player(server):
    await server.begin("blank")
    await server.ann.admin(
        "apply",
        effects='action "Tip"; input: friend is another player; input: size is a whole number from 1 to 6; '
        "input: extra is an optional number; when taken; friend gains size + extra points; end; end",
    )

    async def tip(**fields):
        form = await server.bob.click(await server.bob("do", action="Tip"), "Fill it in")
        return (await server.bob.submit(form, **fields)).text

    assert "other than yourself" in (await server.bob("do", action="Tip", details="Bob, 2")).text
    assert "a whole number from 1 to 6" in await tip(a="Dev", b="1.5")
    await tip(a="Dev", b="2")
    await tip(a="Dev", b="1", c="10")
    await server.bob("do", action="Tip", details="Dev, 3")
    assert (await server.value("Dev's points"), await server.value("Bob's points")) == ("16", "0")


def test_an_input_takes_a_rules_title_and_an_action_its_other_name(table):
    table.apply(TAGGED_TEA)
    table.apply(
        'action "Cite"; also called: Quote, Name it; input: law is a rule; when taken; announce law\'s text; end; end'
    )
    for name, details in (("Cite", "tea"), ("Quote", "%tea"), ("name it", "10")):
        assert "Tea is at four." in table.told(table.do, "Bob", "do", action=name, details=details)


@pytest.mark.parametrize(
    ("kind", "typed"),
    [("time", "2031-01-01"), ("length of time", "2 days"), ("number", "3"), ("yes or no", "yes"), ("text", "a"),
     ("list of players", "Bob"), ("list of texts", "a"), ("player", "Bob"), ("rule", "1")],
)  # fmt: skip
def test_an_input_that_is_left_out_is_nothing(table, kind, typed):
    table.apply(f"""action "Try"; input: x is an optional {kind}; when taken
        if x is nothing; player gains 1 point; end; if x is not nothing; player gains 2 points; end; end; end""")
    table.do("Ann", "do", action="try")
    table.do("Bob", "do", action="try", details=typed)
    assert table.everyones("points") == [1, 2, 0, 0]


def test_nothing_is_explained_where_it_does_not_fit(table):
    assert "the word for a missing player or thing" in table.bad("Ann gains nothing + 1 points")
