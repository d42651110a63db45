"""Guides an admin through moving a game in. Each page is worked out from the game, so no progress is stored."""

import zlib
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from typing import Annotated

from bot.api import (
    MENU_LIMIT,
    Caller,
    Choice,
    Game,
    Menu,
    Message,
    Page,
    Refusal,
    count,
    escape,
    figures_for,
    line,
    listing,
    paged,
    quote,
    render,
    shorten,
    whole,
)
from cogs.core.admin.rules import correcting
from cogs.core.imports.likeness import Likeness
from cogs.core.imports.rules import REASON, NextSteps, imports, preview_import
from cogs.core.roster.rules import humans, unclaimed
from cogs.core.rulebook import agreement, edits, history
from cogs.core.rulebook.rules import change, heading, repeal_with_warnings
from cogs.core.status.rules import start
from models import Phase, Proposal, Rule, RuleVersion

SETUP = frozenset({Phase.SETUP})
RuleId = Annotated[int, whole("The id of a rule", hidden=True)]
#: Buttons carry the ids of the preset's rules that the admin has chosen to keep, so that none is suggested again.
Kept = Annotated[str, replace(line("The ids of the rules to keep", 2_000), hidden=True)]
_FILES = {
    "rules": "Give the rules",
    "roster": "Give the roster",
    "history": "Give history",
    "game": "Give Quobot's zip",
}


@imports.admin("import.guide", "Move a running game in, step by step", private=True)
def guide(game: Game, _caller: Caller) -> Message:
    if game.phase is not Phase.SETUP:
        raise Refusal(
            "This guide is for a game that has yet to start. `/admin import` still brings in a rulebook or a roster. "
            "To start afresh, use `/admin end` and then `/game new`."
        )
    return _steps(game, "")


@imports.answers(NextSteps)
def go_on_with_the_guide(game: Game, _query: NextSteps) -> Iterable[Message]:
    yield _steps(game, "Imported.\n\n")


def _steps(game: Game, opening: str) -> Message:
    likeness, state, preset = Likeness(game), game.state, game.record.preset
    suggested, waiting = likeness.suggested(), unclaimed(game)
    proposals = state.query(state.select(Proposal).where(Proposal.imported))
    versions = state.query(state.select(RuleVersion).where(RuleVersion.imported))
    given = ("prose rule", likeness.own), ("player", humans(game)), ("proposal", proposals), ("past version", versions)
    so_far = [count(len(rows), what) for what, rows in given if rows]
    summary = game.library.presets[preset].summary if preset in game.library.presets else ""
    automated = sum(map(agreement.is_automated, game.law.book()))
    lines = [
        f"**1. The preset** is `{preset}`. {escape(summary)}.",
        "-# For a nearer one, use `/admin end` and then `/game new`, which lists them.",
        f"**2. Your files.** {f'So far: {listing(so_far)}.' if so_far else 'Give the rules first, then the roster.'}",
        f"**3. Your rules in place of the preset's.** It has {count(len(likeness.presets), 'rule')} that the bot runs."
        + (f" Yours seem to cover {len(suggested)}." if suggested else ""),
        f"**4. What the bot enforces:** {count(automated, 'rule')}. The players enforce the rest.",
        f"**5. Seats.** {count(len(waiting), 'seat')} to be claimed with `/join`, now or after the start."
        if waiting
        else f"**5. Seats.** {'None waits to be claimed' if humans(game) else 'Nobody has one yet'}.",
        "**6. Start** when you are ready. `/game move-in` brings this page back until then.",
    ]
    buttons = [preview_import.form_button(label, what=what) for what, label in _FILES.items()]
    buttons.append(replace(match.pager()("Match the rules"), tone="open" if suggested else "plain"))
    buttons += [enforced.pager()("What the bot enforces"), start.button("Start the game", "good")]
    return Message(opening + "\n".join(lines), "Moving a game in", buttons=tuple(buttons))


def _named(rule: Rule) -> str:
    return f"**{escape(shorten(heading(rule), 60))}**"


def _checksum(pairs: dict[Rule, Rule]) -> int:
    return zlib.crc32(repr([(preset.id, own.id) for preset, own in pairs.items()]).encode())


@imports.admin("import.match", "See which of your rules could take over the preset's", SETUP, private=True)
def match(game: Game, _caller: Caller, page: Page = 1, kept: Kept = "") -> Message:
    return _matches(game, page, kept)


def _matches(game: Game, page: int, kept: str) -> Message:
    likeness = Likeness(game)
    pairs = likeness.suggested(kept.split())
    lead = (
        "If a rule of yours takes over one of the preset's, the preset's leaves the book. The bot goes on doing what "
        "it said, with any figure that yours plainly changes. Pick one below to compare the two, and to keep it, "
        "repeal it or choose another.\n\n"
    )
    blocks = [
        f"{_named(rule)} ← your {_named(pairs[rule])}" if rule in pairs else f"{_named(rule)} stays"
        for rule in likeness.presets
    ]
    choices = tuple(Choice(str(rule.id), heading(rule)) for rule in likeness.presets)
    menu = Menu("Look at one of the preset's rules", compare.name, {"kept": kept}, choices)
    shown = paged(
        "Match the rules", blocks or ["None of the preset's is left."], page, match.pager(kept=kept), menu=menu
    )
    agree = (
        [replace(accept_matches.pager(seen=_checksum(pairs), kept=kept)("Accept these"), tone="good")] if pairs else []
    )
    return replace(shown, text=lead + shown.text, buttons=(*agree, *shown.buttons, guide.pager()("Back")))


