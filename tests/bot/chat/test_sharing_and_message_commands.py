"""Share posts a private answer, and Propose this turns a message into a draft."""

import io

import pytest
from PIL import Image

from tests.harness.discord_faults import DiscordFaults
from tests.harness.server import Answer, labels_of, text_of


@pytest.fixture
async def server(server):
    await server.begin("blank", [server.ann, server.bob])
    return server


async def propose_this(person, message):
    return Answer(await person.member.context_menu(person.server.channel, "Propose this", message))


async def test_a_rule_a_balance_and_a_why_are_posted_with_who_shared_them_and_stay_out_of_the_log(server):
    await server.ann.admin("apply", effects="Bob gains 7 points")
    log, pinged = (await server.bob("log")).text, server.pinged()
    for command, options, words in [
        ("rule", {"number": 1}, "Rule 1"),
        ("me", {}, "7 points"),
        ("why", {"item": "points"}, "Bob has 7 points"),
        ("ask", {"question": "Bob's points * 2"}, "= 14"),
    ]:
        answer = await server.bob.click(await server.bob(command, **options), "Share")
        assert answer.text.startswith(f"Shared in <#{server.channel.id}>")
        assert ("differs from what you saw" in answer.text) == (command == "me")
        post = server.posts()[-1]
        assert "Bob shares this:" in text_of(post)
        assert words in text_of(post)
        assert labels_of(post) == []
    assert ((await server.bob("log")).text, server.pinged()) == (log, pinged)


async def test_an_answer_is_shared_among_the_proposals_if_it_was_read_there(server):
    docket = server.guild.create_text_channel("docket")
    await server.ann.admin("move", proposals=docket)
    await server.bob.click(await server.bob("rule", docket, number=1), "Share")
    assert server.post("Bob shares this", docket)
    assert "shares this" not in server.said


async def test_someone_who_shares_an_answer_that_has_changed_is_told_so(server):
    answer = await server.bob("ask", question="Bob's points")
    await server.ann.admin("apply", effects="Bob gains 7 points")
    assert "differs from what you saw" in (await server.bob.click(answer, "Share")).text
    assert "= 7" in text_of(server.posts()[-1])


async def test_an_onlooker_cannot_share_and_a_long_answer_is_one_post(server):
    await server.bob("propose", text="Tea. " * 1_100)
    assert "Only a player or an admin" in (await server.cleo.click(await server.cleo("roster"), "Share")).text
    before = len(server.posts())
    await server.bob.click(await server.bob("proposals", number=1), "Share")
    (post,) = server.posts()[before:]
    assert "too long to share" in text_of(post)


async def test_a_share_waits_out_a_missing_permission_and_a_restart(server, monkeypatch):
    faults, rule = DiscordFaults(server, monkeypatch), await server.bob("rule", number=1)
    await faults.deny("send_messages")
    await server.bob.click(rule, "Share")
    await server.restart()
    assert "shares this" not in server.said
    await faults.deny("embed_links")
    assert server.said.count("Bob shares this") == 1


async def test_propose_this_makes_a_draft_of_anyones_message_which_outlasts_it_and_a_restart(server):
    assert not server.env.bot.intents.message_content
    typed = await server.cleo.member.send(server.channel, f"Tea is at four.\n<@{server.dev.id}> pours.")
    draft = await propose_this(server.bob, typed)
    assert "is now your draft. Nothing is posted yet.\n> Tea is at four.\n> @Dev pours." in draft.text
    await server.cleo.member.delete(typed)
    await server.restart()
    assert "unposted draft" in (await server.bob("todo")).text
    assert (await server.bob.click(draft, "Edit first")).fields["text"].startswith("Tea is at four.\n")
    assert "Proposal 1 is posted" in (await server.bob.click(draft, "Propose it")).text
    assert "Tea is at four." in text_of(server.card("Proposal 1"))


async def test_propose_this_reads_instructions_and_takes_a_picture_or_a_long_messages_file(server):
    send, drawing = server.bob.member.send, io.BytesIO()
    draft = await propose_this(server.bob, await send(server.channel, "Repeal rule 2."))
    assert "Propose these changes" in labels_of((await server.bob.click(draft, "Propose it")).messages[-1])
    Image.new("RGB", (4, 4)).save(drawing, "PNG")
    flag = await send(server.channel, "This is our flag.", attachments=[("flag.png", drawing.getvalue())])
    assert "with its picture" in (await propose_this(server.bob, flag)).text
    long = await send(server.channel, attachments=[("message.txt", b"Cake. " * 2_000)])
    assert "> Cake. Cake." in (await propose_this(server.bob, long)).text


async def test_propose_this_refuses_an_onlooker_and_a_message_with_no_text(server):
    typed = await server.cleo.member.send(server.channel, "Tea.")
    assert "not a player" in (await propose_this(server.cleo, typed)).text
    assert "no text to propose" in (await propose_this(server.bob, server.status)).text
    assert "unposted draft" not in (await server.bob("todo")).text
