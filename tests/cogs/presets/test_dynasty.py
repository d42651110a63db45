"""Tests each clause of the `dynasty` preset's procedure. docs/dynasty.md says where BlogNomic publishes each.

There are five players, so quorum is 3. Ann is the Emperor.
"""

import pytest

from tests.harness.table import FOUR, Refused

FIVE = (*FOUR, "Eve")
PLUNDER = 'each player has gold; action "Plunder"; when taken; player gains 1 gold; end; end'


@pytest.fixture
def table(new_table):
    return new_table("dynasty", FIVE)


def make(table, kind, who="Bob", text="It is so.", **more):
    """Make a call for judgment or a declaration of victory, and return its name."""
    reply = table.do(who, "propose", kind=kind, text=text, **more)
    if " is posted" not in reply:
        raise Refused(reply)
    return reply.partition(" is posted")[0]


def status(table, name):
    name = name if isinstance(name, str) else f"proposal {name}"
    return next(word for word in ("open", "passed", "failed") if table.ask(f"{name}'s {word}"))


def votes(table, proposal):
    return table.ask(f"proposal {proposal}'s ayes"), table.ask(f"proposal {proposal}'s nays")


def emperor(table):
    return next((name for name in table.roster() if table.ask(f"{name} is Emperor")), "nobody")


def win(table, who="Bob"):
    table.vote(make(table, "DoV", who), **{name: "for" for name in FIVE[:4] if name != who})
    table.wait(hours=12)


def titles(table):
    return table.look(lambda game: [rule.title for rule in game.law.book()])


# Players and quorum


@pytest.mark.parametrize(("idle", "quorum"), [(0, 3), (1, 3), (2, 2), (3, 2), (4, 1)])
@pytest.mark.sweep
def test_quorum_is_half_of_the_unidle_rounded_down_plus_one(table, idle, quorum):
    for name in FIVE[:idle]:
        table.do(name, "do", action="Idle")
    assert table.ask("quorum") == quorum


@pytest.mark.sweep
def test_a_player_is_idle_after_a_week_of_silence(table):
    table.wait(days=6)
    table.propose("Bob")
    table.wait(hours=23)
    assert table.ask("count(active players)") == 5
    table.wait(hours=1)
    assert table.ask("active players = list(Bob)")
    table.do("Cleo", "do", action="Unidle")
    assert table.ask("count(active players)") == 2


@pytest.mark.sweep
def test_the_vote_of_someone_who_idles_or_leaves_does_not_count(table):
    table.vote(table.propose("Bob"), Cleo="for", Dev="against")
    table.do("Cleo", "do", action="Idle")
    table.do("Dev", "leave")
    assert votes(table, 1) == (1, 0)


@pytest.mark.sweep
def test_someone_who_chose_to_idle_stays_away_for_four_days(table):
    table.do("Eve", "do", action="Idle")
    table.wait(hours=95)
    number = table.propose("Bob")
    assert "4 days" in table.refusal("Eve", "do", action="Unidle")
    assert "4 days" in table.refusal("Eve", "vote", proposal=number, word="for")
    assert "4 days" in table.do("Eve", "propose", text="Hello.")
    table.wait(hours=1)
    table.do("Eve", "do", action="Unidle")
    assert not table.ask("Eve's inactive")


@pytest.mark.sweep
def test_a_new_dynasty_lets_an_idler_back_at_once(table):
    table.do("Eve", "do", action="Idle")
    win(table)
    table.answer(Bob="Pirates")
    table.do("Eve", "do", action="Unidle")
    assert not table.ask("Eve's inactive")


# Votes


@pytest.mark.sweep
def test_a_players_last_vote_counts_and_a_silent_author_is_for(table):
    table.vote(table.propose("Bob"), Cleo="for")
    table.vote(1, Cleo="against")
    assert votes(table, 1) == (1, 1)
    assert "not a vote in this game" in table.refusal("Dev", "vote", proposal=1, word="abstain")


@pytest.mark.parametrize("word", ["defer", "DEFERENTIAL", "def"])
def test_deferring_follows_the_emperor_and_counts_for_neither_side_until_they_vote(table, word):
    table.vote(table.propose("Bob"), Cleo=word)
    assert votes(table, 1) == (1, 0)
    table.vote(1, Ann="against")
    assert votes(table, 1) == (1, 2)
    table.vote(1, Ann="for")
    assert votes(table, 1) == (3, 0)


