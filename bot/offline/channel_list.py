"""Lets a page of simcord's preview move between channels, threads and DMs. The preview is built for one channel."""

from collections.abc import Mapping
from typing import Any

import simcord
from discord import ChannelType
from simcord.backend.access import can_access_channel

_THREADS = {ChannelType.public_thread.value, ChannelType.private_thread.value}


class ChannelList:
    """This adds `places` to each page's state, and reads `channel_id` from the action that switches viewer."""

    def __init__(self, preview: simcord.Preview) -> None:
        self._preview, self._env, self._home = preview, preview.env, preview.channel
        self._act, self._payload, self._open = preview._action, preview._page_payload, preview._open_page
        preview._action, preview._page_payload = self._act_in_place, self._with_places  # type: ignore[method-assign]
        preview._open_page = self._open_on_the_newest_post  # type: ignore[method-assign]

    def _places(self, viewer: Any) -> list[dict[str, Any]]:
        """Return the channels that this person can read, then their DMs, and then the threads, newest first."""
        backend, readable = self._env.backend, []
        for each in backend.channels.values():
            is_text = each.guild_id and each.type in {ChannelType.text.value, *_THREADS}
            if is_text and can_access_channel(self._env, each.id, viewer, history=True):
                readable.append(each)
        listed = [(each.id, "channel", each.name) for each in readable if each.type not in _THREADS]
        listed.append((backend.get_dm_channel(viewer.id).id, "dm", "Direct messages"))
        listed += [(each.id, "thread", each.name) for each in reversed(readable) if each.type in _THREADS]
        return [{"id": str(place), "kind": kind, "name": name} for place, kind, name in listed]

    def _with_places(self, page: Any) -> dict[str, Any]:
        return self._payload(page) | {"places": self._places(page.viewer)}

    def _open_on_the_newest_post(self, viewer_id: Any = None, target_id: Any = None) -> Any:
        """Open a page. Left to itself, it would show the post that was newest when the demo began."""
        preview, template = self._preview, self._preview._python
        assert template is not None
        preview.channel = self._home
        template.target_id, template.window_end_id = preview._initial_target(template.viewer, self._home.id), None
        return self._open(viewer_id, target_id)

    async def _act_in_place(self, context_id: str | None, body: Mapping[str, Any]) -> dict[str, Any]:
        preview, page = self._preview, self._preview._get_page(context_id)
        before = page.channel_id
        if preview._active_action is None and isinstance(body, Mapping):
            if body.get("kind") == "viewer":
                page.channel_id = self._destination(body, before)
            channel = self._env.backend.get_channel(page.channel_id)
            preview.channel = simcord.ChannelHandle(self._env, self._home.guild if channel.guild_id else None, channel)
        receipt = await self._act(context_id, body)
        if receipt.get("rejected"):
            page.channel_id = before
        return receipt

    def _destination(self, body: Mapping[str, Any], current: int) -> int:
        """Return the place that was asked for, or else the one like the current that the new viewer can read."""
        viewer = next((each for each in self._preview.viewers if str(each.id) == str(body.get("viewer_id"))), None)
        places = self._places(viewer) if viewer else []
        wanted = str(body.get("channel_id", current))
        is_dm = "channel_id" not in body and self._env.backend.get_channel(current).guild_id is None
        fitting = (each for each in places if (each["kind"] == "dm" if is_dm else each["id"] == wanted))
        return int(next(fitting, {"id": self._home.id})["id"])
