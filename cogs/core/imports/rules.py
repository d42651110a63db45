"""Imports a rulebook or a roster. The preview is a trial run, so it shows exactly what accepting will do."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated

from bot.api import (
    Arg,
    Caller,
    Choice,
    Field,
    Form,
    Game,
    Mechanic,
    Menu,
    Message,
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
from bot.api.files import UnclearNames, Unsure, read_rulebook, rulebook_text, spreadsheets
from cogs.core.admin.rules import correcting
from cogs.core.imports import new_roster, new_rules
from models import Phase
from models.archive import PendingImport

imports = Mechanic.load(__name__)

WHAT = choice("A rulebook, or a roster with balances and possessions", "rules", "roster")
PASTED = Arg("The text itself", lambda _, typed: typed, hidden=True)
READING = whole("Which reading of the file", hidden=True)
Pending = Annotated[int, whole("Which preview", hidden=True)]
REASON = "Bringing a game in"
_PREVIEW_ROOM = 3_800


@dataclass
class _Outcome:
    lines: list[str]
    #: Whether rules of the game had to be renumbered to make way for imported rules.
    clashes: bool = False
    #: How many impossible cells were skipped.
    skipped: int = 0
    #: The ways in which the file could be read, as plain text. The likeliest is first.
    readings: Sequence[str] = ()


def _run_import(
    game: Game, caller: Caller, what: str, text: str, reading: int | None, keep_ours: bool = False
) -> _Outcome:
    with correcting(game, caller, f"imports a {'rulebook' if what == 'rules' else 'roster'}", REASON):
        if what == "roster":
            listed = new_roster.read(game, text, reading, skip=True)
            return _Outcome(
                new_roster.seat_all(game, listed), skipped=len(listed.faults or ()), readings=listed.columns
            )
        book = read_rulebook(text, reading)
        return _Outcome(*new_rules.bring_in(game, book, keep_ours=keep_ours), readings=book.ways)


def _drop_earlier(game: Game, caller: Caller, what: str) -> None:
    """Remove this admin's earlier previews of the same kind, so that only the newest can be accepted."""
    mine = PendingImport.user_id == caller.user_id, PendingImport.what == what
    for earlier in game.state.query(game.state.select(PendingImport).where(*mine)):
        game.state.remove(earlier)


@imports.admin("import", "Bring in a rulebook or a roster, after a preview")
def preview_import(
    game: Game,
    caller: Caller,
    what: Annotated[str, WHAT],
    file: Annotated[Upload | None, attachment("A document, a table or a zip; leave this out to paste it")] = None,
    text: Annotated[str, PASTED] = "",
) -> Message:
    if bool(file) == bool(text):
        raise Refusal("Attach a file or paste the text" + (", not both." if file else "."))
    if file:
        text = spreadsheets.text_of(file) if what == "roster" else rulebook_text(file)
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
    buttons = [accept.button(label, "good", pending=pending.id, reading=reading)]
    if done.clashes:
        buttons.append(
            accept.button("Import, but skip those numbers", pending=pending.id, keep_ours="yes", reading=reading)
        )
    first, *rest = split("\n".join(done.lines), _PREVIEW_ROOM)
    shown = f"{first}\n… The whole preview is attached." if rest else first
    whole_preview = ("preview.txt", unescape("\n".join(done.lines))) if rest else None
    return Message(
        f"{shown}\n\nNothing has changed yet.",
        f"Import {'these rules' if what == 'rules' else 'this roster'}?",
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
    hint = "A table with its headings, such as: Player, Points, Items" if what == "roster" else "Each with its number"
    fields = (
        Field("text", f"Paste the {what}", kind="paragraph", hint=hint),
        Field("file", "Or attach a file", kind="file", hint="For anything over 4,000 characters"),
    )
    return Form(f"Import the {what}", fields, preview_import.name, {"what": what})


@imports.admin("import.accept", "Import what was previewed")
def accept(
    game: Game,
    caller: Caller,
    pending: Pending,
    keep_ours: Annotated[bool, flag("Skip rules whose numbers the bot's own have")] = False,
    reading: Annotated[int | None, READING] = None,
) -> str:
    previewed = _previewed(game, pending)
    game.state.remove(previewed)
    _run_import(game, caller, previewed.what, previewed.text, reading, keep_ours)
    if previewed.what == "roster":
        return "Imported. Each player now claims their seat with `/join`."
    return (
        "Imported. `/rules` shows them. New rules are prose until `/admin attach` gives them effects.\n"
        "If one of yours says what a built-in rule does, let it stand for that rule, which then leaves the book: "
        "give `/admin apply` an effect such as `rule 101 takes over rule 3`."
    )
