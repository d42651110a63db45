"""Visits a game's server for one part of its furnishings, and then sends the posts that wait for its channels."""

from collections.abc import Sequence

import discord
from discord.abc import GuildChannel
from discord.utils import utcnow

from bot.chat import permissions
from bot.chat.delivery import requests
from bot.chat.delivery.context import DeliveryContext
from bot.chat.delivery.furnishing import book, channels, reactions, roles
from bot.chat.delivery.furnishing.visit import Obstacle, Visit
from bot.chat.delivery.recorder import Recorder
from bot.chat.delivery.sender import Sender
from bot.engine.reactions import REACTIONS
from bot.service import forgetting, furnishing, outbox
from bot.service.outbox import Delivery
from bot.text.markdown import escape
from bot.text.post_layout import Block
from models import Furnishing

#: An admin is told of at most this many problems with one part.
MOST_PROBLEMS = 5


class Furnisher:
    """This class keeps one game's channels and roles. Any of its work may be cut short and begun again."""

    def __init__(self, context: DeliveryContext, game_id: int, sender: Sender, recorder: Recorder) -> None:
        self._context, self._game_id, self._sender, self._recorder = context, game_id, sender, recorder
        #: This has a hash of what each book's channel shows, or 0 if it must be read again to find out.
        self._shown: dict[int, int] = {}

    def check_posts_soon(self) -> None:
        self._shown = dict.fromkeys(self._shown, 0)

    def forget_book(self, channel_id: int) -> bool:
        """Have the next visit read this channel again. Return whether it is one that shows a book."""
        return self._shown.pop(channel_id, None) is not None

    async def run(self, name: str, deliveries: Sequence[Delivery]) -> None:
        """Bring a part up to date, and finish its deliveries. Raise if they must be tried again later."""
        context, write = self._context, self._recorder.write
        plan = await context.threads.read(furnishing.read_plan, context.service.store, self._game_id, utcnow(), name)
        guild = context.client.get_guild(plan.home.guild_id)
        if guild is None or guild.unavailable:
            raise ConnectionError("the server is missing")
        visit = Visit(context, self._recorder, self._game_id, guild, plan)
        posts = [each for each in deliveries if each.kind == "placed"]
        problems, ready = _lacking_with_proposals(visit), dict[str, GuildChannel | None]()
        for key, row in plan.rows.items():
            try:
                ready[key] = await self._keep(visit, row, has_posts=any(each.place[1] == key for each in posts))
            except Obstacle as obstacle:
                problems.append(str(obstacle))
            except discord.HTTPException as error:
                # What was deleted during the visit is made again by the next.
                if requests.is_temporary(error) or isinstance(error, discord.NotFound):
                    raise
                problems.append(f"Discord answered “{escape(requests.cause_of(error))}”.")
        if plan.forgotten:
            await write(forgetting.drop_forgotten_holders, self._game_id, utcnow(), name, plan.forgotten)
        if (problems := list(dict.fromkeys(problems))[:MOST_PROBLEMS]) != plan.problems:
            await write(furnishing.note_problems, self._game_id, utcnow(), name, problems)
        if name == REACTIONS:
            # A visit that no change in the game asked for follows a start, a reconnect or a change in the server.
            await reactions.keep(visit, may_have_missed=not all(each.item_ids for each in deliveries))
        for each in deliveries:
            if each.kind == "placed" and not await self._post(each, ready.get(each.place[1])):
                await write(furnishing.redirect, self._game_id, utcnow(), each)
            elif each.item_ids:
                await write(outbox.record, each, True)

    async def _keep(self, visit: Visit, row: Furnishing, *, has_posts: bool) -> GuildChannel | None:
        """Bring one channel or role up to date, or put it away if it is not wanted. Return a channel to post in."""
        wanted = visit.plan.wanted.get(row.key)
        if row.kind == "role":
            await (roles.keep(visit, row, wanted) if wanted else roles.put_away(visit, row))
        elif wanted:
            channel = await channels.keep(visit, row, wanted, refetch=has_posts)
            if row.kind == "book":
                await self._show(visit, channel, wanted.blocks)
            return channel
        # No channel is ever deleted, since people's words are in it, and a rewind may want it again.
        elif row.kind == "private" and (unwanted := visit.guild.get_channel(row.discord_id or 0)):
            await channels.admit_only(visit, unwanted, set())
        return None

    async def _show(self, visit: Visit, channel: GuildChannel, blocks: Sequence[Block]) -> None:
        digest = hash(tuple(blocks))
        if self._shown.get(channel.id) != digest:
            # The entry is there throughout, so that a post which is deleted meanwhile is noticed too.
            self._shown[channel.id] = 0
            await book.show(visit, channel, blocks)
            if channel.id in self._shown:
                self._shown[channel.id] = digest

    async def _post(self, post: Delivery, channel: GuildChannel | None) -> bool:
        """Send a post to its channel. Return False if it has none, or if Discord refuses it."""
        if channel is None:
            return False
        post.destination = channel.id
        with requests.unless_refused():
            await self._sender.send_message(post, channel.permissions_for(channel.guild.me))
            return True
        return False


def _lacking_with_proposals(visit: Visit) -> list[str]:
    """Return a sentence for each channel where proposals are posted that lacks a permission which the part needs."""
    home, problems = visit.plan.home, []
    for channel in filter(None, map(visit.guild.get_channel, (home.channels[-1], visit.plan.forum_id or 0))):
        try:
            visit.require(permissions.named(visit.plan.needs_with_proposals), "where proposals are posted", channel)
        except Obstacle as obstacle:
            problems.append(str(obstacle))
    return problems
