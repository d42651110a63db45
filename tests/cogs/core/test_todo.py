import re

from sqlalchemy import event

from cogs.core.todo import visits
from tests.harness.archive import Imported, as_json, complete_export, public_export


def test_todo_pages_when_much_waits(table):
    for number in range(8):
        table.propose("Bob", f"Rule {number}.")
    assert "To do: 8 things" in table.do("Cleo", "todo")
    assert "Rule 7." in table.press("Cleo", "More")
    table.press("Cleo", "Yes")
    assert "To do: 7 things" in table.do("Cleo", "todo")


def labels(table):
    return [button.label for message in table.last for button in message.buttons]


def test_todo_begins_with_the_new_wording_the_results_and_the_net_gains(table):
    table.adopt("Tea is served at four, in the garden.", title="Tea")
    assert "Rule 10: Tea** is new.\n> Tea is served at four" in (table.do("Dev", "todo") and table.last[0].text)
    table.adopt(kind="amend", rule=10, find="four", replace="five")
    table.adopt(kind="amend", rule=10, find="five", replace="six")
    table.apply("Dev gains 7 points; Dev loses 2 points; Cleo gains 41 points")
    table.propose("Bob", "Cake.")
    table.do("Dev", "todo")
    news, task = table.last
    assert "served at ~~four~~ **six**, in the garden" in news.text
    assert re.findall(r"Proposal (\d) .*: \*\*passed", news.text) == ["3", "2"]
    assert news.text.endswith("+5 points (you have 5)")
    assert task.text.startswith("**To do: 1 thing**")


def test_news_is_shown_once_and_stays_a_button_away(table):
    table.adopt("Tea is served.", title="Tea")
    table.do("Dev", "todo")
    table.adopt(kind="repeal", rule=10, text="It is cold.")
    assert "Rule 10: Tea is no longer in force" in table.do("Dev", "todo")
    table.restart()
    assert table.do("Dev", "todo") == "Nothing waits on you."
    assert "no longer in force" in table.press("Dev", "What changed")
    assert "Tea came and went" in table.press("Dev", "Further back")
    assert "Further back" not in labels(table)


def test_a_newcomer_has_no_news_from_before_they_joined(table):
    table.adopt("Tea is served.")
    still_open = table.propose("Bob", "Cake.", title="Cake")
    table.do("Eve", "join")
    table.wait_for_result(still_open)
    news = table.do("Eve", "todo")
    assert "“Cake”: defeated" in news
    assert "Tea" not in news


def test_a_vote_on_coming_back_does_not_lose_the_news(table):
    table.apply("Dev gains 3 points")
    table.wait(days=40)
    assert "You are inactive" in table.do("Cleo", "todo")
    assert table.do("Cleo", "todo").startswith("💤 You are inactive")
    table.vote(table.propose("Bob"), Dev="yes")
    news = table.do("Dev", "todo")
    assert "+3 points" in news
    assert "inactive" not in news


def test_a_long_absence_is_summed_up_and_its_cost_does_not_grow(table):
    def statements_after(rules):
        for number in range(rules):
            table.do(
                "Ann",
                "admin.force",
                proposal=table.propose("Bob", f"Law {rules}-{number}."),
                result="pass",
                reason="x",
            )
        table.apply("Dev gains 1 point")
        sent = []
        event.listen(table.store.writer, "before_cursor_execute", note := lambda *call: sent.append(call[2]))
        table.do("Dev", "todo")
        event.remove(table.store.writer, "before_cursor_execute", note)
        return len(sent)

    table.do("Dev", "todo")
    statements_after(1)
    assert statements_after(6) == statements_after(12)
    assert len(table.last[0].text) < 700
    assert labels(table)[:2] == ["All 12 rules", "All 12 results"]
    pages = table.press("Dev", "All 12 rules") + table.press("Dev", "Next") + table.press("Dev", "Next")
    assert re.findall(r"> Law 12-(\d+)", pages) == [str(number) for number in range(11, -1, -1)]
    assert labels(table) == ["Previous"]


def test_a_first_look_after_very_long_leaves_the_gains_to_why(table, monkeypatch):
    monkeypatch.setattr(visits, "MOST_ENTRIES", 3)
    table.adopt("Tea is served.", effects="Dev gains 2 points")
    news = table.do("Dev", "todo")
    assert "Tea is served" in news
    assert "`/why` shows your gains" in news


def test_a_new_round_and_a_rewind_are_news(table):
    table.apply("change rounds.win to ends the round")
    table.do("Dev", "todo")
    before = table.last_entry
    table.wait(hours=1)
    table.apply("Bob wins")
    news = table.do("Dev", "todo")
    assert "Round 1 was won by Bob" in news
    assert "A new round has begun: round 2" in news
    table.undo_after(before)
    assert "An admin rewound the game" in table.do("Dev", "todo")


def test_visits_are_in_a_full_export_and_not_in_a_public_one(table, new_url):
    table.apply("Dev gains 3 points")
    table.do("Dev", "todo")
    assert not as_json(public_export(table))["tables"].get("visits")
    copy = Imported(new_url(), complete_export(table), table.people)
    assert "+3 points" not in copy.do("Dev", "todo")
    assert "+3 points" in copy.press("Dev", "What changed")
    copy.store.close()
    assert as_json(complete_export(table))["tables"]["visits"]


def test_an_admin_without_a_seat_is_told_that_nothing_waits(new_table):
    game = new_table("blank", names=("Bob", "Cleo"))
    assert game.do("Ann", "todo") == "Nothing waits on you as an admin."
    assert "You are not a player" in game.do("Eve", "todo")


async def test_the_news_and_its_buttons_work_in_discord(server):
    await server.begin("blank")
    await server.ann.admin("apply", effects="Bob gains 4 points")
    assert "+4 points" in (await server.bob("todo")).text
    assert "+4 points" in (await server.bob.click(await server.bob("todo"), "What changed")).text


def test_asking_whom_to_nudge_suspends_no_rule(table):
    table.apply("forbid when a player votes, if 10 / player's points > 5")
    table.do("Bob", "remind", proposal=table.propose("Bob", "Tea."))
    assert not table.look(lambda game: game.law.numbered(10).suspended)
