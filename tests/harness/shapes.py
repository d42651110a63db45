"""Reads the shapes of a picture by the names of their parts."""

from collections import namedtuple

from cogs.nomopoly.board.drawing import INK

_KINDS = {
    "box": namedtuple("Box", "at fill edge width radius"),
    "oval": namedtuple("Oval", "at fill edge width"),
    "line": namedtuple("Line", "at colour width"),
    "text": namedtuple("Text", "at words size colour anchor bold room"),
}


def text(x, y, words, size, colour=INK, anchor="lm", *, bold=False, room=0):
    return _KINDS["text"]([x, y], words, size, colour, anchor, bold, room)


def shapes(picture, kind):
    return [_KINDS[kind](*parts) for each, *parts in picture.shapes if each == kind]


def within(picture, box, kind):
    """Return the shapes of one kind that lie inside a box, measured from its top left corner."""
    left, top, right, bottom = box
    return [
        each._replace(at=[round(number - box[place % 2], 1) for place, number in enumerate(each.at)])
        for each in shapes(picture, kind)
        if all(left <= x <= right for x in each.at[::2]) and all(top <= y <= bottom for y in each.at[1::2])
    ]