@pytest.mark.sweep
def test_an_emperor_who_defers_is_left_out_of_that_proposals_quorum(table):
    table.do("Eve", "do", action="Idle")
    table.vote(table.propose("Bob"), Ann="defer", Cleo="defer")
    assert (table.ask("quorum"), table.ask("proposal 1's quorum"), votes(table, 1)) == (3, 2, (1, 0))
    table.vote(call := make(table, "CFJ"), Ann="defer")
    assert table.ask(f"{call}'s quorum") == 3


@pytest.mark.sweep
def test_an_author_who_defers_to_an_emperor_who_is_against_kills_nothing(table):
    table.vote(table.propose("Bob"), Bob="defer", Ann="against")
    assert status(table, 1) == "open"


@pytest.mark.sweep
def test_only_the_emperor_vetoes_and_only_in_the_queue(table):
    assert "Only the Emperor" in table.refusal("Cleo", "vote", proposal=table.propose("Bob"), word="veto")
    for kind in ("CFJ", "DoV"):
        assert "in the queue" in table.refusal("Ann", "vote", proposal=make(table, kind), word="veto")


@pytest.mark.parametrize("killer", [{"Ann": "veto"}, {"Bob": "against"}], ids=["veto", "self-kill"])
@pytest.mark.sweep
def test_a_killed_proposal_waits_its_turn_keeps_its_slot_and_fails_whatever_the_votes(table, killer):
    table.propose("Bob")
    table.vote(table.propose("Bob"), **killer)
    table.vote(2, **dict.fromkeys(FIVE, "for"))
    table.wait(hours=47)
    assert status(table, 2) == "open"
    assert "only 2 proposals open at once" in table.do("Bob", "propose", text="Another.")
    table.wait(hours=1)
    assert status(table, 2) == "failed"


@pytest.mark.sweep
def test_a_killed_proposal_at_the_head_of_the_queue_fails_at_once(table):
    table.vote(table.propose("Bob"), Ann="veto")
    assert status(table, 1) == "failed"


@pytest.mark.sweep
def test_a_dynasty_without_an_emperor_has_no_veto_and_nobody_to_defer_to(table):
    win(table)
    table.answer(Bob="Pirates")
    table.do("Bob", "leave")
    table.vote(number := table.propose("Cleo"), Dev="defer", Ann="for")
    assert (emperor(table), votes(table, number)) == ("nobody", (2, 0))
    assert "Only the Emperor" in table.refusal("Ann", "vote", proposal=number, word="veto")


# Proposals and the queue


@pytest.mark.sweep
def test_a_player_has_two_proposals_pending_of_either_kind(table):
    table.propose("Bob")
    table.propose("Bob", kind="Core change")
    assert "only 2 proposals open at once" in table.do("Bob", "propose", text="Another.")


@pytest.mark.sweep
def test_a_player_makes_three_proposals_in_a_calendar_day(table):
    for kind in ("", "Core change", ""):
        table.vote(table.propose("Bob", kind=kind), Bob="against")
    table.wait(hours=11, minutes=59)
    assert "3 today" in table.do("Bob", "propose", text="A fourth.")
    table.wait(minutes=1)
    assert table.propose("Bob") == 4


def test_a_quorum_in_favour_passes_a_proposal_at_twelve_hours(table):
    table.vote(table.propose("Bob"), Cleo="for", Dev="for", Eve="against", Ann="against")
    table.wait(hours=11, minutes=59)
    assert status(table, 1) == "open"
    table.wait(minutes=1)
    assert status(table, 1) == "passed"


@pytest.mark.sweep
def test_after_twelve_hours_the_vote_that_makes_a_quorum_passes_it(table):
    table.vote(table.propose("Bob"), Cleo="for")
    table.wait(hours=20, minutes=30)
    assert status(table, 1) == "open"
    table.vote(1, Dev="for")
    assert status(table, 1) == "passed"


@pytest.mark.parametrize(("idle", "enough"), [((), ("Ann", "Cleo", "Dev")), (("Eve",), ("Ann", "Cleo"))])
@pytest.mark.sweep
def test_a_proposal_fails_as_soon_as_those_not_against_it_are_short_of_quorum(table, idle, enough):
    for name in idle:
        table.do(name, "do", action="Idle")
    table.vote(table.propose("Bob"), **dict.fromkeys(enough[:-1], "against"))
    assert status(table, 1) == "open"
    table.vote(1, **{enough[-1]: "against"})
    assert status(table, 1) == "failed"


