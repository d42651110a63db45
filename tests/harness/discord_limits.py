"""Holds a request to the limits in Discord's documentation, and to those that its apps are known to have."""

import re

from bot.text.elements import count_elements
from bot.text.messages import width

ROW, BUTTON, MENU, TEXT_INPUT, LABEL, FILE_UPLOAD = 1, 2, 3, 4, 18, 19
MESSAGE, CHOICES, FORM = (4, 7), 8, 9
#: The most characters in each text of a component, by the component's type.
_TEXTS = {
    BUTTON: {"custom_id": 100, "label": 80},
    MENU: {"custom_id": 100, "placeholder": 150},
    TEXT_INPUT: {"custom_id": 100, "value": 4_000, "placeholder": 100},
    LABEL: {"label": 45, "description": 100},
    FILE_UPLOAD: {"custom_id": 100},
}


def breaches(request):
    """Yield a phrase for each limit that a request from simcord's log breaks."""
    path, body = request.path, request.json or {}
    if path.endswith("/commands"):
        yield from _commands(body)
    elif path.endswith("/callback"):
        data = body.get("data") or {}
        yield from _message(data, is_new=True) if body["type"] in MESSAGE else ()
        yield from _choices(data["choices"]) if body["type"] == CHOICES else ()
        yield from _form(data) if body["type"] == FORM else ()
    elif re.search(r"/messages(/[^/]+)?$|^/webhooks/", path):
        yield from _message(body, is_new=request.method == "POST")
    elif isinstance(body, dict):
        yield from _texts(body, name=100, topic=1_024)
        yield from _count(body, available_tags=20, applied_tags=5)
        for tag in body.get("available_tags", ()):
            yield from _texts(tag, name=20)
        yield from _message(body["message"], is_new=True) if "message" in body else ()


def walk(components):
    """Yield these components and all those inside them."""
    for each in components or ():
        yield each
        yield from walk(each.get("components") or ([each["component"]] if "component" in each else []))


def _texts(holder, **limits):
    for name, limit in limits.items():
        text = holder.get(name)
        if isinstance(text, str) and (
            width(text) > limit or (name in {"name", "label", "custom_id"} and not text.strip())
        ):
            yield f"{name} has {width(text)} characters of {limit}: {text[:120]!r}"


def _count(holder, **limits):
    for name, limit in limits.items():
        if len(holder.get(name) or ()) > limit:
            yield f"there are {len(holder[name])} {name} of {limit}"


def _message(body, *, is_new):
    embeds = body.get("embeds") or []
    yield from _texts(body, content=2_000, nonce=25)
    yield from _count(body, embeds=10, components=5, attachments=10)
    yield from _count(body.get("allowed_mentions") or {}, users=100, roles=100, parse=0)
    if is_new and not ((body.get("content") or "").strip() or embeds or body.get("attachments")):
        yield "a message is empty"
    for embed in embeds:
        yield from _texts(embed, title=256, description=4_096)
    if sum(width(each.get(part) or "") for each in embeds for part in ("title", "description")) > 6_000:
        yield "the embeds have over 6,000 characters"
    for text in filter(None, (body.get("content"), *(each.get("description") for each in embeds))):
        if count_elements(text) >= 200:
            yield f"a text has {count_elements(text)} formatting elements: {text[:120]!r}"
    for attachment in body.get("attachments") or ():
        yield from _texts(attachment, description=1_024)
    yield from _components(body.get("components"))


def _components(components):
    every = list(walk(components))
    ids = [each["custom_id"] for each in every if "custom_id" in each]
    if len(set(ids)) < len(ids):
        yield f"a custom id is repeated: {ids}"
    for each in every:
        yield from _texts(each, **_TEXTS.get(each["type"], {}))
        yield from _count(each, components=5, options=25)
        values = [option["value"] for option in each.get("options", ())]
        if each["type"] == MENU and not (values and all(values) and len(set(values)) == len(values)):
            yield f"a menu's values are missing or repeated: {values}"
        for option in each.get("options", ()):
            yield from _texts(option, label=100, value=100, description=100)
        if each["type"] == TEXT_INPUT and not width(each.get("value") or "") <= each.get("max_length", 4_000) <= 4_000:
            yield f"field {each['custom_id']} holds more than it allows"


def _form(data):
    yield from _texts(data, title=45, custom_id=100)
    if not 1 <= len(data["components"]) <= 5:
        yield f"a form has {len(data['components'])} fields"
    yield from _components(data["components"])


def _choices(choices):
    yield from _count({"choices": choices}, choices=25)
    for each in choices:
        yield from _texts(each, name=100, value=100)
        if isinstance(each["value"], int) and abs(each["value"]) >= 2**53:
            yield f"a choice's value is {each['value']}"


def _commands(commands):
    slashes = [each for each in commands if each.get("type", 1) == 1]
    yield from _count(
        {"commands": slashes, "menus": [each for each in commands if each not in slashes]}, commands=100, menus=15
    )
    for command in commands:
        yield from _texts(command, name=32)
    for command in slashes:
        nodes = list(_options(command))
        if sum(len(each["name"] + each["description"]) for each in nodes) > 8_000:
            yield f"/{command['name']} has over 8,000 characters"
        for node in nodes:
            yield from _count(node, options=25)
            required = [each.get("required", False) for each in node.get("options", ())]
            # discord.py cuts a long description short, and ends it with an ellipsis.
            if not (
                re.fullmatch(r"[-_a-z0-9]{1,32}", node["name"]) and re.fullmatch(".{1,99}[^…]", node["description"])
            ):
                yield f"{node['name']} of /{command['name']} has a bad name or description"
            if required != sorted(required, reverse=True):
                yield f"/{command['name']} has a required option after an optional one"


def _options(node):
    yield node
    for child in node.get("options", ()):
        yield from _options(child)
