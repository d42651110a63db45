"""A rulebook is read from documents, data, Word, wikis and folders, and keeps what it has."""

import json

import pytest
from typer.testing import CliRunner

from bot.archive.rulebooks import read_rulebook, rulebook_text
from bot.cli import app
from bot.text.refusal import Refusal
from tests.harness.archive import RULEBOOKS, upload, zipped
from tests.harness.documents import docx, paragraph, run

WATER, TOOLS, WIN = "Every gardener waters one bed a day.", "Tools go back in the shed.", "The tallest sunflower wins."
PRICES = "A packet of sunflower seeds costs 3 coins\nA second-hand watering can costs 12 coins\nA gnome costs 40 coins"
AWKWARD = {
    "repealed-section.html": {"201": "Tea is served at four.", "302": "Each gardener may take two slices."},
    "heading-without-gap.html": {"101*": WATER, "102*": TOOLS, "201": WIN, "202": "Tea is served at four."},
    "all-ones.md": {"1": WATER, "2": f"{TOOLS}\n1. Spades hang on the left.\n2. Rakes hang on the right.", "3": WIN},
    "indented-numbers.txt": {
        "101": "Every gardener waters one bed a day, as the [1]almanac advises.",
        "102": TOOLS,
        "201": "The tallest sunflower in the [2]register wins.",
    },
    "front-matter.md": {"101*": WATER, "205": WIN},
    "rules.json": {"101": WATER, "205": WIN},
    "negative-numbers.md": {"1": WATER, "2": "Rule -2 does not apply when it rains."},
    "hard-breaks.md": {"101": f"The price list:\n\n{PRICES}", "102": TOOLS},
    "picture.md": {
        "101": "The beds are laid out as shown.\n\nplan of the beds (beds.png)",
        "102": "the gnome (gnome.jpg)",
    },
}


def read(content):
    return read_rulebook(rulebook_text(upload(content)))


def texts(content):
    return {rule.shown + "*" * rule.immutable: rule.text for rule in read(content).rules}


def tree(content):
    return [(rule.shown, rule.title, rule.tag, rule.text) for rule in read(content).entries]


@pytest.mark.parametrize("name", AWKWARD)
def test_an_awkward_file_is_read_rightly_however_it_was_saved(name):
    text = (RULEBOOKS / "awkward" / name).read_text(encoding="utf-8")
    for saved in (text, text.replace("\n", "\r\n").encode("utf-16"), text.encode("utf-8-sig"), zipped({name: text})):
        assert texts(saved) == AWKWARD[name]


def test_the_notes_name_a_repealed_section_and_numbers_that_were_changed():
    repealed, negative = (
        (RULEBOOKS / "awkward" / name).read_bytes() for name in ("repealed-section.html", "negative-numbers.md")
    )
    assert "Skipped lines 7 to 9 (no longer in force): “Repealed & amended rules”" in read(repealed).notes
    assert "such as “Rule -2”, can't be kept" in read(negative).notes[0]


@pytest.mark.parametrize(
    "content",
    [
        '[{"id": 101, "body": "A.", "mutable": false}, {"id": "R205", "body": "B.", "mutable": true}]',
        '{"name": "Ours", "players": ["Ann"], "rules": {"101": {"text": "A.", "type": "Immutable"}, "205": "B."}}',
        '{"immutableRules": ["101. A."], "mutableRules": ["205. B."], "repealedRules": ["7. C."]}',
        "rules:\n  - number: 101\n    immutable: yes\n    text: |\n      A.\n  - number: 205\n    text: B.",
        "immutable:\n  101: A.\nmutable:\n  205: B.",
        "rule: 101\nmutability: immutable\ntext: A.\n---\nrule: 205\ntext: B.\n"
        "---\nrule: 7\ntext: C.\nstatus: repealed",
        "---\nid: 101\ntype: Immutable\n---\n# Rule\n\nA.\n\n# Copyright\n\nOurs.\n\n---\nid: 205\n---\nB.",
        "Number,Text,Status\n101,A.,immutable\n7,C.,Repealed\n205,B.,",
        "# Rule 101 (Immutable)\nA.\n# Rule 7 (Repealed)\nC.\n# Rule 8: ~~Tea~~\nD.\n"
        "# Rule 9\nRepealed.\n# Rule 205\nB.",
        "Immutable rules\n\n101. A.\n\n~~102. C.~~\n\nMutable rules\n\n205. B.\n\nSuperseded rules\n\n205. D.",
        "## Immutable rules\n**101** A.\n## Mutable rules\n**205** B.\n## Proposals\n**301** C.",
        zipped({"ours/immutable_rules/101.txt": "A.", "ours/mutable_rules/205.md": "B.", "ours/players/01-ann": "3"}),
        zipped({"a.md": "---\nnumber: 101\nmutable: no\n---\nA.", "b.yml": "id: 205\ntext: B.", "old/7.md": "C."}),
        zipped({"rules\\rule101.md": "# Rule 101 (Immutable)\nA.".encode("utf-16"), "rules\\205.txt": "205. B."}),
        zipped({"README.md": "Hello.", "rules.md": "101. (Immutable) A.\n\n205. B.", "__MACOSX/._rules.md": b"\0"}),
        docx(
            paragraph("Immutable rules", style="Heading1"),
            paragraph("101. A."),
            paragraph("Mutable rules"),
            paragraph("205. B."),
        ),
    ],
    ids=range(16),
)
def test_one_book_reads_alike_in_every_shape_and_without_what_is_not_in_force(content):
    assert texts(content) == {"101*": "A.", "205": "B."}


