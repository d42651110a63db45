"""Implements the `action` and `item` blocks, with which players define their own actions and usable items."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import partial
from typing import Any

from bot.api import (
    ANY_PLAYER,
    RUNNING,
    Absent,
    Access,
    Act,
    Acted,
    Action,
    Arg,
    Game,
    Option,
    Order,
    OutOfSteps,
    Parameter,
    Query,
    Refusal,
    Value,
    channels,
    echo,
    escape,
    flag,
    listing,
    who,
)
from bot.api.effects import (
    Defined,
    Failure,
    decide,
    events,
    frame_of,
    in_standing_rule,
    interventions,
    isolation,
    note_typed,
    occasions,
    standing_effects,
    times,
    values,
)
from cogs.core.ballots import timing
from cogs.core.holdings import rules as holdings
from cogs.core.holdings import things
from cogs.core.holdings.defining import NEW_NAME, define_priced_item, read_prices
from cogs.core.holdings.market import Use, Uses, repriced
from cogs.core.holdings.things import amount_of
from cogs.core.holdings.trades import Bundle, read_bundle
from cogs.core.standing.blocks import is_titled
from cogs.core.standing.inputs import arg_for
from cogs.core.standing.rules import standing
from models import Player, Thing


@dataclass(frozen=True)
class Deputising(Query[str]):
    """Yield a sentence for each rule that lets the player take this action in place of the one whose power it is."""

    player: Player
    action: Defined


def _declare_item(game: Game, name: str, fields: dict[str, Any]) -> None:
    cost, proceeds, plural = fields.get("cost"), fields.get("sells for"), fields.get("plural", "")
    define_priced_item(
        game, name, cost, proceeds, plural, tradable=fields.get("tradable"), whole=bool(fields.get("whole"))
    )


def _prices(game: Game, _player: Player | None) -> Iterable[Option]:
    """Suggest prices. Once the `cost` field is filled in, suggest them only in what that names."""
    typed = str(game.filled_in.get("cost", ""))
    cost = read_prices(game, typed)[0] if typed else {}
    for thing in cost or things.in_play(game):
        for price in (f"{amount} {thing.plural if amount > 1 else thing.name}" for amount in (1, 2, 3, 5, 10, 25, 100)):
            yield from [] if thing.item else [Option(price, price)]


def _read_names(game: Game, typed: str) -> list[str]:
    return [NEW_NAME.read(game, name.strip(' "“”')) for name in typed.split(",")]


#: The values that the builder's menu suggests for a definition's `limit:` line.
USUAL_LIMITS = ("1 per day", "3 per day", "1 per week", "1 per turn", "1 per game")
CHANNEL = Arg("The only channel where it can be done, such as #tavern", channels.read_channel, hidden=True)
PRICE = Arg("What the bank sells it for", read_prices, _prices)
ACTION = standing.blueprint(
    "action",
    handler="when taken",
    variables={"player": "player"},
    fields={
        "cost": Arg("What a player pays each time", read_bundle, _prices),
        "channel": CHANNEL,
        "also called": Arg("Other names that `/do` takes for it", _read_names, hidden=True),
    },
    formulas={"power of": "player"},
    suggestions={"limit": USUAL_LIMITS},
    takes_inputs=True,
    read_currency=things.exactly_named,
)
ITEM = standing.blueprint(
    "item",
    handler="when used",
    variables={"player": "player", "target": "player"},
    fields={
        "cost": PRICE,
        "sells for": PRICE.but("What the bank buys it back for"),
        "reusable": flag("Whether it is kept when used"),
        "plural": NEW_NAME.but("What several are called", hidden=True),
        "tradable": replace(flag("Whether it can be given and traded"), hidden=True),
        "whole": replace(flag("Whether a rule's amounts of it are rounded down"), hidden=True),
    },
    declare=_declare_item,
)


def _about(game: Game, item: Thing) -> str:
    blocks = (each for each in standing_effects(game).defined if each.blueprint is ITEM)
    return next((each.about for each in blocks if things.is_called(item, each.name)), "")


@standing.values(things.ITEM)
def an_items_about(_game: Game) -> Iterable[Value]:
    yield Value(("about",), "text", _about, gives_way=True)


def carry_out(game: Game, defined: Defined, deed: str, cost: Bundle, variables: dict[str, Any]) -> str | None:
    """Have `variables["player"]` use something that players defined: check its conditions, charge `cost` and run it.

    `deed` is announced after the player's name, unless it is empty. What can't be done is refused to the player, until
    a die has been thrown or a secret read: from then on it is paid for and counted, whatever follows. A rule that runs
    out of steps is suspended. If that cost the player nothing, their reply is returned in place of None.
    """
    player, mark, paid = variables["player"], game.reveal_mark(), False
    note_typed(game, *(one for each in variables.values() for one in (each if isinstance(each, list) else [each])))
    if (channel := defined.fields.get("channel")) and channel.is_elsewhere(game):
        raise Refusal(f"{echo(defined.name)} can be done only in {channel.shown} (rule {defined.rule.shown}).")

    def pay() -> None:
        with holdings.paying(game, player, cost, echo(defined.name)):
            if defined.limit:
                defined.limit.use(game, defined.key, player)
        if deed:
            game.say(f"{who(player)} {deed} (rule {defined.rule.shown}).")

    attempt = _attempt(game, defined, variables) if defined.blueprint is ACTION else None
    if any(each.reads_secrets for each in defined.conditions):
        # Someone who can't pay for a guess must be refused before it is tested.
        if attempt and (reason := game.hooks.objection(attempt)):
            raise Refusal(reason)
        with game.trial():
            pay()
    try:
        with isolation.running(game, defined.rule, standing=False, player=player):
            _check_open(game, defined, variables)
            if attempt and game.hooks.insist(attempt):
                return None
            pay()
            paid = True
            if defined.body:
                defined.body.run(frame_of(game, variables))
            events.remember(game, defined.name, variables)
            if attempt:
                game.hooks.report(Acted(attempt))
        if not paid:
            # A condition read a secret and then ran out of steps.
            pay()
    except Refusal as error:
        happened = game.has_revealed(mark, player)
        if isinstance(error, OutOfSteps):
            if in_standing_rule(game):
                raise
            game.hooks.steps = 0
            isolation.suspend(game, error.culprit or defined.rule, str(error))
            if not happened:
                return f"That could not be done, and cost you nothing. {error}"
        elif not happened:
            raise _with_advice(error, defined, variables) from None
        pay()
        game.say(f"Nothing comes of {echo(defined.name)}. It still counts, as a die was thrown or a secret read.")
        # Any other error might quote a secret.
        if isinstance(error, _NotOpen):
            game.tell(player, str(error))
    return None


class _NotOpen(Refusal):
    """A definition's `power of:`, `limit:` or `only if` line bars the player."""


