"""Long sums, named formulas, empty lists and awkward names work as they are first written."""

import pytest

from bot.effects import kinds, tables
from bot.effects.run import scripts
from tests.harness.scenes import refused

CLAIM = 'enact "Claim 1 point." titled "Claims" as rule 50; action "Claim"; when taken; player gains 1 point; end; end'


@pytest.fixture
def table(new_table):
    return new_table("blank")


def test_an_empty_list_takes_its_type_from_what_is_first_put_into_it(table):
    table.apply(
        'action "Count"; when taken; let seen be list(); let friends be list()\n'
        "for each n in list(2, 3, 2, 9); if n is not in seen and sum(seen) < 5; add n to seen; end; end\n"
        "if seen is not empty; set friends to players where player is not Ann; end\n"
        "after 1 hour; first(friends) gains sum(seen) points; end; end; end"
    )
    table.do("Ann", "do", action="Count")
    table.wait(hours=2)
    table.apply('let names be list(); add "Tea" to names; Cleo gains length(first(names)) points')
    assert table.everyones("points") == [0, 5, 3, 0]
    assert table.ask("sum(if(no, list(), list(1, 2)))") == 3
    assert "a number is needed" in refused(table, "let some be list(); add 1 to some; add Ann to some")
    assert "called “typo”" in refused(table, "let some be list(); add typo to some")


def test_a_statement_can_be_long_if_it_is_not_deep(table):
    assert table.ask(" + ".join(["(1 + 2 + 3 + 4)"] * 39)) == 390
    assert "Name a part of it" in refused(table, f"Ann gains {' + '.join(['1'] * 100)} points")


def test_a_named_formula_takes_inputs_and_can_use_another(table):
    table.apply(
        "define lead(player, rival is a player) as gap(player's points, rival's points)\n"
        "define gap(a, b) as abs(a - b); Bob gains 7 points"
    )
    table.apply("Cleo gains lead(Ann, Bob) + gap(100,101) points")
    assert table.has("Cleo", "points") == 8
    assert "takes a number and a number" in refused(table, "Ann gains gap(1) points")
    assert "Rule 10 already defines" in refused(table, "define gap(a) as a")
    assert "already means something" in refused(table, "define max(a) as a")
    assert "no function" in refused(table, "define endless(a) as endless(a)")
    assert "can't throw dice" in refused(table, "define lucky(a) as a + 1d6")
    assert "is a secret" in refused(table, "each player secretly has bid; define peek(player) as player's bid")


def test_formulas_that_double_the_work_or_pile_up_are_refused(table):
    table.apply("define f0(a) as a\n" + "\n".join(f"define f{n + 1}(a) as f{n}(a) + f{n}(a)" for n in range(18)))
    assert table.ask("f4(1)") == 16
    assert "20,000 steps" in table.refusal("Ann", "ask", question="f18(1)")
    table.apply("define g0(a) as a\n" + "\n".join(f"define g{n + 1}(a) as {'-' * 100}g{n}(a)" for n in range(18)))
    assert "so deep" in table.refusal("Ann", "ask", question="g18(1)")


def test_a_table_keeps_a_value_for_each_choice_of_its_inputs(table):
    table.apply(
        'the game has terrain(x, y), starting at "empty"; the game has debt(player, why is text)\n'
        'set terrain(1, -2) to "grass"; add 2 to debt(Ann, "Tea"); add 3 to debt(Ann, "TEA")\n'
        "add 1 to debt(Bob, Ann's name)"
    )
    table.restart()
    assert [table.ask(f"terrain({place})") for place in ("1, -2", "-2, 1")] == ["grass", "empty"]
    assert [table.ask(f"debt({of})") for of in ('Ann, "tea"', 'Bob, "tea"', 'Bob, "Ann"')] == [5, 0, 1]
    assert "terrain(1, −2): now grass (was empty)" in table.story.replace("-", "−")
    assert "A table is public" in refused(table, "the game secretly has mines(x, y)")
    assert "read but not set" in refused(table, "define twice(a) as 2 * a; set twice(1) to 3")


def test_a_table_is_bounded_and_starts_afresh_with_its_rule_or_a_round(table, monkeypatch):
    monkeypatch.setattr(tables, "MOST_CELLS", 2)
    table.apply('enact "Map." as rule 50; the game has heat(x); set heat(1) to 1; set heat(2) to 2; set heat(2) to 3')
    assert "at most 2 values" in refused(table, "set heat(3) to 1")
    table.apply("set heat(1) to 0; set heat(3) to 4")
    assert table.ask("sum(numbers(1, 3), heat(number))") == 7
    table.apply("repeal rule 50")
    table.apply("the game has heat(x); set heat(8) to 1; set heat(9) to 1")
    assert table.ask("sum(numbers(1, 9), heat(number))") == 2
    table.apply("change rounds.win to ends the round; change rounds.keeps to rules; end the round")
    assert table.ask("heat(9)") == 0


