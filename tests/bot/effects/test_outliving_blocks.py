"""Blocks that wait outlive changes to their rule, and can hold back the game's ending."""

import pytest

from tests.harness.effects import table_that_stays_active  # noqa: F401

PARCELS = """
kind "Parcel"; has fragile, starting at no; has sent, starting at no; end
the game has postage, starting at 3
each player has trusted, starting at yes
action "Post"; when taken
  create a Parcel for player
  after 1 day
    if not parcel's fragile and player's trusted
      set parcel's sent to yes
      set postage to postage + 1
      player gains postage points
    end
  end
end; end
"""


def test_a_waiting_block_still_uses_the_values_that_an_amendment_dropped(table):
    table.apply(f'enact "Parcels go by post." titled "Post"\n{PARCELS}')
    table.do("Ann", "do", action="post")
    table.do("Bob", "do", action="post")
    table.apply("set Parcel 2's fragile to yes; set postage to 7")
    ann, bob = table.has("Ann", "points"), table.has("Bob", "points")
    table.apply('for rule "Post"; kind "Parcel"; has sent, starting at no; end; end')
    table.reload()
    table.wait(days=1)
    assert (table.ask("Parcel 1's sent"), table.ask("Parcel 2's sent")) == (True, False)
    assert (table.has("Ann", "points"), table.has("Bob", "points")) == (ann + 8, bob)
    assert "postage" in table.bad("set postage to 1")


def test_a_line_about_a_kind_that_has_gone_is_skipped_with_the_reason(table):
    table.apply(f'enact "Parcels go by post." titled "Post"\n{PARCELS}')
    table.do("Ann", "do", action="post")
    table.apply('repeal rule "Post"')
    table.wait(days=1)
    assert "called “fragile”." in table.story


def test_an_ending_can_be_held_back_with_its_winners(table):
    table.apply(
        "the game has closing, starting at no\n"
        "instead when the game ends, if not closing; set closing to yes; after 1 day; winners win; end; end"
    )
    table.adopt("Bob takes it.", kind="state", effects="Bob wins")
    assert "The game is over" not in table.story
    table.wait(days=1)
    assert "The game is over. 🏆 Bob wins." in table.story


@pytest.mark.parametrize("block", ["after 1 day; Ann gains 1 point; end", "when a player votes, only once; end"])
def test_nothing_can_start_waiting_as_the_game_ends(table, block):
    assert "stop when the game ends" in table.bad(f"when the game ends; {block}; end")


def test_a_proposal_that_passed_to_no_effect_was_not_applied(table):
    table.adopt("Idle.", kind="state", effects="only if turn > 99; Ann gains 1 point")
    table.adopt("Busy.", kind="state", effects="Ann gains 1 point")
    asked = "proposal 1's passed", "proposal 1's applied", "proposal 2's applied"
    assert [*map(table.ask, asked)] == [True, False, True]
    assert "no part of a proposal called" in table.bad("if proposal 1's zest; Ann gains 1 point; end")


def test_a_divided_cost_in_an_unknown_quantity_is_not_taken_for_one_name(table):
    assert "doesn't end with a quantity" in table.bad('action "Brew"; cost: turn / 2 hops; end')


@pytest.mark.parametrize(
    "edit", ['append "More." to this rule', 'replace "Tea" with "Ale" in this rule', 'reword this rule as "Ale."']
)
def test_a_block_that_outlives_its_rule_skips_an_edit_of_it(table, edit):
    table.apply(
        'enact "Tea is hot." titled "Tea"\n'
        f'action "Brew"; when taken; after 1 day; {edit}; player gains 5 points; end; end; end'
    )
    table.do("Ann", "do", action="brew")
    table.apply('repeal rule "Tea"')
    before = table.has("Ann", "points")
    table.wait(days=1)
    assert table.has("Ann", "points") == before + 5


@pytest.mark.sweep
def test_a_long_history_does_not_use_up_the_steps_of_a_block_that_reads_a_dropped_value(table):
    table.apply('enact "Pots." as rule 50; the game has pot, starting at 4')
    table.apply("after 1 day; Ann gains pot points; end")

    def amend_often(game):
        version = game.law.version(game.law.numbered(50))
        same = {each.name: getattr(version, each.name) for each in version.__table__.c if "id" not in each.name}
        for number in range(60):
            effects = f"the game has pot, starting at 4 + 0 * ({' + '.join(['1'] * 45)} + {number})\n" * 5
            game.state.add(type(version)(**same | {"effects": effects, "rule_id": version.rule_id}))

    table.change(amend_often)
    before = table.has("Ann", "points")
    table.apply("repeal rule 50")
    table.wait(days=1)
    assert table.has("Ann", "points") == before + 4


def test_a_dropped_secret_stays_secret_in_a_timer_and_an_open_question(table):
    table.apply(
        'enact "Codes." as rule 50; the game secretly has code, which is text; set code to "swordfish"\n'
        'action "Go"; when taken\n'
        'after 1 day; set code to "{code}x"; Ann gains 1 / (length(code) - 10) points; end\n'
        'ask Bob "Well?"; option "Yes"; if code = "swordfish"; Bob gains 3 points; end; end; end\n'
        "end; end"
    )
    table.do("Ann", "do", action="Go")
    table.apply("for rule 50; the game has other; end")
    before = table.has("Bob", "points")
    told = table.told(table.answer, Bob="Yes") + table.told(table.wait, days=1)
    assert table.has("Bob", "points") == before + 3
    assert "The reason is kept back" in told
    assert "swordfish" not in told
