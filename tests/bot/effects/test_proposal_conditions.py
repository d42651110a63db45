"""A proposal can depend on a condition or on another proposal, and can waive its rewards."""

import pytest

from tests.harness.effects import example
from tests.harness.table import Refused


def test_a_proposal_takes_effect_only_if_its_condition_holds_beforehand(table):
    table.apply('enact "Old." titled "Basics"')
    effects = 'only if rule "Basics" exists; repeal rule "Basics"; Bob gains 1 point'
    first, second = (table.propose(name, f"By {name}.", effects=effects) for name in ("Ann", "Bob"))
    for number in (first, second):
        table.vote(number, Ann="yes", Bob="yes", Cleo="yes", Dev="yes")
    table.wait_for_result(second)
    assert (table.has("Bob", "points"), table.status(second)) == (1, "passed")
    assert table.ask('count(rules where rule\'s text = "By Bob.")') == 0
    assert f"Proposal {second} has no effect, since it needs: rule “Basics” exists." in table.story
    assert "⚠️" not in table.story
    assert table.ask('if(rule "Basics" does not exist and rule 1 exists, 1, 0)') == 1


@pytest.mark.parametrize(
    ("fields", "results"),
    [
        (["rival=2", "rival=3", ""], ["passed", "defeated", "passed"]),
        (["needs=2", "needs=3", ""], ["passed", "passed", "passed"]),
        (["needs=2", "needs=2", "rival=1"], ["defeated", "defeated", "passed"]),
        (["rival=2", "rival=3", "rival=1"], ["defeated", "defeated", "passed"]),
    ],
)
def test_the_manuals_dependencies_hold_for_later_proposals_and_in_a_circle(table, fields, results):
    table.apply(example('field "rival"'))
    authors = {table.propose(author, f"{author} pours."): author for author in ("Ann", "Bob", "Cleo")}
    for (number, author), named in zip(authors.items(), fields, strict=True):
        if named:
            table.do(author, "revise", proposal=number, fields=named)
    for number in authors:
        table.vote(number, Ann="yes", Bob="yes", Cleo="yes")
    for number in (1, 2, 3):
        table.wait_for_result(number)
    assert [table.status(number) for number in (1, 2, 3)] == results
    assert "⚠️" not in table.story


def test_depending_on_a_later_proposal_points_to_the_way(table):
    with pytest.raises(Refused, match=r"no proposal 100.*later of the two"):
        table.propose("Bob", kind="state", effects="only if proposal 100 passes")


def test_a_waiver_covers_the_reward_of_the_proposals_kind(table):
    table.apply('proposal "ordinary"; when passed; player gains 7 points; end; end')
    table.adopt(effects="this proposal earns no rewards; Bob gains 1 point")
    assert table.everyones("points") == [0, 1, 0, 0]
    table.adopt()
    assert table.has("Ann", "points") == 7


def test_a_proposal_can_waive_its_rewards(table):
    table.apply("when a proposal passes; proposer gains 3 points; end")
    table.adopt("Modesty.", effects="this proposal earns no rewards; Ann gains 1 point")
    assert table.has("Ann", "points") == 1
    table.adopt("Pride.")
    assert table.has("Ann", "points") == 4


def test_a_waiver_covers_classics_score_and_its_points_for_dissent(new_table):
    table = new_table("classic")
    table.apply("repeal rule 204")
    number = table.propose("Ann", "Modesty.", effects="this proposal earns no rewards")
    table.vote(number, Ann="aye", Bob="aye", Cleo="aye", Dev="nay")
    assert (table.status(number), table.everyones("points")) == ("passed", [0, 0, 0, 0])
    number = table.propose("Bob", "Pride.")
    table.vote(number, Ann="aye", Bob="aye", Cleo="aye", Dev="nay")
    assert table.has("Bob", "points") > 0 < table.has("Dev", "points")


def test_a_waiver_covers_the_built_in_rewards_of_hats(new_table):
    waived, paid = new_table("hats"), new_table("hats")
    before = waived.has("Ann")
    waived.adopt("Modesty.", effects="this proposal earns no rewards")
    paid.adopt("Pride.")
    assert before == waived.has("Ann") < paid.has("Ann")


def test_a_proposal_does_not_wait_for_one_that_is_decided(table):
    first = table.propose("Ann")
    table.vote(first, Ann="yes", Bob="yes", Cleo="yes", Dev="yes")
    table.wait_for_result(first)
    second = table.propose("Bob", effects=f"only if proposal {first} passes; Bob gains 1 point")
    assert f"only if proposal {first} passed" in table.do("Ann", "proposals", number=second)
