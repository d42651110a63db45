import json
import re
import shutil
import subprocess

import pytest
from typer.testing import CliRunner

from bot.archive import exports, fairness
from bot.cli import app
from models import Rule, RuleVersion
from tests.harness.archive import Imported, as_json, complete_export, public_export, upload

PROPOSALS = (
    "No.,Title,Author,Text,Result,Proposed,Decided,For,Against\n"
    '1,Tea,Ann,"There shall be tea, at four.",adopted,2020-03-01,2020-03-14,"Ann, Otto",Bob\n'
    "2,,Otto,Coffee too.,Failed,3 March 2020,,1,2\n"
    '4,Later,Bob,"In rule 101, replace ""four"" with ""five"".",voting,2020-03-09 18:00,,Bob; Cleo,Ann\n'
    "5,Cake,Ann,Somebody should bake.,open,,,,\n"
)
AS_JSON = [
    {"number": 1, "title": "Tea", "author": "Ann", "text": "There shall be tea, at four.", "result": "passed"}
    | {"proposed": "2020-03-01", "decided": "2020-03-14", "votes": {"Ann": "yes", "Otto": "for", "Bob": "against"}},
    {"number": 2, "author": "Otto", "text": "Coffee too.", "result": "defeated", "proposed": "2020-03-03"}
    | {"yes": 1, "no": 2},
    {"number": 4, "title": "Later", "author": "Bob", "text": 'In rule 101, replace "four" with "five".'}
    | {"result": "open", "proposed": "2020-03-09T18:00Z", "yes": ["Bob", "Cleo"], "no": ["Ann"]},
    {"number": 5, "title": "Cake", "author": "Ann", "text": "Somebody should bake.", "result": "open"},
]
FULL_RULESET = """THE FULL LOGICAL RULESET

------------------------------------------------------------------------
Rule 101/2 (Power=3)
Tea

      Tea is at four.

History:

Initial mutable rule 101, the first spring
Amended(1) by P7 'Sooner' (Otto), 01 Mar 2001
Amended(2) by P19 'A Name That Runs On and On' (Wren), 03 May
   2007
Power changed from 1 to 3 by P30 (Otto), 26 Sep 2017

Annotations:
CFJ 4 (called 07 Nov 2019): Coffee is not tea.

------------------------------------------------------------------------
Rule 102/0 (Power=1)
Cake

      Cake is shared.

History:
Created by Proposal 21 (Wren), 6 August 2010

------------------------------------------------------------------------
"""


@pytest.fixture
def moving(new_table):
    table = new_table("blank", start=False)
    bring_in(table, "rules", "101. Tea is at four.\n\n102. Cake is shared.")
    return table


def bring_in(table, what, content):
    before = table.dump()
    preview = table.do("Ann", "import", what=what, file=upload(content))
    assert table.dump() == before
    table.press("Ann", "Import")
    return preview


def test_proposals_read_alike_from_a_table_or_from_json(moving):
    saved = [
        PROPOSALS.replace("\n", "\r\n").encode("utf-8-sig"),
        f"Our proposals,,\n\n{PROPOSALS}".encode("utf-16"),
        PROPOSALS.replace("2020-03-01", "01/03/2020").replace("Decided", "Closed").replace("2020-03-14", "14/03/2020"),
        json.dumps(AS_JSON),
        json.dumps({"proposals": AS_JSON}, indent=2),
    ]
    start, seen = moving.last_entry, set()
    for content in saved:
        assert "4 proposals: 2 open, 1 passed and 1 defeated." in bring_in(moving, "history", content)
        seen.add(tuple(moving.do("Bob", "proposals", number=number) for number in (1, 2, 4, 5)))
        moving.undo_after(start)
    ((first, second, *_),) = seen
    assert "Imported: it was decided before the game moved in." in first
    assert "Yes (2): Ann and Otto\nNo (1): Bob" in first
    assert "1 Yes, 2 No. No voter is named.\nThe record does not say when it was decided" in second


