"""Checks that a player is free to act, limits acts to once a turn, and registers the buttons for `/here`."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass
from enum import Flag, auto

from bot.api import Action, Attempt, Button, Game, NeedsChoice, Openings, Option, Refusal, Scope, echo, players, width
from cogs.nomopoly.board import pawns
from cogs.nomopoly.board.rules import board
from models import Player
from models.nomopoly import Square

#: How many buttons fit on one message, and how many characters of arguments fit in a button's id.
_MOST_BUTTONS, _ROOM_FOR_ARGUMENTS = 25, 70

Offerer = Callable[[Game, Player, Square], Iterable[Button]]


class Deed(Flag):
    """These flags say what an act involves, so that other rules can forbid it. Combine them with `|`."""

    ANYWHERE = 0
    #: The act depends on which square the player is on, and not only on who else is there.
    LOCAL = auto()
    MOVING = auto()
    CASTING = auto()
    USING = auto()


@dataclass(frozen=True)
class Act(Attempt):
    """A player is about to act. Forbid this attempt to stop players from doing some kinds of `Deed`."""

    player: Player
    deed: Deed


def acting(game: Game, player: Player, deed: Deed = Deed.LOCAL) -> Square:
    """Check that the player is free to do this kind of deed, and return their square.

    Call it at the start of an action. It refuses a player who is in the Null Space, or whose `Act` a rule forbids.
    """
    square = pawns.square_of(game, pawns.of(game, player))
    if square is None:
        raise board.rules["null_space"].refusal(
            game, "In the Null Space you can only propose, retract and vote. `/here` tells the way out."
        )
    game.hooks.insist(Act(player, deed))
    return square


def free_square(game: Game, player: Player | None, deed: Deed = Deed.LOCAL) -> Square | None:
    """Return the player's square if they are free to do this kind of deed, and otherwise None.

    Unlike `acting` it never refuses, so use it for suggestions and reminders.
    """
    square = pawns.whereabouts(game, player) if player else None
    return square if player and square and not game.hooks.objection(Act(player, deed)) else None


def check_no_target(game: Game, player: Player, typed: str, what: str) -> None:
    """Refuse a target that was typed for an item or spell that takes none. `what` names it in the refusal.

    Players may name themselves, which is harmless. Any other target means that they expect something else to happen.
    """
    with suppress(Refusal):
        if players.named(game, typed) is player:
            return
    raise Refusal(f"{what} takes no target, so leave out {echo(typed)}.")


class Allowance:
    """An allowance lets each player do something once, and is renewed whenever they take a turn.

    Create it at module level and call `use` in the action. `name` is the key of a stored trait. `refusal` is followed
    by "since your last turn", as in "You have already walked".
    """

    every: list["Allowance"] = []  # noqa: RUF012

    def __init__(self, scope: Scope, name: str, refusal: str) -> None:
        self.left = scope.trait(name, "yes/no", True, lasting=True)
        self._refusal = refusal
        self.every.append(self)

    def use(self, game: Game, player: Player) -> None:
        """Spend the player's allowance, or refuse if it is already spent."""
        if not self.left.get(game, player):
            raise self.left.scope.refusal(game, f"{self._refusal} since your last turn.")
        self.left.set(game, player, False)


def offers(scope: Scope) -> Callable[[Offerer], Offerer]:
    """Register a function that returns the `/here` buttons for a player on a square, while `scope` is in force.

    `/here` runs each button's action in a trial and drops those that are refused, so the action must refuse before it
    rolls any die. Random play presses these buttons too.
    """

    def register(offerer: Offerer) -> Offerer:
        @scope.answers(Openings)
        def answer(game: Game, query: Openings) -> Iterable[Button]:
            square = pawns.whereabouts(game, query.player)
            return offerer(game, query.player, square) if square else ()

        return offerer

    return register


def _arguments_length(button: Button) -> int:
    """Return the length of the button's arguments in its id, where each `|` or `%` is escaped as three characters."""
    return sum(
        width(f"{name}={value}|") + 2 * (value.count("|") + value.count("%")) for name, value in button.args.items()
    )


def choose(question: str, action: Action, parameter: str, options: Iterable[Option], **given: object) -> Refusal:
    """Return a refusal that asks for a missing argument, with a button for each option. The caller raises it.

    Each button runs `action` again, with the `given` arguments and with `parameter` set to the button's option.
    """
    buttons = [action.button(label, **given, **{parameter: value}) for value, label in options]  # type: ignore[arg-type]
    if not buttons:
        return Refusal(f"{question} There is nothing to choose from just now.")
    fitting = [each for each in buttons if _arguments_length(each) <= _ROOM_FOR_ARGUMENTS]
    shown = fitting[:_MOST_BUTTONS]
    return NeedsChoice(
        question + (f" For others, give `{parameter}` in the command." if shown != buttons else ""), *shown
    )
