"""Titles a proposal by its effects if its author gave no title, and counts the changes that the title leaves out."""

from bot.api import Game, count, listing, one_line, plain_words, shorten
from bot.api.effects import as_plain_text, scripts, steps_in
from cogs.core.ballots.enactment import Rehearsal
from cogs.core.rulebook.rules import change as change_setting
from models import Proposal

_LONGEST = 60


def with_its_effects(game: Game, proposal: Proposal, rehearsal: Rehearsal) -> str:
    """Return the proposal's automatic title, made to allow for its effects. One taken from its own words is kept."""
    steps = steps_in(game, proposal.effects, scripts.AMENDING, rehearsal.checked.restated)
    if proposal.rule_id or proposal.changes:
        title, left_out = proposal.title, sum(map(bool, steps))
    elif plain_words(game, proposal.text):
        return proposal.title
    else:
        title, left_out = _of_effects(rehearsal, steps)
    if left_out > 0:
        if len(title) > _LONGEST:
            title = shorten(title[:_LONGEST].rsplit(" ", 1)[0].rstrip(",") + "…", _LONGEST)
        return f"{title}, and {count(left_out, 'more change')}"
    return title or proposal.title


def _of_effects(rehearsal: Rehearsal, steps: list[str]) -> tuple[str, int]:
    """Name the rules that the effects enact and amend, or else say what they do first. Count the other steps."""
    amended = [each for each in rehearsal.amends if each not in rehearsal.enacts]
    changed = [f"{'c' if rehearsal.enacts else 'C'}hanges to {listing(amended)}"] if amended else []
    if named := [*rehearsal.enacts, *changed]:
        others = [each for each in steps if each and not (rehearsal.amends and each in scripts.AMENDING)]
        title = shorten(listing(named), _LONGEST) if named[1:] or changed else named[0]
        return title, len(others) - len(rehearsal.enacts)
    words, workings = rehearsal.checked.words, set(rehearsal.checked.workings)
    words = [line for line in words if line.lstrip() not in workings] or words
    settings = [each for each in rehearsal.checked.statements if each.verb.run is change_setting]
    if settings and settings[0].words == words[0]:
        keys = [each.phrases["setting"] for each in settings]
        return shorten(f"Changes to {listing(dict.fromkeys(keys))}", _LONGEST), len(steps) - len(keys)
    lines = as_plain_text(words).splitlines()
    deeds = (line for line in lines if not line.startswith(("If it passes", "Only if")))
    title = one_line(next(deeds, lines[0] if lines else ""))
    inside = next((line for line in deeds if not line.endswith(":")), "")
    if inside and title.endswith(":") and (title.startswith(("For each ", "If ")) or title.endswith(" later:")):
        # What the block does goes first, so that a title that is cut short still has it.
        title = f"{one_line(inside).rstrip('.')}, {title[0].lower()}{title[1:]}"
    return shorten(title.rstrip(".:"), _LONGEST), len(steps) - 1
