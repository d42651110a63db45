"""Says what still stands of a passed proposal that an admin has made fail, and lets an admin reverse it."""

from collections.abc import Iterable
from dataclasses import replace
from enum import StrEnum
from typing import Annotated

from bot.api import (
    PAGE,
    Arg,
    Button,
    Caller,
    Citation,
    Corrected,
    Form,
    Game,
    Message,
    Page,
    Refusal,
    Typed,
    paged,
    public_story,
    read_whole,
    split,
)
from cogs.core.admin.footprints import Mark, footprint_of, trace
from cogs.core.admin.rules import Reason, admin, correcting, reason_form
from cogs.core.admin.undoing import Undoing
from cogs.core.ballots import enactment
from cogs.core.ballots.posts import ResultNotes
from cogs.core.ballots.reopening import ProposalReopened
from cogs.core.ballots.rules import CARD, LeftForAnAdmin, ProposalApplied
from cogs.core.todo.rules import AdminTodo
from models import Proposal
from models.ballots import Overruling

#: The name of the post that says what still stands. Its subject is the `Overruling`.
NOTICE = "overruling"


class Outcome(StrEnum):
    """An overruling's `outcome` says what has become of the proposal's changes."""

    #: They stand, and the admins are offered their reversal.
    OFFERED = "offered"
    #: They stand, and nothing is offered.
    KEPT = "kept"
    REVERSED = "reversed"
    #: An admin has ruled that the proposal passes after all.
    LIFTED = "lifted"
    #: The proposal has been put to the vote again.
    REOPENED = "reopened"


def overruling_of(game: Game, proposal: Proposal) -> Overruling | None:
    """Return the ruling by which a passed proposal fails, if one holds."""
    rows = (each for each in game.state.all(Overruling) if each.outcome not in {Outcome.LIFTED, Outcome.REOPENED})
    return next((each for each in rows if each.proposal_id == proposal.id), None)


def _undoing(game: Game, proposal: Proposal) -> Undoing:
    return Undoing(game, footprint_of(game, proposal))


def _bullets(lines: Iterable[str]) -> list[str]:
    return [f"- {line}" for line in lines]


def _what_remains(proposal: Proposal, left: list[str]) -> list[str]:
    secrets = ", and so does anything that its effects did in secret" if proposal.effects else ""
    return [*(["**Not put back:**", *_bullets(left)] if left else []), f"The rewards of its vote stand{secrets}."]


def _account(game: Game, overruling: Overruling) -> str:
    """Return Markdown that says what still stands of the proposal."""
    proposal = game.state.need(Proposal, overruling.proposal_id)
    if overruling.outcome == Outcome.LIFTED:
        return f"An admin has since ruled that {proposal.name} passes after all."
    if overruling.outcome == Outcome.REOPENED:
        return f"{proposal.capital_name} was overruled, and has since been reopened."
    if overruling.outcome == Outcome.REVERSED:
        return "\n".join([f"An admin has reversed {proposal.name}.", *_what_remains(proposal, overruling.left)])
    standing = _undoing(game, proposal).standing()
    lead = "What it did still stands:" if standing else "No change that it made stands."
    lines = [f"{proposal.capital_name} had passed. {lead}", *_bullets(standing)]
    return "\n".join(
        [*lines, *(_what_remains(proposal, []) if proposal.applied else ["The rewards of its vote stand."])]
    )


@admin.card(NOTICE)
def notice(game: Game, overruling_id: int) -> Message:
    account = _account(game, game.state.need(Overruling, overruling_id))
    first, *rest = split(account, PAGE)
    if rest:
        return Message(f"{first}\n… The whole list is attached.", "Overruled", file=("overruled.md", account))
    return Message(account, "Overruled")


@admin.answers(ResultNotes)
def note_on_the_post(game: Game, query: ResultNotes) -> Iterable[str]:
    if overruling := overruling_of(game, query.proposal):
        yield _account(game, overruling)


def _redraw(game: Game, overruling: Overruling) -> None:
    game.show(NOTICE, overruling.id)
    game.show(CARD, overruling.proposal_id)


@admin.on(Corrected)
@admin.on(ProposalApplied)
def keep_the_posts_true(game: Game, _changed: Corrected | ProposalApplied) -> None:
    for each in game.state.all(Overruling):
        if each.outcome in {Outcome.OFFERED, Outcome.KEPT}:
            _redraw(game, each)


@admin.on(ProposalReopened)
def drop_its_overruling(game: Game, reopened: ProposalReopened) -> None:
    if overruling := overruling_of(game, reopened.proposal):
        overruling.outcome = Outcome.REOPENED.value
        _redraw(game, overruling)


def _buttons(overruling: Overruling) -> tuple[Button, ...]:
    about = {"overruling": overruling.id}
    return preview_reversal.button("Reverse", "bad", **about), let_stand.form_button("Let it stand", **about)


def overrule(game: Game, proposal: Proposal) -> Message:
    """Announce what stands of a passed proposal that has just been made to fail, and return the admin's reply."""
    proposal.footprint = [list(mark) for mark in footprint_of(game, proposal)]
    is_offered = bool(_undoing(game, proposal).standing())
    outcome = Outcome.OFFERED if is_offered else Outcome.KEPT
    overruling = game.state.add(Overruling(proposal_id=proposal.id, outcome=outcome.value))
    game.note(account := _account(game, overruling))
    _redraw(game, overruling)
    return Message(
        f"{proposal.capital_name} now counts as defeated. {account}", buttons=_buttons(overruling) if is_offered else ()
    )


