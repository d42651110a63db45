"""Lets players lock buildings, cut keys, store items, and trade and list buildings."""

from collections.abc import Iterable
from fractions import Fraction
from functools import partial
from typing import Annotated

from bot.api import Button, Caller, Game, Message, Option, Page, Refusal, count, echo, escape, paged, unescape, who
from cogs.core.holdings import rules as holdings
from cogs.core.holdings import things
from cogs.core.holdings.amounts import AMOUNT_OR_SHARE, Share, TypedAmount, out_of_holding, resolve
from cogs.core.holdings.assets import Asset, Assets
from cogs.core.holdings.rules import Cause
from cogs.core.holdings.things import THING, amount_of
from cogs.core.holdings.verbs import Named
from cogs.core.status.rules import AboutMe
from cogs.nomopoly.board import goods, pawns, purse, squares
from cogs.nomopoly.board.acts import choose, offers
from cogs.nomopoly.board.language import whole_number
from cogs.nomopoly.board.marks import Mark, Marks
from cogs.nomopoly.buildings import rules as estate
from cogs.nomopoly.buildings.rules import BUILDING, building_rule, buildings, keys
from cogs.nomopoly.buildings.works import MY_BUILDING, BuildingName
from models import Player, Thing
from models.nomopoly import Building, Square

storage = buildings.rules["storage"]


@keys.action("building.lock", "Lock a building of yours")
def lock(game: Game, player: Player, building: Annotated[Building, MY_BUILDING]) -> None:
    _turn_the_lock(game, player, building, locked=True)


@keys.action("building.unlock", "Unlock a building of yours")
def unlock(game: Game, player: Player, building: Annotated[Building, MY_BUILDING]) -> None:
    _turn_the_lock(game, player, building, locked=False)


def _turn_the_lock(game: Game, player: Player, building: Building, *, locked: bool) -> None:
    estate.check_reach(game, player, building, owned=True)
    if building.locked == locked:
        raise Refusal(f"{echo(building.name)} is already {'locked' if locked else 'unlocked'}.")
    building.locked = locked
    keys.narrate(game, f"{who(player)} {'locks' if locked else 'unlocks'} {estate.label(building)}.")


@keys.action("building.key", "Cut a Key to a building of yours", says="cuts a key [to {building}]")
def cut_a_key(game: Game, player: Player, building: Annotated[Building, MY_BUILDING]) -> None:
    estate.check_reach(game, player, building, owned=True)
    key = game.state.find(Thing, estate.key_to(building)) or game.state.add(
        Thing(
            key=estate.key_to(building),
            name=f"Key to {building.name}",
            plural=f"Keys to {building.name}",
            item=True,
            scope=keys.key,
            floor=Fraction(0),
        )
    )
    holdings.grant(game, player, key)
    keys.say(game, f"{who(player)} cuts a {things.name(key)}.")


def _storable(thing: Thing) -> bool:
    return thing.item and thing.tradeable and not thing.unique


def _mine_to_store(game: Game, player: Player | None) -> Iterable[Option]:
    names = {each.name for each in holdings.possessions(game, player) if _storable(each)} if player else set()
    return [option for option in goods.item_options(game, player) if option.value in names]


@storage.action("building.store", "Put an item in a building within reach", says="stores an item [in {building}]")
def store(
    game: Game,
    player: Player,
    building: Annotated[Building, BUILDING],
    item: Annotated[Thing | None, THING.but("What to store", options=_mine_to_store)] = None,
    amount: Annotated[TypedAmount, AMOUNT_OR_SHARE] = Fraction(1),
) -> None:
    estate.check_reach(game, player, building)
    if isinstance(amount, Share):
        amount = out_of_holding(game, amount, player, item) if item else Fraction(1)
    if (room := estate.room_in(game, building)) < amount:
        space = f"room for only {count(room, 'more item')}" if room else "no room"
        raise storage.refusal(game, f"{echo(building.name)} has {space}.")
    if item is None:
        raise choose("Store what?", store, "item", _mine_to_store(game, player), building=building.id)
    if not _storable(item):
        raise storage.refusal(game, f"{things.the(item, capital=True)} can't be stored.")
    holdings.transfer(game, item, amount, player, None, Cause.CHOICE, place=building)
    storage.narrate(game, f"{who(player)} stores {amount_of(item, amount)} in {estate.label(building)}.")


def _stored(game: Game, player: Player | None) -> Iterable[Option]:
    return [option for each in estate.available(game, player) for option in goods.item_options(game, each)]


