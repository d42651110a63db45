"""Lets effects define quantities and items, with their terms and prices, and abolish them."""

import re
from dataclasses import dataclass
from fractions import Fraction
from typing import Annotated, Any

from bot.api import (
    MAX_THINGS,
    Arg,
    Attempt,
    Fact,
    Game,
    LawChanged,
    Refusal,
    RepealedOrRestored,
    echo,
    fold,
    lawmaking,
    players,
    plural_of,
    singulars_of,
)
from bot.api.effects import already_defined, interventions, read_name, standing_effects, values
from cogs.core.holdings import market, things
from cogs.core.holdings.rules import held, holdings
from cogs.core.holdings.start_and_leave import fit_to_terms, hand_out_start
from cogs.core.holdings.terms import doubt_a_formula, read_terms, refuse_formulas, stated_terms, with_defaults
from cogs.core.holdings.things import ITEM, QUANTITY, THING
from cogs.core.holdings.trades import Bundle, read_bundle
from cogs.core.holdings.verbs import Named, check_not_secured
from models import Holding, Lot, Player, Rule, RuleVersion, Thing

#: An abolished thing has this scope, which is never in force. Holdings of it are kept, in case that is reversed.
ABOLISHED = "abolished"
_MOST_ALIASES = 10
NEW_NAME = Arg("Its name", lambda _, typed: read_name(typed))
#: This has the ids of all the rules that define a thing, with spaces between them, if there are several.
_DEFINERS = holdings.trait("defining_rules", "text", "", of=QUANTITY, lent=False)


@holdings.verb("abolish {thing}", "abolish karma", cost=500)
def abolish(game: Game, thing: Named) -> None:
    if thing.scope:
        raise Refusal(f"{things.the(thing, capital=True)} came with the game. Repeal its rule instead.")
    check_not_secured(game, thing)
    thing.scope, thing.rule_id = ABOLISHED, None
    game.say(f"{things.the(thing, capital=True)} leave the game.")
    game.hooks.report(LawChanged())


@holdings.verb(
    "{thing} is|are also called {name}",
    'points are also called "IP"',
    declares=True,
    cost=500,
    words=lambda _, thing, name: f"{echo(name)} is another name for {things.the(thing)}.",
)
def give_another_name(game: Game, thing: Named, name: Annotated[str, NEW_NAME]) -> None:
    if things.is_called(thing, name):
        return
    is_a_value = any(fold(name) in map(fold, value.names) for value in standing_effects(game).values("player"))
    if is_a_value or any(things.is_called(each, name) for each in game.state.all(Thing)):
        raise Refusal(f"{echo(name)} already means something else. Choose another name.")
    if len(thing.aliases) >= _MOST_ALIASES:
        raise Refusal(f"A quantity or an item can have at most {_MOST_ALIASES} other names.")
    check_not_secured(game, thing)
    thing.aliases = [*thing.aliases, name]
    game.say(f"{echo(name)} is now another name for {things.the(thing)}.")
    game.hooks.report(LawChanged())


def _has_just_dropped(game: Game, rule_id: int, thing: Thing) -> bool:
    """Return whether the proposal that is being applied has taken the thing's `item` block out of this rule."""
    rule, made = game.state.get(Rule, rule_id), game.citation.versions if game.citation else set()
    if rule is None or not thing.item or rule.version_id not in made:
        return False
    names = "|".join(map(re.escape, things.names(thing)))
    block = re.compile(rf'^item +["“]?({names})["”]? *(;|$)', re.IGNORECASE | re.MULTILINE)
    versions = game.state.query(game.state.select(RuleVersion).where(RuleVersion.rule_id == rule_id))
    before = max((each for each in versions if each.id not in made), key=lambda each: each.id, default=None)
    return bool(before and block.search(before.effects)) and not block.search(game.law.version(rule).effects)


