"""This module has what a mechanic needs to read users' files, or to export and publish a game."""

from bot.archive import history, secrecy, spreadsheets
from bot.archive.markup import as_markdown
from bot.archive.possessions import Owned, read_possessions
from bot.archive.queries import Document, SiteFiles
from bot.archive.rosters import Listed, Roster, UnclearNames, read_roster
from bot.archive.rulebooks import FoundRule, Reading, Unsure, read_rulebook, rulebook_text
from bot.archive.rulebooks.exported import write_rulebook
from bot.text.markdown_parser import Line, Run, parse_markdown
from bot.text.mentions import moment

__all__ = [
    "Document",
    "FoundRule",
    "Line",
    "Listed",
    "Owned",
    "Reading",
    "Roster",
    "Run",
    "SiteFiles",
    "UnclearNames",
    "Unsure",
    "as_markdown",
    "history",
    "moment",
    "parse_markdown",
    "read_possessions",
    "read_roster",
    "read_rulebook",
    "rulebook_text",
    "secrecy",
    "spreadsheets",
    "write_rulebook",
]  # fmt: skip
