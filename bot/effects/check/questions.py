"""Checks `ask`, which puts a question to one player, and `poll`, which holds a side vote."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any

from bot.effects import values
from bot.effects.check import occasions, readings, schedules
from bot.effects.check.checker import Checker
from bot.effects.check.compiled import Expression, Occasion, Step, sentence, under
from bot.effects.check.expressions import expression
from bot.effects.parse.outline import Node
from bot.effects.parse.syntax import Phrase
from bot.effects.values import LIST
from bot.engine.traits import Type
from bot.text.markdown import echo
from bot.text.names import fold
from models import Player

MOST_OPTIONS, LONGEST_LABEL = 10, 80
_PLAYERS = LIST + "player"
_EXAMPLES = {
    "ask": '`ask proposer "Heads or tails?", within 1 day, default "Heads"`',
    "poll": '`poll active players "Shall we?", within 2 days`',
}
_EARLY, _AS_SOON = ("ending", "early", "if"), ("ending", "as", "soon", "as")
_CLAUSES = {
    "ask": (
        '`within 1 day`, `until voting closes`, `default "…"`, `among players`, `for a number`, `for text`, '
        "`for a long text`"
    ),
    "poll": (
        '`within 1 day`, `for the full 3 days`, `until voting closes`, `default "…"`, `among players`, '
        "`ending early if …`, `ending as soon as …`"
    ),
}
CheckSequence = Callable[[Checker, list[Node] | None], Step]


@dataclass
class Question:
    """This is a checked `ask` or `poll` block."""

    poll: bool
    asked: Expression
    text: Expression
    options: dict[str, Step] = field(default_factory=dict)
    #: A question without options has a list to choose from, or else the type of an answer that is typed in.
    among: Expression | None = None
    typed: Type | None = None
    #: The typed answer is a long text.
    is_long: bool = False
    default: str | None = None
    wait: Expression | None = None
    #: Such a poll is not counted before `wait` is over just because everyone has voted.
    full_time: bool = False
    until: Occasion | None = None
    #: While the proposal in this variable is open, `until` waits for that proposal's vote and no other.
    motion: str | None = None
    early: Expression | None = None
    #: Whether `early` is tested after every action, and not only after each vote.
    watched: bool = False
    #: In a secret question, who answered what is never announced.
    secret: bool = False
    #: These blocks are keyed by their first lines: "when answered", "when unanswered" and "when counted".
    handlers: dict[str, Step] = field(default_factory=dict)
    words: list[str] = field(default_factory=list)

    def waits_for_its_proposal(self, variables: dict[str, Any]) -> bool:
        return bool((proposal := variables.get(self.motion or "")) and proposal.is_live)

    def types(self, labels: list[str]) -> dict[str, Type]:
        """Return the type of each variable that the question gives to its blocks."""
        chosen = self.among.type.removeprefix(LIST) if self.among else self.typed or "text"
        if not self.poll:
            return {"answer": chosen}
        found = {"voters": _PLAYERS, "silent players": _PLAYERS, "winners": LIST + chosen, "winner": chosen}
        for label in labels:
            found |= {f"{fold(label)} votes": "number", f"{fold(label)} voters": _PLAYERS}
        return found

    def count(self, cast: dict[Player, str | None], silent: list[Player], choices: dict[str, Any]) -> dict[str, Any]:
        """Count a poll's votes, and return the value of each variable that `types` lists."""
        voters = {label: [player for player, choice in cast.items() if choice == label] for label in choices}
        most = max(map(len, voters.values()), default=0)
        winners = [choices[label] for label in choices if most and len(voters[label]) == most]
        winners = [each for each in winners if each is not None]
        no_winner = {"text": "", "number": Fraction(0)}.get(self.types([])["winner"])
        found = {"voters": [player for player in cast if player not in silent], "silent players": silent}
        counts: dict[str, Any] = found | {"winners": winners, "winner": winners[0] if len(winners) == 1 else no_winner}
        for label in self.options:
            counts |= {f"{fold(label)} votes": Fraction(len(voters[label])), f"{fold(label)} voters": voters[label]}
        return counts


