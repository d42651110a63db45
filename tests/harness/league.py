"""Plays several busy games, on a Discord that outlives the bot."""

from concurrent.futures import ThreadPoolExecutor
from datetime import datetime, timedelta
from functools import cache, partial
from itertools import product
from random import Random
from typing import NamedTuple

import discord
from simcord.results import ResponseMessage

from bot.chat.rendering import Address
from bot.engine.actions import Caller
from bot.engine.library import discover
from bot.offline.scratch import scratch_service
from bot.service.find_game import Place
from bot.service.game_service import GameService
from bot.service.shards import ALONE
from bot.service.store import Store
from tests.harness.lasting import LastingDiscord, stored_text
from tests.harness.lives import Life

PRESETS = ("blank", "blank", "hats", "nomopoly")
NAMES = ("Ann", "Bob", "Cleo", "Dev", "Eve")
MARBLES = 1_000
TICK, VOTING = timedelta(minutes=10), timedelta(minutes=7)
_HOUSE_RULES = (
    "change voting.period to 7 minutes",
    f"each player has marbles, starting at {MARBLES}",
    "each player has ticks",
    "every 10 minutes\nAnn gains 1 tick\nend",
)


class Club(NamedTuple):
    game_id: int
    preset: str
    channel: object
    members: dict

    @property
    def place(self):
        return Place(self.channel.guild.id, self.channel.id)

    def caller(self, name):
        return Caller(self.members[name].id, name, manages_server=name == "Ann")


class Ask(NamedTuple):
    """This is one action that a player requests. There is one a minute at most, so the journal shows which were
    applied.
    """

    game_id: int
    name: str
    at: datetime
    action: str
    typed: dict
    token: str


class League:
    def __init__(self, url, presets=PRESETS):
        self.url, self.world, self.lives = url, LastingDiscord(), []
        self.env, self.began = self.world.env, self.world.env.now()
        self.clubs = [self._club(game_id, preset) for game_id, preset in enumerate(presets, 1)]

    def _club(self, game_id, preset):
        # Discord would deal these ids to its shards in turn.
        guild = self.env.create_guild(f"Club {game_id}", id=(1_200_000 + game_id - 1) << 22)
        managers = guild.create_role("Managers", permissions=discord.Permissions(manage_guild=True))
        members = {
            name: guild.add_member(self.env.create_user(name), roles=[managers] if name == "Ann" else [])
            for name in NAMES
        }
        return Club(game_id, preset, guild.create_text_channel("nomic"), members)

    def found(self, url):
        """Create the same games on any database, with their opening posts still in the outbox."""
        service = GameService(Store(url, discover(), durable=False))
        for club in self.clubs:
            ann = club.caller("Ann")
            service.found(club.place, ann, self.began, club.preset, "UTC", seed=f"{club.game_id:02}" * 32)
            steps = [(club.caller(name), "join", {}) for name in NAMES] + [(ann, "start", {})]
            steps += [(ann, "admin.apply", {"effects": each, "reason": "House rules"}) for each in _HOUSE_RULES]
            for caller, action, typed in steps:
                outcome = service.perform(club.place, caller, self.began, action, typed)
                assert not outcome.refused, outcome.messages
        service.outages.heartbeat(self.began)
        service.store.close()

    def noted(self, kind):
        return [what for life in self.lives for what in life.noted(kind)]

    def run(self, *, after, rounds, seed=0, aim=None):
        """Run the bot once, starting this long after its last run ended. A minute passes in each round."""
        return self.run_shards([ALONE], after=after, rounds=rounds, seed=seed, aim=aim)[0]

    def run_shards(self, shards, *, after, rounds, seed=0, aim=None):
        _warm_up()
        self.world.backend.advance_clock(after.total_seconds())
        play = partial(self._play, rounds=rounds, random=Random(seed))
        lives = [Life(self.world, self.url, play, shard, aim) for shard in shards]
        with ThreadPoolExecutor(len(lives)) as listeners:
            list(listeners.map(Life.see_out, lives))
        for life in lives:
            self.world.remember(life)
        self.lives += lives
        return lives

    def served_by(self, shard):
        return [club for club in self.clubs if shard.serves(club.place.guild_id)]

    def said(self, club):
        posts = self.world.backend.messages[club.channel.id].values()
        return "\n".join(map(stored_text, posts))

    async def _play(self, stage, rounds, random):
        """Send the rounds. The first arrives while the bot catches up, and the others just as timers fall due."""
        while not self.world.backend.commands.get(None):
            await stage.pause()
        for number in range(rounds):
            if number and stage.is_stopping:
                return
            if number:
                self.world.backend.advance_clock(60)
            everyone = [(club, name) for club in self.served_by(stage.shard) for name in NAMES]
            for club, name in random.sample(everyone, len(everyone) * 3 // 4):
                if not stage.is_connected:
                    return
                await self._ask(stage, club, name, random)
                if random.random() < 0.3:
                    await stage.pause()
            await stage.settle()
        await stage.settle()

    async def _ask(self, stage, club, name, random):
        member = club.members[name]
        action, typed = _a_move(club, name, random)
        if random.random() < 0.4 and (buttons := self._vote_buttons(club)):
            message, custom_id = random.choice(buttons)
            _, _, action, typed = Address.read(custom_id)
            sending = member.click(ResponseMessage(self.env, message), custom_id=custom_id)
        else:
            sending = member.slash(club.channel, action.replace(".", " "), **typed)
        stop = self.env._register_dispatch_observer(
            lambda sent: stage.note("ask", Ask(club.game_id, name, self.env.now(), action, typed, sent.token))
        )
        await sending
        stop()

    def _vote_buttons(self, club):
        return [
            (message, button["custom_id"])
            for message in self.world.backend.messages[club.channel.id].values()
            if message.components and not message.is_ephemeral
            for row in message.components
            for button in row["components"]
            if button.get("custom_id", "").startswith(f"run:{club.game_id}:vote:")
        ]


@cache
def _warm_up():
    """Play briefly on a spare database, so that each fork inherits the patterns and statements that this compiles."""
    league, random = League(None), Random(0)
    with scratch_service() as service:
        league.found(service.store.writer.url.render_as_string())
        later = league.began + timedelta(hours=5)
        for club, name in product(league.clubs, NAMES * 2):
            service.perform(club.place, club.caller(name), later, *_a_move(club, name, random))


def _a_move(club, name, random):
    other, tag = random.choice([each for each in NAMES if each != name]), f"no. {random.randrange(10**9)}"
    if name == "Ann" and random.random() < 0.25:
        # Its announcement takes several posts.
        payments = (f"{random.choice(NAMES[1:])} pays {random.randint(1, 3)} marbles to Ann" for _ in range(40))
        refunds = (f"Ann pays 2 marbles to {each}" for each in NAMES[1:] * 10)
        return "admin.apply", {"effects": "; ".join([*payments, *refunds]), "reason": tag}
    moves = [
        ("give", {"player": other, "item": "marbles", "amount": str(random.randint(1, 9))}),
        ("roll", {"dice": "3d6", "reason": tag}),
        ("propose", {"title": tag, "text": f"Gift {tag}.", "effects": f"{name} pays 5 marbles to {other}"}),
    ]
    return random.choices(moves, [3, 1, 1])[0]
