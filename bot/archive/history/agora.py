"""Reads the list of changes that Agora's full ruleset prints under each rule.

It has each change's date, proposal and author, but only the rule's present text.
"""

import re
from contextlib import suppress
from datetime import datetime, tzinfo

from bot.archive.history.records import History, PastVersion, read_time
from bot.text.markdown import count, shorten
from bot.text.refusal import Refusal

_RULE = re.compile(r"(?m)^Rule (\d{1,6})/\d+ \((?:Power|Mutable|Immutable)[^\n]*$")
_CHANGES = re.compile(r"(?ms)^History:[ \t]*$(.*?)(?=^(?:Annotations:|-{9}|={9})|\Z)")
_DATE = re.compile(r"\b\d{1,2} [A-Z][a-z]{2,8}\.?,? \d{4}\b|\b[A-Z][a-z]{2,8}\.? \d{1,2},? \d{4}\b")
#: The event for each way in which an entry starts. The first that matches is taken.
_EVENTS = {
    r"repealed": "repealed",
    r"re-?enacted": "re-enacted",
    r"initial|enacted|created": "enacted",
    r"(retitled|title changed)(?! and)": "retitled",
    r"renumbered|number changed": "renumbered",
    r"(power changed|mutated|transmuted)(?!.* amended)": "power changed",
    r"assigned": "assigned to a committee",
    r".*amended": "amended",
    r"": "changed",
}
_KEEP_THE_TEXT = {"retitled", "renumbered", "power changed", "assigned to a committee"}
#: A version has this as its text if that is the rule's text of today, which the game has already.
AS_TODAY = "\0"


def read(text: str, zone: tzinfo) -> History | None:
    """Return the history in a full ruleset, or None if the text is not one."""
    history, undated = History(), 0
    _, *parts = _RULE.split(text)
    for number, body in zip(parts[::2], parts[1::2], strict=True):
        listed = _CHANGES.search(body)
        entries = [
            " ".join(each.split()) for each in re.split(r"\n(?=\S)", listed[1] if listed else "") if each.strip()
        ]
        versions = _versions(number, entries, zone)
        history.versions += versions
        undated += len(entries) - len(versions)
    if not history.versions:
        return None
    history.notes.append(
        "Agora's ruleset records when each rule changed, by which proposal and by whom, but not what it said before. "
        "It leaves out the rules that stayed repealed."
    )
    history.notes += [f"Skipped {count(undated, 'change')} with no date at or after it."] if undated else []
    return history


def _versions(number: str, entries: list[str], zone: tzinfo) -> list[PastVersion]:
    """Work back from today, since the text is known as far back as its last amendment."""
    versions: list[PastVersion] = []
    is_todays_text = True
    for entry in reversed(entries):
        event = next(event for start, event in _EVENTS.items() if re.match(start, entry[:300].lower()))
        text, is_todays_text = AS_TODAY if is_todays_text else None, is_todays_text and event in _KEEP_THE_TEXT
        at = _date_in(entry, zone)
        if not at and not versions:
            continue
        # The record may end in a repeal and leave out the re-enactment, but the rule is in force.
        event = "changed" if event == "repealed" and not versions else event
        proposal = re.search(r"\b(?:P|[Pp]roposal )(\d{1,6})\b", entry)
        event += "" if at else ", on or before"
        version = PastVersion(number, at or versions[-1].at, event, text, number, note=shorten(entry, 300))
        version.proposal = int(proposal[1]) if proposal else None
        version.fields = None if text and not any(each.event.startswith("power") for each in versions) else {}
        versions.append(version)
    return versions[::-1]


def _date_in(entry: str, zone: tzinfo) -> datetime | None:
    with suppress(Refusal):
        return read_time(found[-1], zone) if (found := _DATE.findall(entry)) else None
    return None
