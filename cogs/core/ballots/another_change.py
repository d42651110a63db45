"""Lets an author add a change to a proposal from a short form. The change joins the text as an instruction."""

from collections.abc import Iterable
from typing import Annotated, NamedTuple

from bot.api import (
    MAX_TEXT,
    MAX_TITLE,
    Button,
    Field,
    Form,
    Game,
    Message,
    Refusal,
    Typed,
    changes,
    choice,
    prose,
    render,
)
from cogs.core.ballots import authoring, drafts, kinds, proposing
from cogs.core.ballots.parameters import Hidden
from cogs.core.ballots.procedure import settings_for
from cogs.core.ballots.rules import AnotherChange, AuthorButtons, ProposalKind, ballots, numbered
from cogs.core.rulebook.amending import find_and_replace
from models import Draft, Player

_RULE = Field("rule", "Which rule", required=True, hint="Its number, title or %tag", limit=120)
_PLACE = "As in: under rule 2, before rule 5, or after rule 5"


class _Blank(NamedTuple):
    """This is one kind of change: the form that asks for it, and the instruction that the answers are put into."""

    fields: tuple[Field, ...]
    instruction: str


def _text(name: str, label: str, *, required: bool = True) -> Field:
    return Field(name, label, kind="paragraph", required=required)


_BLANKS = {
    "New rule": _Blank(
        (
            Field("name", "Title", limit=MAX_TITLE),
            _text("text", "Text"),
            Field("place", "Where (optional)", hint=_PLACE, limit=150),
        ),
        "Enact a new rule{titled}{placed}:\n{text}",
    ),
    "Replace words": _Blank(
        (_RULE, _text("words", "Find these words"), _text("text", "Replace them with")),
        "Amend rule {rule} by replacing\n{words}\nwith\n{text}",
    ),
    "Add to a rule": _Blank((_RULE, _text("text", "The text to add")), "Amend rule {rule} by appending:\n{text}"),
    "Retitle": _Blank(
        (_RULE, Field("name", "Its new title", required=True, limit=MAX_TITLE)), "Retitle rule {rule} to “{name}”."
    ),
    "Move": _Blank(
        (_RULE, Field("place", "Where to", required=True, hint=_PLACE, limit=150)), "Move rule {rule} {place}."
    ),
    "Set a field": _Blank(
        (
            _RULE,
            Field("name", "Which field", required=True, hint="Such as: power, or tag", limit=30),
            Field("words", "Its value", required=True, limit=100),
        ),
        "Set the {name} of rule {rule} to {value}.",
    ),
    "Transmute": _Blank((_RULE,), "Transmute rule {rule}."),
    "Repeal": _Blank((_RULE,), "Repeal rule {rule}."),
    "In my own words": _Blank((_text("text", "Instructions"),), "{raw}"),
}
Typing = Annotated[str, prose("A field of the form", MAX_TEXT).but("A field of the form", hidden=True)]


@ballots.answers(AuthorButtons)
def offer_another(game: Game, query: AuthorButtons) -> Iterable[Button]:
    posted = numbered(game, query.revises) if query.revises else None
    if posted and kinds.may_change(game, posted.kind_name) != kinds.ANYTHING:
        return
    if query.draft or settings_for(game, posted).value("voting.revisions") != "never":
        yield choose.button("Add another change", draft=query.draft, revises=query.revises)


@ballots.answers(AnotherChange)
def ask_which(_game: Game, query: AnotherChange) -> Iterable[Message]:
    yield _kinds(query.draft.id, None)


def _kinds(draft: int | None, revises: int | None) -> Message:
    buttons = (add.form_button(what, what=what, draft=draft, revises=revises) for what in _BLANKS)
    return Message(
        "Which change would you like to add? You will see them all before anything is posted.", buttons=tuple(buttons)
    )


def _draft(game: Game, author: Player, draft: int, revises: int) -> Draft:
    if draft:
        return drafts.need(game, author, draft)
    proposing.check_may_revise(game, author, proposal := numbered(game, revises))
    return drafts.from_proposal(game, proposal)


@ballots.action("another_change", "Choose a change to add to your proposal", private=True)
def choose(game: Game, author: Player, draft: Hidden = 0, revises: Hidden = 0) -> Message:
    _draft(game, author, draft, revises)
    return _kinds(draft or None, revises or None)


@ballots.action("add_change", "Add a change to your proposal", private=True)
def add(
    game: Game,
    author: Player,
    what: Annotated[str, choice("The kind of change", *_BLANKS).but("The kind of change", hidden=True)],
    draft: Hidden = 0,
    revises: Hidden = 0,
    rule: Typing = "",
    name: Typing = "",
    words: Typing = "",
    text: Typing = "",
    place: Typing = "",
) -> Message:
    so_far = _draft(game, author, draft, revises)
    instruction = _BLANKS[what].instruction.format(
        rule=game.law.find(rule).shown if rule else "",
        name=name,
        titled=f" titled “{name}”" if name else "",
        place=place,
        placed=f" {place}" if place else "",
        words=_fenced(words),
        value=words,
        text=_fenced(text),
        raw=text,
    )
    earlier, read_before = _as_instructions(game, so_far)
    if draft:
        game.state.remove(so_far)
    longer = Draft(
        author_id=author.id,
        kind=drafts.CHANGES,
        title=so_far.title,
        text="\n\n".join(filter(None, (earlier, instruction))),
        effects=so_far.effects,
        changes=read_before,
        revises=so_far.revises,
        picture=so_far.picture,
        kind_name=so_far.kind_name,
        fields=so_far.fields,
    )
    return authoring.submit(game, author, longer)


@add.form()
def change_form(_game: Game, _author: Player, typed: Typed) -> Form:
    what = str(typed["what"])
    if what not in _BLANKS:
        raise Refusal("That button does nothing in this version of the bot.")
    return Form(what, _BLANKS[what].fields, add.name, {name: str(value) for name, value in typed.items()})


def _fenced(text: str) -> str:
    return f"{{{{{{\n{text}\n}}}}}}"


def _as_instructions(game: Game, draft: Draft) -> tuple[str, list[object]]:
    """Return a draft's text as instructions, and the changes that say which versions it was written against."""
    if draft.kind == drafts.CHANGES:
        return draft.text, draft.changes
    kind, rule = drafts.read_aim(game, draft.kind, draft.rule)
    if kind is ProposalKind.ENACT:
        return f"Enact a new rule{f' titled “{draft.title}”' if draft.title else ''}:\n{_fenced(draft.text)}", []
    if rule is None:
        return draft.text, []
    if kind is not ProposalKind.AMEND:
        return f"{kind.capitalize()} rule {rule.shown}." + (f" [{draft.text}]" if draft.text else ""), []
    base = proposing.base_version(game, rule, draft)
    text = draft.text or render(base.wording, base.figures)
    text = find_and_replace(text, draft.find, draft.replace) if draft.find else text
    written_against = changes.to_json([changes.Amend(rule=rule.id, base=base.id, text=text)])
    return f"Amend rule {rule.shown} to read:\n{_fenced(text)}", written_against
