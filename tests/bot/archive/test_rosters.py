import io
import json
import re
import subprocess
import sys
import zipfile
from fractions import Fraction
from pathlib import Path

import openpyxl
import pytest
from typer.testing import CliRunner

from bot.archive import spreadsheets
from bot.archive.rosters import UnclearNames, read_roster
from bot.cli import app
from bot.text.refusal import Refusal
from tests.harness.archive import upload, zipped

ROSTERS = Path(__file__).with_name("rosters")


def read(content, **options):
    return read_roster(spreadsheets.text_of(upload(content)), lambda _: False, **options)


def balances(content, **options):
    people = read(content, **options).people
    return {each.name: {name.lower(): amount for name, amount in each.balances.items()} for each in people}


def xlsx(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(data := io.BytesIO())
    return data.getvalue()


def xlsx_with(rows):
    with zipfile.ZipFile(io.BytesIO(xlsx(Sheet=[["Player"]]))) as archive:
        files = {name: archive.read(name) for name in archive.namelist()}
    sheet = "xl/worksheets/sheet1.xml"
    return zipped(files | {sheet: files[sheet].replace(b"</sheetData>", rows.encode() + b"</sheetData>")})


def ods(rows):
    spaces = (
        f'xmlns:{each}="urn:oasis:names:tc:opendocument:xmlns:{each}:1.0"' for each in ("office", "table", "text")
    )
    table = f'<table:table table:name="Sheet1">{rows}</table:table>'
    content = f"<office:document-content {' '.join(spaces)}>{table}</office:document-content>"
    return zipped({"mimetype": "application/vnd.oasis.opendocument.spreadsheet", "content.xml": content})


def ods_row(*cells, times=1):
    return f'<table:table-row table:number-rows-repeated="{times}">{"".join(cells)}</table:table-row>'


def ods_cell(value="", times=1):
    figure = "" if isinstance(value, str) else f'office:value="{value}"'
    shown = f"<text:p>{value if isinstance(value, str) else 'as formatted'}</text:p>" * (value != "")
    return f'<table:table-cell table:number-columns-repeated="{times}" {figure}>{shown}</table:table-cell>'


def test_the_sample_rosters_are_read():
    for name, expected in {
        "roster-heading.md": {"Ann": {"coins": 12}, "Bob": {"coins": 7}},
        "roster-two-tables.md": {"Ann": {"coins": 12, "seeds": 1}, "Bob": {"coins": 7, "seeds": 0}},
        "roster-list.md": {"Ann": {"points": 12}, "Bob": {"points": 7}},
        "roster.yaml": {"Ann": {"points": 12}, "Bob": {"points": 7}},
    }.items():
        content = (ROSTERS / name).read_bytes()
        assert balances(content) == expected
        assert bool(read(content).notes) == ("two" in name)


ROWS = [["Player", "Points", "Gold"], ["Zoë Lee", 12, 12], ["Bob", -7, 2.5]]
TEXTS = [
    "# Players, points and gold\n\n- Zoë Lee, 12, 12\n- Bob, -7, 2.5",
    "1. **Zoë Lee**: 12 points, 12 gold\n2. Bob - -7 pts and 2.5 gold",
    "Players:\n* Zoë Lee (12 points, 12 gold)\n* Bob (-7 points, 2.5 gold)",
    "## Players\n- Zoë Lee\n  - Points: 12\n  - Gold: 12\n- Bob\n  - Points: -7\n  - Gold: 2.5",
    "# Players\n## Zoë Lee\nPoints: 12\nGold: 12\n\n## Bob\n- Points: -7\n- Gold: 2.5",
    "### Active players\nZoë Lee - Warden, Points: 12, Gold: 12\nShed (2/3)\nPond x 2\nBob - Points: -7, Gold: 2.5",
    "<h2>Players</h2><ul><li>Zoë Lee: 12 points, 12 gold<li>Bob: -7 points, 2.5 gold</ul>",
    "- name: Zoë Lee\n  points: 12\n  gold: 12\n- {name: Bob, gold: 2.5, points: -7}",
    "game: Tea\nplayers:\n  Zoë Lee:\n    points: 12\n    gold: 12\n  Bob: {points: -7, gold: 2.5}",
    '{"turn": 3, "rules": [{"name": "Tea", "power": 1}], "players": {"Zoë Lee": {"points": 12, "gold": 12},\n'
    '"Bob": {"points": -7, "gold": 2.5}}}',
    '{"81": {"name": "Zoë Lee", "balances": {"points": 12, "gold": 12}},\n'
    '"82": {"name": "Bob", "balances": {"points": -7, "gold": 2.5}}}',
    '{"points": {"Zoë Lee": 12, "Bob": -7}, "gold": {"Zoë Lee": 12, "Bob": 2.5}, "about": {"turn": 3}}',
    json.dumps(ROWS),
    '```json\n// As of May\n[{"name": "Zoë Lee", "points": 1.2E+01, "gold": 12},\n'
    '{"name": "Bob", "points": -7, "gold": 2.5}]\n```',
    "Player   Points Gold\nZoë Lee      12   12\nBob          -7  2.5",
    "Player Points Gold\nZoë Lee 12 12\nBob -7 2.5",
    "======= ====== ====\nPlayer  Points Gold\n======= ====== ====\nZoë Lee 12     12\nBob     -7     2.5",
    "Report\n\nPLACE  NAME [1]  POINTS [2]  SEEN   GOLD\n-----  --------  ----------  -----  ----\n"
    "1st    Zoë Lee   012 (+2)           12\n2nd    Bob [3]   -7          today  2.5\n\n[1] As they spell it.",
    "┌─────────┬────────┬──────┐\n│ Player  │ Points │ Gold │\n├─────────┼────────┼──────┤\n"
    "│ Zoë Lee │ 12     │ 12   │\n│ Bob     │ -7     │ 2.5  │\n└─────────┴────────┴──────┘",
    "## Prices\n|Item|Cost|\n|-|-|\n|Kite|3|\n\n## Former players\n|Player|Points|\n|-|-|\n|Otto|1|\n\n"
    "## Playing\n|Current Players (2)|Points|Gold|\n|-|-|-|\n|Zoë Lee|12|12|\n|Bob|-7|2.5|\n\n# Inactive\n"
    "|Current Players (2)|Points|Gold|\n|-|-|-|\n|Wren|1|1|",
    "Gardener,Points,Gold\nZoë Lee,12,12\nBob,-7,2.5",
]
EXPECTED = {"Zoë Lee": {"points": 12, "gold": 12}, "Bob": {"points": -7, "gold": Fraction(5, 2)}}


@pytest.mark.parametrize("text", TEXTS)
def test_each_form_of_roster_reads_alike_however_windows_saves_it(text):
    for content in (text, text.replace("\n", "\r\n").encode("utf-8-sig"), f"\n{text}\n\n".encode("utf-16")):
        assert balances(content) == EXPECTED


def test_a_spreadsheet_is_read_by_its_values_wherever_its_table_is():
    moved = [[], [None, "Our club"], [], *([None, *row] for row in ROWS), [None, "Total", 5, 14.5]]
    assert balances(xlsx(Prices=[["Item", "Cost"], ["Kite", 3]], Scores=moved)) == EXPECTED
    assert balances(xlsx(Sheet=[["Name", "Gold"], ["Ann", 1.234], ["Bob", 0.1 + 0.2]])) == {
        "Ann": {"gold": Fraction("1.234")},
        "Bob": {"gold": Fraction("0.3")},
    }
    rows = [
        ods_row(*map(ods_cell, ROWS[0]), ods_cell(times=16_381)),
        ods_row(ods_cell("Zoë<text:s/>Lee"), ods_cell(12, times=2)),
        ods_row(ods_cell(times=16_384), times=2),
        ods_row(*map(ods_cell, ROWS[2])),
        ods_row(ods_cell(times=16_384), times=1_048_570),
    ]
    assert balances(ods("".join(rows))) == EXPECTED
    assert [each.line for each in read(ods("".join(rows))).people] == [2, 5]


def test_a_formula_that_was_never_worked_out_is_not_taken_for_zero():
    with pytest.raises(Refusal, match="formulas without their results"):
        read(xlsx(Sheet=[["Player", "Points"], ["Ann", "=1+1"]]))


def test_a_figure_in_a_name_is_not_taken_for_a_balance():
    assert balances("Players\n- Player 1\n- Player 2") == {"Player 1": {}, "Player 2": {}}
    assert balances("Players\n- Ann\n- Agent 47") == {"Ann": {}, "Agent 47": {}}
    assert balances("Scores\nAnn 12\nAgent 7") == {"Ann": {"points": 12}, "Agent": {"points": 7}}


def test_what_a_list_leaves_unsaid_is_noted_or_asked():
    assert read("Ann,3\nBob,4").notes == ["The figures have no heading, so they are read as points."]
    with pytest.raises(Refusal, match="does not say what its figures count"):
        read("- Ann, 3, 4\n- Bob, 5, 6")
    with pytest.raises(UnclearNames, match="Moderators: Ann, Bob"):
        read("## Moderators\n- Ann\n- Bob")


def test_a_report_may_list_what_each_player_owns_under_their_name():
    roster = read("May 3rd, 2020\n\nSeeds to win: 19\n\nAnn:\n- 2 Kites\n- 1 Tin Cup\n\nBob:\n- 1 Kite")
    assert [(each.name, each.possessions) for each in roster.people] == [
        ("Ann", "2 Kites, 1 Tin Cup, "),
        ("Bob", "1 Kite, "),
    ]
    with pytest.raises(UnclearNames):
        read("May 3rd, 2020\nSeeds to win: 19\n\nTo buy:\n- Tea\n- Cake")


def test_scribe_roster_prints_an_entry_for_each_player_and_reads_its_own_output(tmp_path):
    def scribe(*options):
        return CliRunner().invoke(app, ["roster", str(tmp_path / "roster"), *options])

    (tmp_path / "roster").write_text('Plot,Gardener,Gold,Items\nNorth,Ann,1/3,"Kite (2), Cup"\nSouth,Bob,lots,')
    assert re.search(r"2\. Gardener: Ann, Bob(?s:.*)give its number with --names", scribe().stderr)
    assert "“lots” is not a number" in scribe("--names", "2").stderr
    assert scribe("--names", "2").exit_code == 1
    printed = scribe("--names", "2", "--skip", "--json").stdout
    assert json.loads(printed) == [
        {"name": "Ann", "balances": {"gold": "1/3"}, "possessions": {"Kite": 2, "Cup": 1}, "inactive": False},
        {"name": "Bob", "balances": {}, "possessions": {}, "inactive": False},
    ]
    (tmp_path / "roster").write_text(printed)
    assert scribe().stdout == "Ann: 1/3 gold, Kite ×2, Cup ×1\nBob: 0 gold\n2 players.\n"


UNDER_A_CAP = """
import resource, sys
from pathlib import Path
from bot.archive.rosters import read_roster
from bot.archive.spreadsheets import Refusal, Upload, text_of
resource.setrlimit(resource.RLIMIT_AS, (600 * 2**20,) * 2)
resource.setrlimit(resource.RLIMIT_CPU, (20, 20))
for file in sorted(Path(sys.argv[1]).iterdir()):
    try:
        read_roster(text_of(Upload(file.name, file.stat().st_size, file.read_bytes())), lambda _: False)
    except Refusal as refusal:
        print(refusal)
"""


@pytest.mark.sweep
@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux enforces a cap on memory")
def test_a_spreadsheet_that_unfolds_past_a_limit_is_refused_under_a_cap_on_memory(tmp_path):
    bombs = [
        xlsx_with(" " * 50_000_000),
        xlsx_with('<row r="999999999"><c r="A999999999"><v>1</v></c></row>'),
        xlsx_with("".join(f'<row r="{n}"><c r="XFD{n}"><v>1</v></c></row>' for n in range(2, 20_000))),
        ods(ods_row(ods_cell("Ann", times=1_000_000), times=1_000_000)),
        ods(ods_row(ods_cell("Ann", times=1_000), times=1_000)),
        ods(ods_row(ods_cell("Ann" * 100_000), times=50_000)),
        ods(ods_row(ods_cell(), times=10**12) + ods_row(ods_cell("Ann"))),
        ods(ods_row(ods_cell(times=10**12), ods_cell("Ann"))),
        b"z: [x]\na: &a [x, x, x, x, x, x, x, x]\n"
        + b"".join(b"%c: &%c [%s]\n" % (n, n, b"*%c, " % (n - 1) * 9) for n in range(98, 110)),
    ]
    for number, bomb in enumerate(bombs):
        (tmp_path / str(number)).write_bytes(bomb)
    ran = subprocess.run([sys.executable, "-c", UNDER_A_CAP, tmp_path], capture_output=True, text=True, check=True)
    assert ["the limit is" in line for line in ran.stdout.splitlines()] == [True] * len(bombs)
