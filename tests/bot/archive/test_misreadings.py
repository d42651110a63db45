"""A file that is easy to misread is read rightly, or with a warning that can't be missed."""

import json
from datetime import UTC
from pathlib import Path
from zoneinfo import ZoneInfo

import pytest
from typer.testing import CliRunner

from bot.archive import history, spreadsheets
from bot.archive.rosters import UnclearNames, read_roster
from bot.archive.rulebooks import Unsure, read_rulebook, rulebook_text
from bot.cli import app
from bot.text.refusal import Refusal
from tests.harness.archive import RULEBOOKS, upload, zipped

#: LibreOffice 7.4 saved these.
OFFICE = Path(__file__).with_name("office")
WATER, TOOLS, WIN = "Every gardener waters one bed a day.", "Tools go back in the shed.", "The tallest sunflower wins."
RUN_TOGETHER = f"101. {WATER} 102. {TOOLS}\n\n201. {WIN}"


def book(content):
    return read_rulebook(rulebook_text(upload(content)))


def texts(content):
    return {rule.shown + "*" * rule.immutable: rule.text for rule in book(content).rules}


def roster(content):
    return read_roster(spreadsheets.text_of(upload(content)), lambda _: False)


def seats(content):
    return {each.name + "?" * each.inactive: list(each.balances.values()) for each in roster(content).people}


@pytest.mark.parametrize(
    ("content", "sign"),
    [
        (RUN_TOGETHER, "Rule 101 may have another rule inside its text: “102. Tools"),
        (f"101. {WATER}\n\n102I. {TOOLS}\n\n201. {WIN}", "another rule inside its text: “102I."),
        (f"101. {WATER}\n102-104. {TOOLS}\n105. {WIN}", "another rule inside its text: “102-104."),
        (f'101. {WATER},Remarks\n"102. Dig, sow.",checked', "another rule inside its text"),
        (f"1. {WATER}\n\n2. {TOOLS * 90}", "Rule 2 has most of the book's text"),
        ("101. Watering\n102. Tools\n103. Tea\n104. Winning", "only a few words"),
        ("".join(f"{n}. {WIN}\nEnacted by Ann.\n\n" for n in (1, 2, 3)), "history of rules 1, 2 and 3"),
        (f"101. {WATER}\n\n102. {TOOLS} (Repealed by 305.)", "rule 102 speaks of its repeal"),
        (f"# Ours\n## 1\n{WATER}\n# Rejected\n## 2\n{TOOLS}", "under “Rejected” is read as in force: rule 2"),
        ("101. This rule is immutable.\n102. Immutable rules prevail.", "none is marked as one"),
        (f"1. {TOOLS}\n\n# Rule 101\n{WATER}\n# Rule 102\n{WIN}", "Line 1 looks like a rule, but is skipped"),
        (f"## Rule 1\n{WATER}\n## Glossary\n{TOOLS}\n## Rule 2\n{WIN}", "in none of them: line 4"),
        (f"101. {WATER}\n\n102.\n\n103. {WIN}", "rule 102 has no text"),
        ("# Garden\n\nLet us play.", "only one heading"),
        (json.dumps({"rules": [{"id": 1, "text": WIN}], "more": [WATER * 20]}), "Most of the file's words"),
        (f"## Verdict\n{WIN}\n" * 4, "the same title, “Verdict”"),
        (f"## Beds\n101) dig\n102) sow\n## Tea\n{WIN}\n## Shed\n{TOOLS}\n## Cake\n{WIN}".replace("10", "| 10"), "102)"),
    ],
    ids=range(17),
)
def test_a_rulebook_that_may_be_misread_is_doubted(content, sign):
    assert sign in "\n".join(book(content).doubts)


def test_an_ordinary_rulebook_is_not_doubted():
    lists = f"1. {WATER}\n\n2. Do these:\n   1. Dig.\n   2. Sow.\n   3. Weed, as in rule 3. Then rest."
    samples = (path.read_bytes() for path in RULEBOOKS.rglob("*.*"))
    assert [doubt for each in (lists, *samples) for doubt in book(each).doubts] == []


@pytest.mark.parametrize(
    ("content", "rules"),
    [
        (f'101. {WATER}\n"102. Dig, sow\nand ""weed""."\n', {"101": WATER, "102": 'Dig, sow\nand "weed".'}),
        (
            f"1. {WATER}\n2. A proposal may add, amend or even repeal a rule\n3. nobody digs",
            {"1": WATER, "2": "A proposal may add, amend or even repeal a rule", "3": "nobody digs"},
        ),
        (
            f"# 1\n- Type: Immutable\n\n{WATER}\n# 2\n{TOOLS}\n\nStatus: Repealed\n# 3\n*Immutable*\n\n{WIN}",
            {"1*": WATER, "3*": WIN},
        ),
        (
            f"## Immutable\n\n| # | Rule |\n|-|-|\n| 1 | {WATER} |\n\n## Mutable\n\n| # | Rule |\n|-|-|\n| 2 | {WIN} |",
            {"1*": WATER, "2": WIN},
        ),
        (f"101.(a) {WATER}\n102.(a) {WIN}", {"101": f"(a) {WATER}", "102": f"(a) {WIN}"}),
    ],
    ids=["one column", "no full stops", "lines of state", "headed tables", "no space"],
)
def test_a_rulebook_that_is_easy_to_misread_is_read_rightly(content, rules):
    assert texts(content) == rules


