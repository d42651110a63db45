"""Replays games of Quonauts through `commons` games, and prints how the results compare.

    python -m tests.soak.replay_quonauts PATH_OF_A_CLONE [PATH_OF_ANOTHER …]

The game's log says who made and closed each proposal, who changed each balance, and when. The votes are in a file
that was committed every so often. A proposal gets those of the first commit that has its final status, each cast at the
first commit that shows it, or at the closing if that came first. All of it goes through `/propose`, `/vote`, `/close`,
`/withdraw` and `/adjust`. No proposal's text is used.
"""

import json
import re
import subprocess
import sys
from collections import Counter, defaultdict
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from fractions import Fraction
from functools import partial
from typing import NamedTuple

from bot.offline.scratch import scratch_url
from bot.storage import database
from tests.harness.table import Refused, Table

LAST_MOMENT = timedelta(days=7, seconds=-1)
ON_TIME, TOO_SOON, TOO_LATE, BY_ITS_AUTHOR = (
    "closed by the same player at the same time",
    "closed before `commons` allows it, so counted later",
    "left open for over 7 days, so closed by the bot",
    "deleted, or failed by its author, so withdrawn",
)
# People changed their names, so each is known by the four digits that Discord put after a name.
_ABOUT_A_PROPOSAL = re.compile(r".+?(#\d+) (submitted|passed|failed|deleted) \[proposal #(\d+)\]")
_ABOUT_A_BALANCE = re.compile(
    r".+?(#\d+) (gave|took) \*\*(\S+)\*\* of quantity \*\*(.+?)\*\* (?:to|from) .+(#\d+) \(was \S+; now (\S+)\)"
)


class Record(NamedTuple):
    #: Each line of the log, after its time.
    log: list
    #: Each proposal as it stood once decided, or else at the end, by its number.
    proposals: dict
    #: When each vote was first seen, by the proposal's number, the voter's id and the vote.
    seen: dict


def read_clone(clone):
    def git(*words):
        return subprocess.run(["git", "-C", clone, *words], capture_output=True, text=True, check=True).stdout

    log, proposals, seen, day = [], {}, {}, ""
    for name in git("ls-tree", "-r", "--name-only", "HEAD", "logs").split():
        for line in git("show", f"HEAD:{name}").splitlines():
            day = line[3:] if line.startswith("## ") else day
            if found := re.match(r"\* `([\d:]+)` (.+)", line):
                at = datetime.fromisoformat(f"{day}T{found[1]}Z")
                # The log is in order, but a few of its lines stand under an earlier day's heading.
                while log and at < log[-1][0]:
                    at += timedelta(days=1)
                log.append((at, found[2]))
    for line in git("log", "--reverse", "--format=%H %at", "--", "data/proposals.json").splitlines():
        name, seconds = line.split()
        stored = json.loads(git("show", f"{name}:data/proposals.json"))
        for number, proposal in ((each["n"], each) for each in stored.get("proposals", [])):
            if proposal["status"] == "voting" or proposal["status"] != proposals.get(number, {}).get("status"):
                proposals[number] = proposal
            for voter, vote in proposal["votes"].items():
                seen.setdefault((number, voter, vote), datetime.fromtimestamp(int(seconds), UTC))
    return Record(log, proposals, seen)


