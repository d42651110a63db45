"""Resolves a name in an expression to a variable, a value, a player, or an attribute of something."""

import re
from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import Any

from bot.effects import costs, times, values
from bot.effects.authority import check_bypass
from bot.effects.check.checker import Checker
from bot.effects.check.compiled import Binding, Expression, Frame, variable_words
from bot.effects.events import IsListenedFor, SetValue, ValueSet, widest
from bot.effects.run_state import in_standing_rule, past_refusing, run_state
from bot.effects.values import LIST, present
from bot.engine import players
from bot.engine.game import Game
from bot.engine.hooks import Fact
from bot.engine.lawmaking import foresee
from bot.engine.vocabulary import Value
from bot.text.markdown import echo, escape, listing, plural_of, who
from bot.text.names import fold, hint, look_up, with_plurals
from bot.text.parsing import read_whole
from bot.text.refusal import Absent, Refusal
from models import Piece, Player

_QUOTES = ('"', "”", "“")
_TOO_LATE = (
    "`this proposal` means something only as a proposal passes, and not in what runs later. In a block about a "
    "proposal, such as `when a player votes`, the proposal is called `proposal`. Above a block that waits, write "
    "`let origin be this proposal`. For a standing rule, `set` a value of the game's to what it needs."
)

#: A yes/no value with such a name is described as in "the race is closed".
_ADJECTIVE = re.compile(r"\w{2,}(ed|ing|ive|ble)|open|ready|dead|asleep|hidden|frozen|broken|taken")


def fixed_player(player: Player) -> Expression:
    """Return an expression that always gives this player."""
    return Expression("player", lambda _: player, who(player))


def _fixed_row(checker: Checker, kind: str, row: Any) -> Expression:
    return Expression(kind, lambda _: row, values.show(checker.game, kind, row))


def name(checker: Checker, typed: str, *, quoted: bool, written: bool = False, wanted: str | None = None) -> Expression:
    """Resolve a bare or quoted name. `written` means that it is the target of a statement such as `set`.

    An unquoted name means a variable or a value of the game before it means a player, so that no nickname can change
    what effects mean.
    """
    known = {fold(each): value for value in reversed(checker.symbols.values("game")) for each in value.names}
    if (
        (quoted or fold(typed) in checker.names)
        and fold(typed) not in checker.variables
        and (player := checker.find_player(fold(typed)))
    ):
        return fixed_player(player)
    for each in (fold(typed), fold(typed).removeprefix("the ")):
        if each in checker.variables:
            checker.note_read(each)
            return _variable(each, checker.variables[each])
        if each in known:
            if each == "this proposal" and checker.later:
                checker.doubts.append(Refusal(_TOO_LATE))
            if quoted:
                checker.pin_as_no_player(typed)
            return _value_expression(checker, known[each], None, written=written)
    if fold(typed) == "this rule" and (rule := checker.rule):
        return Expression("rule", lambda _: rule, "this rule")
    if player := checker.find_player(typed):
        return fixed_player(player)
    itself = ""
    for kind, lent in checker.game.library.types.items():
        called = re.sub(rf"(?i)^the {kind} ", "", typed) if lent.only_if_wanted else typed
        if lent.called and (row := lent.called(checker.game, called)):
            if kind == wanted or called != typed or not lent.only_if_wanted:
                checker.rows.append(row)
                return _fixed_row(checker, kind, row)
            itself = "" if wanted or quoted else f" For the {fold(kind)} itself, write `the {fold(kind)} {typed}`."
    for part in checker.symbols.values("player"):
        if fold(typed) in map(fold, part.names):
            raise Refusal(f"Whose {escape(typed)}? Name a player first, as in `Ann's {part.names[0]}`.{itself}")
    players.check_is_no_leaver(checker.game, typed.strip('"'))
    variables = list(map(_as_typed, checker.variables))
    names = [*variables, *(player.name for player in players.seated(checker.game)), *map(_as_typed, known)]
    # In a block, `this proposal` is the one that wrote it, and so is never the one that its event is about.
    names = [each for each in names if not (checker.later and each == "this proposal")]
    advice = "" if variables and f"this {fold(typed)}" in known else hint(typed, names)
    # The singular of a list's name is meant for one of its items, so the list itself is no help as a hint.
    if checker.variables and (not advice or plural_of(fold(typed)) in known):
        advice = f" Here you can use {listing(map(escape, variables))}."
    raise Refusal(f"There is no player or value called {echo(typed.strip(chr(34)))}.{advice}")


