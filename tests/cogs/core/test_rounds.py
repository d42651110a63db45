import pytest

from bot.engine import lawmaking
from bot.engine.terms import swap
from bot.offline.scratch import scratch_service
from bot.offline.simulation import Simulation
from cogs.core.rulebook import agreement
from models import Phase
from tests.harness.archive import complete_export, public_export
from tests.harness.previews import check_preview, load_the_dice

IN_ROUNDS = "change rounds.win to ends the round"


@pytest.fixture
def game(new_table):
    table = new_table("blank")
    table.apply(IN_ROUNDS)
    return table


def enact(table, title, effects="", under=None, text=None):
    """Enact a rule with standing effects, and tag it with its title."""
    table.adopt(text or f"{title} matters.", title=title, effects=effects)
    table.apply(
        f'set rule "{title}"\'s tag to "{title.lower()}"' + (f'; move rule "{title}" under %{under}' if under else "")
    )


def own_rules(table):
    return table.look(lambda game: [rule.title for rule in game.law.book() if not rule.key])


def test_a_win_ends_a_game_that_has_not_chosen_rounds(new_table):
    table = new_table("blank")
    assert "A win ends this game" in table.do("Bob", "rounds")
    table.apply("list(Ann, Bob) win")
    assert table.phase is Phase.ENDED
    assert "The game is over. 🏆 Ann and Bob win." in table.story
    assert "Round" not in table.do("Bob", "status")


def test_a_win_is_recorded_and_a_new_round_begins_with_nothing_cleared(game):
    enact(game, "Tea", "a player wins if player's points >= 10")
    waiting = game.propose("Bob")
    game.apply("Bob gains 10 points")
    assert game.phase is Phase.RUNNING
    assert game.ask("round = 2 and round number - 1 = 1 and Bob's rounds won = 1 and first(last winners) = Bob")
    assert (game.has("Bob", "points"), own_rules(game), game.status(waiting)) == (10, ["Tea"], "open")
    game.apply("Bob gains 1 point")
    assert game.ask("round") == 2


def test_joint_winners_are_announced_once_however_each_came_to_win(game):
    game.apply('a player wins if player\'s points >= 10; when a player wins; announce "Hail {player}!"; end')
    game.apply("Ann wins; Bob wins; Ann wins; Cleo gains 10 points")
    assert game.story.count("🏆") == 1
    assert "Round 1 is over. 🏆 Ann, Bob and Cleo win." in game.story
    assert game.story.count("> Hail") == 3
    assert game.ask("round") == 2


def test_a_built_in_win_ends_the_round_too(new_table):
    table = new_table("classic")
    table.apply(f"{IN_ROUNDS}; change rounds.keeps to nothing")
    book = table.book()
    table.apply("Bob gains 200 points")
    assert (table.phase, table.has("Bob", "points"), table.book()) == (Phase.RUNNING, 0, book)
    assert table.ask("Bob's rounds won") == 1


@pytest.mark.parametrize(("preset", "thing"), [("classic", "points"), ("nomopoly", "laps")])
def test_a_built_in_race_is_not_won_again_with_the_last_rounds_score(new_table, preset, thing):
    table = new_table(preset)
    table.apply(IN_ROUNDS)
    table.apply(f"Bob gains 200 {thing}")
    table.apply(f"Bob gains 1 {thing}")
    assert (table.ask("round number"), table.ask("Bob's rounds won"), table.has("Bob", thing)) == (2, 1, 1)


def test_a_full_book_ends_a_round_of_hats_but_too_few_players_end_the_game(new_table):
    table = new_table("hats")
    table.apply(f"{IN_ROUNDS}; change rounds.keeps to nothing; change ending.most_rules to {len(table.book())}")
    table.apply("Bob gains 1 bouncy ball")
    table.apply('enact "One too many."')
    assert (table.phase, table.ask("round"), table.ask("count(last winners) = Bob's rounds won")) == (
        Phase.RUNNING,
        2,
        True,
    )
    table.do("Dev", "leave")
    assert table.phase is Phase.ENDED


