"""A dispute goes to whoever the rules say, who can be late, recused or overruled."""

import re
from contextlib import closing
from pathlib import Path

import pytest

from bot.engine.library import discover
from bot.offline.simulation import Simulation
from bot.service.game_service import GameService
from bot.service.store import Store
from bot.storage import database
from models import Judgment, Prompt, Timer

DOC = (Path(__file__).parents[3] / "docs/judging.md").read_text(encoding="utf-8")
MANUAL, DECREE = re.findall(r"```effects\n(.*?)```", DOC, re.S)
VERDICTS = 'the verdicts are list("TRUE", "FALSE", "DISMISS")\n'


def raise_one(table, effects, by="Bob"):
    table.apply(effects)
    table.do(by, "dispute", text="Is tea a meal?", rules="3")


def judge_of(table, number=1):
    return table.ask(f"dispute {number}'s judge").name


def test_the_manuals_procedure_runs_from_a_lot_through_an_appeal_to_a_vote(table):
    table.adopt("Judges judge.", effects=MANUAL)
    table.roll(judge=[2])
    table.do("Bob", "dispute", text="Is tea a meal?", rules="3")
    assert "Cleo is to judge dispute 1 (rule 10)" in table.do("Cleo", "todo")
    assert "It awaits a ruling from Cleo" in table.do("Dev", "disputes")
    assert "“TRUE”, “FALSE” or “DISMISS”" in table.refusal("Cleo", "judge", dispute=1, text="It is.")
    assert "no verdict called" in table.refusal("Cleo", "judge", dispute=1, text="It is.", verdict="perhaps")
    table.do("Cleo", "judge", dispute=1, text="It is.", verdict="true")
    assert "stands so far" in table.do("Bob", "overrule", dispute=1)
    assert "overruled" in table.do("Dev", "overrule", dispute=1)
    assert table.questions("Cleo") == []
    table.answer(Ann="FALSE", Bob="FALSE", Dev="TRUE")
    page = table.do("Dev", "rule", number=3)
    assert "Cleo's ruling, since set aside:\n> TRUE: It is.\nA vote ruled" in page
    assert "> FALSE: It had 2 of 3 votes cast." in page
    assert "no longer open" in table.refusal("Bob", "overrule", dispute=1)
    assert table.everyones("points") == [0] * 4
    assert "overrides" in table.do("Dev", "rule", number=8)
    assert "⚠️" not in table.story


def test_a_ruling_is_in_the_others_todo_until_it_is_final_and_then_rules_react(table):
    table.roll(judge=[2])
    raise_one(table, MANUAL)
    table.do("Cleo", "judge", dispute=1, text="It is.", verdict="TRUE")
    table.do("Bob", "overrule", dispute=1)
    assert ["can overrule" in table.do(name, "todo") for name in table.roster()] == [True, False, False, True]
    table.wait(days=3)
    assert "can overrule" not in table.do("Dev", "todo")
    assert table.everyones("points") == [0, 0, 2, 0]


def test_a_lot_never_falls_on_the_caller_or_the_ineligible_and_at_last_an_admin_is_called(table):
    raise_one(table, "disputes are judged by lot among players; a player may judge if player is not Ann")
    sat = []
    for _ in range(2):
        sat.append(judge_of(table))
        table.do(sat[-1], "recuse", dispute=1)
    assert sorted(sat) == ["Cleo", "Dev"]
    assert "Nobody is left to judge dispute 1" in table.story


def test_an_office_judges_unless_it_is_vacant_or_its_holder_is_the_caller(table):
    raise_one(table, 'office "Arbiter"; end; disputes are judged by Arbiter')
    assert "needs an admin" in table.story
    table.apply("Dev becomes Arbiter; disputes are judged by lot among list(Cleo)")
    for name in ("Bob", "Dev"):
        table.do(name, "dispute", text="And now?")
    assert [judge_of(table, 2), judge_of(table, 3)] == ["Dev", "Cleo"]
    assert "is for Dev to judge" in table.refusal("Cleo", "recuse", dispute=2)
    assert "name no verdicts" in table.refusal("Dev", "judge", dispute=2, text="So.", verdict="TRUE")


def test_a_late_judge_is_fined_and_replaced(table):
    table.roll(judge=[2, 2])
    raise_one(table, MANUAL.replace("7 days", "2 days"))
    table.apply("Cleo gains 5 points")
    table.wait(days=2)
    assert (judge_of(table), table.has("Cleo", "points")) == ("Dev", 4)


