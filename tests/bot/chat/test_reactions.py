"""Reactions are votes where a game wants that, and are never ignored without a word."""

import discord
import pytest

from tests.harness.discord_faults import DiscordFaults
from tests.harness.server import text_of

sweep = pytest.mark.sweep


class Ballot(DiscordFaults):
    """This looks at the post of proposal 1."""

    @property
    def post(self):
        return self.server.card("Proposal 1")

    @property
    def reactions(self):
        """Return the people under each emoji, with None for the bot."""
        people = {each.id: each for each in self.server.four}
        stored = self.backend.get_message(self.server.channel.id, self.post.id)
        return {each.emoji: [people.get(one) for one in each.user_ids] for each in stored.reactions}

    def told(self, person):
        posts = map(text_of, self.server.posts())
        return [text for text in posts if text.startswith("Your ") and text.endswith(f"<@{person.id}>")]

    async def vote_of(self, person):
        page = (await person("proposals", number=1)).text
        return page.partition("Your vote is ")[2].partition(".")[0] or None

    def unseen(self, person, emoji, reacted=True):
        """Change a reaction without sending the bot its event."""
        emit, self.backend.emit = self.backend.emit, lambda *_, **__: None
        self.backend.set_reaction(self.server.channel.id, self.post.id, emoji, person.id, reacted)
        self.backend.emit = emit


async def open_ballot(server, monkeypatch, effects="", *, on=True):
    ballot = Ballot(server, monkeypatch)
    await server.begin("blank")
    if effects:
        await server.ann.admin("apply", effects=effects)
    if on:
        await server.ann("game furnish", part="reactions")
    await server.ann("propose", title="Tea", text="Tea is served.")
    return ballot


async def test_reactions_and_buttons_are_one_vote(server, monkeypatch):
    ballot, bob = await open_ballot(server, monkeypatch), server.bob
    assert ballot.reactions == {"👍": [None], "👎": [None], "🤷": [None]}
    await bob.member.react(ballot.post, "👍🏽")
    assert await ballot.vote_of(bob) == "Yes"
    await bob.member.react(ballot.post, "👎")
    assert (await ballot.vote_of(bob), ballot.reactions) == ("No", {"👍": [None], "👎": [None, bob], "🤷": [None]})
    await bob.member.unreact(ballot.post, "👎")
    assert await ballot.vote_of(bob) is None
    await bob.member.react(ballot.post, "👎")
    await bob.click(ballot.post, "Yes")
    await bob.member.react(ballot.post, "🎉")
    assert (await ballot.vote_of(bob), ballot.reactions["👎"], ballot.told(bob)) == ("Yes", [None], [])
    assert not any(getattr(server.env.bot.intents, each) for each in ("members", "presences", "message_content"))


async def test_with_the_part_off_a_thumb_is_answered_once(server, monkeypatch):
    ballot, bob = await open_ballot(server, monkeypatch, on=False), server.bob
    await bob.member.react(ballot.post, "👍")
    await bob.member.unreact(ballot.post, "👍")
    await bob.member.react(ballot.post, "👎")
    (notice,) = ballot.told(bob)
    assert "Your reaction on proposal 1 was not counted. Reactions are not votes in this game" in notice
    await server.ann("game furnish", part="reactions")
    assert await ballot.vote_of(bob) is None


@sweep
async def test_a_secret_or_closed_ballot_takes_no_reaction(server, monkeypatch):
    ballot, bob = await open_ballot(server, monkeypatch, "change voting.secret to yes"), server.bob
    await bob.member.react(ballot.post, "👍")
    await server.restart()
    assert (await ballot.vote_of(bob), ballot.reactions) == (None, {"👍": [bob]})
    await server.ann("withdraw", proposal=1)
    await bob.member.react(ballot.post, "👎")
    assert ["secret" in ballot.told(bob)[0], "has ended" in ballot.told(bob)[1]] == [True, True]
    assert "👍" not in server.said


@sweep
async def test_a_final_vote_stands_and_onlookers_cannot_flood_the_channel(server, monkeypatch):
    ballot, bob = await open_ballot(server, monkeypatch, "change voting.changes to no"), server.bob
    await bob.member.react(ballot.post, "👍")
    await bob.member.unreact(ballot.post, "👍")
    assert (await ballot.vote_of(bob), "a vote is final" in ballot.told(bob)[0]) == ("Yes", True)
    onlookers = [server.person(f"Onlooker {number}") for number in range(6)]
    for each in onlookers:
        await each.member.react(ballot.post, "👍")
    assert [len(ballot.told(each)) for each in onlookers] == [1, 1, 1, 1, 0, 0]
    assert ballot.reactions["👍"] == [None]


@sweep
async def test_what_changed_in_an_outage_is_applied_once(server, monkeypatch):
    ballot, (ann, bob, cleo, dev) = await open_ballot(server, monkeypatch), server.four
    await bob.member.react(ballot.post, "👍")
    await cleo.click(ballot.post, "Yes")
    await server.env.restart_bot(discord.Client(intents=discord.Intents(guilds=True)))
    for person, emoji, reacted in [(bob, "👍", False), (cleo, "👎", True), (dev, "👍", True), (dev, "👎", True)]:
        ballot.unseen(person, emoji, reacted)
    ballot.unseen(ann, "👍")
    for _ in range(2):
        await server.restart()
        assert [await ballot.vote_of(each) for each in server.four] == ["Yes", None, "No", None]
    assert "more than one" in ballot.told(dev)[0]
    assert (await ann("log")).text.count("Ann votes") == 1


