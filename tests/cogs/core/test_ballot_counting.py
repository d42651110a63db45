"""How a vote is read, what it counts as, what the result says of it, and when its post is redrawn."""

from collections import Counter

import pytest

from bot.effects.run import scripts
from bot.service import read_only
from cogs.core.ballots import posts
from cogs.core.ballots.rules import numbered
from tests.cogs.test_random_players import samples
from tests.harness.table import FOUR

pytestmark = [pytest.mark.sweep, pytest.mark.corners]

ENDORSE = 'vote "Endorse"; asks for: a player; end'
MAYBE = 'vote "Maybe"; asks for: a condition; end'


@pytest.fixture
def table(old_table):
    return old_table("blank")


def cast(table, who, word, number=1, **more):
    return table.do(who, "vote", proposal=number, word=word, **more)


def result(table, number=1):
    table.wait_for_result(number)
    return table.look(lambda game: numbered(game, number).result).replace("**", "").replace("\\", "").split("\n")


def sides(table, number=1):
    values = (table.ask(f"proposal {number}'s {each}") for each in ("yes voters", "no voters", "abstainers"))
    return [" ".join(player.name for player in each) for each in values]


def test_a_result_lists_each_side_the_comments_and_the_silent_and_cites_the_rule_for_each_figure(table):
    table.do("Eve", "join")
    table.apply('change voting.other_words to yes; proposal "Plea"; quorum: 70%; end')
    table.propose("Bob", kind="Plea")
    table.vote(1, Ann="yes", Bob="Banana", Cleo="abstain")
    cast(table, "Dev", "yes", comment="x" * 200)
    assert result(table) == [
        *("Yes (2): Ann and Dev", "“banana” (1): Bob", "Abstain (1): Cleo", f"Dev: “{'x' * 200}”", "Silent: Eve"),
        "✓ 2 Yes of 3 votes; it takes more than 50%, which is 2 (rule 3).",
        "✓ 4 of 5 active players took part; quorum is 4 (rule 10).",
    ]
    assert "2 Yes, 0 No, 1 “banana”, 1 Abstain" in table.do("Ann", "proposals")
    totals = [table.ask(f"proposal 1's {each}") for each in ("ayes", "nays", "abstentions", "ballots")]
    assert (totals, sides(table), table.ask("count(proposal 1's voters)")) == ([2, 0, 1, 3], ["Ann Dev", "", "Cleo"], 4)
    table.do("Dev", "leave", sure=True)
    assert (sides(table)[0], table.ask("proposal 1's ayes"), table.ask("proposal 1's commenters")) == ("Ann", 2, [])


def test_a_plurality_must_beat_the_strongest_other_word(table):
    table.apply("change voting.other_words to yes; change voting.threshold to plurality")
    for votes in ("yes yes pie no", "yes pie pie no", "yes yes no no", "yes abstain abstain abstain"):
        table.vote(table.propose("Bob"), **dict(zip(FOUR, votes.split(), strict=True)))
    assert [result(table, each)[-1] for each in (1, 2, 3, 4)] == [
        *("✓ 2 Yes is more than 1 No (rule 3).", "✗ 1 Yes is not more than 2 “pie” (rule 3)."),
        *("✗ 2 Yes is not more than 2 No (rule 3).", "✓ 1 Yes is more than 0 No (rule 3)."),
    ]


def test_the_votes_needed_are_stated_only_in_whole_numbers_and_a_sliver_in_favour_counts(table):
    table.apply("each player's vote weighs if(player is Ann, 1/2, if(player is Bob, 1/2, if(player is Cleo, 1/4, 7)))")
    for votes in ({"Ann": "yes"}, {"Dev": "yes", "Ann": "no"}, {"Ann": "yes", "Bob": "no"}, {"Ann": "no", "Bob": "no"}):
        table.vote(table.propose("Bob"), **votes)
    assert [result(table, each)[-1].partition(" (rule")[0] for each in (1, 2, 3, 4)] == [
        *("✓ 0.5 Yes of 0.5 votes; it takes more than 50%", "✓ 7 Yes of 7.5 votes; it takes more than 50%"),
        *("✗ 0.5 Yes of 1 vote; it takes more than 50%", "✗ 0 Yes of 1 vote; it takes more than 50%, which is 1"),
    ]


