"""These tests play a rule with every sort of input from its proposal to its repeal, and read what Discord shows."""

from tests.harness.server import labels_of, raw_text, text_of

GUILDS = """enact {{{Guilds meet.

They may petition.}}} titled "Guilds"
each player has strikes, starting at 2, never below 0, untradable
each player quietly has pleas
each player shows "{player's strikes} left"
item "Bead"; end
office "Warden"; end
action "Petition"
  input: job is an office
  input: stuff is a quantity
  input: plea is a long text
  when taken; player gains 1 stuff; set player's pleas to player's pleas + 1; end
end
action "Offer"; input: goods is a list of items; when taken; announce "Take {goods}."; end; end
action "Name"
  input: idea is text
  when taken
    poll players "Which name?", among list(idea, "Plain"), within 1 day
      when counted; announce "It is {winner}."; end
    end
  end
end
forbid when a player revises a proposal, if proposal's ballots > 0
when a player joins; if player's Bead = 0; player gains 1 Bead; end; end
"""


async def propose_guilds(server):
    await server.begin("blank")
    await server.ann("propose", kind="state", text="Guilds", file=("guilds.effects.txt", GUILDS.encode()))
    return server.card("Proposal 1")


async def enact_guilds(server):
    post = await propose_guilds(server)
    for person in server.four:
        await person.click(post, "Yes")
    await server.wait(days=4)


async def test_a_post_and_its_preview_have_no_noise_or_false_excuse(server):
    post = await propose_guilds(server)
    assert "“Guilds meet. ¶ They may petition.”" in text_of(post)
    assert "rejoins" not in text_of(post)
    shown = (await server.bob.click(post, "Preview")).text
    assert "Ann shows: (new) → “2 left”" in shown
    for noise in ("no proposal to try", "Each player shows", "pleas", "items:", "quantities:"):
        assert noise not in shown


async def test_a_form_takes_an_office_a_quantity_and_a_long_text_that_pings_nobody(server):
    await enact_guilds(server)
    pinged = server.pinged()
    form = await server.bob.click(await server.bob("do", action="Petition"), "Fill it in")
    job, stuff, plea = form.fields
    assert (form.menus[job], form.menus[stuff]) == (["Warden"], ["points", "strikes"])
    words = f"@everyone **now**\n# <@{server.cleo.id}> " + "*" * 1_400
    await server.bob.submit(form, **{job: "Warden", stuff: "strikes", plea: words})
    assert "@\u200beveryone \\*\\*now\\*\\*" in raw_text(server.post("Petition”, with"))
    assert (await server.value("Bob's strikes"), server.pinged()) == ("3", pinged)


async def test_a_list_of_items_is_counted_and_a_poll_keeps_its_texts_as_text(server):
    await enact_guilds(server)
    await server.ann("do", action="Offer", details="4 Bead")
    assert "with goods 4 Beads (rule 10).\n> Take 4 Beads." in server.said
    await server.ann("do", action="Name", details="**Bold**")
    poll = server.post("Which name?")
    assert labels_of(poll) == ["**Bold**", "Plain"]
    for person in server.four:
        await person.click(poll, "**Bold**")
    assert "It is \\*\\*Bold\\*\\*." in raw_text(server.post("is over"))


async def test_a_rules_page_gives_a_quantitys_terms_and_its_repeal_names_what_ends(server):
    await enact_guilds(server)
    page = (await server.bob("rule", name="Guilds")).text
    assert "strikes, starting at 2, never below 0, not for /give or /trade." in page
    reply = await server.ann("propose", kind="state", text="Enough", effects="repeal rule 10")
    guard = "forbid when a player revises a proposal, if proposal's ballots > 0"
    assert f"its effects “{guard}” and “when a player joins”" in reply.text


async def test_a_preview_shows_bookkeeping_if_that_is_all_that_changes(server):
    await server.begin("blank")
    effects = 'the game quietly has knocks; action "Knock"; when taken; set knocks to 1; end; end'
    await server.ann("propose", text="Players may knock.", effects=effects)
    assert "knocks (not announced): 0 → 1" in (await server.bob.click(server.card("Proposal 1"), "Preview")).text


async def test_a_preview_works_out_derived_values_and_the_status(server):
    await server.begin("blank")
    effects = '''each player's worth is player's seat * 2; the game's top is 7; the status shows "Top {top}"'''
    await server.ann("propose", text="Worth counts.", effects=effects)
    shown = (await server.bob.click(server.card("Proposal 1"), "Preview")).text
    for line in ("Bob's worth: (new) → 4", "top: (new) → 7", "the status shows: (new) → “Top 7”"):
        assert line in shown
    assert "did not come up" not in shown
