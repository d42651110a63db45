"""Implements the `field` block, which gives proposals a value that their authors fill in, such as an adoption index."""

import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from bot.api import (
    ANY_PLAYER,
    FORM_LIMIT,
    Absent,
    Arg,
    Field,
    Game,
    Refusal,
    Value,
    check_length,
    choice,
    echo,
    escape,
    figure,
    flag,
    fold,
    line,
    listing,
    look_up,
    one_line,
    read_number,
    read_whole,
)
from bot.api.effects import Defined, read_name, standing_effects, values, variables
from cogs.core.ballots import kinds
from cogs.core.ballots.rules import ANY_PROPOSAL, CARD, UNCOUNTED, ballots
from models import Player, Proposal

MOST_FIELDS, LONGEST_TEXT, MOST_LISTED = 10, 100, 10


def _read_players(game: Game, typed: str) -> list[Player]:
    # One player's name may hold a comma or an "and".
    with suppress(Refusal):
        return [ANY_PLAYER.read(game, typed)]
    names = re.findall(r'"[^"]+"|<@!?\d+>|[^,"<]+', re.sub(r' and (?=(?:[^"]*"[^"]*")*[^"]*$)', ",", typed))
    found = list(dict.fromkeys(ANY_PLAYER.read(game, name.strip()) for name in names if name.strip()))
    if found[MOST_LISTED:]:
        raise Refusal(f"It can list at most {MOST_LISTED} players.")
    return found


def _read_proposals(game: Game, typed: str) -> list[Proposal]:
    names = [name.strip() for name in re.split(r",| and ", typed) if name.strip()]
    if names[MOST_LISTED:]:
        raise Refusal(f"It can list at most {MOST_LISTED} proposals.")
    return list(dict.fromkeys(ANY_PROPOSAL.read(game, name) for name in names))


#: For each value of a `type:` line, this has the type in the effects language, its blank value and its reader.
_TYPES: dict[str, tuple[str, Any, Callable[[Game, str], Any]]] = {
    "number": ("number", Fraction(0), lambda _, typed: read_number(typed)),
    "whole number": ("number", Fraction(0), lambda _, typed: Fraction(read_whole(typed))),
    **{sort: ("text", "", arg.read) for sort, arg in values.TEXTS.items()},
    "yes or no": ("yes/no", False, flag("Yes or no").read),
    "player": ("player", None, ANY_PLAYER.read),
    "list of players": ("list of player", [], _read_players),
    "rule": ("rule", None, lambda game, typed: game.law.find(typed)),
    "proposal": (UNCOUNTED, None, ANY_PROPOSAL.read),
    "list of proposals": (values.LIST + UNCOUNTED, [], _read_proposals),
}


