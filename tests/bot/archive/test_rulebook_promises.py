"""Whatever the file, every line is accounted for, doubt is a question, an export is exact, and limits hold."""

import re
import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from typer.testing import CliRunner

from bot.amendments.book import Book, Entry
from bot.archive.rulebooks import Unsure, as_book, read_rulebook
from bot.archive.rulebooks.exported import write_rulebook
from bot.cli import app
from bot.text.markdown import one_line, tidy
from bot.text.refusal import Refusal
from tests.harness.archive import zipped
from tests.harness.documents import docx, paragraph

#: Each kind of line. It is given its own line's number twice: once as a number, and once in a word.
LINES = [
    *("", "", "---", "Mutable Rules", "Scores:", "## Repealed rules", "## Contents", "```"),
    *(
        "{n}. Rule w{n}x.",
        "10{n}. Rule w{n}x.",
        "**{n}** Rule w{n}x.",
        "# Rule {n}: w{n}x",
        "## 1.{n} w{n}x",
        "Rule {n}/1 w{n}x",
    ),
    *(
        "# Head w{n}x",
        "## Head w{n}x",
        "Words w{n}x.",
        "Topic w{n}x",
        "    1. Item w{n}x.",
        "- Item w{n}x.",
        "<!-- w{n}x -->",
    ),
]


@settings(max_examples=150)
@given(st.lists(st.sampled_from(LINES), min_size=2, max_size=14))
def test_every_line_is_in_a_rule_or_in_a_note(kinds):
    lines = [kind.format(n=number) for number, kind in enumerate(kinds, 1)]
    try:
        reading = read_rulebook("\n".join(lines), 1)
    except Refusal:
        return
    kept, notes = " ".join(f"{rule.title} {rule.text}" for rule in reading.entries), " ".join(reading.notes)
    stretches = re.findall(r"(\d+)(?: to (\d+))?", " ".join(re.findall(r"(?i)lines? ([\d, to]+)", notes)))
    noted = {number for first, last in stretches for number in range(int(first), int(last or first) + 1)}
    assert [n for n, line in enumerate(lines, 1) if f"w{n}x" in line and f"w{n}x" not in kept and n not in noted] == []


def test_a_few_footnotes_do_not_beat_many_rules():
    rules = "".join(f"   {number}\n   Bed {number} is dug in spring.\n" for number in range(101, 130))
    notes = "".join(f"\n{number}. See the almanac, page {number}." for number in range(1, 7))
    assert [rule.number for rule in read_rulebook(rules + "\n----\n" + notes).rules] == list(range(101, 130))


CHAT = "We met and talked about the garden for a good while. " * 10
MOSTLY_CHAT = f"{CHAT}\n\n1. Bring a spade.\n2. Bring tea."


@pytest.mark.parametrize(
    ("text", "problem", "first"),
    [
        (MOSTLY_CHAT, "Most of that would be skipped", "2 lines such as “1. Bring a spade.”, skipping 95%"),
        (
            f"Rule 1: Be kind.\n\n**5** {CHAT}\n\nRule 2: Vote.\n\n**9** {CHAT}",
            "more than one way",
            "2 lines such as “Rule 1: Be kind.”",
        ),
        (
            "# Rule -1\nA.\n# Rule 0\nBe kind.\n# Rule 1\nVote.",
            "Line 1: a game has no numbers such as “Rule -1”",
            "2 headings such as “Rule 0”, skipping 7%",
        ),
    ],
    ids=["skipped", "close", "odd number"],
)
def test_a_doubtful_file_gets_a_question(text, problem, first):
    with pytest.raises(Unsure, match=problem) as asked:
        read_rulebook(text)
    assert (asked.value.ways[0], len(read_rulebook(text, 1).rules)) == (first, 2)


def test_the_command_asks_which_of_two_folders_has_the_rules(tmp_path):
    (file := tmp_path / "ours.zip").write_bytes(zipped({"rules-2019/1.md": "Old.", "rules-2024/1.md": "New."}))
    asked, answered, wrong = (
        CliRunner().invoke(app, ["rules", str(file), *flag]) for flag in ([], ["--reading", "2"], ["--reading", "3"])
    )
    assert (asked.exit_code, "2. 1 file in rules-2024\nGive its number with --reading." in asked.stderr) == (1, True)
    assert (answered.stdout, answered.stderr) == ("1.\nNew.\n\n1 rule.\n", "Skipped rules-2019/1.md.\n")
    assert "There is no reading 3" in wrong.stderr


PIECES = [
    *"\n\n \\*_#|<>[]`~&:-=.1aé",
    "## Rule 2",
    " (Immutable)",
    "(Repealed)",
    "<small>",
    "<!-- Markdown -->",
    "```",
    "---",
    "[" * 60,
]
WORDS = st.lists(st.sampled_from(PIECES), max_size=8).map("".join)