def _check_open(game: Game, defined: Defined, variables: dict[str, Any]) -> None:
    holder, player = defined.formulas.get("power of"), variables["player"]
    # The limit comes first, since `power of:` may draw lots.
    used_up = defined.limit and defined.limit.objection(game, defined.key, player)
    if holder and not used_up and isolation.worked_out(game, defined.rule, holder, {}) is not player:
        if not (leave := next(iter(game.hooks.ask(Deputising(player, defined))), None)):
            raise _NotOpen(f"{echo(defined.name)} is a power of {holder.words} alone (rule {defined.rule.shown}).")
        game.say(leave)
    reason, inputs = (used_up, []) if used_up else defined.unmet_condition(game, variables)
    if inputs is None:
        raise _NotOpen(f"{echo(defined.name)} can't be done. {reason}")
    if given := [echo(name) for name in inputs if variables[name] not in (None, "", [])]:
        raise _NotOpen(f"{echo(defined.name)} can't be done with {listing(given)} as given. {reason}")
    if inputs:
        raise _NotOpen(f"{echo(defined.name)} can't be done without {listing(map(echo, inputs), 'or')}. {reason}")
    if reason:
        raise _NotOpen(f"{echo(defined.name)} is not open to you now. {reason}")


def _with_advice(error: Refusal, defined: Defined, variables: dict[str, Any]) -> Refusal:
    """Return a statement's failure without its line number, and ask for a target if one may be missing."""
    if not isinstance(error, Failure | Absent):
        return error
    wants_one = "target" in defined.mentions.reads
    cause = str(error.cause if isinstance(error, Failure) else error)
    if wants_one and cause.startswith(values.NOBODY_THERE) and variables.get("target", variables["player"]) is None:
        cause = f"{cause.removeprefix(values.NOBODY_THERE)} Name a `target` for {echo(defined.name)}.".lstrip()
    return Refusal(cause)


