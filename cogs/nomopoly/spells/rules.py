"""Gives players mana, lets them choose a Realm, and charges upkeep for continuous spells."""

from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from math import prod
from typing import Annotated

from bot.api import (
    Arg,
    AskFirst,
    Button,
    Fact,
    Game,
    Mechanic,
    Message,
    NeedsChoice,
    Openings,
    Option,
    Query,
    Refusal,
    Scope,
    Value,
    Windfalls,
    figure,
    listing,
    look_up,
    who,
)
from cogs.core.holdings import rules as holdings
from cogs.core.holdings import things
from cogs.core.status.rules import AboutMe, StatusLines
from cogs.core.todo.rules import Todo
from cogs.nomopoly.board import pawns, purse
from cogs.nomopoly.board.acts import Deed, acting, offers
from cogs.nomopoly.board.rules import Tidy, Timetable, tidies, world_timer
from models import Player
from models.nomopoly import Enchantment, Square

spells = Mechanic.load(__name__)
mana, casting, realms, barbarism = (spells.rules[name] for name in ("mana", "casting", "realms", "barbarism"))
hourly = world_timer(mana, "hourly", "Mana rises, and upkeep is paid", Timetable.MANA, every="mana.interval")
realm = realms.trait("realm", "text", "", lent=False, lasting=True)
TRAVEL, CREATION, DESTRUCTION, BARBARISM = CHOICES = ("Travel", "Creation", "Destruction", "Barbarism")
OMNISCIENCE = "Omniscience"
REALM = Arg(
    "A Realm of Study",
    lambda _, typed: look_up(typed, ((each, each) for each in CHOICES), "Realm"),
    lambda _game, _player: [Option(each, each) for each in CHOICES],
)


@dataclass(frozen=True)
class ManaBonuses(Query[Fraction]):
    """Asks for amounts to add to a player's regular gain of mana."""

    player: Player


@dataclass(frozen=True)
class ManaFactors(Query[Fraction]):
    """Asks for factors that multiply a player's regular gain of mana, after every bonus is added."""

    player: Player


@dataclass(frozen=True)
class ManaRose(Fact):
    """Every player has received their regular gain of mana, and has yet to pay upkeep."""


@dataclass(frozen=True)
class UpkeepPaid(Fact):
    """The upkeep of a running spell has been paid."""

    enchantment: Enchantment

    def is_stale(self, game: Game) -> bool:
        return game.state.get(Enchantment, self.enchantment.id) is None


def energy(amount: Fraction | int) -> str:
    """Return an amount of mana as players read it, such as "30 ME"."""
    return f"{figure(amount)} ME"


def realm_of(game: Game, player: Player) -> str:
    return realm.get(game, player) if realms.in_force(game) else ""


def hourly_gain(game: Game, player: Player) -> Fraction:
    gain = game.settings.number("mana.gain") + sum(game.hooks.ask(ManaBonuses(player)))
    return max(gain * prod(game.hooks.ask(ManaFactors(player))), Fraction(0))


def running(game: Game, spell: Scope | None = None, caster: Player | None = None) -> list[Enchantment]:
    """Return the continuous spells that are being kept up, optionally only those of one rule or one caster."""
    found = (each for each in game.state.all(Enchantment) if each.spell in game.law.in_force)
    return [
        each
        for each in found
        if (spell is None or each.spell == spell.key) and (caster is None or each.caster_id == caster.id)
    ]


def rule_of(game: Game, enchantment: Enchantment) -> Scope:
    return game.library.scopes[enchantment.spell]


def name_of(game: Game, enchantment: Enchantment) -> str:
    scope = rule_of(game, enchantment)
    return str(scope.mechanic.template.catalogue["spells"][scope.name]["name"])


def caster_of(game: Game, enchantment: Enchantment) -> Player:
    return game.state.need(Player, enchantment.caster_id)


def upkeep_of(game: Game, enchantment: Enchantment) -> Fraction:
    return game.settings.number(f"{rule_of(game, enchantment).name}.upkeep")


def net_gain(game: Game, player: Player) -> Fraction:
    return hourly_gain(game, player) - sum(upkeep_of(game, each) for each in running(game, caster=player))


