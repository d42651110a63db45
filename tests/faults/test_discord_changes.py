"""Channels, posts, threads, permissions, players and the bot itself go missing."""

import re

import pytest

from bot.service import backlog
from tests.harness.discord_faults import DiscordFaults
from tests.harness.server import labels_of, text_of

pytestmark = pytest.mark.sweep


@pytest.fixture
async def faults(server, monkeypatch):
    """Ann, the admin, and Bob play a blank game, with proposal 1 open."""
    faults = DiscordFaults(server, monkeypatch)
    await server.begin("blank", [server.ann, server.bob])
    await server.bob("propose", title="Tea", text="There shall be tea.")
    return faults


def rolls(server, channel=None):
    return [int(each) for post in server.posts(channel) for each in re.findall(r"roll(\d+)", text_of(post))]


def close_dms(server):
    server.env.inject_error("POST", "/users/@me/channels", status=403, code=50_007, times=None)


async def test_a_game_outlives_its_channel_and_its_admin_is_told_once(server, faults):
    hall = server.guild.create_text_channel("hall")
    await faults.delete(server.channel)
    await server.bob("roll", hall, reason="roll0")
    await server.restart()
    await server.bob("roll", hall, reason="roll1")
    await server.wait(hours=3)
    (notice,) = faults.notices(hall)
    assert faults.dms(server.ann) == [notice]
    assert "`/game rehome`" in notice
    assert "⚠️" not in (await server.ann("me", hall)).text
    assert notice in (await server.ann("todo", hall)).text
    assert "admin of no game" in (await server.bob("game rehome", hall)).text

    await server.ann("game rehome", hall)
    assert rolls(server, hall) == [0, 1]
    assert "Yes" in (await server.bob.click(server.card("Proposal 1", hall), "Yes")).text
    assert "⚠️" not in (await server.ann("todo", hall)).text
    assert (len(hall.pinned_messages()), len(hall.threads), faults.errors) == (1, 1, {})


async def test_among_several_games_those_that_lost_their_channels_can_each_be_moved(server, faults):
    second, third, hall, annex = map(server.guild.create_text_channel, ("second", "third", "hall", "annex"))
    await server.ann("game new", second, name="Second")
    await server.ann("game new", third, name="Third")
    close_dms(server)
    await faults.delete(second)
    assert ["Second" in each for each in faults.notices(server.channel, third)] == [True]
    await faults.delete(server.channel)
    assert ["Nomic" in each for each in faults.notices(third)] == [True]
    assert "Say which `game`" in (await server.ann("game rehome", hall)).text
    assert "already has a game" in (await server.ann("game rehome", third, game="second")).text
    assert len(await server.ann.member.autocomplete(hall, "game rehome", "game", "")) == 3
    await server.ann("game rehome", annex, game="second")
    await server.ann("game rehome", hall)
    assert server.card("Proposal 1", hall)
    assert server.card("Second", annex)


async def test_proposals_whose_channel_is_deleted_return_to_the_games(server, faults):
    docket = server.guild.create_text_channel("docket")
    await server.card("Proposal 1").delete()
    await server.ann.admin("move", proposals=docket)
    await faults.delete(docket)
    await server.bob.click(server.card("Proposal 1"), "Yes")
    assert "Yes (1): Bob" in text_of(server.card("Proposal 1"))
    (notice,) = faults.notices(server.channel)
    assert f"<@{server.ann.id}>" in notice
    assert "`/admin move proposals:`" in notice
    await server.ann.admin("move", proposals=server.channel)
    assert "⚠️" not in (await server.ann("todo")).text
    assert server.said.count("There shall be tea.") == 1


async def test_deleted_posts_and_threads_come_back_and_a_locked_thread_hinders_nothing(server, faults):
    await server.card("Proposal 1").delete()
    await server.status.delete()
    await server.wait(minutes=10)
    await server.bob("roll")
    assert "Under way" in text_of(server.status)
    await server.card("Proposal 1").delete()
    await server.bob("game status")
    post = server.card("Proposal 1")
    await faults.delete(next(each for each in server.channel.threads if each.id == post.id))
    assert post.id in [each.id for each in server.channel.threads]

    faults.backend.edit_channel(post.id, {}, thread_metadata={"archived": True, "locked": True})
    await server.bob.click(post, "Yes")
    await server.ann.click(post, "Yes")
    await server.wait(hours=72)
    assert "Passed" in text_of(server.card("Proposal 1"))
    assert (server.said.count("Proposal 1 passes"), faults.notices(server.channel)) == (1, [])


