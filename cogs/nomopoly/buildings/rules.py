"""Defines the kinds of building, and finds, creates and removes buildings."""

from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from itertools import count
from typing import Any

from bot.api import (
    Arg,
    Fact,
    Game,
    Mechanic,
    Option,
    Order,
    Query,
    Refusal,
    Scope,
    Strict,
    echo,
    escape,
    fold,
    look_up,
    who,
    whole,
)
from bot.api.effects import SOURCES, Defined, read_name, standing_effects
from cogs.core.holdings import things
from cogs.core.holdings.defining import ABOLISHED
from cogs.core.holdings.trades import Bundle, read_bundle
from cogs.nomopoly.board import pawns, purse, squares
from cogs.nomopoly.board.acts import acting
from cogs.nomopoly.board.rules import scrap, tidies, tidy
from models import Holding, Player, Setting, Switch, Thing
from models.nomopoly import Building, Pawn, Square

buildings = Mechanic.load(__name__)
building_rule, keys = buildings.rules["building"], buildings.rules["keys"]

OWN = building_rule.blueprint(
    "building",
    handler="when a player lands here",
    variables={"player": "player", "owner": "player"},
    fields={
        "cost": Arg("What building one costs", read_bundle),
        "demolition": Arg("What demolishing one costs", read_bundle),
        "capacity": whole("How many items it holds"),
    },
    suggestions={
        "cost": ("$100", "$250", "$500", "$1000", "$250 and 1 Log", "$500 and 3 Logs"),
        "demolition": ("$50", "$100", "$250", "$500"),
        "capacity": ("1", "3", "5", "10"),
    },
)


class Plan(Strict):
    """This is an entry of a mechanic's `buildings` catalogue. Its key names its rule, and starts its settings' keys."""

    name: str
    about: str
    letters: str = ""
    glyph: str = "building"
    #: Whether it can share a square with another building, and be built without using the turn's allowance.
    aside: bool = False


@dataclass(frozen=True, eq=False)
class BuildingKind:
    """This is a kind of building as one game has it, with costs from the settings or from a players' rule."""

    key: str
    plan: Plan
    #: What building one costs, or None if players can't build one.
    cost: Bundle | None
    #: Another price that may be paid in place of `cost`.
    alternative: Bundle | None
    demolition: Bundle
    capacity: int
    rent: int = 0
    #: The definition, if the kind comes from a rule that players wrote.
    defined: Defined | None = None


@dataclass(frozen=True)
class Built(Fact):
    """A building has been put up."""

    building: Building


@dataclass(frozen=True)
class ChangedHands(Fact):
    """A building has a new owner."""

    building: Building


@dataclass(frozen=True)
class OtherOwners(Query[str]):
    """Asks for the name of a building's owner that is not a player, such as a gang."""

    owner_id: int


def _from_settings(game: Game, key: str, plan: Plan) -> BuildingKind:
    def figure(part: str) -> int:
        return game.settings.whole(f"{key}.{part}") if f"{key}.{part}" in game.library.settings else 0

    def bundle(**parts: str) -> Bundle:
        """Return a cost from the settings, leaving out any material that is not in play."""
        found = ((things.find(game, thing), figure(part)) for thing, part in parts.items())
        return {thing: Fraction(amount) for thing, amount in found if thing and amount}

    cost = bundle(money="cost", log="logs") if f"{key}.cost" in game.library.settings else None
    return BuildingKind(
        key, plan, cost, bundle(star="stars") or None, bundle(money="demolition"), figure("capacity"), figure("rent")
    )


def _gather_kinds(game: Game) -> dict[str, BuildingKind]:
    plans = game.library.catalogue("buildings", Plan)
    found = {
        key: _from_settings(game, key, plan)
        for key, plan in plans.items()
        if game.library.listers["buildings"][key].rules[key].in_force(game)
    }
    law = standing_effects(game)
    for own in (each for each in law.defined if each.blueprint is OWN and law.runs(each.rule)):
        # A players' kind with a built-in kind's name replaces it, even for the buildings that already stand.
        key = next((key for key, plan in plans.items() if fold(plan.name) == fold(own.name)), own.key)
        letters = "".join(word[0] for word in own.name.split())[:2].upper() if " " in own.name else own.name[:2]
        plan = plans.get(key, Plan(name=own.name, about="", letters=letters))
        fields: dict[str, Any] = {"cost": {}, "demolition": {}, "capacity": 0} | own.fields
        plan = plan.model_copy(update={"about": own.about or f"see rule {own.rule.shown}"})
        found[key] = BuildingKind(
            key, plan, fields["cost"], None, fields["demolition"], max(fields["capacity"], 0), defined=own
        )
    return found


