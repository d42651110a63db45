"""Lets players make gifts, and trades that need both sides' consent."""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from fractions import Fraction
from random import Random
from typing import Annotated

from bot.api import (
    OTHER_PLAYER,
    Act,
    Arg,
    Attempt,
    Fact,
    Game,
    LawChanged,
    Option,
    Order,
    Refusal,
    channels,
    echo,
    figure,
    fold,
    listing,
    players,
    prompts,
    who,
)
from cogs.core.holdings import things
from cogs.core.holdings.amounts import AMOUNT_OR_SHARE, Share, TypedAmount, out_of_holding, read_typed_amount
from cogs.core.holdings.assets import Asset, Assets
from cogs.core.holdings.rules import Cause, Transfer, held, holdings, pay_in_full, pay_what_there_is, transfer
from cogs.core.holdings.things import amount_of
from cogs.core.roster.rules import Leaving
from models import Player, Prompt, Thing, Trade

#: A bundle gives an amount for each of several things.
Bundle = dict[Thing, Fraction]
#: A side is all that one player gives in a trade, which may include assets.
Side = dict[Thing | Asset, Fraction]
#: A side as it was typed may have shares in it, such as "half my points".
TypedSide = list[tuple[Thing | Asset, TypedAmount]]
ACCEPT, DECLINE = "Accept", "Decline"
_SEPARATOR = re.compile(r"\s*(?:,(?!\d{3})|;|\s\+\s|\band\b)\s*", re.IGNORECASE)

trading = holdings.rules["trading"]
offer = holdings.prompt("offer", "An offer to trade lapses")


@dataclass(frozen=True)
class Swap(Attempt):
    """Two players are about to exchange what they agreed. A gift is no swap."""

    offerer: Player
    partner: Player


@dataclass(frozen=True)
class Deal:
    """A deal is a gift or a trade, with all that moves in it."""

    offerer: Player
    partner: Player
    gives: Side
    gets: Side = field(default_factory=dict)

    def act(self, game: Game) -> Act:
        if self.gets or len(self.gives) != 1:
            sides = {"give": list(self.gives.items()), "get": list(self.gets.items())}
            return trade.act(game, self.offerer, player=self.partner, **sides)
        [(item, amount)] = self.gives.items()
        return give.act(game, self.offerer, player=self.partner, item=item, amount=amount)

    def wholes(self, game: Game) -> list[Attempt]:
        """Return the attempts by which rules know the deal as a whole."""
        return [self.act(game), Swap(self.offerer, self.partner)] if self.gets else [self.act(game)]

    def parts(self, game: Game) -> list[Attempt]:
        """Return an attempt for each thing that moves. The whole act stands in for one that rules can't name."""
        cause = Cause.TRADE if self.gets else Cause.GIFT
        return [
            Transfer(what, amount, *way, cause)
            if isinstance(what, Thing)
            else (what.attempt(*way) if what.attempt else self.act(game))
            for side, way in ((self.gives, (self.offerer, self.partner)), (self.gets, (self.partner, self.offerer)))
            for what, amount in side.items()
        ]


class DealsUnderWay(list[Deal]):
    """This scratch value holds the deal that is being offered or carried out, so that its parts can be traced to it."""


@contextmanager
def _dealing(game: Game, deal: Deal) -> Iterator[None]:
    game.scratch(DealsUnderWay).append(deal)
    try:
        yield
    finally:
        game.scratch(DealsUnderWay).pop()


@dataclass(frozen=True)
class Swapped(Fact):
    """Two players have exchanged what they agreed."""

    offerer: Player
    partner: Player


def _split_list(typed: str, names: Iterable[str] = ()) -> list[str]:
    """Split a typed list at commas, semicolons, plus signs and "and", but not in 1,000 or in one of `names`."""
    joined = (rf"(?<!\w){re.escape(name)}(?!\w)" for name in names if _SEPARATOR.search(name))
    whole = [found.span() for pattern in joined for found in re.finditer(pattern, typed, re.IGNORECASE)]
    cuts = [cut for cut in _SEPARATOR.finditer(typed) if not any(start <= cut.start() < end for start, end in whole)]
    starts, ends = [0, *(cut.end() for cut in cuts)], [*(cut.start() for cut in cuts), len(typed)]
    return [typed[start:end] for start, end in zip(starts, ends, strict=True) if start < end]


