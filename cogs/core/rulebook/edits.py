"""Lends the effects language the statements with which a standing rule or an office changes the rulebook.

These statements take expressions for the rule and the words. Those in `rules` take a rule's number as written.
"""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from typing import Annotated, Literal

from bot.api import (
    Absent,
    Arg,
    Change,
    Game,
    Message,
    Refusal,
    Value,
    changes,
    echo,
    escape,
    line,
    one_line,
    plain_words,
    reader,
    restructuring,
    shorten,
    tidy,
)
from bot.api.effects import values
from cogs.core.rulebook import agreement, amending, changing, rules
from cogs.core.rulebook.changing import Changer
from cogs.core.rulebook.notes import warn
from cogs.core.rulebook.rules import rulebook
from models import Rule

_COST = 500
MaybeRule = Annotated[Rule | None, "rule"]


def _read_text(game: Game, rule: Rule) -> str:
    if isinstance(game.citation, amending.Authority):
        game.citation.texts_read.add(rule.id)
    return game.law.text(rule)


@rulebook.values("rule")
def text_of_a_rule(_game: Game) -> Iterable[Value]:
    yield Value(("title",), "text", lambda _, rule: rule.title)
    yield Value(("text",), "text", _read_text)
    yield Value(("repealed",), "yes/no", lambda _, rule: rule.repealed)


@rulebook.verb("renumber {rule} to|as {number}", "renumber this rule as 100 + turn", cost=_COST)
def renumber(game: Game, rule: Rule, number: Fraction) -> None:
    if number.denominator != 1:
        raise Refusal("A rule's number is a whole one.")
    rules.renumber(game, rule, int(number))


@rulebook.verb("retitle|rename {rule} to|as {title}", 'retitle this rule as "Year {turn}"', cost=_COST)
def retitle(game: Game, rule: Rule, title: str) -> None:
    rules.retitle(game, rule, one_line(title))


@rulebook.verb("repeal {rule}", "repeal this rule", cost=_COST)
def repeal(game: Game, rule: Rule) -> None:
    rules.repeal(game, _in_force(rule))


def _in_force(rule: Rule) -> Rule:
    """Return the rule, or raise `Absent` if it is repealed, so that a block which has outlived it goes on."""
    if rule.repealed:
        raise Absent(f"Rule {rule.shown} has been repealed.")
    return rule


def _lend_making(state: str) -> None:
    @rulebook.verb(f"make {{rule}} {state}", f"make rule 12 {state}", cost=_COST)
    def make(game: Game, rule: Rule) -> None:
        if rule.immutable != (state == "immutable"):
            rules.transmute_by_effects(game, rule)


_lend_making("immutable")
_lend_making("mutable")


@rulebook.verb("restore {rule}", "restore this rule", cost=_COST)
def restore(game: Game, rule: Rule) -> None:
    rules.restore(game, rule)


def _make(game: Game, change: Change) -> None:
    Changer(game).make(change)


def _nonblank(text: str) -> str:
    if not tidy(text):
        raise Refusal("A rule needs some text.")
    return tidy(text)


def _enact_in_words(_game: Game, text: str, title: str = "", number: str = "", **place: str) -> str:
    details = [f"called {title}"] if title else []
    details += [f"numbered {escape(number)}"] if number else []
    details += [f"{relation} {rule}" for relation, rule in place.items()]
    return f"A new rule{''.join(f', {each}' for each in details)}{',' if details else ''} says {text}."


@rulebook.verb(
    "enact {text} [titled|called {title}] [as rule {number}] [under {under}] [before {before}] [after {after}]",
    'enact "Tea is at four." titled "Tea" under rule 7',
    cost=_COST,
    words=_enact_in_words,
)
@rulebook.verb("enact {text}", 'enact "Hats are to be worn."', cost=_COST, words=_enact_in_words)
def enact(
    game: Game,
    text: str,
    title: str | None = None,
    number: Annotated[str, line("Its number", 30)] = "",
    under: MaybeRule = None,
    before: MaybeRule = None,
    after: MaybeRule = None,
) -> None:
    title = shorten(plain_words(game, text), 50) if title is None else title
    _make(
        game,
        changes.Enact(rule=-1, title=title, text=_nonblank(text), number=number, place=_place(under, before, after)),
    )


