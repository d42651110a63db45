"""The bot allows for what Discord and its apps do, where the simulator is kinder."""

import pytest
from sqlalchemy import update

from bot.chat.rendering import parts_of
from bot.text.messages import Message
from cogs.core.ballots.posts import card
from cogs.core.ballots.rules import numbered
from cogs.core.tools.rules import ask
from models import CommandSync
from tests.harness.discord_faults import DiscordFaults
from tests.harness.server import raw_text, text_of

NAG = 'action "Nag"; when taken; for each n in numbers(1, {1}); {0}; end; end; end'


@pytest.fixture
async def server(server):
    await server.begin("blank", [server.ann, server.bob])
    return server


async def test_a_server_with_the_commands_but_no_bot_user_is_refused_with_the_invite_link(server, monkeypatch):
    faults, form = DiscordFaults(server, monkeypatch), await server.bob("propose")
    server.env.backend.emit("GUILD_DELETE", {"id": str(server.guild.id)})
    await server.env.settle()
    answers = [await server.bob("propose", text="Tea."), await server.bob("propose"), await server.ann("game new")]
    answers.append(await server.bob.submit(form, text="There shall be cake."))
    for answer in answers:
        assert "not my bot user" in answer.text
        assert "https://discord.com/oauth2/authorize?client_id=" in answer.text
        assert "scope=bot" in answer.text
    assert "There shall be cake." in answers[-1].text
    assert faults.dms(server.ann) == []
    await faults.bring_the_server_back()
    assert "Proposal 1 is posted" in (await server.bob("propose", text="Tea.")).text


async def test_a_deferred_reply_edits_the_original_response_and_follows_up_with_the_rest(server):
    await server.bob("propose", text="Tea. " * 1_100)
    before = len(server.env.http_requests)
    assert len((await server.bob("proposals", number=1)).messages) > 1
    sent = [each for each in server.env.http_requests[before:] if each.path.startswith("/webhooks")]
    first, *rest = ((each.method, each.path.endswith("@original")) for each in sent)
    assert (first, set(rest)) == (("PATCH", True), {("POST", False)})


@pytest.mark.parametrize(("status", "minutes"), [(403, 0), (500, 15)])
async def test_admins_are_told_once_when_commands_fail_to_sync_until_they_do(server, status, minutes):
    server.env.inject_error("PUT", "*/guilds/*/commands", status=status, message="Trouble", times=None)
    await server.ann.admin("apply", effects="switch on quatloos")
    assert server.said.count("would not update the slash commands") == (minutes == 0)
    await server.wait(minutes=minutes + 2)
    assert server.said.count("would not update the slash commands") == 1
    assert f"{status} Trouble" in (await server.ann("todo")).text
    server.env.backend.faults.clear()
    await server.wait(minutes=10)
    assert "debt pay" in server.bob.member.available_commands(server.channel)
    assert "⚠️" not in (await server.ann("todo")).text


async def test_admins_are_told_once_when_the_global_commands_fail_to_sync_until_they_do(server):
    with server.env.bot.store.writer.begin() as connection:
        connection.execute(update(CommandSync).values(digest="of an older version"))
    server.env.inject_error("PUT", "/applications/*/commands", status=403, message="Trouble", times=None)
    await server.restart()
    await server.wait(minutes=2)
    assert server.said.count("would not update the slash commands") == 1
    assert "403 Trouble" in (await server.ann("todo")).text
    server.env.backend.faults.clear()
    await server.wait(minutes=10)
    assert "⚠️" not in (await server.ann("todo")).text


async def test_forms_with_other_content_have_other_ids_and_the_same_form_keeps_its_own(server):
    forms = [await server.bob("propose", kind="repeal", rule=number) for number in (1, 2, 1)]
    forms += [await server.bob("propose", title=title) for title in ("Tea", "Cake")]
    first, second, again, *others = (each.modal["custom_id"] for each in forms)
    assert first == again
    assert len({first, second, *others}) == 4
    assert "is posted" in (await server.bob.submit(forms[1])).text
    assert "rule 2" in text_of(server.card("Proposal 1")).lower()


