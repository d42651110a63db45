"""Discord's apps draw only 200 formatting elements of a message, so text is split by those too."""

import pytest

from bot.text.elements import count_elements
from bot.text.messages import Button
from bot.text.paging import paged, split


@pytest.mark.parametrize(
    ("markdown", "elements"),
    [
        ("✅ **[Tea](https://example.com)** and **cake** at `four`", 5),
        ("__**Tea**__ for <@1> at <t:0:f> in <#2> ⚠️", 6),
        ("> one\n> two\nand\n> - three\n> - four\n-# small\n-# print", 5),
        (r"\*\*not bold\*\*, nor snake_case", 0),
        ("```\n**a** **b** 😀\n```", 1),
    ],
)
def test_each_kind_of_formatting_counts_once(markdown, elements):
    assert count_elements(markdown) == elements


@pytest.mark.parametrize("element", ["**a**", "😀", "<@1>", "`a`", "||a||"])
@pytest.mark.parametrize("gap", [" ", "\n", "\n> "])
def test_no_piece_has_too_many_and_none_is_lost(element, gap):
    pieces = split(gap.join([element] * 500), 4_096, 190)
    assert len(pieces) == 3
    assert max(map(count_elements, pieces)) <= 190
    assert sum(each.replace("\u200b", "").count(element) for each in pieces) == 500


def test_a_page_ends_before_its_formatting_would_stop_being_drawn():
    shown = paged("Roster", ["`1` **A** 🎩"] * 200, 1, lambda label, **_: Button(label, "roster"))
    assert shown.text.endswith("Page 1 of 4")
