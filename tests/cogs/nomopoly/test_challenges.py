import pytest

from tests.harness.scenes import ASIDE, cash, choices


@pytest.fixture
def game(boards):
    game = boards("paint", "axes", dice=ASIDE)
    game.apply("place Ann on 20M; Ann gains 2 Axes; Bob gains 2 Axes")
    return game


def fight(game, kind, *faces, scene=""):
    """Have Ann challenge Bob, with two Axes each and her dice first. Return their Axes, wounds and Honor."""
    for who in ("Ann", "Bob"):
        game.apply(f"set {who}'s Axes to 2; set {who}'s wounds to 0; set {who}'s Honor to 0; place {who} on 20M")
    game.apply(f"set Bob's can accept a challenge to yes; {scene}")
    game.roll(duel=faces)
    game.do("Ann", "challenge", player="Bob", kind=kind)
    game.answer(Bob="accept")
    return [game.everyones(thing)[:2] for thing in ("Axes", "wounds", "Honor")]


@pytest.mark.clause("axes.12", "axes.13")
def test_a_challenge_needs_the_arena_and_axes_and_a_rejection_costs_honor_and_buys_a_week(game):
    normal = {"kind": "Normal"}
    assert "not on the Arena, on #20 (M)" in game.refusal("Bob", "challenge", player="Ann", **normal)
    assert "Cleo has no Ax" in game.refusal("Ann", "challenge", player="Cleo", **normal)
    game.apply("place Dev on 20M")
    assert "Dev has no Ax" in game.refusal("Dev", "challenge", player="Bob", **normal)
    game.apply("Dev gains 3 Axes")
    assert len(choices(game, "Ann", "challenge", player="Bob")) == 7
    game.press("Ann", "Normal: one duel")
    assert "already has a Challenge" in game.refusal("Dev", "challenge", player="Bob", **normal)
    game.wait(days=3, minutes=-1)
    assert game.questions("Bob")
    game.wait(minutes=1)
    assert (game.questions("Bob"), game.everyones("Honor")) == ([], [1, -1, 0, 0])
    game.wait(days=7, minutes=-1)
    assert "is safe until" in game.refusal("Dev", "challenge", player="Bob", **normal)
    game.wait(minutes=1)
    game.do("Dev", "challenge", player="Bob", **normal)
    game.answer(Bob="reject")
    assert game.everyones("Honor") == [1, -1, 0, 0]


@pytest.mark.clause("axes.14", "axes.17", "axes.25")
def test_accepting_jumps_to_the_arena_and_fights_before_landing_once_a_turn_whatever_the_decoys(game):
    game.apply("paint 20M uncolored; Ann gains 1 Ax; Bob gains 1 Decoy")
    game.roll(duel=[9, 1, 1, 1, 1], slip=[1])
    game.do("Ann", "challenge", player="Bob", kind="normal")
    game.answer(Bob="accept")
    assert game.latest.index("jumps") < game.latest.index("duels") < game.latest.index("slips")
    assert (game.everyones("Axes")[:2], game.where("Bob"), game.has("Bob", "Decoy")) == ([4, 1], "#19 (M)", 1)
    game.do("Ann", "challenge", player="Bob", kind="normal")
    assert "already accepted" in game.refusal("Bob", "answer", prompt=game.questions("Bob")[0], choice="accept")
    game.turn("Bob", 2, 2)
    game.apply("place Bob on 20M; paint 20M blue")
    game.roll(duel=[1, 1, 1, 1, 4])
    game.answer(Bob="accept")
    assert (game.story.count(" duels "), cash(game)) == (2, [0] * 4)


