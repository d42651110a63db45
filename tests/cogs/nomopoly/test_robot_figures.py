"""What the Robot, its cards and its tokens do and say when the figures are awkward, and whom they leave alone."""

from fractions import Fraction

import pytest

from bot.engine.events import SecretsDropped
from cogs.nomopoly.board import marks
from models.nomopoly import LaidCard, PileCount
from tests.harness.scenes import cash, choices

pytestmark = [pytest.mark.sweep, pytest.mark.corners]


def obey(game, card, number=15, **faces):
    """Have the Robot step on this card in a game that is loaded afresh, and return what it says after reading it."""
    game.apply(f'lay "{card}" on {number}; place Robot on {number - 1}')
    return game.reload().fire("robot.step", **faces).split("\n")[2:]


def deal(game, who, **cards):
    for card, change in cards.items():
        game.do("Ann", "world.card", player=who, card=card, change=change, reason="A slip")


def hand(game, who):
    return game.admin("peek", secret=f"hand of {who}")


def pile(game):
    return game.look(lambda state: {each.kind: each.copies for each in state.state.all(PileCount) if each.copies})


def says(game, effects):
    return game.told(lambda: game.apply(effects))


@pytest.mark.clause("robot.4", "robot.8")
def test_each_place_in_the_pile_is_one_card_and_the_pile_never_owes_any(world):
    game = world("robot", start=False)
    game.apply("change defection_card.copies to 3")
    game.change(lambda state: state.hooks.report(SecretsDropped()))
    assert pile(game) == {}
    game.do("Ann", "start")
    # By name, the pile starts with 3 Defection and then 20 Down.
    game.roll(secret_cards=[3, 3, 2])
    assert "Bob draws 3 cards." in says(game, "Bob draws 3 cards")
    assert (hand(game, "Bob"), game.thrown("secret cards")) == ("Defection ×2, Down", [358, 357, 356])
    assert game.admin("peek", secret="draw pile").startswith("Defection, Down ×19, Energy ×15, ")
    game.apply("change defection_card.copies to 0; change down_card.copies to 13")
    assert ("defection" in pile(game), pile(game)["down"], hand(game, "Cleo")) == (False, 12, "It is empty.")
    game.apply("change defection_card.copies to 7")
    assert pile(game)["defection"] == 7


@pytest.mark.clause("robot.5", "robot.7")
def test_a_preview_names_no_card_and_a_lower_limit_names_each_that_is_lost(world):
    game = world("robot")
    deal(game, "Bob", Gravity=3)
    number = game.propose("Ann", "Fewer cards.", effects="change cards.hand to 2; Cleo draws 7 cards")
    preview = game.do("Cleo", "preview", proposal=number)
    assert "Bob has too many cards, and discards a card" in preview
    assert ("Cleo draws up to 7 cards" in preview, "Gravity" in preview) == (True, False)
    assert says(game, "change cards.hand to 1").count("Bob has too many cards, and discards Gravity.") == 2
    game.apply("change cards.hand to 100")
    assert "Cleo draws 100 cards." in says(game, "Cleo draws 100 cards")


@pytest.mark.clause("robot.6", "robot.7")
def test_a_player_lays_or_loses_only_the_card_that_is_named(old_world):
    game = old_world("robot")
    deal(game, "Ann", Smile=1)
    deal(game, "Bob", Down=1, Warp=1, Smile=3)
    deal(game, "Cleo", Smile=1)
    deal(game.reload(), "Bob", Smile=-1)
    assert hand(game, "Bob") == "Down, Warp, Smile ×2"
    shown = game.reload().do("Bob", "robot.hand")
    assert ("Your hand: 4 cards" in shown, "An admin took Smile from your hand." in shown) == (True, True)
    assert shown.split("\n")[-3:] == [
        "Down: the Robot moves down",
        *("Warp: the Robot and the players there jump to the other board", "Smile ×2: the Robot wishes all a nice day"),
    ]
    assert game.labels[-3:] == ["Lay Down…", "Lay Warp…", "Lay Smile…"]
    assert "- Down: the Robot moves down" in game.do("Bob", "here", menu="robot.place")
    assert "You have no Left card" in game.refusal("Bob", "robot.place", card="Left", square=2)
    for card, ending in (("Smile", "."), ("Warp", ", discarding Smile.")):
        game.reload().do("Bob", "robot.place", card=card, square=2)
        assert game.latest.startswith(f"🃏 Bob lays {card} on #2{ending[:-1]} (rule")
    assert [hand(game, name) for name in ("Ann", "Bob", "Cleo")] == ["Smile", "Down, Smile", "Smile"]
    assert game.do("Dev", "robot.hand") == "Your hand: 0 cards\nYou have no card. Landing on red draws one."
    (mark,) = game.look(lambda state: marks.by_square(state)[game.square(state, 2)])
    assert (mark.letters, mark.legend, mark.words[:25]) == ("Wa", "Card: Warp", "The card Warp: the Robot ")
    game.apply("Cleo goes to the Null Space")
    assert game.options("Cleo", "robot.place", "square") == {}
    game.do("Bob", "leave", sure=True)
    assert game.do("Ann", "robot.deck").split("\n")[-3:] == [
        *("Hands: Ann 1, Cleo 1 and Dev 0.", "Laid: Warp on #2.", "Discards, top first: Smile, Down, Smile.")
    ]
    assert "It reads the card there: Warp." in game.fire("robot.step")


