"""Defines what a spell is, works out its cost, and lets players cast it."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from fractions import Fraction
from math import ceil, prod
from typing import Annotated, Any

from bot.api import (
    ANY_PLAYER,
    Arg,
    Attempt,
    Button,
    Caller,
    Fact,
    Game,
    Message,
    Openings,
    Option,
    Page,
    Query,
    Refusal,
    Scope,
    Strict,
    echo,
    escape,
    fold,
    line,
    listing,
    look_up,
    paged,
    read_figure,
    span,
    unescape,
    who,
)
from bot.api.effects import Defined, standing_effects
from cogs.core.holdings import rules as holdings
from cogs.core.holdings import things
from cogs.core.holdings.amounts import Share, TypedAmount, resolve, share_named, spare
from cogs.core.holdings.rules import held
from cogs.core.holdings.things import amount_of
from cogs.core.holdings.trades import Bundle, read_bundle
from cogs.core.standing.own_actions import USUAL_LIMITS, carry_out
from cogs.nomopoly.board import pawns, purse
from cogs.nomopoly.board.acts import Act, Deed, check_no_target, choose
from cogs.nomopoly.spells import rules as magic
from cogs.nomopoly.spells.rules import BARBARISM, OMNISCIENCE, REALM, barbarism, casting, energy, realms, spells
from models import Player
from models.nomopoly import Enchantment, Square

#: Costs in mana are multiples of one over this. Finer amounts could add up to a fraction too large to store.
_FINEST = 10**12
#: The amounts of extra mana that get a button.
_EXTRAS = (0, 1, 10, 30, 100, 300)

OWN = casting.blueprint(
    "spell",
    handler="when cast",
    variables={"player": "player", "target": "player"},
    fields={"cost": Arg("What casting it costs", read_bundle), "realm": REALM.but("The Realm that it takes")},
    suggestions={"cost": [f"{each} mana" for each in (10, 25, 50, 75, 100, 200, 400)], "limit": USUAL_LIMITS},
)


class Entry(Strict):
    """This is an entry of a mechanic's `spells` catalogue. Its key names its rule, and starts its settings' keys."""

    name: str
    about: str
    realm: str = ""
    #: Whether the spell targets its caster.
    on_self: bool = False
    #: The keys of the rules and mechanics that must be in force for the spell to be available.
    needs: tuple[str, ...] = ()
    #: Whether the spell is cast from the Null Space, and only from there.
    from_null_space: bool = False


@dataclass(frozen=True)
class Casting:
    """This describes one casting to a spell's function: the caster, their square, the target and any extra mana."""

    caster: Player
    #: The caster's square, or None in the Null Space.
    place: Square | None
    target: Any = None
    extra: Fraction = Fraction(0)

    @property
    def square(self) -> Square:
        """The caster's square, for a spell that can't be cast from the Null Space."""
        assert self.place is not None
        return self.place


@dataclass(frozen=True, eq=False)
class Spell:
    """A spell joins a catalogue entry, or a players' definition, to the function that carries it out."""

    scope: Scope
    entry: Entry
    effect: Callable[[Game, Casting], None]
    target: Arg | None = None
    #: Returns why the player can't cast the spell now, whatever its target, or None if they can.
    requires: Callable[[Game, Casting], str | None] | None = None
    #: Returns mana to add to the spell's listed cost.
    surcharge: Callable[[Game, Casting], Fraction | int] | None = None
    takes_extra: bool = False
    defined: Defined | None = None

    def setting(self, game: Game, part: str) -> Fraction | None:
        """Return one of the spell's settings, such as "cost" or "upkeep", or None if it has no such setting."""
        key = f"{self.scope.name}.{part}"
        return game.settings.number(key) if self.defined is None and key in game.library.settings else None


@dataclass(frozen=True)
class Spells(Query[Spell]):
    """Asks for the built-in spells that are available. Use `spell` to add one."""


@dataclass(frozen=True)
class CostFactors(Query[Fraction]):
    """Asks for factors that multiply the mana that a player pays to cast a spell."""

    player: Player


