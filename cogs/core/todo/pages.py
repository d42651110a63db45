"""Shows `/todo`, the list of everything that waits on one person."""

from collections.abc import Iterable
from dataclasses import replace

from bot.api import Caller, Game, Message, Page, count, echo, plain_words, quote, shorten, who, with_names
from cogs.core.ballots import drafts, franchise, resolution, settling
from cogs.core.ballots.authoring import discard, propose
from cogs.core.ballots.posts import one_line_about, proposals
from cogs.core.ballots.rules import open_proposals, wizard
from cogs.core.ballots.tally import shown
from cogs.core.ballots.votes import vote_buttons
from cogs.core.holdings.trades import retract
from cogs.core.questions.rules import MOST_BUTTONS, prompt_post, waiting_on
from cogs.core.roster.rules import join
from cogs.core.todo.catching_up import INACTIVE, take_news, way_back
from cogs.core.todo.rules import AdminTodo, Todo, to_do
from models import Phase, Player, Proposal, Trade

PER_PAGE = 6


@to_do.answers(Todo)
def core_tasks(game: Game, query: Todo) -> Iterable[Message]:
    """List the player's open questions, the votes that they have yet to cast, their offers and their drafts."""
    player = query.player
    for prompt in waiting_on(game, player):
        yield replace(prompt_post(game, prompt.id), ping=())
    for proposal in open_proposals(game):
        noun = "" if proposal.label else "proposal "
        if (
            not resolution.has_a_vote_in(game, player, proposal)
            and franchise.voters_among(game, proposal, [player])
            and not franchise.is_forbidden_to_vote(game, player, proposal)
        ):
            gist = quote(shorten(_on_one_line(game, proposal), 200))
            effects = "\nIt has effects too." if proposal.effects and proposal.text else ""
            if word := resolution.default_of_silence(game, player, proposal):
                effects += f"\nIf you stay silent, you count as {shown(game, word, proposal)}."
            buttons = (*vote_buttons(game, proposal, player), proposals.button("Read it all", number=proposal.number))
            yield Message(f"Vote on {noun}{one_line_about(game, proposal)}.\n{gist}{effects}", buttons=buttons)
        if not settling.objection_to_closing(game, player, proposal):
            button = settling.close_button(proposal)
            yield Message(f"You may close the vote on {noun}{one_line_about(game, proposal)}.", buttons=(button,))
    for deal in game.state.all(Trade):
        if deal.offerer_id == player.id:
            partner = game.state.need(Player, deal.partner_id)
            back = retract.button("Take it back", player=f"<@{partner.user_id}>")
            yield Message(f"Your offer to {who(partner)} awaits their answer.", buttons=(back,))
    for draft in drafts.drafts_of(game, player):
        half_built = draft.builder and not draft.effects
        again = (
            wizard(game).resume.button("Continue", draft=draft.id)
            if half_built
            else propose.form_button("Edit", draft=draft.id)
        )
        buttons = again, discard.button("Discard", draft=draft.id)
        name = echo(with_names(game, draft.title or draft.text or draft.kind))
        yield Message(f"You have an unposted draft, {name}.", buttons=buttons)


def _on_one_line(game: Game, proposal: Proposal) -> str:
    if not proposal.markdown:
        return " ".join((proposal.text or proposal.effects).split())
    return plain_words(game, proposal.text) or " ".join(with_names(game, proposal.effects).split())


@to_do.view("todo", "See what has changed, and everything that waits on you")
def todo(game: Game, caller: Caller, page: Page = 1) -> list[Message]:
    """Show the caller's to-do list. To link to it, post `todo.button(label)`."""
    player, admin = game.player_of(caller), game.is_admin(caller)
    tasks = game.hooks.ask(Todo(player)) if player and game.phase is not Phase.ENDED else []
    tasks += game.hooks.ask(AdminTodo()) if admin else []
    news = take_news(game, player) if player and page == 1 else None
    messages = _page_of_tasks(tasks, page) if tasks else [_nothing_waits(game, player, is_admin=admin)]
    if news or not player or page != 1:
        return [*filter(None, [news]), *messages]
    # Whatever was news the last time stays a button away.
    notice = f"{INACTIVE}\n" if player.inactive else ""
    first, *rest = messages
    again = way_back(game, player)[: MOST_BUTTONS - len(first.buttons)]
    return [replace(first, text=notice + first.text, buttons=(*first.buttons, *again)), *rest]


def _nothing_waits(game: Game, player: Player | None, *, is_admin: bool) -> Message:
    if player is None:
        text = "Nothing waits on you as an admin." if is_admin else "You are not a player in this game."
        return Message(text, buttons=() if game.phase is Phase.ENDED else (join.button("Join", "good"),))
    offers = propose.form_button("Make a proposal"), wizard(game).begin.button("Build one from menus")
    return Message("Nothing waits on you.", buttons=offers if game.phase is Phase.RUNNING else ())


def _page_of_tasks(tasks: list[Message], page: int) -> list[Message]:
    start = max(page - 1, 0) * PER_PAGE if (page - 1) * PER_PAGE < len(tasks) else 0
    first, *rest = tasks[start : start + PER_PAGE]
    messages = [replace(first, text=f"**To do: {count(len(tasks), 'thing')}**\n{first.text}"), *rest]
    if (more := len(tasks) - start - PER_PAGE) > 0:
        messages.append(Message(f"And {more} more.", buttons=(todo.button("More", page=start // PER_PAGE + 2),)))
    return messages
