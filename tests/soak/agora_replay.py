"""Replays Agora's published decisions in an `assembly` game, and compares the results.

Run `python -m tests.soak.agora_replay CLONE`, where CLONE is a clone of github.com/AgoraNomic/assessor. The reports are
read from its `gh-pages` branch. Only those whose proposals are all numbered below 9200 are opened.
"""

import json
import re
import subprocess
import sys
from collections import Counter
from fractions import Fraction

from bot.offline.scratch import scratch_url
from bot.storage import database
from cogs.core.ballots.rules import numbered
from models import Player
from tests.harness.table import Table

BEFORE = 9200
WORDS = {"yes": "FOR", "no": "AGAINST", "abstain": "PRESENT"}
#: The reports' notes use this player's earlier name.
RENAMED = {"Jason": "Janet"}


def read_batches(clone):
    def git(*words):
        return subprocess.run(["git", "-C", clone, *words], capture_output=True, check=True, encoding="utf-8").stdout

    branch = git("for-each-ref", "--format=%(refname)", "refs/heads/gh-pages", "refs/remotes/*/gh-pages").split()[0]
    for path in git("ls-tree", "--name-only", branch, "json/").splitlines():
        numbers = list(map(int, re.findall(r"\d+", path)))
        if numbers and max(numbers) < BEFORE:
            yield json.loads(git("show", f"{branch}:{path}"))


def steps_of(vote, *kinds):
    """Return the parameters of each of the vote's recorded steps that is of one of these kinds."""
    steps = (each for each in vote["comments"] if each["kind"] in kinds)
    return [{each["name"]: each["value"] for each in step["parameters"]} for step in steps]


def names_in(batch):
    votes = [vote for each in batch["resolutions"] for vote in each["resolution"]["votes"]]
    followed = [step["endorsee"] for vote in votes for step in steps_of(vote, "endorsement", "endorsement_default")]
    return [*(vote["voter"] for vote in votes), *followed, *(each["author"] for each in batch["proposals"])]


def strengths_in(decision):
    """Return each voter's strength. A report lists only those who differ from 3, or from 0 during a festival."""
    listed = {each["person"]: each for each in decision["strengths"]}
    is_festival = any((each["initial_description"] or {}).get("kind") == "festival" for each in listed.values())
    voters = (vote["voter"] for vote in decision["resolution"]["votes"])
    return {name: listed[name]["final"] if name in listed else 0 if is_festival else 3 for name in voters}


