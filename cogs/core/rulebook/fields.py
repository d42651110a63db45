"""Gives rules the fields that the game defines, such as power, and keeps the book's numbering as the game sets it."""

import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from fractions import Fraction
from functools import lru_cache, partial

from bot.api import (
    Game,
    LawChanged,
    Order,
    Refusal,
    Seniority,
    SettingChanged,
    Value,
    check_length,
    echo,
    figure,
    fold,
    hint,
    lawmaking,
    one_line,
    read_number,
    restructuring,
    with_names,
)
from cogs.core.rulebook.rules import rulebook
from models import Rule

SETTING, SENIORITY = "rulebook.fields", "rulebook.seniority"
MOST_FIELDS, LONGEST_VALUE = 10, 100
_BUILT_IN = frozenset({"number", "title", "text", "tag", "immutable", "repealed", "parent"})


@lru_cache(maxsize=256)
def _read(setting: str) -> Mapping[str, str]:
    defaults = {}
    for part in [] if fold(setting) == "none" else setting.split(","):
        name, _, default = part.partition("=")
        if not re.fullmatch(r"[^\W\d][\w ]{0,29}", fold(name)) or fold(name) in _BUILT_IN:
            raise Refusal(f"{echo(name)} won't do as the name of a field. Write them like: power = 1, keeper")
        defaults[fold(name)] = default.strip()
    if len(defaults) > MOST_FIELDS:
        raise Refusal(f"Rules can have at most {MOST_FIELDS} fields.")
    return defaults


def defaults(game: Game) -> Mapping[str, str]:
    """Return the default of each field that this game's rules have, by its name."""
    return _read(game.settings.text(SETTING))


def shown(game: Game, own: Mapping[str, str]) -> dict[str, str]:
    """Return the fields to show for a rule that has these values of its own, with the defaults filled in."""
    return {name: value for name, default in defaults(game).items() if (value := own.get(name, default))}


def _is_numeric(default: str) -> bool:
    with suppress(Refusal):
        read_number(default)
        return True
    return False


def check(game: Game, name: str, typed: str) -> str:
    """Return a field's value as it is stored. A field whose default is a number takes only numbers."""
    known = defaults(game)
    if name not in known:
        advice = hint(name, known) or f" The effect `change {SETTING} to power = 1` would give them one called power."
        raise Refusal(f"This game's rules have no field called {echo(name)}.{advice}")
    value = check_length(one_line(with_names(game, typed)), LONGEST_VALUE, "A field")
    return figure(read_number(value)) if value and _is_numeric(known[name]) else value


def set_field(game: Game, rule: Rule, name: str, typed: str) -> None:
    """Set one of a rule's fields, or its tag."""
    lawmaking.check_changeable(rule)
    # A new rule's fields are part of its enactment.
    is_new = game.citation and rule in game.citation.enacted
    with game.undoing_on_error(), lawmaking.changing(game, "field", *([] if is_new else [rule])):
        if name == "tag":
            restructuring.retag(game, rule, typed)
        else:
            restructuring.set_fields(game, rule, {name: check(game, name, typed)})
        # A proposal that may change only rules of power 1 must not make one of power 4 either.
        if is_new:
            lawmaking.check_new(game, rule, is_made=True)
        else:
            lawmaking.check_allowed(game, "field", rule, is_made=True)


def _as_number(name: str, default: str, _game: Game, rule: Rule) -> Fraction:
    # A value may date from before the field was a numeric one.
    return read_number(value if _is_numeric(value := rule.fields.get(name, "")) else default)


def _as_text(name: str, default: str, _game: Game, rule: Rule) -> str:
    return rule.fields.get(name, default)


def _assign(name: str, game: Game, rule: Rule, value: Fraction | str) -> None:
    set_field(game, rule, name, value if isinstance(value, str) else figure(value))


@rulebook.values("rule")
def fields_of_a_rule(game: Game) -> Iterable[Value]:
    yield Value(("tag",), "text", lambda _, rule: rule.tag, partial(_assign, "tag"))
    for name, default in defaults(game).items():
        kind, get = ("number", _as_number) if _is_numeric(default) else ("text", _as_text)
        yield Value((name,), kind, partial(get, name, default), partial(_assign, name))


def _senior_field(game: Game) -> str | None:
    """Return the name of the numeric field that decides which rule prevails, if the game has one."""
    name = fold(game.settings.text(SENIORITY))
    return name if name != "none" and _is_numeric(defaults(game).get(name, "")) else None


@rulebook.answers(Seniority)
def by_a_field(game: Game, query: Seniority) -> Iterable[Fraction]:
    if name := _senior_field(game):
        yield _as_number(name, defaults(game)[name], game, query.rule)


@rulebook.on(SettingChanged, Order.FIRST)
@rulebook.on(LawChanged, Order.FIRST)
def follow_the_settings(game: Game, changed: SettingChanged | LawChanged) -> None:
    restructuring.number_as_outline(game, game.settings.text("rulebook.numbering") == "outline")
    if isinstance(changed, SettingChanged) and changed.key in {SETTING, SENIORITY}:
        defaults(game)
        if fold(name := game.settings.text(SENIORITY)) != "none" and not _senior_field(game):
            raise Refusal(f"`{SENIORITY}` must be none or a numeric field of `{SETTING}`, unlike {echo(name)}.")
        lawmaking.law_changed(game)


@rulebook.invariant
def each_rule_has_its_own_number(game: Game) -> Iterable[str]:
    tree = game.law.tree
    if len({branch.row.shown for branch in tree}) < len(tree):
        yield "two rules in force have the same number"
    if game.record.outline and any(branch.row.shown != branch.outline_number for branch in tree):
        yield "a rule's number is not its place in the outline"
