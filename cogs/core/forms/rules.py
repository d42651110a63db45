"""Builds a proposal from menus, in one private message that changes with each answer. A draft stores the answers."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Annotated

from rapidfuzz import fuzz

from bot.api import (
    MAX_TITLE,
    MENU_LIMIT,
    Arg,
    Button,
    Choice,
    Field,
    Form,
    Game,
    Mechanic,
    Menu,
    Message,
    Option,
    Order,
    Refusal,
    Typed,
    code,
    echo,
    escape,
    fold,
    line,
    look_up,
    quote,
    quote_formatted,
    shorten,
    unescape,
    whole,
    width,
    with_names,
)
from bot.api.effects import as_list
from cogs.core.ballots import drafts, enactment, proposing
from cogs.core.ballots.authoring import discard, propose, repost
from cogs.core.ballots.rules import Builders, Wizard
from cogs.core.forms.builders import SETTING, builders, settings
from cogs.core.forms.interview import Built, Interview, Unanswered
from cogs.core.status.rules import Shortcuts
from models import Draft, Player

forms = Mechanic.load(__name__)

LONGEST_ANSWER, LONGEST_SEARCH = 400, 100
Carried = Annotated[int, whole("Carried by the menu", hidden=True)]


def _kinds(game: Game, _player: Player | None) -> Iterable[Option]:
    yield from (Option(key, f"{each.label}: {each.hint}") for key, each in builders(game).items())
    yield from (Option(each.value, f"Change {each.label}: {each.detail}") for each in settings(game))


def _read_kind(game: Game, typed: str) -> list[str]:
    """Return a builder's key, then any first answer. Naming a setting picks the builder that changes it."""
    known = [(name, [key]) for key, each in builders(game).items() for name in (key, each.label)]
    known += [(each.value, [SETTING, each.value]) for each in settings(game)]
    return look_up(typed, [*known, ("menu", [])], "kind of proposal to build")


@forms.action("build_proposal", "Build a proposal from menus", private=True)
def begin(
    game: Game, author: Player, choice: Annotated[list[str] | None, Arg("What to build", _read_kind, _kinds)] = None
) -> Message:
    if not choice:
        kinds = tuple(Choice(key, each.label, each.hint) for key, each in builders(game).items())
        text = "What should your proposal do? A few taps will write its words and its effects, for you to check."
        return Message(
            text,
            "Build a proposal",
            buttons=(propose.form_button("Write my own"),),
            menu=Menu("Choose one", begin.name, {}, kinds),
        )
    # Only one half-built draft is kept, so that browsing the menus never crowds out a draft that was typed.
    for draft in drafts.drafts_of(game, author):
        if draft.builder and not draft.effects:
            game.state.remove(draft)
    return _page(game, drafts.keep(game, author, Draft(author_id=author.id, builder=choice[0], answers=choice[1:])))


@forms.action("build_step", "Answer the next question about a proposal that you are building", private=True)
def step(
    game: Game,
    author: Player,
    draft: Carried,
    at: Annotated[int | None, whole("The question that was shown", hidden=True)] = None,
    choice: Annotated[str, line("The answer", LONGEST_ANSWER)] = "",
    search: Annotated[str, line("Words to look for", LONGEST_SEARCH)] = "",
    page: Carried = 0,
) -> Message:
    """Answer question `at`, or go back to it if there is no `choice`.

    Later answers are dropped, so a second tap on a menu only answers the same question again.
    """
    sketch = drafts.need(game, author, draft)
    if at is not None and at <= len(sketch.answers):
        sketch.answers = [*sketch.answers[:at], *filter(None, [choice])]
    return _page(game, sketch, search, page)


@step.form()
def typing_form(game: Game, author: Player, typed: Typed) -> Form:
    carried = {name: str(typed[name]) for name in ("draft", "at")}
    sketch = drafts.need(game, author, int(carried["draft"]))
    if "search" in typed:
        field = Field("search", "Words to look for", hint="Leave it empty to see them all", limit=LONGEST_SEARCH)
        return Form("Search", (field,), step.name, carried, in_place=True)
    _, outcome = _run_builder(game, sketch.builder, sketch.answers[: int(carried["at"])])
    hint = unescape(outcome.question) if isinstance(outcome, Unanswered) else ""
    field = Field("choice", "Your answer", required=True, hint=hint, limit=LONGEST_ANSWER)
    return Form(builders(game)[sketch.builder].label, (field,), step.name, carried, in_place=True)