@storage.action("building.take", "Take an item from a building within reach", says="takes an item from {building}")
def fetch(
    game: Game,
    player: Player,
    building: Annotated[Building, BUILDING],
    item: Annotated[Thing | None, THING.but("What to take", options=_stored)] = None,
    amount: Annotated[TypedAmount, AMOUNT_OR_SHARE] = Fraction(1),
) -> None:
    estate.check_reach(game, player, building)
    if item is None:
        raise choose("Take what?", fetch, "item", goods.item_options(game, building), building=building.id)
    amount = resolve(amount, item, holdings.held(game, building, item))
    holdings.transfer(game, item, amount, None, player, Cause.CHOICE, place=building)
    storage.narrate(game, f"{who(player)} takes {amount_of(item, amount)} from {estate.label(building)}.")


@offers(storage)
def offer_storage(game: Game, player: Player, _square: Square) -> Iterable[Button]:
    for each in estate.available(game, player):
        if estate.kind_of(game, each).capacity:
            yield store.button(f"Store in {each.name}…", building=each.id)
        if holdings.possessions(game, each):
            yield fetch.button(f"Take from {each.name}…", building=each.id)


@offers(keys)
def offer_locks(game: Game, player: Player, _square: Square) -> Iterable[Button]:
    for each in estate.within_reach(game, player):
        if each.owner_id == player.id and not estate.kind_of(game, each).plan.aside:
            yield (unlock if each.locked else lock).button(
                f"{'Unlock' if each.locked else 'Lock'} {each.name}", building=each.id
            )
            yield cut_a_key.button(f"Cut a Key to {each.name}", building=each.id)


@building_rule.answers(Assets)
def buildings_can_be_traded(game: Game, _query: Assets) -> Iterable[Asset]:
    def objection(giver: Player, taker: Player) -> str | None:
        return (
            goods.out_of_reach(game, giver, taker) if pawns.find(game, taker) else f"{who(taker)} can't own a building."
        )

    def hand_over(building: Building, _giver: Player, taker: Player) -> None:
        estate.hand_over(game, building, taker.id)

    for each in estate.every(game):
        if owner := estate.owner_of(game, each):
            yield Asset(f"building:{each.id}", each.name, (owner,), partial(hand_over, each), objection)


def describe(game: Game, building: Building) -> str:
    kind = estate.kind_of(game, building)
    details = [f"owned by {estate.whose(game, building)}", *(["locked"] if estate.is_locked(game, building) else [])]
    details += [f"rent {purse.dollars(kind.rent)}"] if kind.rent else ["disused"] if not kind.key else []
    inside = [
        *filter(None, [goods.contents(game, building)]),
        *(pawns.name(game, each) for each in estate.inmates(game, building)),
    ]
    details += [f"holding {', '.join(inside)}"] if inside else []
    words = estate.label(building)
    return f"{words[0].upper()}{words[1:]}, {', '.join(details)}"


@buildings.answers(Marks)
def show_the_buildings(game: Game, _query: Marks) -> Iterable[Mark]:
    for each in estate.every(game):
        plan = estate.kind_of(game, each).plan
        yield Mark(
            estate.square_of(game, each), plan.glyph, unescape(describe(game, each)), plan.letters, legend=plan.name
        )


def _built_and_buildable(game: Game) -> Iterable[str]:
    built = estate.every(game)
    for each in built:
        yield f"{squares.name(estate.square_of(game, each))}: {describe(game, each)}"
    if not built:
        yield "Nothing is built yet."
    yield "\n**What can be built**"
    for kind in estate.kinds(game).values():
        if kind.cost is not None:
            cost = " + ".join(amount_of(*each) for each in kind.cost.items()) or "free"
            yield f"{escape(kind.plan.name)}, {cost}: {escape(kind.plan.about)}"


@buildings.view("building.list", "List the buildings, and what each kind costs")
def list_them(game: Game, _caller: Caller, page: Page = 1) -> Message:
    return paged("Buildings", _built_and_buildable(game), page, list_them.pager(), counted=False)


@buildings.answers(AboutMe)
def my_buildings(game: Game, query: AboutMe) -> Iterable[str]:
    mine = [each for each in estate.every(game) if each.owner_id == query.player.id]
    if mine:
        yield (
            "You own "
            + ", ".join(f"{escape(each.name)} on {squares.name(estate.square_of(game, each))}" for each in mine)
            + "."
        )


@buildings.verb("put {amount} {thing} in {building}", 'put 2 Logs in "House 1"')
def decree_stock(game: Game, amount: Fraction, thing: Named, building: BuildingName) -> None:
    found = estate.named(game, building)
    if not _storable(thing) or amount > estate.room_in(game, found):
        raise Refusal(f"{echo(found.name)} can't hold that.")
    holdings.shift(game, thing, whole_number(amount, 1_000), None, found)
    buildings.narrate(game, f"Put in {estate.label(found)}: {amount_of(thing, amount)}.")


@buildings.verb("empty {building}", 'empty "House 1"')
def decree_empty(game: Game, building: BuildingName) -> None:
    found = estate.named(game, building)
    holdings.empty(game, found)
    buildings.narrate(game, f"Emptied: {estate.label(found)}.")
