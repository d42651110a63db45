"""Says what still stands of a footprint, and puts it back by making ordinary changes to the game."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from enum import IntEnum, auto
from fractions import Fraction
from functools import partial
from typing import Any

from bot.api import (
    Citation,
    Corrected,
    Game,
    LawChanged,
    Refusal,
    echo,
    escape,
    lawmaking,
    references,
    set_off,
    who,
)
from bot.api.effects import standing_effects
from cogs.core.admin import restoring
from cogs.core.admin.footprints import Mark, place_of
from cogs.core.holdings import things
from cogs.core.holdings.defining import ABOLISHED
from cogs.core.holdings.rules import held
from cogs.core.rulebook import agreement, difference, rules
from cogs.core.rulebook.rules import label
from cogs.core.standing.rules import resume, suspend
from models import Player, Rule, RuleVersion, Thing

_UNKNOWN = (
    "may have made gains, losses or other changes that the rules' history does not show. "
    "An earlier release of the bot applied it, so these are not known"
)


class Stage(IntEnum):
    """Steps run in these stages. Rules are renumbered after `ARRANGE`, so that texts can cite those that returned."""

    RETURN = auto()
    SETTINGS = auto()
    ARRANGE = auto()
    REPEAL = auto()
    REWORD = auto()
    LEAVE = auto()
    #: Nothing can be changed in a rule once it is immutable, so this stage waits for every other step.
    ENTRENCH = auto()
    HOLDINGS = auto()


@dataclass(frozen=True, eq=False)
class Step:
    """A step is one change that was made, with the way to put it back."""

    #: Markdown that continues the sentence "It …". It is empty for a change that only follows another.
    words: str
    #: This puts the change back or refuses. If it manages only a part, it returns why.
    run: Callable[[], str | None]
    stage: Stage = Stage.ARRANGE
    #: False if something later has replaced the change.
    stands: bool = True


def _refuse(why: str) -> None:
    raise Refusal(why)


class Undoing:
    """This works out the steps that would put a footprint back, as the game stands."""

    def __init__(self, game: Game, marks: list[Mark]) -> None:
        self.game, self.book = game, game.law.contents
        #: The net change for each kind, subject and name. For a text, it is the latest change.
        self.net: dict[tuple[Any, ...], Mark] = {}
        for mark in marks:
            first = self.net.get(mark[:3])
            if first and mark.kind == "gain":
                self.net[mark[:3]] = mark._replace(after=str(Fraction(first.after) + Fraction(mark.after)))
            else:
                self.net[mark[:3]] = mark._replace(before=first.before) if first and mark.kind != "text" else mark
        #: The rules that the footprint repealed or brought into force, by id.
        self.flipped = {mark.subject: mark for mark in self.net.values() if mark.kind == "repealed"}
        #: The ids of the rules to which the footprint gave a number.
        self.renumbered = {mark.subject for mark in marks if mark.kind in {"number", "repealed"}}
        self.steps = [step for mark in self.net.values() for step in self._steps(mark)]
        texts = [mark for mark in reversed(marks) if mark.kind == "text" and mark.before]
        self.steps += [step for mark in texts for step in self._text_steps(mark)]

    def standing(self) -> list[str]:
        """Return a sentence for each change that still stands."""
        return list(dict.fromkeys(f"It {step.words}." for step in self.steps if step.words and step.stands))

    def put_back(self, citation: Citation) -> list[str]:
        """Put back all that can be, and return a line for each change that can't. No other citation may be open."""
        game, left = self.game, dict[Step, str]()
        running = [rule for rule in game.state.all(Rule) if not rule.suspended]
        size, steps, waiting = len(game.law.book()), sorted(self.steps, key=lambda step: step.stage), list[Step]()
        for first, last in (
            (Stage.RETURN, Stage.ARRANGE),
            (Stage.REPEAL, Stage.LEAVE),
            (Stage.ENTRENCH, Stage.HOLDINGS),
        ):
            self.book, waiting = game.law.contents, [] if first is Stage.ENTRENCH else waiting
            with lawmaking.citing(game, citation):
                waiting = self._run([*(step for step in steps if first <= step.stage <= last), *waiting], left)
        for rule in running:
            # A rule's effects may have made no sense for a moment, between two steps.
            if rule.suspended and ("suspended", rule.id, "") not in self.net:
                with suppress(Refusal):
                    resume(game, rule)
        game.hooks.report(Corrected(book_grew=len(game.law.book()) > size))
        game.hooks.settle()
        return list(dict.fromkeys(f"It {step.words}. {why}" if step.words else why for step, why in left.items()))

    def _run(self, steps: list[Step], left: dict[Step, str]) -> list[Step]:
        """Run the steps, and return those that were refused. One may clear the way for another, so they are retried."""
        refused = []
        for step in steps:
            try:
                with self.game.hooks.counting_apart(), self.game.savepoint():
                    left[step] = step.run() or ""
                if not left[step]:
                    del left[step]
            except Refusal as refusal:
                left[step] = str(refusal)
                refused.append(step)
        return self._run(refused, left) if len(refused) < len(steps) else refused

    def _steps(self, mark: Mark) -> Iterator[Step]:
        game, (kind, subject, name, before, after) = self.game, mark
        match kind:
            case "unknown":
                yield Step(_UNKNOWN, partial(_refuse, "`/log` has what was announced then."))
            case "other":
                whose = f"{who(game.state.need(Player, subject))}'s " if subject else ""
                yield Step(f"changed {whose}{escape(name)}", partial(_refuse, "The bot can't put that back by itself."))
            case "gain" if gain := Fraction(after):
                player, thing = game.state.need(Player, subject), game.state.find(Thing, name)
                assert thing is not None
                amount = things.amount_of(thing, abs(gain))
                words = f"gave {who(player)} {amount}" if gain > 0 else f"took {amount} from {who(player)}"
                # Aiming at a balance means that what a standing rule repeats along the way is not counted twice.
                aim = held(game, player, thing) - gain
                yield Step(words, partial(restoring.set_holding, game, player, thing, aim), Stage.HOLDINGS)
            case "setting":
                words = f"changed `{name}` from {escape(before)} to {escape(after)}"
                run = partial(rules.change, game, name, before)
                yield from _unless_changed(mark, game.settings.stored(name), Step(words, run, Stage.SETTINGS))
            case "switch":
                mechanic = game.library.by_key[name][0]
                run = partial(rules.switch_on if before else rules.switch_off, game, mechanic)
                step = Step(f"switched {'on' if after else 'off'} {name}", run, Stage.RETURN if before else Stage.LEAVE)
                yield from _unless_changed(mark, mechanic.in_force(game), step)
            case "thing":
                thing, is_gone = game.state.need(Thing, subject), after[0] == ABOLISHED
                words = f"{'abolished' if is_gone else 'introduced'} {things.the(thing)}"
                step = Step(
                    words, partial(restoring.set_in_play, game, thing, before), Stage.RETURN if is_gone else Stage.LEAVE
                )
                yield from _unless_changed(mark, [thing.scope, thing.rule_id], step)
            case _ if kind not in {"text", "gain"}:
                rule = game.state.need(Rule, subject)
                now, step = self._rule_step(rule, mark)
                is_gone = kind != "repealed" and self._is_repealed_since(rule)
                yield from [_replaced(step, "repealed")] if is_gone else _unless_changed(mark, now, step)

    def _rule_step(self, rule: Rule, mark: Mark) -> tuple[Any, Step]:
        """Return what the marked part of a rule is now, and the step that puts it back."""
        game, (kind, _, name, before, after), it = self.game, mark, label(rule)
        match kind:
            case "repealed" if after:
                words = "" if ("key", rule.id, name) in self.net else f"repealed {it}"
                step = Step(words, partial(rules.restore, game, rule), Stage.RETURN)
                return rule.repealed, step if self._was_last_to_change(rule) else _replaced(step)
            case "repealed":
                text = self.net.get(("text", rule.id, ""))
                is_amended = text is not None and self._now(rule) != self._read(text.after)
                words = f"{'restored' if text and text.before else 'enacted'} {it}"
                return rule.repealed, Step(words, partial(restoring.repeal, game, rule, name, is_amended), Stage.REPEAL)
            case "key":
                heir, holder = game.state.need(Rule, after), game.law.rule_for(game.library.scopes[name])
                run = partial(restoring.hand_back, game, heir, rule)
                return holder and holder.id, Step(f"let {label(heir)} take over {it}", run)
            case "immutable":
                words = f"made {it} {'immutable' if after else 'mutable'}"
                stage = Stage.RETURN if after else Stage.ENTRENCH
                return rule.immutable, Step(words, partial(rules.transmute, game, rule), stage)
            case "suspended":
                words = f"{'suspended' if after else 'resumed'} {it}"
                # Restoring what the rule needs may have resumed it by then.
                undo = (
                    (lambda: resume(game, rule) if rule.suspended else None) if after else partial(suspend, game, rule)
                )
                return rule.suspended, Step(words, undo, Stage.LEAVE)
            case "title":
                words = f"retitled rule {rule.shown} from {echo(before, 100)} to {echo(after, 100)}"
                return rule.title, Step(words, partial(rules.retitle, game, rule, before))
            case "tag" | "field":
                part, run = (
                    f"the {escape(name or kind)} of {it}",
                    partial(restoring.set_field, game, rule, name or kind),
                )
                words = f"set {part} to {echo(after)}" if after else f"cleared {part}"
                return rule.fields.get(name, "") if name else rule.tag, Step(words, partial(run, before))
            case "place":
                return place_of(rule), Step(f"moved {it}", partial(restoring.move, game, rule, *before))
            case "number":
                words = f"renumbered rule {before} as {after}" if after else ""
                run = partial(restoring.renumber, game, rule, before, self.renumbered)
                return None if game.record.outline or not after else rule.shown, Step(words, run)
        words = f"changed which rules {it} {kind.replace('_', ' ')}"
        return getattr(rule, kind), Step(words, partial(restoring.set_claims, game, rule, kind, before))

    def _is_repealed_since(self, rule: Rule) -> bool:
        flip = self.flipped.get(rule.id)
        return rule.repealed and not (flip and flip.after and self._was_last_to_change(rule))

    def _was_last_to_change(self, rule: Rule) -> bool:
        text, latest = self.net.get(("text", rule.id, "")), self.game.law.version(rule)
        own = self.game.state.need(RuleVersion, text.after["version"]) if text else latest
        return own is latest or (own.proposal is not None and own.proposal == latest.proposal)

    def _now(self, rule: Rule) -> tuple[str, str]:
        version = self.game.law.version(rule)
        return version.wording, version.effects

    def _read(self, text: dict[str, Any]) -> tuple[str, str]:
        """Return the wording and the effects of a marked version, citing each rule by the name that it has now."""
        renamed = {}
        for name, rule_id in text["cited"].items():
            entry = self.book.by_id.get(rule_id)
            if name[0] == "%":
                renamed[name] = f"%{entry.tag}" if entry and entry.tag else name
            elif entry or self.book.outline:
                renamed[name] = entry.number if entry else self.game.state.need(Rule, rule_id).shown + references.GONE
        version = self.game.state.need(RuleVersion, text["version"])
        return references.follow(version.wording, renamed), references.follow(version.effects, renamed)

    def _text_steps(self, mark: Mark) -> list[Step]:
        rule = self.game.state.need(Rule, mark.subject)
        before, after, now = self._read(mark.before), self._read(mark.after), self._now(rule)
        parts = [part for at, part in enumerate(("text", "standing effects")) if before[at] not in {after[at], now[at]}]
        since = ", which has been amended again since" if now != after and self.net[mark[:3]] is mark else ""
        words = f"amended the {' and the '.join(parts)} of {label(rule)}{since}" if parts else ""
        step = Step(words, partial(self._reword, rule, mark, bool(parts), was_repealed=rule.repealed), Stage.REWORD)
        if self._is_repealed_since(rule):
            return [_replaced(step, "repealed")] if parts else []
        return [step]

    def _reword(self, rule: Rule, mark: Mark, is_amendment: bool, *, was_repealed: bool) -> None:
        """Take the marked change out of a rule's wording and effects, keeping whatever has been changed since."""
        game, before, now = self.game, self._read(mark.before), self._now(rule)
        # The references in a repealed rule have not followed any renumbering, and nobody has amended it.
        after = now if was_repealed and self.net[mark[:3]] is mark else self._read(mark.after)
        wording, effects = map(_without_change, before, after, now)
        if now in {before, (wording, effects)} or rule.repealed:
            return
        if wording is None or effects is None:
            raise Refusal("A later change touched the same words, which the history in `/rule` shows.")
        # References follow even in an immutable rule.
        if is_amendment:
            lawmaking.check_changeable(rule)
        agreement.watch(game, rule)
        old, shown = game.state.need(RuleVersion, mark.before["version"]), game.law.text(rule)
        # A name without a player's id marks how effects are read. Those that come back whole are read as they were.
        names = {name: each for name, each in game.law.version(rule).names.items() if each or effects != before[1]}
        is_exact, script = (wording, effects) == before, (effects, names | old.names)
        lawmaking.record(game, rule, "amended", wording, script, markdown=old.markdown if is_exact else None)
        if is_exact:
            for column, value in mark.before.get("agreement", {}).items():
                setattr(rule, column, value)
        elif agreement.is_automated(rule) and effects == now[1]:
            rule.agreed = rule.agreed or now[0]
        if wording != now[0]:
            kept = "" if is_exact else " Later changes to it are kept."
            marked = set_off(difference.marked(shown, game.law.text(rule), context=120, markdown=True))
            game.say(f"📜 Amended: {label(rule)}.{kept}\n{marked}")
        if effects != now[1]:
            if mistake := standing_effects(game).broken.get(rule):
                raise Refusal(f"Its earlier effects would make no sense as the game stands. {mistake}")
            game.say(f"⚙️ The standing effects of rule {rule.shown} {'are put back' if effects else 'end'}.")
            game.hooks.report(LawChanged())


def _without_change(before: str, after: str, now: str) -> str | None:
    """Return the text `now` without the change from `before` to `after`, or None if a later change clashes."""
    # Words that were added at either end are no clash, even if they are next to the change.
    if now == after or (after and now.startswith((f"{after} ", f"{after}\n"))):
        return before + now.removeprefix(after)
    if after and now.endswith((f" {after}", f"\n{after}")):
        return now.removesuffix(after) + before
    return difference.merge(after, now, before)


def _unless_changed(mark: Mark, now: Any, step: Step) -> Iterator[Step]:
    """Yield the step if its change stands, a refusal if something has replaced it, and nothing if it is undone."""
    if now != mark.before:
        yield step if now == mark.after else _replaced(step)


def _replaced(step: Step, how: str = "changed again") -> Step:
    return Step(step.words, partial(_refuse, f"That has been {how} since."), stands=False)
