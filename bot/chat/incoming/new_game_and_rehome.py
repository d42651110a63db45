"""Receives `/game new` and `/game rehome`. They are typed where there is no game, so they can't be actions in one."""

import re
from collections.abc import Iterator
from functools import partial
from typing import Any, Self

import discord
from discord import Interaction, Permissions, app_commands
from discord.app_commands import Choice
from discord.utils import utcnow

from bot.chat import permissions
from bot.chat.command_cog import CommandCog, SlashCommand
from bot.chat.database_threads import DatabaseThreads
from bot.chat.delivery.dispatcher import Dispatcher
from bot.chat.incoming.handle_interaction import InteractionHandler
from bot.chat.incoming.mention_names import names_in
from bot.chat.incoming.payloads import caller_of, place_of
from bot.chat.rendering import as_choices
from bot.engine.actions import Caller
from bot.engine.game import Game
from bot.service import server_issues
from bot.service.find_game import Place, games_run_by
from bot.service.game_service import GameService
from bot.service.outbox import Home
from bot.text.markdown import escape, listing, one_line
from bot.text.mentions import spelled_out
from bot.text.names import fold, look_up, value_of_label
from bot.text.refusal import Refusal
from bot.text.zones import MisleadingZone, suggest_zones


class NewGameAndRehome(CommandCog):
    """This cog owns the two global commands that give a channel a game."""

    def __init__(
        self, service: GameService, threads: DatabaseThreads, dispatcher: Dispatcher, handler: InteractionHandler
    ) -> None:
        super().__init__(service.library.groups)
        self._service, self._threads, self._dispatcher, self._handler = service, threads, dispatcher, handler
        answer, found = handler.answer, self._found

        # discord.py makes the instances of a dynamic item itself, so only a closure can give them this cog.
        class ZoneButton(discord.ui.DynamicItem[discord.ui.Button[Any]], template=r"zone:[^:]*:[^:]+"):
            @classmethod
            async def from_custom_id(cls, _interaction: Any, item: Any, _match: re.Match[str], /) -> Self:
                return cls(item)

            async def callback(self, interaction: discord.Interaction[Any]) -> None:
                _, preset, zone = self.custom_id.split(":")
                name = (interaction.message and interaction.message.embeds[0].footer.text) or ""
                await answer(interaction, partial(found, interaction, preset, zone, name))

        self.zone_button = ZoneButton

    def build_commands(self) -> Iterator[tuple[str, SlashCommand]]:
        new = SlashCommand(name="new", description="Found a game in this channel", callback=self._new)
        new.autocomplete("preset")(self._suggest_presets)
        new.autocomplete("timezone")(self._suggest_zones)
        yield "game new", new
        description = "Move one of this server's games to this channel"
        rehome = SlashCommand(name="rehome", description=description, callback=self._rehome)
        rehome.autocomplete("game")(self._suggest_games)
        yield "game rehome", rehome

    @app_commands.describe(
        preset="Which game (blank, for your own rules, if left out)",
        timezone="The zone of its deadlines, such as Europe/London (UTC if left out)",
        name="What to call it",
    )
    async def _new(self, interaction: Interaction, preset: str = "", timezone: str = "UTC", name: str = "") -> None:
        preset = value_of_label(preset, self._presets())
        await self._handler.answer(interaction, partial(self._found, interaction, preset, timezone, name))

    def _presets(self) -> list[tuple[str, str]]:
        return [(name, f"{name}: {preset.summary}") for name, preset in self._service.library.presets.items()]

    async def _suggest_presets(self, _interaction: Interaction, current: str) -> list[Choice[str]]:
        wanted = fold(value_of_label(current, self._presets()))
        return as_choices([(name, label) for name, label in self._presets() if wanted in name])

    async def _suggest_zones(self, _interaction: Interaction, current: str) -> list[Choice[str]]:
        return [Choice(name=zone, value=zone) for zone in suggest_zones(current)[:25]]

    async def _found(self, interaction: Interaction, preset: str, timezone: str, name: str) -> None:
        place = _place_for_a_game(interaction)
        observed = permissions.check_server(interaction.client, Home(place.guild_id, (place.channel_id,))).issues
        async with self._handler.deferred(interaction):
            name = spelled_out(name, await names_in(interaction, [name]))
            asked = place, caller_of(interaction), preset or "blank", timezone, name
            try:
                notices = await self._threads.write(self._found_with_issues, observed, *asked, server=place.guild_id)
            except MisleadingZone as refusal:
                await self._offer_places(interaction, refusal, preset, name)
                return
        self._dispatcher.wake()
        text = (
            "The game is founded. Players take a seat with `/join`, and `/rules` shows the rulebook. "
            "Shape it with `/setup` if you like, then `/game start`. "
            "`/game furnish` adds a rules channel, roles and more. "
            "To bring in a running game, use `/game move-in`."
        )
        text = "\n⚠️ ".join([text, *notices])
        if not preset:
            text += (
                "\n\nYou named no preset, so it is `blank`. For another, `/admin end` this game, "
                f"and give `/game new` one of these:\n{self._service.describe_presets()}"
            )
        await self._handler.replies.send_text(interaction, text)

    async def _offer_places(self, interaction: Interaction, refusal: MisleadingZone, preset: str, name: str) -> None:
        """Refuse a zone, with a button that founds the game in each place. The footer keeps the game's name."""
        preset = preset and look_up(preset, ((each, each) for each in self._service.library.presets), "preset")
        view = discord.ui.View(timeout=None)
        for zone in refusal.places:
            view.add_item(self.zone_button(discord.ui.Button(label=zone, custom_id=f"zone:{preset}:{zone}")))
        embed = discord.Embed(description=str(refusal)).set_footer(text=one_line(name) or None)
        # A view that is still listening would be kept in memory for good.
        view.stop()
        await interaction.edit_original_response(embed=embed, view=view)

    def _found_with_issues(
        self, observed: server_issues.Observed, place: Place, caller: Caller, preset: str, zone: str, name: str
    ) -> list[str]:
        """Found a game and store the issues with its channel. Return the notices about them for its founder."""
        game_id = self._service.found(place, caller, utcnow(), preset, zone, name)
        if not observed:
            return []
        try:
            with self._service.store.write(game_id, utcnow()) as game:
                server_issues.reconcile(game, observed)
                return server_issues.take_notices_for(game, caller)
        except Exception as error:
            # The game is founded, and its delivery worker will find the same issues.
            if not Game.is_outage(error):
                raise
            return []

    @app_commands.describe(game="Which game (the one that has lost its channel, if left out)")
    async def _rehome(self, interaction: Interaction, game: str = "") -> None:
        await self._handler.answer(interaction, partial(self._move_here, interaction, game))

    async def _suggest_games(self, interaction: Interaction, current: str) -> list[Choice[str]]:
        try:
            labels = [label for label, _, _ in await self._movable_games(interaction) if fold(current) in fold(label)]
        except Exception as error:
            if not (isinstance(error, Refusal) or Game.is_outage(error)):
                raise
            return []
        return as_choices([(label, label) for label in labels])

    async def _movable_games(self, interaction: Interaction) -> list[tuple[str, int, bool]]:
        """Return the label and id of each game that the caller is an admin of, and whether its channel is unusable."""
        client, guild_id = interaction.client, place_of(interaction).guild_id
        found = await self._threads.read(games_run_by, self._service.store, guild_id, caller_of(interaction))
        return [
            (f"{name} (game {game})", game, not permissions.can_post(permissions.granted_in(client, channel, guild_id)))
            for game, name, channel in found
        ]

    async def _move_here(self, interaction: Interaction, typed: str) -> None:
        """Pick one of the server's games, which need not be usable from its own channel, and run its move action."""
        place, games = _place_for_a_game(interaction), await self._movable_games(interaction)
        if not games:
            raise Refusal(
                "You are an admin of no game in this server. That takes Manage Server, or a game's admin role."
            )
        granted = permissions.granted_in(interaction.client, place.channel_id, place.guild_id) or Permissions.none()
        if lacking := permissions.missing_permissions(granted, permissions.ESSENTIAL):
            raise Refusal(f"I can't post in this channel. I need: {lacking}.")
        lost = [game_id for _, game_id, is_lost in games if is_lost]
        if typed:
            typed = value_of_label(typed, ((label, label) for label, _, _ in games))
            game_id = look_up(typed, ((label, game_id) for label, game_id, _ in games), "game", by_word=True)
        elif len(lost) == 1:
            (game_id,) = lost
        else:
            labels = listing((escape(label) for label, _, _ in games[:25]), "or")
            raise Refusal(f"Say which `game` to move here: {labels}.")
        (move,) = (each.action for each in self._service.library.commands.values() if each.moves_game)
        reason = "Its channel was out of use" if game_id in lost else "A new home"
        await self._handler.run(interaction, move.name, {"channel": str(place.channel_id), "reason": reason}, game_id)


def _place_for_a_game(interaction: Interaction) -> Place:
    place = place_of(interaction)
    if interaction.guild and isinstance(interaction.guild.get_channel(place.channel_id), discord.ForumChannel):
        raise Refusal("A game needs a text channel, and this is a forum. Use the command in a text channel.")
    return place
