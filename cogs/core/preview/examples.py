"""Gives the examples with which a preview tries actions, items, events, joining, and gains and losses."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from fractions import Fraction
from itertools import cycle, islice, product, starmap, zip_longest

from bot.api import Access, Act, Acted, Action, Game, echo, escape, fold, listing, who
from bot.api.effects import (
    LIST,
    Defined,
    Occasion,
    deeds,
    events,
    isolation,
    standing_effects,
    values,
)
from cogs.core.ballots import authoring, votes
from cogs.core.ballots.rules import CastVote, Propose
from cogs.core.holdings import market, things, trades
from cogs.core.holdings.rules import Transfer, Transferred, held
from cogs.core.periods.rules import PeriodBegan, PeriodEnded
from cogs.core.preview import premises
from cogs.core.preview.inputs import (
    MOST_COMBINATIONS,
    MOST_LITERALS,
    MOST_VALUES,
    best_inputs,
    combinations,
    required_fields,
    values_for,
    values_for_input,
    variables_for,
)
from cogs.core.preview.rules import NEWCOMER, Example, Examples, Play, previews
from cogs.core.roster.rules import NEW_SEAT, Join, Joined, join
from cogs.core.standing.own_actions import ACTION, ITEM
from cogs.core.tools.rules import INPUT_KEYS, do, fill_in
from models import Thing
from models.offices import Period

_AMOUNTS = 1, 10, 100, 1000
#: These built-in actions are shown as taken, since they read no secret and leave later examples their players.
_SAFE_TO_SHOW = {"buy", "dispute", "give", "remind", "resign", "revise", "roll", "sell", "withdraw"}
#: An example says this in place of its moves if it needs an open proposal.
NO_PROPOSAL = "There is no proposal to try it with"
#: A block about one of these may be set off by an action that names its event, kind or period.
_NAMED_FACTS = {events.Happened, events.PieceChanged, PeriodBegan, PeriodEnded}
#: By an event's pattern, these are the words and the statement with which a preview supposes that it happens.
SUPPOSED_EVENTS = {
    "a player wins [the game]": ("{} wins", "<@{}> wins"),
    "a player goes inactive": ("{} goes inactive", "<@{}> goes inactive"),
    "a rule is enacted": ("a rule is enacted", 'enact "This is an example." titled "An example rule"'),
}


def _with_inputs(deed: str, typed: Mapping[str, str]) -> str:
    inputs = listing(f"{escape(name)} {echo(value)}" for name, value in typed.items() if value)
    return f"{deed}, with {inputs}" if inputs else deed


def _own_action(game: Game, query: Examples, action: Defined) -> Example:
    inputs, literals = list(action.inputs.values()), dict.fromkeys([*query.literals, *action.mentions.literals])
    query = replace(query, literals=tuple(literals)[:MOST_LITERALS])
    choices = {
        name: values_for_input(game, query, inputs[place], inputs[:place]) for place, name in enumerate(action.inputs)
    }
    if missing := next((name for name, each in choices.items() if not each), None):
        kind = values.a(action.inputs[missing].called or action.inputs[missing].type.removeprefix(LIST))
        return Example(f"It needs {escape(kind)} as {echo(missing)}, and there is none yet", ())
    if premises.lacking_inputs(game, action):
        return Example("There are too few things for its inputs", ())
    power = action.formulas.get("power of")
    is_vacant = power and not isolation.worked_out(game, action.rule, power, {})
    if is_vacant and (vacant := premises.vacancies(game, action.mentions.reads)):
        return Example(f"Nobody is {escape(vacant[0].name)}", ())

    def example(typed: dict[str, str]) -> Example:
        move = Play(
            query.player, fill_in, {"action": action.name, **dict(zip(INPUT_KEYS, typed.values(), strict=False))}
        )
        if len(typed) > len(INPUT_KEYS):
            details = ", ".join(f"{name}: {value}" for name, value in typed.items() if value)
            move = Play(query.player, do, {"action": action.name, "details": details})
        where = f" in {channel.shown}" if (channel := action.fields.get("channel")) else ""
        move = move._replace(channel=channel.name if channel else "")
        words = _with_inputs(f"{who(query.player)} does {echo(action.name)}{where}", typed)
        return Example(words, (move,), variables=variables_for(game, query.player, action, typed))

    def repeats_a_proposal(typed: dict[str, str]) -> bool:
        given = [typed[name] for name, each in action.inputs.items() if "proposal" in each.type and typed[name]]
        return len(set(given)) < len(given)

    best = best_inputs(game, query.player, action, choices)
    ways = [best, *(each for each in combinations(choices) if each != best)]
    found = _any_of(example(each) for each in ways if not repeats_a_proposal(each))
    return found if found.moves else Example("There are too few proposals for its inputs", ())


def _built_in_action(game: Game, query: Examples, name: str, action: Action) -> Example:
    needed = {key: arg for key, (arg, required) in action.parameters.items() if required}
    choices = {key: [] if arg.hidden else values_for(game, query, arg) for key, arg in needed.items()}
    choices |= {"text": ["This is revised."]} if action is authoring.revise else {}
    if action is trades.trade:
        owned = sorted(things.in_play(game), key=lambda each: held(game, query.player, each) < 1)[:MOST_VALUES]
        choices |= {side: [f"{n} {each.name}" for each in owned] for n, side in enumerate(("get", "give"), 1)}
    if missing := next((key for key, each in choices.items() if not each and not needed[key].hidden), None):
        unfilled = f"No example was found for the {echo(missing)} option of {echo(name)}"
        return Example(NO_PROPOSAL if missing == "proposal" else unfilled, ())
    return _any_of(
        Example(_with_inputs(f"{who(query.player)} does {echo(name)}", typed), (Play(query.player, action, typed),))
        for typed in (combinations(choices) if all(choices.values()) else ())
    )


def _any_of(examples: Iterable[Example]) -> Example:
    """Return the first example with the rest as its alternatives, or one with no moves if there are none."""
    first, *rest = [*examples] or [Example("", ())]
    return first._replace(alternatives=tuple(rest))


@previews.answers(Examples)
def take_an_action(game: Game, query: Examples) -> Iterable[Example]:
    if isinstance(query.subject, Defined) and query.subject.blueprint is ACTION:
        yield _own_action(game, query, query.subject)


@previews.answers(Examples)
def take_the_action_that_a_block_is_about(game: Game, query: Examples) -> Iterable[Example]:
    occasion = query.subject
    if not (isinstance(occasion, Occasion) and occasion.event.fact in {Act, Acted}):
        return
    deed = getattr(occasion.event.bind, "__self__", None)
    if isinstance(deed, deeds.Deed) and deed.action:
        is_safe = occasion.event.fact is Act or deed.name in _SAFE_TO_SHOW
        if is_safe and deed.action.access is Access.PLAYER and not deed.action.personal:
            yield _built_in_action(game, query, deed.name, deed.action)
    elif "player" in occasion.event.variables:
        own = (each for each in standing_effects(game).defined if each.blueprint is ACTION)
        meant = (each for each in own if not isinstance(deed, deeds.Deed) or fold(each.name) == fold(deed.name))
        found = [_own_action(game, query, each) for each in islice(meant, MOST_COMBINATIONS)]
        yield found[0] if len(found) == 1 else _any_of(each for each in found if each.moves)


@previews.answers(Examples)
def cause_what_a_block_listens_for(game: Game, query: Examples) -> Iterable[Example]:
    """Take an action that mentions the block's event, kind or period. Failing that, suppose that it comes about."""
    occasion = query.subject
    if not (isinstance(occasion, Occasion) and occasion.event.fact in _NAMED_FACTS):
        return
    (name,) = occasion.phrases.values()
    found = [_own_action(game, query, each) for each in actions_changing(game, {name})]
    in_turn = zip_longest(*((each, *each.alternatives) for each in found if each.moves))
    actions = islice((each for row in in_turn for each in row if each), MOST_COMBINATIONS)
    yield _any_of([*actions, *_supposed(game, query, occasion.event.fact, name)])


