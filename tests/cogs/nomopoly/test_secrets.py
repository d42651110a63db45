"""Gold, the word, hints, hands, the draw pile, drawn times and rules' secrets show in nothing public."""

import json
from contextlib import suppress
from datetime import timedelta
from random import Random

import pytest
from sqlalchemy import select
from sqlalchemy.orm import Session

from bot.effects import variables
from bot.effects.check.standing_effects import standing_effects
from bot.engine.actions import Access
from bot.engine.events import SecretsDropped
from bot.offline.simulation import Simulation
from cogs.nomopoly.board import squares
from models import OutboxItem, Timer
from models.nomopoly import GoldVein, HeldCard, PileCount, SecretWord
from tests.harness.table import FOUR, Refused

WORD, HINTS = "zyxglorp", ["HINTALPHA", "HINTBRAVO", "HINTCHARLIE"]


def broadcast(game):
    with Session(game.store.reader) as session:
        posted = [
            each.payload for each in session.scalars(select(OutboxItem).order_by(OutboxItem.id)) if each.kind != "dm"
        ]
    return json.dumps([posted, [(entry.story, entry.topics) for entry in game.entries()]])


def all_that_an_onlooker_can_get(game, onlooker):
    """Return every view, every autocomplete, the status post, and every value that the language can read."""
    seen = {"status": game.look(lambda each: each.library.cards["status"](each, 0).to_json())}
    for name, action in game.store.library.actions.items():
        if (
            action.access is Access.ANYONE
            and action.weight == 0.1
            and not any(each.required for each in action.parameters.values())
        ):
            game.do(onlooker, name)
            seen[name] = [message.to_json() for message in game.last]

    def suggestions_and_values(each):
        asker = each.player_of(game.person(onlooker))
        for name, action in each.library.actions.items():
            for parameter, (arg, _) in action.parameters.items():
                if arg.options and action.scope.in_force(each):
                    seen[name, parameter] = list(arg.options(each, asker))
        owners = {"game": [None], "player": [game.player(each, name) for name in FOUR], "square": squares.of(each)}
        for kind, rows in owners.items():
            for value in standing_effects(each).values(kind):
                if not value.hidden and value.type in ("number", "text", "yes/no"):
                    seen[kind, value.names] = [value.get(each, row) for row in rows]

    game.look(suggestions_and_values)
    return seen


@pytest.mark.sweep
@pytest.mark.clause("board.14", "gold.2", "robot.7", "words.1")
def test_two_games_with_other_secrets_look_the_same_throughout_random_play(boards):
    games = [boards(), boards()]

    def plant(game, which):
        for row in (*game.state.all(GoldVein), *game.state.all(PileCount)):
            game.state.remove(row)
        for square in squares.of(game)[2 + which : 30 : 2]:
            game.state.add(GoldVein(square_id=square.id))
        game.state.add(PileCount(kind=("smile", "reset")[which], copies=365))
        game.state.add(HeldCard(player_id=games[0].player(game, "Ann").id, kind=("warp", "vein")[which]))
        variables.save(game, "own:code", games[0].player(game, "Ann"), ["number", str(100 + which)], hidden=True)
        (secret,) = game.state.all(SecretWord)
        secret.word, secret.hints = (WORD, WORD[::-1])[which], [f"{each}{which}" for each in HINTS]

    for which, game in enumerate(games):
        game.change(lambda each, which=which: plant(each, which))
        game.apply(
            "change turns.wait to 1 hour; change cards.hand to 100; for each p in players; p gains 5000 mana; end"
        )
        game.apply("each player secretly has code; when a player lands; set player's code to player's code + 1d6; end")
        random = Random(1)
        for _ in range(60):
            action, args = random.choice(
                [("move", {})] * 4 + [("walk", {}), ("here", {}), ("cast", {"spell": "verbal divination"})]
            )
            try:
                game.do(random.choice(FOUR[:3]), action, **args)
            except Refused:
                game.wait(minutes=1)
            game.wait(hours=3)

    assert "draws 1 card" in games[0].story
    assert "gets hint 1" in games[0].story
    assert games[0].dump() != games[1].dump()
    assert broadcast(games[0]) == broadcast(games[1])

    def redraw_the_times(game):
        for timer in game.state.all(Timer):
            if game.library.timers[timer.kind].draw:
                timer.due += timedelta(minutes=timer.id % 900)

    games[1].change(redraw_the_times)
    assert all_that_an_onlooker_can_get(games[0], "Dev") == all_that_an_onlooker_can_get(games[1], "Dev")


@pytest.mark.sweep
def test_a_planted_word_and_its_hints_reach_only_those_who_earn_them(boards):
    game = boards(start=False)
    played = Simulation(game.service, "nomopoly", 4)
    played.found()
    admin = played.people[0]
    assert played.perform(admin, "world.word", {"word": WORD, "hints": "; ".join(HINTS), "reason": "A test"}) is None
    played.perform(
        admin,
        "admin.apply",
        {"effects": "melt the snow; strip 8; for each p in players; p jumps to 8; end", "reason": "A test"},
    )
    played.play(6)
    asides = json.dumps([entry.detail.get("asides") for entry in game.entries()])
    assert HINTS[0] in asides
    assert not any(secret.lower() in broadcast(game).lower() for secret in (WORD, *HINTS))


