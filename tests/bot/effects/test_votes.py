"""Rules can shape a vote or an election, and read how it went."""

import pytest

from cogs.core.ballots.rules import numbered

CONDITIONAL = 'vote "Conditional"; asks for: a condition; end'


def test_winning_an_election_is_heard_but_an_appointment_is_not(table):
    table.apply(
        'office "Chair"; election: 2 days; end; Ann becomes Chair\n'
        "when a player wins an election for Chair; player gains 3 points; end"
    )
    table.apply("hold an election for Chair")
    table.answer(Ann="Bob", Bob="Bob", Cleo="Bob", Dev="Bob")
    table.wait(days=2)
    assert (table.has("Ann", "points"), table.has("Bob", "points")) == (0, 3)


def test_nobody_is_asked_for_a_vote_that_is_forbidden(table):
    table.apply("forbid when a player votes, if player is Cleo; forbid when a player votes outside #votes")
    number = table.propose("Bob")
    assert ["Vote on" in table.do(name, "todo") for name in ("Cleo", "Dev")] == [False, True]
    assert table.do("Bob", "remind", proposal=number) == "Reminded 2 players."
    table.wait_for_result(number)
    assert "Yet to vote: Ann, Bob and Dev." in table.story


def test_a_kind_can_count_the_silent_against_unanimity(table):
    table.apply('proposal "Charter"; threshold: unanimity; basis: active players; end')
    table.vote(number := table.propose("Ann", kind="Charter"), Ann="yes")
    table.wait_for_result(number)
    assert table.status(number) == "defeated"


def test_a_vote_that_only_abstains_is_tallied_under_its_own_name(table):
    table.apply('vote "Left"; counts as: abstain; end')
    table.vote(table.propose("Ann", "Tea."), Bob="left", Cleo="abstain")
    page = table.do("Ann", "proposals", number=1)
    assert "Left (1): Bob" in page
    assert "Abstain (1): Cleo" in page


def test_a_rule_tells_a_conditional_yes_from_a_plain_one(table):
    table.apply(CONDITIONAL)
    table.apply("when a proposal passes; for each one in proposal's Conditional voters; one gains 7 points; end; end")
    number = table.propose("Bob")
    table.vote(number, Ann="yes if 1 = 1", Bob="yes", Cleo="yes")
    question = f"proposal {number}'s Conditional voters' name"
    assert table.ask(question) == ["Ann"]
    table.wait_for_result(number)
    assert table.ask(question) == ["Ann"]
    assert (table.ask("Ann's points"), table.ask("Cleo's points")) == (7, 0)


def test_nobody_can_ask_who_used_a_word_in_a_secret_open_vote(table):
    table.apply(f"{CONDITIONAL}; change voting.secret to yes")
    number = table.propose("Bob")
    table.vote(number, Ann="yes if 1 = 1")
    assert "secret" in table.refusal("Bob", "ask", question=f"proposal {number}'s Conditional voters")


@pytest.mark.parametrize("name", ["Don't care", "Yes", "Non"])
def test_a_votes_list_of_voters_clashes_with_no_built_in_list(table, name):
    table.apply(f'vote "{name}"; end')
    assert "suspended" not in table.story


@pytest.mark.parametrize(("own", "paid"), [("", 1), ("the game has voters, which is a list of players; ", 0)])
def test_an_election_gives_its_voters_unless_the_game_has_its_own(table, own, paid):
    table.apply(
        f'{own}office "Chair"; election: 1 day; end; '
        "when an election for Chair ends; Dev gains count(voters) points; end"
    )
    table.wait(minutes=5)
    table.answer(Bob="Cleo")
    table.wait(days=1)
    assert table.has("Dev", "points") == paid


def test_a_vote_is_changed_and_a_gift_made_in_person(table):
    number = table.propose("Ann")
    table.apply(f"""Bob gains 2 points
        forbid when a player changes a vote in person; forbid when a player gives points in person
        action "Relay"; when taken; player votes no on proposal {number}
        player does "give" with "player: Ann, item: points, amount: 2"; end; end""")
    table.do("Bob", "vote", proposal=number, word="yes")
    assert "forbids that" in table.refusal("Bob", "vote", proposal=number, word="no")
    assert "forbids that" in table.refusal("Bob", "do", action="give", details="player: Ann, item: points, amount: 2")
    table.do("Bob", "do", action="relay")
    assert table.ask(f"proposal {number}'s nays") == 1
    assert table.has("Ann", "points") == 2


def test_an_election_can_be_held_unless_one_is_running(table):
    table.apply('office "Speaker"; election: 2 days; end')
    for _ in range(2):
        table.apply("if not electing Speaker; hold an election for Speaker; end; Ann gains 1 point")
    assert table.ask("electing Speaker")


@pytest.mark.parametrize(
    ("procedure", "line", "hours"),
    [("weekly", "period: 1 day", 24), ("rolling", "closes: Tuesday 9:00; deadline: Tuesday 8:00", 21)],
)
def test_a_kinds_own_times_hold_whatever_the_games_procedure(table, procedure, line, hours):
    table.apply(f'change voting.procedure to {procedure}; proposal "Quick"; {line}; end')
    table.propose("Bob", kind="Quick")
    table.propose("Cleo")
    table.wait(hours=hours - 1)
    assert table.status(1) == "open"
    table.wait(hours=1)
    assert (table.status(1), table.status(2)) == ("defeated", "open")


def test_weights_that_are_shares_of_nothing_suspend_no_rule(table):
    table.apply("each player's vote weighs player's points / (Ann's points + Bob's points)")
    table.adopt()
    table.apply("Bob gains 1 point")
    table.vote(number := table.propose("Ann"), Ann="yes", Bob="no", Cleo="yes", Dev="yes")
    table.wait_for_result(number)
    assert table.status(number) == "defeated"


def test_a_proxy_follows_a_default_vote(table):
    table.apply("a silent player votes as if(player is Cleo, Bob, player); a silent player votes yes if player is Bob")
    assert table.ask(f"proposal {table.propose('Ann')}'s ayes") == 2


def test_a_formula_that_needs_a_proposals_rule_draws_a_warning(table):
    table.apply("a proposal fails if proposal's rule is not nothing and proposal's rule's number < 5")
    assert "has no" not in table.story
    table.apply("proposals pass if proposal's ayes > if(proposal's rule's immutable, 3, 1)")
    assert "would be left out" in table.story


@pytest.mark.parametrize("effects", ["change voting.threshold to 2/3", 'proposal "Motion"; threshold: 2/3; end'])
def test_a_threshold_that_the_opening_unanimity_goes_before_draws_a_warning(new_table, effects):
    classic = new_table("classic")
    number = classic.propose("Ann", "Two thirds.", effects=effects)
    assert "No threshold is used" in classic.look(lambda game: " ".join(numbered(game, number).notes))
