"""Each command and button reaches its rule through Discord, and the whole tree is within Discord's limits."""

from types import SimpleNamespace

from bot.chat.command_cog import group_commands
from bot.engine.library import discover
from tests.harness.discord_limits import breaches
from tests.harness.server import labels_of, text_of


async def test_every_command_is_within_discords_limits(server):
    bot = server.env.bot
    every = group_commands((each for cog in bot.command_cogs for each in cog.build_commands()), discover().groups)
    commands = [command.to_dict(bot.tree) for command in every]
    assert list(breaches(SimpleNamespace(path="/commands", json=commands))) == []


def test_no_mechanic_hides_a_core_command():
    owners = {}
    for mechanic in discover().mechanics.values():
        for command in mechanic.commands:
            assert owners.setdefault(command.path.split()[0], mechanic.template.core) == mechanic.template.core


def test_every_players_action_has_a_command_or_is_a_known_button():
    library = discover()
    with_commands = {command.action.name for command in library.commands.values()}
    assert set(library.actions) - with_commands == {
        "catch_up",
        "add_change",
        "adjust.take_back",
        "admin.let_stand",
        "admin.reverse",
        "admin.rewind",
        "another_change",
        "answer",
        "build_proposal",
        "build_step",
        "confirm_draft",
        "contest",
        "discard",
        "draft_from_message",
        "duel",
        "enact_proposal",
        "fill_in",
        "import.accept",
        "import.accept_matches",
        "import.choose",
        "import.compare",
        "import.decide",
        "import.enforced",
        "import.match",
        "match_figures",
        "my_questions",
        "post_as_rule",
        "preview_reversal",
        "remove_picture",
        "repost",
        "resign",
        "retract",
        "round_proposals",
        "share",
        "veto.ask",
        "words_only",
    }


async def test_every_autocomplete_answers_within_its_limits(server):
    await server.begin("hats")
    await server.bob("propose", title="😀" * 100, text="There shall be tea.")
    available = server.ann.member.available_commands(server.channel)
    offered = {}
    for path, command in discover().commands.items():
        for name, (arg, _) in command.action.parameters.items():
            if arg.options and not arg.hidden and path in available:
                offered[path, name] = await server.ann.options(path, name)
    assert offered["hat take", "colour"]["red"] == "Red Hat (extra votes): buy for 3 quatloos"
    assert offered["buy", "item"]["Gold Nugget"] == "Gold Nugget: 31 quatloos"
    assert "Dart Gun" not in offered["buy", "item"]
    assert list(offered["vote", "proposal"]) == [1]
    assert len(offered["rule", "number"]) == 25
    assert list(await server.ann.options("give", "player", "gri")) == ["The Grinch"]
    assert list(await server.ann.options("game new", "timezone", "new york")) == ["America/New_York"]
    assert list(await server.ann.options("game new", "preset", "ha")) == ["hats"]


