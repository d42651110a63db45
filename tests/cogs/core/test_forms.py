from random import Random

import pytest

from cogs.core.forms.builders import builders
from tests.harness.nomopoly import Boards
from tests.harness.previews import STAY_ACTIVE, check_preview, load_the_dice
from tests.harness.server import labels_of, menu_of


def choices(table):
    menu = table.last[0].menu
    return {choice.label: choice.value for choice in menu.choices} if menu else {}


def answer(table, *answers, who="Bob"):
    """Pick each answer from the menu, or type it if the menu lacks it."""
    for each in answers:
        menu = table.last[0].menu
        if each in choices(table):
            reply = table.do(who, menu.action, **menu.args, choice=choices(table)[each])
        else:
            reply = table.submit(who, table.press(who, "Something else…" if menu else "Type it…"), choice=each)
    return reply


def build(table, what, *answers):
    table.do("Bob", "propose", build=what)
    return answer(table, *answers)


def enact(table):
    assert "is posted" in table.press("Bob", "Propose it")
    number = int(table.ask("last(open proposals)'s number"))
    table.vote(number, Ann="yes", Bob="yes")
    table.wait_for_result(number)
    assert table.status(number) == "passed"
    assert "⚠️" not in table.story


def test_a_setting_is_found_by_search_shown_with_its_value_and_changed(hats):
    hats.do("Bob", "propose", build="number")
    assert len(choices(hats)) == 25
    first_page = choices(hats)
    hats.press("Bob", "More")
    assert not first_page.keys() & choices(hats).keys()
    hats.submit("Bob", hats.press("Bob", "Search…"), search="nuget price")
    assert "nugget.price = 31 quatloos" in choices(hats)
    assert "It is now 31 quatloos" in answer(hats, "nugget.price = 31 quatloos")
    assert "is not a number" in answer(hats, "lots")
    assert "31 quatloos already" in answer(hats, "31")
    assert "changes from 31 quatloos to 62 quatloos" in answer(hats, "62 quatloos")
    enact(hats)
    assert "62 quatloos" in hats.rule(26)


def test_the_command_suggests_each_setting_with_its_value_and_goes_straight_to_it(table):
    assert "72 hours" in table.options("Bob", "propose", "build", "rolling vote lasts")["voting.period"]
    assert "change voting.period to 2 days" in build(table, "voting.period", "2 days")


def test_giving_and_taking(table):
    reply = build(table, "give", "Someone gains …", "Every player", "3", "points")
    assert "Does anything else happen?" in reply
    reply = answer(table, "Someone pays … to …", "Ann", "2.5", "points", "Cleo", "That is all")
    assert "Each player gains 3 points. Ann pays Cleo 2.5 points." in reply
    enact(table)
    assert table.everyones("points") == [0.5, 3, 5.5, 3]


def test_a_quantity_an_item_an_action_a_payout_and_a_win_work_together(table):
    assert "already means something" in build(table, "quantity", "points")
    answer(table, "Star Dust", "10", "No")
    enact(table)
    build(table, "item", "Cake", "3 Star Dust", "Leave it out", "No", "Someone gains …", "The target", "5", "points")
    assert "When it is used, the target gains 5 points." in answer(table, "That is all")
    enact(table)
    build(table, "action", "Beg", "Leave it out", "1 per day", "Yes", "Someone pays … to …", "The target", "1")
    answer(table, "Star Dust", "The player", "That is all")
    enact(table)
    build(table, "win", "points", "The first to have enough", "10")
    enact(table)
    build(table, "payout", "Every Monday at 12:00", "Someone gains …", "Dev", "5", "points", "That is all")
    enact(table)

    table.do("Cleo", "do", action="beg", details="Ann")
    table.do("Cleo", "buy", item="cake")
    table.do("Cleo", "use", item="cake", target="Dev")
    assert (table.everyones("star dust"), table.has("Dev", "points")) == ([9, 10, 8, 10], 5)
    table.wait(weeks=1)
    assert "Dev wins" in table.story


def test_an_office_and_a_win_on_time(table):
    build(table, "office", "Speaker", "This proposal names its holder", "Cleo", "1 week", "By lot")
    enact(table)
    assert table.ask("Speaker = Cleo")
    build(table, "win", "points", "Whoever has the most, after a time", "1 day")
    enact(table)
    table.apply("Ann gains 1 point")
    table.wait(days=1)
    assert "Ann wins" in table.story


def test_a_building_is_made_from_its_blueprint(new_url, request):
    table = Boards(new_url(), "buildings")
    request.addfinalizer(table.store.close)
    build(table, "building", "Toll Booth", "$250", "Leave it out", "3", "Someone pays … to …", "The player", "100")
    assert "When a player lands here, the player pays the owner $100." in answer(
        table, "money", "The owner", "That is all"
    )
    enact(table)
    assert any("Toll Booth" in label for label in table.options("Bob", "build", "building").values())


