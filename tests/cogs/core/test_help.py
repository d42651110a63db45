import re

import pytest

from bot.engine.library import discover
from tests.harness.sweeps import sweep


def commands_in(text):
    return re.findall(r"`/([a-z ]+)`", text)


def all_commands(table, who="Bob"):
    shown = table.do(who, "help", topic="commands")
    while any(button.label == "Next" for button in table.last[0].buttons):
        shown += table.press(who, "Next")
    return shown


def test_help_covers_only_what_is_in_play(table, hats):
    assert "/hat take" in hats.do("Bob", "help")
    assert "/hat take" not in table.do("Bob", "help") + all_commands(table)
    assert "`voting.period` 72 hours" in table.do("Bob", "help", topic="settings")


def test_help_keeps_each_games_mechanics_together(new_table):
    shown = all_commands(new_table("everything"))
    assert shown.index("/withdraw") < shown.index("/shoot") < shown.index("/walk")


@pytest.mark.parametrize(
    ("preset", "own"),
    sweep([("classic", "pass"), ("hats", "hat take"), ("nomopoly", "here")], quick=("classic", "pass")),
)
def test_help_opens_on_five_commands_and_one_is_the_games_own(new_table, preset, own):
    game = new_table(preset)
    assert commands_in(game.do("Bob", "help")) == ["propose", "vote", own, "rules", "todo"]
    assert commands_in(game.do("Eve", "help")) == ["join", "propose", "vote", own, "rules"]


def test_the_five_follow_the_phase_and_the_rules(new_table):
    game = new_table("blank", start=False)
    assert commands_in(game.do("Eve", "help")) == ["join", "rules", "roster", "game status", "notify"]
    assert "game start" in commands_in(game.do("Ann", "help"))
    game.do("Ann", "start")
    assert "do" not in commands_in(game.do("Bob", "help"))
    game.adopt(effects='action "Meditate"; when taken; player gains 1 point; end; end')
    assert "`/do` Take one of this game's own actions, such as " in game.do("Bob", "help")
    game.admin("pause")
    assert "/roll" not in all_commands(game)
    game.admin("end")
    assert commands_in(game.do("Bob", "help")) == ["game status", "roster", "rules", "proposals", "log"]


def test_a_command_is_listed_only_once_a_rule_gives_it_a_use(table):
    useless = {"buy", "sell", "use", "challenge", "adjust", "judge", "recuse", "overrule", "close", "mend", "join"}
    assert not useless & set(commands_in(all_commands(table)))
    assert commands_in(table.do("Bob", "help", topic="holdings"))[:2] == ["give", "trade"]
    assert "/admin apply" not in table.do("Bob", "help", topic="admin")
    table.apply('there is an item "Cake", costing 3 points')
    assert "buy" in commands_in(all_commands(table))


@pytest.mark.parametrize("preset", sweep(list(discover().presets), quick="blank"))
def test_in_no_phase_of_any_preset_does_help_open_on_a_command_that_refuses(new_table, preset):
    game = new_table(preset, start=False)
    for step in ("start", "admin.pause", "admin.end", None):
        for who in ("Ann", "Bob"):
            five = commands_in(game.do(who, "help"))
            assert len(five) == 5
            for action in (discover().commands[path].action for path in five):
                game.look(lambda now, action=action, who=who: action.actor(now, game.person(who)))
        if step:
            game.do("Ann", step, reason="A test")


def test_help_drops_a_command_with_its_rule_and_offers_an_onlooker_only_what_they_could_use(table):
    assert "dispute" in commands_in(all_commands(table))
    table.apply("repeal rule 8")
    assert "dispute" not in commands_in(all_commands(table))
    assert "leave" not in commands_in(all_commands(table, "Eve"))
    table.admin("end")
    assert "me" in commands_in(all_commands(table))
    assert not {"me", "notify", "join"} & set(commands_in(all_commands(table, "Eve")))
