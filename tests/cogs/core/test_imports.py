import re

import pytest

from bot.text.messages import width
from tests.harness.archive import RULEBOOKS, upload, zipped
from tests.harness.documents import docx, paragraph, run
from tests.harness.server import raw_text, text_of
from tests.harness.table import Refused

CLEAN = 'Player,Points,Gold,Items\nZoë,15,1200,"Tin Cup (2), Kite"\nAnn,-3,2.5,Kite [8/21]\nWren,0,40,\n'
TABBED = "Player\tPoints\tGold\tItems\nZoë\t15\t1200\tTin Cup (2) Kite\nAnn\t-3\t2.5\tKite [8/21]\nWren\t0\t40\tNone\n"


@pytest.fixture
def fresh(new_table):
    return new_table("blank", ["Ann"], start=False)


def bring_in(table, what, content, button="Import"):
    """Import the content, and return the text of its preview."""
    before = table.dump(), table.story
    preview = table.do("Ann", "import", what=what, file=upload(content))
    assert (table.dump(), table.story) == before
    table.press("Ann", button)
    return preview


def test_a_rulebook_is_previewed_then_enacted_with_its_numbers_and_mutability(fresh):
    preview = bring_in(fresh, "rules", (RULEBOOKS / "numbered.txt").read_bytes())
    for words in ("6 rules, of which 3 immutable", "First, rule 101", "Last, rule 305", "Fog suspends", "“Scores”"):
        assert words in preview
    assert fresh.book() == [*range(1, 10), 101, 102, 110, 201, 204, 305]
    assert "Immutable." in fresh.do("Ann", "rule", number=110)
    assert "Immutable." not in fresh.do("Ann", "rule", number=201)


def test_the_bots_own_rules_make_way_or_stay_as_the_admin_chooses(new_table):
    moved, kept = (new_table("blank") for _ in range(2))
    book = (RULEBOOKS / "pasted.txt").read_bytes()
    assert "renumbers rules 1 as 15 and 2 as 16" in bring_in(moved, "rules", book)
    bring_in(kept, "rules", book, "Import, but skip those numbers")
    assert (moved.rule(1)[:8], moved.rule(15), kept.book()) == ("Quarrels", kept.rule(1), [*range(1, 10), 14])
    moved.adopt("The game can still vote.")


def test_importing_a_corrected_file_rewords_only_what_differs(table):
    bring_in(table, "rules", "101. Tea is at four.\n102. Cake is at five.")
    preview = bring_in(table, "rules", "101. Tea is at four.\n102. Cake is at six.")
    assert "replaces the wording of rule 102" in preview
    assert "already has 1 of them" in preview
    assert "2 versions" in table.do("Bob", "rule", number=102)


@pytest.mark.sweep
def test_the_largest_rulebook_fits_one_action(fresh):
    rules = [f"{number}. Rule number {number} holds." for number in range(101, 2_092)]
    bring_in(fresh, "rules", "\n".join(rules))
    assert len(fresh.book()) == 2_000


def test_a_preview_warns_if_the_games_own_rules_would_end_it(hats):
    book = "\n".join(f"{number}. It holds." for number in range(101, 121))
    assert "This would end the game" in (preview := hats.do("Ann", "import", what="rules", text=book))
    assert "ab" * 32 not in preview
    assert hats.phase == "running"


def test_a_preview_is_accepted_once_and_only_by_an_admin(fresh):
    fresh.do("Ann", "import", what="rules", text="101. Tea is at four.")
    (button,) = fresh.last[0].buttons
    assert "Only an admin" in fresh.refusal("Bob", button.action, **button.args)
    fresh.restart()
    fresh.do("Ann", button.action, **button.args)
    assert "imported already" in fresh.refusal("Ann", button.action, **button.args)


