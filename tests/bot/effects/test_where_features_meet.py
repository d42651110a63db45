"""Winners, turns, deputies, named things and secrets hold up in rounds, previews, exports and Discord."""

import pytest

from bot.effects.run_state import AFTER_FIRST_RELEASE
from cogs.core.ballots.rules import numbered
from models import Pending, Rule
from tests.harness.archive import Imported, complete_export
from tests.harness.previews import checked_previewer
from tests.harness.server import raw_text
from tests.harness.table import Refused

SHIPS = 'kind "Ship"; has name, which is text; has hull; end'
HAILING = 'when a player wins; announce "Hail {winners}"; end'


def as_released(table, title):
    table.change(lambda game: setattr(game.law.version(game.law.find(title)), "names", {}))
    table.reload()


def marked(table):
    """Return whether each rule with effects, and each waiting block, is marked as newer than the first release."""

    def look(game):
        versions = [game.law.version(rule) for rule in game.state.all(Rule) if rule.scripted]
        return [AFTER_FIRST_RELEASE in each.names for each in (*versions, *game.state.all(Pending))]

    return table.look(look)


@pytest.mark.parametrize("preset", ["commons", "dynasty", "assembly"])
@pytest.mark.sweep
def test_a_presets_effects_are_not_taken_for_the_first_releases(new_table, preset):
    assert set(marked(new_table(preset))) == {True}


def test_new_effects_and_the_first_releases_are_told_apart_after_an_export(table, new_url):
    table.apply('enact "Old." titled "Old"; when a player leaves; Ann gains 1 point; end')
    as_released(table, "Old")
    table.adopt(effects="every 9 days; Ann gains 1 point; end; after 9 days; Bob gains 1 point; end")
    table.apply('ask Bob "Tea?"; option "Yes"; end; end')
    restored = Imported(new_url(), complete_export(table), table.people)
    try:
        assert marked(restored) == marked(table) == [False, True, True, True, True]
    finally:
        restored.store.close()


def test_annulling_an_amendment_gives_the_first_releases_effects_back_their_meaning(table):
    table.apply('enact "Old." titled "Old"; when a player leaves; Ann gains 1 point; end')
    as_released(table, "Old")
    number = table.adopt(kind="state", effects='for rule "Old"; when a player leaves; Ann gains 2 points; end; end')
    assert marked(table) == [True]
    table.apply(f"annul proposal {number}")
    assert marked(table) == [False]


def test_a_test_about_nobody_is_settled_by_its_other_side_in_a_proviso_and_in_a_vote(table):
    table.apply('office "King"; end; vote "Conditional"; asks for: a condition; fallback: nothing; end')
    test = "King's points > 5 or turn >= 0"
    number = table.propose("Ann", kind="state", effects=f"only if {test}; Ann gains 1 point")
    assert table.look(lambda game: list(numbered(game, number).notes)) == []
    table.vote(number, **dict.fromkeys(table.roster(), f"yes if {test}"))
    table.wait_for_result(number)
    assert table.status(number) == "passed"


def test_the_winners_of_a_round_are_all_who_won_it_and_no_others(table):
    table.apply(f"change rounds.win to ends the round; {HAILING}")
    assert "Hail Ann and Bob" in table.told(table.apply, "list(Ann, Bob) win")
    table.wait(days=1)
    table.apply("when a player votes; Cleo wins; Cleo gains 1 / (turn - turn) points; end")
    table.apply("when a player votes; Dev wins; end")
    assert "Hail Dev\n" in table.told(table.vote, table.propose("Ann"), Bob="yes")


def test_a_turn_ends_with_each_ballot_where_players_take_no_turns(table):
    table.apply('when a turn ends; announce "Turn {turn} is over"; end')
    assert "Turn 1 is over" in table.told(table.wait_for_result, table.propose("Ann"))


def test_whoever_has_just_moved_is_known_as_a_turn_ends(new_table):
    table = new_table("classic")
    first = table.ask("mover's name")
    table.apply('when a turn ends; announce "{last mover} is done"; end')
    assert f"{first} is done" in table.told(table.do, first, "pass")
    number = table.propose(table.ask("mover's name"), effects="every turn; mover gains 1 point; end")
    assert "already the next player" in table.look(lambda game: numbered(game, number).notes[0])


def test_a_rule_hears_that_an_item_is_defined_once(table):
    table.apply('when an item is defined; announce "New: {item}"; end')
    assert table.told(table.adopt, effects='item "Cake"; cost: 1 point; end').count("New: Cake") == 1
    assert "New:" not in table.told(table.apply, "each player has karma")


@pytest.mark.parametrize(
    ("block", "expected"),
    [
        ("when a turn ends", "Ann gains 7 ticks"),
        ("every turn", "Ann gains 7 ticks"),
        ("every 2 turns", "divides by 2. This did not come up"),
        ("after 2 turns", "Still waiting: 2 turns later"),
        ("when a player leaves, once", "Still waiting: The next time that a player leaves."),
    ],
)
def test_a_preview_plays_a_block_that_waits_or_says_that_it_did_not(table, monkeypatch, block, expected):
    shown = checked_previewer(table, monkeypatch)(f"each player has ticks; {block}; Ann gains 7 ticks; end")
    assert expected in shown


