"""Gives an author the actions and the form to propose, revise, withdraw, and repost or discard a draft."""

import dataclasses
from collections.abc import Iterable

from bot.api import (
    ANY_PHASE,
    AskFirst,
    Button,
    Form,
    Game,
    Message,
    NeedsChoice,
    Refusal,
    Reply,
    Typed,
    Upload,
    changes,
    check_phase,
    when,
    who,
)
from bot.api.effects import unfenced
from cogs.core.ballots import (
    closing,
    drafts,
    instructions,
    kinds,
    pictures,
    proposal_fields,
    proposing,
    schedule,
    summary,
    timing,
)
from cogs.core.ballots.content import is_listed
from cogs.core.ballots.hooks import WithdrawalCosts
from cogs.core.ballots.parameters import (
    Build,
    Effects,
    Fields,
    File,
    Find,
    Hidden,
    Kept,
    Kind,
    Mine,
    Pictured,
    Replace,
    TargetRule,
    Text,
    Then,
    Title,
)
from cogs.core.ballots.proposal_form import ANOTHER, KEPT, form_for
from cogs.core.ballots.rules import (
    OPEN_PROPOSAL,
    PROPOSE,
    AnotherChange,
    AuthorButtons,
    ProposalKind,
    Status,
    ballots,
    numbered,
    wizard,
)
from cogs.core.rulebook.rules import RuleButtons
from models import Draft, Player, Proposal


@ballots.action(
    PROPOSE,
    "Propose a new rule, an amendment, a repeal or a change of state",
    phases=ANY_PHASE,
    weight=3,
    says=("proposes [{text}]", "makes a proposal [{text}]", "a proposal is made"),
    reports_itself=True,
)
def propose(
    game: Game,
    author: Player,
    build: Build = "",
    title: Title = "",
    text: Text = "",
    kind: Kind = "",
    rule: TargetRule = "",
    effects: Effects = "",
    file: File = None,
    find: Find = "",
    replace: Replace = "",
    picture: Pictured = None,
    draft: Hidden = 0,
    revises: Hidden = 0,
    base: Hidden = 0,
    kept: Kept = "",
    then: Then = "",
    fields: Fields = "",
) -> Reply:
    """Post a proposal, or start the menus if none is given. To offer the form, post `propose.form_button(label)`."""
    given = title, text, effects, file, find, replace, rule, picture, draft, revises
    blank = not any(given) and kind in {"", "new rule"}
    if build and (fields or not blank):
        raise Refusal(
            "`build` writes the whole proposal, so give it alone. You can edit the result before it is posted."
        )
    if build or blank:
        begin = wizard(game).begin
        check_phase(game, begin.phases)
        return begin.perform(game, author, {"choice": build})
    earlier = drafts.need(game, author, draft) if draft and kept else drafts.saved(game, author, draft)
    source = earlier or (drafts.from_proposal(game, numbered(game, revises)) if revises else None)
    typed = Draft(
        author_id=author.id,
        kind=kind,
        rule=rule,
        title=title,
        text=text,
        effects=effects,
        find=find,
        replace=replace,
        fields=fields,
        base_version_id=base or None,
        revises=revises or None,
    )
    for mark, name in KEPT.items():
        if source and mark in kept:
            setattr(typed, name, getattr(source, name))
    drafts.name_its_kind(game, typed, source.kind_name if source and revises else "")
    # The changes that were read before say which versions its whole new texts were written against.
    read_before = earlier or (game.state.find(Proposal, revises) if revises else None)
    typed.changes, typed.picture = (read_before.changes, read_before.picture) if read_before else ([], "")
    if earlier:
        game.state.remove(earlier)
    if then == ANOTHER:
        return game.hooks.ask(AnotherChange(drafts.keep(game, author, typed)))[0]
    if picture and not (text or file or find):
        return _await_its_text(game, author, typed, picture)
    return submit(game, author, typed, file, picture)


