"""What the mechanics suggest to the simulator's random players is something that the game accepts."""

from collections import Counter
from random import Random

from bot.engine import players
from bot.engine.events import Windfalls


def samples(table, action, times=200):
    def draw(game):
        random, ann = Random(1), players.named(game, "Ann")
        return [game.library.actions[action].sampler(game, ann, random) for _ in range(times)]

    return table.look(draw)


def test_every_windfall_can_be_applied_and_money_mana_and_jumps_come_most_often(new_table):
    table = new_table("nomopoly")
    table.apply("melt the snow; add 5 squares")
    gifts = Counter(table.look(lambda game: game.hooks.ask(Windfalls(players.named(game, "Bob")))))
    assert gifts.most_common(3) == [
        *(('"Bob" gains 900 mana', 20), ('"Bob" gains 4000 money', 15), ('"Bob" jumps to random(squares)', 12))
    ]
    for part in (
        "add 10 squares",
        "vandalism to 4;",
        "16 Papers",
        "4000 MM",
        "Tree Spirit",
        "Train Ticket",
        "1 Seed on",
    ):
        assert any(part in each for each in gifts), part
    table.apply("\n".join(each for each in gifts if '"Bob" gains 1 "' not in each))
    ways = Counter(each["direction"] for each in samples(table, "move"))
    assert 25 < ways["backward"] < 55


def test_random_proposals_are_of_every_kind_and_their_effects_are_understood(hats):
    hats.admin("enact", text="Tea is served.")
    made = samples(hats, "propose", 300)
    kinds = Counter(each.get("kind", "enact") for each in made)
    assert [kind for kind, _ in kinds.most_common()] == ["enact", "state", "repeal", "amend"]
    effects = " ".join(each.get("effects", "") for each in made)
    for verb in (" gains ", " loses ", " pays ", "change ", "switch off ", "each player has "):
        assert verb in effects
    assert all(
        each["text"].startswith("Tea is served. ")
        for each in made
        if each.get("kind") == "amend" and each["rule"] == "39"
    )
    assert any(each["text"].startswith(("Append", "Move", "Add", "Repeal")) for each in made)


def test_random_players_vote_on_and_revise_only_what_is_there(table):
    for action in ("vote", "revise", "mend", "close", "confirm_draft"):
        assert samples(table, action, 1) == [None]
    table.apply('change voting.mending to 9; vote "Endorse"; asks for: a player; end; a player may close a vote if yes')
    table.propose("Bob")
    table.propose("Ann", "Players must sing.")
    assert [samples(table, action, 1)[0]["proposal"] for action in ("revise", "mend")] == ["2", "2"]
    assert {each["proposal"] for each in samples(table, "close")} == {"1", "2"}
    words = Counter(each["word"].split()[0] for each in samples(table, "vote", 400))
    assert [word for word, _ in words.most_common()] == ["yes", "endorse", "no", "abstain", "banana"]
