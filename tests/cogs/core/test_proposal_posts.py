"""What a proposal's post, its page and the list of proposals say, and which buttons they have."""

from datetime import timedelta

import pytest

from bot.text.markdown import stamp, unescape
from cogs.core.ballots import posts
from cogs.core.ballots.rules import numbered
from tests.harness.table import Refused


def post(table, number):
    return table.look(lambda game: posts.card(game, numbered(game, number).id))


def labels(message):
    return [button.label for button in message.buttons]


def test_a_post_says_who_proposes_what_and_pings_the_other_subscribers_only_while_it_is_open(table):
    table.apply('enact "Tea is served." titled "Tea" as rule 50')
    for name in ("Ann", "Bob", "Cleo"):
        table.do(name, "notify", proposals=True)
    table.propose("Bob", "Be kind.", title="Kindness")
    table.propose("Bob", "Coffee is served.", rule=50)
    table.propose("Bob", kind="repeal", rule=50)
    table.propose("Bob", "A gift.", kind="state", effects="Ann gains 1 point")
    table.do("Bob", "revise", proposal=1, text="Be very kind.")
    table.do("Bob", "revise", proposal=1, text="Be most kind.")
    table.do("Bob", "revise", proposal=1, text="Be kindest.")
    assert [unescape(post(table, each).text).replace("**", "").split("\n")[0] for each in (1, 2, 3, 4)] == [
        "Bob proposes a new rule (revision 3).",
        "Bob proposes to amend rule 50, “Tea”.",
        "Bob proposes to repeal rule 50, “Tea”.",
        "Bob proposes a change to the game.",
    ]
    first = post(table, 1)
    assert (first.title, first.thread, first.tone, first.result) == ("Proposal 1: Kindness", first.title, "open", "")
    assert (labels(first), first.file, first.with_proposals) == (["Yes", "No", "Abstain"], None, True)
    assert first.ping == (table.people["Ann"].user_id, table.people["Cleo"].user_id)
    assert ["Read it all" in labels(post(table, each)) for each in (2, 4)] == [False, True]
    table.vote(1, Ann="yes")
    table.do("Bob", "withdraw", proposal=4)
    table.wait_for_result(1)
    assert [(post(table, each).tone, post(table, each).tag) for each in (1, 2, 4)] == [
        *(("good", "Passed"), ("bad", "Defeated"), ("plain", "Withdrawn"))
    ]
    first = post(table, 1)
    assert (first.thread, first.ping, first.buttons) == ("Passed: Proposal 1: Kindness", (), ())
    assert first.result.startswith(f"**Passed** {stamp(table.now)}.\nYes (1): ")


def test_what_does_not_fit_a_post_is_cut_attached_and_on_the_page(table):
    table.apply('enact "Tea is served. ' + "Then we talk. " * 70 + 'The end." as rule 50')
    table.propose("Bob", "word " * 459 + "end", title="Fits")
    table.propose("Bob", "word " * 459 + "ends", title="Too long", effects="Ann gains 1 point")
    table.propose("Bob", rule=50, find="Tea", replace="**Coffee**")
    table.propose("Bob", "Short.")
    assert (post(table, 1).file, "Read it all" in labels(post(table, 1))) == (None, False)
    cut = post(table, 2)
    assert ("… The whole text is attached." in cut.text, "Read it all" in labels(cut)) == (True, True)
    assert cut.file == ("proposal-2.txt", "word " * 459 + "ends\n\nEffects:\nAnn gains 1 point")
    assert ("The end." in post(table, 3).text, "As it would read" in post(table, 3).text) == (False, False)
    assert "The end.\nAs it would read\n> Coffee is served." in table.do("Ann", "proposals", number=3)
    for name in table.roster():
        table.do(name, "vote", proposal=4, word="yes", comment="so " * 66)
    assert (post(table, 4).text[-2:], "Read it all" in labels(post(table, 4))) == (" …", True)