class Replay:
    """A replay is one game, in which each of Agora's batches is a week's ballot."""

    def __init__(self, url, batches):
        names = list(dict.fromkeys(name for batch in batches for name in names_in(batch) if name))
        self.table = Table(url, "assembly", names, admin=names[0])
        self.table.store.observer = lambda _game, _entries: None
        self.strengths = dict.fromkeys(names, 3)
        #: This has the game's latest number for each of Agora's.
        self.numbers = {}
        self.counts, self.differences = Counter(), []

    def play(self, batch):
        table, decisions = self.table, batch["resolutions"]
        for each in batch["proposals"]:
            self.numbers[each["number"]] = table.propose(
                each["author"] or table.admin_name,
                f"Decision {each['number']}.",
                kind="state",
                effects="let nothing_changes be yes",
                fields=f"index={each['decision_ai']}",
            )
        ours = [self.numbers[each["proposal"]] for each in decisions]
        table.apply("\n".join(f"set proposal {number}'s quorum to {batch['quorum']}" for number in ours))
        for number, decision in zip(ours, decisions, strict=True):
            typed = {vote["voter"]: self.as_typed(vote) for vote in decision["resolution"]["votes"]}
            self.counts["decisions with an endorsement"] += any("endorse" in each for each in typed.values())
            table.vote(number, **typed)
        strengths = [strengths_in(each) for each in decisions]
        merged = {name: strength for each in strengths for name, strength in each.items()}
        if all(each.items() <= merged.items() for each in strengths):
            self.set_strengths(merged)
            table.wait_for_result(ours[-1])
        else:
            # A player has one strength at a time, so a batch in which theirs varies is closed a proposal at a time.
            self.counts["batches closed by the admin"] += 1
            for number, each in zip(ours, strengths, strict=True):
                self.set_strengths(each)
                table.admin("close", proposal=number)
        self.counts["batches"] += 1
        for number, decision in zip(ours, decisions, strict=True):
            self.compare(number, decision)

    def set_strengths(self, wanted):
        if changed := dict(wanted.items() - self.strengths.items()):
            self.table.apply("\n".join(f'set "{name}"\'s strength to {changed[name]}' for name in sorted(changed)))
            self.strengths |= changed

    def as_typed(self, vote):
        """Return what the voter types. An endorsement names only its player, and never says how it came out."""
        self.counts["votes"] += 1
        word = vote["vote"]
        if steps := steps_of(vote, "endorsement", "endorsement_default"):
            self.counts["endorsements"] += 1
            word = f"endorse {steps[0]['endorsee']}"
            word += f", otherwise {steps[0]['default']}" if "default" in steps[0] else ""
        comments = [step["comment"] for step in steps_of(vote, "commented")]
        if "endorsement of self" in map(str.lower, comments):
            self.counts["endorsements of oneself"] += 1
            return f"endorse {vote['voter']}"
        notes = (re.fullmatch(r"Conditional resolved: (.*)", each) for each in comments)
        note = next((each[1] for each in notes if each), None)
        if comments and not (note or steps):
            self.counts["other votes with a note, entered as published"] += 1
        condition = note and self.condition_for(note)
        if note:
            self.counts["conditions tested by the bot" if condition else "conditions entered as published"] += 1
        # A report gives only the branch that was taken. The other is one that would show up as a difference.
        return (
            f"{word} if {condition}, otherwise {'AGAINST' if vote['vote'] == 'FOR' else 'FOR'}" if condition else word
        )

    def condition_for(self, note):
        """Return the fact that a note states as an expression, or None unless it is about votes or results."""
        people = "|".join(map(re.escape, [*self.strengths, *RENAMED]))
        if found := re.fullmatch(
            rf"(Either |At least one of )?({people})(?: (?:and|or) ({people}))? (did not |not )?(?:both |did )?"
            r"(?:voted? )?(FOR|AGAINST|against)(?: on this proposal)?",
            note,
        ):
            one_will_do, *names, negated, word = found.groups()
            side = "yes" if word == "FOR" else "no"
            tests = [f'"{RENAMED.get(name, name)}" is in proposal\'s {side} voters' for name in names if name]
            joined = (" or " if one_will_do and not negated else " and ").join(tests)
            return f"not ({joined})" if negated else joined
        if found := re.fullmatch(r"A majority of other votes were (not )?FOR", note):
            return f"{found[1] or ''}(count(proposal's yes voters) > count(proposal's voters) / 2)"
        found = re.fullmatch(r"(?:Proposal |P)?(\d{4}) ([a-z ]*)(?:passed|adopted|enacted)", note, re.IGNORECASE)
        if found and int(found[1]) in self.numbers and not re.search("would|even", found[2]):
            return f"{'not ' if 'not' in found[2].split() else ''}proposal {self.numbers[int(found[1])]}'s passing"
        return None

    def compare(self, number, decision):
        def counted(game):
            proposal = numbered(game, number)
            votes = [(game.state.need(Player, id_).name, word, Fraction(n)) for id_, word, n, *_ in proposal.counted]
            defeat = "FAILED_QUORUM" if "✗ Quorum" in proposal.result else "REJECTED"
            return {
                "result": "ADOPTED" if proposal.status == "passed" else defeat,
                "strength_for": sum(weight for _, word, weight in votes if word == "yes"),
                "strength_against": sum(weight for _, word, weight in votes if word == "no"),
                "votes": {(name, WORDS[word]) for name, word, _ in votes},
            }

        ours = self.table.look(counted)
        theirs = {key: decision["resolution"][key] for key in ours}
        theirs["votes"] = {(vote["voter"], vote["vote"]) for vote in theirs["votes"]}
        self.counts["decisions"] += 1
        self.counts["decisions that agree"] += ours == theirs
        if ours != theirs:
            ours["votes"], theirs["votes"] = ours["votes"] - theirs["votes"], theirs["votes"] - ours["votes"]
            self.differences.append(f"{decision['proposal']}: published {theirs}, but the bot has {ours}")


def main(clone):
    batches = list(read_batches(clone))
    with scratch_url() as url:
        database.migrate(url)
        replay = Replay(url, batches)
        for batch in batches:
            replay.play(batch)
        replay.table.store.close()
    print(*replay.differences, *(f"{name}: {times}" for name, times in replay.counts.items()), sep="\n")
    return replay.counts["decisions that agree"] < 0.99 * replay.counts["decisions"]


if __name__ == "__main__":
    sys.exit(main(sys.argv[1]))
