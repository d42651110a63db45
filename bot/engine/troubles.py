"""What is wrong between a game and its server. Each is stored while it lasts, so that its admin is told once."""

from collections.abc import Iterable
from datetime import datetime
from enum import StrEnum

from bot.engine import lifecycle
from bot.engine.actions import Caller
from bot.engine.events import CardsOutdated
from bot.engine.game import Game
from bot.engine.store import Store
from bot.engine.text import escape, listing, span, who
from models import Phase, Player, Trouble


class Kind(StrEnum):
    #: About the server.
    REMOVED = "removed"
    UNAVAILABLE = "unavailable"
    #: About a channel.
    GONE = "gone"
    LACKING = "lacking"
    #: About a channel that looks sound, yet takes no post.
    REFUSED = "refused"
    #: About a player.
    LEFT = "left"


class Notice(StrEnum):
    OWED = "owed"
    #: No channel or DM would take it, so it comes with an admin's next reply.
    WAITING = "waiting"
    GIVEN = "given"


#: The details of each trouble, by its kind and what it is about.
Seen = dict[tuple[str, int], list[str]]

#: Nobody can play during these, so they pause the game. What is said then, and when they end.
_ABSENCES: dict[str, tuple[str, str]] = {
    Kind.REMOVED: ("The bot is out of the server", "The bot is back, after {} out of this server."),
    Kind.UNAVAILABLE: ("Discord has the server offline", "Discord had this server offline for {}."),
}
#: The kinds that a look at the server shows. The others show only when a request fails.
VISIBLE = frozenset({*_ABSENCES, Kind.GONE, Kind.LACKING})
_PAUSED_FOR_IT = "paused"
_HELD = "Posts there are kept, and follow once that is mended"
_MEANWHILE = {
    "Embed Links": "posts are plain text",
    "Attach Files": "posts have no files or pictures",
    "Read Message History": "there are no new pins or threads",
    "Create Public Threads": "proposals get no threads",
    "Pin Messages": "a new status post is not pinned",
}
_REHOME = "type `/game rehome` in the channel where it should go on"


def channels_of(game: Game) -> tuple[int, ...]:
    return tuple(filter(None, (game.record.channel_id, game.record.proposals_channel_id)))


def is_absence(seen: Seen) -> bool:
    return any(kind in _ABSENCES for kind, _ in seen)


def standing(game: Game) -> list[Trouble]:
    return [trouble for trouble in game.state.all(Trouble) if _still_matters(game, trouble.kind, trouble.about)]


def _still_matters(game: Game, kind: str, about: int) -> bool:
    if game.phase is Phase.ENDED:
        return False
    if kind == Kind.LEFT:
        player = game.state.find(Player, about)
        return player is not None and player.seat is not None
    return kind in _ABSENCES or about in channels_of(game)


def _would_show(seen: Seen, trouble: Trouble) -> bool:
    """Nothing can be seen of a server's channels while the bot is away from it."""
    return trouble.kind in (_ABSENCES if is_absence(seen) else VISIBLE)


def is_up_to_date(game: Game, seen: Seen) -> bool:
    stored = game.state.all(Trouble)
    visible = {
        (each.kind, each.about): [] if each.kind in _ABSENCES else each.details
        for each in stored
        if _would_show(seen, each)
    }
    wanted = {key: details for key, details in seen.items() if _still_matters(game, *key)}
    return visible == wanted and standing(game) == stored


def reconcile(game: Game, seen: Seen) -> None:
    """Make the stored troubles those that a look at the server shows."""
    with game.entry("server changed"):
        for trouble in game.state.all(Trouble):
            mended = _would_show(seen, trouble) and (trouble.kind, trouble.about) not in seen
            if mended or not _still_matters(game, trouble.kind, trouble.about):
                _clear(game, trouble)
        for (kind, about), details in seen.items():
            _raise(game, kind, about, details)


def report(store: Store, game_id: int, now: datetime, kind: Kind, about: int, details: list[str]) -> None:
    with store.write(game_id, now, in_passing=True) as game:
        if game.state.find(Trouble, kind, about) is None:
            _raise(game, kind, about, details)


def withdraw(store: Store, game_id: int, now: datetime, kind: Kind, about: int) -> None:
    with store.write(game_id, now, in_passing=True) as game:
        if trouble := game.state.find(Trouble, kind, about):
            game.state.remove(trouble)


