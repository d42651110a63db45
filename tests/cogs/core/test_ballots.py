import pytest

from bot.text.uploads import Upload

LONG = " ".join(f"Clause {number} stands." for number in range(600))


def result_of(table, ayes, nays):
    number, names = table.propose("Ann"), table.roster()
    table.vote(number, **dict.fromkeys(names[:ayes], "yes"), **dict.fromkeys(names[ayes : ayes + nays], "no"))
    table.wait_for_result(number)
    return table.status(number)


def test_a_rolling_vote_is_open_lasts_72_hours_and_takes_a_majority(table):
    number = table.propose("Ann", "Tea.", title="Tea time")
    table.vote(number, Ann="yes", Bob="yes", Cleo="no", Dev="abstain")
    assert "Yes (2): Ann and Bob" in table.do("Dev", "proposals", number=number)
    table.wait(hours=71, minutes=59)
    assert table.status(number) == "open"
    table.wait(minutes=1)
    assert "2 Yes of 3 votes; it takes more than 50%, which is 2 (rule 3)." in table.story
    assert table.rule(10) == "Tea."
    assert (result_of(table, 2, 2), result_of(table, 0, 0)) == ("defeated", "defeated")


def test_thresholds_and_quorums_are_exact(new_table):
    table = new_table("blank", ["Ann", *(f"Voter{number}" for number in range(24))])
    table.apply("repeal rule 5; change voting.threshold to 56%")
    assert (result_of(table, 14, 11), result_of(table, 13, 12)) == ("passed", "defeated")
    assert "14 Yes of 25 votes; it takes at least 56%, which is 14" in table.story
    table.apply("change voting.quorum to 56%")
    assert (result_of(table, 14, 0), result_of(table, 13, 0)) == ("passed", "defeated")


@pytest.mark.parametrize(
    ("change", "enough", "too_few"),
    [
        ("voting.threshold to 2/3", (2, 1), (2, 2)),
        ("voting.threshold to more than 2/3", (3, 1), (2, 1)),
        ("voting.threshold to unanimity", (2, 0), (3, 1)),
        ("voting.basis to active players", (3, 0), (2, 0)),
    ],
)
def test_the_threshold_is_the_players_to_change(table, change, enough, too_few):
    table.apply(f"repeal rule 5; change {change}")
    assert (result_of(table, *enough), result_of(table, *too_few)) == ("passed", "defeated")


def test_vote_words_finality_and_an_early_close_are_settings(table):
    number = table.propose("Ann")
    assert "say Yes, No or Abstain" in table.refusal("Bob", "vote", proposal=number, word="banana")
    table.apply('change voting.yes_word to "Huzzah"; change voting.changes to no; change voting.early_close to yes')
    table.vote(number, Ann="huzzah", Bob="yes", Cleo="no")
    assert "final" in table.refusal("Cleo", "vote", proposal=number, word="yes")
    table.vote(number, Dev="abstain")
    assert table.status(number) == "passed"
    assert "A vote is Huzzah or No" in table.rule(3)


def test_those_who_have_not_voted_are_reminded(table):
    table.vote(table.propose("Ann"), Bob="no")
    table.do("Ann", "remind", proposal=1)
    assert "from Cleo and Dev" in table.story
    assert "lately" in table.refusal("Bob", "remind", proposal=1)
    table.wait(hours=48)
    assert "Yet to vote: Ann, Cleo and Dev" in table.story


def test_revising_a_rolling_proposal_starts_its_vote_over(table):
    number = table.propose("Ann", "Tea.")
    table.wait(hours=71)
    table.do("Ann", "revise", proposal=number, find="tea", replace="Coffee")
    table.wait(hours=71)
    assert table.status(number) == "open"


def test_a_game_can_go_weekly_and_back(table):
    table.adopt(kind="state", effects="change voting.procedure to weekly")
    assert "that week's ballot" in table.rule(3)
    table.adopt(kind="state", effects="change voting.procedure to rolling")
    assert (table.now.weekday(), table.dump()["ballots"]) == (5, {})
    table.adopt()
    assert table.now.weekday() == 1


def test_repealing_the_voting_rule_falls_back_on_rolling_majority_votes(hats):
    hats.adopt(kind="repeal", rule=19)
    started = hats.now
    hats.adopt("We can still vote.")
    assert (hats.now - started).days == 3


