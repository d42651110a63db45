"""Each part of `/game furnish` works, and again without its permission, with its place deleted, or over a restart."""

import re
import time

import discord
import pytest
from simcord.builders import ChannelHandle

from bot.archive import exports, restoring
from bot.service import outbox
from tests.harness.bursts import unsettled
from tests.harness.discord_faults import DiscordFaults
from tests.harness.server import labels_of, raw_text, text_of

TEAMS = 'team "Red"; end; team "Blue"; end; Ann joins Red; Bob joins Red; Cleo joins Blue'
sweep = pytest.mark.sweep


class Furnished(DiscordFaults):
    """This looks at the server as its members would."""

    @property
    def guild(self):
        return self.backend.guilds[self.server.guild.id]

    def channels(self, name):
        return [each for each in self.env.bot.get_guild(self.guild.id).channels if each.name == name]

    def channel(self, name):
        (found,) = self.channels(name)
        return found

    def messages(self, place):
        stored = sorted(self.backend.messages[place.id].items())
        return [each for _, each in stored if each.type == 0 and not each.flags & discord.MessageFlags.ephemeral.flag]

    def texts(self, place):
        place = self.channel(place) if isinstance(place, str) else place
        return [each.content or each.embeds[0]["description"] for each in self.messages(place)]

    def role(self, name):
        (found,) = (each for each in self.guild.roles.values() if each.name.startswith(f"{name} ("))
        return found

    def holders(self, role):
        role = self.role(role) if isinstance(role, str) else role
        return [one for one in self.server.four if role.id in self.guild.members[one.id].role_ids]

    def readers(self, name):
        def sees(person):
            granted = self.backend.compute_permissions(self.guild.id, person.id, self.channel(name).id)
            return discord.Permissions(granted).view_channel

        return list(filter(sees, self.server.four))

    def threads(self, parent):
        return [each for each in self.backend.channels.values() if each.parent_id == parent.id and each.is_thread]

    def handle(self, place):
        """Return a channel or thread as the simulator's members take it."""
        return ChannelHandle(self.env, self.server.guild, self.backend.channels[place.id])

    def tags(self, thread):
        tags = self.backend.channels[thread.parent_id].available_tags
        return [each["name"] for each in tags if int(each["id"]) in thread.applied_tags]

    async def permit(self, **permissions):
        """Change what the bot's own role may do."""
        (role_id,) = self.guild.members[self.backend.bot_user.id].role_ids
        granted = discord.Permissions(self.guild.roles[role_id].permissions)
        granted.update(**permissions)
        await self.edit_role(role_id, permissions=granted.value)

    async def edit_role(self, role_id, **changes):
        self.backend.edit_role(self.guild.id, role_id, changes)
        await self.env.settle()

    async def restart_during(self, pattern, command, /, **options):
        """Type a command, let Discord carry out the first request that matches, and restart before it answers."""
        self.hang(pattern, arrives=True)
        await self.server.ann(command, **options)
        assert not self._silences
        await self.server.outage(minutes=6)

    def book(self):
        """Return the headings in the rules channel, having checked that the contents list them and lead to them."""
        channel = self.channel("nomic-rules")
        posts = {each.id: each.embeds[0]["description"] for each in self.messages(channel)}
        headings = [(found, at) for at, text in posts.items() for found in re.findall(r"(?m)^\*\*Rule ([\d.]+)", text)]
        links = re.findall(rf"\[Rule ([\d.]+)\]\({channel.jump_url}/(\d+)\)", "\n".join(posts.values()))
        assert [(number, int(at)) for number, at in links] == headings
        assert list(posts.values())[-1].endswith(f"[Go to the contents]({channel.jump_url}/{min(posts)})")
        return [number for number, _ in headings]

    def writes(self, channel):
        return sum(self.count(method, f"/channels/{channel.id}/messages*") for method in ("POST", "PATCH", "DELETE"))


@pytest.fixture
async def club(server, monkeypatch):
    club = Furnished(server, monkeypatch)
    await server.begin("blank")
    return club


NINE = [str(number) for number in range(1, 10)]