@dataclass(frozen=True)
class ProposalField:
    """This is a field of proposals, as its block's lines describe it."""

    name: str
    lines: dict[str, Any]

    @property
    def names(self) -> list[str]:
        return [self.name, *self.lines.get("also called", ())]

    @property
    def sort(self) -> str:
        """Return its `type:` line. Without one, it is text unless it has a bound or a number as its default."""
        is_number = self.lines.keys() & {"least", "most"} or re.fullmatch(r"-?[\d./]+", self.lines.get("default", ""))
        return str(self.lines.get("type", "number" if is_number and "choices" not in self.lines else "text"))

    @property
    def type(self) -> str:
        return _TYPES[self.sort][0]

    @property
    def is_long(self) -> bool:
        return self.sort in values.TEXTS and values.TEXTS[self.sort].several_lines

    @property
    def accepts(self) -> str:
        """Return what it can be set to, in words."""
        bounds = [f"at {label} {figure(self.lines[label])}" for label in ("least", "most") if label in self.lines]
        sort = self.sort if self.type in {"text", "yes/no"} else f"a {self.sort}"
        return listing(self.lines.get("choices", ()), "or") or ", ".join([sort, *bounds])

    def default(self, game: Game) -> Any:
        return self.read(game, self.lines["default"]) if "default" in self.lines else _TYPES[self.sort][1]

    def read(self, game: Game, typed: str) -> Any:
        try:
            value = _TYPES[self.sort][2](game, typed)
        except Refusal as refusal:
            raise Refusal(f"The {escape(self.name)} must be {escape(self.accepts)}. {refusal}") from None
        return self.checked(value)

    def checked(self, value: Any) -> Any:
        """Return the value as it is to be stored, or refuse one that the field can't have."""
        fits = True
        if self.type == "number":
            fits = self.lines.get("least", value) <= value <= self.lines.get("most", value)
            fits = fits and (self.sort == "number" or value.denominator == 1)
        elif choices := {fold(each): each for each in self.lines.get("choices", ())}:
            fits, value = fold(value) in choices, choices.get(fold(value))
        elif self.type == "text":
            check_length(value, values.TEXTS[self.sort].longest or LONGEST_TEXT, "A field")
        elif isinstance(value, list):
            fits = len(value) <= MOST_LISTED
        if not fits:
            raise Refusal(f"The {escape(self.name)} must be {escape(self.accepts)}.")
        return value

    def never(self, _game: Game, text: str) -> str | None:
        """Catch a comparison with a text that is none of its choices."""
        choices = self.lines.get("choices", ())
        is_possible = not (choices and text) or fold(text) in map(fold, choices)
        return None if is_possible else f"A proposal's {escape(self.name)} is {listing(map(echo, choices), 'or')}."

    def belongs_to(self, kind_name: str) -> bool:
        return "for" not in self.lines or fold(kind_name or kinds.ORDINARY) in self.lines["for"]

    def get(self, game: Game, proposal: Proposal) -> Any:
        return variables.Field(self.name, self.type, self.default(game)).read(
            game, proposal.fields.get(fold(self.name))
        )

    def set(self, game: Game, proposal: Proposal, value: Any) -> None:
        # Otherwise a proposal could raise its own index as it took effect, and so get past a guard.
        if not proposal.is_live:
            raise Absent(f"Voting on {proposal.name} is closed, so its fields can't change.")
        try:
            value = self.checked(value)
        except Refusal as refusal:
            # A count that reaches its `most:` must not suspend the rule that keeps it.
            raise Absent(str(refusal)) from None
        proposal.fields = {**proposal.fields, fold(self.name): values.to_json(self.type, value)}
        game.show(CARD, proposal.id)


def _provide(game: Game, name: str, lines: dict[str, Any]) -> Iterable[tuple[str, Value]]:
    field = ProposalField(name, lines)
    if len(standing_effects(game).titles["field"]) > MOST_FIELDS:
        raise Refusal(f"Proposals can have at most {MOST_FIELDS} fields.")
    if (lines.keys() & {"least", "most"} and field.type != "number") or ("choices" in lines and field.type != "text"):
        raise Refusal("Only a number has `least:` and `most:`, and only text has `choices:`.")
    if lines.keys() >= {"least", "most"} and lines["least"] > lines["most"]:
        raise Refusal("No number would do, since `least:` is more than `most:`.")
    if lines.get("required") and not lines.get("asked", True):
        raise Refusal("A field that authors are not asked for can't be `required`.")
    if "default" in lines and field.type not in {"number", "text", "yes/no"}:
        raise Refusal("Only a number, text, or a yes or no can have a `default:`.")
    if field.type == "number" and not lines.get("required") and lines.get("asked", True):
        field.checked(field.default(game))
    # Reading the default refuses one that the field can't have.
    field.default(game)
    # An expression can't have a hyphen in a name without quotes.
    names = tuple(each.replace("-", hyphen) for each in field.names for hyphen in ("-", "", " "))
    value = Value(names, field.type, field.get, field.set, listed=False, never=field.never)
    return (UNCOUNTED, value), ("proposal", value)