@dataclass(frozen=True)
class Passes(Query[str]):
    """Asks for the key of an item that a player could give up to cast a spell that their Realm doesn't allow."""

    player: Player


@dataclass(frozen=True)
class Cast(Attempt):
    """A player is about to cast a spell."""

    caster: Player
    spell: Spell
    #: The player whom the spell targets, who may be its caster.
    upon: Player | None


@dataclass(frozen=True)
class WasCast(Fact):
    """A player has cast a spell."""

    caster: Player
    spell: Spell


Effect = Callable[[Game, Casting], None]


def spell(scope: Scope, **parts: Any) -> Callable[[Effect], Effect]:
    """Register the decorated function as the effect of a spell, which is listed in `spells` under its rule's name.

    The function receives the game and a `Casting`, after the cost is paid. `parts` are further fields of `Spell`, such
    as `target` and `requires`. A spell with an `upkeep` setting keeps running after it is cast.
    """
    entry = Entry.model_validate(scope.mechanic.template.catalogue["spells"][scope.name])

    def register(effect: Effect) -> Effect:
        made = Spell(scope, entry, effect, **parts)
        scope.answers(Spells)(lambda game, _: [made] if game.law.in_force.issuperset(entry.needs) else [])
        return effect

    return register


def _spell_from_definition(defined: Defined, replaced: Spell | None) -> Spell:
    def effect(game: Game, cast: Casting) -> None:
        # The cost has already been paid, as for any spell, so the effects are run with no cost.
        if carry_out(game, defined, "", {}, {"player": cast.caster, "target": cast.target}):
            for thing, amount in cost_of(game, made, cast).items():
                holdings.grant(game, cast.caster, thing, amount)
            casting.narrate(game, f"The spell fails, and {who(cast.caster)} gets its cost back.")

    entry = Entry(
        name=defined.name,
        about=defined.about or f"see rule {defined.rule.shown}",
        realm=defined.fields.get("realm", ""),
        on_self=not _has_a_target(defined),
        # Without this, rewriting the Spell of Return would leave no way out of the Null Space.
        from_null_space=replaced is not None and replaced.entry.from_null_space,
    )
    made = Spell(casting, entry, effect, ANY_PLAYER.but("On whom") if _has_a_target(defined) else None, defined=defined)
    return made


def _has_a_target(defined: Defined) -> bool:
    return any("the target" in words.lower() for words in defined.words)


def known(game: Game) -> list[Spell]:
    """Return every available spell. A spell that players wrote replaces a built-in spell of the same name."""
    law, built_in = standing_effects(game), {fold(each.entry.name): each for each in game.hooks.ask(Spells())}
    written = (each for each in law.defined if each.blueprint is OWN and law.runs(each.rule))
    own = [_spell_from_definition(each, built_in.pop(fold(each.name), None)) for each in written]
    return own + list(built_in.values())


def listed_cost(game: Game, which: Spell) -> Bundle:
    if which.defined:
        return dict(which.defined.fields.get("cost", {}))
    cost = {things.need(game, "mana"): which.setting(game, "cost") or Fraction(0)}
    return cost | ({things.need(game, "star"): stars} if (stars := which.setting(game, "stars")) else {})


def cost_of(game: Game, which: Spell, cast: Casting) -> Bundle:
    cost, mana = listed_cost(game, which), things.need(game, "mana")
    amount = max(cost.get(mana, 0) + (which.surcharge(game, cast) if which.surcharge else 0) + cast.extra, Fraction(0))
    amount *= prod(game.hooks.ask(CostFactors(cast.caster)))
    if which.entry.from_null_space and _is_barbarian(game, cast.caster):
        amount *= game.settings.number("barbarism.return_factor")
    return cost | {mana: amount if _FINEST % amount.denominator == 0 else Fraction(ceil(amount * _FINEST), _FINEST)}


def _price(cost: Bundle) -> str:
    return listing(amount_of(*each) for each in cost.items() if each[1]) or "nothing"