def test_a_new_round_keeps_the_sections_that_the_rules_name_and_repeals_the_rest(game):
    game.apply("change rulebook.numbering to outline")
    for title, under in (("Play", None), ("Fish", "play"), ("Nets", "play"), ("Core", None), ("Oath", "core")):
        enact(game, title, under=under)
    enact(game, "Gold", "each player has gold")
    enact(game, "Mint", "when a proposal passes; proposer gains 1 gold; end")
    enact(game, "Keeping", 'a new round keeps %core; a new round keeps a rule if rule\'s title = "Nets"')
    game.apply("change rounds.keeps to nothing; Ann wins")
    assert own_rules(game) == ["Play", "Nets", "Core", "Oath", "Keeping"]
    assert "suspended" not in game.story
    assert "the start of round 2" in game.do("Bob", "rule", name="Fish")
    assert game.look(lambda game: game.law.find("Nets").shown.endswith(".1"))


def test_a_guard_on_repeals_holds_against_a_new_round_that_an_admin_orders(game):
    enact(game, "Tea")
    enact(game, "Cake")
    enact(game, "Guard", 'forbid when a rule is repealed, if rule\'s title is not "Cake"')
    game.apply("change rounds.keeps to nothing; begin the next round")
    assert own_rules(game) == ["Tea", "Guard"]
    assert "Nobody wins." in game.story


STOCK = """a new round keeps this rule
each player has karma, starting at 5
each player has fame
each player secretly has bid
the game has jackpot, starting at 1
item "Cake"; end
office "Speaker"; end
office "Clerk"; end
kind "Ship"; has hull, starting at 3; end
when a player loses karma; player gains 100 fame; end"""


def test_whatever_is_not_named_is_cleared_and_a_reset_is_no_loss(game):
    enact(game, "Stock", STOCK)
    game.apply(
        "Bob gains 3 karma; Bob gains 2 fame; Bob gains 1 Cake; set jackpot to 9; Bob becomes Speaker;"
        "Cleo becomes Clerk; create a Ship for Bob; set Bob's bid to 4; after 2 days; Bob gains 50 fame; end"
    )
    game.apply('there is an item "Relic"')
    game.do("Bob", "trade", player="Cleo", give="1 Cake", get="1 karma")
    waiting = game.propose("Dev")
    game.apply("change rounds.keeps to fame and the Clerk; Ann wins")
    game.wait(days=3)
    assert game.ask("Bob's karma = 5 and Bob's fame = 2 and Bob's Cake = 0 and jackpot = 1 and count(ships) = 0")
    assert game.ask("Speaker is nobody and Clerk is Cleo and count(items) = 1")
    assert (game.status(waiting), game.open_prompts(), game.roster()) == ("void", [], ["Ann", "Bob", "Cleo", "Dev"])
    assert "bid: 0" in game.do("Bob", "me")


def test_a_name_that_means_nothing_cannot_be_kept(game):
    refusal = game.refusal("Ann", "admin.apply", effects="change rounds.keeps to pionts", reason="A slip")
    assert "can't keep “pionts”" in refusal
    assert "points" in refusal


DYNASTY = """office "Emperor"; end
when a round ends; set Emperor to winner; end
action "Ascend"
  power of: Emperor
  input: theme is text
  input: word is text
  only if between rounds
  when taken
    rename the term "player" as word
    begin the next round called theme
  end
end
forbid when a player proposes, if hiatus
a new round keeps this rule"""


def test_the_winner_takes_an_office_and_ends_the_hiatus_with_new_words(game):
    enact(game, "Dynasties", DYNASTY, text="A player who wins rules the other players.")
    game.apply("change rounds.keeps to Emperor; change rounds.next to when the rules say; Bob wins")
    game.wait(days=5)
    assert game.ask("hiatus and round = 1 and Emperor is Bob")
    assert "Round 2 begins when a rule" in game.do("Dev", "status")
    with pytest.raises(Exception, match="forbids"):
        game.propose("Dev")
    game.apply("Cleo wins")
    assert "Round 1 is already over" in game.story
    game.do("Bob", "do", action="Ascend", details="theme: Jungle, word: Explorer")
    assert game.ask('not hiatus and round = 2 and round name = "Jungle" and Emperor is Bob')
    assert game.ask("%dynasties's text") == "An Explorer who wins rules the other Explorers."
    game.apply("Cleo wins")
    game.do("Cleo", "do", action="Ascend", details="theme: Cloister, word: monk")
    assert game.ask("%dynasties's text") == "A monk who wins rules the other monks."


