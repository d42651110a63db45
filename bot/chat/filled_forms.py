"""Reading a submitted form from Discord's raw payload."""

from collections.abc import Iterator
from typing import Any

import discord

Field = dict[str, Any]


def fields_of(interaction: discord.Interaction[Any]) -> Iterator[Field]:
    """An interaction that is no form has none."""
    data: Any = interaction.data
    return _within(data["components"] if interaction.type is discord.InteractionType.modal_submit else [])


def typed_in_form(interaction: discord.Interaction[Any]) -> dict[str, str]:
    return {field["custom_id"]: field["value"] or "" for field in fields_of(interaction) if "value" in field}


def _within(components: list[Field]) -> Iterator[Field]:
    for component in components:
        if "custom_id" in component:
            yield component
        yield from _within(
            component.get("components") or ([component["component"]] if "component" in component else [])
        )
