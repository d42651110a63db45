"""A `forbid` sees who wins together and under which rule, all that a loss demands, and where a proposal is made."""

import pytest

from bot.engine import players
from bot.service.find_game import Place

RACE = "a player wins if player's points >= 50"
BURN = 'item "Log"; end; action "Burn"; when taken; player gains 1 point; player loses 5 Logs; end; end'


def test_a_winning_condition_acts_as_its_rule(table):
    table.apply(RACE)
    table.apply("forbid when a player wins, if acting rule is nothing")
    table.apply('when a player wins, if acting rule is not nothing; announce "By the book."; end')
    told = table.told(table.apply, "Bob gains 50 points")
    assert "Bob wins" in told
    assert "By the book." in told


def test_a_forbidden_tie_is_announced_once_and_the_one_who_is_left_wins(table):
    table.apply(f"{RACE}; forbid when a player wins, if count(winners) > 1")
    assert "Bob would win. Rule" in table.told(table.apply, "Bob gains 50 points; Cleo gains 50 points")
    assert "win" not in table.told(table.apply, "Bob gains 1 point")
    assert "Bob would win" in table.told(table.adopt, "Both.", effects="list(Ann, Bob) win")
    assert "🏆 Bob wins." in table.told(table.apply, "Cleo loses 1 point")


def test_a_game_s_own_winners_keep_their_meaning(table):
    table.apply("the game has winners, starting at 3; forbid when a player wins, if winners = 3")
    assert "Bob would win" in table.told(table.adopt, "Bob.", effects="Bob wins")


@pytest.mark.parametrize("verb", ["loses Logs", "is fined an item", "loses an item"])
@pytest.mark.parametrize("held", [0, 3])
def test_a_forbid_sees_an_overdraft(table, verb, held):
    table.apply(f"{BURN}; forbid when a player {verb}, if amount > player's Logs")
    table.apply(f"Bob gains {held} Logs; Cleo gains 5 Logs")
    assert "forbids that" in table.refusal("Bob", "do", action="Burn")
    table.do("Cleo", "do", action="Burn")
    assert (table.has("Bob", "points"), table.has("Cleo", "points")) == (0, 1)


def test_an_instead_sees_a_loss_by_a_player_who_has_none(table):
    table.apply(f"{BURN}; instead when a player loses Logs; player gains amount points; end")
    table.do("Bob", "do", action="Burn")
    assert table.has("Bob", "points") == 6


@pytest.mark.parametrize("words", ['Say "hi".', "Say “hi” to {all}."])
@pytest.mark.parametrize("edit", ["insert {{{%s}}} as the second paragraph", "append the paragraph {{{%s}}}"])
def test_an_edit_in_prose_takes_words_between_braces(table, edit, words):
    table.apply('enact "Sit." titled "Manners"')
    table.apply(f'in rule "Manners", {edit % words}')
    assert table.look(lambda game: game.law.text(game.law.book()[-1])) == f"Sit.\n\n{words}"


def test_a_semicolon_in_a_description_is_named_as_the_fault(table):
    assert "A `;` ends a line" in table.bad('action "Lay"\nabout: Tiles, as x y; x y\nend')


def test_a_kind_of_proposal_can_be_confined_to_a_channel(table):
    table.apply('proposal "Motion"; channel: #floor; end')
    table.place = Place(1, 77, table.game_id, "general")
    assert "only in #floor" in table.do("Bob", "propose", kind="Motion", text="Sit.").replace("\\", "")
    table.propose("Bob", "Stand.")
    table.place = Place(1, 78, table.game_id, "floor")
    assert table.status(table.propose("Bob", "Sit.", kind="Motion")) == table.status(table.propose("Ann", "Lie."))


def test_a_forbid_on_proposing_points_to_the_kind_and_not_to_this_proposal(table):
    refusal = table.bad('forbid when a player proposes, if proposal\'s type = "Motion"')
    assert "this proposal" not in refusal
    assert "`channel:`" in refusal


def test_a_preview_in_another_channel_sees_no_lockout_in_a_confined_kind(table):
    table.place = Place(1, 77, table.game_id, "general")
    number = table.propose("Bob", kind="state", effects='proposal "ordinary"; channel: #floor; end')
    assert "only in" not in table.do("Bob", "preview", proposal=number)


def test_a_change_of_inactivity_is_announced_once(table):
    table.apply("Bob goes inactive")
    assert "was yes" not in table.told(table.apply, "set Bob's inactive to no")


def test_a_title_says_what_is_done_later(table):
    table.do("Bob", "propose", kind="state", effects="after 1 minute; Ann wins; end")
    assert "Ann wins, 1 minute later" in table.do("Bob", "proposals", number=1)


def test_a_preview_tries_a_time_to_come_and_never_types_a_refusal(table):
    effects = """action "Book"; input: moment is a time; only if moment > now
    when taken; player gains 7 points; end; end
    action "Plan"; input: plan is text; only if length(plan) > 9, saying "Say much more."
    when taken; announce "Planned: {plan}"; end; end"""
    preview = table.do("Bob", "preview", proposal=table.propose("Bob", kind="state", effects=effects))
    assert "gains 7 points, and has 7" in preview
    assert "Planned: Say much more" not in preview


def test_a_rule_can_keep_a_player_inactive(table):
    number = table.propose("Ann", "Sit.")
    table.apply("forbid when a player votes, if player's inactive; forbid when a player proposes, if player's inactive")
    table.apply("Bob goes inactive")
    assert "forbids that" in table.refusal("Bob", "vote", proposal=number, word="yes")
    assert "forbids that" in table.do("Bob", "propose", text="Stand.")
    assert table.look(lambda game: [each.name for each in players.seated(game) if each.inactive]) == ["Bob"]
