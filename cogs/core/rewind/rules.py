"""Lets an admin put the game back to an earlier action: first a preview, then a confirmation with a reason."""

from collections.abc import Iterable
from datetime import datetime
from typing import Annotated

from sqlalchemy import Select, func, select

from bot.api import (
    ANY_PHASE,
    Arg,
    Button,
    Caller,
    Form,
    Game,
    Mechanic,
    Message,
    Option,
    Refusal,
    Typed,
    check_channel_free,
    count,
    echo,
    escape,
    lifecycle,
    read_whole,
    rewinding,
    seeds,
    stamp,
    whole,
)
from cogs.core.admin.rules import Reason, correcting, reason_form
from cogs.core.log.journal import first_of, gist, spoken
from models import JournalEntry, Phase
from models.archive import Seed

rewinds = Mechanic.load(__name__)

_MOST_SUGGESTED, _MOST_LISTED = 2_000, 12


def _earliest(game: Game) -> datetime:
    return game.now - game.settings.duration("rewind.window")


def _read_target(game: Game, typed: str) -> JournalEntry:
    if not typed.removeprefix("#").isdecimal():
        raise Refusal(f"{echo(typed)} is no action's number. Pick one from the list, or find its number in `/log`.")
    return _numbered(game, read_whole(typed))


def _numbered(game: Game, number: int) -> JournalEntry:
    if number <= game.record.last_entry and (entry := game.state.session.get(JournalEntry, (game.record.id, number))):
        return entry
    raise Refusal(f"`/log` has no action #{number}.")


def _targets(game: Game, _player: object) -> Iterable[Option]:
    # The dates are checked here, since the database would go on looking for recent ones to the start of the journal.
    recent, earliest = spoken(game).limit(_MOST_SUGGESTED), _earliest(game)
    columns = JournalEntry.number, JournalEntry.at, JournalEntry.undone, JournalEntry.story
    for number, at, undone, story in game.state.session.execute(recent.with_only_columns(*columns)):
        if at >= earliest:
            label = f"#{number} {at.astimezone(game.zone):%d %b %H:%M}{' (undone)' if undone else ''}"
            yield Option(str(number), f"{label} {gist(story, 200, game)}")


TARGET = Arg("The last action to keep; leave this out to undo just the latest", _read_target, _targets)


def _check_target(game: Game, to: JournalEntry) -> None:
    if to.number == game.record.last_entry:
        raise Refusal(f"Nothing has happened since #{to.number}. Name the last action to keep, or leave `to` out.")
    if to.at < _earliest(game) and not _undoes_one_recent_action(game, to):
        window = game.settings.text("rewind.window")
        raise Refusal(
            f"#{to.number} was on {stamp(to.at, 'D')}, and a rewind goes back at most {window}. "
            "The setting `rewind.window` changes that."
        )
    rewinding.check(game, to.number)


def _undoes_one_recent_action(game: Game, to: JournalEntry) -> bool:
    """Return whether rewinding to `to` undoes only a person's recent action.

    That is allowed however old `to` is, so that a slip after a long quiet spell can be taken back.
    """
    latest = first_of(game, spoken(game))
    return bool(latest and latest.actor_id and latest.number == to.number + 1 and latest.at >= _earliest(game))


def _count_and_list(game: Game, entries: Select[JournalEntry]) -> tuple[int, list[str]]:
    """Return how many entries there are, and a line for each of the first few and the last few, oldest first."""
    session, half = game.state.session, _MOST_LISTED // 2
    total = session.scalar(select(func.count()).select_from(entries.subquery())) or 0
    shown = {
        each.number: each for end in (_oldest_first(entries), entries) for each in session.scalars(end.limit(half))
    }
    lines = [f"`#{number}` {escape(gist(shown[number].story, 110, game))}" for number in sorted(shown)]
    if total > len(lines):
        lines.insert(half, f"… and {total - len(lines):,} more …")
    return total, lines


def _warnings(game: Game, to: JournalEntry) -> list[str]:
    new_seed = seeds.is_revealed(game) or any(each.first_entry > to.number for each in game.state.all(Seed))
    dice = (
        "The dice will differ, since their seed has been shown or replaced."
        if new_seed
        else "Repeating a move gives the same dice."
    )
    return [
        "Anything done in private since then goes too, such as secret votes and drafts.",
        f"⚠️ **What was revealed stays known**: votes, answers and rolls can't be unseen. {dice}",
        "A game under way is left paused, and its deadlines keep the time that they had left then. "
        "The log keeps both histories, so a rewind can itself be rewound.",
    ]


