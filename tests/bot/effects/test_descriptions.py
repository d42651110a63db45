"""What a proposal's post says of its effects is true, and can be read in only one way."""

from random import Random

import pytest

from bot.api import unescape
from bot.api.effects import as_list
from bot.effects.run import scripts
from cogs.core.ballots.rules import numbered

FISHING = """
each player has wood, never below 0
the game has catches
item "Rod"
  cost: 2 points
end
action "Fish"
  about: Try your luck
  limit: 1 per day
  when taken
    add 1 to catches
    if catches > 3
      player gains 7 wood
    end
  end
end
action "Rest"
  when taken
    player gains 1 point
  end
end
"""

FORMS = {
    "yes/no": [
        "{yes/no} and {yes/no}", "{yes/no} or {yes/no}", "not {yes/no}", "{yes/no} = {yes/no}", "{number} > {number}",
        "{number} is in {list}", "{list} is empty", "contains({text}, {text})", "if({yes/no}, {yes/no}, {yes/no})",
    ],
    "number": [
        "{number} + {number}", "{number} - {number}", "{number} * {number}", "-{number}", "abs({number})",
        "round({number})", "power({number}, {number})", "count({list})", "sum({list})", "highest({number}, {number})",
        "highest({list})", "first({list})", "nth({number}, {list})", "length({text})",
        "if({yes/no}, {number}, {number})",
    ],
    "list": [
        "list({number})", "list({number}, {number})", "{list} where {yes/no}", "distinct({list})",
        "numbers({number}, {number})", "first({number}, {list})", "ranked({list}, {number})",
        "if({yes/no}, {list}, {list})",
    ],
    "text": ['"."', '". "', '" ."', '".  "', '"{{n}}"', "{{{{{{{{n}}}}}}}}", "if({yes/no}, t, {text})"],
}  # fmt: skip
LEAVES = {"yes/no": "p", "number": "n", "list": "pile", "text": "t"}
VARIABLES = {"p": "yes/no", "n": "number", "pile": "list of number", "t": "text"}


def random_expression(random, kind, size):
    """Return an expression's source, with brackets round every part but one in a run of `and` or of `or`."""
    if size <= 0:
        return "", LEAVES[kind]
    form = random.choice(FORMS[kind])

    class Parts:
        def __getitem__(self, kind):
            inner, source = random_expression(random, kind, size - random.randint(1, 3))
            is_a_run = inner == form and form in FORMS["yes/no"][:2]
            return f"({source})" if inner and not is_a_run else source

    return form, form.format_map(Parts())


@pytest.mark.sweep
def test_two_expressions_that_differ_are_never_put_in_the_same_words(table):
    random, seen = Random(14), {}
    sources = {random_expression(random, random.choice(["yes/no", "number", "list"]), 3)[1] for _ in range(2_500)}

    def describe(game):
        for source in sorted(sources):
            with game.hooks.counting_apart():
                words = scripts.check_expression(game, source, variables=VARIABLES).words
            assert seen.setdefault(words, source) == source, words

    table.look(describe)
    assert len(seen) > 1_000


def described(table, effects):
    return unescape(as_list(table.in_a_trial(lambda game: scripts.rehearse(game, effects).words)))


def post(table, effects, **more):
    number = table.propose("Ann", " ", effects=effects, **{"kind": "state"} | more)
    return table.look(lambda game: (unescape(numbered(game, number).gist), numbered(game, number).title))


@pytest.mark.parametrize(
    ("effects", "words"),
    [
        ("if turn = 1 or (turn = 2 and turn = 3); end", "If turn is 1 or (turn is 2 and turn is 3):"),
        ('if contains("a", " , "); announce "So , then"; end', "“ , ”:\n  - The bot announces “So , then”."),
        ('let sign be ". "', "The sign is “. ”."),
        ("let lakes be list(3, 4)", "The lakes are "),
        ("let lake be list(3)", "The lake is a list of just 3."),
        ("let lake be list(3); Ann gains count(lake) points", "equal to the number of things in the lake."),
        ("let me be Ann; me loses 1 point", "`me` means Ann.\n- `me` loses 1 point."),
        ("let flying be turn > 1; if flying; end", "`flying` means whether turn is over 1.\n- If `flying`:"),
        ('item "Cod"; end; let fish be Cod; Ann loses 1 fish', "Ann loses 1 of the fish."),
        ('kind "Ship"; end; create a Ship for Ann called prize', "Ship, called the prize below, is made for Ann."),
        ("let best be ranked(players, player's points)", "players, by the player's points, highest first."),
        ("let n be if(turn = 1, 5, if(turn = 2, 6, 7))", "5 if turn is 1, otherwise 6 if turn is 2, and otherwise 7."),
        ("Ann pays 1 point to if(turn = 1, Cleo, Bob)", "pays (Cleo if turn is 1, and otherwise Bob) 1 point."),
        ("define f(a) as a; Ann gains f(f(1)) + 1 points", "equal to f(f(1)) + 1."),
        ('proposal "ordinary"; limit: 1 per day; end', "Every ordinary proposal is on these terms:"),
        ('action "Go"; limit: 2 per turn; end', "It is limited to 2 times a turn for each player."),
        ('action "Go"; limit: 1 per turn, in all; end', "It is limited to once a turn for all players together."),
        ('action "Go"; input: motion is a proposal; end', "The player chooses the motion, which is a proposal."),
    ],
)  # fmt: skip
def test_effects_are_put_in_plain_words(table, effects, words):
    assert words in described(table, effects)