def test_a_judge_who_leaves_is_replaced_and_is_not_late(table):
    table.roll(judge=[2, 2])
    raise_one(table, MANUAL + 'the default verdict is "DISMISS"')
    table.admin("remove", player="Cleo")
    assert judge_of(table) == "Dev"
    assert "in time" not in table.story


@pytest.mark.parametrize(("default", "verdict"), [("", ""), ('the default verdict is "DISMISS"', "DISMISS")])
def test_a_tied_vote_goes_to_the_default_verdict_or_an_admin(table, default, verdict):
    raise_one(table, f"{VERDICTS}disputes are judged by a vote of players\n{default}")
    assert "for a vote to decide" in table.refusal("Dev", "judge", dispute=1, text="So.")
    table.answer(Ann="TRUE", Bob="FALSE")
    table.do("Cleo", "recuse", dispute=1)
    table.wait(days=3)
    assert table.ask("dispute 1's verdict") == verdict
    assert ("needs an admin" in table.story) == (not verdict)


def test_an_admins_first_ruling_can_be_appealed_where_the_rules_say(table):
    raise_one(
        table,
        VERDICTS + "rulings can be appealed for 1 day; rulings are overruled if count(dispute's objectors) > 0\n"
        "appeals are judged by Dev; when a ruling is overruled; caller gains dispute's appeals points; end",
    )
    assert "“TRUE”" in table.refusal("Ann", "ruling", dispute=1, text="No.")
    table.do("Ann", "ruling", dispute=1, text="No.", verdict="FALSE")
    table.do("Bob", "overrule", dispute=1)
    assert (judge_of(table), table.has("Bob", "points")) == ("Dev", 1)
    table.do("Ann", "ruling", dispute=1, text="Still no.", verdict="FALSE")
    assert table.open_prompts() == []
    assert "no longer open" in table.refusal("Bob", "overrule", dispute=1)


@pytest.mark.parametrize(("default", "verdict"), [("", ""), ('the default verdict is "DISMISS"', "DISMISS")])
def test_an_admin_has_a_judges_deadline(table, default, verdict):
    raise_one(table, f"rulings are due within 2 days\n{default}")
    table.do("Cleo", "dispute", text="Is soup a drink?")
    table.do("Ann", "ruling", dispute=2, text="No.")
    table.wait(hours=47)
    assert table.ask("count(open disputes)") == 1
    table.wait(hours=1)
    assert (table.ask("dispute 1's verdict"), table.ask("dispute 2's verdict")) == (verdict, "")
    assert table.story.count("is overdue") == (not verdict)


def test_a_recused_judge_stays_out_after_an_admins_ruling_is_overruled(table):
    raise_one(table, "disputes are judged by Cleo; rulings can be appealed for 1 day; rulings are overruled if yes")
    table.apply("disputes are judged by lot among list(Dev)")
    table.do("Cleo", "recuse", dispute=1)
    table.do("Ann", "ruling", dispute=1, text="No.")
    table.do("Bob", "overrule", dispute=1)
    assert table.ask("dispute 1's judge is nobody")


def test_disputes_and_appeals_go_on_when_a_new_round_repeals_the_rule_that_they_came_under(table):
    table.apply("change rounds.win to ends the round; change rounds.keeps to nothing")
    raise_one(table, "disputes are judged by Cleo; rulings are due within 7 days; rulings can be appealed for 9 days")
    for question in ("Is soup a drink?", "Is rule 10 fair?"):
        table.do("Bob", "dispute", text=question, rules="10")
    table.do("Cleo", "judge", dispute=3, text="It is.")
    table.apply("Ann wins")
    table.wait(seconds=0)
    assert (table.ask("round"), 10 in table.book()) == (2, False)
    table.do("Cleo", "judge", dispute=1, text="It is.")
    assert "can overrule" in table.do("Dev", "todo")
    table.wait(days=9)
    assert "Nobody is left to judge dispute 2" in table.story
    assert "can overrule" not in table.do("Dev", "todo")
    assert "Dispute 3, on rule 10" in table.do("Dev", "disputes")


def test_rules_assign_and_recuse_judges(table):
    raise_one(
        table,
        "disputes are judged by Cleo; when a dispute is opened; assign dispute to Dev; end\n"
        "when a judge is recused; judge gains 1 point; end",
    )
    assert judge_of(table) == "Dev"
    table.apply("recuse the judge of dispute 1")
    assert table.everyones("points") == [0, 0, 0, 1]
    table.apply("assign dispute 1 to Ann")
    assert "Ann is to judge" in table.do("Ann", "todo")


