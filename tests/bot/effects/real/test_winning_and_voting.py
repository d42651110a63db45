import pytest

from models import Phase

CLAIM = 'action "Claim victory"\nwhen taken\nplayer wins\nend\nend'


def test_19_the_rule_that_bars_some_players_from_winning_is_repealed(table):
    table.adopt(effects=CLAIM)
    table.adopt(effects="forbid when a player wins, if player's seat > 2")
    table.do("Cleo", "do", action="claim victory")
    assert "Cleo would win. Rule 11 forbids that." in table.story
    assert table.phase is Phase.RUNNING
    table.adopt(kind="repeal", rule=11)
    table.do("Cleo", "do", action="claim victory")
    assert table.phase is Phase.ENDED


GRAND_PARTY = """
each player has medals, starting at 70, never below 0
there is an item "Duck"
Bob gains 1 Duck
period "Grand Party"
  starts: every Saturday at 18:00
  lasts: 6 hours
end
the game has price, starting at 100
let pleas be this proposal's comments where contains(text, "short")
if count(pleas) > count(this proposal's comments) / 2
  set price to 60
end
action "Triumph"
  only if Grand Party's running and player's Duck > 0 and player's medals >= price
  when taken
    player loses price medals
    player wins
  end
end
"""


@pytest.mark.parametrize(("third", "price"), [("Short, please", 60), ("A long one", 100)])
def test_20_the_duck_wins_at_a_party_for_a_price_that_the_voters_comments_set(table, third, price):
    number = table.propose("Ann", effects=GRAND_PARTY)
    for who, comment in (("Ann", "A short game"), ("Bob", "No hurry"), ("Cleo", third)):
        table.do(who, "vote", proposal=number, word="yes", comment=comment)
    table.wait_for_result(number)
    assert table.ask("price") == price
    table.refusal("Bob", "do", action="triumph")
    if price == 100:
        table.wait_for(5, 19, 0)
        table.refusal("Bob", "do", action="triumph")
        table.adopt(kind="state", effects="Bob gains 40 medals")
    table.wait_for(5, 19, 0)
    table.refusal("Cleo", "do", action="triumph")
    table.do("Bob", "do", action="triumph")
    assert (table.phase, table.has("Bob", "medals")) == (Phase.ENDED, 10)


def test_30_a_win_makes_a_champion_and_play_goes_on(new_table):
    table = new_table("classic")
    table.adopt(
        effects="""
        the game has champions, which is a list of players
        office "Champion"
        end
        instead when a player wins
          set Champion to player
          add player to champions
          for each one in players
            set one's points to 0
          end
        end"""
    )
    rules = table.book()
    table.adopt(by="Bob", kind="state", effects="Cleo gains 500 points")
    assert (table.ask("Champion's name"), table.ask("count(champions)")) == ("Cleo", 1)
    assert (table.phase, table.book()) == (Phase.RUNNING, rules)
    table.adopt(by="Cleo")


def test_31_with_turn_order_dropped_anyone_moves_at_any_time(new_table):
    table = new_table("classic")
    assert "Ann's turn" in table.do("Dev", "propose", text="Out of turn.")
    table.adopt(kind="repeal", rule=201)
    numbers = [table.propose(who) for who in ("Dev", "Bob")]
    table.vote(numbers[0], Ann="yes", Bob="yes", Cleo="yes", Dev="yes")
    assert table.status(numbers[0]) == "passed"
    assert table.has("Dev", "points") > 0
    table.adopt(by="Dev")


@pytest.mark.parametrize(
    ("basis", "results"), [("votes cast", ["passed", "defeated"]), ("active players", ["defeated", "defeated"])]
)
def test_32_two_thirds_carry_a_change_on_either_reading(table, basis, results):
    table.adopt(kind="state", effects=f"change voting.threshold to 2/3; change voting.basis to {basis}")
    numbers = [table.propose("Bob") for _ in range(3)]
    table.vote(numbers[0], Ann="yes", Bob="yes", Cleo="no")
    table.vote(numbers[1], Ann="yes", Bob="yes", Cleo="no", Dev="no")
    table.vote(numbers[2], Ann="yes", Bob="yes", Cleo="yes", Dev="no")
    table.wait(days=3)
    assert list(map(table.status, numbers)) == [*results, "passed"]


ALCHEMY = """
each player has blood; each player has phlegm; each player has choler; each player has melancholy
each player's humors is list(player's blood, player's phlegm, player's choler, player's melancholy)
each player's spread is highest(player's humors) - lowest(player's humors)
there is an item "Lead"; there is an item "Tin"; there is an item "Gold"
action "Make Gold"
  input: base is one of "Lead", "Tin"
  only if if(base = "Lead", player's Lead, player's Tin) > 0
  when taken
    if base = "Lead"
      player loses 1 Lead
    else
      player loses 1 Tin
    end
    player gains 1 Gold
    let empty be player's spread = 0 and player's blood = 0
    if not empty and (player's spread = 0 or (base = "Lead" and player's spread < 6))
      player wins
    end
  end
end
"""


@pytest.mark.parametrize(
    ("humors", "base", "wins"),
    [
        ("2222", "Tin", True),
        ("1223", "Tin", False),
        ("1223", "Lead", True),
        ("0000", "Lead", False),
        ("1227", "Lead", False),
    ],
)
def test_38_making_gold_wins_with_balanced_humors_or_from_lead(table, humors, base, wins):
    names = ("blood", "phlegm", "choler", "melancholy")
    gifts = "; ".join(f"Bob gains {amount} {name}" for amount, name in zip(humors, names, strict=True))
    table.adopt(effects=f"{ALCHEMY}{gifts}; Bob gains 1 {base}")
    table.do("Bob", "do", action="make gold", details=base)
    assert (table.phase is Phase.ENDED) is wins
