"""Tests the votes that a game defines, default votes in every count, taking a vote back, and closing a vote."""

import pytest

from bot.archive import secrecy
from cogs.core.ballots.rules import numbered
from tests.harness.server import labels_of, text_of
from tests.harness.table import Refused

ENDORSE = 'vote "Endorse"; asks for: a player; end'
CONDITIONAL = 'vote "Conditional"; asks for: a condition; fallback: nothing; end'
LEADER = 'office "Leader"; end; Dev becomes Leader'
VETO = 'vote "Veto"; counts as: no; kills: yes; only if player is Leader; end'
AUTHORS_DEFAULT = "a silent player votes yes if player = proposer"


def page(table, number=1, reader="Ann"):
    return table.do(reader, "proposals", number=number)


def buttons(table, reader, number=1):
    page(table, number, reader)
    return [button.label for button in table.last[0].buttons]


def roll_call(text):
    return [line for line in text.splitlines() if line.startswith(("Yes (", "No (", "Abstain (", "Not counted"))]


@pytest.mark.parametrize(
    ("votes", "tally"),
    [
        ({"Ann": "endorse Bob", "Bob": "ENDORSE cleo", "Cleo": "no", "Dev": "yes"}, "1 Yes, 3 No"),
        ({"Ann": "endorse Bob", "Bob": "endorse Cleo", "Dev": "yes"}, "1 Yes, 0 No, 2 Abstain"),
        ({"Ann": "endorse Bob", "Bob": "endorse Cleo", "Cleo": "endorse Bob"}, "0 Yes, 0 No, 3 Abstain"),
        ({"Ann": "endorse Bob", "Bob": "endorse Bob"}, "0 Yes, 0 No, 2 Abstain"),
    ],
    ids=["a chain", "a silent player", "a loop", "oneself"],
)
def test_an_endorsement_counts_the_same_while_voting_and_at_the_end(table, votes, tally):
    table.apply(ENDORSE)
    table.vote(table.propose("Bob"), **votes)
    running = roll_call(page(table))
    table.wait_for_result(1)
    assert tally in table.do("Ann", "proposals")
    assert roll_call(page(table)) == running
    assert "Ann (Endorse Bob)" in "".join(running)


@pytest.mark.parametrize("order", [("Ann", "Bob", "Cleo"), ("Cleo", "Bob", "Ann")])
def test_each_player_in_a_loop_gets_their_own_fallback_whoever_voted_first(table, order):
    table.apply(f'{ENDORSE}; vote "Back"; asks for: a player; fallback: yes; end')
    words = {"Ann": "endorse Bob", "Bob": "back Cleo", "Cleo": "endorse Bob"}
    table.vote(table.propose("Bob"), **{name: words[name] for name in order})
    assert (table.ask("proposal 1's ayes"), table.ask("Cleo is in proposal 1's abstainers")) == (2, True)


def test_a_follower_keeps_their_own_weight_and_falls_back_when_the_leader_leaves(table):
    table.apply(f"{ENDORSE}; each player's vote weighs player's seat")
    table.vote(table.propose("Ann"), Bob="yes", Cleo="endorse Bob")
    assert table.ask("proposal 1's ayes") == 5
    table.apply("remove Bob from the game")
    assert (table.ask("proposal 1's ayes"), table.ask("proposal 1's abstentions")) == (0, 2)


def test_a_follower_can_give_their_own_fallback(table):
    table.apply(ENDORSE)
    table.vote(table.propose("Ann"), Ann="endorse Bob, otherwise no")
    assert "No (1): Ann (Endorse Bob, otherwise No)" in page(table)
    table.vote(1, Bob="yes")
    assert table.ask("proposal 1's ayes") == 2
    assert "would ever count" in table.refusal("Dev", "vote", proposal=1, word="endorse Bob, else endorse Ann")