def _take(defined: Defined, game: Game, player: Player, /, **inputs: Any) -> str | None:
    def shown(name: str, value: Any) -> str:
        if defined.inputs[name].secret:
            return "in secret"
        if longest := arg_for(defined.inputs[name]).longest:
            return echo(value, longest)
        return echo(value) if isinstance(value, str) else values.show(game, defined.inputs[name].type, value)

    for name, value in inputs.items():
        if defined.inputs[name].not_oneself and value is player:
            raise Refusal(f"Name someone other than yourself as {echo(name)}.")
    given = listing(f"{escape(name)} {shown(name, value)}" for name, value in inputs.items())
    deed = f"takes the action {echo(defined.name)}" + (f", with {given}" if given else "")
    variables = {"player": player, **{name: each.blank for name, each in defined.inputs.items()}, **inputs}
    cost = _charged(game, defined, player, _cost(game, defined, variables))
    payments = (holdings.Transfer(*each, player, None, holdings.Cause.CHOICE) for each in cost.items())
    # An `instead` block may take some other amount.
    how = "priced at" if any(interventions.would_be_replaced(game, each) for each in payments) else "for"
    deed += f", {how} {listing(amount_of(*each) for each in cost.items())}" if cost else ""
    return carry_out(game, defined, deed, cost, variables)


COSTS = standing.formula(
    "each action costs {value}",
    "each action costs price - 1",
    "number",
    action="text",
    player="player",
    price="number",
    quantity=things.QUANTITY,
    item=things.ITEM,
)


def _charged(game: Game, defined: Defined, player: Player, listed: Bundle) -> Bundle:
    """Return an action's listed cost, as the prevailing `each action costs` formula changes it for this player."""
    cost = {}
    for thing, price in listed.items():
        paid_in = {"item": thing, "quantity": None} if thing.item else {"item": None, "quantity": thing}
        offers = decide(game, COSTS, False, action=defined.name, player=player, price=price, **paid_in)
        cost[thing] = repriced(game, offers, defined.rule, thing, price)
    return {thing: due for thing, due in cost.items() if due}


def _cost(game: Game, defined: Defined, variables: dict[str, Any]) -> Bundle:
    """Return the action's listed cost this time, or refuse if that can't be worked out or is below 0."""
    if defined.price is None:
        return dict(defined.fields.get("cost", {}))
    try:
        with isolation.running(game, defined.rule, standing=False):
            frame = frame_of(game, variables)
            amount, thing = defined.price.amount.run(frame), values.present(game, defined.price.currency(frame))
        times.check_finite("number", amount)
        if amount < 0:
            raise Refusal("It comes to less than 0.")
    except Refusal as error:
        raise Refusal(f"The cost of {echo(defined.name)} can't be paid (rule {defined.rule.shown}). {error}") from None
    amount = things.rounded(thing, amount) if thing.whole or thing.item else amount
    return {thing: amount} if amount else {}


def _attempt(game: Game, defined: Defined, variables: dict[str, Any]) -> Act:
    inputs = {} if any(each.secret for each in defined.inputs.values()) else defined.inputs
    given = ((name, each.type, variables[name]) for name, each in inputs.items() if variables[name] is not None)
    details = ", ".join(f"{name}: {values.as_text(game, kind, value)}" for name, kind, value in given)
    return Act(defined.name, None, variables["player"], dict(variables), defined.rule, details)


_EVENT_VARIABLES = {"player": "player", "action": "text", "details": "text", "rule": "rule"}


