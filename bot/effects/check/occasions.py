"""Checks the phrases that name an event, as in `when a proposal passes` and `last time("Meditate")`."""

import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from functools import partial
from itertools import pairwise

from bot.effects import times, values
from bot.effects.authority import check_bypass
from bot.effects.check import deeds
from bot.effects.check.checker import Checker
from bot.effects.check.compiled import ACTING_RULE, Expression, Frame, Occasion
from bot.effects.check.matching import first_that_reads, not_understood, slot_kinds
from bot.effects.events import (
    GIVEN,
    GivePiece,
    Happened,
    PieceChanged,
    PieceGiven,
    SetValue,
    ValueSet,
    load_record,
    save_record,
    widest,
)
from bot.effects.parse import patterns
from bot.effects.parse.outline import Node, lines_of
from bot.effects.parse.syntax import Mistake, Phrase
from bot.effects.variables import TABLE
from bot.effects.waiting import standing
from bot.engine.actions import Act, Acted, Arg
from bot.engine.channels import NOWHERE, read_channel
from bot.engine.game import Game
from bot.engine.hooks import Order
from bot.engine.traits import Type
from bot.engine.vocabulary import Event
from bot.text.markdown import echo, escape
from bot.text.names import fold, look_up
from bot.text.refusal import Refusal
from models import Player

#: This event covers only the actions that players' rules define, unless its block names a built-in one.
ANY_OWN_ACTION = "a player takes an action"
#: Events with these verbs are newer than some stored rules, so an action such as "Spend favour" keeps its words.
_LATER_VERBS = {"spends", "changes"}
#: These events come only of a command, so `in person` can tell a player's own from one that a rule had them give.
_OWN_DOING = re.compile(
    r"\w+ (player (changes|gives|trades|buys|sells)|newcomer joins|(proposal|trade|die) is (made|withdrawn|rolled))\b"
)
#: These events may come straight from a command, which is given in a channel.
_FROM_A_CHANNEL = re.compile(
    rf"{_OWN_DOING.pattern}|\w+ (player|dispute is (opened|judged)|.* is (made|created|built))\b"
)
#: The bot records each use of what these blocks define.
_RECORDED = ("action", "item", "spell", "event")


def attempts(game: Game) -> list[Event]:
    """Return the events that may follow `forbid when`, whether or not their mechanics are in play."""
    return [attempt for mechanic in game.library.mechanics.values() for attempt in mechanic.attempts]


def event_examples(game: Game, events: list[Event] | None = None) -> dict[str, str]:
    """Return an example of each event in force, by pattern. `events` defaults to all that may follow `when`."""

    def example(event: Event) -> str:
        words = re.sub(r"\|\w+|\[.*?\]", "", event.pattern).replace("{thing}", "points")
        return " ".join(re.sub(r"\{(\w+)\}", lambda slot: slot[1].upper(), words).split()).replace(" 's", "'s")

    return {event.pattern: example(event) for event in events or game.library.events if event.scope.in_force(game)}