def lift(game: Game, overruling: Overruling) -> None:
    """Let an overruled proposal pass after all. No citation may be open.

    If it was reversed, the reversal is undone. Running the proposal afresh would repeat whatever was not put back.
    """
    proposal, was_reversed = game.state.need(Proposal, overruling.proposal_id), overruling.outcome == Outcome.REVERSED
    overruling.outcome = Outcome.LIFTED.value
    _redraw(game, overruling)
    if not was_reversed:
        return
    game.say(f"📜 {proposal.capital_name} takes effect again.")
    marks = [mark for mark in (Mark(*each) for each in overruling.footprint) if mark.kind != "other"]
    left = Undoing(game, marks).put_back(enactment.citation_for(game, proposal))
    proposal.applied, proposal.law_mark = True, game.state.last_id
    if left:
        lead = f"{proposal.capital_name} passes again, but some of its reversal could not be undone:"
        proposal.trouble = "\n".join([lead, *_bullets(left)])
        game.alert(proposal.trouble)
        game.hooks.report(LeftForAnAdmin(proposal))


def _read_overruling(game: Game, typed: str) -> Overruling:
    overruling = game.state.get(Overruling, read_whole(typed))
    if overruling is None:
        raise Refusal("A rewind has undone that ruling, so there is nothing to reverse.")
    since = {
        Outcome.REVERSED.value: "already been reversed",
        Outcome.LIFTED.value: "since been ruled to pass",
        Outcome.REOPENED.value: "since been reopened",
    }
    if overruling.outcome in since:
        raise Refusal(
            f"{game.state.need(Proposal, overruling.proposal_id).capital_name} has {since[overruling.outcome]}."
        )
    return overruling


Unreversed = Annotated[Overruling, Arg("The ruling that made the proposal fail", _read_overruling, hidden=True)]


@admin.admin("preview_reversal", "See what reversing an overruled proposal would do")
def preview_reversal(game: Game, caller: Caller, overruling: Unreversed, page: Page = 1) -> Message:
    proposal, said = game.state.need(Proposal, overruling.proposal_id), len(game.lines)
    with game.trial():
        left = _undoing(game, proposal).put_back(Citation(caller.name))
        story = public_story(game.lines[said:]) or "Nothing would be put back."
    lines = [story, "", *_what_remains(proposal, left), "", "This ran on a copy of the game. Nothing has changed."]
    shown = paged(f"Reverse {proposal.name}?", lines, page, preview_reversal.pager(overruling=overruling.id))
    return replace(shown, buttons=(reverse.form_button("Reverse it", overruling=overruling.id), *shown.buttons))


@admin.admin("admin.reverse", "Put back what an overruled proposal changed")
def reverse(game: Game, caller: Caller, overruling: Unreversed, reason: Reason) -> str:
    proposal = game.state.need(Proposal, overruling.proposal_id)
    with correcting(game, caller, f"reverses {proposal.name}", reason):
        citation = game.citation
    assert citation is not None
    first_change, book = len(game.state.changes), game.law.contents
    left = _undoing(game, proposal).put_back(citation)
    overruling.footprint = [list(mark) for mark in trace(game, first_change, book)]
    overruling.outcome, overruling.left, proposal.applied = Outcome.REVERSED.value, left, False
    game.say("\n".join(_what_remains(proposal, left)))
    _redraw(game, overruling)
    return "\n".join(
        ["Reversed.", *_what_remains(proposal, left), *(["`/admin apply` can correct the rest."] if left else [])]
    )


@admin.admin("admin.let_stand", "Take an overruled proposal off the admins' to-do list", says="lets a proposal stand")
def let_stand(game: Game, caller: Caller, overruling: Unreversed, reason: Reason) -> None:
    proposal = game.state.need(Proposal, overruling.proposal_id)
    if overruling.outcome == Outcome.KEPT:
        raise Refusal(f"{proposal.capital_name} is already off the to-do list.")
    with correcting(game, caller, f"lets the changes of {proposal.name} stand", reason):
        overruling.outcome = Outcome.KEPT.value


@reverse.form()
def reverse_form(game: Game, _caller: Caller, typed: Typed) -> Form:
    overruling = _read_overruling(game, str(typed["overruling"]))
    return reason_form("Reverse the proposal", reverse, {"overruling": str(overruling.id)})


@let_stand.form()
def let_stand_form(game: Game, _caller: Caller, typed: Typed) -> Form:
    overruling = _read_overruling(game, str(typed["overruling"]))
    return reason_form("Let its changes stand", let_stand, {"overruling": str(overruling.id)})


@admin.answers(AdminTodo)
def reversals_on_offer(game: Game, _query: AdminTodo) -> Iterable[Message]:
    for each in game.state.all(Overruling):
        if each.outcome == Outcome.OFFERED:
            proposal = game.state.need(Proposal, each.proposal_id)
            yield Message(
                f"{proposal.capital_name} was made to fail, but has not been reversed.", buttons=_buttons(each)
            )
