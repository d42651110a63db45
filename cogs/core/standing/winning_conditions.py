"""Lets a rule say `a player wins if …`."""

from bot.api import ActionOver, Game, Order, players, who
from bot.api.effects import decide, ordered_by, speaks, watching
from cogs.core.standing.rules import Win, end_with, may_win, standing
from models import Phase, Player, Rule

WINS = standing.formula(
    "a|any player wins [the game] if|when {value}", "a player wins if player's points >= 100", "yes/no", player="player"
)
#: A win that a rule replaces must not come round again until the condition has been false.
_has_qualified = standing.trait("meets a winning condition", "yes/no", False, lent=False)
#: A forbidden win is announced once, though it is tried again after every action.
_is_waiting = standing.trait("waits to win", "yes/no", False, lent=False)


@standing.on(watching.PartOver, Order.FINALLY)
@standing.on(ActionOver, Order.FINALLY)
def end_with_those_who_qualify(game: Game, _over: ActionOver | watching.PartOver) -> None:
    """Let everyone who has come to meet a winning condition win together. A forbidden win waits until it is allowed."""
    if game.phase in {Phase.SETUP, Phase.ENDED} or not speaks(game, WINS):
        return
    with watching.following_the_clock(game):
        met = {
            player: [rule for rule, holds, _ in decide(game, WINS, player=player) if holds]
            for player in players.seated(game)
        }
        due = [player for player, rules in met.items() if rules and not _has_qualified.get(game, player)]
        allowed: dict[Player, Rule] = {}
        for player, rules in met.items():
            reasons = {rule: _objection(game, rule, Win(player, due if player in due else ())) for rule in rules}
            by_rule = next((rule for rule in rules if not reasons[rule]), None)
            if by_rule and player in due:
                allowed[player] = by_rule
            elif player in due and not _is_waiting.get(game, player):
                game.say(f"{who(player)} would win. {reasons[rules[0]]}")
            _has_qualified.set(game, player, bool(by_rule))
            _is_waiting.set(game, player, bool(rules) and not by_rule)
    winners = []
    for player, rule in allowed.items():
        with ordered_by(game, rule):
            winners += [player] if may_win(game, player, due) else []
    if winners:
        with ordered_by(game, allowed[winners[0]]):
            end_with(game, winners)
            game.hooks.settle()


def _objection(game: Game, rule: Rule, win: Win) -> str | None:
    with ordered_by(game, rule):
        return game.hooks.objection(win)
