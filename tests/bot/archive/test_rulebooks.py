import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.archive.rosters import read_roster
from bot.archive.rulebooks import as_book, as_json, read_rulebook, rulebook_text
from bot.text.refusal import Refusal
from tests.harness.archive import RULEBOOKS, upload

#: Each rule's number, with a star if it is immutable, its title, and how its text starts and ends.
EXPECTED = {
    "numbered.txt": [
        ("101*", "", "Every keeper", "at the time."),
        ("102*", "", "A change", "101. does not add to it."),
        ("110*", "", "The lamp", "put out."),
        ("204", "", "A keeper", "gulls.\n\n(The gulls come from the rocks.)"),
        ("201", "", "Keepers", "café's opening hours."),
        ("305", "", "Fog", "deadlines."),
    ],
    "headings.md": [
        ("7", "", "Each grower has **one** ladder.", "2. It is returned by dusk."),
        ("0", "Scrumping", "Windfalls", "2\\*3 apples a day.\n\n**Exceptions**\n\nPears do not."),
        ("12*", "The Gate", "The gate", "See rule 7."),
    ],
    "bold.md": [
        ("101*", "One Boat", "There is one boat", "may be the goat unless the cabbage has already crossed."),
        ("103*", "Oars", "The oars", "boat."),
        ("305", "Fares", "A crossing", "Children cross free."),
        ("202", "", "Anyone", "may play."),
    ],
    "nested.md": [
        ("1", "The hive", "This section", "apply."),
        ("2", "Precedence", "Where", "the later one wins."),
        ("3", "#meadow", "A bee may visit the hive (%hive) or", "a day."),
        ("4", "Players", "A player", "said so."),
    ],
    "powered.txt": [
        ("101", "The Marsh", "The marsh", "in Rule 88/2 and elsewhere.\n\nMind the mud."),
        ("2140", "Who Goes There?", "A walker", "since the last high tide; and\n\n2. e has boots."),
        ("88", "Herons, Egrets and Such Other Wading Birds as May Come to the Marsh in Winter", "A heron", "a walker."),
    ],
    "dotted.txt": [
        ("101", "1.1", "The allotments", "the gate."),
        ("102", "1.2", "A plot", "2.5 tokens a year, as 2.1 allows."),
        ("110", "1.10", "A gardener may grow:", "2. marrows."),
        ("201", "2.1", "Rents", "2.1.1 A late rent is doubled."),
    ],
    "wiki.txt": [
        ("101*", "Wind", "No kite", "without **wind**."),
        ("102*", "", "A line has", "* It may not be cut."),
        ("210", "Tails", "A tail", "& a bow."),
    ],
    "page.html": [
        ("101*", "", "A lock", "< 20 & its keeper agrees."),
        ("102*", "", "Boats pass on the *right*.\n\nSave these:", "2. swans."),
        ("207", "Tolls", "A toll is 2*3*4", "\nIt is paid at the café."),
    ],
    "table.csv": [
        ("3", "Tea", "Tea is", "in the café."),
        ("1", "Cups", "Each", '\n\nA cup marked "mine" is not lent.'),
        ("1200", "", "Biscuits", "points."),
    ],
    "pasted.txt": [
        ("1", "Good Faith", "Quarrels", "Archivist.\n\nHer word is final."),
        ("2", "Buttons", '"Button" means', "with 5."),
        ("14", "Thimbles, Pins", "There are", "\nGold: holds 2."),
    ],
}


def read(content):
    return read_rulebook(rulebook_text(upload(content)))


@pytest.mark.parametrize("name", EXPECTED)
def test_each_published_form_is_read_however_it_was_saved(name):
    text = (RULEBOOKS / name).read_text(encoding="utf-8")
    reading = read(text)
    for rule, (number, title, start, end) in zip(reading.rules, EXPECTED[name], strict=True):
        assert (f"{rule.number}{'*' * rule.immutable}", rule.title) == (number, title)
        assert (rule.text[: len(start)], rule.text[-len(end) :]) == (start, end)
    for saved in (text.replace("\n", "\r\n").encode("utf-16"), text.replace("\n", " \r").encode("cp1252")):
        assert read(saved) == reading


@pytest.mark.parametrize("name", EXPECTED)
def test_a_book_is_the_same_after_a_round_trip_through_json(name):
    book = as_book(read((RULEBOOKS / name).read_bytes()))
    assert as_book(read(as_json(book))) == book


def shape(text):
    book = as_book(read(text))
    parents = {each.id: each.number for each in book.entries}
    return book.outline, [(each.number, each.title, parents.get(each.parent), each.tag) for each in book.entries]