async def test_the_hats_commands_and_buttons(server):
    ann, bob, cleo, dev = server.four
    await server.begin("hats")
    await ann.admin("apply", effects="Ann gains 45 quatloos; Bob gains 45 quatloos; Bob gains 2 bouncy balls")
    await ann("buy", item="gold nugget")
    await ann("sell", item="Gold Nuggets")
    await ann("give", player="cleo", item="quatloos", amount="20")
    await bob("hat take", colour="yellow")
    await bob("hat toss")
    await bob("do", action="hat take", details="colour: orange")
    await cleo("wombat wind")
    await ann("wombat tax")
    await bob.click(server.post("Tax: pay"), "Pay")
    await ann("buy", item="big ball")
    await ann("throw", target="Bob")
    await ann("trade", player="Cleo", give="2 quatloos", get="bouncy ball")
    await cleo.click(server.post("Ann offers"), "Accept")
    await ann("trade", player="Bob", give="1 quatloo", get="1 quatloo")
    await ann.click(await ann("todo"), "Take it back")
    for _ in range(3):
        await ann("debt iou", player="Dev", amount="1")
    await ann("debt pay", debt=2)
    await dev("debt forgive", debt=3)
    assert "can't be seized until" in (await dev("debt seize", debt=4)).text
    await ann.click(await ann("todo"), "Pay")

    await cleo("propose", text="No tea.")
    await bob.click(await bob.click(server.card("[Nomic] proposal 1"), "Veto…"), "Veto proposal 1")
    await dev("propose", text="Less tea.")
    await bob("veto similar", proposal=2)
    await ann.click(server.post("too like"), "Agree to hear it")
    await cleo("veto agree", proposal=2)
    await bob("veto proposal", proposal=2)
    await cleo("buy", item="dart gun")
    await cleo("buy", item="dart")
    await bob("propose", text="More tea.")
    await ann.submit(await ann.click(server.card("[Nomic] proposal 3"), "Other…"), word="banana")
    await ann("remind", proposal=3)
    await ann.admin("force", proposal=3, result="pass")
    await cleo.click(await cleo("todo"), "Shoot Bob")
    await ann.admin("apply", effects="Bob gains 1 bouncy ball; Dev gains 9 quatloos")
    await bob("use", item="bouncy ball")
    assert "Only a hurt player" in (await bob("eat")).text
    await dev("challenge", item="dart gun", call="Odd")
    await dev.submit(await dev.click(server.post("The call is"), "Answer…"), choice="7")
    eve = server.person("Eve")
    await eve("join")
    await eve.click(await eve("todo"), "Cleo")
    assert "Only a newcomer" in (await eve("sponsor", player="Bob")).text
    await eve("leave")

    for words in [
        "Ann buys 1 Gold Nugget for 31",
        "Ann sells 1 Gold Nugget for 30",
        "Ann gives 20 quatloos to Cleo",
        "Bob tosses the Yellow Hat",
        "Bob buys the Orange Hat",
        "Wombat, which goes to Ann",
        "Bob pays Ann 2 quatloos",
        "1 to Cleo and 1 to Dev",
        "Cleo accepts 2 quatloos from Ann",
        "Ann takes back the offer to Bob",
        "clears debt 2",
        "Forgiven",
        "clears debt 4",
        "to veto proposal 1",
        "proposal 2 is released",
        "to veto proposal 2",
        "Ann asks for votes on proposal 3",
        "“banana” (1): Ann",
        "Cleo shoots the Orange Hat off Bob",
        "Bob eats a Bouncy Ball",
        "Waiting for Cleo until",
        "Eve names Cleo",
        "Eve leaves",
    ]:
        assert words in server.said


async def test_the_admins_commands_and_buttons(server):
    ann, bob, cleo, dev = server.four
    await ann("game new")
    await ann("setup quantity", name="coins", start="10", minimum="0")
    await ann("setup setting", setting="voting.secret", value="yes")
    await ann.submit(await ann("setup rule", number=101), title="Manners", text="Be kind.")
    for person in (ann, bob, cleo):
        await person("join")
    await ann.click(await ann("todo"), "Start the game")
    await ann.admin("add", member=dev.member)
    scribes = server.guild.create_role("Scribes")
    eve = server.person("Eve", roles=[scribes])
    await ann.admin("role", role=scribes)
    await eve.admin("enact", title="Hats", text="No hats.")
    await eve.submit(await eve.admin("edit", rule=5), text="Nobody is ever idle.")
    await eve.submit(await eve.click(await eve("todo"), "It is fine"), reason="It is")
    assert "out of step" in (await eve.admin("confirm", rule=5)).text

    await bob("propose", text="There shall be tea.")
    await eve.admin("act", player="Cleo", action="vote", details="1, no")
    assert "No (1): Cleo" in (await eve.admin("peek", secret="votes on proposal 1")).text
    await eve.admin("extend", proposal=1, by="2 days")
    await eve.admin("pause")
    await eve.admin("resume")
    await bob("trade", player="Cleo", give="1 coin", get="2 coins")
    (prompt,) = await eve.options("admin settle", "prompt")
    await eve.admin("settle", prompt=prompt, answer="accept")
    (timer,) = await eve.options("admin timer", "timer", "voting ends")
    await eve.admin("timer", timer=timer, to="now")
    await bob("dispute", text="Was that fair?", rules="3")
    await eve.submit(await eve.click(await eve("todo"), "Rule on it"), text="It was.")
    assert "It was." in (await bob("disputes")).text
    await eve("admin ruling", dispute=1, text="It really was.")
    await eve.admin("remove", player="Dev")
    await eve.admin("end")
    assert labels_of(server.status) == ["To do", "Me", "Rules", "Proposals"]
    await eve.admin("reopen")

    assert await server.value("Bob's coins") == "11"
    assert scribes.id in server.pinged()
    assert "Under way" in text_of(server.status)
    for words in [
        "Enacted: rule 101, “Manners”",
        "Dev joins",
        "Enacted: rule 102",
        "Rule 5 is out of step",
        "confirms that the bot follows rule 5",
        "acts for Cleo: vote",
        "looks at the votes on proposal 1",
        "extends voting on proposal 1 by 2 days",
        "Proposal 1 is defeated",
        "It really was.",
        "Dev leaves",
        "The game is over",
    ]:
        assert words in server.said


