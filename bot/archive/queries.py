"""Defines the queries by which the command line and the running bot ask mechanics to write a game up."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from bot.engine.hooks import Query


@dataclass(frozen=True)
class Document(Query[str]):
    """Answer with the text of a document: the rulebook as Markdown, or the ledger as CSV."""

    which: Literal["rules", "ledger"]
    #: If this is given, pass it the text piece by piece, in place of answering.
    write: Callable[[str], object] | None = None


@dataclass(frozen=True)
class SiteFiles(Query[tuple[str, bytes]]):
    """Answer with the path and the content of each file of the game's site.

    To save making a file again, first call `keeps` with its path and a digest of all that it is made from. If that
    returns True, the site has the file already and will keep it, so leave it out. `earlier` reads such a file as it
    was last written, or returns no bytes.
    """

    keeps: Callable[[str, str], bool] = lambda _path, _digest: False
    earlier: Callable[[str], bytes] = lambda _path: b""
