"""What `make soak` runs. It takes about an hour of one core."""

import pytest

from bot.engine.library import discover
from tests.cogs.presets.test_dynasty_at_random import MILESTONES, story_of_random_play
from tests.harness.random_play import MECHANICS, play_with_one_off, simulate

LIBRARY = discover()
NOMOPOLY = [each for key in LIBRARY.presets["nomopoly"].mechanics for each in LIBRARY.by_key[key]]


def catalogue(name):
    return {key: entry for each in NOMOPOLY for key, entry in each.template.catalogue.get(name, {}).items()}


def test_a_year_of_nomopoly_reaches_every_command_item_and_spell():
    counts = simulate("nomopoly", 365, 1)
    reached = {name for name, times in counts.items() if times}
    commands = {
        each.action.name for mechanic in NOMOPOLY for each in mechanic.commands if each.action.access.name != "ADMIN"
    }
    spells = {f"cast {entry['name']}" for entry in catalogue("spells").values()}
    timers = {kind.name for mechanic in NOMOPOLY for kind in mechanic.timers if kind.rank}
    items = {key for key, entry in catalogue("things").items() if entry.get("item", True)}
    dealt_in = {name.split()[1] for name in reached if name.startswith(("gain ", "use "))}
    assert (commands | spells | timers) - reached == set()
    assert items - dealt_in == set()


@pytest.mark.parametrize("preset", ["hats", "classic"])
def test_a_year_of_a_game_without_boards(preset):
    assert simulate(preset, 365, 1)["vote"] > 100


def test_a_year_of_the_commons_goes_through_several_rounds():
    counts = simulate("commons", 365, 1)
    assert min(counts["round"], counts["close"], counts["adjust"]) >= 3


def test_a_year_of_the_assembly_goes_through_several_rounds():
    counts = simulate("assembly", 365, 1)
    assert counts["vote"] > 100
    assert counts["round"] >= 3


def test_a_year_of_dynasties_reaches_declarations_hiatus_and_vetoes():
    story = story_of_random_play(365, 1)
    counts = {words: story.count(words) for words in MILESTONES}
    print(counts)
    assert min(counts.values()) >= 3


@pytest.mark.parametrize("seed", range(1, 21))
def test_a_year_of_everything(seed):
    counts = simulate("everything", 365, seed)
    print(seed, {name: counts.get(name, 0) for name in ("siege", "arrest", "takeover", "alien attack")})
    assert counts["move"] > 100


@pytest.mark.parametrize("name", MECHANICS)
def test_a_month_with_one_mechanic_off(name):
    assert play_with_one_off(name, 30).days == 34
