"""Checks the effects that declare new names: variables, kinds, events and derived values."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import partial
from itertools import pairwise
from typing import Any

from bot.effects import times, values, variables
from bot.effects.check.builtin_statements import new_variable
from bot.effects.check.checker import Checker
from bot.effects.check.compiled import Expression, Frame
from bot.effects.check.expressions import expression, value_of_any_type
from bot.effects.check.matching import first_that_reads
from bot.effects.check.symbols import already_defined
from bot.effects.events import OwnEvent
from bot.effects.kinds import PieceKind
from bot.effects.parse import patterns
from bot.effects.parse.outline import Node
from bot.effects.parse.syntax import Mistake, Phrase
from bot.effects.run_state import run_state
from bot.effects.values import LIST
from bot.effects.variables import Field
from bot.engine.game import Game
from bot.engine.traits import Owner, Type
from bot.engine.vocabulary import Value
from bot.text.markdown import echo, escape, listing, one_line, plural_of, regular_plural_of
from bot.text.names import fold, look_up
from bot.text.parsing import read_flag
from bot.text.refusal import Refusal, check_length

_FIELD = "[secretly|quietly] has [a|an] {name} [, which is|are {kind}] [, starting at|as {start}]"
_VARIABLES = (f"the game {_FIELD}", f"each {{owner}} {_FIELD}")
_DERIVED = ("the game 's {name} is {value}", "each {owner} 's {name} is {value}")
_NAMED_FORMULA = re.compile(r"define( \w+)+ \( [\w ,]+ \) as .+", re.DOTALL)
_NOT_NUMBERS = {"yes", "no", "true", "false", "nobody", "never", *times.UNITS, *map(plural_of, times.UNITS)}
#: Derived values may use one another, but only so many deep.
MOST_DERIVED = 20

OwnedValues = list[tuple[Owner, Value]]


def read_name(text: str) -> str:
    """Return a name for something that players define, on one line. Refuse one that effects could not refer to."""
    if re.match(r"[\w ]+\(.+\)\s*,\s*(whole|never|untrad)", text):
        raise Refusal("A table can't be `whole`, `untradable` or bounded. Round or limit each number as you `set` it.")
    name = check_length(one_line(text), 40, "A name")
    if re.search(r"\b(starting at|never below|never above)\b", name.lower()) or not re.fullmatch(
        r"[^\W\d][\w '’-]*", name
    ):
        symbol = "" if any(map(str.isalnum, name)) else " A symbol or an emoji can go in an `each player shows` line."
        raise Refusal(
            f"{echo(name)} won't do as a name. Start with a letter, and use letters, digits and spaces.{symbol}"
        )
    return name


def read_new_name(checker: Checker, phrase: Phrase, *owners: Owner) -> str:
    """Read a name, and refuse it if a rule has already declared it for one of these types."""
    name = phrase.reading(read_name)
    for owner in owners:
        claim_name(checker, phrase, owner, name)
    return name


def claim_name(checker: Checker, phrase: Phrase, owner: Owner, name: str) -> None:
    """Refuse a name that a rule has already declared for this type, and note a clash with a built-in name.

    A clash is refused only when effects are installed. A rule in force keeps a name that a mechanic provides later.
    """

    def among(known: Iterable[Value]) -> Value | None:
        return next((value for value in known if fold(name) in map(fold, value.names)), None)

    if earlier := among(each for each in checker.symbols.own_values.get(owner, ()) if not each.gives_way):
        # A block that is written twice is named by its title, and not by a value that it adds.
        twice = any([*map(fold, each)].count(fold(phrase.text)) > 1 for each in checker.symbols.titles.values())
        what = echo(phrase.text if twice else name)
        raise phrase.mistake(already_defined(what, checker.symbols.declared_by[earlier], checker.rule))
    taken = phrase.mistake(f"{echo(name)} already means something else. Choose another name.")
    if owner == "player" and fold(name) in {"vote", "votes"}:
        raise taken
    if checker.rule and among(each for each in values.built_in(checker.game, owner) if not each.gives_way):
        checker.symbols.clashes.setdefault(checker.rule, taken)


def check_is_new(checker: Checker, title: Phrase, sort: str, name: str) -> None:
    """Refuse a name that a rule has already given to a "kind", an "event" or a "formula", whichever `sort` is."""
    if other := checker.symbols.defined_by.get((sort, fold(name))):
        raise title.mistake(already_defined(echo(name), other, checker.rule))


def read_type(checker: Checker, phrase: Phrase) -> Type:
    """Read the name of a type, such as "a player" or "a list of Ships"."""
    text = re.sub(r"^an? ", "", fold(phrase.text))
    known = {name: name for name in (*values.BLANKS, "player", *map(fold, checker.symbols.titles.get("kind", ())))}
    known |= {name: lent.wider or name for name, lent in checker.game.library.types.items() if fold(name) not in known}
    known |= {"date": times.TIME, "yes or no": "yes/no"}
    pairs = [*known.items(), *((plural_of(name), kind) for name, kind in known.items())]
    pairs += [(regular_plural_of(name), kind) for name, kind in known.items()]
    pairs += [(name, kind.key) for kind in checker.symbols.kinds.values() for name in kind.plurals]
    if text == "former player" and text not in known:
        raise phrase.mistake("Only an action's input can be just that. Write `a player or former player`.")
    # A list drops those who have left, but a single value or input still names them.
    pairs += [] if text.startswith(LIST) else [("player or former player", "player")]
    found = phrase.reading(lambda _: look_up(text.removeprefix(LIST), pairs, "type"))
    return LIST + found if text.startswith(LIST) else found


def variable_slots(line: Phrase) -> dict[str, Phrase] | None:
    found = (slots for pattern in _VARIABLES for slots in patterns.readings(pattern, line))
    return next(found, None) if "has" in line.words else None


def _manner(line: Phrase) -> str | None:
    """Return "secretly" or "quietly", if that is how the line declares its variable."""
    return next((word for word in ("secretly", "quietly") if (word, "has") in pairwise(line.words)), None)


def _name_suggests_secret(name: Phrase) -> bool:
    return len(name) > 1 and name.words[0] in {"secret", "hidden", "private", "sealed"}


def is_variable(line: Phrase) -> bool:
    """Return whether the line declares a variable, such as `the game has a jackpot`.

    A plain number that each player has is not a variable but a quantity, which can be given and traded.
    """
    slots = variable_slots(line)
    if slots is None or "owner" not in slots or slots["owner"].words != ("player",):
        return slots is not None
    start = slots.get("start")
    if start is not None and start.words[-1].removesuffix("s") in {"month", "year"}:
        # Unless a number comes first, the word is the name of one of the game's own values.
        start = start if (len(start) > 1 and start.tokens[-2].type == "NUMBER") or start.words[0] == "list" else None
    unnumbered = start is not None and (
        start.tokens[0].type == "STRING" or start.words[-1] in _NOT_NUMBERS or start.words[0] == "list"
    )
    return unnumbered or "kind" in slots or bool(_manner(line)) or _name_suggests_secret(slots["name"])


def is_derived(line: Phrase) -> bool:
    """Return whether the line declares a derived value, such as `each player's worth is player's points * 2`."""
    if is_named_formula(line):
        return True
    return line.words[0] in {"the", "each"} and any(patterns.matches(pattern, line) for pattern in _DERIVED)


def is_named_formula(line: Phrase) -> bool:
    """Return whether the line is like `define gap(a, b) as abs(a - b)`."""
    return line.words[0] == "define" and bool(_NAMED_FORMULA.fullmatch(" ".join(line.words)))


def read_field(checker: Checker, name: str, slots: dict[str, Phrase], line: Phrase) -> tuple[Field, str]:
    """Check a variable's type and starting value. Return its field and its description."""
    kind, start = read_type(checker, slots["kind"]) if "kind" in slots else None, slots.get("start")
    hidden, quiet = _manner(line) == "secretly", _manner(line) == "quietly"
    if not hidden and _name_suggests_secret(slots["name"]):
        raise slots["name"].mistake("To hide it, write `secretly has`. If it is public, put its name in quotes.")
    called = f"{escape(name)} (a secret)" if hidden else escape(name) + " (changes are not announced)" * quiet
    if start is None:
        words = f"{called}, which is {values.described(checker.game, kind)}" if kind else f"{called}, starting at 0"
        kind = kind or "number"
        return Field(name, kind, [] if kind.startswith(LIST) else values.BLANKS.get(kind), hidden, quiet), words
    if any(token.type == "DICE" for token in start.tokens):
        raise start.mistake("Only a player's public quantity can start with dice. Use `set` to roll this value.")
    inner = checker.inside(dice=None, reads_secrets=False)
    given = expression(inner, start, kind) if kind else value_of_any_type(inner, start)
    plain = len(start) <= 3 or start.words[0] == "list"
    if not plain or {"'s", "now", "players"} & set(start.words) or given.type == values.NOTHING:
        raise start.mistake('A starting value is a plain one: a number, yes, no, "some text", never or nobody.')
    if (given.type.startswith(LIST) and start.words[0] != "list") or (not kind and start.words[1:] == ("(", ")")):
        raise start.mistake("A list starts empty, as in `which is a list of players`, or as `list(1, 2)`.")
    if _names_a_changing_value(checker, start):
        advice = "Start it at a plain value, and `set` it when it is needed."
        checker.doubts.append(start.mistake(f"That can change, and this value would change with it. {advice}"))
    value = start.reading(lambda _: given.run(Frame(checker.game)))
    return Field(name, given.type, value, hidden, quiet), f"{called}, starting at {given.words}"


