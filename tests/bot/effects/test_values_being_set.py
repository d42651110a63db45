"""Rules hear and forbid changes to declared values."""

DREAMS = """each player has dream, which is a number
forbid when a player's dream is set, if new value > 5
when a player's dream is set; player gains new value - old value points; end"""


def test_a_change_to_a_players_value_is_heard_or_forbidden(table):
    table.apply(DREAMS)
    table.apply("when Bob's points > 0; set Ann's dream to 3; set Ann's dream to 9; set Ann's dream to 4; end")
    table.apply("Bob gains 1 point")
    assert table.ask("Ann's dream = 4 and Ann's points = 4")


def test_an_admins_correction_is_not_forbidden(table):
    table.apply(DREAMS)
    table.apply("set Ann's dream to 9")
    assert table.ask("Ann's dream = 9")


def test_a_value_of_the_game_can_be_locked(table):
    table.apply("the game has heat, which is a number; forbid when the game's heat is set, if new value > 5")
    table.apply("when a player gains points; set heat to amount; end")
    table.apply("Ann gains 3 points")
    table.apply("Ann gains 9 points")
    assert table.ask("heat = 3")


def test_a_change_to_a_things_value_is_heard(table):
    table.apply('kind "Ship"; has cargo, starting at 0; end')
    table.apply("when a Ship's cargo is set; Ann gains ship's cargo points; end")
    table.apply("create a Ship called fresh; set fresh's cargo to 2")
    assert table.ask("Ann's points = 2")
