import re

import pytest

from cogs.core.ballots.rules import Propose
from cogs.core.roster.rules import humans
from cogs.core.standing.recipes import recipes
from tests.harness.nomopoly import Boards
from tests.harness.previews import STAY_ACTIVE, check_preview, load_the_dice

RECIPES = {each.title: each.effects for each in recipes()}
QUICK = {"Something to do", "An office", "Sealed bids"}
FIVE_EACH = "for each player in players; player gains 5 points; end"


def preview(table, effects, by="Ann"):
    return table.do("Bob", "preview", proposal=table.propose(by, effects=effects))


@pytest.mark.parametrize(
    ("title", "points"),
    [
        pytest.param(title, points, marks=[] if points and title in QUICK else [pytest.mark.sweep])
        for title in RECIPES
        for points in (0, 4)
    ],
)
def test_the_preview_of_a_recipe_is_what_then_happens(table, monkeypatch, title, points):
    load_the_dice(monkeypatch)
    table.apply(f"for each player in players; player gains {points} points; end; {STAY_ACTIVE}")
    shown = check_preview(table, table.propose("Ann", effects=RECIPES[title]))
    assert "⚠️" not in shown
    assert len(shown) < 3_000


def test_tickle_has_another_victim_and_its_cost_and_its_limit(table):
    table.apply(FIVE_EACH)
    shown = preview(table, RECIPES["Something to do"])
    assert "Bob does “Tickle”, with victim “Cleo”" in shown
    assert "- Bob's points: 5 → 6\n- Cleo's points: 5 → 3" in shown
    assert "And again, straight away\n🚫 Refused" in shown


def test_a_payout_that_the_action_would_refuse_is_shown_only_after_a_supposition(table):
    shown = preview(table, 'action "Mint"; only if player\'s points > 9; when taken; player gains 77 points; end; end')
    as_it_stands, _, supposed = shown.partition("Suppose that the player's points is over 9")
    assert "is not open to you now" in as_it_stands
    assert "77" not in as_it_stands
    assert "Bob's points: 10 → 87" in supposed


def test_an_action_is_tried_by_someone_who_may_take_it(table):
    table.apply("Dev gains 10 points")
    effects = 'action "Mint"; only if player\'s points > 9; when taken; player gains 77 points; end; end'
    assert "Dev's points: 10 → 87" in preview(table, effects)


def test_the_reward_for_passing_comes_before_the_proposals_own_effects(hats):
    hats.apply("set Ann's quatloos to 84; change rewards.passing to 10; change rewards.support to 0")
    number = hats.propose("Ann", effects="set Ann's quatloos to Ann's quatloos / 2")
    hats.propose("Cleo", effects="Dev gains 7 quatloos")
    shown = hats.do("Bob", "preview", proposal=number)
    assert "Dev's quatloos" not in shown
    assert "decided before 1 other open proposal" in shown
    hats.vote(number, **dict.fromkeys(hats.people, "yes"))
    hats.wait_for_result(number)
    assert hats.has("Ann") == 47
    assert "Ann's quatloos: 84 → 47" in shown


def test_a_preview_is_the_same_whatever_the_secret_votes_and_values(new_table):
    shown = []
    for voter, word, code in (("Cleo", "yes", 1), ("Dev", "no", 2)):
        table = new_table("blank")
        table.apply(
            f"change voting.secret to yes; each player secretly has code; set Ann's code to {code};"
            " when voting closes; proposer gains proposal's nays + Ann's code + 1d1000 points; end"
        )
        number = table.propose("Ann", effects="every day; Bob gains Ann's code points; end")
        table.do(voter, "vote", proposal=number, word=word, comment=f"Psst {code}")
        shown.append(table.do("Bob", "preview", proposal=number))
    assert shown[0] == shown[1]
    assert "The real votes are secret" in shown[0]