def test_decided_proposals_are_a_record_and_open_ones_are_real_ballots(moving):
    moving.do("Ann", "start")
    moving.apply(
        "when a proposal passes; proposer gains 10 points; end\nwhen a player votes; player gains 1 point; end"
    )
    preview = bring_in(moving, "history", PROPOSALS)
    assert "the bot applies 1, and 1 need an admin's help" in preview
    assert "given no seat: Otto" in preview
    assert (moving.everyones("points"), moving.ask("count(decided proposals)")) == ([0, 0, 0, 0], 0)
    assert "1 “Tea” by Ann (imported): passed, 2 Yes, 1 No" in moving.do("Dev", "proposals")
    assert "only a record" in moving.refusal("Ann", "admin.force", proposal=2, result="pass", reason="Why not")

    assert moving.propose("Dev", "Buns.") == 6
    moving.vote(4, Dev="yes")
    moving.vote(5, Ann="yes", Bob="yes", Cleo="yes")
    moving.wait(days=3)
    assert (moving.status(4), moving.rule(101), moving.has("Bob", "points")) == ("passed", "Tea is at five.", 11)
    assert "Proposal 5 has 1 instruction that the bot could not place" in moving.do("Ann", "todo")
    assert "Skipped 4 that the game has imported already" in bring_in(moving, "history", PROPOSALS)
    own = "Number,Result\n6,passed"
    assert "Line 2: this game has a proposal 6 of its own" in moving.refusal("Ann", "import", what="history", text=own)


def test_an_open_proposals_time_runs_from_the_start_and_its_voters_get_seats(moving):
    listed = 'Number,Author,Text,Result,Kind,Votes\n9,Wren,Buns are free.,open,new rule,"Wren: aye, Ann: for, Bob: yes"'
    assert "Open proposals need seats for Wren" in bring_in(moving, "history", listed)
    moving.do("Ann", "setup.setting", setting="voting.period", value="10 days")
    moving.wait(days=30)
    moving.do("Ann", "start")
    moving.wait(days=9)
    assert moving.status(9) == "open"
    moving.wait(days=1)
    assert moving.rule(103) == "Buns are free."


def test_a_roster_that_comes_after_the_history_seats_the_same_people(moving):
    bring_in(moving, "history", PROPOSALS)
    bring_in(moving, "roster", "Player,Points\nOtto,3")
    moving.do("Olga", "join", claim="Otto")
    assert "2 “Coffee too.” by Olga (imported)" in moving.do("Ann", "proposals")


def test_a_faulty_history_is_refused_by_its_line(moving):
    for rows, cause in (
        ("1,tabled,,", "Line 2: “tabled” is not a result"),
        ("1,passed,01/02/2020,", "Line 2: “01/02/2020” could be day first or month first"),
        ("1,passed,2999-01-01,", "Line 2: Its date is still to come"),
        ("1,passed,,\n1,failed,,", "Line 3: proposal 1 is also at line 2"),
        ("1,open,,3", "Line 2: Give the voters' names"),
        ("1,passed,,Ann;ann", "votes twice"),
        ("1,passed,,Ann,Bob", "Line 2 has more cells than there are headings"),
        ("one,passed,,", "Line 2: “one” is not a number"),
    ):
        assert cause in moving.refusal("Ann", "import", what="history", text=f"Number,Result,Date,Yes\n{rows}")
    for text, cause in (
        ("Tea is at four.", "I find no history"),
        ('{"versions": [{"rule": 7, "date": "2020-01-01", "text": "Tea."}]}', "Import the rulebook first"),
        ('{"versions": [{"rule": 101, "date": "soon"}]}', "Entry 1 of `versions`: “soon” is not a date"),
        ('[{"number": 1, "result": "passed", "text": ["Tea"]}]', "`text` must be text"),
    ):
        assert cause in moving.refusal("Ann", "import", what="history", text=text)


def test_agoras_full_ruleset_brings_each_change_and_says_where_the_text_is_lost(new_table):
    table = new_table("blank", start=False)
    preview = bring_in(table, "rules", FULL_RULESET)
    assert "5 past versions of 2 rules" in preview
    assert "For 2 of them only the fact of the change is known" in preview
    table.do("Ann", "start")
    page = table.do("Bob", "rule", number=101)
    events = "moved into the bot", "power changed", "amended", "amended", "enacted, on or before"
    assert tuple(re.findall(r"Version \d: (.*?) <t", page)) == events
    assert page.count("(imported)") == 4
    assert "by proposal 19" in page
    early, late = (table.do("Bob", "rule", number=101, as_of=day).splitlines() for day in ("2005-01-01", "2008-01-01"))
    assert early[0] == "Rule 101: Tea, as of 2005-01-01 (imported)"
    assert ("but not its text" in early[1], late[1]) == (True, "> Tea is at four.")
    assert "Cake" not in table.do("Bob", "rules", as_of="2008-01-01")
    assert "only before the game starts" in table.refusal("Ann", "import", what="history", text=FULL_RULESET)