def test_an_inactive_player_is_in_neither_the_electorate_nor_the_quorum_and_gets_no_default(table):
    table.apply("change voting.basis to active players; change voting.quorum to 50%; silent players vote no")
    table.vote(table.propose("Bob"), Ann="yes", Cleo="yes")
    table.apply("set Cleo's inactive to yes; set Dev's inactive to yes")
    assert result(table) == [
        *("Yes (2): Ann and Cleo", "No (1): Bob (by default)", "Silent: Dev"),
        "✓ 2 Yes of 3 votes; it takes more than 50%, which is 2 (rule 3).",
        "✓ 2 of 2 active players took part; quorum is 1 (rule 4).",
    ]


def test_with_nobody_active_one_humans_vote_makes_a_quorum(table):
    table.apply("change voting.quorum to 50%")
    table.vote(table.propose("Bob"), Ann="yes")
    table.propose("Bob")
    table.apply("for each p in players; set p's inactive to yes; end")
    assert [result(table, each)[-1].partition(" (rule")[0] for each in (1, 2)] == [
        *("✓ 0 of 0 active players took part; quorum is 0", "✗ 0 of 0 active players took part; quorum is 1")
    ]
    assert "each counts as 1" not in table.story


def test_the_black_hat_is_mentioned_only_where_it_makes_up_a_quorum(hats):
    hats.apply("Ann gains 1 black hat; change voting.quorum to 50%")
    for author, voters in (("Ann", FOUR[:1]), ("Bob", FOUR[:2]), ("Cleo", FOUR[:3])):
        hats.vote(hats.propose(author, f"{author} is right."), **dict.fromkeys(voters, "yes"))
    lines = [result(hats, each)[-1] for each in (1, 2, 3)]
    assert [(each[0], "Black Hat" in each) for each in lines] == [("✓", True), ("✓", False), ("✓", False)]


def test_a_players_own_default_goes_before_the_price_of_silence_and_a_proxy_before_both(table):
    table.do("Eve", "join")
    table.apply(
        "a silent player votes yes if player is Bob or player is Eve; a silent player votes no if player is not Dev;"
        "silent players vote yes; a silent player votes as if(player is Eve, Ann, player)"
    )
    table.propose("Bob")
    # Eve's proxy, Ann, votes no by default, and that goes before Eve's own default.
    assert sides(table) == ["Bob Dev", "Ann Cleo Eve", ""]
    table.vote(1, Ann="abstain")
    assert sides(table) == ["Bob Dev", "Cleo", "Ann Eve"]


def test_a_default_reads_only_cast_votes_and_a_condition_reads_defaults_but_no_other_condition(table):
    table.do("Eve", "join")
    table.apply(f"{MAYBE}; a silent player votes yes if player is not Eve and proposal's ayes = 1")
    table.vote(table.propose("Bob"), Ann="yes")
    table.vote(1, Bob="yes if proposal's ayes = 2, otherwise no", Cleo="no if proposal's ballots = 2, otherwise yes")
    assert sides(table) == ["Ann Bob Dev", "Cleo", ""]
    assert table.ask("count(proposal 1's silent players) = 1")


def test_an_option_counts_as_its_lines_say_and_as_nothing_where_nobody_may_abstain(table):
    table.do("Eve", "join")
    table.apply(
        'vote "Meh"; also called: so so, whatever,; end; vote "Pass"; counts as: nothing; end;'
        "vote \"Herd\"; yes if: proposal's ayes > 0; no if: proposal's nays > 0; end;"
        'vote "Yes"; no if: player is Eve; end'
    )
    table.propose("Bob")
    receipts = [
        cast(table, who, word)
        for who, word in (("Ann", "So So"), ("Bob", "pass"), ("Cleo", "herd"), ("Dev", "no"), ("Eve", "yes"))
    ]
    assert [each.removeprefix("Your vote on proposal 1 is ") for each in receipts] == [
        *("Meh. It counts neither for nor against.", "Pass. As things stand, it counts as no vote."),
        *("Herd. As things stand, it counts as Abstain.", "No.", "Yes."),
    ]
    assert sides(table) == ["", "Cleo Dev Eve", "Ann"]
    table.apply("change voting.abstentions to no")
    assert sides(table) == ["", "Cleo Dev Eve", ""]
    assert "say Yes, No, Meh, Pass or Herd" in table.refusal("Ann", "vote", proposal=1, word="abstain")


