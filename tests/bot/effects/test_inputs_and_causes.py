"""Inputs are read as a player means them, and a rule can tell what caused an event and where."""

import pytest

from bot.api import Upload, channels
from tests.harness.table import Refused

FINE = "deed is text", "fine is a number", "why is an optional text"


def define(table, *inputs, body=""):
    shown = "|".join(f"{{{each.split()[0]}}}" for each in inputs)
    lines = "\n".join(f"input: {each}" for each in inputs)
    body = body or f'set heard to "{shown}"'
    table.apply(f'the game has heard, starting at ""\naction "Note"\n{lines}\nwhen taken\n{body}\nend\nend')


def heard(table, details):
    table.do("Ann", "do", action="Note", details=details)
    return table.ask("heard")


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


def test_a_preview_tries_an_office_and_a_range_that_leaves_out_one(table):
    table.apply('office "Clerk"; end')
    effects = 'action "Pay"; input: job is an office; input: size is a whole number from 2.5; end'
    table.do("Bob", "proposals", number=table.propose("Bob", kind="state", effects=effects))
    assert "job Clerk and size 3" in table.press("Bob", "Preview")


def test_a_range_that_ends_in_no_number_says_so(table):
    assert "“turn” is not a number" in table.bad('action "X"; input: size is a number from 1 to turn; end')


def test_an_office_is_an_input_and_a_value_while_its_name_means_its_holder(table):
    table.apply('office "Grand Vizier"; end; office "Clerk"; end; the game has latest, which is an office')
    define(table, "job is an office", body="set job's holder to player; set latest to job; set heard to job's name")
    assert heard(table, "grand vizier") == "Grand Vizier"
    assert table.ask("Grand Vizier is Ann and latest's holder is Ann")
    assert table.ask("(offices where office's holder is nobody)'s name") == ["Clerk"]
    assert "no office" in table.refusal("Ann", "do", action="Note", details="Pope")


def test_a_kind_called_office_keeps_its_meaning(table):
    table.apply('kind "Office"; end; office "Clerk"; end; create an Office; create an Office')
    define(table, "room is an office")
    assert (heard(table, "2"), table.ask("count(offices)")) == ("Office 2", 2)


def test_a_leaver_loses_their_office_and_then_is_heard_leaving(table):
    table.apply(
        'office "Clerk"; end; Dev becomes Clerk; the game has heard, starting at ""\n'
        'when the Clerk changes, if holder is nobody; set heard to "{heard}{count(players)} "; end\n'
        'when a player leaves; set heard to "{heard}{Clerk}"; end'
    )
    table.apply("remove Dev from the game")
    assert table.ask("heard") == "4 nobody"


def test_a_guard_tells_which_rule_is_acting(table):
    for number, name in ((50, "Weak"), (51, "Strong")):
        table.apply(f'enact "x" as rule {number}; action "{name}"; when taken; player gains 1 point; end; end')
    table.apply("forbid when a player gains points; allow when a player gains points, if acting rule's number > 50")
    table.do("Ann", "do", action="Strong")
    assert "forbids" in table.refusal("Ann", "do", action="Weak")
    assert table.has("Ann", "points") == 1


@pytest.mark.parametrize(
    "event", ['when a player does "Nod"', 'instead when a player does "Nod"', "when a player rolls dice"]
)
def test_what_a_player_does_has_an_acting_rule_only_if_one_ordered_it(table, event):
    table.apply('enact "x" as rule 50; action "Nod"; end')
    table.apply('enact "y" as rule 51; every day at 12:00; Ann does "Nod"; Ann does "roll" with "1d6"; end')
    table.apply(f'the game has heard, starting at ""; {event}; set heard to "{{acting rule}}"; end')
    table.do("Ann", "do", action="Nod")
    table.do("Ann", "roll", dice="1d6")
    assert table.ask("heard") == "none"
    table.wait(days=1)
    assert table.ask("heard") == "rule 51"


def test_a_games_own_acting_rule_keeps_its_meaning(table):
    table.apply("the game has acting rule, starting at 3; when a player proposes; player gains acting rule points; end")
    table.propose("Bob")
    assert table.has("Bob", "points") == 3


@pytest.mark.parametrize("channel", ["#general", "<#7>"])
def test_an_action_is_forbidden_in_one_channel(table, channel):
    table.apply(f'forbid when a player does "roll" in {channel}')

    def objection(game, *origin):
        channels.set_origin(game, *origin)
        roll = next(action for action, name in game.library.action_names.items() if name == "roll")
        return game.hooks.objection(roll.act(game, table.person("Ann")))

    assert "forbids" in table.look(lambda game: objection(game, 7, "general"))
    assert table.look(lambda game: objection(game, 8, "dice")) is None


def test_an_action_with_a_built_in_name_brings_a_warning(table):
    assert "also a built-in action" in table.do("Bob", "propose", kind="state", effects='action "Notify"; end')


def test_a_revision_is_not_counted_against_itself(table):
    table.apply(
        'proposal "ordinary"; only if player\'s points >= 0\n'
        "only if count(player's open proposals) = 0 and length(proposal's text) < 20\n"
        "only if (open proposals where proposal's author is player) is empty; end"
    )
    number = table.propose("Bob", "Tea.")
    table.apply("set Bob's points to -1")
    assert "does not allow" in table.do("Bob", "revise", proposal=number, text="Tea is at four, and never later.")
    table.do("Bob", "revise", proposal=number, text="Cake.")
    assert table.ask(f"proposal {number}'s text") == "Cake."
    table.apply("set Bob's points to 0")
    with pytest.raises(Refused, match="does not allow"):
        table.propose("Bob", "More tea.")


def test_nobody_is_asked_for_a_vote_that_is_forbidden(table):
    table.apply("forbid when a player votes, if player is Cleo; forbid when a player votes outside #votes")
    number = table.propose("Bob")
    assert ["Vote on" in table.do(name, "todo") for name in ("Cleo", "Dev")] == [False, True]
    assert table.do("Bob", "remind", proposal=number) == "Reminded 2 players."
    table.wait_for_result(number)
    assert "Yet to vote: Ann, Bob and Dev." in table.story


def test_depending_on_a_later_proposal_points_to_the_way(table):
    with pytest.raises(Refused, match=r"no proposal 100.*later of the two"):
        table.propose("Bob", kind="state", effects="only if proposal 100 passes")


def test_effects_too_long_for_the_form_come_in_a_file(table):
    data = ("Ann gains 1 point\n" * 250).encode()
    table.adopt("Ann is rich.", file=Upload("Rich.effects.txt", len(data), data))
    assert table.has("Ann", "points") == 250
