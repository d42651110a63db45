"""Recognises wording in effects that is valid but seldom does what its author means."""

import re

from bot.effects.check.checker import Checker
from bot.effects.check.compiled import Occasion
from bot.effects.parse.outline import Node, lines_of
from bot.effects.parse.patterns import inside, matches, occurs, readings
from bot.effects.parse.syntax import Phrase
from bot.text.markdown import echo, escape
from bot.text.names import fold

_OWN_REPEAL = "when this rule is|'s repealed", "when a rule is repealed [,] if rule is|= this rule"
_VOTE_ENDS = "voting closes|ends", "a proposal passes|fails", "a proposal is adopted|passed|defeated|rejected"
_STEPPING_IN = "adopt|reject [the] proposal", "close|extend voting on [the] proposal [by {length}]"
_REWARDS = (
    "{someone} gains|gain|gets {thing}",
    "{someone} pays|pay|gives {thing} to [the] player",
    "create {thing} for [the] player [{rest}]",
)
_CHANGES = "set {name} to {value}", "add {value} to {name}", "remove {value} from {name}"
_LACKS = "'s {name} =|is 0", "'s {name} < 1", "has no {name}"
_ABOVE = ">|≥ [=]", "is at least", "is more than"
#: A proposal or a rule is in these states only once it has left play.
_OVER = {"proposal": "is|'s passed|failed|defeated|withdrawn", "rule": "'s repealed"}


def warn_of_bare_percentage(checker: Checker, line: Phrase) -> None:
    """Warn the author of `Ann loses 10% points`, which takes a tenth of one point."""
    amounts = (each["what"].words for each in readings("{someone} gains|gain|loses|lose|pays|pay {what}", line))
    sums = ((each["target"].words, each["value"].words) for each in readings("set {target} to {value}", line))
    if "%" in line.words and (
        any(each[2:] and each[1] == "%" and each[2][0].isalpha() and each[2] != "of" for each in amounts)
        or any(value[:-3] == target and value[-3] in "+-−" and value[-1] == "%" for target, value in sums)
    ):
        checker.cautions.append("`10%` is just the number 0.1. For a share of something, write `10% * Ann's points`.")


def unnoticed_leavers(nodes: list[Node]) -> list[str]:
    """Return a warning for each stored player who is tested with `is nobody`, with no thought for leavers."""
    lines = lines_of(nodes)
    if any(occurs(each, *lines) for each in ("player leaves", "former players", "is [not] in [active] players")):
        return []
    tested = [each["before"].words for line in lines for each in readings("{before} is nobody [{after}]", line)]
    stored = [
        found["name"]
        for line in lines
        for sort in ("which is a player", "starting at nobody")
        if (found := next(inside(f"has [a|an] {{name}} , {sort}", line), None))
    ]
    return [
        f"If {escape(name.text.lower())} leaves the game, that value still names them, and is not `nobody`. To cover "
        "that, test `is not in players`, or use an office, which falls vacant."
        for name in stored
        if any(each[-len(name) :] == name.words for each in tested)
    ][:3]


def doubt_own_repeal(checker: Checker, node: Node) -> None:
    """Refuse new effects that wait for the repeal of their own rule."""
    if checker.top and checker.rule and any(matches(each, node.head) for each in _OWN_REPEAL):
        advice = (
            "A rule's effects stop as it is repealed, so this would never run. Put it in another rule, and name this"
        )
        checker.doubts.append(node.head.mistake(f'{advice} one: `when a rule is repealed, if rule is rule "Tea"`.'))


def doubt_stepping_in_late(checker: Checker, node: Node) -> None:
    """Refuse new effects that wait for a vote to end, and then try to decide or extend it."""
    if not any(matches(f"when {each} [{{rest}}]", node.head) for each in _VOTE_ENDS):
        return
    lines = lines_of([node])
    late = next((line for line in lines if any(matches(each, line) for each in _STEPPING_IN)), None)
    if late and not any(occurs(each, *lines) for each in ("reopen", "each|let proposal", "open proposals")):
        advice = "Write `a proposal fails if …`, `proposals pass if …` or `voting stays open if …`."
        checker.doubts.append(late.mistake(f"Its vote is over by then, so this could never work. {advice}"))


def doubt_waiting_past_the_end(checker: Checker, node: Node) -> None:
    """Refuse new effects that start a timer or a question as the game ends, unless they set it going again."""
    lines = lines_of(node.body or [])
    late = next((line for line in lines if line.words[0] in {"after", "ask", "poll", "when"}), None)
    if late and matches("when the game ends [{rest}]", node.head) and not occurs("round|resume|restart", *lines):
        advice = "To hold the ending back, use `instead when the game ends`, and end the game from the waiting block."
        checker.doubts.append(late.mistake(f"Timers and questions stop when the game ends. {advice}"))


