"""Runs every kind of challenge from one command. The options that are filled in tell which kind is meant."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Annotated

from bot.api import Action, Arg, Game, Option, Query, Refusal, Reply, listing
from cogs.core.tools.rules import tools
from models import Player


@dataclass(frozen=True)
class Challenges(Query[Action]):
    """Yield an action for `/challenge` to run. It is chosen when the player fills in the action's first parameter.

    The action's parameters must be among those of `challenge`: `item`, `call`, `player` and `kind`.
    """


def _passed_on(name: str, description: str) -> Arg:
    """Return an `Arg` that leaves the reading to the chosen action, and suggests what any of the actions would."""

    def options(game: Game, player: Player | None) -> Iterable[Option]:
        for action in game.hooks.ask(Challenges()):
            if name in action.parameters and (offer := action.parameters[name].arg.options):
                yield from offer(game, player)

    return Arg(description, lambda _, typed: typed, options)


@tools.action("challenge", "Challenge another player, to a contest or a duel")
def challenge(
    game: Game,
    challenger: Player,
    item: Annotated[str, _passed_on("item", "What to challenge for, in a contest")] = "",
    call: Annotated[str, _passed_on("call", "Your call, in a contest of odd or even")] = "",
    player: Annotated[str, _passed_on("player", "Whom to challenge, in a duel")] = "",
    kind: Annotated[str, _passed_on("kind", "The kind of duel")] = "",
) -> Reply:
    typed = {"item": item, "call": call, "player": player, "kind": kind}
    by_option = {next(iter(action.parameters)): action for action in game.hooks.ask(Challenges())}
    if not by_option:
        raise Refusal("No rule of this game allows a challenge.")
    chosen = [action for option, action in by_option.items() if typed[option]]
    if len(chosen) != 1:
        raise Refusal(f"Name the {listing((f'`{option}`' for option in by_option), 'or the')} of your challenge.")
    return chosen[0].perform(game, challenger, typed)


challenge.leads_anywhere = lambda game: bool(game.hooks.ask(Challenges()))
