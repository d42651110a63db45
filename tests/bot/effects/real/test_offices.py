import pytest

from bot.service.find_game import Place
from tests.harness.table import Refused

MONARCHY = """
each player has IP
office "Monarch"
end
set Monarch to Cleo
"""


def monarch(table):
    return table.ask("Monarch's name")


def test_01_a_monarch_who_leaves_a_proposal_undecided_loses_the_throne(table):
    table.adopt(
        effects=MONARCHY
        + """
        proposals are decided by the Monarch
        voting stays open if proposal's ballots = 0
        event "Petition"
          input: proposal is a proposal
        end
        when a proposal is made
          trigger Petition with proposal
        end
        when the Monarch changes
          for each motion in open proposals
            trigger Petition with motion
          end
        end
        when Petition happens
          after 72 hours
            if proposal's open and now - Monarch since >= 72 hours
              set Monarch to random(players where player is not Monarch)
            end
          end
        end"""
    )
    decided = table.propose("Bob")
    assert "Cleo alone decides this" in table.refusal("Ann", "vote", proposal=decided, word="yes")
    table.vote(decided, Cleo="yes")
    assert table.status(decided) == "passed"
    table.wait(days=4)
    assert monarch(table) == "Cleo"

    ignored = table.propose("Bob")
    table.script_dice(3)
    table.wait(hours=71, minutes=59)
    assert monarch(table) == "Cleo"
    table.wait(minutes=1)
    assert (monarch(table), table.status(ignored)) == ("Dev", "open")

    # The heir has 72 hours too, and no more.
    table.script_dice(1)
    table.wait(hours=71, minutes=59)
    assert monarch(table) == "Dev"
    table.wait(minutes=1)
    assert monarch(table) == "Ann"
    table.vote(ignored, Ann="no")
    assert table.status(ignored) == "defeated"
    assert "⚠️" not in table.story


def test_02_an_approved_proposal_pays_its_author_and_the_monarch(table):
    table.adopt(
        effects=MONARCHY
        + """
        proposals are decided by the Monarch
        when a proposal passes
          proposer gains 5 IP
          the Monarch gains 1 IP
        end"""
    )
    table.vote(table.propose("Bob"), Cleo="yes")
    table.vote(table.propose("Dev"), Cleo="no")
    assert table.everyones("IP") == [0, 5, 1, 0]


def test_03_an_outgoing_monarch_names_someone_to_reward(table):
    table.adopt(
        effects=MONARCHY
        + """
        when the Monarch changes, if predecessor is not nobody
          ask predecessor "Who gets your parting gift?", among players where player is not predecessor
            when answered
              answer gains 1 IP
            end
          end
        end"""
    )
    table.adopt(kind="state", effects="set Monarch to Ann")
    table.wait(weeks=3)
    assert "no answer called" in table.refusal("Cleo", "answer", prompt=table.questions("Cleo")[0], choice="Cleo")
    table.answer(Cleo="Dev")
    assert table.everyones("IP") == [0, 0, 0, 1]


def test_04_the_monarch_renumbers_rules(table):
    table.adopt(
        effects=MONARCHY
        + """
        action "Renumber"
          power of: Monarch
          input: law is a rule
          input: place is a number
          when taken
            renumber law as place
          end
        end"""
    )
    assert "power of Monarch alone" in table.refusal("Bob", "do", action="renumber", details="7, 70")
    assert "is taken" in table.refusal("Cleo", "do", action="renumber", details="7, 8")
    table.do("Cleo", "do", action="renumber", details="7, 70")
    assert table.book()[-3:] == [9, 10, 70]
    assert "Rule 70" in table.do("Bob", "rule", number=70)


def test_05_a_journey_earns_points_once_another_player_accepts_the_proof(table):
    table.adopt(
        effects="""
        period "Day"
          starts: every day at 00:00
        end
        each player has paid day, which is a number
        action "Geohash"
          input: proof is text
          when taken
            let taker be player
            let today be Day's number
            ask random(players where player is not taker) "Does this show {taker} at today's spot? {proof}"
              option "It does"
                if taker's paid day < today
                  set taker's paid day to today
                  taker gains 5 points
                end
              end
              option "It does not"
              end
            end
          end
        end"""
    )
    table.wait(days=1)
    table.script_dice(1, 1, 1)
    for verdict, points in (("It does not", 0), ("It does", 5), ("It does", 5)):
        table.do("Bob", "do", action="geohash", details="a photo by the mill")
        table.answer(Ann=verdict)
        assert table.has("Bob", "points") == points
    assert "Does this show Bob at today's spot? a photo by the mill" in table.story