def occasion(
    checker: Checker, phrase: Phrase, events: list[Event] | None = None, *, block: Node | None = None
) -> Occasion:
    """Match a phrase to one of `events`, which defaults to all that may follow `when`, or else to an action.

    `block` is the block that the phrase opens, whose quoted names of actions and the like are checked too.
    """
    game, events = checker.game, events or checker.game.library.events
    use = block.head.words[0].replace("allow", "forbid") if block else "when"
    if "outside" in phrase.words[2:-1] and phrase.words[phrase.words.index("outside") + 1] in {"#", "<"}:
        what, where = phrase.split("outside", most=1)
        inner, channel = occasion(checker, what, events, block=block), where.reading(partial(read_channel, game))
        _doubt_a_channel(checker, what, inner)
        return replace(inner, outside=channel, words=f"{inner.words} outside {channel.shown}")
    if place := next((at for at, pair in enumerate(pairwise(phrase.words)) if pair in {("in", "#"), ("in", "<")}), 0):
        inner = occasion(checker, phrase.part(0, place), events, block=block)
        channel = phrase.part(place + 1).reading(partial(read_channel, game))
        _doubt_a_channel(checker, phrase.part(0, place), inner)
        return replace(inner, within=channel, words=f"{inner.words} in {channel.shown}")
    if len(phrase) > 2 and phrase.words[-2:] == ("in", "person"):
        what = phrase.part(0, len(phrase) - 2)
        taken: Occasion | None = occasion(checker, what, events, block=block)
        if taken and taken.event.fact not in {Act, Acted}:
            own_doing = taken if _OWN_DOING.match(" ".join(what.words)) else None
            taken = first_that_reads(_deed_readings(checker, what, use)) or own_doing
        if taken is None:
            raise phrase.mistake('Only an action is taken in person. Name it, as in `a player does "give" in person`.')
        taken = _with_acting_rule(checker, taken, block) if block else taken
        return replace(taken, outside=taken.outside or NOWHERE, words=f"{taken.words} in person")

    def read(event: Event, slots: dict[str, Phrase]) -> Occasion:
        if event.fact is Happened:
            own = slots["name"].reading(checker.symbols.event)
            return Occasion(replace(event, variables=own.inputs), {"name": fold(own.name)}, escape(phrase.text))
        if event.fact in {SetValue, ValueSet}:
            return _value_set(checker, event, phrase, slots["owner"], slots["value"])
        if event.fact in {PieceChanged, GivePiece, PieceGiven}:
            key = slots["kind"].reading(checker.symbols.kind).key
            given = {**event.variables, key: key}
            return Occasion(replace(event, variables=given), {"kind": key}, escape(phrase.text))
        newer = "winners" if event.pattern.startswith(("a player wins [the game]", "the game ends")) else "voters"
        newer = "target" if event.pattern.startswith("a player uses") else newer
        is_local = block and any(("winners", "be") in pairwise(line.words) for line in lines_of([block]))
        is_taken = checker.names.get(newer) or checker.symbols.value("game", newer) or (newer == "winners" and is_local)
        if newer in event.variables and is_taken:
            # This variable is newer than some stored rules, so the game's own meaning for the word comes first.
            event = replace(event, variables={name: kind for name, kind in event.variables.items() if name != newer})
        args = {name: kind for name, kind in slot_kinds(event.bind).items() if isinstance(kind, Arg)}
        return Occasion(
            event,
            {name: each.reading(partial(args[name].read, game)) for name, each in slots.items()},
            escape(phrase.text),
        )

    def readings() -> Iterator[Callable[[], Occasion]]:
        if _LATER_VERBS.intersection(phrase.words[2:3]):
            yield from _deed_readings(checker, phrase, use)
        # `gives a Cat` is about a kind called Cat, though an item such as Cat Food also answers to that word.
        is_a_kind = fold(" ".join(phrase.words[4:])) in checker.symbols.kinds
        for event in sorted(events, key=lambda each: (each.pattern == GIVEN) != is_a_kind):
            for slots in patterns.readings(event.pattern, phrase) if event.scope.in_force(game) else ():
                yield partial(read, event, slots)
        yield from _deed_readings(checker, phrase, use)

    try:
        found = first_that_reads(readings())
    except Mistake:
        # An action has its own reasons for being out of reach.
        if not any(_deed_readings(checker, phrase, use)):
            _refuse_if_out_of_reach(checker, phrase, use)
        raise
    if found is None:
        _refuse_if_out_of_reach(checker, phrase, use)
        if block and use == "when" and _is_among(checker, phrase, attempts(game)):
            raise phrase.mistake(f"{echo(phrase.text)} can be forbidden, but not heard with `when`.")
        known = event_examples(game, events)
        raise not_understood(phrase, {pattern: f"when {words}" for pattern, words in known.items()}, "event")
    if "gives|trades" in found.event.pattern and phrase.words[2] == "trades":
        advice = "This would cover gifts too. Write `gives` for both, or `a trade is made` for trades alone."
        checker.doubts.append(phrase.mistake(advice))
    return _with_acting_rule(checker, _with_quoted_names(checker, found, block, use), block) if block else found


