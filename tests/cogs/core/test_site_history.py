"""The site shows rounds, forced and imported results, votes, appeals and a feed."""

import re
from datetime import datetime
from urllib.parse import urlparse
from xml.etree import ElementTree

import pytest

from tests.cogs.core.test_importing_history import FULL_RULESET, PROPOSALS, bring_in
from tests.harness.books import with_tea
from tests.harness.site import TRICK, tea_party, write

ATOM = "{http://www.w3.org/2005/Atom}"


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "site"


def test_a_past_round_keeps_its_book_proposals_standings_and_winner(table, folder):
    assert "Rounds" not in write(table, folder)["index.html"].text
    table.apply("change rounds.win to ends the round")
    table.adopt("Tea is at four, as rule 3 allows.", title="Tea", effects="Bob gains 5 points")
    table.apply("Bob wins")
    table.adopt("Tea is at five.", kind="amend", rule=10, title="Later", effects="Bob gains 2 points")
    pages = write(table, folder)
    first, second = pages["rounds/1.html"].text, pages["rounds/2.html"].text
    assert all(words in first for words in ("Won by Bob", "Bob 🏆 winnerpoints: 5", "1. Tea"))
    assert ("2. Later" in first, "1. Tea" in second, "points: 7" in second) == (False, False, True)
    book = pages["rounds/1-rules.html"]
    assert "Tea is at four" in book.text
    assert "five" not in book.text
    (reference,) = [attrs["href"] for _, attrs in book.tags if attrs.get("class") == "cited"][-1:]
    assert ("li", {"id": reference[1:]}) in book.tags
    assert "🏆 Bob Round 1" in pages["rounds.html"].text


@pytest.mark.parametrize("is_decided", [False, True])
def test_a_forced_result_says_so_wherever_it_is_shown(table, folder, is_decided):
    table.vote(table.propose("Bob", "Tea is at four."), Ann="no")
    if is_decided:
        table.wait_for_result(1)
    table.admin("force", proposal=1, result="pass")
    table.do("Bob", "vote", proposal=table.propose("Bob"), word="yes", comment="An admin set this result.")
    table.wait_for_result(2)
    pages = write(table, folder)
    assert "The votes did not decide this. An admin" in pages["proposals/1.html"].text
    counts = [pages[name].text.count("forced") for name in ("proposals.html", "rules/10.html", "proposals/2.html")]
    assert counts == [1, 1, 0]
    assert "Passed (forced): Proposal 1" in (folder / "feed.xml").read_text(encoding="utf-8")


def test_an_overruled_proposal_says_what_still_stands(table, folder):
    table.adopt("Tea is at four.")
    table.admin("force", proposal=1, result="fail")
    assert "had passed. What it did still stands" in write(table, folder)["proposals/1.html"].text


def test_followed_and_conditional_votes_and_comments_are_signed(table, folder):
    table.apply('vote "Endorse"; asks for: a player; end; vote "Conditional"; asks for: a condition; end')
    table.vote(table.propose("Bob"), Ann="endorse Bob", Cleo="yes if Bob's points = 0, otherwise no")
    table.do("Bob", "vote", proposal=1, word="yes", comment="Mine is <b>best")
    for _ in ("open", "decided"):
        shown = write(table, folder)["proposals/1.html"].text
        assert all(words in shown for words in ("Ann (Endorse Bob)", "Cleo (Yes if", "Bob: “Mine is <b>best”"))
        table.wait_for_result(1)


def test_a_dispute_shows_its_judge_its_verdict_and_its_appeal(table, folder):
    table.apply(
        'the verdicts are list("TRUE", "FALSE"); disputes are judged by Cleo; rulings can be appealed for 3 days'
    )
    table.do("Bob", "dispute", text="Is tea a meal?", rules="3")
    assert "It awaits a ruling from Cleo." in write(table, folder)["rulings.html"].text
    table.do("Cleo", "judge", dispute=1, text="It is.", verdict="TRUE")
    table.do("Bob", "overrule", dispute=1)
    shown = write(table, folder)["rules/3.html"].text
    assert all(words in shown for words in ("TRUE: It is.", "open to appeal", "For overruling: Bob."))
    table.do("Ann", "overrule", dispute=1)
    table.do("Dev", "overrule", dispute=1)
    shown = write(table, folder)["rulings.html"].text
    assert "Cleo’s ruling, since set aside\nTRUE: It is." in shown
    assert "open to appeal" not in shown


