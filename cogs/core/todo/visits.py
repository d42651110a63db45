"""Remembers how the game stood each time that a player caught up, so that `/todo` can tell what has changed since."""

from fractions import Fraction

from sqlalchemy import select

from bot.api import Game
from cogs.core.ballots.rules import Status, open_proposals
from cogs.core.holdings import things
from cogs.core.holdings.ledger import postings
from cogs.core.holdings.rules import held
from models import JournalEntry, Player, Proposal
from models.games import Visit

#: Without a stored visit, what a player had is read back from the journal, but through no more entries than this.
MOST_ENTRIES = 1_000


def _holdings(game: Game, player: Player) -> dict[int, Fraction]:
    return {thing.id: amount for thing in things.in_play(game) if (amount := held(game, player, thing))}


def _as_stored(holdings: dict[int, Fraction]) -> dict[str, str]:
    return {str(thing_id): str(amount) for thing_id, amount in holdings.items()}


def latest(game: Game, player: Player, up_to: int | None = None) -> Visit | None:
    """Return the player's last stored visit, or the last whose entry number is at most `up_to`."""
    last = game.record.last_entry if up_to is None else max(-1, min(up_to, game.record.last_entry))
    mine = select(Visit).where(Visit.game_id == game.record.id, Visit.player_id == player.id, Visit.entry <= last)
    return game.state.session.scalar(mine.order_by(Visit.entry.desc()).limit(1))


def arrival(game: Game, player: Player) -> Visit:
    """Return an unsaved visit for a player who has never caught up: when they joined, or when the game started."""
    at = max(player.joined_at, game.record.started_at or player.joined_at)
    joined = (JournalEntry.action == "join") & (JournalEntry.actor_id == player.user_id)
    recent = select(JournalEntry.number).where(
        JournalEntry.game_id == game.record.id,
        JournalEntry.number > game.record.last_entry - MOST_ENTRIES,
        JournalEntry.at == at,
        joined | JournalEntry.action.in_(["start", "admin.add"]),
    )
    entry, holdings = game.state.session.scalar(recent.order_by(JournalEntry.number.desc()).limit(1)), None
    if entry:
        then = _holdings(game, player)
        for posting in postings(game, entry + 1):
            if posting.player is player:
                then[posting.thing.id] = posting.balance - posting.change
        holdings = _as_stored(then)
    was_open = select(Proposal.id).where(
        Proposal.game_id == game.record.id,
        Proposal.id < player.id,
        (Proposal.status == Status.OPEN) | (Proposal.decided_at > at),
    )
    return Visit(
        game_id=game.record.id,
        player_id=player.id,
        entry=entry or 0,
        at=at,
        last_id=player.id,
        open_ids=sorted(game.state.session.scalars(was_open)),
        holdings=holdings,
        inactive=False,
    )


def record(game: Game, player: Player, previous: Visit | None) -> None:
    """Store how the game stands now. Keep the `previous` visit too, so that its news can be shown again."""
    now = Visit(
        game_id=game.record.id,
        player_id=player.id,
        entry=game.record.last_entry,
        at=game.now,
        last_id=game.state.last_id,
        open_ids=[each.id for each in open_proposals(game)],
        holdings=_as_stored(_holdings(game, player)),
        inactive=player.inactive,
    )
    game.state.session.add_all(filter(None, [previous, now]))
