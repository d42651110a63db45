"""Tests the kinds of proposal and the fields that a game's rules define."""

import re

import pytest

from cogs.core.ballots import posts
from cogs.core.ballots.rules import find
from tests.harness.server import text_of
from tests.harness.site import write
from tests.harness.table import Refused, plain

CFJ = """
proposal "Call for Judgment"
  about: Settle a disagreement
  numbered: CFJ
  may change: nothing
  period: 1 day
  threshold: 2/3
  per player: 1
  only if player is not Dev, saying "Dev may not."
  when passed
    player gains proposal's ayes points
  end
end
"""
INDEX = 'field "index"; least: 1; most: 4; default: 1; end'
COAUTHORS = 'field "co-authors"; type: list of players; only if not (player is in proposal\'s coauthors); end'


def post_of(table, name):
    return table.look(lambda game: plain([posts.card(game, find(game, str(name)).id)]))


def call(table, who="Bob", text="Tea is a drink.", **more):
    return table.do(who, "propose", kind="call for judgment", text=text, **more)


def test_a_kind_has_its_own_numbers_procedure_and_consequence(table):
    table.apply(CFJ)
    table.propose("Ann")
    assert "CFJ 1 is posted" in call(table)
    assert table.propose("Ann") == 2
    assert "CFJ 1: Tea is a drink.\nCall for Judgment by Bob.\n> Tea is a drink." in post_of(table, "cfj 1")
    table.vote("CFJ 1", Ann="yes", Bob="yes", Cleo="no")
    table.wait(days=1)
    assert "CFJ 1 passes" in table.story
    assert "at least 2/3, which is 2 (rule 10)" in table.story
    assert "an admin must" not in table.story
    assert (table.status(1), table.has("Bob", "points"), table.book()[-1]) == ("open", 2, 10)
    assert table.ask("CFJ 1's passed and CFJ 1's number = 1 and CFJ 1's type = \"Call for Judgment\"")
    assert table.ask("proposal 1's open and proposal 1's type = \"ordinary\" and count(CFJs) = 1")
    assert "CFJ 2 is posted" in table.do("Bob", "propose", kind="CFJ", text="Repeal rule 2.")
    table.do("Bob", "withdraw", proposal="CFJ 2")
    assert "CFJ 1 passes" in table.do("Ann", "why", proposal="CFJ 1")
    assert "roposal -" not in table.story + table.do("Ann", "proposals")


def test_a_preview_and_the_site_call_it_by_its_own_number(table, tmp_path):
    table.apply(f"{CFJ}\n{INDEX}")
    call(table, fields="2")
    preview = table.do("Ann", "preview", proposal="CFJ 1")
    assert "Preview of CFJ 1" in preview
    assert "points" in preview
    pages = write(table, tmp_path / "site")
    assert "CFJ 1. Tea is a drink." in pages["proposals.html"].text
    assert "Index: 2" in pages["proposals/cfj-1.html"].text
    table.vote("CFJ 1", Ann="yes", Bob="yes")
    table.wait(days=1)
    write(table, tmp_path / "site")
    ledger = (tmp_path / "site/ledger.csv").read_text(encoding="utf-8")
    assert "CFJ 1" in ledger
    assert not re.search(r"(?i)(proposal|CFJ) -\d", ledger)
    assert not [path for path in (tmp_path / "site").rglob("*.*") if b"proposals/-" in path.read_bytes()]


def test_a_kinds_own_line_goes_before_a_formula_for_the_whole_game(table):
    table.apply(f"{CFJ}\nproposals pass if proposal's ayes >= 1\nvoting lasts 5 days")
    call(table)
    table.vote("CFJ 1", Ann="yes", Bob="no")
    table.wait(days=1)
    assert "CFJ 1 is defeated" in table.story


