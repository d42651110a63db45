"""A rulebook keeps its tree, numbers, tags and fields on the way in and out."""

from random import Random

import pytest

from bot.api.files import read_rulebook
from cogs.core.exports.rules import rulebook
from tests.harness.archive import RULEBOOKS, upload
from tests.harness.books import contents, page, text, with_tea

OUTLINE = """# 1 Paths {#paths}

## 1.1 Walking

Walk as rule 2 allows.

## 1.2 Running {#run}

Rules 1.1 and 3 apply to runners.

# 2 Gates

Gates stay shut.

# 3 Stiles

Stiles are free.
"""
IN_ORDER = ["1 Paths", "  1.1 Walking", "  1.2 Running", "2 Gates", "3 Stiles"]


@pytest.fixture(params=[True, False], ids=["started", "in setup"])
def game(request, new_table):
    return new_table("blank", start=request.param)


def bring_in(table, content, button="Import"):
    """Import a rulebook twice, check that the second time changes nothing, and return the first preview."""
    preview = table.do("Ann", "import", what="rules", file=upload(content))
    assert "Imported" in table.press("Ann", button)
    law = {name: rows for name, rows in table.dump().items() if name in {"rules", "rule_versions", "settings"}}
    assert len(law) == 3
    table.do("Ann", "import", what="rules", file=upload(content))
    table.press("Ann", button)
    assert {name: table.dump()[name] for name in law} == law
    return preview


def is_outline(table):
    return table.look(lambda game: game.record.outline)


def test_an_outline_stays_one_and_only_the_games_own_references_follow(game):
    game.admin("edit", rule=9, find="after all.", replace="after all. See rule 2.")
    preview = bring_in(game, OUTLINE)
    assert "4 rules, and 1 heading with no text" in preview
    assert (contents(game, 0)[:5], is_outline(game)) == (IN_ORDER, True)
    assert (text(game, "1.1"), text(game, "%run")) == ("Walk as rule 2 allows.", "Rules 1.1 and 3 apply to runners.")
    assert text(game, "Precedence").endswith("See rule 5.")
    assert "1 version," in page(game, "%run")


def test_an_outline_keeps_fixed_numbers_in_a_game_whose_rules_have_their_own(game):
    game.apply('enact "Mind rule 2." titled "Care" as rule 301')
    game.admin("edit", rule=1, text=f"{text(game, '1')} See rule 2.")
    assert "all numbers stay fixed" in bring_in(game, OUTLINE)
    assert (contents(game, 0)[:5], is_outline(game)) == (IN_ORDER, False)
    assert [text(game, name)[-15:] for name in ("301", "1.1")] == ["Mind rule 11.", " rule 2 allows."]
    assert text(game, "10").endswith("See rule 11.")


def test_a_corrected_outline_moves_its_rules_instead_of_rewording_each(game):
    bring_in(game, OUTLINE)
    game.admin("attach", rule=2, effects="when a proposal passes\nAnn gains 1 point\nend")
    corrected = OUTLINE.replace("# 3", "# 4").replace("# 2 Gates", "# 2 Fords\n\nFords are wet.\n\n# 3 Gates")
    preview = bring_in(game, corrected.replace("rule 2", "rule 3").replace("are free", "cost a coin"))
    assert "replaces the wording of rules 1.1 and 4." in preview
    assert contents(game, 0)[3:6] == ["2 Fords", "3 Gates", "4 Stiles"]
    assert "Ann gains 1 point" in page(game, "Gates")
    assert (text(game, "Walking"), text(game, "Running")[:15]) == ("Walk as rule 3 allows.", "Rules 1.1 and 3")


def test_an_outline_game_takes_a_few_corrections_but_fixes_its_numbers_for_a_numbered_book(game):
    bring_in(game, OUTLINE)
    bring_in(game, "Number,Title,Text\n1.2,Running,Nobody runs.\n3,Stiles,Stiles are free.")
    assert (contents(game, 0)[:5], text(game, "%run"), is_outline(game)) == (IN_ORDER, "Nobody runs.", True)
    assert "numbers become fixed" in bring_in(game, "101. Tea is at four.\n102. See rule 101.")
    assert (text(game, "102"), is_outline(game)) == ("See rule 101.", False)


def test_a_flat_list_goes_by_its_numbers_and_leaves_moved_rules_where_they_are(game):
    bring_in(game, "Number,Title,Text\n20,Tea,Hot.\n20a,Milk,Cold.\n40,Jam,Red.\n30,Cake,Sweet.")
    game.apply('enact "Round." titled "Buns"')
    assert contents(game) == ["20 Tea", "20a Milk", "30 Cake", "40 Jam", "41 Buns"]
    game.apply("move rule 30 under rule 20")
    bring_in(game, "Number,Title,Text\n25,Cream,Thick.\n30,Cake,Very sweet.")
    assert contents(game)[:4] == ["20 Tea", "  30 Cake", "20a Milk", "25 Cream"]


