"""Checks a draft and posts it, as a new proposal or as a revision."""

import re
from contextlib import suppress
from dataclasses import dataclass, replace

from bot.api import (
    MAX_TEXT,
    MAX_TITLE,
    RUNNING,
    Change,
    Game,
    Refusal,
    changes,
    check_length,
    check_phase,
    count,
    echo,
    fold,
    lifecycle,
    listing,
    one_line,
    plain_words,
    render,
    shorten,
    stored_pictures,
    unescape,
    when,
    who,
    with_names,
)
from bot.api.effects import Mistake, as_list, immediate_part, standing_effects, standing_part, unfenced
from cogs.core.ballots import content, drafts, enactment, kinds, proposal_fields, schedule, summary, timing, titles
from cogs.core.ballots.enactment import Rehearsal
from cogs.core.ballots.procedure import Procedure, settings_for
from cogs.core.ballots.rules import (
    CARD,
    Enacting,
    NewProposalNumber,
    ProposalKind,
    ProposalPosted,
    Propose,
    Revise,
    Status,
    check_open,
    drop_leavers_votes,
    made_for,
    numbered,
    open_proposals,
    post_again,
    votes_on,
    voting,
)
from cogs.core.roster import rules as roster
from cogs.core.rulebook.amending import find_and_replace
from models import Draft, Player, Proposal, Rule, RuleVersion

MOST_OPEN, MOST_NOTES = 500, 20
#: A revision must differ in one of these columns.
_WHAT_IT_SAYS = ("kind", "rule_id", "title", "text", "effects", "changes", "changes_settings", "picture", "fields")
_WHAT_IS_WORKED_OUT = (
    "base_version_id", "cited", "difference", "gist", "law_seen", "markdown", "names", "notes", "orders", "requires",
    "unplaced",
)  # fmt: skip


def check_may_propose(game: Game, author: Player, kind_name: str = "") -> None:
    """Refuse unless the game is running and its rules and limits let this player make a new proposal now."""
    check_phase(game, RUNNING)
    if reason := game.hooks.objection(Propose(author, kind_name)):
        raise Refusal(reason)
    kinds.check_may_make(game, author, kind_name)
    check_room_to_open(game)
    _check_authors_limit(game, author, kind_name)


def check_room_to_open(game: Game, more: int = 1) -> None:
    """Refuse if opening this many more proposals would take the game past `MOST_OPEN`."""
    if len(open_proposals(game)) + more > MOST_OPEN:
        raise Refusal(f"A game can have at most {MOST_OPEN} proposals open at once.")


def _check_authors_limit(game: Game, author: Player, kind_name: str) -> None:
    """Refuse a player who has too many proposals. A kind with its own `per player:` line is counted apart."""

    def counted_with(name: str) -> str | None:
        return name if "voting.per_player" in kinds.own_settings(game, name) else None

    settings, is_weekly = Procedure(game, kind_name), schedule.is_weekly(game, kind_name)
    limit, weekly = settings.whole("voting.per_player"), schedule.collecting(game, kind_name) if is_weekly else None
    if not limit or (is_weekly and not weekly):
        return
    mine = [
        each
        for each in (made_for(game, weekly) if weekly else open_proposals(game))
        if each.author_id == author.id and counted_with(each.kind_name) == counted_with(kind_name)
    ]
    if len(mine) >= limit:
        due = schedule.deadline.due(game, weekly) if weekly else None
        wait = f"The next ballot opens {when(game, due)}" if due else "Wait until one closes"
        allowed = f"You may have only {count(limit, 'proposal')} {'on a ballot' if weekly else 'open at once'}"
        raise Refusal(f"{settings.cite('voting.per_player', f'{allowed}, and made {mine[-1].name}.')} {wait}.")