def test_a_vote_follows_only_a_player_who_has_a_vote_and_otherwise_its_last_alternative(table):
    table.apply(f'{ENDORSE}; {MAYBE}; vote "Defer"; follows: Dev; fallback: no; end')
    table.vote(table.propose("Bob"), Dev="yes", Ann="defer", Bob="endorse Dev if yes, otherwise no")
    table.vote(1, Cleo="no if no, otherwise endorse Dev, otherwise no")
    assert sides(table) == ["Dev Ann Bob Cleo", "", ""]
    table.apply("a player may vote if player is not Dev")
    assert sides(table) == ["", "Ann Cleo", "Bob"]
    cast(table, "Ann", "yes if no")
    assert sides(table) == ["", "Cleo", "Bob Ann"]


def test_a_vote_is_read_whatever_its_spelling_and_said_back_in_the_games_words(table):
    table.do("What if Not", "join")
    table.apply(f'{ENDORSE}; {MAYBE}; vote "Endorse hard"; also called: second; asks for: a player; end')
    table.propose("Bob")
    for typed, said in {
        "endorse: Cleo": "Endorse Cleo",
        "Endorse hard Cleo": "Endorse hard Cleo",
        "second What if Not": "Endorse hard What if Not",
        "Maybe: yea IF turn < 7; else nay.": "Yes if “turn < 7”, otherwise No",
        "no, unless turn > 7": "No if “not (turn > 7)”",
    }.items():
        assert f" {said}. As things stand" in cast(table, "Ann", typed), typed
    assert "already No if" in cast(table, "Ann", "no unless turn > 7")
    assert "Yes if “turn < 7”" in cast(table, "Bob", "maybe", detail="yes if turn < 7")
    assert "Endorse Dev" in cast(table, "Bob", "endorse", detail="Dev")
    longest = f'yes if length("{"x" * 379}") > 1'
    assert longest.removeprefix("yes if ") in cast(table, "Cleo", longest)
    assert "at most 400" in table.refusal("Cleo", "vote", proposal=1, word=f"x{longest}")
    nonsense = "it rains " * 30
    assert f"condition “{nonsense[:199].rstrip()}…”." in table.refusal(
        "Cleo", "vote", proposal=1, word=f"no if {nonsense}"
    )
    assert "say Yes, No, Abstain, Endorse and a name, Maybe, as in `yes if Ann" in table.refusal(
        "Cleo", "vote", proposal=1, word="maybe so"
    )


def test_a_fallback_needs_no_option_for_conditions_but_a_condition_does(table):
    table.apply(f'{ENDORSE}; vote "Meh"; end; change voting.other_words to yes')
    table.propose("Bob")
    assert "is “meh, otherwise no”." in cast(table, "Ann", "meh, otherwise no")
    assert "is “yes, otherwise no”." in cast(table, "Bob", "yes, otherwise no")
    assert "is “yes if so”." in cast(table, "Cleo", "yes if so")
    assert "is Endorse Ann, otherwise Abstain." in cast(table, "Dev", "endorse Ann, otherwise abstain")
    for word in ("pie", "endorse"):
        refusal = table.refusal("Dev", "vote", proposal=1, word=f"endorse Ann, otherwise {word}")
        assert f"“{word}” is not a vote that can have a condition" in refusal