def test_skipping_the_games_numbers_leaves_their_subrules_at_the_top(game):
    game.apply('enact "Be kind." as rule 301')
    bring_in(game, OUTLINE, "Import, but skip those numbers")
    assert {"1.1 Walking", "1.2 Running", "3 Voting"} < set(contents(game, 0))


def test_a_books_fields_are_defined_for_the_game(game):
    # Each import replaces a book's history, so this book goes without its one entry.
    book = (
        (RULEBOOKS / "powered.txt").read_text(encoding="utf-8").replace("Enacted by Proposal 9 (Ann), 1 Mar 2020", "")
    )
    assert "will have these fields: power" in bring_in(game, book)
    for found in read_rulebook(book).rules:
        assert f"power: {found.fields['power']}" in page(game, found.shown)


def test_a_text_is_markdown_only_if_it_has_formatting(game):
    bring_in(game, "# Rule 20\n\nEach has **one** ladder, at 2*3*4 a day.\n\n# Rule 21\n\nA rung is 2*3*4.")
    versions = game.look(lambda game: [game.law.version(game.law.find(each)) for each in ("20", "21")])
    assert [(each.wording, each.markdown) for each in versions] == [
        ("Each has **one** ladder, at 2\\*3\\*4 a day.", True),
        ("A rung is 2*3*4.", False),
    ]


def test_a_figure_that_is_edited_in_an_export_changes_its_setting(game):
    game.apply("transmute rule 4")
    edited = game.look(rulebook).replace("72 hours", "2 days", 1)
    assert "wording of rule 3.\n⚠️ `voting.period` changes from 72 hours to 2 days." in bring_in(game, edited)
    assert game.look(lambda game: game.settings.duration("voting.period").days) == 2
    assert ("Automated" in page(game, "3"), len(game.book())) == (True, 9)
    assert "not follow the new words of rule 9." in bring_in(game, edited.replace("prevails after all", "loses"))
    assert "Out of step" in page(game, "9")


def test_a_corrected_file_rewords_only_one_rule_and_leaves_its_effects_attached(game):
    bring_in(game, "101. Whoever joins gets a point.\n\n102. Tea is at four.")
    game.admin("attach", rule="101", effects="when a player joins:\nthe player gains 1 point\nend")
    before, versions = game.book(), game.dump()["rule_versions"]
    preview = bring_in(game, "101. A newcomer is welcomed with a single point.\n\n102. Tea is at four.")
    assert ("wording of rule 101." in preview, "already has 1 of them" in preview) == (True, True)
    assert (game.book(), text(game, "101")) == (before, "A newcomer is welcomed with a single point.")
    assert "the player gains" in game.look(lambda game: game.law.version(game.law.find("101")).effects)
    assert {row["rule_id"] for key, row in game.dump()["rule_versions"].items() if versions.get(key) != row} == {
        game.look(lambda game: game.law.find("101").id)
    }


def test_a_players_rule_with_effects_is_known_by_its_title(table):
    table.admin("enact", title="Welcome", text="Whoever joins gets a point.")
    table.admin("attach", rule="10", effects="when a player joins:\nthe player gains 1 point\nend")
    bring_in(table, "# Rule 10: Welcome\n\nNewcomers start ahead.")
    assert (len(table.book()), text(table, "10")) == (10, "Newcomers start ahead.")


def test_a_rule_that_took_over_a_built_in_one_is_reworded_by_a_corrected_file(game):
    bring_in(game, "101. We vote for 72 hours, as is our custom.")
    game.apply("rule 101 takes over rule 3")
    bring_in(game, "101. We vote for 24 hours, as is our custom.")
    assert (game.look(lambda game: game.settings.stored("voting.period")), game.book()[-1]) == ("24 hours", 101)


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("## Rule 10: Tea", "## Tea", "each heading starts a rule"),
        ("tag: %cake", "tag: %a b", "can't have the tag"),
        ("tag: %cake", "cake", "as a name and a value"),
        ("tag: %cake", "power: lots", "a field of rule 11"),
        ("tag: %cake", "parent: 77", "under a rule that is missing"),
        ("tag: %cake", "title: Bun", "won't do as the name of a field"),
        ("## Rule 10", "## Rule 11", "is also on line"),
    ],
)
def test_a_slip_in_an_edited_export_is_named(table, old, new, cause):
    with_tea(table).apply("change rulebook.fields to power = 1")
    assert cause in table.refusal("Ann", "import", what="rules", file=upload(table.look(rulebook).replace(old, new)))


