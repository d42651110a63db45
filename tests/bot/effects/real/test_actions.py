from datetime import UTC, datetime

import pytest

CARDS = """
kind "Card"
  has face
end
event "Deal"
  input: player is a player
  input: face is a number
end
when Deal happens
  create a Card for player
  set card's face to face
end
"""


def act(table, who, action, details=""):
    return table.do(who, "do", action=action, details=details)


def refused(table, who, action, details=""):
    return table.refusal(who, "do", action=action, details=details)


def test_10_the_boulder_climbs_while_enough_players_push(table):
    table.adopt(
        effects=CARDS
        + """
        period "Week"
          starts: every Monday at 00:00
        end
        the game has height
        the game has slope, starting at 1
        the game has pushes
        the game has best card
        action "Push"
          limit: 1 per Week
          input: payment is an optional Card
          only if payment is nothing or payment's owner is player
          when taken
            set height to height + 1
            set pushes to pushes + 1
            if payment is not nothing
              set best card to highest(best card, payment's face)
              destroy payment
            end
          end
        end
        when a Week begins
          if pushes + best card >= slope
            set slope to slope + 1
          else
            set height to 0
            set slope to 1
          end
          set pushes to 0
          set best card to 0
        end
        trigger Deal with Bob, 1; trigger Deal with Cleo, 2; trigger Deal with Dev, 0"""
    )

    def next_week():
        table.wait_for(0, 0, 0)
        return table.ask("height"), table.ask("slope")

    act(table, "Ann", "push")
    assert "once each Week" in refused(table, "Ann", "push")
    assert next_week() == (1, 2)
    assert "only if" in refused(table, "Ann", "push", "1")
    act(table, "Bob", "push", "Card 1")
    assert table.ask("count(cards)") == 2
    assert next_week() == (2, 3)
    act(table, "Cleo", "push", "Card 2")
    act(table, "Dev", "push", "Card 3")
    assert next_week() == (4, 4)
    act(table, "Ann", "push")
    act(table, "Bob", "push")
    assert next_week() == (0, 1)


def test_11_a_number_card_is_handed_in_for_pyrite(table):
    table.adopt(
        effects=CARDS
        + """
        each player has pyrite
        action "Hand in"
          input: card is a Card
          only if card's owner is player
          when taken
            player gains if(card's face = 0, 10, card's face) pyrite
            destroy card
          end
        end
        trigger Deal with Bob, 7; trigger Deal with Bob, 0"""
    )
    assert "only if" in refused(table, "Ann", "hand in", "1")
    act(table, "Bob", "hand in", "1")
    assert table.has("Bob", "pyrite") == 7
    act(table, "Bob", "hand in", "2")
    assert (table.has("Bob", "pyrite"), table.ask("count(cards)")) == (17, 0)


BIRTHDAYS = """
office "Herald"
end
set Herald to Ann
each player has undated, starting at no
each player has declared, starting at never
each player has claimed, starting at never
set Bob's undated to yes
each player's born is if(player's declared > never, player's declared, player's first joined)
each player's anniversary is date(year(now), month(player's born), day(player's born))
each player's birthday is if(player's anniversary <= now, player's anniversary,
  date(year(now) - 1, month(player's born), day(player's born)))
action "Declare"
  input: start is a date
  only if player's undated and start < now, saying "Your date is known."
  when taken
    poll active players "Did {player} first register on {start}?", within 2 days, default "Yes"
      option "Yes"
      end
      option "No"
      end
      when counted
        if no votes = 0 and player's undated
          set player's declared to start
          set player's undated to no
        end
      end
    end
  end
end
every day at 00:00
  for each one in players where not one's undated and one's birthday = now and one's birthday > one's born
    ask the Herald "Will you announce a birthday?"
      option "Announce it"
        announce "Happy birthday, {one}!"
      end
    end
  end
end
action "Claim"
  only if not player's undated, saying "Your date is unknown."
  only if player's birthday > player's born, saying "Your first birthday is yet to come."
  only if now - player's birthday <= 15 days, saying "It is over 15 days since your birthday."
  only if player's claimed < player's birthday, saying "You have claimed this one."
  when taken
    set player's claimed to now
    player gains 1 point
  end
end
"""


