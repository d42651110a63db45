"""Reads the cells of an Excel or OpenDocument spreadsheet, within a limit on how many there are."""

import io
import json
import re
import warnings
from collections.abc import Iterator
from datetime import date
from decimal import Decimal
from xml.etree import ElementTree

from bot.archive import structured
from bot.text.markdown import echo, tidy
from bot.text.refusal import Refusal
from bot.text.uploads import MAX_UPLOAD, Upload

#: The most cells in all sheets together. Empty cells count if something comes after them.
MOST_CELLS = 100_000
_TABLE, _TEXT, _OFFICE = (
    f"{{urn:oasis:names:tc:opendocument:xmlns:{each}:1.0}}" for each in ("table", "text", "office")
)
_NO_RESULT = re.compile(rb'<c (?:(?!t="str")[^<>]){0,200}><f\b[^<>]*>[^<]*</f>(?:<v ?/>|<v></v>)?</c>')
Sheets = Iterator[tuple[str, Iterator[list[str]]]]


def text_of(upload: Upload) -> str:
    """Return a file's text. A spreadsheet becomes JSON, with a list of rows under the name of each sheet."""
    if not (upload.data and upload.size <= MAX_UPLOAD and structured.is_zip(upload.data)):
        return upload.document(formats="a .xlsx, .ods, .csv, .txt, .md, .html, .json or .yaml file")
    files = structured.unzip(upload.data)
    if "xl/workbook.xml" in files:
        if any(_NO_RESULT.search(content) for path, content in files.items() if path.startswith("xl/worksheets/")):
            raise Refusal("That has formulas without their results. Open it in a spreadsheet, and save it again.")
        sheets = _excel_sheets(upload.data)
    elif b"spreadsheet" in files.get("mimetype", b""):
        sheets = _open_document_sheets(files.get("content.xml", b""))
    else:
        raise Refusal(f"{echo(upload.name)} is not a spreadsheet. Save its table as a .xlsx, .ods or .csv file.")
    try:
        with warnings.catch_warnings(action="ignore"):
            return json.dumps(_within_limits(sheets), ensure_ascii=False)
    except Refusal:
        raise
    except Exception:
        raise Refusal(f"{echo(upload.name)} is damaged. Open it in a spreadsheet, and save it again.") from None


def _check_size(cells: int, characters: int = 0) -> None:
    if cells > MOST_CELLS or characters > MAX_UPLOAD:
        raise Refusal(
            f"That spreadsheet is too large; the limit is {MOST_CELLS:,} cells and {MAX_UPLOAD:,} characters. "
            "Copy the table into a new one."
        )


def _within_limits(sheets: Sheets) -> dict[str, list[list[str]]]:
    found: dict[str, list[list[str]]] = {}
    cells = characters = 0
    for name, rows in sheets:
        found[name] = []
        for row in rows:
            cells, characters = cells + max(len(row), 1), characters + sum(map(len, row))
            _check_size(cells, characters)
            found[name].append([tidy(cell) for cell in row])
    return found


def _figure(number: float) -> str:
    """Write a number to the 15 digits that a spreadsheet shows, and so that 1.234 can't be taken for 1234."""
    return re.sub(r"\.\d{3}$", r"\g<0>0", format(Decimal(f"{number:.15g}"), "f"))


def _excel_sheets(data: bytes) -> Sheets:
    # It is imported late because it is large, and few games ever send a spreadsheet.
    import openpyxl

    def text(value: object) -> str:
        if isinstance(value, int | float) and not isinstance(value, bool):
            return _figure(value)
        # A date with no time of day comes as its midnight.
        return (
            value.isoformat().removesuffix("T00:00:00")
            if isinstance(value, date)
            else str("" if value is None else value)
        )

    for sheet in openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True, keep_links=False).worksheets:
        # Some programs state a wrong size, which would cut the table short.
        sheet.reset_dimensions()
        yield sheet.title, ([text(value) for value in row] for row in sheet.iter_rows(values_only=True))


def _open_document_sheets(content: bytes) -> Sheets:
    for sheet in ElementTree.fromstring(content).iter(f"{_TABLE}table"):
        yield sheet.get(f"{_TABLE}name", ""), _open_document_rows(sheet)


def _open_document_rows(sheet: ElementTree.Element) -> Iterator[list[str]]:
    """Yield a sheet's rows. Blanks are counted and not made, since a sheet often ends in a million of them."""
    blank_rows = 0
    for row in sheet.iter(f"{_TABLE}table-row"):
        cells, blanks = list[str](), 0
        for cell in row:
            times = max(int(cell.get(f"{_TABLE}number-columns-repeated", 1)), 1)
            if text := _open_document_text(cell):
                _check_size(len(cells) + blanks + times, len(text) * times)
                cells += [""] * blanks + [text] * times
            blanks = 0 if text else blanks + times
        times = max(int(row.get(f"{_TABLE}number-rows-repeated", 1)), 1)
        if cells:
            _check_size(blank_rows + times * len(cells))
            yield from [[]] * blank_rows + [cells] * times
        blank_rows = 0 if cells else blank_rows + times


def _open_document_text(cell: ElementTree.Element) -> str:
    if value := cell.get(f"{_OFFICE}value"):
        return _figure(float(value))
    for gap in cell.iter():
        gap.text = {f"{_TEXT}s": " ", f"{_TEXT}tab": " ", f"{_TEXT}line-break": "\n"}.get(gap.tag, gap.text)
    return cell.get(f"{_OFFICE}date-value") or "\n".join("".join(each.itertext()) for each in cell.findall(f"{_TEXT}p"))
