import io
import re
from urllib.parse import urlparse

import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from bot.engine import lawmaking, mentions
from bot.text.refusal import Refusal
from bot.text.uploads import Upload
from cogs.core.site import markup
from cogs.core.status.rules import PublicPictures
from tests.harness.books import post_changes, with_tea
from tests.harness.browser import visiting
from tests.harness.site import TRICK, Page, tea_party, write


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "site"


def test_the_site_holds_the_whole_public_record(table, folder):
    tea_party(table)
    pages = write(table, folder)
    for page, words in [
        ("index.html", "Under way"),
        ("index.html", "3. Cake"),
        ("index.html", "8 points"),
        ("rules.html", "Tea is served at five"),
        ("rules/10.html", "Version 1: enacted"),
        ("rules/10.html", "It is not."),
        ("proposals/1.html", "Yes (4): Ann, Bob, Cleo and Dev"),
        ("proposals/3.html", "No (1): Dev"),
        ("rulings.html", "Is coffee tea?"),
        ("log.html", "Proposal 2 passes"),
    ]:
        assert words in pages[page].text
    assert "at <del>four</del> <ins>five</ins>, and" in (folder / "rules/10.html").read_text(encoding="utf-8")
    lines = [attrs["d"] for _, attrs in pages["standings.html"].tags if attrs.get("class") == "line line1"]
    assert lines[0] == "M44 196.0H352V10.0H355"


def hrefs(page, kind):
    return [attrs["href"] for tag, attrs in page.tags if tag == "a" and attrs.get("class") == kind]


def test_a_rules_page_shows_its_place_fields_references_and_moves(table, folder):
    with_tea(table).apply("change rulebook.fields to power = 1")
    table.apply("move rule 10 under rule 12; set rule 10's power to 2")
    table.apply('append "Mind rule 99 & %cake." to rule 10')
    table.admin("attach", rule=10, effects="a proposal passes if 1 > 0")
    pages = write(table, folder)
    tea, cake = pages["rules/10.html"], pages["rules/11.html"]
    assert hrefs(tea, "cited") == [f"../rules/{number}.html" for number in (11, 12, 11, 11)]
    for words in ("In 11 Cake › 12 Scones", "power: 2", "It cites 99, but", "from the top level to under “Scones”"):
        assert words in tea.text
    assert re.search(r"%cake.*Subrules\s+12 Scones\s+Cited by\s+10 Tea", cake.text, re.DOTALL)
    assert "Rule 10 overrides" in pages["rules/3.html"].text
    assert hrefs(pages["rules.html"], "lead")[-3:] == [f"rules/{number}.html" for number in (11, 12, 10)]


def test_each_rule_of_an_outline_keeps_an_address_of_its_own(table, folder):
    def addresses():
        pages = write(table, folder).items()
        own = ((name, page) for name, page in pages if name.startswith("rules/id"))
        return {re.search(r"Rule \S+ (.*) ·", page.text)[1]: name for name, page in own}

    with_tea(table, outline=True).do("Bob", "dispute", text="Why?", rules="10")
    before = addresses()
    table.apply("repeal rule 10")
    table.apply("repeal rule 10")
    assert (addresses(), len(before)) == (before, 12)
    assert ["Why?" in Page(folder / before[title]).text for title in ("Tea", "Cake")] == [True, False]


def test_a_proposals_page_lists_its_changes_and_what_was_not_placed(table, folder):
    instructions = 'In rule 10, replace "four." with "four, sharp."\n\nRepeal rule 11.\n\nRepeal rule 77.'
    post_changes(with_tea(table), "Bob", instructions)
    shown = write(table, folder)["proposals/1.html"].text
    for words in ("Rule 11: Cake is repealed.", "There is no rule 77", "dangling reference in rule 10", instructions):
        assert words in shown
    assert "four<strong>, sharp</strong>." in (folder / "proposals/1.html").read_text(encoding="utf-8")


def test_a_verdict_shows_as_words_on_the_rule_that_it_concerns(table, folder):
    table.apply('the verdicts are list("<u>TRUE", "FALSE")')
    table.do("Bob", "dispute", text="Is coffee tea?", rules="3")
    table.do("Ann", "ruling", dispute=1, text="It is.", verdict="<u>TRUE")
    assert "<u>TRUE: It is." in write(table, folder)["rules/3.html"].text