def _names_a_changing_value(checker: Checker, start: Phrase) -> bool:
    """Return whether a starting value reads one of the game's values. It is worked out again at each check."""
    names = {" ".join(start.words[at : at + size]) for at in range(len(start)) for size in (1, 2, 3)} - _NOT_NUMBERS
    found = (checker.symbols.value("game", name) for name in names if name[0].isalpha())
    return any(each and each.type in {*values.BLANKS, "player"} for each in found)


def _owners(checker: Checker, owner: Phrase | None) -> list[Owner]:
    """Return each type that the word after `each` stands for, the widest first, or "game" if there is no such word."""
    if owner is None:
        return ["game"]
    if owner.words[-2:] == ("former", "player") and fold(owner.text) not in checker.symbols.kinds:
        raise owner.mistake("A former player's own values can't be read. Keep it in a table, with a player as input.")
    kind = read_type(checker, owner)
    if not values.is_row(kind):
        raise owner.mistake(f"{values.a(kind).capitalize()} has nothing of its own.")
    return [kind, *(name for name, lent in checker.game.library.types.items() if lent.wider == kind)]


def _owner_words(checker: Checker, owner: Owner) -> str:
    return "The game" if owner == "game" else f"Each {escape(values.noun(checker.game, owner))}"


def variable(checker: Checker, line: Phrase) -> tuple[OwnedValues, list[str]]:
    """Check a variable's declaration. Return its value for each type that has it, and its description."""
    slots = variable_slots(line)
    assert slots is not None
    owners = _owners(checker, slots.get("owner"))
    found, words = read_field(checker, read_new_name(checker, slots["name"], *owners), slots, line)
    return [(owner, variables.as_value(found)) for owner in owners], [
        f"{_owner_words(checker, owners[0])} has {words}."
    ]


