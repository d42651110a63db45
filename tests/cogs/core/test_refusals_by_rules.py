import pytest

BREW = """action "Brew"; input: cups is a whole number from 1 to 4; input: guest is an optional player
    only if player's points >= 0 and cups != 3 and (cups = 1 or cups = 2 or turn > 90) and guest is not nobody
    when taken; player gains 1 point; end; end"""


@pytest.mark.parametrize(
    ("details", "refusal"),
    [
        ("3, Ann", "“Brew” can't be done with “cups” as given. It is allowed only if the cups is not 3."),
        ("1", "“Brew” can't be done without “guest”. It is allowed only if the guest is not nobody."),
        ("9, Ann", "“cups” must be a whole number from 1 to 4."),
    ],
)
def test_a_wrong_input_is_named_with_the_part_that_it_fails(table, details, refusal):
    table.apply(BREW)
    assert table.refusal("Bob", "do", action="brew", details=details) == refusal


def test_a_player_who_is_barred_whatever_the_inputs_is_told_so(table):
    table.apply(f"Bob loses 1 point; {BREW}")
    refusal = table.refusal("Bob", "do", action="brew", details="1, Ann")
    assert refusal == "“Brew” is not open to you now. It is allowed only if the player's points is at least 0."


def test_the_part_that_failed_is_not_named_if_that_would_tell_a_secret(table):
    table.apply("""the game secretly has code, starting at 5
        action "Guess"; input: figure is a number; only if figure >= code and figure <= code; end""")
    low, high = (table.do("Bob", "do", action="guess", details=each) for each in "19")
    assert "is at least" in low
    assert "is at most" in low
    assert low.splitlines()[-1].partition("only if")[2] == high.splitlines()[-1].partition("only if")[2]


def test_a_kind_of_proposal_names_the_part_that_failed(table):
    table.apply('proposal "ordinary"; only if turn >= 0 and player\'s points > 2; end')
    assert table.do("Bob", "propose", text="Tea.").startswith(
        "Rule 10 does not allow that proposal. It is allowed only if the player's points is over 2."
    )


def test_a_price_in_several_parts_is_given_whole(table):
    table.apply("""each player has wood; each player has iron; Bob gains 1 iron; Bob gains 9 points
        item "Axe"; cost: 1 wood and 2 iron and 3 points; end
        action "Forge"; cost: 1 wood and 2 iron and 3 points; end""")
    whole = "costs 1 wood, 2 iron and 3 points; you have 0 wood and 1 iron."
    assert whole in table.refusal("Bob", "buy", item="Axe")
    assert whole in table.refusal("Bob", "do", action="Forge")


@pytest.mark.parametrize(
    "formula",
    [
        "proposals pass if proposal's ayes > 3 and proposal's nays / proposer's points < 1",
        "a proposal fails if not (proposal's ayes > 3)",
    ],
)
def test_a_defeat_by_a_formula_gives_the_figures_that_can_be_worked_out(table, formula):
    table.apply(formula)
    number = table.propose("Ann", "Tea.")
    table.vote(number, Ann="yes", Bob="yes", Cleo="yes", Dev="no")
    table.wait_for_result(number)
    assert "(rule 10). The proposal's ayes: 3.\n" in table.do("Bob", "proposals", number=number) + "\n"


def test_a_warning_before_posting_does_not_speak_of_the_past(table):
    table.apply("forbid when a rule is repealed")
    shown = table.do("Ann", "propose", kind="state", effects="repeal rule 10")
    assert "As the game stands, this would fail." in shown
    assert "When it was proposed" not in shown
