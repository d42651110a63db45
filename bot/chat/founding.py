"""`/game new`, the one command that has no game to act in."""

from typing import Any

from discord import Permissions, app_commands
from discord.utils import utcnow

from bot.chat.interactions import Interaction, answering, caller_of, place_of, reply
from bot.chat.rendering import fit
from bot.engine.figures import zone_names
from bot.engine.library import Library
from bot.engine.messages import Message
from bot.engine.names import fold
from bot.engine.text import listing

NEEDED = Permissions(
    view_channel=True,
    send_messages=True,
    embed_links=True,
    attach_files=True,
    read_message_history=True,
    create_public_threads=True,
    send_messages_in_threads=True,
    pin_messages=True,
)
ESSENTIAL = Permissions(view_channel=True, send_messages=True, embed_links=True)
_COMMON_ZONES = ("UTC", "America/New_York", "America/Chicago", "America/Los_Angeles", "Europe/London", "Europe/Berlin")


def missing_permissions(granted: Permissions, wanted: Permissions) -> str:
    return listing(name.replace("_", " ").title() for name, lacking in wanted & ~granted if lacking)


def new_game_command(library: Library) -> app_commands.Command[Any, ..., None]:
    @app_commands.command(name="new", description="Found a game in this channel")
    @app_commands.describe(
        preset="Which game (blank, for your own rules, if left out)",
        timezone="The zone of its deadlines, such as Europe/London (UTC if left out)",
        name="What to call it",
    )
    async def new(interaction: Interaction, preset: str = "blank", timezone: str = "UTC", name: str = "") -> None:
        await answering(interaction, lambda: _found(interaction, preset, timezone, name))

    @new.autocomplete("preset")
    async def presets(_interaction: Interaction, current: str) -> list[app_commands.Choice[str]]:
        matching = ((name, preset) for name, preset in library.presets.items() if fold(current) in name)
        return [
            app_commands.Choice(name=fit(f"{name}: {preset.summary}", 100), value=name) for name, preset in matching
        ]

    @new.autocomplete("timezone")
    async def zones(_interaction: Interaction, current: str) -> list[app_commands.Choice[str]]:
        matching = [zone for zone in zone_names() if fold(current) in fold(zone)] if current else _COMMON_ZONES
        return [app_commands.Choice(name=zone, value=zone) for zone in matching[:25]]

    return new


async def _found(interaction: Interaction, preset: str, timezone: str, name: str) -> None:
    bot, place = interaction.client, place_of(interaction)
    await interaction.response.defer(ephemeral=True, thinking=True)
    game_id = await bot.write(bot.referee.found, place, caller_of(interaction), utcnow(), preset, timezone, name)
    bot.outbox.kick()
    text = (
        "The game is founded. Players take a seat with `/join`, and `/rules` shows the rulebook. "
        "Shape it with `/setup` if you like, then `/game start`."
    )
    if lacking := missing_permissions(interaction.app_permissions, NEEDED):
        text += f"\n⚠️ In this channel I still need: {lacking}."
    await reply(interaction, [Message(text)], game_id)
