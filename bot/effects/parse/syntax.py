"""Turns text into tokens and expression trees, and records the position of every mistake."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from importlib.resources import files
from textwrap import dedent
from typing import TypeVar

from lark import Lark, Token, Tree, UnexpectedInput, UnexpectedToken

from bot.effects.parse.advice import advice_for
from bot.text.markdown import echo, tidy
from bot.text.refusal import MAX_EFFECTS, OutOfSteps, Refusal, check_length

T = TypeVar("T")

#: This limit on a statement keeps the search for its verb short.
MAX_TOKENS = 400
#: An expression of up to `SHORT` tokens is shallow enough for Python's stack. A longer one may nest `MAX_DEPTH` deep.
SHORT, MAX_DEPTH = 150, 50
_NAME_A_PART = "Name a part of it with `let`, or with a formula such as `define gap(a, b) as abs(a - b)`."
_UNFINISHED = {",", "(", "and", "or"}
#: These endings carry a line on too, unless it is a field whose words are free text.
_OPERATOR = re.compile(r"(?!(about|input|plural|also called)\b).*\s(where|[-+*/×−<>≤≥≠]|[<>!=]?=)", re.I | re.DOTALL)
_FENCE = re.compile(r"\A\s*(?:```(?:[a-z]*[^\S\n]*\n)?(?P<block>.*?)```|`(?P<inline>[^`]*)`)\s*\Z", re.DOTALL)


class Mistake(Refusal):
    """The text of some effects is wrong. The message gives the line and column."""

    def __init__(self, source: str, offset: int, problem: str) -> None:
        self.offset, self.problem = offset, problem
        self.line = source.count("\n", 0, offset) + 1
        self.column = offset - source.rfind("\n", 0, offset)
        statement = re.split("[;\n]", source[:offset])[-1] + re.split("[;\n]", source[offset:])[0]
        self.advice = advice_for(statement)
        super().__init__(f"{self.place}: {problem}{self.advice}")

    @property
    def place(self) -> str:
        """Return where the mistake is, as in "Line 2, column 5"."""
        return f"Line {self.line}, column {self.column}"


class Unreadable(Exception):
    """One way of reading a statement failed. The reading that got through the most slots gives the best message."""

    def __init__(self, mistake: Mistake, slots_read: int) -> None:
        self.mistake = mistake
        self.progress = slots_read


@dataclass(frozen=True)
class Phrase:
    """A phrase is a run of tokens, with the source that they came from."""

    source: str
    tokens: tuple[Token, ...]

    def __len__(self) -> int:
        return len(self.tokens)

    def part(self, start: int, end: int | None = None) -> "Phrase":
        """Return a slice of the phrase, counted in tokens."""
        return Phrase(self.source, self.tokens[start:end])

    def without(self, place: int) -> "Phrase":
        """Return the phrase with spaces in place of one token, so that the others keep their positions."""
        gone = self.part(place, place + 1)
        source = self.source[: gone.start] + " " * (gone.end - gone.start) + self.source[gone.end :]
        return Phrase(source, self.tokens[:place] + self.tokens[place + 1 :])

    @property
    def start(self) -> int:
        return self.tokens[0].start_pos or 0

    @property
    def end(self) -> int:
        return self.tokens[-1].end_pos or 0

    @property
    def text(self) -> str:
        """Return the phrase as it was typed, without the quotes if it is one quoted string."""
        if len(self) == 1 and self.tokens[0].type == "VERBATIM":
            return verbatim(self.tokens[0])
        quoted = len(self) == 1 and self.tokens[0].type == "STRING"
        return self.source[self.start + quoted : self.end - quoted]

    @cached_property
    def words(self) -> tuple[str, ...]:
        """Return the tokens in lower case, with straight apostrophes."""
        return tuple(token.lower().replace("’", "'") for token in self.tokens)

    def split(self, separator: str, most: int = MAX_TOKENS) -> list["Phrase"]:
        """Split at a word or sign that is outside brackets, at most `most` times. Refuse an empty part."""
        cuts, depth = [-1], 0
        for place, word in enumerate(self.words):
            depth += (word == "(") - (word == ")")
            if word == separator and depth == 0 and len(cuts) <= most:
                cuts.append(place)
        parts = [self.part(start + 1, end) for start, end in zip(cuts, [*cuts[1:], None], strict=True)]
        if not all(parts):
            raise self.mistake(f"Something is missing beside “{separator}”.")
        return parts

    def after(self, count: int, what: str) -> "Phrase":
        """Return what follows the first `count` tokens. If nothing does, say that `what` is missing."""
        if len(self) <= count:
            raise Mistake(self.source, self.end, f"This stops too soon: {what} is missing.")
        return self.part(count)

    def reading(self, read: Callable[[str], T]) -> T:
        """Return `read(self.text)`, turning a refusal into a mistake at this phrase's position."""
        try:
            return read(self.text)
        except OutOfSteps:
            raise
        except Refusal as refusal:
            raise self.mistake(str(refusal)) from None

    def within(self, start: int, end: int) -> "Phrase":
        """Tokenise the source between two offsets, such as the inside of a quoted string."""
        found = _parser().parse(self.source[start:end], start="script").scan_values(lambda _: True)
        tokens = [
            Token(each.type, each, start + (each.start_pos or 0), end_pos=start + (each.end_pos or 0)) for each in found
        ]
        if not 0 < len(tokens) <= MAX_TOKENS:
            raise Mistake(self.source, start, f"This should hold from 1 to {MAX_TOKENS} words and signs.")
        return Phrase(self.source, tuple(tokens))

    def mistake(self, problem: str) -> Mistake:
        """Return a mistake at this phrase's position, for the caller to raise."""
        return Mistake(self.source, self.start, problem)

    def tree(self) -> Tree[Token]:
        """Parse the phrase as an expression. Positions in the tree count from the start of the phrase."""
        try:
            tree = _expression(self.source[self.start : self.end].replace("\n", " "))
        except UnexpectedInput as error:
            if isinstance(error, UnexpectedToken) and error.token.type == "$END":
                raise Mistake(self.source, self.end, "This stops too soon: a value or a “)” is missing.") from None
            offset = self.start + (error.pos_in_stream or 0)
            found = echo(self.source[offset : self.end].split()[0], 20)
            raise Mistake(
                self.source, offset, f"I did not expect {found}. If it is in a name, quote the name."
            ) from None
        if len(self) > SHORT and _depth(tree) > MAX_DEPTH:
            raise self.mistake(f"This has more than {MAX_DEPTH} operations one inside another. {_NAME_A_PART}")
        return tree


