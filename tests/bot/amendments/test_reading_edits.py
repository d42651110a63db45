"""Instructions that change a rule's text."""

import pytest

from bot.amendments.book import Book, Entry
from bot.amendments.changes import Append, Insert, Replace, ReplaceThroughout
from bot.amendments.reader import read
from tests.harness.amendments import CHORES, CLUB, PANTRY, TEA, TOWN, changed_texts

AT_FIVE = {"12": TEA.replace("four", "five")}


@pytest.mark.parametrize(
    "name",
    [
        *("Rule 12", "rule #12", "R12", "12", "§12", "Rule 12/3", "section 12", "**Rule 12**", "%tea", "#tea", "Tea"),
        *("Rule 12 (Tea)", 'Rule 12 ("Tea")', "Rule 12, Tea,", "rule 12, “Tea,”", "rule 12 'Tea'", "Rule 12 - Tea"),
        *('"Tea"', '"Tea" (Rule 12)', 'the rule entitled "Tea"', "the Tea rule", 'the "Tea" section', "rule tea"),
        *("rule 12 (%tea)", "[%tea]", "[Tea](#tea)", "[rule 12](https://example.org/rules#r12)", "Rule 12 (Teas)"),
    ],
)
def test_a_rule_is_named_in_any_usual_way(name):
    assert changed_texts(f'Amend {name} by replacing "four" with "five".') == AT_FIVE


@pytest.mark.parametrize(
    "proposal",
    [
        'In rule 12, change "four" to "five".',
        "In %tea change “four” to “five”",
        'change "four" to "five" in tea',
        'rule 12 should say "five" instead of "four"',
        'I think we should replace "four" with "five" in rule 12.',
        'If a rule called "Tea" exists, replace "four" with "five" in it.',
        'Amend rule 12 by replacing its text from "served" to "four" (including both ends) with "served at five".',
        "in Tea, replace 'four' with 'five'",
        'Replace "four" in rule 12 with "five".',
        'Replace "four" with "five" in "Tea".',
        'Replace the word "four" by "five" in rule 12!',
        'Change "four" to "five".',
        'Change "four," in rule 12, to "five."',
        "In rule 12, change four to five.",
        "In rule 12, s/four/five/",
        'In rule 12: "four" -> "five"',
        "Rule 12: replace `four` with `five`",
        'Modify rule 12 to replace "four" with "five".',
        'Amend rule 12 by striking "four" and inserting "five".',
        'Amend rule 12 by deleting "four" and putting "five" in its place.',
        'Remove "four" from rule 12 and replace it with "five".',
        'In rule 12, substitute "five" for "four".',
        'Rule 12 is hereby amended by replacing "four" with "five".',
        'The word "four" in rule 12 is replaced with "five".',
        'In rule 12, "four" is changed to "five".',
        'I propose that we amend rule 12, changing "four" to "five".',
        'If this proposal passes, amend rule 12 by replacing "four" with "five".',
        'To suit the night shift, amend rule 12 by replacing "four" with "five".',
        'Amend rule 12 by (as a single amendment) replacing "four" [too early] with "five".',
        (
            "Title: Later tea\nAuthor: Ann\nAI: 2.0\n\n[Repeal rule 4? No.]\n\n"
            'Amend rule 12 by replacing "four" with "five".'
        ),
        '```\nAmend rule 12 by replacing "four" with "five".\n```',
        '> Amend rule 12 by replacing "four" with "five".',
        'I submit this proposal:\n{\n  Amend rule 12 by replacing "four" with "five".\n}',
        "Amend rule 12 by replacing:\n\n    served at\n    four.\n\nwith:\n\n    served at five.\n\n[Why not.]",
        "Amend rule 12 by replacing this text:\n  at four\nwith this text:\n  at five",
        "Amend rule 12 by replacing\n\nat four\n\nwith\n\nat five",
        "Amend rule 12 by replacing { at four } with { at five }.",
        "In rule 12, replace:\n{{{\n   at four\n}}}\nwith\n{{{\n   at five\n}}}",
        "In rule 12, replace\n```\nat four\n```\nwith\n```\nat five\n```",
        "Change rule 12 from:\n> at four\nto:\n> at five",
        'Amend the first sentence of rule 12 to read "Tea is served at five."',
        'In rule 12, replace the sentence beginning "Tea is" with:\n[start]\nTea is served at five.\n[end]',
        'In rule 12, replace "Tea is ... four." with "Tea is served at five."',
        'In rule 12, replace the text from "served" to "four" with "served at five".',
        'If rule 12 contains "four", amend it by replacing "four" with "five".',
        'Amend rule 12 by replacing "four" with "five".\n\nChanging the hour costs nobody anything.',
    ],
)
def test_one_replacement_is_read_however_it_is_put(proposal):
    assert changed_texts(proposal) == AT_FIVE


