"""Each limit on a proposal, a vote or a definition allows its last value and refuses the next, saying why."""

import pytest

from cogs.core.ballots import enactment, proposing, resolution
from cogs.core.ballots.drafts import drafts_of
from cogs.core.ballots.rules import numbered
from models import Ballot, Player, Rule, Vote
from tests.harness.table import Refused

pytestmark = [pytest.mark.sweep, pytest.mark.corners]


def fault(table, effects):
    return table.refusal("Ann", "admin.apply", effects=effects, reason="A test")


def test_a_proposal_that_says_nothing_or_changes_nothing_is_not_posted(table):
    table.apply('enact "Tea is served." as rule 50')
    for given, why in (
        ({"title": "Empty"}, "A proposal needs some text.\n"),
        ({"effects": "Ann gains 1 point"}, "For effects alone, make it a state change."),
        ({"kind": "state", "title": "Empty"}, "A proposal needs some text.\n"),
        ({"rule": 50, "text": "Tea is served."}, "leaves rule 50 as it is"),
        ({"rule": 50, "find": "Tea is served."}, "leaves rule 50 empty"),
        ({"rule": 50, "replace": "Coffee"}, "Say which words to find"),
        ({"kind": "enact", "rule": 50, "text": "Tea."}, "goes only with amend"),
        ({"kind": "repeal", "text": "Tea."}, "Say which rule to repeal"),
    ):
        assert why in table.do("Bob", "propose", **given), given
        assert table.labels == ["Edit", "Discard"]
    table.propose("Bob", "Tea.")
    assert "how proposal 1 already reads" in table.do("Bob", "revise", proposal=1, text="Tea.")
    assert table.labels == ["Edit", "Discard", "Post it as a new proposal"]
    for name in ("Ann", "Cleo"):
        assert "Only its author" in table.refusal(name, "revise", proposal=1, text="Jam.")
    table.apply("forbid when a player revises")
    assert "forbids" in table.do("Bob", "revise", proposal=1, text="Jam.")
    table.apply("change voting.revisions to never")
    assert "can't be revised in this game" in table.do("Bob", "revise", proposal=1, text="Jam.")


def test_a_player_keeps_their_25_latest_drafts_until_they_leave(table):
    def titles(name):
        def of(game):
            return drafts_of(game, next(each for each in game.state.all(Player) if each.name == name))

        return table.look(lambda game: [each.title for each in of(game)])

    for name in ("Ann", "Cleo"):
        table.do(name, "propose", title=name)
    for number in range(26):
        table.do("Bob", "propose", title=number)
    assert titles("Bob") == [str(number) for number in range(1, 26)]
    table.do("Bob", "leave", sure=True)
    assert [titles(name) for name in ("Ann", "Bob", "Cleo")] == [["Ann"], [], ["Cleo"]]


def test_the_open_proposals_are_limited_for_the_game_and_for_each_author(table, monkeypatch):
    monkeypatch.setattr(proposing, "MOST_OPEN", 5)
    for text in ("One.", "Two.", "Three."):
        table.propose("Bob", text)
    table.apply("change voting.per_player to 2")
    with pytest.raises(Refused, match="only 2 proposals open at once, and made proposal 3"):
        table.propose("Bob", "Four.")
    assert [table.propose("Ann"), table.propose("Cleo")] == [4, 5]
    with pytest.raises(Refused, match="at most 5 proposals open"):
        table.propose("Dev")


def test_a_title_left_out_is_the_start_of_the_text_or_names_the_rules(table):
    table.apply('enact "One." titled "Tea" as rule 50; enact "Two." titled "Jam" as rule 51')
    table.propose("Bob", "x" * 50)
    table.propose("Bob", "y" * 51)
    table.propose("Bob", kind="repeal", rule=50)
    table.do("Bob", "propose", text="Repeal rule 50.\n\nRepeal rule 51.")
    table.press("Bob", "Propose these changes")
    assert table.look(lambda game: [numbered(game, each).title for each in (1, 2, 3, 4)]) == [
        *("x" * 50, "y" * 49 + "…", "Repeal rule 50", "Changes to Tea and Jam")
    ]
    for text in ("Repeal rule 50.", 'Enact a new rule: "Pie is round."'):
        table.do("Bob", "propose", text=text)
        table.press("Bob", "Propose these changes")
    assert [table.ask(f"proposal {each}'s rule") is None for each in (3, 4, 5, 6)] == [False, True, False, True]


def test_mending_counts_characters_over_at_most_five_mends(table):
    table.apply("change voting.mending to 6")
    table.propose("Bob", "aa bb cc dd ee ff", title="Pairs")
    for name in ("Ann", "Cleo"):
        assert "Only its author" in table.refusal(name, "mend", proposal=1, find="aa", replace="ab")
    assert "changes nothing" in table.refusal("Bob", "mend", proposal=1, find="aa", replace="aa")
    table.vote(1, Ann="yes", Bob="yes", Cleo="yes")
    for pair in ("aa", "bb", "cc", "dd"):
        table.do("Bob", "mend", proposal=1, find=pair, replace=f"{pair[0]}x")
    assert ["typo was mended" in table.do(name, "me") for name in ("Ann", "Bob", "Cleo")] == [True, False, True]
    assert "that would make 7" in table.refusal("Bob", "mend", proposal=1, find="ee", replace="xxx")
    table.do("Bob", "mend", proposal=1, find="ee", replace="aa")
    assert "only 5 times" in table.refusal("Bob", "mend", proposal=1, find="ff", replace="fx")


