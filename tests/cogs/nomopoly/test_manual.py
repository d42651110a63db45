import re
from pathlib import Path


def test_every_example_in_the_manual_works(boards):
    game = boards()
    game.apply("melt the snow")
    page = (Path(__file__).parents[3] / "docs" / "nomopoly.md").read_text(encoding="utf-8")
    settings, definitions, corrections = re.findall(r"```\n(.*?)```", page, re.S)
    for effects in (corrections, settings, definitions):
        game.apply(effects)
    assert (game.where("Bob"), game.where("Robot"), game.has("Bob", "laps")) == ("#12", "#4 (M)", 3)
    assert "$500" in game.rule(game.rule_number("paint.tins"))

    game.apply('Ann gains 60 mana; Ann gains 2 Logs; set Ann\'s realm to "Travel"; place Ann on 10; paint 10 green')
    game.do("Ann", "build", building="toll booth")
    game.do("Ann", "cast", spell="gust", target="Bob")
    assert "Bob pays $25 to Ann" in game.latest
    assert game.has("Bob", "mana") == 10
