"""An office can be an input or a value, and remembers who held it."""

from tests.harness.effects import define, heard


def test_an_office_is_an_input_and_a_value_while_its_name_means_its_holder(table):
    table.apply('office "Grand Vizier"; end; office "Clerk"; end; the game has latest, which is an office')
    define(table, "job is an office", body="set job's holder to player; set latest to job; set heard to job's name")
    assert heard(table, "grand vizier") == "Grand Vizier"
    assert table.ask("Grand Vizier is Ann and latest's holder is Ann")
    assert table.ask("(offices where office's holder is nobody)'s name") == ["Clerk"]
    assert "no office" in table.refusal("Ann", "do", action="Note", details="Pope")


def test_a_kind_called_office_keeps_its_meaning(table):
    table.apply('kind "Office"; end; office "Clerk"; end; create an Office; create an Office')
    define(table, "room is an office")
    assert (heard(table, "2"), table.ask("count(offices)")) == ("Office 2", 2)


def test_a_power_is_offered_only_to_its_holder(table):
    said = table.told(
        table.apply,
        """office "King"; end; Ann becomes King; kind "Duchy"; end
        action "Grant"; power of: King; when taken; create a Duchy for player; end; end
        action "Share"; power of: random(players); end""",
    )
    assert "⚠️" not in said
    assert "With `/do`: Grant and Share." in table.do("Ann", "me")
    assert "With `/do`: Share." in table.do("Bob", "me")


def test_an_office_remembers_its_last_holder(table):
    table.apply('office "Cook"; end; Bob becomes Cook')
    assert table.ask("last Cook's name") == "Bob"
    table.apply("remove Bob from the game")
    assert table.ask("Cook") is None
    assert table.ask("last Cook").name == "Bob"
    assert table.ask("first(offices)'s last holder").name == "Bob"


def test_a_games_own_last_cook_keeps_its_meaning(table):
    table.apply('office "Cook"; end; the game has last Cook, starting at 7; Bob becomes Cook')
    assert table.ask("last Cook") == 7