def end(game: Game, enchantment: Enchantment, why: str) -> None:
    """End a running spell, and announce `why`."""
    rule_of(game, enchantment).say(
        game, f"{who(caster_of(game, enchantment))}'s {name_of(game, enchantment)} ends: {why}."
    )
    game.state.remove(enchantment)
    # Whatever the spell held back may now happen.
    game.hooks.defer(Tidy())


def _pay_upkeep(game: Game, player: Player) -> None:
    """Charge the upkeep of the player's spells, first ending the costliest until they can afford the rest."""
    while kept_up := running(game, caster=player):
        costs = {each: upkeep_of(game, each) for each in kept_up}
        if sum(costs.values()) <= purse.number_of(game, player, "mana"):
            purse.gain(game, player, "mana", -sum(costs.values(), Fraction(0)))
            for each in kept_up:
                game.hooks.report(UpkeepPaid(each))
            return
        dearest = [each for each in kept_up if costs[each] == max(costs.values())]
        end(game, game.dice.pick(dearest, "upkeep"), "there is no mana for its upkeep")


@hourly.fires
def pass_an_hour(game: Game, _subject: int) -> None:
    playing = pawns.contestants(game)
    for player in playing:
        purse.gain(game, player, "mana", hourly_gain(game, player))
    game.hooks.report(ManaRose())
    game.hooks.settle()
    for player in playing if running(game) else ():
        _pay_upkeep(game, player)


@barbarism.on(ManaRose)
def become_omniscient(game: Game, _rose: ManaRose) -> None:
    for player in pawns.contestants(game):
        if realm_of(game, player) == BARBARISM and purse.number_of(game, player, "mana") > game.settings.number(
            "barbarism.omniscience"
        ):
            realm.set(game, player, OMNISCIENCE)
            barbarism.say(game, f"✨ {who(player)} attains Omniscience.")


@barbarism.answers(ManaBonuses)
def mana_bonus_by_realm(game: Game, query: ManaBonuses) -> Iterable[Fraction]:
    if (studied := realm_of(game, query.player)) == BARBARISM:
        yield game.settings.number("barbarism.bonus")
    elif studied == OMNISCIENCE:
        yield -game.settings.number("barbarism.omniscience_cost")


@tidies(spells)
def end_the_spells_of_the_absent(game: Game) -> None:
    for each in game.state.all(Enchantment):
        rule = game.law.rule_for(rule_of(game, each))
        if caster_of(game, each).seat is None or (rule and rule.repealed):
            game.state.remove(each)


@realms.action("realm", "Choose your Realm of Study", says="chooses a realm [{name}]")
def choose_a_realm(game: Game, player: Player, name: Annotated[str, REALM], ask: AskFirst = False) -> None:
    acting(game, player, Deed.ANYWHERE)
    if chosen := realm.get(game, player):
        raise realms.refusal(game, f"Your Realm is {chosen}. The spell Changing Mindset gives another.")
    if ask:
        raise NeedsChoice(_what_studying_means(game, name), choose_a_realm.button(f"Take up {name}", "good", name=name))
    realm.set(game, player, name)
    realms.narrate(game, f"{who(player)} takes up {name}.")


def _what_studying_means(game: Game, name: str) -> str:
    allows = f"{name} allows its own spells and those of no Realm, but not another Realm's: see `/spell list`."
    if name == BARBARISM and barbarism.in_force(game):
        bonus = energy(game.settings.number("barbarism.bonus"))
        allows = f"A Barbarian gains {bonus} more each time, and casts nothing but the Spell of Return."
    way_out = "You won't be able to cast your way out of it."
    if spells.rules["mindset"].in_force(game) and name != BARBARISM:
        way_out = f"Changing it takes the spell Changing Mindset, for {game.settings.text('mindset.cost')}."
    return f"{allows} You choose once. {way_out}"


def _realm_buttons() -> tuple[Button, ...]:
    return tuple(choose_a_realm.button(f"Study {each}…", name=each, ask=True) for each in CHOICES)


