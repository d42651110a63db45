"""An action's input can be a paragraph."""

from tests.harness.server import text_of

APOLOGY = " ".join(["Sorry, all."] * 100)


def apologising(kind="a long text"):
    return (
        f'action "Apologise"; input: apology is {kind}; when taken; player gains count(words(apology)) points; end; end'
    )


def test_a_long_text_takes_1500_characters(table):
    table.apply(apologising())
    table.do("Bob", "do", action="Apologise", details=APOLOGY)
    table.do("Bob", "do", action="Apologise", details="x" * 1500)
    assert "at most 1,500" in table.refusal("Bob", "do", action="Apologise", details="x" * 1501)
    assert table.has("Bob", "points") == 201


def test_a_plain_text_keeps_its_100_characters(table):
    table.apply(apologising("text"))
    table.do("Bob", "do", action="Apologise", details="x" * 100)
    assert "at most 100" in table.refusal("Bob", "do", action="Apologise", details="x" * 101)
    assert "at most 100" in table.refusal("Bob", "fill_in", action="Apologise", a="x" * 101)


def test_a_long_text_is_not_cut_where_it_repeats_its_own_name(table):
    table.apply(apologising())
    assert "twice" in table.refusal("Bob", "do", action="Apologise", details="apology: Here is my apology: sorry")


async def test_a_long_text_is_typed_in_a_paragraph_field_and_announced_unless_secret(server):
    await server.begin("blank")
    await server.ann.admin("apply", effects=apologising().replace("when", "input: aside is a secret long text; when"))
    form = await server.bob.click(await server.bob("do", action="Apologise"), "Fill it in")
    before = len(server.posts())
    await server.bob.submit(form, a=f"{APOLOGY}\n\n@everyone", b="Not really.")
    await server.bob("do", action="Apologise", details=f"apology: {'*_' * 750}, aside: Not really.")
    posts = server.posts()[before:]
    said = "".join(map(text_of, posts))
    assert APOLOGY in said
    assert (said.count("*"), said.count("_")) == (750, 750)
    assert "Not really" not in said
    assert not any(each.mention_everyone for each in posts)
    assert await server.value("Bob's points") == "201"