def test_nested_headings_are_an_outline_with_their_tags_and_empty_sections():
    assert shape((RULEBOOKS / "nested.md").read_bytes()) == (
        True,
        [
            ("1", "The hive", None, "hive"),
            ("1.1", "Precedence", "1", "precedence"),
            ("2", "Foraging", None, "foraging"),
            ("2.1", "#meadow", "2", "meadow"),
            ("3", "Players", None, ""),
        ],
    )


def test_numbered_headings_nest_and_keep_numbers_that_are_not_positions():
    text = "# Ours\n## 1. Play\n### 1.1 Turns {#turns}\nA.\n### 1.4 Dice\nB.\n## 2. End\nC."
    rows = [("1", "Play", None, ""), ("1.1", "Turns", "1", "turns"), ("1.4", "Dice", "1", ""), ("2", "End", None, "")]
    assert shape(text) == (False, rows)


@pytest.mark.parametrize("text", ["# Rule 10\nA.\n# Rule 10a\nB.\n# Rule 11\nC.", "No,Text\n10,A.\n10a,B.\n11,C."])
def test_a_lettered_number_is_kept_beside_a_whole_one_of_its_own(text):
    assert [(each.shown, each.number) for each in read(text).rules] == [("10", 10), ("10a", 12), ("11", 11)]


def test_powers_and_categories_are_fields():
    assert [each.fields for each in read((RULEBOOKS / "powered.txt").read_bytes()).rules] == [
        {"power": "4", "category": "Tides"},
        {"power": "1.5", "category": "Tides"},
        {"power": "0.1", "category": "Birds"},
    ]


def test_what_was_skipped_is_told_with_its_lines():
    assert read((RULEBOOKS / "bold.md").read_bytes()).notes == [
        "Skipped lines 1 to 9: “Ferry Nomic”",
        "Skipped line 27: “These rules change most often.”",
        "Skipped line 41: “Made with tea.”",
        "Read as saying which rules are mutable: lines 11, 22.",
        "Kept as the field `category`: lines 14, 25, 35.",
    ]
    assert "3 rules appear twice" in read((RULEBOOKS / "pasted.txt").read_bytes()).notes[0]


@pytest.mark.parametrize(
    ("text", "rules"),
    [
        ("1. A.\n2. B:\n1. x\n2. y\n3. C.", {1: "A.", 2: "B:\n1. x\n2. y", 3: "C."}),
        ("1. A.\n2. B:\n1. x\n2. y\n3. z\n4. w\n3. C.", {1: "A.", 2: "B:\n1. x\n2. y\n3. z\n4. w", 3: "C."}),
        ("1. A.\n   2. x.\n2. B.", {1: "A.\n2. x.", 2: "B."}),
        ("5. A.\n\n1. B.\n\n9. C.", {5: "A.", 1: "B.", 9: "C."}),
        ("Preamble\n\nWe are friends.\n\n1. A.\n\n2. B.", {1: "A.", 2: "B."}),
        ("# Ours\n\n## Players\n\n1. Ann\n2. Bob\n\n## Rules\n\n1. A.\n2. B.", {1: "A.", 2: "B."}),
        ("101. A.\n\nCurrent players:\n1. Ann\n2. Bob", {101: "A."}),
        ("101 Abide.\n\n102 Vote.", {101: "Abide.", 102: "Vote."}),
        ("## 1. Basics\n\n101. A.\n\n102. B.\n\n## 2. Votes\n\n201. C.", {101: "A.", 102: "B.", 201: "C."}),
        ("Contents\n\nRule 1: One\nRule 2: Two\n\nRule 1: One\nA.\n\nRule 2: Two\nB.", {1: "A.", 2: "B."}),
        ("# Voting\n\nA:\n\n1. x\n2. y\n\n# Points\n\nB.", {1: "A:\n\n1. x\n2. y", 2: "B."}),
        ("# Rule 4\n| No | Text |\n| 1 | x |\n# Rule 2\nB.", {4: "| No | Text |\n| 1 | x |", 2: "B."}),
        ("= Core =\n== Play ==\nA.\n== Players ==\nB.", {1: "A.", 2: "B."}),
        ("== Rules ==\n'''101.''' A.\n\n'''102.''' B.", {101: "A.", 102: "B."}),
        ("{|\n! No !! Text\n|-\n| 4 || A [[x|y]].\n|-\n| 2\n| B.\n|}", {4: "A y.", 2: "B."}),
        ("<p><a name=x></a><b>101.</b> A.<p>More.<p><b>102.</b> B.", {101: "A.\n\nMore.", 102: "B."}),
        ("<table><tr><td><h3>Rule 1</h3>A.<h3>Rule 2</h3>B.</table>", {1: "A.", 2: "B."}),
        (
            "<table><tr><th>No<th>Rule<tr><td>1<td>A.</table><table><tr><th>No<th>Rule<tr><td>2<td>B.",
            {1: "A.", 2: "B."},
        ),
        ("Our rules;;\n\nTEXT;Rule no.;x\nA, b.;7;\n;;\nB.;2;", {7: "A, b.", 2: "B."}),
        ("Num.\tTitle\tRule\n1\tOne\tA.\n\nMore.\n2\tTwo\tB.", {1: "A.\n\nMore.", 2: "B."}),
        ("1\tOne\tA.\n2\tTwo\tB.", {1: "A.", 2: "B."}),
        ("Num.\n\nTitle\n\nRule\n\n1\n\nOne\n\nA.\n\n2\n\nTwo\nB.\n\nLast updated: in May.", {1: "A.", 2: "B."}),
    ],
)
def test_rules_are_told_from_lists_contents_and_players(text, rules):
    assert {rule.number: rule.text for rule in read(text).rules} == rules


