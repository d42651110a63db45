"""Makes the Atom feed of the latest results: decided proposals, rulings and the ends of rounds."""

from collections.abc import Iterator
from datetime import datetime
from typing import NamedTuple
from uuid import NAMESPACE_URL, uuid5

from bot.api import Game
from cogs.core.site.page import Page, Text, Values

_LENGTH = 50


class Result(NamedTuple):
    at: datetime
    #: This tells results apart for good. It has no name in it, so a renaming does not announce a result again.
    key: str
    title: str
    address: str
    texts: list[Text]


def page(game: Game, proposals: list[Values], disputes: list[Values], rounds: list[Values]) -> Page:
    def urn(key: str) -> str:
        return uuid5(NAMESPACE_URL, f"nomic-scribe/{game.record.created_at.timestamp()}/{key}").urn

    latest = sorted(_results(proposals, disputes, rounds), key=lambda result: result.at)[::-1][:_LENGTH]
    values = {
        "id": urn(""),
        "updated": latest[0].at if latest else game.record.created_at,
        "results": [(urn(f"{each.key}/{each.at.timestamp()}"), each) for each in latest],
    }
    return Page("feed.xml", "feed.xml", values)


def _results(proposals: list[Values], disputes: list[Values], rounds: list[Values]) -> Iterator[Result]:
    for each in proposals:
        if each["decided_at"] and not each["ends"] and not each["decided_elsewhere"]:
            title = f"{each['status'].capitalize()}{' (forced)' if each['forced'] else ''}: {each['heading']}"
            lines = [Text(line, markdown=True) for lines in each["votes"] for line in lines.splitlines()]
            key = f"{each['id']}/{each['status']}"
            yield Result(each["decided_at"], key, title, each["address"], [Text(f"By {each['author']}"), *lines])
    for each in disputes:
        if each["ruling"] is not None:
            title = f"Ruling on dispute {each['number']}" + (f": {each['verdict']}" if each["verdict"] else "")
            texts = [Text(each["question"]), Text(f"{each['ruled_by']} ruled: {each['ruling']}")]
            yield Result(
                each["ruled_at"], f"{each['address']}/{len(each['superseded'])}", title, each["address"], texts
            )
    for each in rounds:
        if each["ended_at"]:
            outcome = f"Won by {each['winners']}" if each["winners"] else "No winner"
            yield Result(
                each["ended_at"], each["address"], f"{outcome}: {each['title']}", each["address"], [Text(outcome)]
            )
