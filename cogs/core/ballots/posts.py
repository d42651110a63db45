"""Shows proposals as a post, a full page and a list, and lets a player remind others to vote."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Annotated

from bot.api import (
    FORUM,
    Action,
    Button,
    Caller,
    CardsOutdated,
    Game,
    Message,
    Page,
    Query,
    Renumbered,
    Tone,
    Wanted,
    count,
    echo,
    escape,
    everyone,
    fits,
    paged,
    split,
    stamp,
    when,
    who,
    whole,
    width,
)
from cogs.core.ballots import pictures, schedule, summary, tally, timing
from cogs.core.ballots.authoring import remove_picture, revise, withdraw
from cogs.core.ballots.content import is_listed, renamed_since
from cogs.core.ballots.mending import offer_to_mend
from cogs.core.ballots.rules import (
    ANY_PROPOSAL,
    CARD,
    OPEN_PROPOSAL,
    AuthorButtons,
    CardExtras,
    ProposalKind,
    ProposalPage,
    Status,
    author_of,
    ballots,
    open_proposals,
    votes_on,
)
from cogs.core.ballots.votes import unvote, vote_buttons, why_final
from cogs.core.roster.rules import humans
from cogs.core.rulebook.rules import label
from models import Player, Proposal, Rule, Vote

#: A post's body and votes may be this long and still fit one embed, with the lines around them.
_BODY_ROOM, _VOTES_ROOM = 2_300, 800
#: Warnings may take this much of the room for the body.
_WARNINGS_ROOM = 1_200
_TONES: dict[str, Tone] = {Status.OPEN: "open", Status.PASSED: "good", Status.DEFEATED: "bad", Status.VETOED: "bad"}
_RECENT = 15


THREADS = ballots.part(
    "threads",
    "Results in threads",
    "A proposal's thread gets its result, and is then renamed and archived.",
    needs=("Send Messages in Threads",),
    default=True,
)
PROPOSALS_FORUM = ballots.part(
    FORUM, "The proposals' forum", "Each new proposal is a forum post, tagged by status.", needs=("Manage Channels",)
)


@PROPOSALS_FORUM.wants
def a_forum(game: Game) -> Iterable[Wanted]:
    topic = f"The proposals of {game.record.name}. Make one with /propose."
    yield Wanted("", "forum", "proposals", topic, tags=[each.capitalize() for each in Status])


@dataclass(frozen=True)
class ResultNotes(Query[str]):
    """Yield Markdown to show with the result on a decided proposal's post."""

    proposal: Proposal


def heading(game: Game, proposal: Proposal) -> str:
    pattern = game.settings.text("proposals.heading")
    if proposal.label:
        return proposal.label + (f": {proposal.title}" if "TITLE" in pattern else "")
    return pattern.replace("NUMBER", str(proposal.number)).replace("TITLE", proposal.title)


def _byline(game: Game, proposal: Proposal) -> str:
    rule = game.state.get(Rule, proposal.rule_id or 0)
    aim = {ProposalKind.ENACT: "a new rule", ProposalKind.STATE: "a change to the game"}.get(
        ProposalKind(proposal.kind)
    )
    aim = aim or f"to {proposal.kind} {label(rule) if rule else 'a rule'}"
    aim = "these changes" if is_listed(proposal) else aim
    title = "" if "TITLE" in game.settings.text("proposals.heading") else f"**{escape(proposal.title)}**\n"
    revised = f" (revision {proposal.revision})" if proposal.revision else ""
    if proposal.imported:
        title += (
            f"-# Imported: it was {'decided' if proposal.decided_elsewhere else 'made'} before the game moved in.\n"
        )
    if proposal.decided_elsewhere:
        return f"{title}{who(author_of(game, proposal))} proposed this."
    if proposal.kind_name:
        aim = "" if proposal.kind == ProposalKind.STATE and not is_listed(proposal) else f", which proposes {aim}"
        return f"{title}{escape(proposal.kind_name)} by {who(author_of(game, proposal))}{aim}{revised}."
    return f"{title}{who(author_of(game, proposal))} proposes {aim}{revised}."