def test_a_bad_endorsement_is_refused_with_what_would_work(table):
    table.apply(ENDORSE)
    table.propose("Bob")
    for word, reason in {
        "endorse": "needs a player, as in `Endorse Ann`",
        "endorse Bobb": "Did you mean Bob?",
        "maybe": "say Yes, No, Abstain or Endorse and a name",
        "yes if Bob's points > 1": "is not a vote in this game",
    }.items():
        assert reason in table.refusal("Ann", "vote", proposal=1, word=word)
    assert "Endorse Bob" in table.options("Ann", "vote", "word", "end")


def test_a_deferring_vote_follows_whoever_holds_the_office_at_the_count(table):
    table.apply(LEADER)
    table.apply(
        'vote "Defer"; follows: the Leader; fallback: nothing\n'
        "yes if: player is Leader and proposal's ayes > proposal's nays; no if: player is Leader; end"
    )
    table.vote(table.propose("Bob"), Ann="defer", Bob="yes", Cleo="no")
    assert "Not counted: Ann (Defer)" in page(table)
    table.vote(1, Dev="defer")
    assert table.ask("proposal 1's nays") == 3
    table.apply("Bob becomes Leader")
    table.wait_for_result(1)
    assert "3 Yes, 1 No" in table.do("Ann", "proposals")


def test_only_the_leader_has_a_veto_and_nothing_but_a_correction_undoes_it(table):
    table.apply(f"{LEADER}; {VETO}")
    for number in (table.propose("Bob"), table.propose("Bob")):
        table.vote(number, Dev="veto")
    assert ("Veto" in buttons(table, "Dev"), "Veto" in buttons(table, "Ann")) == (True, False)
    assert "can't vote Veto" in table.refusal("Ann", "vote", proposal=1, word="veto")
    table.do("Bob", "revise", proposal=1, text="Something else.")
    table.apply("remove Dev from the game; set proposal 2's killed to no")
    for number in (1, 2):
        table.vote(number, Ann="yes", Bob="yes")
    table.wait(days=3)
    assert (table.status(1), table.status(2)) == ("defeated", "passed")
    assert "✗ Dev's vote killed it (rule 10)." in table.story


def test_an_authors_vote_against_sticks_and_can_end_the_vote(table):
    table.apply('vote "No"; kills: player is proposer; end')
    table.vote(table.propose("Bob"), Ann="no", Cleo="yes", Dev="yes")
    assert not table.ask("proposal 1's killed")
    assert "That kills it" in table.do("Bob", "vote", proposal=1, word="nay")
    table.vote(1, Bob="yes")
    table.apply("voting closes early if proposal's killed")
    table.wait(seconds=1)
    assert table.status(1) == "defeated"


def test_an_option_can_be_final_be_for_some_proposals_and_have_a_consequence(table):
    table.apply(
        'vote "Swear"; counts as: yes; final: yes; only if proposal\'s kind = "state", saying "Not for rules."\n'
        "when counted; player gains proposal's ayes points; end; end"
    )
    table.propose("Bob"), table.propose("Bob", kind="state")
    assert ("Swear" in buttons(table, "Eve", 1), "Swear" in buttons(table, "Eve", 2)) == (False, True)
    assert "Not for rules" in table.refusal("Ann", "vote", proposal=1, word="swear")
    table.vote(2, Ann="swear", Bob="yes")
    assert "which is final" in table.refusal("Ann", "vote", proposal=2, word="no")
    assert "which is final" in table.refusal("Ann", "unvote", proposal=2)
    table.wait_for_result(2)
    assert table.everyones("points") == [2, 0, 0, 0]


def test_a_repealed_options_votes_are_not_counted_and_a_made_up_word_never_becomes_one(table):
    table.apply(f"{ENDORSE}; change voting.other_words to yes")
    table.vote(table.propose("Bob"), Ann="endorse Bob", Bob="yes", Cleo="cheer")
    table.apply('repeal rule 10; vote "Cheer"; counts as: yes; end')
    assert table.ask("proposal 1's ayes") == 1
    assert "Not counted: Ann" in page(table)


