"""Actions and usable items that players define."""

from collections.abc import Iterable
from fractions import Fraction
from functools import partial
from typing import Any

from bot.effects import guard
from bot.effects.blocks import Failure
from bot.effects.book import book
from bot.effects.checker import frame_of
from bot.effects.definitions import Defined
from bot.effects.values import show
from bot.engine.actions import RUNNING, Access, Action, Arg, Option, Parameter, flag, line
from bot.engine.figures import read_number
from bot.engine.game import Game
from bot.engine.names import look_up
from bot.engine.players import ANY_PLAYER
from bot.engine.refusal import Absent, OutOfSteps, Refusal
from bot.engine.text import echo, escape, listing, unescape, who
from cogs.core.holdings import rules as holdings
from cogs.core.holdings import things
from cogs.core.holdings.market import Use, Uses
from cogs.core.holdings.things import amount_of
from cogs.core.holdings.trades import Bundle, read_bundle
from cogs.core.holdings.verbs import define_item
from cogs.core.standing.rules import standing
from models import Piece, Player, Thing


def _read_price(game: Game, typed: str) -> tuple[Thing, Fraction]:
    bundle = read_bundle(game, typed)
    if len(bundle) != 1:
        raise Refusal("An item is priced in one thing, such as `3 points`.")
    return next(iter(bundle.items()))


def _declare_item(game: Game, name: str, fields: dict[str, Any]) -> None:
    (currency, price), (sold_for, resale) = (fields.get(label, (None, None)) for label in ("cost", "sells for"))
    if currency and sold_for and currency is not sold_for:
        raise Refusal("An item is bought and sold for the same thing.")
    define_item(game, name, price, currency or sold_for, resale)


PRICE = Arg("A price", _read_price)
ACTION = standing.blueprint(
    "action",
    handler="when taken",
    variables={"player": "player"},
    fields={"cost": Arg("A cost", read_bundle)},
    takes_inputs=True,
)
ITEM = standing.blueprint(
    "item",
    handler="when used",
    variables={"player": "player", "target": "player"},
    fields={"cost": PRICE, "sells for": PRICE, "reusable": flag("Whether it is kept when used")},
    declare=_declare_item,
)


def carry_out(game: Game, defined: Defined, deed: str, cost: Bundle, variables: dict[str, Any]) -> str | None:
    """What can't be done is refused to the player. Only a rule that runs away is suspended."""
    player = variables["player"]
    try:
        with guard.running(game, defined.rule, standing=False):
            if reason := defined.objection(game, variables):
                raise Refusal(f"{echo(defined.name)} is not open to you now. {reason}")
            for thing, amount in cost.items():
                holdings.charge(game, player, thing, amount, echo(defined.name))
            if defined.limit:
                defined.limit.use(game, defined.key, player)
            if deed:
                game.say(f"{who(player)} {deed} (rule {defined.rule.number}).")
            if defined.body:
                defined.body.run(frame_of(game, variables))
    except OutOfSteps as error:
        game.hooks.steps = 0
        guard.suspend(game, error.culprit or defined.rule, str(error))
        return f"That could not be done, and cost you nothing. {error}"
    except (Failure, Absent) as failure:
        wants_one = any("the target" in words.lower() for words in defined.words)
        advice = " Name a `target`." if wants_one and variables.get("target", player) is None else ""
        raise Refusal(f"{failure.cause if isinstance(failure, Failure) else failure}{advice}") from None
    return None


def _pieces(game: Game, kind: str) -> list[tuple[str, Piece]]:
    return [(unescape(show(game, kind, piece)), piece) for piece in game.state.all(Piece) if piece.kind == kind]


def _input(name: str, kind: str) -> Arg:
    match kind:
        case "player":
            return ANY_PLAYER.but("A player's name")
        case "number":
            return Arg("A number", lambda _, typed: read_number(typed))
        case "text":
            return line("Some words", 100)
    return Arg(
        f"A {kind}'s number",
        lambda game, typed: look_up(typed, _pieces(game, kind), name, by_word=True),
        lambda game, _: [Option(each, each) for each, _ in _pieces(game, kind)],
    )


def _take(defined: Defined, game: Game, player: Player, /, **inputs: Any) -> str | None:
    given = listing(
        f"{escape(name)} {echo(value) if isinstance(value, str) else show(game, defined.inputs[name], value)}"
        for name, value in inputs.items()
    )
    deed = f"takes the action {echo(defined.name)}" + (f", with {given}" if given else "")
    cost = defined.fields.get("cost", {})
    deed += f", for {listing(amount_of(*each) for each in cost.items())}" if cost else ""
    return carry_out(game, defined, deed, cost, {"player": player, **inputs})


def _terms(defined: Defined) -> str:
    costs = [amount_of(*each) for each in defined.fields.get("cost", {}).items()]
    return ", ".join([*costs, *([defined.limit.words] if defined.limit else [])]) or "free"


def own_actions(game: Game) -> dict[str, Action]:
    law = book(game)
    return {each.name: _as_action(each) for each in law.defined if each.blueprint is ACTION and law.runs(each.rule)}


def _as_action(defined: Defined) -> Action:
    def run(game: Game, player: Player, /, **inputs: Any) -> str | None:
        return _take(defined, game, player, **inputs)

    return Action(
        standing,
        defined.key,
        defined.about or f"See rule {defined.rule.number}",
        run,
        Access.PLAYER,
        RUNNING,
        price=lambda _game, _player: _terms(defined),
        parameters={name: Parameter(_input(name, kind), required=True) for name, kind in defined.inputs.items()},
    )


def _use(defined: Defined, thing: Thing, game: Game, player: Player, typed: str) -> str | None:
    target = ANY_PLAYER.read(game, typed) if typed else None
    cost = {} if defined.fields.get("reusable") else {thing: Fraction(1)}
    deed = f"uses {amount_of(thing, 1)}" + (f" on {who(target)}" if target else "")
    return carry_out(game, defined, deed, cost, {"player": player, "target": target})


@standing.answers(Uses)
def use_an_own_item(game: Game, query: Uses) -> Iterable[Use]:
    law = book(game)
    for each in law.defined:
        if each.blueprint is ITEM and each.body and law.runs(each.rule) and things.is_called(query.thing, each.name):
            yield Use(each.about or f"see rule {each.rule.number}", partial(_use, each, query.thing))
