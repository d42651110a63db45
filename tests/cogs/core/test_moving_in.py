import json

import pytest

from cogs.core.rounds.clearing import rules_to_repeal
from tests.harness.archive import upload, zipped
from tests.harness.server import text_of

RULES = {
    "root": ("", "", ["basics", "garden"]),
    "basics": ("Basics", "How we play.", ["activity", "voting"]),
    "activity": ("Inactivity", "Whoever has neither voted nor proposed for 72 hours is inactive, and passed over.", []),
    "voting": (
        "Voting on proposals",
        "Each player may vote on a proposal. It passes with more votes for than against.",
        [],
    ),
    "garden": ("The Garden", "Each player has seeds, which grow as in [%basics].", []),
}
JUNE = 1_591_000_000


def quobot_zip(ann, bob, wren=700_000_000_000_004_242, **replaced):
    """Return a small game as Quobot keeps it, with these Discord ids as its players."""
    parents = {child: tag for tag, (_, _, children) in RULES.items() for child in children}
    rules = {
        tag: {"tag": tag, "title": title, "content": text, "parent_tag": parents.get(tag), "child_tags": children}
        for tag, (title, text, children) in RULES.items()
    }
    proposals = [
        (ann, "Add a rule about seeds.", "passed", {ann: 1, bob: 2, wren: 0}),
        (None, "Weeds for all.", "failed", {ann: -1}),
        (bob, "Something rude.", "deleted", {}),
        (bob, 'In %garden, replace "seeds" with "bulbs".', "voting", {bob: 1}),
    ]
    data = {
        "rules": {"channel": 5, "rules": rules},
        "proposals": {
            "proposals": [
                {"n": n, "author": by, "content": text, "status": status, "votes": votes, "timestamp": JUNE + n}
                for n, (by, text, status, votes) in enumerate(proposals, 1)
            ]
        },
        "quantities": {
            "points": {"name": "points", "aliases": [], "players": {ann: 12, bob: 2.5}, "default_value": 0},
            "seeds": {"name": "seeds", "aliases": [], "players": {wren: 9}, "default_value": 3},
        },
        "player_activity": {ann: JUNE, bob: JUNE - 3_600, wren: JUNE - 400_000},
        "flags": {"player_activity_cutoff": 72},
    } | replaced
    log = (
        "# 2020-06\n\n## 2020-06-01\n\n* `09:00:00` Bobby#0046 submitted [proposal #4](../proposals.md#4)\n\n"
        "## 2020-06-03\n\n* `12:00:00` Bobby#0046 passed [proposal #1](../proposals.md#1)\n"
    )
    files = {f"garden-main/data/{name}.json": json.dumps(content) for name, content in data.items()}
    return zipped(files | {"garden-main/logs/2020_06.md": log})


async def test_a_quobot_game_moves_in_with_two_commands_and_four_taps(server):
    ann, bob = server.ann, server.bob
    assert "/game move-in" in (await ann("game new", preset="commons")).text
    preview = await ann("admin import", what="game", file=("garden.zip", quobot_zip(ann.id, bob.id)))
    for words in ("4 rules", "4 proposals", "3 players", "Bobby: 2.5 points, 3 seeds", "Player 4242 (inactive)"):
        assert words in preview.text
    matches = await ann.click(await ann.click(preview, "Import"), "Match the rules")
    assert "Voting ← your Rule 1.2: Voting on proposals" in matches.text
    enforced = await ann.click(matches, "Accept these")
    assert "It won't enforce" in enforced.text
    assert "has begun" in (await ann.click(enforced, "Start the game")).text

    assert "Automated" in (await bob("rule", name="%voting")).text
    assert "Ann (Scribe) · 12 points, 3 seeds" in (await bob("roster")).text
    past = (await bob("proposals", number=1)).text
    assert "Imported" in past
    assert f"(3): <@{ann.id}> and Bobby ×2" in past
    assert "<t:1591185600" in past
    assert "rude" not in (await bob("proposals", number=3)).text
    assert "Imported" in text_of(server.post("proposes these changes"))
    await ann("vote", proposal=4, word="yes")
    await server.wait(days=7)
    assert "Each player has bulbs" in (await bob("rule", name="%garden")).text


