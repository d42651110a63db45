"""Each text that a player types has a longest length, and each text that the bot repeats is cut at one."""

import pytest

from cogs.core.ballots.rules import numbered

pytestmark = [pytest.mark.sweep, pytest.mark.corners]

SECTIONS = ("board", "buildings", "shops", "forest", "words", "pastimes", "spells")


def test_a_typed_text_may_be_as_long_as_its_limit_and_no_longer(table):
    table.apply("; ".join(f"switch on {each}" for each in SECTIONS))
    table.apply("change voting.mending to 200; build a Paper Mill on 1 for Ann")
    table.propose("Ann", "y" * 101)
    for action, name, most, others in (
        ("build", "name", 40, {"building": "Small Warehouse", "square": 2}),
        ("world.word", "word", 30, {"reason": "A test"}),
        ("world.word", "hints", 2000, {"word": "quince", "reason": "A test"}),
        ("world.bingo", "prize", 200, {"reason": "A test"}),
        ("mend", "replace", 100, {"proposal": 1, "find": "y" * 100}),
    ):
        assert f"at most {most:,}" in table.refusal("Ann", action, **others, **{name: "x" * (most + 1)}), name
        table.do("Ann", action, **others, **{name: "x" * most})
    for effects in ("dismiss {}", 'empty "{}"', "Ann keeps up {}", "build a {} on 9 for Ann"):
        assert "at most 60" in table.refusal("Ann", "admin.apply", effects=effects.format("x" * 61), reason="A test")
    assert [(each.required, each.limit) for each in table.form("Ann", "mill.fee").fields] == [(True, 12)]
    assert [(each.required, each.limit) for each in table.form("Ann", "mend", proposal=1).fields] == [
        *((True, 100), (False, 100))
    ]


def test_a_votes_form_has_room_for_a_name_a_word_and_a_comment(table):
    table.propose("Bob")
    word, comment = table.form("Ann", "vote", proposal=1, comment="Hm").fields
    assert (word.limit, word.hint, comment.limit, comment.value) == (30, "Yes, No, Abstain", 200, "Hm")
    table.apply('vote "Endorse"; asks for: a player; end')
    table.do("Ann", "proposals", number=1)
    assert table.press("Ann", "Endorse…").fields[0].limit == 40


@pytest.mark.parametrize("over", [0, 1])
def test_what_a_post_repeats_is_whole_up_to_a_length_and_then_cut(table, over):
    def is_whole(words, text):
        return (words in text) != bool(over)

    table.apply(
        f'enact "Tea {"z" * (890 + over)} end." as rule 50; enact "Jam." titled "{"t" * (49 + over)}" as rule 51'
    )
    remark, passage = "r" * (150 + over), f"Repeal rule 999 and {'p' * (179 + over)}."
    shown = table.do("Bob", "propose", text=f"Repeal rule 51.\n\n{remark}.\n\n{passage}")
    assert (is_whole(remark, shown), is_whole(passage, shown)) == (True, True)
    table.do("Bob", "propose", text="Repeal rule 51.")
    table.press("Bob", "Propose these changes")
    assert is_whole("t" * (49 + over), table.look(lambda game: numbered(game, 1).title))
    table.propose("Bob", rule=50, find="Tea", replace="Coffee")
    card = table.look(lambda game: game.library.cards["proposal"](game, numbered(game, 2).id))
    assert is_whole(" end.", card.text)
