"""Lets an author mend a typo in an open proposal without losing its votes, where the game allows that."""

import re
from collections.abc import Iterable
from random import Random
from typing import Annotated

from rapidfuzz.distance import OSA

from bot.api import Arg, Button, Field, Form, Game, Refusal, Typed, changes, check_length, count, one_line, tidy, who
from cogs.core.ballots import drafts, instructions, proposing, summary
from cogs.core.ballots.content import is_listed
from cogs.core.ballots.parameters import Mine
from cogs.core.ballots.procedure import settings_for
from cogs.core.ballots.rules import CARD, OPEN_PROPOSAL, AuthorButtons, ballots, numbered, open_proposals, votes_on
from cogs.core.rulebook.amending import find_and_replace
from models import Player, Proposal

_LONGEST, _MOST_MENDS = 100, 5
_ALLOWANCE = "voting.mending"
_FIGURE = re.compile(r"-?\d+(?:[.,/]\d+)*%?")
_NEGATION = re.compile(r"\b(?:no|not|never|none|nobody|nothing|cannot)\b|n['’]t\b", re.IGNORECASE)
_WORDS = Arg("The words that are wrong", lambda _, typed: check_length(tidy(typed), _LONGEST))


def _check_may_mend(game: Game, author: Player, proposal: Proposal) -> None:
    if proposal.author_id != author.id:
        raise Refusal(f"Only its author can mend {proposal.name}.")
    if not settings_for(game, proposal).whole(_ALLOWANCE):
        raise Refusal(f"Here any change is a revision, which clears the votes. `{_ALLOWANCE}` would allow mending.")
    if len(proposal.mended) >= _MOST_MENDS:
        raise Refusal(f"A proposal can be mended only {_MOST_MENDS} times.")


def _what_it_does(proposal: Proposal) -> tuple[object, ...]:
    """Return what no mend may alter: the rules that a proposal changes and how, and its effects."""
    made = [(each.kind, getattr(each, "rule", 0)) for each in changes.from_json(proposal.changes)]
    return made, proposal.effects, len(proposal.unplaced)


def _reread(game: Game, author: Player, proposal: Proposal, find: str, replace: str) -> Proposal:
    """Return the proposal as it would be with its text mended, or refuse if it would then do something else."""
    draft = drafts.from_proposal(game, proposal)
    was, draft.text = draft.text, find_and_replace(draft.text, find, replace)
    if _FIGURE.findall(was) != _FIGURE.findall(draft.text):
        raise Refusal("A change to a number is no typo, so it takes a revision.")
    if len(_NEGATION.findall(was)) != len(_NEGATION.findall(draft.text)):
        raise Refusal("Adding or dropping a word such as “not” could reverse its meaning, so it takes a revision.")
    if is_listed(proposal):
        instructions.read_draft(game, author, draft, changes.from_json(proposal.changes))
    mended = proposing.work_out(game, author, draft, proposal, changes_settings=proposal.changes_settings).proposal
    mended.fields, mended.law_seen = proposal.fields, proposal.law_seen
    if _what_it_does(mended) != _what_it_does(proposal):
        raise Refusal("That would change what the proposal does, so it takes a revision.")
    return mended


@ballots.action("mend", "Mend a typo in your proposal, and keep its votes", weight=0.2, says="mends [{proposal}]")
def mend(
    game: Game,
    author: Player,
    proposal: Mine,
    find: Annotated[str, _WORDS],
    replace: Annotated[str, _WORDS.but("The same words as they should be")] = "",
) -> str:
    _check_may_mend(game, author, proposal)
    settings, mends = settings_for(game, proposal), [*proposal.mended, [find, replace]]
    if find == replace:
        raise Refusal("That changes nothing.")
    most, size = settings.whole(_ALLOWANCE), sum(OSA.distance(old, new) for old, new in mends)
    if size > most:
        limit = f"Mending may change {count(most, 'character')} of a proposal in all, and that would make {size}."
        raise Refusal(settings.cite(_ALLOWANCE, limit))
    words, before = one_line(find).casefold(), (proposal.title, proposal.text)
    in_title = words in proposal.title.casefold()
    if words in one_line(proposal.text).casefold() or not in_title:
        proposing.copy_content(_reread(game, author, proposal, find, replace), proposal)
    if in_title:
        proposal.title = one_line(find_and_replace(proposal.title, find, replace)) or proposal.title
    if find.split() == replace.split() and before == (proposal.title, proposal.text):
        raise Refusal("That changes nothing. The text is already spaced like that, and a title has only single spaces.")
    proposal.mended = mends
    news = f"{proposal.name}: {summary.mend_shown(find, replace)}"
    for vote in votes_on(game, proposal):
        if vote.player_id != author.id:
            game.tell(game.state.need(Player, vote.player_id), f"A typo was mended in {news} Your vote stands.")
    game.say(f"✏️ {who(author)} mends a typo in {news} The votes stand.")
    game.show(CARD, proposal.id)
    return "Mended. The votes stand, and the voters have been told."


@mend.form(unless=("find",))
def mending_form(game: Game, author: Player, typed: Typed) -> Form:
    proposal = OPEN_PROPOSAL.read(game, typed["proposal"])
    _check_may_mend(game, author, proposal)
    find = Field("find", "The words that are wrong", kind="paragraph", required=True, limit=_LONGEST)
    replace = Field("replace", "As they should be", str(typed.get("replace", "")), kind="paragraph", limit=_LONGEST)
    return Form(f"Mend {proposal.name}", (find, replace), mend.name, {"proposal": str(proposal.number)})


@ballots.answers(AuthorButtons)
def offer_to_mend(game: Game, query: AuthorButtons) -> Iterable[Button]:
    if query.revises and settings_for(game, numbered(game, query.revises)).whole(_ALLOWANCE):
        yield mend.form_button("Mend a typo", proposal=query.revises)


@mend.sample
def _random_mend(game: Game, author: Player, _random: Random) -> dict[str, str] | None:
    mine = [each for each in open_proposals(game) if each.author_id == author.id]
    if not (mine and settings_for(game, mine[0]).whole(_ALLOWANCE)):
        return None
    return {"proposal": str(mine[0].number), "find": "must", "replace": "may"}
