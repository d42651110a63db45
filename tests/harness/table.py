"""Plays a game on the engine alone, for tests that read like play."""

import re
from collections import deque
from copy import copy
from datetime import UTC, datetime, timedelta
from fractions import Fraction

from sqlalchemy import select
from sqlalchemy.orm import Session

from bot.effects.run import scripts
from bot.engine import players, prompts, rewinding
from bot.engine.actions import Caller
from bot.engine.library import discover
from bot.service import read_only
from bot.service.find_game import Place
from bot.service.game_service import GameService
from bot.service.store import Store
from bot.storage import journal
from bot.text.markdown import unescape
from cogs.core.ballots.rules import CARD, numbered
from cogs.core.questions.rules import waiting_on
from models import JournalEntry, OutboxItem, Proposal

MONDAY = datetime(2026, 1, 5, 12, tzinfo=UTC)
FOUR = ("Ann", "Bob", "Cleo", "Dev")


class Refused(Exception):
    pass


def plain(messages):
    return unescape("\n".join(f"{message.title}\n{message.text}".strip() for message in messages))


class Table:
    """A table is one game, whose players and clock a test controls. It checks every invariant after each action."""

    def __init__(self, url, preset, names=FOUR, *, start=True, zone="UTC", now=MONDAY, library=None, admin="Ann"):
        self.url, self.now, self.admin_name = url, now, admin
        self._connect(library or discover())
        self.place = Place(guild_id=1, channel_id=10)
        self.people = {}
        self.last = []
        self.game_id = self.service.found(self.place, self.person(admin), now, preset, zone, seed="ab" * 32)
        for name in names:
            self.do(name, "join")
        if start:
            self.do(admin, "start")

    def _connect(self, library):
        self.store = Store(self.url, library, durable=False)
        self.store.observer = self._check_invariants
        self.service = GameService(self.store)

    def continued_in(self, url):
        """Return a table that plays on from here, in a copy of this one's database."""
        twin = copy(self)
        twin.url, twin.people, twin.last = url, dict(self.people), list(self.last)
        twin._connect(self.store.library)
        # A game that was really played would have its database open.
        twin.look(lambda game: game.record)
        return twin

    @staticmethod
    def _check_invariants(game, _entries):
        breaches = [
            breach for scope, check in game.library.invariants if scope.in_force(game) for breach in check(game)
        ]
        assert not breaches

    def person(self, name):
        return self.people.setdefault(
            name, Caller(1000 + len(self.people), name, manages_server=name == self.admin_name)
        )

    def do(self, who, action, /, **args):
        """Take an action as this person, and return the reply as plain text. Raise `Refused` if it is refused.

        The reply's messages are kept in `last`.
        """
        typed = {name: value if hasattr(value, "data") else str(value) for name, value in args.items()}
        outcome = self.service.perform(self.place, self.person(who), self.now, action, typed)
        self.last = outcome.messages
        if outcome.refused:
            raise Refused(plain(outcome.messages))
        return plain(outcome.messages)

    def refusal(self, who, action, /, **args):
        """Return why an action is refused, having checked that it changed nothing."""
        self.do(who, "roster")
        before = self.fingerprint()
        try:
            reply = self.do(who, action, **args)
        except Refused as refused:
            assert self.fingerprint() == before
            return str(refused)
        raise AssertionError(f"{action} was not refused: {reply}")

    def press(self, who, label):
        """Press the button with this label on the last reply. Return the new reply, or the form that it opens."""
        button = next(button for message in self.last for button in message.buttons if button.label == label)
        return (
            self.form(who, button.action, **button.args)
            if button.mode == "form"
            else self.do(who, button.action, **button.args)
        )

    @property
    def labels(self):
        """Return the labels of the last reply's buttons."""
        return [button.label for message in self.last for button in message.buttons]

    def form(self, who, action, /, **args):
        typed = {name: str(value) for name, value in args.items()}
        return read_only.open_form(self.store, self.place, self.person(who), self.now, action, typed)[1]

    def submit(self, who, form, **changes):
        """Submit a form. Fields that are not named keep the values that they opened with."""
        assert set(changes) <= {field.name for field in form.fields}
        return self.do(
            who, form.action, **{**form.args, **{field.name: field.value for field in form.fields}, **changes}
        )

    def options(self, who, action, parameter, typed=""):
        """Return the labels that autocomplete offers for a parameter, by value."""
        return dict(read_only.suggest(self.store, self.place, self.person(who), self.now, action, parameter, typed, {}))

    def suggested(self, who, action, parameter):
        """Return the labels that autocomplete offers, in order."""
        return list(self.options(who, action, parameter).values())

    def admin(self, action, /, **args):
        return self.do(self.admin_name, f"admin.{action}", reason="A test", **args)

    def apply(self, effects):
        """Apply effects as the admin, and return the reply."""
        return self.admin("apply", effects=effects)

    def bad(self, effects):
        """Return why an admin's effects are refused."""
        return self.refusal(self.admin_name, "admin.apply", effects=effects, reason="A test")

    def change(self, work):
        """Set the scene by running `work(game)` as one action, and return its result."""
        with self.store.write(self.game_id, self.now) as game, game.entry("test"):
            return work(game)

    def in_a_trial(self, work):
        """Return `work(game)`, and undo whatever it did."""
        with self.store.write(self.game_id, self.now) as game, game.trial():
            return work(game)

    def look(self, at):
        """Return `at(game)`, which must change nothing.

        It is given the writer's copy, since a fresh snapshot costs more than most actions. `dump` reads the database.
        """
        with self.store.write(self.game_id, self.now) as game:
            seen = at(game)
            assert not game.state.changes
            return seen

    def ask(self, question):
        """Return the value of an expression of the effects language."""
        return self.look(lambda game: scripts.evaluate(game, question)[1])

    def has(self, who, thing="quatloos"):
        """Return how much of a thing a player has."""
        return Fraction(self.ask(f'"{who}"\'s "{thing}"'))

    def everyones(self, thing="quatloos"):
        """Return how much of a thing each player has, in order of seat."""
        return [self.has(name, thing) for name in self.roster()]

    def roster(self):
        return self.look(lambda game: [player.name for player in players.seated(game)])

    def rule(self, number):
        return self.look(lambda game: game.law.text(game.law.numbered(number)))

    def book(self):
        return self.look(lambda game: [rule.number for rule in game.law.book()])

    @property
    def phase(self):
        return self.look(lambda game: game.phase)

    def propose(self, who, text="", *, despite=None, **args):
        """Make a proposal, and return its number. With `despite`, expect that warning, and post it all the same."""
        reply = self.do(
            who, "propose", text=text or ("" if args.keys() & {"find", "file"} else f"A rule of {self.now}."), **args
        )
        if despite:
            assert despite in reply, reply
            reply = self.press(who, "Propose it as it is")
        elif "As the game stands, this would fail. Line" in reply and "forbids that" not in reply:
            # Many tests are about what becomes of effects that fail. Those that a rule forbids count as refused.
            reply = self.press(who, "Propose it as it is")
        posted = re.search(r"Proposal (\d+) is posted", reply)
        if not posted:
            raise Refused(reply)
        return int(posted[1])

    def vote(self, proposal, **words):
        """Cast several players' votes, as in `vote(1, Ann="yes", Bob="no")`."""
        for who, word in words.items():
            self.do(who, "vote", proposal=proposal, word=word)

    def status(self, proposal):
        return self.look(lambda game: numbered(game, proposal).status)

    def adopt(self, text="", *, by="Ann", **args):
        """Make a proposal, have every human vote in favour, let voting end, and return its number."""
        number = self.propose(by, text, **args)
        self.vote(number, **{name: "yes" for name in self.roster() if name in self.people})
        self.wait_for_result(number)
        assert self.status(number) == "passed"
        return number

    def wait_for_result(self, proposal):
        while self.status(proposal) == "open":
            self.wait_until(self.look(lambda game: game.record.next_due))

    def questions(self, who):
        return self.look(lambda game: [prompt.id for prompt in waiting_on(game, players.named(game, who))])

    def open_prompts(self):
        return self.look(lambda game: [prompt.id for prompt in prompts.in_play(game)])

    def answer(self, **choices):
        """Answer each named player's newest question, as in `answer(Bob="Yes")`."""
        for who, choice in choices.items():
            self.do(who, "answer", prompt=self.questions(who)[-1], choice=choice)

    def wait(self, **length):
        """Let a length of time pass, such as `days=4`, and fire the timers that fall due."""
        self.wait_until(self.now + timedelta(**length))

    def wait_until(self, moment):
        self.now = moment
        while self.service.timers.overdue(self.now)[0]:
            self.service.timers.catch_up(self.game_id, self.now)

    def wait_for(self, weekday, hour=23, minute=59):
        """Wait until the next such time of the week, in UTC. Monday is 0."""
        moment = (self.now + timedelta(days=(weekday - self.now.weekday()) % 7)).replace(
            hour=hour, minute=minute, second=0
        )
        self.wait_until(moment if moment > self.now else moment + timedelta(weeks=1))

    def end_the_week(self):
        self.wait_for(5)

    def script_dice(self, *faces):
        """Make the next dice show these faces, whatever their purpose."""
        with self.store.write(self.game_id, self.now) as game:
            game.dice.script.extend(faces)

    def roll(self, **faces):
        """Script dice by purpose, with underscores for spaces: `roll(turn=[3, 4], slip=[6])`."""
        with self.store.write(self.game_id, self.now) as game:
            game.dice.scripts |= {purpose.replace("_", " "): deque(each) for purpose, each in faces.items()}

    @property
    def last_entry(self):
        with self.store.read(self.game_id, self.now) as game:
            return game.record.last_entry

    def entries(self):
        with Session(self.store.reader) as session:
            return session.scalars(select(JournalEntry).order_by(JournalEntry.number)).all()

    @property
    def story(self):
        """Return all that has been said in public."""
        return unescape("\n".join(entry.story for entry in self.entries() if entry.story))

    def told(self, happening, /, *args, **named):
        """Call `happening` with the arguments, and return what is said in public meanwhile, without the rules cited."""
        before = self.last_entry
        happening(*args, **named)
        since = select(JournalEntry.story).where(JournalEntry.number > before).order_by(JournalEntry.number)
        with Session(self.store.reader) as session:
            story = "\n".join(filter(None, session.scalars(since)))
        return re.sub(r" \(rule \d+\)", "", unescape(story))

    def breaches(self, damage):
        """Return what the invariants would say after `damage(game)`, which is then undone."""
        with self.store.write(self.game_id, self.now) as game, game.trial():
            damage(game)
            return [each for scope, check in game.library.invariants if scope.in_force(game) for each in check(game)]

    def outbox(self, kind):
        """Return the payloads of the outbox's items of one kind, oldest first."""
        with Session(self.store.reader) as session:
            return session.scalars(select(OutboxItem.payload).filter_by(kind=kind).order_by(OutboxItem.id)).all()

    def redrawn(self, act):
        """Return the numbers of the proposals whose posts are redrawn when `act` is called."""
        before = len(self.outbox("card"))
        act()
        ids = {each["subject_id"] for each in self.outbox("card")[before:] if each["card"] == CARD}
        return self.look(lambda game: sorted(game.state.need(Proposal, each).number for each in ids))

    def pinged(self, words):
        """Return the names of those who were pinged by the latest message that has these words."""
        message = next(each for each in reversed(self.outbox("message")) if words in each["text"])
        return [name for name, person in self.people.items() if person.user_id in message.get("ping", ())]

    def dump(self):
        with Session(self.store.reader) as session:
            return journal.dump(session, self.game_id)

    def fingerprint(self):
        """Return a value that stays equal only while the game's state does."""
        return self.dump()

    def undo_after(self, entry, now=None):
        """Undo every journal entry after this one. Unlike an admin's rewind, this leaves the clock running."""
        with self.store.write(self.game_id, now or self.now) as game, game.entry("undo"):
            rewinding.go_back(game, entry)
            game.note(f"The game goes back to #{entry}.")
            rewinding.finish(game)

    def reload(self):
        """Load the game afresh from the database, keeping the dice that a test has scripted. Return this table."""
        with self.store.write(self.game_id, self.now) as game:
            scripted = game.dice.script, game.dice.scripts
        self.store.drop_cached_games()
        with self.store.write(self.game_id, self.now) as game:
            game.dice.script, game.dice.scripts = scripted
        return self

    def restart(self):
        self.store.close()
        self._connect(self.store.library)
        self.service.outages.credit_downtime(self.now)

    def outage(self, **length):
        """Stop the bot for a length of time, such as `hours=3`, and then restart it."""
        self.service.outages.heartbeat(self.now)
        self.now += timedelta(**length)
        self.restart()
        self.wait(seconds=0)