@sweep
async def test_a_missed_reaction_overrides_no_later_vote_and_outlives_no_revision(server, monkeypatch):
    ballot, (ann, bob, cleo, dev) = await open_ballot(server, monkeypatch), server.four
    ballot.unseen(bob, "👍")
    await bob.click(ballot.post, "No")
    assert (await ballot.vote_of(bob), "missed it" in ballot.told(bob)[0]) == ("No", True)
    await cleo.member.react(ballot.post, "👍")
    ballot.unseen(dev, "👍")
    await ann("revise", proposal=1, text="Coffee is served.")
    assert [await ballot.vote_of(each) for each in (bob, cleo, dev)] == [None] * 3
    await ballot.take_the_server_offline()
    ballot.unseen(dev, "👎")
    await ballot.bring_the_server_back()
    assert await ballot.vote_of(dev) == "No"


@sweep
async def test_without_its_permissions_it_says_so_and_old_reactions_count_for_nothing(server, monkeypatch):
    ballot, bob = await open_ballot(server, monkeypatch), server.bob
    await ballot.deny("add_reactions", "manage_messages")
    assert "needs Add Reactions and Manage Messages" in "".join(ballot.notices(server.channel))
    await bob.member.react(ballot.post, "👍")
    await server.cleo.member.react(ballot.post, "👍")
    await bob.click(ballot.post, "No")
    await bob.member.unreact(ballot.post, "👍")
    assert await ballot.vote_of(bob) == "No"
    await server.ann("revise", proposal=1, text="Coffee is served.")
    await server.restart()
    assert (await ballot.vote_of(server.cleo), ballot.reactions["👍"]) == (None, [None, server.cleo])
    await ballot.deny()
    assert ballot.reactions["👍"] == [None]


@sweep
async def test_votes_outlive_cleared_reactions_a_deleted_post_and_a_deleted_channel(server, monkeypatch):
    ballot, bob = await open_ballot(server, monkeypatch), server.bob
    await bob.member.react(ballot.post, "👍")
    ballot.backend.clear_reactions(server.channel.id, ballot.post.id)
    await server.env.settle()
    assert (await ballot.vote_of(bob), list(ballot.reactions)) == ("Yes", ["👍", "👎", "🤷"])
    await server.cleo.member.react(ballot.post, "👎")
    await ballot.post.delete()
    await bob("game status")
    assert (await ballot.vote_of(server.cleo), list(ballot.reactions)) == ("No", ["👍", "👎", "🤷"])
    lost, server.channel = server.channel, server.guild.create_text_channel("new-home")
    await ballot.delete(lost)
    await server.ann("game rehome")
    await server.dev.member.react(ballot.post, "👍")
    assert [await ballot.vote_of(each) for each in server.four] == [None, "Yes", "No", "Yes"]


@sweep
async def test_a_restart_while_it_reacts_finishes_the_job_with_the_games_own_emoji(server, monkeypatch):
    ballot = await open_ballot(server, monkeypatch, 'change voting.no_word to "❌"', on=False)
    ballot.hang("PUT */reactions/*", arrives=True)
    await server.ann("game furnish", part="reactions")
    assert list(ballot.reactions) == ["👍"]
    await server.outage(minutes=6)
    assert list(ballot.reactions) == ["👍", "❌", "🤷"]
    await server.bob.member.react(ballot.post, "❌")
    assert await ballot.vote_of(server.bob) == "❌"


@sweep
@pytest.mark.parametrize("minutes", [5, 60])
async def test_a_ballot_that_falls_due_in_an_outage_counts_the_reactions_made_meanwhile(server, monkeypatch, minutes):
    ballot = await open_ballot(server, monkeypatch, "change voting.period to 1 hour")
    await server.wait(minutes=59, seconds=59)
    await server.env.restart_bot(discord.Client(intents=discord.Intents(guilds=True)))
    for person in server.four[:3]:
        ballot.unseen(person, "👍")
    await server.wait(minutes=minutes)
    # The first look at the post fails, and the next is half a minute later.
    server.env.inject_error("GET", f"*/messages/{ballot.post.id}/reactions/*")
    await server.restart()
    await server.dev("roll")
    await server.wait(minutes=3)
    assert "Proposal 1 passes" in server.said


@sweep
async def test_without_the_history_it_says_so_and_reactions_still_count_as_they_come(server, monkeypatch):
    ballot = await open_ballot(server, monkeypatch, on=False)
    await ballot.deny("read_message_history")
    await server.ann("game furnish", part="reactions")
    assert "Reactions of Nomic: The bot needs Read Message History" in ballot.notices(server.channel)[-1].replace(
        "*", ""
    )
    await server.bob.member.react(ballot.post, "👍")
    assert (await ballot.vote_of(server.bob), ballot.reactions) == ("Yes", {"👍": [server.bob]})
    await ballot.deny()
    assert ballot.reactions == {"👍": [server.bob, None], "👎": [None], "🤷": [None]}


@sweep
@pytest.mark.parametrize("swapped", [True, False])
async def test_a_change_of_mind_in_an_outage_counts_before_the_last_vote_closes_the_ballot(
    server, monkeypatch, swapped
):
    ballot, (ann, bob, cleo, dev) = (
        await open_ballot(server, monkeypatch, "change voting.early_close to yes"),
        server.four,
    )
    for person in (ann, bob, cleo):
        await person.member.react(ballot.post, "👍")
    await server.env.restart_bot(discord.Client(intents=discord.Intents(guilds=True)))
    ballot.unseen(dev, "👍")
    ballot.unseen(bob, "👍", reacted=False)
    ballot.unseen(bob, "👎", reacted=swapped)
    await server.restart()
    assert ("Proposal 1 passes" in server.said, "No (1): Bob" in text_of(ballot.post)) == (swapped, swapped)
    assert "Yes (3): Ann, Cleo and Dev" in text_of(ballot.post)
