"""Gathers what the site shows of each proposal, and makes the lists of them."""

import re
from collections.abc import Iterator
from functools import partial

from bot.api import Game, unescape, when
from cogs.core.ballots import pictures, proposal_fields, schedule, tally
from cogs.core.ballots.content import is_listed
from cogs.core.ballots.posts import ResultNotes
from cogs.core.ballots.rules import author_of, votes_on
from cogs.core.ballots.summary import has_formatting
from cogs.core.rulebook.editions import text_of
from cogs.core.site import book
from cogs.core.site.page import Page, Text, Values, in_parts
from models import Proposal, Rule, RuleVersion

#: The last line of a result is the only record, in every release, that the votes did not decide it.
_FORCED = re.compile(r"[^:]+ set this result\.")
_RECENT = 50


def card(game: Game, proposal: Proposal) -> Values:
    """Return what a list shows of a proposal."""
    own = "id", "number", "shown", "name", "title", "status", "kind_name", "tally", "posted_at", "imported", "held_open"
    last_line = proposal.result.rpartition("\n")[2]
    return {name: getattr(proposal, name) for name in own} | {
        "address": f"proposals/{proposal.typed.lower().replace(' ', '-')}.html",
        "heading": f"{proposal.capital_name}: {proposal.title}",
        "author": author_of(game, proposal).name,
        "ends": when(game, schedule.voting_ends(game, proposal)) if proposal.is_live else "",
        "forced": unescape(last_line) if not proposal.is_live and _FORCED.fullmatch(last_line) else "",
    }


def in_full(game: Game, proposal: Proposal, its_card: Values) -> Values:
    """Return what a proposal's own page shows."""
    own = "kind", "serial", "effects", "gist", "decided_at", "decided_elsewhere", "notes", "unplaced", "revision"
    base, rule = game.state.get(RuleVersion, proposal.base_version_id or 0), game.state.get(Rule, proposal.rule_id or 0)
    is_rewording = base and proposal.text and not is_listed(proposal)
    return {
        **its_card,
        **{name: getattr(proposal, name) for name in own},
        "fields": proposal_fields.shown(game, proposal),
        "rule": rule and book.link(game, rule),
        "text": Text(proposal.text, proposal.markdown),
        "text_before": text_of(base) if base and is_rewording else None,
        "has_formatting": is_rewording and has_formatting(proposal),
        "picture": proposal.picture,
        "listed": is_listed(proposal),
        "changes": proposal.difference,
        "votes": _votes(game, proposal),
    }


def _votes(game: Game, proposal: Proposal) -> list[str]:
    if not proposal.is_live:
        trouble = [f"⚠️ {proposal.trouble}"] if proposal.trouble else []
        return [proposal.result, *trouble, *game.hooks.ask(ResultNotes(proposal))]
    if proposal.secret:
        return [f"Votes are secret until voting ends. Cast so far: {len(votes_on(game, proposal))}."]
    return ["\n".join(tally.roll_call(game, tally.count_votes(game, proposal)))]


def pages(game: Game, proposals: list[Values], cards: list[Values]) -> Iterator[Page]:
    """Yield each proposal's page and the lists, given the proposals in full and their cards, oldest first."""
    for each in proposals:
        yield Page(each["address"], "proposal.html", {"proposal": each}, partial(_picture, game, each["id"]))
    decided = [each for each in cards if not each["ends"]]
    parts = in_parts(cards) if decided[_RECENT:] else []
    links = [
        {"address": f"proposals/list{place}.html", "first": part[0], "last": part[-1]}
        for place, part in enumerate(parts, 1)
    ]
    groups = {"Open": [each for each in cards if each["ends"]], "Decided": decided[-_RECENT:]}
    yield Page("proposals.html", "proposals.html", {"groups": groups, "older": links, "part": None})
    for link, part in zip(links, parts, strict=True):
        yield Page(str(link["address"]), "proposals.html", {"groups": {"": part}, "older": [], "part": link})


def _picture(game: Game, proposal_id: int) -> Values:
    return {"picture": pictures.with_content(game, game.state.need(Proposal, proposal_id))}