def kinds(game: Game) -> dict[str, BuildingKind]:
    """Return the kinds of building that are in force, by key."""
    return game.state.memo("kinds of building", (*SOURCES, Setting), lambda: _gather_kinds(game))


def kind_of(game: Game, building: Building) -> BuildingKind:
    """Return the building's kind. If its rule is gone, the kind is disused: it does nothing and is free to remove."""
    if kind := kinds(game).get(building.kind):
        return kind
    plan = game.library.catalogue("buildings", Plan).get(building.kind)
    aside = plan is not None and plan.aside
    return BuildingKind("", Plan(name=building.kind_name, about="disused", letters="?", aside=aside), None, None, {}, 0)


def every(game: Game, key: str | None = None) -> list[Building]:
    """Return all buildings, oldest first. With `key`, return only those of that kind, if it is in force."""
    if not buildings.in_force(game) or (key and key not in kinds(game)):
        return []
    return [each for each in game.state.all(Building) if key in (None, each.kind)]


def on(game: Game, square: Square, key: str | None = None) -> list[Building]:
    """Return the buildings on a square, or only those of the kind `key`."""
    return [each for each in every(game, key) if each.square_id == square.id]


def occupant(game: Game, square: Square) -> Building | None:
    """Return the building that takes up the square, if any. A building whose plan is `aside` does not count."""
    return next((each for each in on(game, square) if not kind_of(game, each).plan.aside), None)


def square_of(game: Game, building: Building) -> Square:
    """Return the square that the building stands on."""
    return game.state.need(Square, building.square_id)


def owner_of(game: Game, building: Building) -> Player | None:
    """Return the player who owns the building, or None if its owner is not a player."""
    return game.state.get(Player, building.owner_id)


def whose(game: Game, building: Building) -> str:
    """Return the name of the building's owner as Markdown, whether that is a player or a gang."""
    owner = owner_of(game, building)
    return who(owner) if owner else next(iter(game.hooks.ask(OtherOwners(building.owner_id))), "nobody")


def label(building: Building) -> str:
    """Return the building's name as Markdown for mid-sentence, with its kind if the name doesn't show it."""
    named_for_its_kind = building.name.startswith(building.kind_name)
    return escape(building.name) if named_for_its_kind else f"the {escape(building.kind_name)} {echo(building.name)}"


def inmates(game: Game, building: Building) -> list[Pawn]:
    """Return the pieces that are inside the building."""
    inside = (pawn for pawn in game.state.all(Pawn) if pawn.inside_id == building.id)
    return [pawn for pawn in inside if pawns.KINDS[pawn.kind].scope.in_force(game)]


def room_in(game: Game, building: Building) -> int:
    """Return how many more items or pieces fit in the building."""
    stored = sum(row.amount for row in game.state.all(Holding) if row.owner_id == building.id)
    return max(int(kind_of(game, building).capacity - stored - len(inmates(game, building))), 0)


def key_to(building: Building) -> str:
    """Return the key of the thing that represents a Key to this building."""
    return f"key:{building.id}"


def within_reach(game: Game, player: Player | None, key: str | None = None) -> list[Building]:
    """Return the buildings within the player's reach, or those of the kind `key`, with their own square's first."""
    square = pawns.whereabouts(game, player) if player else None
    if square is None or (key and key not in kinds(game)):
        return []

    def gather() -> list[Building]:
        return [each for near in squares.reach(game, square) for each in on(game, near)]

    near = game.state.memo(("buildings near", square.id), (Building, Square, Switch), gather)
    return [each for each in near if key in (None, each.kind)]


def is_locked(game: Game, building: Building) -> bool:
    return building.locked and keys.in_force(game)


def is_available(game: Game, player: Player, building: Building) -> bool:
    open_to_them = (
        not is_locked(game, building)
        or building.owner_id == player.id
        or purse.number_of(game, player, key_to(building))
    )
    return bool(open_to_them and owner_of(game, building) and building in within_reach(game, player))


def available(game: Game, player: Player | None, key: str | None = None) -> list[Building]:
    """Return the buildings within reach that the player may use: owned by a player, and not locked against them."""
    return [each for each in within_reach(game, player, key) if player and is_available(game, player, each)]


