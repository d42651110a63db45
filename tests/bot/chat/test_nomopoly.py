"""Each of Nomopoly's commands reaches its rule through Discord."""

import threading
from unittest import mock

import pytest

from bot.chat import rendering
from bot.engine import dice
from bot.engine.library import discover
from tests.harness.server import Answer, Person, labels_of

CALM = (
    "melt the snow; change trains.chance to 0%; change spirits.chance to 0%; change printing.jam to 0%; change "
    "falls.chance to 0%"
)


@pytest.fixture(autouse=True)
def _the_same_dice_every_time(monkeypatch):
    face = dice.face
    monkeypatch.setattr(dice, "face", lambda _seed, *throw: face("ab" * 32, *throw))


@pytest.mark.sweep
async def test_a_turn_by_buttons_and_the_board(server, monkeypatch):
    ann, bob, cleo, _ = server.four
    painters, paint = [], rendering.paint
    monkeypatch.setattr(
        rendering, "paint", lambda picture: (painters.append(threading.current_thread()), paint(picture))[1]
    )
    await server.begin("nomopoly")
    await ann.admin(
        "apply",
        effects=(
            f"{CALM}; change turns.sides to 1; place the A-train on 9; place the Ominous Cloud on 30; set fishing hole "
            "number to 30; paint 3 yellow"
        ),
    )

    here = await bob.click(server.status, "Here")
    await bob.click(here, "Ping me for my turn")
    assert "You are on #3, yellow" in (await bob.click(here, "Roll forward")).text
    story = server.post("Bob rolls 1 + 1")
    assert "Bob goes from #1 to #3" in story.content.replace("**", "")
    assert "offered once" in (await cleo.click(story, "Buy the Star, $1000")).text
    await bob.click(story, "Buy the Star, $1000")
    assert await server.value("Bob's stars") == "1"

    (picture,) = (await bob("board")).messages[0].message.attachments
    assert (await picture.read()).startswith(b"\x89PNG")
    assert "Bob: #3" in picture.description
    (picture,) = (await bob.click(await bob("board"), "Both boards")).messages[0].message.attachments
    assert picture.description.startswith("A map of board A")
    assert threading.main_thread() not in painters

    await cleo("propose", text="There shall be tea.")
    assert labels_of(server.card("Proposal 1")) == ["Yes", "No", "Gamble"]
    await bob.click(server.card("Proposal 1"), "Gamble")
    await server.restart()
    await server.wait(days=3)
    assert server.card("Meanwhile, on the boards").attachments
    assert bob.id in server.pinged()
    assert labels_of(server.post("Bob's turn is ready")) == ["Roll forward", "Roll backward"]


