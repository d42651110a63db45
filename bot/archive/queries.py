"""What the command line and the running bot ask of the mechanic that knows how to write a game up."""

from dataclasses import dataclass
from typing import Literal

from bot.engine.hooks import Query


@dataclass(frozen=True)
class Document(Query[str]):
    """The rulebook as Markdown, or the ledger as CSV."""

    which: Literal["rules", "ledger"]


@dataclass(frozen=True)
class SiteFiles(Query[tuple[str, bytes]]):
    """Each file of the game's site, by its path."""