@st.composite
def books(draw):
    numbers = st.sampled_from(["0", "1", "2", "2.1", "2.10", "2.1.3", "10", "10a", "10a.1", "101", "999999"])
    entries, path = [], []
    for index, number in enumerate(draw(st.lists(numbers, min_size=1, max_size=8, unique=True)), 1):
        del path[draw(st.integers(0, min(len(path), 7))) :]
        text, value = tidy(draw(WORDS)) or ("A." if index == 1 else ""), one_line(draw(WORDS))
        tag = draw(st.sampled_from(["", f"tea-{index}"]))
        fields = {"kept by": value} if value else {}
        entries.append(
            Entry(
                index, number, one_line(draw(WORDS)), text, path[-1] if path else None, tag, fields, draw(st.booleans())
            )
        )
        path.append(index)
    return Book(tuple(entries), draw(st.booleans()))


@settings(max_examples=60)
@given(books(), st.sets(st.integers(1, 8)), st.sampled_from(["\n", "\r\n"]))
def test_a_book_is_the_same_after_it_is_exported_as_markdown_and_imported(book, in_markdown, line_end):
    reading = read_rulebook(tidy(write_rulebook("Ours", book, {"kept by": ""}, in_markdown).replace("\n", line_end)))
    assert as_book(reading) == book
    assert [rule.markdown for rule in reading.entries] == [
        bool(each.text) and each.id in in_markdown for each in book.entries
    ]


UNDER_A_CAP = """
import resource, sys
from pathlib import Path
from bot.archive.rulebooks import Refusal, read_rulebook, text_at
resource.setrlimit(resource.RLIMIT_AS, (600 * 2**20,) * 2)
resource.setrlimit(resource.RLIMIT_CPU, (20, 20))
for file in sorted(Path(sys.argv[1]).iterdir()):
    try:
        read_rulebook(text_at(file))
    except Refusal as refusal:
        print(file.name, refusal)
"""


@pytest.mark.sweep
@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux enforces a cap on memory")
def test_an_archive_or_a_nested_document_past_a_limit_is_refused_under_a_cap_on_memory(tmp_path):
    laughs = "".join(f"a{n}: &a{n} [{f'*a{n - 1}, ' * 9}]\n" for n in range(1, 12))
    bombs = {
        "large.zip": zipped({"1.md": b"a" * 50_000_000}),
        "many.zip": zipped({f"{n}.md": "A." for n in range(5_001)}),
        "texts.zip": zipped({f"{n}.md": "A. " * 600_000 for n in range(9)}),
        "of-documents.zip": zipped({f"{n}.docx": docx(paragraph("a" * 15_000_000)) for n in range(3)}),
        "large.docx": docx(paragraph("a" * 30_000_000)),
        "long.docx": docx(paragraph("a " * 9_000_000)),
        "tags.docx": docx("<w:p/>" * 400_000),
        "deep.docx": docx("<w:sdt>" * 20_000 + "</w:sdt>" * 20_000),
        "deep.json": "[" * 500_000 + "]" * 500_000,
        "objects.json": '{"rules":' * 60 + "[]" + "}" * 60,
        "wide.json": "[" + "[]," * 600_000 + "[]]",
        "aliases.yaml": f"a0: &a0 [x]\n{laughs}rules: *a11",
        "circle.yaml": "rules: &a [*a]",
        "deep.yaml": "rules:\n  " + "- " * 50_000 + "a",
        "front-matter.md": f"---\nnumber: 1\na0: &a0 [x]\n{laughs}---\nA.",
        "deep.html": "<html>" + "<div>" * 90_000 + "101. A.",
        "tables.html": "<html>" + "<table><tr><td>" * 30_000 + "101. A.",
        "quotes.md": "# Rule 1\n" + "> " * 500_000 + "A.",
        "lists.md": "# Rule 1\n" + "".join(f"{'  ' * depth}- a\n" for depth in range(1_000)),
        "links.md": "# Rule 1\n" + "![" * 500_000,
        "templates.wiki": "== Rule 1 ==\n" + "{{a|" * 400_000,
        "lists.wiki": "== Rule 1 ==\n" + "*" * 500_000 + " a",
    }
    for name, bomb in bombs.items():
        (tmp_path / name).write_bytes(bomb.encode() if isinstance(bomb, str) else bomb)
    ran = subprocess.run([sys.executable, "-c", UNDER_A_CAP, tmp_path], capture_output=True, text=True, check=True)
    assert {line.split()[0] for line in ran.stdout.splitlines() if "the limit is" in line} == set(bombs)
