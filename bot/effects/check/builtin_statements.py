"""Checks the statements that belong to the language and to no mechanic, such as `set`, `let` and `create`."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from bot.effects import kinds, times, values
from bot.effects.authority import check_bypass
from bot.effects.check import orders, readings
from bot.effects.check.checker import Checker
from bot.effects.check.compiled import Binding, Expression, Frame, Step, quoted, sentence, variable_words
from bot.effects.check.expressions import expression, place, value_of_any_type
from bot.effects.events import Happened
from bot.effects.parse.syntax import Mistake, Phrase, Unreadable
from bot.effects.run_state import answering, may_be_negative
from bot.effects.texts import for_display
from bot.effects.values import LIST
from bot.effects.variables import with_leavers
from bot.engine.hooks import Forbidden
from bot.engine.lawmaking import foresee
from bot.engine.mentions import with_names
from bot.engine.traits import Type
from bot.text.markdown import echo, escape, listing, quote
from bot.text.names import fold
from bot.text.parsing import bounded
from bot.text.refusal import Refusal


class ListFilled(Exception):
    """A look ahead has found the first statement that puts something into `Checker.empty_list`."""

    def __init__(self, kind: Type) -> None:
        self.kind = kind


def new_variable(checker: Checker, name: Phrase, kind: Type) -> str:
    """Return the key for a local variable. Refuse a name that is not plain words, or that has another type."""
    key = fold(name.text).removeprefix("the ")
    if any(token.type != "WORD" for token in name.tokens) or len(key) > 40:
        raise name.mistake(f"{echo(name.text)} won't do as a name. Use a plain word.")
    if checker.variables.get(key, kind) != kind:
        raise name.mistake(f"{echo(name.text)} is already {values.a(checker.variables[key])}. Choose another name.")
    return key


def _settable(checker: Checker, target: Phrase, *, a_list: bool = False) -> Expression:
    try:
        found = place(checker, target)
        if target.text.lower() in checker.game.library.settings:
            raise target.mistake(f"That is a setting, so write `change {target.text.lower()} to …`.")
        if target.words[-1] == ")" and any(each.type == "DICE" or each == "random" for each in target.tokens):
            raise target.mistake("Throw the dice first, as in `let place be 1d6`.")
        if found.assign is None:
            raise target.mistake(f"{echo(target.text)} can be read but not set.")
        if a_list and not found.type.startswith(LIST):
            raise target.mistake(f"{echo(target.text)} is {values.a(found.type)}, but a list is needed here.")
    except Mistake as mistake:
        raise Unreadable(mistake, 0) from None
    return found


def _items(checker: Checker, target: Phrase, where: Expression, frame: Frame) -> list[Any]:
    """Return what a list holds, for a statement that changes it. One that is kept still has those who have left."""
    is_kept, items = fold(target.text).removeprefix("the ") not in frame.variables, where.run(frame)
    return with_leavers(items) if is_kept and checker.is_after_first_release else list(items)


def _assign(frame: Frame, target: Expression, new: Any, story: Callable[[str], str | None]) -> None:
    """Set the target, and announce the line that `story` makes from the target's name."""
    game, said = frame.game, len(frame.game.lines)
    assert target.assign is not None
    if (what := target.assign(frame, new)) and (line := story(what)):
        game.hooks.step(10)
        game.say(line)
        # The change is announced ahead of whatever it set off.
        game.lines.insert(said, game.lines.pop())


def _shown(frame: Frame, kind: Type, value: Any) -> str:
    return values.show(frame.game, kind, for_display(value) if isinstance(value, str) else value)


def _fill_empty_list(checker: Checker, target: Phrase, kind: Type) -> None:
    """Note the type of list that a statement makes of a variable which is still `list()`."""
    key = fold(target.text).removeprefix("the ")
    if kind == values.EMPTY_LIST or not kind.startswith(LIST) or kind.startswith(LIST * 2):
        return
    if checker.empty_list is None:
        raise target.mistake("I can't tell what this list will hold. Start from a list that has something in it.")
    if key == checker.empty_list:
        raise ListFilled(kind)
    checker.variables[key] = kind