@pytest.mark.parametrize(
    ("cast", "result"),
    [
        ({"Cleo": "for"}, "passed"),
        ({"Cleo": "for", "Dev": "against"}, "passed"),
        ({}, "failed"),
        ({"Cleo": "defer"}, "failed"),
        ({"Cleo": "against"}, "failed"),
    ],
)
@pytest.mark.sweep
def test_at_48_hours_it_takes_two_valid_votes_and_a_majority(table, cast, result):
    table.vote(table.propose("Bob"), **cast)
    table.wait(hours=47, minutes=59)
    assert status(table, 1) == "open"
    table.wait(minutes=1)
    assert status(table, 1) == result


def test_only_the_oldest_proposal_is_resolved(table):
    table.propose("Bob")
    table.vote(table.propose("Cleo"), Ann="for", Bob="for")
    table.wait(hours=13)
    assert status(table, 2) == "open"
    table.vote(1, Bob="against")
    table.wait(seconds=0)
    assert (status(table, 1), status(table, 2)) == ("failed", "passed")


@pytest.mark.parametrize(
    "change",
    [
        {"text": "Repeal %queue."},
        {"text": "Move %dynastic under %core."},
        {"text": "Add a subrule of %core called “Tea”: “Tea is at four.”"},
        {"text": "Faster.", "kind": "state", "effects": "change voting.period to 1 hour"},
        {"text": "For good.", "kind": "state", "effects": "change rounds.keeps to everything"},
        {"text": "Later.", "effects": "after 1 day; repeal %queue; end"},
    ],
)
@pytest.mark.sweep
def test_a_change_to_the_core_rules_must_say_that_it_is_one(table, change):
    assert "make this a Core change" in table.do("Bob", "propose", **change)
    assert "make this a Core change" not in table.do(
        "Bob", "propose", **change | {"kind": f"Core change, {change.get('kind', '')}"}
    )


@pytest.mark.sweep
def test_a_kind_that_a_dynastic_rule_defines_is_no_way_into_the_core_but_an_admin_has_one(table):
    table.adopt(effects='proposal "Door"; end')
    assert "make this a Core change" in table.do("Bob", "propose", kind="Door", text="Repeal %queue.")
    table.apply("repeal %queue")
    assert "The Queue" not in titles(table)


@pytest.mark.sweep
def test_an_author_edits_for_four_hours(table):
    table.propose("Bob"), table.propose("Bob")
    table.wait(hours=3, minutes=59)
    assert "is revised" in table.do("Bob", "revise", proposal=1, text="Tea is at four.")
    table.wait(minutes=1)
    assert "over 4 hours old" in table.do("Bob", "revise", proposal=2, text="Tea is at four.")


@pytest.mark.sweep
def test_a_core_change_never_passes_by_timing_out(table):
    change = {"kind": "Core change, state", "effects": "change voting.per_player to 3"}
    table.vote(table.propose("Bob", **change), Cleo="for")
    table.vote(table.propose("Bob", **change), Cleo="for", Dev="for")
    table.wait(hours=48)
    assert (status(table, 1), status(table, 2), table.ask("voting.per_player")) == ("failed", "passed", 3)


@pytest.mark.sweep
def test_an_author_edits_until_someone_votes_and_mends_typos_afterwards(table):
    table.do("Bob", "revise", proposal=table.propose("Bob"), text="Tea is at fuor.")
    table.vote(1, Cleo="for")
    assert "once a vote has been cast" in table.do("Bob", "revise", proposal=1, text="Gin is at four.")
    table.do("Bob", "mend", proposal=1, find="fuor", replace="four")
    assert votes(table, 1) == (2, 0)


# Calls for judgment


@pytest.mark.sweep
def test_a_call_for_judgment_skips_the_queue_and_the_wait_and_may_change_the_core(table):
    table.propose("Bob"), table.propose("Bob")
    call = make(table, "CFJ", effects="change voting.per_player to 3")
    table.vote(call, Cleo="for", Dev="for")
    assert (status(table, call), table.ask("voting.per_player")) == ("passed", 3)


@pytest.mark.sweep
def test_calls_for_judgment_have_no_limit_and_no_self_kill_and_fail_once_lost(table):
    *_, call = (make(table, "CFJ") for _ in range(4))
    table.vote(call, Bob="against", Cleo="against")
    assert status(table, call) == "open"
    table.vote(call, Dev="against")
    assert status(table, call) == "failed"
    assert table.propose("Bob") == 5


