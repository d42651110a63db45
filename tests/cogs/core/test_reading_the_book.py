"""`/rules` opens on the contents, and `/rule` shows where a rule stands."""

import re
from random import Random

import pytest

from bot.api import MENU_LIMIT, Book, Entry, width
from cogs.core.rulebook import contents as screens
from tests.harness.books import force, labels, page, post_changes, with_tea
from tests.harness.server import labels_of, menu_of


@pytest.fixture
def tea(table):
    return with_tea(table)


@pytest.fixture
def outline(table):
    return with_tea(table, outline=True)


def menu(table):
    """Return the detail of each choice of the last reply, by its label."""
    return {each.label: each.detail for each in table.last[0].menu.choices}


def pick(table, label):
    offered = table.last[0].menu
    (value,) = (each.value for each in offered.choices if each.label == label)
    return table.do("Bob", offered.action, **offered.args, choice=value)


def enactments(nested):
    """Return effects that bring a blank game's book to 150 rules."""
    lines = []
    for number in range(10, 151):
        # Nested, rule 10 holds 69 rules in a chain and a long list, and the rest are sections of ten.
        parent = min(number - 1, 14) if 10 < number < 80 else number // 10 * 10
        place = f" under rule {parent}" if nested and parent != number else ""
        lines.append(f'enact "Path {number} is open." titled "Path {number}"{place}')
    return lines


@pytest.mark.parametrize("nested", [False, True])
@pytest.mark.sweep
async def test_any_of_150_rules_is_at_most_three_taps_away(server, nested):
    await server.begin("blank")
    lines = enactments(nested)
    for start in range(0, len(lines), 15):
        await server.ann.admin("apply", effects="; ".join(lines[start : start + 15]))
    bob, taps = server.bob, {}

    async def follow(route):
        answer = await bob("rules")
        for label in route:
            answer = await (bob.click if label in labels_of(answer.messages[0]) else bob.pick)(answer, label)
        return answer

    routes = [[]]
    for route in routes:
        (message,) = (await follow(route)).messages
        ranges = [label for label in labels_of(message) if re.fullmatch(r"\d+ to \d+|From .*", label)]
        routes += [[*route, label] for label in ranges]
        for label, value in () if ranges else menu_of(message).items():
            if value.startswith("-"):
                taps[int(label.split()[0])] = [*route, label]
            else:
                routes.append([*route, label])
    assert sorted(taps) == list(range(1, 151))
    assert max(map(len, taps.values())) == (3 if nested else 2)
    for number in (14, 79, 150):
        assert f"> Path {number} is open." in (await follow(taps[number])).text


def random_book(random, size):
    """Return rules in reading order, in any shape from a flat list to deep chains."""
    entries, above, deeper = [], [], random.choice([0, 0.02, 0.1, 0.5, 0.9])
    shallower = random.choice([0, 0.02, 0.3])
    for rule_id in range(1, size + 1):
        if entries and random.random() < deeper and len(above) < 7:
            above.append(rule_id - 1)
        elif random.random() < shallower:
            del above[random.randint(0, len(above)) :]
        entries.append(Entry(rule_id, str(rule_id), parent=above[-1] if above else None))
    return Book(tuple(entries))


@pytest.mark.parametrize("size", [1, 26, 150, 301, 2_000])
def test_three_menus_reach_every_rule_of_any_book_once(size):
    for seed in range(25):
        book = random_book(Random(seed), size)
        parts = [book.entries]
        for depth in range(3):
            menus = [screens.divide(part, is_first_screen=not depth) for part in parts]
            assert max(map(len, menus)) <= MENU_LIMIT
            parts = [part for each in menus for part in each]
        assert parts == [[entry] for entry in book.entries]


@pytest.mark.sweep
async def test_the_largest_book_and_the_longest_search_fit_discords_limits(server):
    await server.ann("game new")
    book = "\n".join(f"## Rule {n}: {'*_' * 20} {n}\n\nThe {'é' * 36} holds." for n in range(101, 2_092))
    await server.ann.click(await server.ann("admin import", what="rules", file=("rules.md", book.encode())), "Import")
    answer = await server.bob("rules")
    for _ in range(3):
        (message,) = answer.messages
        if ranges := [label for label in labels_of(message) if " to " in label]:
            answer = await server.bob.click(answer, ranges[-1])
        else:
            answer = await server.bob.pick(answer, list(menu_of(message))[-1])
    assert answer.text.startswith("Rule 2091")
    found = await server.bob("rules", search="é" * 36, as_of=f"{server.env.now():%Y-%m-%d}")
    (message,) = (await server.bob.click(found, "Next")).messages
    assert max(width(each.custom_id) for row in message.message.components for each in row.children) <= 100
    assert [label.split()[0] for label in menu_of(message)] == re.findall(r"\*\*(\d+)\.", message.embeds[0].description)


