"""Renders the game's public record as a static site. The site shows only what commands would show to anyone."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import cache, partial
from importlib.resources import files

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from bot.api import Game, Mechanic, figure, paint, plain_words, players, stored_pictures, with_names
from bot.api.files import SiteFiles, moment
from cogs.core.exports import rules as exporting
from cogs.core.holdings import things
from cogs.core.holdings.rules import held, possessions
from cogs.core.log.journal import spoken
from cogs.core.roster.rules import Statuses
from cogs.core.rulebook import fields
from cogs.core.rulebook.editions import Edition
from cogs.core.site import book, feed, markup, proposals, rounds, rulings, search
from cogs.core.site.page import Page, Text, Values, digest
from cogs.core.site.standings import Ledger
from cogs.core.standing.rules import own_values
from cogs.core.status.rules import PublicPictures, StatusLines
from models import Dispute, Player, Proposal, RuleVersion
from models.archive import Seed

website = Mechanic.load(__name__)

_LOG_LENGTH = 200
_PACKAGE = __name__.rpartition(".")[0]
#: XML has no way to write these characters.
_UNWRITABLE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


@cache
def _templates() -> Environment:
    return Environment(
        loader=PackageLoader(_PACKAGE), autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )


@website.answers(SiteFiles)
def site(game: Game, query: SiteFiles) -> Iterable[tuple[str, bytes]]:
    state, edition, ledger = game.state, Edition(game), Ledger(game, query)
    versions = state.query(state.select(RuleVersion).order_by(RuleVersion.id))
    made = state.query(state.select(Proposal).order_by(Proposal.id))
    rules, round_cards = book.rules_in(edition), rounds.cards(game)
    cards = [proposals.card(game, each) for each in made]
    in_full = [proposals.in_full(game, each, card) for each, card in zip(made, cards, strict=True)]
    disputes = [rulings.card(game, each) for each in state.all(Dispute)]
    pictures = {f"pictures/{place}.png": each for place, each in enumerate(game.hooks.ask(PublicPictures()), 1)}
    sizes = [(path, each.alt, each.width, each.height) for path, each in pictures.items()]
    pages = [
        *_front_and_log(game, {"open": [each for each in cards if each["ends"]], "pictures": sizes}, round_cards),
        Page("rules.html", "rules.html", {"rules": rules, "round": None}),
        *book.pages(edition, rules, versions, disputes, cards),
        *proposals.pages(game, in_full, cards),
        Page("rulings.html", "rulings.html", {"disputes": disputes}),
        *rounds.pages(game, round_cards, versions, cards),
        ledger.page(),
        *search.pages(rules, in_full, disputes),
        feed.page(game, in_full, disputes, round_cards),
    ]
    shared = {"game": {"name": game.record.name, "zone": game.record.timezone, "has_rounds": bool(round_cards)}}
    for page in pages:
        if not query.keeps(page.path, digest(game, shared, page.values)):
            yield page.path, _render(game, page, shared)
    for name in ("style.css", "search.js", "as_of.js"):
        yield name, (files(_PACKAGE) / "templates" / name).read_bytes()
    yield from ((path, paint(each)) for path, each in pictures.items() if not query.keeps(path, digest(game, each)))
    for name in sorted({each.picture for each in made if each.picture}):
        if not query.keeps(f"pictures/{name}", "same") and (image := stored_pictures.find(game, name)):
            yield f"pictures/{name}", image.data or b""
    if not query.keeps("rules.md", digest(game, shared, rules, fields.defaults(game))):
        yield "rules.md", exporting.rulebook(game).encode()
    yield from ledger.files()


def _render(game: Game, page: Page, shared: Values) -> bytes:
    root = "../" * page.path.count("/")

    def players_text(text: Text, targets: dict[str, str | None] | None = None) -> Markup:
        def target(name: str) -> str | None:
            found = (targets or {}).get(name)
            return root + found if found and not found.startswith("#") else found

        return markup.players_text(game, text.words, text.markdown, None if targets is None else target)

    def plain(texts: list[Text], gap: str) -> str:
        lines = (plain_words(game, each.words) if each.markdown else " ".join(each.words.split()) for each in texts)
        return gap.join(filter(None, lines))

    functions: dict[str, Callable[..., str]] = {
        "markdown": partial(markup.from_markdown, game),
        "moment": partial(moment, zone=game.zone),
        "day": partial(moment, zone=game.zone, with_time=False),
        "with_names": partial(with_names, game),
        "difference": lambda old, new: markup.difference(old, new.words, game if new.markdown else None),
        "code_difference": markup.difference,
        "players_text": players_text,
        "plain": plain,
    }
    template = _templates().get_template(page.template)
    return _UNWRITABLE.sub(
        "\ufffd", template.render(shared | functions | page.values | page.slow_values(), root=root)
    ).encode()


def _front_and_log(game: Game, front: Values, round_cards: list[Values]) -> Iterator[Page]:
    record, entries = game.record, game.state.session.scalars(spoken(game).limit(_LOG_LENGTH))
    log = [{name: getattr(each, name) for name in ("number", "at", "story", "undone")} for each in entries]
    values = {
        "phase": game.phase,
        "turn": record.turn,
        "ending": record.ending,
        "round": round_cards[-1] if round_cards else None,
        "updated": max((each["at"] for each in log), default=record.created_at),
        "roster": [_seat(game, player) for player in players.seated(game)],
        "status": game.hooks.ask(StatusLines()),
        "seeds": [(each.digest, each.revealed) for each in game.state.all(Seed)],
        "log": log[:5],
    }
    yield Page("index.html", "index.html", front | values)
    yield Page("log.html", "log.html", {"log": log})


def _seat(game: Game, player: Player) -> Values:
    amounts = {thing: held(game, player, thing) for thing in things.in_play(game) if not thing.item}
    balances = [things.counted(thing, amount) for thing, amount in amounts.items() if amount or not thing.quiet]
    owned = {thing: held(game, player, thing) for thing in possessions(game, player)}
    return {
        "name": player.name,
        "statuses": game.hooks.ask(Statuses(player)),
        "balances": balances + own_values(game, player),
        "owned": [thing.name + (f" ×{figure(amount)}" if amount != 1 else "") for thing, amount in owned.items()],
    }