CITING = "101. A keeper who is named must answer, as set out in rule"
LONG = "Of Herons, Egrets and Such Other Wading or Diving"
AWKWARD = [
    (f"{CITING}\n204. Nobody else may.", [(101, "", f"{CITING[5:]} 204. Nobody else may.")]),
    ("IMMUTABLE:\n\n101. A.\n\n--- MUTABLE RULES ---\n\n201. B.", [("101*", "", "A."), (201, "", "B.")]),
    ("The Immutable Rules of Tea\n\n101. A.", [("101*", "", "A.")]),
    ("## Initial Set of Immutable Rules\n\n101. A.\n\n102. B.", [("101*", "", "A."), ("102*", "", "B.")]),
    ("**1** *On snake_case*\nA.\n\n**3 points** go.", [(1, "On snake_case", "A.\n\n**3 points** go.")]),
    ("101. Rules 1-9 (immutable) and 10 (mutable) hold.", [(101, "", "Rules 1-9 (immutable) and 10 (mutable) hold.")]),
    ("101. (Immutable) A.\n102. B. [Immutable]", [("101*", "", "A."), ("102*", "", "B.")]),
    ("**101 (Immutable)** *One*\nA.", [("101*", "One", "A.")]),
    ("101. As in rule\n301. of old.\n\n102. B.", [(101, "", "As in rule\n301. of old."), (102, "", "B.")]),
    ("1. be kind\n2. vote on it\n3. win", [(1, "", "be kind"), (2, "", "vote on it"), (3, "", "win")]),
    ("**205** *Win*\nHave all\n**100** pins.", [(205, "Win", "Have all\n**100** pins.")]),
    ("**206** *Losing*: the last loses.", [(206, "Losing", "the last loses.")]),
    ("**101** A.\n\n**Voting**\n\n**201** B.", [(101, "", "A."), (201, "", "B.")]),
    ("101.Obey.\n\n102.\nB.\n\n103. C.", [(101, "", "Obey."), (102, "", "B."), (103, "", "C.")]),
    ("Immutable Rules\n101. A.\nMutable Rules\n201. B.", [("101*", "", "A."), (201, "", "B.")]),
    ("Contents\n101. One .... 1\n102. Two .... 2\n\n101. A.\n102. B.", [(101, "", "A."), (102, "", "B.")]),
    ("Players (in order):\n1. Ann (3).\n2. Bob (1).\n\nRules:\n\n1. A.\n4. B.", [(1, "", "A."), (4, "", "B.")]),
    ("101. A.\n\nCurrent players: Ann, Bob and Cleo.", [(101, "", "A.")]),
    ("101. A.\n\nPlayers: Each votes, and may pass.", [(101, "", "A.\n\nPlayers: Each votes, and may pass.")]),
    ("1. General\n\n1.1 A.\n\n2. Votes\n\n(a) B.", [(1, "General", "1.1 A."), (2, "Votes", "(a) B.")]),
    ("# Rule 1\n```\n# count\na*b*c\n```\nA.", [(1, "", "```\n# count\na*b*c\n```\nA.")]),
    ("```\n# Rule 1\nA.\n```", [(1, "", "A.")]),
    ("# Rule 1\nA.\n\nPlayers:\n- vote\n# Rule 2\nB.", [(1, "", "A.\n\nPlayers:\n- vote"), (2, "", "B.")]),
    ("# Rule 1\nA.\nLast edited wins.\n# Rule 2\nB.", [(1, "", "A.\nLast edited wins."), (2, "", "B.")]),
    ("== 101 ==\nA.\n== Rule 201 ==\nB.", [(101, "", "A."), (201, "", "B.")]),
    ("# X\nA.\n# Credits\nB.\n# Y\nC.\n# Licence\nD.", [(1, "X", "A."), (2, "Credits", "B."), (3, "Y", "C.")]),
    ("<h2>Rule 1: One<span>[<a>edit</a>]</span></h2><p>A.", [(1, "One", "A.")]),
    ("Rule 5/1 (Power=1)\nHerons, etc.\n\n      A.", [(5, "Herons, etc.", "A.")]),
    ("Rule 5/1 (Power=1)\nHerons and\nEgrets\n      A.", [(5, "Herons and Egrets", "A.")]),
    (f"Rule 5/1 (Power=1)\n{LONG}\nBirds?\n\n      A.", [(5, f"{LONG} Birds?", "A.")]),
    (f"Rule 5/1 (Power=1)\n{LONG}\nBirds\n\nA.", [(5, f"{LONG} Birds", "A.")]),
    ("Rule 5/1 (Power=1)\nHerons\nThey wade.\n\nA.", [(5, "Herons", "They wade.\n\nA.")]),
    (f"Rule 5/1 (Power=1)\n{LONG}\nThey may:\n\n   1. wade.", [(5, LONG, "They may:\n\n1. wade.")]),
    ("We first met in\n1998. These are our rules.\n\n101. A.", [(101, "", "A.")]),
    (
        "These rules were first written down, over tea, on March 3,\n1998.\n\n1. A.\n2. B.",
        [(1, "", "A."), (2, "", "B.")],
    ),
    ("1. We date from May\n1998. So be it.\n2. B.", [(1, "", "We date from May\n1998. So be it."), (2, "", "B.")]),
    ("These rules were first written down (over tea)\n1998. Here.\n\n101. A.", [(101, "", "A.")]),
    ("Rules\n1997. Be kind\n1998. Vote", [(1997, "", "Be kind"), (1998, "", "Vote")]),
    ("# Ours\n\n**1.1 Tea** A.\n\n**2.1** B.", [(101, "1.1 Tea", "A."), (201, "2.1", "B.")]),
    ("Rule 1.1: A.\nRule 1.2: B:\n1. x\n2. y", [(101, "1.1", "A."), (102, "1.2", "B:\n1. x\n2. y")]),
    ("1.1 First draft.\n1.2 Second.\n\n1. A.\n2. B.", [(1, "", "A."), (2, "", "B.")]),
    ("101. A.\n\nScores:\nA win is worth 3.", [(101, "", "A.\n\nScores:\nA win is worth 3.")]),
    ("101. A.\n\nScores:\n\n- a win: 3\n- a draw: 1", [(101, "", "A.\n\nScores:\n\n- a win: 3\n- a draw: 1")]),
    (
        "101. A.\n\n**102.** B.\n\n103. C.\n\nRule 104: D.",
        [(101, "", "A."), (102, "", "B."), (103, "", "C."), (104, "", "D.")],
    ),
    ("**101.** *immutable.* A.\n\n**201.** *mutable.* B.", [("101*", "", "A."), (201, "", "B.")]),
    ("Rule 1/0 (Immutable)\n\n      A,\n      b.\n\nRule 2/3\n\n      C.", [("1*", "", "A,\nb."), (2, "", "C.")]),
    ("## 7 Tea\nA.\n### 7.a Cups\nB.\n## 8 Cake\nC.", [(7, "Tea", "A.\n**7.a Cups**\nB."), (8, "Cake", "C.")]),
    ("## 1\nA.\n#### History\nMade.\n## 2\nB.\n#### History\nMade.", [(1, "", "A."), (2, "", "B.")]),
    ("**Tea**\n\nIt is hot.\n\n**Cake**\n\nIt is not.", [(1, "Tea", "It is hot."), (2, "Cake", "It is not.")]),
    ("Our rules\n\n- Be kind.\n  - Always.\n- Vote.", [(1, "", "Be kind.\n- Always."), (2, "", "Vote.")]),
    ("# Rule 4E1\nA.\n# Rule 4E2\nB.", [(1, "Rule 4E1", "A."), (2, "Rule 4E2", "B.")]),
    (
        "<h1>Immutable Rules</h1><table><tr><td>101)<td>A.</table><h1>Mutable Rules</h1><table><tr><td>201)<td>B.",
        [("101*", "", "A."), (201, "", "B.")],
    ),
    (f"101. A.\n{LONG}\n102. B.", [(101, "", f"A.\n{LONG}"), (102, "", "B.")]),
    ('```json\n[{"number": 101.0, "text": "A."}]\n```', [(101, "", "A.")]),
    *(
        (f"{a} Dig.\n{b} Sow.", [(1, "", "Dig."), (2, "", "Sow.")])
        for a, b in [("(1)", "(2)"), ("#1", "#2"), ("1 -", "2 -"), ("> 1.", "> 2.")]
    ),
    ("I. Dig.\n\nII. Sow.", [(1, "", "I. Dig."), (2, "", "II. Sow.")]),
    ("1. A.\n\nMore.\n\n1. B.\n1. C.", [(1, "", "A.\n\nMore."), (2, "", "B."), (3, "", "C.")]),
    ("# Immutable\n1. A.\n2. B.\n# Mutable\n1. C.", [("1*", "", "A."), ("2*", "", "B."), (3, "", "C.")]),
    ("# Rules\n101. A.\n\n102. B.\n# Proposals\n301. C.", [(101, "", "A."), (102, "", "B.")]),
    (
        "# Players\nA player is one who has said so\n# Votes\nB.",
        [(1, "Players", "A player is one who has said so"), (2, "Votes", "B.")],
    ),
    (
        "<h2>A</h2>B.<h2>C</h2>D.<div id=mw-navigation><div><h2>Menu</h2></div>Log in.</div>",
        [(1, "A", "B."), (2, "C", "D.")],
    ),
    ("| No | Text |\n|--|--|\n| 1 | **A**.<br>B \\| C. |", [(1, "", "A.\nB | C.")]),
]


