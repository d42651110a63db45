"""Imports a rulebook, a roster or history. The preview is a trial run, so it shows exactly what accepting will do."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Annotated, NamedTuple

from bot.api import (
    Arg,
    Caller,
    Choice,
    Field,
    Form,
    Game,
    GameStarted,
    Mechanic,
    Menu,
    Message,
    Query,
    Refusal,
    Typed,
    Upload,
    attachment,
    choice,
    flag,
    split,
    unescape,
    whole,
)
from bot.api.files import Roster, UnclearNames, Unsure, history, read_rulebook, rulebook_text, spreadsheets
from cogs.core.admin.rules import correcting
from cogs.core.imports import new_roster, new_rules, past_proposals, past_rules
from models import Phase
from models.archive import PendingImport

imports = Mechanic.load(__name__)


class _Kind(NamedTuple):
    """This is one of the things that can be imported."""

    noun: str
    question: str
    #: What its form says of the text to paste. With none, only a file will do.
    hint: str
    #: This gives the text that a file is kept as between its preview and its confirmation.
    text_of: Callable[[Upload], str]


_KINDS = {
    "rules": _Kind("a rulebook", "Import these rules?", "Each with its number", rulebook_text),
    "roster": _Kind(
        "a roster",
        "Import this roster?",
        "A list, or a table with headings such as: Player, Points, Items",
        spreadsheets.text_of,
    ),
    "history": _Kind(
        "the game's history",
        "Import this history?",
        "A table with headings such as: Number, Author, Text, Result, Yes, No",
        spreadsheets.text_of,
    ),
    "game": _Kind("a game from Quobot", "Import this game?", "", history.quobot_text),
}
WHAT = choice("A rulebook, a roster, past proposals and rules, or a whole game from Quobot", *_KINDS)
PASTED = Arg("The text itself", lambda _, typed: typed, hidden=True)
READING = whole("Which reading of the file", hidden=True)
Pending = Annotated[int, whole("Which preview", hidden=True)]
REASON = "Bringing a game in"
_PREVIEW_ROOM, _MOST_DOUBTS = 3_800, 8


@dataclass
class _Outcome:
    lines: list[str]
    #: Whether rules of the game had to be renumbered to make way for imported rules.
    clashes: bool = False
    #: How many impossible cells were skipped.
    skipped: int = 0
    #: The ways in which the file could be read, as plain text. The likeliest is first.
    readings: Sequence[str] = ()
    #: Sentences that say why the file may have been misread.
    doubts: Sequence[str] = ()


@dataclass(frozen=True)
class NextSteps(Query[Message]):
    """Yield the page that an admin sees after an import into a game that has yet to start."""


def _run_import(
    game: Game, caller: Caller, what: str, text: str, reading: int | None, keep_ours: bool = False
) -> _Outcome:
    with correcting(game, caller, f"imports {_KINDS[what].noun}", REASON):
        if what == "roster":
            return _seat(game, new_roster.read(game, text, reading, skip=True))
        if what == "history":
            return _Outcome(_add_history(game, history.read(text, game.zone)))
        if what == "rules":
            return _enact(game, text, reading, keep_ours)
        found = history.read_quobot(text)
        rules = _enact(game, found.rulebook, None, keep_ours)
        roster = _seat(game, found.roster, found.starts)
        lines = [*rules.lines, "", *_add_history(game, found.history), "", *roster.lines]
        lines = [line for line in lines if line != "Nothing was skipped."]
        return _Outcome(lines, rules.clashes, roster.skipped, doubts=rules.doubts)


def _enact(game: Game, text: str, reading: int | None, keep_ours: bool) -> _Outcome:
    book = read_rulebook(text, reading)
    lines, clashes = new_rules.bring_in(game, book, keep_ours=keep_ours)
    past = None if game.record.started_at else history.in_rulebook(text, game.zone)
    if past:
        lines = [
            line.replace("Skipped the rules' history", "Read as history, or skipped as annotations") for line in lines
        ]
    return _Outcome([*_add_history(game, past), "", *lines] if past else lines, clashes, 0, book.ways, book.doubts)


def _seat(game: Game, listed: Roster, starts: dict[str, Fraction] | None = None) -> _Outcome:
    lines = new_roster.seat_all(game, listed, starts or {})
    return _Outcome(lines, skipped=len(listed.faults or ()), readings=listed.columns, doubts=listed.doubts)


def _add_history(game: Game, found: history.History) -> list[str]:
    lines = past_rules.bring_in(game, found.versions) if found.versions else []
    return [*lines, *(past_proposals.bring_in(game, found.proposals) if found.proposals else ()), *found.notes]


@imports.on(GameStarted)
def give_open_proposals_their_time(game: Game, _started: GameStarted) -> None:
    past_proposals.restart_the_clocks(game)


def _drop_earlier(game: Game, caller: Caller, what: str) -> None:
    """Remove this admin's earlier previews of the same kind, so that only the newest can be accepted."""
    mine = PendingImport.user_id == caller.user_id, PendingImport.what == what
    for earlier in game.state.query(game.state.select(PendingImport).where(*mine)):
        game.state.remove(earlier)