async def test_one_button_furnishes_everything_and_a_restart_makes_nothing_again(server, club):
    assert "Only an admin" in (await server.bob("game furnish")).text
    page = await server.ann("game furnish")
    assert "Needs Manage Channels and Manage Roles." in page.text
    await server.ann.member.click(page.messages[0], label="Turn everything on")
    assert club.book() == NINE
    assert club.holders("Player") == server.four
    page = await server.ann("game furnish")
    assert club.channel("nomic-proposals").mention in page.text
    assert "Turn off roles" in labels_of(page.messages[0])
    before = len(server.env.http_requests)
    await server.restart()
    assert {each.method for each in server.env.http_requests[before:] if "/commands" not in each.path} == {"GET"}
    assert not club.notices(server.channel)


async def test_the_rules_channel_follows_the_book_and_outlasts_deletions_and_a_rewind(server, club):
    await server.ann("game furnish", part="rules")
    await server.ann.admin("enact", title="Tea", text="There shall be **tea**.")
    assert club.book() == [*NINE, "10"]
    assert "**Rule 10: Tea**\n> There shall be **tea**." in club.texts("nomic-rules")[-1]
    channel = club.channel("nomic-rules")
    assert not channel.permissions_for(channel.guild.default_role).send_messages
    club.backend.delete_message(channel.id, club.messages(channel)[1].id)
    await server.env.settle()
    assert club.book() == [*NINE, "10"]
    await club.delete(channel)
    assert club.book() == [*NINE, "10"]
    with server.env.bot.store.read(1, server.env.now()) as game:
        entry = game.record.last_entry
    await server.ann.admin("apply", effects="repeal rule 7")
    assert "7" not in club.book()
    await server.ann.submit(
        await server.ann.click(await server.ann("admin rewind", to=str(entry)), "Rewind"), reason="Oops"
    )
    assert club.book() == [*NINE, "10"]


@sweep
async def test_a_change_to_a_book_of_150_takes_two_requests_at_most(server, club):
    wording = "A player who holds the teapot shall pour for each other player before the turn ends. "
    book = "\n\n".join(f"{100 + 2 * n}. {wording * (1 + n % 5)}" for n in range(141))
    preview = await server.ann("admin import", what="rules", file=("rules.txt", book.encode()))
    accept = labels_of(preview.messages[-1])[0]
    if (form := await server.ann.click(preview, accept)).modal:
        await server.ann.submit(form, reason="Ours")
    await server.ann("game furnish", part="rules")
    channel, counts = club.channel("nomic-rules"), []
    assert len(club.book()) == 150
    for effects in (
        'replace "turn" with "whole week" everywhere in rule 200',
        f'enact "{wording * 3}" titled "Cake" as rule 241 after rule 240',
        "repeal rule 300",
        f'enact "{wording * 3}" titled "Pie" as rule 999',
    ):
        before = club.writes(channel)
        await server.ann.admin("apply", effects=effects)
        counts.append(club.writes(channel) - before)
    assert counts == [1, 2, 2, 2]
    numbers = club.book()
    assert numbers[numbers.index("240") + 1] == "241"
    assert "300" not in numbers


async def test_a_book_that_hangs_delays_no_other_post(server, club):
    club.hang("POST /channels/*/messages *The rules of*")
    await server.ann("game furnish", part="rules")
    await server.bob("propose", title="Tea", text="There shall be tea.")
    assert server.card("Proposal 1")
    await server.wait(minutes=3)
    assert club.book() == NINE


