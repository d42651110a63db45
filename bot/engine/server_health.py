"""Names the issues that a game can have with its Discord server, and explains each to an admin."""

from enum import StrEnum

from bot.engine.game import Game
from bot.text.markdown import escape, listing, who
from models import PartChoice, Phase, Player, ServerIssue


class IssueKind(StrEnum):
    #: These two are about the server: the bot was removed from it, or Discord has it offline.
    REMOVED = "removed"
    UNAVAILABLE = "unavailable"
    #: These two are about a channel: it was deleted, or the bot lacks permissions in it.
    GONE = "gone"
    LACKING = "lacking"
    #: A channel seems to be in order, but Discord refuses posts there.
    REFUSED = "refused"
    #: Discord will not update the server's slash commands.
    UNSYNCED = "unsynced"
    #: Something keeps one part of `/game furnish` from being as it should. The details are sentences.
    UNFURNISHED = "unfurnished"
    #: A player has left the server.
    LEFT = "left"


class Notice(StrEnum):
    """This says whether an admin has been told of an issue. The values are stored."""

    PENDING = "owed"
    #: No channel or DM would take the notice, so it comes with an admin's next reply.
    WAITING = "waiting"
    GIVEN = "given"


_HELD = "Posts there are kept, and follow once that is mended"
_WITHOUT_PERMISSION = {
    "Embed Links": "posts are plain text",
    "Attach Files": "posts have no files or pictures",
    "Read Message History": "there are no new pins or threads",
    "Create Public Threads": "proposals get no threads",
    "Send Messages in Threads": "proposals' threads get no result",
    "Pin Messages": "a new status post is not pinned",
}
_REHOME = "type `/game rehome` in the channel where it should go on"


def channels_of(game: Game) -> tuple[int, ...]:
    """Return the id of the game's channel, followed by that of the proposals' channel if they have their own."""
    return tuple(filter(None, (game.record.channel_id, game.record.proposals_channel_id)))


def current_issues(game: Game) -> list[ServerIssue]:
    """Return the stored issues with the game's server that still matter."""
    return [issue for issue in game.state.all(ServerIssue) if still_matters(game, issue.kind, issue.about)]


def still_matters(game: Game, kind: str, about: int) -> bool:
    """Return False if the game has ended, or the issue is about a channel or a player that it has given up."""
    if game.phase is Phase.ENDED:
        return False
    if kind == IssueKind.LEFT:
        player = game.state.find(Player, about)
        return player is not None and player.seat is not None
    if kind == IssueKind.UNFURNISHED:
        return True
    return kind in {IssueKind.REMOVED, IssueKind.UNAVAILABLE, IssueKind.UNSYNCED} or about in channels_of(game)


def describe_issue(game: Game, issue: ServerIssue) -> str:
    """Tell an admin what is wrong and how to fix it. The text names the game, since it may be read elsewhere."""
    name, channel = f"**{escape(game.record.name)}**", f"<#{issue.about}>"
    match IssueKind(issue.kind):
        case IssueKind.REMOVED:
            paused = " It is paused, and carries on by itself." if issue.details else ""
            return f"The bot is not in the server of {name}. Invite it back: nothing is lost.{paused}"
        case IssueKind.UNAVAILABLE:
            return f"Discord has the server of {name} offline. The game carries on by itself afterwards."
        case IssueKind.GONE if issue.about == game.record.channel_id:
            return (
                f"The channel of {name} was deleted. The game goes on, and its posts are kept. To get them, {_REHOME}."
            )
        case IssueKind.GONE:
            return (
                f"The proposals' channel of {name} was deleted, so they are posted in <#{game.record.channel_id}>. "
                "Choose that channel or another with `/admin move proposals:`."
            )
        case IssueKind.LACKING:
            lesser = [_WITHOUT_PERMISSION[each] for each in issue.details if each in _WITHOUT_PERMISSION]
            meanwhile = f" Until then, {listing(lesser)}." if lesser else ""
            held = {"View Channel", "Send Messages"}.intersection(issue.details)
            return (
                f"For {name}, the bot needs {listing(issue.details)} in {channel}. "
                f"Allow that for its role under Edit Channel, Permissions.{f' {_HELD}.' if held else meanwhile}"
            )
        case IssueKind.UNSYNCED:
            return (
                f"Discord would not update the slash commands of {name}: “{escape(issue.details[0])}”. "
                "The bot keeps trying. Meanwhile, `/do` takes any player's action whose command is missing."
            )
        case IssueKind.UNFURNISHED:
            part = game.library.parts[game.state.need(PartChoice, issue.about).part]
            return f"{part.title} of {name}: {' '.join(issue.details)} The game carries on meanwhile."
        case IssueKind.REFUSED:
            return (
                f"Discord refuses the posts of {name} in {channel}: “{escape(issue.details[0])}”. Check the bot's "
                f"permissions there, or move the game with `/admin move`. {_HELD}."
            )
    player = game.state.find(Player, issue.about)
    assert player is not None
    return (
        f"{who(player)} has left the server, and still has a seat in {name}. It is kept in case they return. "
        "`/admin remove` frees it, and `/admin add seat:` hands it to someone else."
    )