@imports.admin("import", "Bring in a rulebook, a roster or history, after a preview")
def preview_import(
    game: Game,
    caller: Caller,
    what: Annotated[str, WHAT],
    file: Annotated[Upload | None, attachment("A document, a table or a zip; leave this out to paste it")] = None,
    text: Annotated[str, PASTED] = "",
) -> Message:
    if bool(file) == bool(text):
        raise Refusal("Attach a file or paste the text" + (", not both." if file else "."))
    if not (file or _KINDS[what].hint):
        raise Refusal("Attach a zip of the game's folder.")
    text = _KINDS[what].text_of(file) if file else text
    _drop_earlier(game, caller, what)
    return _preview(game, caller, game.state.add(PendingImport(user_id=caller.user_id, what=what, text=text)))


def _preview(game: Game, caller: Caller, pending: PendingImport, reading: int | None = None) -> Message:
    def menu(placeholder: str, readings: Sequence[str]) -> Menu:
        choices = tuple(Choice(str(number), label) for number, label in enumerate(readings, 1))
        return Menu(placeholder, choose.name, {"pending": str(pending.id)}, choices)

    what = pending.what
    try:
        with game.trial():
            done = _run_import(game, caller, what, pending.text, reading)
            game.hooks.settle()
            if game.phase is Phase.ENDED:
                done.lines.insert(1, f"⚠️ **This would end the game.** {game.record.ending}")
    except UnclearNames as question:
        return Message(f"{question}\n\nNothing has changed yet.", menu=menu("The column of names", question.columns))
    except Unsure as question:
        return Message(f"{question}\n\nNothing has changed yet.", menu=menu("The reading to preview", question.ways))
    another = "Take the names from another column" if what == "roster" else "Read it another way"
    label = f"Skip {'it' if done.skipped == 1 else 'them'} and import the rest" if done.skipped else "Import"
    if done.doubts:
        doubts = (f"- {doubt}" for doubt in done.doubts[:_MOST_DOUBTS])
        done.lines[:0] = ["⚠️ **I may have misread this.** Check these against the file:", *doubts, ""]
    buttons = [accept.button(label, "plain" if done.doubts else "good", pending=pending.id, reading=reading)]
    if done.clashes:
        buttons.append(
            accept.button("Import, but skip those numbers", pending=pending.id, keep_ours="yes", reading=reading)
        )
    first, *rest = split("\n".join(done.lines), _PREVIEW_ROOM)
    shown = f"{first}\n… The whole preview is attached." if rest else first
    whole_preview = ("preview.txt", unescape("\n".join(done.lines))) if rest else None
    return Message(
        f"{shown}\n\nNothing has changed yet." + (" ⚠️ **Read the warning at the top first.**" if done.doubts else ""),
        _KINDS[what].question,
        "open",
        tuple(buttons),
        whole_preview,
        menu=menu(another, done.readings) if done.readings[1:] else None,
    )


def _previewed(game: Game, pending: int) -> PendingImport:
    if previewed := game.state.get(PendingImport, pending):
        return previewed
    raise Refusal("That has been imported already, or a newer preview has replaced it.")


@imports.admin("import.choose", "Preview another reading of a file")
def choose(game: Game, caller: Caller, pending: Pending, choice: Annotated[int, READING]) -> Message:
    return _preview(game, caller, _previewed(game, pending), choice)


@preview_import.form(unless=("file",))
def paste_form(game: Game, _caller: Caller, typed: Typed) -> Form:
    what = WHAT.read(game, typed["what"])
    fields = [Field("file", "A zip of Quobot's folder", kind="file", hint="GitHub makes one: Code, then Download ZIP")]
    if hint := _KINDS[what].hint:
        fields = [
            Field("text", f"Paste the {what}", kind="paragraph", hint=hint),
            Field("file", "Or attach a file", kind="file", hint="For anything over 4,000 characters"),
        ]
    return Form(f"Import the {what}", tuple(fields), preview_import.name, {"what": what})


@imports.admin("import.accept", "Import what was previewed")
def accept(
    game: Game,
    caller: Caller,
    pending: Pending,
    keep_ours: Annotated[bool, flag("Skip rules whose numbers the bot's own have")] = False,
    reading: Annotated[int | None, READING] = None,
) -> Message | str:
    previewed = _previewed(game, pending)
    game.state.remove(previewed)
    _run_import(game, caller, previewed.what, previewed.text, reading, keep_ours)
    if game.phase is Phase.SETUP:
        return game.hooks.ask(NextSteps())[0]
    if previewed.what == "roster":
        return "Imported. Each player now claims their seat with `/join`."
    if previewed.what != "rules":
        return "Imported. `/proposals` shows it."
    return (
        "Imported. `/rules` shows them. New rules are prose until `/admin attach` gives them effects.\n"
        "If one of yours says what a built-in rule does, let it stand for that rule, which then leaves the book: "
        "give `/admin apply` an effect such as `rule 101 takes over rule 3`."
    )