def _read_list(_game: Game, typed: str) -> list[str]:
    return [part.strip(' "“”') for part in typed.split(",") if part.strip(' "“”')]


def _read_names(game: Game, typed: str) -> list[str]:
    return [read_name(name) for name in _read_list(game, typed)]


def _read_kinds(game: Game, typed: str) -> list[str]:
    known = [(name, fold(name)) for name in (*standing_effects(game).titles.get("proposal", ()), kinds.ORDINARY)]
    return [look_up(name, known, "kind of proposal") for name in _read_list(game, typed)]


_BOUND = Arg("A bound on a number", lambda _, typed: read_number(typed))
_SORT = choice("What it holds", *_TYPES)
FIELD = ballots.blueprint(
    "field",
    handler="",
    variables={"player": "player", "proposal": UNCOUNTED},
    fields={
        "type": _SORT.but("What it holds", read=lambda game, typed: _SORT.read(game, typed.removeprefix("a "))),
        "default": line("Its value if it is left out", LONGEST_TEXT),
        "also called": Arg("Other names for it, with commas between", _read_names),
        "least": _BOUND,
        "most": _BOUND,
        "choices": Arg("The texts that it can be, with commas between", _read_list),
        "required": flag("Whether an author must fill it in"),
        "asked": flag("Whether authors fill it in; if not, only effects set it"),
        "for": Arg("The kinds of proposal that have it; leave this out for all", _read_kinds),
    },
    pure=True,
    provides=_provide,
    noun="field of proposals",
)


def _blocks(game: Game, kind_name: str) -> list[tuple[Defined, ProposalField]]:
    blocks = (each for each in standing_effects(game).defined if each.blueprint is FIELD)
    return [(each, field) for each in blocks if (field := ProposalField(each.name, each.fields)).belongs_to(kind_name)]


def asked(game: Game, kind_name: str) -> list[ProposalField]:
    """Return the fields that the author of this kind of proposal fills in."""
    return [field for _, field in _blocks(game, kind_name) if field.lines.get("asked", True)]


def _split(typed: str, fields: list[ProposalField]) -> dict[str, str]:
    """Return the text given for each field, by name. A lone field's value may come without its name."""
    known = [(name.replace("-", hyphen), each.name) for each in fields for name in each.names for hyphen in ("-", "")]
    names = "|".join(map(re.escape, sorted(dict(known), key=len, reverse=True)))
    pattern = rf"(?:^|[\s,;])({names})\s*[=:]|(?:^|[,;\n])\s*([^\W\d][\w'-]*(?: [\w'-]+)?)\s*="
    if any(each.is_long for each in fields):
        # A paragraph may well hold a field's name and a colon, or a sum, and it must not be cut there.
        pattern = rf"^\s*({names})\s*[=:]" + (rf"|[,;\n]\s*({names})\s*=" if fields[1:] else "")
    marks = list(re.finditer(pattern, typed, re.IGNORECASE))
    if lead := typed[: marks[0].start() if marks else None].strip():
        if marks or fields[1:]:
            raise Refusal(f"I don't know which field {echo(lead)} is for. Write each like `{fields[0].name}=…`.")
        return {fields[0].name: lead}
    given: dict[str, str] = {}
    for mark, end in zip(marks, [*(each.start() for each in marks[1:]), None], strict=False):
        name = look_up(mark[1] or mark[2], known, "field of this proposal")
        if name in given:
            raise Refusal(f"The {escape(name)} is given twice.")
        given[name] = typed[mark.end() : end].strip(" ,;\n")
    return given


def _in_header(proposal: Proposal, field: ProposalField) -> str:
    """Return what a line such as `AI: 2` at the head of a proposal's text gives for the field, or ""."""
    is_a_rules_text = proposal.kind in {"enact", "amend"} and not proposal.changes
    # The reader of amendments knows this abbreviation, and the two must not go by different figures.
    names = {*map(fold, field.names), *(["ai"] if fold(field.name) == "adoption index" else [])}
    for text in filter(str.strip, [] if is_a_rules_text or field.is_long else proposal.text.splitlines()):
        if not (header := re.fullmatch(r"([^:=]{1,40})[:=](.+)", text.replace("**", "").strip())):
            break
        if fold(header[1].strip()) in names:
            return header[2].strip()
    return ""