@pytest.mark.sweep
def test_12_a_birthday_is_announced_and_can_be_claimed_once_within_fifteen_days(table):
    table.adopt(effects=BIRTHDAYS)
    table.do("Eve", "join")
    assert "yet to come" in refused(table, "Eve", "claim")
    assert "is known" in refused(table, "Cleo", "declare", "2020-01-20")
    act(table, "Bob", "declare", "2020-01-20")
    table.answer(Cleo="No")
    table.wait(days=2)
    assert "is unknown" in refused(table, "Bob", "claim")
    act(table, "Bob", "declare", "2020-01-20")
    table.wait(days=2)
    assert "over 15 days" in refused(table, "Bob", "claim")
    table.wait(days=9)
    table.answer(Ann="Announce it")
    assert "Happy birthday, Bob!" in table.story
    act(table, "Bob", "claim")
    assert "claimed this one" in refused(table, "Bob", "claim")

    # Cleo and Dev first joined on 5 January, before there was such a rule. Rejoining does not move the date.
    table.do("Cleo", "leave")
    table.do("Cleo", "join")
    table.wait_until(datetime(2027, 1, 20, tzinfo=UTC))
    act(table, "Cleo", "claim")
    table.wait(minutes=1)
    assert "over 15 days" in refused(table, "Dev", "claim")
    assert [table.has(name, "points") for name in ("Bob", "Cleo", "Dev")] == [1, 1, 0]
    assert "⚠️" not in table.story


SCHEDULING = """
each player has spendies, starting at 10, never below 0
action "Tip"
  input: friend is a player
  when taken
    player pays 1 point to friend
  end
end
action "Schedule"
  cost: 3 spendies
  input: deed is text
  input: wait is a length of time
  input: details is text
  input: actor is a player
  when taken
    after wait
      actor does deed with details
    end
  end
end
"""
FOR_ONESELF = SCHEDULING.replace("actor is a player", "actor is a player\nonly if actor is player")


def test_14_a_paid_scheduled_action_can_no_longer_be_for_someone_else(table):
    table.adopt(effects=SCHEDULING)
    act(table, "Bob", "schedule", "tip, 1 hour, Bob, Cleo")
    table.wait(hours=1)
    assert table.everyones("points") == [0, 1, -1, 0]
    table.adopt(kind="amend", rule=10, effects=FOR_ONESELF)
    assert "only if" in refused(table, "Bob", "schedule", "tip, 1 hour, Bob, Cleo")
    act(table, "Bob", "schedule", "tip, 2 days, Dev, Bob")
    table.wait(hours=47)
    assert table.has("Dev", "points") == 0
    table.wait(hours=1)
    assert (table.everyones("points"), table.has("Bob", "spendies")) == ([0, 0, -1, 1], 4)


def test_14_a_built_in_action_is_scheduled_for_a_price_and_only_for_oneself(table):
    table.adopt(effects=FOR_ONESELF + "Bob gains 5 points; Cleo gains 5 points")
    number = table.propose("Ann")

    def order(deed, details, actor):
        return f"deed: {deed}, wait: 2 hours, actor: {actor}, details: {details}"

    assert "only if" in refused(table, "Bob", "schedule", order("withdraw", number, "Ann"))
    act(table, "Bob", "schedule", order("give", "Dev, points, 2", "Bob"))
    act(table, "Bob", "schedule", order("withdraw", number, "Bob"))
    table.wait(minutes=119)
    assert table.everyones("points") == [0, 5, 5, 0]
    table.wait(minutes=1)
    assert (table.everyones("points"), table.status(number)) == ([0, 3, 5, 2], "open")
    assert "Bob can't do “withdraw”" in table.story

    act(table, "Ann", "schedule", order("withdraw", number, "Ann"))
    act(table, "Bob", "schedule", order("tip", "Dev", "Bob"))
    assert "spend" in refused(table, "Bob", "schedule", order("tip", "Dev", "Bob"))
    table.wait(hours=2)
    assert (table.status(number), table.everyones("spendies")) == ("withdrawn", [7, 1, 10, 10])


HOURS = """
the game has idlers, which is a list of text
kind "Epitaph"
  has day
  has hour
  has sentence, which is text
end
period "Dynasty"
end
when a Dynasty begins
  clear idlers
end
when a player goes inactive
  add player's name to idlers
end
action "Destroy an Hour"
  input: day is a number
  input: hour is a number
  input: sentence is text
  when taken
    create an Epitaph
    set epitaph's day to day
    set epitaph's hour to hour
    set epitaph's sentence to sentence
  end
end
"""


