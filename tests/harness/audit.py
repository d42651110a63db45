"""Checks a league's games after their bot has been killed and restarted.

They are compared with a twin: an engine that is never killed, given the same actions at the same times. The real games
must have its state, its journal and its announcements.
"""

import re
from bisect import bisect_right
from collections import Counter, defaultdict
from datetime import timedelta
from functools import cached_property
from itertools import pairwise, zip_longest
from operator import attrgetter

from sqlalchemy import select
from sqlalchemy.orm import Session

from bot.chat.rendering import parts_of
from bot.effects.run import scripts
from bot.engine import lifecycle
from bot.engine.library import discover
from bot.offline.scratch import scratch_url
from bot.service.game_service import GameService
from bot.service.store import Store
from bot.storage import database, journal
from cogs.core.ballots.rules import CARD
from models import Card, JournalEntry, OutboxItem, Proposal
from tests.harness.lasting import stored_text
from tests.harness.league import MARBLES, NAMES, TICK, VOTING

_RECEIPT = re.compile(r"You gave|You rolled|is posted|Your vote on proposal \d+ is (?!already)|applies effects")
#: Nomopoly's world, as its rules give it: the hours until each timer first fires, and between firings.
_WORLD = {
    "spells.hourly": (1, 1),
    "life.generation": (0.5, 1),
    "transit.running": (2, 2),
    "sky.drifting": (3, 3),
    "robot.step": (5, 5),
}
HOUR = timedelta(hours=1)


def show(counts):
    print("", *(f"{count:>9,} {what}" for what, count in sorted(counts.items())), sep="\n")


def words(text):
    """Return a text's words, which stay the same however it is split, quoted, escaped or followed by pings."""
    return re.findall(r"[^\W_]+", re.sub(r"<@&?\d+>", "", text))


def check_same(found, expected, fault):
    """Assert that two lists are equal. A failure shows the first difference, with what came just before it."""
    for place, (one, other) in enumerate(zip_longest(found, expected)):
        assert one == other, f"{fault}: after {found[max(place - 5, 0) : place]} came {one}, and not {other}"


def rows(store, model, game_id):
    with Session(store.reader) as session:
        return session.scalars(
            select(model).where(model.game_id == game_id).order_by(*model.__table__.primary_key)
        ).all()


def audit(league):
    """Check the league against its twin, and return what was counted. The bot must have nothing left to do."""
    assert not league.noted("error"), "\n".join(league.noted("error"))
    counts = Counter({"actions asked": len(league.noted("ask"))})
    with scratch_url() as twin_url:
        database.migrate(twin_url)
        league.found(twin_url)
        real, twin = Store(league.url, discover()), Store(twin_url, discover(), durable=False)
        try:
            for club in league.clubs:
                _Audit(league, club, real, twin, counts).run()
        finally:
            real.close()
            twin.close()
    counts["repeats dropped by nonce"] = league.world.repeats_dropped
    # An announcement that did this would have failed the audit.
    counts["cards posted again once Discord forgot the nonce"] = sum(post.is_repeat for post in league.world.posts)
    return counts


