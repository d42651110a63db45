"""Where each part of a picture goes. Points are pixels from the top left of the part that holds them."""

import pytest

from bot.text.pictures import Picture
from cogs.nomopoly.board import drawing
from cogs.nomopoly.board.drawing import FAINT, INK, TRACK
from cogs.nomopoly.board.marks import Glyph
from tests.harness.shapes import shapes, text, within

CROWD = ["Ann", *(f"Player {each}" for each in range(16))]


def board(game, *boards):
    return game.look(lambda state: drawing.picture_of(state, boards))


def cells(picture):
    return [box for box in shapes(picture, "box") if box.radius == 12]


def winding(number):
    """Return a square's row from the bottom, and its column."""
    row, along = divmod(number - 1, 6)
    return row, 5 - along if row % 2 else along


def tokens(picture, box):
    return [each.at for each in within(picture, box, "oval") if each.fill == "white"]


@pytest.mark.clause("board.2")
def test_rows_wind_upward_under_a_heading_and_a_track_joins_the_squares(boards):
    picture = board(boards("board", settings={"boards.squares": "20"}), "A", "M")
    corners = [
        (20 + 224 * column, top + 94 * (3 - row)) for top in (56, 488) for row, column in map(winding, range(1, 21))
    ]
    assert [box.at for box in cells(picture)] == [[x, y, x + 216, y + 86] for x, y in corners]
    assert [(box.edge, box.width) for box in cells(picture)[:2]] == [(INK, 5), (TRACK, 1.5)]
    middles = [[x + 108, y + 43] for x, y in corners]
    track = [line.at for line in shapes(picture, "line") if line.width == 26]
    assert track == [middles[each] + middles[each + 1] for each in range(39) if each != 19]
    note = "The top row is the Home Straight"
    assert [each for each in shapes(picture, "text") if each.words.startswith(("Board", "The top"))] == [
        text(20, 30.8, "Board A", 42, bold=True),
        text(1356, 33.6, note, 28, FAINT, "rm", room=1166),
        text(20, 462.8, "Board M", 42, bold=True),
        text(1356, 465.6, note, 28, FAINT, "rm", room=1166),
    ]
    assert (picture.width, picture.height) == (1376, 944)


def test_boards_of_more_than_twelve_rows_stand_side_by_side_and_narrow_ones_leave_room_for_the_legend(boards):
    game = boards("board", settings={"boards.squares": "24", "boards.row": "2"})
    picture = board(game, "A", "M")
    assert (picture.width, cells(picture)[24].at[:2]) == (760, [20, 1184 + 56 + 11 * 94])
    game.apply("add a square")
    picture = board(game, "A", "M")
    assert (picture.width, picture.height, cells(picture)[25].at[:2]) == (960, 1408, [500, 56 + 12 * 94])


def test_a_cell_has_its_number_and_colour_in_letters_that_shrink_to_fit(boards):
    game = boards("paint", settings={"boards.squares": "100"})
    game.apply("paint 100 uncolored; paint 99 yellow")
    flat, tall = board(game, "A", "M"), board(game, "A")
    assert [within(flat, box.at, "text") for box in cells(flat)[98:100]] == [
        [text(9, 28, "99", 50, bold=True), text(9, 67, "yellow", 22, room=80)],
        [text(9, 28, "100", 42, bold=True), text(9, 67, "uncolored", 17, room=80)],
    ]
    assert [within(tall, box.at, "text") for box in cells(tall)[98:100]] == [
        [text(11, 24, "99", 39, bold=True), text(166, 25, "yellow", 30, anchor="rm", room=112)],
        [text(11, 24, "100", 39, bold=True), text(166, 25, "uncolored", 24, anchor="rm", room=92)],
    ]


def test_icons_shrink_as_a_square_fills_and_stay_in_centred_rows(boards):
    game = boards("board", names=CROWD, settings={"boards.squares": "2"})
    # For each cell, the centre of its icons, and the most icons at each size with how many go in a row.
    layouts = {
        ("A",): ((88, 90), [(2, 76, 2), (3, 54, 3), (6, 47, 3), (8, 41, 4), (15, 32, 5)]),
        ("A", "M"): ((148, 43), [(1, 72, 1), (2, 62, 2), (6, 40, 3), (8, 31, 4), (15, 25, 5)]),
    }
    for crowd, name in enumerate(CROWD, 1):
        game.apply(f'place "{name}" on 2')
        for shown, ((x, y), sizes) in layouts.items():
            picture = board(game, *shown)
            _, size, across = next((each for each in sizes if crowd <= each[0]), sizes[-1])
            rows = [min(across, min(crowd, 15) - first) for first in range(0, min(crowd, 15), across)]
            places = [
                (x + (size + 1) * (along - length / 2), y + size * (row - len(rows) / 2))
                for row, length in enumerate(rows)
                for along in range(length)
            ]
            expected = [[left, top, left + size, top + size] for left, top in places]
            assert tokens(picture, cells(picture)[1].at)[:14] == expected[:14], (crowd, shown)
            more = [each.words for each in within(picture, cells(picture)[1].at, "text") if "+" in each.words]
            assert more == ([f"+{crowd - 14}"] if crowd > 15 else [])


