"""A document is laid out over a channel's posts, whatever they showed before."""

from random import Random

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
