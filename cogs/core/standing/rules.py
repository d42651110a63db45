"""The language's own verbs and events. Its machinery is in `bot.effects`."""

from collections.abc import Iterable
from fractions import Fraction
from typing import Annotated

from bot.effects import runtime, values, waiting
from bot.effects.book import book
from bot.effects.guard import displayed
from bot.engine import lifecycle
from bot.engine.actions import line
from bot.engine.events import LawChanged
from bot.engine.game import Game
from bot.engine.refusal import Refusal
from bot.engine.text import count, escape, quote, who
from bot.engine.vocabulary import Value
from cogs.core.roster.rules import Leaving
from cogs.core.rulebook.rules import Numbered
from models import Pending, Phase, Piece, Player, Usage

standing = runtime.standing


@standing.verb("{player} wins", "Ann wins")
def win(game: Game, player: Player) -> None:
    if game.phase is Phase.SETUP:
        raise Refusal("Nobody can win before the game starts.")
    lifecycle.end(game, f"🏆 {who(player)} wins.", won=True)


@standing.verb(
    "announce {text}", 'announce "The market is open."', words=lambda _, text: f"The bot announces: {escape(text)}"
)
def announce(game: Game, text: Annotated[str, line("What to say", 1_000)]) -> None:
    game.say(quote(text))


@standing.verb("suspend rule {rule}", "suspend rule 12", cost=500)
def suspend(game: Game, rule: Numbered) -> None:
    if not rule.scripted or rule.suspended or rule.repealed:
        raise Refusal(f"Rule {rule.number} has no standing effects running.")
    rule.suspended = "It was suspended on purpose."
    game.say(f"The bot stops running the effects of rule {rule.number}.")
    game.hooks.report(LawChanged())


@standing.verb("resume rule {rule}", "resume rule 12", cost=500)
def resume(game: Game, rule: Numbered) -> None:
    if not rule.suspended or rule.repealed:
        raise Refusal(f"Rule {rule.number} is not suspended.")
    if mistake := book(game).broken.get(rule):
        raise Refusal(f"The effects of rule {rule.number} must be mended first. {mistake}")
    rule.suspended = None
    game.say(f"The bot runs the effects of rule {rule.number} again.")
    game.hooks.report(LawChanged())


@standing.values("game")
def game_values(_game: Game) -> Iterable[Value]:
    yield Value(("turn",), "number", lambda game, _: Fraction(game.record.turn))


@standing.on(Leaving)
def disown_a_leavers_things(game: Game, leaving: Leaving) -> None:
    for piece in game.state.all(Piece):
        if piece.owner_id == leaving.player.id:
            piece.owner_id = None


def own_values(game: Game, owner: Player | None) -> list[str]:
    """The values that players defined, of one player or of the game."""
    defined = book(game).own_values.get("player" if owner else "game", ())
    pairs = (
        (value, displayed(game, value, owner)) for value in defined if owner or not value.type.startswith(values.LIST)
    )
    return [f"{escape(value.names[0])}: {words}" for value, words in pairs if words != "none"]


@standing.verb("cancel the consequences of rule {rule}", "cancel the consequences of rule 12")
def cancel_consequences(game: Game, rule: Numbered) -> None:
    rows = [row for row in game.state.all(Pending) if row.rule_id == rule.id and row.kind != "every"]
    for row in rows:
        waiting.drop(game, row)
    game.say(f"Cancelled: {count(len(rows), 'consequence')} that rule {rule.number} had left waiting.")


@standing.verb("reset {player} 's limits", "reset Ann's limits")
def reset_limits(game: Game, player: Player) -> None:
    for usage in game.state.all(Usage):
        if usage.owner_id == player.id:
            game.state.remove(usage)
    game.say(f"{who(player)}'s limits start afresh.")