def check_may_withdraw(game: Game, author: Player, proposal: Proposal) -> None:
    check_phase(game, RUNNING)
    if check_open(proposal).author_id != author.id:
        raise Refusal(f"Only its author can revise or withdraw {proposal.name}.")
    ballot = schedule.ballot_of(game, proposal)
    if ballot.weekly and not ballot.collecting:
        raise voting.refusal(game, f"The deadline to revise or withdraw {proposal.name} has passed.")
    settings = settings_for(game, proposal)
    if settings.value("voting.revisions") == "until the first vote" and votes_on(game, proposal):
        raise Refusal(
            settings.cite("voting.revisions", "A proposal can't be revised or withdrawn once a vote has been cast.")
        )


def check_may_revise(game: Game, author: Player, proposal: Proposal) -> None:
    check_may_withdraw(game, author, proposal)
    if (settings := settings_for(game, proposal)).value("voting.revisions") == "never":
        raise Refusal(settings.cite("voting.revisions", "A proposal can't be revised in this game."))
    if reason := game.hooks.objection(Revise(author, proposal)):
        raise Refusal(reason)


@dataclass(frozen=True)
class Prepared:
    """A draft that has been checked and tried out is ready to be posted."""

    #: An unsaved proposal that holds all that the draft becomes.
    proposal: Proposal
    rehearsal: Rehearsal


def post(game: Game, author: Player, draft: Draft) -> tuple[Proposal, Rehearsal]:
    """Check and rehearse a saved draft, post it, and delete it. Return the proposal and its rehearsal."""
    prepared = prepare(game, author, draft)
    return publish(game, author, draft, prepared), prepared.rehearsal


def check_may_post(game: Game, author: Player, draft: Draft) -> Proposal | None:
    """Refuse unless the author may post the draft now. Return the proposal that it revises, if any."""
    if draft.revises:
        check_may_revise(game, author, revised := numbered(game, draft.revises))
        if draft.kind_name != revised.kind_name:
            raise Refusal(f"A revision can't make {revised.name} another kind of proposal.")
        return revised
    check_may_propose(game, author, draft.kind_name)
    return None


def prepare(game: Game, author: Player, draft: Draft, *, changes_settings: bool = True) -> Prepared:
    """Work out the proposal that a draft makes, and try it out. Refuse if it can't be posted."""
    revised = check_may_post(game, author, draft)
    if revised and draft.title == revised.title and _has_an_automatic_title(game, author, revised):
        draft.title = ""
    prepared = work_out(game, author, draft, revised, changes_settings=changes_settings)
    if revised and all(getattr(revised, name) == getattr(prepared.proposal, name) for name in _WHAT_IT_SAYS):
        raise Refusal(f"That is how {revised.name} already reads.")
    return prepared


def _has_an_automatic_title(game: Game, author: Player, proposal: Proposal) -> bool:
    """Return whether the proposal has the title that it would get if its author gave none."""
    with suppress(Refusal), game.trial():
        untitled = drafts.from_proposal(game, proposal)
        untitled.title = ""
        again = work_out(game, author, untitled, proposal, changes_settings=proposal.changes_settings)
        return again.proposal.title == proposal.title
    return False