def _is_barbarian(game: Game, player: Player) -> bool:
    return barbarism.in_force(game) and magic.realm_of(game, player) == BARBARISM


def _outside_their_realm(game: Game, player: Player, which: Spell) -> str | None:
    if _is_barbarian(game, player):
        return (
            None
            if which.entry.from_null_space
            else barbarism.cite(game, "A Barbarian casts nothing but the Spell of Return.")
        )
    if (
        which.entry.realm
        and realms.in_force(game)
        and magic.realm_of(game, player) not in (which.entry.realm, OMNISCIENCE)
    ):
        return realms.cite(game, f"{escape(which.entry.name)} takes the Realm of {which.entry.realm}.")
    return None


def _shortfall(game: Game, which: Spell, cast: Casting) -> str | None:
    for thing, amount in cost_of(game, which, cast).items():
        if (has := held(game, cast.caster, thing)) < amount:
            rate = magic.net_gain(game, cast.caster) if thing.key == "mana" and magic.mana.in_force(game) else 0
            hours = ceil((amount - has) / rate) if rate > 0 else 0
            soon = f", enough in {span(game.settings.duration('mana.interval') * hours)}" if 0 < hours < 10_000 else ""
            return (
                f"{escape(which.entry.name)} costs {amount_of(thing, amount)}; you have "
                f"{things.balance(thing, has)}{soon}."
            )
    return None


def objection(game: Game, which: Spell, cast: Casting) -> str | None:
    """Return why the player can't cast the spell, or None if they can.

    The cost is checked before the spell's own requirement, which may reveal a secret of the square.
    """
    player, entry = cast.caster, which.entry
    if entry.from_null_space != (cast.place is None):
        return (
            f"{escape(entry.name)} is cast only from the Null Space."
            if cast.place
            else "In the Null Space, only the Spell of Return can be cast."
        )
    if which.setting(game, "upkeep") is not None and magic.running(game, which.scope, player):
        return casting.cite(game, f"You already keep up {entry.name}.")
    upon = cast.target if isinstance(cast.target, Player) else player if entry.on_self else None
    return (
        game.hooks.objection(Act(player, Deed.CASTING))
        or (None if game.hooks.ask(Passes(player)) else _outside_their_realm(game, player, which))
        or game.hooks.objection(Cast(player, which, upon))
        or _shortfall(game, which, cast)
        or (which.requires(game, cast) if which.requires else None)
    )


def _castable(game: Game, player: Player | None) -> Iterable[tuple[Spell, str]]:
    if player and pawns.find(game, player):
        cast = Casting(player, pawns.whereabouts(game, player))
        for each in known(game):
            if not objection(game, each, cast):
                yield each, unescape(_price(cost_of(game, each, cast))) + (" or more" if each.takes_extra else "")


def _spell_options(game: Game, player: Player | None) -> list[Option]:
    return [
        Option(each.entry.name, f"{each.entry.name}, {price}: {each.entry.about}")
        for each, price in _castable(game, player)
    ]


def named(game: Game, typed: str) -> Spell:
    return look_up(typed, ((each.entry.name, each) for each in known(game)), "spell", by_word=True)


def _target_options(game: Game, player: Player | None) -> Iterable[Option]:
    typed = game.filled_in.get("spell")
    target = named(game, str(typed)).target if typed else ANY_PLAYER
    return target.options(game, player) if target and target.options else ()


def _read_extra(_game: Game, typed: str) -> TypedAmount:
    if share := share_named(typed):
        return share
    amount = read_figure(typed)
    if amount < 0 or _FINEST % amount.denominator:
        raise Refusal(f"The extra mana must be a decimal, 0 or more; {echo(typed)} is not.")
    return amount


