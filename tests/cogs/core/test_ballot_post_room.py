"""How much of a proposal its post has room for, and what the post and the list show after a restart."""

import pytest

from bot.api import CardsOutdated, Renumbered
from bot.engine import players
from bot.engine.narration import Refresh
from bot.text.markdown import stamp
from cogs.core.ballots import posts
from cogs.core.ballots.rules import numbered
from models import Proposal
from tests.harness.books import force, post_changes, with_tea

pytestmark = [pytest.mark.sweep, pytest.mark.corners]


def post_of(table, number, **columns):
    """Return a proposal's post, as it would be if the proposal had these values."""
    with table.store.write(table.game_id, table.now) as game, game.trial():
        proposal = numbered(game, number)
        for name, value in columns.items():
            setattr(proposal, name, value)
        return posts.card(game, proposal.id)


def words(length):
    """Return a text of this length whose first word is "start" and whose last is "end"."""
    return f"start {'word ' * length}"[: length - 5] + "x end"


def is_cut(post):
    return "Read it all" in [each.label for each in post.buttons]


def test_the_votes_have_800_characters_and_the_warnings_1200(table):
    table.propose("Bob", "Tea.")
    for over in (False, True):
        votes = post_of(table, 1, status="defeated", result=words(800 + over))
        warned = post_of(table, 1, notes=[words(1200 - len("⚠️ ") + over)])
        for post in (votes, warned):
            assert (is_cut(post), " …" in post.text, "x end" in post.text) == (over, over, not over)
            assert ("start" in post.text, post.file) == (True, None)


def test_warnings_take_their_room_from_the_text_while_the_proposal_is_open(table):
    table.propose("Bob", "Tea.")
    notes = [words(333 - len("⚠️ "))]
    fitting = 2300 - 333 - len("> ")
    assert [bool(post_of(table, 1, text=words(fitting + over), notes=notes).file) for over in (0, 1)] == [False, True]
    assert post_of(table, 1, text=words(2298), notes=notes, status="defeated").file is None


def test_a_trimmed_difference_can_be_read_whole_wherever_the_change_is(table):
    table.apply(f'enact "{words(1000)}" as rule 50')
    for find in ("start", "x end"):
        assert is_cut(post_of(table, table.propose("Bob", rule=50, find=find, replace="middle")))


def test_a_post_and_a_page_know_their_author_after_a_restart(old_table):
    table = old_table("blank")
    table.apply('proposal "Plea"; end')
    for name in ("Bob", "Cleo"):
        table.do(name, "notify", proposals=True)
    table.propose("Bob", "Please.", kind="Plea, state")
    assert table.do("Bob", "proposals", number=1).split("\n")[1] == "Plea by Bob."
    assert table.labels == ["Yes", "No", "Abstain", "Revise", "Withdraw", "Remind voters", "Share"]
    post = post_of(table, 1)
    assert (post.ping, "Voting ends" in post.text) == ((table.people["Cleo"].user_id,), True)
    table.do("Bob", "propose", kind="Plea", text="Give Ann 7 points.")
    table.press("Bob", "Propose these changes")
    assert "Plea by Bob, which proposes these changes." in table.do("Bob", "proposals", number=2)


def test_a_decided_post_has_its_date_and_no_buttons_whatever_its_fate(table):
    table.propose("Bob", "Tea.")
    ended = table.now
    table.wait(hours=1)
    for status in ("passed", "defeated", "vetoed", "withdrawn", "void"):
        post = post_of(table, 1, status=status, decided_at=ended, trouble="Look.", result="So.")
        assert post.text.endswith(f"\n\n**{status.capitalize()}** {stamp(ended)}.\n⚠️ Look.\nSo.")
        assert post.buttons == ()


