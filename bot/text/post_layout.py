"""Lays a long document out over the posts that a channel already has, so that as few of them as possible change.

Discord can't put a post between two others. So new posts are left mostly empty, and text that is added later goes into
the room that its neighbours have.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from difflib import SequenceMatcher
from itertools import accumulate
from typing import NamedTuple

from bot.text.elements import MOST_ELEMENTS, count_elements
from bot.text.messages import width

#: No block may be longer than this.
LONGEST_BLOCK = 2_500
#: A new post shows about this many characters, so that a link to it lands near the block that was meant.
_SHOWN_WHEN_NEW = 1_200
#: These are the percentages of its room that a new post may take, and that the last posts may take before one is added.
_FULL_WHEN_NEW, _FULL_AT_THE_END = 60, 40
#: A post has room for this many characters.
_CHARACTERS = 4_000
#: No link's address is longer than this one.
_ADDRESS = "https://discord.com/channels" + f"/{2**64}" * 3
_JUMP = re.compile(r"\]\(https://discord\.com/channels/[\d/]+\)")


class Block(NamedTuple):
    """A block is some lines of Markdown that stay together in one post."""

    text: str
    #: Other blocks link to it by this name.
    name: str = ""
    #: The text's first link, which is written `[label]()`, leads to the post that holds the block of this name.
    links_to: str = ""


def text_of(blocks: Sequence[Block], addresses: Mapping[str, str]) -> str:
    """Return a post's text, given the address of each named block. A link to any other is left empty."""
    lines = (
        each.text.replace("]()", f"]({addresses.get(each.links_to, '')})", 1) if each.links_to else each.text
        for each in blocks
    )
    return "\n".join(lines).strip()


def arrange(blocks: Sequence[Block], posts: Sequence[str]) -> list[Sequence[Block]]:
    """Return the blocks for each of the posts, and then for each post to add. A post that gets none is to go."""
    return [blocks[start:end] for start, end in _Layout(blocks, [_JUMP.sub("]()", each) for each in posts]).spans()]


def _share_of_a_post(block: Block) -> float:
    """Return the percentage of a post's room that the block takes."""
    text = f"{text_of([block], {block.links_to: _ADDRESS})}\n\n"
    return 100 * max(width(text) / _CHARACTERS, count_elements(text) / MOST_ELEMENTS)


class _Layout:
    """This class works on spans, each of which is the index of a post's first block and the index after its last."""

    def __init__(self, blocks: Sequence[Block], posts: list[str]) -> None:
        self._blocks, self._posts = blocks, posts
        self._shares = [0, *accumulate(map(_share_of_a_post, blocks))]
        self._lengths = [0, *accumulate(len(each.text) + 1 for each in blocks)]

    def spans(self) -> list[tuple[int, int]]:
        """Keep every post that is right, and fill the gaps between them. A gap that is too small takes in another."""
        kept, spans, waiting = self._right_already(), list[tuple[int, int]](), 0
        for place, (start, end) in kept.items():
            done = spans[-1][1] if spans else 0
            gap = self._spread(range(waiting, place), done, start, 100)
            if gap is None and spans and (gap := self._spread(range(waiting - 1, place), spans[-1][0], start, 100)):
                spans.pop()
            if gap is not None:
                spans += [*gap, (start, end)]
            elif gap := self._spread(range(waiting, place + 1), done, end, 100):
                spans += gap
            waiting = len(spans)
        done, last = spans[-1][1] if spans else 0, range(waiting, len(self._posts))
        return spans + (self._spread(last, done, len(self._blocks), _FULL_AT_THE_END) or list(self._extend(last, done)))

    def _right_already(self) -> dict[int, tuple[int, int]]:
        """Return the span of each post that needs no change, by the post's index. They are in order."""
        starts = defaultdict(list)
        for index, block in enumerate(self._blocks):
            starts[block.text.strip().partition("\n")[0].strip()].append(index)
        found, reached = {}, 0
        for place, post in enumerate(self._posts):
            matches = [
                (start, end)
                for start in starts[post.partition("\n")[0].strip()]
                for end in range(start + 1, self._furthest(start, 100) + 1)
                if text_of(self._blocks[start:end], {}) == post
            ]
            if matches:
                # A document may say the same thing twice.
                found[place] = next((each for each in matches if each[0] >= reached), matches[0])
                reached = found[place][1]
        places, spans = list(found), list(found.values())
        kept, reached = {}, 0
        for first, _, length in SequenceMatcher(None, spans, sorted(set(spans)), autojunk=False).get_matching_blocks():
            for place in places[first : first + length]:
                if found[place][0] >= reached:
                    kept[place], reached = found[place], found[place][1]
        return kept

    def _fits(self, start: int, end: int, percent: int) -> bool:
        return end - start == 1 or self._shares[end] - self._shares[start] <= percent

    def _furthest(self, start: int, percent: int) -> int:
        end = start
        while end < len(self._blocks) and self._fits(start, end + 1, percent):
            end += 1
        return end

    def _as_before(self, place: int, start: int, ends: range) -> int:
        """Return the end that leaves a post nearest to its old length, so that few blocks move and few links change."""
        return min(ends, key=lambda end: abs(self._lengths[end] - self._lengths[start] - len(self._posts[place])))

    def _spread(self, places: range, start: int, end: int, percent: int) -> list[tuple[int, int]] | None:
        """Share some blocks among these posts, or return None if they don't fit."""
        least, first = [], end
        for _ in places:
            least.append(last := first)
            while first > start and self._fits(first - 1, last, percent):
                first -= 1
        if first > start:
            return None
        spans = []
        for place, earliest in zip(places, reversed(least), strict=True):
            latest = max(earliest, min(end, self._furthest(start, percent)))
            spans.append((start, start := self._as_before(place, start, range(max(start, earliest), latest + 1))))
        return spans

    def _extend(self, places: range, start: int) -> Iterator[tuple[int, int]]:
        """Fill the last posts as they were, and put the rest of the blocks in new ones."""
        for place in places:
            yield start, (start := self._as_before(place, start, range(start, self._furthest(start, 100) + 1)))
        while start < len(self._blocks):
            end = self._furthest(start, _FULL_WHEN_NEW)
            while end > start + 1 and self._lengths[end] - self._lengths[start] > _SHOWN_WHEN_NEW:
                end -= 1
            yield start, (start := end)
