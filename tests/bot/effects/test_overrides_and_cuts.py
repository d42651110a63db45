"""No text is cut in silence, overrides and guards reach as far as they say, and texts can be put in order."""

import pytest

from bot.effects.run import scripts

STOP = 'action "Stop"; when taken; nobody wins; end; end'
RIVALS = ["instead when the game ends; Bob gains 1 point; end", "forbid when the game ends"]
GUARD = "forbid when a rule is changed, if rule = this rule"
LONG = " ".join(["Tea is at four."] * 200)


def enact(table, title, effects):
    table.adopt(kind="state", effects=f'enact "{title}." titled "{title}"\n{effects}')


def test_a_long_text_goes_whole_into_a_value_and_a_rule(table):
    table.apply(f'enact "{LONG}" titled "Tea"; the game has draft, which is text')
    table.apply('let tea be rule "Tea"; set draft to "{tea\'s text} More."; reword rule "Tea" as "{draft} End."')
    assert len(LONG) + 11 == table.ask('length(rule "Tea"\'s text)')


def test_a_text_that_is_too_long_is_an_error(table):
    table.apply(f'enact "{LONG}" titled "Tea"; the game has draft, which is text')
    start = 'let t be rule "Tea"\'s text; '
    assert "at most 20,000" in table.bad(start + f'set draft to "{"{t}" * 7}"')
    assert "at most 50,000" in table.bad(start + f'reword rule "Tea" as "{"{t}" * 16}"')


def test_a_running_log_that_the_first_release_stored_stays_short_and_keeps_running(table):
    effects = f'the game has diary, which is text; every hour; set diary to "{LONG[:1500]} {{diary}}"; end'
    table.change(lambda game: scripts.apply(game, effects, {}))
    table.wait(hours=20)
    assert 1_990 < table.ask("length(diary)") <= 2_000
    assert not table.look(lambda game: game.law.numbered(10).suspended)


def test_a_long_announcement_says_that_it_is_shortened(table):
    table.apply(f'announce join(list("{LONG}", "Cake."), " ")')
    assert "shortened from 3,205 characters" in table.story


def test_choices_that_start_alike_stay_apart(table):
    table.apply(f'ask Bob "Which?", among list("{"x" * 90}a", "{"x" * 90}b"); when answered; announce answer; end; end')
    table.answer(Bob="2. " + "x" * 76 + "…")
    assert "x" * 90 + "b" in table.story


def test_a_revision_restarts_the_age_but_not_first_posted(table):
    proposal = table.propose("Bob", "Tea is at four.")
    for text in ("Tea is at five.", "Tea is at six."):
        table.wait(hours=1)
        table.do("Bob", "revise", proposal=proposal, text=text)
    assert table.ask("proposal 1's age < 1 hour and now - proposal 1's first posted = 2 hours") is True


def test_a_period_says_when_it_began(table):
    table.apply('period "Season"; end; begin Season')
    table.wait(hours=3)
    assert table.ask("now - Season's began = 3 hours") is True


@pytest.mark.parametrize("rival", RIVALS)
@pytest.mark.parametrize("lift", ["this rule overrides every other rule", "allow when the game ends"])
@pytest.mark.parametrize("armour", ["", "make this rule immutable", GUARD])
def test_an_override_or_an_allow_lifts_a_rival_unless_it_is_stronger_or_guarded(table, rival, lift, armour):
    table.apply(f'enact "Old." titled "Old"\n{rival}\n{armour}')
    enact(table, "Stop", f"{STOP}\n{lift}")
    table.do("Bob", "do", action="Stop")
    assert ("The game is over" in table.story) is (not armour)


def test_an_override_does_nothing_for_effects_that_the_first_release_stored(table):
    table.apply(RIVALS[1])
    enact(table, "Stop", f"{STOP}\nthis rule overrides every other rule")
    table.change(lambda game: setattr(game.law.version(game.law.find("Stop")), "names", {}))
    table.do("Bob", "do", action="Stop")
    assert "The game would end" in table.story


def test_allow_lifts_who_may_propose_and_vote_and_an_override_does_not(table):
    table.apply("a player may propose if player is not Cleo; a player may vote if player is not Cleo")
    table.apply('enact "Top." titled "Top"; this rule overrides every other rule; the game has pot')
    assert "You can't propose" in table.do("Cleo", "propose", text="Tea.")
    table.apply("allow when a player proposes; allow when a player votes")
    table.vote(table.propose("Cleo", "Tea."), Cleo="yes")
    assert table.ask("Cleo is in proposal 1's yes voters") is True


