"""Amends a rule's text, and merges the amendment with any that was applied after it was written."""

import re
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Protocol

from bot.api import Citation, Game, Refusal, changes, echo, lawmaking, render
from bot.api.effects import in_standing_rule, scripts, standing_part
from cogs.core.rulebook import agreement, difference
from cogs.core.rulebook.rewording import Wording, reword
from cogs.core.rulebook.rules import change as change_setting
from cogs.core.rulebook.rules import rulebook
from models import Rule, RuleVersion

_MARKUP = re.compile(r"[\\*_~`|<\[]|^\s*[#>]", re.MULTILINE)


class Edit(Protocol):
    """An edit is any change that makes a new text out of an old one, or refuses."""

    def edit(self, text: str, /) -> str: ...


@dataclass
class Authority(Citation):
    """This is the citation of a proposal, which also keeps track of the proposal's edits as they are made."""

    #: Rule versions up to this id make the book that its effects were written against.
    law_seen: int | None = None
    #: Whether a figure that it rewrites changes the setting too.
    changes_settings: bool = True
    #: Whether its text is Markdown.
    markdown: bool = True
    #: Each rule that it has edited, by id, as its author meant that to read. Others' amendments are not in these.
    texts: dict[int, Wording] = field(default_factory=dict)
    #: The ids of the rules whose text its effects have read, with others' amendments already in it.
    texts_read: set[int] = field(default_factory=set)
    #: The settings that it changed by rewriting a figure, with their new values.
    followed: dict[str, str] = field(default_factory=dict)
    #: The figures that it rewrote without changing the setting, by rule and key, with the likely value if there is one.
    unfollowed: dict[tuple[Rule, str], str] = field(default_factory=dict)
    #: A warning for each earlier amendment that it overwrote. Each continues the sentence "Proposal 12 …".
    clashes: list[str] = field(default_factory=list)
    #: The rules that were in step until it edited them.
    put_out_of_step: list[Rule] = field(default_factory=list)


@dataclass(frozen=True)
class Amendment:
    """An amendment holds a rule's new text and effects, and the version that they were written against."""

    #: The version of the rule that the author read.
    base: RuleVersion
    text: str
    #: Not used, since the wording is worked out as the amendment is applied. It keeps the later fields in their places.
    wording: str = ""
    effects: str = ""
    names: dict[str, int] = field(default_factory=dict)


def find_and_replace(text: str, find: str, replacement: str) -> str:
    """Return `text` with `find` replaced, or refuse unless `find` appears exactly once.

    The search ignores line breaks and kinds of quotation mark. If nothing matches otherwise, it ignores case too, and
    then the spaces beside signs, which `split` trims.
    """
    exact = r"\s+".join(re.escape(word) for word in find.split())
    loose = r"\s*".join(
        r"\s+".join(map(re.escape, part.split())) for part in re.split(r"([^\w\s])", find) if part.strip()
    )
    exact, loose = (re.sub('["“”]', '["“”]', re.sub("['‘’]", "['‘’]", each)) for each in (exact, loose))
    searches = (list(re.finditer(pattern, text)) for pattern in (exact, f"(?i){exact}", loose))
    places = next(filter(None, searches), [])
    if not places:
        raise Refusal(f"The text has no {echo(find)} in it.")
    if len(places) > 1:
        raise Refusal(f"{echo(find)} appears {len(places)} times. Add the words around it, so that it appears once.")
    before, after = text[: places[0].start()], text[places[0].end() :]
    if not replacement and before.endswith(" "):
        before = before[:-1]
    return (before + replacement + after).strip()


def seen_version(game: Game, rule: Rule) -> RuleVersion | None:
    """Return the version of a rule that the effects now running were written against, if they are a proposal's."""
    authority = game.citation
    if not isinstance(authority, Authority) or authority.law_seen is None or rule.version_id <= authority.law_seen:
        return None
    earlier = game.state.select(RuleVersion).where(RuleVersion.rule_id == rule.id, RuleVersion.id <= authority.law_seen)
    return next(iter(game.state.query(earlier.order_by(RuleVersion.id.desc()).limit(1))), None)