def _define(game: Game, name: str, plural: str, *, item: bool) -> tuple[Thing, bool]:
    """Return the thing of this name, creating it or bringing it back into play if need be, and whether it is new.

    A thing that comes back counts as new, and whatever anyone had of it is gone, unless the same proposal repealed it.
    """
    spellings = {fold(name), fold(plural)}
    for each in game.state.all(Thing):
        # A thing that is out of play gives up an extra name that is wanted for another.
        if each.aliases and each.key.startswith("own:") and each not in things.in_play(game):
            each.aliases = [alias for alias in each.aliases if fold(alias) not in spellings]
    thing = next((each for each in game.state.all(Thing) if spellings & set(map(fold, things.names(each)))), None)
    rule = game.citation.rule if game.citation else None
    if thing is None:
        effects = standing_effects(game)
        for value in effects.values("player"):
            if spellings & set(map(fold, value.names)) and not value.gives_way:
                if other := effects.declared_by.get(value):
                    raise Refusal(already_defined(echo(name), other, rule))
                raise Refusal(f"{echo(name)} already means something else. Choose another name.")
        if sum(each.scope != ABOLISHED or each.key.startswith("own:") for each in game.state.all(Thing)) >= MAX_THINGS:
            raise Refusal(f"A game can have at most {MAX_THINGS} kinds of quantity and item.")
        # The prefix keeps this key from clashing with any catalogue's keys, in later releases too.
        thing = Thing(key=f"own:{fold(name)}", name=name, plural=plural, item=item, rule_id=rule.id if rule else None)
        return game.state.add(thing), True
    if thing.item != item:
        raise Refusal(f"{echo(name)} is already {'an item' if thing.item else 'a quantity'}. Choose another name.")
    if thing in things.in_play(game):
        check_not_secured(game, thing)
        if rule and thing.rule_id not in (None, rule.id):
            definers = [*_DEFINERS.get(game, thing).split(), str(thing.rule_id), str(rule.id)]
            kept = [each for each in definers if each == str(rule.id) or not _has_just_dropped(game, int(each), thing)]
            _DEFINERS.set(game, thing, " ".join(dict.fromkeys(kept)))
            if str(thing.rule_id) not in kept:
                thing.rule_id = rule.id
        scope = game.library.scopes.get(thing.scope or "")
        if rule and scope and (home := game.law.rule_for(scope)) and home is not rule:
            note = f"Rule {home.shown} already defines {things.the(thing)}, and no other rule's repeal affects that."
            game.scratch(lawmaking.Notes).lines.append(note)
        return thing, False
    _DEFINERS.set(game, thing, "")
    home = game.state.get(Rule, thing.rule_id or 0)
    thing.scope, thing.rule_id = None, rule.id if rule else None
    if home and game.citation and home.version_id in game.citation.versions:
        lawmaking.note_carrying_over(game)
        return thing, False
    left_over: list[Holding | Lot] = [*game.state.all(Holding), *game.state.all(Lot)]
    for row in left_over:
        if row.thing_id == thing.id:
            game.state.remove(row)
    return thing, True


@holdings.on(RepealedOrRestored)
def follow_the_defining_rules(game: Game, changed: RepealedOrRestored) -> None:
    """Keep a thing while any rule that defines it stands. As it comes back, equip those who joined meanwhile."""
    for thing in game.state.all(Thing):
        home = game.state.get(Rule, thing.rule_id or 0)
        if home is None:
            continue
        is_back = home is changed.rule and not home.repealed
        definers = (game.state.need(Rule, int(each)) for each in _DEFINERS.get(game, thing).split())
        if home.repealed and (heir := next(filter(game.law.stands, definers), None)):
            thing.rule_id, is_back = heir.id, changed.is_restored
        if is_back:
            versions = game.state.select(RuleVersion).where(RuleVersion.rule_id == home.id)
            # Ids come from one counter, so a player with a higher one came after the repeal.
            gone = max(each.id for each in game.state.query(versions) if each.event == "repealed")
            late = [each for each in players.seated(game) if each.id > gone and not held(game, each, thing)]
            hand_out_start(game, thing, late)