def _place(under: Rule | None = None, before: Rule | None = None, after: Rule | None = None) -> changes.Place:
    given = {"last": under, "before": before, "after": after}
    places = [changes.Place(relation, rule.id) for relation, rule in given.items() if rule]  # type: ignore[arg-type]
    if places[1:]:
        raise Refusal("Give it one place: under, before or after another rule.")
    return places[0] if places else changes.Place()


@rulebook.verb("move {rule} after {after}", "move rule 7 after rule 3", cost=_COST)
@rulebook.verb("move {rule} before {before}", "move rule 7 before rule 3", cost=_COST)
@rulebook.verb("move {rule} under {under}", "move rule 7 under rule 3", cost=_COST)
@rulebook.verb("move {rule} to the end of the book", "move rule 7 to the end of the book", cost=_COST)
def move(game: Game, rule: Rule, under: MaybeRule = None, before: MaybeRule = None, after: MaybeRule = None) -> None:
    _make(game, changes.Move(rule=_in_force(rule).id, place=_place(under, before, after)))


@rulebook.verb("amend {rule} to read [:] {text}", 'amend rule 12 to read "Be kind."', cost=_COST)
@rulebook.verb("reword {rule} as {text}", 'reword rule 12 as "Be kind."', cost=_COST)
def rewrite(game: Game, rule: Rule, text: str) -> None:
    if _nonblank(text) != game.law.text(rule):
        base, citation = amending.seen_version(game, rule), game.citation
        is_worked_out = not isinstance(text, values.Quotation)
        if is_worked_out and isinstance(citation, amending.Authority) and rule.id in citation.texts_read:
            # It was made from the rule as it now reads, so merging would repeat any amendment since it was proposed.
            base = None
            citation.texts.pop(rule.id, None)
        _make(game, changes.Amend(rule=_in_force(rule).id, text=_nonblank(text), base=base.id if base else 0))


@rulebook.verb("append {text} to {rule}", 'append "Ann won round 1." to rule 12', cost=_COST)
def append(game: Game, text: str, rule: Rule) -> None:
    if tidy(text):
        _make(game, changes.Append(rule=_in_force(rule).id, text=tidy(text), gap=" "))


def _words(words: str) -> str:
    if not words.strip():
        raise Refusal("Say which words to look for.")
    return words


@dataclass(frozen=True)
class _ReplaceOnce:
    """This finds its words even inside longer words, as stored effects expect."""

    old: str
    new: str

    def edit(self, text: str) -> str:
        return amending.find_and_replace(text, self.old, self.new)


@rulebook.verb("change {old} to {new} in {rule}", 'change "cats" to "dogs" in rule 12', cost=_COST)
@rulebook.verb("replace {old} with {new} in {rule}", 'replace "cats" with "dogs" in rule 12', cost=_COST)
def replace(game: Game, old: str, new: str, rule: Rule) -> None:
    change, said = _ReplaceOnce(_words(old), new), len(game.lines)
    text = game.law.text(rule).casefold()
    if old != new:
        story = changing.edit(game, _in_force(rule), change, amending.seen_version(game, rule))
        game.lines.insert(said, Message(story))
        if old.isalnum() and old.casefold() in text and not re.search(rf"\b{re.escape(old.casefold())}\b", text):
            warn(game, f"In rule {rule.shown}, {echo(old)} is only part of a longer word or number.")


