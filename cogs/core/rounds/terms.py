"""Lets effects give a term, such as "player", another word throughout the book."""

import re

from bot.api import MAX_TEXT, Game, Refusal, check_length, echo, fold, lawmaking, one_line, terms
from bot.api.effects import standing_effects
from cogs.core.rounds.rules import rounds
from cogs.core.rulebook.rules import several
from models import Rule, Term

MOST_TERMS = 20


def _read_word(typed: str) -> str:
    word = one_line(typed)
    if not re.fullmatch(r"[^\W\d_](?:[^\W_]|[ '’-]){0,38}[^\W_]", word):
        raise Refusal(f"{echo(word)} won't do as a term. Use 2 to 40 letters, with any spaces or hyphens between them.")
    return word


def _term_for(game: Game, word: str) -> Term:
    """Return the term that has this word now or had it at first, or a new one."""
    every = game.state.all(Term)
    found = [each for each in every if fold(each.word) == fold(word)]
    found += [each for each in every if fold(each.original) == fold(word)]
    if not found and len(every) >= MOST_TERMS:
        raise Refusal(f"A game can rename at most {MOST_TERMS} terms.")
    return found[0] if found else game.state.add(Term(original=word, word=word))


@rounds.verb(
    "rename the term {term} as|to {word}",
    'rename the term "player" as "Pirate"',
    cost=2_000,
    words=lambda _, term, word: f"The term {term} becomes {word} throughout the book.",
)
def rename(game: Game, term: str, word: str) -> None:
    """Replace a term's present word in every rule's title and text. No rule falls out of step by it.

    A rule that can't be amended keeps the old word.
    """
    renamed, new = _term_for(game, _read_word(term)), _read_word(word)
    old = renamed.word
    if new == old:
        return
    texts = {game.state.need(Rule, each.id): f"{each.title}\n{each.text}" for each in game.law.whole().entries}
    game.hooks.step(sum(map(len, texts.values())) // 200)
    found = [rule for rule, text in texts.items() if terms.appears(text, old)]
    if not found:
        raise Refusal(f"No rule has {echo(old)} in it.")
    # The next renaming could not tell the word's two meanings apart.
    clashing = [rule for rule, text in texts.items() if terms.appears(terms.swap(text, {old: "…"}), new)]
    if clashing and fold(new) != fold(renamed.original):
        raise Refusal(f"{echo(new)} already means something in {several(clashing)}. Choose a word that no rule has.")
    # Every guard is asked before any rule changes, since each change has all the rules' effects checked again.
    renamed.word, words = new, {old: new}
    changed = [rule for rule in found if _can_be_amended(game, rule)]
    if standing_effects(game).interventions:
        # A guard may object to what a rule would then say.
        with game.trial():
            _reword(game, changed, words)
            changed = [rule for rule in changed if _can_be_amended(game, rule, is_made=True)]
    fixed = [rule for rule in found if rule not in changed]
    with lawmaking.changing(game, "amended", *changed, rewords=True):
        _reword(game, changed, words)
    game.say(f"📜 {echo(old)} becomes {echo(new)}" + (f" in {several(changed)}." if changed else "."))
    if fixed:
        game.say(f"The old word stays in {several(fixed)}, which can't be amended.")


def _reword(game: Game, rules: list[Rule], words: dict[str, str]) -> None:
    for rule in rules:
        rule.title, rule.agreed = terms.swap(rule.title, words), rule.agreed and terms.swap(rule.agreed, words)
        wording = check_length(terms.swap(game.law.version(rule).wording, words), MAX_TEXT, "A rule")
        lawmaking.record(game, rule, "amended", wording)


def _can_be_amended(game: Game, rule: Rule, *, is_made: bool = False) -> bool:
    try:
        lawmaking.check_allowed(game, "amended", rule, is_made=is_made, rewords=not is_made)
    except lawmaking.Barred:
        return False
    return not rule.immutable