def test_a_page_has_the_authors_buttons_for_the_author_and_a_way_back_for_a_voter(table):
    table.vote(table.propose("Bob"), Cleo="no")
    offers = []
    for name in ("Ann", "Bob", "Cleo"):
        assert ("Your vote is No." in table.do(name, "proposals", number=1)) == (name == "Cleo")
        offers.append(table.labels[3:-1])
    assert offers == [[], ["Revise", "Withdraw", "Remind voters"], ["Take my vote back"]]
    assert table.do("Bob", "remind", proposal=1) == "Reminded 2 players."
    assert f"can go out {stamp(table.now + timedelta(hours=12))}" in table.refusal("Ann", "remind", proposal=1)
    table.vote(1, Ann="no", Dev="no")
    assert table.do("Bob", "remind", proposal=1) == "Every other active player has voted."


def test_the_list_has_the_open_proposals_and_then_fifteen_decided_ones_to_a_page(table):
    def listed(text):
        return [int(line.split()[0]) for line in text.split("\n") if line[:1].isdigit()]

    assert ("None is open." in table.do("Ann", "proposals"), "Decided" in table.do("Ann", "proposals")) == (True, False)
    for number in range(1, 18):
        table.propose("Bob", f"Rule {number}x.")
        if number < 16:
            table.do("Bob", "withdraw", proposal=number)
    assert (listed(table.do("Ann", "proposals")), "Older" in table.labels) == ([16, 17, *range(15, 0, -1)], False)
    table.do("Bob", "withdraw", proposal=16)
    page = table.do("Ann", "proposals")
    assert (listed(page), table.labels[:2]) == ([17, *range(16, 1, -1)], ["Older", "Open 17"])
    assert (page.startswith("Proposals: 1 open"), "by Bob, until <t:" in page) == (True, True)
    assert (listed(table.press("Ann", "Older")), table.labels[0]) == ([1], "Newest")


def test_a_vote_button_does_nothing_after_a_revision_or_for_another_proposal_of_that_number(table):
    table.propose("Bob", "Tea.")
    (yes, *_) = post(table, 1).buttons
    table.do("Bob", "revise", proposal=1, text="Coffee.")
    assert "was revised after that button was made" in table.refusal("Ann", "vote", **yes.args)
    assert "Coffee." in table.press("Ann", "Read it again")
    assert "an earlier proposal 1" in table.refusal("Ann", "vote", proposal=1, word="yes", made_for=1)
    assert table.do("Ann", "vote", proposal=1, word="yes") == "Your vote on proposal 1 is Yes."
    assert table.do("Ann", "vote", proposal=1, word="yes") == "Your vote on proposal 1 is already Yes."
    assert table.do("Ann", "vote", proposal=1, word="no") == "Your vote on proposal 1 is now No."


def test_a_result_shows_weights_and_the_votes_that_it_would_have_taken(table):
    table.apply("each player's vote weighs player's seat / 2; change voting.threshold to 2/3")
    table.vote(table.propose("Bob"), Ann="no", Bob="yes", Cleo="no", Dev="yes")
    table.vote(table.propose("Bob", "Two."), Ann="no", Cleo="yes")
    table.vote(table.propose("Bob", "Three."), Bob="no", Dev="yes")
    table.vote(table.propose("Bob", "Four."), Bob="abstain")
    table.wait_for_result(4)
    assert (
        "Yes (3): Bob and Dev ×2\nNo (2): Ann ×0.5 and Cleo ×1.5\n✗ 3 Yes of 5 votes; it takes at least 2/3, which is 4"
        in table.story
    )
    assert ("✓ 1.5 Yes of 2 votes; it takes at least 2/3 (" in table.story, "✓ 2 Yes of 3 votes" in table.story) == (
        True,
        True,
    )
    assert "✗ Nobody voted for or against" in table.story


def test_the_reminder_comes_a_day_before_the_end_and_the_timers_name_their_proposals(hats):
    def timers():
        return " ".join(hats.options("Ann", "admin.timer", "timer").values())

    assert "The weekly ballot closes: no proposals" in timers()
    hats.propose("Ann")
    assert "The weekly ballot closes: proposal 1" in timers()
    hats.propose("Bob")
    assert "The weekly ballot closes: proposals 1 and 2" in timers()
    hats.wait_for(4, 23, 58)
    assert "Yet to vote" not in hats.story
    hats.wait(minutes=1)
    assert hats.story.count("Yet to vote: Ann, Bob, Cleo and Dev.") == 2


