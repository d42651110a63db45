import pytest

DICE = {
    "star": [20], "trees": [7, 8], "landmark": [25, 2, 10, 35], "draft order": [4, 1, 1], "draft": [2, 2, 1, 2],
    "cloud": [12], "wind": [2], "paint ball's square": [50], "paint ball": [4], "snowball": [1], "bus": [17],
}  # fmt: skip


@pytest.mark.clause("board.57")
def test_each_section_sets_out_its_part_in_order(world):
    game = world(dice=DICE)
    purposes = [die[0] for entry in game.entries() for die in entry.detail.get("dice", ())]
    order = ["star", "trees", "secret gold", "draft order", "cloud", "wind", "paint ball", "snowball", "bus", "bingo"]
    assert [each for each in dict.fromkeys(purposes) if each in order] == order
    expected = {
        "25M": ["Bank"], 20: ["Star"], 7: ["tree", "$1", "1 Seed"], "8M": ["tree", "$1", "1 Seed"], 13: ["Hospital"],
        "13M": ["Arena"], 10: ["Light Paradiso Oven"], "10M": ["Dark Inferno Oven"], 1: ["Dr Jekyll ($1000)", "Robot"],
        12: ["Cloud (the wind blows backward)"], 3: ["A-train"], "3M": ["M-train"], 18: ["Bus"], "18M": ["road"],
        36: ["Fishing Hole"],
    }  # fmt: skip
    assert {at: [each for each in words if game.shows(at, each)] for at, words in expected.items()} == expected
    assert (game.thrown("landmark"), game.thrown("secret gold")) == ([36, 13, 36, 35], [36, 36])
    assert "purple paint strikes #14 (M)" in game.story
    assert ("buries #2," in game.story, game.thrown("snowball")) == (True, [70])
    assert [game.gang(name) for name in game.roster()] == ["blue", "red", "blue", "blue"]
    assert game.everyones("money") == [9900, 9950, 9850, 9950]
    assert (game.number("robot's money"), game.everyones("Bingo Card")) == (1_000_000, [1] * 4)
    assert "365 cards" in game.do("Ann", "robot.deck")


@pytest.mark.clause("board.57")
def test_a_section_that_is_switched_on_later_does_its_part_then_and_only_once(world):
    game = world("forest", "paint")
    game.apply("place Ann on 5; place Bob on 5; place Cleo on 5; place Dev on 5; destroy 1")
    game.roll(**{purpose: DICE[purpose] for purpose in ("draft", "cloud", "bus")}, snowball=[30])
    later = ("jekyll", "gangs", "robot", "sky", "transit", "life", "pastimes")
    game.apply("\n".join(f"switch on {each}" for each in later))
    places = [game.where(each) for each in ("Dr Jekyll", "Robot", "Ann's twin", "Cloud", "A-train", "Bus")]
    assert places == ["#2", "#2", "#2 (M)", "#13", "#3", "#18"]
    assert (game.shows(36, "1 Seed"), game.everyones("Bingo Card")) == (True, [1] * 4)
    assert sum(game.everyones("money")) == 40000 - 350
    before = game.do("Ann", "board", words=True), game.everyones("money"), game.do("Ann", "robot.deck")
    game.apply("\n".join(f"switch off {each}" for each in later))
    game.apply("\n".join(f"switch on {each}" for each in later))
    assert (game.do("Ann", "board", words=True), game.everyones("money"), game.do("Ann", "robot.deck")) == before