def _read_part(game: Game, part: str) -> tuple[Thing, str]:
    """Return the thing that one part of a list names, and its amount as typed."""
    part = re.sub(r"^\$([\d.,/]+[kK]?)$", r"\1 $", part)
    if any(things.is_called(thing, part) for thing in things.in_play(game)):
        return things.named(game, part), "1"
    if re.fullmatch(r"[-+\d.,/]+k?|half|all", part, re.IGNORECASE):
        raise Refusal(f"{echo(part)} of what? Put a quantity or an item after the number.")
    counted = re.fullmatch(
        r"([-+\d.,/]+(?:k\b)?|(?:half|all)\b)\s*(?:of\s+)?(?:(?:my|your|their)\s+)?(.+)",
        part,
        re.DOTALL | re.IGNORECASE,
    )
    return (things.named(game, counted[2]), counted[1]) if counted else (things.named(game, part), "1")


def read_bundle(game: Game, typed: str) -> Bundle:
    """Return the amount of each thing in a typed list, such as "3 quatloos, 2 bouncy balls and the Red Hat"."""
    bundle: Bundle = {}
    names = [name for thing in things.in_play(game) for name in things.names(thing)]
    for thing, amount in (_read_part(game, part) for part in _split_list(typed, names)):
        bundle[thing] = bundle.get(thing, 0) + things.read_amount(game, amount)
    return bundle


def _asset(game: Game, typed: str) -> Asset | None:
    """Return the asset of this name, or None. Refuse a name such as "Ship" that lacks only an asset's number."""
    assets = game.hooks.ask(Assets())
    if found := next((each for each in assets if fold(typed) in map(fold, (each.name, *each.aliases[:1]))), None):
        return found
    alike = (each for each in assets if re.sub(r" \d+$", "", fold((*each.aliases, each.name)[0])) == fold(typed))
    if (numbered := next(alike, None)) and not things.exactly_named(game, typed):
        raise Refusal(f"Say which, as in {echo(numbered.name)}.")
    called = [each for each in assets if fold(typed) in map(fold, each.aliases[1:])]
    # A name that a player chose, such as "3 gems", never stands in for a quantity or an item.
    with suppress(Refusal):
        if not called or _read_part(game, typed):
            return None
    if called[1:]:
        raise Refusal(f"Several are called {echo(typed)}. Say which, as in {echo(called[0].name)}.")
    return called[0]


def _read_side(game: Game, typed: str) -> TypedSide:
    names = [name for thing in things.in_play(game) for name in things.names(thing)]
    with suppress(Refusal):
        return _read_parts(game, _split_list(typed, names))
    # A name that a player chose is tried last, so that none can change what a plain list means.
    names += [name for asset in game.hooks.ask(Assets()) for name in (asset.name, *asset.aliases)]
    return _read_parts(game, _split_list(typed, names))


def _read_parts(game: Game, parts: list[str]) -> TypedSide:
    assets: dict[str, Asset] = {}
    side: TypedSide = []
    for part in parts:
        if asset := _asset(game, part):
            assets[asset.key] = asset
        else:
            thing, amount = _read_part(game, part)
            side.append((thing, read_typed_amount(game, amount)))
    return [*((asset, Fraction(1)) for asset in assets.values()), *side]


def resolve_side(game: Game, giver: Player, typed: TypedSide) -> Side:
    side: Side = {}
    for what, amount in typed:
        if isinstance(what, Thing):
            side[what] = side.get(what, 0) + out_of_holding(game, amount, giver, what)
        elif amount is Share.HALF:
            raise Refusal(f"{echo(what.name)} can't be divided.")
        else:
            side[what] = Fraction(1) if isinstance(amount, Share) else amount
    return side


def _giveable(game: Game, player: Player | None) -> Iterable[Option]:
    for thing in things.in_play(game):
        if player and thing.tradeable and (amount := held(game, player, thing)) > 0:
            yield Option(things.names(thing)[0], f"{things.names(thing)[0]} (you have {figure(amount)})")
    yield from (Option(asset.name, asset.name) for asset in game.hooks.ask(Assets()) if player in asset.owners)


def _describe(side: Side) -> str:
    each = (echo(what.name) if isinstance(what, Asset) else amount_of(what, amount) for what, amount in side.items())
    return listing(each) or "nothing"


def _dump_side(bundle: Side) -> dict[str, str]:
    return {thing.key: str(amount) for thing, amount in bundle.items()}