def test_06_a_crier_publishes_everyones_holdings_in_a_new_channel(table):
    table.do("Ann", "furnish", part="channels")
    table.adopt(
        effects=MONARCHY
        + """
        office "Crier"
        end
        action "Appoint a Crier"
          power of: Monarch
          input: choice is a player
          when taken
            set Crier to choice
          end
        end
        action "Cry"
          power of: Crier
          channel: #holdings
          when taken
            for each one in players
              post "{one} has {one's IP} IP and {one's points} points. Items: {one's items}." in #holdings
            end
          end
        end
        post "The Crier reports here." in #holdings
        there is an item "Cake"; there is an item "Pie"
        Bob gains 4 IP; Bob gains 2 points; Bob gains 1 Cake; Bob gains 1 Pie"""
    )
    assert "power of Monarch" in table.refusal("Dev", "do", action="appoint a crier", details="Dev")
    table.do("Cleo", "do", action="appoint a crier", details="Dev")
    assert "only in" in table.refusal("Dev", "do", action="cry")
    table.place = Place(table.place.guild_id, 77, table.game_id, "holdings")
    assert "power of Crier" in table.refusal("Bob", "do", action="cry")
    table.do("Dev", "do", action="cry")
    (channel,) = table.look(lambda game: game.library.parts["channels"].wanted(game))
    _opening, report = table.outbox("placed")
    assert (channel.name, report["place"]) == ("holdings", ["channels", channel.key])
    assert "Bob has 4 IP and 2 points. Items: Cake and Pie." in report["text"]
    assert all(f"{name} has 0 IP and 0 points." in report["text"] for name in ("Ann", "Cleo", "Dev"))
    assert "Items:" not in str(table.outbox("message")[-3:])


def test_07_the_monarch_takes_a_tithe_as_each_day_starts(table):
    table.adopt(
        effects=MONARCHY
        + """
        period "Game Day"
          starts: every day at 00:00
        end
        when a Game Day begins
          for each subject in players
            subject pays round down(10% * subject's IP) IP to the Monarch
          end
        end
        Ann gains 29 IP; Bob gains 9 IP; Dev gains 100 IP"""
    )
    table.wait(days=1)
    assert table.everyones("IP") == [27, 9, 12, 90]


def test_15_the_closer_may_fine_those_who_did_not_vote_on_a_long_vote(table):
    table.adopt(
        effects="""
        each player has status, starting at 20
        office "Clerk"
        end
        set Clerk to Ann
        voting closes early if proposal's ayes >= 3
        when voting closes, if proposal's age > 48 hours
          let idlers be proposal's silent players where player is in active players
          ask the Clerk "Fine {idlers}?", within 1 day, default "Spare them"
            option "Fine them"
              for each idler in idlers
                idler loses 5 status
              end
            end
            option "Spare them"
            end
          end
        end"""
    )
    table.vote(table.propose("Bob"), Ann="yes", Bob="yes", Cleo="yes")
    assert table.questions("Ann") == []
    for choice in ("Spare them", "Fine them"):
        slow = table.propose("Bob")
        table.vote(slow, Ann="yes", Bob="no")
        table.wait_for_result(slow)
        table.answer(Ann=choice)
    assert table.everyones("status") == [20, 20, 15, 15]

    table.apply("set Dev's inactive to yes")
    for minutes, fined in ((0, False), (1, True)):
        slow = table.propose("Bob")
        table.vote(slow, Ann="yes", Bob="no")
        table.wait(hours=48, minutes=minutes)
        table.apply(f"close voting on proposal {slow}")
        table.wait(seconds=0)
        assert bool(table.questions("Ann")) is fined
    table.answer(Ann="Fine them")
    assert table.everyones("status") == [20, 20, 10, 15]


def test_16_a_veto_fails_a_proposal_in_its_turn_and_not_at_once(table):
    table.adopt(
        effects="""
        office "Leader"
        end
        set Leader to Dev
        each proposal has vetoed, starting at no
        action "Veto"
          power of: Leader
          input: motion is a proposal
          only if motion's open
          when taken
            set motion's vetoed to yes
          end
        end
        a proposal fails if proposal's vetoed
        voting closes early if proposal = first(open proposals) and (proposal's vetoed or proposal's ayes >= 3)"""
    )
    first, second = table.propose("Ann"), table.propose("Bob")
    table.vote(second, Ann="yes", Bob="yes", Cleo="yes")
    with pytest.raises(Refused, match="power of Leader"):
        table.do("Ann", "do", action="veto", details=second)
    table.do("Dev", "do", action="veto", details=second)
    table.wait(hours=5)
    assert table.status(second) == "open"
    table.vote(first, Ann="yes", Bob="yes", Cleo="yes")
    table.wait(seconds=0)
    assert (table.status(first), table.status(second)) == ("passed", "defeated")