def actions_changing(game: Game, names: set[str]) -> list[Defined]:
    """Return the first few of the players' own actions that change any of these, or set off an event that does."""
    law = standing_effects(game)
    heard = (each.block.occasion for each in law.triggers if each.mentions.changes & names)
    names = names | {each.phrases["name"] for each in heard if each and each.event.fact is events.Happened}
    return [each for each in law.defined if each.blueprint is ACTION and each.mentions.changes & names][:MOST_VALUES]


def _supposed(game: Game, query: Examples, fact: type, name: str) -> Iterator[Example]:
    """Yield an example in which a statement causes the event or the period's edge, if one can be made up."""
    if fact is events.Happened:
        event = standing_effects(game).events[name]
        named = (each for each in query.literals if each and not each[0].isdecimal())
        for text in islice(dict.fromkeys(["example", *named]), MOST_VALUES):
            # Each input is made up as it is written in a statement, and as it is shown.
            people = ((f"<@{each.user_id}>", each.name) for each in cycle((query.player, query.other)))
            made_up = {"number": ("1", "1"), "text": (f'"{text}"', text)}
            pairs = [next(people) if it == "player" else made_up.get(it, ("", "")) for it in event.inputs.values()]
            if all(given := [written for written, _ in pairs]):
                statement = f'trigger "{event.name}"' + (f" with {', '.join(given)}" if given else "")
                shown = {name: typed for name, (_, typed) in zip(event.inputs, pairs, strict=True)}
                yield Example(_with_inputs(f"Suppose that {echo(event.name)} happens", shown), (statement,))
    elif fact is not events.PieceChanged and (period := game.state.find(Period, name)):
        verbs = ["begin"] if fact is PeriodBegan else ["finish"] if period.running else ["begin", "finish"]
        words = listing("begins" if verb == "begin" else "ends" for verb in verbs)
        yield Example(f"Suppose that {echo(period.name)} {words}", tuple(f'{verb} "{period.name}"' for verb in verbs))