def test_a_preview_supposes_a_condition_about_a_thing_that_has_a_name(table, monkeypatch):
    older = f"""{SHIPS}; create a Ship for Bob; set ship's name to "Argo" """
    sail = """action "Sail"; input: ship is a Ship; only if ship's hull > 3
    when taken; player gains 7 points; end; end"""
    assert "gains 7 points" in checked_previewer(table, monkeypatch)(sail, older)


def test_a_preview_of_making_a_secret_public_does_not_show_who_has_set_theirs(table):
    table.apply('enact "Plans." titled "Plans"; each player secretly has plan, starting at "none"')
    number = table.propose(
        "Ann", kind="state", effects='for rule "Plans"; each player has plan, starting at "idle"; end'
    )
    before = table.do("Cleo", "preview", proposal=number)
    table.apply("""set Bob's plan to "attack" """)
    assert table.do("Cleo", "preview", proposal=number) == before


def test_making_a_secret_public_is_announced_even_if_a_later_line_is_refused(table):
    table.apply('enact "Safe." titled "Safe"; the game secretly has code')
    table.apply("set code to 5")
    entry = table.last_entry
    with pytest.raises(Refused, match="divides by zero"):
        table.apply('for rule "Safe"; the game has code; end; Ann gains 1 / (code - 5) points')
    assert table.last_entry > entry


def test_a_secret_that_moves_to_another_rule_as_it_is_made_public_keeps_its_value(table):
    table.apply('enact "Safe." titled "Safe"; the game secretly has code')
    table.apply("set code to 5")
    table.apply('repeal rule "Safe"; enact "Open."; the game has code')
    assert table.ask("code") == 5


def test_only_a_new_rule_is_refused_an_event_whose_own_rule_is_suspended(table):
    table.apply('enact "Bells." titled "Bells"; event "Ring"; end; when "Ring" happens; Bob gains 1 point; end')
    table.apply('enact "Rope." titled "Rope"; action "Pull"; when taken; trigger "Ring"; Ann gains 1 point; end; end')
    table.apply('suspend rule "Bells"')
    assert "is suspended" in table.refusal("Ann", "do", action="Pull")
    as_released(table, "Rope")
    table.do("Ann", "do", action="Pull")
    assert table.everyones("points") == [1, 0, 0, 0]


@pytest.mark.parametrize("is_released", [False, True])
def test_a_resignation_is_undone_at_once_only_under_the_first_releases_rule(table, is_released):
    table.apply(
        'enact "Chair." titled "Chair"; office "Chair"; successor: Bob; when filled; player gains 1 point; end; end'
    )
    if is_released:
        as_released(table, "Chair")
    table.wait(hours=1)
    table.do("Bob", "resign", office="Chair")
    table.wait(seconds=1)
    assert table.ask("Chair is Bob") is is_released
    table.wait(days=1)
    assert (table.ask("Chair is Bob"), table.has("Bob", "points")) == (True, 1 + is_released)


def test_an_item_can_be_forbidden_and_allowed_by_its_target_however_that_is_typed(table):
    table.apply('item "Pie"; when used; target loses 1 point; end; end; Ann gains 5 Pies')
    table.apply("forbid when a player uses a Pie; allow when a player uses a Pie, if target is Bob")
    assert any("Pie" in each for each in table.suggested("Ann", "use", "item"))
    for typed in ("Bob", "bob", f"<@{table.people['Bob'].user_id}>"):
        table.do("Ann", "use", item="Pie", target=typed)
    assert "forbids" in table.refusal("Ann", "use", item="Pie", target="Cleo")
    assert "forbids" in table.refusal("Ann", "use", item="Pie")


async def test_a_deputy_names_a_thing_in_discord_and_the_name_stays_text(server):
    ann, bob, cleo, _ = server.four
    await server.begin("blank")
    await ann.admin(
        "apply",
        effects=f'{SHIPS}; create a Ship for Bob; office "Admiral"; end; '
        'a player may act for an office if player is Bob; action "Christen"; power of: Admiral; '
        "input: ship is a Ship; input: title is text; when taken; set ship's name to title; end; end",
    )
    assert "power of Admiral alone" in (await cleo("do", action="Christen", details="1, Argo")).text
    form = await bob.click(await bob("do", action="Christen"), "Fill it in")
    await bob.submit(form, a="Ship 1", b="@everyone **A** ||b|| [c](http://d.example)")
    assert "Bob acts for Admiral" in server.said
    assert raw_text(server.post("'s name: now")).count(r"\*\*A\*\* \|\|b\|\| \[c\]") == 3
    assert not any(each.mention_everyone for each in server.posts())
    assert "(Ship 1) (owner: Bob" in (await cleo("things")).text
    await bob("do", action="Christen", details="1, Argo")
    await bob("give", player="Cleo", item="Argo")
    assert "Argo (Ship 1) (owner: Cleo" in (await cleo("things")).text