def test_a_kind_may_allow_votes_that_the_game_does_not_and_suggests_its_own(table):
    table.apply('change voting.abstentions to no; proposal "Plea"; abstentions: yes; other words: yes; end')
    for kind in ("", "Plea", ""):
        table.propose("Bob", kind=kind)
    assert "is “pie”" in cast(table, "Ann", "pie", 2)
    assert "say Yes or No" in table.refusal("Ann", "vote", proposal=1, word="pie")
    asking = table.store, table.place, table.person("Ann"), table.now, "vote", "word", ""
    assert [len(read_only.suggest(*asking, {"proposal": str(each)})) for each in (1, 2, 3)] == [2, 3, 2]
    table.do("Bob", "withdraw", proposal=2)
    assert "say Yes or No" in table.refusal("Ann", "vote", proposal=1, word="pie")


def test_an_option_cannot_take_a_name_that_a_vote_already_has(new_table):
    table = new_table("nomopoly", FOUR[:2])
    table.apply('change voting.yes_word to "Huzzah"')
    for effects, why in {
        'vote "Huzzah"; end': 'write `vote "Yes"`',
        'vote "Meh"; also called: so so, huzzah; end': "“huzzah” is a standard vote",
        'vote "Gamble"; end': "is already a vote",
    }.items():
        assert why in table.bad(effects)
    table.apply(f'{MAYBE}; vote "Meh"; also called: hmm; fallback: no; end; vote "Hmm"; counts as: yes; end')
    table.propose("Bob")
    assert "is Hmm." in cast(table, "Ann", "hmm")
    assert "not a vote that can have a condition" in table.refusal("Ann", "vote", proposal=1, word="gamble if yes")


def test_each_killer_is_recorded_once_and_a_secret_one_is_hidden_from_a_trial(table):
    table.apply('vote "Veto"; counts as: no; kills: player is not Ann; end; proposal "Plea"; secret: yes; end')
    for kind in ("", "Plea"):
        table.propose("Bob", kind=kind)
    assert "kills" not in cast(table, "Ann", "veto")
    table.vote(1, Cleo="veto", Dev="veto")
    table.vote(1, Cleo="yes")
    assert cast(table, "Cleo", "veto").endswith(
        "is now Veto. That kills it, whatever you or the others vote from now on."
    )
    assert table.do("Ann", "proposals", number=1).count("vote killed it (rule 10)") == 2
    table.do("Dev", "leave", sure=True)
    assert [each.name for each in table.ask("proposal 1's killers")] == ["Cleo"]
    table.do("Bob", "withdraw", proposal=1)
    assert table.ask("proposal 1's killed and proposal 1's settled and not proposal 1's passing")
    assert cast(table, "Cleo", "veto", 2).endswith("It stays secret until voting ends.")
    assert "killed it" not in table.do("Ann", "proposals", number=2)
    table.do("Bob", "withdraw", proposal=2)
    assert "are secret, and have not been counted" in table.refusal("Ann", "ask", question="proposal 2's ayes")


def test_a_standard_votes_block_runs_and_a_made_up_word_runs_none(table):
    table.apply("change voting.other_words to yes")
    table.vote(table.propose("Bob"), Ann="cheer", Bob="no", Cleo="yes")
    table.apply(
        'vote "Cheer"; when counted; player gains 7 points; end; end; vote "Yes"; end;'
        'vote "No"; when counted; player gains 13 points; end; end'
    )
    table.vote(1, Dev="cheer")
    table.wait_for_result(1)
    assert table.everyones("points") == [0, 13, 0, 7]


