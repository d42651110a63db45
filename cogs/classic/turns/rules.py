"""Keeps track of whose turn it is to propose. That player is called the mover."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Annotated, Any

from bot.api import (
    Fact,
    Game,
    Mechanic,
    Message,
    Order,
    Refusal,
    Tick,
    Trait,
    TurnEnded,
    Value,
    Waits,
    players,
    when,
    who,
    whole,
)
from cogs.core.ballots.authoring import propose
from cogs.core.ballots.hooks import WithdrawalCosts
from cogs.core.ballots.rules import (
    Aftermath,
    BallotClosed,
    ProposalPosted,
    ProposalStruck,
    Propose,
    TurnKeepers,
    advance_turn,
    open_proposals,
)
from cogs.core.roster.rules import Joined, Leaving, Statuses, following
from cogs.core.status.rules import Headlines
from cogs.core.todo.rules import Todo
from models import Ballot, Phase, Player

turns = Mechanic.load(__name__)
order = turns.rules["order"]

mover: Trait[Player | None] = order.trait("mover", "player", None, of="game", lent=False)
#: The player whom an effect has named to move next, in place of the next player on the roster.
next_mover: Trait[Player | None] = order.trait("next mover", "player", None, of="game", lent=False)
round_number = order.trait("round", "number", Fraction(0), of="game")
#: The number of this turn's proposal, or 0 until the mover has made it.
moved = order.trait("proposal of this turn", "number", Fraction(0), of="game", lent=False)
#: For a player who left, the round in which their turn had already come. A new seat must not give them another.
_had_a_turn_in = order.trait("left after moving in round", "number", Fraction(0), lent=False, lasting=True)
time_to_move = order.timer("time_to_move", "The mover is passed over", Tick.DEADLINE, Waits.ON_A_PERSON)
nudge = order.timer("nudge", "The mover is reminded", Tick.EXPIRY, Waits.ON_A_PERSON)


@dataclass(frozen=True)
class TurnBegan(Fact):
    """A player has become the mover."""

    mover: Player


def awaited(game: Game) -> Player | None:
    """Return the mover if they have yet to propose, and otherwise None."""
    return None if moved.get(game) else mover.get(game)


def next_turn(game: Game, *, without: Player | None = None) -> None:
    """Start the next human's turn, skipping `without`. Inactive players are skipped too, unless all are inactive."""
    last = mover.get(game)
    able = [each for each in following(game, last) if each.human and each is not without]
    due = [each for each in able if not _would_move_twice(game, each, last)] or able
    player = next((each for each in due if not each.inactive), due[0] if due else None)
    player = named if (named := next_mover.get(game)) in able else player
    mover.set(game, None, player)
    next_mover.set(game, None, None)
    moved.set(game, None, Fraction(0))
    for timer in (time_to_move, nudge):
        timer.cancel(game)
    if player is None:
        return
    if game.record.turn:
        game.hooks.report(TurnEnded(game.record.turn, last))
    advance_turn(game)
    seated = players.seated(game)
    if last not in seated or seated.index(player) <= seated.index(last):
        round_number.set(game, None, round_number.get(game) + 1)
    period, notice = game.settings.duration("turns.period"), game.settings.duration("voting.reminder")
    time_to_move.start(game, None, period)
    if notice and notice < period:
        nudge.start(game, None, period - notice)
    if game.phase is not Phase.ENDED:
        game.post(_call_to_move(game, player, f"▶️ **Turn {game.record.turn}**: {who(player)} to move"))
    game.hooks.report(TurnBegan(player))


def _would_move_twice(game: Game, player: Player, last: Player | None) -> bool:
    """Return whether the player has rejoined further down the roster, in a round in which they have had their turn."""
    is_same_round = last is not None and (player.seat or 0) > (last.seat or 0)
    return is_same_round and _had_a_turn_in.get(game, player) == round_number.get(game)


def _call_to_move(game: Game, player: Player, opening: str) -> Message:
    due = time_to_move.due(game)
    buttons = propose.form_button("Propose"), pass_turn.button("Pass", turn=game.record.turn)
    return Message(
        f"{opening}{f', by {when(game, due)}' if due else ''}.", buttons=buttons, ping=(player.user_id or 0,)
    )


@order.on_start
def start_or_resume_turns(game: Game) -> None:
    """Start the first turn, or resume the current turn when the rule comes back into force."""
    player, number = mover.get(game), moved.get(game)
    if (
        player is None
        or player.seat is None
        or (number and all(each.number != number for each in open_proposals(game)))
    ):
        next_turn(game)
    elif not number and not time_to_move.due(game):
        time_to_move.start(game, None, game.settings.duration("turns.period"))


@order.answers(TurnKeepers)
def turns_are_counted_here(_game: Game, _query: TurnKeepers) -> Iterable[bool]:
    yield True