def _raise(game: Game, kind: str, about: int, details: list[str]) -> None:
    known = game.state.find(Trouble, kind, about)
    if not _still_matters(game, kind, about) or (known and (kind in _ABSENCES or known.details == details)):
        return
    if known:
        game.hooks.report(CardsOutdated())
        if set(details) <= set(known.details):
            known.details = details
            return
        game.state.remove(known)
    if kind in _ABSENCES and game.phase is Phase.RUNNING:
        game.note(f"{_ABSENCES[kind][0]}, so the game is paused until it is back.")
        lifecycle.pause(game)
        details = [_PAUSED_FOR_IT]
    if kind == Kind.GONE:
        game.hooks.report(CardsOutdated())
    # No admin can mend Discord.
    notice = Notice.GIVEN if kind == Kind.UNAVAILABLE else Notice.OWED
    game.state.add(Trouble(kind=str(kind), about=about, details=details, since=game.now, notice=notice.value))


def _clear(game: Game, trouble: Trouble) -> None:
    game.state.remove(trouble)
    if trouble.kind in VISIBLE:
        game.hooks.report(CardsOutdated())
    # A pause that began at another time is an admin's.
    if trouble.details == [_PAUSED_FOR_IT] and game.phase is Phase.PAUSED and game.clock == trouble.since:
        over = _ABSENCES[trouble.kind][1].format(span(game.now - trouble.since))
        game.say(f"{over} The game was paused meanwhile, so nobody forfeits: `/todo` has your deadlines.")
        lifecycle.resume(game)


def describe(game: Game, trouble: Trouble) -> str:
    """It names the game, since it may be read far from it."""
    name, channel = f"**{escape(game.record.name)}**", f"<#{trouble.about}>"
    match Kind(trouble.kind):
        case Kind.REMOVED:
            paused = " It is paused, and carries on by itself." if trouble.details else ""
            return f"The bot is not in the server of {name}. Invite it back: nothing is lost.{paused}"
        case Kind.UNAVAILABLE:
            return f"Discord has the server of {name} offline. The game carries on by itself afterwards."
        case Kind.GONE if trouble.about == game.record.channel_id:
            return (
                f"The channel of {name} was deleted. The game goes on, and its posts are kept. To get them, {_REHOME}."
            )
        case Kind.GONE:
            return (
                f"The proposals' channel of {name} was deleted, so they are posted in <#{game.record.channel_id}>. "
                "Choose that channel or another with `/admin move proposals:`."
            )
        case Kind.LACKING:
            lesser = [_MEANWHILE[each] for each in trouble.details if each in _MEANWHILE]
            meanwhile = f" Until then, {listing(lesser)}." if lesser else ""
            held = {"View Channel", "Send Messages"}.intersection(trouble.details)
            return (
                f"For {name}, the bot needs {listing(trouble.details)} in {channel}. "
                f"Allow that for its role under Edit Channel, Permissions.{f' {_HELD}.' if held else meanwhile}"
            )
        case Kind.REFUSED:
            return (
                f"Discord refuses the posts of {name} in {channel}: “{escape(trouble.details[0])}”. Check the bot's "
                f"permissions there, or move the game with `/admin move`. {_HELD}."
            )
    player = game.state.find(Player, trouble.about)
    assert player is not None
    return (
        f"{who(player)} has left the server, and still has a seat in {name}. It is kept in case they return. "
        "`/admin remove` frees it, and `/admin add seat:` hands it to someone else."
    )


def mark(store: Store, game_id: int, now: datetime, trouble_ids: Iterable[int], notice: Notice) -> None:
    with store.write(game_id, now, in_passing=True) as game:
        for trouble in game.state.all(Trouble):
            if trouble.id in trouble_ids and trouble.notice != Notice.GIVEN:
                trouble.notice = notice.value


def news_for(game: Game, caller: Caller) -> list[str]:
    """What an admin has yet to be told. Anyone who calls is plainly in the server."""
    if not game.state.all(Trouble):
        return []
    if returned := game.state.find(Trouble, Kind.LEFT, caller.user_id):
        game.state.remove(returned)
    untold = [each for each in standing(game) if each.notice != Notice.GIVEN] if game.is_admin(caller) else []
    for trouble in untold:
        trouble.notice = Notice.GIVEN.value
    return [describe(game, trouble) for trouble in untold]