def test_a_bare_number_never_means_one_that_is_numbered_apart(table):
    table.apply(CFJ)
    call(table)
    assert "For CFJ 1, pick it" in table.refusal("Ann", "vote", proposal=1, word="yes")
    assert table.options("Ann", "vote", "proposal", "cfj") == {"-1": "CFJ 1: Tea is a drink."}
    table.wait(days=1)
    assert table.options("Ann", "vote", "proposal") == {}
    assert table.options("Ann", "proposals", "number", "CFJ 1") == {"-1": "CFJ 1: Tea is a drink."}


def test_a_kind_says_who_may_make_one_and_is_counted_apart(table):
    table.apply(f"change voting.per_player to 1\n{CFJ}")
    assert "Dev may not." in call(table, "Dev")
    table.propose("Bob")
    assert "is posted" in call(table)
    assert "only 1 proposal open at once, and made CFJ 1 (rule 10)" in call(table)
    assert "can't have effects" in call(table, "Cleo", effects="Cleo gains 9 points")
    assert "can't change the rules" in table.do("Cleo", "propose", kind="CFJ, repeal 2", text="Why not.")


def test_the_ordinary_block_governs_only_proposals_of_no_other_kind(table):
    table.apply(f'proposal "ordinary"; limit: 1 per day; end\n{CFJ}')
    table.propose("Bob")
    with pytest.raises(Refused, match="The limit is once in"):
        table.propose("Bob")
    assert "is posted" in call(table)


def test_a_kind_can_be_secret_and_have_a_batch_of_its_own(table):
    table.apply('proposal "Budget"; secret: yes; procedure: weekly; deadline: Friday 9:00; closes: Friday 12:00; end')
    first, second, other = (table.propose("Ann", kind=kind) for kind in ("budget", "budget", ""))
    table.vote(first, Bob="yes")
    assert "Votes are secret" in post_of(table, first)
    assert "Votes are secret" not in post_of(table, other)
    table.wait_for(4, 11, 59)
    assert [table.status(each) for each in (first, second, other)] == ["open", "open", "defeated"]
    table.wait(minutes=1)
    assert [table.status(each) for each in (first, second)] == ["passed", "defeated"]


def test_a_proposal_fails_if_its_kind_is_repealed_meanwhile(table):
    table.apply(CFJ)
    call(table)
    table.vote("CFJ 1", Ann="yes")
    table.apply("repeal rule 10")
    table.wait(days=1)
    assert "CFJ 1 is defeated" in table.story
    assert "No rule now defines the kind of proposal “Call for Judgment”" in table.story


def test_repealing_a_kind_does_not_free_what_its_proposals_left_waiting(table):
    table.apply('proposal "Plea"; may change: the game; end')
    later = "let target be rule 3; after 5 days; repeal target; end"
    table.vote(number := table.propose("Bob", kind="Plea", effects=later), Ann="yes")
    table.wait_for_result(number)
    table.apply("repeal rule 10")
    table.wait(days=5)
    assert 3 in table.book()
    assert "what proposal 1 left waiting can't change the rules" in table.story


def test_a_rule_from_a_repealed_kind_has_the_limits_of_an_ordinary_proposal(table):
    table.apply('proposal "Charter"; end')
    table.apply('proposal "ordinary"; which rules: rule is not rule 3; end')
    axe = 'action "Axe"; input: victim is a rule; when taken; repeal victim; end; end'
    table.vote(number := table.propose("Bob", kind="Charter", effects=axe), Ann="yes")
    table.wait_for_result(number)
    table.apply("repeal rule 10")
    assert "“ordinary” can't change rule 3" in table.refusal("Bob", "do", action="Axe", details="3")
    table.do("Bob", "do", action="Axe", details="8")
    assert (3 in table.book(), 8 in table.book()) == (True, False)