@holdings.verb(
    "each player has [a|an] {name} , never below {floor} , starting at {start}",
    "each player has luck, never below 0, starting at 3",
    declares=True,
    doubt=doubt_a_formula,
    cost=500,
    throws_dice=False,
)
@holdings.verb(
    "each player has [a|an] {name} [, starting at {start}] [, never below {floor}]",
    "each player has karma, starting at 10, never below 0",
    declares=True,
    doubt=doubt_a_formula,
    cost=500,
    throws_dice=False,
)
def define_quantity(
    game: Game, name: Annotated[str, NEW_NAME], start: Fraction | None = None, floor: Fraction | None = None
) -> None:
    """Give every player a quantity, and announce it. `name` is its plural, such as "coins".

    Defining it again in a game under way changes its terms, and changes a holding only to make it fit them.
    """
    stated = {"start": start, "floor": floor}
    _define_quantity(game, name, {term: value for term, value in stated.items() if value is not None})


@holdings.verb(
    "each player has [a|an] {name} [,] {terms}",
    "each player has might, starting at 3d6, never above 20, whole, untradable",
    declares=True,
    check=refuse_formulas,
    cost=500,
)
def define_quantity_with_terms(
    game: Game, name: Annotated[str, NEW_NAME], terms: Annotated[dict[str, str], Arg("Its terms", read_terms)]
) -> None:
    _define_quantity(game, name, stated_terms(game, terms))


@dataclass(frozen=True)
class DefineThing(Attempt, Fact):
    """Effects have made a quantity or an item, or changed its terms. Forbid this to have that undone."""

    thing: Thing


@interventions.forbiddable(holdings, "an item is defined", DefineThing, item=ITEM, rule="rule")
@holdings.event("an item is defined", DefineThing, item=ITEM, rule="rule")
def _item_defined(game: Game, attempt: DefineThing) -> dict[str, Any] | None:
    return (
        {"item": attempt.thing, "rule": game.state.get(Rule, attempt.thing.rule_id or 0)}
        if attempt.thing.item
        else None
    )


@interventions.forbiddable(holdings, "a quantity is defined", DefineThing, quantity=QUANTITY, rule="rule")
@holdings.event("a quantity is defined", DefineThing, quantity=QUANTITY, rule="rule")
def _quantity_defined(game: Game, attempt: DefineThing) -> dict[str, Any] | None:
    return (
        None
        if attempt.thing.item
        else {"quantity": attempt.thing, "rule": game.state.get(Rule, attempt.thing.rule_id or 0)}
    )


def _check_and_report(game: Game, thing: Thing) -> None:
    is_a_correction = game.citation is not None and game.citation.is_correction
    if not is_a_correction and (reason := game.hooks.objection(DefineThing(thing))):
        raise Refusal(reason)
    game.hooks.report(DefineThing(thing))


def _terms_of(thing: Thing) -> tuple[object, ...]:
    """Return all that a definition can change. One that is only repeated is not announced again."""
    amounts = thing.start, thing.rolled_start, thing.floor, thing.ceiling, thing.whole, thing.nearest
    return thing.name, thing.plural, thing.tradeable, amounts, thing.currency, thing.price, thing.resale, thing.prices


def _define_quantity(game: Game, name: str, stated: dict[str, Any]) -> None:
    thing, new = _define(game, stated.get("singular") or singulars_of(name)[0], name, item=False)
    was_tradable, was_whole = thing.tradeable, thing.whole
    before, terms = _terms_of(thing), with_defaults(game, thing, stated, new=new)
    if terms.singular:
        thing.name = terms.singular
    if terms.tradable is not None or thing.key.startswith("own:"):
        thing.tradeable = terms.tradable is not False
    thing.floor, thing.ceiling, thing.whole, thing.rolled_start = terms.floor, terms.ceiling, terms.whole, terms.roll
    thing.nearest = terms.nearest
    thing.start = things.fitted(thing, terms.start)
    if new or _terms_of(thing) != before:
        _check_and_report(game, thing)
    afresh = new or game.record.started_at is None
    kept = "" if afresh else " It is already in play, so only newcomers get the starting amount."
    if not afresh:
        kept += " It can now be given and traded." if thing.tradeable and not was_tradable else ""
        kept += " It can now be held in fractions." if was_whole and not thing.whole else ""
    if afresh or _terms_of(thing) != before:
        game.say(values.quantity_in_words(thing) + kept)
    if afresh:
        hand_out_start(game, thing, players.seated(game))
    for player in game.state.all(Player):
        fit_to_terms(game, player, thing)