def _extra_mana(game: Game, spell: Spell, cast: Casting, extra: TypedAmount) -> Fraction:
    """Return the extra mana as a figure, where a share is of what the caster has left after the spell's own cost."""
    if not isinstance(extra, Share):
        return extra
    mana = things.need(game, "mana")
    plain, with_one = (cost_of(game, spell, replace(cast, extra=Fraction(each)))[mana] for each in (0, 1))
    return resolve(extra, mana, Fraction((spare(game, cast.caster, mana) - plain) // (with_one - plain or 1)))


def pay_for(game: Game, which: Spell, cast: Casting, aside: str = "") -> None:
    cost, player = cost_of(game, which, cast), cast.caster
    purse.charge_all(game, player, cost.items(), escape(which.entry.name))
    upon = f" on {who(cast.target)}" if isinstance(cast.target, Player) else ""
    story = f"✨ {who(player)} casts {escape(which.entry.name)}{upon}{aside}, for {_price(cost)}"
    which.scope.narrate(
        game, f"{story} (rule {which.defined.rule.shown})." if which.defined else which.scope.cite(game, story + ".")
    )
    game.count(f"cast {which.entry.name}")


@casting.action("cast", "Cast a spell")
def cast_a_spell(
    game: Game,
    player: Player,
    spell: Annotated[Spell, Arg("Which spell", named, _spell_options, explains=True)],
    target: Annotated[str, line("").but("On whom or what, if it needs a target", options=_target_options)] = "",
    extra: Annotated[TypedAmount | None, Arg("Extra mana to spend, on a spell such as Dispel", _read_extra)] = None,
) -> None:
    pawns.of(game, player)
    if target and not spell.target:
        check_no_target(game, player, target, escape(spell.entry.name))
    if extra and not spell.takes_extra:
        raise Refusal(f"{escape(spell.entry.name)} takes no extra mana.")
    aim = spell.target.read(game, target) if spell.target and target else None
    cast = Casting(player, pawns.whereabouts(game, player), aim, Fraction(0))
    cast = replace(cast, extra=_extra_mana(game, spell, cast, extra)) if extra else cast
    if reason := objection(game, spell, cast):
        raise Refusal(reason)
    if spell.target and aim is None:
        options = spell.target.options(game, player) if spell.target.options else ()
        raise choose(f"{spell.target.description}?", cast_a_spell, "target", options, spell=spell.entry.name)
    if spell.takes_extra and extra is None:
        affordable = (each for each in _EXTRAS if not _shortfall(game, spell, replace(cast, extra=Fraction(each))))
        amounts = [Option(str(each), energy(each) if each else "None") for each in affordable]
        raise choose("With how much extra mana?", cast_a_spell, "extra", amounts, spell=spell.entry.name, target=target)
    spent = game.hooks.ask(Passes(player))[:1] if _outside_their_realm(game, player, spell) else []
    for key in spent:
        purse.forfeit(game, player, key)
        game.count(f"use {key}")
    pay_for(game, spell, cast, "".join(f" from a {things.name(things.need(game, key))}" for key in spent))
    if spell.setting(game, "upkeep") is not None:
        game.state.add(Enchantment(spell=spell.scope.key, caster_id=player.id, square_id=cast.square.id))
    spell.effect(game, cast)
    game.hooks.report(WasCast(player, spell))


@casting.answers(Openings)
def offer_spells(game: Game, query: Openings) -> Iterable[Button]:
    for each, price in _castable(game, query.player):
        yield cast_a_spell.button(f"Cast {each.entry.name}, {price}", spell=each.entry.name)


@spells.view("spell.list", "List every spell, with its cost and Realm")
def list_them(game: Game, _caller: Caller, page: Page = 1) -> Message:
    def line_for(which: Spell) -> str:
        upkeep = which.setting(game, "upkeep")
        terms = [_price(listed_cost(game, which)) + (" (varies)" if which.surcharge or which.takes_extra else "")]
        terms += [f"upkeep {energy(upkeep)}"] if upkeep else []
        return (
            f"**{escape(which.entry.name)}**, {', '.join([*terms, *filter(None, [which.entry.realm])])}: "
            f"{escape(which.entry.about)}."
        )

    return paged("Spells", map(line_for, known(game)), page, list_them.pager())
