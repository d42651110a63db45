"""Lets twins threaten and vandalize buildings, and lets gangs take them over as Hideouts and Slums."""

from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from itertools import count as numbers

from bot.api import Attempt, Button, Fact, Game, Refusal, Windfalls, count, figure, fold, prompts, who
from cogs.core.holdings import rules as holdings
from cogs.nomopoly.board import pawns, purse, squares
from cogs.nomopoly.board.acts import Deed, acting, offers
from cogs.nomopoly.board.marks import Mark, Marks
from cogs.nomopoly.board.moving import Chain, Departed
from cogs.nomopoly.board.rules import Timetable, tidies, tidy, world_timer
from cogs.nomopoly.buildings import rules as estate
from cogs.nomopoly.buildings.rules import ChangedHands, buildings
from cogs.nomopoly.gangs import rules as mob
from cogs.nomopoly.gangs.fights import Disturbance, hideout_of, make_room
from cogs.nomopoly.gangs.rules import Quit, called, gangs
from models import Player, Prompt
from models.nomopoly import Building, Gang, Pawn, Square, Threat

threats, slum = gangs.rules["threats"], gangs.rules["slum"]
demand = threats.prompt("demand", "A Threat is carried out")
damage = threats.trait("vandalism", "number", Fraction(0), of="building")
income = world_timer(slum, "income", "A Slum earns its gang money", Timetable.SLUM)
income.subject = lambda game, building_id: game.state.need(Building, building_id).name
PAY = "Pay"


@dataclass(frozen=True)
class TakenOver(Fact):
    """A gang has taken over a building."""

    building: Building
    gang: Gang
    #: The twins that the takeover put out of the building.
    freed: tuple[Pawn, ...]


@dataclass(frozen=True)
class Threaten(Attempt):
    """A twin is about to demand money from a building's owner, on pain of vandalism."""

    twin: Pawn
    building: Building
    chain: Chain

    def perform(self, game: Game) -> None:
        owner, gang = estate.owner_of(game, self.building), mob.gang_of(game, self.twin)
        assert owner is not None
        assert gang is not None
        threat = game.state.add(Threat(twin_id=self.twin.id, building_id=self.building.id))
        where = squares.name(estate.square_of(game, self.building))
        question = (
            f"🔨 {pawns.title(game, self.twin)} threatens {who(owner)}'s "
            f"{estate.label(self.building).removeprefix('the ')} on {where}. "
            f"Pay {called(gang)} {purse.price(game, 'threats.price')}, or it will be vandalized."
        )
        game.count("threat")
        demand.ask(
            game,
            [owner],
            threats.cite(game, question),
            (PAY,),
            subject=threat,
            within=game.settings.duration("threats.period"),
        )


def threat_by(game: Game, twin: Pawn) -> Threat | None:
    return game.state.find(Threat, twin.id) if threats.in_force(game) else None


def _call_off(game: Game, threat: Threat) -> None:
    for prompt in demand.open(game, threat):
        prompts.withdraw(game, prompt)
    game.state.remove(threat)


@demand.answered
def pay_up(game: Game, prompt: Prompt, owner: Player, _choice: str) -> None:
    gang = mob.gang_of(game, game.state.need(Pawn, game.state.need(Threat, prompt.subject_id).twin_id))
    assert gang is not None
    acting(game, owner, Deed.ANYWHERE)
    purse.spend(game, owner, game.settings.whole("threats.price"), "Ending the Threat")
    threats.say(game, f"{who(owner)} pays {called(gang)} {purse.price(game, 'threats.price')}, and the Threat ends.")
    mob.earn(game, gang, game.settings.whole("threats.price"))


@demand.finished
def carry_out_the_threat(game: Game, prompt: Prompt) -> None:
    threat = game.state.need(Threat, prompt.subject_id)
    game.state.remove(threat)
    if prompt.asked and not prompt.answers and _still_stands(game, threat):
        vandalize(game, game.state.need(Pawn, threat.twin_id), game.state.need(Building, threat.building_id), Chain())


def _still_stands(game: Game, threat: Threat) -> bool:
    twin, building = game.state.get(Pawn, threat.twin_id), game.state.get(Building, threat.building_id)
    if twin is None or building is None or building not in estate.every(game) or not mob.TWIN.scope.in_force(game):
        return False
    return bool(estate.owner_of(game, building) and mob.gang_of(game, twin) and twin.square_id == building.square_id)


@threats.on(Departed)
@threats.on(Quit)
def cancel_with_the_twin(game: Game, change: Departed | Quit) -> None:
    twin = change.twin if isinstance(change, Quit) else change.pawn
    if threat := threat_by(game, twin):
        _call_off(game, threat)
        threats.say(game, f"The Threat by {pawns.name(game, twin)} is cancelled.")


@tidies(gangs)
def cancel_what_no_longer_stands(game: Game) -> None:
    for threat in game.state.all(Threat):
        if not (_still_stands(game, threat) and demand.open(game, threat)):
            _call_off(game, threat)