def test_public_votes_stand_and_a_defeat_is_overruled_in_so_many_words(table):
    table.apply("change voting.secret to no; when voting closes; proposer gains proposal's nays points; end")
    number = table.propose("Ann", effects="Bob gains 1 point")
    table.vote(number, Bob="no", Cleo="no", Dev="no")
    shown = table.do("Bob", "preview", proposal=number)
    assert "Ann's points: 0 → 3" in shown
    assert "although on those votes it would not. 1 Yes of 4 votes" in shown


def test_a_preview_says_what_it_did_not_try(table):
    shown = preview(table, "when a player leaves; Ann gains 9 points; end")
    assert re.search(r"Not tried\W+Whenever a player leaves", shown)
    assert "points" not in shown


def test_a_proposal_that_could_not_be_applied_says_so(table):
    assert "none of it could be applied" in preview(table, "Ann gains 1 / Bob's points points")


def test_a_paused_game_is_previewed_as_far_as_the_vote(table):
    number = table.propose("Ann", effects=f"Bob gains 2 points\n{RECIPES['Something to do']}")
    table.admin("pause")
    shown = table.do("Bob", "preview", proposal=number)
    assert "Bob's points: 0 → 2" in shown
    assert "since the game is paused.\n- The action “Tickle”." in shown


def test_a_preview_does_not_test_a_guess_at_the_secret_word(new_url, request):
    table = Boards(new_url(), "words")
    request.addfinalizer(table.store.close)
    (word,) = (row["word"] for row in table.dump()["secret_words"].values())
    shown = table.do("Bob", "preview", proposal=table.propose("Ann", f"Is it {word}?", effects="Ann gains 1 money"))
    assert "secret word" not in shown
    assert "Ann's money" in shown


def test_a_preview_stops_at_its_limit_of_work_and_says_so(table):
    work = "for each a in numbers(1, 40); for each b in numbers(1, 40); let c be a + b + a + b; end; end"
    table.apply("; ".join(f"when a player takes an action, if turn > -{each}; {work}; end" for each in range(3)))
    shown = preview(table, "; ".join(f'action "Go {each}"; when taken; {work}; end; end' for each in "abcdefghijk"))
    assert "can try only so much" in shown
    assert "The action “Go k”." in shown


@pytest.mark.sweep
@pytest.mark.parametrize(("preset", "thing"), [("classic", "points"), ("hats", "quatloos"), ("nomopoly", "money")])
def test_every_recipe_is_previewed_in_the_built_in_games_without_a_trace(new_table, preset, thing):
    table = new_table(preset)
    start = table.last_entry
    author = table.look(
        lambda game: next(each.name for each in humans(game) if not game.hooks.objection(Propose(each)))
    )
    heard = ("a newcomer joins", 'a player does "dispute"', 'a player does "roll"', 'a player does "buy"')
    for effects in (*RECIPES.values(), "; ".join(f"when {each}; player gains 1 point; end" for each in heard)):
        number = table.propose(author, effects=re.sub(r"\bpoints?\b", thing, effects))
        before = table.dump()
        assert "Assumed" in table.do("Bob", "preview", proposal=number)
        assert table.dump() == before
        table.undo_after(start)


def test_a_preview_leaves_an_open_poll_alone_and_says_so(table):
    table.apply('poll players "Well?", until voting closes; option "Aha"; Dev wins; end; option "No"; end; end')
    table.answer(Cleo="Aha")
    shown = preview(table, "Bob gains 1 point")
    assert "The questions that are open stay open" in shown
    assert not re.search("Aha|wins", shown)


def test_an_action_that_is_confined_to_a_channel_is_tried_there(table):
    shown = preview(table, 'action "Toast"; channel: #tavern; when taken; player gains 2 points; end; end')
    assert "Bob does “Toast” in #tavern" in shown
    assert "Bob's points: 0 → 2" in shown


def test_a_preview_names_the_built_in_actions_that_it_did_not_take(table):
    shown = preview(table, 'remove Dev from the game; action "Work"; when taken; player rolls "1d6"; end; end')
    assert "Dev would then be removed from the game. That is not tried here." in shown
    assert "Bob would then do “roll”. That is not tried here." in shown