def _status_lines(game: Game, proposal: Proposal) -> list[str]:
    """Return a line that says when voting ends or ended, followed by the lines that show the votes."""
    if proposal.status != Status.OPEN:
        trouble = [f"⚠️ {proposal.trouble}"] if proposal.trouble else []
        ended = f"**{proposal.status.capitalize()}** {stamp(proposal.decided_at or game.now)}."
        return [ended, *trouble, *game.hooks.ask(ResultNotes(proposal)), proposal.result]
    ballot = schedule.ballot_of(game, proposal)
    ends = f"Voting ends {when(game, schedule.ends_at(game, ballot))}{timing.unless_held(game)}."
    ends = f"Its time is up, but it is still open. {proposal.held_open}" if proposal.held_open else ends
    if proposal.secret:
        return [ends, f"Votes are secret. {len(votes_on(game, proposal))} of {len(humans(game))} have voted."]
    return [ends, *tally.roll_call(game, replace(tally.count_votes(game, proposal), silent=[]))]


def _extras(game: Game, proposal: Proposal, reader: Player | None = None) -> tuple[list[str], list[Button]]:
    """Return the notes that other rules add to an open proposal, and the proposal's buttons."""
    if proposal.status != Status.OPEN:
        return [], []
    extras = game.hooks.ask(CardExtras(proposal))
    buttons = [*vote_buttons(game, proposal, reader), *(each for each in extras if isinstance(each, Button))]
    return [each for each in extras if isinstance(each, str)], buttons


@ballots.card(CARD)
def card(game: Game, proposal_id: int) -> Message:
    proposal = game.state.need(Proposal, proposal_id)
    notes, buttons = _extras(game, proposal)
    first, *rest = _status_lines(game, proposal)
    body, votes = summary.changes_in(game, proposal, whole=False), "\n".join([*notes, *rest])
    warnings, *more = split(summary.warnings_about(game, proposal) if proposal.is_live else "", _WARNINGS_ROOM)
    room = _BODY_ROOM - width(warnings)
    long = not fits(body, room)
    if long or more or not fits(votes, _VOTES_ROOM) or body != summary.changes_in(game, proposal, whole=True):
        buttons.append(proposals.button("Read it all", number=proposal.number))
    if long:
        body = f"{split(body, room)[0]}\n… The whole text is attached."
    body = "\n".join(filter(None, (body, warnings + (" …" if more else ""))))
    if not fits(votes, _VOTES_ROOM):
        votes = f"{split(votes, _VOTES_ROOM)[0]} …"
    whole = proposal.text + (f"\n\nEffects:\n{proposal.effects}" if proposal.effects else "")
    is_closed = not proposal.is_live and (THREADS.is_on(game) or PROPOSALS_FORUM.is_on(game))
    result = f"{first}\n{proposal.result}" if is_closed else ""
    subscribers = [player for player in humans(game) if player.wants_pings and player.id != proposal.author_id]
    return Message(
        f"{_byline(game, proposal)}\n{body}\n\n{first}\n{votes}".strip(),
        title=heading(game, proposal),
        tone=_TONES.get(proposal.status, "plain"),
        buttons=tuple(buttons),
        file=(f"{proposal.name.replace(' ', '-')}.txt", whole) if long else None,
        ping=tuple(player.user_id or 0 for player in subscribers if proposal.is_live),
        with_proposals=True,
        thread=f"{proposal.status.capitalize()}: {heading(game, proposal)}" if result else heading(game, proposal),
        tag=proposal.status.capitalize(),
        result=result,
        image=pictures.for_a_post(proposal),
    )


@ballots.on(CardsOutdated)
def refresh_posts(game: Game, _outdated: CardsOutdated) -> None:
    for proposal in open_proposals(game):
        game.show(CARD, proposal.id)


@ballots.on(Renumbered)
def show_new_numbers(game: Game, _renumbered: Renumbered) -> None:
    for proposal in open_proposals(game):
        if renamed_since(game, proposal.cited):
            game.show(CARD, proposal.id)


