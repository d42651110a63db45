"""Discord sends a suggestion's label when a command is pasted, so every option must take its own labels."""

import pytest

from bot.chat.rendering import as_choices
from bot.engine.library import discover
from bot.engine.suggestions import options_for, with_values
from bot.offline.simulation import Simulation
from bot.service.game_service import GameService
from bot.service.store import Store
from bot.text.names import value_of_label
from bot.text.refusal import Refusal
from tests.harness.sweeps import sweep


def test_a_label_is_read_only_if_it_is_clearly_one_suggestions():
    known = [("1", "Tea or cake?"), ("2", "Tea or coffee?"), ("a b", "Same"), ("4", "a b"), ("5", "Same")]
    typed = ["tea or CAKE?", "Tea or co…", "Tea or c…", "Same", "a b", "Tea"]
    assert [value_of_label(each, known) for each in typed] == ["1", "2", *typed[2:]]


def meaning(game, arg, typed):
    try:
        return arg.read(game, typed)
    except Refusal as refusal:
        return str(refusal)


@pytest.mark.parametrize("preset", sweep(list(discover().presets), quick="blank"))
def test_every_option_of_every_command_reads_each_label_as_its_value(new_url, preset):
    store = Store(new_url(), discover(), durable=False)
    played = Simulation(GameService(store), preset, 1)
    played.found()
    played.play(2)
    caller, misread, checked = played.people[0], [], 0
    with store.read(played.game_id, played.now) as game:
        for path, command in game.library.commands.items():
            action = command.action
            for name, (arg, _) in action.parameters.items() if action.scope.in_force(game) else ():
                offered = options_for(game, action, caller, name, {})
                # A long list has one pattern of label, and each look-up lists it all again.
                for value, label in offered[:: len(offered) // 25 + 1]:
                    (shown,) = as_choices([(value, label)])
                    read = with_values(game, action, caller, {name: shown.name})[name]
                    checked += 1
                    if read != value and meaning(game, arg, read) != meaning(game, arg, value):
                        misread.append((path, name, shown.name))
    store.close()
    assert checked > 200
    assert not misread
