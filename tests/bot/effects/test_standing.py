"""These tests cover the standing rules that players write, each enacted by a vote."""

import re

import pytest

from cogs.core.standing.recipes import recipes
from tests.harness import effects as manual
from tests.harness.effects import DOC
from tests.harness.table import Refused

RECIPES = {recipe.title: recipe.effects for recipe in recipes()}
KARMA = "each player has karma, starting at 10, never below 0\n"


@pytest.fixture
def table(table):
    table.apply("change inactivity.period to 365 days")
    return table


def points(table):
    return table.everyones("points")


def result(table, by="Bob", **votes):
    number = table.propose(by)
    table.vote(number, **votes)
    table.wait_for_result(number)
    return table.status(number)


def everyone_who_may_votes(table, word):
    number = table.propose("Bob")
    for name in table.roster():
        if f"Vote on proposal {number}" in table.do(name, "todo"):
            table.vote(number, **{name: word})
    table.wait_for_result(number)
    return table.status(number)


@pytest.mark.parametrize("example", re.findall(r"```effects\n(.*?)```", DOC, re.S), ids=lambda text: text[:30])
@pytest.mark.sweep
def test_every_example_in_the_manual_passes_previews_and_runs(table, example):
    number = table.propose("Ann", "An example.", effects=example)
    assert "would fail" not in table.last[0].text
    assert "⚠️" not in table.do("Bob", "preview", proposal=number)
    table.vote(number, Ann="yes")
    table.wait_for_result(number)
    assert [everyone_who_may_votes(table, word) for word in ("yes", "no")] == ["passed", "defeated"]
    table.wait(days=10)
    assert "⚠️" not in table.story


def test_the_manual_and_the_help_have_the_same_recipes(table):
    shown = [table.do("Bob", "help", topic="effects")]
    while "Next" in [button.label for button in table.last[0].buttons]:
        shown.append(table.press("Bob", "Next"))
    for recipe in recipes():
        assert f"## {recipe.title}\n\n{recipe.about}\n\n```effects\n{recipe.effects.strip()}\n```" in DOC
        assert recipe.effects.strip() in "".join(shown)


def test_every_expression_in_the_manual_is_understood(table):
    section = DOC.partition("## Working things out")[2].partition("\n## ")[0]
    examples = re.findall(r"^\| `(.*?)` \|", section, re.M)
    assert len(examples) == 37
    for example in examples:
        table.apply(f"let answer be {example}")


def test_a_trigger_runs_from_the_minute_that_it_passes_but_not_for_its_own_proposal(table):
    table.adopt(
        effects=KARMA + "when a proposal passes\nfor each voter in proposal's aye_voters\nvoter gains 1 karma\nend\nend"
    )
    assert table.everyones("karma") == [10] * 4
    result(table, Ann="yes", Bob="yes", Cleo="no")
    result(table, Ann="yes", Bob="no")
    assert table.everyones("karma") == [11, 11, 10, 10]
    assert "By rule 10:\nAnn gains 1 karma" in table.story
    table.adopt(kind="repeal", rule=10)
    assert "karma" not in table.do("Ann", "me")


def test_a_weekly_timer_pays_those_who_qualify_across_a_restart(table):
    table.adopt(
        effects=KARMA
        + "every Thursday at 23:59\nfor each sage in players where sage's karma > 20\nsage gains 1d6 points\nend\nend"
    )
    table.apply("Bob gains 11 karma; Cleo gains 10 karma")
    table.restart()
    table.script_dice(4, 2)
    table.wait_for(3, 23, 58)
    assert points(table) == [0] * 4
    table.wait(weeks=1, minutes=1)
    assert points(table) == [0, 6, 0, 0]
    table.apply("repeal rule 10")
    assert table.dump()["pending"] == {}


