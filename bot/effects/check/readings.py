"""Decides what a word means where it could be text, a name, or each item of a list."""

import re
from collections.abc import Iterable, Sequence
from itertools import pairwise, takewhile
from typing import Any

from bot.effects.check import name_lookup
from bot.effects.check.checker import Checker
from bot.effects.parse import syntax
from bot.effects.values import LIST
from bot.engine.traits import Type
from bot.text.markdown import singulars_of
from bot.text.names import fold
from bot.text.refusal import OutOfSteps, Refusal

#: Effects that have this key give their proxies and default votes to inactive players too.
INACTIVE_TOO_KEY = " silent player"
_NEEDS_QUOTES = re.compile(r"[^\w .]|\b(\d|(and|or|not|is|where)\b)")
_SPLITS_A_NAME = re.compile(r"\w ?- ?\w|\w (and|or|not|is|where)\b|\b(and|or|not|is|where) \w")
_QUOTATION = r'\{\{\{.*?\}\}\}|["“„][^"“”]*["”“]'
#: This key records that `until voting closes` means the vote on a proposal that the block is about, and not any vote.
UNTIL_ITS_OWN = " until voting"
#: Each of these functions gives back some of the values that it is given.
_CHOOSERS = {"if", "list", "random", "first", "last", "shuffled", "distinct"}
#: The second argument of each of these functions can be about each item of the first.
_MEASURERS = {"ranked", "alphabetical", "sum", "highest", "lowest", "average"}


def is_quoted(node: Any) -> bool:
    return bool(node.data == "name" and node.children[0].type == "STRING")


def bare_name(node: Any) -> str | None:
    """Return a node's folded words if it is a name without quotes, or else None."""
    return fold(" ".join(node.children)) if node.data == "name" and not is_quoted(node) else None


def has_braces(checker: Checker, node: Any) -> bool:
    """Return whether a quotation has a value in braces, and so is text. Only a player's name can look the same."""
    if "{" not in node.children[0] or checker.find_player(fold(node.children[0])):
        return False
    checker.pin_as_no_player(node.children[0])
    return True


def with_names_quoted(checker: Checker, phrase: syntax.Phrase) -> syntax.Phrase | None:
    """Put quotes round each name that a rule declared and that needs them, such as `salt and pepper` or `land-x`.

    Return None if there is no such name. Try this only on a phrase that makes no sense as it stands.
    """
    if not _SPLITS_A_NAME.search(" ".join(phrase.words)):
        return None
    symbols = checker.symbols
    known = (value for owner in {"player", *symbols.own_values} for value in symbols.values(owner))
    names = {name for value in known for name in value.names if _SPLITS_A_NAME.search(name.lower())}
    typed = phrase.source[phrase.start : phrase.end]
    found = [re.escape(name) for name in sorted(names, key=len, reverse=True) if name.lower() in typed.lower()]
    if not found:
        return None
    text = re.sub(
        rf"{_QUOTATION}|\b({'|'.join(found)})\b",
        lambda each: f'"{each[1]}"' if each[1] else each[0],
        typed,
        flags=re.IGNORECASE | re.DOTALL,
    )
    source = phrase.source[: phrase.start] + text
    return None if text == typed else syntax.Phrase(source, ()).within(phrase.start, len(source))


def type_named(checker: Checker, typed: str, *, quoted: bool = False) -> Type | None:
    """Return the type of what these words name, or None if they name nothing. This reads no secret."""
    try:
        return name_lookup.name(checker.aside(), typed, quoted=quoted, written=True).type
    except OutOfSteps:
        raise
    except Refusal:
        return None


def is_a_call_to(node: Any, function: str) -> bool:
    return bool(node.data == "call" and bare_name(node.children[0]) == function)


def type_if_wanted(checker: Checker, node: Any) -> Type | None:
    """Return the type of a bare name that is a value only where its type is asked for, as a quantity's is."""
    name, game = bare_name(node), checker.game
    for kind, lent in game.library.types.items():
        if name and lent.only_if_wanted and lent.called and lent.called(game, name) and not type_named(checker, name):
            return kind
    return None


def type_chosen(checker: Checker, function: str, nodes: Sequence[Any], wanted: Type | None) -> Type | None:
    """Return the type of the choices in a call such as `if(test, wheat, iron)`, if they are `type_if_wanted`'s names.

    Beside a choice of another type, as in `if(test, wheat, 0)`, such a name is a slip for `Ann's wheat`.
    """
    choices = nodes[1:] if function == "if" else nodes
    kind = type_if_wanted(checker, choices[0]) if function in _CHOOSERS and choices else None
    if kind is None or kind == wanted or function == "list":
        return kind

    def type_of(node: Any) -> Type | None:
        if node.data == "call":
            inner = bare_name(node.children[0]) or ""
            formula = checker.symbols.formulas.get(inner)
            return formula.gives if formula else type_chosen(checker, inner, node.children[1:], kind)
        return type_if_wanted(checker, node) or ((name := bare_name(node)) and type_named(checker, name))

    return kind if choices[1:] and all(type_of(each) == kind for each in choices[1:]) else None


def sense_keys(sources: Iterable[str]) -> set[str]:
    """Return the keys in `Checker.names` which record that these effects are read in the current way.

    Effects from the first release have no such keys. So their quoted words mean a value wherever they can, in place of
    text, and their `set` fails below a floor, which an action may rely on to refuse a player who is short. Their
    texts with values are cut at 2,000 characters, which a running log may rely on to stay short. Their
    proxies and default votes pass over inactive players.
    """
    lines = [line for source in sources for line in syntax.statements(source)]
    quoted = (token for line in lines for token in line.tokens if token.type == "STRING")
    floors = {floor_key(line.words[1:]) for line in lines if line.words[0] == "set" and "'s" in line.words}
    untils = {UNTIL_ITS_OWN for line in lines if ("until", "voting") in pairwise(line.words)}
    texts = {_text_key(token) for token in quoted if len(token) < 100 or "{" in token}
    defaults = {INACTIVE_TOO_KEY for line in lines if ("silent", "player") in pairwise(line.words[:3])}
    return floors | untils | defaults | texts


