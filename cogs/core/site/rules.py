"""Renders the game's public record as a static site. The site shows only what commands would show to anyone."""

from collections.abc import Iterable, Iterator
from functools import cache, partial
from importlib.resources import files
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from bot.api import Game, Mechanic, figure, paint, players, when, with_names
from bot.api.files import SiteFiles, moment
from cogs.core.ballots import pictures as proposal_pictures
from cogs.core.ballots import proposal_fields, schedule, tally
from cogs.core.ballots.content import is_listed
from cogs.core.ballots.rules import author_of, votes_on
from cogs.core.ballots.summary import has_formatting
from cogs.core.exports import rules as exporting
from cogs.core.holdings import things
from cogs.core.holdings.ledger import postings
from cogs.core.holdings.rules import held, possessions
from cogs.core.log.journal import spoken
from cogs.core.roster.rules import Statuses
from cogs.core.rulebook.editions import text_of
from cogs.core.site import book, charts, markup
from cogs.core.standing.rules import own_values
from cogs.core.status.rules import PublicPictures, StatusLines
from models import Dispute, Player, Proposal, Rule, RuleVersion
from models.archive import Seed

website = Mechanic.load(__name__)

_LOG_LENGTH = 200
_PACKAGE = __name__.rpartition(".")[0]


@cache
def _templates() -> Environment:
    return Environment(
        loader=PackageLoader(_PACKAGE), autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )


@website.answers(SiteFiles)
def site(game: Game, _query: SiteFiles) -> Iterable[tuple[str, bytes]]:
    shared = {
        "game": {"name": game.record.name, "phase": game.phase, "ending": game.record.ending, "turn": game.record.turn},
        "markdown": partial(markup.from_markdown, game),
        "moment": partial(moment, zone=game.zone),
    }
    pictures = {f"pictures/{place}.png": each for place, each in enumerate(game.hooks.ask(PublicPictures()), 1)}
    for path, template, values in _pages(game):
        page = (
            _templates()
            .get_template(template)
            .render(shared, pictures=pictures, root="../" * path.count("/"), **values)
        )
        yield path, page.encode()
        if image := values.get("proposal", {}).get("picture"):
            yield f"pictures/{image.name}", image.data
    for name in ("style.css", "search.js"):
        yield name, (files(_PACKAGE) / "templates" / name).read_bytes()
    yield from ((path, paint(picture)) for path, picture in pictures.items())
    yield "rules.md", exporting.rulebook(game).encode()
    yield "ledger.csv", exporting.ledger(game).encode()


def _pages(game: Game) -> Iterator[tuple[str, str, dict[str, Any]]]:
    """Yield each page's path, the name of its template, and the template's variables."""
    state = game.state
    disputes = [_dispute(game, each) for each in reversed(state.all(Dispute))]
    rules = book.rules(game)
    proposals = [_proposal(game, each) for each in state.query(state.select(Proposal).order_by(Proposal.id.desc()))]
    log = state.session.scalars(spoken(game).limit(_LOG_LENGTH)).all()
    updated = max((entry.at for entry in log), default=game.record.created_at)
    roster = [_seat(game, player) for player in players.seated(game)]
    front = {"roster": roster, "status": game.hooks.ask(StatusLines()), "seeds": state.all(Seed), "updated": updated}
    yield "index.html", "index.html", front | {"proposals": proposals, "log": log[:5]}
    yield "rules.html", "rules.html", {"rules": rules, "by_id": {rule["id"]: rule for rule in rules}}
    yield "proposals.html", "proposals.html", {"proposals": proposals}
    yield "rulings.html", "rulings.html", {"disputes": disputes}
    yield (
        "standings.html",
        "standings.html",
        {"charts": charts.charts(game, list(postings(game))[::-1], updated), "plot": charts},
    )
    yield "log.html", "log.html", {"log": log}
    for rule in rules:
        cited = [each for each in disputes if rule["id"] in each["rule_ids"]]
        yield rule["address"], "rule.html", {"rule": rule, "disputes": cited}
    for proposal in proposals:
        yield f"proposals/{proposal['number']}.html", "proposal.html", {"proposal": proposal}


def _seat(game: Game, player: Player) -> dict[str, Any]:
    amounts = {thing: held(game, player, thing) for thing in things.in_play(game) if not thing.item}
    balances = [things.counted(thing, amount) for thing, amount in amounts.items() if amount or not thing.quiet]
    owned = {thing: held(game, player, thing) for thing in possessions(game, player)}
    return {
        "name": player.name,
        "statuses": game.hooks.ask(Statuses(player)),
        "balances": balances + own_values(game, player),
        "owned": [thing.name + (f" ×{figure(amount)}" if amount != 1 else "") for thing, amount in owned.items()],
    }


def _proposal(game: Game, proposal: Proposal) -> dict[str, Any]:
    base, rule = game.state.get(RuleVersion, proposal.base_version_id or 0), game.state.get(Rule, proposal.rule_id or 0)
    ends, votes = "", proposal.result
    if proposal.is_live:
        ends = when(game, schedule.ends_at(game, schedule.ballot_of(game, proposal)))
        votes = f"Votes are secret until voting ends. Cast so far: {len(votes_on(game, proposal))}."
    if proposal.is_live and not proposal.secret:
        votes = "\n".join(tally.roll_call(game, tally.count_votes(game, proposal)))
    text, as_it_would_read = markup.players_text(game, proposal.text, proposal.markdown), ""
    if base and proposal.text and not is_listed(proposal):
        as_it_would_read = text if has_formatting(proposal) else ""
        text = markup.difference(text_of(base), proposal.text, game if proposal.markdown else None)
    own = (
        "number",
        "title",
        "kind",
        "status",
        "effects",
        "gist",
        "tally",
        "posted_at",
        "decided_at",
        "notes",
    )
    return {name: getattr(proposal, name) for name in own} | {
        "shown": proposal.shown,
        "capital_name": proposal.capital_name,
        "fields": proposal_fields.shown(game, proposal),
        "author": author_of(game, proposal).name,
        "rule": rule and book.link(game, rule),
        "text": text,
        "as_it_would_read": as_it_would_read,
        "picture": proposal_pictures.with_content(game, proposal),
        "unplaced": [(with_names(game, passage), reason) for passage, reason in proposal.unplaced],
        "listed": is_listed(proposal),
        "changes": proposal.difference,
        "ends": ends,
        "votes": votes,
    }


def _dispute(game: Game, dispute: Dispute) -> dict[str, Any]:
    own = "number", "question", "raised_at", "ruling", "verdict", "ruled_by", "ruled_at", "superseded", "rule_ids"
    return {name: getattr(dispute, name) for name in own} | {
        "raiser": game.state.need(Player, dispute.raiser_id).name,
        "rules": [book.link(game, game.state.need(Rule, each)) for each in dispute.rule_ids],
    }
