"""Finds the voting rules in a new proposal that would be accepted, and then never get their way."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager

from bot.api import Game, Refusal
from bot.api.effects import deciders_of, speaks, standing_effects
from cogs.core.ballots import kinds, language, resolution, schedule, timing
from cogs.core.ballots.rules import Rehearsed, ballots

#: Only one line is used for each of these formulas.
_ONLY_ONE = language.PASSES, language.QUORATE, language.WEIGHS, timing.LASTS, timing.ORDER
#: Each of these settings gives way to a formula.
_REPLACED = {"threshold": language.PASSES, "basis": language.PASSES, "quorum": language.QUORATE, "period": timing.LASTS}


def _outranked(game: Game, old: Collection[str]) -> Iterator[str]:
    """Yield a warning for each new formula that another rule's goes before. Refuse one that its own rule's does."""
    for formula in _ONLY_ONE:
        lines = [each for each in deciders_of(game, formula) if standing_effects(game).runs(each.rule)]
        for line in (each for each in lines[1:] if each.key not in old):
            if line.rule is lines[0].rule:
                joiner = "`or` or `and`" if formula.type == "yes/no" else "`if(test, this, that)`"
                raise Refusal(f"{line.words[0]} Only the first such line would be used. Join them with {joiner}.")
            yield (
                f"{line.words[0]} That would not be used while rule {lines[0].rule.shown} prevails. Amend that rule, "
                f"or add `this rule overrides rule {lines[0].rule.shown}`."
            )


@contextmanager
def checking_formulas(game: Game) -> Iterator[None]:
    """Hold the formulas that an admin adds within the block to the same test as a proposal's."""
    old = {each.key for each in standing_effects(game).deciders}
    yield
    for warning in _outranked(game, old):
        game.say(f"⚠️ {warning}")


@ballots.answers(Rehearsed)
def lines_that_would_not_work(game: Game, tried: Rehearsed) -> Iterator[str]:
    yield from _outranked(game, tried.old_formulas)
    for name, formula in _REPLACED.items():
        if f"voting.{name}" in tried.changed_settings and speaks(game, formula):
            rule = next(each.rule for each in deciders_of(game, formula) if standing_effects(game).runs(each.rule))
            yield f"`voting.{name}` is not used while rule {rule.shown} has a formula in its place."
    new = {each.formula for each in standing_effects(game).deciders if each.key not in tried.old_formulas}
    weekly = {schedule.is_weekly(game, name) for name in ("", *(each.name for each in kinds.defined(game)))}
    if timing.LASTS in new and all(weekly):
        yield "`voting lasts` does nothing to a weekly ballot. Change `voting.closes` or `voting.procedure`."
    if timing.ORDER in new and not any(weekly):
        yield "Only a weekly ballot is resolved in an order that a rule gives, and this game has none."
    rash = {resolution.SILENT, timing.CLOSES_EARLY}
    if new & rash and all(speaks(game, each) for each in rash):
        yield "Silent players' votes count at once, so an early close can come before they have had their say."
