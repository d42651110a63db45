"""Makes one change to the book. A proposal's list of changes and the effects language both come through here."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace

from bot.api import (
    Change,
    Game,
    Message,
    Refusal,
    changes,
    echo,
    escape,
    lawmaking,
    one_line,
    quote_formatted,
    restructuring,
    set_off,
    with_names,
)
from cogs.core.rulebook import amending, difference, fields, rules
from cogs.core.rulebook.rules import label
from models import Rule, RuleVersion


@dataclass
class Changer:
    """A changer makes a list's changes in order, and remembers the new rules that later changes may name."""

    game: Game
    #: This gives the number for a new rule that names none, or None for the next that is free.
    next_number: Callable[[], int | None] = lambda: None
    #: Whether a new rule's text is Markdown.
    markdown: bool = True
    #: The rules that have been made, by the negative ids that the changes use.
    made: dict[int, Rule] = field(default_factory=dict)

    def rule(self, rule_id: int) -> Rule:
        """Return the rule that a change names."""
        rule = self.made.get(rule_id) if rule_id < 0 else self.game.state.get(Rule, rule_id)
        if rule is None:
            raise Refusal("It names a rule that is not in this game's book.")
        return rule

    def make(self, change: Change, *, announce: bool = True) -> list[Rule]:
        """Make a change, and return the rules that it was made to. What it sets off is always announced."""
        game = self.game
        if isinstance(change, changes.ReplaceThroughout):
            return self._replace_throughout(change)
        said = len(game.lines)
        if isinstance(change, changes.Enact):
            rule = self._enact(change)
            text = f"\n{quote_formatted(change.text, markdown=self.markdown)}" if change.text else ""
            story = f"📜 Enacted: {label(rule)}.{text}"
        else:
            rule = self.rule(change.rule)
            story = self._change(rule, change)
        if announce and story:
            # The cause goes ahead of whatever it set off.
            game.lines.insert(said, Message(story))
        return [rule]

    def _change(self, rule: Rule, change: Change) -> str:
        """Change a rule that exists, and return the announcement unless it has been made."""
        game = self.game
        match change:
            case changes.Retitle():
                rules.retitle(game, rule, one_line(change.title))
            case changes.Renumber():
                rules.renumber(game, rule, change.number)
            case changes.Transmute():
                rules.transmute(game, rule)
            case changes.Repeal():
                rules.repeal_with_warnings(game, rule)
                return f"📜 Repealed: {label(rule)}."
            case changes.Move():
                place = self._place(change.place)
                restructuring.move(game, rule, place)
                return f"📜 Moved: {label(rule)}, {self._in_words(place)}."
            case changes.SetField():
                fields.set_field(game, rule, change.name, change.value)
                now = rule.tag if change.name == "tag" else rule.fields.get(change.name)
                value = f"now {echo(now, 100)}" if now else "cleared"
                return f"📜 The {escape(change.name)} of rule {rule.shown} is {value}."
            case changes.Amend() | changes.Replace() | changes.Insert() | changes.Append():
                base = game.state.get(RuleVersion, change.base)
                return edit(game, rule, change, base if base and base.rule_id == rule.id else None)
        return ""

    def _enact(self, change: changes.Enact) -> Rule:
        game = self.game
        if not (change.text or change.title):
            raise Refusal("A rule needs some text.")
        place = None if change.place == changes.Place() else self._place(change.place)
        number = change.number or self.next_number()
        rule = lawmaking.enact(game, change.title, change.text, number=number, place=place, markdown=self.markdown)
        for name, value in {**change.fields, **({"tag": change.tag} if change.tag else {})}.items():
            fields.set_field(game, rule, name, value)
        self.made[change.rule] = rule
        return rule

    def _place(self, place: changes.Place) -> changes.Place:
        return place if place.rule is None else replace(place, rule=self.rule(place.rule).id)

    def _in_words(self, place: changes.Place) -> str:
        if place.rule is None:
            return f"to the {'start' if place.relation in {'first', 'before'} else 'end'} of the book"
        relation = {"before": "to just before", "after": "to just after"}.get(place.relation, "under")
        return f"{relation} {label(self.rule(place.rule))}"

    def _replace_throughout(self, change: changes.ReplaceThroughout) -> list[Rule]:
        game = self.game
        found = [self.rule(entry.id) for entry in game.law.whole().entries if change.applies_to(entry.text)]
        old, new = (echo(with_names(game, words)) for words in (change.old, change.new))
        if not found:
            raise Refusal(f"No rule has {old} in it.")
        game.hooks.step(2 * len(found))
        game.say(f"📜 {old} becomes {new} in {rules.several(found)}.")
        for rule in found:
            amending.edit(game, rule, change)
        return found


def edit(game: Game, rule: Rule, change: amending.Edit, base: RuleVersion | None = None) -> str:
    """Edit a rule's text, and return the announcement of the difference."""
    before = game.law.text(rule)
    amending.edit(game, rule, change, base)
    return _announcement(game, rule, game.citation.reason if game.citation else "", before, game.law.text(rule))


def _announcement(game: Game, rule: Rule, reason: str, before: str, after: str) -> str:
    story = f"📜 Amended: {label(rule)}.\n{set_off(difference.marked(before, after, context=120, markdown=True))}"
    game.scratch(_Edits).made[story] = rule, reason, before, after
    return story


@dataclass
class _Edits:
    """This has each edit of the action under way, by its announcement: the rule, the reason, and both texts."""

    made: dict[str, tuple[Rule, str, str, str]] = field(default_factory=dict)


@contextmanager
def announcing_once(game: Game) -> Iterator[None]:
    """Announce successive edits that the block makes to one rule, for one reason, as a single difference."""
    said = len(game.lines)
    yield
    made, lines, game.lines[said:] = game.scratch(_Edits).made, game.lines[said:], []
    latest: dict[tuple[Rule, str], tuple[int, str, str]] = {}
    for line in lines:
        if isinstance(line, Message) and line.text in made:
            rule, reason, before, after = made[line.text]
            place, first, last = latest.get((rule, reason), (0, "", None))
            if last == before:
                game.lines[place] = Message(_announcement(game, rule, reason, first, after))
                latest[rule, reason] = place, first, after
                continue
            latest[rule, reason] = len(game.lines), before, after
        game.lines.append(line)