def work_out(game: Game, author: Player, draft: Draft, revised: Proposal | None, *, changes_settings: bool) -> Prepared:
    """Do what `prepare` does, without asking whether the author may propose or revise now."""
    proposal = _stand_in(game, author, draft.kind_name, revised)
    proposal.markdown, proposal.changes_settings, proposal.law_seen = True, changes_settings, game.state.last_id
    proposal.picture = draft.picture
    if draft.changes or draft.unplaced or draft.orders:
        _fill_in_its_list(game, proposal, draft)
    else:
        _fill_in_its_one_change(game, proposal, draft)
    proposal_fields.fill_in(game, author, proposal, draft.fields)
    if kind := kinds.called(game, proposal.kind_name):
        kinds.check_conditions(game, kind, author, proposal)
    citation = Enacting(subject=proposal, changes_settings=changes_settings)
    try:
        rehearsal = enactment.try_out(game, content.content_of(game, proposal), citation)
    except Mistake as mistake:
        if advice := _advice_to_depend(game, proposal, mistake.problem):
            raise Refusal(f"{mistake}\n{advice[0]}") from None
        raise
    for obstacle in rehearsal.checked.obstacles[:1]:
        rehearsal.notes += _advice_to_depend(game, proposal, obstacle)
    if not all(timing.is_earlier(game, numbered(game, int(number)), proposal) for number in proposal.requires):
        raise Refusal(timing.ONLY_EARLIER)
    warnings = [f"{summary.WOULD_HAVE_FAILED} {each}" for each in rehearsal.checked.obstacles[:2]]
    proposal.gist, proposal.names = as_list([*warnings, *rehearsal.checked.words]), rehearsal.checked.names
    if not _given_title(game, draft):
        proposal.title = titles.with_its_effects(game, proposal, rehearsal)
    rest = rehearsal.notes[MOST_NOTES:]
    more = [f"There is no room for {count(len(rest), 'more warning')}."] if rest else []
    proposal.notes, proposal.difference = [*rehearsal.notes[:MOST_NOTES], *more], rehearsal.difference
    return Prepared(proposal, rehearsal)


def _advice_to_depend(game: Game, proposal: Proposal, problem: str) -> list[str]:
    """Return advice to wait for an open proposal, if a trial shows that it makes the name that `problem` quotes."""
    if not (name := re.search(r"“([^”]+)”", problem)):
        return []
    # A plural or a singular may be all that the other proposal has.
    stem, made = fold(unescape(name[1])).removesuffix("s"), content.content_of(game, proposal)
    earlier = (each for each in open_proposals(game) if timing.is_earlier(game, each, proposal))
    for other in [each for each in earlier if stem in fold(f"{each.title} {each.text} {each.effects}")][-3:]:
        line = f"only if proposal {other.typed} passes"
        # Each trial has a stand-in of its own, since it records the dependency there.
        subject = _stand_in(game, game.state.need(Player, proposal.author_id), proposal.kind_name, None)
        copy_content(proposal, subject)
        subject.requires = {}
        try:
            with game.hooks.counting_apart():
                waiting = replace(made, effects=f"{line}\n{made.effects}")
                left = enactment.try_out(game, waiting, Enacting(subject=subject)).checked.obstacles
        except Refusal as refusal:
            left = [str(refusal)] if isinstance(refusal, Mistake) and refusal.line > 1 else [name[0]]
        if not any(name[0] in each for each in left):
            return [f"{name[0]} comes with {other.name}, which is still open. To use it, begin with `{line}`."]
    return []


def _fill_in_its_list(game: Game, proposal: Proposal, draft: Draft) -> None:
    made = changes.from_json(draft.changes)
    # Whichever kind a mixture counted as, it would get round a rule about one of the others.
    if len(kinds := content.kinds_in(made)) > 1 and (readers := standing_effects(game).readers(content.read_kind)):
        raise Refusal(
            f"Rule {readers[0].shown} goes by a proposal's kind, and this is of several: {', '.join(sorted(kinds))}. "
            "Make a proposal for each kind of change."
        )
    proposal.kind, proposal.rule_id = content.kind_of(made).value, content.only_rule(made)
    proposal.changes, proposal.unplaced, proposal.cited = draft.changes, draft.unplaced, draft.cited
    proposal.text, proposal.orders = check_length(draft.text, MAX_TEXT, "A proposal"), draft.orders
    proposal.effects = "\n".join(filter(None, (draft.orders, unfenced(draft.effects))))
    proposal.title = _given_title(game, draft) or _title_of_list(game, made, draft)


def _given_title(game: Game, draft: Draft) -> str:
    return check_length(one_line(with_names(game, draft.title)), MAX_TITLE, "A title")