@pytest.mark.sweep
def test_a_call_for_judgment_can_pass_by_timing_out_even_if_it_changes_the_core(table):
    table.vote(call := make(table, "CFJ", effects="change voting.per_player to 3"), Cleo="for")
    table.wait(hours=48)
    assert status(table, call) == "passed"


async def test_a_call_for_judgment_is_voted_on_by_the_number_that_it_shows(server):
    await server.begin("dynasty")
    await server.bob("propose", text="Tea is at four.")
    assert "CFJ 2 is posted" in (await server.bob("propose", kind="Call for Judgement", text="Tea is a meal.")).text
    for person in (server.cleo, server.dev):
        assert "on CFJ 2 is For" in (await person("vote", proposal=2, word="for")).text
    assert server.post("CFJ 2 passes")
    assert "put it to a vote" in (await server.dev("dispute", text="Is it?")).text
    assert server.post("`/proposals number:2`")


# Declarations of victory and hiatus


@pytest.mark.sweep
def test_the_emperor_can_not_declare_victory(table):
    with pytest.raises(Refused, match="The Emperor can't"):
        make(table, "DoV", "Ann")


@pytest.mark.parametrize(
    ("cast", "hours", "result"),
    [
        ({"Cleo": "for", "Dev": "for"}, 12, "passed"),
        ({"Cleo": "for", "Ann": "for", "Eve": "against"}, 12, "passed"),
        ({"Cleo": "for", "Dev": "for", "Eve": "against"}, 24, "passed"),
        ({"Cleo": "for"}, 48, "passed"),
        ({"Cleo": "against", "Dev": "against", "Eve": "against"}, 12, "failed"),
        ({"Cleo": "against"}, 48, "failed"),
    ],
)
@pytest.mark.sweep
def test_a_declaration_is_resolved_at_12_24_or_48_hours(table, cast, hours, result):
    table.vote(claim := make(table, "DoV"), **cast)
    table.wait(hours=hours, minutes=-1)
    assert status(table, claim) == "open"
    table.wait(minutes=1)
    assert (status(table, claim), emperor(table)) == (result, "Bob" if result == "passed" else "Ann")


@pytest.mark.sweep
def test_a_quorum_against_a_declaration_bars_its_author_for_120_hours(table):
    table.vote(make(table, "DoV"), Cleo="against", Dev="against", Eve="against")
    table.vote(make(table, "DoV", "Cleo"), Dev="against")
    table.wait(hours=12 + 119)
    with pytest.raises(Refused, match="under 120 hours ago"):
        make(table, "DoV")
    make(table, "DoV", "Cleo")
    table.wait(hours=1)
    assert make(table, "DoV") == "DoV 4"


def test_a_hiatus_stops_proposals_and_dynastic_actions_but_not_votes_or_calls_for_judgment(table):
    table.apply(PLUNDER)
    number = table.propose("Cleo")
    claim = make(table, "DoV")
    for kind in ("", "Core change"):
        assert "There is a hiatus" in table.do("Dev", "propose", kind=kind, text="More gold.")
    assert "There is a hiatus" in table.refusal("Dev", "do", action="Plunder")
    table.vote(number, Ann="for", Dev="for")
    table.vote(call := make(table, "CFJ", "Dev", effects="Dev gains 2 gold"), Ann="for", Eve="for")
    table.wait(hours=20)
    assert (status(table, number), status(table, call)) == ("open", "passed")
    table.vote(claim, Ann="against", Dev="against", Eve="against")
    table.wait(seconds=0)
    table.do("Dev", "do", action="Plunder")
    assert (status(table, number), table.has("Dev", "gold")) == ("passed", 3)


def test_a_hiatus_holds_up_a_trade_that_was_offered_before_it(table):
    table.apply("each player has gold, starting at 5")
    table.do("Dev", "trade", player="Bob", give="2 gold", get="1 gold")
    make(table, "DoV")
    with pytest.raises(Refused, match="There is a hiatus"):
        table.answer(Bob="Accept")
    table.answer(Bob="Decline")
    assert table.has("Dev", "gold") == 5


