"""Shows voters what a proposal would do, as a short story that fits a phone."""

import re
from collections.abc import Iterable
from itertools import takewhile
from typing import Annotated

from bot.api import Button, Caller, Game, Message, Order, count, set_off, split
from cogs.core.ballots.rules import OPEN_PROPOSAL, CardExtras
from cogs.core.preview.dry_run import QUIET, Step
from cogs.core.preview.forecast import forecast
from cogs.core.preview.rules import NEWCOMER, Play, previews
from models import Proposal

#: These are the most lines of one list: for the closing of the vote, and for anything else.
_MOST_AT_FIRST, _MOST_LATER = 40, 8
_LONGEST_LINE = 400
_EMPTY = "(empty)"
#: This finds the announcement of a change that leaves a value as it was, which a preview leaves out.
_UNCHANGED = re.compile(r": now (.{1,100}) \(was \1\)\.$")


def _at_most(lines: list[str], most: int) -> list[str]:
    """Return the lines, with any beyond `most` counted rather than shown. A warning or an ending is never left out."""
    if len(lines) <= most + 1:
        return lines
    vital = [line for line in lines[most:] if line.startswith(("⚠️", "🏁"))][:3]
    return [*lines[:most], f"… and {count(len(lines) - most - len(vital), 'more line')}.", *vital]


def _bullets(lines: list[str], most: int) -> list[str]:
    return [f"- {line}" for line in _at_most(lines, most)]


def _shared(old: list[str], new: list[str]) -> int:
    """Return how many items two lists have in common at their start."""
    return len([*takewhile(lambda pair: pair[0] == pair[1], zip(old, new, strict=False))])


def _change(before: str | None, after: str | None) -> str:
    """Return a value before and after. Of a long list, only the items around the change are given."""
    old, new = (before or "").split(", "), (after or "").split(", ")
    if min(len(old), len(new)) > _MOST_LATER:
        # One unchanged item is kept at each end of the change, to show where it is.
        start = max(_shared(old, new) - 1, 0)
        end = max(_shared(old[start + 1 :][::-1], new[start + 1 :][::-1]) - 1, 0)
        before, after = (
            ", ".join(["…"] * bool(start) + each[start : len(each) - end] + ["…"] * bool(end)) for each in (old, new)
        )
    return f"{'(new)' if before is None else before or _EMPTY} → {'(gone)' if after is None else after or _EMPTY}"


def _describe(heading: str, step: Step, most: int) -> str:
    """Return a step's heading, what would be announced, and the values before and after."""
    if step.refusal:
        return f"{heading}\n🚫 Refused: {step.refusal}"
    pieces = (
        split(line, _LONGEST_LINE) for line in step.story.splitlines() if line.strip() and not _UNCHANGED.search(line)
    )
    said = [f"{first} …" if rest else first for first, *rest in pieces if not first.startswith("-# By ")]
    # All of a newcomer's values are new, and the story has those that matter.
    is_a_joining = any(isinstance(move, Play) and move.player is NEWCOMER for move in step.moves)
    # Bookkeeping is shown only if it is all that a step does.
    loud = {name: pair for name, pair in step.changes.items() if not name.endswith(QUIET)}
    changes = [
        f"{name}: {_change(before, after)}"
        for name, (before, after) in (loud or step.changes).items()
        if not (is_a_joining and NEWCOMER.name in f"{name} {after}")
    ]
    lines = [*([set_off("\n".join(_at_most(said, most)))] if said else []), *_bullets(changes, most)]
    return "\n".join([heading, *(lines or ["Nothing that players can see changes."])])


@previews.view("preview", "See what a proposal would do if it passed now")
def preview(game: Game, caller: Caller, proposal: Annotated[Proposal, OPEN_PROPOSAL]) -> Message:
    found = forecast(game, proposal, game.player_of(caller))
    first, *later = found.steps
    sections = [found.warning] if found.warning else []
    sections.append(_describe(f"**{first.words}**", first, _MOST_AT_FIRST))
    sections += ["**Then, for example**"] if later else []
    sections += [_describe(f"▸ {step.words}", step, _MOST_LATER) for step in later]
    assumed = [*found.assumed, "The dice are throwaway ones, and any secret is blank or at its starting value."]
    for heading, lines in (("**Assumed**", assumed), ("**Not tried**", found.untried)):
        sections += ["\n".join([heading, *_bullets(lines, 2 * _MOST_LATER)])] if lines else []
    sections.append("-# This ran on a copy of the game. Nothing has changed.")
    return Message("\n\n".join(sections), f"Preview of {proposal.name}")


@previews.answers(CardExtras, Order.FINALLY)
def offer_a_preview(_game: Game, query: CardExtras) -> Iterable[Button]:
    if query.proposal.effects or query.proposal.changes:
        yield preview.button("Preview", proposal=query.proposal.number)