def fill_in(game: Game, author: Player, proposal: Proposal, typed: str) -> None:
    """Give an unposted proposal the fields that its author typed, with defaults for the rest, or refuse."""
    fields = asked(game, proposal.kind_name)
    if typed and not fields:
        raise Refusal("This proposal has no fields to fill in. A rule gives proposals one with a `field` block.")
    given, stored = _split(check_length(typed, FORM_LIMIT, "`fields`"), fields) if typed else {}, dict(proposal.fields)
    for field in fields:
        if stated := _in_header(proposal, field):
            given[field.name] = given.get(field.name) or stated
            if field.read(game, stated) != field.read(game, given[field.name]):
                raise Refusal(
                    f"Its text gives the {escape(field.name)} as {echo(stated)}, but the field has "
                    f"{echo(given[field.name])}. Make them agree."
                )
        if not given.get(field.name) and field.lines.get("required"):
            raise Refusal(f"This proposal needs its {escape(field.name)}, which is {escape(field.accepts)}.")
        value = field.read(game, given[field.name]) if given.get(field.name) else field.default(game)
        stored[fold(field.name)] = values.to_json(field.type, value)
    proposal.fields = stored
    for block, _ in _blocks(game, proposal.kind_name):
        kinds.check_conditions(game, block, author, proposal)


def _as_typed(game: Game, field: ProposalField, value: Any) -> str:
    if isinstance(value, list):
        return ", ".join(f'"{each.name}"' if re.search(",| and ", each.name) else each.name for each in value)
    if value is None:
        return ""
    return values.as_text(game, field.type, value) if field.type != "rule" else str(value.shown)


def as_typed(game: Game, proposal: Proposal) -> str:
    """Return a proposal's fields as its author would type them."""
    fields = asked(game, proposal.kind_name)
    return "\n".join(f"{each.name} = {_as_typed(game, each, each.get(game, proposal))}" for each in fields)


def updated(game: Game, kind_name: str, earlier: str, typed: str) -> str:
    """Return the text of a proposal's fields once some have been typed anew. A mistake is left for `fill_in`."""
    with suppress(Refusal):
        if fields := asked(game, kind_name):
            return "\n".join(map(" = ".join, (_split(earlier, fields) | _split(typed, fields)).items()))
    return typed


def form_field(game: Game, kind_name: str, typed: str) -> Field | None:
    """Return the part of the form that asks for a proposal's fields, with those that were typed filled in."""
    fields = asked(game, kind_name)
    if not fields:
        return Field("fields", "Fields", typed, hint="This proposal has none, so leave it empty.") if typed else None
    with suppress(Refusal):
        given = _split(typed, fields)
        texts = {each.name: given.get(each.name, each.lines.get("default", "")) for each in fields}
        typed = "\n".join(f"{name} = {text}" if fields[1:] else text for name, text in texts.items())
    hint = "; ".join(f"{each.name}: {each.accepts}" for each in fields)
    if fields[1:]:
        return Field("fields", "Fields, one on each line", typed, "paragraph", hint=hint)
    return Field("fields", fields[0].name.capitalize(), typed, "paragraph" if fields[0].is_long else "line", hint=hint)


def shown(game: Game, proposal: Proposal) -> str:
    """Return a line of Markdown with the proposal's fields, leaving out those that are empty."""
    given = ((name, stored[0], values.from_json(game, stored)) for name, stored in proposal.fields.items())
    return " · ".join(
        f"{escape(name.capitalize())}: {one_line(values.show(game, kind, value))}"
        for name, kind, value in given
        if value not in (None, "", [])
    )