def _title_of_list(game: Game, made: list[Change], draft: Draft) -> str:
    """Return a title that names the rules which the changes are to, or else the start of the text."""
    book = game.law.contents.by_id
    named = (each if isinstance(each, changes.Enact) else book.get(getattr(each, "rule", 0)) for each in made)
    only_enacts = all(isinstance(each, changes.Enact) for each in made)
    opening, noun = ("", "New rule") if only_enacts else ("Changes to ", "rule")
    if all(isinstance(each, changes.Transmute) for each in made):
        opening = "Transmute "
    names = dict.fromkeys(
        each.title or f"{noun} {each.number}" for each in named if each and (each.title or each.number)
    )
    return shorten(with_names(game, opening + listing(names)) if names else plain_words(game, draft.text), 60)


def _fill_in_its_one_change(game: Game, proposal: Proposal, draft: Draft) -> None:
    kind, rule = drafts.read_aim(game, draft.kind, draft.rule)
    base = base_version(game, rule, draft) if rule and kind is ProposalKind.AMEND else None
    effects = unfenced(draft.effects)
    if base and base.effects and standing_part(game, effects) == base.effects:
        # The form was filled in with the rule's standing effects. They are unchanged, so leave them out.
        effects = immediate_part(game, effects)
    if draft.kind_name and kind is ProposalKind.ENACT and effects and not draft.text:
        # Its author chose a kind of the game's own, which says nothing of what the proposal does.
        kind = ProposalKind.STATE
    text = _final_text(draft, kind, base, effects)
    title = _given_title(game, draft) or _default_title(game, kind, rule, text, effects)
    proposal.kind, proposal.title, proposal.text, proposal.effects = kind.value, title, text, effects
    proposal.rule_id, proposal.base_version_id = rule.id if rule else None, base.id if base else None
    proposal.cited = content.cited_in(game, text, effects, changing=[proposal.rule_id])


def publish(game: Game, author: Player, draft: Draft, prepared: Prepared) -> Proposal:
    """Post what a draft was prepared as, delete the draft, and return the proposal."""
    revised = numbered(game, draft.revises) if draft.revises else None
    if draft.picture and not (revised and revised.picture == draft.picture):
        stored_pictures.publish(game, draft.picture)
    proposal = revised or _new_proposal(game, author, draft.kind_name)
    copy_content(prepared.proposal, proposal)
    if revised:
        _start_over(game, author, revised)
    else:
        game.note(f"{who(author)} makes {proposal.name}, {echo(proposal.title, MAX_TITLE)}.")
    game.show(CARD, proposal.id)
    game.show_status()
    roster.mark_active(game, author)
    game.state.remove(draft)
    game.hooks.report(ProposalPosted(proposal))
    return proposal


def copy_content(prepared: Proposal, proposal: Proposal) -> None:
    for name in (*_WHAT_IT_SAYS, *_WHAT_IS_WORKED_OUT):
        setattr(proposal, name, getattr(prepared, name))


def base_version(game: Game, rule: Rule, draft: Draft) -> RuleVersion:
    """Return the version of the rule that the author's form showed, or else the current version."""
    seen = game.state.get(RuleVersion, draft.base_version_id or 0)
    return seen if seen and seen.rule_id == rule.id else game.law.version(rule)


def _final_text(draft: Draft, kind: ProposalKind, base: RuleVersion | None, effects: str) -> str:
    """Return the proposal's text after any find-and-replace. Refuse a text that is missing or changes nothing."""
    was = render(base.wording, base.figures) if base else ""
    text = draft.text or was
    if draft.find:
        text = find_and_replace(text, draft.find, draft.replace)
    elif draft.replace:
        raise Refusal("Say which words to find, as well as what replaces them.")
    if base and (not text or (text == was and not effects)):
        raise Refusal(f"That leaves rule {base.shown} {'as it is' if text else 'empty; repeal it instead'}.")
    if not text and (kind is ProposalKind.ENACT or (kind is ProposalKind.STATE and not effects)):
        advice = " For effects alone, make it a state change." if effects else ""
        raise Refusal(f"A proposal needs some text.{advice}")
    return check_length(text, MAX_TEXT, "A proposal")