def test_a_random_timer_waits_between_its_bounds(table):
    table.apply("every 2 to 5 days; Ann gains 1 point; end")
    table.wait(days=100)
    times = [entry.at for entry in table.entries() if entry.action == "timer standing.alarm"]
    waits = {(later - earlier).total_seconds() / 86_400 for earlier, later in zip(times, times[1:], strict=False)}  # noqa: RUF007
    assert len(waits) > 10
    assert 2 <= min(waits) < max(waits) <= 5


def test_a_derived_value_shows_like_a_built_in_one(hats):
    hats.adopt(effects="each player's wealth is player's quatloos + 30 * player's \"Gold Nugget\"")
    hats.apply("Bob gains 2 gold nuggets; Bob gains 4 quatloos")
    assert hats.do("Ann", "ask", question="Bob's wealth").endswith("= 64")
    assert "wealth: 64" in hats.do("Bob", "me")
    assert "wealth: 64" in hats.do("Cleo", "roster")
    with pytest.raises(Refused, match="read but not set"):
        hats.apply("set Bob's wealth to 1")


def test_an_action_is_offered_limited_and_taken(table):
    table.adopt(
        effects=KARMA + 'action "Meditate"\n  limit: 1 per week\n  when taken\n    player gains 2 karma\n  end\nend'
    )
    assert next(iter(table.options("Bob", "do", "action").values())) == "Meditate: See rule 10 (once in 7 days)"
    table.do("Bob", "do", action="meditate")
    table.do("Cleo", "do", action="Meditate")
    table.wait(days=6, hours=23)
    assert "once in 7 days" in table.refusal("Bob", "do", action="Meditate")
    table.wait(hours=1)
    table.admin("act", player="Bob", action="meditate")
    assert table.everyones("karma") == [10, 14, 12, 10]


def test_an_action_takes_inputs_and_costs_nothing_when_it_cannot_be_done(table):
    table.adopt(
        effects=RECIPES["Something to do"]
        + "each player has points, never below 0\nBob gains 1 point; Cleo gains 5 points"
    )
    assert "only if the victim is not the player" in table.refusal("Bob", "do", action="tickle", details="Bob")
    assert "costs 1 point; you have 0" in table.refusal("Dev", "do", action="tickle", details="Cleo")
    assert "Ann can't part with 2 points" in table.refusal("Bob", "do", action="tickle", details="victim: Ann")
    table.refusal("Bob", "do", action="tickle")
    table.submit("Bob", table.press("Bob", "Fill it in"), a="cleo")
    assert points(table) == [0, 2, 3, 0]


def test_an_item_is_bought_used_up_and_sold(table):
    table.adopt(effects=RECIPES["Something to buy and use"] + "Bob gains 6 points")
    table.do("Bob", "buy", item="cake", amount=2)
    assert list(table.options("Bob", "use", "item")) == ["Cake"]
    assert "Name a `target`" in table.refusal("Bob", "use", item="cake")
    table.do("Bob", "use", item="cake", target="Dev")
    table.do("Bob", "sell", item="cake")
    assert (points(table), table.has("Bob", "cakes")) == ([0, 2, 0, 4], 0)


def test_things_of_a_players_kind_have_fields_and_owners(table):
    table.adopt(effects=RECIPES["Things with parts of their own"])
    table.do("Bob", "do", action="launch")
    table.wait(days=1)
    assert "Ships: Ship 1" in table.do("Bob", "me")
    table.apply("create a Ship for Ann called gift; set gift's owner to Cleo; set gift's hull to 9")
    table.restart()
    table.wait(days=3)
    assert (points(table), table.ask("count(ships)"), table.ask("sum(Cleo's ships' hull)")) == ([0, 2, 3, 0], 1, 6)


def test_the_game_keeps_values_of_its_own(table):
    table.adopt(effects=RECIPES["A jackpot"].partition("every")[0])
    result(table, Ann="no")
    assert "jackpot: 5" in table.do("Bob", "status")


def test_a_players_rule_can_end_the_game(hats):
    hats.adopt(effects="when a player gains quatloos, if player's quatloos >= 40; player wins; end")
    hats.apply("Cleo gains 1 big ball; Bob gains 40 quatloos")
    assert (hats.phase, hats.look(lambda game: game.record.ending)) == ("ended", "🏆 **Bob** wins.")


