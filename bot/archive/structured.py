"""Loads JSON, YAML and zip files that strangers wrote, and quickly refuses any that would unfold past a limit."""

import io
import json
import zipfile
import zlib
from typing import Any

import yaml

from bot.text.markdown import echo, escape
from bot.text.refusal import Refusal

#: The limits of a JSON or YAML document. What an alias stands for counts each time that it is used.
MOST_LEVELS, MOST_VALUES, MOST_CHARACTERS = 50, 200_000, 10_000_000
#: The limits of a zip, which a Word document or a spreadsheet also is.
MOST_FILES, MOST_UNPACKED, MOST_XML_TAGS = 5_000, 20_000_000, 300_000
TOO_DEEP = f"That is nested too deep; the limit is {MOST_LEVELS} levels."
_TOO_MANY = f"That unfolds to too much; the limit is {MOST_VALUES:,} values and {MOST_CHARACTERS:,} characters."


class Malformed(Refusal):
    """The text is not JSON or YAML at all, so a caller may go on to try another format."""


def load_json(text: str) -> Any:
    """Return a JSON document. Numbers are kept as typed, in strings, so that rule 2.10 is not rule 2.1."""
    try:
        document = json.loads(text, parse_int=str, parse_float=str, parse_constant=str, object_pairs_hook=_mapping)
    except RecursionError:
        raise Refusal(TOO_DEEP) from None
    except json.JSONDecodeError as error:
        raise Malformed(f"Line {error.lineno} is not valid JSON: {escape(error.msg)}.") from None
    level, values = [document], 0
    for _ in range(MOST_LEVELS + 1):
        holders = (each.values() if isinstance(each, dict) else each for each in level if isinstance(each, dict | list))
        level = [value for holder in holders for value in holder]
        if (values := values + len(level)) > MOST_VALUES:
            raise Refusal(_TOO_MANY)
    if level:
        raise Refusal(TOO_DEEP)
    return document


def _mapping(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    mapping = {}
    for key, value in pairs:
        if key in mapping:
            raise Refusal(f"The key {echo(key)} is given twice. Rename one, or take it out.")
        mapping[key] = value
    return mapping


class _TextLoader(yaml.CSafeLoader):
    """This loader keeps every scalar but null as text, since YAML would make `No` false and `010` eight."""

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        _mapping([(key.value, None) for key, _ in node.value if isinstance(key, yaml.ScalarNode)])
        return {"" if key is None else key: value for key, value in super().construct_mapping(node, deep).items()}


for _kind in ("bool", "int", "float", "timestamp", "binary", "value"):
    _TextLoader.add_constructor(f"tag:yaml.org,2002:{_kind}", lambda _, node: node.value)


def load_yaml(text: str) -> Any:
    """Return a YAML document as lists, dicts, strings and None. Several documents in one text give a list of them."""
    try:
        _check_unfolded_size(text)
        documents = [each for each in yaml.load_all(text, _TextLoader) if each is not None]
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        cause = escape(str(getattr(error, "problem", None) or "it has a character that YAML forbids"))
        raise Malformed(f"{f'Line {mark.line + 1}' if mark else 'That'} is not valid YAML: {cause}.") from None
    return documents[0] if len(documents) == 1 else documents


def _check_unfolded_size(text: str) -> None:
    """Measure a document from its parser's events, before anything is built."""
    values = characters = deepest = 0
    #: For each open list or mapping: its anchor, and the three measures as they were when it opened.
    opened: list[tuple[str | None, int, int, int]] = []
    anchored: dict[str | None, tuple[int, int, int]] = {}
    for event in yaml.parse(text, _TextLoader):
        more = 0, 0, 0
        if isinstance(event, yaml.CollectionStartEvent):
            opened.append((event.anchor, values, characters, deepest))
            # Until it closes, an alias of it would make it hold itself.
            anchored[event.anchor], more, deepest = (0, 0, MOST_LEVELS + 1), (1, 0, 0), 0
        elif isinstance(event, yaml.CollectionEndEvent):
            anchor, values_before, characters_before, deepest_before = opened.pop()
            anchored[anchor] = values - values_before, characters - characters_before, deepest - len(opened)
            deepest = max(deepest, deepest_before)
        elif isinstance(event, yaml.ScalarEvent):
            anchored[event.anchor] = more = 1, len(event.value), 0
        elif isinstance(event, yaml.AliasEvent):
            more = anchored.get(event.anchor, more)
        values, characters, deepest = values + more[0], characters + more[1], max(deepest, len(opened) + more[2])
        if deepest > MOST_LEVELS:
            raise Refusal(TOO_DEEP)
        if values > MOST_VALUES or characters > MOST_CHARACTERS:
            raise Refusal(_TOO_MANY)


def is_zip(data: bytes) -> bool:
    return data.startswith((b"PK\x03\x04", b"PK\x05\x06"))


def unzip(data: bytes) -> dict[str, bytes]:
    """Return the files of a zip by their paths, without the hidden ones that macOS and git add.

    Once this has accepted a Word document or a spreadsheet, it is safe to give the same bytes to its parser.
    """
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            members = [each for each in archive.infolist() if not each.is_dir()]
            if len(members) > MOST_FILES:
                raise Refusal(f"That holds {len(members):,} files; the limit is {MOST_FILES:,}.")
            if (size := sum(each.file_size for each in members)) > MOST_UNPACKED:
                raise Refusal(f"That unpacks to {size:,} bytes; the limit is {MOST_UNPACKED:,}.")
            files = {each.filename.replace("\\", "/"): _unpack(archive, each) for each in members}
    except (zipfile.BadZipFile, zlib.error, EOFError, ValueError, NotImplementedError, OverflowError):
        raise Refusal("That zip or document is damaged. Save it again.") from None
    documents = [content for path, content in files.items() if path.lower().endswith((".xml", ".rels"))]
    if (tags := sum(content.count(b"<") for content in documents)) > MOST_XML_TAGS:
        raise Refusal(f"That has {tags:,} tags; the limit is {MOST_XML_TAGS:,}. Save it as text.")
    if any(b"<!ENTITY" in content.replace(b"\0", b"") for content in documents):
        raise Refusal("That defines XML entities, which no office program does. Save it again.")
    return {path: content for path, content in files.items() if not is_hidden(path)}


def _unpack(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> bytes:
    # The other methods of compression can't be told to stop at a size.
    if member.flag_bits & 1 or member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise Refusal(f"{echo(member.filename)} has a password or an unusual compression. Make an ordinary zip.")
    with archive.open(member) as opened:
        return opened.read(member.file_size + 1)


def is_hidden(path: str) -> bool:
    return any(part.startswith((".", "__MACOSX")) and part not in {".", ".."} for part in path.split("/"))