@pytest.mark.parametrize(
    "proposal",
    [
        'Amend rule 12 to read: "Tea is **free**."',
        "Amend rule 12 to read, in full:\n\n    Tea is **free**.\n\nThat is simpler.",
        "Amend rule 12 to read as follows:\n> Tea is **free**.\nThat is simpler.",
        "Reword rule 12 so that it reads: Tea is **free**.",
        "Change rule 12 to:\n\nTea is **free**.\n\n(That is simpler.)",
        "Replace rule 12 with the following:\n```md\nTea is **free**.\n```",
        "Replace the text of %tea with “Tea is **free**.”",
        "Rule 12 shall now read:\n>>> Tea is **free**.",
        "Rewrite rule 12:\n{\nTea is **free**.\n}",
    ],
)
def test_a_whole_new_text_keeps_its_markdown(proposal):
    assert changed_texts(proposal) == {"12": "Tea is **free**."}


EDITS = [
    ('Remove the sentence beginning "Guests" from "Tea".', "12", TEA.removesuffix(" Guests wait for the host.")),
    ("Amend rule 12 to read in full.\n\n  Tea is free.", "12", "Tea is free."),
    (
        'In rule 7, insert this item before the item that says "cream":\n\n  - figs;',
        "7",
        PANTRY.replace("jam;", "jam;\n- figs;"),
    ),
    ('Add "Mop." to the list in rule 8.', "8", f"{CHORES}\n4. Mop."),
    (
        "Amend rule 8 by deleting item 1 and renumbering the list.",
        "8",
        "Chores go in order:\n1. Dry the cups.\n2. Sweep.",
    ),
    ('Append "Cake is extra." to rule 12.', "12", f"{TEA} Cake is extra."),
    ("Append to rule 12:\n> Cake is extra.", "12", f"{TEA}\n\nCake is extra."),
    ("Add a new paragraph to the end of rule 12: Cake is extra.", "12", f"{TEA}\n\nCake is extra."),
    ('Add "Cake is extra." to rule 12 as a new paragraph.', "12", f"{TEA}\n\nCake is extra."),
    ("Amend rule 12 by adding the following sentence:\n  Cake is extra.", "12", f"{TEA} Cake is extra."),
    ("Amend rule 12 by prepending the following paragraph:\n{ Sit. }", "12", f"Sit.\n\n{TEA}"),
    ('At the start of rule 12, insert "Sit."', "12", f"Sit. {TEA}"),
    ('Add "Sit." to the end of the first paragraph of rule 12.', "12", TEA.replace("coins.", "coins. Sit.")),
    ("In rule 12, insert after paragraph 1:\n> Sit.", "12", TEA.replace("coins.", "coins.\n\nSit.")),
    ('In rule 12, insert "Sit." as the second paragraph.', "12", TEA.replace("coins.", "coins.\n\nSit.")),
    ('In rule 12, insert "Sit." before the last sentence.', "12", TEA.replace("Guests", "Sit. Guests")),
    ('In rule 12, insert "gold" before "coins".', "12", TEA.replace("coins", "gold coins")),
    ('In rule 12, after "four", add ", sharp".', "12", TEA.replace("four", "four, sharp")),
    ('In rule 12, insert a paragraph break before "Guests".', "12", TEA.replace(" Guests", "\n\nGuests")),
    ('Delete " at four" from rule 12.', "12", TEA.replace(" at four", "")),
    ("Remove the second sentence of rule 12.", "12", TEA.replace(" It costs 5 coins.", "")),
    ("Strike the last paragraph of rule 12.", "12", "Tea is served at four. It costs 5 coins."),
    ("Repeal the last two sentences of rule 12.", "12", "Tea is served at four. It costs 5 coins."),
    ('In rule 12, delete the text from "It costs" to the end of the rule.', "12", "Tea is served at four."),
    ('In rule 12, replace each instance of "host" with "cook".', "12", TEA.replace("host", "cook")),
    ('In rule 12, replace the second "host" with "pot".', "12", TEA.replace("for the host", "for the pot")),
    ('Replace "host" in the last sentence of rule 12 with "pot".', "12", TEA.replace("for the host", "for the pot")),
    ("In rule 12, change 5 coins to 7 coins.", "12", TEA.replace("5", "7")),
    ('Change "cat" to "dog" throughout rule 5.', "5", "The dog is in no category. Dogs nap. Feed the dog."),
    ('Replace "cat" with "dog" throughout the rules.', "5", "The dog is in no category. Dogs nap. Feed the dog."),
    ('Amend rule 12 to be titled "Brew" and to read: "Sit."', "12", "Sit."),
    ("Replace the rule with title “Tea” by:\n> Sit.", "12", "Sit."),
    ("Amend rule 12 by appending the following house custom:\n{\nSit.\n}", "12", f"{TEA}\n\nSit."),
    ('Change the last sentence of rule 12 from "host" to "pot".', "12", TEA.replace("for the host", "for the pot")),
    ('In rule 8, delete all list items that mention "cups".', "8", "Chores go in order:\n3. Sweep."),
    ("Remove the second item of rule 7.", "7", PANTRY.replace("- jam;\n", "")),
    ('In rule 7, delete "jam;"', "7", PANTRY.replace("- jam;\n", "")),
    ('In rule 7, delete the bullet point that mentions "cream".', "7", PANTRY.replace("\n- cream.", "")),
    ('In rule 7, replace the list item beginning "jam" with "honey;"', "7", PANTRY.replace("jam", "honey")),
    ("Add to the list in rule 7:\n> - figs.", "7", PANTRY.replace("cream.", "cream.\n- figs.")),
    ('Amend rule 7 by appending the list item "figs."', "7", PANTRY.replace("cream.", "cream.\n- figs.")),
    ('In rule 7, insert "figs;" after the first item.', "7", PANTRY.replace("- jam", "- figs;\n- jam")),
    ("In rule 7, replace the list with:\n- air.", "7", "The pantry holds:\n\n- air.\n\nNobody locks it."),
    ('In rule 7, replace the second paragraph with "Lock it."', "7", PANTRY.replace("Nobody locks", "Lock")),
    ('Amend item 3 of rule 8 to read "Mop."', "8", CHORES.replace("Sweep", "Mop")),
    ("Amend rule 8 by appending:\n    4. Rest.", "8", f"{CHORES}\n4. Rest."),
    ('Append "A "guest" is anyone else." to rule 12.', "12", f'{TEA} A "guest" is anyone else.'),
    ("Append 'The guests' cups don't match.' to rule 12.", "12", f"{TEA} The guests' cups don't match."),
    ("Append to rule 12: { Use {braces} [freely]. }", "12", f"{TEA} Use {{braces}} [freely]."),
    ("Append to rule 12:\n> Repeal rule 4.", "12", f"{TEA}\n\nRepeal rule 4."),
]


