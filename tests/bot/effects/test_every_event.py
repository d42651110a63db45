"""Each event is heard once, with the same variables however it comes about, and what could never be is refused."""

import re

import pytest

from bot.api import Refusal
from bot.effects.check import occasions
from bot.effects.run import scripts
from tests.harness.table import Refused

SCENE = """
each player has gems, starting at 10
item "Cake"; cost: 1 gems; end
kind "Cat"; end
office "Speaker"; end
team "Red"; end
event "Harvest"; end
action "Wave"; when taken; announce "Hello."; end; end
"""
#: Each event has a statement that brings it about, and the variables that it is then given.
EVENTS = {
    "a player gains gems": ("Bob gains 2 gems", {"player": "Bob", "amount": "2"}),
    "a player pays gems": ("Bob pays 2 gems to Cleo", {"player": "Bob", "payee": "Cleo"}),
    "a player buys Cake": ("Bob buys 2 Cake", {"player": "Bob", "amount": "2"}),
    "a player goes inactive": ("Bob goes inactive", {"player": "Bob"}),
    "a player leaves": ("remove Bob from the game", {"player": "Bob"}),
    "a player waves": ("Bob waves", {"player": "Bob"}),
    "a player joins Red": ("Bob joins Red; Bob joins Red", {"player": "Bob", "team": "Red"}),
    "a player wins": ("Bob wins; Bob wins", {"player": "Bob"}),
    "Speaker changes": ("Bob becomes Speaker; Bob becomes Speaker", {"holder": "Bob", "predecessor": "nobody"}),
    "Harvest happens": ("trigger Harvest", {}),
}
#: Each is the rule that holds the statement, which Ann sets off by taking the action "Go".
WAYS = {
    "an action": 'action "Go"; when taken; {}; end; end',
    "a standing block": 'action "Go"; when taken; Ann gains 1 point; end; end; when a player gains points; {}; end',
    "a timer": 'action "Go"; when taken; after 1 minute; {}; end; end; end',
    "an answer": 'action "Go"; when taken; ask Ann "Now?"; option "Yes"; {}; end; option "No"; end; end; end; end',
}


@pytest.mark.sweep
@pytest.mark.parametrize("way", ["an admin", "a proposal", *WAYS])
@pytest.mark.parametrize("event", EVENTS)
def test_an_event_is_heard_once_however_it_comes_about(table, event, way):
    statement, variables = EVENTS[event]
    table.apply(SCENE)
    shown = " ".join(f"{{{each}}}" for each in [*variables, "acting rule"])
    table.apply(f'when {event}; announce "«{shown}»"; end')
    acting = "none"
    if way in WAYS:
        table.apply(WAYS[way].format(statement))
        acting = f"rule {max(table.book())}"

    def play():
        if way == "an admin":
            table.apply(statement)
        elif way == "a proposal":
            table.adopt(kind="state", effects=statement)
        else:
            table.do("Ann", "do", action="Go")
            table.answer(Ann="Yes") if way == "an answer" else table.wait(minutes=1)

    assert re.findall("«(.*)»", table.told(play)) == [" ".join([*variables.values(), acting])]


@pytest.mark.sweep
def test_no_registered_event_takes_a_name_that_has_no_value_there(new_table):
    table = new_table("everything")

    def objection(game, effects):
        with game.trial():
            game.hooks.steps = 0
            try:
                scripts.rehearse(game, effects)
            except Refusal as refusal:
                return str(refusal)
        return ""

    with table.store.write(table.game_id, table.now) as game:
        plain = [each for each in game.library.events if each.scope.in_force(game) and "{" not in each.pattern]
        assert len(plain) > 50
        for event in plain:
            (words,) = occasions.event_examples(game, [event]).values()
            words = words.replace(" 's", "'s")
            assert "runs later" in objection(game, f'when {words}; announce "{{this proposal}}"; end'), words
            said = objection(game, f'every day; announce "{{times("{words}", Ann)}}"; end')
            assert said == "" if "player" in event.variables.values() else "no one player" in said, words


@pytest.mark.parametrize(
    "effects",
    [
        "after 1 day; this proposal's author gains 5 points; end",
        "when a player votes, only once; this proposal's author gains 5 points; end",
        'ask Bob "Tip?"; option "Yes"; this proposal\'s author gains 1 point; end; option "No"; end; end',
        "forbid when a player votes, if player is this proposal's author",
        "a player wins if player is this proposal's author",
        'action "Thank"; when taken; this proposal\'s author gains 1 point; end; end',
    ],
)
def test_this_proposal_is_refused_in_what_runs_later(table, effects):
    with pytest.raises(Refused, match="`let origin be this proposal`"):
        table.propose("Ann", kind="state", effects=effects)


def test_a_waiting_block_can_be_handed_its_proposal(table):
    table.adopt(
        kind="state",
        effects="""
        let origin be this proposal
        ask this proposal's author "Paid?"; option "Yes"; origin's author gains 5 points; end; option "No"; end; end
        """,
    )
    table.answer(Ann="Yes")
    assert table.has("Ann", "points") == 5


@pytest.mark.parametrize(
    ("effects", "reason"),
    [
        ('every day; announce "{times("Speaker")}"; end', "not something that happens"),
        ('every day; announce "{last time("Cat")}"; end', "not something that happens"),
        ('every day; announce "{times("Harvest", Ann)}"; end', "no one player"),
        ('when a proposal passes in #news; announce "Hooray."; end', "does not happen in a channel"),
        ("forbid when a rule is amended outside #law", "does not happen in a channel"),
    ],
)
def test_what_could_never_happen_is_refused(table, effects, reason):
    table.apply(SCENE)
    assert reason in table.bad(effects)