def _default_title(game: Game, kind: ProposalKind, rule: Rule | None, text: str, effects: str) -> str:
    if rule:
        return f"{kind.capitalize()} rule {rule.shown}"
    return shorten(plain_words(game, text) or one_line(with_names(game, effects or text)), 50)


def _next_number(game: Game, kind_name: str) -> tuple[int, str]:
    """Return the `number` and the `label` of the next proposal of this kind."""
    every, prefix = game.state.select(Proposal), kinds.line(game, kind_name, "numbered")
    latest = kinds.in_series(prefix, game, most=1) if prefix else []
    serial = 1 + max(latest[0].serial if latest else 0, lifecycle.highest_number_seen(game, prefix or ""))
    if prefix and kinds.line(game, kind_name, "own count", True):
        # A series with its own count is stored under negative numbers, and so uses up none of the ordinary ones.
        lowest = game.state.query(every.where(Proposal.number < 0).order_by(Proposal.number).limit(1))
        return lowest[0].number - 1 if lowest else -1, f"{prefix} {serial}"
    highest = game.state.query(every.order_by(Proposal.number.desc()).limit(1))
    least = game.settings.whole("proposals.first_number"), *game.hooks.ask(NewProposalNumber())
    number = max(highest[0].number + 1 if highest else 1, serial, lifecycle.highest_number_seen(game) + 1, *least)
    return number, prefix and f"{prefix} {number}"


def _blank(game: Game, author: Player, kind_name: str, revised: Proposal | None = None) -> Proposal:
    number, label = (revised.number, revised.label) if revised else _next_number(game, kind_name)
    return Proposal(
        number=number,
        label=label,
        kind_name=kind_name,
        author_id=author.id,
        ballot_id=0,
        kind=ProposalKind.ENACT.value,
        secret=False,
        posted_at=game.now,
        fields=revised.fields if revised else {},
    )


def _stand_in(game: Game, author: Player, kind_name: str, revised: Proposal | None) -> Proposal:
    """Return an unsaved proposal for `this proposal` to refer to during a rehearsal."""
    stand_in = _blank(game, author, kind_name, revised)
    stand_in.id, stand_in.status, stand_in.counted = 0, Status.PASSED.value, []
    return stand_in


def _new_proposal(game: Game, author: Player, kind_name: str) -> Proposal:
    proposal = _blank(game, author, kind_name)
    put_on_a_ballot(game, proposal)
    kinds.count_one_made(game, author, kind_name)
    return proposal


def put_on_a_ballot(game: Game, proposal: Proposal) -> None:
    """Save a new proposal, on the ballot that its kind calls for. Its votes are secret if the rules now say so."""
    ballot = schedule.ballot_for_new_proposal(game, proposal.kind_name)
    proposal.ballot_id, proposal.secret = ballot.id, settings_for(game, proposal).flag("voting.secret")
    ballot.proposal_ids = [*ballot.proposal_ids, game.state.add(proposal).id]


def _start_over(game: Game, author: Player, proposal: Proposal) -> None:
    """Clear a revised proposal's votes, and tell its voters."""
    post_again(game, proposal)
    proposal.mended, proposal.retractors = [], []
    drop_leavers_votes(game, proposal)
    votes = votes_on(game, proposal)
    voters = [game.state.need(Player, vote.player_id) for vote in votes if vote.player_id != author.id]
    for vote in votes:
        game.state.remove(vote)
    for voter in voters:
        game.tell(voter, f"{proposal.capital_name} was revised, which cleared your vote. `/todo` has its buttons.")
    cleared = " The votes cast so far are cleared." if votes else ""
    game.say(f"✏️ {who(author)} revises {proposal.name}.{cleared}", ping=voters)