def _await_its_text(game: Game, author: Player, draft: Draft, picture: Upload) -> Message:
    """Save a draft with its picture, and offer the form. A command that opened the form would lose the picture."""
    drafts.keep(game, author, draft)
    try:
        pictures.attach(game, draft, None, picture)
    except Refusal as refusal:
        return _not_posted(draft, refusal)
    buttons = propose.form_button("Write it", draft=draft.id), discard.button("Discard", draft=draft.id)
    return Message("Your picture is saved in a draft. Nothing is posted yet.", buttons=buttons)


@propose.form(unless=("build", "text", "file", "find", "picture"))
def proposal_form(game: Game, author: Player, typed: Typed) -> Form:
    given = {name: str(typed.get(name, "")) for name in ("kind", "rule", "title", "effects", "replace", "fields")}
    if "draft" in typed:
        draft = drafts.need(game, author, int(str(typed["draft"])))
        return form_for(game, draft, draft_id=draft.id)
    drafts.name_its_kind(game, draft := Draft(author_id=author.id, **given))  # type: ignore[arg-type]
    proposing.check_may_propose(game, author, draft.kind_name)
    drafts.read_aim(game, draft.kind, draft.rule)
    return form_for(game, draft)


@ballots.answers(RuleButtons)
def offer_to_amend(game: Game, query: RuleButtons) -> Iterable[Button]:
    if game.law.stands(query.rule) and not query.rule.immutable:
        yield propose.form_button("Amend", kind="amend", rule=game.law.handle(query.rule))


@ballots.action(
    "revise",
    "Revise your proposal; this clears its votes",
    phases=ANY_PHASE,
    weight=0.3,
    says=("revises [{proposal}] [as {text}]", "a proposal is revised"),
    reports_itself=True,
)
def revise(
    game: Game,
    author: Player,
    proposal: Mine,
    title: Title = "",
    text: Text = "",
    effects: Effects = "",
    file: File = None,
    find: Find = "",
    replace: Replace = "",
    picture: Pictured = None,
    fields: Fields = "",
) -> Message:
    if proposal.author_id != author.id:
        proposing.check_may_revise(game, author, proposal)
    draft = drafts.from_proposal(game, proposal)
    draft.title, draft.text, draft.effects = title or draft.title, text or draft.text, effects or draft.effects
    draft.find, draft.replace = find, replace
    draft.fields = proposal_fields.updated(game, draft.kind_name, draft.fields, fields)
    return submit(game, author, draft, file, picture)


@revise.form(unless=("title", "text", "effects", "file", "find", "picture", "fields"))
def revision_form(game: Game, author: Player, typed: Typed) -> Form:
    proposal = OPEN_PROPOSAL.read(game, typed["proposal"])
    proposing.check_may_revise(game, author, proposal)
    return form_for(game, drafts.from_proposal(game, proposal))


def submit(
    game: Game, author: Player, draft: Draft, file: Upload | None = None, picture: Upload | None = None
) -> Message:
    """Save a new draft, read it, and post it unless its author must first confirm what it does. Return the reply."""
    drafts.keep(game, author, draft)
    earlier, draft.changes = changes.from_json(draft.changes), []
    try:
        pictures.attach(game, draft, file, picture)
        if drafts.may_hold_instructions(draft) and kinds.may_change(game, draft.kind_name) != kinds.NOTHING:
            proposing.check_may_post(game, author, draft)
            if found := instructions.read_draft(game, author, draft, earlier):
                return _confirmation(game, draft, proposing.prepare(game, author, draft), found.other)
    except Refusal as refusal:
        return _not_posted(draft, refusal)
    return _post(game, author, draft)