@previews.answers(Examples)
def have_someone_join(game: Game, query: Examples) -> Iterable[Example]:
    is_about_joining = isinstance(query.subject, Occasion) and query.subject.event.fact in {Join, Joined}
    if is_about_joining and not game.player_of(NEWCOMER):
        yield Example(f"Someone called {NEWCOMER.name} joins", (Play(NEWCOMER, join, {"claim": NEW_SEAT}),))


@previews.answers(Examples)
def try_to_propose_or_vote(game: Game, query: Examples) -> Iterable[Example]:
    fact = query.subject.event.fact if isinstance(query.subject, Occasion) else None
    if fact is CastVote:
        yield _built_in_action(game, query, "vote", votes.vote)
    elif fact is Propose:
        typed = {"title": "An example proposal", "text": "This is an example."}
        typed |= required_fields(game, query.player, "")
        yield Example(f"{who(query.player)} makes a proposal", (Play(query.player, authoring.propose, typed),))


@previews.answers(Examples)
def suppose_what_no_action_causes(_game: Game, query: Examples) -> Iterable[Example]:
    if isinstance(query.subject, Occasion) and (found := SUPPOSED_EVENTS.get(query.subject.event.pattern)):
        words, statement = found
        yield Example(f"Suppose that {words.format(who(query.player))}", (statement.format(query.player.user_id),))


@previews.answers(Examples)
def buy_and_use_an_item(game: Game, query: Examples) -> Iterable[Example]:
    item, player = query.subject, query.player
    if not (isinstance(item, Defined) and item.blueprint is ITEM):
        return
    typed, thing = {"item": item.name}, things.exactly_named(game, item.name)
    if thing is None:
        yield Example("It went out of play before it could be tried", ())
        return
    lacks_one, is_sold = held(game, player, thing) < 1, bool(item.fields.get("cost"))
    if is_sold and (lacks_one or not item.body):
        yield Example(f"{who(player)} buys {echo(item.name)}", (Play(player, market.buy, typed),))
    if item.body:
        target = {"target": query.other.name} if "target" in item.mentions.reads else {}
        on = f" on {who(query.other)}" if target else ""
        use = Example(f"{who(player)} uses {echo(item.name)}{on}", (Play(player, market.use, typed | target),))
        yield use.supplied(player, {thing: Fraction(1)}) if lacks_one and not is_sold else use
    elif not is_sold:
        yield Example("It has no price, and no use of its own", ())


@previews.answers(Examples)
def move_a_thing(game: Game, query: Examples) -> Iterable[Example]:
    """Move one of the block's thing, or of any item or quantity. Larger amounts follow, for a block with a limit."""
    occasion, player = query.subject, query.player
    if not (isinstance(occasion, Occasion) and occasion.event.fact in {Transfer, Transferred}):
        return
    verb = occasion.event.pattern.split()[2].split("|")[-1]
    named = occasion.phrases.get("thing")
    of_quantities = "quantity" in occasion.event.variables
    meant = [named] if named else [each for each in things.in_play(game) if bool(each.item) != of_quantities]

    def example(amount: int, thing: Thing) -> Example | None:
        some, typed = things.amount_of(thing, amount), {"item": thing.name, "amount": str(amount)}
        if verb in {"gives", "pays", "trades"}:
            gift = Play(player, trades.give, typed | {"player": query.other.name})
            return Example(f"{who(player)} gives {some} to {who(query.other)}", (gift,))
        if verb in {"buys", "sells"}:
            deal = Play(player, market.buy if verb == "buys" else market.sell, typed)
            return Example(f"{who(player)} {verb} {some}", (deal,))
        # `instead` and `forbid` ignore what a one-off statement moves, so this would not try them.
        if verb in {"gains", "loses"} and occasion.event.fact is Transferred:
            statement = f'<@{player.user_id}> {verb} {amount} "{thing.name}"'
            return Example(f"Suppose that {who(player)} {verb} {some}", (statement,))
        return None

    yield _any_of(filter(None, starmap(example, islice(product(_AMOUNTS, meant), MOST_COMBINATIONS))))