@pytest.mark.parametrize(
    ("part", "permission", "name"),
    [
        ("rules", "manage_channels", "Manage Channels"),
        pytest.param("forum", "manage_channels", "Manage Channels", marks=sweep),
        pytest.param("roles", "manage_roles", "Manage Roles", marks=sweep),
        pytest.param("teams", "manage_roles", "Manage Roles", marks=sweep),
        pytest.param("channels", "manage_channels", "Manage Channels", marks=sweep),
    ],
)
async def test_a_missing_permission_is_named_once_and_the_game_carries_on(server, club, part, permission, name):
    await club.permit(**{permission: False})
    await server.ann("game furnish", part=part)
    await server.ann.admin("apply", effects=f'{TEAMS}; tell Red "At {{2 * 2}}"; post "Hear {{2 * 2}}" in #news')
    assert "📬 To Red, from the game:\n> At 4" in (await server.bob("propose", title="Tea", text="Tea for all.")).text
    assert server.card("Proposal 1")
    assert "Hear 4" in server.said
    assert "At 4" not in server.said
    (notice,) = club.notices(server.channel)
    assert f"needs {name}" in notice
    assert getattr(discord.Permissions(int(re.search(r"permissions=(\d+)", notice)[1])), permission)
    assert not club.errors
    before = len(club.guild.channel_ids) + len(club.guild.roles)
    await club.permit(**{permission: True})
    assert len(club.guild.channel_ids) + len(club.guild.roles) > before
    assert "⚠️" not in (await server.ann("game furnish")).text


@sweep
@pytest.mark.parametrize(
    "request_",
    [
        "POST /guilds/*/channels *rules*",
        'POST /guilds/*/channels *"nomic-proposals"*',
        "POST /guilds/*/channels *red*",
        "POST /channels/*/messages *Rule 5:*",
        "POST /guilds/*/roles *",
        "PUT /guilds/*/members/*/roles/*",
        "PUT /channels/*/permissions/*",
    ],
)
async def test_a_restart_halfway_loses_nothing_and_makes_nothing_twice(server, club, request_):
    await server.ann.admin("apply", effects=TEAMS)
    await club.restart_during(request_, "game furnish", part="everything")
    assert club.book() == [*NINE, "10"]
    assert len(club.channel("nomic-proposals").available_tags) == 6
    assert club.holders("Player") == server.four
    assert club.readers("nomic-red") == club.holders("Red") == [server.ann, server.bob]


async def test_roles_follow_players_offices_and_teams(server, club):
    ann, bob, cleo, dev = server.four
    await ann("game furnish", part="roles")
    await ann.admin("apply", effects=f'{TEAMS}; office "Speaker"; end; Bob becomes Speaker; set Dev\'s inactive to yes')
    assert [club.holders(name) for name in ("Speaker", "Inactive", "Blue")] == [[bob], [dev], [cleo]]
    assert club.role("Speaker").permissions == 0
    assert [club.role(name).mentionable for name in ("Blue", "Speaker", "Player")] == [True, False, False]
    await ann.admin("remove", player="Bob")
    assert [club.holders(name) for name in ("Speaker", "Player", "Red")] == [[], [ann, cleo, dev], [ann]]
    club.backend.delete_role(club.guild.id, club.role("Player").id)
    await server.env.settle()
    assert club.holders("Player") == [ann, cleo, dev]
    await ann("game furnish", part="roles", on=False)
    assert not [each for each in club.guild.roles.values() if "(" in each.name]
    assert club.holders(server.managers) == [ann]


@sweep
async def test_a_role_granted_just_before_a_restart_is_taken_from_someone_who_then_leaves(server, club):
    club.hang("PUT /guilds/*/members/*/roles/*", arrives=True)
    await server.ann("game furnish", part="roles")
    assert club.holders("Player") == [server.ann]
    await server.ann.admin("remove", player="Ann")
    await server.restart()
    assert club.holders("Player") == server.four[1:]


@sweep
@pytest.mark.parametrize("power", ["permission", "overwrite", "hidden channel", "admin", "managed", "above"])
async def test_a_role_that_gains_a_power_is_no_longer_granted(server, club, power):
    role = server.guild.create_role("Members")
    await club.edit_role(role.id, position=0)
    await server.ann("game furnish", role=role)
    assert club.holders(role) == server.four
    see = discord.PermissionOverwrite(view_channel=True)
    if power == "overwrite":
        server.guild.create_text_channel(
            "general", overwrites={role: discord.PermissionOverwrite(manage_messages=True)}
        )
    elif power == "hidden channel":
        hidden = {server.guild.default_role: discord.PermissionOverwrite(view_channel=False), role: see}
        server.guild.create_text_channel("staff", overwrites=hidden)
    elif power == "admin":
        await server.ann.admin("role", role=role)
    else:
        kick = discord.Permissions(kick_members=True).value
        changes = {"permission": {"permissions": kick}, "managed": {"managed": True}, "above": {"position": 99}}
        await club.edit_role(role.id, **changes[power])
    await server.env.settle()
    eve = server.person("Eve")
    await eve("join")
    assert role.id not in club.guild.members[eve.id].role_ids
    (notice,) = club.notices(server.channel)
    assert f"<@&{role.id}>" in notice
    assert not club.errors