def test_a_number_that_is_used_twice_by_a_slip_is_asked_about_and_then_lettered():
    slip = "".join(f"{number}. {WATER}\n" for number in range(101, 106)) + f"103. {WIN}"
    with pytest.raises(Unsure, match=r"(?s)rule 103 is also on line 3.*1\. Keep both, and number the later one 103a"):
        book(slip)
    reading = read_rulebook(slip, 1)
    assert {rule.shown: rule.text for rule in reading.rules if "103" in rule.shown} == {"103": WATER, "103a": WIN}
    assert "numbered 103a" in reading.doubts[0]
    with pytest.raises(Refusal, match="Renumber one"):
        read_rulebook(f"101. {WATER}\n102. {WIN}\n101. {TOOLS}\n102. {WATER}", 1)


def test_paragraphs_with_no_numbers_become_rules_only_if_somebody_says_so():
    prose = f"{WATER}\n\nThe jobs are:\n\tdigging\n\n\tsowing\n\n{WIN}\n\nThanks for reading"
    with pytest.raises(Unsure, match="3 paragraphs, each as a rule"):
        book(prose)
    reading = read_rulebook(prose, 1)
    assert [rule.text.split()[-1] for rule in reading.rules] == ["day.", "sowing", "wins."]
    assert "Thanks for reading" in reading.notes[-1]


def test_a_file_that_the_index_omits_is_left_out_with_a_warning():
    files = {f"rules/{number}.md": WATER for number in range(101, 108)}
    reading = book(zipped(files | {"index": "".join(f"- {number}\n" for number in range(101, 107))}))
    assert [rule.number for rule in reading.rules] == list(range(101, 107))
    assert reading.doubts == ["These are left out as not in force, since “index” omits them: 107."]


@pytest.mark.parametrize(
    "content",
    [
        "# Players\n- Ann: 12\n- ~~Bob~~: 7",
        "# Joueurs\n- Ann <ann@example.org> (12pts)\n- Bob (inactive): 7 points",
        "| Player | Points |\n|-|-|\n| Ann | 12 |\n| Bob (inactive) | 7 |",
        "Player,Points\nActive,\nAnn,12\nInactive,\nBob,7",
        "Player,Ann,Bob\nPoints,12,7\nStatus,active,inactive",
        "#  Player  Points  Status\n1  Ann     12      active\n2  Bob     7       idle",
    ],
    ids=range(6),
)
def test_a_roster_that_is_easy_to_misread_is_read_rightly(content):
    assert seats(content) == {"Ann": [12], "Bob?": [7]}
    assert roster(content).doubts == []


@pytest.mark.parametrize(
    ("content", "sign"),
    [
        ("Player,Points\nAnn,12\n2026-03-01,7", "don't look like names: “2026-03-01”"),
        ("Players\n- Ann: 12 points, about 3 or so gold\n- Bob: 7 points", "A figure is not read"),
        ("Player,Points,Land\nAnn,12,3 of 8 beds\nBob,7,2 of 8 beds", "“Land” has figures, but is skipped"),
        ("Player,Points\nAnn,12\n\nInactive players,Points\nBob,7", "I skip 1 row like a player's: “Bob”"),
        (json.dumps({"Sheet": [["Player", "Gold"], ["Ann", "1,234"]]}), "“1,234” is read as 1234"),
        ("Player,Points,Gold\nAnn,12,1\nBob,7,2\nBank,19,3", "“Bank” is read as a player, but may be a total"),
    ],
    ids=range(6),
)
def test_a_roster_that_may_be_misread_is_doubted(content, sign):
    assert sign in "\n".join(roster(content).doubts)


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("Ann,gold,3,wool,1\nBob,wool,2\nCy", {"Ann": [3, 1], "Bob": [0, 2], "Cy": [0, 0]}),
        ("- ## Ann\n`Gold: 3` // 1 `Kite`\n- ## Bob\n`Gold: 4` //", {"Ann": [3, 1], "Bob": [4, 0]}),
        ("Player  Gold\nAnn     3\nBob     4\n\nIncome  7", {"Ann": [3], "Bob": [4]}),
        ("Player  Gold\nAnn     3\nBob     4\nCy      7", {"Ann": [3], "Bob": [4], "Cy": [7]}),
        ("Made: 3 May 16\n\n| | R | G |\n|-|-|-|\n| Ann | R | |\n| Bob | | G |", {"Ann": [], "Bob": []}),
        ("## Players\nThe list of our players (Game 4), as in Rule 3.\n1. Ann\n2. Bob", {"Ann": [], "Bob": []}),
    ],
    ids=["pairs", "headed bullets", "a total by another name", "no total", "an empty corner", "a sentence first"],
)
def test_a_roster_in_a_groups_own_layout_is_read(content, expected):
    assert seats(content) == expected


