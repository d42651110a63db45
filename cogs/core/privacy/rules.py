"""Lets anyone be forgotten. No rule can forbid that, and no admin can do it for someone else."""

from contextlib import suppress
from datetime import timedelta
from typing import Annotated

from sqlalchemy import func, select

from bot.api import ANY_PHASE, Access, Arg, Caller, Game, Mechanic, Message, Refusal, forgetting
from cogs.core.roster.rules import leave
from models import JournalEntry

privacy = Mechanic.load(__name__)

#: Forgetting rewrites the whole journal while every game waits, so nobody may do it over and over.
MOST_IN_AN_HOUR = 10
_WARNING = """\
This erases you from **every game in this server**, and nobody can undo it.
- You leave each game, as with `/leave`.
- Your Discord id and your names give way to a stand-in's. Your proposals, votes and moves stay, under that name.
- Your drafts and private notices are deleted, and your roles are taken back.

**What stays:** posts already in Discord, the host's backups, and exports. If your name is also an ordinary word or a \
term of the game, it stays wherever somebody typed it.

A game that you played keeps a one-way hash of your id. If you join it again, you take the stand-in's place and \
record, as a returning player."""


@privacy.action(
    "forget", "Erase your id, names and private data", access=Access.ANYONE, phases=ANY_PHASE, personal=True
)
def forget(
    game: Game, caller: Caller, user: Annotated[str, Arg("Who confirms", lambda _, typed: typed, hidden=True)] = ""
) -> Message | str:
    if user != str(caller.user_id):
        return Message(_WARNING, "Be forgotten?", buttons=(forget.button("Forget me", "bad", user=caller.user_id),))
    game.lines.append(forgetting.ForgetElsewhere(caller.user_id, caller.name))
    if not forgetting.is_known(game, caller.user_id):
        return "No game in this server holds your id now."
    lately = JournalEntry.action == forget.name, JournalEntry.at > game.now - timedelta(hours=1)
    recent = select(func.count()).where(JournalEntry.game_id == game.record.id, *lately)
    if game.state.session.execute(recent).scalar_one() >= MOST_IN_AN_HOUR:
        raise Refusal(f"A game forgets at most {MOST_IN_AN_HOUR} people an hour. Try later, or ask the bot's host.")
    stand_in = forgetting.forget(game, caller.user_id, caller.name)
    return f"You are forgotten in this server. This game's record now says **{stand_in}**."


@privacy.on(forgetting.Forgetting)
def leave_if_the_rules_allow(game: Game, fact: forgetting.Forgetting) -> None:
    """Leave as `/leave` would. Where that is refused the stand-in keeps the seat, so this is no way around a rule."""
    if game.phase in leave.phases:
        with suppress(Refusal), game.savepoint():
            leave.perform(game, fact.player, {})
