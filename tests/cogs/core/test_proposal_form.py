"""Which fields the proposal form has, what they start with, and how one change grows into a list."""

import pytest


@pytest.fixture
def book(table):
    table.apply('enact "Tea is served." titled "Tea" as rule 50; enact "Jam is sweet." titled "Jam" as rule 51')
    return table


def fields(form):
    return {each.name: (each.label, each.value) for each in form.fields}


def test_the_form_suits_what_the_proposal_does(book):
    new, amend = book.form("Bob", "propose"), book.form("Bob", "propose", rule=50)
    repeal, listed = book.form("Bob", "propose", kind="repeal 50"), book.form("Bob", "propose", kind="changes")
    assert (new.title, list(fields(new))) == ("Make a proposal", ["title", "kind", "text", "effects", "file"])
    assert [fields(each)["kind"][1] for each in (new, amend, repeal, listed)] == [
        *("new rule", "amend 50", "repeal 50", "changes")
    ]
    assert [fields(each)["text"] for each in (new, amend, repeal)] == [
        *(("Text", ""), ("The rule as it would read", "Tea is served."), ("Why (optional)", ""))
    ]
    assert [(each.title, each.fields[-1].name) for each in (amend, listed)] == [
        *(("Amend 50", "then"), ("Make a proposal", "then"))
    ]
    assert [bool(each.fields[2].hint) for each in (new, amend, repeal)] == [True, False, False]
    assert fields(book.form("Bob", "propose", kind="state"))["kind"][1] == "state"


def test_a_text_too_long_for_the_form_is_changed_by_finding_words_and_is_never_cut(book):
    book.propose("Bob", "x" * 4000, title="Fits")
    book.propose("Bob", "x" * 3997 + " tea", title="Too long")
    assert list(fields(book.form("Bob", "revise", proposal=1))) == ["title", "kind", "text", "effects", "file"]
    form = book.form("Bob", "revise", proposal=2)
    assert (form.title, list(fields(form))) == ("Revise proposal 2", ["title", "find", "replace", "effects", "file"])
    assert form.fields[1].hint == "The text has 4,001 characters."
    book.do("Bob", form.action, **form.args, title="Too long", find="tea", replace="jam")
    assert book.ask("proposal 2's text") == "x" * 3997 + " jam"


def test_amending_a_rule_shows_its_standing_effects_and_leaves_them_out_if_they_are_unchanged(book):
    book.admin("attach", rule=50, effects="each player's vote weighs 2")
    form = book.form("Bob", "propose", rule=50)
    assert fields(form)["effects"][1] == "each player's vote weighs 2"
    book.submit("Bob", form, text="Coffee is served.")
    assert "If it passes" not in book.do("Ann", "proposals", number=1)
    book.submit("Bob", form, text="Cocoa is served.", effects="each player's vote weighs 3")
    assert "If it passes" in book.do("Ann", "proposals", number=2)
    book.submit("Bob", form, text="Water is served.", effects="each player's vote weighs 1")
    assert "If it passes" in book.do("Ann", "proposals", number=3)


@pytest.mark.parametrize(
    ("first", "written"),
    [
        ({"kind": "repeal", "rule": 50, "text": "Too hot"}, "Repeal rule 50. [Too hot]"),
        ({"kind": "transmute", "rule": 50}, "Transmute rule 50.\n"),
        ({"title": "Pie", "text": "Pie is round."}, "Enact a new rule titled “Pie”:"),
    ],
)
def test_a_proposal_of_one_change_is_written_out_when_another_is_added(book, first, written):
    book.propose("Bob", **first) if "text" in first else book.do("Bob", "propose", **first)
    book.press("Bob", "Add another change")
    book.submit("Bob", book.press("Bob", "Retitle"), rule="Jam", name="Preserves")
    text = fields(book.press("Bob", "Edit"))["text"][1]
    assert (text.startswith(written), text.endswith("Retitle rule 51 to “Preserves”.")) == (True, True)


def test_plain_orders_become_effects_and_a_sentence_about_nobody_is_a_remark(book):
    book.do("Zoë Q", "join")
    text = "Give Zoë Q a point.\n\nI gain 2 points.\n\nEveryone loses 3 points.\n\nThe cat gets 4 points."
    assert "“The cat gets 4 points”" in book.do("Bob", "propose", text=text)
    book.press("Bob", "Propose these changes")
    book.admin("force", proposal=1, result="pass")
    assert [each + 3 for each in book.everyones("points")] == [0, 2, 0, 0, 1]


def test_each_kind_of_change_asks_for_what_it_needs_and_no_more(book):
    book.propose("Bob", "Pie is round.")
    book.press("Bob", "Add another change")
    forms = {label: book.press("Bob", label) for label in book.labels}
    assert {label: [(each.name, each.required) for each in form.fields] for label, form in forms.items()} == {
        "New rule": [("name", False), ("text", True), ("place", False)],
        "Replace words": [("rule", True), ("words", True), ("text", True)],
        "Add to a rule": [("rule", True), ("text", True)],
        "Retitle": [("rule", True), ("name", True)],
        "Move": [("rule", True), ("place", True)],
        "Set a field": [("rule", True), ("name", True), ("words", True)],
        "Transmute": [("rule", True)],
        "Repeal": [("rule", True)],
        "In my own words": [("text", True)],
    }
    limits = [each.limit for label in ("Move", "Set a field") for each in forms[label].fields]
    assert (limits, forms["New rule"].fields[2].limit) == ([120, 150, 120, 30, 100], 150)
    book.submit("Bob", forms["New rule"], name="Cake", text="Cake is soft.", place="after rule 50")
    assert "titled “Cake” after rule 50:" in fields(book.press("Bob", "Edit"))["text"][1]


def test_the_next_change_is_offered_only_where_a_revision_could_make_it(book):
    book.apply('proposal "Wish"; may change: nothing; end; proposal "Decree"; may change: the game; end')
    offered = []
    for kind in ("new rule", "Wish", "Decree"):
        book.do("Bob", "propose", kind=kind, text="Let it rain.")
        offered.append("Add another change" in book.labels)
    for revisions in ("until the first vote", "never"):
        book.apply(f"change voting.revisions to {revisions}")
        book.propose("Bob", "Let it snow.")
        offered.append("Add another change" in book.labels)
    assert offered == [True, False, False, True, False]
    assert [list(fields(book.form("Bob", "propose", kind=kind))) for kind in ("Wish", "Decree")] == [
        *(["title", "text", "file"], ["title", "text", "effects", "file"])
    ]


def test_a_list_of_changes_can_be_made_to_change_the_words_only_and_back(hats):
    hats.do("Bob", "propose", text="In rule 8, replace “10” with “12”.\n\nGive Cleo 2 quatloos.")
    hats.press("Bob", "Propose these changes")
    assert "already changes the setting too" in hats.refusal("Bob", "match_figures", proposal=1)
    hats.do("Bob", "words_only", proposal=1)
    assert hats.labels[0] == "Change the setting too"
    assert "already changes only the words" in hats.refusal("Bob", "words_only", proposal=1)
    hats.admin("force", proposal=1, result="pass")
    assert (hats.ask("veto.price"), hats.has("Cleo"), "12" in hats.rule(8)) == (10, 2, True)
