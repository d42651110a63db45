"""Makes a cog for each mechanic, whose slash commands are generated from the actions that the mechanic registered."""

import inspect
from collections.abc import Iterator
from functools import partial
from types import MethodType
from typing import Any

import discord
from discord import Interaction, app_commands

from bot.chat.command_cog import CommandCog, SlashCommand
from bot.chat.incoming.handle_interaction import InteractionHandler
from bot.chat.incoming.payloads import content_of
from bot.chat.rendering import as_choices
from bot.engine.actions import Action
from bot.engine.library import Library
from bot.engine.mechanic import Mechanic

_TYPES = {
    "text": str,
    "integer": int,
    "flag": bool,
    "member": discord.Member,
    "channel": discord.TextChannel,
    "role": discord.Role,
    "file": discord.Attachment,
}


class MechanicCog(CommandCog):
    """This cog has the name of one mechanic, and owns that mechanic's slash commands and context menus."""

    def __init__(self, mechanic: Mechanic, library: Library, handler: InteractionHandler) -> None:
        super().__init__(library.groups, None if mechanic.template.core else mechanic.key)
        self.__cog_name__, self.description = mechanic.name, mechanic.template.summary
        self.mechanic, self._handler = mechanic, handler

    def build_commands(self) -> Iterator[tuple[str, SlashCommand]]:
        return ((each.path, self._slash(each.path.split()[-1], each.action)) for each in self.mechanic.commands)

    def get_context_menus(self) -> list[app_commands.ContextMenu]:
        return [self._context_menu(name, action) for name, action in self.mechanic.message_commands.items()]

    def _slash(self, name: str, action: Action) -> SlashCommand:
        async def callback(_cog: MechanicCog, interaction: Interaction, /, **options: Any) -> None:
            await self._handler.answer(interaction, partial(self._handler.run_command, interaction, action, options))

        offered = {name: each for name, each in action.parameters.items() if not each.arg.hidden}
        signature = [inspect.Parameter(each, inspect.Parameter.POSITIONAL_ONLY) for each in ("_cog", "interaction")]
        for parameter, (arg, required) in offered.items():
            # What a form can ask for is optional in the command.
            default = inspect.Parameter.empty if required and parameter not in action.form_unless else None
            signature.append(
                inspect.Parameter(
                    parameter, inspect.Parameter.KEYWORD_ONLY, annotation=_TYPES[arg.option_type], default=default
                )
            )
        callback.__signature__ = inspect.Signature(signature)  # type: ignore[attr-defined]
        # discord.py goes by this name to tell that the callback is a method, whose first parameter is no option.
        callback.__qualname__ = "MechanicCog.callback"
        app_commands.describe(**{name: each.arg.description for name, each in offered.items()})(callback)
        app_commands.guild_only(callback)
        command = SlashCommand(name=name, description=action.description, callback=MethodType(callback, self))
        for parameter, (arg, _) in offered.items():
            if arg.options:
                convert = int if arg.option_type == "integer" else str
                command.autocomplete(parameter)(self._autocomplete(action, parameter, convert))
        return command

    def _autocomplete(self, action: Action, parameter: str, convert: type) -> Any:
        async def suggest(interaction: Interaction, current: str) -> list[app_commands.Choice[Any]]:
            options = await self._handler.suggest(interaction, action.name, parameter, str(current))
            return as_choices(options, convert)

        return suggest

    def _context_menu(self, name: str, action: Action) -> app_commands.ContextMenu:
        @app_commands.guild_only()
        async def callback(interaction: Interaction, post: discord.Message) -> None:
            content = {name: each for name, each in content_of(post).items() if name in action.parameters}
            given = {**content, next(iter(action.parameters)): post.jump_url}
            await self._handler.answer(interaction, partial(self._handler.run, interaction, action.name, given))

        return app_commands.ContextMenu(name=name, callback=callback)
