"""Lets players buy items at Stores, and buy and redeem the Bank's Bonds."""

from collections.abc import Iterable
from fractions import Fraction
from functools import partial
from typing import Annotated

from bot.api import Button, Game, Mechanic, Message, Option, Order, Refusal, count, escape, when, who
from cogs.core.holdings import market, things
from cogs.core.holdings import rules as holdings
from cogs.core.holdings.rules import Cause, LotMade
from cogs.core.holdings.things import THING, amount_of
from cogs.core.status.rules import AboutMe
from cogs.core.todo.rules import Todo
from cogs.nomopoly.board import pawns, purse, squares
from cogs.nomopoly.board.acts import acting, offers
from cogs.nomopoly.board.goods import Outlet, Outlets, usable
from cogs.nomopoly.board.marks import Landmark
from cogs.nomopoly.board.rules import Opening, opens
from cogs.nomopoly.board.squares import M
from cogs.nomopoly.buildings import rules as estate
from models import Lot, Player, Thing
from models.nomopoly import Building, Square

shops = Mechanic.load(__name__)
stores, bonds = shops.rules["store"], shops.rules["bonds"]
bank = Landmark(bonds, "bank", M, "Bank")
maturity = bonds.timer("maturity", "A Bond matures")
BONDS = ("bond_1", "bond_2", "bond_4", "bond_8")
NO_STORE = "That takes a Store within reach that is open to you, and isn't yours."


def store_for(game: Game, player: Player) -> Building | None:
    return next((each for each in estate.available(game, player, "store") if each.owner_id != player.id), None)


def pay_the_owner(game: Game, store: Building, currency: Thing, amount: Fraction | int) -> None:
    if amount and (owner := estate.owner_of(game, store)):
        holdings.grant(game, owner, currency, amount)
        stores.say(game, f"{who(owner)} gets {amount_of(currency, amount)}, as the owner of {estate.label(store)}.")


def at_a_store(game: Game, player: Player, currency: Thing, cut: int, *, exclusive: bool = False) -> Outlet:
    """Return an outlet at another player's Store within reach, or a closed outlet if the player can use none.

    For each item that changes hands, the bank pays the Store's owner `cut` in `currency`.
    """
    store = store_for(game, player)
    if store is None:
        return Outlet(stores.cite(game, NO_STORE), exclusive=exclusive)
    return Outlet(settle=lambda amount: pay_the_owner(game, store, currency, cut * amount), exclusive=exclusive)


@stores.answers(Outlets, Order.LAST)
def sell_whatever_has_a_price(game: Game, query: Outlets) -> Iterable[Outlet]:
    if query.buying and (price := market.price_of(game, query.thing, query.player)):
        yield at_a_store(game, query.player, price[0], purse.rounded(price[1] * game.settings.number("store.share")))


@opens(bonds, Opening.SHOPS)
def open_the_bank(game: Game) -> None:
    bank.draw(game, game.settings.whole("bonds.bank_highest"))


def _bond_outlet(game: Game, player: Player) -> Outlet:
    """Return the outlet at which the player deals in Bonds: the Bank, or else a Store, which charges a fee."""
    square, store = pawns.whereabouts(game, player), store_for(game, player)
    if square and bank.square(game) in squares.reach(game, square):
        return Outlet(exclusive=True)
    if store is None:
        return Outlet(
            bonds.cite(
                game, f"Bonds are bought and redeemed within reach of {bank.directions(game)}, or at another's Store."
            ),
            exclusive=True,
        )
    return Outlet(settle=partial(_pay_the_fee, game, player, store), exclusive=True)


def _pay_the_fee(game: Game, player: Player, store: Building, how_many: Fraction) -> None:
    fee = int(game.settings.whole("bonds.fee") * how_many)
    purse.spend(game, player, fee, "The Store's fee", estate.owner_of(game, store))
    bonds.say(game, f"{who(player)} pays {estate.whose(game, store)} a fee of {purse.dollars(fee)}.")


@bonds.answers(Outlets)
def sell_bonds(game: Game, query: Outlets) -> Iterable[Outlet]:
    if query.thing.key in BONDS:
        yield _bond_outlet(game, query.player)


@bonds.on(LotMade)
def start_the_term(game: Game, made: LotMade) -> None:
    if made.thing.key in BONDS:
        maturity.start(game, made.lot, game.settings.duration(f"{made.thing.key}.term"))


def _held(game: Game, player: Player | None) -> list[tuple[Thing, Lot]]:
    kinds = filter(None, (things.find(game, key) for key in BONDS))
    return [(thing, lot) for thing in kinds for lot in holdings.lots(game, player, thing)] if player else []


def _mature(game: Game, player: Player | None) -> list[tuple[Thing, Lot]]:
    return [(thing, lot) for thing, lot in _held(game, player) if not maturity.row(game, lot)]


def _mature_options(game: Game, player: Player | None) -> Iterable[Option]:
    kinds = dict.fromkeys(thing for thing, _ in _mature(game, player))
    return [Option(each.name, f"{each.name}: {purse.price(game, f'{each.key}.value')}") for each in kinds]


@bonds.action("redeem", "Redeem mature Bonds, at the Bank or a Store")
def redeem(
    game: Game,
    player: Player,
    bond: Annotated[
        Thing | None, THING.but("One Bond (all that are mature, if left out)", options=_mature_options)
    ] = None,
) -> None:
    acting(game, player)
    due = [pair for pair in _mature(game, player) if bond in (None, pair[0])][: 1 if bond else None]
    if not due:
        times = [
            time for thing, lot in _held(game, player) if bond in (None, thing) and (time := maturity.due(game, lot))
        ]
        raise bonds.refusal(
            game, f"Not yet: the first matures {when(game, min(times))}." if times else "You have no such Bond."
        )
    counter = _bond_outlet(game, player)
    if counter.closed:
        raise Refusal(counter.closed)
    for thing, lot in due:
        holdings.transfer(game, thing, 1, player, None, Cause.CHOICE, lot=lot)
    total = sum(game.settings.whole(f"{thing.key}.value") for thing, _ in due)
    purse.gain(game, player, "money", total)
    bonds.say(game, f"{who(player)} redeems {count(len(due), 'Bond')} for {purse.dollars(total)}.")
    if counter.settle:
        counter.settle(Fraction(len(due)))


def _register_a_bond(key: str) -> None:
    @usable(bonds, key, "redeem it", kept=True)
    def cash_in(game: Game, player: Player, _square: Square) -> None:
        redeem.run(game, player, things.need(game, key))


for each in BONDS:
    _register_a_bond(each)


@offers(bonds)
def offer_to_redeem(game: Game, player: Player, _square: Square) -> Iterable[Button]:
    return [redeem.button("Redeem Bonds")] if _mature(game, player) else []


@bonds.answers(AboutMe)
def my_bonds(game: Game, query: AboutMe) -> Iterable[str]:
    times = sorted((due, thing.name) for thing, lot in _held(game, query.player) if (due := maturity.due(game, lot)))
    if times:
        yield f"Your next Bond to mature is a {escape(times[0][1])}, {when(game, times[0][0])}."


@bonds.answers(Todo)
def remind_to_redeem(game: Game, query: Todo) -> Iterable[Message]:
    if mature := _mature(game, query.player):
        yield Message(
            f"You have {count(len(mature), 'mature Bond')}, for {bank.directions(game)}, or a Store.",
            buttons=(redeem.button("Redeem"),),
        )