def edit(game: Game, rule: Rule, change: Edit, base: RuleVersion | None = None) -> None:
    """Change a rule's text. Every proposal, effect and admin's edit of a text comes through here.

    The change is made to the text that its author read, which is `base`, and then merged with whatever has happened to
    the rule since. A figure that it rewrites changes its setting. If a whole new text clashes with an earlier
    amendment, the later stands and the clash is recorded. Any other change that no longer fits is refused.
    """
    lawmaking.check_changeable(rule)
    agreement.watch(game, rule)
    authority = game.citation if isinstance(game.citation, Authority) else Authority()
    before = game.law.version(rule)
    current, earlier = Wording(before.wording, before.figures), _made_by(before)
    seen = authority.texts.get(rule.id) or (Wording(base.wording, base.figures) if base else current)
    if seen.wording == current.wording:
        wording = theirs = _edited(game, rule, seen, change, authority)
    elif _goes_anywhere(change):
        wording, theirs = _edited(game, rule, current, change, authority), seen.wording
        with suppress(Refusal):
            theirs = reword(game, seen, change.edit(render(*seen)), game.settings.stored).wording
    else:
        wording = theirs = _edited(game, rule, seen, change, authority)
        if (merged := difference.merge(seen.wording, current.wording, theirs)) is not None:
            wording = merged
            if rule.id not in authority.texts:
                game.say(f"Rule {rule.shown} had meanwhile been amended by {earlier}. Both changes are kept.")
        elif isinstance(change, changes.Amend):
            _record_clash(game, rule, earlier)
        else:
            wording = _edited(game, rule, current, change, authority, since=earlier)
    authority.texts[rule.id] = Wording(theirs, game.law.figures(theirs))
    if not wording.strip() and not game.law.under(rule):
        raise Refusal(f"That leaves rule {rule.shown} empty; repeal it instead.")
    # A rule may keep a record by rewriting its own text, and that does not put it out of step.
    is_own_record = game.citation is not None and game.citation.rule is rule and in_standing_rule(game)
    has_new_effects = game.citation is not None and rule in game.citation.rescripted
    if agreement.is_automated(rule) and rule.agreed is None and not (is_own_record or has_new_effects):
        rule.agreed = current.wording
        authority.put_out_of_step.append(rule)
    # Text that was written to be read literally stays so while it holds anything that Markdown would misread.
    may_be_markdown = isinstance(change, changes.Amend) or not _MARKUP.search(render(*current))
    lawmaking.amend(game, rule, wording, markdown=before.markdown or (authority.markdown and may_be_markdown))
    rule.agreed = None if rule.agreed == wording else rule.agreed


@rulebook.verb(
    "this proposal changes [the] words|wording only",
    "this proposal changes words only",
    words=lambda _: "Its edits to rules' texts are of wording only, so they put no rule out of step.",
)
def keep_in_step(game: Game) -> None:
    if not (isinstance(game.citation, Authority) and game.citation.texts):
        raise Refusal("That goes in a proposal that edits a rule's text, after any lines that do so.")
    for rule in game.citation.put_out_of_step:
        rule.agreed = None


def _goes_anywhere(change: Edit) -> bool:
    """Return whether a change is meant for the text as it then stands, rather than for particular words in it."""
    return isinstance(change, changes.Append | changes.ReplaceThroughout) or getattr(change, "everywhere", False)


def _made_by(version: RuleVersion) -> str:
    return (
        version.proposal_name
        if version.proposal
        else "an admin"
        if version.mover
        else version.reason or "another change"
    )


def _edited(game: Game, rule: Rule, seen: Wording, change: Edit, authority: Authority, since: str = "") -> str:
    """Return the wording that a change makes of `seen`, and change the setting of each figure that it rewrites."""
    try:
        text = change.edit(render(*seen))
    except Refusal as refusal:
        lead = (
            f"Rule {rule.shown} has been amended by {since} since this was written." if since else f"Rule {rule.shown}:"
        )
        raise Refusal(f"{lead} {refusal}") from None
    reworded = reword(game, seen, text, game.settings.stored)
    for key, value in reworded.overwritten.items() if authority.changes_settings else ():
        # The setting may belong to another rule that can't be changed. The figure is then reported as not followed.
        with suppress(Refusal), game.savepoint():
            change_setting(game, key, value)
            authority.followed[key] = value
    if reworded.overwritten:
        reworded = reword(game, seen, text, game.settings.stored)
    authority.unfollowed |= {(rule, key): value for key, value in (reworded.doubtful | reworded.overwritten).items()}
    return reworded.wording


def _record_clash(game: Game, rule: Rule, earlier: str) -> None:
    clash = (
        f"and {earlier} changed the same words of rule {rule.shown}. "
        "The later text stands, and the rule's history in `/rule` has the earlier."
    )
    if isinstance(game.citation, Authority):
        game.citation.clashes.append(clash)
    else:
        game.say(f"⚠️ This edit {clash}")


def stale_effects(game: Game, rule: Rule, base: RuleVersion, effects: str) -> str | None:
    """Return a warning if these effects would replace newer ones. It continues the sentence "Proposal 12 …"."""
    if game.law.version(rule).effects != base.effects and standing_part(game, effects):
        return f"replaces effects of rule {rule.shown} that had changed since it was written. `/rule` has both."
    return None


def apply(game: Game, rule: Rule, amendment: Amendment) -> str | None:
    """Give a rule a whole new text, and run the amendment's effects. Return what `stale_effects` does."""
    edit(game, rule, changes.Amend(rule=rule.id, text=amendment.text), amendment.base)
    warning = stale_effects(game, rule, amendment.base, amendment.effects)
    if game.citation:
        game.citation.rule = rule
    scripts.apply(game, amendment.effects, amendment.names or None)
    return warning