def test_the_contents_show_the_tree_without_its_text_and_lead_to_a_rule_and_back(outline):
    shown = outline.do("Bob", "rules")
    assert shown.startswith("The rulebook: 12 rules")
    assert shown.endswith("10 Tea\n11 Cake\n\u200311.1 Scones")
    assert pick(outline, "11.1 Scones").startswith("Rule 11.1: Scones\n-# In 11 Cake\n> Scones have jam.")
    assert outline.press("Bob", "Contents") == shown
    assert "11. Cake\n-# %cake\n> Cake is cut" in outline.do("Bob", "rules", page=99)
    assert outline.do("Bob", "rule") == shown


def test_a_screen_that_has_gone_gives_way_to_the_contents(tea):
    assert tea.do("Bob", "rules", part="7.3") == tea.do("Bob", "rules", choice="nonsense") == tea.do("Bob", "rules")


def test_lists_mark_what_is_out_of_step_overridden_suspended_or_immutable(tea):
    tea.admin("edit", rule=9, find="prevails after all", replace="wins")
    tea.apply("transmute rule 10")
    tea.admin("attach", rule=11, effects="a proposal passes if 1 > 0")
    tea.admin("attach", rule=12, effects="every 1 hour\nAnn gains 1 / Bob's points points\nend")
    tea.wait(days=1)
    for shown in (tea.do("Bob", "rules"), tea.do("Bob", "rules", page=1) + tea.do("Bob", "rules", page=2)):
        assert dict(re.findall(r"(?m)^\W*(\d+)\W.* · \S+ (.*)$", shown)) == {
            "3": "overridden",
            "9": "out of step",
            "10": "immutable",
            "12": "suspended",
        }


@pytest.mark.parametrize(
    ("search", "found"),
    [
        ("11.1", ["11.1 Scones"]),
        ("%cake slices", ["11 Cake"]),
        ("cake", ["11 Cake", "10 Tea"]),
        ("power = 3", ["10 Tea"]),
        ("KEEPER: ann", ["10 Tea"]),
        ("baker’s", ["11.1 Scones"]),
        ("cook's", ["11.1 Scones"]),
    ],
)
def test_search_covers_numbers_titles_tags_fields_and_text(outline, search, found):
    outline.apply("change rulebook.fields to power = 1, keeper")
    outline.apply('''set rule 10's power to 3; set rule 10's keeper to "Ann"''')
    outline.apply("""append "The baker's or the cook’s." to rule 11.1""")
    results = outline.do("Bob", "rules", search=search)
    assert list(menu(outline)) == found
    pick(outline, found[0])
    assert outline.press("Bob", "Back") == results


def test_search_finds_a_repealed_rule_after_those_in_force(table):
    table.adopt("Scones come with jam.", title="Jam")
    table.adopt("Scones come with cream.", title="Cream")
    table.apply("repeal rule 10")
    assert "10. Jam · repealed" in table.do("Bob", "rules", search="scones")
    assert list(menu(table)) == ["11 Cream", "10 Jam"]
    assert "Scones come with jam." in pick(table, "10 Jam")


def test_an_earlier_book_has_its_own_tree_numbers_and_fields_and_opens_its_rules_as_they_were(outline):
    outline.apply("change rulebook.fields to power = 1")
    outline.apply("set rule 11.1's power to 2")
    outline.wait(days=1)
    outline.apply("set rule 11.1's power to 5; move rule 11.1 before rule 10; repeal rule 11")
    outline.apply('reword rule 10 as "Scones have cream."')
    assert outline.do("Bob", "rules", as_of="2026-01-05").endswith("10 Tea\n11 Cake\n\u200311.1 Scones")
    shown = pick(outline, "11.1 Scones")
    assert shown.startswith("Rule 11.1: Scones, as of 2026-01-05\n-# In 11 Cake\n> Scones have jam.\npower: 2")
    assert "cream" not in shown
    assert "Cited by\n10 Tea" in pick(outline, "11 Cake")
    assert "Repealed." in outline.press("Bob", "As it is today")
    assert "11.1 Scones" in outline.do("Bob", "rules", as_of="2026-01-05", search="power=2")


