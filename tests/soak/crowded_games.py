"""Prints the processor time of the costliest moments in two crowded games.

Run it as `python -m tests.soak.crowded_games [SIZE]`. The size is the number of players, of proposals and of rules.
"""

import sys
import time
from contextlib import closing, contextmanager

from bot.engine import lawmaking, players
from bot.engine.library import discover
from bot.engine.server_health import channels_of
from bot.offline.scratch import scratch_url
from bot.service.collect_deliveries import Conditions, collect
from bot.service.outbox import Home
from bot.storage import database
from bot.tuning import tune_the_interpreter
from cogs.core.ballots.rules import open_proposals
from models import OutboxItem, Vote
from tests.harness.table import Table

EFFECTS = (
    "when a proposal passes; for each p in players; p gains {n} points; end; end",
    'when a player gains points; if player\'s points > 9999999{n}; announce "Rich"; end; end',
    "when a proposal passes; proposer gains {n} points; end",
    'action "Dance {n}"; when taken; player gains {n} points; end; end',
)


@contextmanager
def timed(what):
    began = time.process_time()
    yield
    print(f"{what}: {(time.process_time() - began) * 1000:,.0f} ms", flush=True)


@contextmanager
def crowded(preset, size):
    with scratch_url() as url:
        database.migrate(url)
        table = Table(url, preset, ["Ann"], start=False)
        table.store.observer = None
        with closing(table.store):
            for number in range(1, size):
                table.do(f"Player {number}", "join")
            table.do("Ann", "start")
            yield table


def fill_in_the_votes(table):
    """Have everyone but Ann vote on everything, two to one in favour."""
    with table.store.write(table.game_id, table.now) as game, game.entry("votes"):
        for proposal in open_proposals(game):
            for player in players.seated(game):
                if player.human and player.name != "Ann":
                    word = "yes" if player.seat % 3 else "no"
                    game.state.add(Vote(proposal_id=proposal.id, player_id=player.id, word=word))


def weekly_ballot(size):
    with crowded("hats", size) as table:
        numbers = [table.propose(name, f"{name} makes the tea.") for name in list(table.people)]
        fill_in_the_votes(table)
        conditions = Conditions(Home(table.place.guild_id, table.look(channels_of)), None, frozenset())
        for which, number in zip(("first", "next"), numbers, strict=False):
            with table.store.writer.begin() as connection:
                connection.execute(OutboxItem.__table__.delete())
            with timed(f"The {which} vote"):
                table.vote(number, Ann="yes")
            with timed("Redrawing its post"):
                collect(table.store, table.game_id, table.now, conditions)
        with timed("Closing the ballot"):
            table.end_the_week()
        assert table.status(numbers[-1]) == "passed"


def standing_rules(size):
    with crowded("blank", size) as table:
        for number in range(size):
            table.apply(f'enact "This is the text of rule {number}."')
        citation = lawmaking.Citation(reason="To time it")
        with (
            table.store.write(table.game_id, table.now) as game,
            game.entry("effects"),
            lawmaking.citing(game, citation),
        ):
            for number, rule in enumerate(game.law.book()[-size:], 1):
                effects = EFFECTS[number % len(EFFECTS)].format(n=number)
                lawmaking.record(game, rule, "amended", script=(effects, {}))
        number = table.propose("Ann", "There shall be tea.")
        fill_in_the_votes(table)
        for which in ("first", "next"):
            with timed(f"The {which} form"):
                table.form("Ann", "propose")
        with timed("A keystroke"):
            table.options("Ann", "vote", "word")
        with timed("Passing one proposal"):
            table.wait_for_result(number)
        assert table.status(number) == "passed"
        print(table.look(lambda game: sum(bool(rule.suspended) for rule in game.law.book())), "rules were suspended.")


if __name__ == "__main__":
    discover()
    tune_the_interpreter()
    for scene in (weekly_ballot, standing_rules):
        scene(int(sys.argv[1]) if sys.argv[1:] else 200)