def test_18_a_recorded_sentence_must_name_an_idler_and_an_old_one_is_mended(table):
    table.adopt(effects=HOURS)
    act(table, "Bob", "destroy an hour", "1, 11, It fell.")
    act(table, "Bob", "destroy an hour", "2, 11, It sank.")
    table.adopt(kind="state", effects="set Dev's inactive to yes")
    stricter = HOURS.replace("  when taken", "only if count(idlers where text is in words(sentence)) > 0\nwhen taken")
    mend = """for each epitaph in epitaphs where epitaph's day = 1 and epitaph's hour = 11
      set epitaph's sentence to "It fell with Dev."
    end"""
    table.adopt(kind="amend", rule=10, effects=stricter + mend)
    assert table.ask("epitaphs' sentence") == ["It fell with Dev.", "It sank."]
    assert "only if" in refused(table, "Bob", "destroy an hour", "3, 1, Cleo saw it go.")
    assert "only if" in refused(table, "Bob", "destroy an hour", "3, 1, The Devil saw it go.")
    act(table, "Bob", "destroy an hour", "3, 1, Dev saw it go.")
    assert "sentence: Dev saw it go." in table.do("Ann", "things", kind="epitaphs")
    table.apply("begin Dynasty")
    assert "only if" in refused(table, "Bob", "destroy an hour", "3, 2, Dev saw it go.")


def test_26_every_aye_voter_draws_a_card_and_the_author_draws_another(table):
    table.adopt(effects='there is an item "Card"\nwhen a proposal passes\nproposer gains 1 Card\nend')
    table.adopt(effects="when a proposal passes\nfor each voter in proposal's aye_voters\nvoter gains 1 Card\nend\nend")
    before = table.everyones("Card")
    number = table.propose("Bob")
    table.vote(number, Bob="yes", Cleo="yes", Dev="no")
    table.wait_for_result(number)
    assert [now - then for now, then in zip(table.everyones("Card"), before, strict=True)] == [0, 2, 1, 0]


EMOJI = """
each player has flair, starting at list("🙂")
each player shows "{player's flair}"
action "Restyle"
  limit: 1 per round
  input: change is one of "add", "swap", "remove"
  input: old is text
  input: new is text
  only if change = "remove" or emoji(new), saying "That is not one emoji."
  only if change = "add" or old is in player's flair, saying "You don't have that one."
  only if change is not "remove" or count(player's flair) > 1, saying "You must keep at least one."
  when taken
    if change is not "add"
      remove old from player's flair
    end
    if change is not "remove"
      add new to player's flair
    end
  end
end
"""


def test_35_emoji_follow_a_name_and_change_once_a_round(new_table):
    table = new_table("classic")

    def next_round():
        this = table.ask("round")
        while table.ask("round") == this:
            table.do(table.ask("mover's name"), "pass")

    table.adopt(effects=EMOJI)
    assert "Bob (mover, 🙂)" in table.do("Ann", "roster").replace("🙂, mover", "mover, 🙂")
    assert "at least one" in refused(table, "Cleo", "restyle", "remove, 🙂, -")
    assert "not one emoji" in refused(table, "Cleo", "restyle", "add, -, cat")
    act(table, "Cleo", "restyle", "add, -, 👩🏽‍🚀")
    assert "once each round" in refused(table, "Cleo", "restyle", "add, -, 🐈")
    next_round()
    act(table, "Cleo", "restyle", "swap, 🙂, 🐈")
    assert "Cleo (👩🏽‍🚀 and 🐈)" in table.do("Ann", "roster")
    next_round()
    act(table, "Cleo", "restyle", "remove, 🐈, -")
    assert table.ask("Cleo's flair") == ["👩🏽‍🚀"]


def test_39_an_oscillation_is_a_week_from_sunday_in_utc_wherever_the_game_is(new_table):
    table = new_table("blank", zone="America/New_York")
    table.adopt(effects='period "Oscillation"\nstarts: every Sunday at 00:00 UTC\nlasts: 168 hours\nend')
    table.wait_for(5, 23, 59)
    assert not table.ask("Oscillation's running")
    table.wait(minutes=1)
    assert table.ask("Oscillation's running and Oscillation's number = 1")
    table.wait(hours=167, minutes=59)
    assert table.ask("Oscillation's number") == 1
    table.wait(minutes=1)
    assert "Oscillation 1 ends.\n⏳ Oscillation 2 begins." in table.story
    assert "Oscillation: number 2, until" in table.do("Ann", "status")