@rulebook.verb(
    "replace {old} with {new} everywhere in {rule}", 'replace "cat" with "dog" everywhere in rule 12', cost=_COST
)
def replace_everywhere(game: Game, old: str, new: str, rule: Rule) -> None:
    _make(game, changes.Replace(rule=_in_force(rule).id, old=_words(old), new=new, everywhere=True))


@rulebook.verb(
    "replace {old} with {new} throughout the book", 'replace "cat" with "dog" throughout the book', cost=4 * _COST
)
def replace_throughout(game: Game, old: str, new: str) -> None:
    if game.citation and game.citation.standing:
        game.hooks.step(sum(len(game.law.version(rule).wording) for rule in game.law.book()) // 50)
    _make(game, changes.ReplaceThroughout(old=_words(old), new=new))


@dataclass(frozen=True)
class _DeletePassages:
    """This deletes every passage that runs from one marker to the next closing one, with the markers."""

    opening: str
    closing: str

    def edit(self, text: str) -> str:
        kept, (before, _, rest) = "", text.partition(self.opening)
        while self.closing in rest:
            text = rest.partition(self.closing)[2]
            kept += before.removesuffix(" ") if not text[:1].isalnum() else before
            before, _, rest = text.partition(self.opening)
        return (kept + text).strip()


@rulebook.verb(
    "delete from {opening} to {closing} everywhere in {rule}",
    'delete from "(" to ")" everywhere in rule 12',
    cost=_COST,
)
def delete_passages(game: Game, opening: str, closing: str, rule: Rule) -> None:
    change, said, text = _DeletePassages(_words(opening), _words(closing)), len(game.lines), game.law.text(rule)
    game.hooks.step(len(text) // 100 + text.count(opening))
    if _nonblank(change.edit(text)) != text:
        story = changing.edit(game, _in_force(rule), change, amending.seen_version(game, rule))
        game.lines.insert(said, Message(story))


@rulebook.verb("delete from {opening} to {closing} in|from {rule}", 'delete from "(" to ")" in rule 12', cost=_COST)
def delete_passage(game: Game, opening: str, closing: str, rule: Rule) -> None:
    _, found, rest = game.law.text(rule).partition(_words(opening))[2].partition(_words(closing))
    passage = f"passage from {echo(opening)} to {echo(closing)}"
    if not found:
        raise Refusal(f"Rule {rule.shown} has no {passage}.")
    if closing in rest.partition(opening)[2]:
        raise Refusal(f"Rule {rule.shown} has more than one {passage}. To delete them all, write `everywhere in`.")
    delete_passages(game, opening, closing, rule)


@rulebook.verb("insert {text} before {before} in {rule}", 'insert "hot" before "tea" in rule 12', cost=_COST)
@rulebook.verb("insert {text} after {after} in {rule}", 'insert "or coffee" after "tea" in rule 12', cost=_COST)
def insert(game: Game, text: str, rule: Rule, before: str | None = None, after: str | None = None) -> None:
    base, words = amending.seen_version(game, rule), _words(before or after or "")
    side: Literal["before", "after"] = "before" if before else "after"
    _make(
        game,
        changes.Insert(
            rule=_in_force(rule).id, text=_nonblank(text), side=side, words=words, base=base.id if base else 0
        ),
    )


@rulebook.verb("delete|strike|remove {old} from|in {rule}", 'delete "at four" from rule 12', cost=_COST)
def delete(game: Game, old: str, rule: Rule) -> None:
    base = amending.seen_version(game, rule)
    _make(game, changes.Replace(rule=_in_force(rule).id, old=_words(old), new="", base=base.id if base else 0))


_QUOTED = re.compile(r'\{\{\{(?:[^{}]|\{[^{}]*\})*\}\}\}|["“„][^"“”{]*["”“]')
_EDITING_WORDS = re.compile(
    r"(?:[\s,:]|\b(?:[0-9]+(?:st|nd|rd|th)?|(?:paragraph|sentence|line|word|item|bullet|instance|occurrence)s?"
    r"|(?:replac|chang|delet|strik|remov)(?:e|ing)|(?:insert|add|append|prepend|renumber)(?:ing)?"
    r"|first|second|third|fourth|fifth|last|final|two|three|start|beginning|end|list|new|each|every|everywhere|all"
    r"|a|the|its|and|as|at|of|to|with|before|after|if|present)\b)+",
    re.IGNORECASE,
)


def _read_edit(_game: Game, typed: str) -> str:
    """Return an edit in prose. Refuse any word that could be a value's name, since prose would take it literally."""
    if not _EDITING_WORDS.fullmatch(_QUOTED.sub(" ", typed)):
        raise Refusal(
            "Put the words of the rule in quotes, or between `{{{` and `}}}` if they have quotation marks or pairs of "
            'braces. To use a value, write `replace "…" with "{…}" in rule 12`.'
        )
    return typed


_Edit = Annotated[str, Arg("An edit, as a proposal's text would put it", _read_edit)]


def _lend_prose(pattern: str, example: str, prose: str) -> None:
    """Lend a statement that the reader of proposals carries out, once it is put in the words of `prose`."""

    def in_words(_game: Game, rule: str, edit: str) -> str:
        return prose.format(rule=rule, edit=escape(edit))

    @rulebook.verb(pattern, example, cost=4 * _COST, words=in_words)
    def edit_as_prose(game: Game, rule: Rule, edit: _Edit) -> None:
        game.hooks.step(sum(len(game.law.version(each).wording) for each in game.law.book()) // 50)
        reading = reader.read(prose.format(rule=f"rule {rule.shown}", edit=edit), game.law.whole())
        if reading.unplaced:
            raise Refusal(reading.unplaced[0].reason)
        if reading.other or any(getattr(each, "rule", None) != rule.id for each in reading.changes):
            raise Refusal(f"I can't read that as an edit of rule {rule.shown}.")
        with changing.announcing_once(game):
            for change in reading.changes:
                _make(game, change)


_lend_prose("in {rule}, {edit}", 'in rule 12, replace the last sentence with "Sit."', "In {rule}, {edit}.")
_lend_prose("amend {rule} by {edit}", 'amend rule 12 by deleting "hot"', "Amend {rule} by {edit}.")
_lend_prose("delete|strike {edit} from|in|of {rule}", "delete the last line of rule 12", "In {rule}, delete {edit}.")
_lend_prose("insert|add {edit} in|of {rule}", 'insert "Sit." at the start of rule 12', "In {rule}, add {edit}.")
_lend_prose("replace {edit} in {rule}", 'replace item 2 with "Mop." in rule 12', "In {rule}, replace {edit}.")


@rulebook.verb("{rule} takes over {built_in}", "rule 101 takes over rule 3", cost=4 * _COST)
def take_over(game: Game, rule: Rule, built_in: Rule) -> None:
    restructuring.take_over(game, rule, built_in)
    game.say(f"📜 The bot now enforces {rules.label(rule)} in place of {rules.label(built_in)}, which leaves the book.")
    rule.out_of_step, rule.agreed, rule.agreed_settings = False, None, {}
    for key in agreement.unstated(game, rule):
        agreement.show_setting(game, rule, key)
    if unstated := [f"`{key}` {escape(game.settings.stored(key))}" for key in agreement.unstated(game, rule)]:
        warn(game, f"These settings still apply, although rule {rule.shown} does not show them: {', '.join(unstated)}.")
    is_by_an_admin = game.citation and game.citation.mover and game.citation.proposal is None
    if game.record.started_at and not is_by_an_admin:
        # Nobody has vouched for the new words, so they count as an amendment of the built-in rule's.
        rule.agreed = game.law.version(built_in).wording
        warn(game, f"The bot will do as it did, whatever rule {rule.shown} says. An admin must look at it.")
    game.hooks.defer(agreement.MayBeOutOfStep(rule, None))