SAVED = [
    CLEAN,
    TABBED,
    CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
    CLEAN.replace("\n", "\r").encode("cp1252"),
    TABBED.encode("utf-16"),
    "sep=;\n" + TABBED.replace("\t", ";").replace("2.5", "2,5").replace("1200", "1 200"),
    "Our club,,,\n,,,\n"
    + CLEAN.replace("Player,Points,Gold", " PLAYER , points,GOLD").replace("\nAnn", "\n\n,,,\nann"),
    "Players,as of 3 May\n\n"
    + CLEAN.replace("Items", "Items owned").replace("40,", "40,n/a")
    + "Total:,12,1,\nAverage,4,1,",
    "|Name|Points|Gold|Items|\n|:-|-:|-|-|\n|**Zoë**|**15**|1200|Tin Cup (2)<br>Kite|\n"
    "|[Ann](https://example.org/ann)|-3|2.5|Kite|\n|Wren|0|40|0|",
    CLEAN.replace("1200", '"$1,200.00"').replace("-3", "(3)") + "Total,12,1242.5,\n",
    "| # | Name | Points | Gold | Inventory |\n|-|-|-|-|-|\n| 1 | Zoë | 15 | 1200 | 2 Tin Cups, Kite |\n"
    "| 2 | Ann | −3 | 2.5 | kite |\n| 3 | Wren | | 40 | - |",
    "<table><tr><th>Player<th>Points<th>Gold<th>Items<tr><td>Zo&euml;<td>15<td>1200<td>Tin Cup x2<br>Kite"
    "<tr><td>Ann<td>-3<td>2.5<td>Kite<tr><td>Wren<td>0<td>40<td></table><table><tr><td>Not<td>them</table>",
]


def test_a_roster_reads_the_same_however_it_was_saved(fresh):
    for content in SAVED:
        assert fresh.do("Ann", "import", what="roster", file=upload(content)).splitlines()[1:6] == [
            "3 players",
            "`1` Zoë: 15 points, 1200 gold, 1 Kite, 2 Tin Cups",
            "`2` Ann: -3 points, 2.5 gold, 1 Kite",
            "`3` Wren: 0 points, 40 gold",
            "New to the game: gold, Tin Cup and Kite.",
        ], content
    fresh.press("Ann", "Import")
    assert fresh.do("Ann", "roster").splitlines()[1:] == [
        "`1` Zoë (unclaimed) · 15 points, 1200 gold · Kite, Tin Cup ×2",
        "`2` Ann (Scribe) · -3 points, 2.5 gold · Kite",
        "`3` Wren (unclaimed) · 0 points, 40 gold",
    ]


def test_a_total_is_skipped_aloud_and_a_player_called_sum_is_not(fresh):
    preview = bring_in(fresh, "roster", "Player\tItems\nSum\tPin (1,000)\nAnn\t\nTotal\t")
    assert "Sum: 1000 Pins" in preview
    assert "Skipped line 4: “Total”" in preview


AMBIGUOUS = [
    ("Tea is at four.", "no column of players"),
    ("Player,Points\n", "no players under them"),
    ("Player,Points\n,4", "Line 2 has no name"),
    ("Player,Items,Points\nAnn,Kite,Cup,3", "Line 2 has 4 cells"),
    ('Player,Items\nAnn,"Kite\nBob,Cup', "Line 2 opens a quotation mark"),
    ("Player,Points\nAnn,3\n\nInactive\nBob,4", "Line 4 has only “Inactive”, and the table goes on"),
    ("Player,Gold,gold\nAnn,1,2", "Line 1 has two columns headed"),
    ("Player,Points\n" + "".join(f"P{n},lots\n" for n in range(11)), "More than 10 cells are impossible"),
    (b"PK\x03\x04", "damaged"),
]


def test_what_is_ambiguous_is_named_with_its_line(fresh):
    before = fresh.dump()
    for content, cause in AMBIGUOUS:
        with pytest.raises(Refused, match=re.escape(cause)):
            fresh.do("Ann", "import", what="roster", file=upload(content))
    assert fresh.dump() == before