def test_a_formula_decides_what_passes(table):
    table.adopt(effects="proposals pass if proposal's ballots > 0 and proposal's ayes / proposal's ballots >= 2/3")
    assert result(table, Ann="yes", Bob="yes", Cleo="no", Dev="abstain") == "passed"
    table.do("Eve", "join")
    assert result(table, Ann="yes", Bob="yes", Eve="yes", Cleo="no", Dev="no") == "defeated"
    assert "the proposal's ayes ÷ the proposal's ballots is at least 2 ÷ 3 (rule 10)" in table.story


@pytest.mark.parametrize(
    ("formula", "votes", "status"),
    [
        ("quorum is met if count(proposal's voters) >= 3", {"Ann": "yes", "Bob": "yes"}, "defeated"),
        ("each player's vote weighs player's seat", {"Ann": "no", "Bob": "no", "Dev": "yes"}, "passed"),
        ("silent players vote no", {"Ann": "yes", "Bob": "yes"}, "defeated"),
        ("a silent player votes yes if player = proposer", {"Ann": "yes", "Cleo": "no"}, "passed"),
    ],
)
def test_quorum_weights_and_default_votes_are_formulas_too(table, formula, votes, status):
    assert result(table, **votes) != status
    table.adopt(effects=formula)
    assert result(table, **votes) == status


@pytest.mark.clause("roster.4")
def test_of_two_players_formulas_the_lower_number_decides_unless_one_says_otherwise(table):
    table.apply("proposals pass if yes")
    table.apply("proposals pass if no")
    assert result(table) == "passed"
    table.apply("rule 11 overrides rule 10")
    assert result(table, Ann="yes") == "defeated"


def test_a_question_has_a_deadline_and_a_default(table):
    table.adopt(effects=RECIPES["Ask someone"])
    table.adopt(by="Bob")
    table.answer(Bob="3 points")
    table.adopt(by="Cleo")
    table.restart()
    table.script_dice(6)
    table.wait(hours=23, minutes=59)
    assert points(table) == [0, 3, 0, 0]
    table.wait(minutes=1)
    assert points(table) == [0, 3, 6, 0]


def test_a_limit_holds_for_a_trigger(table):
    table.apply("when a player votes; limit: 2 per day; player gains 1 point; end")
    for _ in range(3):
        table.vote(table.propose("Ann"), Bob="yes")
    assert points(table) == [0, 2, 0, 0]


def test_an_amendment_opens_on_the_effects_and_prose_alone_puts_the_rule_out_of_step(table):
    script = "when a proposal fails\n  proposer gains 1 point\nend"
    table.adopt("Losers get 1.", effects=script)
    form = table.form("Bob", "propose", rule=10)
    assert {field.name: field.value for field in form.fields}["effects"] == script
    table.submit("Bob", form, text="Losers get 2.")
    table.admin("force", proposal=2, result="pass")
    assert "Out of step" in table.do("Bob", "rule", number=10)
    table.submit("Bob", table.form("Bob", "propose", rule=10), effects=script.replace("1", "2"))
    table.admin("force", proposal=3, result="pass")
    result(table)
    assert "Automated" in table.do("Bob", "rule", number=10)
    assert "gains ~~1~~ 2 point" in table.do("Bob", "rule", number=10)
    table.adopt("Losers get nothing.", rule=10, effects="no standing effects")
    result(table)
    assert points(table) == [0, 2, 0, 0]


def test_an_admin_attaches_effects_to_a_prose_rule_in_public(table):
    table.adopt("Every day, Ann gets a point.")
    table.admin("attach", rule=10, effects="every day; Ann gains 1 point; end")
    table.wait(days=2)
    assert points(table) == [2, 0, 0, 0]
    assert "attaches effects to rule 10" in table.story
    assert "- Every day:\n  - Ann gains 1 point." in table.story


