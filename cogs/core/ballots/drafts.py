"""Saves what an author typed before it is checked, so that a mistake costs no retyping."""

import re
from contextlib import suppress

from bot.api import NUMBER, Game, Refusal, escape, fold, listing, look_up, references
from cogs.core.ballots import kinds, proposal_fields
from cogs.core.ballots.content import is_listed, renamed_since
from cogs.core.ballots.kinds import KIND_WORDS
from cogs.core.ballots.rules import ProposalKind
from cogs.core.rulebook.rules import read_rule
from models import Draft, Player, Proposal, Rule

MOST_DRAFTS = 25
CHANGES = kinds.CHANGES


def read_aim(game: Game, kind: str, rule: str) -> tuple[ProposalKind, Rule | None]:
    """Return the kind of proposal and the rule that it acts on. `kind` may hold both, as in "amend 7"."""
    numbered = re.fullmatch(rf"(\D+?)(?: rule)? ?#?({NUMBER})", fold(kind))
    if together := numbered or re.fullmatch(r"(amend|repeal|transmute) +(.+)", kind.strip(), re.IGNORECASE):
        kind, rule = together.groups()
    known = [(word, each) for each, words in KIND_WORDS.items() for word in words]
    chosen = ProposalKind.AMEND if rule else ProposalKind.ENACT
    try:
        chosen = look_up(kind, known, "kind of proposal") if kind else chosen
    except Refusal as refusal:
        own = listing(escape(each.value) for each in kinds.as_options(game))
        raise Refusal(f"{refusal} This game also has {own}." if own else str(refusal)) from None
    if chosen in {ProposalKind.ENACT, ProposalKind.STATE}:
        if rule:
            raise Refusal(
                "A rule's number goes only with amend, repeal or transmute. A new rule gets its number when it passes."
            )
        return chosen, None
    if not rule:
        raise Refusal(f"Say which rule to {chosen}, by its number.")
    return chosen, read_rule(game, rule)


def name_its_kind(game: Game, draft: Draft, otherwise: str = "") -> None:
    """Move the name of a kind that the game defines out of the draft's `kind`, which then says only what it does."""
    name, draft.kind = kinds.split(game, draft.kind)
    draft.kind_name = otherwise if name is None else name
    draft.kind = draft.kind or ("" if draft.rule else kinds.usual_aim(game, draft.kind_name))


def may_hold_instructions(draft: Draft) -> bool:
    """Return whether a draft's text is to be read for instructions, as it is unless its author said what it does."""
    if draft.rule:
        return False
    is_prose_change = fold(draft.kind) in KIND_WORDS[ProposalKind.STATE] and not draft.effects
    return is_prose_change or fold(draft.kind) in {"", "new rule", CHANGES}


def drafts_of(game: Game, author: Player) -> list[Draft]:
    """Return the author's saved drafts, oldest first."""
    return [draft for draft in game.state.all(Draft) if draft.author_id == author.id]


def saved(game: Game, author: Player, draft_id: int) -> Draft | None:
    """Return the author's draft with this id, or None."""
    return next((draft for draft in drafts_of(game, author) if draft.id == draft_id), None)


def need(game: Game, author: Player, draft_id: int) -> Draft:
    """Return the author's draft with this id, or refuse if it has been posted or discarded."""
    draft = saved(game, author, draft_id)
    if draft is None:
        raise Refusal("That draft has been posted or discarded.")
    return draft


def keep(game: Game, author: Player, draft: Draft) -> Draft:
    """Save the draft and return it. The author's oldest drafts are dropped to stay within `MOST_DRAFTS`."""
    for oldest in drafts_of(game, author)[: 1 - MOST_DRAFTS]:
        game.state.remove(oldest)
    # In an outline, the number that was typed may mean another rule by the time the draft is opened.
    with suppress(Refusal):
        kind, rule = read_aim(game, draft.kind, draft.rule) if game.record.outline else (draft.kind, None)
        if rule:
            draft.kind, draft.rule = str(kind), str(game.law.handle(rule))
    return game.state.add(draft)


def from_proposal(game: Game, proposal: Proposal) -> Draft:
    """Return an unsaved draft that revises the proposal."""
    listed, renamed = is_listed(proposal), renamed_since(game, proposal.cited)
    rule = game.state.need(Rule, proposal.rule_id) if proposal.rule_id and not listed else None
    return Draft(
        author_id=proposal.author_id,
        kind=CHANGES if listed else proposal.kind,
        rule=str(game.law.handle(rule)) if rule else "",
        title=proposal.title,
        text=references.follow(proposal.text, renamed),
        effects=references.follow(proposal.effects.removeprefix(proposal.orders).strip(), renamed),
        changes=proposal.changes,
        base_version_id=proposal.base_version_id,
        revises=proposal.number,
        picture=proposal.picture,
        kind_name=proposal.kind_name,
        fields=proposal_fields.as_typed(game, proposal),
    )