class _Audit:
    def __init__(self, league, club, real, twin, counts):
        self.league, self.club, self.real, self.twin, self.counts = league, club, real, twin, counts
        self.game_id, self.now, self.replies = club.game_id, league.env.now(), league.world.replies
        self.entries = rows(real, JournalEntry, club.game_id)
        self.last_beats = dict(league.noted("outage"))
        self.asks = [ask for ask in league.noted("ask") if ask.game_id == club.game_id]
        self.applied = self._match_entries_to_asks()

    def run(self):
        self.no_answered_action_is_lost()
        self.timers_keep_their_schedule()
        self.nothing_is_half_applied()
        self.the_twin_agrees()
        self.every_announcement_arrived()
        self.every_card_is_current()

    def _match_entries_to_asks(self):
        by_actor, time_of = defaultdict(list), attrgetter("at")
        for ask in sorted(self.asks, key=time_of):
            by_actor[self.club.members[ask.name].id].append(ask)

        def latest_ask(entry):
            theirs = by_actor[entry.actor_id]
            earlier = bisect_right(theirs, entry.at, key=time_of)
            assert earlier, f"Nobody asked for entry {entry.number}"
            return theirs[earlier - 1]

        acted = [entry for entry in self.entries if entry.actor_id and entry.at > self.league.began]
        applied = {entry.number: latest_ask(entry) for entry in acted}
        assert len({ask.token for ask in applied.values()}) == len(applied), "An action was applied twice"
        return applied

    def no_answered_action_is_lost(self):
        applied = {ask.token for ask in self.applied.values()}
        for ask in self.asks:
            reply = self.replies.get(ask.token)
            assert ask.token in applied or not _RECEIPT.search(reply or ""), f"Answered, but lost: {ask}: {reply}"
            outcome = "applied" if ask.token in applied else "not applied"
            self.counts[f"actions {'answered' if reply else 'unanswered'} and {outcome}"] += 1

    def _fired(self, kind):
        return [entry.at for entry in self.entries if entry.action == f"timer {kind}"]

    def timers_keep_their_schedule(self):
        began = self.league.began
        schedule = {"standing.alarm": (TICK, TICK)}
        if self.club.preset == "nomopoly":
            schedule |= {kind: (first * HOUR, every * HOUR) for kind, (first, every) in _WORLD.items()}
        for kind, (first, every) in schedule.items():
            expected = [began + first + every * count for count in range((self.now - began - first) // every + 1)]
            check_same(self._fired(kind), expected, f"The timer {kind} did not fire once each time")
        if self.club.preset != "hats":
            ends = (self._end_of_vote(each.posted_at) for each in rows(self.real, Proposal, self.game_id))
            expected = sorted(end for end in ends if end <= self.now)
            check_same(self._fired("ballots.rolling_end"), expected, "A vote did not end once, on time")
        self.counts["outages forgiven"] += len(self._outages)
        self.counts["timers fired"] += sum(entry.action.startswith("timer ") for entry in self.entries)

    def _end_of_vote(self, posted):
        """Return when a vote should end. One that was open at an outage gets back the time since the last heartbeat."""
        end = posted + VOTING
        for fired_until, since, back in self._outages:
            if posted < back and end > max(since, fired_until):
                end += back - since
        return end

    @cached_property
    def _outages(self):
        found, fired_until, back = [], self.league.began, self.league.began
        for entry in self.entries:
            if entry.action.startswith("timer "):
                fired_until = entry.at
            elif entry.action == "outage":
                found.append((fired_until, max(back, self.last_beats[self.game_id, entry.at]), entry.at))
                back = entry.at
        return found

    def nothing_is_half_applied(self):
        check_same([entry.number for entry in self.entries], range(1, len(self.entries) + 1), "The journal has a gap")
        with self.real.read(self.game_id, self.now) as game:
            checks = [check for scope, check in game.library.invariants if scope.in_force(game)]
            assert not [breach for check in checks for breach in check(game)]
            assert game.record.last_entry == len(self.entries), "The journal lacks its last entry"
        with self.real.write(self.game_id, self.now) as game:
            marbles = scripts.evaluate(game, " + ".join(f"{name}'s marbles" for name in NAMES))[1]
            assert marbles == MARBLES * len(NAMES), "Marbles were made or lost"
            assert scripts.evaluate(game, "Ann's ticks")[1] == (self.now - self.league.began) // TICK

    def the_twin_agrees(self):
        service = GameService(self.twin)
        fired_until = self.league.began
        for before, entry in pairwise(self.entries):
            if entry.action.startswith("timer "):
                fired_until = entry.at
            elif entry.action == "summary" and before.action != "outage":
                self._catch_twin_up(service, entry.at)
            elif entry.action == "outage":
                self._catch_twin_up(service, fired_until)
                with self.twin.write(self.game_id, entry.at) as game:
                    lifecycle.credit_outage(game, self.last_beats[self.game_id, entry.at])
            elif ask := self.applied.get(entry.number):
                outcome = service.perform(self.club.place, self.club.caller(ask.name), entry.at, ask.action, ask.typed)
                receipt = " ".join(words(outcome.messages[0].text.splitlines()[-1]))
                assert receipt in " ".join(words(self.replies.get(ask.token, receipt))), f"A false reply to {ask}"
        self._catch_twin_up(service, self.now)
        told = [
            [(entry.action, entry.at, entry.actor_id, entry.story) for entry in entries]
            for entries in (self.entries, rows(self.twin, JournalEntry, self.game_id))
        ]
        check_same(*told, "The journal is not that of a bot which was never killed")
        with Session(self.real.reader) as real, Session(self.twin.reader) as twin:
            states = [journal.dump(session, self.game_id) for session in (real, twin)]
        for table in states[0]:
            check_same(*(list(state[table].items()) for state in states), f"The table {table} is not the twin's")

    def _catch_twin_up(self, service, moment):
        while self.game_id in service.timers.overdue(moment)[0]:
            service.timers.catch_up(self.game_id, moment)

    def _message(self, post):
        return self.league.world.backend.get_message(post.channel_id, post.message_id)

    def every_announcement_arrived(self):
        assert not rows(self.real, OutboxItem, self.game_id), "Something is still owed"
        owed = [item.payload for item in rows(self.twin, OutboxItem, self.game_id) if item.kind == "message"]
        posts = [post for post in self.league.world.posts if post.channel_id == self.club.channel.id]
        card_ids = {card.message_id for card in rows(self.real, Card, self.game_id)}
        of_cards = {post.nonce for post in posts if post.message_id in card_ids}
        posts = [post for post in posts if post.nonce not in of_cards]
        texts = []
        for message in map(self._message, posts):
            if message.attachments and message.attachments[0]["filename"] == "whole.txt":
                texts[-1] = self.league.world.backend.cdn.get(message.attachments[0]["url"]).decode()
            else:
                texts.append(stored_text(message))
        arrived = words(" ".join(texts))
        expected = words(" ".join(f"{each.get('title', '')} {each['text']}" for each in owed))
        check_same(arrived, expected, "An announcement is missing, repeated or out of order")
        self.counts.update(
            {
                "posts arrived": len(posts),
                "words of announcements owed": len(expected),
                "words of announcements arrived": len(arrived),
            }
        )

    def every_card_is_current(self):
        cards = {card.subject_id: card for card in rows(self.real, Card, self.game_id) if card.kind == CARD}
        assert set(cards) == {proposal.id for proposal in rows(self.real, Proposal, self.game_id)}
        with self.real.read(self.game_id, self.now) as game:
            for subject_id, card in cards.items():
                drawn = parts_of(game.library.cards[CARD](game, subject_id), self.game_id)[0].embed
                assert self._message(card).embeds[0]["description"] == drawn.description, "A card is out of date"
                assert card.message_id in self.league.world.backend.channels, "A proposal has no thread"
        self.counts["cards current"] += len(cards)