IMPOSSIBLE = [
    ("\n\nPlayer,Points\nAnn,3\nBob,lots", "Line 5, under “Points”: “lots” is not a number"),
    ("Player,Points\nAnn,1.234", "Line 2, under “Points”: “1.234” could be a decimal or 1234"),
    ("Player,Points\nAnn,3\nBob,4\nANN,5", "Line 4: “ANN” is also on line 2"),
    ("Player,Points\nAnn,3\n,4", "Line 3 has no name"),
    ("Player,Points,Gold\nAnn,3\nBob,1,2", "Line 2 has 2 cells"),
    ("Player,Win %\nAnn,3", "“win %” won't do as a name"),
    ("Player\tItems\nAnn\tKite\nBob\tTin Cup Old Boot", "Line 3: I can't tell whether “Tin Cup Old Boot” is one"),
    ("Player,Items\nAnn,Kite\nBob,=1+1", "Line 3, “Bob”: “=1+1” won't do as a name"),
]


def test_an_impossible_cell_is_named_and_the_only_way_on_is_to_skip_it(fresh):
    for content, cause in IMPOSSIBLE:
        assert cause in fresh.do("Ann", "import", what="roster", file=upload(content))
        assert [button.label for button in fresh.last[0].buttons] == ["Skip it and import the rest"]


def test_a_skipped_cell_leaves_what_the_player_had(fresh):
    bring_in(fresh, "roster", "Player,Points,Gold,Items\nAnn,5,5,Kite")
    listed = "Player\tPoints\tGold\tItems\nAnn\tlots\t6\tTin Cup Old Boot\nBob\t2\t3\t"
    bring_in(fresh, "roster", listed, "Skip them and import the rest")
    assert (fresh.everyones("points"), fresh.everyones("gold"), fresh.has("Ann", "Kite")) == ([5, 2], [6, 3], 1)


async def test_the_admin_picks_the_column_of_names_where_it_is_unclear(server):
    await server.ann("game new")
    listed = b"Plot,Gardener,Coins\nNorth,Wren,4\nSouth,Otto,9"
    question = await server.ann("admin import", what="roster", file=("a.csv", listed))
    assert "Which column has the players' names?" in question.text
    await server.ann.click(await server.ann.pick(question, "Gardener: Wren, Otto"), "Import")
    assert "Otto (unclaimed) · 0 points, 9 coins" in (await server.ann("roster")).text


async def test_the_admin_picks_the_reading_of_a_doubtful_rulebook(server):
    await server.ann("game new")
    files = {
        "rules-2019/101.md": "Tea is cold.",
        "rules-2024/101.docx": docx(paragraph("Tea is ", run("hot", "<w:b/>"))),
    }
    question = await server.ann("admin import", what="rules", file=("ours.zip", zipped(files)))
    assert "Which reading is right?" in question.text
    preview = await server.ann.pick(question, "1 file in rules-2024")
    assert "Skipped rules-2019/101.md" in preview.text
    await server.ann.click(preview, "Import")
    assert "Tea is **hot**" in raw_text((await server.ann("rule", number=101)).messages[0])


def test_a_player_who_is_listed_as_inactive_is_so_when_the_game_starts(fresh):
    bring_in(fresh, "roster", "Player,Status\nAnn,active\nWren,inactive")
    fresh.do("Ann", "start")
    assert "Wren (unclaimed, inactive)" in fresh.do("Ann", "roster")


def test_a_roster_pasted_with_its_whole_page_moves_a_hats_game_in(new_table):
    hats = new_table("hats", ["Ann"], start=False)
    preview = bring_in(hats, "roster", (RULEBOOKS / "pasted.txt").read_bytes())
    for words in ("5 players", "the remark “[3/14]”", "the column “Status”", "everything from line 12"):
        assert words in preview
    assert "New to the game" not in preview
    hats.do("Ann", "start")
    assert hats.do("Ann", "roster").splitlines()[1:7] == [
        "`1` Ann (Scribe) · 15 quatloos · Bouncy Ball",
        "`2` Bob (unclaimed) · 30 quatloos · Big Ball, Dart, Gold Nugget, Orange Hat",
        "`3` Wren (unclaimed) · 39 quatloos · Bouncy Ball ×2, Dart Gun, Purple Hat",
        "`4` Daffy Duck · 4 quatloos · Bouncy Ball ×2",
        "`5` Otto (unclaimed) · 0 quatloos · Bouncy Ball, Windup Wombat",
        "`6` The Grinch · 0 quatloos",
    ]


