"""Imports proposals. Decided ones are only recorded, and open ones get a real ballot. No rule hears of either."""

from collections import Counter
from collections.abc import Iterable
from fractions import Fraction

from bot.api import (
    MAX_PLAYERS,
    Game,
    Refusal,
    count,
    figure,
    listing,
    plain_words,
    players,
    shorten,
    stamp,
    who,
)
from bot.api.effects import isolation
from bot.api.files import history
from cogs.core.ballots import drafts, instructions, proposing, schedule, tally, votes
from cogs.core.ballots.rules import CARD, Cast, ProposalKind, Status, Tally, open_proposals
from cogs.core.imports import new_roster
from models import Draft, Player, Proposal

_UNKNOWN = history.Person("An unrecorded player")
_MOST_PEOPLE = 10 * MAX_PLAYERS


class _People:
    """This class finds the player whom a name means. Someone who is named only in history is added with no seat."""

    def __init__(self, game: Game) -> None:
        self._game, self._found = game, dict[history.Person, Player]()
        self.unseated: list[Player] = []
        self.newly_seated: list[Player] = []

    def player(self, person: history.Person) -> Player:
        if person not in self._found:
            if len(self._found) == _MOST_PEOPLE:
                raise Refusal(f"That names more than {_MOST_PEOPLE:,} people.")
            self._found[person] = new_roster.known_player(self._game, person.name, person.user_id) or self._add(person)
        return self._found[person]

    def _add(self, person: history.Person) -> Player:
        game = self._game
        user_id = person.user_id or players.NOBODY + game.state.last_id + 1
        player = game.state.add(Player(user_id=user_id, name=person.name, seat=None, joined_at=game.now))
        self.unseated += [] if person is _UNKNOWN else [player]
        return player

    def seated(self, person: history.Person) -> Player:
        if not self.player(person).seat:
            self._found[person] = new_roster.seat_for(self._game, person.name, person.user_id)
            self._game.hooks.settle()
            self.newly_seated.append(self._found[person])
        return self._found[person]


def bring_in(game: Game, found: list[history.PastProposal]) -> list[str]:
    """Add the proposals that the game does not have yet, and return the lines of a preview."""
    had = {each.number: each for each in game.state.query(game.state.select(Proposal))}
    if clash := next((each for each in found if each.number in had and not had[each.number].imported), None):
        raise Refusal(
            f"{clash.where}: this game has a proposal {clash.number} of its own. Take it out, or renumber it."
        )
    new = sorted((each for each in found if each.number not in had), key=lambda each: each.number)
    proposing.check_room_to_open(game, len([each for each in new if each.status == Status.OPEN and each.author]))
    people, made = _People(game), []
    for past in new:
        with Refusal.at(past.where):
            if any(each and each > game.now for each in (past.posted_at, past.decided_at)):
                raise Refusal("Its date is still to come.")
            with isolation.separate_event(game):
                made.append((_open if past.status == Status.OPEN and past.author else _record)(game, past, people))
    statuses = listing(f"{number} {status}" for status, number in Counter(each.status for each in made).most_common())
    lines = [f"**{count(len(made), 'proposal')}**" + (f": {statuses}." if made else ".")]
    game.say(f"🗃️ {lines[0]}")
    new_roster.offer_seats(game, people.newly_seated)
    game.show_status()
    return [*lines, *_notes(game, new, made, people, len(found) - len(new))]


def _notes(
    game: Game, new: list[history.PastProposal], made: list[Proposal], people: _People, had: int
) -> Iterable[str]:
    if dated := [each.posted_at for each in new if each.posted_at]:
        yield f"They run from {stamp(min(dated), 'D')} to {stamp(max(dated), 'D')}."
    if any(each.decided_elsewhere for each in made):
        yield "The decided ones are a record: they change no rule, and earn nobody anything."
    if live := [each for each in made if each.is_live]:
        by_hand = sum(bool(each.unplaced) for each in live)
        yield (
            "The open ones are posted with their votes, and get a whole voting period. "
            f"If they pass, the bot applies {len(live) - by_hand}, and {by_hand} need an admin's help."
        )
    if orphans := [str(each.number) for each in new if each.status == Status.OPEN and not each.author]:
        yield f"⚠️ An open proposal with no author is void: {listing(orphans, most=12)}."
    if any(vote.weight != 1 for each in new if each.status == Status.OPEN for vote in each.votes):
        yield "⚠️ Votes on open proposals weigh what this game's rules say, not what the file does."
    if people.newly_seated:
        yield f"⚠️ Open proposals need seats for {listing(map(who, people.newly_seated), most=12)}, who had none."
    if unseated := [each for each in people.unseated if not each.seat]:
        yield f"Named only in the past, and given no seat: {listing(map(who, unseated), most=12)}."
    if had:
        yield f"Skipped {had} that the game has imported already."