def _find(game: Game, key: str) -> Thing | Asset | None:
    return things.find(game, key) or next((asset for asset in game.hooks.ask(Assets()) if asset.key == key), None)


def _load_side(game: Game, stored: dict[str, str]) -> Side:
    side = {what: Fraction(amount) for key, amount in stored.items() if (what := _find(game, key))}
    if len(side) < len(stored):
        raise Refusal("Something in that offer no longer exists, so it can only be declined.")
    return side


def _check_side(game: Game, giver: Player, taker: Player, side: Side, other: Side) -> None:
    """Refuse unless the giver may trade all of `side` to the taker in return for `other`."""
    returned = tuple(each for each in other if isinstance(each, Thing))
    for what, amount in side.items():
        if isinstance(what, Thing):
            reason = game.hooks.objection(Transfer(what, amount, giver, taker, Cause.TRADE, in_exchange=returned))
        elif giver not in what.owners or amount != 1:
            reason = f"{who(giver)} does not have {echo(what.name)}" + (" more than once." if amount != 1 else ".")
        else:
            reason = what.objection(giver, taker)
        if reason:
            raise Refusal(reason)


def _hand_over(game: Game, giver: Player, taker: Player, side: Side, other: Side, mark: tuple[int, int]) -> None:
    """Move one side of a trade. Nothing is refused once a die has been thrown or a secret read since `mark`."""
    returned = tuple(each for each in other if isinstance(each, Thing))
    for what, amount in side.items():
        if not isinstance(what, Thing):
            try:
                _check_side(game, giver, taker, {what: amount}, {})
                what.hand_over(giver, taker)
            except Refusal as refusal:
                if not game.has_revealed(mark):
                    raise
                game.say(str(refusal))
        elif game.has_revealed(mark):
            pay_what_there_is(game, Transfer(what, amount, giver, taker, Cause.TRADE, in_exchange=returned))
        else:
            pay_in_full(game, what, amount, giver, taker, Cause.TRADE, in_exchange=returned)


def allows_trading(game: Game) -> bool:
    is_repealed = game.law.rule_for(trading) and not trading.in_force(game)
    return not is_repealed and any([*(each.tradeable for each in things.in_play(game)), *game.hooks.ask(Assets())])


def _check_allowed(game: Game, giver: Player, taker: Player) -> None:
    # A game that never had the trading rule allows trading. A game that has repealed the rule does not.
    if game.law.rule_for(trading):
        trading.require(game)
    if giver is taker:
        raise Refusal("Name someone other than yourself.")


@holdings.action("give", "Give something to another player", weight=1, says="gives [{amount}] [{item}] [to {player}]")
def give(
    game: Game,
    giver: Player,
    player: Annotated[Player, OTHER_PLAYER.but("Who gets it")],
    item: Annotated[
        Thing | Asset,
        Arg("What to give", lambda game, typed: _asset(game, typed) or things.named(game, typed), _giveable),
    ],
    amount: Annotated[TypedAmount, AMOUNT_OR_SHARE] = Fraction(1),
) -> str:
    _check_allowed(game, giver, player)
    gift = resolve_side(game, giver, [(item, amount)])
    if game.settings.flag("trading.gifts_need_consent") and player.human:
        return _make_offer(game, giver, player, gift, {})
    if isinstance(item, Asset):
        with _dealing(game, Deal(giver, player, gift)):
            _hand_over(game, giver, player, gift, {}, game.reveal_mark())
    elif transfer(game, item, gift[item], giver, player, Cause.GIFT):
        return f"A rule stepped in. You have {things.counted(item, held(game, giver, item))}."
    game.say(f"{who(giver)} gives {_describe(gift)} to {who(player)}.")
    return f"You gave {_describe(gift)} to {who(player)}."


@holdings.action("trade", "Offer another player a swap", weight=1, says="offers a trade")
def trade(
    game: Game,
    offerer: Player,
    player: Annotated[Player, OTHER_PLAYER.but("Who to trade with")],
    give: Annotated[TypedSide, Arg("What you give, such as: 3 points and 2 Cakes", _read_side)],
    get: Annotated[TypedSide, Arg("What you get in return", _read_side)],
) -> str:
    _check_allowed(game, offerer, player)
    if not player.human:
        raise Refusal(f"{who(player)} is a virtual player, and can't agree to a trade.")
    return _make_offer(game, offerer, player, resolve_side(game, offerer, give), resolve_side(game, player, get))


