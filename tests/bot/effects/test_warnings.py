"""An author is warned at proposing of effects that may not do what they seem to."""

import pytest

from bot.effects import kinds
from tests.harness.effects import GUARDED_RULE, rehearsed
from tests.harness.scenes import refused


def test_players_are_warned_before_a_kind_is_full_and_told_what_to_do(table, monkeypatch):
    monkeypatch.setattr(kinds, "MAX_PIECES", 3)
    monkeypatch.setattr(kinds, "_NEARLY_FULL", 2)
    table.apply('kind "Tile"; end; for each n in numbers(1, 3); create a Tile; end')
    assert table.story.count("There are now 2 Tiles") == 1
    assert "at most 3 Tiles. A rule can `destroy`" in refused(table, "create a Tile")


@pytest.mark.parametrize(
    ("effects", "is_warned"),
    [
        ("when a player joins; if turn > 1; player gains 5 points; end; end", True),
        ("when a player joins; Ann pays 5 points to player; end", True),
        ("when a newcomer joins; player gains 5 points; end", False),
        ("when a player joins; limit: 1 per game; player gains 5 points; end", False),
        ("when a player joins; player loses 5 points; end", False),
    ],
)
def test_an_author_is_warned_of_a_bonus_that_rejoining_would_farm(table, effects, is_warned):
    reply = table.do("Ann", "propose", text="Welcome.", effects=effects)
    assert ("write `when a newcomer joins`" in reply) is is_warned


def test_an_action_with_a_built_in_name_brings_a_warning(table):
    assert "also a built-in action" in table.do("Bob", "propose", kind="state", effects='action "Notify"; end')


@pytest.mark.parametrize(("terms", "warned"), [("", True), ("tradable: no;", False)])
def test_an_author_is_warned_that_a_gift_gets_round_an_actions_test(table, terms, warned):
    adopt = 'action "Adopt"; only if player is not Ann; when taken; create a Cat for player; end; end'
    table.apply(f'kind "Cat"; {terms} end; {adopt}')
    assert ("passing Cats on with `/give`" in table.story) is warned


@pytest.mark.parametrize(
    ("test", "making", "warned"),
    [
        ("player's pet name is not empty", "create a Cat for player", False),
        ("player's points > 3", "create a Cat for player called kitten", True),
        ("player is not Ann", "create a Cat", False),
        ("player is not Ann", "create a Cat called stray", False),
        ("player is not Ann", "create a Cat called stray; set stray's owner to player", True),
    ],
)
def test_a_gift_is_no_way_round_a_test_of_a_text_or_to_a_thing_with_no_owner(table, test, making, warned):
    adopt = f'action "Adopt"; only if {test}; when taken; {making}; end; end'
    table.apply(f'kind "Cat"; end; each player has pet name, which is text; {adopt}')
    assert ("passing Cats on with `/give`" in table.story) is warned


@pytest.mark.parametrize("head", ["when a turn ends", "every turn", "after 2 turns"])
def test_a_rules_own_mover_is_not_said_to_have_moved_on(table, head):
    effects = f'the game has mover, which is a player; {head}; announce "Next"; set mover to Bob; end'
    reply = table.do("Ann", "propose", text="Turns.", effects=effects)
    assert "is posted" in reply
    assert "already the next player" not in reply


@pytest.mark.parametrize(
    ("effects", "warning"),
    [
        (GUARDED_RULE.format("repealed"), "can be amended away"),
        (GUARDED_RULE.format("repealed or amended"), None),
        (GUARDED_RULE.format("changed"), None),
        ('period "Tide"; starts: every 84 hours; end; begin Tide', "begins at once"),
        ('period "Tide"; starts: every Sunday at 00:00; end; begin Tide', None),
        ('period "Tide"; starts: every calendar month; end; begin Tide', None),
    ],
)
def test_an_author_is_warned_of_a_weak_guard_and_a_needless_begin(table, effects, warning):
    assert [warning in each for each in rehearsed(table, effects).cautions] == [True] * bool(warning)


def test_an_author_is_warned_of_a_condition_that_its_block_can_leave_true(table):
    number = table.propose("Ann", effects="when a player's points >= 10; player loses 10 points; end")
    assert "does not run again" in str(table.last) + table.do("Bob", "proposals", number=number)


def test_a_retitling_names_the_rules_whose_effects_lose_track_of_the_rule(table):
    table.apply('enact "Tea is at four." titled "Tea" as rule 20')
    table.apply('enact "Tea stays." as rule 30; forbid when a rule is repealed, if rule = rule "Tea"')
    assert "rule 30 name it by its old title" in table.apply('retitle rule 20 as "Coffee"')
    assert "old title" not in table.apply('retitle rule 20 as "Cocoa"')


@pytest.mark.parametrize(
    ("effects", "is_warned"),
    [
        ("Ann gains 10% points", True),
        ("every week; set Ann's points to Ann's points + 10%; end", True),
        ("Ann gains 10% * Ann's points points", False),
    ],
)
def test_an_author_is_warned_that_a_percentage_is_not_a_share_of_anything(table, effects, is_warned):
    number = table.propose("Ann", effects=effects)
    assert ("just the number 0.1" in str(table.last) + table.do("Bob", "proposals", number=number)) is is_warned