@pytest.mark.parametrize(
    ("content", "answer"),
    [
        ("# Players\n## Ann\nI like games.\n## Bob\nSo do I.\n## Cy\nHello.", 1),
        ("Name,Owner,Speed\nZephyr,Ann,1\n,Bob,2\n,Cy,4", 2),
    ],
    ids=["headings", "mostly blank"],
)
def test_names_that_may_not_be_the_players_are_asked_about(content, answer):
    with pytest.raises(UnclearNames, match=rf"{answer}\. .*: Ann, Bob, Cy"):
        roster(content)
    assert [each.name for each in read_roster(content, lambda _: False, names=answer).people] == ["Ann", "Bob", "Cy"]


def test_a_time_in_another_zone_is_not_taken_for_the_games_own():
    past, zone = "Number,Result,Decided\n1,passed,2020-03-01 18:00 {}", ZoneInfo("America/New_York")
    assert [history.read(past.format(name), zone).proposals[0].decided_at.hour for name in ("EST", "UTC")] == [23, 18]
    with pytest.raises(Refusal, match="“PST” is not the game's time zone"):
        history.read(past.format("PST"), zone)


def test_a_table_beside_the_roster_gives_nobody_its_figures():
    content = "Players,Points,,Inactive Players,Gold\nAnn,12,,Cy,4\n,,,Di,5"
    assert seats(content) == {"Ann": [12]}
    assert "as a second table" in roster(content).doubts[0]


async def test_a_doubt_opens_the_preview_and_is_pointed_to_beside_its_button(server):
    await server.ann("game new")
    preview = await server.ann("admin import", what="rules", file=("rules.txt", RUN_TOGETHER.encode()))
    assert (
        preview.text.index("I may have misread this") < preview.text.index("102. Tools") < preview.text.index("First")
    )
    assert "Read the warning at the top first" in preview.text
    assert "Imported" in (await server.ann.click(preview, "Import")).text


def test_a_doubt_is_the_last_thing_that_the_command_prints(tmp_path):
    (file := tmp_path / "rules.txt").write_text(f"Our rules\n\n{RUN_TOGETHER}")
    result = CliRunner().invoke(app, ["rules", str(file), "--json"])
    assert [rule["number"] for rule in json.loads(result.stdout)] == [101, 201]
    assert result.stderr.splitlines()[-1].startswith("WARNING, this may be misread. Rule 101")


def test_a_word_document_is_read_as_an_office_program_saves_it():
    assert texts((OFFICE / "book.docx").read_bytes()) == {
        "101*": "Every gardener waters **one bed** a day.",
        "102*": "Tools go back in the shed:\n\na. spades on the left,\n\nb. rakes on the right.",
        "201": "Seeds cost 3 coins\nGnomes cost 40 coins",
        "202": f"{WIN} See the almanac (https://example.org/almanac).",
    }


@pytest.mark.parametrize("kind", ["xlsx", "ods"])
def test_a_spreadsheet_is_read_as_an_office_program_saves_it(kind):
    rules, players, past = ((OFFICE / f"{name}.{kind}").read_bytes() for name in ("rules", "roster", "history"))
    assert texts(rules) == {"101*": f"{WATER}\n\nRain counts.", "2.1": 'Tools go back in the "shed".', "10a": WIN}
    assert {name: list(map(float, has)) for name, has in seats(players).items()} == {
        "Ann": [15, 1200],
        "Zoë": [-3, 1.234],
    }
    proposals = history.read(spreadsheets.text_of(upload(past)), UTC).proposals
    assert [f"{each.posted_at:%F %R}" for each in proposals] == ["2026-03-01 12:00", "2026-03-02 14:30"]


async def test_both_rules_with_one_number_enter_the_game_once_the_admin_agrees(server):
    await server.ann("game new")
    slip = "".join(f"{number}. {WATER}\n" for number in range(101, 106)) + f"103. {WIN}"
    question = await server.ann("admin import", what="rules", file=("rules.txt", slip.encode()))
    await server.ann.click(await server.ann.pick(question, "Keep both, and number the later one 103a"), "Import")
    assert WIN in (await server.ann("rule", name="103a")).text
    assert WATER in (await server.ann("rule", number=103)).text