@pytest.mark.clause("robot.6", "transit.5")
def test_a_passenger_lays_no_card(world):
    game = world("robot", "transit")
    deal(game, "Ann", Smile=1)
    game.apply("place Ann on 2")
    game.use("Ann", "Train Ticket")
    assert "A passenger can't" in game.refusal("Ann", "robot.place", card="Smile", square=2)


def test_effects_say_which_card_they_lay_or_discard_and_laid_cards_rest_without_their_rule(world):
    game = world("robot")
    assert "🃏 Up is laid on #7." in says(game, "lay Up on 7; lay Up on 2")
    assert "🃏 Down is laid on #7, discarding Up." in says(game, "lay Down on 7")
    assert "Down is discarded from #7." in says(game, "discard the card on 7")
    assert "is discarded" not in says(game, "discard the card on 7; Ann gains 1 money")

    def discard_many(state):
        for _ in range(300):
            state.state.add(LaidCard(square_id=None, kind="up"))

    def lay_another(state):
        state.state.add(LaidCard(square_id=game.square(state, 2).id, kind="up"))

    assert (game.breaches(discard_many), len(game.breaches(lay_another))) == ([], 1)
    game.repeal("robot.cards")
    assert game.fire("robot.step") == "🤖 The Robot moves to #2."


@pytest.mark.clause("robot.9", "robot.11", "robot.15", "robot.16")
def test_the_robot_pays_and_takes_only_along_its_own_column_and_row(old_world):
    game = old_world("robot", settings={"instructions.gift": "7", "instructions.toll": "13", "robot.money": "21"})
    assert (obey(game, "Money-giving"), obey(game, "Money-taking")) == ([], [])
    assert obey(game, "Smile") == ["It wishes everyone a nice day."]
    assert obey(game, "Up") == ["The Robot moves up, to #22."]
    game.apply("place Ann on 3; place Bob on 27; place Cleo on 14; place Dev on 16")
    assert obey(game, "Money-giving") == ["It pays $7 to each of Ann and Bob."]
    assert (cash(game), game.number("robot's money")) == ([7, 7, 0, 0], 7)
    assert obey(game, "Money-giving") == ["It can't afford to pay everyone in its column, so it pays nobody."]
    assert obey(game, "Money-taking") == ["It takes $13 from each of Cleo and Dev."]
    assert (cash(game), game.number("robot's money")) == ([7, 7, -13, -13], 33)


@pytest.mark.clause("robot.19")
def test_energy_goes_to_paint_of_the_same_colour_on_either_board(world):
    game = world("robot", "spells", settings={"instructions.mana": "7.5"})
    game.apply("paint 15 green; paint 20M green; paint 24 yellow")
    assert obey(game, "Energy") == []
    game.apply("place Ann on 2; place Bob on 20M; place Cleo on 24")
    assert obey(game, "Energy") == ["7.5 ME goes to Bob, on green."]
    assert game.everyones("mana") == [0, Fraction(15, 2), 0, 0]


@pytest.mark.clause("robot.10")
def test_warp_leaves_behind_those_whom_an_earlier_landing_has_moved_away(old_world):
    game = old_world("robot")
    game.apply("for each p in players; p is placed on 14; end")
    game.apply("when a player lands, if player is Ann; Bob is placed on 5; Cleo is placed on 25; end")
    obey(game, "Warp", 14)
    assert [game.where(name) for name in game.roster()] == ["#14 (M)", "#5", "#25", "#14 (M)"]