def test_the_post_says_what_the_effects_do_in_plain_words(table):
    effects = "change voting.period to 2 days\n"
    effects += "when a proposal passes, if proposal's ayes >= 2 * (proposal's nays + 1)\nproposer gains 1d6 points\nend"
    assert (
        "- Whenever a proposal passes, if the proposal's ayes is at least 2 × (the proposal's nays + 1):\n"
        "  - The proposer gains points equal to 1d6 (a roll of the dice).\n"
        "- How long a rolling vote lasts (`voting.period`): 2 days, instead of 72 hours."
    ) in table.do("Bob", "proposals", number=table.propose("Ann", effects=effects))


def test_a_preview_shows_before_and_after_and_neither_changes_nor_reveals_anything(new_table):
    previewed, untouched = new_table("blank"), new_table("blank")
    effects = "Bob gains 1d1000000 points; change voting.period to 1 day; every day; Cleo gains 2 points; end"
    for table in (previewed, untouched):
        table.vote(table.propose("Ann", effects=effects), Ann="yes")
    before, shown = previewed.dump(), previewed.do("Dev", "preview", proposal=1)
    assert previewed.dump() == before
    assert "voting.period: 72 hours → 1 day" in shown
    assert "every day\n> Cleo gains 2 points, and has 2.\n- Cleo's points: 0 → 2" in shown
    for table in (previewed, untouched):
        table.wait_for_result(1)
    real = previewed.has("Bob", "points")
    assert real == untouched.has("Bob", "points") != int(re.search(r"Bob's points: 0 → (\d+)", shown)[1])


def test_a_preview_cannot_unseal_a_contest(hats):
    hats.apply("Ann gains 1 red hat; Bob gains 3 quatloos")
    hats.do("Bob", "challenge", item="red hat")
    hats.answer(Ann="rock", Bob="paper")
    shown = hats.do("Cleo", "preview", proposal=hats.propose("Cleo", kind="repeal", rule=23))
    assert "would be announced" in shown
    assert not re.search("Rock|Paper|Red Hat:", shown)


@pytest.mark.parametrize("head", ["when a player votes;", "when a proposal is made; after 1 day;"])
def test_a_rule_cannot_read_votes_that_are_still_secret(hats, head):
    with pytest.raises(Refused, match="votes are secret until voting ends"):
        hats.apply(f"{head} Ann gains proposal's ayes quatloos" + "; end" * head.count(";"))


@pytest.mark.parametrize(
    ("effects", "message"),
    [
        (
            "Ann gains 1 point\nwhen a proposal passes\n  propser gains 1 point\nend",
            "Line 3, column 3: .*Did you mean proposer",
        ),
        ("when a proposl passes\nend", "column 6: .*`when a proposal passes`"),
        ("when a proposal passes\nAnn gains 1 point", "Line 1, column 1: This block is never closed"),
        (
            "every day\nAnn gains players + 1 points\nend",
            "Line 2, column 11: “players” is a list of players, but a number",
        ),
        ("every 1 second\nend", "too short: the least is 10 minutes"),
        ("each player's fame is player's fame + 1", "no quantity, item or status called “fame”"),
        ("proposals pass if 1d6 > 3", "can't throw dice"),
        ("every day; when a player joins; end; end", "must end"),
        ("if yes\n" * 13 + "end\n" * 13, "nest at most 12"),
        ('spell "Cure"\nend', "can't define a “spell”"),
        ("every day; end\n" * 61, "Line 61, column 1: There can be at most 60"),
        ("Ann gains 1 point\n" + "for each p in players; " * 9 + "end; " * 9, "Line 2, column 1: .* 20,000 steps"),
        ("else", "belongs to no `if`"),
        ("each player gains 1 point", "for each player in players"),
        ("action Meditate\nwhen taken\nend\nend", 'Line 1, column 1: .*`action "Meditate"`'),
        ("proposals pass if ayes > nays", "`proposal's ayes`"),
        ("if Ann's points greater than 3\nend", "Compare with `>`"),
        ("each player's vote is 2", "vote weighs"),
        ("the game has pot, never above 20", "To cap this value"),
        ('kind "Ship"; end; let ship be 3; if yes; create a Ship; end', "already a number"),
    ],
)
def test_a_mistake_is_caught_when_proposing_and_the_text_is_kept(table, effects, message):
    assert re.search(message, table.do("Bob", "propose", text="A rule.", effects=effects))
    assert {field.name: field.value for field in table.press("Bob", "Edit").fields}["effects"] == effects.strip()