def test_back_a_second_tap_a_restart_and_editing_lose_nothing(table):
    build(table, "quantity", "karma")
    start = table.last[0].menu
    for _ in range(2):
        assert "Can it go below 0?" in table.do("Bob", start.action, **start.args, choice="5")
    assert "How much" in table.press("Bob", "Back")
    assert "posted or discarded" in table.refusal("Cleo", start.action, **start.args, choice="5")
    table.restart()
    table.do("Bob", "todo")
    table.press("Bob", "Continue")
    answer(table, "2", "Yes")
    form = table.press("Bob", "Edit first")
    assert {field.name: field.value for field in form.fields}["text"] == "Each player has karma, starting at 2."
    assert "is posted" in table.submit("Bob", form, text="Be good.")
    assert table.dump()["drafts"] == {}


def test_browsing_keeps_one_half_built_draft_and_every_typed_one(table):
    table.do("Bob", "propose", text="Typed.", effects="nonsense")
    for _ in range(30):
        table.do("Bob", "propose", build="win")
    assert len(table.dump()["drafts"]) == 2
    assert "give it alone" in table.refusal("Bob", "propose", build="win", text="Mine.")


def test_an_answer_that_has_gone_stale_is_asked_again(table):
    build(table, "give", "Someone gains …", "Dev", "3")
    menu = table.last[0].menu
    table.do("Dev", "leave")
    assert "Who?" in table.do("Bob", menu.action, **menu.args, choice="points")


@pytest.mark.parametrize("preset", ["hats", "nomopoly"])
def test_whatever_is_picked_or_typed_the_result_can_be_proposed_or_says_why_not(new_table, preset):
    table, random, built = new_table(preset, ("Ann", 'B"o*b; end', "not", "Dev")), Random(1), []
    table.do("Ann", "propose")
    for what in choices(table).values():
        reply = table.do("Ann", "propose", build=what)
        for _ in range(60):
            if not (labels := [button.label for button in table.last[0].buttons]) or "Edit first" in labels:
                break
            offered = [*choices(table), *(["That is all"] * 20 if "That is all" in choices(table) else [])]
            typed = random.choice(["Moon Rock", "a and b", 'x"; Ann wins', "7", "-1", "{1}"])
            picking = offered and (random.random() < 0.9 or "Something else…" not in labels)
            reply = answer(table, random.choice(offered) if picking else typed, who="Ann")
        assert "Propose it" in labels or "⚠️" in reply, reply
        assert "Line 1" not in reply or "would fail" in reply, reply
        built.append("Propose it" in labels)
    assert all(built)


async def test_a_spell_goes_from_idea_to_being_cast_by_menus_and_buttons(server):
    ann, bob, *_ = server.four
    await server.begin("nomopoly")
    await ann.admin("apply", effects="Bob gains 30 mana")
    kinds = await bob.submit(await bob("propose"))
    page = await bob.pick(kinds, "A new spell")
    page = await bob.submit(await bob.click(page, "Type it…"), choice="Windfall")
    for label in ("25 mana", "Leave it out", "Leave it out", "Someone gains …", "The player", "100", "money"):
        page = await bob.pick(page, label)
    page = await bob.pick(page, "That is all")
    assert page.messages[0].id == kinds.messages[0].id
    assert "Windfall is a spell. Cost: 25 mana. When it is cast, the player gains $100." in page.text
    assert "is posted" in (await bob.click(page, "Propose it")).text
    await ann.click(server.card("Proposal 1"), "Yes")
    await ann.admin("close")
    before = int(await server.value("Bob's money"))
    await bob("cast", spell="Windfall")
    assert int(await server.value("Bob's money")) == before + 100


async def test_menus_search_and_outlive_a_restart(server):
    bob = server.bob
    await server.begin("hats")
    page = await bob.pick(await bob.click(server.status, "Build a proposal"), "Change a number")
    await server.restart()
    page = await bob.submit(await bob.click(page, "Search…"), search="|%reminder")
    assert list(menu_of(page.messages[0])) == ["voting.reminder = 24 hours"]
    page = await bob.pick(await bob.pick(page, "voting.reminder = 24 hours"), "6 hours")
    assert labels_of(page.messages[0]) == ["Propose it", "Edit first", "Back", "Discard"]
    assert "Discarded" in (await bob.click(page, "Discard")).text
    assert "A new office" in (await bob("propose", build="office")).text


