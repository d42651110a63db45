"""Every square of a picture is drawn alike wherever it stands, on boards of awkward sizes too."""

from itertools import product

import pytest

from cogs.nomopoly.board import drawing
from cogs.nomopoly.board.drawing import FAINT, INK, PAPER, TRACK
from tests.harness.shapes import shapes, text, within

pytestmark = [pytest.mark.sweep, pytest.mark.corners]

MANY = ["Ann", *(f"Player {each}" for each in range(12))]


def drawn(game, *boards):
    return game.look(lambda state: drawing.picture_of(state, boards))


def cells(picture):
    return [box.at for box in shapes(picture, "box") if box.radius == 12]


def tokens(picture, box):
    return [each.at for each in within(picture, box, "oval") if each.fill == "white"]


def winding(number, across):
    """Return a square's row from the bottom, and its column."""
    row, along = divmod(number - 1, across)
    return row, across - 1 - along if row % 2 else along


def close_up(game, square):
    game.apply(f"place Ann on {square}")
    game.do("Ann", "board")
    return game.last[0].picture


@pytest.mark.clause("board.2")
def test_one_board_alone_has_tall_squares_joined_by_the_track(boards):
    picture = drawn(boards("board", settings={"boards.squares": "33", "boards.row": "7"}), "M")
    corners = [(20 + 184 * column, 56 + 150 * (4 - row)) for row, column in (winding(n, 7) for n in range(1, 34))]
    assert cells(picture) == [[x, y, x + 176, y + 142] for x, y in corners]
    middles = [[x + 88, y + 71] for x, y in corners]
    track = [line.at for line in shapes(picture, "line") if line.width == 26]
    assert track == [middles[each] + middles[each + 1] for each in range(32)]
    assert shapes(picture, "text")[:2] == [
        text(20, 30.8, "Board M", 42, bold=True),
        text(1300, 33.6, "The top row is the Home Straight", 28, FAINT, "rm", room=1110),
    ]
    assert (picture.width, picture.height, picture.background) == (1320, 814 + 72, PAPER)


def test_every_square_has_its_number_colour_and_token_in_the_same_place(boards):
    game = boards("paint", names=MANY, settings={"boards.squares": "13", "boards.row": "5"})
    game.apply("\n".join(f'place "{name}" on {number}' for number, name in enumerate(MANY, 1)))
    game.apply("for each s in squares; paint s green; end")
    flat, tall = drawn(game, "A", "M"), drawn(game, "A")
    for number, (low, high) in enumerate(zip(cells(flat), cells(tall), strict=False), 1):
        assert within(flat, low, "text")[:2] == [
            *(text(9, 28, str(number), 50, bold=True), text(9, 67, "green", 22, room=80))
        ]
        assert within(tall, high, "text")[:2] == [
            text(11, 24, str(number), 39, bold=True),
            text(166, 25, "green", 30, anchor="rm", room=132 if number < 10 else 112),
        ]
        assert (tokens(flat, low), tokens(tall, high)) == ([[111.5, 7, 183.5, 79]], [[49.5, 52, 125.5, 128]])
    colours = [within(tall, box, "oval")[1].fill for box in cells(tall)]
    assert colours == [*drawing._TOKENS, *drawing._TOKENS[:3]]


@pytest.mark.parametrize(
    ("row", "squares", "shown", "width", "top", "players_abreast", "symbols_abreast"),
    [
        (7, 20, "A", 1320, 514, 4, 4),
        (8, 20, "A", 1504, 514, 4, 5),
        (9, 20, "A", 1688, 514, 5, 5),
        (3, 14, "AM", 760, 1060, 2, 2),
        (5, 61, "AM", 2304, 1286, 6, 7),
    ],
)
def test_the_legend_has_as_many_columns_as_fit(
    boards, row, squares, shown, width, top, players_abreast, symbols_abreast
):
    game = boards("buildings", names=MANY[:7], settings={"boards.squares": str(squares), "boards.row": str(row)})
    huts = [f"Hut {letter}" for letter in "BCDEFGHI"]
    game.apply("\n".join(f'building "{hut}"; end' for hut in huts))
    game.apply("\n".join(f'build a "{hut}" on {number} for Ann' for number, hut in enumerate(huts, 2)))
    picture = drawn(game, *shown)
    for names, place, abreast in ((MANY[:7], "#1", players_abreast), (huts, "", symbols_abreast)):
        assert ([20, top, width - 20, top], TRACK, 1.5) in shapes(picture, "line")
        step, rows = (width - 40) // abreast, -(-len(names) // abreast)
        for name, (down, across) in zip(names, product(range(rows), range(abreast)), strict=False):
            x, y = 20 + step * across, top + 37 + 50 * down
            assert text(x + 56, y, name, 30, room=step - (114 if place else 60)) in shapes(picture, "text")
            assert text(x + step - 22, y, place, 29, anchor="rm", bold=True) in shapes(picture, "text")
        top += 50 * rows + 22
    assert (picture.width, picture.height) == (width, top)


