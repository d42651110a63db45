"""Shows the roll of winners, each round's page and its proposals, and the round on the status post."""

from collections.abc import Iterable
from dataclasses import replace
from itertools import islice
from typing import Annotated

from sqlalchemy import func

from bot.api import (
    MENU_LIMIT,
    Arg,
    Button,
    Caller,
    Choice,
    Game,
    Menu,
    Message,
    Option,
    Page,
    Refusal,
    count,
    escape,
    everyone,
    listing,
    paged,
    read_whole,
    shorten,
    stamp,
    who,
    whole,
)
from cogs.core.ballots.posts import one_line_about, proposals
from cogs.core.rounds import record
from cogs.core.rounds.language import is_between_rounds, is_in_hiatus
from cogs.core.rounds.rules import current, every_round, is_played_in_rounds, label, rounds, title_of, winners_of
from cogs.core.rounds.succession import hiatus_in_words
from cogs.core.rulebook.pages import rules
from cogs.core.status.rules import Headlines, Shortcuts
from cogs.core.todo.rules import News
from models import Proposal, Round

_LISTED = 15


def _numbered(game: Game, typed: str) -> Round:
    number = read_whole(typed)
    if found := [each for each in every_round(game) if each.number == number]:
        return found[0]
    raise Refusal(f"There is no round {number}. This is round {current(game).number}.")


ROUND = Arg(
    "The one to read",
    _numbered,
    lambda game, _: [Option(str(each.number), title_of(each)) for each in reversed(every_round(game))],
    option_type="integer",
)


def _outcome(game: Game, shown: Round) -> str:
    if shown.ended_at is None:
        return f"since {stamp(shown.began_at, 'D')}"
    winners = winners_of(game, shown)
    won = f"won by {everyone(winners)}" if winners else "no winner"
    return f"{stamp(shown.began_at, 'D')} to {stamp(shown.ended_at, 'D')}, {won}"


@rounds.view(
    "rounds",
    "See the roll of winners, or a past round's standings, book and proposals",
    shareable=True,
    reads_history=True,
)
def show_rounds(
    game: Game,
    _caller: Caller,
    number: Annotated[Round | None, ROUND] = None,
    page: Page = 1,
    choice: Annotated[Round | None, replace(ROUND, hidden=True)] = None,
) -> Message:
    if shown := choice or number:
        return _round_page(game, shown, page)
    if not is_played_in_rounds(game):
        return Message(
            "A win ends this game. To play in rounds, propose the effect `change rounds.win to ends the round`.",
            "Rounds",
        )
    # No page lists more rounds than a menu holds, so those beyond need no choices.
    reached = islice(reversed(every_round(game)), min(max(page, 1) * MENU_LIMIT, len(every_round(game))))
    choices = tuple(Choice(str(each.number), shorten(title_of(each), 100)) for each in reached)
    menu = Menu("Open a round", show_rounds.name, {}, choices)
    return paged("Rounds", _rounds_and_winners(game), page, show_rounds.pager(), menu=menu, counted=False)


def _rounds_and_winners(game: Game) -> Iterable[str]:
    for each in reversed(every_round(game)):
        yield f"**Round {label(each)}** · {_outcome(game, each)}"
    if roll := record.roll_of_winners(game):
        yield "\n**Roll of winners**"
    for player, won in roll:
        yield f"🏆 {who(player)}: {'rounds' if won[1:] else 'round'} {listing(str(each.number) for each in won)}"


def _round_page(game: Game, shown: Round, page: int) -> Message:
    outcome = _outcome(game, shown)
    lines = [f"{outcome[0].upper()}{outcome[1:]}.", f"\n**{'Final standings' if shown.ended_at else 'Standings'}**"]
    for standing in record.standings_of(game, shown):
        player, has = standing.player, escape(", ".join(standing.in_words()))
        lines.append(f"{'🏆 ' if player.id in shown.winner_ids else ''}{who(player)}{f' · {has}' if has else ''}")
    message = paged(title_of(shown), lines, page, show_rounds.pager(number=shown.number))
    buttons = (
        rules.button("Its rules", as_of=f"round {shown.number}" if shown.ended_at else None),
        round_proposals.pager(number=shown.number)("Its proposals"),
        show_rounds.pager()("All rounds"),
    )
    return replace(message, buttons=(*message.buttons, *buttons))


@rounds.view("round_proposals", "List the proposals of a round", reads_history=True)
def round_proposals(
    game: Game,
    caller: Caller,
    number: Annotated[Round, ROUND],
    page: Page = 1,
    choice: Annotated[str, Arg("The proposal to read", lambda _, typed: typed, hidden=True)] = "",
    after: Annotated[int | None, whole("The id of the proposal to list on from", hidden=True)] = None,
) -> Message | list[Message] | str | None:
    if choice:
        return proposals.perform(game, caller, {"number": choice})
    made = record.made_in(game, number)
    total = game.state.session.scalar(made.with_only_columns(func.count())) or 0
    later = made.where(Proposal.id > max(0, min(after or 0, game.state.last_id)))
    found = game.state.query(later.order_by(Proposal.id).limit(_LISTED + 1))
    listed, turn = found[:_LISTED], round_proposals.pager(number=number.number)
    choices = tuple(Choice(str(each.number), shorten(f"{each.shown}: {each.title}", 100)) for each in listed)
    message = paged(
        f"{title_of(number)}: {count(total, 'proposal')}",
        [one_line_about(game, each) for each in listed] or ["There are no more." if total else "None was made."],
        page,
        round_proposals.pager(number=number.number, after=after),
        menu=Menu("Read a proposal", round_proposals.name, {"number": str(number.number)}, choices),
    )
    turns = [turn("First")] if after else []
    turns += [turn("Later", after=listed[-1].id)] if found[_LISTED:] else []
    return replace(message, buttons=(*message.buttons, *turns, show_rounds.pager(number=number.number)("Back")))


@rounds.answers(Headlines)
def the_round(game: Game, _query: Headlines) -> Iterable[str]:
    if is_between_rounds(game):
        yield f"⏸️ {hiatus_in_words(game)}"
    elif is_in_hiatus(game):
        yield "⏸️ There is a hiatus."
    elif is_played_in_rounds(game):
        yield f"Round {label(current(game))}."


@rounds.answers(News)
def rounds_since(game: Game, query: News) -> Iterable[str]:
    visit, every = query.since, every_round(game)
    ended = [
        each for each in every if each.ended_at and (each.ended_at, each.law_mark or 0) > (visit.at, visit.last_id)
    ]
    if ended:
        won = winners_of(game, ended[-1])
        how = f"was won by {count(len(won), 'player') if won[5:] else everyone(won)}" if won else "ended with no winner"
        earlier = f" `/rounds` has the {count(len(ended) - 1, 'round')} before it." if ended[1:] else ""
        yield f"🏆 Round {ended[-1].number} {how}.{earlier}"
    if every[-1].first_entry > visit.entry and every[-1].began_at >= visit.at:
        yield f"🆕 A new round has begun: round {label(every[-1])}."


@rounds.answers(Shortcuts)
def to_the_rounds(game: Game, _query: Shortcuts) -> Iterable[Button]:
    if is_played_in_rounds(game):
        yield show_rounds.button("Rounds")