def test_a_quoted_sentence_has_one_full_stop(table):
    assert described(table, 'announce "Tea is served."') == "- The bot announces “Tea is served.”"


@pytest.fixture
def fishing(table):
    table.apply(f'enact "Fish are caught." titled "Fishing"{FISHING}')
    return table


def test_a_post_shows_what_changes_in_a_rules_effects(fishing):
    new = FISHING.replace("7", "14").replace("Rest", "Nap").replace("2 points", "3 points")
    assert post(fishing, f'for rule "Fishing"{new}each player has reeds\nend')[0].splitlines() == [
        "- Rule 10's standing effects change:",
        "  - New: Each player has reeds.",
        "  - New: The action “Nap”.",
        "    - When taken:",
        "      - The player gains 1 point.",
        "  - Changed: The item “Rod”.",
        "    - Was: Cost: 2 points.",
        "    - Now: Cost: 3 points.",
        "  - Changed: The action “Fish”.",
        "    - When taken:",
        "      - If catches is over 3:",
        "        - Was: The player gains 7 wood.",
        "        - Now: The player gains 14 wood.",
        "  - Goes: The action “Rest”.",
        "  - 2 other effects stay as they are.",
    ]


@pytest.mark.parametrize(
    ("old", "new", "lines"),
    [
        (
            "if turn > 1; Ann gains 1 point; end",
            "Ann gains 1 point",
            ["Goes: If turn is over 1:", "  Ann gains 1 point.", "New: Ann gains 1 point."],
        ),
        (
            "Ann gains 1 point",
            "Ann gains 2 points; Ann gains 1 point; Ann gains 3 points",
            ["New: Ann gains 2 points.", "New: Ann gains 3 points."],
        ),
        (
            "Ann gains 2 points",
            "Ann gains 3 points; Ann loses 4 points",
            ["Was: Ann gains 2 points.", "Now: Ann gains 3 points.", "New: Ann loses 4 points."],
        ),
        (
            "if turn > 1; Ann gains 2 points; end; if turn > 2; Bob gains 5 points; end",
            "Ann gains 2 points; if turn > 3; Bob gains 6 points; end",
            [
                *("Goes: If turn is over 1:", "  Ann gains 2 points.", "New: Ann gains 2 points."),
                *("Was: If turn is over 2:", "Now: If turn is over 3:"),
                *("  Was: Bob gains 5 points.", "  Now: Bob gains 6 points."),
            ],
        ),
    ],
)
def test_each_changed_line_stays_beneath_its_own_block(table, old, new, lines):
    table.apply(f'action "Row"; when taken; {old}; end; end')
    gist, _ = post(table, f'for rule 10; action "Row"; when taken; {new}; end; end; end')
    assert [line[6:].replace("- ", "", 1) for line in gist.splitlines()[3:]] == lines


def test_an_amendment_shows_a_changed_quantity_and_a_change_that_has_no_description(fishing):
    old = FISHING.replace("about: Try your luck", 'only if yes, saying "luck"')
    fishing.adopt("Fish on.", kind="amend", rule="10", effects=old)
    new = old.replace("luck", "hand").replace("below 0", "below -5")
    gist, _ = post(fishing, new, kind="amend", rule="10")
    assert "  - Changed: Each player has wood, never below −5.\n" in gist
    assert 'saying "luck"\n        - Now: only if yes, saying "hand"\n  - 3 other effects stay' in gist


def test_an_item_is_not_said_to_go_when_only_its_block_does(fishing):
    gist, _ = post(fishing, 'for rule "Fishing"; no standing effects; end')
    assert "effects end:\n  - Goes: The game has catches, starting at 0.\n" in gist
    assert "Goes: Any use of the item “Rod”. The item and its prices stay." in gist


def test_repeated_definitions_stay_unless_they_put_a_price_back(table):
    effects = 'office "Chair"; end; team "Red"; end; period "Season"; end; item "Rod"; cost: 2 points; end'
    table.apply(effects)
    assert described(table, f"for rule 10; {effects}; end") == "- Rule 10's standing effects stay as they are."
    table.apply('there is an item "Rod", costing 9 points')
    assert "Changed: The item “Rod”.\n    - Cost: 2 points." in described(table, f"for rule 10; {effects}; end")


