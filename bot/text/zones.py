"""Suggests time zones, and catches those that a person would take for a place's clock although they are not."""

import re
from datetime import UTC, datetime, timedelta
from functools import cache
from zoneinfo import ZoneInfo

from bot.text.markdown import echo, listing
from bot.text.names import fold
from bot.text.parsing import read_zone, zone_names
from bot.text.refusal import Refusal

#: These are suggested before any others that fit.
_COMMON = (
    "America/New_York", "America/Chicago", "America/Denver", "America/Los_Angeles", "Europe/London", "Europe/Berlin",
    "Europe/Athens", "Europe/Lisbon", "Europe/Moscow", "America/Phoenix", "America/Halifax", "America/Anchorage",
    "America/Sao_Paulo", "Pacific/Honolulu", "Asia/Kolkata", "Asia/Shanghai", "Asia/Tokyo", "Australia/Sydney",
    "Australia/Brisbane", "Australia/Adelaide", "Australia/Perth", "Pacific/Auckland",
)  # fmt: skip
_SPOKEN = {"et": "est", "ct": "cst", "mt": "mst", "pt": "pst", "met": "cet", "uk": "bst"}
_SPOKEN |= {"eastern": "est", "central": "cst", "mountain": "mst", "pacific": "pst"}
_OFFSET = re.compile(r"(?:etc/)?(?:utc|gmt)? ?([+−-]) ?(\d\d?)(?::?(\d\d))?")
#: These zones are named like a place's winter time, but their clocks never change.
_WINTER_ONLY = {"est", "mst"}


class MisleadingZone(Refusal):
    """This refuses a zone that would not keep a place's time. `places` are the zones that were probably meant."""

    def __init__(self, typed: str, fault: str) -> None:
        self.places = _places_meant_by(typed)[:3]
        offered = listing((f"`{name}`" for name in self.places), "or") or "one like `Europe/London`"
        super().__init__(f"{echo(typed)} {fault}. Name the place whose clocks you keep: {offered}.")


@cache
def _places() -> dict[str, list[tuple[str, timedelta | None]]]:
    """Return each place's abbreviation and offset in January and in July of this year, with the common places first."""
    named = (name for name in zone_names() if re.match(r"(?!Etc|SystemV|US)[A-Z]\w+/", name))
    moments = [datetime(datetime.now(UTC).year, month, 15, tzinfo=UTC) for month in (1, 7)]
    local = {name: [each.astimezone(ZoneInfo(name)) for each in moments] for name in dict.fromkeys((*_COMMON, *named))}
    return {name: [(fold(each.tzname() or ""), each.utcoffset()) for each in both] for name, both in local.items()}


def _places_meant_by(typed: str) -> list[str]:
    """Return the places whose clocks go by this abbreviation, such as "EST", or by this offset, such as "UTC+2"."""
    wanted = re.sub(r"(?: standard| daylight)? time$|\d[a-z]dt$", "", fold(typed[:100]))
    wanted, offset = _SPOKEN.get(wanted, wanted), None
    if found := _OFFSET.fullmatch(wanted):
        offset = timedelta(hours=int(found[2]), minutes=int(found[3] or 0)) * (1 if found[1] == "+" else -1)
    return [name for name, both in _places().items() if any(wanted == short or offset == by for short, by in both)]


def suggest_zones(typed: str) -> list[str]:
    """Return UTC and the places that fit what has been typed so far. No abbreviation or fixed offset is among them."""
    spelled = [name for name in ("UTC", *_places()) if fold(typed) in fold(name)]
    return list(dict.fromkeys([*_places_meant_by(typed), *spelled])) if typed else spelled


def read_game_zone(typed: str) -> str:
    """Return the zone for a new game. Refuse one that would not keep the time that it seems to, and offer places."""
    wanted = fold(typed[:100])
    if wanted == "utc":
        return "UTC"
    is_known = any(fold(name) == wanted or fold(name).endswith(f"/{wanted}") for name in zone_names())
    offset = _OFFSET.fullmatch(wanted)
    if offset and int(offset[2]) + int(offset[3] or 0) == 0:
        return "UTC"
    # Whoever spells out Etc/GMT+5 wants a clock that never changes, and knows that its sign is backwards.
    if offset and not (is_known and wanted.startswith("etc/")):
        raise MisleadingZone(typed, "is an offset, which would not follow summer time")
    if wanted in _WINTER_ONLY:
        raise MisleadingZone(typed, "has no summer time, so it would be an hour off all summer")
    if not is_known and _places_meant_by(typed):
        raise MisleadingZone(typed, "does not say when the clocks change")
    return read_zone(typed)
