"""Tests queues, batches on several days, reopening, and mending typos."""

import pytest

from tests.cogs.core.test_kinds_of_proposal import post_of
from tests.harness.server import labels_of


def test_a_queue_resolves_proposals_oldest_first_and_a_kind_can_skip_it(table):
    table.apply("change voting.procedure to queue; change voting.early_close to yes")
    table.apply('proposal "Urgent"; procedure: rolling; end')
    first, second, third, urgent = (table.propose("Ann", kind=kind) for kind in ("", "", "", "urgent"))
    for number in (third, second, urgent):
        table.vote(number, Ann="yes", Bob="yes", Cleo="yes", Dev="yes")
    assert [table.status(each) for each in (first, second, third, urgent)] == ["open", "open", "open", "passed"]
    assert "waits in the queue" in post_of(table, second)
    assert "waits in the queue" not in post_of(table, first)
    table.do("Ann", "withdraw", proposal=first)
    table.wait(seconds=0)
    assert table.story.index("Proposal 2 passes") < table.story.index("Proposal 3 passes")


def test_a_proposal_whose_time_is_up_waits_for_an_older_one_that_was_extended(table):
    table.apply("change voting.procedure to queue")
    first, second = table.propose("Ann"), table.propose("Bob")
    table.admin("extend", proposal=first, by="30 minutes")
    table.wait(hours=72, minutes=29)
    assert table.status(second) == "open"
    table.wait(minutes=1)
    assert table.status(second) == "defeated"


def test_a_revision_goes_to_the_back_and_what_depends_on_it_blocks_nothing(table):
    table.apply("change voting.procedure to queue")
    first, second = table.propose("Ann"), table.propose("Bob", effects="only if proposal 1 passes")
    third = table.propose("Cleo")
    table.wait(hours=1)
    table.do("Ann", "revise", proposal=first, text="Be kind.")
    table.wait(hours=71)
    assert [table.status(each) for each in (first, second, third)] == ["open", "open", "defeated"]
    table.wait(hours=1)
    assert table.status(second) == "defeated"


def test_batches_can_close_on_several_days_a_week(table):
    table.apply(
        "change voting.procedure to weekly; change voting.deadline to Friday and Tuesday 18:00\n"
        "change voting.closes to Wednesday 18:00, Saturday 18:00"
    )
    assert "before Tuesday 18:00 or Friday 18:00" in table.rule(3)
    first = table.propose("Ann")
    table.wait_for(1, 19, 0)
    second = table.propose("Ann")
    table.wait_for(2, 18, 0)
    assert (table.status(first), table.status(second)) == ("defeated", "open")
    table.wait_for(5, 17, 59)
    assert table.status(second) == "open"
    table.wait(minutes=1)
    assert table.status(second) == "defeated"


def test_a_reopened_proposal_is_voted_on_afresh(table):
    number = table.propose("Ann", "Be kind.")
    table.vote(number, Ann="yes", Bob="no", Cleo="no")
    table.wait_for_result(number)
    later = table.propose("Bob")
    table.admin("force", proposal=number, result="reopen")
    table.restart()
    assert "It was defeated (1 Yes, 2 No), and has been reopened." in post_of(table, number)
    table.vote(number, Bob="yes")
    table.do("Bob", "withdraw", proposal=later)
    table.apply(f"reopen proposal {later}")
    table.wait(days=3)
    assert (table.status(number), table.status(later), table.rule(10)) == ("passed", "defeated", "Be kind.")


def test_a_passed_proposal_is_reopened_only_once_it_has_been_reversed(table):
    number = table.adopt("Be kind.")
    reopen = {"proposal": number, "result": "reopen", "reason": "A miscount"}
    assert "first make it fail" in table.refusal("Ann", "admin.force", **reopen)
    table.admin("force", proposal=number, result="fail")
    table.press("Ann", "Reverse")
    table.submit("Ann", table.press("Ann", "Reverse it"), reason="A miscount")
    table.do("Ann", "admin.force", **reopen)
    assert "still open" in table.refusal("Ann", "admin.force", **reopen)
    table.vote(number, Ann="yes")
    table.wait_for_result(number)
    assert table.rule(table.book()[-1]) == "Be kind."