def test_blocks_in_another_order_are_a_change(table):
    first, second = "every day; set Ann's points to 1; end", "every day; set Ann's points to 2; end"
    table.apply(f"{first}; {second}")
    assert "Changed: The order" in described(table, f"for rule 10; {second}; {first}; end")
    assert "stay as they are" in described(table, f"for rule 10; {first}; {second}; end")


def test_a_rules_first_effects_are_indented_with_its_quantities(table):
    table.apply('enact "Fish are caught."')
    assert described(table, "for rule 10; each player has wood; the game has pot; end").splitlines() == [
        "- Rule 10 gets these standing effects:",
        "  - Each player has wood.",
        "  - The game has pot, starting at 0.",
    ]


def test_what_is_only_repeated_is_not_announced(fishing):
    said = fishing.told(fishing.apply, f'for rule "Fishing"{FISHING.replace("7", "14")}end')
    assert "Each player has wood" not in said
    assert "There is an item" not in said
    assert "There is an action, “Fish”." in fishing.do("Bob", "rule", number="10")


def test_a_rule_whose_text_describes_its_effects_follows_them(table):
    table.apply("the game has pot")
    table.apply("for rule 10; the game has pot, starting at 5; end")
    assert table.ask("rule 10's text") == "The game has pot, starting at 5."


@pytest.mark.parametrize(
    "proposal", [{"kind": "state", "effects": 'repeal rule "Fishing"'}, {"kind": "repeal", "rule": "10"}]
)
def test_a_repeal_names_what_goes_with_the_rule(fishing, proposal):
    number = fishing.propose("Ann", " ", **proposal)
    assert (
        "Repealing rule 10, “Fishing”, also ends the item “Rod”; the actions “Fish” and “Rest”; the value “catches”; "
        "and the quantity “wood”."
    ) in fishing.do("Bob", "proposals", number=number)


@pytest.mark.parametrize(
    ("effects", "title"),
    [
        ('Ann gains 1 point; enact "Guns are loud." titled "Firearms"', "Firearms, and 1 more change"),
        ("only if turn > 0; Ann gains 2 * 3 points", "Ann gains points equal to 2 × 3"),
        ("the game has pot", "The game has pot, starting at 0"),
        ('repeal rule "Fishing"', "Repeal rule 10, “Fishing”"),
    ],
)
def test_untitled_effects_are_titled_in_words(fishing, effects, title):
    assert post(fishing, effects)[1] == title


def test_several_edits_of_one_rule_are_announced_once(table):
    table.apply('enact {{{1. Sweep up.\n2. Mop.\n3. Dust.}}} titled "Chores"')
    effects = 'in rule 10, delete item 2 and renumber the list; replace "Sweep" with "Tidy" in rule 10'
    said = table.told(table.adopt, "Less to do.", kind="state", effects=effects)
    assert said.count("Amended") == 1
    assert "> 1. ~~Sweep~~ Tidy up.\n> ~~2. Mop.~~\n> ~~3~~ 2. Dust." in said


def test_a_rule_that_sets_itself_off_is_named_once_and_keeps_quiet_about_nothing(table):
    table.apply("""event "Bell"; end; when Bell happens; Ann gains 1 point; Bob gains 0 points; end
        every day; trigger Bell; end""")
    assert table.told(table.wait, days=1).endswith("-# By rule 10:\nAnn gains 1 point, and has 1.")
    assert table.story.count("By rule 10") == 1
    assert "Bob gains no points." in table.told(table.apply, "Bob gains 0 points")


def test_a_yes_or_no_value_reads_as_english(table):
    table.apply("each player has excused, starting at no")
    words = described(table, "if Ann's excused and not Bob's excused; set Ann's excused to no; end")
    assert "If Ann is excused and Bob is not excused:" in words
    assert "Ann's excused" in words


def test_an_added_line_is_not_paired_with_an_unrelated_one(table):
    table.apply('action "Row"; cost: 1 point; end')
    words = described(table, 'for rule 10; action "Row"; cost: 2 points; input: laps is a number; end; end')
    assert "New: The player chooses the laps" in words


def test_a_changed_formula_shows_what_it_was_and_then_what_it_is(table):
    table.apply("a player wins if player's points > 50")
    lines = described(table, "for rule 10; a player wins if player's points > 60; end").splitlines()
    assert [line.split(":")[0].strip() for line in lines[1:]] == ["- Changed", "- Was", "- Now"]


def test_effects_for_the_new_rule_name_it_by_its_title(table):
    effects = 'enact "Tea." titled "Tea"; for the new rule; each player has tea; end'
    assert "The new rule “Tea” gets these standing effects" in post(table, effects)[0]