def test_a_rule_that_fails_is_suspended_alone_and_the_vote_goes_on(table):
    table.apply("when a proposal passes; Ann gains 5 points; Bob gains 1 / proposal's nays points; end")
    table.apply("when a proposal passes; Cleo gains 1 point; end")
    assert result(table, Ann="yes") == "passed"
    assert points(table) == [0, 0, 1, 0]
    assert "Rule 10 is suspended. Line 1, column 45: That divides by zero." in table.do("Ann", "todo")
    table.apply("resume rule 10")
    result(table, Ann="yes", Bob="yes", Cleo="no")
    assert points(table) == [5, 1, 2, 0]


def test_a_broken_pass_formula_cannot_lock_the_game(table):
    table.apply("proposals pass if proposal's ayes / proposal's nays > 1")
    assert result(table, Ann="yes") == "passed"
    table.apply("proposals pass if no")
    table.admin("force", proposal=table.propose("Bob", kind="repeal", rule=12), result="pass")
    assert result(table, Ann="yes") == "passed"


def test_a_rule_is_suspended_when_what_it_names_leaves_the_game(table):
    table.adopt(effects=KARMA)
    table.adopt(effects="every day; Ann gains 1 karma; end")
    table.apply("repeal rule 10")
    assert "Rule 11 is suspended" in table.story
    table.apply("restore rule 10; resume rule 11")
    table.wait(days=1)
    assert table.has("Ann", "karma") == 11


def test_effects_obey_the_same_rules_as_everything_else(hats):
    hats.apply(
        "Ann gains 1 blue hat; every day; Ann gains 1 red hat; Bob pays 2.5 quatloos to Cleo; end; Bob gains 2 quatloos"
    )
    hats.wait(days=1)
    assert (hats.has("Ann", "blue hat"), hats.everyones()[:3]) == (0, [1, 0, 2])


def test_a_consequence_outlives_its_rule_and_skips_a_player_who_has_left(table):
    table.apply("when a proposal passes; after 2 days; proposer gains 1 point; Dev gains 1 point; end; end")
    table.adopt(by="Bob")
    assert "also ends its effect “when a proposal passes”" in table.told(table.apply, "repeal rule 10")
    table.do("Bob", "leave")
    table.wait(days=2)
    assert (points(table), table.story.count("⚠️")) == ([0, 0, 1], 1)


RUNAWAYS = {
    "sets itself off": "when a player gains points; player gains 1 point; end",
    "sets itself off twice": "when a player gains points; player gains 1 point; player gains 1 point; end",
    "huge numbers": "when a player gains points; let x be 99; " + "set x to x * x; " * 30 + "end",
    "nested loops": "when a player gains points; " + "for each p in players; " * 10 + "let x be 1; " + "end; " * 11,
    "a flood of posts": "when a player gains points; "
    + "for each p in players; " * 10
    + 'announce "Hi"; '
    + "end; " * 11,
    "a flood of timers": "when a player gains points; "
    + "for each p in players; " * 6
    + "after 1 minute; end; "
    + "end; " * 7,
    "a flood of versions": "when a player gains points; "
    + "for each p in players; " * 9
    + "change voting.per_player to 1; change voting.per_player to 2; "
    + "end; " * 10,
}


@pytest.mark.parametrize("effects", RUNAWAYS.values(), ids=RUNAWAYS)
def test_a_runaway_rule_is_undone_and_suspended_and_an_innocent_one_still_runs(table, effects):
    table.apply("when a player joins; player gains 7 points; end")
    table.apply(effects)
    table.do("Eve", "join")
    assert points(table) == [0, 0, 0, 0, 7]
    assert re.findall(r"Rule (\d+) is suspended", table.story) == ["11"]
    assert len(table.entries()[-1].story) < 500


