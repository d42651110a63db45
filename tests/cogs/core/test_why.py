import re

from bot.engine.dice import SECRET
from bot.text.messages import width
from tests.harness.archive import Imported, as_json, public_export
from tests.harness.server import Answer
from tests.harness.table import plain


def test_a_balance_leads_back_through_its_actions_rules_and_dice(hats):
    hats.apply("Bob gains 1 yellow hat")
    number = hats.adopt("Luck.", by="Bob", effects="Bob gains 1d6 quatloos")
    hats.do("Bob", "give", player="Cleo", item="quatloos", amount=1)
    has = hats.has("Bob")

    chain = hats.do("Cleo", "why", player="bob", item="quatloos")

    assert f"Bob has {has} quatloos" in chain
    assert re.findall(r"([+−]\d+) quatloos?, making (\d+)", chain) == [
        ("−1", f"{has}"),
        (f"+{has - 1}", f"{has + 1}"),
        ("+2", "2"),
    ]
    assert "By Bob with `/give`" in chain
    assert "d6 for effects" in chain
    result = hats.press("Cleo", hats.last[0].buttons[1].label)
    for words in (
        "The weekly ballot closes",
        f"Proposal {number} passes",
        "Rule 2, “Quatloos”",
        f"d6 for effects: {has - 4}",
    ):
        assert words in result
    assert "making 2" in hats.press("Cleo", "Bob's quatloos")


def test_hourly_mana_does_not_bury_a_players_other_gains(new_table):
    boards = new_table("nomopoly")
    boards.apply("Bob gains 77 money")
    boards.wait(hours=8)
    assert "+$77" in boards.do("Bob", "why")
    assert boards.do("Bob", "why", item="mana").count("It was not announced") == 5


def test_nor_does_it_in_a_game_that_was_restored_from_a_public_export(new_table, new_url):
    boards = new_table("nomopoly")
    boards.apply("Bob gains 77 money")
    boards.wait(hours=8)
    export = public_export(boards)
    assert {each["action"] for each in as_json(export)["tables"]["journal"] if not each["story"]} <= {"", "timer "}
    assert "+$77" in Imported(new_url(), export, boards.people).do("Bob", "why")


def test_a_proposal_leads_back_to_its_votes_but_not_to_secret_ones(table):
    table.vote(table.propose("Bob"), Cleo="no")
    table.apply("change voting.secret to yes")
    table.vote(table.propose("Bob"), Dev="no")
    assert "Cleo votes No" in table.do("Ann", "why", proposal=1)
    assert "Dev" not in table.do("Ann", "why", proposal=2)
    assert f"no action #{table.last_entry}" in table.refusal("Ann", "why", result=table.last_entry)


def test_secret_dice_silent_rules_and_others_notices_stay_hidden(hats):
    with hats.store.write(hats.game_id, hats.now) as game, game.entry("roll", hats.person("Bob").user_id):
        game.dice.roll(977, f"{SECRET}burrow")
        game.rules_used.add("mascots.grinch")
        game.tell(game.player_of(hats.person("Bob")), "It is under the elm.")
        game.say("Something stirs.")
    entry = hats.last_entry
    hats.do("Bob", "me")
    assert "elm" in hats.do("Bob", "why", result=entry)
    assert not re.search("burrow|977|Grinch|elm", hats.do("Cleo", "why", result=entry))
    hats.admin("end")
    assert "d977 for secret burrow" in hats.do("Cleo", "why", result=entry)


def test_a_long_chain_pages_and_leaves_out_what_was_undone(table):
    for _ in range(8):
        table.apply("Bob gains 1 point")
    table.undo_after(table.last_entry - 1)
    assert re.findall(r"making (\d)", table.do("Bob", "why")) == list("76543")
    assert re.findall(r"making (\d)", table.press("Bob", "Older")) == list("21")
    assert "A rewind has undone it" in table.do("Bob", "why", result=table.last_entry - 1)


def test_a_question_that_makes_no_sense_is_refused_by_name(table):
    assert "one thing at a time" in table.refusal("Bob", "why", result=2, item="points")
    assert "neither a number" in table.refusal("Bob", "why", result="the vote")
    assert "name the `player`" in table.refusal("Zed", "why", item="points")
    assert "tells of no action" in table.refusal("Bob", "why", result=f"https://discord.com/channels/1/2/{'9' * 19}")
    assert "has begun" in table.do("Zed", "why")


def test_any_recent_result_or_balance_of_any_game_can_be_explained(lived_in):
    shown = []
    for number in [entry.number for entry in lived_in.entries() if entry.story][-25:]:
        assert f"Why #{number} happened" in lived_in.do("Ann", "why", result=number)
        shown += lived_in.last
    for name in lived_in.roster():
        lived_in.do("Ann", "why", player=name)
        assert width(lived_in.last[0].text) <= 4_096
        shown += lived_in.last
    purposes = {each[0] for entry in lived_in.entries() for each in entry.detail.get("dice", ())}
    assert not [each for each in purposes if each.startswith(SECRET) and f"for {each}" in plain(shown)]


async def test_on_discord_why_starts_from_a_button_a_list_or_a_post(server):
    ann, bob, cleo, _ = server.four
    await server.begin("blank")
    await ann.admin("apply", effects="Bob gains 1d6 points")
    await cleo("propose", text="There shall be tea.")
    mine = await bob.click(server.status, "Why?")
    (number,) = await bob.options("why", "result", "gains")
    entry = await bob.click(mine, f"#{number}")
    assert "d6 for effects" in entry.text
    assert "Bob has" in (await bob.click(entry, "Bob's points")).text
    assert (await cleo("why", result=server.post("gains").jump_url)).text == entry.text
    pressed = await cleo.member.context_menu(server.channel, "Why?", server.card("Proposal 1"))
    assert "“There shall be tea" in Answer(pressed).text


def test_why_can_be_asked_about_someone_who_has_left(table):
    table.apply("Bob gains 7 points")
    table.do("Bob", "leave")
    assert "Bob" in table.options("Ann", "why", "player")
    for named in ("bob", f"<@{table.person('Bob').user_id}>"):
        assert "+7 points, making 7" in table.do("Ann", "why", player=named, item="points")