def test_a_glyph_is_scaled_from_twenty_units_and_long_letters_shrink():
    picture = Picture("glyph.png", "", 99, 99)
    parts = ["box tint 1,2 19,18", "ring red 3,4 5,6", "line red 0,5 20,5 1.5", "text red 9,11 7", "text red 9,9 7 A B"]
    drawing._icon(picture, Glyph(name="Test", shapes=parts), 30, 10, 50, "Z", "pink")
    assert picture.shapes[:4] == [
        ["box", [32.5, 15, 77.5, 55], "pink", INK, 2, 0],
        ["oval", [37.5, 20, 42.5, 25], "red", None, 1],
        ["line", [30, 22.5, 80, 22.5], "red", 3.75],
        ["text", [52.5, 37.5], "Z", 17.5, "red", "mm", True, 0],
    ]
    assert picture.shapes[4][2:4] == ["A B", pytest.approx(14)]


def test_players_have_two_initials_or_else_their_seat_and_ten_colours_in_turn(boards):
    names = ["ann", "Bob", "Bonnie", "李华", "42", "O'Neil", *CROWD[1:6]]
    game = boards("board", names=names, admin="ann", settings={"boards.squares": "1"})
    assert list(game.look(drawing.initials).values())[:6] == ["An", "2", "3", "李", "5", "On"]
    picture = board(game, "A")
    colours = [each.fill for each in within(picture, cells(picture)[0].at, "oval") if each.fill != "white"]
    assert (len(set(colours)), colours[0], colours[10]) == (10, "#0b4f9e", "#0b4f9e")


def test_the_legend_lists_players_with_their_places_and_then_symbols_in_columns(boards):
    names = ["Ann", "Bartholomew II", "Bartholomew III", "Dev", "Eve"]
    game = boards("buildings", names=names, settings={"boards.squares": "6"})
    game.apply("Dev goes to the Null Space; place Eve on 5M; build a House on 2 for Ann; put 2 Warp Bubbles on 3")
    game.apply("build a Hotel on 4 for Ann; build a Small Warehouse on 5M for Ann; build a House on 6 for Ann")
    game.apply("build a Large Warehouse on 6M for Ann")
    picture = board(game, "A", "M")
    legend = [0, 308, 1376, picture.height]
    assert [(each.at, each.width) for each in within(picture, legend, "line") if each.colour == TRACK] == [
        ([20, 0, 1356, 0], 1.5),
        ([20, 122, 1356, 122], 1.5),
    ]
    assert tokens(picture, legend)[:5] == [
        [x, y, x + 46, y + 46] for x, y in ((20, 14), (354, 14), (688, 14), (1022, 14), (20, 64))
    ]
    labels = [each for each in within(picture, legend, "text") if each.anchor != "mm" and each.words]
    assert labels[:10] == [
        *(text(76, 37, "Ann", 30, room=220), text(332, 37, "#1", 29, anchor="rm", bold=True)),
        *(text(410, 37, names[1], 30, room=220), text(666, 37, "#1", 29, anchor="rm", bold=True)),
        *(text(744, 37, names[2], 24, room=220), text(1000, 37, "#1", 29, anchor="rm", bold=True)),
        *(text(1078, 37, "Dev", 30, room=188), text(1334, 37, "Null", 29, anchor="rm", bold=True)),
        *(text(76, 87, "Eve", 30, room=156), text(332, 87, "#5 (M)", 29, anchor="rm", bold=True)),
    ]
    assert labels[10:12] == [text(76, 159, "An item", 30, room=274), text(410, 159, "Hotel", 30, room=274)]
    assert (labels[-1].at, len(labels), picture.height) == ([76, 209], 15, 308 + 2 * 122)