def test_timers_that_breed_are_stopped(table):
    table.apply("when a player gains points; " + "after 1 minute; player gains 1 point; end; " * 2 + "end")
    table.apply("Ann gains 1 point")
    table.wait(days=1)
    assert table.dump()["pending"] == {}
    assert table.has("Ann", "points") < 100
    assert table.story.count("⚠️") < 5


@pytest.mark.sweep
def test_every_setting_can_be_reached_by_change(new_table):
    reached = set()
    # These take only words that mean something. The first preset, `assembly`, starts with others.
    meaningful = {"rounds.keeps": "nothing", "rulebook.fields": "power = 2", "rulebook.seniority": "none"}
    library = new_table("blank").store.library
    for preset in library.presets:
        table = new_table(preset)
        for key in set(table.look(lambda game: game.settings.in_play())) - reached:
            setting, before = library.settings[key], table.look(lambda game, key=key: game.settings.text(key))
            candidates = {
                "flag": ["yes", "no"],
                "choice": setting.choices,
                "week_time": ["Monday 01:00"],
                "word": [meaningful.get(key, "Zap")],
                "share": ["13%"],
                "threshold": ["7/9"],
                "duration": ["11 hours", "13 hours"],
                "number": ["0.5"] if setting.most == "1" else ["7", "8"],
            }
            new = next(
                each for each in candidates.get(setting.kind, ["7", "8"]) if setting.read(each) != setting.read(before)
            )
            table.apply(f"change {key} to {new}")
            assert table.look(lambda game, key=key: game.settings.value(key)) == setting.read(new)
            reached.add(key)
    assert reached == set(library.settings)


def test_an_admin_can_cancel_consequences_and_reset_limits(table):
    table.apply('action "Sow"; limit: 1 per game; when taken; after 1 day; player gains 1 point; end; end; end')
    table.do("Bob", "do", action="sow")
    table.apply("cancel the consequences of rule 10; reset Bob's limits")
    table.do("Bob", "do", action="sow")
    table.wait(days=2)
    assert points(table) == [0, 1, 0, 0]


def test_a_nickname_cannot_take_over_a_word_that_a_rule_uses(table):
    table.apply("when a proposal passes; proposer gains 1 point; Bob gains turn points; end")
    for name in ("proposer", "turn"):
        table.do(name, "join")
    table.adopt(by="Cleo")
    assert points(table) == [0, 1, 1, 0, 0, 0]


def test_commas_articles_and_plurals_are_forgiven(table):
    table.apply("each player has karma starting at 10; the game has a jackpot starting at 5; Ann gains jackpot karmas")
    table.apply("each player has luck, never below 0, starting at 3; when a proposal is adopted; Bob gains 1 luck; end")
    table.apply("a proposal passes if count(proposal's aye_voter) = 0")
    assert (result(table), table.has("Ann", "karma"), table.has("Bob", "luck")) == ("passed", 15, 4)


def test_different_effects_read_differently(table):
    amounts = ["lowest(1, 10) * 100", "lowest(1, 10 * 100)", "count(players where yes) + 5", "-(1 + 2)", "-1 + 2"]
    tests = ["not yes and no", "not (yes and no)", "1 - (2 - 3) = 0", "1 - 2 - 3 = 0"]
    scripts = [f"Bob gains {amount} points" for amount in amounts] + [f"if {test}; end" for test in tests]
    for script in scripts:
        table.propose("Ann", effects=script)
    gists = {
        proposal["gist"].splitlines()[-1 if "gains" in proposal["effects"] else 0]
        for proposal in table.dump()["proposals"].values()
    }
    assert len(gists) == len(scripts)


def test_voters_are_warned_of_effects_that_would_fail(table):
    table.apply("transmute rule 1")
    number = table.propose("Ann", kind="state", effects="repeal rule 1")
    assert "would have failed" in table.do("Bob", "proposals", number=number)


