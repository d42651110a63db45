import re
from pathlib import Path

ROOT = Path(__file__).parents[1]


def test_every_link_between_the_docs_leads_somewhere():
    pages = [ROOT / "README.md", *ROOT.glob("docs/*.md")]
    links = [
        page.parent / link
        for page in pages
        for link in re.findall(r"\]\((?!http|#)([^)#]+)", page.read_text(encoding="utf-8"))
    ]
    assert [link for link in links if not link.exists()] == []
    assert {link.resolve() for link in links} >= set(ROOT.glob("docs/*.md"))