async def test_every_command(server, monkeypatch):
    ann, bob, cleo, _ = server.four
    used, call = set(), Person.__call__
    monkeypatch.setattr(
        Person, "__call__", lambda self, command, **options: (used.add(command), call(self, command, **options))[1]
    )
    await server.begin("nomopoly")

    async def scene(effects):
        assert "applies effects" in (await ann.admin("apply", effects=effects)).text

    async def does(person, command, words, /, **options):
        answer = await person(command, **options)
        assert words in answer.text + server.said[-1_500:] + "".join(
            each.content for each in server.posts()[-4:]
        ).replace("**", ""), answer.text
        return answer

    await scene(
        f"{CALM}; for each s in squares; strip s; set s's dirty to no; end; place the Ominous Cloud on 36M; set "
        "fishing hole number to 5; set bank number to 30;"
        "set arena number to 30; Bob gains 90000 money; Bob gains 900 mana; Bob gains 9 Logs; Bob gains 2 "
        "Axes; Bob gains 2 Stars; Bob gains 1 Blue Paint;"
        "Cleo gains 1 Ax; place Bob on 6; place the Robot on 5; place Dr Jekyll on 6; plant a tree on 5; "
        "the tree on 5 bears 2 ripe bills; put 1 Log on 5;"
        "build a Store on 4 for Cleo; build a Paper Mill on 6 for Cleo; set Cleo's hours to wait to 1; place Cleo on 7"
    )
    await does(bob, "walk", "You are on #5", direction="backward")
    await does(bob, "here", "A tree bearing")
    await does(bob, "take", "picks up 1 Log", item="log")
    await does(bob, "pluck", "plucks")
    assert (await bob.options("build", "building"))["House"] == "House, $250 and 3 Logs: earns rent"
    await does(bob, "build", "builds the House", building="house", name="Dunroamin")
    await does(bob, "building lock", "locks", building="dunroamin")
    await does(bob, "building key", "Key to Dunroamin", building="dunroamin")
    await does(bob, "building unlock", "unlocks", building="dunroamin")
    await bob.click(await does(bob, "building store", "Store what?", building="dunroamin"), "Ax (2)")
    await does(cleo, "building list", "holding 1 Ax")
    await does(bob, "building take", "takes 1 Ax", building="dunroamin", item="ax")
    await scene(
        "set Bob's square's building's vandalism to 1; set Bob's can build to yes; a red Dweeble appears on "
        "6; set Cleo's square's dirty to no"
    )
    await does(bob, "gang repair", "repairs")
    await does(bob, "demolish", "demolishes", building="dunroamin")
    await does(bob, "gang graffiti", "blue Shark", colour="blue", kind="shark")
    await does(bob, "gang list", "Bob's twin")
    await cleo.submit(await cleo("mill fee"), dollars="7")
    await bob.click(await does(bob, "mill paper", "The fee there is $7"), "Mill a Log, $7")
    assert "pays Cleo $7" in server.said
    await does(bob, "robot print", "gets a card", job="card", card="warp")
    await ann("world card", player="Bob", card="Up", change=1, reason="A test")
    await does(bob, "robot hand", "Up")
    await does(bob, "robot place", "lays Up on #4", card="up", square="4")
    await does(bob, "robot deck", "Up on #4")
    await does(bob, "donate", "gives Dr Jekyll $5", dollars=5)
    await does(bob, "buy", "1 Week Bond", item="1 week bond")
    await does(bob, "redeem", "matures")
    await does(bob, "fish", "to fish with 1 Good Bait", bait=1)
    await does(bob, "trapdoor build", "builds a trapdoor")
    await does(bob, "chop", "gains a Log")
    await does(bob, "cast", "casts Mana Shield", spell="mana shield")
    assert list(await bob.options("spell cancel", "spell")) == ["Mana Shield"]
    await does(bob, "spell cancel", "Mana Shield ends", spell="mana shield")
    await does(bob, "spell list", "Plane Shift, 50 ME")
    await does(bob, "realm", "takes up Barbarism", name="barbarism")
    await does(bob, "spell sacrifice", "destroys a Star")
    await scene(
        "set Bob's has fished to no; place Bob on 5M; set Bob's square's dirty to yes; a green Dweeble appears on 5M"
    )
    await does(bob, "squash", "squashes Green Dweeble")
    await does(bob, "clean", "cleans #5 (M)")
    await does(bob, "trapdoor climb", "You are on #5")
    await scene("place Bob on 4; Bob gains 1 Train Ticket")
    await does(bob, "use", "boards the train", item="train ticket")
    await does(bob, "disembark", "You are on #2")
    await scene("place the Board Bus on 14; Bob jumps to 14")
    await does(bob, "bus", "You are on #14 (M)")
    await scene("place Bob on 30M")
    await bob.click(await does(bob, "challenge", "Which kind", player="Cleo"), "Safe: wounds become Axes owed")
    await cleo.click(server.post("Bob challenges Cleo"), "Accept")
    assert "d12: " in server.post("Bob duels Cleo").content
    await scene("Bob gains 1 wound")
    await does(bob, "wahmbulance", "calls the Wah!mbulance")
    await does(ann, "move", "You are", direction="backward")
    await does(ann, "world word", "is set", word="kumquat", hints="It is a fruit", reason="A test")
    await does(ann, "world gold", "has gold", square="9M", present=True, reason="A test")
    await does(cleo, "hints", "You have none")
    await does(ann, "world bingo", "the four corners is $5", shape="four corners", prize="$5", reason="A test")
    await does(bob, "bingo call", "No card of yours")
    await scene("for each s in squares; mark s for Bob; end")
    await bob.click(await does(bob, "bingo cards", "1 Bingo Card"), "BINGO!")
    assert "Bob calls BINGO!" in server.said
    await does(bob, "world next", "The Robot moves")
    await does(bob, "board", "#1, red", words=True)

    mechanics = (each for key in discover().presets["nomopoly"].mechanics for each in discover().by_key[key])
    assert {command.path for each in mechanics for command in each.commands} <= used
    assert "kumquat" not in server.said


async def test_a_target_is_suggested_for_the_spell_or_item_already_chosen(server):
    ann, bob, _, _ = server.four
    await server.begin("nomopoly")
    await ann.admin("apply", effects="melt the snow; Bob gains 1 Jetpack; place Bob on 4")

    async def suggested(command, **others):
        return [
            each["value"] for each in await bob.member.autocomplete(server.channel, command, "target", "", **others)
        ]

    assert await suggested("use", item="Jetpack") == ["3A", "3M", "2A", "2M"]
    assert await suggested("cast", spell="Changing Mindset") == ["Travel", "Creation", "Destruction", "Barbarism"]
    assert await suggested("cast", spell="no such spell") == []


async def test_a_double_tap_spends_once_and_a_later_press_spends_again(server):
    await server.begin("nomopoly")
    here = (await server.bob("here")).with_button("Build a trapdoor, $500")
    with mock.patch.object(server.env, "_settle_internal", mock.AsyncMock()):
        taps = [await server.bob.member.click(here, label="Build a trapdoor, $500") for _ in range(2)]
    await server.env.settle()
    assert "this one did nothing" in Answer(taps[1]).text
    assert await server.value("Bob's square's trapdoors") == "1"
    await server.bob.click(here, "Build a trapdoor, $500")
    assert await server.value("Bob's square's trapdoors") == "2"


@pytest.mark.sweep
async def test_a_tap_that_cannot_be_undone_asks_first(server):
    await server.begin("nomopoly")
    await server.ann.admin("apply", effects="Bob gains 6 wounds")
    asked = await server.bob.click(await server.bob("todo"), "Study Travel…")
    assert "You choose once" in asked.text
    await server.bob.click(asked, "Take up Travel")
    asked = await server.bob.click(await server.bob("here"), "Roll forward")
    assert "is sure to leave you no distance" in asked.text
    await server.bob.click(asked, "Roll forward anyway")
    assert "Bob takes up Travel" in server.said
    assert "Bob dies" in server.said