def _as_typed(name: str) -> str:
    """Return a name as effects must write it, which is in quotes if it has a sign or starts with a digit."""
    return f'"{name}"' if re.search(r"[^\w .-]|^\d", name) else name


def named(checker: Checker, kind: str, name: str) -> Expression:
    """Resolve a name such as `rule 2.1` or `rule "Tea"`. The row is found at run time, since it may not exist yet."""
    lent = checker.game.library.types[kind]
    find, recall = lent.named, lent.recalled or lent.named
    assert find is not None
    assert recall is not None
    return Expression(
        kind,
        lambda frame: find(frame.game, name),
        f"{kind} {echo(name[1:-1], 200) if name.endswith(_QUOTES) else escape(name)}",
        recall=lambda frame: recall(frame.game, name),
    )


def numbered(checker: Checker, typed: str, digits: str) -> Expression:
    """Resolve a name such as `rule 7` or `Ship 3`. The row is found at run time, since it may not exist yet."""
    types, noun = checker.game.library.types, fold(typed)
    # A type with a capital gives way to any kind that players call the same.
    if noun not in checker.symbols.kinds and (later := types.get(noun.capitalize())) and later.numbered:
        noun = noun.capitalize()
    lent = types.get(noun)
    if lent and lent.named:
        return named(checker, noun, digits.replace(",", ""))
    kind = (lent and lent.wider) or noun
    find = lent and lent.numbered
    every = checker.symbols.every(kind)
    # A list that a definition provides, such as `CFJs`, is numbered apart from the other rows of its type.
    if not (find or every) and (series := checker.symbols.value("game", f"{typed}s")) and series.set is None:
        every, kind = series, series.type.removeprefix(LIST)
    number_of = checker.symbols.value(kind, "number")
    if not (find or (every and number_of)):
        if player := checker.find_player(f"{typed} {digits}"):
            return fixed_player(player)
        raise Refusal(f"I did not expect {echo(digits)} after {echo(typed)}. If it is in a name, quote the name.")
    number, words = read_whole(digits), f"{escape(typed.strip(chr(34)))} {digits}"

    def run(frame: Frame) -> Any:
        game = frame.game
        if find:
            found = find(game, number)
        else:
            assert every is not None
            assert number_of is not None
            among = every.get(game, None)
            game.hooks.step(len(among) // 10)
            found = next((each for each in among if number_of.get(game, each) == Fraction(number)), None)
        if found is None:
            raise Absent(f"There is no {words}.")
        return found

    return Expression(kind, run, words, recall=run)


def attribute(checker: Checker, whose: Expression, typed: str, *, written: bool) -> Expression:
    """Resolve the name after `'s`. For a list, the result is the list of each item's attribute."""
    kind = whose.type.removeprefix(LIST)
    if whose.type == "player" and values.is_called(checker.game, checker.variables.get(fold(typed))):
        return _amount_held(checker, whose, fold(typed))
    known = with_plurals((each, value) for value in checker.symbols.values(kind) for each in value.names)
    part_of = f"part of {values.described(checker.game, kind)}"
    value = look_up(typed, known, "quantity, item or status" if kind == "player" else part_of)
    checker.attributes.add(value.get)
    if value.barred and not whose.recall and (reason := value.barred(checker.formula)):
        raise Refusal(reason)
    if whose.type == kind:
        found, name = _value_expression(checker, value, whose, written=written), _display_name(value)
        if value.type == "yes/no" and not written and _ADJECTIVE.fullmatch(name):
            words, denial = f"{whose.words} is {name}", f"{whose.words} is not {name}"
            return replace(found, words=words, denial=denial, binding=Binding.TEST)
        return found
    if value.type.startswith(LIST):
        raise Refusal("That would be a list of lists. Use `for each`.")
    _note_use(checker, value, written=False)

    def of_each(frame: Frame) -> list[Any]:
        owners = whose.run(frame)
        frame.game.hooks.step(len(owners))
        if _is_a_players_name(checker, value, kind):
            return [each.name for each in owners]
        if checker.is_after_first_release:
            owners = [each for each in owners if not isinstance(each, Player) or each.seat]
        found = (costs.paid(frame.game, _read, frame.game, value, present(frame.game, each)) for each in owners)
        return [each for each in found if each is not None]

    # "The number of rules" would be how many there are.
    part = "numbers" if value.names[0] == "number" else _display_name(value)
    return Expression(LIST + value.type, of_each, f"the {part} of {whose.words}")


def _is_a_players_name(checker: Checker, value: Value, owner: str) -> bool:
    """Return whether this is the one value that can be read of a player who has left."""
    return (owner, value.names) == ("player", ("name",)) and checker.is_after_first_release


def _read(game: Game, value: Value, owner: Any) -> Any:
    """Return a value of `owner`'s. Record the reading of a secret, with the player whose `/me` shows it."""
    if value.hidden:
        keeper = owner.owner_id if isinstance(owner, Piece) else owner.id if isinstance(owner, Player) else None
        game.secrets_read.append(keeper or 0)
    return value.get(game, owner)


def _amount_held(checker: Checker, whose: Expression, variable: str) -> Expression:
    """Resolve `player's item`, where the variable `item` says which of the player's holdings is meant."""
    kind = checker.variables[variable]

    def run(frame: Frame) -> Any:
        game = frame.game
        called = values.as_text(game, kind, present(game, frame.variables[variable]))
        known = values.built_in(game, "player")
        game.hooks.step(len(known) // 10)
        value = next((each for each in known if each.names[0] == called), None)
        return value.get(game, present(game, whose.run(frame))) if value else Fraction(0)

    words = f"{whose.words}'s stock of {variable_words(variable, kind)}"
    return Expression("number", run, words, binding=Binding.PHRASE)


def _note_use(checker: Checker, value: Value, *, written: bool) -> None:
    """Record the use of a value. Refuse to read a secret where that is not allowed."""
    if value.hidden and not (checker.reads_secrets or written):
        raise Refusal(
            f"{echo(value.names[0])} is a secret. Only a rule's `when`, `every` and `action` blocks can read it, "
            "once they have been set off, and `/me` shows you your own."
        )
    checker.exposure.count += value.hidden
    checker.note_read(*value.names, *{value.type.removeprefix(LIST)} & checker.symbols.kinds.keys())
    checker.mentions.changes.update(map(fold, value.names if written else ()))


def _value_expression(checker: Checker, value: Value, whose: Expression | None, *, written: bool) -> Expression:
    """Return an expression that reads and sets a value of `whose`, or of the game if that is None."""
    _note_use(checker, value, written=written)
    declared_by = checker.symbols.declared_by.get(value)
    # A statement reads its target and then writes it. Both must reach the same owner, who may be drawn by lot.
    owner_key = f"\nowner {id(whose)}"
    checker.borrowed.update(map(fold, value.names if value.gives_way else ()))

    def read(frame: Frame) -> Any:
        # A row that is out of play may be asked about, but must not lead a statement to a row to act on.
        keeps_owner = written and checker.is_after_first_release
        found = whose and (whose.run if keeps_owner or values.is_row(value.type) else whose.look_up)(frame)
        if keeps_owner:
            frame.variables[owner_key] = found
        readable = whose is None or found in run_state(frame.game).departing
        readable = readable or bool(found and whose and _is_a_players_name(checker, value, whose.type))
        return _read(frame.game, value, found if readable else present(frame.game, found))

    of, name = widest(checker.game, whose.type) if whose else "game", value.names[0]
    is_heard = not value.hidden and declared_by is not None

    def title(game: Game, found: Any) -> str:
        holder = values.show(game, whose.type, found) if whose else "The game"
        if not isinstance(found, Player):
            holder = holder[:1].upper() + holder[1:]
        # A yes/no value is named in quotes, since its name is seldom a noun: "can build".
        return f"{holder}'s {f'“{_display_name(value)}”' if value.type == 'yes/no' else _display_name(value)}"

    def assign(frame: Frame, new: Any) -> str | None:
        assert value.set is not None
        times.check_finite(value.type, new)
        game, found = frame.game, whose and present(frame.game, frame.variables.pop(owner_key, 0) or whose.run(frame))
        check_bypass(game, declared_by)
        # A list is often filled one thing at a time, as when a hand is dealt. No trial reaches the action's end.
        tells_later = value.hidden and value.type.startswith(LIST) and isinstance(found, Player) and not game.in_trial
        before = _peek(game, value, found) if value.hidden else None
        change = None
        if is_heard and game.hooks.ask(IsListenedFor(of, name)) and (old := value.get(game, found)) != new:
            change = SetValue(of, name, found, old, new, bool(game.citation and game.citation.is_correction))
            if reason := game.hooks.objection(change):
                _stop_change(game, title(game, found), reason)
                return None
        value.set(game, found, new)
        if change:
            game.hooks.report(ValueSet(change))
        what = title(game, found)
        player = game.state.get(Player, found.owner_id or 0) if isinstance(found, Piece) else found
        if value.hidden and isinstance(player, Player):
            game.hooks.step(10)
            if tells_later:
                game.hooks.defer(SecretListSet(player, what, value, before))
            elif new != before:
                _tell_secret(game, player, what, value, new)
        return None if value.hidden or value.narrates or value.quiet else what

    words = f"{whose.words}'s {_display_name(value)}" if whose else _display_name(value)
    if words == "new rule":
        words = "the new rule"
    elif value.names[0] in checker.game.library.settings:
        words = f"`{value.names[0]}` (now {escape(checker.game.settings.text(value.names[0]))})"
    found = Expression(value.type, read, words, assign if value.set else None, never=value.never, floor=value.floor)
    return replace(found, is_nickname=True) if whose and _is_a_players_name(checker, value, whose.type) else found


def _stop_change(game: Game, what: str, reason: str) -> None:
    """Say why a value stays as it is. A player's own action is refused instead, as it is for a forbidden gain."""
    if in_standing_rule(game) and not (game.citation and game.citation.standing) and not past_refusing(game):
        raise Refusal(reason)
    game.say(f"{what} stays as it is. {reason}")
    foresee(game, f"{what.replace('The game', 'the game', 1)} would stay as it is. {reason}")


@dataclass(frozen=True)
class SecretListSet(Fact):
    """A player's secret list was set at least once in this action, though that may since have been undone."""

    player: Player
    what: str
    value: Value = field(compare=False)
    before: Any = field(compare=False)


def tell_of_secret_list(game: Game, changed: SecretListSet) -> None:
    """Tell a player what their secret list now holds, unless it ends the action as it began."""
    player = game.state.get(Player, changed.player.id)
    if player and player.seat and (now := _peek(game, changed.value, player)) != changed.before:
        _tell_secret(game, player, changed.what, changed.value, now)


def _peek(game: Game, value: Value, owner: Any) -> Any:
    """Read a value for the bot's own notice, which costs the rule no steps."""
    with game.hooks.counting_apart():
        return value.get(game, owner)


def _tell_secret(game: Game, player: Player, what: str, value: Value, new: Any) -> None:
    game.tell(player, f"{what}, in secret: now {values.show(game, value.type, new) or 'empty'}.")


def _display_name(value: Value) -> str:
    return escape(value.names[0].replace("_", " "))


def _variable(name: str, kind: str) -> Expression:
    def assign(frame: Frame, new: Any) -> None:
        frame.variables[name] = new

    return Expression(kind, lambda frame: frame.variables[name], variable_words(name, kind), assign)
