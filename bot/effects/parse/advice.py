"""Suggests what to write instead of the wordings that people often try and the language does not accept."""

import re

_ADVICE = {
    r"^(forbid|allow) when a player proposes\b.*\bif\b.*(?<!this )\bproposal's": (
        'There is no proposal yet. Use `only if` or `channel:` in `proposal "ordinary"`, or in another kind\'s block.'
    ),
    r"(\(|\bwith\b)[^)]*\d,[1-9]\d\d\b": (
        "A comma between digits marks thousands, so put a space after a comma that parts two numbers."
    ),
    r"(?<!each )\b(words?|letters?) (\d+ )?(of|in)\b": (
        "To take text apart, write `words(proposal's text)` or `word(2, proposal's title)`."
    ),
    r"^(each|every|all|everyone|everybody)\b.*\b(gains?|gets?|loses?|pays?)\b": (
        "For everyone, put the statement between `for each player in players` and `end`."
    ),
    r"\b(greater|more|less|fewer) than\b|\bat (least|most)\b": "Compare with `>`, `>=`, `<` and `<=`.",
    r"(?<!'s )\b(ayes|nays|ballots)\b": "Votes belong to a proposal, as in `proposal's ayes`.",
    r"^every (round|ballot|proposal)|^when (a|the|each) (new )?(turn|round) (begins|starts|ends)": (
        "Write `when a ballot closes`, or `when a turn begins` if players take turns."
    ),
    r"^when (the|this) (game|rule) (begins|starts)": "A statement outside any block runs once, as its proposal passes.",
    r"^when\b[^,]*\b(has|have|reach|reaches)\b": "Write it as a test, like `when a player's points >= 100`.",
    r"\bif\b[^\"“]*\b(has|have|reach|reaches)\b": "Write it as a test, like `Ann's points >= 3`.",
    r"^when a player votes (yes|no|for|against|in favou?r)\b": (
        "Write `when a player votes, if player is in proposal's yes voters`, or `no voters`."
    ),
    r"^when (someone|somebody|anyone|anybody)\b": "Start with `when a player`.",
    r"^(whenever|once|each time|every time)\b": "Start the block with `when`.",
    r"^(for (every|all)|foreach)\b": "Write `for each player in players`.",
    r"^(while|until|repeat|loop)\b": "To repeat something, write `for each step in numbers(1, 3)`.",
    r"^if\b.*\bthen\b.": "Put what follows `then` on a line of its own, and `end` after it.",
    r"^(say|print|post(?!.* in )|shout)\b": 'To post a message, write `announce "…"`.',
    r"\b(floor|ceil|ceiling|int)\(": "Round with `round down(…)` or `round up(…)`.",
    r"\b(len|size)\(|\b(number|amount) of\b": "Count a list like `count(players)`.",
    r"\b(most|fewest|richest|poorest|leading)\b(?<!at most)": (
        "To find a leader, write `first(ranked(players, player's points))`."
    ),
    r"\b(gains?|gets?|loses?|pays?) (one|two|three|four|five|six|seven|eight|nine|ten)\b": "Write numbers in digits.",
    r"^(create|add|make) an? (new )?(currency|quantity|resource|stat)\b": "Write it like `each player has gold`.",
    r"^set (the )?(voting|quorum|threshold)\b": "A setting is changed like `change voting.period to 2 days`.",
    r"^(appoint|elect|make)\b": "To fill an office, write `Ann becomes Speaker` or `hold an election for Speaker`.",
    r"^tell\b[^\"“]*$": "Put what to tell them in quotes.",
    r"^(?!each player has).*\bnever below\b": "To give this value a floor, use `highest(…, 0)` wherever it is set.",
    r"^(?!each player has).*\bnever above\b": "To cap this value, use `lowest(…, 20)` wherever a rule sets it.",
    r"^each player has [^,]*,(?!.*which)": (
        "A quantity's terms are `starting at`, `never below`, `never above`, `whole`, `untradable` and `singular`."
    ),
    r"^\w+ (gains|loses) (\d+|\w+s)$": "Say how much of what, as in `Ann gains 3 points`.",
    r"\b(gains|loses|pays|gives) half\b": "For half, write `Ann loses Ann's points / 2 points`.",
    r"^each player's votes? (is|counts)": "Write `each player's vote weighs 2`.",
}

