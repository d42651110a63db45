"""These tests count steps against the size of the input. Nothing here is timed."""

import pytest

from bot.effects.check import functions
from bot.effects.run import isolation, scripts
from bot.engine import players
from bot.text.refusal import OutOfSteps
from cogs.core.ballots import votes
from cogs.core.ballots.rules import open_proposals

REWARD = "when a proposal passes; for each voter in proposal's aye_voters; voter gains 1 point; end; end"
LONG = "ab " * 16_000 + "c"

#: Each use has TEXT or LIST where its input can grow.
USES = {
    "count": "count(LIST)",
    "random": "random(LIST)",
    "sum": "sum(LIST)",
    "highest": "highest(LIST)",
    "lowest": "lowest(LIST, number)",
    "average": "average(LIST)",
    "list": "list(TEXT, TEXT)",
    "first": "first(LIST)",
    "last": "last(LIST)",
    "nth": "nth(1, LIST)",
    "distinct": "distinct(LIST)",
    "shuffled": "shuffled(LIST)",
    "alphabetical": "alphabetical(LIST)",
    "ranked": "ranked(LIST, number)",
    "if": "if(yes, TEXT, TEXT)",
    "numbers": "LIST",
    "contains": 'contains(TEXT, "z")',
    "mentions": 'mentions(TEXT, "z")',
    "numbers in": "numbers in(TEXT)",
    "starts with": 'starts with(TEXT, "z")',
    "ends with": 'ends with(TEXT, "z")',
    "length": "length(TEXT)",
    "emoji": "emoji(TEXT)",
    "sha256": "sha256(TEXT)",
    "player named": "player named(TEXT)",
    "word": "word(1, TEXT)",
    "words": "words(TEXT)",
    "letters": 'letters(first(split(TEXT, "b"))) where contains(TEXT, letter)',
    "lines": "lines(TEXT)",
    "sentences": "sentences(TEXT)",
    "paragraphs": "paragraphs(TEXT)",
    "split": 'split(TEXT, "b")',
    "replace": 'replace(TEXT, "b", "c")',
    "join": 'join(words("a"), TEXT)',
}
#: These take only numbers and times, which are bounded, or read one row.
OF_FIXED_SIZE = {"round", "round up", "round down", "abs", "remainder", "power", "last time", "times"}
OF_FIXED_SIZE |= {"date", "year", "month", "day", "hour", "weekday", "exists"}
OF_FIXED_SIZE |= {"start of day", "start of week", "start of month", "square root"}
OPERATORS = ['TEXT = "a"', '"a" is in list(TEXT)', "0 is in LIST", 'length("{TEXT}")', "LIST where yes", "LIST = LIST"]


def steps(table, work):
    with table.store.write(table.game_id, table.now) as game, game.trial():
        game.hooks.steps = 0
        work(game)
        return game.hooks.steps


def steps_to_ask(table, question):
    return steps(table, lambda game: scripts.evaluate(game, question, dice="a test"))