def doubt_changing_the_event(checker: Checker, node: Node, occasion: Occasion) -> None:
    """Refuse new effects that change a variable which the event gives, and make no use of it afterwards."""
    lines = lines_of(node.body or [])
    for at, line in enumerate(lines):
        for found in (each for change in _CHANGES for each in readings(change, line)):
            name = found["name"].text.lower().removeprefix("the ")
            later = " ".join(each.text.lower() for each in lines[at + 1 :])
            if name in occasion.event.variables and not re.search(rf"\b{re.escape(name)}\b", later):
                problem = f"This changes only the block's own copy of {echo(name)}, and not what happens."
                advice = (
                    "Where an event can be replaced, write what happens in its place, as in "
                    "`instead when a player gains points from a rule; player gains 2 * amount points; end`. "
                    "Otherwise `forbid` it, or make up for it afterwards."
                )
                checker.doubts.append(line.mistake(f"{problem} {advice}"))


def warn_of_the_next_mover(checker: Checker, node: Node) -> None:
    """Warn the author of a block that runs as a turn ends and names the mover, who has changed by then."""
    mover = checker.symbols.value("game", "mover")
    # Only the built-in mover changes by itself.
    if mover is None or mover in checker.symbols.declared_by:
        return
    if node.word != "when" or matches("when a|the turn ends [{rest}]", node.head):
        uses = (each for line in lines_of([node]) for each in inside("mover", line))
        if any("before" not in each or each["before"].words[-1] not in {"last", "next"} for each in uses):
            checker.cautions.append(
                "As a turn ends, `mover` is already the next player. In `when a turn ends`, `last mover` is the one "
                "whose turn it was."
            )


def doubt_condition(checker: Checker, condition: Phrase, node: Node) -> None:
    """Refuse new effects that wait for a condition which is never seen to hold, and warn of one that can stick."""
    for sort, states in _OVER.items():
        own = (fold(name) for each in checker.symbols.own_values.get(sort, ()) for name in each.names)
        over = next(inside(f"a|an|any {sort} {states}", condition), None)
        if over is not None and (state := condition.words[len(over.get("before", ())) + 3]) not in own:
            event = {"passed": "passes", "failed": "fails"}.get(state, f"is {state}")
            problem = f"A condition follows only the {sort}s that are in play. Write `when a {sort} {event}`."
            checker.doubts.append(condition.mistake(problem))
    instants = (each for test in ("now =", "now is date") for each in inside(test, condition))
    if any("before" not in each or each["before"].words[-1] != "(" for each in instants):
        checker.doubts.append(condition.mistake("The bot may not look at that very moment. Write `now >= …`."))
    bars = (each["value"].words for test in _ABOVE for each in readings(f"{{value}} {test}", condition.part(0, -1)))
    name = next((each[-1] for each in bars if each[-2:-1] == ("'s",) and condition.tokens[-1].type == "NUMBER"), "")
    taken = (each["it"] for line in node.body or () for each in readings("[{who}] loses|pays|remove {it}", line.head))
    if name and any(it.tokens[0].type == "NUMBER" and _mentions(it.part(0, 3).text, name) for it in taken):
        checker.cautions.append(
            f"This block runs only as its condition turns true. If it leaves enough {escape(name)} for the condition "
            "to hold still, it does not run again, however many more are gained. To cover that, take every whole lot "
            "at once, as in `let lots be round down(player's points / 10)`."
        )


def warn_of_endless_rewards(checker: Checker, node: Node, occasion: Occasion) -> None:
    """Warn the author if a block rewards each joining or each vote, which a player can repeat at will."""
    if occasion.event.pattern == "a player joins [the game]" and _rewards_anyone(node):
        checker.cautions.append(
            "`when a player joins` also runs for someone who leaves and rejoins, so its reward can be had again and "
            "again. To give it once, write `when a newcomer joins`."
        )
    is_for_votes = node.head.words[1:4] == ("a", "player", "votes") and checker.top
    if is_for_votes and occurs("player gains|gets", *lines_of([node])) and not occurs("limit", *lines_of([node])):
        checker.cautions.append(
            "A player can vote, revise or withdraw their own proposal, and vote again, so this reward has no end. Add "
            "`limit: 1 per day`, or reward `proposal's voters` in `when voting closes`."
        )


def _rewards_anyone(node: Node) -> bool:
    """Return whether a block gives something out, other than under a test of its player's past or possessions."""
    if node.body is None:
        return any(matches(each, node.head) for each in _REWARDS)
    if occurs("first joined", node.head):
        return False
    lacks = [each for lack in _LACKS for each in readings(f"[{{before}}] if [the] player {lack}", node.head)]
    # What is given only to someone who has none of it can't be piled up.
    body = [each for each in node.body if not any(_mentions(each.text, lack["name"].text) for lack in lacks)]
    return any(map(_rewards_anyone, [*body, *node.branches]))


def _mentions(text: str, name: str) -> bool:
    return fold(name).removesuffix("s") in fold(text)
