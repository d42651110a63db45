"""Groups statements into blocks, which close with `end`."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import lru_cache

from bot.effects.parse import syntax
from bot.effects.parse.syntax import Phrase

MAX_NESTING = 12
_OPENERS = {"if", "when", "every", "after", "ask", "poll", "option", "instead"}
#: People open blocks with these words, which the language does not take. Each has advice in `advice.py`.
_FALSE_OPENERS = {"whenever", "once", "for", "foreach", "while", "until", "repeat", "loop"}
#: With a quoted name, these verbs look like the first line of a definition, but they open no block.
_ONE_LINERS = {"announce", "abolish", "trigger", "clear", "say", "print"}


@dataclass(eq=False)
class Node:
    """A node is one statement, or a block with its first line as `head`."""

    head: Phrase
    body: list["Node"] | None = None
    #: An `if` block has a node here for each `else` or `else if`.
    branches: list["Node"] = field(default_factory=list)
    #: This is the offset in the source at which the node ends.
    end: int = 0

    @property
    def word(self) -> str:
        """Return the first word of a block, or "" for a statement."""
        return self.head.words[0] if self.body is not None else ""

    @property
    def text(self) -> str:
        """Return the source of the whole statement or block."""
        return self.head.source[self.head.start : self.end]


def lines_of(nodes: Iterable[Node]) -> list[Phrase]:
    """Return every statement and first line of a block in these nodes, however deep, in the order of their source."""
    return [line for node in nodes for line in (node.head, *lines_of([*(node.body or ()), *node.branches]))]


def addresses_a_rule(line: Phrase) -> bool:
    """Return whether a line is like `for rule 12`, which opens a block of that rule's standing effects."""
    return line.words[:2] == ("for", "rule") or line.words == ("for", "the", "new", "rule")


def _opens_block(line: Phrase, verbs: frozenset[str]) -> bool:
    named = len(line) == 2 and line.tokens[0].type == "WORD" and line.tokens[1].type == "STRING"
    defines = named and line.words[0] not in _ONE_LINERS | verbs
    return line.words[0] in _OPENERS or line.words[:2] == ("for", "each") or addresses_a_rule(line) or defines


@lru_cache(maxsize=512)
def outline(text: str, verbs: frozenset[str] = frozenset()) -> list[Node]:
    """Parse effects into their top-level nodes. The result is cached, so callers must not change it.

    `verbs` are the mechanics' one-word verbs. One of those before a quoted name does not open a block.
    """
    top: list[Node] = []
    opened: list[Node] = []
    for line in syntax.statements(text):
        inner = opened[-1] if opened else None
        if line.words[0] == "end" and len(line) <= 2:
            if inner is None:
                meant = next(
                    (each.head for each in top if not each.word and each.head.words[0] in _FALSE_OPENERS), None
                )
                raise meant.mistake("This opens no block.") if meant else line.mistake("This `end` closes nothing.")
            opened.pop().end = line.end
        elif line.words[0] in {"else", "otherwise"}:
            if inner is None or inner.word != "if" or (inner.branches and len(inner.branches[-1].head) == 1):
                raise line.mistake("This `else` belongs to no `if`.")
            inner.branches.append(Node(line, []))
        else:
            if (
                line.words[0] in {"action", "item", "kind", "event", "office", "period", "team"}
                and all(each.type == "WORD" for each in line.tokens[:4])
                and 1 < len(line) < 4
            ):
                raise line.mistake(f'Put its name in quotes, as in `{line.words[0]} "{line.part(1).text}"`.')
            opens = _opens_block(line.part(0, -1) if line.words[-1] == ":" and len(line) > 1 else line, verbs)
            node = Node(
                line.part(0, -1) if opens and line.words[-1] == ":" else line, [] if opens else None, end=line.end
            )
            body = top if inner is None else (inner.branches[-1] if inner.branches else inner).body
            assert body is not None
            body.append(node)
            opened += [node] if opens else []
            if len(opened) > MAX_NESTING:
                raise line.mistake(f"Blocks can nest at most {MAX_NESTING} deep.")
    if opened:
        raise opened[-1].head.mistake("This block is never closed. Add `end` after its last line.")
    return top
