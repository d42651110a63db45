import re

import pytest

from tests.harness.scenes import cash


@pytest.fixture
def game(boards):
    game = boards("words", "rares", "spells")
    game.do("Ann", "world.word", word="Walrus", hints="It swims; It has tusks; It is large", reason="A test")
    return game


def secret(game):
    word, *hints = game.admin("peek", secret="secret word").splitlines()
    return re.search("“(.+)”", word)[1], hints


def hints(game, who):
    return re.findall(r"Hint \d+\. (.+)", game.do(who, "hints"))


@pytest.mark.clause("words.1", "words.2")
def test_the_bot_picks_a_hidden_word_whose_hints_are_its_length_and_then_its_letters_shuffled(boards):
    game = boards("words", "paint")
    word, (length, *letters) = secret(game)
    in_order = [f"Letter {place} is {letter}." for place, letter in enumerate(word.upper(), 1)]
    assert (length, sorted(letters)) == (f"It has {len(word)} letters.", sorted(in_order))
    assert word not in (game.story + game.do("Bob", "hints") + game.do("Bob", "status")).lower()
    assert "Only an admin" in game.refusal("Bob", "admin.peek", secret="secret word", reason="Curious")
    game.roll(secret_word=[3, 1])
    game.do("Ann", "world.word", word="owl", reason="A test")
    assert secret(game)[1] == ["It has 3 letters.", "Letter 3 is L.", "Letter 1 is O.", "Letter 2 is W."]


@pytest.mark.clause("words.1")
def test_an_admins_word_wipes_known_hints_and_may_have_none(game):
    game.apply("Bob jumps to 3")
    assert "letters alone" in game.refusal("Ann", "world.word", word="sea lion", reason="A test")
    assert "leave the word out" in game.refusal("Ann", "world.word", word="seal", reason="SEAL is better")
    game.do("Ann", "world.word", word="seal", hints="It barks", reason="A test")
    assert hints(game, "Bob") == []
    game.do("Ann", "world.word", word="otter", hints="none", reason="A test")
    game.apply("Bob jumps to 3")
    assert (hints(game, "Bob"), secret(game), "otter" in game.story) == ([], ("otter", []), False)


@pytest.mark.clause("words.3", "words.4")
def test_silver_gives_the_first_hint_lacked_in_private_and_a_traded_hint_is_kept_too(game):
    game.apply("Bob jumps to 3; Bob jumps to 8M; Cleo is pushed to 3")
    assert "It has tusks" in game.do("Bob", "me")
    assert "does not have" in game.refusal("Bob", "trade", player="Cleo", give="Hint 1", get="Hint 2")
    game.do("Bob", "trade", player="Cleo", give="Hint 2", get="$50")
    game.answer(Cleo="accept")
    assert (hints(game, "Bob"), hints(game, "Cleo")) == (["It swims", "It has tusks"], ["It has tusks"])
    game.apply("Cleo jumps to 3")
    assert hints(game, "Cleo") == ["It swims", "It has tusks"]
    game.apply("Cleo jumps to 3; Cleo jumps to 3")
    assert (len(hints(game, "Cleo")), "tusks" in game.story, "hint 4" in game.story) == (3, False, False)


@pytest.mark.clause("words.5", "words.6")
def test_the_whole_word_in_a_closed_proposal_is_retired_and_only_acceptance_pays(game):
    game.do("Bob", "withdraw", proposal=game.propose("Bob", "A walrus."))
    game.adopt("Walruses and narwalrus.", by="Bob")
    assert (secret(game)[0], cash(game)) == ("Walrus", [0] * 4)
    game.apply("Cleo jumps to 3")
    game.adopt("I am the WALRUS!", by="Bob")
    second = secret(game)[0]
    assert "the secret word, “Walrus”. Bob gains $1000. A new word has been chosen" in game.story
    assert (second != "Walrus", cash(game), hints(game, "Cleo")) == (True, [0, 1000, 0, 0], [])
    doomed = game.propose("Cleo", "No more gnu.")
    game.do("Ann", "world.word", word="gnu", reason="A test")
    game.wait_for_result(doomed)
    assert (secret(game)[0] != "gnu", "word, “gnu”" in game.story, cash(game)[2]) == (True, True, 0)


@pytest.mark.clause("words.7", "words.8", "rares.11")
def test_divination_costs_350_and_scrying_225_with_the_crystal_ball_which_is_kept(game):
    game.apply("Bob gains 2000 mana")
    assert "takes the Crystal Ball" in game.refusal("Bob", "cast", spell="Verbal Scrying")
    assert "It swims" in game.do("Bob", "cast", spell="Verbal Divination")
    assert game.has("Bob", "mana") == 1650
    game.apply("Bob gains 1 Crystal Ball")
    assert "No rule gives" in game.refusal("Bob", "use", item="Crystal Ball")
    for _ in range(2):
        game.do("Bob", "cast", spell="Verbal Scrying")
    assert (game.has("Bob", "mana"), game.has("Bob", "Crystal Ball"), len(hints(game, "Bob"))) == (1200, 1, 3)
    assert "no hint that you lack" in game.refusal("Bob", "cast", spell="Verbal Divination")