def test_a_kind_can_share_the_count_of_other_proposals_and_never_repeats_a_name(table):
    table.apply('proposal "Plea"; numbered: Plea; end')
    for _ in range(2):
        table.do("Bob", "propose", kind="Plea", text="Please.")
    table.apply("repeal rule 10")
    table.apply('proposal "Plea"; numbered: Plea; own count: no; end')
    assert "Plea 3 is posted" in table.do("Cleo", "propose", kind="Plea", text="Please.")
    assert table.propose("Dev") == 4
    assert "on Plea 3 is" in table.do("Ann", "vote", proposal=3, word="yes")


def test_a_preview_tries_a_kind_and_says_what_a_field_and_a_vote_would_be(table):
    number = table.propose("Ann", effects=f'{CFJ}\n{INDEX}\nvote "Meh"; counts as: nothing; end')
    tried, _, untried = table.do("Bob", "preview", proposal=number).partition("Not tried")
    for words in ("makes a proposal of the kind “Call for Judgment”", "CFJ 1 passes", "2/3"):
        assert words in tried
    for words in ("“index”", "Counts as: nothing"):
        assert words in untried


def test_a_veto_calls_it_by_its_own_number(new_table):
    table = new_table("hats")
    table.apply('proposal "Plea"; numbered: Plea; end; Bob gains 10 quatloos')
    table.do("Ann", "propose", kind="Plea", text="Tea is at four.")
    table.do("Bob", "veto", proposal="Plea 1")
    table.do("Cleo", "propose", kind="Plea", text="Tea is at four.")
    table.do("Bob", "veto.similar", proposal=table.propose("Dev", "Tea is at five."), vetoed="Plea 1")
    assert "Plea 2 repeats vetoed Plea 1" in table.story
    assert "too like vetoed Plea 1" in table.story


def test_a_revision_keeps_its_kind_and_history_cites_its_label(table):
    table.apply('proposal "Charter"; numbered: Act; end; proposal "Motion"; end')
    table.do("Ann", "propose", kind="charter", text="Tea is at three.")
    form = table.form("Ann", "revise", proposal="Act 1")
    assert "another kind" in table.submit("Ann", form, kind="Motion", text="Tea is at five.")
    assert "Act 1 is revised" in table.submit("Ann", form, text="Tea is at four.")
    table.vote("Act 1", Ann="yes")
    table.wait(days=3)
    assert "by Act 1, moved by" in table.do("Ann", "rule", number=11)
    assert "Tea" in table.do("Ann", "rules", as_of="Act 1")


def test_fields_are_typed_shown_and_read_by_effects(table):
    table.apply(f"{INDEX}\n{COAUTHORS}")
    number = table.propose("Ann", fields="index=2.5, co-authors=Bob, cleo")
    assert "Index: 2.5 · Co-authors: Bob and Cleo" in post_of(table, number)
    assert table.ask("proposal 1's index = 2.5 and Cleo is in proposal 1's coauthors")
    table.vote(number, Bob="yes")
    assert "cleared" in table.do("Ann", "revise", proposal=number, fields="index=3") + table.story
    assert table.ask("proposal 1's index = 3 and count(proposal 1's coauthors) = 2")
    assert table.ask(f"proposal {table.propose('Bob')}'s index") == 1


@pytest.mark.parametrize(
    ("typed", "problem"),
    [
        ("index=5", "must be a number, at least 1, at most 4"),
        ("index=high", "is not a number"),
        ("indx=2", "Did you mean index?"),
        ("2", "I don't know which field"),
        ("index=2 index=3", "given twice"),
        ("coauthors=Zed", "no player called"),
        ("co-authors: Ann and Bob", "does not allow that proposal"),
    ],
)
def test_a_bad_field_is_explained_and_the_draft_is_kept(table, typed, problem):
    table.apply(f"{INDEX}\n{COAUTHORS}")
    assert problem in table.do("Ann", "propose", text="Be kind.", fields=typed)
    assert "is posted" in table.submit("Ann", table.press("Ann", "Edit"), fields="index = 2\nco-authors = ")