def test_a_declared_name_can_hold_a_word_of_the_language(table):
    table.apply('item "absolutely nothing"; end; item "Salt and Pepper"; end; the game has land-x')
    table.apply("Ann gains 2 absolutely nothing; Bob gains 1 absolutely nothing; Bob loses all absolutely nothing")
    table.apply("Ann gains 3 Salt and Pepper; set land-x to Ann's Salt and Pepper + 1")
    assert table.everyones("absolutely nothing") == [2, 0, 0, 0]
    assert table.ask("land-x is at least 4 and Ann's Salt and Pepper = 3") is True


def test_a_quotation_that_names_nothing_or_has_braces_is_text(table):
    table.apply("""each player's tagline is "Hi {player's name}"; the game's motto is "Onward" """)
    assert (table.ask("Bob's tagline"), table.ask("motto")) == ("Hi Bob", "Onward")
    assert table.ask('"{1 + 1}" = "{2}"') is True


def test_standing_effects_go_to_the_one_rule_that_the_statements_amend(table):
    table.apply(CLAIM)
    book = len(table.book())
    new = 'action "Claim"; when taken; player gains 2 points; end; end'
    assert "between `for rule 50` and `end`" in refused(table, new)
    assert "would replace the standing effects" in refused(table, 'append "Hi." to rule 50; the game has pot')
    table.adopt("Double it.", kind="state change", effects=f'replace "1 point" with "2 points" in rule 50\n{new}')
    table.do("Bob", "do", action="Claim")
    assert (table.has("Bob", "points"), len(table.book())) == (2, book)
    assert not table.look(lambda game: any(rule.out_of_step for rule in game.law.book()))


def test_stored_effects_that_amend_a_rule_still_get_a_rule_of_their_own(table):
    table.apply(CLAIM)
    with table.store.write(table.game_id, table.now) as game, game.entry("enacting"):
        scripts.apply(game, 'append "Hi." to rule 50; the game has pot, starting at 4', {})
    table.do("Bob", "do", action="Claim")
    assert (table.has("Bob", "points"), table.ask("pot")) == (1, 4)


def test_passages_between_markers_can_be_deleted(table):
    for number in (50, 51):
        table.apply(f'enact "One [[ old, dull ]] two [[gone]]. Three [[ open" as rule {number}')
    table.apply('delete from "[[" to "]]" everywhere in rule 50')
    table.apply(
        """for each part in split(rule 51's text, "[[") where contains(part, "]]")\n"""
        """let inner be first(split(part, "]]")); replace "[[{inner}]]" with "" in rule 51; end"""
    )
    assert table.ask("rule 50's text") == table.ask("rule 51's text") == "One two. Three [[ open"


def test_players_are_warned_before_a_kind_is_full_and_told_what_to_do(table, monkeypatch):
    monkeypatch.setattr(kinds, "MAX_PIECES", 3)
    monkeypatch.setattr(kinds, "_NEARLY_FULL", 2)
    table.apply('kind "Tile"; end; for each n in numbers(1, 3); create a Tile; end')
    assert table.story.count("There are now 2 Tiles") == 1
    assert "at most 3 Tiles. A rule can `destroy`" in refused(table, "create a Tile")


@pytest.mark.parametrize(
    ("effects", "is_warned"),
    [
        ("when a player joins; if turn > 1; player gains 5 points; end; end", True),
        ("when a player joins; Ann pays 5 points to player; end", True),
        ("when a newcomer joins; player gains 5 points; end", False),
        ("when a player joins; limit: 1 per game; player gains 5 points; end", False),
        ("when a player joins; player loses 5 points; end", False),
    ],
)
def test_an_author_is_warned_of_a_bonus_that_rejoining_would_farm(table, effects, is_warned):
    reply = table.do("Ann", "propose", text="Welcome.", effects=effects)
    assert ("write `when a newcomer joins`" in reply) is is_warned


def test_effects_can_make_a_proposal_for_a_player(table):
    table.apply('Bob does "propose" with {{{kind: enact, title: Tea, text: Tea is at four.}}}')
    assert table.ask("first(Bob's open proposals)'s text") == "Tea is at four."


def test_a_rule_can_read_a_proposals_effects(table):
    plain, paying = table.propose("Ann"), table.propose("Bob", effects="Bob gains 3 points")
    assert table.ask(f"proposal {paying}'s effects") == "Bob gains 3 points"
    assert table.ask(f"proposal {plain}'s effects is empty") is True
