"""Players' own rules hear each of Nomopoly's events, with the right variables, and previews try them."""

import pytest

from tests.harness.scenes import ASIDE


def listen(game, events):
    game.apply("\n".join(f'when {event}; announce "Heard {words}."; end' for event, words in events.items()))


def heard(game, happening):
    return [line.partition("Heard ")[2] for line in game.told(happening).split("\n") if "Heard " in line]


@pytest.mark.clause("board.15")
def test_rules_hear_of_turns_paths_arrivals_and_squares(world):
    game = world("robot")
    listen(
        game,
        {
            "a player lands": "{player} land",
            "a player arrives": "{player} at {square}",
            "a piece arrives": "piece {piece's kind}",
            "a player travels": "{count(path)} steps, {forward}",
            "a player takes a turn": "{player}'s turn",
            "a square is made": "made {square}",
            "a square is destroyed": "lost {square}",
            "the robot moves": "robot at {square}",
        },
    )
    assert sorted(heard(game, lambda: game.turn("Ann", 1, 2))) == [
        *("3 steps, yes.", "Ann at #4.", "Ann land.", "Ann's turn.", "piece player.")
    ]
    assert heard(game, lambda: game.do("Bob", "walk")) == ["Bob at #2.", "piece player."]
    assert heard(game, lambda: game.fire("robot.step")) == ["piece robot.", "robot at #2."]
    assert heard(game, lambda: game.apply("destroy 9")) == ["lost #9.", "lost #9 (M)."]
    assert heard(game, lambda: game.apply("add a square")) == ["made #9.", "made #9 (M)."]


def test_rules_hear_of_building_chopping_duelling_casting_and_fishing(world):
    game = world("axes", "spells", "pastimes", dice=ASIDE)
    listen(
        game,
        {
            "a player builds": "{player} build {building}",
            "a player chops": "{player} chop {square}",
            "a player duels": "{player} duel {opponent}",
            "a player casts a spell": "{player} cast {spell}",
            "a player catches a fish": "{player} catch",
        },
    )
    game.apply("Ann gains 1 Ax; Bob gains 1 Ax; Ann gains 50 mana; plant a tree on 1; place Bob on 1M")
    game.apply("set fishing hole number to 1")
    game.roll(spirit=[100], duel=[1, 1], fishing=[100, 1])
    assert heard(game, lambda: game.do("Ann", "build", building="Small Warehouse")) == ["Ann build Small Warehouse 1."]
    assert heard(game, lambda: game.do("Ann", "chop")) == ["Ann chop #1."]
    assert sorted(heard(game, lambda: game.do("Ann", "cast", spell="Plane Shift"))) == [
        *("Ann cast Plane Shift.", "Ann duel Bob.", "Bob duel Ann.")
    ]
    assert [heard(game, lambda: game.do("Cleo", "fish")) for _ in range(2)] == [[], ["Cleo catch."]]


def test_a_preview_takes_a_turn_casts_a_spell_and_visits_a_building(world):
    game = world("spells", "buildings")
    game.apply("for each p in players; p gains 9 mana; end")
    effects = """
        when a player takes a turn; player gains 1 money; end
        spell "Gift"; cost: 1 mana; when cast; target gains 2 money; end; end
        spell "Wish"; cost: 1 mana; when cast; player gains 3 money; end; end
        building "Toll Gate"; cost: 5 money; when a player lands here; player pays 4 money to owner; end; end
    """
    preview = game.do("Ann", "preview", proposal=game.propose("Ann", "Fun.", effects=effects))
    for trial in ("Ann takes a turn", "Ann casts “Gift” on Bob", "Ann casts “Wish”", "Ann builds “Toll Gate”"):
        assert trial in preview
    assert ("Suppose that Bob jumps to #1" in preview, "“Wish” on" in preview) == (True, False)


def test_a_players_kind_of_building_keeps_its_conditions_and_limit_and_gets_letters_from_its_name(world):
    game = world("buildings")
    game.apply('building "Toll Gate House"; limit: 1 per week; only if player is not Bob; end; building "Pit"; end')
    assert "You can't build that now." in game.refusal("Bob", "build", building="Toll Gate House")
    game.do("Ann", "build", building="Toll Gate House")
    game.apply("set Ann's can build to yes; build a Pit on 9 for Ann")
    assert game.refusal("Ann", "build", building="Toll Gate House", square=2)
    game.do("Ann", "board", only="A")
    assert {"TG", "Pi"} <= {shape[2] for shape in game.last[0].picture.shapes if shape[0] == "text"}
    assert "\nPit, free: see rule " in game.do("Ann", "building.list")
    assert "has no room" in game.refusal("Ann", "building.store", building="Toll Gate House 1")
    for name in ("Salt and Pepper", "Hint 1", "Key to Ann"):
        assert "misread in a trade" in game.refusal("Cleo", "build", building="Pit", square=2, name=name)