def test_the_same_vote_with_a_new_comment_replaces_the_old_and_only_open_votes_are_logged(table):
    table.apply('proposal "Plea"; secret: yes; early close: yes; end; vote "Swear"; counts as: yes; final: yes; end')
    for kind in ("", "Plea"):
        table.propose("Bob", kind=kind)
    receipts = [
        cast(table, "Ann", "no", **more) for more in ({"comment": "Ugh"}, {"comment": "Ugh"}, {}, {"comment": "Bah"})
    ]
    assert [each.removeprefix("Your vote on proposal 1 is ") for each in receipts] == [
        *("No.", "already No.", "already No.", "now No.")
    ]
    before = table.story
    for number in (1, 2):
        cast(table, "Cleo", "yes", number)
        assert table.do("Cleo", "unvote", proposal=number) == f"Your vote on proposal {number} is taken back."
        assert table.labels[:4] == ["Yes", "No", "Abstain", "Swear"]
    assert table.story == f"{before}\nCleo votes Yes on proposal 1.\nCleo takes back their vote on proposal 1."
    assert cast(table, "Dev", "swear", 2) == "Your vote on proposal 2 is Swear. It stays secret until voting ends."
    assert table.refusal("Dev", "unvote", proposal=2) == "You have already voted, and that vote is final."
    table.vote(2, Ann="yes", Bob="yes")
    assert cast(table, "Cleo", "yes", 2) == "Your vote on proposal 2 is Yes."


def test_taking_a_vote_back_can_end_the_vote_and_then_offers_no_buttons(table):
    table.apply("voting closes early if proposal's ayes > proposal's nays")
    table.vote(table.propose("Bob"), Ann="no", Bob="yes")
    table.do("Ann", "unvote", proposal=1)
    assert (table.status(1), "Yes" in table.labels) == ("passed", False)


def test_a_rule_about_turnout_ends_a_vote_only_by_its_own_count(table):
    table.apply("silent players vote no; voting closes early if proposal's nays > 7")
    table.apply("voting closes early if count(proposal's voters) >= 3")
    table.apply("voting closes early if count(proposal's voters) = 1")
    table.vote(table.propose("Bob"), Ann="yes", Bob="abstain")
    assert table.status(1) == "open"
    table.vote(1, Cleo="yes")
    assert table.status(1) == "passed"


def test_a_decider_who_abstains_has_not_decided(table):
    table.apply("proposals are decided by Dev; change voting.early_close to yes")
    table.vote(table.propose("Bob"), Dev="abstain")
    assert table.status(1) == "open"


def test_closing_a_vote_needs_one_rule_to_allow_it_and_none_to_hold_it_open(table):
    table.vote(table.propose("Bob"), Ann="yes")
    table.do("Ann", "proposals", number=1)
    assert "Close the vote" not in table.labels
    table.apply("a player may close a vote if player is Cleo")
    table.apply("a player may close a vote if player is Dev; voting stays open if proposal's ayes < 2")
    refusal = table.refusal("Ann", "close", proposal=1)
    assert ("(rule 10)." in refusal, refusal.endswith("(rule 11).")) == (True, True)
    assert "ayes" in table.refusal("Dev", "close", proposal=1)
    table.vote(1, Bob="yes")
    table.do("Dev", "proposals", number=1)
    assert table.press("Dev", "Close the vote") == "Proposal 1 is closed: passed."
    assert "Dev closes the vote on proposal 1." in table.story


def test_a_vote_is_settled_only_if_no_word_of_the_silent_could_turn_it(table):
    table.vote(table.propose("Bob"), Ann="no")
    assert (table.ask("proposal 1's passing"), table.ask("proposal 1's settled")) == (False, False)
    table.vote(1, Bob="no")
    assert table.ask("proposal 1's settled")


def test_reading_votes_costs_a_step_for_each_voter_while_open_and_for_every_five_once_counted(new_table):
    table = new_table("blank", [*FOUR, *(f"Voter{each}" for each in range(7))])
    for voters in (3, 4, 5, 11):
        table.vote(table.propose("Bob"), **dict.fromkeys(table.roster()[:voters], "no"))

    def steps(number):
        spent = []
        for value in ("nays", "number"):
            with table.store.write(table.game_id, table.now) as game, game.trial():
                game.hooks.steps = 0
                scripts.evaluate(game, f"proposal {number}'s {value}")
                spent.append(game.hooks.steps)
        return spent[0] - spent[1]

    assert [steps(each) for each in (1, 2, 3)] == [11, 11, 11]
    table.wait_for_result(4)
    assert [steps(each) for each in (1, 2, 3, 4)] == [0, 0, 1, 2]


