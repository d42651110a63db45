import pytest

from bot.engine.actions import Access
from bot.engine.library import discover
from tests.harness.table import Refused

ADMINS = [action for action in discover().actions.values() if action.access is Access.ADMIN]


def test_every_admin_action_refuses_a_player_and_every_correction_needs_a_reason(table):
    for action in ADMINS:
        assert "Only an admin" in table.refusal("Bob", action.name)
        assert not action.name.startswith("admin.") or action.parameters["reason"].required


def test_a_correction_is_posted_and_journalled_with_its_reason(table):
    table.do("Ann", "admin.apply", effects="Bob gains 1 point", reason="He was owed it")
    entry = table.entries()[-1]
    assert (entry.action, entry.actor_id) == ("admin.apply", table.people["Ann"].user_id)
    assert "Admin Ann applies effects. Reason: “He was owed it”" in table.do("Cleo", "log", player="Bob")


def test_deadlines_stand_still_in_a_pause_and_after_an_ending(table):
    number = table.propose("Bob")
    for stop, go_on, refusal in (("pause", "resume", "paused"), ("end", "reopen", "over")):
        table.wait(hours=30)
        table.admin(stop)
        table.wait(days=30)
        assert refusal in table.refusal("Bob", "vote", proposal=number, word="yes")
        table.admin(go_on)
    table.wait(hours=11, minutes=59)
    assert (table.status(number), table.ask("Cleo's inactive")) == ("open", False)
    table.wait(minutes=1)
    assert table.status(number) == "defeated"


def test_a_deadline_can_be_extended_or_cut_short(table):
    first, second = table.propose("Bob"), table.propose("Cleo")
    table.vote(second, Ann="yes")
    table.admin("extend", proposal=first, by="1 day")
    table.admin("close", proposal=second)
    assert table.status(second) == "passed"
    table.wait(hours=95)
    assert table.status(first) == "open"


def test_closing_one_proposal_leaves_the_rest_of_the_weekly_ballot(hats):
    first, second = hats.propose("Bob"), hats.propose("Cleo")
    hats.admin("close", proposal=first)
    assert (hats.status(first), hats.status(second)) == ("defeated", "open")
    hats.admin("close")
    assert (hats.status(second), hats.status(hats.propose("Cleo"))) == ("defeated", "open")


def test_a_result_can_be_forced_before_or_after_the_count(table):
    first, second = table.propose("Bob", "One."), table.propose("Cleo", "Two.")
    table.vote(first, Ann="yes", Bob="yes")
    table.admin("force", proposal=first, result="fail")
    table.wait(hours=72)
    table.admin("force", proposal=second, result="pass")
    assert (table.status(first), table.book()[-1], table.rule(10)) == ("defeated", 10, "Two.")
    with pytest.raises(Refused, match="already passed"):
        table.admin("force", proposal=second, result="pass")


def test_acting_for_a_player_keeps_their_vote_secret_and_tells_them(hats):
    number = hats.propose("Bob")
    hats.vote(number, Cleo="xylophone")
    reply = hats.admin("act", player="Cleo", action="vote", details="proposal: 1 word: xylophone")
    assert reply == "🛠️ Admin Ann acts for Cleo: vote. Reason: “A test”"
    assert "xylophone" not in hats.story + hats.do("Ann", "log")
    assert "An admin took the action “vote” for you" in hats.do("Cleo", "todo")


def test_a_prompt_can_be_answered_or_timed_out(hats):
    hats.apply("Cleo gains 1 dart")
    hats.do("Bob", "challenge", item="dart")
    (prompt,) = hats.open_prompts()
    with pytest.raises(Refused, match="Name the `player`"):
        hats.admin("settle", prompt=prompt, answer="rock")
    hats.admin("settle", prompt=prompt, answer="scissors", player="Bob")
    assert "Scissors" not in hats.story
    hats.admin("settle", prompt=prompt)
    assert "Bob: Scissors\nCleo: Paper" in hats.admin("peek", secret="throws")
    assert "looks at the throws for the Dart" in hats.story


def test_a_timer_can_be_moved(hats):
    hats.apply("Bob gains 1 yellow hat")
    hats.admin("timer", timer="yellow hat", to="2026-01-05 15:00")
    hats.wait(hours=3)
    assert hats.has("Bob") == 2


def test_an_admin_edit_is_a_version_that_names_its_reason(table):
    table.do(
        "Ann",
        "admin.edit",
        rule=5,
        find="168 hours",
        replace="2 weeks",
        effects="change inactivity.period to 14 days",
        reason="As agreed",
    )
    page = table.do("Bob", "rule", number=5)
    assert "for 14 days is inactive" in page
    assert "by admin Ann: “As agreed”" in page
    assert "Automated" in page


def test_a_timer_given_no_reason_asks_for_one_and_keeps_the_rest(hats):
    hats.apply("Bob gains 1 yellow hat")
    hats.submit("Ann", hats.form("Ann", "admin.timer", timer="yellow hat", to="in 1 hour"), reason="Early")
    hats.wait(hours=1)
    assert hats.has("Bob") == 2


def test_a_refused_edit_hands_back_what_was_typed(table):
    text = "Hard-won words. " * 10
    assert text.strip() in table.refusal("Ann", "admin.edit", rule=1, text=text, effects="chnage x", reason="A test")