def test_every_function_and_operator_pays_for_the_size_of_its_input(table):
    assert USES.keys() | OF_FIXED_SIZE == set(functions.NAMES)
    short, long = table.propose("Ann", "ab c"), table.propose("Ann", LONG)
    for use in [*USES.values(), *OPERATORS]:
        small, large = (
            steps_to_ask(table, use.replace("TEXT", f"proposal {text}'s text").replace("LIST", f"numbers(1, {items})"))
            for text, items in ((short, 4), (long, 404))
        )
        assert large - small >= (len(LONG) // 101 if "TEXT" in use else 100), use


def test_a_loop_over_a_long_text_runs_out_of_steps_within_fifty_rounds(table):
    number = table.propose("Ann", LONG)
    question = f"count(numbers(1, 50) where emoji(proposal {number}'s text))"
    assert "more than 20,000 steps" in table.refusal("Visitor", "ask", question=question)
    assert table.do("Visitor", "ask", question=question.replace("50", "30")).endswith("= 0")


def test_a_total_of_fine_fractions_pays_for_its_length(table):
    table.apply("the game has far, starting at 999999999999")
    up_and_down = "sum(numbers(-200, 200), number / (far + abs(number)))"
    assert steps_to_ask(table, up_and_down) > steps_to_ask(table, up_and_down.replace("/", "-")) + 2_000


def test_a_value_pays_for_the_rows_that_it_reads_whatever_is_cached(table):
    table.apply('kind "Ship"; has hull; end')
    few = steps_to_ask(table, "count(Bob's ships)"), steps_to_ask(table, "count(Ann's recent proposals)")
    table.apply("for each n in numbers(1, 250); create a Ship for Ann; end")
    table.propose("Ann")
    many = steps_to_ask(table, "count(Bob's ships)"), steps_to_ask(table, "count(Ann's recent proposals)")
    assert many[0] == few[0] + 10
    assert many[1] > few[1] >= 80
    table.restart()
    assert steps_to_ask(table, "count(Bob's ships)") == many[0]


def test_a_statement_pays_for_the_size_of_its_text(table):
    short, long = table.propose("Ann", "ab c"), table.propose("Ann", LONG)
    for statement in ("announce TEXT", "tell Ann TEXT", "let copy be TEXT", "enact TEXT"):
        small, large = (
            steps(table, lambda game, text=text: scripts.apply(game, text))
            for text in (statement.replace("TEXT", f"proposal {number}'s text") for number in (short, long))
        )
        assert large - small >= len(LONG) // 101, statement


def test_a_standing_rule_pays_for_each_long_rule_that_it_writes(table):
    number, book = table.propose("Ann", LONG), table.book()
    table.apply(
        f'action "Copy"; when taken; for each n in numbers(1, 10); enact proposal {number}\'s text; end; end; end'
    )
    assert "more than 20,000 steps" in table.do("Ann", "do", action="Copy")
    assert len(table.book()) == len(book) + 1


def test_replacing_many_words_with_a_long_text_is_refused_before_it_is_built(table):
    text = f"proposal {table.propose('Ann', LONG)}'s text"
    effects = f'enact {text}; replace "ab" with {text} everywhere in the new rule'
    assert "would make the text longer" in table.refusal("Ann", "admin.apply", effects=effects, reason="A test")


def close_a_weekly_ballot(new_table, effects, voters, proposals):
    table = new_table("blank", names=["Ann", *(f"Player {each}" for each in range(1, voters))])
    table.apply("change voting.procedure to weekly")
    for each in effects:
        table.apply(each)
    for each in range(proposals):
        table.propose(table.roster()[each % voters], f"Rule {each}.")
    with table.store.write(table.game_id, table.now) as game, game.entry("voting"):
        for proposal in open_proposals(game):
            for player in players.seated(game):
                game.hooks.steps = 0
                votes.cast(game, player, proposal, "yes")
        game.hooks.agenda.clear()
    table.wait_for_result(1)
    return table


def burning(rounds):
    return f"when a proposal passes; for each n in numbers(1, {rounds}); let many be numbers(1, 400); end; end"


def test_each_proposal_on_a_ballot_has_its_own_budget_and_a_runaway_rule_is_still_stopped(new_table):
    costly = burning(150).replace("end; end", "end; Ann gains 1 point; end")
    table = close_a_weekly_ballot(new_table, [costly, burning(400), REWARD], voters=3, proposals=8)
    assert table.everyones("points") == [16, 8, 8]
    assert table.story.count("is suspended") == 1


def test_a_whole_ballot_is_bounded_and_its_costliest_rules_stop_first(new_table, monkeypatch):
    monkeypatch.setattr(isolation, "_ACTION_BUDGETS", ((30_000, 20_000), (100_000, 5_000)))
    table = close_a_weekly_ballot(new_table, [burning(150), REWARD], voters=3, proposals=5)
    assert table.everyones("points") == [5, 5, 5]
    assert table.story.count("only 5,000 were left") == table.story.count("is suspended") == 1


def test_many_cheap_runs_of_a_rule_are_bounded_too(table):
    table.apply('event "Bell"; end\n' + "when Bell happens; let many be numbers(1, 300); end\n" * 20)
    table.apply("for each n in numbers(1, 200); trigger Bell; end")
    assert "only 0 were left" in table.story


def job(rounds):
    loop = f"for each n in numbers(1, {rounds}); let many be numbers(1, 400); end"
    return f"when Job happens; {loop}; Bob gains 1 point; end"


def jobs(count):
    return f"Ann gains 1 point; for each n in numbers(1, {count}); trigger Job; end; Cleo gains 1 point"


def suspended(table):
    return table.look(lambda game: [rule.title for rule in game.law.book() if rule.suspended])


@pytest.mark.parametrize("caller", ["every 1 day; {}; end", 'action "Work"; when taken; {}; end; end'])
@pytest.mark.parametrize(
    ("rounds", "count", "overheard", "points", "blamed"),
    [(25, 20, 1, [1, 40, 1], None), (25, 60, 1, [0, 0, 0], "Caller"), (1, 10, 150, [1, 10, 1], "Listener")],
)
def test_triggered_blocks_have_their_own_steps_and_the_costliest_rule_is_blamed(
    table, caller, rounds, count, overheard, points, blamed
):
    table.apply(f'enact "A." titled "Worker"; event "Job"; end; {job(rounds)}')
    table.apply(f'enact "B." titled "Listener"; {job(overheard)}')
    table.apply(f'enact "C." titled "Caller"; {caller.format(jobs(count))}')
    table.wait(days=1)
    if "action" in caller:
        table.do("Ann", "do", action="Work")
        if blamed == "Listener":
            table.do("Ann", "do", action="Work")
    assert table.everyones("points")[:3] == points
    assert suspended(table) == ([blamed] if blamed else [])


def test_nothing_is_left_half_done_for_want_of_a_suspended_rules_event(table):
    table.apply(f'enact "A." titled "Worker"; event "Job"; end; {job(400)}')
    table.apply(f'enact "B." titled "Timer"; every 1 day; {jobs(1)}; end')
    table.apply(f'enact "C." titled "Action"; action "Work"; when taken; {jobs(1)}; end; end')
    table.wait(days=1)
    assert suspended(table) == ["Worker", "Timer"]
    assert "can't happen while rule" in table.refusal("Ann", "do", action="Work")
    assert not any(table.everyones("points"))


def test_a_standing_rule_gets_no_more_steps_from_a_separate_event(table):
    def two_events(game):
        for _ in range(2):
            with isolation.separate_event(game):
                game.hooks.step(15_000)

    def in_a_rule(game):
        with isolation.running(game, game.law.book()[0]):
            two_events(game)

    assert steps(table, two_events) == 0
    with pytest.raises(OutOfSteps):
        steps(table, in_a_rule)


@pytest.mark.sweep
def test_the_reward_for_voting_survives_200_voters_on_60_proposals(new_table):
    weights = "each player's vote weighs 1 + round down(player's points / 20)"
    table = close_a_weekly_ballot(new_table, [REWARD, weights], voters=200, proposals=60)
    assert "suspended" not in table.story
    assert table.ask("lowest(players' points)") == table.ask("highest(players' points)") == 60