def _title(game: Game, past: history.PastProposal) -> str:
    return past.title or shorten(plain_words(game, past.text[:400]), 50) or "No text"


def _record(game: Game, past: history.PastProposal, people: _People) -> Proposal:
    cast = [Cast(people.player(vote.voter), vote.word, vote.weight) for vote in past.votes]
    counted, posted_at = Tally(cast, [], Fraction(0)), past.posted_at or past.decided_at or game.now
    totals = ", ".join(f"{figure(total)} {tally.shown(game, word)}" for word, total in past.totals.items())
    lines = tally.roll_call(game, counted) or [f"{totals}. No voter is named." if totals else "No vote is recorded."]
    for vote in (vote for vote in past.votes if vote.voter.is_nameless):
        # A result is kept as text, and a mention in it shows whatever the person is called when it is read.
        lines = [line.replace(who(people.player(vote.voter)), f"<@{vote.voter.user_id}>") for line in lines]
    if past.status == Status.OPEN:
        lines.append("It was still open when the game moved in, but had no author.")
    elif not past.decided_at:
        shown = "proposed" if past.posted_at else "imported"
        lines.append(f"The record does not say when it was decided. The date shown is when it was {shown}.")
    proposal = Proposal(
        number=past.number,
        author_id=people.player(past.author or _UNKNOWN).id,
        ballot_id=0,
        imported=True,
        kind=ProposalKind.STATE.value,
        title=_title(game, past),
        text=past.text,
        markdown=True,
        secret=False,
        posted_at=posted_at,
        decided_at=past.decided_at or posted_at,
        status=Status.VOID.value if past.status == Status.OPEN else past.status,
        counted=[[vote.player.id, vote.word, str(vote.weight)] for vote in cast],
        tally=tally.summary(game, counted) if cast else totals,
        result="\n".join(lines),
    )
    return game.state.add(proposal)


def _open(game: Game, past: history.PastProposal, people: _People) -> Proposal:
    author = people.seated(past.author or _UNKNOWN)
    content = _content(game, past, author)
    proposal = Proposal(
        number=past.number,
        author_id=author.id,
        ballot_id=0,
        imported=True,
        kind=content.kind,
        secret=False,
        posted_at=past.posted_at or game.now,
    )
    proposing.copy_content(content, proposal)
    proposing.put_on_a_ballot(game, proposal)
    for vote in past.votes:
        votes.cast(game, people.seated(vote.voter), proposal, vote.word)
    game.show(CARD, proposal.id)
    return proposal


def _content(game: Game, past: history.PastProposal, author: Player) -> Proposal:
    """Work out what an open proposal does, as `/propose` would. What can't be worked out is left for an admin."""

    def worked_out(draft: Draft) -> Proposal:
        with game.savepoint():
            return proposing.work_out(game, author, draft, None, changes_settings=True).proposal

    draft = Draft(author_id=author.id, kind=past.kind, rule=past.rule, title=_title(game, past), text=past.text)
    if past.kind or past.rule:
        return worked_out(draft)
    try:
        with isolation.separate_event(game):
            if instructions.read_draft(game, author, draft, []):
                return worked_out(draft)
        reason = "The bot finds no instruction in it."
    except Refusal as refusal:
        reason = str(refusal)
    left = Draft(author_id=author.id, kind=drafts.CHANGES, title=draft.title, text=past.text)
    left.unplaced = [[shorten(past.text or draft.title, 300), reason]]
    return worked_out(left)


def restart_the_clocks(game: Game) -> None:
    """Give each open proposal that was imported before the start a whole voting period, as the rules now set it."""
    for proposal in open_proposals(game):
        if proposal.imported and not (ballot := schedule.ballot_of(game, proposal)).weekly:
            schedule.start_rolling(game, ballot)