@pytest.mark.parametrize(("gift", "is_warned"), [("1 Rod", False), ("5 points", True)])
def test_a_reward_for_rejoining_is_safe_only_if_it_is_what_the_player_lacks(table, gift, is_warned):
    said = table.told(
        table.apply, f'item "Rod"; end; when a player joins; if player\'s Rod = 0; player gains {gift}; end; end'
    )
    assert ("rejoins" in said) == is_warned


def test_a_kept_player_who_is_only_tested_for_nobody_draws_a_warning(table):
    effects = "the game has {0}, which is a player; when a player votes, if {0} is {1}; set {0} to player; end"
    assert "still names them" in table.apply(effects.format("czar", "nobody"))
    assert "still names them" not in table.apply(effects.format("boss", "not in players"))


@pytest.mark.parametrize(
    ("effects", "mend", "warning"),
    [
        ('ask Bob "Tea?", default "No"{}; option "No"; end; end', ", within 1 day", "never falls to its `default`"),
        ("when a player votes{}; player gains 1 point; end", "; limit: 1 per day", "this reward has no end"),
    ],
)
def test_an_author_is_warned_until_the_line_is_mended(table, effects, mend, warning):
    assert warning in table.do("Bob", "propose", text="Tea.", effects=effects.format(""))
    reply = table.do("Cleo", "propose", text="Cake.", effects=effects.format(mend))
    assert "is posted" in reply
    assert warning not in reply


@pytest.mark.parametrize(
    ("declared", "holder"),
    [
        ("each player has mark, which is a player", "proposer"),
        ("each proposal quietly has mark, starting at nobody", "proposal"),
        ('kind "Ship"; has mark, which is a player; end', "first(ships)"),
    ],
)
@pytest.mark.parametrize(("test", "is_warned"), [("is nobody", True), ("is not in players", False)])
def test_any_stored_player_who_is_tested_for_nobody_brings_a_warning(table, declared, holder, test, is_warned):
    effects = f"{declared}; when a proposal passes, if {holder}'s mark {test}; Ann gains 1 point; end"
    assert ("still names them" in table.do("Ann", "propose", text="Marks.", effects=effects)) is is_warned


def test_a_built_in_action_that_this_game_has_no_use_for_brings_no_warning(table):
    assert "also a built-in" not in table.do("Bob", "propose", kind="state", effects='action "Challenge"; end')


@pytest.mark.parametrize(
    "effects",
    [
        'announce "Ann gains 10% more"',
        'when a player votes; announce "No player gains by it."; end',
        'the game has czar, which is a player; every day; announce "The czar is nobody special."; end',
    ],
)
def test_words_in_quotes_bring_no_warning(table, effects):
    assert "⚠️" not in table.apply(effects)


@pytest.mark.parametrize(
    ("test", "deed", "is_warned"),
    [
        (">= 10", "player loses 10 points", True),
        ("is at least 10", "player pays 10 points to Bob", True),
        (">= 10", "set player's points to 0", False),
        ("< 0", "player loses 1 point", False),
    ],
)
def test_a_block_that_takes_one_lot_at_a_threshold_brings_a_warning(table, test, deed, is_warned):
    assert ("runs only as its condition" in table.apply(f"when a player's points {test}; {deed}; end")) is is_warned


@pytest.mark.parametrize(
    "effects",
    [
        "a player wins if player's points >= power(2, 50)",
        "when sum(players, player's points) >= power(2, 169); nobody wins; end",
        "every day; Ann gains round(power(2, 30) * 2) * sum(power(2, 30), 1) points; end",
        "after 1 day; Ann gains 999999999 * 999999999 points; end",
        "voting lasts 999999999 * 999999999 days",
    ],
)
def test_a_constant_that_is_too_large_is_refused_as_it_is_proposed(table, effects):
    assert "the limit is 1,000,000,000,000,000" in table.do("Bob", "propose", kind="state", effects=effects)
    assert table.ask("count(open proposals)") == 0


def test_the_largest_constant_is_accepted(table):
    table.apply("when a player proposes; player gains power(10, 15) points; end")
    table.propose("Bob")
    assert table.has("Bob", "points") == 10**15


@pytest.mark.parametrize("by_vote", [True, False])
def test_only_a_rule_that_is_left_broken_is_suspended(table, by_vote):
    table.apply('enact "x" titled "Birds"; kind "Bird"; end')
    for title in ("Nests", "Eggs"):
        table.apply(f'enact "x" titled "{title}"; action "{title}"; when taken; create a Bird; end; end')
    effects = 'repeal rule "Birds"; for each n in numbers(1, 1); repeal rule "Nests"; end'
    table.adopt("Go.", kind="state", effects=effects) if by_vote else table.apply(effects)
    assert "Rule 11 is suspended" not in table.story
    assert table.story.count("Rule 12 is suspended") == 1


def test_a_rule_runs_on_if_the_proposal_that_breaks_it_also_mends_it(table):
    table.apply('enact "x" titled "Birds"; kind "Bird"; end')
    table.apply('action "Hatch"; when taken; create a Bird; end; end')
    move = 'for rule "Birds"; no standing effects; end; enact "y"; for the new rule; kind "Bird"; end; end'
    table.adopt("Move.", kind="state", effects=move)
    table.do("Bob", "do", action="Hatch")
    assert table.ask("count(Birds)") == 1