_WHO, _SOME = r"(?P<who>\w[\w ]*?)", r"(?P<some>\d[\d.d]* \w[\w ]*?)"
_VALUE, _AMOUNT = r"(?P<value>\w[\w ]*'s \w[\w ]*?)", r"(?P<amount>\d[\d.]*)"
#: These apply only to a line that fits no pattern. No group can hold a backtick or a mention.
_REWORDINGS = {
    rf"(give|award|grant|add) {_SOME} to {_WHO}": "Write `{who} gains {some}`.",
    rf"(give|award|grant) {_WHO} {_SOME}": "Write `{who} gains {some}`.",
    rf"{_WHO} (earns|receives|scores|wins|is given|is awarded) {_SOME}": "Write `{who} gains {some}`.",
    rf"(take|deduct|subtract) {_SOME} from {_WHO}": "Write `{who} loses {some}`.",
    rf"{_WHO} (spends|forfeits|is fined) {_SOME}": "Write `{who} loses {some}`.",
    rf"{_WHO} (steals|takes) {_SOME} from (?P<other>\w[\w ]*)": "Write `{other} pays {some} to {who}`.",
    rf"{_WHO} (pays|gives|sends) (?P<other>\w[\w ]*?) {_SOME}": "Write `{who} pays {some} to {other}`.",
    rf"{_VALUE} ?(=|is|becomes) ?{_AMOUNT}": "Write `set {value} to {amount}`.",
    rf"(increase|raise) {_VALUE} by {_AMOUNT}": "Write `set {value} to {value} + {amount}`.",
    rf"(decrease|reduce|lower) {_VALUE} by {_AMOUNT}": "Write `set {value} to {value} - {amount}`.",
    rf"{_VALUE} ?(?P<sign>[-+*/])= ?{_AMOUNT}": "Write `set {value} to {value} {sign} {amount}`.",
    rf"double {_VALUE}": "Write `set {value} to 2 * {value}`.",
    rf"halve {_VALUE}": "Write `set {value} to {value} / 2`.",
    r"(delete|remove|strike|abolish) rule (?P<rule>[\w.]+)": "Write `repeal rule {rule}`.",
    r"(amend|edit|rewrite) rule (?P<rule>[\w.]+).*": 'Write `reword rule {rule} as "…"`.',
    r".* loses the game": "Nobody can lose on their own, but a rule can name a winner, as in `Ann wins`.",
    r"(send|message|dm)\b.*": 'For a private notice, write `tell Ann "…"`.',
    r"(roll|throw)\b.*": "Dice go where a number does, as in `let roll be 1d6`.",
    r"proposals? (needs?|requires?)\b.*": "Write it like `proposals pass if proposal's ayes > proposal's nays`.",
    r"proposals? costs?\b.*": "Charge the `proposer` in a `when a proposal is made` block.",
    r".*\b(may not|cannot|can't|must not) vote\b.*": "Write it like `a player may vote if player is not proposer`.",
    r".*\b(may not|cannot|can't|must not) propose\b.*": "Write it like `a player may propose if player is not Ann`.",
    r"\w+ (wins|gains|loses|pays)\b.* if .*": "Put the statement in an `if` block, which closes with `end`.",
}


def advice_for(line: str) -> str:
    """Return advice to append to a mistake in this line, with a leading space, or "" if there is none."""
    # What is in quotes is the player's own text, and says nothing about the wording.
    plain = re.sub(r'\{\{\{.*?\}\}\}|["“][^"”]*["”]', '""', line.strip().lower().replace("’", "'"))
    return next((f" {advice}" for pattern, advice in _ADVICE.items() if re.search(pattern, plain)), "")


def rewording_of(line: str) -> str:
    """Return how to say a line that fits no pattern, with a leading space, or "" if there is no known way."""
    plain = " ".join(line.replace("’", "'").split())
    for pattern, advice in _REWORDINGS.items() if len(plain) <= 100 else ():
        if found := re.fullmatch(pattern, plain, re.IGNORECASE):
            return f" {advice.format_map(found.groupdict())}"
    return ""
