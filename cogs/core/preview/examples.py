"""Gives the examples with which a preview tries players' own actions and items, and gains and losses."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace

from bot.api import Arg, Game, Refusal, echo, escape, listing, who
from bot.api.effects import LIST, Defined, Input, Occasion
from cogs.core.holdings import market, things, trades
from cogs.core.holdings.rules import Transfer, Transferred, held
from cogs.core.preview.rules import Example, Examples, Play, previews
from cogs.core.standing.inputs import arg_for
from cogs.core.standing.own_actions import ACTION, ITEM
from cogs.core.tools.rules import INPUT_KEYS, do, fill_in


def _example_input(game: Game, query: Examples, given: Input) -> str:
    """Return something to type for an input, or "" if the game has nothing that fits."""
    given = replace(given, type=given.type.removeprefix(LIST))
    arg: Arg = arg_for(given)
    if given.type == "player":
        return query.other.name
    if arg.options:
        return next((each.value for each in arg.options(game, query.player)), "")
    ends = (str(near) for end in sorted(given.between or (), key=abs) for near in (end, end // 1, end // 1 + 1))
    for typed in ("example", "1", *ends, "1 day", game.clock.date().isoformat()):
        with suppress(Refusal):
            arg.read(game, typed)
            return typed
    return ""


@previews.answers(Examples)
def take_an_action(game: Game, query: Examples) -> Iterable[Example]:
    action = query.subject
    if isinstance(action, Defined) and action.blueprint is ACTION:
        typed = {name: _example_input(game, query, given) for name, given in action.inputs.items()}
        if all(typed[name] or given.optional for name, given in action.inputs.items()):
            inputs = listing(f"{escape(name)} {echo(value)}" for name, value in typed.items() if value)
            move = Play(
                query.player, fill_in, {"action": action.name, **dict(zip(INPUT_KEYS, typed.values(), strict=False))}
            )
            if len(typed) > len(INPUT_KEYS):
                details = ", ".join(f"{name}: {value}" for name, value in typed.items() if value)
                move = Play(query.player, do, {"action": action.name, "details": details})
            where = f" in {channel.shown}" if (channel := action.fields.get("channel")) else ""
            deed = f"{who(query.player)} does {echo(action.name)}{where}"
            yield Example(f"{deed}, with {inputs}" if inputs else deed, (move,))


@previews.answers(Examples)
def buy_and_use_an_item(game: Game, query: Examples) -> Iterable[Example]:
    item, player = query.subject, query.player
    if isinstance(item, Defined) and item.blueprint is ITEM:
        typed = {"item": item.name}
        if held(game, player, things.named(game, item.name)) < 1:
            yield Example(f"{who(player)} buys {echo(item.name)}", (Play(player, market.buy, typed),))
        if item.body:
            target = {"target": query.other.name} if any("the target" in each.lower() for each in item.words) else {}
            on = f" on {who(query.other)}" if target else ""
            yield Example(f"{who(player)} uses {echo(item.name)}{on}", (Play(player, market.use, typed | target),))


@previews.answers(Examples)
def move_one_of_a_thing(_game: Game, query: Examples) -> Iterable[Example]:
    event, player = query.subject, query.player
    if not (isinstance(event, Occasion) and event.event.fact in {Transfer, Transferred} and "thing" in event.phrases):
        return
    thing, verb = event.phrases["thing"], event.event.pattern.split()[2].split("|")[-1]
    one, typed = things.amount_of(thing, 1), {"item": thing.name}
    if verb in {"gives", "trades"}:
        gift = Play(player, trades.give, typed | {"player": query.other.name})
        yield Example(f"{who(player)} gives {one} to {who(query.other)}", (gift,))
    elif verb in {"buys", "sells"}:
        yield Example(
            f"{who(player)} {verb} {one}", (Play(player, market.buy if verb == "buys" else market.sell, typed),)
        )
    # `instead` and `forbid` ignore what a one-off statement moves, so this would not try them.
    elif verb in {"gains", "loses"} and event.event.fact is Transferred:
        yield Example(f"Suppose that {who(player)} {verb} {one}", (f'<@{player.user_id}> {verb} 1 "{thing.name}"',))
