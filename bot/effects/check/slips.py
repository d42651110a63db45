"""Recognises wording in effects that is valid but seldom does what its author means."""

import re

from bot.effects.check.checker import Checker
from bot.effects.check.compiled import Occasion
from bot.effects.parse.outline import Node
from bot.effects.parse.syntax import Phrase
from bot.text.markdown import escape
from bot.text.names import fold

_OWN_REPEAL = re.compile(r"when (this rule (is|'s) repealed|a rule is repealed( ,)? if rule (is|=) this rule)")
_REWARD = re.compile(r'^[^"“]*\b(gains?|gets)\b|\b(pays?|gives)\b.* to (the )?player$|^create .* for (the )?player\b')
_LACK = re.compile(r"\bif (?:the )?player (?:'s ([\w ]+) (?:= 0|is 0|< 1)|has no ([\w ]+))$")
_OVER = re.compile(
    r"\b(?:an?|any) (?:proposal (?:'s|is) (?P<proposal>passed|failed|defeated|withdrawn)|rule 's (?P<rule>repealed))\b"
)
_THRESHOLD = re.compile(r"'s (\w+) (?:> ?=?|≥|is at least|is more than) [\d.,]+$")
_BARE_PERCENTAGE = re.compile(r"\b(?:gains?|loses?|pays?) [\d.]+ ?% (?!of\b)\w|^set (.+) to \1 [-+−] [\d.]+ ?%$")


def warn_of_bare_percentage(checker: Checker, line: Phrase) -> None:
    """Warn the author of `Ann loses 10% points`, which takes a tenth of one point."""
    if _BARE_PERCENTAGE.search(" ".join(line.words)):
        checker.cautions.append("`10%` is just the number 0.1. For a share of something, write `10% * Ann's points`.")


def unnoticed_leavers(nodes: list[Node]) -> list[str]:
    """Return a warning for each stored player who is tested with `is nobody`, with no thought for leavers."""
    text = "\n".join(node.text for node in nodes).lower()
    if re.search(r"\bplayer leaves|\bformer players|\bis (not )?in (active )?players", text):
        return []
    return [
        f"If {escape(name)} leaves the game, that value still names them, and is not `nobody`. To cover that, test "
        "`is not in players`, or use an office, which falls vacant."
        for name in re.findall(r"\bhas (?:an? )?([\w ]{1,40}), (?:which is a player|starting at nobody)\b", text)
        if f"{name} is nobody" in text
    ][:3]


def doubt_own_repeal(checker: Checker, node: Node) -> None:
    """Refuse new effects that wait for the repeal of their own rule."""
    if checker.top and checker.rule and _OWN_REPEAL.fullmatch(" ".join(node.head.words)):
        advice = (
            "A rule's effects stop as it is repealed, so this would never run. Put it in another rule, and name this"
        )
        checker.doubts.append(node.head.mistake(f'{advice} one: `when a rule is repealed, if rule is rule "Tea"`.'))


def doubt_condition(checker: Checker, condition: Phrase, node: Node) -> None:
    """Refuse new effects that wait for a condition which is never seen to hold, and warn of one that can stick."""
    words = " ".join(condition.words)
    if (over := _OVER.search(words)) and (sort := over.lastgroup):
        own = (name for each in checker.symbols.own_values.get(sort, ()) for name in each.names)
        event = {"passed": "passes", "failed": "fails"}.get(over[sort], f"is {over[sort]}")
        if over[sort] not in map(fold, own):
            problem = f"A condition follows only the {sort}s that are in play. Write `when a {sort} {event}`."
            checker.doubts.append(condition.mistake(problem))
    if re.search(r"(?<!\( )\bnow (=|is date\b)", words):
        checker.doubts.append(condition.mistake("The bot may not look at that very moment. Write `now >= …`."))
    if (bar := _THRESHOLD.search(words)) and any(
        re.search(rf"\b(loses|pays|remove) [\d.,]+ (from )?{bar[1].removesuffix('s')}", " ".join(each.head.words))
        for each in node.body or ()
    ):
        checker.cautions.append(
            f"This block runs only as its condition turns true. If it leaves enough {escape(bar[1])} for the condition "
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
    if is_for_votes and re.search(r"\bplayer (gains|gets)\b", node.text) and "limit" not in node.text.lower():
        checker.cautions.append(
            "A player can vote, revise or withdraw their own proposal, and vote again, so this reward has no end. Add "
            "`limit: 1 per day`, or reward `proposal's voters` in `when voting closes`."
        )


def _rewards_anyone(node: Node) -> bool:
    """Return whether a block gives something out, other than under a test of its player's past or possessions."""
    if node.body is None:
        return bool(_REWARD.search(" ".join(node.head.words)))
    if "first joined" in fold(node.head.text):
        return False
    lack = _LACK.search(" ".join(node.head.words))
    # What is given only to someone who has none of it can't be piled up.
    body = [each for each in node.body if not (lack and (lack[1] or lack[2]).removesuffix("s") in fold(each.text))]
    return any(map(_rewards_anyone, [*body, *node.branches]))
