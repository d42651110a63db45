"""Named formulas, tables and lists hold what they are given, within their bounds."""

import pytest

from bot.effects import tables
from tests.harness.archive import Imported, complete_export, public_export
from tests.harness.scenes import refused
from tests.harness.table import Refused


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


def test_one_item_of_a_list_can_be_set(table):
    table.apply("the game has row, starting at list(1, 2, 3); set nth(2, row) to 7; add 10 to nth(3, row)")
    assert [table.ask(f"nth({place}, row)") for place in (1, 2, 3)] == [1, 7, 13]
    assert "The game's row, item 2: now 7 (was 2)." in table.story
    for effects, why in {
        "set nth(4, row) to 1": "no item 4",
        "set nth(1d3, row) to 1": "Throw the dice first",
        "set nth(1, players) to Bob": "read but not set",
    }.items():
        with pytest.raises(Refused, match=why):
            table.apply(effects)


@pytest.mark.parametrize("export", [complete_export, public_export])
def test_a_table_survives_export_import_and_rewind(table, new_url, export):
    table.apply('the game has terrain(x, y), starting at "empty"; the game has grudge(player, rival is a player)')
    table.apply('set terrain(1, -2) to "grass"; set terrain(0, 0) to "lake"; add 2 to grudge(Ann, Bob)')
    before = table.last_entry
    table.apply('set terrain(1, -2) to "empty"; set terrain(0, 0) to "ice"; set terrain(5, 5) to "rock"')

    def cells(game):
        terrain = [game.ask(f"terrain({place})") for place in ("1, -2", "0, 0", "5, 5")]
        return [*terrain, game.ask("grudge(Ann, Bob)"), game.ask("grudge(Bob, Ann)")]

    copy = Imported(new_url(), export(table), table.people)
    try:
        assert cells(copy) == ["empty", "ice", "rock", 2, 0]
        rewound = copy if export is complete_export else table
        rewound.undo_after(before)
        assert cells(rewound) == ["grass", "lake", "empty", 2, 0]
    finally:
        copy.store.close()


def test_a_table_has_one_cell_for_an_emoji_however_it_is_typed(table):
    table.apply("the game has claims(sigil is text)")
    table.apply('set claims("❤\ufe0f") to 1')
    assert table.ask('claims("❤")') == 1