def kind(checker: Checker, node: Node) -> tuple[PieceKind, list[str]]:
    """Check a `kind` block. Return the kind and its description."""
    title = node.head.part(1)
    found, described = PieceKind(title.reading(read_name), []), []
    check_is_new(checker, title, "kind", found.name)
    taken = {*values.BLANKS, values.NOTHING, "game", "player", *checker.game.library.types}
    if found.key in taken or found.key.startswith(LIST):
        raise title.mistake(f"{echo(found.name)} already means something else. Choose another name.")
    for line in node.body or ():
        if line.head.words[:2] == ("plural", ":"):
            found = replace(found, plural=line.head.after(2, "the plural").reading(read_name))
            continue
        if line.head.words[:2] in {("tradable", ":"), ("tradeable", ":")}:
            found = replace(found, tradable=line.head.after(2, "yes or no").reading(read_flag))
            continue
        slots = next(patterns.readings(_FIELD, line.head), None)
        if slots is None or line.body is not None:
            raise line.head.mistake(
                "A kind lists its fields, each like `has hull, starting at 3`, and can have `plural:` and `tradable:`."
            )
        name = slots["name"].reading(read_name)
        if fold(name) in {"owner", "number", *(fold(each.name) for each in found.fields)}:
            raise slots["name"].mistake(f"It already has {echo(name)}.")
        field, words = read_field(checker, name, slots, line.head)
        found.fields.append(field)
        if (fold(name), field.type, field.hidden) == ("name", "text", False):
            found = replace(found, is_named=checker.is_after_first_release)
        described.append(words)
    for owner in ("game", "player"):
        claim_name(checker, title, owner, found.plural or regular_plural_of(found.name))
    terms = f" Several are {escape(found.plural)}." if found.plural else ""
    terms += "" if found.tradable else " They can't be given or traded."
    parts = "; ".join(["an owner", *described]) if described[1:] else listing(["an owner", *described])
    return found, [f"There is a kind of thing, the {escape(found.name)}. Each has {parts}.{terms}"]