def test_imported_history_is_marked_and_links_only_to_proposals_that_came_with_it(new_table, folder):
    table = new_table("blank", start=False)
    bring_in(table, "rules", "101. Tea is at four.\n\n102. Cake is shared.")
    bring_in(table, "history", FULL_RULESET)
    bring_in(table, "history", PROPOSALS)
    pages = write(table, folder)
    assert "Imported: it was decided before the game moved in." in pages["proposals/1.html"].text
    assert "Imported: it was made before" in pages["proposals/4.html"].text
    assert pages["proposals.html"].text.count("imported") == 4
    assert "(imported), by proposal 19" in pages["rules/101.html"].text
    assert not [attrs for _, attrs in pages["rules/101.html"].tags if "proposals/" in attrs.get("href", "")]
    assert "<entry>" not in (folder / "feed.xml").read_text(encoding="utf-8")


def test_a_teams_secrets_and_talk_stay_off_the_site(table, folder):
    table.apply('change rounds.win to ends the round; team "Red"; end; Bob joins Red')
    whisper = "set Red's code to 1234567 * 7; tell Red \"It is {Red's code}.\""
    table.adopt(effects=f'each team secretly has code; action "Whisper"; when taken; {whisper}; end; end')
    table.do("Bob", "do", action="whisper")
    (code,) = re.findall(r"8,?641,?969", table.do("Bob", "me"))[:1]
    assert f"It is {code}" in table.do("Bob", "log")
    table.apply("Bob wins")
    write(table, folder)
    assert not [path for path in folder.rglob("*.*") if re.search(rb"8,?641,?969", path.read_bytes())]


def test_the_feed_is_atom_with_the_newest_result_first_and_players_words_as_text(table, folder):
    def read():
        write(table, folder)
        return ElementTree.parse(folder / "feed.xml").getroot()

    table.apply("change rounds.win to ends the round")
    tea_party(table)
    table.do("Ann", "ruling", dispute=1, text=f"{TRICK} ]]> &amp; \uffff")
    before = {each.findtext(f"{ATOM}id") for each in read().iter(f"{ATOM}entry")}
    table.wait(hours=1)
    table.apply("Bob wins")
    feed = read()
    entries = feed.findall(f"{ATOM}entry")
    assert (feed.tag, bool(feed.findtext(f"{ATOM}author/{ATOM}name"))) == (f"{ATOM}feed", True)
    for each in (feed, *entries):
        assert [len(each.findall(ATOM + name)) for name in ("id", "title", "updated")] == [1, 1, 1]
        assert urlparse(each.findtext(f"{ATOM}id")).scheme == "urn"
        assert datetime.fromisoformat(each.findtext(f"{ATOM}updated")).tzinfo
        assert (folder / urlparse(each.find(f"{ATOM}link[@rel='alternate']").get("href")).path).exists()
    titles = [each.findtext(f"{ATOM}title") for each in entries]
    assert titles[:2] + titles[3:] == ["Won by Bob: Round 1", "Ruling on dispute 1", "Passed: Proposal 1: Tea"]
    assert {each.findtext(f"{ATOM}id") for each in entries[1:]} == before
    content = entries[1].find(f"{ATOM}content")
    assert (content.get("type"), len(content)) == ("text", 0)
    assert f"{TRICK} ]]> &amp;" in content.text


def test_a_rules_old_address_leads_to_its_new_one(table, folder):
    with_tea(table, outline=True)
    pages = write(table, folder)
    (refresh,) = (attrs["content"] for _, attrs in pages["rules/12.html"].tags if "http-equiv" in attrs)
    assert "Rule 11.1: Scones" in pages[refresh.removeprefix("0; url=../")].text
