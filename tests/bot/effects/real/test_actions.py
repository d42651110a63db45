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
        trigger Deal with Bob, 1"""
    )

    def next_week():
        table.wait_for(0, 0, 0)
        return table.ask("height"), table.ask("slope")

    act(table, "Ann", "push")
    assert "once each Week" in refused(table, "Ann", "push")
    assert next_week() == (1, 2)
    assert "only if" in refused(table, "Ann", "push", "1")
    act(table, "Bob", "push", "Card 1")
    assert table.ask("count(cards)") == 0
    assert next_week() == (2, 3)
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
kind "Record"
  has person, which is a player
  has born, starting at never
  has claimed, starting at never
end
each record's anniversary is date(year(now), month(record's born), day(record's born))
each record's birthday is if(record's anniversary <= now, record's anniversary,
  date(year(now) - 1, month(record's born), day(record's born)))
each player's entry is first(records where record's person = player)
when a player joins, if player's entry is nothing
  create a Record
  set record's person to player
  set record's born to now
end
action "Declare"
  input: start is a date
  only if player's entry is nothing and start < now
  when taken
    poll active players "Did {player} first register on {start}?", within 2 days, default "Yes"
      option "Yes"
      end
      option "No"
      end
      when counted
        if no votes = 0 and player's entry is nothing
          create a Record
          set record's person to player
          set record's born to start
        end
      end
    end
  end
end
every day at 00:00
  for each record in records where record's birthday = now and record's birthday > record's born
    ask the Herald "Will you announce a birthday?"
      option "Announce it"
        announce "Happy birthday, {record's person}!"
      end
    end
  end
end
action "Claim"
  only if player's entry's birthday > player's entry's born, saying "Your first birthday is yet to come."
  only if now - player's entry's birthday <= 15 days, saying "It is over 15 days since your birthday."
  only if player's entry's claimed < player's entry's birthday, saying "You have claimed this one."
  when taken
    set player's entry's claimed to now
    player gains 1 point
  end
end
"""


def test_12_a_birthday_is_announced_and_can_be_claimed_once_within_fifteen_days(table):
    table.adopt(effects=BIRTHDAYS)
    table.do("Eve", "join")
    assert "yet to come" in refused(table, "Eve", "claim")
    act(table, "Bob", "declare", "2020-01-20")
    table.answer(Cleo="No")
    table.wait(days=2)
    act(table, "Bob", "declare", "2020-01-20")
    table.wait(days=2)
    assert "over 15 days" in refused(table, "Bob", "claim")
    table.wait(days=9)
    table.answer(Ann="Announce it")
    assert "Happy birthday, Bob!" in table.story
    act(table, "Bob", "claim")
    assert "claimed this one" in refused(table, "Bob", "claim")

    table.do("Eve", "leave")
    table.do("Eve", "join")
    table.wait(days=356)
    act(table, "Eve", "claim")
    assert table.everyones("points") == [0, 1, 0, 0, 1]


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


def test_14_a_paid_scheduled_action_can_no_longer_be_for_someone_else(table):
    table.adopt(effects=SCHEDULING)
    act(table, "Bob", "schedule", "tip, 1 hour, Bob, Cleo")
    table.wait(hours=1)
    assert table.everyones("points") == [0, 1, -1, 0]
    for_oneself = SCHEDULING.replace(
        "a player\n  when taken\n    after", "a player\nonly if actor is player\nwhen taken\nafter"
    )
    table.adopt(kind="amend", rule=10, effects=for_oneself)
    assert "only if" in refused(table, "Bob", "schedule", "tip, 1 hour, Bob, Cleo")
    act(table, "Bob", "schedule", "tip, 2 days, Dev, Bob")
    table.wait(hours=47)
    assert table.has("Dev", "points") == 0
    table.wait(hours=1)
    assert (table.everyones("points"), table.has("Bob", "spendies")) == ([0, 0, -1, 1], 4)


HOURS = """
the game has idlers, which is a list of text
kind "Epitaph"
  has day
  has hour
  has sentence, which is text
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
    stricter = HOURS.replace("  when taken", "only if count(idlers where contains(sentence, text)) > 0\nwhen taken")
    mend = """for each epitaph in epitaphs where epitaph's day = 1 and epitaph's hour = 11
      set epitaph's sentence to "It fell with Dev."
    end"""
    table.adopt(kind="amend", rule=10, effects=stricter + mend)
    assert table.ask("epitaphs' sentence") == ["It fell with Dev.", "It sank."]
    assert "only if" in refused(table, "Bob", "destroy an hour", "3, 1, Cleo saw it go.")
    act(table, "Bob", "destroy an hour", "3, 1, Dev saw it go.")
    assert "sentence: Dev saw it go." in table.do("Ann", "things", kind="epitaphs")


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