def _read_set(checker: Checker, target: Phrase, value: Phrase) -> Step:
    where = _settable(checker, target)
    if where.type == values.EMPTY_LIST:
        _fill_empty_list(checker, target, expression(checker, value).type)
    new, floor = expression(checker, value, where.type), where.floor
    if floor is None or readings.floor_key(target.words) not in checker.names:
        return _setting(where, new)

    def at_least_the_floor(frame: Frame) -> Any:
        times.check_finite(where.type, wanted := new.run(frame))
        return max(wanted, floor)

    return _setting(where, replace(new, run=at_least_the_floor))


def _setting(where: Expression, new: Expression) -> Step:
    def run(frame: Frame) -> None:
        before, after = where.run(frame), new.run(frame)

        def story(what: str) -> str | None:
            now, was = (_shown(frame, where.type, each) or "empty" for each in (after, before))
            is_new = what.startswith(f"{frame.made}'s ") or f"({frame.made})'s " in what
            if what.startswith(f"{now} (") and what.endswith(")'s name"):
                # A thing that has just been named would be called by that name twice.
                what = what.removeprefix(f"{now} (").removesuffix(")'s name") + "'s name"
            first = f"{what}: {now}{'' if now.endswith(('.', '?', '!')) else '.'}"
            return None if before == after else first if is_new else f"{what}: now {now} (was {was})."

        _assign(frame, where, after, story)

    return Step(run, [sentence(f"{where.words} becomes {new.as_a_value}")])


def _read_increase(checker: Checker, amount: Phrase, target: Phrase, sign: int) -> Step | None:
    """Check `add 5 to pot`, or `remove 5 from pot` if `sign` is -1. Return None if the target is not a number."""
    where = _settable(checker, target)
    if where.type != "number":
        return None
    # The target is worked out more than once, so it may throw no dice.
    old, change = expression(checker.inside(dice=None), target), expression(checker, amount, "number")
    owner = max((at for at, word in enumerate(target.words) if word == "'s"), default=0)
    if owner and target.words[-1] != ")" and expression(checker, target.part(0, owner)).type == "player":
        # Rules hear a gain and can forbid it, which is not so for `set`. The author must choose.
        raise target.mistake("For a player's own number, write it like `Ann gains 5 points` or `Ann loses 5 points`.")
    words = f"{old.words} {'+' if sign > 0 else '−'} {change.within(Binding.PRODUCT).words}"
    return _setting(
        where, Expression("number", lambda frame: bounded(old.run(frame) + sign * change.run(frame)), words)
    )


def _read_add(checker: Checker, item: Phrase, target: Phrase) -> Step:
    if increase := _read_increase(checker, item, target, 1):
        return increase
    where = _settable(checker, target, a_list=True)
    if where.type == values.EMPTY_LIST:
        _fill_empty_list(checker, target, LIST + value_of_any_type(checker, item).type)
    new = expression(checker, checker.someone(item), where.type.removeprefix(LIST))

    def run(frame: Frame) -> None:
        added = values.present(frame.game, new.run(frame))
        shown, items = _shown(frame, new.type, added), _items(checker, target, where, frame)
        _assign(frame, where, [*items, added], lambda what: f"{what}: {shown} is added.")

    return Step(run, [sentence(f"{new.within(Binding.PHRASE).words} is added to {where.words}")])


def _read_remove(checker: Checker, item: Phrase, target: Phrase) -> Step:
    if decrease := _read_increase(checker, item, target, -1):
        return decrease
    where = _settable(checker, target, a_list=True)
    old = expression(checker, item, where.type.removeprefix(LIST))

    def run(frame: Frame) -> None:
        items = _items(checker, target, where, frame)
        if (found := values.position(old.run(frame), items)) is not None:
            shown = _shown(frame, old.type, items[found])
            _assign(frame, where, items[:found] + items[found + 1 :], lambda what: f"{what}: {shown} is removed.")

    return Step(run, [sentence(f"{old.within(Binding.PHRASE).words} is removed from {where.words}")])