@realms.answers(Openings)
def offer_the_realms(game: Game, query: Openings) -> Iterable[Button]:
    return () if realm.get(game, query.player) else _realm_buttons()


@realms.answers(Todo)
def ask_for_a_realm(game: Game, query: Todo) -> Iterable[Message]:
    if not realm.get(game, query.player) and pawns.whereabouts(game, query.player):
        text = (
            "Choose your Realm of Study. The first three each allow their own spells, which `/spell list` "
            "shows. Barbarism gives more mana and next to no spells."
        )
        yield Message(text, buttons=_realm_buttons())


@barbarism.action("spell.sacrifice", "As a Barbarian, destroy a Star for mana", says="sacrifices a star")
def sacrifice(game: Game, player: Player) -> None:
    acting(game, player, Deed.USING)
    if realm_of(game, player) != BARBARISM:
        raise barbarism.refusal(game, "Only a Barbarian can do that.")
    holdings.charge(game, player, things.need(game, "star"), 1, "That")
    purse.gain(game, player, "mana", game.settings.number("barbarism.star"))
    barbarism.say(game, f"{who(player)} destroys a Star, for {energy(game.settings.number('barbarism.star'))}.")


@offers(barbarism)
def offer_a_sacrifice(game: Game, player: Player, _square: Square) -> Iterable[Button]:
    if realm_of(game, player) == BARBARISM and purse.number_of(game, player, "star"):
        yield sacrifice.button(f"Destroy a Star for {energy(game.settings.number('barbarism.star'))}")


def _own_running_spells(game: Game, player: Player | None) -> list[Option]:
    return [Option(name_of(game, each), name_of(game, each)) for each in running(game, caster=player)] if player else []


@casting.action("spell.cancel", "End a continuous spell of yours")
def cancel(
    game: Game, player: Player, spell: Annotated[str, Arg("Which", lambda _, typed: typed, _own_running_spells)]
) -> None:
    mine = [(name_of(game, each), each) for each in running(game, caster=player)]
    if not mine:
        raise Refusal("You have no spell running.")
    end(game, look_up(spell, mine, "spell of yours", by_word=True), "it is cancelled")


@casting.answers(Openings)
def offer_to_cancel(game: Game, query: Openings) -> Iterable[Button]:
    return [cancel.button(f"Cancel {name}", spell=name) for name, _ in _own_running_spells(game, query.player)]


@spells.answers(AboutMe)
def my_magic(game: Game, query: AboutMe) -> Iterable[str]:
    kept_up = [
        f"{name_of(game, each)} ({energy(upkeep_of(game, each))})" for each in running(game, caster=query.player)
    ]
    if studied := realm_of(game, query.player):
        yield f"Your Realm is {studied}."
    if kept_up:
        yield f"You keep up {listing(kept_up)}."


@spells.answers(StatusLines)
def list_what_runs(game: Game, _query: StatusLines) -> Iterable[str]:
    return [f"✨ {who(caster_of(game, each))} keeps up {name_of(game, each)}." for each in running(game)]


@realms.values("player")
def player_values(_game: Game) -> Iterable[Value]:
    def set_realm(game: Game, player: Player, typed: str) -> None:
        realm.set(
            game, player, look_up(typed, [*((each, each) for each in (*CHOICES, OMNISCIENCE)), ("none", "")], "Realm")
        )

    yield Value(("realm",), "text", lambda game, player: realm.get(game, player) or "none", set_realm)


@spells.answers(Windfalls)
def spell_windfalls(game: Game, query: Windfalls) -> Iterable[str]:
    name = f'"{query.player.name}"'
    yield from [f"{name} gains 900 mana"] * 20
    if things.find(game, "star"):
        yield from [f"{name} gains 1 Star"] * 4
    yield f'set {name}\'s realm to "none"'


@spells.invariant
def every_running_spell_has_a_caster(game: Game) -> Iterable[str]:
    kept_up = [(each.spell, each.caster_id) for each in running(game)]
    if len(set(kept_up)) != len(kept_up) or any(caster_of(game, each).seat is None for each in running(game)):
        yield "a spell runs twice, or for a player who has left"
