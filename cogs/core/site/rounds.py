"""Makes the roll of winners, and each round's pages: its standings and proposals, and its book as it ended."""

from bisect import bisect_right
from collections.abc import Iterator
from functools import partial
from itertools import accumulate

from bot.api import Game, listing
from cogs.core.rounds import record
from cogs.core.rounds.rules import every_round, is_played_in_rounds, title_of, winners_of
from cogs.core.site import book
from cogs.core.site.page import Page, Values, digest
from models import Round, RuleVersion


def cards(game: Game) -> list[Values]:
    """Return what a list shows of each round, oldest first. A game that is not played in rounds has none."""
    return [
        {
            "number": each.number,
            "address": f"rounds/{each.number}.html",
            "title": title_of(each),
            "began_at": each.began_at,
            "ended_at": each.ended_at,
            "winners": listing(player.name for player in winners_of(game, each)),
        }
        for each in (every_round(game) if is_played_in_rounds(game) else ())
    ]


def pages(game: Game, rounds: list[Values], versions: list[RuleVersion], proposals: list[Values]) -> Iterator[Page]:
    """Yield the pages, given the rounds' cards, every rule version and the proposals' cards, all oldest first."""
    if not rounds:
        return
    roll = [(player.name, [each.number for each in won]) for player, won in record.roll_of_winners(game)]
    yield Page("rounds.html", "rounds.html", {"rounds": rounds, "roll": roll})
    every, ids = every_round(game), [each.id for each in versions]
    # A past book changes only if someone in it is renamed or forgotten. Each digest covers all the versions up to one.
    words = ((each.id, each.title, each.wording, each.figures, each.fields, each.tag) for each in versions)
    books = list(accumulate(words, partial(digest, game), initial=""))
    for shown, card, until in zip(every, rounds, [*(each.first_id for each in every[1:]), None], strict=True):
        its_book = f"rounds/{shown.number}-rules.html" if shown.ended_at else "rules.html"
        made = [each for each in proposals if shown.first_id < each["id"] <= (until or each["id"])]
        values = {"round": card, "book": its_book, "standings": _standings(game, shown), "proposals": made}
        yield Page(card["address"], "round.html", values)
        if shown.ended_at:
            sources = books[bisect_right(ids, shown.law_mark or 0)]
            yield Page(its_book, "rules.html", {"round": card, "sources": sources}, partial(_book, game, shown))


def _standings(game: Game, shown: Round) -> list[Values]:
    return [
        {"name": each.player.name, "won": each.player.id in shown.winner_ids, "has": each.in_words()}
        for each in record.standings_of(game, shown)
    ]


def _book(game: Game, shown: Round) -> Values:
    return {"rules": book.rules_in(record.book_of_round(game, shown))}