def test_a_renamed_term_reaches_the_sentences_of_settings_and_leaves_every_rule_in_step(game):
    def book(game):
        return " ".join(f"{each.title} {each.text}" for each in game.law.whole().entries)

    before = game.look(book)
    game.apply('rename the term "player" as "pirate"; change voting.period to 31 hours')
    assert "player" not in game.look(book).lower()
    assert "31 hours" in game.look(book)
    assert "Inactive Pirates" in game.look(book)
    assert not game.look(lambda game: [each for each in game.law.book() if agreement.disagreement(game, each)])
    game.apply('rename the term "pirate" as "player"; change voting.period to 72 hours')
    assert game.look(book) == before


@pytest.mark.parametrize(
    ("term", "word", "why"),
    [
        ("player", "proposal", "already means something"),
        ("walrus", "seal", "No rule has"),
        ("player", "<@1>", "won't do"),
    ],
)
def test_a_renaming_that_would_garble_the_book_is_refused(game, term, word, why):
    effects = f'rename the term "{term}" as "{word}"'
    assert why in game.refusal("Ann", "admin.apply", effects=effects, reason="A test")


def test_a_timed_hiatus_ends_by_itself_and_its_winner_does_not_win_again(game):
    game.apply(
        "change rounds.next to after a hiatus; a player wins if player's points >= 1;"
        'when a hiatus begins; announce "Rest."; end; when a hiatus ends; announce "Up!"; end;'
        "when a round begins; winner gains round points; end"
    )
    game.apply("Bob gains 1 point")
    game.wait(hours=71)
    assert game.ask("between rounds")
    game.wait(weeks=1)
    assert (game.ask("round"), game.has("Bob", "points")) == (2, 3)
    assert (game.story.count("> Rest."), game.story.count("> Up!")) == (1, 1)


def test_a_rule_can_call_a_hiatus_within_a_round_and_say_what_may_be_done(game):
    game.apply(
        'there is a hiatus while count(open proposals where proposal\'s title = "Victory") > 0;'
        'forbid when a player takes any action, if hiatus and action is not "vote"'
    )
    claim = game.propose("Bob", title="Victory")
    assert "There is a hiatus" in game.do("Dev", "status")
    assert "forbids" in game.refusal("Dev", "roll", dice="1d6")
    game.vote(claim, Dev="no")
    game.wait_for_result(claim)
    assert "The hiatus is over" in game.story
    game.do("Dev", "roll", dice="1d6")


def test_rules_that_would_change_rounds_or_hiatus_for_ever_come_to_rest(game):
    game.apply("when a round begins; Ann wins; begin the next round; end; there is a hiatus while not hiatus")
    game.apply("Bob wins")
    assert game.ask("round") == 2


def test_a_limit_counts_by_the_round_and_the_number_can_be_corrected(game):
    game.apply('action "Bow"; limit: 1 per round; when taken; player gains 1 point; end; end; set round to 40')
    game.do("Bob", "do", action="Bow")
    assert "once each round" in game.refusal("Bob", "do", action="Bow")
    game.apply("end the round")
    game.do("Bob", "do", action="Bow")
    assert "from 41" in game.refusal("Ann", "admin.apply", effects="set round to 3", reason="A slip")


def test_a_period_that_players_called_round_keeps_its_words(game):
    game.apply('period "Round"; end; when a Round begins; Bob gains Round\'s number points; end')
    game.apply("begin Round; Ann wins")
    assert game.has("Bob", "points") == 1


def two_rounds(table):
    table.apply(f"{IN_ROUNDS}; change rounds.keeps to nothing")
    enact(table, "Tea", 'each player has scones; office "Host"; end')
    table.apply('Bob gains 7 scones; Bob becomes Host; rename the term "player" as "guest"')
    before = table.last_entry
    table.apply('Bob wins; begin the next round called "Coffee"')
    return before


def test_a_past_round_stays_readable(game):
    two_rounds(game)
    game.propose("Dev", title="Beans")
    assert "🏆 Bob: round 1" in game.do("Eve", "rounds")
    assert "🏆 Bob · points: 0, scones: 7, Host" in game.do("Eve", "rounds", number=1)
    assert "Tea" in game.press("Eve", "Its rules")
    assert "Tea" not in game.do("Eve", "rules")
    assert "Tea matters." in game.do("Eve", "round_proposals", number=1, choice=1)
    lists = [game.do("Eve", "round_proposals", number=each) for each in (1, 2)]
    assert [("Tea" in each, "Beans" in each) for each in lists] == [(True, False), (False, True)]
    assert "There is no round 3" in game.refusal("Eve", "rounds", number=3)
    assert "No round 2 has ended" in game.refusal("Eve", "rules", as_of="round 2")