@pytest.mark.clause("axes.15")
def test_a_challenge_is_cancelled_by_leaving_the_arena_or_losing_ones_axes_or_square(game):
    for effects in (
        "Ann is pushed to 21M",
        "Ann loses 2 Axes",
        "Bob loses 2 Axes",
        "Bob goes to the Null Space",
        "Ann goes to the Null Space",
        "destroy 2",
    ):
        game.apply("place Ann on 20M; place Bob on 1; set Ann's Axes to 2; set Bob's Axes to 2")
        game.do("Ann", "challenge", player="Bob", kind="Safe")
        game.apply("Bob is pushed to 2; Ann loses 1 Ax; Ann gains 1 Ax")
        assert game.questions("Bob")
        game.apply(effects)
        assert (game.questions("Bob"), game.everyones("Honor")) == ([], [0] * 4), effects


@pytest.mark.clause("axes.16")
def test_a_challenged_player_cannot_buy_arms(game):
    game.apply("build a Store on 1 for Dev; build a Store on 20M for Dev")
    game.do("Ann", "challenge", player="Bob", kind="Normal")
    for item in ("Ax", "Body Armor", "Fake Ax"):
        assert "With a Challenge to answer" in game.refusal("Bob", "buy", item=item)
    game.do("Bob", "buy", item="Decoy")
    game.do("Ann", "buy", item="Ax")
    game.answer(Bob="reject")
    game.do("Bob", "buy", item="Ax")
    assert game.everyones("Axes")[:2] == [3, 3]


@pytest.mark.clause("axes.5", "axes.17", "axes.18", "axes.19", "axes.21")
def test_safe_turns_wounds_into_axes_and_force_rolls_each_six_again(game):
    assert fight(game, "Normal", 6, 1, 1, 1) == [[3, 1], [0, 1], [1, -1]]
    assert fight(game, "Safe", 6, 1, 1, 1) == [[4, 0], [0, 0], [1, -1]]
    assert fight(game, "Safe", 6, 1, 1, 1, scene="Bob gains 1 Body Armor")[0] == [3, 1]
    # Bob owes three and had two, so the Ax that Ann owes him stays his.
    assert fight(game, "Safe", 12, 6, 6, 1) == [[3, 1], [0, 0], [0, 0]]
    assert fight(game, "Force", 6, 6, 1, 1, 12, 1) == [[3, 1], [1, 2], [1, -1]]
    assert fight(game, "Armored Clash", 6, 2, 1, 7, 1) == [[4, 0], [0, 0], [1, -1]]


@pytest.mark.clause("axes.20", "axes.22", "axes.23")
def test_deadly_goes_on_until_a_death_or_no_ax_and_only_the_pit_pays_honor(game):
    assert fight(game, "Deadly", 6, 1, 1, 1, 2, 1, 1, 1) == [[4, 0], [0, 1], [1, -1]]
    assert fight(game, "Deadly", 6, 1, 11, 1, scene="Bob gains 6 wounds")[:2] == [[3, 1], [0, 0]]
    assert fight(game, "All or nothing", 6, 1, 4, 3, 2, 1, 1, 1) == [[4, 0], [0, 0], [1, -1]]
    assert fight(game, "pit", 6, 1, 1, 1, 1, 1, 2, 1, 1, 1, 1, 2, 1, 1, 1, 1, scene="Bob gains 1 Ax") == [
        *([5, 0], [0, 1], [1 + 3, -1 + 2])
    ]
    assert fight(game, "pit", 12, 1, 1, 1, scene="Bob gains 6 wounds") == [[4, 0], [0, 0], [1 + 2, -1]]


@pytest.mark.clause("axes.20")
def test_a_deadly_challenge_stops_after_100_duels(game):
    assert fight(game, "Deadly", *[1] * 400, 9, 1, 1, 1)[0] == [2, 2]
    assert game.latest.count(" duels ") == 100


@pytest.mark.clause("axes.20")
@pytest.mark.parametrize(("faces", "axes"), [((2, 1, 1, 1, 2, 1, 1, 1), [4, 0]), ((1, 1, 2, 1, 1, 2, 1, 1), [0, 4])])
def test_a_deadly_challenge_stops_as_soon_as_either_side_has_no_ax(game, faces, axes):
    assert fight(game, "Deadly", *faces)[0] == axes
    assert game.latest.count(" duels ") == 2