def test_a_definition_of_a_vote_a_kind_or_a_field_that_could_not_work_is_refused(table):
    table.apply(f'vote "{"v" * 20}"; end')
    for effects, why in {
        f'vote "{"w" * 21}"; end': "at most 20 characters",
        'vote "Meh"; also called: aye; end': "no other vote can be called that",
        'vote "Meh"; counts as: no; fallback: yes; end': "but not both",
        'proposal "Plea"; numbered: P1; end': "2 to 20 letters",
        'field "pal"; type: player; default: Ann; end': "can have a `default:`",
        'field "pal"; type: player; least: 1; end': "Only a number has",
        'field "size"; type: number; choices: 1, 2; end': "only text has",
        "; ".join(f'field "{letter}x"; end' for letter in "abcdefghijk"): "at most 10 fields",
        "each player's vote weighs proposal's ayes": "can't depend on the votes",
    }.items():
        assert why in fault(table, effects), effects
    table.apply("; ".join(f'field "{letter}x"; end' for letter in "abcdefghij"))
    table.apply('vote "Meh"; counts as: no; end; proposal "Plea"; numbered: plea; end')
    assert "Plea 1 is posted" in table.do("Bob", "propose", kind="plea", text="Please.")


def test_a_field_takes_the_values_from_its_least_to_its_most_and_the_form_says_so(table):
    table.apply('field "size"; type: whole number; least: 2; most: 4; default: 3; end')
    field = next(each for each in table.form("Bob", "propose", title="T").fields if each.name == "fields")
    assert (field.label, field.value, field.hint) == ("Size", "3", "size: a whole number, at least 2, at most 4")
    for size in (1, 5):
        assert "must be a whole number" in table.do("Bob", "propose", text="Tea.", fields=size)
    assert [table.propose("Bob", "Tea.", fields=size) for size in (2, 4)] == [1, 2]
    assert "must be a whole number" in fault(table, "set proposal 1's size to 2.5")
    table.apply('field "size note"; end; field "pal"; type: player; end')
    table.propose("Bob", "Tea.", fields="size note: big; size=4")
    assert "Size: 4 · Size note: big\n" in table.do("Ann", "proposals", number=3)
    field = next(each for each in table.form("Bob", "revise", proposal=3).fields if each.name == "fields")
    assert (field.value, field.kind) == ("size = 4\nsize note = big\npal = ", "paragraph")
    assert "at most 100" in fault(table, f'set proposal 3\'s size note to "{"x" * 101}"')


def test_a_vote_has_at_most_five_alternatives_and_each_must_be_able_to_count(table):
    table.apply('vote "Maybe"; asks for: a condition; end; vote "Endorse"; asks for: a player; end')
    table.propose("Bob")

    def chain(length):
        return ", otherwise ".join([*(f"yes if Ann's seat = {each + 2}" for each in range(length - 1)), "no"])

    for word, example in (("Endorse", "`Endorse Ann`"), ("Maybe", "`yes if Ann is in")):
        assert example in table.refusal("Ann", "vote", proposal=1, word=word)
    assert "it counts as No" in table.do("Ann", "vote", proposal=1, word=chain(5))
    assert "at most 5 alternatives" in table.refusal("Ann", "vote", proposal=1, word=chain(6))
    for word in ("banana if yes", "endorse if yes"):
        assert "not a vote that can have a condition" in table.refusal("Ann", "vote", proposal=1, word=word)
    assert "it counts as Yes" in table.do("Ann", "vote", proposal=1, word="yes unless Ann's seat = 2, otherwise no")
    table.do("Ann", "vote", proposal=1, word="no if no, otherwise endorse Bob, otherwise yes")
    assert "Nothing after “endorse Bob”" in table.refusal(
        "Ann", "vote", proposal=1, word="no if no, otherwise endorse Bob, otherwise yes if yes, otherwise no"
    )
    warned = [
        "follows itself" in table.do("Bob", "vote", proposal=1, word=f"endorse {name}") for name in table.roster()
    ]
    assert warned == [False, True, False, False]
    assert list(table.options("Bob", "vote", "word")) == [
        *("Yes", "No", "Abstain", "Maybe", "Endorse", "Endorse Ann", "Endorse Cleo", "Endorse Dev")
    ]


