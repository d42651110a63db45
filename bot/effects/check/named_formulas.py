"""Checks the declarations of names that take inputs: formulas such as `define gap(a, b) as …`, and tables."""

from functools import partial

from bot.effects import values, variables
from bot.effects.check import declarations, functions
from bot.effects.check.checker import Checker
from bot.effects.check.compiled import NamedFormula, variable_words
from bot.effects.parse.syntax import Phrase
from bot.effects.tables import Table
from bot.engine.vocabulary import Value
from bot.text.markdown import echo, listing
from bot.text.names import fold


def _heading(checker: Checker, heading: Phrase) -> tuple[str, Checker, str]:
    """Check a heading like `gap(a, b is a player)`. An input is a number unless it says otherwise or is `player`.

    Return the name, a checker that has the inputs, and the inputs in words.
    """
    opening = heading.words.index("(")
    if not 0 < opening < len(heading) - 2:
        raise heading.mistake("Give it a name and some inputs, as in `terrain(x, y)`.")
    title, inner = heading.part(0, opening), checker.inside(dice=None, reads_secrets=False)
    name = title.reading(declarations.read_name)
    declarations.check_is_new(checker, title, "formula", name)
    # A rule in force keeps a name that a later release gives to a function.
    if functions.is_built_in(name):
        checker.doubts.append(title.mistake(f"{echo(name)} already means something else. Choose another name."))
    for each in heading.part(opening + 1, -1).split(","):
        called, *kind = each.split("is", most=1)
        usual = "player" if called.words == ("player",) else "number"
        declarations.input_name(inner, called, declarations.read_type(checker, kind[0]) if kind else usual)
    inputs = (
        f"{values.described(checker.game, kind)} ({variable_words(key, kind)})" for key, kind in inner.variables.items()
    )
    return name, inner, listing(inputs)


def formula(checker: Checker, line: Phrase) -> list[str]:
    """Check a `define` line, add its formula to the symbols, and return its description."""
    end = line.words.index(")") + 1
    name, inner, inputs = _heading(checker, line.part(1, end))
    value = declarations.value_or_text(inner, line.part(end + 1))
    work_out = partial(declarations.work_out, value)
    checker.symbols.formulas[fold(name)] = NamedFormula(
        name, inner.variables, value.type, work_out, figures=value.figures[:8]
    )
    checker.symbols.defined_by["formula", fold(name)] = checker.rule
    checker.symbols.mentions_of[fold(name)] = checker.mentions
    return [f"Given {inputs}, the formula {echo(name)} is {value.as_a_value}."]


def is_table(line: Phrase) -> bool:
    """Return whether a variable's declaration is like `the game has terrain(x, y)`."""
    slots = declarations.variable_slots(line)
    return slots is not None and slots["name"].words[-1] == ")" and "(" in slots["name"].words


def table(checker: Checker, line: Phrase) -> tuple[Value, list[str]]:
    """Check a table, and add it to the symbols. Return a value that stands for all of it, and its description."""
    slots = declarations.variable_slots(line)
    assert slots is not None
    if line.words[:3] not in {("the", "game", "has"), ("the", "game", "quietly")}:
        raise line.mistake("A table is public and the game's own, as in `the game has visits(player, x, y)`.")
    name, inner, inputs = _heading(checker, slots["name"])
    if any(kind.startswith(values.LIST) for kind in inner.variables.values()):
        raise slots["name"].mistake("A table's input can't be a list.")
    field, words = declarations.read_field(checker, name, slots, line)
    cells = Table(field, inner.variables, checker.rule)
    checker.symbols.formulas[fold(name)] = NamedFormula(name, inner.variables, field.type, cells.get, cells.set)
    checker.symbols.defined_by["formula", fold(name)] = checker.rule
    return variables.as_value(field), [f"For each choice of {inputs}, the game has {words}."]
