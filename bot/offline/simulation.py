"""Plays the real engine with seeded random players, and checks every invariant after every action."""

import hashlib
import json
import logging
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from itertools import islice
from random import Random
from typing import Any

from sqlalchemy.orm import Session

from bot.engine.actions import Access, Action, Caller
from bot.engine.events import Openings, Windfalls
from bot.engine.game import Game
from bot.service.find_game import Place
from bot.service.game_service import GameService
from bot.storage import journal
from bot.text.messages import Button
from models import Phase, Player

START = datetime(2026, 1, 1, tzinfo=UTC)
ZONE = "America/New_York"
#: A day has this many tries per person. In a game that answers `Openings`, it has one visit of several tries instead.
TRIES_A_DAY = 3
WINDFALL_CHANCE, RULES_ASKED, _MOST_QUESTIONS = 0.5, 3, 2
#: In a game without `Openings`, the admin grants a windfall, such as a win, once in so many days.
DAYS_A_WINDFALL = 30
_NAMES = ("Ann", "Bob", "Cleo", "Dev", "Eve", "Finn", "Gus", "Hana", "Ivo", "June")


class Breach(Exception):
    """An invariant failed, or the engine logged an error."""


@dataclass
class Summary:
    days: int = 0
    endings: int = 0
    done: Counter[str] = field(default_factory=Counter)
    refused: Counter[str] = field(default_factory=Counter)
    timers: Counter[str] = field(default_factory=Counter)
    events: Counter[str] = field(default_factory=Counter)
    #: This is a hash of the final state of every game played. The same seed gives the same hash.
    digest: str = ""


class _ErrorTrap(logging.Handler):
    """This handler collects logged errors, which fail a simulation.

    The engine only logs an error in a timer or a proposal, and then carries on.
    """

    def __init__(self) -> None:
        super().__init__(logging.ERROR)
        self.records: list[logging.LogRecord] = []

    def emit(self, record: logging.LogRecord) -> None:
        self.records.append(record)