def test_players_words_stay_words_on_every_page(new_table, folder):
    table = new_table("blank", ["Ann", "<i>Bob</i>"])
    table.apply('"<i>Bob</i>" gains 1 point; change voting.other_words to yes; change voting.yes_word to <u>y')
    table.adopt(TRICK, title=TRICK, by="<i>Bob</i>")
    table.adopt(f"{TRICK} <q>", kind="amend", rule=10)
    table.vote(table.propose("Ann", TRICK), Ann="<s>x")
    table.do("Ann", "dispute", text=TRICK, rules="10")
    table.do("Ann", "ruling", dispute=1, text=TRICK)
    table.do("Ann", "admin.end", reason=TRICK)
    pages = write(table, folder)
    scripts = {"search.js", "as_of.js", "search/rules1.js", "search/proposals1.js", "search/rulings1.js"}
    for name, page in pages.items():
        odd = [(tag, attrs) for tag, attrs in page.tags if tag in {"script", "img", "i", "u", "s", "q"}]
        assert all(tag == "script" and attrs["src"].lstrip("./") in scripts for tag, attrs in odd), name
        assert not [attrs for _, attrs in page.tags if "javascript" in attrs.get("href", "")]
    assert all(TRICK in pages[name].text for name in ("index.html", "rules/10.html", "rulings.html", "log.html"))


def test_markdown_is_formatted_with_names_links_and_the_authors_numbers(table, folder):
    with table.store.write(table.game_id, table.now) as game, game.entry("test"):
        mentions.remember(game, {"<#7>": "<b>law", "<@&8>": "Judges"})
    bob = f"<@{table.person('Bob').user_id}>"
    text = f"**Mind rule 3**, {bob}, in <#7> <@&8> <:tea:9>\n1. __Cups__\n  - `<i>`\n4. ||Cake||\n> [Wiki](https://a.example)"
    table.adopt(text, kind="enact")
    write(table, folder)
    html = (folder / "rules/10.html").read_text(encoding="utf-8").replace("\n", "")
    assert (
        '<p><strong>Mind rule <a class="cited" href="../rules/3.html">3</a></strong>, '
        '<span class="mention">@Bob</span>, in <span class="mention">#&lt;b&gt;law</span> '
        '<span class="mention">@Judges</span> :tea:</p>'
        '<ol><li value="1"><u>Cups</u><ul><li><code>&lt;i&gt;</code></li></ul></li>'
        '<li value="4"><span class="spoiler" tabindex="0">Cake</span></li></ol>'
        '<blockquote><p>Wiki (<a href="https://a.example" rel="nofollow noreferrer ugc">https://a.example</a>)</p>'
    ) in html
    table.adopt(kind="amend", rule=10, find=bob, replace=f"<@{table.person('Cleo').user_id}>")
    pages = write(table, folder)
    assert "<del>@Bob</del> <ins>@Cleo</ins>" in (folder / "proposals/2.html").read_text(encoding="utf-8")
    assert [name for name, page in pages.items() if re.search("<[@#:]", page.text)] == []


def test_text_that_is_not_markdown_is_shown_character_for_character(table, folder):
    text = "**Tea** costs 2*3*4 in <#7>, at https://a.example"
    with table.store.write(table.game_id, table.now) as game, game.entry("test"):
        lawmaking.enact(game, "Tea", text)
    page = write(table, folder)["rules/10.html"]
    assert text in page.text
    assert not [tag for tag, attrs in page.tags if tag == "em" or "example" in attrs.get("href", "")]
    table.do("Bob", "rule", number=10)
    assert "> \\*\\*Tea\\*\\* costs 2\\*3\\*4 in \\<\\#7\\>, at https://a.example" in table.last[0].text


def test_no_text_puts_its_own_tags_scripts_or_remote_files_on_a_page(table, tmp_path):
    pieces = [
        *"*_`<>[]()\\\"'\n !&",
        "**",
        "||",
        "~~",
        "```",
        "\n> ",
        "\n- ",
        "\n   2. ",
        "\n# ",
        "<@1>",
        "rule 3",
        TRICK,
    ]
    pieces += ['](https://a.example/"onclick=x)', "https://b.example/'", "](data:text/html,x)", "<javascript:x>", "![a"]
    ours = {
        "div",
        "p",
        "br",
        "blockquote",
        "pre",
        "code",
        "ul",
        "ol",
        "li",
        "h3",
        "strong",
        "em",
        "u",
        "s",
        "span",
        "a",
    }

    @given(st.lists(st.sampled_from(pieces), max_size=30).map("".join))
    def check(text):
        html = table.look(lambda game: markup.players_text(game, text, True) + markup.from_markdown(game, text))
        (tmp_path / "page.html").write_text(html, encoding="utf-8")
        tags = Page(tmp_path / "page.html").tags
        assert len(tags) == html.count("</") + html.count("<br>")
        for tag, attrs in tags:
            assert tag in ours
            assert attrs.keys() <= {"class", "href", "rel", "tabindex", "value"}
            assert attrs.get("href", "https://").startswith("https://")

    check()