@pytest.mark.parametrize(
    ("block", "reason"),
    [
        ('vote "Aye"; end', 'write `vote "Yes"`'),
        ('vote "No"; counts as: yes; end', "can't have `counts as:`"),
        ('vote "Odd"; counts as: maybe; end', "no choice called"),
        ('vote "Odd"; yes if: 1d6 > 3; end', "(?i)dice"),
        ('each player secretly has bid; vote "Odd"; only if Bob\'s bid > 3; end', "secret"),
        ('vote "Odd"; limit: 1 per day; end', "has no `limit:`"),
        ('vote "A name that is far too long"; end', "at most 20"),
    ],
)
def test_a_faulty_option_is_refused(table, block, reason):
    with pytest.raises(Refused, match=reason):
        table.apply(block)


def test_a_condition_is_tested_at_the_count_and_keeps_its_players_through_a_renaming(table):
    table.apply(f"{ENDORSE}; {CONDITIONAL}; {AUTHORS_DEFAULT}")
    first, second = table.propose("Bob"), table.propose("Bob")
    receipt = table.do("Ann", "vote", proposal=second, word="yes if Cleo's points > 0, otherwise no")
    assert "it counts as No" in receipt
    table.vote(second, Cleo="no unless proposal 1's passed, else endorse Ann", Dev="no if proposal's ayes > 1")
    table.apply("Cleo gains 1 point")
    table.people["Cleo"] = table.people["Cleo"].__class__(table.people["Cleo"].user_id, "Chloe")
    table.do("Cleo", "roster")
    table.restart()
    table.wait_for_result(second)
    assert table.status(first) == "passed"
    assert "3 Yes, 0 No" in table.do("Ann", "proposals")
    assert "Not counted: Dev (No if “proposal's ayes > 1”)" in page(table, second)


def test_a_condition_reads_no_secret_throws_no_die_and_casts_no_veto(table):
    table.apply(f"{LEADER}; {VETO}; {CONDITIONAL}; each player secretly has bid")
    table.propose("Bob")
    for word, reason in {
        "yes if Bob's bid > 3": "secret",
        "yes if 1d6 > 3": "dice",
        "yes if random(players) is Ann": "dice",
        "yes if it rains": "a vote that works is `yes if ann",
        "veto if Bob's points > 3": "can't have a condition",
        "yes, otherwise no": "would ever count",
        "yes if count(numbers(1, 400) where number > 2) > 0": "too many steps",
    }.items():
        assert reason in table.refusal("Dev", "vote", proposal=1, word=word).lower()


def test_a_condition_that_comes_to_fail_costs_only_its_own_vote(table):
    table.apply(f"{CONDITIONAL}; voting closes early if proposal's ayes > 2")
    costly = "no if count(numbers(1, 1 + Ann's points) where number < 0) > 0, otherwise yes"
    table.vote(table.propose("Bob"), Ann=costly, Cleo="yes")
    assert "can't be worked out yet" in table.do("Bob", "vote", proposal=1, word="yes if 1 / Bob's points > 0")
    table.apply("Ann gains 400 points")
    table.wait_for_result(1)
    assert "1 Yes, 0 No" in table.do("Ann", "proposals")
    assert "suspended" not in table.story


def test_a_secret_ballot_shows_no_kill_and_nothing_of_a_followed_vote(table):
    table.apply(f"{LEADER}; {VETO}; {ENDORSE}; {CONDITIONAL}; change voting.secret to yes")

    def seen_after(word):
        table.do("Bob", "todo")
        table.vote(table.propose("Bob"), Dev=word)
        seen = [table.do("Ann", "vote", proposal=1, word="endorse Dev"), page(table), table.do("Bob", "todo")]
        seen += [table.do("Ann", "preview", proposal=1), table.do("Ann", "remind", proposal=1)]
        for value in ("killed", "settled", "passing", "nays"):
            seen.append(table.refusal("Ann", "ask", question=f"proposal 1's {value}"))
        return seen

    start = table.last_entry
    in_favour = seen_after("yes")
    table.undo_after(start)
    assert seen_after("veto") == in_favour
    assert "secret" in table.refusal("Bob", "vote", proposal=1, word="yes if proposal's nays > 0")
    public = table.look(lambda game: secrecy.public(game, table.now))
    assert [row["kills"] for row in public.rows("proposals")] == [[]]
    table.do("Bob", "withdraw", proposal=1)
    assert table.look(lambda game: numbered(game, 1).kills) == []