def test_nothing_that_a_player_shares_holds_their_secrets(boards):
    game = boards()
    game.do("Ann", "world.word", word=WORD, hints="; ".join(HINTS), reason="A test")
    game.do("Ann", "world.card", player="Bob", card="Gravity", change=1, reason="A test")
    game.apply("each player secretly has code; change voting.secret to yes")
    # An admin's effects are public, so these secrets are worked out.
    game.apply("set Bob's code to 918000 + 273")
    game.apply('Bob gains 5000 mana; tell Bob "PLANTED{1 + 1}"')
    told = game.last_entry
    game.do("Bob", "cast", spell="verbal divination")
    game.do("Bob", "vote", proposal=(number := game.propose("Ann", "Tea.")), word="yes")
    secrets = ["918273", "PLANTED2", "HINT", "new card", "Your vote"]
    pages = [("why", {"result": told}), ("proposals", {"number": number})] + [
        (name, {})
        for name, action in game.store.library.actions.items()
        if (action.weight == 0.1 and action.private) or action.personal
        if not any(each.required for each in action.parameters.values())
    ]
    seen, shared = "", set()
    for name, args in pages:
        with suppress(Refused):
            seen += game.do("Bob", name, **args)
        if any(button.label == "Share" for message in game.last for button in message.buttons):
            assert "Shared in" in game.press("Bob", "Share")
            shared.add(name)
    assert shared >= {"me", "log", "why", "proposals", "board"}
    assert not shared & {"todo", "here", "hints", "robot.hand"}
    assert [each for each in secrets if each not in seen] == []
    assert [each for each in secrets if each in broadcast(game)] == []
    for private in ("me", "todo", "hints", "admin.peek"):
        assert "can't be shared" in game.refusal("Ann", "share", view=private, given="{}")


def test_a_preview_shows_no_card_of_a_full_hand_and_no_secret_dice(boards):
    game = boards("robot", "spells", "shops")
    game.do("Ann", "world.card", player="Bob", card="Gravity", change=20, reason="A test")
    number = game.propose("Ann", "Draw.", kind="state", effects="Bob draws 9 cards; switch on gold")
    preview = game.do("Cleo", "preview", proposal=number)
    assert "Bob draws up to 9 cards" in preview
    assert "Gravity" not in preview + game.story
    game.apply("switch on gold")
    assert "🎲" not in game.latest


def test_an_admin_sees_a_secret_only_by_telling_everyone(boards):
    game = boards()
    game.apply("Bob draws 2 cards")
    for action in ("here", "robot hand", "hints", "robot place"):
        assert "own business" in game.refusal("Ann", "admin.act", player="Bob", action=action, reason="A test")
    for secret, words in (
        ("gold", "gold under #"),
        ("secret word", "The word is"),
        ("hand of Bob", ""),
        ("draw pile", "Smile ×"),
    ):
        assert words in game.admin("peek", secret=secret)
        assert f"looks at the {secret}" in game.latest
    timers = game.options("Ann", "admin.timer", "timer", "twin").values()
    assert [each.endswith("(at a secret time)") for each in timers] == [True] * 4


def test_gold_that_is_drawn_afresh_has_spread_for_as_long_as_the_game_has_run(boards):
    game = boards("gold", settings={"mana.interval": "100 days"})
    game.wait(weeks=2)

    def drop(each):
        for row in each.state.all(GoldVein):
            each.state.remove(row)
        each.hooks.report(SecretsDropped())

    game.change(drop)
    # On each board one becomes four, and four become at least seven.
    assert 14 <= game.look(lambda each: len(each.state.all(GoldVein))) <= 18


def test_secrets_that_a_public_copy_dropped_are_drawn_afresh(boards):
    game = boards()
    game.apply("Bob draws 5 cards; lay Warp on 1")

    def drop(each):
        for model in (GoldVein, SecretWord, PileCount):
            for row in each.state.all(model):
                each.state.remove(row)
        for card in each.state.all(HeldCard):
            card.kind = ""
        each.hooks.report(SecretsDropped())

    game.change(drop)
    assert game.latest.count("Drawn afresh") == 3
    assert "5 cards" in game.do("Bob", "robot.hand")
    assert "The draw pile has 359 cards" in game.do("Bob", "robot.deck")
    assert game.look(lambda each: [len(each.state.all(model)) for model in (GoldVein, SecretWord)]) == [2, 1]


@pytest.mark.clause("board.14")
def test_an_open_vote_is_secret_until_voting_ends(boards):
    seen = []
    for word in ("no", "gamble"):
        game = boards("board")
        number = game.propose("Ann")
        game.vote(number, Bob=word)
        seen.append((game.do("Cleo", "proposals", number=number), game.do("Cleo", "log"), game.story))
    assert seen[0] == seen[1]
    game.wait_for_result(number)
    assert "Bob's Gamble" in game.story
