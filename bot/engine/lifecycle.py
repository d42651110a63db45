"""Founds, starts, pauses and ends a game, and moves its deadlines after a pause or an outage."""

from datetime import datetime, timedelta
from typing import TYPE_CHECKING

from sqlalchemy import BigInteger, func, literal, select

from bot.engine import lawmaking, seeds, timers, wrong_clock
from bot.engine.events import CardsOutdated, EndGame, Founding, GameEnded, GameStarted, Interrupted, StartGame, Winners
from bot.engine.hooks import Forbidden
from bot.engine.templates import Preset
from bot.engine.timers import Waits
from bot.storage import late_lock
from bot.text.markdown import echo, escape, span
from bot.text.names import hint
from bot.text.refusal import Refusal
from models import Furnishing, GameRecord, Phase, TraitValue

if TYPE_CHECKING:
    from bot.engine.game import Game
    from bot.engine.library import Library


#: The bot must be away for longer than this before deadlines are moved.
OUTAGE = timedelta(minutes=10)
#: An appointment that falls this soon after an outage counts as missed, since nobody had time to keep it.
NOTICE = timedelta(hours=12)
#: `scribe restore` leaves its notes to the bot as traits of the game, since a backup of any schema has that table.
#: The first asks for a new seed. The second, with a series' prefix after it, holds the highest number that was seen.
RESTORED, NUMBER_SEEN = "restored from a backup", "highest number seen "


def opening_rules(library: "Library", preset: Preset) -> dict[str, int | str]:
    """Return the number of each built-in rule that a preset starts with, by key. It is "" if the book decides it."""
    return {**_numbered_rules(library, preset), **{each.key: each.number for each in preset.book if each.key}}


def _numbered_rules(library: "Library", preset: Preset) -> dict[str, int]:
    return preset.rules | {
        scope.key: number
        for key, first in preset.sections.items()
        for number, scope in enumerate(library.scopes[key].mechanic.rules.values(), first)
    }


def _check_names(library: "Library", preset: Preset) -> None:
    """Refuse a preset that names a mechanic, rule or setting which does not exist, or gives a setting a bad value."""
    rules = [key for key, scope in library.scopes.items() if scope.is_rule]
    for what, names, known in (
        ("mechanic", [*preset.mechanics, *preset.sections], list(library.by_key)),
        ("built-in rule", [*preset.rules, *(each.key for each in preset.book if each.key)], rules),
        ("setting", list(preset.settings), list(library.settings)),
    ):
        if unknown := [name for name in names if name not in known]:
            raise Refusal(f"This preset is faulty: there is no {what} {echo(unknown[0])}.{hint(unknown[0], known)}")
    for key, typed in preset.settings.items():
        try:
            library.settings[key].spell(typed)
        except Refusal as refusal:
            raise Refusal(f"This preset is faulty at the setting `{key}`. {refusal}") from None


def found(game: "Game", preset: Preset) -> None:
    """Set up a new game with a preset's mechanics, settings and rules."""
    _check_names(game.library, preset)
    seeds.adopt(game, game.record.seed)
    for mechanic in game.library.mechanics.values():
        if mechanic.template.core or mechanic.key in preset.mechanics:
            lawmaking.install(game, mechanic, preset.settings)
    for key, number in _numbered_rules(game.library, preset).items():
        lawmaking.enact_template(game, game.library.scopes[key], number)
    lawmaking.law_changed(game)
    game.hooks.report(Founding(preset))
    game.hooks.settle()
    game.refresh_commands()
    game.note(f"**{escape(game.record.name)}** is founded.")
    game.show_status()


def start(game: "Game") -> None:
    """Start play: post the seed's hash, start the clock and every mechanic, and report `GameStarted`."""
    game.hooks.insist(StartGame())
    game.record.started_at = game.now
    seeds.promise(game)
    _run_clock(game)
    for mechanic in game.library.mechanics.values():
        for scope in (mechanic, *mechanic.rules.values()):
            lawmaking.start(game, scope)
    game.hooks.report(GameStarted())


def pause(game: "Game") -> None:
    """Pause the game, which stops its clock and all its timers."""
    _stop_clock(game, Phase.PAUSED)


def resume(game: "Game") -> None:
    """Carry on after a pause or an ending, with each deadline moved by the time that the clock stood still."""
    game.record.ending = ""
    seeds.replace_if_revealed(game)
    if game.record.started_at is None:
        game.record.phase = Phase.SETUP.value
        return
    _run_clock(game)
    game.hooks.report(Interrupted(paused=True))