@pytest.mark.clause("robot.1", "robot.24")
@pytest.mark.parametrize("elsewhere", [5, 25])
def test_a_robot_that_is_sent_elsewhere_as_it_arrives_neither_reads_nor_mines_there(old_world, elsewhere):
    game = old_world("robot", "gold")
    for number in (15, 16):
        obey(game, "Fortune", number)
    game.apply(f"when a piece arrives, if square's number = 16; place Robot on {elsewhere}; end")
    assert obey(game, "Vein mining")[0] == "It mines a Chunk of Gold on #15."
    assert (game.where("Robot"), game.shows(16, "Chunk")) == (f"#{elsewhere}", False)
    game.apply("place Robot on 15")
    assert "It reads" not in game.fire("robot.step")


@pytest.mark.clause("robot.20")
def test_defection_tells_of_takings_only_if_the_gang_had_any(world):
    game = world("robot", "gangs").disband()
    assert obey(game, "Defection") == []
    game.apply("set red gang's money to 1")
    assert obey(game, "Defection") == ["It takes $1 from the Red Gang."]


@pytest.mark.clause("robot.3")
def test_only_a_spirits_landing_reboots_the_robot(world):
    game = world("robot", "axes")
    game.apply("place Robot on 10; Ann jumps to 10; place Ann on 1; summon a Tree Spirit on 7")
    game.apply("place Tree Spirit 1 on 10")
    assert game.where("Robot") == "#10"
    game.apply("place Tree Spirit 1 on 7")
    assert "vanishes into the Robot, which reboots." in game.fire("axes.spirit_turn", spirit_turn=[1, 2])


@pytest.mark.clause("robot.25", "robot.27", "robot.28", "spells.23")
def test_the_spells_on_cards_offer_only_those_they_can_move_and_count_what_they_touch(world):
    game = world("robot", "spells", "shops")
    game.apply('Ann gains 999 mana; set Ann\'s realm to "Omniscience"; Dev goes to the Null Space')

    def cast(spell, **args):
        return game.reload().told(lambda: game.do("Ann", "cast", spell=spell, **args)).split("\n")[1:]

    assert game.refusal("Ann", "cast", spell="Data Transfer").startswith("Nobody is on a Warp")
    game.apply("place Bob on 14; place Cleo on 20; lay Warp on 14; lay Left on 20; lay Smile on 1")
    assert choices(game, "Ann", "cast", spell="Data Transfer") == ["Bob", "Cleo"]
    game.apply("Dev keeps up Planar Seal")
    assert "Planar Seal holds" in game.refusal("Ann", "cast", spell="Data Transfer", target="Bob")
    game.apply("end Dev's Planar Seal")
    assert cast("Data Transfer", target="Bob")[0] == "Bob jumps to #14 (M)."
    assert cast("Data Transfer", target="Cleo")[0] == "Cleo jumps to #21."
    deal(game, "Dev", Up=3)
    assert cast("Hacking", target="Dev") == ["Dev discards 3 cards.", "Dev draws 3 cards."]
    deal(game, "Ann", Down=1)
    game.do("Ann", "robot.place", card="Down", square=2)
    game.roll(virus=[4, 1, 1])
    assert game.told(lambda: game.do("Ann", "cast", spell="Virus")).endswith("That shuffles 4 cards on board A.")
    game.apply("place Robot on 13")
    assert "It reads the card that Ann laid there: Down." in game.fire("robot.step")


@pytest.mark.clause("robot.29", "robot.30", "robot.31", "robot.32", "robot.33")
def test_each_print_job_says_what_it_cost_and_is_offered_while_its_rule_stands(world):
    game = world("robot", "spells", "forest", settings={"printing.card": "7", "printing.money": "13"})
    game.apply("Ann gains 45 Papers; Bob gains 13 Papers")

    def printed(job, jam=100, **args):
        game.roll(jam=[jam], notes=[4])
        return game.told(lambda: game.do("Ann", "robot.print", job=job, **args)).removeprefix("🖨️ Ann feeds the Robot ")

    assert list(game.options("Bob", "robot.print", "job").values()) == [
        *("Card, 7 Papers", "Spell Book, 3 Papers", "Monopoly Money, 13 Papers")
    ]
    assert "Printing a Card costs 7" in game.refusal("Cleo", "robot.print", job="Card")
    assert "Printing a Spell Book costs 3" in game.refusal("Cleo", "robot.print", job="Spell Book")
    assert choices(game, "Ann", "robot.print", job="Card")[:3] == ["Defection", "Down", "Energy"]
    assert printed("Card", card="Up") == "7 Papers, and gets a card."
    assert printed("Money") == "13 Papers, and gets 20 MM."
    assert printed("Spell Book", jam=5) == "3 Papers, and it jams."
    assert printed("Spell Book") == "3 Papers, and gets a Spell Book."
    assert printed("Magic Book") == "15 Papers, and gets a Magic Book."
    game.repeal("robot.tokens")
    assert list(game.options("Bob", "robot.print", "job")) == ["Card", "Spell Book"]
    game.apply("switch off spells; Bob gains 9 Papers")
    assert list(game.options("Bob", "robot.print", "job")) == ["Card"]