def input_name(checker: Checker, name: Phrase, kind: Type) -> str:
    """Add an input to the checker's variables, and return its key."""
    key = new_variable(checker, name, kind)
    if key in checker.variables or (" " in key and len(name) > 1):
        raise name.mistake("An input needs a one-word name of its own.")
    if (hidden := checker.symbols.value("game", key)) and not hidden.gives_way:
        problem = f"The input {echo(key)} hides the game's own {echo(key)}."
        # A list's name, such as `players`, is a natural one for an input, and most lists can't be set by mistake.
        if hidden.type.startswith(LIST) and not hidden.set:
            checker.cautions.append(f"{problem} To use both, give the input another name.")
        else:
            checker.doubts.append(name.mistake(f"{problem} Give the input another name."))
    checker.variables[key] = kind
    return key


def event(checker: Checker, node: Node) -> tuple[OwnEvent, list[str]]:
    """Check an `event` block. Return the event and its description."""
    title, inner = node.head.part(1), checker.inside()
    name = title.reading(read_name)
    check_is_new(checker, title, "event", name)
    for line in node.body or ():
        slots = next(patterns.readings("input : {name} is {kind}", line.head), None)
        if slots is None or line.body is not None:
            raise line.head.mistake(
                f"An event lists only its inputs, each like `input: player is a player`. "
                f"What it does goes in a `when {escape(name)} happens` block, after its `end`."
            )
        input_name(inner, slots["name"], read_type(checker, slots["kind"]))
    about = listing(f"the {escape(each)}" for each in inner.variables)
    return OwnEvent(name, inner.variables), [f"There is an event, {echo(name)}{f', about {about}' if about else ''}."]


def value_or_text(checker: Checker, phrase: Phrase) -> Expression:
    """Check an expression. A lone quotation that names nothing is text."""
    try:
        return expression(checker, phrase)
    except Mistake:
        if len(phrase) > 1 or phrase.tokens[0].type != "STRING":
            raise
        return value_of_any_type(checker, phrase)


def work_out(value: Expression, game: Game, inputs: dict[str, Any]) -> Any:
    """Evaluate a derived value or a named formula, which may be built on others."""
    state = run_state(game)
    state.derived_depth += 1
    try:
        if state.derived_depth > MOST_DERIVED:
            raise Refusal(f"Values can be built on one another at most {MOST_DERIVED} deep.")
        return value.run(Frame(game, inputs))
    except RecursionError:
        raise Refusal("These values are too long to be built on one another so deep.") from None
    finally:
        state.derived_depth -= 1


def derived(checker: Checker, line: Phrase) -> tuple[OwnedValues, list[str]]:
    """Check a derived value's declaration. Return its value for each type that has it, and its description."""

    def read(name: Phrase, value: Phrase, owner: Phrase | None = None) -> tuple[OwnedValues, list[str]]:
        owners = _owners(checker, owner)
        called = read_new_name(checker, name, *owners)
        # If the formula needs something that the widest type lacks, such as a count of votes, only the narrower types
        # get the value.
        while True:
            noun = values.noun(checker.game, owners[0])
            inner = checker.inside({noun: owners[0]} if owner else {}, dice=None, reads_secrets=False)
            try:
                given = value_or_text(inner, value)
                break
            except Mistake:
                if not (owners := owners[1:]):
                    raise

        def get(game: Game, whose: Any) -> Any:
            return work_out(given, game, {noun: whose})

        words = f"{_owner_words(checker, owners[0])}'s {escape(called)} is always {given.as_a_value}."
        return [(each, Value((called,), given.type, get)) for each in owners], [words]

    def readings() -> Iterator[Callable[[], tuple[OwnedValues, list[str]]]]:
        return (partial(read, **slots) for pattern in _DERIVED for slots in patterns.readings(pattern, line))

    found = first_that_reads(readings())
    assert found is not None
    return found