def test_17_anyone_may_open_an_election_once_a_week_and_the_rule_records_its_winner(table):
    table.adopt(
        "The Leader is nobody.",
        effects="""
        period "Week"
          starts: every Monday at 00:00
        end
        office "Leader"
          election: 48 hours
        end
        action "Call an election"
          limit: 1 per Week
          only if not electing Leader, saying "One is under way."
          only if last time("an election for Leader ends") < Week's start, saying "One was held this week."
          when taken
            hold an election for Leader
          end
        end
        when an election for Leader ends, if winner is not nobody
          reword this rule as "The Leader is {winner}."
        end
        set Leader to Ann""",
    )
    table.wait_for(0, 9, 0)
    assert table.open_prompts() == []
    table.do("Bob", "do", action="call an election")
    assert "One is under way" in table.refusal("Cleo", "do", action="call an election")
    table.answer(Ann="Cleo", Bob="Cleo", Dev="Dev")
    table.wait(hours=47, minutes=59)
    assert table.ask("Leader = Ann")
    table.wait(minutes=1)
    assert table.ask("Leader = Cleo")
    assert table.rule(10) == "The Leader is Cleo."
    assert "One was held this week" in table.refusal("Cleo", "do", action="call an election")
    table.wait_for(0, 9, 0)
    table.do("Bob", "do", action="call an election")
    assert "⚠️" not in table.story


REFEREEING = """
each player has health, starting at 20
the game has volunteers, which is a list of players
period "Week"
  starts: every Monday at 00:00
end
office "Referee"
end
kind "Casting"
  has week
  has judge, which is a player
  secretly has caster, which is a player
  secretly has victim, which is a player
  secretly has spell, which is text
  secretly has priority
end
action "Volunteer"
  only if player is not in volunteers
  when taken
    add player to volunteers
  end
end
when a Week begins
  for each casting in castings where casting's week < Week's number - 1
    destroy casting
  end
  let able be volunteers where player is in active players
  set Referee to random(if(count(able) > 1, (able where player is not Referee), able))
end
action "Cast"
  input: spell is secretly one of "Zap", "Mend"
  input: victim is a secret player
  only if Referee is not nobody, saying "There are no spells this week."
  only if player is not Referee and victim is not Referee, saying "The Referee neither casts nor is a target."
  when taken
    create a Casting
    set casting's week to Week's number
    set casting's judge to Referee
    set casting's caster to player
    set casting's victim to victim
    set casting's spell to spell
    set casting's priority to if(spell = "Mend", 1, 0)
    tell the Referee "{player} casts {spell} at {victim}."
  end
end
action "Resolve"
  when taken
    let due be castings where casting's judge = player and casting's week < Week's number
    for each casting in ranked(shuffled(due), casting's priority)
      announce "{casting's caster} casts {casting's spell} at {casting's victim}."
      if casting's spell = "Mend"
        casting's victim gains 2 health
      else
        casting's victim loses 3 health
      end
      destroy casting
    end
  end
end
"""


def test_40_a_weekly_referee_takes_spells_in_private_and_resolves_them_by_priority(table):
    table.adopt(effects=REFEREEING)
    table.wait_for(0, 9, 0)
    assert "no spells this week" in table.refusal("Bob", "do", action="cast", details="zap, Cleo")
    table.do("Ann", "do", action="volunteer")
    for _ in range(2):
        table.wait(weeks=1)
        assert table.ask("Referee = Ann")
    assert "neither casts" in table.refusal("Ann", "do", action="cast", details="zap, Cleo")
    assert "nor is a target" in table.refusal("Bob", "do", action="cast", details="zap, Ann")
    table.do("Bob", "do", action="cast", details="zap, Cleo")
    table.do("Cleo", "do", action="cast", details="zap, Dev")
    table.do("Dev", "do", action="cast", details="mend, Bob")
    assert "Bob casts Zap at Cleo" in table.do("Ann", "todo")
    assert "Zap at" not in table.story

    table.do("Dev", "do", action="volunteer")
    table.wait(weeks=1)
    assert table.ask("Referee = Dev")
    table.script_dice(2, 1)
    table.do("Ann", "do", action="resolve")
    order = [table.story.index(each) for each in ("Mend at Bob", "Zap at Dev", "Zap at Cleo")]
    assert order == sorted(order)
    assert table.everyones("health") == [20, 22, 17, 17]

    table.do("Bob", "do", action="cast", details="zap, Cleo")
    table.wait(weeks=2)
    table.do("Dev", "do", action="resolve")
    assert table.everyones("health") == [20, 22, 17, 17]