def test_a_tree_of_tagged_rules_is_an_outline_even_if_one_is_tagged_rules():
    def rule(tag, parent, *children):
        return {"tag": tag, "title": tag.title(), "content": f"On {tag}.", "parent_tag": parent, "child_tags": children}

    root = rule("root", None, "tea", "rules") | {"title": None, "content": None}
    rules = [rule("cups", "tea"), root, rule("rules", "root"), rule("tea", "root", "cups")]
    assert tree(json.dumps({"channel": 1, "rules": {each["tag"]: each for each in rules}})) == [
        ("1", "Tea", "tea", "On tea."),
        ("1.1", "Cups", "cups", "On cups."),
        ("2", "Rules", "rules", "On rules."),
    ]


def test_data_keeps_its_numbers_as_typed_and_its_fields_and_names_the_rest():
    reading = read("- id: 2.10\n  text: A.\n  power: 3\n  tags: [tea, cake]\n  colour: red\n- id: 10a\n  text: B.")
    assert [(rule.shown, rule.fields) for rule in reading.rules] == [
        ("2.10", {"power": "3", "tags": "tea, cake"}),
        ("10a", {}),
    ]
    assert reading.notes == ["Skipped these parts of the rules: “colour”."]


def test_word_s_automatic_numbers_are_the_rules_numbers():
    document = docx(
        paragraph("Be ", run("kind", "<w:b/>"), ":", numbered=(1, 0)),
        paragraph("to bees;", numbered=(1, 1)),
        paragraph("Not to wasps."),
        paragraph(
            "Vote",
            "<w:r><w:br/></w:r>",
            "often.",
            "<w:del><w:r><w:delText>Or not.</w:delText></w:r></w:del>",
            numbered=(1, 0),
        ),
        lists=[[(101, "decimal", "%1."), (1, "lowerLetter", "(%2)")]],
    )
    assert texts(document) == {"101": "Be **kind**:\n\n    (a) to bees;\n\nNot to wasps.", "102": "Vote\noften."}


def test_word_s_numbered_heading_styles_are_an_outline():
    style = (
        '<w:style w:type="paragraph" w:styleId="Heading{1}"><w:name w:val="heading {1}"/>'
        '<w:pPr><w:numPr><w:ilvl w:val="{0}"/><w:numId w:val="1"/></w:numPr></w:pPr></w:style>'
    )
    document = docx(
        *(paragraph("Meals", style="Heading1"), paragraph("Tea", style="Heading2"), paragraph("A.")),
        *(paragraph("Games", style="Heading1"), paragraph("B.")),
        lists=[[(4, "decimal", "%1"), (1, "decimal", "%1.%2")]],
        styles=style.format(0, 1) + style.format(1, 2),
    )
    assert tree(document) == [("4", "Meals", "", ""), ("4.1", "Tea", "", "A."), ("5", "Games", "", "B.")]


WIKI = """{{Banner|colour=green}}
__TOC__
=Core Rules=
==Players==
A '''Gardener''' obeys [[#Beds|the rule on beds]] and the [[Almanac|''almanac'']].
# Sow.
#* Thinly.
# Reap 2*3 <nowiki>[[rows]]</nowiki>.
=Dynastic Rules=
=Appendix=
==Beds==
[[File:Beds.png|thumb|The plan]] See [https://example.org the shop].
;Bed
:A strip of soil.
{| class="wikitable"
! Seed !! Cost
|-
| Pea
| 3
|}
[[Category:Rulesets]]
"""