def _read_clear(checker: Checker, target: Phrase) -> Step:
    where = _settable(checker, target, a_list=True)

    def run(frame: Frame) -> None:
        if _items(checker, target, where, frame):
            _assign(frame, where, [], lambda what: f"{what}: all are removed.")

    return Step(run, [sentence(f"{where.words} is emptied")])


def _read_let(checker: Checker, name: Phrase, value: Phrase) -> Step:
    given = value_of_any_type(checker, value)
    if given.type == values.NOTHING:
        raise value.mistake("Give it a value, so that I know what kind of thing it is.")
    known = checker.variables.get(fold(name.text).removeprefix("the "), "")
    kind = known if given.type == values.EMPTY_LIST and known.startswith(LIST) else given.type
    key = new_variable(checker, name, kind)
    if not known and fold(value.text).startswith(f"{key} ") and (own := checker.symbols.value("game", key)) and own.set:
        checker.doubts.append(name.mistake(f"To change the game's own, write `set {key} to …`. Or use another name."))
    checker.variables[key] = kind

    def run(frame: Frame) -> None:
        frame.variables[key] = given.run(frame)

    called = variable_words(key, kind)
    is_plural = kind.startswith(LIST) and key.endswith("s")
    verb = "means" if not called.startswith("the ") else "are" if is_plural else "is"
    # Spelling doesn't tell whether "hits" or "bonus" takes "is" or "are", so neither is used.
    words = f"let {called} be" if verb == "is" and key.endswith("s") else f"{called} {verb}"
    checker.workings.append(sentence(f"{words} {given.as_a_value}"))
    return Step(run, checker.workings[-1:])


def _read_create(checker: Checker, kind: Phrase, owner: Phrase | None = None, name: Phrase | None = None) -> Step:
    made = kind.reading(checker.symbols.kind)
    checker.mentions.changes.add(made.key)
    whose = expression(checker, checker.someone(owner), "player") if owner else None
    key = new_variable(checker, name, made.key) if name else made.key
    if checker.variables.setdefault(key, made.key) != made.key:
        raise kind.mistake(f"{echo(key)} is already {values.a(checker.variables[key])}. Add `called` and another name.")

    def run(frame: Frame) -> None:
        frame.game.hooks.step(10)
        check_bypass(frame.game, checker.symbols.rule_of_kind(made.key))
        frame.variables[key] = kinds.create(
            frame.game, made, values.present(frame.game, whose.run(frame)) if whose else None
        )
        frame.made = values.show(frame.game, made.key, frame.variables[key])

    called = f", called {variable_words(key, made.key)} below," if name else ""
    return Step(run, [f"A new {escape(made.name)}{called} is made{f' for {whose.words}' if whose else ''}."])


def _read_destroy(checker: Checker, piece: Phrase) -> Step:
    which = expression(checker, piece)
    if which.type not in checker.symbols.kinds:
        raise piece.mistake(f"Only a thing of your own `kind` can be destroyed, and this is {values.a(which.type)}.")
    checker.mentions.changes.add(which.type)

    def run(frame: Frame) -> None:
        check_bypass(frame.game, checker.symbols.rule_of_kind(which.type))
        kinds.destroy(frame.game, values.present(frame.game, which.run(frame)))

    return Step(run, [sentence(f"{which.within(Binding.PHRASE).words} is destroyed")])


