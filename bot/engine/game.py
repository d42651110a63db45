"""Defines `Game`, which all rule code is handed. The verbs of a particular game belong to its mechanics."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from datetime import datetime
from typing import TYPE_CHECKING, Any, TypeVar
from zoneinfo import ZoneInfo

from sqlalchemy.exc import InterfaceError, OperationalError

from bot.engine import timers
from bot.engine.actions import Caller, Typed
from bot.engine.dice import Dice
from bot.engine.events import ActionOver
from bot.engine.hooks import Hooks
from bot.engine.law import Law, Settings
from bot.engine.narration import (
    STATUS_CARD,
    Aside,
    Break,
    Confided,
    Counted,
    Line,
    Note,
    Refresh,
    Routine,
    SyncCommands,
    Topic,
    pinged,
    public_story,
    routine_keys,
)
from bot.storage import journal, postings
from bot.storage.state import State
from bot.text.markdown import who
from bot.text.messages import Button, Message
from models import GameRow, Holding, InboxLine, Phase, Player

if TYPE_CHECKING:
    from bot.engine.lawmaking import Citation
    from bot.engine.library import Library

T = TypeVar("T")
#: Rules ask for the phase many times in an action, and calling an enum is slow.
_PHASES = {each.value: each for each in Phase}


class Game:
    """This is one game, open for one transaction. Every action, hook and timer receives it as its first argument.

    Read and change rows through `state`, read rules and settings through `law` and `settings`, involve other mechanics
    through `hooks`, and take all chance from `dice`. Whatever is said is sent only once the transaction commits. Keep
    no state of your own on a game or in a module, because it would be neither saved nor undone.
    """

    def __init__(self, library: "Library", state: State, now: datetime) -> None:
        #: Every installed mechanic and preset.
        self.library = library
        #: The game's rows.
        self.state = state
        #: The game's own row, with its name, channels, phase and turn.
        self.record = state.record
        #: The time of this action, or the due time of the timer that is firing. Count deadlines from `clock`.
        self.now = now
        #: How often `clock` has been read, which shows whether a result depends on the time.
        self.clock_reads = 0
        #: The game's rules, and which are in force.
        self.law = Law(self)
        #: The value of each setting.
        self.settings = Settings(self)
        #: Asks queries, makes attempts and reports facts.
        self.hooks = Hooks(self)
        #: The source of all chance.
        self.dice = Dice(state)
        #: For each secret that this action has read, the id of the player who already knows it, or 0.
        self.secrets_read: list[int] = []
        #: The authority for the changes of law now being made; see `lawmaking.citing`.
        self.citation: Citation | None = None
        self._scratch: dict[type, Any] = {}
        #: True inside `trial`. Reveal no secret while it is, because the caller sees what happens.
        self.in_trial = False
        self._last_id_before_trial = 0
        #: The keys of the rules and mechanics that this action has used, for its journal entry.
        self.rules_used: set[str] = set()
        #: The real time while overdue timers fire, when `now` may be far behind it.
        self.catching_up_to = now
        #: While values are being suggested for one option of a command, what has been typed for the others.
        self.filled_in: Typed = {}
        #: What this transaction has said, in order.
        self.lines: list[Line] = []
        #: The journal entries that this transaction has made.
        self.entries: list[dict[str, Any]] = []

    @property
    def phase(self) -> Phase:
        """Return whether the game is being set up, running, paused or ended."""
        return _PHASES[self.record.phase]

    @property
    def clock(self) -> datetime:
        """Return the time that deadlines count from. It stands still unless the game is running."""
        self.clock_reads += 1
        return self.record.stopped_at or self.now

    @property
    def is_making_up(self) -> bool:
        """Return whether `now` lies in a past outage, whose overdue timers are firing late."""
        return self.record.forgiven_until is not None and self.now < self.record.forgiven_until

    @property
    def zone(self) -> ZoneInfo:
        """Return the game's time zone."""
        return ZoneInfo(self.record.timezone)

    def scratch(self, kind: type[T]) -> T:
        """Return this action's instance of `kind`, made on first use. It is never stored, and never rolled back."""
        if kind not in self._scratch:
            self._scratch[kind] = kind()
        found: T = self._scratch[kind]
        return found

    def player_of(self, caller: Caller) -> Player | None:
        """Return the caller's player, or None if they have no seat in this game."""
        player = self.state.find(Player, caller.user_id)
        return player if player and player.seat else None

    def is_admin(self, caller: Caller) -> bool:
        """Return whether the caller has Manage Server or the game's admin role."""
        return caller.manages_server or self.record.admin_role_id in caller.role_ids

    @staticmethod
    def is_outage(error: Exception) -> bool:
        """Return whether an error means that the database is unreachable or full, rather than that code is wrong."""
        return isinstance(error, OperationalError | InterfaceError)

    def must_give_up(self, error: Exception) -> bool:
        """Return whether an error has lost the whole transaction. If so, code that caught it must raise it again."""
        return self.is_outage(error) or not self.state.is_sound

    def say(self, text: str, *, ping: Iterable[Player] = ()) -> None:
        """Say some Markdown in the game's channel and its log, and ping the players in `ping`.

        `Scope.say` does the same and cites the rule. Pass whatever a player typed through `escape`, `echo` or `who`.
        """
        self.post(Message(text, ping=tuple(player.user_id for player in ping if player.user_id)))

    def post(self, message: Message) -> None:
        """Post a whole message in the game's channel, such as one with a picture. Its text goes to the log."""
        self.lines.append(message)

    def offer(self, *buttons: Button) -> None:
        """Put buttons under what has just been said."""
        if buttons:
            self.lines.append(Message("", buttons=buttons))

    def count(self, event: str) -> None:
        """Count an event, such as "duel", for the simulator's summary. Players see nothing."""
        self.lines.append(Counted(event))

    def routine(self, key: str) -> None:
        """Mark the next thing said as routine, so that a summary may fold it with others that have the same key."""
        self.lines.append(Routine(key))

    def new_post(self) -> None:
        """Start a new post. Otherwise, sentences that are said in a row share one."""
        self.lines.append(Break())

    def note(self, text: str) -> None:
        """Write some Markdown in the public log, without posting it in the channel."""
        self.lines.append(Note(text))

    def tell(self, player: Player, text: str) -> None:
        """Tell one player something in private, with their next reply and by DM if they want DMs."""
        if player.human:
            self.state.add(InboxLine(player_id=player.id, text=text))
            self.lines.append(Aside(player.id, text, player.user_id if player.wants_dms else None))

    def confide(self, place: tuple[str, str] | None, readers: Iterable[Player], text: str) -> None:
        """Post in the private channel that has this part and key, or with None, `tell` each of its readers."""
        readers = [each for each in readers if each.human]
        if place is None:
            for reader in readers:
                self.tell(reader, text)
        else:
            self.lines += [Aside(each.id, text, None) for each in readers]
            self.lines.append(Confided(place, text, tuple(each.id for each in readers)))

    def alert(self, text: str) -> None:
        """Post a warning in the channel and ping the admins. Everyone can read it, so it must hold no secret."""
        role = self.record.admin_role_id
        known = [each.user_id for each in self.state.all(Player) if each.admin and each.seat and each.user_id]
        # A role pings only if the server lets it be mentioned, so the known admins are pinged too.
        users = tuple(known or [self.record.founder_id])
        self.post(Message(f"⚠️ {text}", ping=users, ping_roles=(role,) if role else ()))

    def show(self, card: str, subject_id: int) -> None:
        """Post the card that `Scope.card` registered under this name, for one subject, or update it if it is posted."""
        self.lines.append(Refresh(card, subject_id))

    def show_status(self) -> None:
        """Update the status post. Saying anything in the channel already does this."""
        self.show(STATUS_CARD, 0)

    def refresh_commands(self) -> None:
        """Update the server's slash commands, after a change in which of them are in force."""
        self.lines.append(SyncCommands())

    def reveal_mark(self) -> tuple[int, int]:
        """Return how many dice this action has thrown and how many secrets it has read, for `has_revealed`."""
        return len(self.dice.thrown), len(self.secrets_read)

    def has_revealed(self, since: tuple[int, int] = (0, 0), to: Player | None = None) -> bool:
        """Return whether a die was thrown since a `reveal_mark`, or a secret read that the player `to` doesn't know.

        From then on a refusal would tell them something, or let them try their luck again for nothing.
        """
        dice, secrets = since
        return len(self.dice.thrown) > dice or any(to is None or each != to.id for each in self.secrets_read[secrets:])

    @contextmanager
    def undoing_on_error(self) -> Iterator[None]:
        """Run a block like `savepoint`, but leave the facts that it reports to be handled later."""
        changes, lines, thrown = len(self.state.changes), len(self.lines), len(self.dice.thrown)
        agenda = list(self.hooks.agenda)
        try:
            yield
        except Exception:
            if self.state.is_sound:
                self.state.revert(changes)
                self.dice.spend(thrown)
            del self.lines[lines:]
            self.hooks.agenda[:] = agenda
            raise

    @contextmanager
    def savepoint(self) -> Iterator[None]:
        """Run a block and the handlers of the facts that it reports, as all or nothing.

        If any of it raises, its changes and words are undone, and the exception goes on to the caller. Its dice stay
        thrown, since the error may have told someone what they showed.
        """
        outer, self.hooks.agenda = self.hooks.agenda, []
        try:
            with self.undoing_on_error():
                yield
                self.hooks.settle()
        finally:
            self.hooks.agenda = outer

    @contextmanager
    def trial(self) -> Iterator[None]:
        """Run a block to see what would happen, with throwaway dice, and then undo it all.

        Read the outcome inside the block. Call `hooks.settle` first if it depends on the facts that were reported.
        """
        changes, lines, (thrown, secrets) = len(self.state.changes), len(self.lines), self.reveal_mark()
        before = self.in_trial, self.hooks.agenda, list(self.hooks.deferred)
        if not self.in_trial:
            self._last_id_before_trial = self.state.last_id
        self.in_trial, self.hooks.agenda = True, []
        try:
            with self.dice.throwaway(self.now.isoformat()):
                yield
        finally:
            if self.state.is_sound:
                self.state.revert(changes)
            del self.lines[lines:], self.dice.thrown[thrown:], self.secrets_read[secrets:]
            self.in_trial, self.hooks.agenda, self.hooks.deferred = before

    def predates_trial(self, row: GameRow) -> bool:
        """Return whether a trial is running and this row is the real game's, so that it may stand for real secrets."""
        return self.in_trial and row.id <= self._last_id_before_trial

    @contextmanager
    def simulation(self) -> Iterator[None]:
        """Run a `trial` in which whole actions and timers may run, each in its own `entry`, and `now` may be moved."""
        outer = self.now, self.record.last_entry, self.rules_used, self.hooks.steps, self._scratch
        revealed, entries = (list(self.dice.thrown), list(self.secrets_read)), len(self.entries)
        try:
            with self.trial():
                yield
        finally:
            self.now, self.record.last_entry, self.rules_used, self.hooks.steps, self._scratch = outer
            self.dice.thrown, self.secrets_read = revealed
            del self.entries[entries:]

    @contextmanager
    def entry(
        self, action: str, actor_id: int | None = None, *, background: bool = False, missed: bool = False
    ) -> Iterator[None]:
        """Run one action or timer as one journal entry. The engine opens this, so a mechanic seldom does.

        A block that changes and says nothing leaves no entry. With `background`, what is said goes only to the log,
        unless it names a player or pings someone. With `missed`, for a timer that fell due in an outage, everything
        goes only to the log, and the entry records whom it would have pinged.

        A block that raises is undone. If it had thrown a die or read a secret, it still leaves an entry that says so.
        """
        first = len(self.state.changes), len(self.lines)
        self.rules_used, self.dice.thrown, self.secrets_read, self.hooks.steps = set(), [], [], 0
        self.hooks.deferred, self._scratch = [], {}
        try:
            with self.savepoint():
                yield
                self.finish_action(first[0])
        except Exception as error:
            if not self.must_give_up(error) and self._announce_late_failure(action, actor_id):
                self._journal(action, actor_id, *first, background=background, missed=missed)
            raise
        self._journal(action, actor_id, *first, background=background, missed=missed)

    def _announce_late_failure(self, action: str, actor_id: int | None) -> bool:
        """Say that an action was undone after it threw a die or read a secret, if so. Return whether it was."""
        player = self.state.find(Player, actor_id) if actor_id and self.has_revealed() else None
        if not self.has_revealed(to=player):
            return False
        what = "throwing dice, which are spent" if self.dice.thrown else "reading a secret"
        if actor_id:
            self.say(f"🎲 {who(player) if player else 'Someone'} tried `{action}`. It was refused after {what}.")
        else:
            self.note(f"🎲 `{action}` failed after {what}.")
        return True

    def _journal(
        self, action: str, actor_id: int | None, first_change: int, first_line: int, *, background: bool, missed: bool
    ) -> None:
        lines = self.lines[first_line:]
        story, changes = public_story(lines) if lines else "", journal.summarise(self.state.changes[first_change:])
        asides = [[line.player_id, line.text] for line in lines if isinstance(line, Aside)]
        quiet = background and bool(story) and not self._concerns_someone(lines, story)
        if quiet or missed:
            self.lines[first_line:] = [Note(line.text) if isinstance(line, Message) else line for line in lines]
        if story or changes or asides:
            self.record.last_entry += 1
            detail: dict[str, Any] = {
                "rules": sorted(self.rules_used),
                "dice": self.dice.thrown,
                "asides": asides,
                "changes": changes,
            }
            detail |= {"events": [line.event for line in lines if isinstance(line, Counted)], "digest": quiet}
            detail["spoke"] = sorted({line.key for line in lines if isinstance(line, Topic)})
            detail["routine"] = routine_keys(lines) if quiet or missed else []
            if missed and story:
                detail["missed"] = pinged(lines)
            topics = sorted({key.partition(".")[0] for key in detail["spoke"]})
            self.entries.append(
                {
                    "game_id": self.record.id,
                    "number": self.record.last_entry,
                    "at": self.now,
                    "action": action,
                    "actor_id": actor_id,
                    "story": story,
                    "topics": "".join(f" {topic} " for topic in topics),
                    "detail": {name: value for name, value in detail.items() if value},
                    "undone": False,
                }
            )
            self.entries[-1]["postings"] = postings.of_entry(self.entries[-1], self._holding)

    def _holding(self, row_id: int) -> postings.Row | None:
        row = self.state.get(Holding, row_id)
        return {"owner_id": row.owner_id, "thing_id": row.thing_id, "amount": row.amount} if row else None

    def finish_action(self, first_change: int) -> None:
        """Handle the queued and deferred facts, and then `ActionOver` if anything changed after `first_change`."""
        self.hooks.settle()
        while self.hooks.deferred or len(self.state.changes) > first_change:
            if self.hooks.deferred:
                self.hooks.report(self.hooks.deferred.pop(0))
                self.hooks.settle()
            elif self.record.forgiven_until == self.now and (late := timers.upcoming(self)) and late.due < self.now:
                # The timers that an outage held up fire next, each at its own time. A condition that was tested now
                # would turn false again as they did, and then true a second time.
                return
            else:
                first_change = len(self.state.changes)
                self.hooks.report(ActionOver())
                # The action may have used all of its steps, and must not be refused for this.
                with self.hooks.counting_apart():
                    self.hooks.settle()

    def _concerns_someone(self, lines: list[Line], story: str) -> bool:
        if any(pinged(lines)):
            return True
        return "**" in story and any(who(player) in story for player in self.state.all(Player))