def end(game: "Game", why: str, *, won: bool = False, forced: bool = False) -> None:
    """End the game, announce `why` and the winners, and reveal the seed.

    Pass `won` if `why` already names a winner, so that `Winners` is not asked. Calling this again adds to the ending,
    so one action may name several winners. Players' rules can forbid or replace the ending, unless an admin orders it
    or it is `forced` because play can't go on.
    """
    if game.phase is Phase.ENDED:
        game.record.ending += f"\n{why}"
        game.say(why)
        return
    is_certain = forced or (game.citation and game.citation.is_correction)
    if not is_certain and (outcome := game.hooks.attempt(EndGame(why))):
        if isinstance(outcome, Forbidden):
            game.say(f"The game would end. {outcome.reason}")
            lawmaking.foresee(game, f"it would not end. {outcome.reason}")
        return
    game.record.ending = "\n".join([why, *([] if won else game.hooks.ask(Winners()))])
    game.say(f"🏁 **The game is over.** {game.record.ending}")
    seeds.reveal(game)
    _stop_clock(game, Phase.ENDED)
    game.hooks.report(GameEnded())


def reseed_if_restored(game: "Game") -> None:
    """Draw a new seed after a restore, since the old one would repeat the dice that were thrown after the backup."""
    if mark := game.state.find(TraitValue, RESTORED, 0):
        # This is outside the entry, so that a rewind does not bring the mark back.
        game.state.remove(mark)
        with game.entry("restore"):
            game.say("🔏 The dice have a new seed since the restore, so that nobody knows what they will show.")
            seeds.retire(game)


def highest_number_seen(game: "Game", prefix: str = "") -> int:
    """Return the highest number of a proposal that a restore may have lost, in the series with this prefix, or 0."""
    seen = game.state.find(TraitValue, NUMBER_SEEN + prefix.lower(), 0)
    return int(seen.value) if seen else 0


def uncredited_since(game: "Game", since: datetime) -> datetime:
    """Return when the uncredited part of an outage began, so that no time is credited twice."""
    return max(since, game.record.forgiven_until or since)


def credit_outage(game: "Game", since: datetime) -> None:
    """Extend players' deadlines by the length of an outage, so that nobody forfeits for the bot's absence.

    Timers that wait on nobody are left as they are, and fire late.
    """
    since = uncredited_since(game, since)
    if game.phase is not Phase.RUNNING or game.now - since <= OUTAGE:
        return
    since = wrong_clock.follow_return(game, since)
    if game.now - since > OUTAGE:
        with game.entry("outage"):
            _extend_deadlines(game, since)
        timers.sum_up_if_caught_up(game)


def _extend_deadlines(game: "Game", since: datetime) -> None:
    away, game.record.forgiven_until = game.now - since, game.now
    running = [timer for timer in timers.awake(game) if timer.due > since]
    waits = {timer: game.library.timers[timer.kind].waits for timer in running}
    # One subject's appointments move together, so that a ballot can't close before its own deadline.
    missed = {
        timer.subject_id
        for timer in running
        if waits[timer] is Waits.BY_APPOINTMENT and timer.due <= game.now + min(away, NOTICE)
    }
    for timer in running:
        if waits[timer] is Waits.ON_A_PERSON or (waits[timer] is Waits.BY_APPOINTMENT and timer.subject_id in missed):
            timer.due += away
    game.note(f"The bot was away for {span(away)}. Nobody forfeits for it: `/todo` has your deadlines.")
    game.hooks.report(Interrupted(paused=False))
    game.hooks.report(CardsOutdated())


def _stop_clock(game: "Game", phase: Phase) -> None:
    game.record.stopped_at, game.record.phase = game.clock, phase.value
    game.hooks.report(CardsOutdated())


def _run_clock(game: "Game") -> None:
    stood_still = game.now - game.clock
    game.record.stopped_at, game.record.phase = None, Phase.RUNNING.value
    for timer in timers.awake(game):
        timers.postpone(game, timer, stood_still)
    game.hooks.report(CardsOutdated())


def check_channel_free(game: "Game", channel_id: int) -> None:
    """Refuse if another game of this server that has not ended uses the channel."""
    # No row stands for the channel, so without a lock two processes would each find it free.
    late_lock.before_writing(connection := game.state.session.connection())
    if connection.dialect.name == "postgresql":
        game.state.session.execute(select(func.pg_advisory_xact_lock(literal(channel_id, BigInteger))))
    others = select(GameRecord.id).where(
        GameRecord.guild_id == game.record.guild_id,
        GameRecord.id != game.record.id,
        GameRecord.phase != Phase.ENDED,
        (GameRecord.channel_id == channel_id) | (GameRecord.proposals_channel_id == channel_id),
    )
    if game.state.session.scalar(others.limit(1)):
        raise Refusal(f"<#{channel_id}> already has a game. Use another channel, or end that one with `/admin end`.")


def is_anothers(game: "Game", discord_id: int) -> bool:
    """Return whether another game that has not ended is furnished with this channel or role."""
    others = select(Furnishing.game_id).join(GameRecord).where(Furnishing.discord_id == discord_id)
    others = others.where(GameRecord.id != game.record.id, GameRecord.phase != Phase.ENDED)
    return bool(game.state.session.scalar(others.limit(1)))
