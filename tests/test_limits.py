"""Exactly each limit of docs/limits.md is accepted, and one more is refused by name, on every way in.

Elsewhere: what a rulebook file may hold is in bot/archive/test_rulebooks.py, what standing effects may declare or leave
waiting is in bot/effects/test_standing.py, and flooding is in bot/chat/test_flooding.py.
"""

import pytest
from sqlalchemy import select
from sqlalchemy.orm import Session

from bot.effects.run import post_limit
from bot.engine import lawmaking
from bot.text.refusal import OutOfSteps
from bot.text.uploads import Upload
from cogs.core.roster.rules import NEW_SEAT
from models import OutboxItem
from tests.harness.table import Refused


def upload(text):
    return Upload("a.txt", len(text.encode()), text.encode())


def answer(table, who, action, /, **args):
    """Return the reply or the refusal. A proposal over a limit gets a reply, since its draft is saved."""
    try:
        return table.do(who, action, **args)
    except Refused as refused:
        return str(refused)


def roster_of(count):
    return upload("Player\n" + "\n".join(f"Player {number}" for number in range(count)))


def rulebook_of(count, first):
    return upload("\n\n".join(f"{first + number}. Tea." for number in range(count)))


def test_two_hundred_players(table):
    assert "at most 200" in table.refusal("Ann", "import", what="roster", file=roster_of(201))
    assert "at most 200 players" in table.refusal("Ann", "import", what="roster", file=roster_of(197))
    table.do("Ann", "import", what="roster", file=roster_of(195))
    table.press("Ann", "Import")
    assert "seat 200" in table.do("Last", "join", claim=NEW_SEAT)
    assert "at most 200 players" in answer(table, "Late", "join", claim=NEW_SEAT)
    assert "at most 200 players" in answer(table, "Ann", "admin.add", member="77 Late", reason="A test")
    table.do("Late", "join", claim="Player 7")
    assert len(table.roster()) == 200


@pytest.mark.sweep
def test_two_thousand_rules(table):
    table.store.observer = None
    table.admin("enact", number=50, text="Coffee.")
    table.apply("repeal rule 50")
    with table.store.write(table.game_id, table.now) as game, game.entry("filling"):
        for number in range(5_000, 6_998 - len(game.law.book())):
            lawmaking.enact(game, "", "Tea.", number=number)
    late = table.propose("Bob", "Cake.")
    table.do("Ann", "import", what="rules", file=rulebook_of(2, 8_000))
    table.press("Ann", "Import")
    assert len(table.book()) == 2_000
    for action, args in [
        ("propose", {"text": "More."}),
        ("admin.enact", {"text": "More."}),
        ("admin.apply", {"effects": "restore rule 50"}),
        ("admin.apply", {"effects": "every day; Ann gains 1 point; end"}),
        ("import", {"what": "rules", "file": rulebook_of(2, 9_000)}),
    ]:
        assert "at most 2,000 rules" in answer(table, "Ann", action, reason="A test", **args)
    table.admin("force", proposal=late, result="pass")
    assert "at most 2,000 rules" in table.story
    assert len(table.book()) == 2_000


def test_fifty_thousand_characters_in_a_rule_or_a_proposal(table):
    most = "Tea, " + "x" * 49_995
    table.admin("enact", number=50, file=upload(most))
    proposal = table.propose("Ann", file=upload(most))
    table.do("Ann", "import", what="rules", file=upload(f"60. {most}\n\n61. Cake."))
    assert table.rule(50) == most
    for action, args in [
        ("propose", {"file": upload(most + "x")}),
        ("propose", {"rule": 50, "find": "Tea", "replace": "Cake"}),
        ("revise", {"proposal": proposal, "find": "Tea", "replace": "Cake"}),
        ("admin.enact", {"file": upload(most + "x")}),
        ("admin.enact", {"text": most + "x"}),
        ("admin.edit", {"rule": 50, "find": "Tea", "replace": "Cake"}),
        ("import", {"what": "rules", "file": upload(f"60. {most}x\n\n61. Cake.")}),
    ]:
        refusal = answer(table, "Ann", action, reason="A test", **args)
        assert "50,000" in refusal
        assert "50,001" in refusal


def test_twenty_thousand_characters_of_effects(table):
    most = f'announce "{"x" * 19_989}"'
    table.apply(most)
    table.propose("Ann", effects=most)
    for action in ("propose", "admin.apply", "admin.attach", "admin.edit"):
        refusal = answer(table, "Ann", action, rule=5, text="Tea.", reason="A test", effects=f"{most};")
        assert "effects can have at most 20,000 characters; this has 20,001" in refusal.lower().replace("`", "")