@pytest.mark.parametrize(("first", "then"), [("nobody wins", "Bob wins"), ("Bob wins", "nobody wins")])
def test_a_game_ends_with_a_winner_or_without(table, first, then):
    table.apply(f"when the game ends; {then}; end")
    table.apply(first)
    assert ("Nobody wins" in table.story, "🏆" in table.story) == (first == "nobody wins", first == "Bob wins")


@pytest.mark.parametrize(
    ("event", "work", "sign"),
    [
        ("a player leaves", "remove Dev from the game", "Dev leaves the game"),
        ("the game is paused", "pause the game", "The game is paused, until"),
        ("a player joins", 'reserve a seat for "Eve"', "Eve joins"),
    ],
)
def test_only_an_admin_does_an_admins_work_past_a_guard(table, event, work, sign):
    table.apply(
        f'forbid when {event}, saying "No."; action "Go"; when taken; trigger Off; end; end\n'
        f'event "Off"; end; when Off happens; {work}; end'
    )
    table.do("Bob", "do", action="Go")
    assert "forbids that. No." in table.story
    assert "suspended" not in table.story
    assert sign not in table.story
    table.apply(work)
    assert sign in table.story


def test_texts_are_put_in_natural_order(table):
    gates = 'list("gate 10", "Zoo", "Gate 2", "Éclair")'
    assert table.ask(f"alphabetical({gates})") == ["Éclair", "Gate 2", "gate 10", "Zoo"]
    assert table.ask("first(ranked(list(Dev, Bob), player's name)) is Bob") is True
    for test in ('"a" < "b"', "Ann's name < Bob's name"):
        assert "`alphabetical" in table.bad(f"if {test}; Ann gains 1 point; end")


def test_a_question_to_someone_who_leaves_runs_its_default(table):
    before = table.has("Ann", "points")
    table.apply('ask Bob "Well?", within 1 day, default "Keep"; option "Keep"; Ann gains 2 points; end; end')
    table.do("Bob", "leave")
    assert table.has("Ann", "points") == before + 2


def test_a_vote_that_only_abstains_is_tallied_under_its_own_name(table):
    table.apply('vote "Left"; counts as: abstain; end')
    table.vote(table.propose("Ann", "Tea."), Bob="left", Cleo="abstain")
    page = table.do("Ann", "proposals", number=1)
    assert "Left (1): Bob" in page
    assert "Abstain (1): Cleo" in page


def test_a_price_that_names_its_own_item_is_told_so(table):
    assert "the item itself" in table.bad('item "Farm"; cost: 2 points or 1 point and 2 Farms; end')


def test_a_dispute_names_rules_by_their_titles(table):
    table.apply('enact "A." titled "Spells"; enact "B." titled "Catch 2"')
    table.do("Bob", "dispute", text="Why?", rules="spells, Catch 2")
    assert table.look(lambda game: game.law.find("Catch 2").shown) in table.story


def test_a_running_log_of_the_first_release_stays_short_when_an_amendment_keeps_it(table):
    effects = f'the game has diary, which is text; when a player gains points; set diary to "{LONG} {{diary}}"; end'
    table.change(lambda game: scripts.apply(game, effects, {}))
    table.adopt(kind="state", effects=f"for rule 10\n{effects}\nthe game has pot\nend")
    table.apply("for each n in numbers(1, 8); Ann gains 1 point; end")
    assert table.ask("length(diary)") < len(LONG) + 20
    assert not table.look(lambda game: game.law.numbered(10).suspended)


def test_a_revision_is_tested_by_when_its_proposal_was_first_posted(table):
    table.apply('proposal "ordinary"; only if now - proposal\'s first posted < 1 hour; end')
    proposal = table.propose("Bob", "Tea.")
    table.wait(hours=2)
    assert "does not allow that proposal" in table.do("Bob", "revise", proposal=proposal, text="Cake.")


def test_a_refused_revision_names_the_part_that_it_fails(table):
    table.apply('proposal "ordinary"; only if count(open proposals) < 1 and length(proposal\'s text) < 6; end')
    reply = table.do("Bob", "revise", proposal=table.propose("Bob", "Tea."), text="Cake and tea.")
    assert "only if the length of the proposal's text is under 6" in reply