@pytest.mark.parametrize(("proposal", "number", "text"), EDITS, ids=[each[0] for each in EDITS])
def test_an_edit_lands_where_it_says(proposal, number, text):
    assert changed_texts(proposal) == {number: text}


@pytest.mark.parametrize(
    "proposal",
    [
        'Amend rule 12 by replacing "four" with "five" and by replacing "5" with "7".',
        'In rule 12, replace "four" with "five" and "5" with "7".',
        'Replace "four" with "five", and "5" with "7", in rule 12.',
        'Amend rule 12 as follows:\n- Replace "four" with "five".\n- Change "5" to "7".',
        'Amend "Tea" as follows:\n\n1. Replace "four" with "five".\n2. Change "5" to "7".',
        'Amend rule 12 by:\n  a) replacing "four" with "five"; and\n  b) replacing "5" with "7".',
        'Amend rule 12 by replacing:\n* "four" with "five"\n* "5" with "7"',
        'Amend rule 12 by:\n{\nReplacing "four" with "five".\n\nThen, replacing "5" with "7".\n}',
        (
            "Amend rule 12 by:\n  - replacing:\n      four\n    with:\n      five\n  - replacing:\n      5\n"
            "    with:\n      7"
        ),
        '1. Amend rule 12 by replacing "four" with "five".\n2. In that rule, change "5" to "7".',
        'In rule 12, replace "four" with "six". Then replace "six" with "five". Also change "5" to "7".',
    ],
)
def test_several_edits_of_one_rule_apply_in_order(proposal):
    assert changed_texts(proposal) == {"12": TEA.replace("four", "five").replace("5", "7")}


@pytest.mark.parametrize(
    "proposal",
    [
        'Append "Smile." to rules 4 and 12.',
        'Amend each of the following rules by appending "Smile.":\n\n* Rule 4 (Points)\n* Rule 12 (Tea)',
        "Append to rule 4: Smile. Append to rule 12: Smile.",
    ],
)
def test_an_edit_can_be_of_several_rules(proposal):
    assert changed_texts(proposal) == {"4": "Each member has points. Smile.", "12": f"{TEA} Smile."}


WRAPPED = """\
Amend rule 12 to read:

      Tea is served to every member who has reached the clubhouse by
      four, and to any guest whom a member has brought along with em.
      Latecomers get what is left:

      1. the cold end of the pot, if the host has not poured it out
         already; and
      2. crumbs.

      CUP     PRICE
      small   1
"""


