from tests.harness.server import text_of


async def test_a_preview_opens_with_the_warning_that_nobody_could_propose(server):
    await server.begin("blank")
    await server.ann(
        "propose", text="Only the rich may propose.", effects="a player may propose if player's points > 5"
    )
    shown = (await server.bob.click(server.card("Proposal 1"), "Preview")).text
    assert "no player could make a proposal" in shown.partition("If it passed now")[0]
    assert "no player could" not in server.said


async def test_a_voter_sees_the_last_step_of_a_rule_that_has_several(server):
    await server.begin("blank")
    effects = """each player has seeds; each player has sown, starting at no
        action "Reap"; only if player's sown, saying "Sow first."; when taken; player gains 7 points; end; end
        action "Sow"; only if player's seeds >= 2; when taken; set player's sown to yes; end; end"""
    await server.ann("propose", text="We farm.", effects=effects.replace("\n", ";"))
    shown = (await server.bob.click(server.card("Proposal 1"), "Preview")).text
    assert "Bob's points: 0 → 7" in shown.partition("Bob takes the action “Sow”")[2]
    assert shown.count("Suppose that the") == 1


async def test_effects_too_long_for_the_form_are_attached_previewed_and_applied(server):
    await server.begin("blank")
    effects = "".join(f'announce "{"Hear this. " * 20}{each}"\n' for each in range(20)) + "Cleo gains 3 points\n"
    assert len(effects) > 4_000
    await server.ann("propose", kind="state", text="Cleo is paid.", file=("pay.effects.txt", effects.encode()))
    post = server.card("Proposal 1")
    assert "Cleo is paid." in text_of(post)
    assert "Cleo's points: 0 → 3" in (await server.bob.click(post, "Preview")).text
    for person in server.four:
        await person.click(post, "Yes")
    await server.wait(days=8)
    assert await server.value("Cleo's points") == "3"