def test_a_book_that_nests_too_deep_is_refused_and_a_taken_tag_is_left_off_aloud(table):
    deep = "\n".join(f"{'.'.join(['20'] * depth)},Deep,It holds." for depth in range(1, 11))
    assert "10 rules" in table.do("Ann", "import", what="rules", text=f"Number,Title,Text\n{deep}")
    deeper = '[{"title": "Deep", "text": "It holds.", "children": ' * 11 + "[]" + "}]" * 11
    assert "more than 10 deep" in table.refusal("Ann", "import", what="rules", text=deeper)
    preview = bring_in(with_tea(table), "# Rule 20: Pie {#cake}\n\nPie is round.\n\n# Rule 21\n\nSo is tart.")
    assert "Rule 20 goes without the tag %cake" in preview


def shuffle(table, random, outline):
    """Make a tangled book: built-in rules moved and renumbered, every depth, odd numbers, tags and fields."""
    table.apply("change rulebook.fields to power = 1, kept by")
    table.admin("enact", title="*Odd* | #1 (Immutable)", text="# Rule 5\n<small>tag: x</small>\n**a** \\\n\n\n---\n  b")
    bring_in(table, '[{"number": 12, "text": "Deep, as rule 3 says.", "headings": [{"number": 11, "title": "Bare"}]}]')
    for parent in range(12, 18):
        table.apply(f'enact "Deeper." under rule {parent}')
    table.apply('''set rule 10's "kept by" to "A | B: <c>"; set rule 3's power to 2.5; set rule 4's tag to "quorum"''')
    table.apply('enact "Apart." as rule 11.1; enact "Lettered." as rule 5a; transmute rule 11.1')
    for rule in random.sample(range(1, 12), 5):
        relation = random.choice(["under", "before", "after"])
        table.apply(f"move rule {rule} {relation} rule {random.choice(['12', '5a', '13'])}")
    table.apply("renumber rule 2 as 50; renumber rule 1 as 2; renumber rule 50 as 1")
    if outline:
        table.apply("change rulebook.numbering to outline")


@pytest.mark.parametrize(("seed", "outline"), [(0, False), (1, False), (0, True), (2, True)])
def test_an_export_imports_back_the_same_into_its_own_game_or_a_new_one(new_table, seed, outline):
    def book(game):
        whole = game.law.whole()
        return whole.outline, [
            (len(whole.ancestors(each)), each.number, each.title, each.text, each.tag, each.fields, each.immutable)
            for each in whole.entries
        ]

    old, new = new_table("blank"), new_table("blank", start=bool(seed))
    shuffle(old, Random(seed), outline)
    exported, before = old.look(rulebook), old.dump()["rule_versions"]
    bring_in(old, exported)
    assert old.dump()["rule_versions"] == before
    bring_in(new, exported)
    assert (new.look(book), new.look(rulebook)) == (old.look(book), exported)
    assert new.look(lambda game: sum(bool(rule.key) for rule in game.law.book())) == 9
    assert "out of step" not in new.do("Bob", "rules")


def test_any_games_own_export_changes_nothing_in_it(lived_in):
    before = lived_in.dump()["rule_versions"]
    bring_in(lived_in, lived_in.look(rulebook))
    assert lived_in.dump()["rule_versions"] == before


@pytest.mark.parametrize("name", ["nested.md", "dotted.txt", "wiki.txt"])
def test_a_game_has_the_book_as_it_was_read(table, name):
    read = read_rulebook(content := (RULEBOOKS / name).read_text(encoding="utf-8")).entries
    bring_in(table, content)
    book = table.look(lambda game: game.law.whole())
    for found in read:
        entry = book.by_number[found.shown]
        parent = entry.parent and book.by_id[entry.parent].number
        assert (entry.title, entry.text, entry.tag, parent) == (found.own_title, found.text, found.tag, found.parent)


def test_an_export_brings_back_which_texts_are_markdown(new_table):
    old, new = new_table("blank"), new_table("blank")
    old.adopt("Tea is **hot**.", title="Tea")
    bring_in(old, "20. Cake is 2*3*4.")
    bring_in(new, old.look(rulebook))
    versions = new.look(lambda game: [game.law.version(rule) for rule in game.law.book()[9:]])
    assert [(each.wording, each.markdown) for each in versions] == [
        ("Tea is **hot**.", True),
        ("Cake is 2*3*4.", False),
    ]


@pytest.mark.sweep
def test_the_largest_outline_fits_one_action(new_table):
    table = new_table("blank", start=False)
    sections = (
        f"# {n} Part {n}\n\n" + "".join(f"## {n}.{m} Path {{#p{n}-{m}}}\n\nSee rule {n}.\n\n" for m in range(1, 199))
        for n in range(1, 11)
    )
    table.do("Ann", "import", what="rules", file=upload("".join(sections)))
    table.press("Ann", "Import")
    assert (len(table.book()), text(table, "%p10-198")) == (1_999, "See rule 10.")