@sweep
async def test_a_given_role_is_taken_only_from_those_to_whom_the_bot_gave_it(server, club):
    role = server.guild.create_role("Members")
    await club.edit_role(role.id, position=0)
    guest = server.person("Guest", roles=[role])
    await server.ann("game furnish", part="roles")
    await server.ann("game furnish", role=role)
    assert not [each for each in club.guild.roles.values() if each.name.startswith("Player")]
    assert "already used" in (await server.ann("game furnish", role=role, holders="inactive")).text
    await server.ann("game furnish", part="roles", on=False)
    assert club.holders(role) == []
    assert role.id in club.guild.members[guest.id].role_ids


async def test_only_a_teams_members_see_its_channel_and_its_posts(server, club):
    ann, bob, cleo, dev = server.four
    await ann("game furnish", part="teams")
    await ann.admin("apply", effects=f'{TEAMS}; tell Red "xy{{2 * 2}}y"')
    assert (club.readers("nomic-red"), club.readers("nomic-blue")) == ([ann, bob], [cleo])
    assert club.texts("nomic-red") == ["To Red, from the game:\n> xy4y"]
    await ann.admin("apply", effects="set Bob's team to Blue")
    assert (club.readers("nomic-red"), club.readers("nomic-blue")) == ([ann], [bob, cleo])
    club.backend.delete_overwrite(club.channel("nomic-red").id, club.guild.id)
    await server.env.settle()
    assert club.readers("nomic-red") == [ann]
    await club.delete(club.channel("nomic-blue"))
    assert club.readers("nomic-blue") == [bob, cleo]
    await ann.admin("apply", effects="repeal rule 10")
    assert club.readers("nomic-red") == club.readers("nomic-blue") == []
    assert "xy4y" not in server.said + (await dev("log")).text


@sweep
async def test_a_teams_post_stays_out_of_a_channel_that_a_leaver_can_still_read(server, club):
    await server.ann("game furnish", part="teams")
    await server.ann.admin("apply", effects=TEAMS)
    await club.permit(manage_roles=False)
    await server.ann.admin("apply", effects='Bob leaves Red; tell Red "xy{2 * 2}y"')
    assert club.texts("nomic-red") == []
    assert "xy4y" not in server.said + (await server.bob("todo")).text
    assert "xy4y" in (await server.ann("todo")).text
    await club.permit(manage_roles=True)
    assert club.readers("nomic-red") == [server.ann]


@sweep
async def test_a_teams_post_arrives_once_over_a_restart(server, club):
    await server.ann("game furnish", part="teams")
    await server.ann.admin("apply", effects=TEAMS)
    await club.restart_during("POST */messages *xy4y*", "admin apply", effects='tell Red "xy{2 * 2}y"', reason="A test")
    assert len(club.texts("nomic-red")) == 1


async def test_a_rules_post_in_another_channel_leaves_no_heading_behind(server, club):
    await server.ann("game furnish", part="channels")
    await server.ann.admin("apply", effects='when a player gains points; post "Hi" in #news; end; Ann gains 1 point')
    assert (club.texts("news"), "By rule" in server.said) == (["> Hi"], False)