async def test_without_view_or_send_posts_are_held_and_the_next_reply_tells_an_admin_with_closed_dms(server, faults):
    close_dms(server)
    for number, (permission, name) in enumerate(
        {"view_channel": "View Channel", "send_messages": "Send Messages"}.items()
    ):
        await faults.deny(permission)
        assert "⚠️" not in (await server.bob("roll", reason=f"roll{number}")).text
        await server.restart()
        await server.wait(hours=2)
        assert f"needs {name} in <#{server.channel.id}>" in (await server.ann("me")).text
        await server.restart()
        assert "⚠️" not in (await server.ann("me")).text
        assert number not in rolls(server)
        await faults.deny()
        assert number in rolls(server)
        assert "⚠️" not in (await server.ann("todo")).text
    # One for each DM that was tried.
    assert (rolls(server), faults.errors) == ([0, 1], {403: 2})


async def test_without_any_of_the_other_six_permissions_the_game_goes_on_and_makes_up_for_it_later(server, faults):
    lesser = (
        "embed_links",
        "attach_files",
        "read_message_history",
        "create_public_threads",
        "send_messages_in_threads",
        "pin_messages",
    )
    for number, permission in enumerate(lesser, 2):
        await server.status.delete()
        await faults.deny(permission)
        await server.bob("propose", title="Long", text="Many words. " * 400)
        post = server.post("Many words.")
        assert f"Proposal {number}" in text_of(post)
        await server.bob.click(post, "Yes")
        assert "Yes (1): Bob" in text_of(server.post("Many words."))
        notices = faults.notices(server.channel)
        assert len(notices) == number - 1
        assert permission.replace("_", " ") in notices[-1].lower()
        await faults.deny()
        assert server.card(f"Proposal {number}").attachments
        assert (len(server.channel.threads), labels_of(server.status)[0]) == (number, "To do")
    assert "⚠️" not in (await server.ann("todo")).text
    assert faults.errors[403] == 0


async def test_a_refusal_that_no_permission_explains_is_told_once_and_tried_ever_more_seldom(server, faults):
    faults.refuse_posts(403, 50_013, "Missing Permissions")
    for number in range(3):
        await server.bob("roll", reason=f"roll{number}")
    await server.restart()
    await server.wait(hours=12)
    (notice,) = faults.notices(server.channel)
    assert "403 Missing Permissions" in notice
    assert faults.errors[403] == 19
    faults.clear()
    await server.bob("me")
    assert rolls(server) == [0, 1, 2]
    assert "⚠️" not in (await server.ann("todo")).text


async def test_a_long_backlog_comes_as_one_file_and_the_latest_posts(server, faults, monkeypatch):
    monkeypatch.setattr(backlog, "MOST_HELD", 5)
    monkeypatch.setattr(backlog, "LATEST_KEPT", 2)
    await faults.deny("send_messages")
    await server.bob("propose", title="Cake", text="There shall be cake.")
    await server.wait(minutes=11)
    for number in range(12):
        await server.bob("roll", reason=f"roll{number}")
    await faults.deny()
    (file,) = server.post("could not be delivered").attachments
    folded = [int(each) for each in re.findall(r"roll(\d+)", (await file.read()).decode())]
    assert folded + rolls(server) == list(range(12))
    assert len(rolls(server)) < 5
    assert server.said.count("There shall be cake.") == 1


async def test_a_player_who_leaves_the_server_keeps_their_seat_and_the_admin_is_told_once(server, faults):
    await server.bob("notify", dms=True, proposals=True)
    await server.cleo("join")
    server.guild.remove_member(server.bob.member)
    for _ in range(2):
        await server.ann.admin("act", player=f"<@{server.bob.id}>", action="vote", details="1, yes")
        await server.restart()
    await server.cleo("propose", text="There shall be cake.")
    (notice,) = faults.notices(server.channel)
    assert "Bob has left the server" in notice
    assert "Yes (1): Bob" in text_of(server.card("Proposal 1"))
    await server.ann.admin("add", member=server.dev.member, seat="Bob")
    assert "Seat 2" in (await server.dev("me")).text
    assert "⚠️" not in (await server.ann("todo")).text