def test_boards_side_by_side_each_have_their_own_heading(boards):
    picture = drawn(boards("board", settings={"boards.squares": "41", "boards.row": "3"}), "A", "M")
    note = "The top row is the Home Straight"
    assert [each for each in shapes(picture, "text") if each.words.startswith(("Board", "The top"))] == [
        *(text(20, 30.8, "Board A", 42, bold=True), text(684, 33.6, note, 28, FAINT, "rm", room=494)),
        *(text(724, 30.8, "Board M", 42, bold=True), text(1388, 33.6, note, 28, FAINT, "rm", room=494)),
    ]
    assert (picture.width, picture.height) == (1408, 56 + 14 * 94 + 8 + 72)


def test_the_legend_shows_a_kinds_own_letters_but_no_count_or_tint_and_only_what_is_in_view(world):
    game = world("buildings", "dweebles", names=["Ann"], settings={"boards.squares": "6"})
    game.apply('building "Toll Gate"; end')
    game.apply('put 7 Warp Bubbles on 2; build a "Toll Gate" on 3 for Ann; a green Dweeble appears on 4')
    game.apply("build a Hotel on 5M for Ann")
    picture = drawn(game, "A")
    legend, on_the_board = [0, 214, picture.width, picture.height], [0, 0, picture.width, 213]
    words = {each.words for each in within(picture, legend, "text")}
    assert words & {"An item", "7", "Toll Gate", "TG", "G", "Hotel"} == {"An item", "Toll Gate", "TG"}
    assert {"7", "TG", "G"} <= {each.words for each in within(picture, on_the_board, "text")}
    assert {each.fill for each in within(picture, cells(picture)[3], "oval")} - {
        each.fill for each in within(picture, legend, "oval")
    }


def test_boards_with_no_squares_are_one_empty_row_that_says_so(boards):
    game = boards("board", names=["Ann"], settings={"boards.squares": "1"})
    game.repeal("board.armageddon")
    game.apply("destroy 1")
    picture = drawn(game, "A", "M")
    assert [each.at[1] for each in shapes(picture, "text") if each.words == "No squares are left"] == [33.6, 183.6]
    assert picture.alt == (
        "A map of board A with 0 squares and board M with 0 squares. "
        "The button “In words” lists all that is on them. Ann: the Null Space."
    )


@pytest.mark.parametrize(("across", "rows"), [(7, 8), (2, 2)])
def test_a_close_up_centres_on_the_player_as_far_as_the_edges_allow(boards, across, rows):
    game = boards("board", names=["Ann"], settings={"boards.squares": str(across * rows), "boards.row": str(across)})
    numbers = {winding(number, across): str(number) for number in range(1, across * rows + 1)}
    for (row, column), number in list(numbers.items())[::3]:
        picture = close_up(game, number)
        near_rows = sorted(sorted(range(rows), key=lambda each: abs(each - row))[:3], reverse=True)
        near_columns = sorted(sorted(range(across), key=lambda each: abs(each - column))[:3])
        assert {within(picture, box, "text")[0].words: box[:2] for box in cells(picture)} == {
            numbers[each_row, each_column]: [20 + 184 * right, 56 + 150 * down]
            for (down, each_row), (right, each_column) in product(enumerate(near_rows), enumerate(near_columns))
        }


def test_a_small_map_divides_its_room_exactly_and_drops_its_numbers_at_nine_rows(boards):
    game = boards("board", settings={"boards.squares": "56", "boards.row": "7"})
    game.apply("place Bob on 18M; place Cleo on 18M; place Dev on 18M")
    picture, wide, high = close_up(game, 32), 300 / 7, 210 / 8
    corners = {n: (584 + wide * winding(n, 7)[1], 294 + high * (7 - winding(n, 7)[0])) for n in range(1, 57)}
    *_, frame = within(picture, [584, 42, 884, 252], "box")
    assert (frame.at, frame.fill, frame.edge) == (
        pytest.approx([2 * wide, 2 * high, 5 * wide, 5 * high], abs=0.1),
        None,
        INK,
    )
    assert [box.at for box in shapes(picture, "box")[-56:]] == [
        pytest.approx([x, y, x + wide, y + high], abs=0.1) for x, y in corners.values()
    ]
    middles = {str(number): [x + wide / 2, y + high / 2] for number, (x, y) in corners.items()}
    middles["×3"] = middles.pop("18")
    labels = [each for each in shapes(picture, "text") if each.at[0] > 584 and 294 < each.at[1] < 504]
    assert {each.words: each.at for each in labels} == {
        words: pytest.approx(at, abs=0.1) for words, at in middles.items()
    }
    game.apply("add a square")
    assert [each.words for each in within(close_up(game, 32), [584, 294, 884, 504], "text")] == ["×3"]