class Simulation:
    def __init__(
        self,
        service: GameService,
        preset: str,
        seed: int,
        players: int = 6,
        *,
        batched: bool = True,
        checked: bool = True,
    ) -> None:
        self.service, self.preset, self.seed, self.founders = service, preset, seed, players
        #: If set, the timers between two actions fire in one transaction, as they do after an outage.
        self.batched = batched
        #: If set, the invariants are checked, which takes longer than playing does.
        self.checked = checked
        self.random = Random(seed)
        self.now = START
        self.summary = Summary()
        names = (_NAMES[each % len(_NAMES)] + ("" if each < len(_NAMES) else str(each)) for each in range(players + 2))
        self.people = [Caller(100 + index, name, manages_server=index == 0) for index, name in enumerate(names)]
        self.away_until = dict.fromkeys(self.people, START)
        self.place = Place(guild_id=1, channel_id=1)
        self.game_id = 0
        self._phase, self._next_due = Phase.SETUP, START
        self._errors = _ErrorTrap()
        #: This is the game as the last transaction left it. It is only read, to choose what to try.
        self._game: Game
        self._has_openings = False
        self._last_buttons: tuple[Button, ...] = ()
        self._taken: Counter[str] = Counter()
        service.store.observer = self._after_commit

    def found(self) -> None:
        """Create a game, have its founders join, and start it."""
        seed = hashlib.sha256(f"{self.seed}/{self.summary.endings}".encode()).hexdigest()
        self.game_id = self.service.found(self.place, self.people[0], self.now, self.preset, ZONE, seed=seed)
        for person in self.people[: self.founders]:
            self.perform(person, "join", {})
        if refusal := self.perform(self.people[0], "start", {}):
            raise Breach(f"the game could not start: {refusal}")
        self._has_openings = any(
            hook.scope.in_force(self._game) for hook in self.service.library.hooks.get(("answers", Openings), ())
        )

    def play(self, days: int, each_day: Callable[[], None] = lambda: None) -> Summary:
        """Play this many more days, and call `each_day` after each."""
        logging.getLogger().addHandler(self._errors)
        try:
            if not self.game_id:
                self.found()
            for _ in range(days):
                self._play_a_day()
                each_day()
        finally:
            logging.getLogger().removeHandler(self._errors)
        self._update_digest()
        return self.summary

    def perform(self, person: Caller, action: str, typed: dict[str, str]) -> str | None:
        """Perform an action as this person. Return the refusal's text, or None if the action was done."""
        outcome = self.service.perform(Place(1, 1, self.game_id), person, self.now, action, typed)
        self._last_buttons = outcome.messages[0].buttons
        (self.summary.refused if outcome.refused else self.summary.done)[action] += 1
        return outcome.messages[0].text if outcome.refused else None

    def _play_a_day(self) -> None:
        dawn, random = START + timedelta(days=self.summary.days), self.random
        for person in self.people:
            if random.random() < 0.02:
                self.away_until[person] = dawn + timedelta(days=random.randint(2, 12))
        if random.random() < 0.01:
            self.away_until = dict.fromkeys(self.people, dawn + timedelta(days=9))
        visit = [self._try_something]
        if self._has_openings:
            visit += [self._try_something, self._take_an_opening, self._take_an_opening]
        visits = len(self.people) * (1 if self._has_openings else TRIES_A_DAY)
        for second in sorted(random.sample(range(86_400), visits)):
            person = random.choice(self.people)
            windfall = [self._grant_windfall] if self._has_openings and random.random() < WINDFALL_CHANCE else []
            for attempt in windfall + visit if self.away_until[person] <= dawn else ():
                self.pass_time_until(dawn + timedelta(seconds=second))
                attempt(person)
        self.pass_time_until(dawn + timedelta(days=1))
        self.summary.days += 1
        if not self._has_openings and self.summary.days % DAYS_A_WINDFALL == 0:
            self._grant_windfall(self.people[self.summary.days // DAYS_A_WINDFALL % self.founders])

    def pass_time_until(self, moment: datetime) -> None:
        """Fire the timers that are due by this moment. If the game has ended, start another."""
        while self._phase is Phase.RUNNING and self._next_due <= moment:
            self.service.timers.catch_up(self.game_id, moment if self.batched else self._next_due)
        self.now = self._game.now = max(moment, self.now)
        if self._phase is Phase.ENDED:
            self._update_digest()
            self.summary.endings += 1
            self.found()

    def _try_something(self, person: Caller) -> None:
        """Try a random action, with random arguments."""
        game = self._game
        player = game.player_of(person)
        actions = [
            action
            for action in game.library.actions.values()
            if action.weight and action.scope.in_force(game) and (player or action.access is Access.ANYONE)
        ]
        action = self.random.choices(actions, [each.weight for each in actions])[0]
        typed = self._random_arguments(game, player, action)
        # Someone who has not joined acts on only one try in ten, so that newcomers arrive gradually.
        if typed is not None and (player or self.random.random() >= 0.9):
            self.perform(person, action.name, typed)

    def _some_openings(self, player: Player) -> list[Button]:
        """Return the buttons that a few random rules offer the player. Asking every rule takes longer than acting."""
        game, hooks = self._game, self._game.library.hooks["answers", Openings]
        shuffled = (hook for hook in self.random.sample(hooks, len(hooks)) if hook.scope.in_force(game))
        offers = ([each for each in hook.run(game, Openings(player)) if each.mode != "form"] for hook in shuffled)
        return [button for buttons in islice(filter(None, offers), RULES_ASKED) for button in buttons]

    def _take_an_opening(self, person: Caller) -> None:
        """Press a button that the game offers. Prefer those seldom pressed, so that a year tries everything."""
        player = self._game.player_of(person)
        buttons = self._some_openings(player) if player else []
        if not buttons:
            return
        # The first argument tells one spell or item from another, unless it is only a square or a player's id.
        kinds = [
            " ".join(
                [
                    each.action,
                    *(value for value in list(each.args.values())[:1] if not value.strip("<@>AM").isdecimal()),
                ]
            )
            for each in buttons
        ]
        weights = [
            1 / (1 + self._taken[kind]) + (0.1 if each.tone == "good" else 0)
            for each, kind in zip(buttons, kinds, strict=True)
        ]
        place = self.random.choices(range(len(buttons)), weights)[0]
        refusal = self.perform(person, buttons[place].action, dict(buttons[place].args))
        for _ in range(_MOST_QUESTIONS):
            if refusal and (choices := [each for each in self._last_buttons if each.mode != "form"]):
                choice = self.random.choice(choices)
                refusal = self.perform(person, choice.action, dict(choice.args))
        self._taken[kinds[place]] += 1 if refusal else 10

    def _grant_windfall(self, person: Caller) -> None:
        """Have the admin apply one of the gifts that the mechanics suggest for this player."""
        player = self._game.player_of(person)
        if effects := self._game.hooks.ask(Windfalls(player)) if player else []:
            self.perform(
                self.people[0], "admin.apply", {"effects": self.random.choice(effects), "reason": "A windfall"}
            )

    def _random_arguments(self, game: Game, player: Player | None, action: Action) -> dict[str, str] | None:
        """Return random arguments for the action, or None if a required one has no choices."""
        if action.sampler:
            return action.sampler(game, player, self.random) if player else None
        typed: dict[str, str] = {}
        game.filled_in = typed
        for name, (arg, required) in action.parameters.items():
            options = list(arg.options(game, player)) if arg.options else []
            if options and (required or self.random.random() < 0.7):
                typed[name] = self.random.choice(options).value
            elif required:
                return None
        return typed

    def _after_commit(self, game: Game, entries: list[dict[str, Any]]) -> None:
        """Count the new timers and events, and raise `Breach` for a logged error or a broken invariant."""
        self._game = game
        self._phase, self._next_due = game.phase, game.record.next_due or datetime.max.replace(tzinfo=UTC)
        self.summary.timers.update(each["action"][6:] for each in entries if each["action"].startswith("timer "))
        self.summary.events.update(event for each in entries for event in each["detail"].get("events", ()))
        when = f"on day {self.summary.days + 1}, after {entries[-1]['action'] if entries else 'an action'}"
        for record in self._errors.records:
            raise Breach(f"{when}: {record.getMessage()}") from (record.exc_info[1] if record.exc_info else None)
        for scope, check in game.library.invariants if entries and self.checked else ():
            for breach in check(game) if scope.in_force(game) else ():
                raise Breach(f"{when}: {breach}")

    def _update_digest(self) -> None:
        with Session(self.service.store.reader) as session:
            state = json.dumps(journal.dump(session, self.game_id), sort_keys=True)
        self.summary.digest = hashlib.sha256(f"{self.summary.digest}{state}".encode()).hexdigest()[:16]