def test_a_confirmation_counts_the_remarks_and_the_passages_that_it_has_no_room_for(table):
    table.apply('enact "Tea is served." as rule 50')
    repeal = "Repeal rule 50."
    assert "changes nothing: “I like it”." in table.do("Bob", "propose", text=f"{repeal}\n\nI like it.")
    remarks = "I like it.\n\nSo do you.\n\nWe all do.\n\nIt is good."
    assert "“I like it” and 3 more sentences." in table.do("Bob", "propose", text=f"{repeal}\n\n{remarks}")
    for missing, more in ((8, False), (11, True)):
        text = "\n\n".join([repeal, *(f"Repeal rule {900 + each}." for each in range(missing))])
        shown = table.do("Bob", "propose", text=text)
        assert (shown.count("Not placed: “"), "Not placed: 3 more passages." in shown) == (8, more)
    shown = table.do("Bob", "propose", text='Append "' + "More words. " * 300 + '" to rule 50.')
    assert ("… The whole difference is attached." in shown, table.last[0].file[0]) == (True, "difference.md")


def test_a_post_lists_eight_of_the_rules_that_have_moved_since_it_was_written(table):
    table.apply("; ".join(f'enact "Rule {each}x." as rule {each}' for each in range(50, 61)))
    table.propose("Bob", "See " + ", ".join(f"rule {each}" for each in range(50, 61)) + ".")
    table.apply("change rulebook.numbering to outline")
    text = post(table, 1).text
    assert (text.count(" is now "), " and 3 more." in text) == (8, True)


def test_a_message_becomes_a_draft_and_only_the_start_of_a_long_one_is_quoted(table):
    link = {"message": "https://discord.com/channels/1/2/3"}
    assert "no text to propose" in table.refusal("Bob", "draft_from_message", **link)
    assert table.do("Bob", "draft_from_message", **link, text="word " * 300).endswith("word …")
    assert table.do("Bob", "draft_from_message", **link, text="Tea.").endswith("draft. Nothing is posted yet.\n> Tea.")
    assert table.labels == ["Propose it", "Edit first", "Discard"]
    assert "Proposal 1 is posted" in table.press("Bob", "Propose it")
    with pytest.raises(Refused, match="Only its author"):
        table.do("Ann", "withdraw", proposal=1)


def test_a_cut_post_shows_the_start_and_the_list_opens_the_first_twenty(table):
    table.propose("Bob", "Start. " + "word " * 500 + "End.")
    assert ("Start." in post(table, 1).text, "End." in post(table, 1).text) == (True, False)
    for number in range(20):
        table.propose("Bob", f"Rule {number}x.")
    table.do("Ann", "proposals")
    assert [each for each in table.labels if each.startswith("Open")] == [f"Open {each}" for each in range(1, 21)]


def test_a_post_of_a_defined_kind_says_what_it_proposes_unless_that_is_only_a_change_of_state(table):
    table.apply('proposal "Plea"; end; enact "Tea." as rule 50; enact "Jam." as rule 51; transmute rule 51')
    for kind in ("state", "new rule", "transmute 50"):
        table.propose("Bob", "Please.", kind=f"Plea, {kind}")
    bylines = [table.do("Ann", "proposals", number=each).split("\n")[1] for each in (1, 2, 3)]
    assert [each[:45] for each in bylines] == [
        *("Plea by Bob.", "Plea by Bob, which proposes a new rule.", "Plea by Bob, which proposes to transmute rule")
    ]
    table.apply('enact "Pie." as rule 52; repeal rule 52')
    offered = []
    for number in (50, 51, 52):
        table.do("Ann", "rule", number=number)
        offered.append("Amend" in table.labels)
    assert offered == [True, False, False]


def test_a_decider_is_the_only_voter_and_needs_no_quorum(table):
    table.apply("proposals are decided by Cleo; change voting.quorum to 100%")
    table.propose("Bob")
    assert "Cleo decides this" in table.do("Ann", "proposals", number=1)
    assert "Cleo alone decides this" in table.refusal("Ann", "vote", proposal=1, word="yes")
    table.vote(1, Cleo="yes")
    assert (table.status(1), "Yes (1): Cleo\n✓ Cleo approves" in table.story) == ("passed", True)
    table.propose("Bob", "Two.")
    table.apply("set Cleo's inactive to yes")
    assert "so the others vote on it" in post(table, 2).text
