"""A document is laid out over a channel's posts, whatever they showed before."""

from itertools import zip_longest
from random import Random

import pytest

from bot.text.messages import width
from bot.text.post_layout import Block, arrange, text_of


def texts(blocks, posts):
    return [text_of(each, {}) for each in arrange(blocks, posts)]


def test_any_edits_leave_the_whole_document_in_order_and_then_nothing_to_do():
    random, posts, blocks = Random(3), [], []
    for turn in range(300):
        for _ in range(random.choice((1, 1, 1, 5, 20))):
            place = random.randint(0, len(blocks))
            new = Block(f"\n**Rule {random.randrange(60)}**\n> {'x' * random.choice((5, 200, 600, 2400))}")
            blocks[place : place + random.choice((0, 0, 1, 2))] = [new] * random.choice((0, 1, 1))
        if posts and turn % 5 == 0:
            posts[random.randrange(len(posts))] = random.choice((*posts, "Left from an older book"))
        assert [block for each in arrange(blocks, posts) for block in each] == blocks
        posts = list(filter(None, texts(blocks, posts)))
        assert all(width(each) <= 4_096 for each in posts)
        assert texts(blocks, posts) == posts


def test_a_block_that_moves_far_changes_only_where_it_was_and_where_it_goes():
    blocks = [Block(f"Rule {number}\n{'x' * 900}") for number in range(50)]
    before = texts(blocks, [])
    blocks.insert(40, blocks.pop(3))
    assert sum(old != new for old, new in zip(before, texts(blocks, before), strict=True)) == 2


@pytest.mark.sweep
def test_a_book_that_grows_at_its_end_costs_few_requests_though_its_contents_grow_too():
    posts, costs = [], []
    for size in range(9, 151):
        contents = [Block(f"[Rule {number}]() Its title", links_to=str(number)) for number in range(size)]
        rules = [Block(f"\n**Rule {number}**\n> {'x' * 85 * (1 + number % 5)}", str(number)) for number in range(size)]
        layout = arrange([*contents, *rules, Block("\n[Back]()", links_to="0")], posts)
        links = {
            each.name: f"https://discord.com/channels/1/2/{place}" for place, some in enumerate(layout) for each in some
        }
        before, posts = posts, [text_of(some, links) for some in layout]
        assert all(posts)
        costs.append(sum(old != new for old, new in zip_longest(before, posts)))
    assert sum(costs[1:]) <= 3 * len(costs[1:])
    assert max(costs[1:]) <= 6