def _neighbours(game: Game, to: JournalEntry) -> list[Button]:
    """Return buttons that preview a rewind to the public entries just before and just after `to`."""
    standing = spoken(game).where(~JournalEntry.undone)
    later = standing.where(JournalEntry.number > to.number, JournalEntry.number < game.record.last_entry)
    beside = {
        "Earlier": first_of(game, standing.where(JournalEntry.number < to.number)),
        "Later": first_of(game, _oldest_first(later)),
    }
    allowed = {label: entry for label, entry in beside.items() if entry and entry.at >= _earliest(game)}
    return [preview_rewind.pager(to=entry.number)(label) for label, entry in allowed.items()]


def _before_the_latest(game: Game) -> JournalEntry:
    """Return the entry just before the latest public one, so that earlier private actions are kept."""
    latest = first_of(game, spoken(game))
    if latest is None or latest.number == 1:
        raise Refusal("Nothing has happened since the game was founded.")
    rewinding.check(game, latest.number - 1)
    return _numbered(game, latest.number - 1)


def _describe_point(game: Game, to: JournalEntry) -> str:
    """Return a phrase that places the entry by what was said in public, such as "just after …"."""
    if to.story:
        return f"just after {echo(gist(to.story, 200, game), 200)}"
    following = first_of(game, _oldest_first(spoken(game).where(JournalEntry.number > to.number)))
    return f"before {echo(gist(following.story, 200, game), 200)}" if following else "before something done in private"


def _oldest_first(entries: Select[JournalEntry]) -> Select[JournalEntry]:
    return entries.order_by(None).order_by(JournalEntry.number)


@rewinds.admin("rewind", "Go back to an earlier action, after a preview of what that undoes", ANY_PHASE)
def preview_rewind(game: Game, _caller: Caller, to: Annotated[JournalEntry | None, TARGET] = None) -> Message:
    to = to or _before_the_latest(game)
    _check_target(game, to)
    goes, reached = rewinding.undone_at(game, to.number), spoken(game).where(rewinding.within_reach(game, to.number))
    undoing, undone = _count_and_list(game, reached.where(goes, ~JournalEntry.undone))
    redoing, redone = _count_and_list(game, reached.where(~goes, JournalEntry.undone))
    parts = [f"The game goes back to {stamp(to.at)}, {_describe_point(game, to)}."]
    if undoing:
        parts.append("\n".join([f"**This undoes {count(undoing, 'action')}:**", *undone]))
    if redoing:
        parts.append("\n".join([f"**It brings back {count(redoing, 'action')}:**", *redone]))
    confirm = rewind.form_button("Rewind", to=to.number, seen=game.record.last_entry)
    buttons = (confirm, *_neighbours(game, to))
    return Message("\n\n".join([*parts, "\n".join(_warnings(game, to))]), f"Rewind to #{to.number}?", "bad", buttons)


preview_rewind.reads_history = True


def _check_nothing_is_new(game: Game, to: JournalEntry, seen: int) -> None:
    if first_of(game, spoken(game).where(JournalEntry.number > min(seen, game.record.last_entry))):
        again = preview_rewind.button("Preview it again", to=to.number)
        raise Refusal("More has happened since that preview, so nothing was rewound.", again)


@rewinds.admin("admin.rewind", "Rewind the game, as previewed", ANY_PHASE, private=True)
def rewind(
    game: Game,
    caller: Caller,
    to: Annotated[JournalEntry, TARGET],
    seen: Annotated[int, whole("The latest action when the preview was made", hidden=True)],
    reason: Reason,
) -> Message:
    _check_nothing_is_new(game, to, seen)
    _check_target(game, to)
    with correcting(game, caller, f"rewinds the game to `#{to.number}`, of {stamp(to.at)}", reason):
        rewinding.go_back(game, to.number)
        game.say(f"⏪ The game stands as it did {_describe_point(game, to)}. All that followed is undone.")
        _pause_and_reseed(game, to)
    rewinding.finish(game)
    if game.phase is not Phase.PAUSED:
        return Message(f"Rewound to #{to.number}.")
    return Message(f"Rewound to #{to.number}. Correct whatever needs it, then carry on with `/admin resume`.")


def _pause_and_reseed(game: Game, to: JournalEntry) -> None:
    """Leave a rewound game paused if it was under way. Reveal the seed of an ended game, or replace a revealed seed."""
    if game.phase is Phase.ENDED:
        if not seeds.is_revealed(game):
            seeds.reveal(game)
        return
    for channel in filter(None, (game.record.channel_id, game.record.proposals_channel_id)):
        check_channel_free(game, channel)
    if game.phase is Phase.RUNNING:
        game.record.stopped_at = to.at
        lifecycle.pause(game)
    if game.phase is Phase.PAUSED:
        game.say("The game is paused until an admin resumes it. Its deadlines keep the time that they had left.")
    seeds.replace_if_revealed(game)


@rewind.form()
def rewind_form(_game: Game, _caller: Caller, typed: Typed) -> Form:
    return reason_form(f"Rewind to #{typed['to']}", rewind, {name: str(value) for name, value in typed.items()})