async def test_rules_post_in_a_channel_only_once_an_admin_allows_it(server, club):
    general = server.guild.create_text_channel("general")
    cry = 'post "Hear {2 * 2}" in #general; post "One" in #news; post "Two" in #news'
    await server.ann.admin("apply", effects=cry)
    assert (server.said.count("Hear 4"), club.channels("news")) == (1, [])
    await server.ann("game furnish", part="channels")
    await server.ann.admin("apply", effects=cry)
    assert (server.said.count("Hear 4"), club.texts("news"), club.texts("general")) == (2, ["> One\n> Two"], [])
    assert "channel:#general" in club.notices(server.channel)[0]
    assert "no channel that you can see" in (await server.ann("game furnish", part="channels", channel="<#5>")).text
    await server.ann("game furnish", part="channels", channel=f"<#{general.id}>")
    await club.delete(club.channel("news"))
    await server.ann.admin("apply", effects=cry)
    assert (server.said.count("Hear 4"), club.texts("news"), club.texts("general")) == (
        2,
        ["> One\n> Two"],
        ["> Hear 4"],
    )
    await server.ann("game furnish", part="channels", channel=f"<#{general.id}>", on=False)
    await server.ann.admin("apply", effects=cry)
    assert (server.said.count("Hear 4"), len(club.texts("general"))) == (3, 1)


async def pass_the_proposal(server):
    for person in server.four:
        await person("vote", proposal=1, word="yes")
    await server.wait(hours=73)


async def test_a_proposal_is_a_forum_post_that_is_tagged_and_closed(server, club):
    await server.ann("game furnish", part="forum")
    await server.bob("propose", title="Tea", text="There shall be tea.")
    (post,) = club.threads(club.channel("nomic-proposals"))
    assert (post.name, club.tags(post)) == ("Proposal 1: Tea", ["Open"])
    assert not club.threads(server.channel)
    await pass_the_proposal(server)
    assert (post.name, club.tags(post), post.thread_metadata.archived) == ("Passed: Proposal 1: Tea", ["Passed"], True)
    card, result = club.texts(post)
    assert "**Passed**" in card
    assert result.startswith("**Passed**")


async def test_a_thread_gets_its_result_and_opens_again_after_a_rewind(server, club):
    await server.bob("propose", title="Tea", text="There shall be tea.")
    with server.env.bot.store.read(1, server.env.now()) as game:
        entry = game.record.last_entry
    await server.bob("withdraw", proposal=1)
    (thread,) = club.threads(server.channel)
    assert (thread.name, thread.thread_metadata.archived) == ("Withdrawn: Proposal 1: Tea", True)
    assert "withdraws" in club.texts(thread)[0]
    await server.ann.submit(
        await server.ann.click(await server.ann("admin rewind", to=str(entry)), "Rewind"), reason="Oops"
    )
    assert (thread.name, thread.thread_metadata.archived) == ("Proposal 1: Tea", False)
    await server.ann("game furnish", part="threads", on=False)
    await server.bob("withdraw", proposal=1)
    assert (thread.name, len(club.texts(thread))) == ("Proposal 1: Tea", 1)


@sweep
async def test_a_thread_that_refuses_its_result_holds_nothing_up(server, club):
    await server.bob("propose", title="Tea", text="There shall be tea.")
    await club.deny("send_messages_in_threads")
    await server.bob("withdraw", proposal=1)
    assert "Withdrawn" in text_of(server.card("Proposal 1"))
    assert "threads get no result" in club.notices(server.channel)[0]


@sweep
async def test_a_forum_post_and_its_result_arrive_once_over_restarts(server, club):
    await server.ann("game furnish", part="forum")
    await club.restart_during("POST /channels/*/threads *", "propose", title="Tea", text="There shall be tea.")
    (post,) = club.threads(club.channel("nomic-proposals"))
    await club.restart_during(f"POST /channels/{post.id}/messages *", "withdraw", proposal=1)
    assert (len(club.texts(post)), club.tags(post), post.thread_metadata.archived) == (2, ["Withdrawn"], True)


@sweep
async def test_an_open_proposal_outlasts_its_forum_post_and_its_forum(server, club, monkeypatch):
    # The bot hears of the post's deletion before it has looked at the forum's.
    list_homes = outbox.list_homes
    monkeypatch.setattr(outbox, "list_homes", lambda *args: (time.sleep(0.03), list_homes(*args))[1])
    await server.ann("game furnish", part="forum")
    await server.bob("propose", title="Tea", text="There shall be tea.")
    forum = club.channel("nomic-proposals")
    await club.delete(club.threads(forum)[0])
    (post,) = club.threads(forum)
    # Discord deletes a forum's posts with it, and the simulator does not.
    with unsettled(server):
        club.backend.delete_channel(forum.id)
        del club.backend.channels[post.id]
        club.guild.thread_ids.remove(post.id)
    await server.env.settle()
    assert [each.name for each in club.threads(club.channel("nomic-proposals"))] == ["Proposal 1: Tea"]
    assert not club.threads(server.channel)