def _run_builder(game: Game, builder: str, answers: list[str]) -> tuple[Interview, Built | Unanswered]:
    if builder not in builders(game):
        raise Refusal("This game can no longer make that. `/propose build:` starts another.")
    ask = Interview(game, answers)
    try:
        return ask, builders(game)[builder].build(ask)
    except Unanswered as unanswered:
        return ask, unanswered


def _page(game: Game, sketch: Draft, search: str = "", page: int = 0) -> Message:
    """Return the message for the draft's next question, or for the finished proposal."""
    ask, outcome = _run_builder(game, sketch.builder, sketch.answers)
    title, done = builders(game)[sketch.builder].label, len(ask.given)
    sketch.answers = sketch.answers[:done]
    back = step.pager(draft=sketch.id, at=done - 1)("Back") if done else begin.pager()("Back")
    if isinstance(outcome, Built):
        return _finished_page(game, sketch, outcome, title, back)
    sketch.title, sketch.text, sketch.effects = title, "", ""
    found = _matching((each for each in outcome.choices if 0 < width(each.value) <= 100), search)
    start = page * MENU_LIMIT if 0 <= page * MENU_LIMIT < len(found) else 0
    here = {"draft": str(sketch.id), "at": str(done)}
    turn = step.pager(**here, search=search or None)
    lines = [quote(with_names(game, " › ".join(ask.given)))] if done else []
    lines += [f"⚠️ {outcome.problem}"] if outcome.problem else []
    lines += [outcome.question, *([f"{len(found) or 'None'} found for {echo(search)}."] if search else [])]
    buttons = []
    if outcome.typable:
        buttons.append(step.form_button("Something else…" if outcome.choices else "Type it…", **here))
    if len(outcome.choices) > MENU_LIMIT:
        buttons.append(step.form_button("Search…", **here, search=1))
    buttons += [turn("Earlier", page=start // MENU_LIMIT - 1)] if start else []
    buttons += [turn("More", page=start // MENU_LIMIT + 1)] if found[start + MENU_LIMIT :] else []
    shown = tuple(found[start : start + MENU_LIMIT])
    placeholder = (
        f"Choose one ({start + 1} to {start + len(shown)} of {len(found)})" if found[MENU_LIMIT:] else "Choose one"
    )
    return Message(
        "\n".join(lines),
        title,
        buttons=(*buttons, back),
        menu=Menu(placeholder, step.name, here, shown) if shown else None,
    )


def _matching(choices: Iterable[Choice], search: str) -> list[Choice]:
    """Return the choices that contain every word of the search, or else those with a near match for every word."""
    words, texts = fold(search).split(), {each: fold(f"{each.label} {each.detail}") for each in choices}
    exact = [each for each, text in texts.items() if all(word in text for word in words)]
    return exact or [
        each for each, text in texts.items() if all(fuzz.partial_ratio(word, text) >= 80 for word in words)
    ]


def _finished_page(game: Game, sketch: Draft, built: Built, title: str, back: Button) -> Message:
    """Save the built proposal in the draft, and return a message that shows it and says whether it can be proposed."""
    sketch.kind, sketch.title = built.kind.value, shorten(built.title, MAX_TITLE)
    sketch.text, sketch.effects = built.text, built.effects
    buttons = [propose.form_button("Edit first", draft=sketch.id), back, discard.pager(draft=sketch.id)("Discard")]
    try:
        checked = enactment.rehearse(game, built.kind, None, None, built.text, built.effects).checked
    except Refusal as refusal:
        verdict = f"⚠️ This can't be proposed as it is. {refusal}"
    else:
        warnings = [f"⚠️ As the game stands, this would fail. {each}" for each in checked.obstacles[:2]]
        verdict = f"**If it passes**\n{as_list([*warnings, *checked.words])}"
        buttons.insert(0, replace(repost.pager(draft=sketch.id)("Propose it"), tone="good"))
    try:
        proposing.check_may_propose(game, game.state.need(Player, sketch.author_id))
    except Refusal as refusal:
        verdict = f"⏳ {refusal} This is saved in `/todo` until you can propose it.\n{verdict}"
    text = f"**{escape(sketch.title)}**\n{quote_formatted(built.text)}\n{verdict}\n{code(built.effects)}"
    return Message(text, title, buttons=tuple(buttons))


@forms.answers(Builders)
def menus(_game: Game, _query: Builders) -> Iterable[Wizard]:
    yield Wizard(begin, step)


@forms.answers(Shortcuts, Order.LAST)
def offer_the_shortcut(_game: Game, _query: Shortcuts) -> Iterable[Button]:
    yield begin.button("Build a proposal")