def test_a_result_goes_to_a_thread_only_where_there_are_threads_or_a_forum(table):
    force(table, table.propose("Bob", "Tea."))

    def thread(game, threads, forum):
        posts.THREADS.switch(game, threads)
        posts.PROPOSALS_FORUM.switch(game, forum)
        return posts.card(game, numbered(game, 1).id).thread

    for parts in ((True, False), (False, True), (False, False)):
        name = table.in_a_trial(lambda game, parts=parts: thread(game, *parts))
        assert name == ("Passed: " if any(parts) else "") + "Proposal 1: Tea."
    (forum,) = table.look(lambda game: list(posts.a_forum(game)))
    assert list(forum.tags) == ["Open", "Passed", "Defeated", "Vetoed", "Withdrawn", "Void"]


def test_a_heading_without_the_title_leaves_that_to_the_first_line(hats):
    hats.apply('change proposals.heading to "Motion NUMBER"')
    hats.propose("Bob", "Tea.", title="Drinks")
    assert (post_of(hats, 1).title, post_of(hats, 1, label="CFJ 7").title) == ("Motion 1", "CFJ 7")
    assert post_of(hats, 1).text.startswith("**Drinks**\n**Bob** proposes a new rule.\n")


def test_an_imported_proposal_says_whether_it_was_decided_before_the_move(table):
    table.propose("Bob", "Tea.")
    assert post_of(table, 1, imported=True).text.startswith(
        "-# Imported: it was made before the game moved in.\n**Bob** proposes a new rule."
    )
    assert post_of(table, 1, imported=True, ballot_id=0, status="passed").text.startswith(
        "-# Imported: it was decided before the game moved in.\n**Bob** proposed this."
    )


def test_a_renumbering_redraws_only_the_posts_that_cite_the_rule(table):
    with_tea(table)
    for rule in (10, 12):
        post_changes(table, "Bob", f"Repeal rule {rule}.")
    table.apply("renumber rule 10 as 77")

    def redrawn(game, fact):
        before = len(game.lines)
        game.hooks.report(fact)
        game.hooks.settle()
        shown = {each.subject_id for each in game.lines[before:] if isinstance(each, Refresh)}
        return [each for each in (1, 2) if numbered(game, each).id in shown]

    assert table.in_a_trial(lambda game: redrawn(game, CardsOutdated())) == [1, 2]
    assert table.in_a_trial(lambda game: redrawn(game, Renumbered((), ()))) == [1]


def test_the_list_shows_every_fate_and_goes_back_from_any_place(table):
    table.propose("Bob", "Tea.")
    with table.store.write(table.game_id, table.now) as game, game.entry("test"):
        numbered(game, 1).held_open = "It waits."
        past = {"kind": "state", "title": "Old", "secret": False, "posted_at": game.now, "ballot_id": 0}
        past["author_id"] = players.named(game, "Bob").id
        game.state.last_id += 1 - game.state.last_id % 2
        game.state.add(Proposal(number=2, status="defeated", imported=True, tally="7 No", **past))
        last = game.state.add(Proposal(number=3, status="passed", **past)).id
    decided = ["3 “Old” by Bob: passed", "2 “Old” by Bob (imported): defeated, 7 No"]

    def listed(**place):
        return [line for line in table.do("Ann", "proposals", **place).split("\n")[1:] if line]

    assert listed() == ["1 “Tea.” by Bob, held open", "Decided", *decided]
    assert listed(before=10**15) == ["Decided", *decided]
    assert listed(before=last) == ["Decided", decided[1]]
    assert listed(before=-(10**15)) == ["Decided"]
    assert table.store.library.actions["proposals"].reads_history


def test_every_withdraw_button_asks_first_where_withdrawing_has_a_cost(new_table):
    table = new_table("classic")
    table.propose("Ann", "Tea.")
    replies = [table.last]
    table.do("Ann", "proposals", number=301)
    for reply in (*replies, table.last):
        (button,) = (each for each in reply[0].buttons if each.label == "Withdraw")
        table.refusal("Ann", button.action, **button.args)
        assert table.labels == ["Withdraw it anyway"]
    assert "is withdrawn" in table.press("Ann", "Withdraw it anyway")