@threats.on(ChangedHands)
def threaten_the_new_owner(game: Game, change: ChangedHands) -> None:
    owner = estate.owner_of(game, change.building)
    for threat in game.state.all(Threat):
        for prompt in demand.open(game, threat) if owner and threat.building_id == change.building.id else ():
            assert owner is not None
            prompt.asked, prompt.question = [owner.id], f"{prompt.question} It is now {who(owner)}'s."
            prompts.show(game, prompt)


def vandalize(game: Game, twin: Pawn, building: Building, chain: Chain) -> None:
    """Add an act of vandalism to the building. With enough acts, the twin's gang takes it over."""
    gang, acts, square = mob.gang_of(game, twin), damage.get(game, building) + 1, estate.square_of(game, building)
    assert gang is not None
    damage.set(game, building, acts)
    game.count("vandalism")
    to_go = game.settings.whole("threats.takeover") - acts
    warning = f", which is {count(to_go, 'act')} from a takeover" if to_go > 0 else ""
    threats.say(
        game,
        f"🔨 {pawns.title(game, twin)} vandalizes {estate.whose(game, building)}'s "
        f"{estate.label(building).removeprefix('the ')} on {squares.name(square)}{warning}.",
    )
    if to_go <= 0:
        take_over(game, building, gang)
    game.hooks.report(Disturbance(square, chain))


def take_over(game: Game, building: Building, gang: Gang) -> None:
    """Give the building to the gang, as its Hideout if it has no other building, and otherwise as a Slum."""
    key = "slum" if mob.buildings_of(game, gang) else "hideout"
    story, freed = (
        f"🏴 {estate.whose(game, building)} loses {estate.label(building)} to {called(gang)}",
        estate.inmates(game, building),
    )
    for twin in freed:
        twin.inside_id = None
    estate.void_keys(game, building)
    damage.set(game, building, Fraction(0))
    building.kind, building.kind_name, building.locked = key, key.capitalize(), False
    taken = {fold(each.name) for each in estate.every(game)}
    building.name = next(name for number in numbers(1) if fold(name := f"{building.kind_name} {number}") not in taken)
    estate.hand_over(game, building, gang.id)
    home = hideout_of(game, gang)
    for thing in holdings.possessions(game, building) if home is not building else ():
        fitting = min(holdings.held(game, building, thing), Fraction(estate.room_in(game, home) if home else 0))
        holdings.shift(game, thing, fitting, building, home)
    make_room(game, building)
    threats.say(game, f"{story}. It is now {building.name}.")
    game.count("takeover")
    game.hooks.report(TakenOver(building, gang, tuple(freed)))
    tidy(game)


@tidies(slum)
def keep_slum_income_running(game: Game) -> None:
    for building in estate.every(game, "slum"):
        if not income.row(game, building):
            income.start(game, building, game.settings.duration("slum.interval"))


@income.fires
def earn_from_a_slum(game: Game, building_id: int) -> None:
    building = game.state.need(Building, building_id)
    gang = game.state.get(Gang, building.owner_id)
    if gang and building in estate.every(game, "slum"):
        income.start(game, building, game.settings.duration("slum.interval"))
        slum.narrate(game, f"{estate.label(building)} earns {called(gang)} {purse.price(game, 'slum.income')}.")
        mob.earn(game, gang, game.settings.whole("slum.income"))


@threats.action("gang.repair", "Pay to undo one act of vandalism on your square", says="repairs vandalism")
def repair(game: Game, player: Player) -> None:
    building = estate.occupant(game, acting(game, player))
    if building is None or damage.get(game, building) < 1:
        raise Refusal("Nothing on your square has been vandalized.")
    purse.spend(game, player, game.settings.whole("threats.repair"), "A repair")
    damage.set(game, building, damage.get(game, building) - 1)
    left = count(damage.get(game, building), "act")
    threats.say(
        game,
        f"{who(player)} repairs {estate.label(building)} for {purse.price(game, 'threats.repair')}, leaving "
        f"{left} of vandalism.",
    )


@offers(threats)
def offer_a_repair(game: Game, _player: Player, square: Square) -> Iterable[Button]:
    building = estate.occupant(game, square)
    return (
        [repair.button(f"Repair, {purse.price(game, 'threats.repair')}")]
        if building and damage.get(game, building)
        else []
    )


@threats.answers(Marks)
def show_the_damage(game: Game, _query: Marks) -> Iterable[Mark]:
    for building in estate.every(game):
        if acts := damage.get(game, building):
            yield Mark(
                estate.square_of(game, building), "vandalism", f"{count(acts, 'act')} of vandalism", figure(acts)
            )


@threats.answers(Windfalls)
def vandalism_windfalls(game: Game, _query: Windfalls) -> Iterable[str]:
    nearly = game.settings.whole("threats.takeover") - 1
    if buildings.in_force(game):
        yield (
            f"for each b in buildings where b's square's board = \"M\" and 1d4 = 1; set b's vandalism to {nearly}; end"
        )
