"""Patches simcord's browser preview for the demo.

The preview has no options for these changes. They use its private names, so simcord's version is pinned.
"""

import asyncio
import re
from collections.abc import Callable, Mapping
from functools import cache
from importlib.resources import files
from typing import Any

import simcord
from simcord.preview import _markdown
from simcord.preview._server import PreviewServer

#: Matches the last item of a quoted list. Discord ends the list there, but the preview needs a blank line.
_END_OF_LIST = re.compile(r"^(> +- .*\n)(?=> [^- ])", re.MULTILINE)
#: The preview remembers a menu's last pick, even once its message is edited, and ignores the same pick made again.
_SENDS_A_NEW_PICK = ' && changed) dispatch("select", { control_key: key, values });'
_SENDS_EVERY_PICK = """) {
  dispatch("select", { control_key: key, values });
  for (const drafts of [state.drafts, state.selectDrafts]) drafts.set(key, []);
}"""
#: The preview asks for suggestions only once a key is typed.
_ON_FOCUS = """const current = String(field.value || "");"""
_ASKS_ON_FOCUS = f"{_ON_FOCUS} if (!current) queryAutocomplete(option, current);"
#: The preview silently drops whatever is done while it waits for suggestions, so that is tried again until they come.
_DROPS_WHILE_BUSY = """if (pending || (uncertain && kind !== "close")) {"""
_WAITS_FOR_SUGGESTIONS = f"""if (pending?.queryIntent && !pageAction(kind)) {{
  setTimeout(dispatch, 50, kind, extra, metadata);
  return;
}}
{_DROPS_WHILE_BUSY}"""
#: Each of these scripts of the preview has one passage replaced.
_REPLACED = {
    "/commands.js": (_ON_FOCUS, _ASKS_ON_FOCUS),
    "/select-drafts.js": (_SENDS_A_NEW_PICK, _SENDS_EVERY_PICK),
    "/actions.js": (_DROPS_WHILE_BUSY, _WAITS_FOR_SUGGESTIONS),
}
#: Our own files, by the preview's file that they are appended to.
_APPENDED = {"/app.js": ("show_replies.js", "channel_list.js"), "/preview.css": ("channel_list.css",)}


@cache
def behave_like_discord() -> None:
    """Make the preview draw Markdown, send picks, suggest values, scroll and list channels as Discord does."""
    _markdown._FIELD_POLICIES["embed_description"] |= {"subtext": True, "mentions": True}
    expand_quotes = _markdown._discord_multiline_quotes
    _markdown._discord_multiline_quotes = lambda text: _END_OF_LIST.sub(r"\1>\n", expand_quotes(text))
    serve = PreviewServer._static

    async def with_our_script(server: PreviewServer, request: Any) -> Any:
        response = await serve(server, request)
        for name in _APPENDED.get(request.path, ()):
            response.text += "\n" + files(__package__).joinpath(name).read_text(encoding="utf-8")
        if request.path in _REPLACED:
            response.text = response.text.replace(*_REPLACED[request.path])
        return response

    PreviewServer._static = with_our_script  # type: ignore[method-assign, assignment]


def hold_clicks(preview: simcord.Preview) -> asyncio.Event:
    """Make the browser's clicks wait until the returned event is set.

    While the simulated clock is advancing, a click would be lost and a change of viewer would blank the page.
    """
    clock_is_still, act = asyncio.Event(), preview._action

    async def in_turn(context_id: str | None, body: Mapping[str, Any]) -> dict[str, Any]:
        await clock_is_still.wait()
        # The preview rejects whatever was done before the latest refresh was drawn. Discord would take it.
        latest = preview._get_page(context_id).revision
        if isinstance(body, Mapping) and body.get("published_revision") in range(max(latest - 3, 1), latest):
            body = {**body, "published_revision": latest}
        return await act(context_id, body)

    preview._action = in_turn  # type: ignore[method-assign]
    return clock_is_still


def watch_for_posts(preview: simcord.Preview) -> Callable[[], bool]:
    """Return a function that says whether the bot has made a request since a page was last drawn."""
    publish, drawn_after = preview._publish, len(preview.env.http_requests)

    def counting(page: Any, **options: Any) -> None:
        nonlocal drawn_after
        drawn_after = len(preview.env.http_requests)
        publish(page, **options)

    preview._publish = counting  # type: ignore[method-assign]
    return lambda: len(preview.env.http_requests) > drawn_after
