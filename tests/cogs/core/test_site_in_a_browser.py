"""A reader searches the site, reads a rule as of a date, and taps its links, in Chromium."""

import threading
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

from tests.harness.books import with_tea
from tests.harness.browser import visiting
from tests.harness.site import TRICK, tea_party, write

pytestmark = pytest.mark.browser

TEA, CAKE, SCONES = "Rule 10: Tea", "Rule 11: Cake", "Rule 11.1: Scones"
FINDS = {
    "rule 1": ["Rule 1: The Roster"],
    "Rule #11.1": [SCONES],
    "§11": [CAKE],
    "r10 rule 11": [TEA, CAKE],
    "%CAKE": [CAKE],
    "proposal 2": ["Proposal 2: Milk"],
    "cfj 1": ["CFJ 1: Spoons"],
    "Call for Judgment 1": ["CFJ 1: Spoons"],
    "ruling 1": ["Dispute 1"],
    "11.1": [SCONES],
    "“eight slices”": [CAKE],
    '"slices eight"': [],
    "slices eight": [CAKE],
    "‘cut in’ coin": [CAKE],
    '"cut in eig': [],
    '"rule 11"': [CAKE, TEA],
    "cafe o’clock": ["Rule 12: Coffee", "Proposal 1: Coffee"],
    '"o\'clock sharp"': ["Rule 12: Coffee", "Proposal 1: Coffee"],
    "biscuit": ["Dispute 1"],
    "onerror": ["Proposal 2: Milk"],
    "rule 99": [],
    "([*\\": [],
}
SMALL_TARGETS = """[...document.querySelectorAll("a, summary, input, button")]
    .filter((each) => !each.closest(".typed, p:not(.links)") && each.checkVisibility())
    .filter((each) => Math.min(each.getBoundingClientRect().width, each.getBoundingClientRect().height) < 44)
    .map((each) => each.outerHTML)"""


@contextmanager
def hosting(folder):
    """Serve the folder's parent on a port of our own, and yield the folder's address."""
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=folder.parent)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/{folder.name}"
        server.shutdown()


def test_one_box_finds_rules_repealed_rules_proposals_and_rulings_on_a_disk_or_a_host(table, tmp_path):
    with_tea(table, outline=True).adopt("The café opens at six **o'clock**\nsharp.", title="Coffee")
    table.propose("Bob", TRICK, title="Milk")
    table.apply('repeal rule 12; proposal "Call for Judgment"; numbered: CFJ; end')
    table.do("Bob", "propose", kind="CFJ", title="Spoons", text="Spoons are forks.")
    table.do("Bob", "dispute", text="What is a scone?")
    table.do("Ann", "ruling", dispute=1, text="A biscuit.")
    pages = write(table, folder := tmp_path / "site")
    assert {sum(attrs.get("type") == "search" for _, attrs in page.tags) for page in pages.values()} == {1}
    with hosting(folder) as hosted, visiting(folder.as_uri(), width=390) as visitor:
        page, problems = visitor.page, []
        page.on("pageerror", lambda error: problems.append(error))
        page.on("dialog", lambda dialog: problems.append(dialog.message))
        box, found = page.get_by_role("searchbox"), page.locator("#results .lead")
        for root in (hosted, folder.as_uri()):
            page.goto(f"{root}/proposals/1.html")
            box.fill("“six o’clock”")
            box.press("Enter")
            assert found.first.inner_text() == "Rule 12: Coffee"
            assert page.locator("#results .tag, #results mark").all_inner_texts()[:2] == ["repealed", "six o'clock"]
        results = {}
        for typed in FINDS:
            box.fill(typed)
            results[typed] = found.all_inner_texts()
        assert results == FINDS
        box.fill("rule 99")
        assert page.get_by_role("status").inner_text() == "There is no rule 99."
        box.fill("biscuit")
        visitor.follows(found)
        assert "A biscuit." in page.locator(":target").inner_text()
        page.go_back()
        assert found.all_inner_texts() == ["Dispute 1"]
        assert problems == []


def test_a_rule_is_read_as_discord_gives_it_for_any_day_of_the_games_own_zone(new_table, tmp_path):
    table = new_table("blank", zone="Pacific/Kiritimati")

    def next_day(effects=""):
        table.wait(days=1)
        if effects:
            table.apply(effects)
        return table.look(lambda game: game.now.astimezone(game.zone).date().isoformat())

    before, enacted, quiet = next_day(), next_day('enact "Tea is at four." titled "Tea"'), next_day()
    amended, repealed = next_day('append "So is cake." to rule 10'), next_day("repeal rule 10")
    write(table, tmp_path)
    with visiting(f"{tmp_path.as_uri()}/search.html?q=rule+10+as+of+{quiet}", width=390) as visitor:
        page, shown = visitor.page, visitor.page.locator("#as-of")
        visitor.follows(page.locator("#results a"))
        assert shown.locator(".typed").inner_text() == "Tea is at four."
        for day, words, has_cake in [
            (before, "It did not exist yet", False),
            (enacted, "Version 1: enacted. In force from", False),
            (amended, "Version 2: amended. In force from", True),
            (repealed, "Version 3: repealed. Not in force since", False),
        ]:
            page.get_by_label("As of a date").fill(day)
            assert words in shown.inner_text()
            assert ("So is cake" in shown.inner_text()) == has_cake
        assert "So is cake" in table.do("Bob", "rule", number=10, as_of=amended)
        assert "So is cake" not in table.do("Bob", "rule", number=10, as_of=quiet)


def test_every_link_in_a_list_or_the_navigation_is_big_enough_for_a_thumb(table, tmp_path):
    table.apply("change rounds.win to ends the round")
    tea_party(table)
    table.apply("move rule 10 under rule 9; Bob wins")
    pages = write(table, tmp_path)
    names = [name for name in pages if not name.startswith("rules/")] + ["rules/9.html", "rules/10.html"]
    with visiting(tmp_path.as_uri()) as visitor:
        for name in [*names, "search.html?q=tea"]:
            visitor.page.goto(f"{tmp_path.as_uri()}/{name}")
            visitor.page.evaluate("document.querySelectorAll('details').forEach((each) => (each.open = true))")
            for width in (320, 390, 1000):
                visitor.page.set_viewport_size({"width": width, "height": 800})
                assert visitor.page.evaluate(SMALL_TARGETS) == [], name
                assert visitor.page.evaluate("document.documentElement.scrollWidth") == width, name
