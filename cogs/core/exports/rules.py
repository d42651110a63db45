"""Exports the whole game, its rulebook or its ledger, without secrets, and says what a restored game has lost."""

import csv
import gzip
import io
import re
from collections.abc import Callable, Iterable, Iterator
from fractions import Fraction
from itertools import chain
from tempfile import TemporaryFile
from typing import Annotated

from bot.api import (
    ANY_PHASE,
    Caller,
    Game,
    Mechanic,
    Message,
    Order,
    Refusal,
    SecretsDropped,
    choice,
    figure,
    lawmaking,
    listing,
    prompts,
    who,
)
from bot.api.files import Document, secrecy, write_rulebook
from cogs.core.ballots.rules import open_proposals
from cogs.core.holdings.ledger import Posting, postings
from cogs.core.log.journal import gist
from cogs.core.rulebook import fields

exports = Mechanic.load(__name__)

#: This many bytes is safely under Discord's limit of 10 MiB for a file.
LARGEST_FILE = 10_000_000
_ABOUT = {
    "game": "The whole game, without its secrets, so it is safe to share. A host restores it with `scribe import`.",
    "rules": "The rulebook, as Markdown. `/admin import` reads it back, with any changes that you make.",
    "ledger": "Every change to every player's balances and possessions, for a spreadsheet.",
}


def rulebook(game: Game) -> str:
    """Return the rules in force as a Markdown document, which `/admin import` reads back as the same tree."""
    in_markdown = {version.rule_id for version in lawmaking.current_versions(game) if version.markdown}
    return write_rulebook(game.record.name, game.law.whole(), fields.defaults(game), in_markdown)


def _text_cell(words: str) -> str:
    """Return the words with an apostrophe wherever a spreadsheet could take what follows for a formula.

    Some spreadsheets also split a cell at semicolons and tabs, even inside quotes, so those count as starts too.
    """
    return re.sub(r"(^|[;\t])(?=[\s\"]*[-=+@＝＋－＠])", r"\1'", words)


def _number_cell(amount: Fraction) -> str:
    """Return the amount as a decimal, since a spreadsheet would take 1/3 for a date."""
    return figure(amount) if "/" not in figure(amount) else f"{float(amount):.9f}"


def ledger(game: Game) -> str:
    """Return every change to the players' holdings as CSV, oldest first."""
    return "".join(_document(game, "ledger"))


def ledger_row(game: Game, posting: Posting) -> list[str]:
    """Return the cells of one line of the ledger."""
    entry, names = posting.entry, (posting.player.name, posting.thing.plural)
    own = "\n".join(line for line in entry.story.splitlines() if who(posting.player) in line)
    amounts = _number_cell(posting.change), _number_cell(posting.balance)
    words = _text_cell(gist(own or entry.story, 300, game))
    return [str(entry.number), f"{entry.at:%Y-%m-%d %H:%M:%S}", *map(_text_cell, names), *amounts, words]


def ledger_from(rows: Iterable[list[str]]) -> str:
    """Return rows from `ledger_row` as CSV, under their headings."""
    return "".join(_csv_lines(rows))


def _csv_lines(rows: Iterable[list[str]]) -> Iterator[str]:
    # The byte order mark tells Excel that this is UTF-8.
    yield "\ufeff"
    line = io.StringIO()
    for row in chain([["entry", "time (UTC)", "player", "thing", "change", "balance", "what happened"]], rows):
        csv.writer(line).writerow(row)
        yield line.getvalue()
        line.truncate(line.seek(0))


def _document(game: Game, which: str) -> Iterable[str]:
    """Return the text of the rulebook or the ledger, in pieces that are made as they are read."""
    if which == "rules":
        return [rulebook(game)]
    return _csv_lines(ledger_row(game, each) for each in postings(game, oldest_first=True))


@exports.answers(Document)
def write_up(game: Game, query: Document) -> Iterable[str]:
    if query.write is None:
        yield "".join(_document(game, query.which))
    else:
        for piece in _document(game, query.which):
            query.write(piece)


def _packed(write: Callable[[gzip.GzipFile], object]) -> tuple[bytes, int]:
    """Compress what `write` writes. Return it, or no bytes if Discord would not take it, and its size."""
    with TemporaryFile() as file:
        with gzip.GzipFile("", "wb", 6, file, mtime=0) as packing:
            write(packing)
        size = file.tell()
        file.seek(0)
        return file.read() if size <= LARGEST_FILE else b"", size


@exports.admin("export", "Download the game, its rulebook or its ledger, without secrets", ANY_PHASE)
def export(
    game: Game, _caller: Caller, what: Annotated[str, choice("Which (the whole game if left out)", *_ABOUT)] = "game"
) -> Message:
    name = re.sub(r"[^a-z0-9]+", "-", game.record.name.lower()).strip("-") or "nomic"
    name += f"-{game.now.astimezone(game.zone):%Y-%m-%d}"
    about = _ABOUT[what]
    if what == "game":
        whole = secrecy.public_stream(game, game.now)
        name, (data, size) = f"{name}.json.gz", _packed(whole.write)
        if not data and any(whole.tables["pictures"]()):
            whole.tables["pictures"] = lambda: iter(())
            data, size = _packed(whole.write)
            about += "\n⚠️ Its pictures are left out to fit Discord's limit. The host's `scribe export` has them."
    else:
        name += "-rules.md" if what == "rules" else "-ledger.csv"
        data, size = _packed(lambda file: file.writelines(map(str.encode, _document(game, what))))
        plain = gzip.GzipFile(fileobj=io.BytesIO(data)).read(LARGEST_FILE + 1)
        name, data = (name, plain) if len(plain) <= LARGEST_FILE else (f"{name}.gz", data)
    if size > LARGEST_FILE:
        raise Refusal(
            f"That has {size:,} bytes even when compressed, which is more than Discord takes. "
            f"Ask the bot's host for it: `scribe export --game {game.record.id} --what {what} --public`."
        )
    others = (export.button(each.capitalize(), what=each) for each in _ABOUT if each != what)
    return Message(about, file=(name, data), buttons=tuple(others))


export.reads_history = True


@exports.on(SecretsDropped, Order.FIRST)
def say_what_must_be_done_again(game: Game, _dropped: SecretsDropped) -> None:
    if numbers := [proposal.shown for proposal in open_proposals(game) if proposal.secret]:
        game.say(f"Secret votes on {'proposals' if numbers[1:] else 'proposal'} {listing(numbers)} must be cast again.")
    if prompts.in_play(game):
        game.say("Sealed answers to open questions must be given again.")
    game.say("Unposted drafts and unread private notices are gone.")