def test_hard_wrapped_text_is_unwrapped_and_keeps_its_paragraphs_items_and_tables():
    assert changed_texts(WRAPPED)["12"].split("\n") == [
        "Tea is served to every member who has reached the clubhouse by four, and to any guest whom a member has "
        "brought along with em. Latecomers get what is left:",
        "",
        "1. the cold end of the pot, if the host has not poured it out already; and",
        "2. crumbs.",
        "",
        "CUP     PRICE",
        "small   1",
    ]


def test_lines_typed_in_a_chat_stay_apart():
    lines = "A member who is late for tea must say so before the pot is made.\nNobody else need speak."
    assert changed_texts("Change rule 12 to:\n> " + lines.replace("\n", "\n> ")) == {"12": lines}


def test_words_are_found_across_the_line_breaks_of_a_wrapped_book():
    book = Book((Entry(1, "1", "Tea", "The host’s pot is\n  warmed first."),))
    assert changed_texts('In rule 1, change "host\'s pot is warmed" to "cup is filled".', book) == {
        "1": "The cup is filled first."
    }


def test_a_section_with_no_text_can_be_given_one():
    assert changed_texts("Append to Buildings:\n> Each stands on land.", TOWN) == {"2": "Each stands on land."}


@pytest.mark.parametrize(
    ("proposal", "change"),
    [
        ("Delete the second sentence of rule 12.", Replace(rule=6, old="It costs 5 coins.", new="")),
        ('In rule 12, replace the last "host" with "pot".', Replace(rule=6, old="the host.", new="the pot.")),
        ('In rule 12, insert "hot" after "served".', Insert(rule=6, text="hot", words="served")),
        ("Append to rule 12:\n> Sit.", Append(rule=6, text="Sit.")),
        ('Replace every instance of "host" with "cook".', ReplaceThroughout(old="host", new="cook")),
    ],
)
def test_the_change_is_as_narrow_as_the_instruction(proposal, change):
    assert read(proposal, CLUB).changes == (change,)


def test_a_change_remembers_the_version_that_it_was_written_against():
    book = Book((Entry(1, "1", "Tea", TEA, version=41),))
    assert [change.base for change in read('Change "four" to "five". Repeal rule 1.', book).changes] == [41, 41]


@pytest.mark.parametrize(
    "proposal",
    [
        "If rule 99 exists, repeal it.",
        'If there is a rule called "Larder", repeal it.',
        'If there is no rule called "Tea", repeal rule 7.',
        "Repeal rule 99, if it exists.",
        'Delete "cocoa" from rule 12, if present.',
        'If rule 12 is not titled "Tea", repeal it.',
    ],
)
def test_a_condition_that_the_book_shows_to_be_false_changes_nothing(proposal):
    assert changed_texts(f"{proposal}\nRepeal rule 4.") == {"4": None}
    alone = read(proposal, CLUB)
    assert (alone.changes, [each.reason for each in alone.unplaced]) == (
        (),
        ["As the book stands, that changes nothing."],
    )


def test_a_quotation_with_a_hanging_indent_loses_none_of_its_first_line():
    proposal = 'Append to rule 4 the paragraph:\n"- Spare points go to the host, who\n        keeps them."'
    assert changed_texts(proposal)["4"].endswith("\n\n- Spare points go to the host, who keeps them.")


@pytest.mark.parametrize("words", ["the list", "the list items from 1"])
def test_a_rules_only_numbered_list_is_renumbered_without_an_edit(words):
    book = Book((Entry(1, "1", text="Bring:\n\n- jam\n- figs\n\nThen:\n\n1. sit\n3. sip"),))
    wanted = book.by_id[1].text.replace("3.", "2.")
    assert changed_texts(f"In rule 1, renumber {words}.", book) == {"1": wanted}


def test_a_new_item_lines_up_with_an_indented_list_and_is_counted_in_it():
    book = Book((Entry(1, "1", text="Do these:\n\n  (1) sit;\n  (2) sip."),))
    proposal = 'Amend rule 1 by adding "(2) pour;" after item (1) and renumbering the list accordingly.'
    assert changed_texts(proposal, book) == {"1": "Do these:\n\n  (1) sit;\n  (2) pour;\n  (3) sip."}


@pytest.mark.parametrize("words", ["the list in rule 2", "the items of rule 2 from 1", "the list from 1 in rule 2"])
def test_a_list_is_renumbered_in_the_rule_that_is_named_after_it(words):
    book = Book((Entry(1, "1", text="1. jam\n4. figs"), Entry(2, "2", text="Then:\n\n1. sit\n3. sip")))
    assert changed_texts(f"Renumber {words}.", book) == {"2": "Then:\n\n1. sit\n2. sip"}
