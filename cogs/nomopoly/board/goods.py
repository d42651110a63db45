"""Decides where Nomopoly's items are sold, registers what using them does, and keeps those that lie on squares."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from fractions import Fraction
from typing import Annotated

from bot.api import (
    Arg,
    Button,
    Fact,
    Game,
    Option,
    Order,
    Query,
    Refusal,
    Reply,
    Scope,
    Windfalls,
    figure,
    unescape,
    who,
)
from cogs.core.holdings import market, things
from cogs.core.holdings import rules as holdings
from cogs.core.holdings.amounts import AMOUNT_OR_SHARE, TypedAmount, resolve
from cogs.core.holdings.market import Use, UseItem, Uses
from cogs.core.holdings.rules import Cause, Transfer, Transferred
from cogs.core.holdings.things import THING, amount_of
from cogs.nomopoly.board import pawns, squares
from cogs.nomopoly.board.acts import Act, Deed, acting, check_no_target, choose, offers
from cogs.nomopoly.board.rules import board
from models import GameRow, Holding, Player, Thing
from models.nomopoly import Square

possessions, null_space = board.rules["items"], board.rules["null_space"]

Effect = Callable[..., Reply]
#: The keys of the items whose use already has a button in `/here`, under its own name.
_HAVE_OWN_BUTTON: set[str] = set()


@dataclass(frozen=True)
class Outlet:
    """An outlet is a place to buy or sell a thing, such as a Store. Yield one in answer to `Outlets`."""

    #: Why the player can't deal there now, or None if they can.
    closed: str | None = None
    #: Called after the deal with how many items changed hands, to pay any fee or commission.
    settle: Callable[[Fraction], None] | None = None
    #: Whether to ignore every outlet that answers after this one.
    exclusive: bool = False


@dataclass(frozen=True)
class Outlets(Query[Outlet]):
    """Asks where a player can buy or sell a thing. The first open outlet is used, and with none the deal fails."""

    player: Player
    thing: Thing
    buying: bool


@dataclass(frozen=True)
class Dropped(Fact):
    """An effect has put an item on a square."""

    square: Square
    thing: Thing


def belongs_here(game: Game, thing: Thing) -> bool:
    """Return whether the thing is Nomopoly's, and not another game's or one that the players defined."""
    scope = game.library.scopes.get(thing.scope or "")
    return scope is not None and (scope.mechanic is board or board.key in scope.mechanic.template.needs)


def _outlet(game: Game, deal: Transfer | Transferred) -> Outlet | None:
    player = deal.taker if deal.cause is Cause.PURCHASE else deal.giver
    if player is None or deal.cause not in (Cause.PURCHASE, Cause.SALE) or not belongs_here(game, deal.thing):
        return None
    outlets = game.hooks.ask(Outlets(player, deal.thing, deal.cause is Cause.PURCHASE))
    outlets = outlets[: next((place + 1 for place, each in enumerate(outlets) if each.exclusive), None)]
    nowhere = Outlet(f"Nowhere in this game deals in {things.the(deal.thing)}.")
    return next((each for each in outlets if not each.closed), outlets[0] if outlets else nowhere)


@board.forbids(Transfer)
def deal_only_at_an_outlet(game: Game, move: Transfer) -> str | None:
    outlet = _outlet(game, move)
    player = move.taker or move.giver
    if outlet is None or player is None:
        return None
    return outlet.closed or game.hooks.objection(Act(player, Deed.LOCAL)) or _cannot_afford(game, move)


def _cannot_afford(game: Game, move: Transfer) -> str | None:
    """Return why the buyer can't afford a purchase, if they can't, so that only affordable items are suggested."""
    price = market.price_of(game, move.thing, move.taker) if move.cause is Cause.PURCHASE else None
    if (
        price
        and move.taker
        and price[1]
        and (has := holdings.held(game, move.taker, price[0])) < price[1] * move.amount
    ):
        cost = amount_of(price[0], price[1] * move.amount)
        return f"Buying {amount_of(move.thing, move.amount)} costs {cost}; you have {things.balance(price[0], has)}."
    return None


@board.on(Transferred, Order.FIRST)
def pay_the_outlet(game: Game, moved: Transferred) -> None:
    if (outlet := _outlet(game, moved)) and outlet.settle:
        outlet.settle(moved.amount)


def _in_the_null_space(game: Game, player: Player | None) -> bool:
    pawn = pawns.find(game, player) if player else None
    return pawn is not None and pawn.square_id is None


@null_space.forbids(Transfer)
def no_dealing_from_the_null_space(game: Game, move: Transfer) -> str | None:
    """Forbid gifts, trades, purchases and sales in the Null Space, except of another game's things."""
    if (
        move.cause.chosen
        and move.cause is not Cause.CHOICE
        and (move.thing.scope is None or belongs_here(game, move.thing))
    ):
        return out_of_reach(game, move.giver, move.taker)
    return None


def out_of_reach(game: Game, *parties: Player | None) -> str | None:
    """Return why these players can't deal with each other if one is in the Null Space, and otherwise None."""
    absent = next((each for each in parties if each and _in_the_null_space(game, each)), None)
    return f"{who(absent)} is in the Null Space, where nothing is bought, sold or traded." if absent else None