@pytest.mark.parametrize(
    ("args", "cause"),
    [
        ({"kind": "amend"}, "Say which rule"),
        ({"kind": "amend", "rule": 99}, "no rule 99"),
        ({"kind": "abolish"}, "no kind of proposal"),
        ({"title": "x" * 101}, "at most 100 characters"),
        ({"effects": "change voting.period to soon"}, "column 25"),
        ({"effects": "x" * 20_001}, "at most 20,000"),
        ({"file": Upload("rule.pdf", 9, b"%PDF-1.7 ")}, "not plain text"),
        ({"find": "absent"}, "has no “absent”"),
    ],
)
def test_a_refused_proposal_is_kept_as_a_draft(table, args, cause):
    assert cause in table.do("Bob", "propose", text="Hard-won words.", **args)
    table.restart()
    assert "unposted draft" in table.do("Bob", "todo")
    (draft,) = table.dump()["drafts"].values()
    assert draft["text"] == "Hard-won words."
    assert table.press("Bob", "Edit").fields


def test_a_form_submitted_after_a_pause_began_is_kept(table):
    form = table.form("Bob", "propose")
    table.admin("pause")
    assert "paused" in table.submit("Bob", form, text="Hard-won words.")
    table.admin("resume")
    table.do("Bob", "todo")
    assert "is posted" in table.submit("Bob", table.press("Bob", "Edit"))
    assert table.dump()["drafts"] == {}


def test_a_rule_too_long_for_a_form_is_amended_by_find_and_replace(table):
    table.admin("enact", text=LONG)
    form = table.form("Bob", "propose", rule=10)
    assert [field.name for field in form.fields] == ["title", "find", "replace", "effects", "file"]
    assert "appears 600 times" in table.submit("Bob", form, find="stands", replace="falls")
    table.submit("Bob", table.press("Bob", "Edit"), find="Clause 599 stands", replace="Clause 599 falls")
    table.admin("force", proposal=1, result="pass")
    assert table.rule(10) == LONG.replace("599 stands", "599 falls")


def test_a_long_draft_keeps_its_text_through_the_edit_form(table):
    table.do("Bob", "propose", file=Upload("rule.txt", len(LONG), LONG.encode()), effects="nonsense")
    table.submit("Bob", table.press("Bob", "Edit"), effects="")
    table.submit("Bob", table.form("Bob", "revise", proposal=1), title="Renamed")
    table.admin("force", proposal=1, result="pass")
    assert table.rule(10) == LONG


def pass_all(table, *numbers):
    for number in numbers:
        table.vote(number, Ann="yes")
    table.wait(hours=72)


def test_two_amendments_to_different_words_are_both_kept(table):
    table.admin("enact", text="Tea is at four. Cake is free.")
    pass_all(
        table,
        *(
            table.propose("Bob", text, rule=10)
            for text in ("Tea is at five. Cake is free.", "Tea is at four. Cake is dear.")
        ),
    )
    assert table.rule(10) == "Tea is at five. Cake is dear."
    assert "amended by proposal 1. Both changes are kept" in table.story


def test_of_two_amendments_to_the_same_words_the_later_stands_and_the_admin_is_told(table):
    table.admin("enact", text="Tea is at four.")
    pass_all(table, *(table.propose("Bob", text, rule=10) for text in ("Tea is at five.", "Tea is at six.")))
    assert table.rule(10) == "Tea is at six."
    assert "five" in table.do("Bob", "rule", number=10)
    assert "changed the same words of rule 10" in table.do("Ann", "todo")


def test_amending_a_rule_that_is_gone_applies_nothing_until_an_admin_mends_it(table):
    repeal, amendment = (
        table.propose("Bob", kind="repeal", rule=9),
        table.propose("Cleo", "New words.", rule=9, effects="Cleo gains 1 point"),
    )
    pass_all(table, repeal, amendment)
    assert (table.status(amendment), table.has("Cleo", "points")) == ("passed", 0)
    assert "none of it could be applied. Rule 9 has been repealed." in table.story
    assert "New words." in table.do("Dev", "proposals", number=amendment).replace("~", "")
    table.apply("restore rule 9")
    table.admin("force", proposal=amendment, result="pass")
    assert (table.rule(9), table.has("Cleo", "points")) == ("New words.", 1)
    assert "applied" not in table.do("Ann", "todo")


