"""Applies a proposal that passed, and tries a proposal out before it is posted."""

import logging
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from bot.api import Book, Change, Fact, Game, Message, Refusal, changes, count, escape, lawmaking
from bot.api.effects import HOLDER, scripts, standing_effects
from cogs.core.ballots import guards, kinds, new_numbers
from cogs.core.ballots.content import Content, content_of, one_change
from cogs.core.ballots.rules import (
    CARD,
    Enacting,
    LeftForAnAdmin,
    NewRuleNumber,
    ProposalApplied,
    ProposalKind,
    Rehearsed,
    RuleAltered,
    author_of,
)
from cogs.core.rulebook import agreement, amending, comparison
from cogs.core.rulebook.changing import Changer, announcing_once
from cogs.core.rulebook.rewording import Reworded, reword
from cogs.core.rulebook.rules import Transmute, label
from models import Proposal, Rule, RuleVersion

log = logging.getLogger(__name__)

#: A change that is not to one rule's text rearranges the whole book, so this bounds their number times the book's size.
_MOST_WORK = 100_000
#: Replacing words throughout the book takes about as long as this many such changes.
_THROUGHOUT = 20


@dataclass(frozen=True, eq=False)
class ChangesMade(Fact):
    """A proposal has just made the changes that `game.state.changes` has from `first_change` on."""

    proposal: Proposal
    first_change: int
    #: The game's highest id before those changes.
    last_id: int
    #: The book's contents before those changes.
    book: Book


@dataclass
class Rehearsal:
    """A rehearsal holds what a proposal did in a trial run."""

    checked: scripts.Applied
    #: An amendment's text with its placeholders. Only `rehearse` gives this.
    reworded: Reworded | None = None
    #: What its author and the voters should know, a sentence each.
    notes: list[str] = field(default_factory=list)
    #: The settings that it changes by rewriting their figures.
    followed: dict[str, str] = field(default_factory=dict)
    #: The settings whose figures it rewrites in words only, each with the value that was likely meant, or "".
    unfollowed: dict[str, str] = field(default_factory=dict)
    #: For a list of changes, what it does to the book.
    difference: str = ""
    #: Whether a rule forbids a change that its effects would make, at once or later.
    is_forbidden: bool = False
    #: The title of each rule that it enacts with words of its own, and does not repeal again.
    enacts: list[str] = field(default_factory=list)
    #: The title, or else the number, of each rule whose text it edits.
    amends: list[str] = field(default_factory=list)


def rehearse(
    game: Game,
    kind: ProposalKind,
    rule: Rule | None,
    base: RuleVersion | None,
    text: str,
    effects: str,
    stand_in: Proposal | None = None,
) -> Rehearsal:
    """Try out a proposal of one change, as `try_out` does.

    `rule` is the rule that it acts on, and `base` is the version that an amendment was written against.
    """
    made = one_change(kind, rule.id if rule else None, base.id if base else None, "", text)
    rehearsal = try_out(game, Content(made, effects), Enacting(subject=stand_in))
    rehearsal.reworded = reword(game, base, text, game.settings.stored) if base else None
    return rehearsal


def try_out(game: Game, content: Content, citation: Enacting) -> Rehearsal:
    """Make a proposal's changes in a trial that is then undone, and refuse it if it could never be applied.

    Only the citation's subject is changed: it records which other proposals this one depends on.
    """
    _check_size(game, content)
    if citation.subject:
        guards.check_content(game, citation.subject, content)
    warnings = game.scratch(lawmaking.Notes).lines = list[str]()
    before = comparison.Snapshot.of(game) if content.listed else None
    named = (game.state.get(Rule, getattr(change, "rule", 0)) for change in content.changes)
    out_of_step = {rule for rule in named if rule and agreement.disagreement(game, rule)}
    settings = {key: game.settings.stored(key) for key in game.settings.in_play()}
    formulas = {each.key for each in standing_effects(game).deciders}
    formulas |= {each.key for each in standing_effects(game).interventions}
    thrown, last_id = len(game.dice.thrown), game.state.last_id
    running = [rule for rule in game.law.book() if rule.scripted and not rule.suspended]
    with game.trial():
        with lawmaking.citing(game, citation):
            unmet = scripts.unmet_proviso(game, content.effects)
            checked = _make(game, content, citation, None, lambda: scripts.rehearse(game, content.effects))
            by_title = new_numbers.naming_by_title(game, last_id, content.effects)
        game.hooks.settle()
        running += [checked.rule] if checked.rule and checked.rule not in running else []
        stopped = (rule for rule in running if rule.suspended and not rule.repealed)
        warned = [*warnings, *(f"The bot would suspend {label(rule)}. {rule.suspended}" for rule in stopped)]
        with lawmaking.citing(game, Enacting(subject=citation.subject, rule=checked.rule)):
            later = guards.forbidden_later(game, content.effects)
        rehearsal = Rehearsal(checked, followed=citation.followed, is_forbidden=bool(checked.forbidden or later))
        rehearsal.enacts = [
            each.title for each in citation.enacted if each.title not in {"", HOLDER} and game.law.stands(each)
        ]
        edited = (game.state.get(Rule, rule_id) for rule_id in citation.texts)
        rehearsal.amends = [rule.title or f"rule {rule.shown}" for rule in edited if rule]
        rehearsal.notes = [*later, *_about_figures(game, citation, rehearsal, settings, out_of_step), *warned]
        changed = {key for key in game.settings.in_play() if game.settings.stored(key) != settings.get(key)}
        rehearsal.notes += [*checked.cautions, *game.hooks.ask(Rehearsed(formulas, changed))]
        rehearsal.notes += [f"As the game stands it would have no effect, since it needs: {unmet}."] if unmet else []
        for lines in (checked.words, checked.obstacles, rehearsal.amends, rehearsal.notes):
            lines[:] = map(by_title, lines)
        rehearsal.difference = comparison.between(before, comparison.Snapshot.of(game)) if before else ""
        if rehearsal.difference and game.dice.thrown[thrown:]:
            rehearsal.notes.append("Dice are rolled if it passes. What they decide in the difference is only a sample.")
    return rehearsal