def test_a_vote_ends_at_most_a_year_away(table):
    table.propose("Bob")
    table.apply("extend voting on proposal 1 by 362 days")
    assert "at most a year" in fault(table, "extend voting on proposal 1 by 1 hour")
    table.apply("voting lasts 400 days")
    table.propose("Bob", "Two.")
    ends = [table.do("Ann", "proposals", number=each).partition("Voting ends")[2] for each in (1, 2)]
    assert ends[0] == ends[1]


def test_rules_read_a_proposals_age_voters_comments_and_fate(table):
    table.apply(
        'when a player proposes; announce "{player} made one."; end; when a ballot closes; announce "Closed."; end;'
        'when a proposal is withdrawn; announce "{proposer} gave up."; end'
    )
    began, before = table.ask("turn began"), table.story
    for name in ("Bob", "Cleo", "Dev"):
        table.propose(name, f"{name} is right.")
    table.do("Bob", "revise", proposal=1, text="Bob is quite right.")
    table.vote(1, Ann="yes", Dev="abstain")
    table.do("Bob", "vote", proposal=1, word="yes", comment="Obviously")
    table.do("Cleo", "withdraw", proposal=2)
    table.do("Dev", "leave", sure=True)
    table.wait(hours=5)
    assert [table.story.removeprefix(before).count(each) for each in ("made one.", "gave up.")] == [3, 1]
    assert table.ask("proposal 1's age = 5 hours and proposal 1's passing and proposal 1's settled")
    assert [each.name for each in table.ask("proposal 1's silent players")] == ["Cleo"]
    assert table.ask("proposal 1's signed comments") == ["Bob: Obviously"]
    assert [table.ask(f"proposal {each}'s withdrawn") for each in (1, 2, 3)] == [False, True, False]
    assert "Only a vote can kill" in fault(table, "set proposal 1's killed to yes")
    assert "has left the game" in fault(table, "reopen proposal 3")
    table.wait_for_result(1)
    assert table.ask("proposal 1's decided = now and turn began = now and proposal 1's passing")
    assert not table.ask("proposal 2's decided = now or proposal 2's passing")
    assert table.story.removeprefix(before).count("Closed.") == 1
    assert table.ask("turn began") > began
    assert [len(table.ask(f"{name}'s decided proposals")) for name in ("Ann", "Bob", "Cleo")] == [0, 1, 0]


def test_a_reopened_proposal_keeps_its_history_and_only_its_own_votes_are_cleared(table):
    for name in ("Ann", "Bob", "Cleo"):
        table.vote(table.propose(name, f"{name} is right."), Dev="no")
    table.apply("reject proposal 2")
    for revision in (1, 2):
        table.apply("reopen proposal 2")
        page = table.do("Ann", "proposals", number=2)
        assert (f"(revision {revision})" in page, page.count("has been reopened")) == (True, revision)
        table.do("Bob", "withdraw", proposal=2)
    assert ["No (1): Dev" in table.do("Ann", "proposals", number=each) for each in (1, 2, 3)] == [True, False, True]


def test_each_invariant_notices_its_own_kind_of_damage(hats):
    hats.vote(hats.propose("Ann"), Bob="yeah")
    for words, damage in {
        "will never close": lambda game: game.library.timers["ballots.weekly_end"].cancel(
            game, game.state.all(Ballot)[0]
        ),
        "without its proposal": lambda game: setattr(game.state.all(Vote)[0], "proposal_id", 999_999),
        "no weekly ballot": lambda game: setattr(game.state.all(Ballot)[0], "collecting", False),
    }.items():
        assert words in " ".join(hats.breaches(damage)), words


def test_only_the_first_warnings_are_listed_and_the_rest_are_counted(table):
    table.apply("each player has gems, never below 0")
    table.do("Bob", "propose", kind="state", effects="; ".join(["Ann gains 1 / Ann's gems points"] * 5))
    table.press("Bob", "Propose it as it is")
    assert table.last[0].text.count("its effects would fail") == 3
    assert table.do("Ann", "proposals", number=1).count("this would have failed") == 2


def test_a_big_book_limits_how_many_changes_a_proposal_may_make(table, monkeypatch):
    table.apply("; ".join(f'enact "Rule {each}x." as rule {each}' for each in range(50, 73)))
    rules = table.look(lambda game: len(game.state.all(Rule)))
    monkeypatch.setattr(enactment, "_MOST_WORK", 22 * rules + 5)
    for last, refused in ((71, False), (72, True)):
        reply = table.do("Bob", "propose", text="\n\n".join(f"Repeal rule {each}." for each in range(50, last + 1)))
        assert ("at most 22 changes" in reply) == refused


def test_a_voters_condition_has_300_steps_and_5_more_for_each_player(table, monkeypatch):
    budgets, evaluate = set(), resolution.isolation.evaluate_apart

    def watched(game, condition, variables, steps):
        budgets.add(steps)
        return evaluate(game, condition, variables, steps)

    monkeypatch.setattr(resolution.isolation, "evaluate_apart", watched)
    table.apply('vote "Maybe"; asks for: a condition; end')
    table.vote(table.propose("Bob"), Ann="yes if Ann's seat = 1")
    assert budgets == {320}