def _depth(tree: Tree[Token]) -> int:
    depth, level = 0, [tree]
    while level := [child for node in level for child in node.children if isinstance(child, Tree)]:
        depth += 1
    return depth


def verbatim(fenced: str) -> str:
    """Return the text between triple braces, without the indentation that all its lines share."""
    return dedent(fenced[3:-3]).strip()


@cache
def _parser() -> Lark:
    grammar = (files(__package__) / "grammar.lark").read_text(encoding="utf-8")
    return Lark(grammar, start=["script", "expression"], parser="lalr", propagate_positions=True)


@lru_cache(maxsize=4096)
def _expression(text: str) -> Tree[Token]:
    return _parser().parse(text, start="expression")


def unfenced(text: str) -> str:
    """Return the text tidied, and without the Markdown code fence or backticks around it, if it has any."""
    fenced = _FENCE.match(text)
    return tidy((fenced["block"] or fenced["inline"] or "") if fenced else text)


def _logical_lines(source: str) -> list[list[Token]]:
    """Split the source into lines of tokens. A line carries on if it is plainly unfinished, or ")" comes next."""
    lines: list[list[Token]] = []
    for statement in _parser().parse(source, start="script").children:
        assert isinstance(statement, Tree)
        tokens = [token for token in statement.children if isinstance(token, Token)]
        last = lines[-1][-1] if lines else None
        operator = last and _OPERATOR.fullmatch(source[lines[-1][0].start_pos : last.end_pos])
        if (
            last
            and (operator or last.lower() in _UNFINISHED or tokens[0] == ")")
            and ";" not in source[last.end_pos : tokens[0].start_pos]
        ):
            lines[-1] += tokens
        else:
            lines.append(tokens)
    return lines


def statements(text: str) -> list[Phrase]:
    """Split effects into statements, refusing any that is too long or has an unmatched quotation mark."""
    source = unfenced(check_length(text, MAX_EFFECTS, "Effects"))
    found = []
    for tokens in _logical_lines(source):
        if len(tokens) > 1 and tokens[-1] == ".":
            tokens.pop()
        phrase = Phrase(source, tuple(tokens))
        if len(phrase) > MAX_TOKENS:
            raise phrase.mistake(f"A statement can have at most {MAX_TOKENS} words and signs. {_NAME_A_PART}")
        if stray := next((token for token in tokens if token in {'"', "“", "”"}), None):
            raise Mistake(source, stray.start_pos or 0, "This quotation mark has no partner on its line.")
        if ("{", "{", "{") in zip(phrase.words, phrase.words[1:], phrase.words[2:], strict=False):
            raise phrase.mistake("This `{{{` is never closed. Add `}}}` after the text.")
        found.append(phrase)
    return found