def check(checker: Checker, node: Node, sequence: CheckSequence) -> Question:
    """Check an `ask` or `poll` block. `sequence` checks the blocks inside it."""
    first, *clauses = node.head.after(1, "a player and a question").split(",")
    places = [place for place, token in enumerate(first.tokens) if token.type == "STRING" and place]
    if not places:
        raise node.head.mistake(f"Write it like {_EXAMPLES[node.word]}.")
    poll = node.word == "poll"
    found = Question(
        poll,
        expression(checker, checker.someone(first.part(0, places[-1])), _PLAYERS if poll else "player"),
        expression(checker, first.part(places[-1], places[-1] + 1), "text"),
    )
    labels = _labels(node)
    clauses = [each for each in (first.part(places[-1] + 1), *clauses) if each]
    # `ending early if` is read last, since it may use the winner, whose type another clause gives.
    for clause in sorted(clauses, key=lambda each: each.words[0] == "ending"):
        _read_clause(checker, node, found, clause, labels)
    if bool(labels) + bool(found.among) + bool(found.typed) != 1:
        raise node.head.mistake(
            'This question needs at least one `option "Its label"` block, or else `, among` and a list, but not both.'
        )
    if found.default and not (found.wait or found.until):
        checker.cautions.append("With no deadline, a question never falls to its `default`. Add `, within 2 days`.")
    lines = []
    is_handled = any(each.head.words in {("when", "counted"), ("when", "answered")} for each in node.body or ())
    inner = checker.inside(found.types(labels), knows_voters=checker.knows_voters or found.secret)
    for block in node.body or ():
        if block.word == "option":
            label = block.head.part(1).text
            if re.search(r"\{.+\}", label):
                advice = "An option's label is fixed, so its braces would show. For labels that vary, use `, among`"
                checker.doubts.append(block.head.mistake(f"{advice} and a list of texts."))
            found.options[label] = sequence((inner if poll else checker).inside(), block.body)
            if found.options[label].words or not is_handled:
                lines += under(f"{'If most choose' if poll else 'On'} {echo(label, 80)}:", found.options[label].words)
            else:
                lines.append(f"One option is {echo(label, 80)}.")
        else:
            name = " ".join(block.head.words)
            found.handlers[name] = sequence((checker if name == "when unanswered" else inner).inside(), block.body)
            lines += under(f"{name.capitalize()}:", found.handlers[name].words)
    if found.default and not found.options[found.default].words and set(found.handlers) == {"when answered"}:
        advice = "Silence runs the default's `option` block, which is empty, and not `when answered`. Move the work"
        checker.doubts.append(node.head.mistake(f"{advice} into the `option` blocks, or add `when unanswered`."))
    _warn_of_a_rival_option(checker, found)
    found.words = under(_heading(found), lines)
    return found


def _warn_of_a_rival_option(checker: Checker, found: Question) -> None:
    """Warn if a poll ends on one option's votes, at which point another might be ahead and do something."""
    test = fold(found.early.source) if found.early else ""
    named = [each for each in found.options if re.search(rf"(?<!\w){re.escape(fold(each))} vote", test)]
    if named and (
        rival := next((each for each, step in found.options.items() if step.words and each not in named), "")
    ):
        checker.cautions.append(
            f"If {echo(rival, 80)} is ahead when the votes for {echo(named[0], 80)} end the poll, its block still "
            "runs. To let the test decide, leave the options empty, and use `if` in `when counted`."
        )


def _labels(node: Node) -> list[str]:
    """Return the labels of the `option` blocks. Refuse any block that does not belong in the question."""
    handlers = ["when counted"] if node.word == "poll" else ["when answered", "when unanswered"]
    labels: list[str] = []
    for block in node.body or ():
        if " ".join(block.head.words) in handlers:
            handlers.remove(" ".join(block.head.words))
            continue
        if block.word != "option" or len(block.head) != 2 or not fold(label := block.head.part(1).text):
            others = "`when counted`" if node.word == "poll" else "`when answered` and `when unanswered`"
            raise block.head.mistake(f'Only `option "Its label"` blocks go inside `{node.word}`, and one {others}.')
        if fold(label) in map(fold, labels) or len(labels) == MOST_OPTIONS or len(label) > LONGEST_LABEL:
            raise block.head.mistake(
                f"A question has up to {MOST_OPTIONS} different options, each of {LONGEST_LABEL} characters at most."
            )
        labels.append(label)
    return labels