@imports.admin("import.accept_matches", "Let your rules take over the preset's, as suggested", SETUP)
def accept_matches(
    game: Game, caller: Caller, seen: Annotated[int, whole("What was shown", hidden=True)], kept: Kept = ""
) -> Message:
    pairs = Likeness(game).suggested(kept.split())
    if _checksum(pairs) != seen:
        raise Refusal("The rules have changed since that list was shown.", match.button("See it again"))
    with correcting(game, caller, "lets the game's rules take over the preset's", REASON):
        for preset, own in pairs.items():
            _take_over(game, own, preset)
    return _enforced(game, 1)


def _take_over(game: Game, own: Rule, preset: Rule) -> None:
    """Let the group's rule stand for the preset's. If it states another figure in a setting's place, that is set."""
    edits.take_over(game, own, preset)
    for key, value in agreement.contradictions(game, own).items():
        with suppress(Refusal), game.savepoint():
            change(game, key, value)


def _among(rules: list[Rule], rule_id: int) -> Rule:
    if rule := next((each for each in rules if each.id == rule_id), None):
        return rule
    raise Refusal("That rule has been taken over, automated or repealed since.", match.button("See the list again"))


@imports.admin("import.compare", "Compare one of the preset's rules with yours", SETUP, private=True)
def compare(game: Game, _caller: Caller, choice: RuleId, kept: Kept = "") -> Message:
    likeness = Likeness(game)
    preset = _among(likeness.presets, choice)
    nearest = likeness.nearest(preset)[:MENU_LIMIT]
    shown = {"The preset's": preset, **({"Your nearest is": nearest[0]} if nearest else {})}
    text = "\n\n".join(
        f"{lead} {_named(rule)}\n{quote(shorten(game.law.text(rule), 800))}" for lead, rule in shown.items()
    )
    choices = tuple(
        Choice(str(rule.id), heading(rule), shorten(" ".join(game.law.text(rule).split()), 90)) for rule in nearest
    )
    under, keep = game.law.under(preset), match.pager(kept=f"{kept} {preset.id}".strip(), page=1)("Keep it")
    repeal = decide.pager(preset=preset.id, kept=kept)(
        f"Repeal it, and {count(len(under), 'subrule')}" if under else "Repeal it"
    )
    menu = (
        Menu("Let one of yours take it over", decide.name, {"preset": str(preset.id), "kept": kept}, choices)
        if choices
        else None
    )
    return Message(
        text,
        "Compare the rules",
        buttons=(keep, replace(repeal, tone="bad"), match.pager(kept=kept)("Back")),
        menu=menu,
    )


@imports.admin("import.decide", "Repeal one of the preset's rules, or let one of yours take it over", SETUP)
def decide(game: Game, caller: Caller, preset: RuleId, choice: RuleId = 0, kept: Kept = "") -> Message:
    likeness = Likeness(game)
    rule = _among(likeness.presets, preset)
    if not choice and (own := next((each for each in game.law.under(rule) if each in likeness.own), None)):
        raise Refusal(f"That would repeal your {_named(own)} too, which is under it. Move that first.")
    with correcting(game, caller, f"{'replaces' if choice else 'repeals'} a rule of the preset", REASON):
        if choice:
            _take_over(game, _among(likeness.own, choice), rule)
        else:
            repeal_with_warnings(game, rule)
    return _matches(game, 1, kept)


@imports.admin("import.enforced", "See what the bot will and won't enforce", SETUP, private=True)
def enforced(game: Game, _caller: Caller, page: Page = 1) -> Message:
    return _enforced(game, page)


def _enforced(game: Game, page: int) -> Message:
    def does(rule: Rule) -> str:
        wording = replaced.get(rule, game.law.version(rule)).wording
        text = render(wording, figures_for(wording, game.library.settings, game.settings.stored))
        why = agreement.disagreement(game, rule)
        return quote(shorten(" ".join(text.split()), 700)) + (f"\n⚠️ Your rule is out of step: {why}" if why else "")

    left = game.state.query(game.state.select(RuleVersion).where(RuleVersion.event.startswith("taken over")))
    replaced = {history.taken_over_by(game, version): version for version in left}
    book, texts = game.law.book(), game.law.whole().by_id
    prose = [rule.shown for rule in book if not agreement.is_automated(rule) and texts[rule.id].text]
    blocks = [
        f"**It won't enforce {count(len(prose), 'rule')}**, which are left to the players"
        + (f": {shorten(listing(prose), 300)}" if prose else ".")
        + "\nThey can still be read, searched and amended by vote.",
        "**It will do this**, even where your words differ. `/setup setting` changes a figure.",
        *(f"{_named(rule)}\n{does(rule)}" for rule in book if agreement.is_automated(rule)),
    ]
    shown = paged("What the bot enforces", blocks, page, enforced.pager(), gap="\n\n")
    return replace(shown, buttons=(*shown.buttons, guide.pager()("Back"), start.button("Start the game", "good")))
