import pytest

from tests.harness.server import labels_of
from tests.harness.table import Refused

ELECTED = 'office "Speaker"; term: 1 week; election: 2 days; only if player is not Dev; end'
BY_SEAT = 'office "Chair"; term: 1 day; successor: first(players where player is not Chair); end'


@pytest.fixture
def table(table):
    table.apply("change inactivity.period to 365 days")
    return table


def holder(table, office):
    table.wait(seconds=0)
    return table.do("Ann", "ask", question=office).rpartition("= ")[2]


def test_an_election_fills_an_office_and_another_ends_its_term(table):
    table.apply(ELECTED)
    table.wait(seconds=0)
    assert "no answer called" in table.refusal("Ann", "answer", prompt=table.questions("Ann")[0], choice="Dev")
    table.answer(Ann="Bob", Bob="Bob", Cleo="(abstain)")
    assert "“Bob”" not in table.story
    table.restart()
    table.answer(Dev="Cleo")
    assert holder(table, "Speaker") == "Bob"
    assert "Bob (Speaker)" in table.do("Ann", "roster")

    table.wait(weeks=1)
    assert (holder(table, "Speaker"), table.ask("electing Speaker")) == ("Bob", True)
    table.answer(Ann="Ann", Cleo="Cleo")
    table.script_dice(2)
    table.wait(days=2)
    assert holder(table, "Speaker") == "Cleo"
    assert "Ann and Cleo tie" in table.story

    table.wait(days=9)
    assert "Nobody voted" in table.story
    assert holder(table, "Speaker") == "Cleo"


def test_a_candidate_who_leaves_is_not_elected_and_an_election_can_be_cancelled(table):
    table.apply(ELECTED)
    table.wait(seconds=0)
    table.answer(Ann="Bob", Cleo="Bob", Dev="Ann")
    table.do("Bob", "leave")
    assert holder(table, "Speaker") == "Ann"
    table.apply("hold an election for the Speaker")
    with pytest.raises(Refused, match="already under way"):
        table.apply("hold an election for Speaker")
    table.apply("cancel the election for Speaker")
    assert table.open_prompts() == []


def test_an_office_passes_on_at_term_on_resigning_and_on_leaving(table):
    table.apply(BY_SEAT)
    assert holder(table, "Chair") == "Ann"
    table.wait(hours=25)
    assert holder(table, "Chair") == "Bob"
    table.do("Bob", "leave")
    assert holder(table, "Chair") == "Ann"
    table.apply("Cleo becomes the Chair")
    table.wait(hours=1)
    table.do("Cleo", "offices")
    resign = table.last[0].buttons[0]
    assert "don't hold" in table.refusal("Dev", resign.action, **resign.args)
    table.do("Cleo", resign.action, **resign.args)
    assert holder(table, "Chair") == "Ann"


def test_an_office_rests_with_a_suspended_rule_and_goes_with_a_repealed_one(table):
    table.apply(BY_SEAT)
    table.apply("suspend rule 10")
    table.wait(days=3)
    assert holder(table, "Chair") == "Ann"
    table.apply("resume rule 10")
    table.wait(days=1)
    assert holder(table, "Chair") == "Bob"
    table.apply("repeal rule 10")
    assert "Chair" not in table.do("Ann", "roster") + table.do("Ann", "offices")
    assert not [timer for timer in table.dump()["timers"].values() if "offices" in str(timer)]


@pytest.mark.parametrize(
    "how",
    ["when the Chair changes; set Chair to nobody; end", "when Chair changes; Ann gains 1 / (0 * turn) points; end"],
)
def test_a_rule_that_spoils_every_succession_does_not_stop_the_clock(table, how):
    table.apply(f"{BY_SEAT}; {how}")
    table.wait(days=3)
    assert 1 <= table.story.count("becomes Chair") <= 4


def test_names_that_are_taken_or_unknown_are_refused(table):
    table.apply(BY_SEAT)
    for effects, cause in [
        (BY_SEAT, "Rule 10 already defines"),
        ('office "Turn"; end', "already means something else"),
        ('office "Cook"; limit: 1 per day; end', "has no `limit:`"),
        ("each player has a secret bid", "write `secretly has`"),
        ("every day; voting lasts 1 day; end", "outside every block"),
        ("office Chair; end", "Put its name in quotes"),
        ("hold an election for Chiar", "Did you mean Chair?"),
        ('period "Lent"; starts: whenever; end', "not a length of time"),
        ('event "Rain"; Ann gains 1 point; end', "lists only its inputs"),
        ('event "Rain"; input: size is a number; end; trigger Rain', "needs `with` and its size"),
    ]:
        assert cause in table.refusal("Ann", "admin.apply", effects=effects, reason="A test")


async def test_offices_elections_and_things_in_discord(server):
    ann, bob, cleo, _ = server.four
    await server.begin("blank")
    await ann.admin(
        "apply",
        effects=f'{ELECTED}; kind "Ship"; has hull; end; create a Ship for Bob; action "Sink"; power of: Speaker; '
        'input: ship is a Ship; input: how is one of "fire", "ice"; when taken; destroy ship; end; end',
    )
    await server.wait(seconds=1)
    for person in server.four:
        await person.click(server.post("Who is to be Speaker?"), "Bob")
    assert "Ship 1 (owner: Bob, hull: 0)" in (await cleo("things")).text
    form = await bob.click(await bob("do", action="sink"), "Fill it in")
    assert form.menus == {"a": ["Ship 1 (owner: Bob, hull: 0)"], "b": ["fire", "ice"]}
    await bob.submit(form, a="Ship 1", b="ice")
    assert labels_of((await cleo("offices")).messages[0]) == ["Share"]
    page = await bob("offices")
    assert "Powers, with `/do`: “Sink”" in page.text
    await bob.click(page, "Resign as Speaker")
    for words in ("Bob becomes Speaker", "Ship 1 is destroyed", "Bob is no longer Speaker"):
        assert words in server.said


@pytest.mark.parametrize("word", ["office", "team"])
def test_an_office_or_a_team_that_has_ended_drops_out_of_a_stored_list(table, word):
    table.apply(f'enact "Heralds." as rule 50; {word} "Herald"; end')
    table.apply(f'{word} "Page"; end; the game has jobs, which is a list of {word}s')
    table.apply(f"set jobs to {word}s")
    assert table.ask("count(jobs)") == 2
    table.apply("repeal rule 50")
    assert table.ask('"{jobs}"') == "Page"