def test_the_book_of_a_day_before_the_start_opens_though_a_later_section_holds_its_rules(new_table):
    table = new_table("blank", start=False)
    table.wait(days=1)
    table.apply('enact "These come first." titled "Basics"; move rule 1 under the new rule')
    assert "9 rules" in table.do("Bob", "rules", as_of="2026-01-05")


def test_a_rule_is_found_by_any_name_and_autocomplete_matches_tags(outline):
    outline.apply("""set rule 11's tag to "pudding\"""")
    assert {outline.do("Bob", "rule", name=name)[:13] for name in ("11", "cake", "%pudding")} == {"Rule 11: Cake"}
    assert outline.options("Bob", "rule", "name", "11.") == {"11.1": "Rule 11.1: Scones"}
    for option in ("name", "number"):
        ((value, label),) = outline.options("Bob", "rule", option, "%pud").items()
        assert label == "Rule 11: Cake %pudding"
        assert outline.do("Bob", "rule", **{option: value}).startswith("Rule 11: Cake")
    assert "Give only one" in outline.refusal("Bob", "rule", number=10, name="Cake")


def test_a_rules_page_leads_to_the_rules_around_it_and_marks_dangling_references(tea):
    tea.apply('append "See rules 7 and 99, and %pie." to rule 11; repeal rule 7')
    shown = page(tea, "Cake")
    assert re.search(r"Subrules\n12 Scones\n\nCites\n⚠️ 7 .* · repealed\n⚠️ 99 · no such rule\n⚠️ %pie · no such", shown)
    assert "Cited by\n10 Tea" in shown
    assert [(label.split()[0], detail) for label, detail in menu(tea).items()] == [
        ("7", "This cites it · repealed"),
        ("10", "Cites this"),
        ("12", "Subrule"),
    ]
    assert pick(tea, "10 Tea").startswith("Rule 10: Tea")


def test_a_menu_too_short_for_all_the_related_rules_turns_over(tea):
    for _ in range(2):
        tea.apply("; ".join(['enact "It holds." under rule 11'] * 15))
    assert "… and 6 more" in page(tea, "Cake")
    first = menu(tea)
    tea.press("Bob", "More in the menu")
    assert len(first | menu(tea)) == 32


def test_history_tells_of_moves_numbers_tags_and_fields_each_with_the_text(tea):
    tea.apply('enact "Jam is red." titled "Jam"')
    tea.apply("change rulebook.fields to power = 1")
    for effects in (
        "move rule 13 under rule 11",
        "move rule 13 before rule 12",
        "renumber rule 13 as 13a",
        """set rule 13a's tag to "jam"; set rule 13a's power to 2""",
        "change rulebook.numbering to outline",
        'enact "First." before rule 1',
    ):
        tea.apply(effects)
    shown = page(tea, "Jam")
    assert shown.count("Jam is red.") == 1 + shown.count("Version")
    lines = shown.partition("newest first\n")[2].split("\n")
    assert [line for line in lines if line and not line.startswith(("Version", "> "))] == [
        "Since its last version, changes to other rules have renumbered it from 11.1 to 12.1.",
        "The book became an outline.",
        "Number: ~~13a~~ 11.1",
        "Tag: %jam",
        "Power: 2",
        "Number: ~~13~~ 13a",
        "Moved up under “Cake”.",
        "Moved from the top level to under “Cake”.",
    ]


def test_a_takeover_shows_on_both_rules_with_the_settings_that_still_apply(outline):
    outline.apply("rule 10 takes over rule 3")
    shown = page(outline, "Tea")
    assert "took over rule 3" in shown
    assert re.search(r"that it does not show: .*`voting.period` 72 hours", shown)
    outline.do("Bob", "rules")
    assert "Voting · taken over" in outline.press("Bob", "No longer in force")
    assert "Taken over by rule 9, “Tea”." in pick(outline, "3 Voting")
    assert "Amend" not in labels(outline)
    assert list(menu(outline)) == ["9 Tea"]


def test_repealed_rules_that_had_one_number_in_an_outline_are_each_reachable(outline):
    for _ in range(2):
        force(outline, post_changes(outline, "Ann", "Repeal rule 10."))
    outline.do("Bob", "rules")
    outline.press("Bob", "No longer in force")
    assert list(menu(outline)) == ["10 Tea", "10 Cake", "10.1 Scones"]
    assert "eight slices" in pick(outline, "10 Cake")
    (value,) = outline.options("Bob", "rule", "name", "tea")
    assert "Repealed." in outline.do("Bob", "rule", name=value)
