"""Lets a player take a turn by rolling, walk one square between turns, and wait for their next turn."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import timedelta
from fractions import Fraction
from math import comb
from random import Random
from typing import Annotated, NamedTuple

from bot.api import (
    Arg,
    AskFirst,
    Attempt,
    Button,
    Fact,
    Game,
    Message,
    NeedsChoice,
    Option,
    Query,
    count,
    listing,
    look_up,
    when,
    who,
)
from cogs.core.status.rules import AboutMe
from cogs.core.todo.rules import Todo, TurnsAreWaitedFor
from cogs.nomopoly.board import moving, pawns, squares
from cogs.nomopoly.board.acts import Allowance, Deed, acting, free_square, offers
from cogs.nomopoly.board.here import WALK, here, receipt
from cogs.nomopoly.board.moving import Chain, How
from cogs.nomopoly.board.rules import board
from models import Phase, Player
from models.nomopoly import Square

turns, walking = board.rules["turns"], board.rules["walking"]
wait = turns.timer("wait", "The wait for a turn ends", value=("player", "hours to wait"), lasting=True)
turns_taken = turns.trait("turns taken", "number", Fraction(0))
one_walk = Allowance(walking, "can walk", "You have already walked")
FORWARD, BACKWARD = "forward", "backward"
_WAYS = {FORWARD: FORWARD, BACKWARD: BACKWARD, "forwards": FORWARD, "backwards": BACKWARD, "back": BACKWARD}
DIRECTION = Arg(
    "Forward or backward",
    lambda _, typed: look_up(typed, _WAYS.items(), "direction"),
    lambda _game, _player: [Option(each, each) for each in (FORWARD, BACKWARD)],
)


class Modifier(NamedTuple):
    """A modifier is an amount to add to a roll or a count, with the reason that players are shown."""

    amount: int
    #: A noun phrase such as "a wound", which is shown as "less 2 for a wound".
    reason: str


@dataclass(frozen=True)
class MoreDice(Query[Modifier]):
    """Asks how many dice to add to a player's turn. A negative amount takes dice away."""

    player: Player


@dataclass(frozen=True)
class SeparateDice(Query[Modifier]):
    """Asks for extra dice that add to a turn's distance, but never count as matching dice."""

    player: Player


@dataclass(frozen=True)
class LoadedDice(Query[str]):
    """Asks whether every die of a player's turn shows its highest face. Answer with the cause, as in "the Car"."""

    player: Player


@dataclass(frozen=True)
class MoreDistance(Query[Modifier]):
    """Asks how many squares to add to the distance of a player's turn. A negative amount shortens it."""

    player: Player


@dataclass(frozen=True)
class Rolled(Fact):
    """A player has rolled for a turn, and has yet to move. Handle this to use up a bonus that lasts for one roll."""

    player: Player
    origin: Square


@dataclass(frozen=True)
class Stall(Attempt):
    """A player's turn is about to end without a move, because its distance came to zero or less."""

    player: Player

    def perform(self, game: Game) -> None:
        turns.say(game, f"{who(self.player)} goes nowhere.")


@dataclass(frozen=True)
class StallCosts(Query[str]):
    """Asks what would befall a player whose turn came to no distance. Answer with a clause, such as "you die"."""

    player: Player


@dataclass(frozen=True)
class TurnEnded(Fact):
    """A player's turn is over, with all that it caused. `landed` is false if the roll did not move them."""

    player: Player
    origin: Square
    landed: bool

    def is_stale(self, game: Game) -> bool:
        return game.phase is Phase.ENDED


def lengthen_wait(game: Game, player: Player, by: timedelta) -> None:
    """Add to the time that the player must wait for their next turn. A negative length shortens it."""
    if by:
        wait.start(game, player, (wait.due(game, player) or game.clock) + by)


def _describe_modifiers(modifiers: list[Modifier]) -> list[str]:
    return [
        f"{'plus' if amount > 0 else 'less'} {amount if amount > 0 else -amount} for {reason}"
        for amount, reason in modifiers
        if amount
    ]


def _roll(game: Game, player: Player, direction: str) -> tuple[tuple[int, ...], int]:
    """Roll and announce the player's dice. Return the faces that can count as matching, and the total distance."""
    more, loaded = game.hooks.ask(MoreDice(player)), game.hooks.ask(LoadedDice(player))

    def throw(dice: int) -> tuple[int, ...]:
        game.hooks.step(dice)
        return (game.settings.whole("turns.sides"),) * dice if loaded else moving.throw(game, dice, "turn")

    faces = throw(max(game.settings.whole("turns.dice") + sum(each.amount for each in more), 0))
    separate = [(throw(dice), reason) for dice, reason in game.hooks.ask(SeparateDice(player))]
    modifiers = game.hooks.ask(MoreDistance(player))
    distance = sum(faces) + sum(sum(each) for each, _ in separate) + sum(each.amount for each in modifiers)
    why = [f"{abs(amount)} {'more' if amount > 0 else 'fewer'} for {reason}" for amount, reason in more]
    why += [f"all loaded by {reason}" for reason in loaded]
    parts = [moving.sum_of(faces) + (f" (dice: {listing(why)})" if why else "")]
    parts += [f"plus {moving.sum_of(each)} for {reason}" for each, reason in separate] + _describe_modifiers(modifiers)
    turns.say(game, f"🎲 {who(player)} rolls {', '.join(parts)}: {count(max(distance, 0), 'square')} {direction}.")
    return faces, distance