async def test_a_reopened_proposals_post_gets_its_buttons_back(server):
    await server.begin("blank")
    await server.bob("propose", text="Tea is at four.")
    (post,) = (each for each in server.posts() if each.thread)
    await server.cleo.click(post, "No")
    await server.wait(days=3, minutes=1)
    await server.ann.admin("force", proposal=1, result="reopen")
    await server.wait(minutes=1)
    (post,) = (each for each in server.posts() if each.thread)
    assert "Yes" in labels_of(post)
    await server.cleo.click(post, "Yes")
    await server.wait(days=3)
    assert server.post("Proposal 1 passes")


def test_a_reopening_can_be_rewound(table):
    number = table.propose("Ann")
    table.vote(number, Bob="no")
    table.wait_for_result(number)
    entry, before = table.last_entry, table.dump()["votes"]
    table.admin("force", proposal=number, result="reopen")
    table.undo_after(entry)
    assert (table.status(number), table.dump()["votes"]) == ("defeated", before)


def test_a_typo_is_mended_without_losing_votes_and_voters_see_it(table):
    number = table.propose("Ann", "Tea is at fuor.")
    table.vote(number, Bob="yes")
    typo = {"proposal": number, "find": "fuor", "replace": "four"}
    assert "clears the votes" in table.refusal("Ann", "mend", **typo)
    table.apply("change voting.mending to 4; change voting.revisions to never")
    assert "Only its author" in table.refusal("Bob", "mend", **typo)
    table.do("Ann", "mend", **typo)
    assert "A typo was mended: “fuor” is now “four”." in post_of(table, number)
    assert "“fuor” is now “four”. Your vote stands." in table.do("Bob", "todo")
    table.wait_for_result(number)
    assert table.rule(10) == "Tea is at four."


@pytest.mark.parametrize(
    ("find", "replace", "problem"),
    [
        ("10", "70", "number is no typo"),
        ("gets", "gets no", "could reverse"),
        ("daily", "never at all", "may change 4 characters"),
        ("tea", "gin", "has no"),
    ],
)
def test_a_mend_can_not_change_what_was_voted_on(table, find, replace, problem):
    table.apply("change voting.mending to 4")
    number = table.propose("Ann", "Everyone gets 10 hugs daily.")
    assert problem in table.refusal("Ann", "mend", proposal=number, find=find, replace=replace)


def test_a_mend_can_change_spacing(table):
    table.apply("change voting.mending to 6")
    number = table.propose("Ann", "Tea is  grey. It is hot.", title="Tea is grey")
    table.do("Ann", "mend", proposal=number, find="is  grey", replace="is grey")
    assert "already spaced" in table.refusal("Ann", "mend", proposal=number, find="is  grey", replace="is grey")
    table.submit("Ann", table.form("Ann", "mend", proposal=number), find="grey. It", replace="grey.\n\nIt")
    assert "mended: the spacing of “grey. It” has changed." in post_of(table, number)
    table.vote(number, Bob="yes")
    table.wait_for_result(number)
    assert table.rule(10) == "Tea is grey.\n\nIt is hot."


def test_a_mended_list_of_changes_is_read_again(table):
    table.apply('change voting.mending to 6; enact "Tea." titled "Cats"; enact "Milk." titled "Hats"')
    table.do("Ann", "propose", title="More", text='Append "Be knid." to rule "Cats".')
    table.press("Ann", "Propose these changes")
    table.vote(1, Bob="yes")
    assert "what the proposal does" in table.refusal("Ann", "mend", proposal=1, find="Cats", replace="Hats")
    table.do("Ann", "mend", proposal=1, find="knid", replace="kind")
    table.wait_for_result(1)
    assert table.rule(10).endswith("Be kind.")