def check_reach(game: Game, player: Player, building: Building, *, owned: bool = False) -> None:
    """Refuse unless the player is free to act and may use the building. With `owned`, they must also own it."""
    acting(game, player)
    if building not in within_reach(game, player):
        where = squares.name(square_of(game, building))
        raise building_rule.refusal(game, f"{echo(building.name)} is on {where}, out of your reach.")
    if owned and building.owner_id != player.id:
        raise Refusal(f"{echo(building.name)} belongs to {whose(game, building)}.")
    if owner_of(game, building) is None:
        raise building_rule.refusal(
            game, f"{echo(building.name)} belongs to {whose(game, building)}, and is closed to players."
        )
    if not is_available(game, player, building):
        raise building_rule.refusal(game, f"{echo(building.name)} is locked, and you have no Key to it.")


def _free_name(game: Game, kind: BuildingKind, wanted: str) -> str:
    taken = {fold(each.name) for each in game.state.all(Building)}
    if not wanted:
        return next(name for number in count(1) if fold(name := f"{kind.plan.name} {number}") not in taken)
    name = read_name(wanted)
    if fold(name) in taken or any(things.is_called(each, name) for each in game.state.all(Thing)):
        raise Refusal(f"Something is already called {echo(name)}. Choose another name.")
    if "and" in fold(name).split() or fold(name).startswith(("hint ", "key to ")):
        raise Refusal(f"{echo(name)} would be misread in a trade. Choose a name without “and”, “hint” or “key to”.")
    return name


def erect(game: Game, kind: BuildingKind, square: Square, owner: Player, name: str = "") -> Building:
    building = Building(
        name=_free_name(game, kind, name),
        kind=kind.key,
        kind_name=kind.plan.name,
        square_id=square.id,
        owner_id=owner.id,
    )
    game.hooks.report(Built(game.state.add(building)))
    game.count(f"build {kind.key}")
    return building


def void_keys(game: Game, building: Building) -> None:
    """Destroy every Key to the building."""
    if key := game.state.find(Thing, key_to(building)):
        for row in game.state.all(Holding):
            if row.thing_id == key.id:
                game.state.remove(row)
        # The ledger still refers to the thing, so it is taken out of play and not deleted.
        key.scope = ABOLISHED


def _remove(game: Game, building: Building) -> None:
    for pawn in game.state.all(Pawn):
        if pawn.inside_id == building.id:
            pawn.inside_id = None
    void_keys(game, building)
    scrap(game, building)


def raze(game: Game, building: Building, by: Scope, story: str) -> None:
    """Announce `story`, and remove the building with its contents and Keys. Pieces inside are put out on the square."""
    by.say(game, story)
    _remove(game, building)
    tidy(game)


def hand_over(game: Game, building: Building, owner_id: int) -> None:
    """Give the building to the player or gang with this row id."""
    building.owner_id = owner_id
    game.hooks.report(ChangedHands(building))


@tidies(buildings, Order.FIRST)
def clear_away_the_orphaned(game: Game) -> None:
    for building in game.state.all(Building):
        owner = owner_of(game, building)
        if squares.by_id(game, building.square_id) is None or (owner and owner.seat is None):
            buildings.narrate(game, f"Gone: {label(building)}, which belonged to {whose(game, building)}.")
            _remove(game, building)


def named(game: Game, typed: str) -> Building:
    """Return the building with this name or id, or refuse. Buttons pass the id, which can't be mistaken for a name."""
    found = next((each for each in every(game) if str(each.id) == typed), None)
    if typed.isdecimal() and found is None:
        raise Refusal("That building is gone. Name one as `/building list` does.")
    return found or look_up(typed, ((each.name, each) for each in every(game)), "building", by_word=True)


def as_options(game: Game, among: Iterable[Building]) -> list[Option]:
    """Return these buildings as suggestions for a `BUILDING` argument."""
    return [Option(each.name, f"{each.name} on {squares.name(square_of(game, each))}") for each in among]


BUILDING = Arg("Which building", named, lambda game, player: as_options(game, within_reach(game, player)))


@buildings.invariant
def every_building_stands_on_a_square(game: Game) -> Iterable[str]:
    for building in every(game):
        if squares.by_id(game, building.square_id) is None:
            yield f"{building.name} has no square"
    if len({fold(each.name) for each in every(game)}) != len(every(game)):
        yield "two buildings share a name"
