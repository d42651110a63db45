"""A game that is loaded afresh before every step plays exactly as one that stays in memory."""

import re
from contextlib import suppress

import pytest

from models import Timer
from tests.harness.table import FOUR, Refused, plain
from tests.harness.world import World

pytestmark = [pytest.mark.sweep, pytest.mark.corners]

NOMOPOLY = """
Ann apply effects=for each p in players; p gains 2 Axes; p gains 900 mana; p gains 9 Logs; end
Ann apply effects=build a Store on 2 for Bob; build a House on 1 for Ann; build a Paper Mill on 36 for Bob
Ann apply effects=plant a tree on 1; place Dev on 20M; set arena number to 20; a green Dweeble appears on 1
Ann apply effects=Bob keeps up Mastery; Bob keeps up Terrorism; Bob draws 2 cards; lay Smile on 2; Bob jumps to 3
Ann apply effects=build a House on 10M for Cleo; the Uncolored Gang seizes "House 2"
Ann apply effects=set Bob's realm to "Barbarism"
Ann apply effects=build a Police Station on 30M for Dev; arrest Bob's twin; place Cleo's twin on 10M
Ann apply effects=Bob gains 1 Star
Ann apply effects=place Police Car 1 on 10M; put 2 Logs in "House 1"; paint 5 green; put 1 Seed on 9
Ann apply effects=Bob gains 1 Coin
Dev challenge player=Cleo kind=Safe
Ann building.key building=House 1
Ann building.lock building=House 1
Bob building.take building=House 1 item=Log
Ann building.take building=House 1 item=Log
Bob mill.fee dollars=3
Ann mill.paper agreed=3
Bob buy item=Ax
Cleo buy item=Ax
Ann squash
fire forest.sprouting
fire jekyll.turn
Ann apply effects=set jekyll's money to 0
fire jekyll.turn
fire jekyll.turn
fire robot.step
fire spells.hourly
fire gangs.twin_turn
fire police.patrol
fire life.generation
fire forest.regrowth
Ann pluck
Ann chop
Ann demolish building=House 1
Bob move
Dev walk
Bob spell.sacrifice
Bob here
Bob me
Bob robot.hand
Cleo me
Ann gang.list
Ann board words=yes
Ann apply effects=destroy 10; destroy 2
Bob leave sure=yes
Ann board words=yes
"""
HATS = """
Ann apply effects=for each p in players; p gains 30 quatloos; end; Ann gains 1 red hat
Ann apply effects=Bob owes 2 quatloos to Cleo
Ann propose text=Tea.
Bob veto proposal=1
Cleo propose text=Tea.
Cleo propose text=Jam.
Dev propose text=Pie.
Ann veto.agree proposal=2
Bob veto.similar proposal=3
Ann vote proposal=3 word=yeah
Dev vote proposal=3 word=banana
Dev revise proposal=3 text=Cake.
Dev proposals number=3
Cleo withdraw proposal=2
Bob challenge item=red hat
Dev challenge item=red hat
Bob todo
Cleo todo
Cleo debt.pay debt=1
Bob debt.pay debt=1
Ann vote proposal=3 word=yeah
Ann apply effects=release proposal 3
Bob vote proposal=3 word=nay
Ann roster
fire ballots.weekly_end
Bob leave sure=yes
"""


def play(table, script, *, reloading):
    """Return every reply, and then the story. Each line is a player, an action and its arguments, or a timer."""
    replies = []
    for line in script.strip().split("\n"):
        if reloading:
            table.store.drop_cached_games()
        who, action, *rest = line.split(" ", 2)
        parts = re.split(r"(?:^| )(\w+)=", "".join(rest))[1:]
        if who == "fire":
            with table.store.write(table.game_id, table.now) as game, game.entry("test"):
                next(each for each in game.state.all(Timer) if each.kind == action).due = table.now
            table.wait(seconds=0)
            continue
        args = dict(zip(parts[::2], parts[1::2], strict=True))
        if action == "apply":
            table.apply(args["effects"])
        else:
            with suppress(Refused):
                table.do(who, action, **args)
        replies.append((plain(table.last), table.labels, table.options(who, "withdraw", "proposal")))
    return [*replies, *table.story.split("\n")]


def test_nomopoly_plays_the_same(new_url):
    warm, cold = World(new_url()), World(new_url())
    assert play(cold, NOMOPOLY, reloading=True) == play(warm, NOMOPOLY, reloading=False)
    for each in (warm, cold):
        each.store.close()


def test_the_hats_game_plays_the_same(new_table):
    def aged():
        table = new_table("hats", [], start=False)
        # Python shares small numbers, so a game needs larger ids before reloading can tell them apart.
        with table.store.write(table.game_id, table.now) as game, game.entry("test"):
            game.state.last_id += 300
        for name in FOUR:
            table.do(name, "join")
        table.do("Ann", "start")
        return table

    assert play(aged(), HATS, reloading=True) == play(aged(), HATS, reloading=False)