def test_a_field_can_be_required_of_one_kind(table):
    table.apply(f'{CFJ}\nfield "topic"; for: Call for Judgment; choices: Rules, Play; required: yes; end')
    assert "needs its topic, which is Rules or Play" in call(table)
    assert "is posted" in call(table, fields="play")
    assert "Topic: Play" in post_of(table, "CFJ 1")
    assert "has no fields" in table.do("Ann", "propose", text="Be kind.", fields="topic=Play")


def test_effects_can_set_a_proposals_quorum(table):
    table.apply(
        'field "quorum"; type: whole number; default: 1; asked: no; end\n'
        "quorum is met if count(proposal's voters) >= proposal's quorum"
    )
    number = table.propose("Ann")
    assert "must be a whole number" in table.refusal(
        "Ann", "admin.apply", effects="set proposal 1's quorum to 1.5", reason="A"
    )
    table.apply("set proposal 1's quorum to 4")
    assert "Quorum: 4" in post_of(table, number)
    table.vote(number, Ann="yes", Bob="yes", Cleo="yes")
    table.wait_for_result(number)
    assert table.status(number) == "defeated"


@pytest.mark.parametrize(
    ("effects", "problem"),
    [
        ('proposal "Repeal"; end', "already says what a proposal does"),
        ('proposal "Plea"; period: soon; end', "not a length of time"),
        ('proposal "Plea"; numbered: Rule; end', "already"),
        ('proposal "Plea"; own count: no; end', "goes with a line"),
        ('field "title"; end', "already means something else"),
        ('field "index"; least: 2; default: 1; end', "at least 2"),
        ('field "ally"; type: player; most: 3; end', "Only a number has"),
        ('field "index"; for: Plea; end', "no kind of proposal called"),
        ('each player secretly has pin; proposal "Plea"; only if player\'s pin = 3; end', "is a secret"),
        ('proposal "Plea"; end; a proposal fails if proposal\'s kind = "Plea"', "write `type`"),
        ('proposal "Plea"; end; a proposal fails if proposal\'s type = "Plee"', "Did you mean plea?"),
        ("reject this proposal", "could never work"),
        ("if turn > 3; extend voting on this proposal by 1 day; end", "could never work"),
        ("when a player votes; adopt this proposal; end", "the proposal is called `proposal`"),
    ],
)
def test_a_definition_that_could_not_work_is_refused_when_it_is_proposed(table, effects, problem):
    reply = table.do("Ann", "propose", text="A rule.", effects=effects)
    assert problem in reply
    assert "Nothing was posted" in reply


async def test_kinds_fields_and_mending_work_through_discord(server):
    await server.begin("blank")
    rules = f"change voting.mending to 5; {INDEX}; {CFJ.strip().replace(chr(10), '; ')}"
    await server.ann.admin("apply", effects=rules)
    assert "Call for Judgment" in await server.bob.options("propose", "kind")
    form = await server.bob("propose", kind="Call for Judgment", fields="index=2")
    assert form.fields == {"title": "", "text": "", "fields": "2", "file": ""}
    posted = await server.bob.submit(form, text="Tea is a drnik.")
    await server.bob("propose", text="Be kind.", fields="index=3")
    (handle,) = await server.cleo.options("vote", "proposal", "CFJ")
    assert "on CFJ 1 is" in (await server.cleo("vote", proposal=handle, word="yes")).text
    await server.bob.submit(await server.bob.click(posted, "Mend a typo"), find="drnik", replace="drink")
    await server.bob("mend", proposal=1, find="kind", replace="kinder")
    await server.wait(minutes=1)
    call_post, post = (text_of(each) for each in server.posts() if each.thread)
    assert "CFJ 1: Tea is a drink.\nCall for Judgment by Bob.\nIndex: 2\n> Tea is a drink." in call_post.replace(
        "**", ""
    )
    assert "Index: 3\n> Be kinder." in post
