"""Reads a whole game from a zip of the folder that the Discord bot Quobot keeps for it."""

import json
import re
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from fractions import Fraction
from typing import Any

from bot.archive import structured
from bot.archive.history.records import History, PastProposal, PastVote, Person, read_time
from bot.archive.rosters import Listed, Roster
from bot.text.markdown import count, one_line, tidy
from bot.text.parsing import bounded
from bot.text.refusal import MAX_PLAYERS, MAX_TEXT, MAX_THINGS, Refusal, check_length
from bot.text.uploads import MAX_UPLOAD, Upload

_PARTS = ("rules", "proposals", "quantities", "player_activity", "flags")
_STATUSES = {"voting": "open", "passed": "passed", "failed": "defeated", "deleted": "withdrawn"}
_LOGGED = re.compile(
    r"(?m)^## (\d{4}-\d\d-\d\d)\s*$"
    r"|^\* `(\d\d:\d\d:\d\d)` (.{1,80}?)(?:#\d{1,4})? (submitted|passed|failed|deleted) \[proposal #(\d{1,9})\]"
)
_ADVICE = "Zip the game's folder, with its `data` and `logs`, or use Download ZIP on the game's page at GitHub."


@dataclass
class QuobotGame:
    """This is all that the folder has of a game."""

    #: Its file of rules, which `read_rulebook` reads.
    rulebook: str
    roster: Roster
    #: What each quantity is for a new player, by its name.
    starts: dict[str, Fraction]
    history: History


def quobot_text(upload: Upload) -> str:
    """Return the parts of the zip that matter, as one JSON text for `read`."""
    if not (upload.data and upload.size <= MAX_UPLOAD and structured.is_zip(upload.data)):
        upload.document(formats="a zip")
        raise Refusal(f"That is not a zip. {_ADVICE}")
    files = structured.unzip(upload.data)
    folders = [path.removesuffix("rules.json") for path in files if f"/{path}".endswith("/rules.json")]
    if len(folders) != 1:
        raise Refusal(f"That has {'several games' if folders else 'no `rules.json`'} in it. {_ADVICE}")

    def text(path: str) -> str:
        return Upload(path, len(files[path]), files[path]).document(5 * MAX_UPLOAD)

    parts: dict[str, Any] = {part: text(path) for part in _PARTS if (path := f"{folders[0]}{part}.json") in files}
    logs = (path for path in sorted(files) if re.search(r"(^|/)logs/[^/]*\.md$", path) and files[path].strip())
    parts["log"] = [found.groups() for path in logs for found in _LOGGED.finditer(text(path))]
    return json.dumps(parts, ensure_ascii=False)


def read_quobot(text: str) -> QuobotGame:
    """Read what `quobot_text` returned. Refuse files that are not as Quobot writes them."""
    try:
        parts = json.loads(text)
        data = {part: _load(part, parts.get(part, "{}")) for part in _PARTS[1:]}
        return _game(str(parts["rules"]), data, parts["log"])
    except (AttributeError, LookupError, TypeError, ValueError, ArithmeticError, RecursionError):
        raise Refusal(f"Those files are not as Quobot writes them. {_ADVICE}") from None


def _load(part: str, text: str) -> Any:
    with Refusal.at(f"In `{part}.json`"):
        return structured.load_json(text)


def _within(typed: str, limit: int) -> int:
    if not 0 < (number := int(typed)) < limit:
        raise ValueError(typed)
    return number


def _id(typed: str) -> int:
    return _within(typed, 2**62)


def _amount(typed: str) -> Fraction:
    return bounded(Fraction(f"{float(typed):.15g}"))


def _game(rulebook: str, data: dict[str, Any], log: list[list[str]]) -> QuobotGame:
    entries = {_within(each["n"], 10**9): each for each in data["proposals"].get("proposals") or ()}
    # The data has only ids. The log says who submitted each proposal, which gives its author's name.
    names, decided, day = dict[int, str](), dict[int, datetime](), ""
    for date, time, name, deed, logged in log:
        day = date or day
        if deed == "submitted" and (author := entries.get(int(logged), {}).get("author")):
            names[_id(author)] = one_line(name)[:32]
        elif deed and deed != "submitted" and day:
            decided[int(logged)] = read_time(f"{day} {time}", UTC)

    def person(typed: str) -> Person:
        return Person(names.get(_id(typed)) or f"Player {typed[-4:]}", _id(typed), _id(typed) not in names)

    history = History()
    for number, entry in entries.items():
        status = _STATUSES[entry["status"]]
        # Quobot hides the text of a deleted proposal, and so it stays hidden.
        text = "" if status == "withdrawn" else check_length(tidy(entry["content"]), MAX_TEXT, f"Proposal {number}")
        proposal = PastProposal(f"Proposal {number}", number, status, text, "" if text else "Deleted")
        proposal.author = person(entry["author"]) if entry.get("author") else None
        proposal.posted_at = read_time(entry["timestamp"], UTC)
        if status != "open" and number in decided:
            proposal.decided_at = max(decided[number], proposal.posted_at)
        for voter, amount in ((voter, _amount(typed)) for voter, typed in (entry.get("votes") or {}).items()):
            word = "yes" if amount > 0 else "no" if amount < 0 else "abstain"
            proposal.votes.append(PastVote(person(voter), word, abs(amount) or Fraction(1)))
        history.proposals.append(proposal)

    quantities, activity = data["quantities"], data["player_activity"]
    ids = dict.fromkeys([*activity, *(holder for each in quantities.values() for holder in each.get("players") or ())])
    if len(ids) > MAX_PLAYERS or len(quantities) > MAX_THINGS:
        raise Refusal(f"A game can have at most {MAX_PLAYERS} players and {MAX_THINGS} quantities.")
    starts = {name: _amount(each.get("default_value") or "0") for name, each in quantities.items()}
    seen = {each: read_time(typed, UTC) for each, typed in activity.items()}
    cutoff = timedelta(hours=float(data["flags"].get("player_activity_cutoff") or 24))
    roster = Roster(faults=[])
    for line, typed in enumerate(ids, 1):
        held = {name: (each.get("players") or {}).get(typed) for name, each in quantities.items()}
        balances = {name: starts[name] if amount is None else _amount(amount) for name, amount in held.items()}
        is_idle = typed not in seen or max(seen.values()) - seen[typed] > cutoff
        roster.people.append(Listed(line, person(typed).name, balances, None, is_idle, "Player", _id(typed)))
    if nameless := sum(_id(typed) not in names for typed in ids):
        roster.notes.append(
            f"The folder has no name for {count(nameless, 'player')}. Each gets their own at their first command."
        )
    if any(each.get("aliases") for each in quantities.values()):
        roster.notes.append("Skipped the quantities' aliases.")
    return QuobotGame(rulebook, roster, starts, history.checked())
