"""The bot allows for what Discord and its apps do, where the simulator is kinder."""

import pytest

from tests.harness.discord_faults import DiscordFaults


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