@board.forbids(UseItem)
def use_only_when_free(game: Game, attempt: UseItem) -> str | None:
    if attempt.thing.scope and not belongs_here(game, attempt.thing):
        return None
    if _in_the_null_space(game, attempt.player):
        return null_space.cite(game, "Nothing can be used in the Null Space.")
    return game.hooks.objection(Act(attempt.player, Deed.USING))


def usable(
    scope: Scope,
    key: str,
    about: str,
    deed: Deed = Deed.LOCAL,
    *,
    target: Arg | None = None,
    kept: bool = False,
    own_button: bool = False,
) -> Callable[[Effect], Effect]:
    """Register the decorated function as what `/use` does with the item whose key is `key`.

    The function receives the game, the player and their square, and then the parsed target if `target` is given.
    `about` describes the use in suggestions, as in "heal a wound". The player must be free to do `deed`. One item is
    used up before the function runs, unless `kept` is true. With `own_button`, `/here` offers no button to use it.
    """
    _HAVE_OWN_BUTTON.update([key] if own_button else [])

    def register(effect: Effect) -> Effect:
        def run(game: Game, player: Player, typed: str) -> Reply:
            thing, square = things.need(game, key), acting(game, player, deed | Deed.USING)
            if typed and not target:
                check_no_target(game, player, typed, f"The {things.name(thing)}")
            if target and not typed:
                options = target.options(game, player) if target.options else ()
                raise choose(f"{target.description}?", market.use, "target", options, item=thing.name)
            aim = [target.read(game, typed)] if target else []
            if not kept:
                holdings.transfer(game, thing, 1, player, None, Cause.CHOICE)
            return effect(game, player, square, *aim)

        @scope.answers(Uses)
        def answer(_game: Game, query: Uses) -> Iterable[Use]:
            if query.thing.key == key:
                yield Use(about, run, target)

        return effect

    return register


def contents(game: Game, place: GameRow) -> str:
    """Return a comma-separated list of the items that a player, a building or a square has."""
    return ", ".join(amount_of(thing, holdings.held(game, place, thing)) for thing in holdings.possessions(game, place))


def lying_about(game: Game) -> Iterable[tuple[Square, Thing, Fraction]]:
    """Yield the square, the thing and the amount of each pile of items that lies on the boards."""
    for row in game.state.all(Holding):
        square = squares.by_id(game, row.owner_id)
        if square and (thing := things.find(game, game.state.need(Thing, row.thing_id).key)):
            yield square, thing, row.amount


def item_options(game: Game, owner: GameRow | None) -> list[Option]:
    """Return a suggestion for each item that the owner has, labelled with its amount."""
    items = holdings.possessions(game, owner) if owner else []
    return [Option(each.name, f"{each.name} ({figure(holdings.held(game, owner, each))})") for each in items if owner]


def _lying_here(game: Game, player: Player | None) -> Iterable[Option]:
    return item_options(game, pawns.whereabouts(game, player) if player else None)


@possessions.action("take", "Pick up something that lies on your square")
def take(
    game: Game,
    player: Player,
    item: Annotated[Thing, THING.but("What to pick up", options=_lying_here)],
    amount: Annotated[TypedAmount | None, AMOUNT_OR_SHARE.but("How many (all that you may, if left out)")] = None,
) -> None:
    square = acting(game, player)
    if not (there := holdings.held(game, square, item)):
        raise Refusal(f"No {things.name(item)} lies on {squares.name(square)}.")
    if amount is None:
        all_of_it = Transfer(item, there, None, player, Cause.CHOICE, place=square)
        amount = min(there, Fraction(1)) if game.hooks.objection(all_of_it) else there
    amount = resolve(amount, item, there)
    holdings.transfer(game, item, amount, None, player, Cause.CHOICE, place=square)
    possessions.narrate(game, f"{who(player)} picks up {amount_of(item, amount)} on {squares.name(square)}.")


@offers(possessions)
def offer_what_lies_here(game: Game, _player: Player, square: Square) -> Iterable[Button]:
    return [take.button(f"Pick up: {thing.name}", item=thing.name) for thing in holdings.possessions(game, square)]


@offers(board)
def offer_the_market(game: Game, player: Player, _square: Square) -> Iterable[Button]:
    for action, verb in ((market.use, "Use"), (market.buy, "Buy"), (market.sell, "Sell")):
        options = action.parameters["item"].arg.options
        for item, label in options(game, player) if options else ():
            if action is not market.use:
                yield action.button(f"{verb} {unescape(label)}", item=item)
            elif things.named(game, item).key not in _HAVE_OWN_BUTTON:
                yield action.button(f"{verb} {item}", item=item)


@board.answers(Windfalls)
def any_item(game: Game, query: Windfalls) -> Iterable[str]:
    name = f'"{query.player.name}"'
    yield from [f"{name} gains 4000 money"] * 15
    yield from (
        f'{name} gains 1 "{each.name}"' for each in things.in_play(game) if each.item and belongs_here(game, each)
    )