def test_a_roster_is_held_to_the_games_rules(hats):
    for rows, cause in (
        ("Eve,1,Red Hat\nBob,2,red hat", "Line 3, “Bob”: There is only one Red Hat, and line 2 has it"),
        ("Eve,1,\nBob,-2,", "Line 3, “Bob”: Quatloos can't be below 0. That cell is skipped."),
    ):
        assert cause in hats.do("Ann", "import", what="roster", text=f"Name,Quatloos,Items\n{rows}")
    two_hats = "Name,Quatloos,Items\nEve,1,\nBob,2,Red Hat Blue Hat"
    assert "Line 3, “Bob”: The table gives them 2 quatloos" in hats.refusal(
        "Ann", "import", what="roster", text=two_hats
    )


def test_any_game_takes_a_roster_and_plays_on_with_seats_unclaimed(lived_in):
    bring_in(lived_in, "roster", "Player,Marbles\nWren,4\nAnn,6")
    lived_in.wait(days=1)
    lived_in.do("Jenny", "join", claim="wren")
    assert (lived_in.roster()[:2], lived_in.has("Jenny", "marbles")) == (["Jenny", "Ann"], 4)


def test_people_claim_their_seats_and_an_admin_mends_a_wrong_claim(fresh):
    bring_in(fresh, "roster", CLEAN)
    fresh.do("zoë", "join")
    with pytest.raises(Refused, match="Is one of these seats yours"):
        fresh.do("Eve", "join")
    fresh.press("Eve", "Wren")
    assert "Eve's seat is taken" in fresh.refusal("Jenny", "join", claim="Eve")
    assert "already playing" in fresh.refusal("Ann", "admin.add", member="1000 Ann", seat="Eve", reason="Mine")
    fresh.admin("add", member=f"{fresh.person('Jenny').user_id} Jenny", seat="Eve")
    fresh.do("Eve", "join")
    assert dict(zip(fresh.roster(), fresh.everyones("gold"), strict=True)) == {
        "zoë": 1200,
        "Ann": 2.5,
        "Jenny": 40,
        "Eve": 0,
    }


async def test_on_discord_a_game_moves_in_by_attachment_and_by_paste(server):
    ann, bob, cleo, dev = server.four
    await ann("game new")
    preview = await ann("admin import", what="rules", file=("rules.md", (RULEBOOKS / "headings.md").read_bytes()))
    assert "Imported" in (await ann.click(preview, "Import, but skip those numbers")).text
    table = "Player\tPoints\nBob\t4\nQueen @everyone\t9\nWren\t1"
    await ann.click(await ann.submit(await ann("admin import", what="roster"), text=table), "Import")
    post = server.post("3 seats wait")
    assert "@everyone" not in raw_text(post)
    assert "seat 1" in (await bob.click(post, "Claim your seat")).text
    assert list(await cleo.options("join", "claim", "q")) == ["Queen @everyone"]
    await cleo.click(await cleo.click(post, "Claim your seat"), "Queen @everyone")
    await dev.click(await dev("join"), "No, I am new")
    await ann("game start")
    await bob("propose", text="There shall be tea.")
    await bob("remind", proposal=1)
    assert server.pinged() == {cleo.id, dev.id}
    await ann.admin("add", member=ann.member, seat="Wren")
    assert "Cleo · 9 points\n`3` Ann" in text_of(server.status)
    assert "The gate stays shut" in (await dev("rule", number=12)).text


async def test_a_rulebook_of_150_rules_and_190_kilobytes_has_a_preview_of_one_post(server):
    body = "      The walker who has named a path may cross the marsh by that path.\n" * 17
    blurb = f"{'=' * 72}\nTides\n   A section.\n{'-' * 72}\n"
    book = "".join(
        f"{'' if n % 5 else blurb}Rule {2600 - 7 * n}/3 (Power=2)\nPath {n}\n\n{body}\n{'-' * 72}\n" for n in range(150)
    )
    assert len(book) > 190_000
    await server.ann("game new")
    preview = await server.ann("admin import", what="rules", file=("slr.txt", book.encode()))
    assert len(preview.messages) == 1
    assert width(preview.text) < 4_096
    await server.ann.click(preview, "Import")
    assert "159 rules" in text_of(server.status)