@trade.sample
def _random_trade(game: Game, offerer: Player, random: Random) -> dict[str, str] | None:
    partner = random.choice(players.seated(game))
    mine, theirs = list(_giveable(game, offerer)), list(_giveable(game, partner))
    if not (mine and theirs):
        return None
    return {"player": partner.name, "give": random.choice(mine).value, "get": random.choice(theirs).value}


def _make_offer(game: Game, offerer: Player, partner: Player, gives: Side, gets: Side) -> str:
    with _dealing(game, Deal(offerer, partner, gives, gets)):
        _check_side(game, offerer, partner, gives, gets)
        _check_side(game, partner, offerer, gets, gives)
    for earlier in game.state.all(Trade):
        if (earlier.offerer_id, earlier.partner_id) == (offerer.id, partner.id):
            call_off(game, earlier)
    row = Trade(offerer_id=offerer.id, partner_id=partner.id, gives=_dump_side(gives), gets=_dump_side(gets))
    offer.ask(
        game,
        [partner],
        f"{who(offerer)} offers {who(partner)} {_describe(gives)}{f' for {_describe(gets)}' if gets else ''}.",
        (ACCEPT, DECLINE),
        subject=game.state.add(row),
        within=game.settings.duration("trading.period"),
    )
    return f"Your offer to {who(partner)} is posted. Nothing moves until they accept. `/todo` lets you take it back."


@offer.finished
def conclude(game: Game, prompt: Prompt) -> None:
    deal = game.state.need(Trade, prompt.subject_id)
    game.state.remove(deal)
    offerer, partner = game.state.need(Player, deal.offerer_id), game.state.need(Player, deal.partner_id)
    answer = prompts.answer_of(prompt, partner.id)
    if answer != ACCEPT:
        game.say(f"{who(offerer)}'s offer to {who(partner)} {'is declined' if answer else 'has lapsed'}.")
        return
    _check_allowed(game, offerer, partner)
    gives, gets = _load_side(game, deal.gives), _load_side(game, deal.gets)
    with _dealing(game, agreed := Deal(offerer, partner, gives, gets)):
        _check_not_forbidden(game, agreed)
        # Both sides are checked first, since an `instead` block may throw dice as the first arrives.
        _check_side(game, offerer, partner, gives, gets)
        _check_side(game, partner, offerer, gets, gives)
        if gets:
            game.hooks.insist(Swap(offerer, partner))
        mark = game.reveal_mark()
        _hand_over(game, offerer, partner, gives, gets, mark)
        _hand_over(game, partner, offerer, gets, {}, mark)
    game.say(
        f"🤝 {who(partner)} accepts {_describe(gives)} from {who(offerer)}, for {_describe(gets)}.",
        ping=[offerer],
    )
    if gets:
        game.hooks.report(Swapped(offerer, partner))


def _check_not_forbidden(game: Game, deal: Deal) -> None:
    """Refuse to complete an offer that a rule would forbid if it were made now."""
    # The offer was made in its proper channel, and its buttons are in the game's.
    with channels.from_no_channel(game):
        reason = game.hooks.objection(deal.act(game))
    if reason:
        raise Refusal(reason)


def call_off(game: Game, deal: Trade) -> None:
    for prompt in offer.open(game, deal):
        prompts.withdraw(game, prompt)
    game.state.remove(deal)


@holdings.action("retract", "Take back your offer to trade", weight=0.1, says="retracts an offer [to {player}]")
def retract(game: Game, offerer: Player, player: Annotated[Player, OTHER_PLAYER.but("Who it was made to")]) -> str:
    """Take back an open offer. To offer this, post `retract.button(label, player=mention)`."""
    for deal in game.state.all(Trade):
        if (deal.offerer_id, deal.partner_id) == (offerer.id, player.id):
            call_off(game, deal)
            game.say(f"{who(offerer)} takes back the offer to {who(player)}.")
            return "Taken back."
    raise Refusal(f"You have no open offer to {who(player)}.")


@holdings.on(Leaving, Order.FIRST)
def void_a_leavers_offers(game: Game, leaving: Leaving) -> None:
    for deal in game.state.all(Trade):
        if leaving.player.id in (deal.offerer_id, deal.partner_id):
            call_off(game, deal)


@holdings.on(LawChanged)
def void_offers_of_what_is_gone(game: Game, _changed: LawChanged) -> None:
    for deal in game.state.all(Trade):
        if not all(_find(game, key) for key in deal.gives | deal.gets):
            call_off(game, deal)