def test_an_authors_default_counts_in_the_tally_the_reminders_and_the_early_close(table):
    table.apply(f"{AUTHORS_DEFAULT}; {ENDORSE}; change voting.early_close to yes")
    table.vote(table.propose("Bob"), Ann="endorse Bob")
    assert "Yes (2): Ann (Endorse Bob) and Bob (by default)" in page(table)
    assert "Vote on" not in table.do("Bob", "todo")
    table.wait(days=2)
    assert "Yet to vote: Cleo and Dev." in table.story
    table.vote(1, Cleo="no", Dev="yes")
    assert table.status(1) == "passed"


def test_a_player_is_waited_for_until_their_proxy_votes(table):
    table.apply("a silent player votes as if(player is Dev, Cleo, player)")
    table.propose("Bob")
    assert "Vote on" in table.do("Dev", "todo")
    table.vote(1, Cleo="no")
    assert "Vote on" not in table.do("Dev", "todo")
    assert table.ask("proposal 1's nays") == 2
    table.apply("set Dev's inactive to yes")
    assert ("Vote on" in table.do("Dev", "todo"), table.ask("proposal 1's nays")) == (False, 2)


def test_a_preview_counts_followed_votes_and_lists_a_new_option_as_not_tried(table):
    table.apply(ENDORSE)
    table.vote(table.propose("Bob", effects=CONDITIONAL), Ann="endorse Bob", Bob="no")
    preview = table.do("Cleo", "preview", proposal=1)
    assert "would not. 2 Yes of 4 votes" in preview
    assert "There is a vote, “Conditional”." in preview.partition("Not tried")[2]


@pytest.mark.parametrize(
    ("default", "test", "status"),
    [
        ("a silent player votes as Ann", "ayes >= 3", "passed"),
        ("a silent player votes as Ann", "ballots >= 3", "passed"),
        ("a silent player votes as player's next player", "ballots >= 3", "open"),
        ("silent players vote yes", "ayes >= 3", "passed"),
        ("silent players vote yes", "ballots >= 3", "open"),
    ],
)
def test_defaults_end_a_vote_early_but_one_for_everybody_is_not_turnout(table, default, test, status):
    table.apply(f"{default}; voting closes early if proposal's {test}")
    table.vote(table.propose("Bob"), Ann="yes")
    assert table.status(1) == status


def test_the_price_of_silence_is_counted_but_excuses_nobody(table):
    table.apply(f"silent players vote no; change voting.early_close to yes; {ENDORSE}")
    table.vote(table.propose("Bob"), Bob="yes", Ann="endorse Cleo")
    assert (table.status(1), table.ask("proposal 1's nays")) == ("open", 2)
    assert "If you stay silent, you count as No." in table.do("Cleo", "todo")
    table.wait(days=2)
    assert "Yet to vote: Cleo and Dev. Silence counts as No." in table.story


def test_a_vote_can_be_taken_back_but_earns_its_reward_once(table):
    table.apply("when a player votes; player gains 1 point; end")
    table.vote(table.propose("Bob"), Ann="yes")
    page(table)
    assert "taken back" in table.press("Ann", "Take my vote back")
    assert (table.ask("proposal 1's ayes"), "Vote on" in table.do("Ann", "todo")) == (0, True)
    assert "no vote on proposal 1" in table.refusal("Ann", "unvote", proposal=1)
    table.vote(1, Ann="no")
    assert table.has("Ann", "points") == 1
    table.apply("change voting.changes to no")
    assert "a vote is final" in table.refusal("Ann", "unvote", proposal=1)