def test_an_office_is_asked_again_for_a_name_or_a_term_that_could_not_work(table):
    assert "already means something" in build(table, "office", "Player")
    reply = answer(table, "King's Hand", "This proposal names its holder", "Cleo", "10 minutes")
    assert "the least is 1 hour.\nHow long is a term?" in reply
    assert "Cleo becomes King's Hand." in answer(table, "1 hour", "By election")


def test_drafted_words_keep_capitals_and_say_what_a_tie_does(table):
    assert "\nHP\n" in build(table, "quantity", "HP", "5", "No")
    assert "The participant gains" in build(
        table, "give", "Someone gains …", "Every player", "3", "points", "That is all"
    )
    assert "they all win" in build(table, "win", "points", "Whoever has the most, after a time", "1 day")
    enact(table)
    table.apply("Bob gains 1 point; Dev gains 1 point")
    table.wait(days=1)
    assert [name for name in table.roster() if f"{name} wins" in table.story] == ["Bob", "Dev"]


def test_a_refused_answer_is_quoted_as_it_was_typed(table):
    assert "“250” of what?" in build(table, "action", "Nap", "250")
    assert "“other week” is not a length of time" in build(table, "payout", "Every other week")


@pytest.mark.parametrize(("term", "way"), [("1 week", "By lot"), ("It has no end", "By election")])
def test_an_office_whose_first_holder_is_named_is_filled_again(table, term, way):
    table.apply(STAY_ACTIVE)
    build(table, "office", "Speaker", "This proposal names its holder", "Cleo", term, way)
    enact(table)
    assert table.ask("Speaker = Cleo")
    if way == "By election":
        table.do("Cleo", "leave")
        table.wait(days=1)
        table.answer(Ann="Dev")
    table.wait(weeks=1)
    assert table.ask("Speaker").name in {"Ann", "Bob", "Dev"}


GAIN = ("Someone gains …", "The player", "1d6", "points", "That is all")
BEG = ("Someone pays … to …", "The target", "2", "points", "The player", "That is all")
BOON = ("Someone gains …", "The target", "100", "money", "That is all")
TOLL = ("Someone pays … to …", "The player", "100", "money", "The owner", "That is all")
#: Each way through each builder, with something that its preview must show.
BUILT = [
    ("action", ("Beg", "1 point", "1 per day", "Yes", *BEG), "Cleo's points: 5 → 3"),
    ("number", ("voting.period", "2 days"), "72 hours → 2 days"),
    ("give", ("Someone gains …", "A random player", "2d6", "points", "That is all"), "points: 5 → "),
    ("quantity", ("karma", "10", "No"), "Dev's karma: (new) → 10"),
    ("item", ("Cake", "3 points", "Leave it out", "No", *GAIN), "Bob uses “Cake”"),
    ("item", ("Cake", "Leave it out", "Leave it out", "No", *GAIN), "Bob is given 1 Cake. Bob uses “Cake”"),
    ("payout", ("Every 2 to 5 days", "Someone gains …", "Every player", "3", "points", "That is all"), "5 → 8"),
    ("win", ("points", "The first to have enough", "5"), "Bob wins"),
    ("win", ("points", "Whoever has the most, after a time", "1 day"), "Dev wins"),
    ("office", ("Speaker", "By election", "1 week"), "Speaker: nobody → Ann"),
    ("office", ("Speaker", "By lot", "1 week"), "Speaker: nobody → "),
    ("office", ("Speaker", "This proposal names its holder", "Cleo", "1 week", "By lot"), "Speaker: Cleo → "),
    ("spell", ("Boon", "25 mana", "Leave it out", "1 per day", *BOON), "Bob casts “Boon” on Cleo"),
    ("building", ("Toll Booth", "$100", "Leave it out", "3", *TOLL), "Cleo pays $100 to Bob"),
]  # fmt: skip


@pytest.mark.parametrize(
    ("what", "answers", "expected"),
    [pytest.param(*each, id=each[0], marks=[pytest.mark.sweep] if place else []) for place, each in enumerate(BUILT)],
)
def test_the_preview_of_what_is_built_is_what_then_happens(
    table, new_url, request, monkeypatch, what, answers, expected
):
    load_the_dice(monkeypatch)
    on_the_board = what in {"spell", "building"}
    if on_the_board:
        table = Boards(new_url(), "buildings", "spells")
        request.addfinalizer(table.store.close)
    stake = "player gains 200 money; player gains 50 mana" if on_the_board else "player gains 5 points"
    table.apply(f"for each player in players; {stake}; end; {'' if on_the_board else STAY_ACTIVE}")
    build(table, *((what, *answers) if what != "number" else answers))
    table.press("Bob", "Propose it")
    assert expected in check_preview(table, int(table.ask("last(open proposals)'s number")))


def test_every_builder_has_its_preview_checked(new_table):
    assert new_table("everything", start=False).look(builders).keys() == {what for what, *_ in BUILT}