@pytest.mark.parametrize(("text", "rules"), AWKWARD)
def test_an_awkward_rulebook_loses_no_words_and_gains_none(text, rules):
    found = [(f"{each.number}*" if each.immutable else each.number, each.title, each.text) for each in read(text).rules]
    assert found == rules


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Dear all,\n\nHere is a letter.", "I find no rules"),
        ("\n101. A.\n101. B.", "Line 3: rule 101 is also on line 2, with other words"),
        ("Number,Text\n1,A.\nIV,B.", "Line 3: “IV” is no rule number"),
        ("Number,Text\n1,Tea, then cake.", "Line 2 has 3 cells"),
        ('Number,Text\n1,"Tea.\n2,Cake.', "Line 2 opens a quotation mark"),
        ('[{"number": 1, "text": "A."}', "Line 1 is not valid JSON"),
        ('{"rules": []}', "I find no rules"),
        ('[{"number": 1, "text": "A."}, {"number": "IV", "text": "B."}]', "Entry 2: “IV” is no rule number"),
        ('[{"number": 1}]', "I find no rules"),
        ('[{"number": 1, "text": "A."}, {"number": 1, "text": "B."}]', "Entry 2: rule 1 is also on entry 1"),
        ('[{"number": 1, "text": "A.", "parent": 1}]', "Rule 1 is under a rule that is missing, or under itself"),
        ("12345678. A.", "too high a number"),
        ("101. " + "a" * 50_001, "the limit is 50,000"),
        ("a" * 2_000_001, "the limit is 2,000,000"),
        ("1. A.\n" * 10_001, "at most 2,000 rules"),
    ],
    ids=lambda each: each[:20],
)
def test_what_cannot_be_read_with_confidence_is_refused_by_name(text, cause):
    with pytest.raises(Refusal, match=cause):
        read(text)


def test_a_heading_padded_with_spaces_is_read_at_once():
    assert read("# Rule 1" + " " * 200_000 + "Tea\nA.").rules[0].title == "Tea"


PIECES = [
    *'\n\n\n\t,;|"#*=-.: (1',
    "101. ",
    "2. ",
    "2.1 ",
    "Rule 7",
    "/2 (P)",
    "**",
    "== ",
    "Number",
    "Text",
    "Player",
    "Tea",
]
PIECES += [
    "<table>",
    "<tr>",
    "<td>",
    "</table>",
    "<ol>",
    "<li>",
    "<h2>",
    "<b>",
    "<pre>",
    "{|",
    "|-",
    "Items",
    "²",
    "<![",
]


@settings(max_examples=150)
@given(st.lists(st.sampled_from(PIECES), max_size=30).map("".join))
def test_any_jumble_is_read_or_refused(text):
    for reader in (lambda: read_rulebook(text).rules, lambda: read_roster(text, lambda _: False).people):
        try:
            found = reader()
        except Refusal as refusal:
            found = str(refusal)
        assert found