async def test_two_million_bytes_in_an_import_and_a_larger_file_is_not_fetched(server, monkeypatch):
    await server.begin("blank", [server.ann])
    most = b"101. Tea.\n\n102. Cake.".ljust(2_000_000)
    assert "2 rules" in (await server.ann("admin import", what="rules", file=("a.txt", most))).text
    monkeypatch.delattr("discord.Attachment.read")
    by_command = await server.ann("admin import", what="rules", file=("a.txt", most + b" "))
    by_form = await server.ann.submit(await server.ann("admin import", what="roster"), file=("a.txt", most + b" "))
    assert by_command.text == by_form.text == "“a.txt” has 2,000,001 bytes; the limit is 2,000,000."


def test_five_hundred_squares(new_table):
    table = new_table("nomopoly", ["Ann"], start=False)
    table.store.observer = None
    assert "500" in answer(table, "Ann", "setup.setting", setting="boards.squares", value=501)
    table.do("Ann", "setup.setting", setting="aliens.most", value=500)
    table.do("Ann", "start")
    assert "at most 500 squares" in answer(table, "Ann", "admin.apply", effects="add 465 squares", reason="A test")
    table.apply("add 464 squares")
    assert "at most 500 squares" in answer(table, "Ann", "admin.apply", effects="add a square", reason="A test")


@pytest.mark.sweep
def test_a_full_roster_can_start_a_board_game(new_table):
    table = new_table("everything", ["Ann"], start=False)
    table.store.observer = None
    for number in range(199):
        table.do(f"Player {number}", "join")
    table.do("Ann", "start")
    assert "You are on #" in table.do("Player 198", "here")


def test_twenty_thousand_steps(table):
    def loops(rounds):
        return f"for each a in numbers(1, {rounds}); for each b in numbers(1, 100); Ann gains 1 point; end; end"

    table.apply(loops(10))
    assert table.has("Ann", "points") == 1_000
    table.apply(f'action "Toil"; when taken; {loops(100)}; end; end')
    for action, args in [("admin.apply", {"effects": loops(100)}), ("do", {"action": "Toil"})]:
        assert "more than 20,000 steps" in answer(table, "Ann", action, reason="A test", **args)
    assert table.has("Ann", "points") == 1_000
    with table.store.write(table.game_id, table.now) as game, game.entry("counting"):
        game.hooks.step(20_000)
        with pytest.raises(OutOfSteps):
            game.hooks.step(1)


def test_definitions_in_a_game(table, monkeypatch):
    monkeypatch.setattr("bot.effects.run.admission.MOST_IN_A_GAME", 3)
    table.apply("the game's a is 1; the game's b is 2")
    table.apply("the game's c is 3")
    for action in ("propose", "admin.apply"):
        assert "3 in a game" in answer(table, "Ann", action, text="Tea.", effects="the game's d is 4", reason="A test")


def test_kinds_of_quantity_and_item(table, monkeypatch):
    monkeypatch.setattr("cogs.core.holdings.defining.MAX_THINGS", 2)
    table.do("Ann", "import", what="roster", file=upload("Player,Karma\nAnn,1"))
    table.press("Ann", "Import")
    assert "at most 2 kinds" in answer(table, "Ann", "import", what="roster", file=upload("Player,Luck\nAnn,1"))
    assert "at most 2 kinds" in answer(table, "Ann", "admin.apply", effects='item "Spoon"; end', reason="A test")


def test_open_proposals(table, monkeypatch):
    monkeypatch.setattr("cogs.core.ballots.proposing.MOST_OPEN", 2)
    table.propose("Ann")
    table.propose("Bob")
    assert "at most 2 proposals open" in answer(table, "Cleo", "propose", text="Tea.")


def test_sixty_runs_an_hour_of_one_rules_timers(table):
    table.apply("; ".join(["after 1 hour; Ann gains 1 point; end"] * 61))
    table.wait(hours=1)
    assert table.has("Ann", "points") == 60
    assert "at most 60 times an hour" in table.story


def test_past_an_hours_posts_timers_still_run_and_speak_in_the_log(table, monkeypatch):
    def posted():
        with Session(table.store.reader) as session:
            return "\n".join(each.get("text", "") for each in session.scalars(select(OutboxItem.payload)))

    monkeypatch.setattr(post_limit, "MOST_AN_HOUR", 3)
    table.apply("every 10 minutes; Ann gains 1 point; end")
    before, logged = posted().count("gains 1 point"), table.story.count("gains 1 point")
    table.wait(minutes=50)
    assert table.has("Ann", "points") == 5
    assert (posted().count("gains 1 point") - before, table.story.count("gains 1 point") - logged) == (3, 5)
    assert posted().count("at most 3 times an hour") == 1
    table.wait(minutes=10)
    assert posted().count("gains 1 point") - before == 4


def test_virtual_players_take_no_persons_place(new_table, monkeypatch):
    monkeypatch.setattr("cogs.core.roster.rules.MAX_PLAYERS", 4)
    assert len(new_table("hats").roster()) == 6