@sweep
async def test_furnishings_stay_through_a_move_and_an_import_and_a_copy_gets_its_own(server, club):
    await server.ann("game furnish", part="everything")
    store, rules = server.env.bot.store, club.channel("nomic-rules")
    annex = server.guild.create_text_channel("annex")
    await server.ann("game rehome", annex, game="Nomic")
    with store.read(1, server.env.now()) as game:
        export = exports.complete(game, server.env.now())
    await server.ann.admin("end")
    before = club.writes(rules), len(club.guild.channel_ids), len(club.guild.roles)
    restoring.restore(store, export)
    await server.restart()
    assert (club.writes(rules), len(club.guild.channel_ids), len(club.guild.roles)) == before
    restoring.restore(store, export, channel=server.channel.id)
    await server.restart()
    assert (club.writes(rules), len(club.channels("nomic-rules"))) == (before[0], 2)


@sweep
async def test_a_given_channel_keeps_what_others_have_posted_there(server, club):
    old = server.guild.create_text_channel("nomic-rules")
    await server.bob.member.send(old, "Our old rules")
    assert "already used" in (await server.ann("game furnish", part="rules", channel=f"<#{server.channel.id}>")).text
    await server.ann("game furnish", part="rules", channel=f"<#{old.id}>")
    assert [raw_text(each)[:14] for each in server.posts(old)[:2]] == ["Our old rules", "**The rules of"]
    assert len(club.channels("nomic-rules")) == 1


@sweep
async def test_a_forum_post_that_discord_has_archived_is_opened_to_be_edited(server, club):
    await server.ann("game furnish", part="forum")
    await server.bob("propose", title="Tea", text="There shall be tea.")
    (post,) = club.threads(club.channel("nomic-proposals"))
    post.thread_metadata.archived = True
    server.env.inject_error("PATCH", f"/channels/{post.id}/messages/*", status=400, code=50_083)
    await server.cleo("vote", proposal=1, word="yes")
    assert ("Cleo" in club.texts(post)[0], post.thread_metadata.archived) == (True, False)


@sweep
async def test_new_channels_are_as_hidden_as_the_games_and_lead_commands_to_their_game(server, club):
    see, hide = (discord.PermissionOverwrite(view_channel=each) for each in (True, False))
    overwrites = {server.guild.default_role: hide, server.managers: see, server.env.bot.user: see}
    annex = server.guild.create_text_channel("annex", overwrites=overwrites)
    await server.env.settle()
    await server.ann("game new", annex, name="Second")
    await server.ann("game furnish", annex, part="rules")
    assert club.readers("annex-rules") == [server.ann]
    assert "Furnish Second" in (await server.ann("game furnish", server.guild.channels["annex-rules"])).text
    assert (
        "already used"
        in (await server.ann("game furnish", part="rules", channel=club.channel("annex-rules").mention)).text
    )


@sweep
async def test_a_rules_own_channel_is_made_once_over_a_restart(server, club):
    await server.ann("game furnish", part="channels")
    await club.restart_during("POST /guilds/*/channels *", "admin apply", effects='post "Hi" in #news', reason="A test")
    assert club.texts("news") == ["> Hi"]


@sweep
async def test_what_was_deleted_while_the_bot_was_away_is_made_again(server, club):
    await server.ann("game furnish", part="everything")
    rules, role = club.channel("nomic-rules"), club.role("Player")
    await server.env.restart_bot(discord.Client(intents=discord.Intents(guilds=True)))
    club.backend.delete_role(club.guild.id, role.id)
    await club.delete(rules)
    await server.restart()
    assert (club.book(), club.holders("Player")) == (NINE, server.four)