async def test_when_the_only_admin_has_left_the_servers_owner_is_told(server, faults):
    server.guild.remove_member(server.ann.member)
    await faults.deny("pin_messages")
    (notice,) = faults.notices(server.channel)
    assert re.findall(r"<@(\d+)>", notice) == [str(server.guild.owner.id)]
    successor = server.person("Eve", roles=[server.managers])
    await successor.admin("remove", player="Ann")
    assert "Ann leaves the game" in server.said


async def test_a_game_stands_still_while_the_bot_is_out_of_its_server_and_carries_on_when_it_is_back(server, faults):
    await server.ann.admin("apply", effects="switch on quatloos")
    faults.refuse_posts(500)
    await server.bob("roll", reason="roll0")
    faults.clear()
    await faults.remove_the_bot()
    await faults.restart_outside()
    await server.wait(days=10)
    # No DM is tried, since Discord refuses one to someone who shares no server with the bot.
    assert faults.errors[403] == 0
    await faults.invite_the_bot()
    assert rolls(server) == [0]
    assert server.said.count("The bot is back, after 10 days") == 1
    assert "debt pay" in server.bob.member.available_commands(server.channel)
    assert "⚠️" not in (await server.ann("todo")).text
    for person in (server.ann, server.bob):
        await person.click(server.card("Proposal 1"), "Yes")
    await server.wait(hours=73)
    assert server.post("Proposal 1 passes")


async def test_a_removal_while_the_bot_was_down_is_noticed_and_an_admins_pause_is_not_undone(server, faults):
    await faults.restart_outside()
    await server.wait(minutes=11)
    await faults.restart_outside()
    await server.wait(days=4)
    await server.restart()
    assert server.said.count("The bot is back") == 1
    assert "Voting ends" in text_of(server.card("Proposal 1"))
    await server.ann.admin("pause")
    await faults.remove_the_bot()
    await faults.invite_the_bot()
    assert "Paused" in text_of(server.status)


async def test_no_vote_closes_while_discord_has_the_server_offline(server, faults):
    await faults.deny("pin_messages")
    await server.wait(hours=71, minutes=55)
    await faults.take_the_server_offline()
    await server.wait(days=3)
    await faults.bring_the_server_back()
    await server.wait(minutes=4)
    assert server.said.count("Discord had this server offline for 3 days. The game was paused") == 1
    assert server.said.count("⚠️") == 1
    assert "is defeated" not in server.said
    await server.wait(minutes=2)
    assert "Proposal 1 is defeated" in server.said


@pytest.mark.parametrize("down", [0, 60])
async def test_a_restart_just_after_the_server_goes_offline_lets_no_deadline_run(server, faults, down):
    await server.wait(hours=71, minutes=57)
    await faults.take_the_server_offline()
    await server.wait(minutes=5)
    await faults.restart_while_offline(minutes=down)
    await server.wait(hours=3)
    await faults.bring_the_server_back()
    await server.wait(minutes=2)
    assert "Discord had this server offline" in server.said
    assert "is defeated" not in server.said
    await server.wait(minutes=2)
    assert "Proposal 1 is defeated" in server.said


async def test_a_server_that_went_offline_while_the_bot_was_down_lets_no_deadline_run(server, faults):
    await server.wait(hours=71, minutes=57)
    await faults.restart_while_offline()
    await server.wait(hours=3)
    await faults.bring_the_server_back()
    assert "is defeated" not in server.said
    await server.wait(minutes=4)
    assert "Proposal 1 is defeated" in server.said


async def test_a_server_that_is_offline_for_a_moment_is_not_paused(server, faults):
    await server.wait(hours=71, minutes=55)
    await faults.take_the_server_offline()
    await server.wait(minutes=9)
    await faults.bring_the_server_back()
    assert "Proposal 1 is defeated" in server.said
    assert "offline" not in (await server.ann("log")).text