def test_a_post_is_redrawn_when_its_tally_changes_and_no_other_is(table):
    table.apply(f"{MAYBE}; each player's vote weighs 1 + player's points; proposal \"Plea\"; secret: yes; end")
    table.reloads = False
    for kind in ("", "", "Plea", ""):
        table.propose("Bob", kind=kind)
    table.vote(1, Ann="yes")
    table.vote(3, Ann="yes")
    table.vote(2, Bob="yes if proposal 4's ayes > 0, otherwise no")
    assert table.redrawn(lambda: table.apply("Dev gains 7 points")) == []
    assert table.redrawn(lambda: table.apply("Ann gains 7 points")) == [1]
    assert table.redrawn(lambda: cast(table, "Cleo", "no", 4)) == [4]
    assert table.redrawn(lambda: cast(table, "Cleo", "yes", 4)) == [2, 4]
    assert table.redrawn(lambda: table.do("Cleo", "unvote", proposal=4)) == [2, 4]
    assert table.redrawn(lambda: table.apply("Ann loses 7 points")) == [1]


@pytest.mark.parametrize("default", ["silent players vote no", "a silent player votes no if not player's inactive"])
def test_a_post_drops_the_default_vote_of_a_player_who_goes_inactive(table, default):
    table.apply(default)
    table.reloads = False
    table.vote(table.propose("Bob"), Ann="yes")
    assert table.redrawn(lambda: table.apply("set Dev's inactive to yes")) == [1]
    assert table.redrawn(lambda: cast(table, "Dev", "no", table.propose("Bob"))) == [1, 2]


def test_a_returning_voters_final_vote_goes_back_on_its_post(table):
    table.apply("change voting.changes to no")
    table.propose("Bob")
    table.vote(table.propose("Bob"), Dev="no")
    table.do("Dev", "leave", sure=True)
    assert table.redrawn(lambda: table.do("Dev", "join")) == [2]


def test_the_form_for_a_vote_names_the_words_and_carries_a_comment_in_a_field(table):
    table.propose("Bob")
    buttons = table.look(lambda game: posts.card(game, numbered(game, 1).id)).buttons
    assert [each.tone for each in buttons] == ["good", "bad", "plain"]
    assert "is Yes" in table.do("Ann", "vote", **buttons[0].args)
    form = table.form("Ann", "vote", proposal=1, comment="Hm")
    assert (form.title, form.args) == ("Vote on proposal 1", {"proposal": "1"})
    assert [(each.name, each.value, each.hint, each.required, each.limit) for each in form.fields] == [
        *(("word", "", "Yes, No, Abstain", True, 30), ("comment", "Hm", "", False, 200))
    ]
    assert len(table.form("Ann", "vote", proposal=1).fields) == 1


def test_whom_to_follow_is_a_menu_of_up_to_25_players_and_then_a_name_to_type(new_table):
    table = new_table("blank", ["Ann", *(f"Voter{each}" for each in range(25))])
    table.apply(ENDORSE)
    table.propose("Ann")
    table.do("Ann", "proposals", number=1)
    assert len(table.press("Ann", "Endorse…").fields[0].choices) == 25
    table.do("Zed", "join")
    table.do("Ann", "proposals", number=1)
    (whom,) = table.press("Ann", "Endorse…").fields
    assert (whom.choices, whom.limit) == ((), 40)


def test_random_players_vote_yes_most_often_and_use_an_option_a_quarter_of_the_time(table):
    table.apply(f"{ENDORSE}; {MAYBE}")
    table.propose("Bob")
    words = [each["word"] for each in samples(table, "vote", 20_000)]
    plain = Counter(word for word in words if " " not in word)
    assert plain.total() / len(words) == pytest.approx(3 / 4, abs=0.01)
    shares = [21 * plain[each] / plain.total() for each in ("yes", "no", "abstain", "banana")]
    assert shares == pytest.approx([12, 5, 3, 1], abs=0.25)
    assert {word.split()[0] for word in words if " " in word} == {"endorse", "yes"}