def floor_key(target: tuple[str, ...]) -> str:
    """Return the key which records that a `set` of the target with these words stops at its floor."""
    return " set " + " ".join(takewhile(lambda word: word != "to", target))


def _text_key(quotation: str) -> str:
    # The space keeps the key apart from every player's name.
    return f' "{fold(quotation[:100])}'


def is_filled_in_whole(checker: Checker, node: Any) -> bool:
    """Return whether a text with values keeps its full length, as it does unless the first release stored it."""
    return _text_key(node.children[0]) in checker.names


def prefers_text(checker: Checker, node: Any) -> bool:
    """Return whether a node is a quotation that is text, if text will do, though a value may have the same name."""
    return is_quoted(node) and "{" not in node.children[0] and _text_key(node.children[0]) in checker.names


def is_text(checker: Checker, node: Any, *, any_type: bool) -> bool:
    """Return whether a quotation is text, though a value may have the same name.

    A text value is never meant, unless its name can't do without quotes. Where `any_type` will do, nor is any other
    value whose name is one word. A player's name still means the player.
    """
    if not prefers_text(checker, node) or _is_player(checker, node):
        return False
    name = fold(node.children[0])
    kind = type_named(checker, name, quoted=True)
    return kind is None or (not _NEEDS_QUOTES.search(name) and (kind == "text" or (any_type and " " not in name)))


def _is_player(checker: Checker, node: Any) -> bool:
    name = fold(node.children[0])
    return name not in checker.variables and checker.aside().find_player(name) is not None


def text_arguments(checker: Checker, function: str, nodes: Sequence[Any], wanted: Type | None) -> Sequence[Any]:
    """Return the quotations that are text in a call such as `if(test, "Dunes", "Swamp")`, which gives a `wanted`."""
    choices = nodes[1:] if function == "if" else nodes
    if function not in _CHOOSERS or len(choices) < (1 if function == "list" else 2):
        return ()
    if not prefers_text(checker, choices[0]):
        return ()
    if wanted:
        is_words = wanted.removeprefix(LIST) == "text" and not (
            type_named(checker, fold(choices[0].children[0]), quoted=True) == LIST + "text" and function == "random"
        )
    else:
        is_words = (
            all(map(is_quoted, choices))
            and not _is_player(checker, choices[0])
            and any(is_text(checker, each, any_type=True) for each in choices)
        )
    texts = [each for each in choices if is_quoted(each)] if is_words else []
    for each in texts:
        if checker.aside().find_player(fold(each.children[0])) is None:
            checker.pin_as_no_player(each.children[0])
    return texts


def reads_a_value_of(node: Any, name: str) -> bool:
    """Return whether a test reads a value of `name` other than its name, outside any part that rebinds `name`."""
    if not hasattr(node, "data"):
        return False
    if node.data == "attribute" and bare_name(node.children[0]) == name:
        return bare_name(node.children[-1]) != "name"
    has_a_measure = node.data == "call" and bare_name(node.children[0]) in _MEASURERS
    parts = node.children[:2] if has_a_measure or node.data == "where" else node.children
    return any(reads_a_value_of(each, name) for each in parts)


def _drawn_from(node: Any) -> Any:
    """Return the list that this expression only filters, reorders or shortens, or None if it does something else."""
    if node.data == "where":
        return node.children[0]
    function, given = (bare_name(node.children[0]), node.children[1:]) if node.data == "call" else ("", [])
    if function in {"first", "last"} and len(given) == 2:
        return given[1]
    return given[0] if given and function in {"shuffled", "ranked", "alphabetical", "distinct", "unique"} else None


def item_name(checker: Checker, source: Any, body: Any, usual: str) -> str:
    """Return the name by which `body` calls each item of the list `source`.

    That is the list's singular, as in `proposal's voters where voter is not player`, if the body uses that word and it
    means nothing else. Otherwise it is the `usual` name.
    """
    while inner := _drawn_from(source):
        source = inner
    plural = bare_name(source.children[-1] if source.data == "attribute" else source)
    if not plural:
        return usual
    used = {(bare_name(node) or "").removeprefix("the ") for node in _operands(body)}
    for name in (*singulars_of(plural.removeprefix("the ")), *singulars_of(plural.split()[-1])):
        if name in used and type_named(checker, name) is None:
            checker.pin_as_no_player(name)
            return name
    return usual


def uses(body: Any, name: str) -> bool:
    """Return whether an expression has this name in it, other than as a function or an attribute."""
    return any((bare_name(node) or "").removeprefix("the ") == name for node in _operands(body))


def compares_with_itself(test: Any, name: str) -> bool:
    """Return whether a test has a comparison such as `player's x = player's x`, about this name."""
    sides = (node.children for node in test.find_data("compare"))
    return any(left == right and uses(left, name) for left, _, right in sides)


def _operands(node: Any) -> Iterable[Any]:
    """Yield the names in a tree, but not those of functions or attributes."""
    if node.data == "name":
        yield node
    parts = node.children[:1] if node.data == "attribute" else node.children[node.data in {"call", "numbered"} :]
    for part in parts:
        if not isinstance(part, str):
            yield from _operands(part)