def test_the_help_lists_the_words_and_a_preview_names_what_it_did_not_try(table):
    shown = [table.do("Bob", "help", topic="words")]
    while "Next" in [button.label for button in table.last[0].buttons]:
        shown.append(table.press("Bob", "Next"))
    for words in ("judged by lot among", "a judge is late", "assign dispute 1", "objectors"):
        assert words in "".join(shown)
    preview = table.do("Bob", "preview", proposal=table.propose("Ann", "Judges judge.", effects=MANUAL))
    assert "judge is late" in preview.lower().partition("not tried")[2]


def test_a_players_action_takes_a_dispute_as_an_input(table):
    raise_one(table, 'action "Claim"; input: matter is a dispute; when taken; assign matter to player; end; end')
    table.do("Dev", "do", action="Claim", details="dispute 1")
    assert judge_of(table) == "Dev"


def test_a_game_can_still_have_its_own_kind_called_dispute(table):
    table.apply('kind "Dispute"; has heat, starting at 3; end; create a Dispute for Bob')
    assert (table.ask("Dispute 1's heat"), table.ask("count(Disputes)")) == (3, 1)
    table.apply('action "Fan"; input: it is a Dispute; when taken; set it\'s heat to 4; end; end')
    table.do("Bob", "do", action="Fan", details="Dispute 1")
    assert table.ask("Dispute 1's heat") == 4


def test_a_classic_case_as_the_release_stored_it_goes_on(new_table):
    table = new_table("classic")
    table.do("Bob", "dispute", text="Is that so?")
    # The release asked the judge with no prompt.
    with table.store.write(table.game_id, table.now) as game, game.entry("test"):
        for prompt in game.state.all(Prompt):
            prompt.open = False
    assert "You are to judge dispute 1" in table.do("Dev", "todo")
    table.do("Dev", "judge", dispute=1, text="It is.")
    (case,) = table.look(lambda game: [each.id for each in game.state.all(Judgment)])
    assert table.look(lambda game: game.state.find(Timer, "turns.appeal", case) is not None)
    assert ["can overrule" in table.do(name, "todo") for name in table.roster()] == [True, True, True, False]
    for name in ("Ann", "Bob", "Cleo"):
        table.do(name, "overrule", dispute=1, judgment=case)
    assert judge_of(table) == "Cleo"


async def test_judges_recuse_rule_and_are_overruled_by_buttons_and_commands(server):
    await server.begin("blank")
    effects = VERDICTS + "disputes are judged by Cleo; disputes are judged by lot among list(Dev)"
    await server.ann.admin("apply", effects=effects.replace("\n", "; ") + "; rulings can be appealed for 1 day")
    for _ in range(2):
        await server.bob("dispute", text="Is tea a meal?")
    await server.cleo.click(server.post("Cleo is to judge dispute 1"), "Recuse")
    await server.cleo("recuse", dispute=2)
    form = await server.dev.click(server.post("Dev is to judge dispute 1"), "Give a ruling")
    await server.dev.submit(form, text="It is.", verdict="TRUE")
    assert "TRUE: It is." in server.said
    assert "also takes" in (await server.bob.click(await server.bob("todo"), "Overrule")).text


@pytest.mark.sweep
def test_random_play_reaches_every_part_of_judging(new_url, monkeypatch):
    for name, weight in {"dispute": 2, "judge": 2, "recuse": 2, "overrule": 2}.items():
        monkeypatch.setattr(discover().actions[name], "weight", weight)
    database.migrate(url := new_url())
    with closing(Store(url, discover(), durable=False)) as store:
        played = Simulation(GameService(store), "blank", seed=1, players=6)
        played.play(1)
        typed = {"effects": MANUAL.replace("7 days", "1 day") + "repeal rule 5", "reason": "A test"}
        assert played.perform(played.people[0], "admin.apply", typed) is None
        actions, timers = {"judge", "recuse", "overrule", "answer"}, {"judges.hearing", "judges.poll", "turns.appeal"}
        # Any new action shifts the random choices, so play goes on until it has reached them all.
        for _ in range(12):
            summary = played.play(10)
            if actions <= set(summary.done) and timers <= set(summary.timers):
                break
    assert actions <= set(summary.done)
    assert timers <= set(summary.timers)


def test_the_manuals_decree_rules_on_a_dispute(table):
    raise_one(table, DECREE)
    table.do("Cleo", "do", action="Decree", details="1")
    assert table.ask("dispute 1's verdict") == "TRUE"