def test_decay_and_interest_go_on_when_their_fractions_grow_too_fine(table):
    table.apply("change inactivity.period to 365 days")
    table.adopt(
        "Decay.",
        effects="the game has pot, starting at 1000\neach player has gold, starting at 100\nevery day\n"
        "set pot to pot * 9 / 10; Ann pays (Ann's gold / 7) gold to Bob; Cleo gains (Cleo's gold / 100) gold\nend",
    )
    for _ in range(40):
        table.wait(days=1)
    assert float(table.has("Cleo", "gold")) == pytest.approx(100 * 1.01**40)
    assert float(table.has("Ann", "gold") + table.has("Bob", "gold")) == pytest.approx(200, abs=1e-7)
    assert "now ≈13.3028 (was ≈14.7809)" in table.apply("set pot to pot * 9 / 10")


def test_rounding_never_takes_a_balance_below_a_floor_that_is_a_fraction(table):
    table.apply("each player has gold, starting at 1, never below 1/3; set Ann's gold to 1/3 + 1/9999999999971")
    table.apply("Ann loses 1/99999999999997 gold")
    assert table.has("Ann", "gold") * 3 == 1


def test_the_longest_exact_fraction_is_read_back_from_the_details_of_a_does(table):
    table.apply("each player has gold, starting at 1000000000000; Ann gains 1/999999999999989 gold")
    table.apply("""Ann does "give" with "Bob, gold, {Ann's gold}" """)
    assert table.has("Ann", "gold") == 0


async def test_a_failing_draft_or_revision_is_held_back_until_its_author_edits_or_confirms_it(server):
    await server.begin("blank")
    ann, failing = server.ann, "Ann gains 1 / Ann's points points"
    held = await ann.submit(await ann("propose"), title="Tea", text="Tea is at four.", effects=failing)
    assert held.text.startswith("Not posted: its effects would fail")
    form = await ann.click(held, "Edit")
    assert form.fields["effects"] == failing
    posted = await ann.submit(form, effects="Ann gains 1 point")
    assert "Proposal 1 is posted" in posted.text
    await server.bob.click(server.card("Proposal 1: Tea"), "Yes")

    held = await ann.submit(await ann.click(posted, "Revise"), effects=failing)
    assert "Nothing is posted yet" in held.text
    assert "Discarded" in (await ann.click(held, "Discard")).text
    assert await server.value("proposal 1's ayes") == "1"

    held = await ann("revise", proposal=1, effects=failing)
    held = await ann.submit(await ann.click(held, "Edit"), text="Tea is at five.")
    assert "Proposal 1 is revised" in (await ann.click(held, "Propose it as it is")).text
    assert await server.value("proposal 1's ayes") == "0"


def test_effects_that_fail_at_enactment_leave_the_vote_standing_and_nothing_half_done(table):
    table.apply("each player has coins, never below 0")
    effects = "Ann gains 5 points; change voting.period to 1 hour\nBob pays 3 coins to Cleo"
    assert "Nothing is posted yet" in table.do("Ann", "propose", text="A rule.", effects=effects)
    assert "would fail. Line 2" in table.press("Ann", "Propose it as it is")
    pass_all(table, 1)
    assert (table.status(1), table.has("Ann", "points"), table.book()[-1]) == ("passed", 0, 9)
    assert "72 hours" in table.rule(3)
    assert "Bob can't part with 3 coins" in table.do("Ann", "todo")


def test_a_change_of_state_in_prose_goes_on_the_admins_list(table):
    table.adopt("Everyone swaps seats.", kind="state")
    assert "an admin must carry it out" in table.do("Ann", "todo")
    table.admin("confirm", proposal=1)
    assert "Nothing waits" in table.do("Ann", "todo")


def test_a_find_and_replace_aimed_at_the_wrong_rule_can_be_put_right(table):
    table.do("Bob", "propose", rule=77, find="a simple", replace="Hard-won words.")
    assert "is posted" in table.submit("Bob", table.press("Bob", "Edit"), kind="amend 8", find="finally")
    assert "Hard-won words." in table.do("Bob", "proposals", number=1)


def test_a_revision_that_comes_too_late_can_go_on_the_next_ballot(hats):
    form = hats.form("Bob", "revise", proposal=hats.propose("Bob", "Tea."))
    hats.wait_for(3)
    assert "has passed" in hats.submit("Bob", form, text="Coffee.")
    assert "Proposal 2 is posted" in hats.press("Bob", "Post it as a new proposal")