@pytest.mark.sweep
def test_a_hiatus_stops_items_and_gifts_and_dynastic_timers_wait_for_its_end(table):
    cake = 'item "Cake"; cost: 1 gold; sells for: 1 gold; when used; player gains 1 gold; end; end'
    table.apply(f"each player has gold; {cake}; every day; Eve gains 10 gold; end")
    table.apply("Dev gains 5 gold; Dev gains 1 Cake")
    claim = make(table, "DoV")
    for action in ("buy", "sell", "use"):
        assert "There is a hiatus" in table.refusal("Dev", action, item="Cake")
    assert "There is a hiatus" in table.refusal("Dev", "give", player="Bob", item="gold", amount=1)
    assert "There is a hiatus" in table.refusal("Dev", "trade", player="Bob", give="1 gold", get="1 Cake")
    table.wait(hours=30)
    assert table.has("Eve", "gold") == 0
    table.vote(claim, Ann="against", Dev="against", Eve="against")
    table.wait(hours=1)
    table.do("Dev", "use", item="Cake")
    assert (table.has("Eve", "gold"), table.has("Dev", "gold")) == (10, 6)


@pytest.mark.sweep
def test_the_hiatus_lasts_until_every_declaration_has_failed(table):
    first, _ = make(table, "DoV"), make(table, "DoV", "Cleo")
    table.vote(first, Ann="against", Dev="against", Eve="against")
    table.wait(hours=47)
    assert table.ask("hiatus")
    table.wait(hours=1)
    assert not table.ask("hiatus")


# Ascension


@pytest.mark.sweep
def test_a_victory_fails_the_other_declarations_and_crowns_its_author(table):
    first, second = make(table, "DoV"), make(table, "DoV", "Cleo")
    for claim in (first, second):
        table.vote(claim, Ann="for", Dev="for")
    table.wait(hours=12)
    assert (status(table, first), status(table, second), emperor(table)) == ("passed", "failed", "Bob")


def test_the_hiatus_goes_on_without_declarations_until_the_emperor_ascends(table):
    number = table.propose("Dev")
    table.vote(number, Ann="for", Bob="for")
    win(table)
    table.wait(days=3)
    with pytest.raises(Refused, match="won already"):
        make(table, "DoV", "Cleo")
    assert (table.ask("hiatus"), status(table, number)) == (True, "open")
    table.answer(Bob="Pirates")
    table.wait(hours=1)
    assert (table.ask("hiatus"), table.ask("round name"), status(table, number)) == (False, "Pirates", "passed")


@pytest.mark.sweep
def test_an_ascension_keeps_the_core_and_the_chosen_rules_and_renames_terms(table):
    core = len(titles(table))
    table.adopt(title="Gold", effects=PLUNDER)
    table.adopt(title="Tea")
    table.do("Dev", "do", action="Plunder")
    assert "between dynasties" in table.refusal("Ann", "do", action="Keep", details="3")
    win(table)
    assert "power of" in table.refusal("Ann", "do", action="Keep", details="3")
    table.do("Bob", "do", action="Keep", details="3")
    table.do("Bob", "do", action="Rename", details="term: player, word: Pirate")
    table.do("Bob", "do", action="Rename", details="term: Emperor, word: Captain")
    table.answer(Bob="Pirates")
    assert (titles(table)[core:], table.has("Dev", "gold"), emperor(table)) == (["Gold"], 0, "Bob")
    assert "A Pirate other than the Captain" in table.do("Eve", "rule", number="%victory")
    win(table, "Cleo")
    table.answer(Cleo="Spies")
    assert (len(titles(table)), table.ask("round")) == (core, 3)


@pytest.mark.sweep
def test_the_new_emperor_may_pass_the_mantle_to_anyone_but_the_last(table):
    win(table)
    assert "the last Emperor" in table.refusal("Bob", "do", action="Pass the mantle", details="Ann")
    table.do("Bob", "do", action="Pass the mantle", details="Cleo")
    table.answer(Bob="Pirates")
    assert table.ask("between rounds")
    table.answer(Cleo="Spies")
    assert (emperor(table), table.ask("round name")) == ("Cleo", "Spies")


# Where the preset goes beyond its model


@pytest.mark.sweep
def test_a_dynasty_begins_after_a_week_if_its_emperor_is_silent(table):
    win(table)
    table.wait(days=7)
    assert (table.ask("round"), table.ask("hiatus"), table.questions("Bob")) == (2, False, [])


@pytest.mark.sweep
def test_the_rules_stay_within_their_steps_with_sixty_players(new_table):
    names = ["Ann", *(f"Guest{each}" for each in range(59))]
    table = new_table("dynasty", names)
    table.vote(table.propose("Ann"), **dict.fromkeys(names[1:31], "defer"))
    table.vote(make(table, "DoV", "Guest0"), **dict.fromkeys(names[29:], "against"))
    table.wait(hours=12)
    assert (status(table, 1), "suspended" in table.story) == ("passed", False)