def _post(
    game: Game, author: Player, draft: Draft, *, is_confirmed: bool = False, changes_settings: bool = True
) -> Message:
    try:
        with game.savepoint():
            prepared = proposing.prepare(game, author, draft, changes_settings=changes_settings)
            rehearsal = prepared.rehearsal
            if (rehearsal.unfollowed or rehearsal.is_forbidden or rehearsal.checked.obstacles) and not is_confirmed:
                return _confirmation(game, draft, prepared, [])
            proposal = proposing.publish(game, author, draft, prepared)
    except Refusal as refusal:
        return _not_posted(draft, refusal)
    number = proposal.number
    ends = when(game, schedule.voting_ends(game, proposal)) + timing.unless_held(game)
    lines = [f"{proposal.capital_name} is {'revised' if draft.revises else 'posted'}. Voting ends {ends}."]
    lines += [f"⚠️ As the game stands, its effects would fail. {each}" for each in rehearsal.checked.obstacles[:3]]
    lines += [f"⚠️ {each}" for each in proposal.notes]
    offers = [revise.form_button("Revise", proposal=number), *game.hooks.ask(AuthorButtons(revises=number))]
    if rehearsal.followed:
        offers.append(words_only.button("Change the words only", proposal=number))
    elif rehearsal.unfollowed and not changes_settings:
        offers.insert(0, match_figures.button("Change the setting too", "good", proposal=number))
    return Message("\n".join(lines), buttons=(*offers, withdraw.button("Withdraw", proposal=number, ask=True)))


def _not_posted(draft: Draft, refusal: Refusal) -> Message:
    buttons = [propose.form_button("Edit", draft=draft.id), discard.button("Discard", draft=draft.id)]
    if draft.revises:
        buttons.append(repost.button("Post it as a new proposal", draft=draft.id))
    elif draft.kind == drafts.CHANGES:
        buttons.append(post_as_rule.button("Post as a new rule", draft=draft.id))
    if draft.picture:
        buttons.append(remove_picture.button("Remove the picture", draft=draft.id))
    return Message(f"{refusal}\nNothing was posted. Your draft is saved.", buttons=tuple(buttons), refusal=str(refusal))


def _confirmation(game: Game, draft: Draft, prepared: proposing.Prepared, other: list[str]) -> Message:
    """Return what a draft would do, with the buttons to post it or to change it."""
    listed = is_listed(prepared.proposal)
    buttons = [confirm.button("Propose these changes" if listed else "Propose it as it is", "good", draft=draft.id)]
    if any(prepared.rehearsal.unfollowed.values()):
        buttons.append(confirm.button("Change the setting too", "good", draft=draft.id, settings=1))
    buttons.append(propose.form_button("Edit", draft=draft.id))
    if listed:
        buttons += [post_as_rule.button("Post as a new rule", draft=draft.id), *game.hooks.ask(AuthorButtons(draft.id))]
    shown = summary.for_its_author(game, prepared.proposal, other)
    return dataclasses.replace(
        shown,
        # On a phone, the end of a long draft is off the screen.
        title="Not posted: its effects would fail" if prepared.rehearsal.checked.obstacles else shown.title,
        buttons=(*buttons, discard.button("Discard", draft=draft.id)),
    )


@ballots.action("confirm_draft", "Post a draft as it was shown to you", weight=2, private=True)
def confirm(game: Game, author: Player, draft: Hidden, settings: Hidden = 0) -> Message:
    saved = drafts.need(game, author, draft)
    if settings:
        meant = {key: each for key, each in proposing.prepare(game, author, saved).rehearsal.unfollowed.items() if each}
        # A line that an earlier press added gives way, so that no setting is changed twice.
        kept = [
            line
            for line in unfenced(saved.effects).splitlines()
            if not any(line.startswith(f"change {key} to ") for key in meant)
        ]
        saved.effects = "\n".join([*kept, *(f"change {key} to {value}" for key, value in meant.items())])
    return _post(game, author, saved, is_confirmed=True)


