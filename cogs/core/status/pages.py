"""Shows the status post, the roster and a player's own page."""

from collections.abc import Iterable
from dataclasses import replace
from datetime import datetime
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
    echo,
    escape,
    listing,
    paged,
    players,
    prompts,
    readable,
    split,
    stamp,
    when,
    who,
    width,
)
from cogs.core.ballots import schedule
from cogs.core.ballots.posts import proposals
from cogs.core.ballots.rules import author_of, open_proposals
from cogs.core.holdings import things
from cogs.core.holdings.rules import held, possessions
from cogs.core.roster.rules import Statuses, idling, join
from cogs.core.rulebook.disputes import unsettled
from cogs.core.rulebook.pages import rules
from cogs.core.standing.own_actions import own_actions
from cogs.core.standing.rules import own_values
from cogs.core.status.rules import AboutMe, Headlines, Shortcuts, StatusLines, game_status, start
from cogs.core.todo.pages import todo
from cogs.core.todo.rules import notify
from models import Phase, Player, Proposal

_TONES: dict[Phase, Tone] = {Phase.SETUP: "open", Phase.RUNNING: "good", Phase.PAUSED: "plain", Phase.ENDED: "bad"}
#: The status post has at most this many lines of each list, and has the roster only while that is this short.
_MOST_LINES, _MOST_PLAYERS, _ROSTER_ROOM = 4, 6, 260


def _quantities(game: Game, player: Player, *, with_quiet: bool = True) -> list[str]:
    amounts = {thing: held(game, player, thing) for thing in things.in_play(game) if not thing.item}
    counted = [things.counted(thing, amount) for thing, amount in amounts.items() if amount or not thing.quiet]
    return counted + own_values(game, player, with_quiet=with_quiet)


def _items(game: Game, player: Player) -> list[str]:
    amounts = {thing: held(game, player, thing) for thing in possessions(game, player)}
    return [things.name(thing) + (f" ×{readable(amount)}" if amount != 1 else "") for thing, amount in amounts.items()]


def _roster_line(game: Game, player: Player) -> str:
    parts = [", ".join(_quantities(game, player, with_quiet=False)), ", ".join(_items(game, player))]
    statuses = ", ".join(game.hooks.ask(Statuses(player)))
    name = f"`{player.seat}` {who(player)}" + (f" ({statuses})" if statuses else "")
    return " · ".join([name, *filter(None, parts)])


def _fit(lines: list[str], room: int, command: str) -> str:
    """Join as many of the lines as fit in `room`, and point to the command that shows the rest."""
    first, *rest = split("\n".join(lines[:_MOST_LINES]), room)
    return first + (f"\n… `/{command}` has the rest." if rest or lines[_MOST_LINES:] else "")


def _soon(game: Game, due: datetime) -> str:
    """Return a deadline in few words, such as "in 3 days". Discord shows the date when that is tapped."""
    return stamp(due, "R") if game.phase is Phase.RUNNING else when(game, due)


def _headline(game: Game) -> str:
    match game.phase:
        case Phase.SETUP:
            return "**Setting up.** Take a seat with Join. An admin starts the game once everyone is in."
        case Phase.PAUSED:
            return "**Paused.** Every deadline stands still until an admin resumes the game."
        case Phase.ENDED:
            return f"**Over.** {game.record.ending}"
    coming = [
        (
            schedule.voting_ends(game, each),
            "the ballot closes" if schedule.ballot_of(game, each).weekly else f"{each.name} closes",
        )
        for each in open_proposals(game)
        if not each.held_open
    ]
    ballot = schedule.collecting(game)
    if ballot and schedule.is_weekly(game) and (due := schedule.deadline.due(game, ballot)):
        coming.insert(0, (due, "this ballot stops taking proposals"))
    if not coming:
        return "**Under way.**"
    due, what = min(coming, key=lambda each: each[0])
    return f"**Under way.** Next: {what} {_soon(game, due)}."


def _what_is_open(game: Game) -> str:
    def line(proposal: Proposal) -> str:
        ending = "held open" if proposal.held_open else f"closes {_soon(game, schedule.voting_ends(game, proposal))}"
        return f"**{proposal.shown}** {echo(proposal.title, 30)} by {who(author_of(game, proposal))}, {ending}"

    live = sorted(open_proposals(game), key=lambda each: schedule.voting_ends(game, each))
    lines = [f"**{count(len(live), 'open proposal')}**", _fit(list(map(line, live)), 900, "proposals")] if live else []
    if not live and game.phase is Phase.RUNNING:
        lines = ["No proposal is open. `/propose` makes one."]
    others = {"question": len(prompts.in_play(game)), "dispute": len(unsettled(game))}
    if game.phase is not Phase.ENDED and (also := [count(many, what) for what, many in others.items() if many]):
        lines.append(f"Also open: {listing(also)}.")
    return "\n".join(lines)