async def test_views_page_in_place(server):
    await server.begin("hats")
    first = await server.bob.click(await server.bob("rules"), "Read it all")
    second = await server.bob.click(first, "Next")
    assert second.messages[0].id == first.messages[0].id
    assert "Page 2 of" in second.text
    assert "Page 1 of" in (await server.bob.click(second, "Previous")).text
    assert "change voting.period" in (await server.bob.click(await server.bob("help"), "Effects")).text
    assert "/hat take" in (await server.bob("help", topic="Hats")).text
    failed = await server.bob("propose", text="Tea.", effects="nonsense")
    assert "Discarded" in (await server.bob.click(failed, "Discard")).text
    assert (await server.bob.click(await server.bob("todo"), "Make a proposal")).modal


async def test_the_classic_commands_and_buttons_and_a_players_own_rule(server):
    ann, bob, cleo, dev = server.four
    await server.begin("classic")
    first_turn = server.post("Turn 1")
    assert "Ann's turn" in (await bob.click(first_turn, "Propose")).text
    effects = 'action "Gift"\ninput: friend is a player\nwhen taken\nfriend gains 2 points\nend\nend'
    await ann.submit(
        await ann.click(first_turn, "Propose"), title="Gifts", text="Anyone may give a gift.", effects=effects
    )
    post = server.card("Proposal 301")
    assert "The friend gains 2 points" in text_of(post)
    assert "Cleo's points: 0 → 2" in (await bob.click(post, "Preview")).text
    assert "Nothing has changed" in (await bob("preview", proposal=301)).text
    for person in server.four:
        await person.click(post, "Aye")
    await ann.click(server.post("Do you keep the points"), "Decline")
    assert "gift" in str(await cleo.options("do", "action", "gif")).lower()
    await cleo.submit(await cleo.click(await cleo("do", action="gift"), "Fill it in"), a="Dev")
    assert (await server.value("Ann's points"), await server.value("Dev's points")) == ("3", "2")

    assert "Turn 1 is over" in (await bob.click(first_turn, "Pass")).text
    await bob.click(await bob("todo"), "Pass")
    await cleo("pass")
    await ann("dispute", text="Is that so?")
    await cleo.submit(await cleo.click(server.post("is to judge"), "Give a ruling"), text="It is.")
    for person in (ann, bob):
        await person.click(server.post("can overrule"), "Overrule")
    await dev("overrule", dispute=1)
    await bob("judge", dispute=1, text="It is not.")
    await ann.submit(await ann.admin("attach", rule=105), effects="every day; Ann gains 1 / (0 * turn) points; end")
    await server.wait(days=1)
    assert (await ann.click(await ann("todo"), "Mend its effects")).fields["effects"].startswith("every day")
    for words in ("Turn 4", "is overruled", "It is not.", "Rule 105 is suspended"):
        assert words in server.said