@order.forbids(Propose)
def only_the_mover_proposes(game: Game, attempt: Propose) -> str | None:
    player = mover.get(game)
    if player is not attempt.author:
        return f"It is {who(player)}'s turn to propose." if player else "It is nobody's turn."
    return "A turn is one proposal, and you have made yours." if moved.get(game) else None


@order.on(ProposalPosted, Order.FIRST)
def stop_the_clock(game: Game, posted: ProposalPosted) -> None:
    if (player := awaited(game)) and player.id == posted.proposal.author_id and not posted.proposal.revision:
        moved.set(game, None, Fraction(posted.proposal.number))
        time_to_move.cancel(game)
        nudge.cancel(game)


@order.on(BallotClosed, Aftermath.ENDING)
def move_on_after_the_vote(game: Game, _closed: BallotClosed) -> None:
    if (number := moved.get(game)) and all(each.number != number for each in open_proposals(game)):
        next_turn(game)


@order.answers(WithdrawalCosts)
def withdrawing_ends_the_turn(game: Game, query: WithdrawalCosts) -> Iterable[str]:
    if query.proposal.number == moved.get(game):
        yield order.cite(game, "Withdrawing ends your turn: you score nothing, and can't propose until your next.")


@order.on(ProposalStruck)
def move_on_without_a_vote(game: Game, struck: ProposalStruck) -> None:
    if struck.proposal.number == moved.get(game):
        next_turn(game, without=mover.get(game) if struck.proposal.status == "void" else None)


@order.on(Leaving, Order.FIRST, before=["ballots"])
def remember_a_leavers_turn(game: Game, leaving: Leaving) -> None:
    if (player := mover.get(game)) and (leaving.player.seat or 0) <= (player.seat or 0):
        _had_a_turn_in.set(game, leaving.player, round_number.get(game))


@order.on(Leaving)
def pass_over_a_leaver(game: Game, leaving: Leaving) -> None:
    if mover.get(game) is leaving.player:
        next_turn(game, without=leaving.player)


@order.on(Joined)
def start_again_with_a_newcomer(game: Game, _joined: Joined) -> None:
    if game.record.started_at and mover.get(game) is None:
        next_turn(game)


@order.action("pass", "Pass your turn", weight=0.3, says="passes [their turn]")
def pass_turn(
    game: Game,
    player: Player,
    turn: Annotated[int | None, whole("The turn that the button was for", hidden=True)] = None,
) -> None:
    if turn not in {None, game.record.turn}:
        raise Refusal(f"Turn {turn} is over.")
    # A mover whom another rule bars from proposing has nothing to do but pass.
    if reason := only_the_mover_proposes(game, Propose(player)):
        raise order.refusal(game, reason)
    order.say(game, f"{who(player)} passes.")
    next_turn(game)


@nudge.fires
def remind_the_mover(game: Game, _subject: int) -> None:
    if player := awaited(game):
        game.post(_call_to_move(game, player, f"⏰ {who(player)} is still to move"))


@time_to_move.fires
def pass_over_a_silent_mover(game: Game, _subject: int) -> None:
    if player := awaited(game):
        order.say(game, f"{who(player)} did not move in time, and is passed over.")
    next_turn(game)


@order.answers(Todo, Order.FIRST)
def my_move(game: Game, query: Todo) -> Iterable[Message]:
    if awaited(game) is query.player:
        yield replace(_call_to_move(game, query.player, "It is your turn to propose"), ping=())


@order.answers(Statuses)
def show_the_mover_status(game: Game, query: Statuses) -> Iterable[str]:
    if mover.get(game) is query.player:
        yield "mover"


@order.answers(Headlines)
def whose_turn(game: Game, _query: Headlines) -> Iterable[str]:
    if player := mover.get(game):
        due = time_to_move.due(game)
        doing = f"is to move by {when(game, due)}" if due else "has moved"
        yield f"▶️ Turn {game.record.turn}, round {round_number.get(game)}: {who(player)} {doing}."


def _set_mover(game: Game, _owner: None, player: Player | None) -> None:
    if not (player and player.human and player.seat and game.record.started_at):
        raise Refusal("Only a human player, in a game that has started, can be the mover.")
    if player is not awaited(game):
        next_mover.set(game, None, player)
        if not moved.get(game):
            next_turn(game)


@order.values("game")
def the_mover(_game: Game) -> Iterable[Value]:
    yield Value(("mover",), "player", mover.get, _set_mover)


@order.event("a turn begins|starts", TurnBegan, player="player")
def _turn_began(_game: Game, began: TurnBegan) -> dict[str, Any]:
    return {"player": began.mover}


@order.invariant
def the_turn_will_end(game: Game) -> Iterable[str]:
    being_voted_on = any(each.number == moved.get(game) for each in open_proposals(game))
    if (
        game.record.started_at
        and mover.get(game)
        and not (being_voted_on or time_to_move.due(game) or game.state.all(Ballot))
    ):
        yield "the turn waits on nothing"