@interventions.replaceable(standing, occasions.ANY_OWN_ACTION, Act, **_EVENT_VARIABLES)
@standing.event(occasions.ANY_OWN_ACTION, Acted, **_EVENT_VARIABLES)
def _action_variables(game: Game, heard: Act | Acted, built_in: bool = False) -> dict[str, Any] | None:
    act = heard if isinstance(heard, Act) else heard.act
    if act.action and (act.action.access is Access.ADMIN or not built_in):
        return None
    is_displaced = act.action and is_titled(game, ACTION, act.name)
    name = f"built-in {act.name}" if is_displaced else act.name
    return {"player": act.player, "action": name, "details": act.details, "rule": act.rule}


@interventions.forbiddable(standing, "a player takes any action", Act, **_EVENT_VARIABLES)
@standing.event("a player takes any action", Acted, **_EVENT_VARIABLES)
def _any_action_variables(game: Game, heard: Act | Acted) -> dict[str, Any] | None:
    return _action_variables(game, heard, built_in=True)


@standing.event("an|the admin takes an|any action", Acted, action="text")
def _correction_variables(_game: Game, acted: Acted) -> dict[str, Any] | None:
    action = acted.act.action
    return {"action": acted.act.name} if action and action.access is Access.ADMIN else None


@standing.on(Acted, Order.FINALLY)
def see_whether_a_vote_can_end(game: Game, acted: Acted) -> None:
    if acted.act.action is None:
        timing.look_again(game)


def _price_words(defined: Defined) -> str:
    """Describe what an action costs, whose power it is and its limit. Its block may take more than this."""
    costs = [amount_of(*each) for each in defined.fields.get("cost", {}).items()]
    costs += [defined.price.words] if defined.price else []
    costs += [f"for {holder.words}"] if (holder := defined.formulas.get("power of")) else []
    costs += [f"in {channel.shown}"] if (channel := defined.fields.get("channel")) else []
    return ", ".join([*costs, *([defined.limit.words] if defined.limit else [])])


def own_actions(game: Game, player: Player | None = None) -> dict[str, Action]:
    """Return the actions that the running rules define, by name. With a player, leave out others' powers."""
    effects = standing_effects(game)
    running = (each for each in effects.defined if each.blueprint is ACTION and effects.runs(each.rule))
    return {each.name: _as_action(each) for each in running if not (player and _is_anothers(game, each, player))}


def other_names(game: Game) -> dict[str, str]:
    """Return the name of each action that players defined, by each name in its `also called:` line."""
    actions = (each for each in standing_effects(game).defined if each.blueprint is ACTION)
    return {other: each.name for each in actions for other in each.fields.get("also called", ())}


def _is_anothers(game: Game, defined: Defined, player: Player) -> bool:
    """Return whether an action is plainly not this player's power. One that goes by a die or a secret may be theirs."""
    if holder := defined.formulas.get("power of"):
        with suppress(Refusal), game.trial():
            mark = game.reveal_mark()
            if isolation.evaluate_apart(game, holder, {}, 500) is not player and not game.has_revealed(mark):
                return not any(game.hooks.ask(Deputising(player, defined)))
    return False


def _as_action(defined: Defined) -> Action:
    def run(game: Game, player: Player, /, **inputs: Any) -> str | None:
        return _take(defined, game, player, **inputs)

    return Action(
        standing,
        defined.key,
        defined.about or f"See rule {defined.rule.shown}",
        run,
        Access.PLAYER,
        RUNNING,
        price=lambda _game, _player: _price_words(defined),
        reports_itself=True,
        parameters={
            name: Parameter(arg_for(each, name), required=not each.optional) for name, each in defined.inputs.items()
        },
    )


def _use(defined: Defined, thing: Thing, game: Game, player: Player, typed: str) -> str | None:
    target = ANY_PLAYER.read(game, typed) if typed else None
    cost = {} if defined.fields.get("reusable") else {thing: Fraction(1)}
    deed = f"uses {amount_of(thing, 1)}" + (f" on {who(target)}" if target else "")
    return carry_out(game, defined, deed, cost, {"player": player, "target": target})


@standing.answers(Uses)
def use_an_own_item(game: Game, query: Uses) -> Iterable[Use]:
    effects = standing_effects(game)
    for each in effects.defined:
        if (
            each.blueprint is ITEM
            and each.body
            and effects.runs(each.rule)
            and things.is_called(query.thing, each.name)
        ):
            yield Use(each.about or f"see rule {each.rule.shown}", partial(_use, each, query.thing))