@ballots.action("post_as_rule", "Post a draft's text as a new rule, whatever it seems to say", private=True)
def post_as_rule(game: Game, author: Player, draft: Hidden) -> Message:
    saved = drafts.need(game, author, draft)
    saved.kind, saved.changes, saved.unplaced, saved.orders = ProposalKind.ENACT.value, [], [], ""
    return _post(game, author, saved)


@ballots.action("match_figures", "Make your amendment change the settings whose figures it rewrote", private=True)
def match_figures(game: Game, author: Player, proposal: Mine) -> Message:
    return _revise_what_figures_do(game, author, proposal, changes_settings=True)


@ballots.action("words_only", "Make your amendment leave the settings whose figures it rewrote", private=True)
def words_only(game: Game, author: Player, proposal: Mine) -> Message:
    return _revise_what_figures_do(game, author, proposal, changes_settings=False)


def _revise_what_figures_do(game: Game, author: Player, proposal: Proposal, *, changes_settings: bool) -> Message:
    proposing.check_may_revise(game, author, proposal)
    if proposal.changes_settings == changes_settings:
        raise Refusal(
            f"{proposal.capital_name} already changes {'the setting too' if changes_settings else 'only the words'}."
        )
    draft = drafts.keep(game, author, drafts.from_proposal(game, proposal))
    if is_listed(proposal):
        draft.text, draft.effects = proposal.text, proposal.effects.removeprefix(proposal.orders).strip()
        draft.unplaced, draft.orders, draft.cited = proposal.unplaced, proposal.orders, proposal.cited
    return _post(game, author, draft, is_confirmed=True, changes_settings=changes_settings)


@ballots.action("remove_picture", "Post your draft, or revise your proposal, without its picture", private=True)
def remove_picture(game: Game, author: Player, draft: Hidden = 0, revises: Hidden = 0) -> Message:
    if draft:
        saved = drafts.need(game, author, draft)
        return _submit_again(game, author, saved, revises=saved.revises, picture="")
    proposing.check_may_revise(game, author, proposal := numbered(game, revises))
    revision = drafts.from_proposal(game, proposal)
    revision.picture = ""
    return submit(game, author, revision)


@ballots.action(
    "withdraw", "Withdraw your proposal", weight=0.1, says=("withdraws [{proposal}]", "a proposal is withdrawn")
)
def withdraw(game: Game, author: Player, proposal: Mine, ask: AskFirst = False) -> str:
    proposing.check_may_withdraw(game, author, proposal)
    if ask and (costs := game.hooks.ask(WithdrawalCosts(proposal))):
        raise NeedsChoice(" ".join(costs), withdraw.button("Withdraw it anyway", "bad", proposal=proposal.number))
    closing.strike(game, proposal, Status.WITHDRAWN, f"{who(author)} withdraws {proposal.name}.")
    return f"{proposal.capital_name} is withdrawn. `/proposals number:{proposal.typed}` still has its text."


@ballots.action("discard", "Discard a draft", phases=ANY_PHASE, private=True)
def discard(game: Game, author: Player, draft: Hidden) -> str:
    """Delete a draft. To offer this, post `discard.button(label, draft=draft.id)`."""
    game.state.remove(drafts.need(game, author, draft))
    return "Discarded your draft. Nothing was posted."


@ballots.action("repost", "Post a saved draft as a new proposal", private=True)
def repost(game: Game, author: Player, draft: Hidden) -> Message:
    """Post a saved draft as a new proposal. To offer this, post `repost.button(label, draft=draft.id)`."""
    saved = drafts.need(game, author, draft)
    return _submit_again(game, author, saved, revises=None, picture=saved.picture)


def _submit_again(game: Game, author: Player, saved: Draft, *, revises: int | None, picture: str) -> Message:
    game.state.remove(saved)
    kept = "kind", "kind_name", "rule", "title", "changes", "base_version_id", *KEPT.values()
    content = {name: getattr(saved, name) for name in kept}
    return submit(game, author, Draft(author_id=author.id, revises=revises, picture=picture, **content))