def _read_clause(checker: Checker, node: Node, found: Question, clause: Phrase, labels: list[str]) -> None:
    if clause.words == ("secretly",):
        found.secret = True
        checker.exposure.count += not found.poll
        return
    word, rest = clause.words[0], clause.after(1, "its value")
    _doubt_a_repeat(checker, found, clause)
    if word == "within":
        found.wait = schedules.length(checker, rest)
    elif found.poll and clause.words[:3] in {("for", "the", "full"), ("for", "a", "full")}:
        found.wait, found.full_time = schedules.length(checker, clause.after(3, "a length of time")), True
    elif word == "until":
        found.until = occasions.occasion(checker, rest)
        if rest.words[0] == "voting" and readings.UNTIL_ITS_OWN in checker.names:
            single = ((name, kind) for name, kind in checker.variables.items() if not kind.startswith(LIST))
            found.motion = next((name for name, kind in single if kind.split()[-1] == "proposal"), None)
    elif word == "default":
        found.default = next((label for label in labels if fold(label) == fold(rest.text)), None)
        if found.default is None:
            raise rest.mistake(f"{echo(rest.text)} is not one of its options.")
    elif word == "among":
        found.among = expression(checker, rest)
        kind = found.among.type.removeprefix(LIST)
        if kind == found.among.type or (found.poll and not values.is_row(kind) and kind not in {"text", "number"}):
            wanted = "a list of players, things, texts or numbers" if found.poll else "a list"
            raise rest.mistake(f"{echo(rest.text)} is {values.a(found.among.type)}, but {wanted} is needed here.")
    elif not found.poll and word == "for" and rest.words in {("a", "number"), ("text",), ("a", "long", "text")}:
        found.typed, found.is_long = rest.words[-1], "long" in rest.words
    elif found.poll and (clause.words[:3] == _EARLY or clause.words[:4] == _AS_SOON):
        found.watched = clause.words[:4] == _AS_SOON
        inner = checker.inside(found.types(labels), dice=None, later=True)
        found.early = expression(inner, clause.after(4 if found.watched else 3, "a condition"), "yes/no")
    else:
        raise clause.mistake(f"After the question may come {_CLAUSES[node.word]} and `secretly`.")


def _doubt_a_repeat(checker: Checker, found: Question, clause: Phrase) -> None:
    """Refuse, in new effects, a clause that would silently replace an earlier one."""
    earlier, advice = {
        "within": (found.wait, "a deadline. Keep one"),
        "for": (found.wait, "a deadline. Keep one") if found.poll else (found.typed, "a type of answer. Keep one"),
        "until": (found.until, "an `until`. Keep one"),
        "default": (found.default, "a default. Keep one"),
        "among": (found.among, "a list of options. Keep one"),
        "ending": (found.early, "an `ending`. Join the two conditions with `or`"),
    }.get(clause.words[0], (None, ""))
    if earlier:
        checker.doubts.append(clause.mistake(f"This question already has {advice}."))


def _heading(found: Question) -> str:
    """Describe the question's first line in plain words."""
    asking = "There is a vote of {} on {}" if found.poll else "{} answers {}"
    terms = [
        asking.format(found.asked.words, found.text.words),
        f"choosing among {found.among.words}" if found.among else "",
        f"with {'a long text' if found.is_long else values.a(found.typed)}" if found.typed else "",
        "in secret" if found.secret else "",
        f"{'for the full' if found.full_time else 'within'} {found.wait.words}" if found.wait else "",
        f"by the time that {found.until.words}{'' if found.motion else ' again'}" if found.until else "",
        f"{' '.join(_AS_SOON if found.watched else _EARLY)} {found.early.words}" if found.early else "",
        f"silence meaning {echo(found.default, 80)}" if found.default else "",
    ]
    return sentence(", ".join(filter(None, terms)))[:-1] + ":"
