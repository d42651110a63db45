"""Shows what a proposal would do, on its post and to its author before it is posted."""

import re

from bot.api import (
    Game,
    Message,
    code,
    count,
    echo,
    escape,
    listing,
    quote_formatted,
    references,
    render,
    set_off,
    split,
    with_names,
)
from cogs.core.ballots import pictures, proposal_fields
from cogs.core.ballots.content import is_listed, renamed_since
from cogs.core.rulebook import difference
from models import Proposal, RuleVersion

_ROOM = 3_200
_MOST_PASSAGES = 8
#: This opens a warning in a proposal's description, which is stored and read for as long as the game lasts.
WOULD_HAVE_FAILED = "⚠️ When it was proposed, this would have failed."
_FORMATTING = re.compile(r"[*`]|__|~~|\|\||\]\(|^[>#]", re.MULTILINE)


def changes_in(game: Game, proposal: Proposal, *, whole: bool, is_posted: bool = True) -> str:
    """Return a proposal's text or difference, and its effects. Unless `whole`, long unchanged stretches are trimmed."""
    parts = [proposal_fields.shown(game, proposal)]
    if is_listed(proposal):
        parts.append(proposal.difference)
    elif base := game.state.get(RuleVersion, proposal.base_version_id or 0):
        was = render(base.wording, base.figures)
        context = None if whole or len(was) < 900 else 120
        parts.append(set_off(difference.marked(was, proposal.text, context=context, markdown=proposal.markdown)))
        if whole and has_formatting(proposal):
            parts.append(f"**As it would read**\n{quote_formatted(proposal.text)}")
    elif proposal.text:
        parts.append(quote_formatted(proposal.text, markdown=proposal.markdown))
    if proposal.effects:
        warning = WOULD_HAVE_FAILED if is_posted else "⚠️ As the game stands, this would fail."
        parts.append(f"**If it passes**\n{proposal.gist.replace(WOULD_HAVE_FAILED, warning)}")
    if proposal.effects and whole:
        parts.append(code(proposal.effects))
    if is_listed(proposal) and whole:
        parts.append(f"**As its author wrote it**\n{quote_formatted(proposal.text)}")
    return ("\n\n" if is_listed(proposal) else "\n").join(filter(None, parts))


def has_formatting(proposal: Proposal) -> bool:
    """Return whether a proposal's text has marks, which a difference shows as they were typed."""
    return proposal.markdown and _FORMATTING.search(proposal.text) is not None


def warnings_about(game: Game, proposal: Proposal) -> str:
    """Return what the bot could not place in a proposal, and what voters should know of its consequences."""
    lines = [
        f"⚠️ **Not placed:** {echo(with_names(game, passage), 200)} {reason}"
        for passage, reason in proposal.unplaced[:_MOST_PASSAGES]
    ]
    if rest := proposal.unplaced[_MOST_PASSAGES:]:
        lines.append(f"⚠️ **Not placed:** {count(len(rest), 'more passage')}.")
    if lines:
        lines.append("If it passes, an admin is asked to enact what is not placed.")
    lines += [f"✏️ A typo was mended: {mend_shown(old, new)}" for old, new in proposal.mended]
    return "\n".join([*_new_numbers(game, proposal), *lines, *(f"⚠️ {note}" for note in proposal.notes)])


def mend_shown(old: str, new: str) -> str:
    """Return the end of a sentence that says what a mend changed."""
    if old.split() == new.split():
        return f"the spacing of {echo(old, 100)} has changed."
    return f"{echo(old, 100)} is now {echo(new, 100)}." if new else f"{echo(old, 100)} is gone."


def _new_numbers(game: Game, proposal: Proposal) -> list[str]:
    """Return a line that says what the numbers in an open proposal have become, if any has changed."""
    renamed = renamed_since(game, proposal.cited) if proposal.is_live else {}
    moves = [
        escape(f"{was} is repealed" if now.endswith(references.GONE) else f"{was} is now {now}")
        for was, now in renamed.items()
    ]
    more = [f"{len(moves) - _MOST_PASSAGES} more"] if moves[_MOST_PASSAGES:] else []
    named = listing([*moves[:_MOST_PASSAGES], *more])
    return [f"⚠️ It names rules as they were when it was written. Since then: {named}."] if moves else []


def for_its_author(game: Game, proposal: Proposal, other: list[str]) -> Message:
    """Return what an unposted proposal would do. `other` is the sentences in it that tell the bot nothing."""
    body, warnings = changes_in(game, proposal, whole=False, is_posted=False), warnings_about(game, proposal)
    if other:
        more = f" and {count(len(other) - 1, 'more sentence')}" if other[1:] else ""
        warnings += (
            f"\nTaken as a remark, which changes nothing: {echo(with_names(game, other[0]).rstrip('.'), 150)}{more}."
        )
    first, *rest = split(body, max(_ROOM - len(warnings), 800))
    parts = [
        f"{first}\n… The whole difference is attached." if rest else first,
        warnings.strip(),
        "Nothing is posted yet.",
    ]
    file = ("difference.md", body) if rest else None
    return Message(
        "\n\n".join(filter(None, parts)),
        "Propose these changes?",
        "open",
        file=file,
        image=pictures.with_content(game, proposal),
    )
