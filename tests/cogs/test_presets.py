"""Every preset can be founded, and one can be nothing but data."""

import pytest

from bot.effects.check.standing_effects import standing_effects
from bot.engine.library import Library, discover, read_preset
from bot.text.refusal import Refusal
from cogs.core.rulebook import agreement

HEAD = 'summary = "A club"\ndemo = { admin = "Ann", steps = [] }\n'
CLUB = '''
[settings]
"rulebook.numbering" = "outline"
"rulebook.fields" = "power = 1"

[[book]]
title = "Core"
tag = "core"
immutable = true

[[book]]
key = "roster.seats"
parent = "core"

[[book]]
title = "Merit"
text = "Each proposal earns its author the power of %talk in merit."
effects = """
each player has merit, starting at 0
when a player proposes
  player gains rule 1.2's power merit
end
"""

[[book]]
key = "ballots.proposals"
parent = "core"
tag = "talk"
title = "Motions"
text = "Anyone may **move** anything. Say {voting.yes_word} to agree."
fields = { power = 3 }
'''


@pytest.fixture
def found(new_table):
    def found(toml):
        library = Library(discover().mechanics.values(), {"club": read_preset("club.toml", HEAD + toml)})
        return new_table("club", library=library)

    return found


@pytest.mark.parametrize("name", discover().presets)
def test_a_preset_opens_with_all_its_effects_running_and_no_rule_out_of_step(new_table, name):
    def faults(game):
        effects = standing_effects(game)
        stopped = [rule.title for rule in game.law.book() if rule.suspended or agreement.disagreement(game, rule)]
        return [*stopped, *effects.broken.values(), *effects.clashes.values()]

    assert new_table(name).look(faults) == []
    assert len(f"{name}: {discover().presets[name].summary}") <= 100


def test_a_preset_has_its_own_rules_sections_wording_fields_and_effects(found):
    table = found(CLUB)
    book = table.look(lambda game: [(rule.shown, rule.key, rule.immutable) for rule in game.law.book()])
    assert book == [
        ("1", None, True),
        ("1.1", "roster.seats", False),
        ("1.2", "ballots.proposals", False),
        ("2", None, False),
    ]
    page = table.do("Bob", "rule", number="%talk")
    assert "Motions" in page
    assert "Anyone may move anything. Say Yes to agree." in page
    table.do("Bob", "propose", title="Tea", text="Tea is at four.")
    assert table.has("Bob", "merit") == 3
    assert "now runs the effects" not in table.story


def test_a_preset_with_fixed_numbers_mixes_its_own_with_the_built_in_rules(found):
    table = found('[rules]\n"roster.seats" = 5\n[[book]]\ntitle = "A"\nnumber = 2\n[[book]]\ntitle = "B"')
    assert table.look(lambda game: [rule.shown for rule in game.law.book()]) == ["2", "5", "6"]


@pytest.mark.parametrize(
    ("toml", "fault"),
    [
        ('[[book]]\nkey = "roster.seat"', "no built-in rule “roster.seat”.*roster.seats"),
        ('[settings]\n"voting.nope" = "1"', "no setting “voting.nope”"),
        ('[settings]\n"rulebook.numbering" = "roman"', "setting `rulebook.numbering`.*roman"),
        ('[[book]]\ntitle = "A"\nparent = "core"', "entry 1 of its book, “A”. No earlier entry has the tag"),
        ('[[book]]\ntitle = "A"\nfields = { power = 2 }', "no field called “power”"),
        ('[[book]]\ntext = "{voting.nope}"', "no setting “voting.nope”"),
        ('[[book]]\nkey = "turns.order"', "Add turns"),
        ('[[book]]\nkey = "roster.seats"\n[[book]]\nkey = "roster.seats"', "entry 2.*listed twice"),
        ('[[book]]\ntitle = "A"\neffects = "when pigs fly\\nend"', "(?s)entry 1 of its book, “A”.*pigs"),
    ],
)
def test_a_fault_in_a_preset_is_named(found, toml, fault):
    with pytest.raises(Refusal, match=fault):
        found(toml)


def test_a_misspelt_key_is_given_with_its_file():
    with pytest.raises(ValueError, match=r"(?s)club\.toml.*book\.0\.titel"):
        read_preset("club.toml", HEAD + '[[book]]\ntitel = "A"')


@pytest.mark.parametrize("typed", [{}, {"preset": "chess"}])
async def test_game_new_explains_the_presets_to_someone_who_names_none_of_them(server, typed):
    reply = await server.person("Ann", roles=[server.managers])("game new", **typed)
    for name, preset in discover().presets.items():
        assert f"- `{name}`: {preset.summary}" in reply.text