def test_comments_have_authors_and_older_ones_still_show(table):
    table.do("Cleo", "vote", proposal=table.propose("Bob"), word="yes", comment="Splendid")
    table.wait_for_result(1)
    assert table.ask("proposal 1's signed comments") == ["Cleo: Splendid"]
    assert table.ask("first(proposal 1's commenters) is Cleo")
    with table.store.write(table.game_id, table.now) as game, game.entry("an earlier release"):
        numbered(game, 1).commenters = []
    assert table.ask("proposal 1's signed comments") == table.ask("proposal 1's comments") == ["Splendid"]


def test_thumbs_are_votes_in_any_skin_tone(table):
    table.apply('change voting.yes_word to "👍"; change voting.no_word to "👎"')
    table.vote(table.propose("Bob"), Ann="👍🏽", Bob=":+1:", Cleo="👎\ufe0f", Dev="yes")
    table.wait_for_result(1)
    assert "3 👍, 1 👎" in table.do("Ann", "proposals")


def test_any_player_closes_a_vote_once_the_rest_cannot_change_it(table):
    table.vote(table.propose("Bob"), Ann="yes", Bob="yes")
    assert "No rule of this game" in table.refusal("Dev", "close", proposal=1)
    table.apply("a player may close a vote if proposal's settled")
    assert "settled (rule 10)" in table.refusal("Dev", "close", proposal=1)
    table.vote(1, Cleo="yes")
    table.vote(table.propose("Bob"), Ann="no", Bob="no")
    assert table.do("Ann", "todo").count("You may close") == 2
    table.press("Ann", "Close the vote"), table.do("Dev", "close", proposal=2)
    assert (table.status(1), table.status(2)) == ("passed", "defeated")


def test_being_settled_follows_the_games_own_formulas_and_suspends_none(table):
    table.apply("proposals pass if proposal's ayes / proposal's ballots > 3/4; change voting.secret to yes")
    table.apply("voting closes early if proposal's settled")
    table.vote(table.propose("Bob"), Ann="abstain", Bob="yes", Cleo="yes")
    assert table.status(1) == "open"
    table.vote(table.propose("Bob"), Ann="no")
    assert (table.status(2), "suspended" in table.story) == ("defeated", False)


async def test_a_post_follows_its_conditions_and_weights_without_a_new_vote(server):
    await server.begin("blank")
    await server.ann.admin("apply", effects=f"{CONDITIONAL}; each player's vote weighs 1 + player's points")
    for text in ("Tea.", "Cake."):
        await server.ann("propose", text=text)
    await server.bob("vote", proposal=1, word="yes if proposal 2's ayes > 0, otherwise no")
    await server.cleo("vote", proposal=2, word="yes if proposal's age < 1 hour, otherwise no")
    await server.dev("vote", proposal=2, word="yes")
    await server.wait(minutes=1)
    assert "Yes (1): Bob" in text_of(server.card("Proposal 1"))
    await server.ann.admin("apply", effects="Dev gains 2 points")
    await server.wait(minutes=1)
    assert "Dev ×3" in text_of(server.card("Proposal 2"))
    await server.wait(hours=2)
    assert "No (1): Cleo" in text_of(server.card("Proposal 2"))


async def test_each_option_has_a_button_in_discord(server):
    await server.begin("blank")
    await server.ann.admin(
        "apply", effects=f"{ENDORSE}; {CONDITIONAL}; a player may close a vote if proposal's passing"
    )
    await server.ann("propose", text="Tea.")
    shown = await server.bob("proposals", number=1)
    assert labels_of(shown.messages[0])[:5] == ["Yes", "No", "Abstain", "Endorse…", "Conditional…"]
    form = await server.bob.click(shown, "Endorse…")
    assert "Bob" not in form.menus["detail"]
    assert "is Endorse Ann" in (await server.bob.submit(form, detail="Ann")).text
    assert "taken back" in (await server.bob("unvote", proposal=1)).text
    assert "can't close" in (await server.bob("close", proposal=1)).text
    form = await server.bob.click(await server.bob("vote", proposal=1, word="conditional"), "Conditional…")
    assert "counts as Yes" in (await server.bob.submit(form, detail="yes if turn < 5")).text
    assert "passed" in (await server.bob.click(shown, "Close the vote")).text