def _read_announce(checker: Checker, text: Phrase) -> Step:
    """Check `announce`. Unquoted words that are not a text expression are announced as they stand."""
    try:
        said = expression(checker, text, "text")
    except Mistake:
        if any(token.type == "STRING" for token in text.tokens):
            raise
        said = Expression("text", lambda _: text.text, quoted(text.text))

    def run(frame: Frame) -> None:
        words = for_display(said.run(frame))
        frame.game.hooks.step(10 + len(words) // 20)
        frame.game.say(quote(with_names(frame.game, words)))

    return Step(run, [f"The bot announces {said.words}."])


def _read_trigger(checker: Checker, name: Phrase, given: Phrase | None = None) -> Step:
    event, parts = name.reading(checker.symbols.event), given.split(",") if given else []
    checker.mentions.changes.add(fold(event.name))
    if len(parts) != len(event.inputs):
        wanted = f"needs `with` and its {listing(map(escape, event.inputs))}" if event.inputs else "has no inputs"
        raise (given or name).mistake(f"{echo(event.name)} {wanted}.")
    inputs = {
        key: expression(checker, part, kind) for part, (key, kind) in zip(parts, event.inputs.items(), strict=True)
    }

    def run(frame: Frame) -> None:
        frame.game.hooks.step(10)
        check_bypass(frame.game, checker.symbols.defined_by["event", fold(event.name)])
        # The savepoint runs the listeners at once, so that the next statement sees what they did.
        with frame.game.savepoint():
            passed = {key: each.run(frame) for key, each in inputs.items()}
            secret = bool(passed) and checker.may_hold_secrets(frame.game)
            by_admin = bool(frame.game.citation and frame.game.citation.is_correction)
            happened = Happened(fold(event.name), passed, secret, may_be_negative(frame.game), by_admin)
            with answering(frame.game, secret, happened.follows_chance):
                outcome = frame.game.hooks.attempt(happened)
            if outcome is None:
                frame.game.hooks.report(happened)
            elif isinstance(outcome, Forbidden):
                frame.game.say(f"{echo(event.name)} does not happen. {outcome.reason}")
                foresee(frame.game, f"{echo(event.name)} would not happen. {outcome.reason}")

    about = listing(
        f"{each.within(Binding.PHRASE).words} as {variable_words(key, each.type)}" for key, each in inputs.items()
    )
    return Step(run, [f"{echo(event.name)} happens{f', with {about}' if about else ''}."])


def _read_proviso(checker: Checker, test: Phrase) -> Step:
    """Check a proposal's own `only if`. It does its work earlier, through `scripts.unmet_proviso`."""
    if is_a_dependency(test):
        raise Unreadable(test.mistake("A mechanic reads this."), -1)
    if not checker.top or checker.variables.keys() & set(test.words):
        raise test.mistake("`only if` belongs to a whole proposal or a definition. Here, write `if …` and `end`.")
    condition = expression(checker.inside(dice=None), test, "yes/no")

    def run(frame: Frame) -> None:
        if getattr(frame.game.citation, "subject", None) is None:
            raise Refusal("Only a proposal can have this line. Write `if …` and `end`.")

    return Step(run, [f"If it passes, it takes effect only if {condition.words}."])


def is_a_dependency(test: Phrase) -> bool:
    """Return whether the words after `only if` are like `proposal 12 passes` or `CFJ 3 fails`, and no expression."""
    names_one = test.words[0] == "proposal" or (len(test.words) == 3 and test.words[1].isdigit())
    return names_one and test.words[-1] in {"passes", "fails"} and "'s" not in test.words


#: This maps each pattern to an example and to the function that checks it.
STATEMENTS: dict[str, tuple[str, Callable[..., Step]]] = {
    "set {target} to {value}": ("set Ann's points to 49", _read_set),
    "let {name} be {value}": ("let prize be 2 * Ann's seat", _read_let),
    "create a|an {kind} [for {owner}] [called {name}]": ("create a Ship for Ann", _read_create),
    "destroy {piece}": ("destroy random(Ann's ships)", _read_destroy),
    "add {item} to {target}": ("add Ann to volunteers", _read_add),
    "remove {item} from {target}": ("remove Ann from volunteers", _read_remove),
    "clear {target}": ("clear volunteers", _read_clear),
    "announce {text}": ('announce "Ann has {Ann\'s points} points."', _read_announce),
    "{player} does {action} [with {details}]": ('Ann does "Tickle" with "Bob"', orders.read_does),
    "only if {test}": ("only if count(players) >= 3", _read_proviso),
    "trigger {name} [with {given}]": ("trigger Harvest with Ann, 3", _read_trigger),
}