def _page(game: Game, proposal: Proposal, reader: Player | None) -> Message:
    notes, buttons = _extras(game, proposal, reader)
    body = "\n".join(
        filter(None, (summary.changes_in(game, proposal, whole=True), summary.warnings_about(game, proposal)))
    )
    lines = [_byline(game, proposal), body, "", *notes, *_status_lines(game, proposal)]
    if reader and (mine := game.state.find(Vote, proposal.id, reader.id)):
        lines.append(f"Your vote is **{tally.as_cast(game, mine)}**.")
        back = unvote.button("Take my vote back", proposal=proposal.number, made_for=proposal.id)
        buttons += [] if why_final(game, reader, proposal, mine) else [back]
    if reader and proposal.is_live and proposal.author_id == reader.id:
        buttons += [
            revise.form_button("Revise", proposal=proposal.number),
            withdraw.button("Withdraw", proposal=proposal.number, ask=True),
            nudge.button("Remind voters", proposal=proposal.number),
        ]
        buttons += offer_to_mend(game, AuthorButtons(revises=proposal.number))
        buttons += [remove_picture.button("Remove the picture", revises=proposal.number)] if proposal.picture else []
    tone = _TONES.get(proposal.status, "plain")
    image = pictures.with_content(game, proposal)
    return Message("\n".join(lines), title=heading(game, proposal), tone=tone, buttons=tuple(buttons), image=image)


def one_line_about(game: Game, proposal: Proposal) -> str:
    """Return a line of Markdown with the proposal's number, title and author, and its deadline or result."""
    start = f"**{proposal.shown}** {echo(proposal.title)} by {who(author_of(game, proposal))}"
    start += " (imported)" if proposal.imported else ""
    if proposal.is_live and proposal.held_open:
        return f"{start}, held open"
    if proposal.is_live:
        return f"{start}, until {when(game, schedule.voting_ends(game, proposal))}"
    return f"{start}: {proposal.status}" + (f", {proposal.tally}" if proposal.tally else "")


@ballots.view("proposals", "List the proposals, or read one whole", shareable=True, reads_history=True)
def proposals(
    game: Game,
    caller: Caller,
    number: Annotated[Proposal | None, ANY_PROPOSAL.but("The one to read")] = None,
    page: Page = 1,
    before: Annotated[int | None, whole("The id of the proposal to list back from", hidden=True)] = None,
) -> Message:
    """List the proposals or show one. To link to one, post `proposals.button(label, number=number)`."""
    if number:
        return _page(game, number, game.player_of(caller))
    live = [] if before else open_proposals(game)
    decided = game.state.select(Proposal).where(Proposal.status != Status.OPEN).order_by(Proposal.id.desc())
    decided = decided.where(Proposal.id < max(0, min(before, game.state.last_id + 1))) if before else decided
    past = game.state.query(decided.limit(_RECENT + 1))
    lines = [one_line_about(game, each) for each in live] or ([] if before else ["None is open. `/propose` makes one."])
    lines += ["\n**Decided**", *(one_line_about(game, each) for each in past[:_RECENT])] if past or before else []
    shown = paged(f"Proposals: {len(open_proposals(game))} open", lines, page, proposals.pager(before=before))
    turns = [proposals.pager()("Newest")] if before else []
    turns += [proposals.pager()("Older", before=past[_RECENT - 1].id)] if past[_RECENT:] else []
    openers = (proposals.button(f"Open {each.shown}", "open", number=each.number) for each in live[:20])
    return replace(shown, buttons=(*shown.buttons, *turns, *openers))


@ballots.answers(ProposalPage)
def the_page_to_read(_game: Game, _query: ProposalPage) -> Iterable[Action]:
    yield proposals


@ballots.action(
    "remind", "Remind those who have not voted on a proposal", weight=0.1, says="sends a reminder [about {proposal}]"
)
def nudge(game: Game, player: Player, proposal: Annotated[Proposal, OPEN_PROPOSAL]) -> str:
    late = [each for each in schedule.to_remind(game, proposal) if each is not player]
    if not late:
        barred = any(each is not player for each in schedule.yet_to_vote(game, proposal))
        return (
            "Every other active player has voted." if not barred else "Nobody else who has yet to vote may do so now."
        )
    schedule.check_may_nudge(game, proposal)
    game.say(f"⏰ {who(player)} asks for votes on {proposal.name} from {everyone(late)}.", ping=late)
    return f"Reminded {count(len(late), 'player')}."