def _check_size(game: Game, content: Content) -> None:
    """Refuse a list of changes that would keep every game waiting for seconds."""
    made = [each for each in content.changes if not isinstance(each, changes.TextChange)]
    size = len(game.state.all(Rule)) + sum(isinstance(each, changes.Enact) for each in made)
    most = max(_MOST_WORK // max(size, 1), _THROUGHOUT)
    if sum(_THROUGHOUT if isinstance(each, changes.ReplaceThroughout) else 1 for each in made) > most:
        raise Refusal(
            f"In a book of this size, a proposal can make at most {most} changes besides edits to a rule's text, and "
            f"replacing words throughout the book counts as {_THROUGHOUT}. Split it into several proposals."
        )


def _about_figures(
    game: Game, citation: Enacting, rehearsal: Rehearsal, settings: dict[str, str], out_of_step: set[Rule]
) -> Iterator[str]:
    """Say how the edited rules' wording and the bot's behaviour would agree, and fill in `rehearsal.unfollowed`."""
    for key, value in citation.followed.items():
        read, now = game.library.settings[key].read, game.settings.stored(key)
        if read(now) != read(value):
            raise Refusal(
                f"Its text says {escape(value)}, but its effects change `{key}` to {escape(now)}. Make them agree."
            )
        was = f" from {escape(settings[key])}" if key in settings else ""
        yield f"The bot follows the new figure: `{key}` changes{was} to {escape(value)}."
    for (rule, key), value in citation.unfollowed.items():
        if key in agreement.unstated(game, rule) and game.law.stands(rule):
            rehearsal.unfollowed[key] = value
            out_of_step.add(rule)
            stays = escape(game.settings.stored(key))
            yield f"It changes a figure of rule {rule.shown} in words only: the bot will use {stays} (`{key}`)."
    for rule in (game.state.need(Rule, each) for each in citation.texts):
        if rule not in out_of_step and agreement.disagreement(game, rule):
            yield (
                f"It changes the words of rule {rule.shown}, but not what the bot does. An admin must look at it, "
                "unless the effects end with `this proposal changes words only`."
            )


def apply(game: Game, proposal: Proposal) -> None:
    """Apply all of a passed proposal, or none of it if any part fails.

    The vote stands either way. A failure is stored in `proposal.trouble`, and the admins are alerted.
    """
    try:
        with game.hooks.counting_apart():
            carry_out(game, proposal)
    except Exception as error:
        if game.must_give_up(error):
            raise
        if not isinstance(error, Refusal):
            log.exception("Proposal %s of game %s could not be applied", proposal.number, game.record.id)
        cause = str(error) if isinstance(error, Refusal) else "The bot met a fault of its own."
        proposal.trouble = f"{proposal.capital_name} passed, but none of it could be applied. {cause}"
    if proposal.trouble:
        game.alert(f"{proposal.trouble} Its text is kept: `/proposals number:{proposal.typed}`.")
        game.hooks.report(LeftForAnAdmin(proposal))
    if proposal.applied:
        game.hooks.report(ProposalApplied(proposal))
    game.hooks.settle()
    game.show(CARD, proposal.id)


def carry_out(game: Game, proposal: Proposal) -> None:
    """Make the proposal's changes in a savepoint. Unlike `apply`, let any refusal through to the caller."""
    content, citation = content_of(game, proposal), citation_for(game, proposal)
    citation.law_seen, citation.markdown = proposal.law_seen, proposal.markdown
    citation.changes_settings = proposal.changes_settings
    guards.check_content(game, proposal, content)
    kind = kinds.called(game, proposal.kind_name)
    is_only_a_statement = bool(kind and kind.body) or kinds.may_change(game, proposal.kind_name) == kinds.NOTHING
    with lawmaking.citing(game, citation_for(game, proposal)):
        unmet = scripts.unmet_proviso(game, content.effects, proposal.names)
    if unmet:
        game.say(said := f"{proposal.capital_name} has no effect, since it needs: {unmet}.")
        proposal.result += f"\n{said}"
        return
    with game.savepoint():
        proposal.trouble, proposal.applied, proposal.footprint = None, True, []
        if content.listed or not content.changes:
            game.say(f"📜 {proposal.capital_name} takes effect.")
        make_under(game, citation, content, proposal.names)
        problems = [f"{proposal.capital_name} {clash}" for clash in citation.clashes]
        if proposal.unplaced:
            left = count(len(proposal.unplaced), "instruction")
            problems.append(f"{proposal.capital_name} has {left} that the bot could not place, for an admin to enact.")
        elif not (content.changes or content.effects or is_only_a_statement):
            problems.append(f"{proposal.capital_name} changes the game in prose, so an admin must carry it out.")
        proposal.trouble = " ".join(problems) or None


def citation_for(game: Game, proposal: Proposal) -> Enacting:
    """Return the citation that records a change as this proposal's."""
    return Enacting(
        author_of(game, proposal).name, proposal.number, proposal.tally, subject=proposal, proposal_label=proposal.label
    )


def make_under(game: Game, citation: Enacting, content: Content, names: dict[str, int]) -> None:
    """Make changes and run effects as the proposal that is the citation's subject."""
    before = len(game.state.changes), game.state.last_id, game.law.contents
    # Rules that the proposal sets off run under its citation, so a renumbering is part of the same rule version.
    with lawmaking.citing(game, citation), game.savepoint(), announcing_once(game):
        _make(game, content, citation, citation.subject, lambda: scripts.apply(game, content.effects, names))
    if citation.subject:
        game.hooks.report(ChangesMade(citation.subject, *before))
        game.hooks.settle()


def _make(
    game: Game,
    content: Content,
    citation: Enacting,
    proposal: Proposal | None,
    run_effects: Callable[[], scripts.Applied],
) -> scripts.Applied:
    """Make the changes in order and run the effects. In a rehearsal, `proposal` is None."""

    def next_number() -> int | None:
        offered = game.hooks.ask(NewRuleNumber(proposal)) if proposal else []
        return next((each for each in offered if not game.state.find(Rule, each)), None)

    changer = Changer(game, next_number, citation.markdown)
    citation.declared.update(standing_effects(game).declared())
    # The effects of a lone repeal go first, since they may need what the rule provides.
    is_lone_repeal = not content.listed and any(isinstance(each, changes.Repeal) for each in content.changes)
    applied = run_effects() if is_lone_repeal else None
    amended: dict[Rule, int] = {}
    for change in content.changes:
        said = len(game.lines)
        if isinstance(change, changes.Transmute) and len(content.changes) > 1:
            game.hooks.insist(Transmute(changer.rule(change.rule)))
        for rule in changer.make(change, announce=content.listed):
            if isinstance(change, changes.TextChange):
                amended.setdefault(rule, change.base)
            if proposal and not content.listed:
                _announce_its_one_change(game, proposal, change, rule, said)
            if proposal and rule not in citation.enacted and not isinstance(change, _KEEPING_THEIR_NUMBERS):
                game.hooks.report(RuleAltered(proposal, rule))
    # Standing effects go to the first rule that it makes, or else to the only rule whose text it changes.
    holders = [
        rule for rule in citation.enacted[:1] or (list(amended) if len(amended) == 1 else []) if not rule.repealed
    ]
    citation.rule = next(iter(holders), None)
    if citation.rule and (base := game.state.get(RuleVersion, amended.get(citation.rule, 0))):
        citation.clashes += filter(None, [amending.stale_effects(game, citation.rule, base, content.effects)])
    return applied or run_effects()


_KEEPING_THEIR_NUMBERS = changes.Repeal | changes.Renumber | changes.Move


def _announce_its_one_change(game: Game, proposal: Proposal, change: Change, rule: Rule, at: int) -> None:
    verb = {"enact": "becomes", "amend": "amends", "repeal": "repeals"}.get(change.kind)
    if verb:
        game.lines.insert(at, Message(f"📜 {proposal.capital_name} {verb} {label(rule)}."))
    if isinstance(change, changes.Enact):
        proposal.rule_id = rule.id