def _short_roster(game: Game) -> str | None:
    """Return the whole roster if it can be read at a glance, and otherwise None."""
    seated = players.seated(game)
    if len(seated) > _MOST_PLAYERS:
        return None
    lines = "\n".join(_roster_line(game, player) for player in seated)
    return lines if width(lines) <= _ROSTER_ROOM else None


@game_status.card(STATUS_CARD)
def status_post(game: Game, _subject: int) -> Message:
    """Return the pinned post: what is next, what is open, and as much else as leaves it short on a phone."""
    record, headlines, short_roster = game.record, game.hooks.ask(Headlines()), _short_roster(game)
    others = [each for each in game.hooks.ask(StatusLines()) if each not in headlines]
    totals = count(len(players.seated(game)), "player"), count(len(game.law.book()), "rule")
    sections = [
        _fit([_headline(game), *headlines], 500, "log"),
        _what_is_open(game),
        short_roster,
        _fit(others, 400, "roster"),
        f"{' · '.join(totals)} · {escape(record.timezone)} time",
    ]
    buttons = [todo.button("To do", "open"), me.button("Me"), rules.button("Rules"), proposals.button("Proposals")]
    if game.phase is Phase.SETUP:
        buttons = [join.button("Join", "good"), rules.button("Rules"), start.button("Start the game")]
    buttons += [roster.button("Roster")] if short_roster is None else []
    if game.phase in {Phase.RUNNING, Phase.PAUSED}:
        buttons += [*game.hooks.ask(Shortcuts()), join.button("Join")]
    return Message("\n\n".join(filter(None, sections)), record.name, _TONES[game.phase], tuple(buttons), pin=True)


@game_status.answers(StatusLines, Order.FIRST)
def the_headlines(game: Game, _query: StatusLines) -> list[str]:
    return game.hooks.ask(Headlines())


@game_status.answers(StatusLines, Order.LAST)
def the_games_own_values(game: Game, query: StatusLines) -> list[str]:
    return own_values(game, None, with_quiet=query.with_quiet)


@game_status.on(CardsOutdated)
def refresh_status(game: Game, _outdated: CardsOutdated) -> None:
    game.show_status()


@game_status.view("status", "See where the game stands")
def status(game: Game, _caller: Caller) -> Message:
    # Asking also brings back a status post that someone deleted.
    game.show_status()
    return status_post(game, 0)


def _whole_roster(game: Game) -> Iterable[str]:
    seated = players.seated(game)
    yield from (_roster_line(game, player) for player in seated)
    if not seated:
        yield "Nobody has joined yet. `/join` takes a seat."
    if others := game.hooks.ask(StatusLines(with_quiet=False)):
        yield from (" ", *others)


@game_status.view("roster", "See every player, with their possessions and status", shareable=True)
def roster(
    game: Game, _caller: Caller, page: Page = 1, only: Annotated[Player | None, replace(ANY_PLAYER, hidden=True)] = None
) -> Message:
    if only:
        return Message(_roster_line(game, only), only.name)
    title = f"The roster: {count(len(players.seated(game)), 'player')}"
    return paged(title, _whole_roster(game), page, roster.pager(), counted=False)


@game_status.action("me", "See your seat, possessions and status", phases=ANY_PHASE, weight=0.1, personal=True)
def me(game: Game, player: Player) -> Message:
    lines = [", ".join([f"Seat {player.seat}", *game.hooks.ask(Statuses(player))])]
    lines += _quantities(game, player)
    lines.append(f"Possessions: {', '.join(_items(game, player)) or 'none'}")
    lines += game.hooks.ask(AboutMe(player))
    if actions := own_actions(game, player):
        lines.append(f"With `/do`: {listing(map(escape, actions))}.")
    if due := idling.due(game, player):
        lines.append(f"Without a vote or a proposal, you go inactive {when(game, due)}.")
    buttons = todo.button("To do", "open"), *game.hooks.ask(Shortcuts()), notify.button("Pings")
    # This page may hold secrets, so what is shared is the player's line of the roster.
    return Message("\n".join(lines), player.name, buttons=(*buttons, roster.share_button(only=f"<@{player.user_id}>")))