def test_one_ownerless_thing_does_not_stop_a_loop_or_disturb_its_variable(table):
    table.apply(
        'kind "Ship"; end; create a Ship; create a Ship for Bob\n'
        "when a player votes\n"
        "for each ship in ships where ship's owner's points >= 0; ship's owner gains 1 point; end\n"
        "for each player in ships' owner; let x be player's points; player gains 10 points; end\n"
        "player gains 100 points; end"
    )
    table.vote(table.propose("Ann"), Cleo="yes")
    assert points(table) == [0, 11, 100, 0]


def test_a_consequence_does_what_it_still_can_once_its_rules_names_are_gone(table):
    table.adopt(
        effects=KARMA + "when a player joins; after 1 day; player loses 3 karma; player gains 1 point; end; end"
    )
    table.do("Eve", "join")
    table.apply("repeal rule 10")
    table.wait(days=1)
    assert table.has("Eve", "points") == 1


def test_a_rule_that_fills_its_waiting_room_does_not_crowd_out_another(table):
    for name in "ABCD":
        table.apply(f'action "{name}"; when taken; ' + "after 9 weeks; end; " * 125 + "end; end")
        for _ in range(2):
            table.do("Bob", "do", action=name)
    assert "at most 250" in table.refusal("Bob", "do", action="A")
    table.apply("when a player joins; after 1 day; player gains 1 point; end; end")
    table.do("Eve", "join")
    table.wait(days=1)
    assert table.has("Eve", "points") == 1


def test_costly_values_are_left_out_of_a_page_rather_than_hold_it_up(table):
    doubling = [f"the game's a{level} is a{level - 1} + a{level - 1}" for level in range(1, 13)]
    effects = "; ".join(["the game's a0 is 1", *doubling, *(f"each player's b{each} is a12" for each in range(40))])
    assert "could not be worked out" in table.do("Bob", "preview", proposal=table.propose("Ann", effects=effects))
    table.apply(effects)
    assert table.do("Bob", "roster").count("4096") < 10


def test_a_players_action_keeps_its_name_beside_a_built_in_one(table):
    table.apply('action "roll"; when taken; player gains 5 points; end; end')
    table.do("Bob", "do", action="roll")
    assert points(table) == [0, 5, 0, 0]
    assert "You rolled" in table.do("Bob", "do", action="built-in roll")


def test_a_skin_tone_makes_no_other_choice(table):
    table.apply('action "Rate"; input: mark is one of "👍", "👎"; when taken; announce "Rated {mark}."; end; end')
    assert "Rated 👎." in table.told(table.do, "Ann", "do", action="Rate", details="👎🏽")


@pytest.mark.parametrize(("voters", "days"), [(["Ann"], 14), (["Ann", "Bob", "Cleo"], 7)])
def test_the_manuals_extension_happens_once_and_only_to_a_vote_with_few_voters(table, voters, days):
    table.apply(manual.example("prolonged"))
    number, posted = table.propose("Ann"), table.now
    table.vote(number, **dict.fromkeys(voters, "yes"))
    if days > 7:
        table.wait(days=10)
        assert "has been extended" in table.do("Ann", "revise", proposal=number, text="Slower.")
        table.vote(number, Bob="yes", Cleo="yes")
    table.wait_for_result(number)
    assert (table.status(number), (table.now - posted).days) == ("passed", days)


def test_a_new_rule_uses_the_names_of_one_that_is_enacted_above_it(table):
    maker = 'enact "A pot." titled "Pot"; for the new rule; the game has pot; end'
    user = 'enact "It grows." titled "Growth"; for the new rule; every day; add 1 to pot; end; end'
    assert "no player or value called “pot”" in table.do("Ann", "propose", kind="state", effects=f"{user}; {maker}")
    table.adopt(kind="state", effects=f"{maker}; {user}")
    table.wait(days=1)
    assert table.ask("pot") == 1