def _value_set(checker: Checker, event: Event, phrase: Phrase, owner: Phrase, name: Phrase) -> Occasion:
    """Check `a player's dream is set`, which gives the owner, `old value` and `new value`."""
    symbols = checker.symbols
    owners = "game", "player", *symbols.kinds, *checker.game.library.types
    of = next((key for key in owners if fold(key) == fold(owner.text)), "") or owner.reading(symbols.kind).key
    if fold(name.text).split("(")[0].strip() in {fold(each.names[0]) for each in symbols.own_values.get(TABLE, ())}:
        raise name.mistake("A change to a table can't be heard. `trigger` an event of your own beside the `set`.")
    known = ((called, each) for each in symbols.values(of) for called in each.names)
    value = name.reading(lambda typed: look_up(typed, known, "value"))
    if value.hidden:
        raise name.mistake(f"{echo(name.text)} is a secret, so a change to it can't be heard or forbidden.")
    if value not in symbols.declared_by or not value.set:
        advice = " For a quantity, write `a player gains` or `loses`." if of == "player" and value.set else ""
        raise name.mistake(f"{echo(name.text)} is not a stored value that a rule declares.{advice}")
    given = {"old value": value.type, "new value": value.type}
    given |= {} if of == "game" else {fold(of): widest(checker.game, of)}
    return Occasion(replace(event, variables=given), {"owner": of, "value": value.names[0]}, escape(phrase.text))


def _doubt_a_channel(checker: Checker, phrase: Phrase, found: Occasion) -> None:
    """Refuse a channel for an event that no player brings about from one, such as the end of a vote."""
    if found.event.fact not in {Act, Acted, Happened} and not _FROM_A_CHANNEL.match(" ".join(phrase.words)):
        advice = "Name the action that leads to it, as in `a player votes outside #ballots`."
        checker.doubts.append(phrase.mistake(f"{echo(phrase.text)} does not happen in a channel. {advice}"))


def _with_acting_rule(checker: Checker, found: Occasion, block: Node) -> Occasion:
    """Give a block `acting rule` if it uses those words, unless the game has its own meaning for them."""
    is_named = any(ACTING_RULE in " ".join(line.words).lower() for line in lines_of([block]))
    if not is_named or checker.names.get(ACTING_RULE) or checker.symbols.value("game", ACTING_RULE):
        return found
    return replace(found, event=replace(found.event, variables={ACTING_RULE: "rule", **found.event.variables}))


def _is_among(checker: Checker, phrase: Phrase, events: list[Event]) -> bool:
    with suppress(Mistake):
        return bool(occasion(checker, phrase, events))
    return False


def _refuse_if_out_of_reach(checker: Checker, phrase: Phrase, use: str) -> None:
    """Refuse a `forbid` or an `instead` whose event does exist, but can't be stopped in that way."""
    if use == "instead" and _is_among(checker, phrase, attempts(checker.game)):
        raise phrase.mistake(f"{echo(phrase.text)} can be forbidden, but not replaced. Write `forbid when`.")
    if use in {"forbid", "instead"} and _is_among(checker, phrase, checker.game.library.events):
        raise phrase.mistake(
            f"{echo(phrase.text)} can be heard with `when`, but not forbidden or replaced. "
            "If an action leads to it, forbid that. `/help topic:words` lists what a rule can forbid or allow."
        )


def _deed_readings(checker: Checker, phrase: Phrase, use: str) -> Iterator[Callable[[], Occasion]]:
    """Yield each way to read the phrase as one action, by its quoted name or in its own words."""

    def read(deed: deeds.Deed | Phrase) -> Occasion:
        deed = deeds.named(checker, deed, use) if isinstance(deed, Phrase) else deed
        if objection := deed.objection(use):
            raise phrase.mistake(objection)
        if deed.by_admin != (phrase.words[1] == "admin"):
            raise phrase.mistake(f"{echo(deed.name)} is an action of {'an admin' if deed.by_admin else 'a player'}.")
        heard = Acted if use == "when" else Act
        event = Event(standing, "", heard, Order.LAST, deed.variables, deed.bind)
        # This variable is newer than some stored rules, so the game's own meaning for the word comes first.
        is_taken = checker.names.get("proposer") or checker.symbols.value("game", "proposer")
        if use == "forbid" and "a proposal is made" in deed.phrases and not is_taken:
            event = replace(event, variables={**deed.variables, "proposer": "player"}, bind=deed.bind_with_proposer)
        return Occasion(event, {}, escape(phrase.text))

    for pattern in ("a|an|the player|admin does {name}", "a|an|the player|admin takes the action {name}"):
        for slots in patterns.readings(pattern, phrase):
            yield partial(read, slots["name"])
    # An action that is within reach goes before a private one with the same words.
    for deed in sorted(deeds.known(checker.game, checker.symbols).values(), key=lambda each: bool(each.objection(use))):
        if any(patterns.matches(pattern, phrase) for pattern in deeds.heard_as(deed)):
            yield partial(read, deed)