def test_a_close_up_is_three_squares_each_way_beside_a_small_map_of_each_board(boards):
    game = boards("paint", names=CROWD[:10], settings={"boards.squares": "28"})
    game.apply('place Ann on 16; place "Player 8" on 9; place "Player 7" on 9; place "Player 6" on 2M')
    game.do("Ann", "board")
    picture = game.last[0].picture
    assert sorted(box.at for box in cells(picture)) == [
        [x, y, x + 176, y + 142] for x in (20, 204, 388) for y in (56, 206, 356)
    ]
    assert [each for each in shapes(picture, "text") if each.words.startswith(("Around", "Board"))] == [
        text(20, 30.8, "Around #16", 42, bold=True),
        text(584, 24, "Board A", 30, bold=True),
        text(584, 276, "Board M", 30, bold=True),
    ]
    first, second = [584, 42, 884, 252], [584, 294, 884, 504]
    corners = {number: (50 * winding(number)[1], 42 * (4 - winding(number)[0])) for number in range(1, 29)}
    grid = [([x, y, x + 50, y + 42], 1) for x, y in corners.values()]
    assert [(box.at, box.width) for box in within(picture, second, "box")] == grid
    assert [(box.at, box.width) for box in within(picture, first, "box")] == [*grid, ([100, 42, 250, 168], 4)]
    assert within(picture, second, "text")[:-1] == [
        text(x + 25, y + 21, str(number), 24, anchor="mm") for number, (x, y) in corners.items() if number != 2
    ]
    assert tokens(picture, second) == [[54, 168, 96, 210]]
    assert [each.words for each in within(picture, first, "text") if each.bold] == ["×6", "×2", "An"]
    named = [each for each in within(picture, [0, 514, 904, 999], "text") if each.anchor == "lm"]
    assert [each.words for each in named] == ["Ann", "Player 7", "Player 8", *CROWD[1:6]]
    assert (named[0].at, picture.width, picture.height) == ([76, 37], 904, 736)


def test_a_close_up_stops_at_the_edges_and_a_tall_boards_map_has_thin_lines_and_no_numbers(boards):
    game = boards("board", settings={"boards.squares": "126"})
    seen = []
    for square in (1, 126):
        game.apply(f"place Ann on {square}")
        game.do("Ann", "board")
        picture = game.last[0].picture
        seen.append(sorted(int(each.words) for each in shapes(picture, "text") if each.size == 39))
    assert seen == [[1, 2, 3, 10, 11, 12, 13, 14, 15], [112, 113, 114, 115, 116, 117, 124, 125, 126]]
    boxes = within(picture, [584, 42, 884, 252], "box")
    assert (boxes[0].width, boxes[-1].width) == (0.5, 10 / 3)
    assert within(picture, [584, 294, 884, 504], "text") == []


@pytest.mark.clause("pastimes.6", "pastimes.9")
def test_a_bingo_card_is_five_by_five_with_its_marks_and_heavy_borders_on_the_shortest_way(world):
    game = world("pastimes", names=["Ann"], dice={"bingo": [1] * 25})
    game.apply("mark 7 for Ann; mark 9 for Ann")
    assert "Ann has 1 Bingo Card, and the prize for a row, column or diagonal is $1000. Landing" in game.do(
        "Ann", "bingo.cards"
    )
    picture = game.last[0].picture
    corners = [(26 + 104 * column, 64 + 104 * row) for row in range(5) for column in range(5)]
    assert [(box.at, box.edge, box.width, box.radius) for box in shapes(picture, "box")] == [
        ([x, y, x + 98, y + 98], *((INK, 5) if number in (6, 8, 10) else (TRACK, 1.5)), 10)
        for number, (x, y) in enumerate(corners, 1)
    ]
    assert [each.at for each in shapes(picture, "oval")] == [[134, 172, 224, 262], [342, 172, 432, 262]]
    heading, *faces = shapes(picture, "text")
    assert heading == text(26, 34, "3 to go", 40, bold=True)
    assert faces[12:16] == [
        *(text(179, 206, "7", 42, "white", "mm", bold=True), text(179, 241, "A", 27, "white", "mm")),
        *(text(283, 206, "8", 42, INK, "mm", bold=True), text(283, 241, "A", 27, FAINT, "mm")),
    ]
    assert (picture.width, picture.height, picture.alt) == (570, 610, "1 Bingo Card. 3 to go, 6A, 8A, 10A.")


def test_the_six_bingo_cards_nearest_to_winning_are_drawn_two_abreast(world):
    game = world("pastimes")
    game.apply("Bob gains 2 Bingo Cards; Cleo gains 6 Bingo Cards; Dev loses 1 Bingo Card")
    assert "nearest" not in game.do("Ann", "bingo.cards", player="Bob")
    picture = game.last[0].picture
    headings = [each.at for each in shapes(picture, "text") if each.size == 40]
    assert (headings, picture.width, picture.height) == ([[26, 34], [576, 34], [26, 634]], 1120, 1210)
    assert "These are the 6 nearest to winning." in game.do("Cleo", "bingo.cards")
    assert (game.last[0].picture.height, game.last[0].picture.alt[:13]) == (1810, "6 Bingo Cards")
    assert "There is no card to show" in game.do("Dev", "bingo.cards")
