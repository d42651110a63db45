"""What the docs link to and name exists."""

import re
from pathlib import Path

from bot.engine.library import discover

ROOT = Path(__file__).parents[1]
PAGES = {
    page: page.read_text(encoding="utf-8")
    for page in [ROOT / "README.md", *ROOT.glob("docs/*.md"), *ROOT.glob("docs/effects/*.md")]
}
#: Listings are left out, because the guide's make new files, and tests run them.
PROSE = {page: re.sub(r"(?s)```.*?```", "", text) for page, text in PAGES.items()}


def anchors_of(page):
    headings = re.findall(r"(?m)^#+ (.*)", page.read_text(encoding="utf-8"))
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_every_link_between_the_docs_leads_somewhere():
    links = {
        ((page.parent / path).resolve() if path else page, anchor)
        for page, text in PROSE.items()
        for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", text)
    }
    assert [target for target, _ in links if not target.exists()] == []
    assert [(target, anchor) for target, anchor in links if anchor and anchor not in anchors_of(target)] == []
    assert {target for target, _ in links} >= set(ROOT.glob("docs/**/*.md"))


def test_every_source_path_that_the_docs_name_exists():
    path = r"(?<![\w./-])(?:bot|cogs|deploy|docs|migrations|models|tests|\.ci)/[\w./-]*"
    named = {each.rstrip(".") for text in PROSE.values() for each in re.findall(path, text)}
    assert len(named) > 30
    assert [each for each in named if not (ROOT / each).exists()] == []


def test_every_slash_command_that_the_docs_name_exists():
    known = {*discover().commands, *discover().groups, "game new", "game rehome"}
    named = {each for text in PROSE.values() for each in re.findall(r"`/([a-z]+(?: [a-z]+)?)[` ]", text)}
    assert len(named) > 30
    assert named - known == set()