async def test_a_role_that_was_removed_by_hand_returns_when_its_holder_next_acts(server, club):
    await server.ann("game furnish", part="roles")
    club.guild.members[server.bob.id].role_ids.remove(club.role("Player").id)
    await server.bob("me")
    assert club.holders("Player") == server.four
    before = club.count("PUT", "*/roles/*")
    await server.bob("me")
    assert club.count("PUT", "*/roles/*") == before


@sweep
async def test_reactions_on_a_forum_post_are_votes_and_are_answered_there(server, club):
    await server.ann("game furnish", part="everything")
    await server.bob("propose", title="Tea", text="There shall be tea.")
    forum, eve = club.channel("nomic-proposals"), server.person("Eve")
    (post,) = club.threads(forum)
    card = club.handle(post).history()[0]
    assert [each.emoji for each in club.messages(post)[0].reactions] == ["👍", "👎", "🤷"]
    await server.cleo.member.react(card, "👎")
    await eve.member.react(card, "👍")
    assert "No (1): Cleo" in club.texts(post)[0].replace("*", "")
    assert "You are not a player" in club.texts(post)[1]
    assert "not counted" not in server.said
    await club.deny("manage_messages", channel=forum)
    assert f"needs Manage Messages where proposals are posted. Allow that in {forum.mention}" in server.said


@sweep
async def test_a_forum_that_refuses_posts_is_reported_and_proposals_go_to_the_games_channel(server, club):
    await server.ann("game furnish", part="forum")
    await club.deny("send_messages", channel=club.channel("nomic-proposals"))
    await server.bob("propose", title="Tea", text="There shall be tea.")
    assert server.card("Proposal 1")
    assert "needs Send Messages" in club.notices(server.channel)[0]


@sweep
async def test_a_threads_result_arrives_once_over_a_restart_and_in_a_thread_that_was_deleted(server, club):
    await server.bob("propose", title="Tea", text="There shall be tea.")
    await club.delete(club.threads(server.channel)[0])
    (thread,) = club.threads(server.channel)
    await club.restart_during(
        f"POST /channels/{thread.id}/messages *", "admin force", proposal=1, result="pass", reason="A test"
    )
    assert (len(club.texts(thread)), thread.name, thread.thread_metadata.archived) == (
        1,
        "Passed: Proposal 1: Tea",
        True,
    )


async def test_an_answer_is_shared_in_the_thread_or_the_teams_channel_where_it_was_asked(server, club):
    await server.ann("game furnish", part="teams")
    await server.ann.admin("apply", effects=TEAMS)
    await server.bob("propose", title="Tea", text="There shall be tea.")
    for place in (*club.threads(server.channel), club.channel("nomic-red")):
        answer = await server.bob("ask", club.handle(place), question="Cleo's points + 77")
        assert (await server.bob.click(answer, "Share")).text == f"Shared in <#{place.id}>."
        assert "Bob** shares this:\nCleo's points + 77 = " in club.texts(place)[-1]
    assert "+ 77" not in server.said + (await server.cleo("log")).text


@sweep
async def test_a_share_in_a_teams_channel_goes_nowhere_else_whatever_happens_to_that(server, club):
    await server.ann("game furnish", part="teams")
    await server.ann.admin("apply", effects=TEAMS)
    red = club.channel("nomic-red")
    answer = await server.bob("ask", club.handle(red), question="70 + 7")
    club.hang(f"POST /channels/{red.id}/messages *", arrives=True)
    await server.bob.click(answer, "Share")
    await server.outage(minutes=6)
    assert len(club.texts(red)) == 1
    await club.deny("send_messages", channel=red)
    assert "Nothing was shared" in (await server.bob.click(answer, "Share")).text
    await club.deny(channel=server.channel)
    blue = club.channel("nomic-blue")
    club.refuse_posts(500, channel=blue)
    await server.cleo.click(await server.cleo("ask", club.handle(blue), question="70 + 7"), "Share")
    club.clear()
    await club.delete(blue)
    await server.wait(minutes=6)
    assert "70 + 7" not in server.said
    assert club.texts("nomic-blue") == []