@pytest.mark.clause("robot.34", "robot.35")
def test_a_casting_names_its_book_and_only_the_first_thousand_magic_books_count(world):
    game = world("robot", "spells", settings={"magic_book.factor": "0.999"})
    game.apply("Ann gains 100 mana; Ann gains 3 Spell Books")
    said = game.told(lambda: game.do("Ann", "cast", spell="Download", target="Bob"))
    assert said == "✨ Ann casts Download on Bob from a Spell Book, for 100 ME.\nBob draws 1 card."
    assert game.has("Ann", "Spell Book") == 2
    for name, books in {"Bob": 999, "Cleo": 1000, "Dev": 1001}.items():
        game.apply(f"{name} gains 50 mana; {name} gains {books} Magic Books")
        game.do(name, "cast", spell="Mana Shield")
    _, bob, cleo, dev = game.everyones("mana")
    assert bob < cleo == dev


@pytest.mark.clause("robot.37")
def test_a_useless_token_can_still_be_given_and_stops_no_other_sale(world):
    game = world("robot", "shops")
    game.apply("build a Store on 2 for Bob; Ann gains 9000 MM; Ann gains 1 Dog")
    assert "The Dog has no use while `axes` is off" in game.reload().refusal("Ann", "buy", item="Dog")
    for token in ("Car", "Horse", "Wheelbarrow"):
        game.do("Ann", "buy", item=token)
    game.do("Ann", "give", player="Cleo", item="Dog")
    game.answer(Cleo="Accept")
    assert game.everyones("Dog") == [0, 0, 1, 0]


@pytest.mark.clause("robot.39", "robot.40", "robot.48", "robot.36")
def test_tokens_and_the_orb_say_what_they_did(world):
    game = world("robot", "forest", "rares", settings={"thimble.factor": "3"})
    game.apply("build a Paper Mill on 2 for Bob; Ann gains 1 Log; build a House on 8 for Bob")
    assert game.use("Ann", "Thimble") == "Ann arms the Thimble."
    game.roll(paper=[5])
    assert "The Thimble makes that 15 Papers" in game.told(lambda: game.do("Ann", "mill.paper"))
    for token in ("Iron", "Cannon"):
        game.use("Ann", token)
    story = says(game, "Ann jumps to 8")
    assert "The Iron spares Ann the rent of House 1" in story
    assert "💣 Ann's Cannon destroys House 1, which belonged to Bob." in story
    assert game.use("Ann", "Robot Orb", target="9M") == "Ann's Robot Orb sends the Robot to #9 (M)."


@pytest.mark.clause("robot.46")
def test_the_wheelbarrow_collects_from_the_first_step_to_the_last_but_one_in_either_direction(world):
    names = ("Ann", "Bob", "Cleo", "Dev", "Eve")
    game = world("robot", names=names, settings={"wheelbarrow.toll": "7"})
    game.apply("place Ann on 3; place Bob on 3; place Cleo on 4; place Dev on 7; place Eve on 8")
    game.use("Ann", "Wheelbarrow")
    assert "The Wheelbarrow collects $7 from each of Cleo and Dev" in game.turn("Ann", 2, 3)
    game.use("Ann", "Wheelbarrow")
    game.turn("Ann", 2, 3, direction="backward")
    assert cash(game) == [28, 0, -14, -14, 0]
    game.apply("place Ann on 13")
    game.use("Ann", "Wheelbarrow")
    assert "Wheelbarrow" not in game.turn("Ann", 1, 2)


@pytest.mark.clause("robot.41")
def test_a_shoe_says_how_it_was_spent_and_outlasts_a_gamble_that_is_won(world):
    game = world("robot", settings={"voting.period": "1 hour"})

    def gamble(**votes):
        number = game.propose("Bob")
        game.vote(number, Ann="gamble", **votes)
        return game.reload().told(lambda: game.wait_for_result(number))

    game.use("Ann", "Shoe")
    assert "Shoe" not in gamble(Bob="yes", Cleo="yes")
    assert "The Shoe keeps Ann from moving backward" in gamble(Bob="no")
    game.use("Ann", "Shoe")
    assert "Ann's Shoe is spent, on a Gamble that would have gone nowhere." in gamble()
    assert "Shoe" not in gamble()