def _with_quoted_names(checker: Checker, found: Occasion, block: Node, use: str) -> Occasion:
    """Check the names that a block compares its event's variables with, as in `if action = "withdraw"`.

    `a player takes an action` means one that players defined, unless its block names a built-in action.
    """

    def compared_with(variable: str) -> Iterator[Phrase]:
        return (name for line in lines_of([block]) for name in deeds.compared_with(line, variable))

    # An `Arg` parameter that is named after a variable says which texts that variable can be.
    for variable, arg in slot_kinds(found.event.bind).items() if found.event.pattern else ():
        if variable in found.event.variables and isinstance(arg, Arg):
            for name in compared_with(variable):
                with checker.refusing_if_new():
                    name.reading(partial(arg.read, checker.game))
    if found.event.fact not in {Act, Acted} or "action" not in found.event.variables or not found.event.pattern:
        return found
    names_a_built_in, by_admin = False, "player" not in found.event.variables
    for name in compared_with("action"):
        with checker.refusing_if_new():
            deed = deeds.named(checker, name, use)
            if deed.by_admin != by_admin:
                subject = "an admin" if deed.by_admin else "a player"
                raise name.mistake(f"That is heard by `when {subject} takes an action`.")
            names_a_built_in = names_a_built_in or deed.action is not None
    if found.event.pattern != ANY_OWN_ACTION:
        return found
    if names_a_built_in:
        return replace(found, phrases={"built_in": True}, words="a player takes any action")
    return replace(found, words=f"{found.words} that players made")


def recall(checker: Checker, what: Phrase, whose: Expression | None, *, counting: bool) -> Expression:
    """Check `last time(…)`, or `times(…)` if `counting`. The result can be set as well as read."""
    key, place = fold(what.text), 0 if counting else 1
    given = _watch(checker, what)
    if whose and given is not None and "player" not in given.values():
        checker.doubts.append(what.mistake(f"{echo(what.text)} happens to no one player, so leave the player out."))
    words = f"the {'number of times' if counting else 'last time'} of {echo(what.text)}"

    def player_of(frame: Frame) -> Player | None:
        return values.present(frame.game, whose.run(frame)) if whose else None

    def assign(frame: Frame, new: Fraction) -> str:
        for rule in checker.symbols.recorded_for.get(key, ()):
            check_bypass(frame.game, rule)
        player = player_of(frame)
        record = load_record(frame.game, key, player)
        record[place] = new
        save_record(frame.game, key, player, record)
        return f"T{words[1:]}" + (f" for {values.show(frame.game, 'player', player)}" if player else "")

    return Expression(
        "number" if counting else times.TIME,
        lambda frame: load_record(frame.game, key, player_of(frame))[place],
        words + (f" for {whose.words}" if whose else ""),
        assign,
    )


def _watch(checker: Checker, what: Phrase) -> Mapping[str, Type] | None:
    """Make sure that the event is recorded, and return its variables, or None if it is a title and not an event.

    What players defined always is recorded, but a built-in event must be watched.
    """
    symbols, name = checker.symbols, fold(what.text)
    if blocks := [word for word, names in symbols.titles.items() if name in map(fold, names)]:
        if set(blocks).isdisjoint(_RECORDED):
            advice = 'Name an action or an event, as in `"a player votes"`, `"Speaker changes"` or `"a Ship is made"`.'
            checker.doubts.append(what.mistake(f"{echo(what.text)} is not something that happens. {advice}"))
        return symbols.events[name].inputs if blocks == ["event"] and name in symbols.events else None
    if checker.rule and not symbols.complete:
        symbols.recorded_for.setdefault(name, {})[checker.rule] = None
    if name not in symbols.watched:
        found = occasion(checker, what)
        if symbols.complete:
            raise Refusal(f"No standing rule keeps track of {echo(what.text)}, so the bot has no record of it.")
        symbols.watched[name] = found
    return symbols.watched[name].event.variables
