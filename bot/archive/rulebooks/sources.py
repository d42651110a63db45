"""Turns whatever a rulebook came in, such as a Word document, a zip or a folder, into the one text that is read."""

import csv
import io
import json
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from bot.archive import spreadsheets, structured, word
from bot.archive.rulebooks import folders, tabular
from bot.archive.structured import MOST_FILES
from bot.text.markdown import echo
from bot.text.refusal import Refusal
from bot.text.uploads import MAX_UPLOAD, Upload

#: The most bytes of text in a folder.
_MOST_TEXT = 2 * MAX_UPLOAD
_FORMATS = "a .txt, .md, .html, .csv, .xlsx, .json, .yaml or .docx file"


def rulebook_text(upload: Upload) -> str:
    """Return an attached rulebook as a text for `read_rulebook`, which can be stored until its import is accepted."""
    if not structured.is_zip(data := upload.content()):
        return upload.document(formats=_FORMATS)
    files = structured.unzip(data)
    if word.BODY in files:
        return word.as_html(files)
    if "xl/workbook.xml" in files or b"spreadsheet" in files.get("mimetype", b""):
        return _workbook_text(json.loads(spreadsheets.text_of(upload)))
    if "mimetype" in files or "[Content_Types].xml" in files:
        raise Refusal(f"{echo(upload.name)} is not a kind of document that I read. Save it as {_FORMATS}.")
    return _folder_text({path: data if folders.may_hold_rules(path) else b"" for path, data in files.items()})


def text_at(path: Path) -> str:
    """Return the rulebook in a file or a folder as `rulebook_text` would."""
    if not path.is_dir():
        return rulebook_text(Upload.of(path))
    files, size = {}, 0
    for file in path.rglob("*"):
        name = file.relative_to(path).as_posix()
        if not structured.is_hidden(name) and file.is_file():
            files[name] = (Upload.of(file).data or b"") if folders.may_hold_rules(name) else b""
            if len(files) > MOST_FILES or (size := size + len(files[name])) > structured.MOST_UNPACKED:
                raise Refusal(
                    f"That folder is too large: the limit is {MOST_FILES:,} files. Give the rules' own folder."
                )
    return _folder_text({f"{path.resolve().name}/{name}": data for name, data in files.items()})


def _workbook_text(sheets: dict[str, list[list[str]]]) -> str:
    """Return a spreadsheet as a folder, with a file for each sheet. Of several, only tables of rules are filled."""
    texts = {}
    for name, rows in sheets.items():
        csv.writer(written := io.StringIO(), lineterminator="\n").writerows(rows)
        may_be_rules = len(sheets) == 1 or tabular.read(written.getvalue())
        texts[f"{name.replace('/', ' ')}.csv"] = written.getvalue() if may_be_rules else ""
    return folders.as_text(texts)


def _folder_text(files: Mapping[str, bytes]) -> str:
    if sum(map(len, files.values())) > _MOST_TEXT:
        raise Refusal(f"The texts in that are too large; the limit is {_MOST_TEXT:,} bytes. Give only the rules.")
    texts, documents = dict.fromkeys(files, ""), [path for path, data in files.items() if structured.is_zip(data)]
    # Each may unpack to as much as the whole zip may, so they share a limit.
    room = _MOST_TEXT
    for path in documents:
        parts = structured.unzip(files[path])
        if (room := room - sum(map(len, parts.values()))) < 0:
            raise Refusal(f"The Word documents in that unpack to too much; the limit is {_MOST_TEXT:,} bytes.")
        texts[path] = word.as_html(parts) if word.BODY in parts else ""
    for path, data in files.items():
        # What is not text is then listed as skipped.
        with suppress(Refusal):
            texts[path] = texts[path] or (Upload(path, len(data), data).document() if data else "")
    return folders.as_text(texts)