class Replay:
    """A replay plays a record at a table of `commons` that has started, and whose admin has left."""

    def __init__(self, table, record):
        self.table, self.record, self.done = table, record, Counter()
        #: Our number for each proposal, and how it came to be closed, by their number.
        self.numbers, self.how = {}, {}
        self.ids, self.quantities, self.entries, self.wrong_balances = {}, {}, 0, []

    def play(self):
        for at, _, step in sorted(self._steps(), key=lambda each: each[:2]):
            self.table.wait_until(max(at, self.table.now))
            step()
        self.table.wait(days=8)
        return self

    def _steps(self):
        """Yield each step's time, its place among those of one second, and its function."""
        # A proposal that was reopened has several closings, of which the last counts.
        closings, names = {}, defaultdict(Counter)
        for at, line in self.record.log:
            if found := _ABOUT_A_BALANCE.match(line):
                yield at, 3, partial(self._adjust, *found.groups())
            elif (found := _ABOUT_A_PROPOSAL.match(line)) and int(found[3]) in self.record.proposals:
                if found[2] == "submitted":
                    names[str(self.record.proposals[int(found[3])]["author"])][found[1]] += 1
                else:
                    closings[int(found[3])] = at, found[1]
        self.ids |= {each.most_common(1)[0][0]: author for author, each in names.items()}
        for number, proposal in self.record.proposals.items():
            posted = datetime.fromtimestamp(proposal["timestamp"], UTC)
            last = posted + LAST_MOMENT
            yield posted, 0, partial(self._propose, number)
            if proposal["status"] != "voting":
                closed, closer = closings[number]
                yield max(closed, posted), 2, partial(self._close, number, closer)
                last = min(last, closed)
            for voter, vote in proposal["votes"].items():
                at = max(min(self.record.seen[number, voter, vote], last), posted)
                yield at, 1, partial(self._vote, number, voter, vote)

    def _seated(self, person):
        """Return the name at our table of someone whom the record gives by id or by name, and seat them if need be."""
        name = f"P{self.ids.get(person, person)}".replace("#", "")
        if name not in self.table.people:
            self.table.do(name, "join")
        return name

    def _do(self, person, action, **args):
        reply = self.table.do(self._seated(person), action, **args)
        self.done[action] += 1
        return reply

    def _propose(self, number):
        reply = self._do(str(self.record.proposals[number]["author"]), "propose", text=f"Motion {number} is noted.")
        self.numbers[number] = int(re.search(r"Proposal (\d+) is posted", reply)[1])

    def _vote(self, number, voter, vote):
        self._do(voter, "vote", proposal=self.numbers[number], word="👍" if vote > 0 else "👎" if vote else "🤷")

    def _close(self, number, closer):
        ours, proposal = self.numbers[number], self.record.proposals[number]
        author = str(proposal["author"])
        if self.table.status(ours) != "open":
            self.how[number] = TOO_LATE
        elif proposal["status"] == "deleted" or (proposal["status"] == "failed" and self.ids.get(closer) == author):
            self._do(author, "withdraw", proposal=ours)
            self.how[number] = BY_ITS_AUTHOR
        else:
            try:
                self._do(closer, "close", proposal=ours)
                self.how[number] = ON_TIME
            except Refused:
                self.how[number] = TOO_SOON

    def _adjust(self, keeper, verb, amount, quantity, owner, balance):
        if quantity not in self.quantities:
            # Another name keeps their points apart from those that `commons` awards by itself.
            self.quantities[quantity] = f"tally{len(self.quantities)}s"
            self.table.apply(f"each player has {self.quantities[quantity]}")
        ours, player = self.quantities[quantity], self._seated(owner)
        if by := abs(Fraction(amount)) * (1 if verb == "gave" else -1):
            self.entries += 1
            # An amount beyond the bot's limit is refused, and shows up as another balance.
            with suppress(Refused):
                self._do(keeper, "adjust", quantity=ours, player=player, by=by, reason="As recorded")
            if self.table.has(player, ours) != Fraction(balance):
                self.wrong_balances.append(f"{quantity}: {balance} there, {self.table.has(player, ours)} here")

    def outcomes(self):
        """Return the numbers of the decided proposals, by how they were closed and whether they were adopted alike."""
        found = defaultdict(list)
        for number, how in sorted(self.how.items()):
            theirs, ours = self.record.proposals[number]["status"], self.table.status(self.numbers[number])
            found[how, (theirs == "passed") == (ours == "passed")].append(number)
        return found

    def report(self):
        yield f"{len(self.record.proposals)} proposals, {len(self.how)} of them decided. Actions: {dict(self.done)}"
        for (how, agrees), numbers in sorted(self.outcomes().items()):
            yield f"{len(numbers):5} {how}: {'the same result' if agrees else 'ANOTHER RESULT'}"
            for theirs in () if agrees else map(self.record.proposals.get, numbers):
                votes = Counter((vote > 0) - (vote < 0) for vote in theirs["votes"].values())
                yield f"        #{theirs['n']} was {theirs['status']} with {votes[1]} for and {votes[-1]} against"
        yield f"{self.entries - len(self.wrong_balances):5} of {self.entries} adjustments left the recorded balance"
        yield from (f"        ANOTHER BALANCE of {each}" for each in self.wrong_balances)


def main(clones):
    for clone in clones:
        record = read_clone(clone)
        with scratch_url() as url:
            database.migrate(url)
            table = Table(url, "commons", ["Ann"], now=record.log[0][0])
            table.do("Ann", "leave")
            print(clone, *Replay(table, record).play().report(), sep="\n")
            table.store.close()


if __name__ == "__main__":
    main(sys.argv[1:])