async def test_a_pasted_command_may_hold_labels_in_place_of_values(server):
    hall = server.guild.create_text_channel("hall")
    hats = (await server.ann.options("game new", "preset", "hats"))["hats"]
    assert list(await server.ann.options("game new", "preset", hats)) == ["hats"]
    assert "is founded" in (await server.ann("game new", hall, preset=hats)).text
    repeal = (await server.bob.options("propose", "kind"))["repeal"]
    assert (await server.bob("propose", kind=repeal, rule=1)).fields["kind"] == "repeal 1"
    await server.bob("roll", reason="luck " * 30)
    ((number, label),) = (await server.bob.options("why", "result", "luck")).items()
    assert label.endswith("…")
    assert f"Why #{number} happened" in (await server.bob("why", result=label)).text


async def test_a_button_with_more_arguments_than_an_id_holds_works_across_a_restart_for_a_week(server):
    words = "100% | " + "😀" * 93
    for _ in range(21):
        await server.bob("roll", reason=words)
    log = await server.ann("log", player="Bob", search=words[:30], mechanic="desk")
    assert not log.text.count("Nothing matches")
    await server.restart()
    older = await server.ann.click(log, "Older")
    assert "Bob rolls" in older.text
    assert "joins" not in older.text
    await server.wait(days=8)
    await server.ann("log", search=words[:50])
    assert "has expired" in (await server.ann.click(older, "Newest")).text


async def test_a_posts_long_button_works_for_good(server):
    bot, question = server.bots[-1], "1" + " + 1" * 50
    with bot.store.write(1, server.env.now()) as game:
        game.post(Message("A sum", buttons=(ask.button("Add", question=question),)))
    bot.dispatcher.wake()
    await server.wait(days=8)
    await server.ann("ask", question=question)
    assert (await server.bob.click(server.post("A sum"), "Add")).text.endswith("= 51")


async def test_a_text_with_more_formatting_than_the_apps_draw_is_split_but_a_card_stays_whole(server):
    await server.bob("propose", title="Loud", text="**a** 😀 " * 150)
    card = server.card("Proposal 1")
    assert "Voting ends" in text_of(card)
    assert 50 < raw_text(card).count("**a**") + raw_text(card).count("😀") < 190
    parts = [raw_text(each) for each in (await server.bob.click(card, "Read it all")).messages]
    counts = [each.count("**a**") + each.count("😀") for each in parts]
    assert (sum(counts), max(counts) < 200) == (300, True)


async def test_what_a_loop_tells_someone_is_one_dm(server):
    await server.bob("notify", dms=True)
    await server.ann.admin("apply", effects=NAG.format('tell Bob "Psst {n}"; announce "Round {n}"', 150))
    before = len(server.posts())
    await server.ann("do", action="Nag")
    (dm,) = server.bob.member.user.dm_channel.history()
    assert "Psst 2" in dm.content
    assert dm.content.endswith("`/todo` has the rest.")
    assert len(server.posts()) - before <= 2
    assert "Psst 150" in (await server.bob("todo")).text


async def test_a_loops_questions_after_the_tenth_share_one_post_and_can_all_be_answered(server):
    asking = 'ask Bob "Tea {n}?", within 1 day; option "Yes"; Bob gains 1 point; end; option "No"; end; end'
    await server.ann.admin("apply", effects=NAG.format(asking, 200))
    before = len(server.posts())
    await server.ann("do", action="Nag")
    assert len(server.posts()) - before <= 12
    gathered = server.post("More questions")
    assert "Waiting for Bob to answer 190 questions" in text_of(gathered)
    assert (await server.ann.click(gathered, "Show mine")).text == "No question waits on you."
    mine = await server.bob.click(gathered, "Show mine")
    assert "Answer those to see 196 more" in mine.text
    await server.bob.click(mine, "Yes")
    (label,) = (await server.ann.options("admin settle", "prompt", "Tea 50?")).values()
    await server.ann.admin("settle", prompt=label, answer="Yes")
    assert await server.value("Bob's points") == "2"
    assert "189 questions" in text_of(server.post("More questions"))
    before = len(server.posts())
    await server.wait(days=1, minutes=1)
    assert "Closed" in text_of(server.post("More questions"))
    assert len(server.posts()) - before <= 2


def test_the_status_post_and_a_proposals_stay_one_drawable_message_in_a_crowded_game(new_table):
    names = [f"😀{number}" for number in range(70)]
    table = new_table("blank", ["Ann", *names])
    numbers = [table.propose(name, "**Tea** 😀 " * 200) for name in names[:15]]
    for name in names:
        table.do(name, "vote", proposal=numbers[0], word="yes")

    def cards(game):
        return game.library.cards["status"](game, 0), card(game, numbered(game, numbers[0]).id)

    assert [len(parts_of(each, 1)) for each in table.look(cards)] == [1, 1]