def _chance_of_stalling(game: Game, player: Player) -> Fraction:
    """Return the chance that the player's next roll comes to a distance of zero or less."""
    sides = game.settings.whole("turns.sides")
    dice = max(game.settings.whole("turns.dice") + sum(each.amount for each in game.hooks.ask(MoreDice(player))), 0)
    dice += sum(each.amount for each in game.hooks.ask(SeparateDice(player)))
    most = -sum(each.amount for each in game.hooks.ask(MoreDistance(player)))
    if most >= dice * sides or game.hooks.ask(LoadedDice(player)):
        return Fraction(most >= dice * sides)
    game.hooks.step(dice)
    # This counts the rolls of at most `most`, by inclusion and exclusion over the dice that would exceed their sides.
    terms = ((-1) ** over * comb(dice, over) * comb(most - over * sides, dice) for over in range(most // sides + 1))
    return Fraction(sum(terms), sides**dice)


def _warn_of_a_stall(game: Game, player: Player, direction: str) -> None:
    if (costs := game.hooks.ask(StallCosts(player))) and (chance := _chance_of_stalling(game, player)):
        odds = "is sure" if chance == 1 else f"has a {min(max(round(chance * 100), 1), 99)}% chance"
        raise NeedsChoice(
            f"⚠️ This roll {odds} to leave you no distance, and then {listing(costs)}.",
            move.button(f"Roll {direction} anyway", "bad", direction=direction),
            here.button("What else can I do?", "open"),
        )


@turns.action(
    "move", "Take your turn: roll, and move forward or backward", weight=6, says="rolls to move [{direction}]"
)
def move(game: Game, player: Player, direction: Annotated[str, DIRECTION] = FORWARD, ask: AskFirst = False) -> Message:
    origin, pawn = acting(game, player, Deed.LOCAL | Deed.MOVING), pawns.of(game, player)
    if due := wait.due(game, player):
        raise turns.refusal(game, f"Your next turn is {when(game, due)}.")
    if ask:
        _warn_of_a_stall(game, player, direction)
    said = len(game.lines)
    lengthen_wait(game, player, game.settings.duration("turns.wait"))
    turns_taken.set(game, player, turns_taken.get(game, player) + 1)
    for allowance in Allowance.every:
        allowance.left.set(game, player, True)
    faces, distance = _roll(game, player, direction)
    game.hooks.report(Rolled(player, origin))
    game.hooks.settle()
    if distance <= 0:
        game.hooks.attempt(Stall(player))
    landed = moving.advance(game, pawn, distance, turns, Chain(pawn, faces), forward=direction == FORWARD)
    game.hooks.settle()
    game.hooks.report(TurnEnded(player, origin, landed))
    return receipt(game, player, said)


@move.sample
def _mostly_forward(_game: Game, _player: Player, random: Random) -> dict[str, str]:
    return {"direction": BACKWARD if random.random() < 0.2 else FORWARD}


def _walk_to(game: Game, square: Square, direction: str) -> Square | None:
    to = squares.next_to(game, square, forward=direction == FORWARD)
    return to if (to.number > square.number if direction == FORWARD else to.number < square.number) else None


@walking.action(WALK, "Step to the next square or the one before, once a turn", weight=1)
def walk(game: Game, player: Player, direction: Annotated[str, DIRECTION] = FORWARD) -> Message:
    square, said = acting(game, player, Deed.LOCAL | Deed.MOVING), len(game.lines)
    to = _walk_to(game, square, direction)
    if to is None:
        raise walking.refusal(game, "Nobody walks between the last square and the first.")
    one_walk.use(game, player)
    story = f"🚶 {who(player)} walks from {squares.name(square)} to {squares.name(to)}."
    heading = squares.heading_of_step(game, square, to, forward=direction == FORWARD)
    moving.move(game, pawns.of(game, player), to, How.WALK, walking, story, chosen=True, heading=heading)
    return receipt(game, player, said)


def _turn_buttons() -> tuple[Button, ...]:
    return move.button("Roll forward", "good", direction=FORWARD, ask=True), move.button(
        "Roll backward", direction=BACKWARD, ask=True
    )


@offers(turns)
def offer_a_turn(game: Game, player: Player, _square: Square) -> Iterable[Button]:
    return () if wait.row(game, player) else _turn_buttons()


@offers(walking)
def offer_a_walk(game: Game, player: Player, square: Square) -> Iterable[Button]:
    for direction in (FORWARD, BACKWARD) if one_walk.left.get(game, player) else ():
        if to := _walk_to(game, square, direction):
            yield walk.button(f"Walk to {squares.name(to)}", direction=direction)


@wait.fires
def announce_the_turn(game: Game, player_id: int) -> None:
    player = game.state.need(Player, player_id)
    if player.wants_turn_pings and pawns.whereabouts(game, player):
        game.say(f"🎲 {who(player)}'s turn is ready.", ping=[player])
        game.offer(*_turn_buttons())


@turns.answers(Todo)
def remind_of_a_turn(game: Game, query: Todo) -> Iterable[Message]:
    square = free_square(game, query.player, Deed.LOCAL | Deed.MOVING)
    if square and not wait.row(game, query.player):
        yield Message(
            f"Your turn is ready. You are on {squares.name(square)}.", buttons=(*_turn_buttons(), here.button("Here"))
        )


@turns.answers(AboutMe)
def my_wait(game: Game, query: AboutMe) -> Iterable[str]:
    if pawn := pawns.find(game, query.player):
        due = wait.due(game, query.player)
        yield (
            f"Your next turn is {when(game, due)}."
            if due
            else "Your turn is ready."
            if pawn.square_id
            else "You have no square."
        )


@turns.answers(TurnsAreWaitedFor)
def there_is_a_wait(_game: Game, _query: TurnsAreWaitedFor) -> Iterable[bool]:
    yield True
