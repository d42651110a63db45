"""Shows the status post, the roster and a player's own page."""

from dataclasses import replace
from typing import Annotated

from bot.api import (
    ANY_PHASE,
    ANY_PLAYER,
    STATUS_CARD,
    Caller,
    CardsOutdated,
    Game,
    Message,
    Order,
    Page,
    Tone,
    count,
    escape,
    figure,
    listing,
    paged,
    players,
    split,
    when,
    who,
)
from cogs.core.ballots import schedule
from cogs.core.ballots.posts import one_line_about, proposals
from cogs.core.ballots.rules import open_proposals
from cogs.core.holdings import things
from cogs.core.holdings.rules import held, possessions
from cogs.core.roster.rules import Statuses, idling, join
from cogs.core.rulebook.pages import rules
from cogs.core.standing.own_actions import own_actions
from cogs.core.standing.rules import own_values
from cogs.core.status.rules import AboutMe, Shortcuts, StatusLines, game_status, start
from cogs.core.todo.pages import todo
from cogs.core.todo.rules import notify
from models import Phase, Player

_TONES: dict[Phase, Tone] = {Phase.SETUP: "open", Phase.RUNNING: "good", Phase.PAUSED: "plain", Phase.ENDED: "bad"}


def _quantities(game: Game, player: Player) -> list[str]:
    amounts = {thing: held(game, player, thing) for thing in things.in_play(game) if not thing.item}
    counted = [things.counted(thing, amount) for thing, amount in amounts.items() if amount or not thing.quiet]
    return counted + own_values(game, player)


def _items(game: Game, player: Player) -> list[str]:
    amounts = {thing: held(game, player, thing) for thing in possessions(game, player)}
    return [things.name(thing) + (f" ×{figure(amount)}" if amount != 1 else "") for thing, amount in amounts.items()]


def _roster_line(game: Game, player: Player) -> str:
    parts = [", ".join(_quantities(game, player)), ", ".join(_items(game, player))]
    statuses = ", ".join(game.hooks.ask(Statuses(player)))
    name = f"`{player.seat}` {who(player)}" + (f" ({statuses})" if statuses else "")
    return " · ".join([name, *filter(None, parts)])


def _fit(lines: list[str], room: int, command: str) -> str:
    """Join as many of the lines as fit in `room`, and point to the command that shows the rest."""
    first, *rest = split("\n".join(lines), room)
    return first + (f"\n… `/{command}` has the rest." if rest else "")


def _headline(game: Game) -> str:
    match game.phase:
        case Phase.SETUP:
            return "**Setting up.** Take a seat with Join. An admin starts the game once everyone is in."
        case Phase.PAUSED:
            return "**Paused.** Every deadline stands still."
        case Phase.ENDED:
            return f"**Over.** {game.record.ending}"
    ballot = schedule.collecting(game)
    due = schedule.deadline.due(game, ballot) if ballot and schedule.is_weekly(game) else None
    return "**Under way.**" + (f" This ballot takes proposals until {when(game, due)}." if due else "")


@game_status.card(STATUS_CARD)
def status_post(game: Game, _subject: int) -> Message:
    seated, live = players.seated(game), open_proposals(game)
    sections = [_fit([_headline(game)], 500, "log")]
    if seated:
        sections.append(_fit([_roster_line(game, player) for player in seated], 1_800, "roster"))
    if live:
        sections.append(_fit(["**Open proposals**", *(one_line_about(game, each) for each in live)], 900, "proposals"))
    if lines := game.hooks.ask(StatusLines()):
        sections.append(_fit(lines, 500, "roster"))
    record = game.record
    sections.append(f"{count(len(game.law.book()), 'rule')} · {record.preset} preset · {escape(record.timezone)} time")
    buttons = [todo.button("To do", "open"), me.button("Me"), rules.button("Rules"), proposals.button("Proposals")]
    if game.phase is Phase.SETUP:
        buttons = [join.button("Join", "good"), rules.button("Rules"), start.button("Start the game")]
    elif game.phase is not Phase.ENDED:
        buttons += [*game.hooks.ask(Shortcuts()), join.button("Join")]
    return Message("\n\n".join(sections), record.name, _TONES[game.phase], tuple(buttons), pin=True)


@game_status.answers(StatusLines, Order.LAST)
def the_games_own_values(game: Game, _query: StatusLines) -> list[str]:
    return own_values(game, None)


@game_status.on(CardsOutdated)
def refresh_status(game: Game, _outdated: CardsOutdated) -> None:
    game.show_status()


@game_status.view("status", "See where the game stands")
def status(game: Game, _caller: Caller) -> Message:
    # Asking also brings back a status post that someone deleted.
    game.show_status()
    return status_post(game, 0)


@game_status.view("roster", "See every player, with their possessions and status", shareable=True)
def roster(
    game: Game, _caller: Caller, page: Page = 1, only: Annotated[Player | None, replace(ANY_PLAYER, hidden=True)] = None
) -> Message:
    if only:
        return Message(_roster_line(game, only), only.name)
    seated, others = players.seated(game), game.hooks.ask(StatusLines())
    lines = [_roster_line(game, player) for player in seated] or ["Nobody has joined yet. `/join` takes a seat."]
    shown = paged("", [*lines, *([" ", *others] if others else [])], page, roster.pager())
    return replace(shown, title=f"The roster: {count(len(seated), 'player')}")


@game_status.action("me", "See your seat, possessions and status", phases=ANY_PHASE, weight=0.1, personal=True)
def me(game: Game, player: Player) -> Message:
    lines = [", ".join([f"Seat {player.seat}", *game.hooks.ask(Statuses(player))])]
    lines += _quantities(game, player)
    lines.append(f"Possessions: {', '.join(_items(game, player)) or 'none'}")
    lines += game.hooks.ask(AboutMe(player))
    if actions := own_actions(game):
        lines.append(f"With `/do`: {listing(map(escape, actions))}.")
    if due := idling.due(game, player):
        lines.append(f"Without a vote or a proposal, you go inactive {when(game, due)}.")
    buttons = todo.button("To do", "open"), *game.hooks.ask(Shortcuts()), notify.button("Pings")
    # This page may hold secrets, so what is shared is the player's line of the roster.
    return Message("\n".join(lines), player.name, buttons=(*buttons, roster.share_button(only=f"<@{player.user_id}>")))
