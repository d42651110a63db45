"""Several vetoes and held proposals at once, of which each step touches only its own."""

import pytest

from models import Hold

pytestmark = [pytest.mark.sweep, pytest.mark.corners]

TEXTS = ("Tea.", "Jam.", "Pie.")


@pytest.fixture
def held(game):
    """Bob, Cleo and Dev have vetoed Ann's proposals 301 to 303, which she has made again as 304 to 306."""
    game.apply("for each p in players; p gains 23 quatloos; end")
    for name, text in zip(("Bob", "Cleo", "Dev"), TEXTS, strict=True):
        game.do(name, "veto", proposal=game.propose("Ann", text))
    for text in TEXTS:
        game.propose("Ann", text)
    return game


def waiting(game, *numbers):
    pages = (game.do("Ann", "proposals", number=each) for each in numbers or (304, 305, 306))
    return [page.partition("Yet to agree: ")[2].partition(".")[0] for page in pages]


@pytest.mark.clause("veto.2")
def test_a_repeat_waits_on_all_but_its_own_vetoer_and_is_released_by_the_last_of_them(held):
    assert "Proposal 305 repeats vetoed proposal 302, so it counts as vetoed unless" in held.story
    assert waiting(held) == ["Cleo and Dev", "Bob and Dev", "Bob and Cleo"]
    todo = held.do("Cleo", "todo")
    assert [f"{number} repeats a vetoed one" in todo for number in (304, 305, 306)] == [True, False, True]
    assert held.do("Cleo", "veto.agree", proposal=305) == "Proposal 305 does not wait on your agreement."
    assert held.do("Bob", "veto.agree", proposal=305) == "You agree to hear proposal 305. That is not a vote on it."
    assert "so proposal 305 is released." in held.told(held.do, "Dev", "veto.agree", proposal=305)
    assert waiting(held) == ["Cleo and Dev", "", "Bob and Cleo"]
    assert "Agree to hear it" in held.labels
    waiting(held, 305)
    assert "Agree to hear it" not in held.labels


@pytest.mark.clause("veto.2", "veto.3")
@pytest.mark.parametrize(
    ("action", "args"),
    [
        ("withdraw", {"proposal": 305}),
        ("revise", {"proposal": 305, "text": "Cake."}),
        ("admin.force", {"proposal": 305, "result": "fail", "reason": "A test"}),
        ("admin.apply", {"effects": "forget the veto of proposal 302", "reason": "A test"}),
    ],
)
def test_a_hold_that_ends_leaves_the_earlier_and_the_later_one_standing(held, action, args):
    held.do("Ann", action, **args)
    assert waiting(held) == ["Cleo and Dev", "", "Bob and Cleo"]
    assert held.look(lambda game: len(game.state.all(Hold))) == 2


@pytest.mark.clause("veto.3")
def test_a_revision_asks_again_for_agreement_to_that_declared_likeness_alone(held):
    numbers = [held.propose("Ann", f"More {text}") for text in TEXTS]
    for number in numbers:
        assert f"Cleo declares proposal {number} too like vetoed proposal 302" in held.told(
            held.do, "Cleo", "veto.similar", proposal=number, vetoed=302
        )
        held.do("Bob", "veto.agree", proposal=number)
    assert held.refusal("Cleo", "veto.similar", proposal=308) == "It is already held for that veto."
    for other in (301, 303):
        assert f"did not veto proposal {other}" in held.refusal("Cleo", "veto.similar", proposal=308, vetoed=other)
    held.do("Dev", "veto.agree", proposal=308)
    held.do("Ann", "revise", proposal=308, text="Jam.")
    assert waiting(held, *numbers) == ["Dev", "Bob and Dev", "Dev"]
    held.do("Ann", "revise", proposal=308, text="Cake.")
    assert waiting(held, 308) == ["Bob and Dev"]


@pytest.mark.clause("veto.2")
def test_a_leaver_is_no_longer_waited_for(held):
    held.do("Eve", "join")
    for name in ("Cleo", "Dev"):
        held.do(name, "veto.agree", proposal=304)
    assert "proposal 304 is released" in held.told(held.do, "Eve", "leave", sure=True)


@pytest.mark.clause("veto.1", "veto.2")
def test_a_repeal_repeats_a_vetoed_one_whatever_its_reasons_but_other_changes_to_a_rule_go_by_their_text(game):
    game.apply("Bob gains 37 quatloos; change veto.price to 7")
    game.admin("enact", text="Tea.")
    game.propose("Ann", "It is dull.", kind="repeal", rule=26, title="No nuggets")
    assert game.told(game.do, "Bob", "veto", proposal=301).startswith(
        "🚫 Bob pays 7 quatloos to veto proposal 301, “No nuggets”, by Ann."
    )
    game.do("Bob", "veto", proposal=game.propose("Ann", "Jam.", rule=39))
    game.do("Bob", "veto", proposal=game.propose("Ann", "Pay me.", kind="state", effects="Ann gains 1 quatloo"))
    again = [
        game.propose("Cleo", "It is dear.", kind="repeal", rule=26),
        game.propose("Cleo", "It is dull.", kind="repeal", rule=7),
        game.propose("Cleo", "Pie.", rule=39),
    ]
    assert waiting(game, *again) == ["Ann and Dev", "", ""]