def test_wiki_text_keeps_its_sections_lists_tables_and_links():
    players = (
        "A **Gardener** obeys the rule on beds (rule 3.1) and the *almanac*.\n"
        "1. Sow.\n    * Thinly.\n2. Reap 2\\*3 [[rows]]."
    )
    beds = (
        "The plan (Beds.png) See the shop (https://example.org).\n"
        "**Bed**\nA strip of soil.\n\n| Seed | Cost |\n| Pea | 3 |"
    )
    assert tree(WIKI) == [
        ("1", "Core Rules", "", ""),
        ("1.1", "Players", "", players),
        ("2", "Dynastic Rules", "", ""),
        ("3", "Appendix", "", ""),
        ("3.1", "Beds", "", beds),
    ]
    assert [note.partition(" (")[0] for note in read(WIKI).notes[1:]] == ["Skipped line 1", "Skipped line 21"]


def test_a_link_within_the_book_becomes_a_citation_unless_it_is_one():
    page = (
        '<h2 id="tea">Rule 1</h2><p><a href="#rule-2">Cake</a>, <a href="#2">rule 2</a>.'
        '<h2>Rule 2</h2><p><a href="#tea">Tea</a>.'
    )
    assert texts(page) == {"1": "Cake (rule 2), rule 2.", "2": "Tea (%tea)."}
    assert texts("# Rule 1\nSee [the shop][1].\n\n[1]: https://example.org") == {
        "1": "See the shop (https://example.org)."
    }


def test_the_headings_over_numbered_rules_are_their_categories():
    assert [rule.fields["category"] for rule in read((RULEBOOKS / "bold.md").read_bytes()).rules] == [
        *["The boat"] * 2, "Fares", "Players",
    ]  # fmt: skip


def test_a_lettered_heading_under_its_number_is_a_subrule():
    entries = read("## 9\n### 9a: Bank\nA.\n## 10\nB.\n## 10a\nC.").entries
    assert [(rule.shown, rule.parent) for rule in entries] == [("9", None), ("9a", "9"), ("10", None), ("10a", None)]


def test_a_folder_may_have_a_file_for_each_chapter_or_rules_with_no_numbers():
    assert texts(zipped({"1-a.md": "101. A.\n\n102. B.", "2-b.md": "201. C."})) == {
        "101": "A.",
        "102": "B.",
        "201": "C.",
    }
    assert tree(zipped({"high-tea.md": "A.", "winning.md": "# To win\nB."})) == [
        ("1", "High tea", "high-tea", "A."),
        ("2", "To win", "winning", "B."),
    ]


def test_the_command_reads_a_folder_and_names_the_files_that_it_skips(tmp_path):
    (tmp_path / "101_Watering.md").write_text(WATER)
    (tmp_path / "205-high-tea.docx").write_bytes(docx(paragraph("Tea is at four.")))
    (tmp_path / "plan.png").write_bytes(b"\x89PNG")
    ran = CliRunner().invoke(app, ["rules", str(tmp_path), "--json"])
    bare = {"immutable": False, "parent": None, "tag": None, "fields": {}}
    assert json.loads(ran.stdout) == [
        {"number": 101, "title": "Watering", "text": WATER} | bare,
        {"number": 205, "title": "High tea", "text": "Tea is at four."} | bare,
    ]
    assert ran.stderr == "Skipped plan.png.\n"


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (zipped({"101.md": "A."})[:-30], "is damaged"),
        (zipped({"word/document.xml": "<a>"}), "Word document is damaged"),
        (zipped({"mimetype": "application/vnd.oasis.opendocument.text"}), "not a kind of document that I read"),
        (zipped({"1.md": "A.", "01.txt": "B."}), "1.md: rule 1 is also in 01.txt"),
        ("- number: 1\n  text: Tea: hot", "Line 2 is not valid YAML"),
        ('{"1": "A.", "1": "B."}', "“1” is given twice"),
        ('[{"tag": "a", "text": "A.", "parent": "a"}]', "is under itself"),
        ("# Rule 1 (Repealed)\nA.", "no rules in force"),
    ],
    ids=range(8),
)
def test_a_faulty_file_is_refused_with_its_cause(content, cause):
    with pytest.raises(Refusal, match=cause):
        read(content)
