import io

import pytest
from PIL import Image, ImageChops

from bot.engine.library import discover
from bot.text import pictures
from bot.text.pictures import Picture, legible, paint
from cogs.nomopoly.board import drawing, marks
from tests.harness.sweeps import sweep


def words_in(picture):
    return [shape[2] for shape in picture.shapes if shape[0] == "text"]


def test_the_picture_names_every_number_colour_player_and_mark(boards):
    game = boards()
    game.apply("melt the snow; place Bob on 14M; build a House on 9 for Cleo; Dev goes to the Null Space")
    game.do("Ann", "board")
    game.press("Ann", "Both boards")
    picture = game.last[0].picture
    words = words_in(picture)
    assert all(words.count(str(number)) >= 2 for number in range(1, 37))
    assert (
        sum(
            each in ("red", "blue", "silver", "purple", "yellow", "green", "orange", "uncolored", "dirty")
            for each in words
        )
        == 72
    )
    assert {
        "Ann",
        "Bob",
        "#14 (M)",
        "Null",
        "House",
        "The Star",
        "Bank",
        "Tree",
        "The Robot",
        "Evil twin",
        "Train",
    } <= set(words)
    assert "Bob: #14 (M)" in picture.alt
    assert Image.open(io.BytesIO(paint(picture))).size == (picture.width, picture.height)
    assert "House 1, owned by Cleo" in game.press("Ann", "In words")


@pytest.mark.parametrize("size", sweep([1, 72, 500], quick=72))
def test_twenty_players_on_a_board_of_any_size_all_show_and_nothing_falls_off_the_edge(boards, size):
    names = ["Ann", "Anna", "李华", "🦀", "W" * 32, *(f"Player {each}" for each in range(15))]
    game = boards("paint", names=names, settings={"boards.squares": str(size)})
    picture = game.look(drawing.picture_of)
    assert len(set(game.look(drawing.initials).values())) == 20
    assert {"Anna", "李华", "Seat 4", "Player 14", "+6"} <= set(words_in(picture))
    game.do("Ann", "board")
    assert all(
        0 <= x <= each.width and 0 <= y <= each.height
        for each in (picture, game.last[0].picture)
        for shape in each.shapes
        for x, y in zip(shape[1][::2], shape[1][1::2], strict=True)
    )
    assert max(len(paint(each)) for each in (picture, game.last[0].picture)) < 4_000_000


def test_every_glyph_paints_something():
    for key, glyph in marks.glyphs(discover()).items():
        picture = Picture("glyph.png", "", 40, 40, "#808080")
        drawing._icon(picture, glyph, 0, 0, 40, "Ab", "white")
        assert len(Image.open(io.BytesIO(paint(picture))).getcolors(4_000)) > 1, key


def drawn(words):
    picture = Picture("name.png", "", 300, 60)
    picture.text((150, 30), words, 30, "black", anchor="mm")
    return paint(picture)


@pytest.mark.parametrize(
    "name", ["Zoë", "Иван", "Ζωή", "李华", "さくら", "민준", "ليلى", "נועה", "अनु", "สมชาย", "ნინო", "𝓐𝓷𝓸"]
)
def test_names_in_other_scripts_are_drawn_in_their_own_letters(name):
    assert legible(name) == name
    assert len({drawn(letter) for letter in (*name[:2], "\U0010ffff")}) == 3


def test_a_name_may_mix_scripts_and_letters_that_no_font_has_are_spelled_in_latin():
    assert legible("Zoë 李 ليلى 🦀 குமார் Արամ") == "Zoë 李 ليلى kumar Aram"
    assert len({drawn(each) for each in ("李 ليلى", "华 ليلى", "李 علي")}) == 3


def width_on_a_phone(picture):
    return picture.width * min(350 / picture.width, 350 / picture.height)


def test_a_player_sees_their_surroundings_large_and_every_picture_suits_a_phone(boards):
    game = boards()
    game.apply("place Ann on 21M; place Bob on 36")
    game.do("Ann", "board")
    picture = game.last[0].picture
    large = [shape[2] for shape in picture.shapes if shape[0] == "text" and shape[3] == 39]
    assert sorted(map(int, large)) == [15, 16, 17, 20, 21, 22, 27, 28, 29]
    assert {"Around #21 (M)", "Bob", "#36"} <= set(words_in(picture))
    assert width_on_a_phone(picture) > 330
    game.do("Stranger", "board")
    assert width_on_a_phone(game.last[0].picture) > 280


def test_painting_a_band_at_a_time_leaves_no_seam(boards, monkeypatch):
    picture = boards().look(drawing.picture_of)
    banded = Image.open(io.BytesIO(paint(picture)))
    monkeypatch.setattr(pictures, "_BAND", picture.height)
    assert ImageChops.difference(banded, Image.open(io.BytesIO(paint(picture)))).getbbox() is None
