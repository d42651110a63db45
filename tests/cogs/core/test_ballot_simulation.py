"""The simulator's players propose a mixture that keeps a game alive, and touch only what is their own."""

import re
from collections import Counter

import pytest

from bot.engine.library import discover
from cogs.core.ballots.rules import numbered
from models import Ballot
from tests.cogs.test_random_players import samples

pytestmark = [pytest.mark.sweep, pytest.mark.corners]


def shares(things):
    counted = Counter(things)
    return {each: times / counted.total() for each, times in counted.items()}


def about(*, within=0.025, **parts):
    return pytest.approx({name: part / sum(parts.values()) for name, part in parts.items()}, abs=within)


def test_a_fifth_are_lists_and_the_rest_mostly_change_the_state_and_spare_the_built_in_rules(table):
    table.apply('enact "' + "x" * 2001 + '" as rule 50; enact "Tagged." as rule 51; set rule 51\'s tag to "ours"')
    made = samples(table, "propose", 5000)
    lists = [each["text"] for each in made if each.keys() == {"text"}]
    others = [each for each in made if each.keys() != {"text"}]
    assert len(lists) / len(made) == pytest.approx(0.2, abs=0.02)
    assert {len(each.split("\n\n")) for each in lists} == {1, 2, 3}
    assert shares(each.get("kind", "enact") for each in others) == about(enact=3, amend=2, repeal=3, state=5)
    assert shares("standing" if "effects" in each else "prose" for each in others if "kind" not in each) == about(
        standing=2, prose=3, within=0.05
    )
    aimed = [each for each in others if "rule" in each]
    assert 0.02 < 1 - shares(each["rule"] for each in aimed)["50"] < 0.08
    assert {each["text"] for each in aimed if each["kind"] == "repeal"} == {"It has had its day."}
    amended = (each["text"] for each in aimed if (each["kind"], each["rule"]) == ("amend", "50"))
    assert {each.partition(" Players must ")[0] for each in amended} == {"x" * 2000}


def test_changes_of_state_are_mostly_gifts_of_one_item_or_of_several_of_a_quantity(hats):
    made = [each["effects"] for each in samples(hats, "propose", 6000) if each.get("kind") == "state"]
    outlines = made.count("change rulebook.numbering to outline")
    assert 0.015 < outlines / len(made) < 0.045
    verbs = (re.search("gains|loses|pays|change|switch", each)[0] for each in made if "numbering" not in each)
    assert shares(verbs) == about(gains=6, loses=1, pays=1, change=2, switch=1)
    assert {each.split()[-1] for each in made if re.fullmatch(r"change \S+ to \d+", each)} == set("123456789")
    gifts = re.findall(r'gains (\S+) "(.+)"', "\n".join(made))
    assert {amount for amount, thing in gifts if thing.lower().endswith("hat")} == {"1"}
    assert {amount for amount, thing in gifts if thing.startswith("quatloo")} == {"2", "5", "1d6", "2.5", "20"}


def test_what_the_preset_had_is_switched_back_on_before_anything_else_is_switched_off(hats):
    hats.apply("switch off darts; switch off mascots; change rulebook.numbering to outline")
    made = {each.get("effects", "") for each in samples(hats, "propose", 600)}
    first = next(key for key in discover().mechanics if key in {"darts", "mascots"})
    assert {each for each in made if each.startswith("switch")} == {f"switch on {first}"}
    assert "change rulebook.numbering to fixed" in made


def test_a_games_own_kinds_and_fields_are_used_some_of_the_time(table):
    table.apply('proposal "Wish"; may change: nothing; end; proposal "Decree"; may change: the game; end')
    table.apply('field "index"; end')
    made = samples(table, "propose", 1000)
    by_kind = {name: [each for each in made if each.get("kind", "").startswith(name)] for name in ("Wish", "Decree")}
    assert [len(each) / len(made) for each in by_kind.values()] == pytest.approx([0.2, 0.2], abs=0.05)
    assert [any("effects" in each for each in some) for some in by_kind.values()] == [False, True]
    assert sum(each["fields"].startswith("index=") for each in made) / len(made) == pytest.approx(0.3, abs=0.05)


def test_a_player_revises_and_mends_their_oldest_proposal_and_confirms_their_newest_list(old_table):
    table = old_table("blank")
    table.do("Ann", "leave", sure=True)
    table.do("Ann", "join")
    for name, text in (("Bob", "Gin."), ("Ann", "Tea."), ("Ann", "Jam.")):
        table.propose(name, text)
    assert samples(table, "mend", 1) == [None]
    table.apply('change voting.mending to 9; proposal "Plea"; mending: 0; end')
    table.propose("Ann", "Pie.", kind="Plea")
    table.do("Ann", "revise", proposal=3, text="Ham.")
    for rule in (7, 8, 9):
        table.do("Ann", "propose", text=f"Repeal rule {rule}.")
    newest = table.last[0].buttons[0].args
    table.do("Ann", "propose", title="No list")
    table.store.drop_cached_games()
    (revision,), (mend,) = (samples(table, action, 1) for action in ("revise", "mend"))
    assert (revision["proposal"], revision["text"][:17], mend["proposal"]) == ("2", "Tea. Players must", "2")
    assert samples(table, "confirm_draft", 1) == [newest]


def test_players_propose_more_than_they_revise_and_seldom_withdraw_or_nag():
    weights = {name: action.weight for name, action in discover().actions.items()}
    assert weights["vote"] == 4 * weights["propose"]
    assert weights["propose"] > weights["confirm_draft"] > 1 > weights["revise"] > weights["mend"]
    assert weights["mend"] > weights["withdraw"] == weights["remind"] > 0


def test_a_proposal_that_has_lost_its_ballot_is_noticed(table):
    table.propose("Bob")

    def damage(game):
        game.state.remove(game.state.need(Ballot, numbered(game, 1).ballot_id))

    assert "proposal 1 will never close" in table.breaches(damage)