def test_a_corrected_ruleset_leaves_the_versions_of_its_other_rules_alone(new_table):
    def versions(game):
        rule = game.state.find(Rule, 101)
        return {each.id for each in game.state.query(game.state.select(RuleVersion)) if each.rule_id == rule.id}

    table = new_table("blank", start=False)
    bring_in(table, "rules", FULL_RULESET)
    before, corrected = table.look(versions), FULL_RULESET.replace("Cake is", "Cake was")
    assert "1 past version of 1 rule" in bring_in(table, "rules", corrected)
    assert "already has these 1 past version" in bring_in(table, "rules", corrected[corrected.rindex("\nRule ") :])
    assert table.look(versions) == before


@pytest.mark.skipif(not shutil.which("git"), reason="It needs git")
def test_a_rules_file_in_git_gives_the_book_as_of_any_commit(new_table, tmp_path, monkeypatch):
    def git(*words):
        identity = "-c", "user.name=Wren", "-c", "user.email=wren@example.org", "-c", "commit.gpgsign=false"
        subprocess.run(["git", "-C", tmp_path, *identity, *words], check=True, capture_output=True)

    def commit(day, subject, book):
        monkeypatch.setenv("GIT_COMMITTER_DATE", f"2020-03-{day:02}T10:00:00Z")
        for old in tmp_path.glob("*.md"):
            old.unlink()
        (tmp_path / ("rules.md" if day > 3 else "draft.md")).write_text(book)
        git("add", "--all", "*.md")
        git("commit", "-m", subject)

    meals = "## Meals\nWe all eat together, at the long table.\n### Tea\nTea is at {}.\n"
    last = f"## Hats\nHats come off.\n{meals.format('five')}"
    git("init")
    commit(1, "Begin", f"{meals.format('four')}## Dogs\nNo dogs.\n")
    commit(3, "Enact proposal 1", f"{meals.format('five')}## Dogs\nNo dogs.\n")
    commit(4, "Rename", f"{meals.format('five')}## Dogs\nNo dogs.\n")
    commit(9, "Hats for dogs", last)
    printed = CliRunner().invoke(app, ["history", str(tmp_path / "rules.md")]).stdout

    table = new_table("blank", start=False)
    bring_in(table, "rules", last)
    bring_in(table, "history", "Number,Result,Decided\n1,passed,2020-03-02")
    assert "no rules of that time were imported" in table.refusal("Bob", "rules", as_of="proposal 1")
    assert "6 past versions of 4 rules" in bring_in(table, "history", printed)
    assert "already has these 6" in bring_in(table, "history", printed)
    assert "This replaces 5 versions" in bring_in(table, "history", printed.replace("Begin", "Found the game"))
    table.do("Ann", "start")

    def book(as_of):
        return re.findall(r"(?m)^[\s>]*(\w.*)", table.do("Bob", "rules", as_of=as_of, page=1))[1:]

    assert "Tea is at four." in book("2020-03-02")
    assert "Tea is at five." in book("proposal 1")
    assert "No dogs." in book("2020-03-08")
    assert "No dogs." not in book("2020-03-09")
    assert "1.1" in table.do("Bob", "rule", name="Tea", as_of="2020-03-08").splitlines()[0]
    assert "2.1" in table.do("Bob", "rule", name="Tea", as_of="2020-03-09").splitlines()[0]
    assert "(imported), by proposal 1, recorded by Wren" in table.do("Bob", "rule", name="Tea")
    assert "Repealed" in table.do("Bob", "rule", name="Dogs")
    table.adopt(
        kind="amend", rule=table.look(lambda game: game.law.handle(game.law.find("Tea"))), text="Tea is at six."
    )
    assert "4 versions" in table.do("Bob", "rule", name="Tea")


@pytest.mark.sweep
def test_a_game_with_imported_history_is_exported_verified_restored_and_rewound(new_table, new_url):
    table = new_table("blank", start=False)
    start, before = table.last_entry, table.dump()
    bring_in(table, "rules", FULL_RULESET)
    bring_in(table, "history", PROPOSALS)
    bring_in(table, "history", FULL_RULESET)
    table.do("Ann", "start")
    table.wait(days=4)
    for data in (complete_export(table), public_export(table)):
        rows = as_json(data)["tables"]
        assert [each["imported"] for each in rows["proposals"]] == [True] * 4
        assert sum(each["imported"] for each in rows["rule_versions"]) == 5
        assert fairness.verify(exports.read(data), [], []).faults == []
        restored = Imported(new_url(), data, table.people)
        assert restored.do("Bob", "rule", number=101) == table.do("Bob", "rule", number=101)
        restored.store.close()
    table.undo_after(start)
    assert all(table.dump()[name] == before[name] for name in ("rules", "rule_versions", "proposals", "players"))