async def test_the_guide_takes_files_by_its_forms_and_lets_each_match_be_changed(server):
    ann = server.ann
    await ann("game new")
    assert "Only an admin" in (await server.bob("game move-in")).text
    guide = await ann("game move-in")
    book = "101. Voting: a proposal passes by a majority of the votes cast.\n\n102. Half of us must turn up."
    guide = await ann.click(await ann.submit(await ann.click(guide, "Give the rules"), text=book), "Import")
    guide = await ann.click(
        await ann.submit(await ann.click(guide, "Give the roster"), text="- Ann, 3\n- Wren, 4"), "Import"
    )
    assert "2 seats to be claimed" in guide.text

    quorum = await ann.pick(await ann.click(guide, "Match the rules"), "Rule 4: Quorum")
    matches = await ann.pick(quorum, "Rule 102")
    matches = await ann.click(await ann.pick(matches, "Rule 7: Gifts and Trades"), "Repeal it")
    assert "Quorum" not in matches.text
    assert "Trades" not in matches.text
    guide = await ann.click(matches, "Back")
    enforced = await ann.click(guide, "What the bot enforces")
    assert "It won't enforce 1 rule, which" in enforced.text
    assert "Rule 102\n> " in enforced.text
    assert "Automated" in (await ann("rule", number=102)).text


def test_a_suggestion_can_be_turned_down_and_a_stale_list_is_not_accepted(new_table):
    table = new_table("blank", ["Ann"], start=False)
    table.do("Ann", "import", what="game", file=upload(quobot_zip(1000, 1001)))
    table.press("Ann", "Import")
    table.press("Ann", "Match the rules")
    everything, menu = table.last[0].buttons[0], table.last[0].menu
    voting = next(choice.value for choice in menu.choices if choice.label.endswith(": Voting"))
    table.do("Ann", menu.action, **menu.args, choice=voting)
    assert "Voting stays" in table.press("Ann", "Keep it")
    table.press("Ann", "Accept these")
    assert "Automated" in table.do("Ann", "rule", name="%activity")
    assert table.look(lambda game: game.settings.stored("inactivity.period")) == "72 hours"
    assert "Prose only" in table.do("Ann", "rule", name="Voting on proposals")
    assert "have changed since" in table.refusal("Ann", everything.action, **everything.args)


def test_a_rule_takes_over_the_effects_of_a_presets_own_rule_which_history_does_not_set_off(new_table):
    table = new_table("commons", start=False)
    table.do("Ann", "import", what="rules", text="## Scoring {#scoring}\nThe author of a proposal that passes scores.")
    table.press("Ann", "Import")
    assert "Scoring ← your Rule 1: Scoring" in table.press("Ann", "Match the rules")
    table.press("Ann", "Accept these")
    table.do("Ann", "import", what="history", text="Number,Author,Result\n1,Bob,passed")
    table.press("Ann", "Import")
    table.press("Ann", "Start the game")
    assert table.everyones("points") == [0, 0, 0, 0]
    table.adopt(by="Bob")
    assert table.has("Bob", "points") == 2
    assert "Automated" in table.do("Bob", "rule", name="%scoring")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"Player,Points", "That is not a zip"),
        (zipped({"notes.txt": "Tea"}), "no `rules.json`"),
        (zipped({"a/rules.json": "{}", "b/rules.json": "{}"}), "several games"),
        (quobot_zip(1, 2, proposals={"proposals": [{"n": 1}]}), "not as Quobot writes them"),
        (quobot_zip(1, 2, player_activity={"Ann": JUNE}), "not as Quobot writes them"),
    ],
    ids=range(5),
)
def test_a_zip_that_is_not_one_quobot_game_is_refused(table, content, cause):
    assert cause in table.refusal("Ann", "import", what="game", file=upload(content))


def test_a_new_round_keeps_a_book_that_moved_in_unless_the_admin_says_otherwise(new_table):
    table = new_table("commons", start=False)
    assert "it will now keep every rule" in table.do("Ann", "import", what="rules", text="101. Tea is at four.")
    table.press("Ann", "Import")
    assert table.look(rules_to_repeal) == []
    table.apply("change rounds.keeps to proposals")
    table.do("Ann", "import", what="rules", text="101. Tea is at five.")
    table.press("Ann", "Import")
    assert table.look(lambda game: [rule.shown for rule in rules_to_repeal(game)]) == ["101"]


def test_the_guide_sends_a_game_under_way_to_the_import_command(table):
    assert "`/admin import`" in table.refusal("Ann", "import.guide", reason="A test")