def test_a_proposals_picture_is_one_of_the_sites_own_files(table, folder):
    Image.new("RGB", (8, 6)).save(file := io.BytesIO(), "PNG")
    table.propose("Bob", title="Map", picture=Upload("map.png", file.tell(), file.getvalue()))
    (image,) = (attrs for tag, attrs in write(table, folder)["proposals/1.html"].tags if tag == "img")
    assert image["alt"] == "The picture of proposal 1, “Map”."
    assert (folder / "proposals" / image["src"]).read_bytes() == file.getvalue()


def test_secret_votes_drafts_and_the_seed_stay_off_the_site(table, folder):
    table.apply("change voting.secret to yes; change voting.other_words to yes")
    table.vote(table.propose("Bob"), Cleo="marmalade")
    table.do("Dev", "propose", text="My quince draft.", effects="nonsense")
    assert "Cast so far: 1" in write(table, folder)["proposals/1.html"].text
    everything = b"".join(path.read_bytes() for path in folder.rglob("*") if path.is_file())
    assert [each for each in (b"marmalade", b"quince", b"abab") if each in everything] == []


def test_any_games_site_links_only_to_its_own_files_and_shows_its_pictures(lived_in, folder):
    pages = write(lived_in, folder)
    for name, page in pages.items():
        links = {attrs[key] for _, attrs in page.tags for key in ("href", "src") if key in attrs} - {"data:,"}
        anchors = {f"#{attrs['id']}" for _, attrs in page.tags if "id" in attrs}
        assert [
            each
            for each in links - anchors
            if urlparse(each).scheme or not (folder / name).parent.joinpath(each).exists()
        ] == []
        assert "<t:" not in page.text
    alts = lived_in.look(lambda game: [picture.alt for picture in game.hooks.ask(PublicPictures())])
    assert [attrs["alt"] for tag, attrs in pages["index.html"].tags if tag == "img"] == alts
    assert {f"rules/{number}.html" for number in lived_in.book()} <= pages.keys()


def test_an_update_removes_its_own_stale_pages_and_nothing_else(table, folder):
    entry = table.last_entry
    table.propose("Bob")
    assert "proposals/1.html" in write(table, folder)
    (folder / "proposals/about.html").write_text("The host's own")
    table.undo_after(entry)
    assert [name for name in write(table, folder) if name.startswith("proposals/")] == ["proposals/about.html"]


def test_a_folder_with_its_own_front_page_is_refused(table, folder):
    folder.mkdir()
    (folder / "index.html").write_text("The host's own")
    with pytest.raises(Refusal, match=r"already has its own index\.html"):
        write(table, folder)
    assert [path.name for path in folder.iterdir()] == ["index.html"]


async def test_the_running_bot_keeps_the_site_current(server, folder):
    server.bots[-1].publisher.folder = folder
    await server.begin("blank")
    await server.bob("propose", title="Tea", text="There shall be tea.")
    await server.wait(minutes=2)
    assert "1. Tea" in Page(folder / "1/index.html").text
    await server.wait(hours=73)
    assert "defeated" in Page(folder / "1/proposals/1.html").text


@pytest.mark.browser
def test_on_a_phone_every_page_fits_and_the_rules_can_be_searched(table, folder):
    tea_party(table)
    table.adopt("W" * 300, title="M" * 100)
    table.apply("move rule 11 under rule 9")
    pages = write(table, folder)
    with visiting((folder / "index.html").as_uri(), width=320, height=640) as visitor:
        page, problems = visitor.page, []
        page.on("pageerror", lambda error: problems.append(error))
        page.on("request", lambda request: request.url.startswith(folder.as_uri()) or problems.append(request.url))
        visitor.follows(page.get_by_role("link", name="Rules", exact=True))
        page.locator("#contents summary", has_text="Precedence").click()
        page.locator("#contents").get_by_role("link", name="MMM").click()
        assert 0 < page.locator(":target").bounding_box()["y"] < 640
        page.get_by_role("searchbox").fill("TEA five")
        page.get_by_role("searchbox").press("Enter")
        page.locator("#results").get_by_role("link", name="Rule 10: Tea").click()
        page.wait_for_url("**/rules/10.html")
        colours = [page.locator(tag).evaluate("e => getComputedStyle(e).backgroundColor") for tag in ("del", "ins")]
        assert len({*colours, "rgba(0, 0, 0, 0)"}) == 3
        for name in pages:
            page.goto((folder / name).as_uri())
            assert page.evaluate("document.documentElement.scrollWidth") == 320, name
        assert problems == []


@pytest.mark.browser
def test_any_games_front_page_and_charts_fit_a_phone(lived_in, folder):
    write(lived_in, folder)
    with visiting((folder / "index.html").as_uri(), width=320, height=640) as visitor:
        assert visitor.page.evaluate("[...document.images].every((image) => image.naturalWidth > 0)")
        for link in ("Standings", "Log", "Status"):
            visitor.follows(visitor.page.get_by_role("link", name=link, exact=True))
            assert visitor.page.evaluate("document.documentElement.scrollWidth") == 320
