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


def asking(sort):
    return f'ask Bob "Why?", for {sort}; when answered; Bob gains count(words(answer)) points; end; end'


def test_an_answer_is_long_only_if_the_question_says_so(table):
    for sort, most in (("text", 80), ("a long text", 1_500)):
        table.apply(asking(sort))
        assert f"at most {most:,}" in table.refusal(
            "Bob", "answer", prompt=table.questions("Bob")[0], choice="x" * (most + 1)
        )
        table.answer(Bob="x" * most)
    assert table.has("Bob", "points") == 2


async def test_a_long_answer_is_typed_in_a_paragraph_field_and_announced_whole(server):
    await server.begin("blank")
    await server.ann.admin("apply", effects=asking("a long text"))
    form = await server.bob.click(server.post("Waiting for"), "Answer…")
    await server.bob.submit(form, choice=f"{APOLOGY}\n\n{'*_' * 140} Bye.")
    assert APOLOGY in "".join(map(text_of, server.posts()))
    assert await server.value("Bob's points") == "201"


def test_help_lists_long_texts(table):
    pages = [table.do("Bob", "help", topic="words")]
    while "long text" not in pages[-1]:
        pages.append(table.press("Bob", "Next"))
    assert "for a long text" in pages[-1]


def test_a_long_field_is_not_cut_at_a_sum_or_at_a_fields_name(table):
    table.apply('field "card"; type: long text; end; field "cost"; type: number; end')
    card = f"{APOLOGY}\nIts cost: none, x = 2"
    number = table.propose("Ann", fields=f"card = {card}\ncost = 3")
    table.do("Ann", "revise", proposal=number, fields="cost=4")
    assert [table.ask(f"proposal {number}'s {each}") for each in ("card", "cost")] == [card, 4]
    assert "at most 1,500" in table.do("Bob", "propose", text="Tea.", fields=f"card = {'x' * 1501}")


async def test_long_fields_and_proposals_as_fields_show_on_the_post(server):
    await server.begin("blank")
    await server.ann.admin("apply", effects='field "card"; type: long text; end; field "needs"; type: proposal; end')
    await server.ann("propose", text="Tea is at four.")
    await server.bob("propose", text="Cake follows.", fields=f"needs=1, card={APOLOGY}")
    assert "Needs: proposal 1" in text_of(server.card("Proposal 2"))
    assert APOLOGY in text_of(server.card("Proposal 2"))
