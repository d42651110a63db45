"""Reads a game's past: its proposals, with their votes and results, and its rules' earlier versions."""

from datetime import tzinfo

from bot.archive import tables
from bot.archive.history import agora, documents
from bot.archive.history.agora import AS_TODAY
from bot.archive.history.quobot import quobot_text, read_quobot
from bot.archive.history.records import History, PastProposal, PastVersion, Person

__all__ = [
    "AS_TODAY",
    "History",
    "PastProposal",
    "PastVersion",
    "Person",
    "in_rulebook",
    "quobot_text",
    "read",
    "read_quobot",
]


def read(text: str, zone: tzinfo) -> History:
    """Read a file of history, or refuse and name the line at fault. A time with no stated offset is in `zone`."""
    tables.check_size(text)
    return in_rulebook(text, zone) or documents.read(text, zone).checked()


def in_rulebook(text: str, zone: tzinfo) -> History | None:
    """Return the history that a rulebook prints under its rules, or None if it has none."""
    found = agora.read(text, zone)
    return found and found.checked()