def test_a_change_of_round_can_be_rewound(game):
    before = two_rounds(game)
    game.admin("rewind", to=before, seen=game.last_entry)
    assert game.ask("round = 1 and Bob's scones = 7 and Host is Bob and Bob's rounds won = 0")
    assert own_rules(game) == ["Tea"]


@pytest.mark.parametrize("export", [complete_export, public_export])
def test_rounds_and_terms_survive_an_export(game, imported, export):
    two_rounds(game)
    copy = imported(export(game), game.people)
    for page, args in (("rounds", {}), ("rounds", {"number": 1}), ("rules", {"as_of": "round 1", "page": 1})):
        assert copy.do("Bob", page, **args) == game.do("Bob", page, **args)
    copy.apply('rename the term "player" as "lodger"; Cleo wins')
    assert "lodger" in copy.rule(5)
    assert copy.ask("round") == 3


def test_a_preview_shows_the_change_of_round_that_a_vote_then_makes(game, monkeypatch):
    load_the_dice(monkeypatch)
    game.apply("change rounds.keeps to nothing; Bob gains 4 points")
    number = game.propose("Ann", "Bob has earned it.", kind="state", effects="Bob wins")
    assert "Round 2 begins" in game.do("Cleo", "preview", proposal=number)
    assert game.ask("round") == 1
    check_preview(game, number)


@pytest.mark.parametrize(
    ("text", "old", "new", "swapped"),
    [
        ("A player, a Player, players.", "player", "elf", "An elf, an Elf, elves."),
        (
            "Emperors obey an Emperor. An Emperor's word",
            "Emperor",
            "unicorn",
            "Unicorns obey a unicorn. A unicorn's word",
        ),
        ("multiplayer {voting.per_player} %player `player`", "player", "elf", None),
    ],
)
def test_a_term_is_swapped_as_an_editor_would(text, old, new, swapped):
    assert swap(text, {old: new}) == (swapped or text)


async def test_past_rounds_in_discord(server):
    ann, bob, _, _ = server.four
    await server.begin("blank")
    await bob("propose", title="Tea", text="Tea is at four.")
    await ann.admin("apply", effects=f'{IN_ROUNDS}; Bob wins; begin the next round called "@everyone *else*"')
    assert "Round 1 is over" in server.said
    page = await bob.pick(await bob.click(server.status, "Rounds"), "Round 1")
    assert "as of round 1" in (await bob.click(page, "Its rules")).text
    made = await bob.click(await bob("rounds", number=1), "Its proposals")
    assert "Tea is at four." in (await bob.pick(made, "1: Tea")).text
    assert "@everyone *else*" in (await bob("rounds")).text.replace("\u200b", "")


@pytest.mark.sweep
def test_a_long_book_is_cleared_in_one_action(game):
    with (
        game.store.write(game.game_id, game.now) as opened,
        opened.entry("filling"),
        opened.hooks.counting_apart(-(10**6)),
        opened.savepoint(),
    ):
        for number in range(1500):
            lawmaking.enact(opened, f"Rule {number}", "A player waits.")
    game.apply('rename the term "player" as "monk"')
    game.apply("change rounds.keeps to nothing; Bob wins")
    assert own_rules(game) == []


@pytest.mark.sweep
@pytest.mark.parametrize("preset", ["classic", "everything"])
def test_random_play_holds_every_invariant_through_rounds_that_keep_nothing(preset):
    with scratch_service() as service:
        played = Simulation(service, preset, seed=2, players=5)

        def decree(effects):
            assert played.perform(played.people[0], "admin.apply", {"effects": effects, "reason": "A test"}) is None

        played.play(5)
        decree(f"{IN_ROUNDS}; change rounds.keeps to nothing")
        assert played.play(4, lambda: decree("begin the next round")).events["round"] >= 4


def test_a_rule_keeps_a_term_if_a_guard_forbids_what_it_would_then_say(table):
    table.apply('enact "A gnome sits." as rule 50; enact "A gnome sits down to tea." as rule 51')
    table.apply("forbid when a rule is amended, if length(rule's text) > 28")
    table.adopt("Rename them.", kind="state", effects='rename the term "gnome" as "hobgoblin"')
    assert (table.rule(50), table.rule(51)) == ("A hobgoblin sits.", "A gnome sits down to tea.")
    assert "The old word stays in rule 51" in table.story