@holdings.verb(
    "there is an|a item {name} [, costing {price} {currency}] [, selling for {resale}]",
    'there is an item "Cake", costing 3 points, selling for 2',
    declares=True,
    cost=500,
)
def define_item(
    game: Game,
    name: Annotated[str, NEW_NAME],
    price: Fraction | None = None,
    currency: Annotated[Thing | None, THING] = None,
    resale: Fraction | None = None,
) -> None:
    """Add a kind of item, or change its prices, and announce it. The bank sells it for `price` and pays `resale`."""
    if resale is not None and currency is None:
        raise Refusal("Say what it costs too, so that I know what it sells for.")
    if min(price or 0, resale or 0) < 0:
        raise Refusal("A price can't be negative.")
    costs, proceeds = ([{currency: each}] if currency and each is not None else [] for each in (price, resale))
    define_priced_item(game, name, costs, proceeds)


def read_prices(game: Game, typed: str) -> list[Bundle]:
    """Read an item's alternative prices, such as "3 points and 1 Log or 2 gems"."""
    if any(
        fold(name) in fold(typed)
        for each in things.in_play(game)
        for name in things.names(each)
        if " or " in fold(name)
    ):
        return [read_bundle(game, typed)]
    prices = [read_bundle(game, each) for each in re.split(r"\s+or\s+", typed, flags=re.IGNORECASE)]
    if not all(prices):
        raise Refusal("Write a price like `3 points`.")
    return prices


Prices = Annotated[list[Bundle] | None, Arg("Its prices", read_prices)]


@holdings.verb(
    "there is an|a item {name} [, plural {plural}] [, costing {costs}] [, selling for {proceeds}]",
    'there is an item "Tart", plural "Tarts", costing 3 points and 1 Cake or 9 points',
    declares=True,
    cost=500,
)
def define_priced_item(
    game: Game,
    name: Annotated[str, NEW_NAME],
    costs: Prices = None,
    proceeds: Prices = None,
    plural: Annotated[str, NEW_NAME] = "",
    *,
    tradable: bool | None = None,
    whole: bool = False,
) -> None:
    """Add or change a kind of item, and announce it. `costs` and `proceeds` list the alternative prices."""
    thing, new = _define(game, name, plural or plural_of(name), item=True)
    before = _terms_of(thing)
    if any(thing in price for price in (*(costs or ()), *(proceeds or ()))):
        raise Refusal("An item can't be bought with itself.")
    for price in (*(costs or ()), *(proceeds or ())):
        if split := next((each for each, due in price.items() if each.whole and due.denominator != 1), None):
            raise Refusal(f"Nobody could pay that, since {things.the(split)} can't be divided. Write a whole number.")
    if plural and not things.is_called(thing, name):
        raise Refusal(f"{echo(plural)} already means something else. Choose another plural.")
    if tradable is not None or thing.key.startswith("own:"):
        thing.tradeable = tradable is not False
    thing.floor, thing.plural, thing.whole = Fraction(0), plural or thing.plural, whole
    market.set_prices(thing, costs or [], proceeds or [])
    terms = [
        f", {words} {market.price_words(each)}"
        for words, each in (("costing", costs), ("selling for", proceeds))
        if each
    ]
    untradable = "" if thing.tradeable else ", not for /give or /trade"
    if new or _terms_of(thing) != before:
        _check_and_report(game, thing)
        game.say(f"There is an item, {things.name(thing)}{''.join(terms)}{', whole' * whole}{untradable}.")
    for player in game.state.all(Player) if whole else ():
        fit_to_terms(game, player, thing)
