"""States what the rules channel shows: the contents, with a link to each rule, and then every rule in order."""

from collections.abc import Iterable, Iterator

from bot.api import LONGEST_BLOCK, Block, Entry, Game, Wanted, code, escape, split
from cogs.core.furnish.rules import furnishings
from cogs.core.rulebook.editions import Edition, heading_of, quoted
from models import Rule, RuleVersion, Setting, Switch

BOOK = furnishings.part(
    "rules",
    "The rules channel",
    "A channel that is always the current rulebook, with contents and links.",
    needs=("Manage Channels",),
    watches=(Rule, RuleVersion, Setting, Switch),
)
_CONTENTS = "contents"


@BOOK.wants
def the_rules_channel(game: Game) -> Iterable[Wanted]:
    edition = Edition(game)
    entries = edition.book.entries
    blocks = [
        Block(f"**The rules of {escape(game.record.name)}**", _CONTENTS),
        *(Block(_contents_line(edition, entry), links_to=str(entry.id)) for entry in entries),
        *(block for entry in entries for block in _rule_blocks(edition, entry)),
        # Discord opens a channel at its end.
        Block("\n[Go to the contents]()", links_to=_CONTENTS),
    ]
    yield Wanted(
        "", "book", "rules", f"The rules of {game.record.name} as they stand. /rules searches them.", blocks=blocks
    )


def _contents_line(edition: Edition, entry: Entry) -> str:
    # Discord trims the spaces at the start of a line, but not those after a zero-width space.
    indent = "\u200b" + "\u2003" * len(edition.book.ancestors(entry)) if entry.parent else ""
    return f"{indent}[Rule {entry.number}]() {escape(edition.name(entry))}".rstrip()


def _rule_blocks(edition: Edition, entry: Entry) -> Iterator[Block]:
    version, notes = edition.versions[entry.id], " · ".join([*edition.marks(entry), *edition.details(entry)])
    lines = [
        f"**{escape(heading_of(entry))}**",
        f"-# {escape(notes)}" if notes else "",
        quoted(version) if version.wording else code(version.effects) if version.effects else "",
    ]
    for place, piece in enumerate(split("\n".join(filter(None, lines)), LONGEST_BLOCK)):
        yield Block(piece) if place else Block(f"\n{piece}", str(entry.id))
