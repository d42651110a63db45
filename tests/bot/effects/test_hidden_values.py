"""Secrets are planted in players' rules, and looked for in all that anyone else can see."""

from contextlib import suppress
from random import Random

import pytest

from bot.archive import secrecy
from bot.engine.events import SecretsDropped
from bot.engine.library import discover
from tests.harness.table import Refused

PLANTED = ("73019", "84127", "xyzzy", "plugh", "95233")
RULES = """
each player secretly has code
the game secretly has password, which is text
kind "Envelope"
  secretly has note, which is text
end
action "Hide"
  input: figure is a secret number
  input: words is secret text
  when taken
    set player's code to figure
    create an Envelope for player
    set envelope's note to words
    set password to "{words}!"
    after 30 days
      player gains remainder(figure, 2) + 0 points
    end
    when a rule is enacted, only once
      tell player "You hid {figure}."
    end
    ask player "And another?", for text, secretly, until a rule is repealed
      when answered
        set envelope's note to answer
      end
    end
  end
end
when a player votes
  player gains player's code - player's code points
  set player's code to player's code + 1d6 - 1d6 * 0
end
"""
PRYING = [
    "announce \"{Bob's code} {password} {envelopes' note}\"",
    "each player's leak is player's code",
    'each player shows "{player\'s code}"',
    "each player's vote weighs player's code",
    "Ann gains Bob's code points",
    "set first(players where player's code > 0)'s points to 1",
    "after 1 minute; Ann gains Bob's code points; end",
    "forbid when a player proposes, if Bob's code > 5, saying \"{Bob's code}\"",
    'action "Pry"; only if no, saying "{Bob\'s code}"; end',
]


@pytest.fixture
def table(table):
    table.apply(RULES)
    table.do("Bob", "do", action="hide", details="73019, xyzzy")
    table.do("Cleo", "do", action="hide", details="84127, plugh")
    table.answer(Cleo="95233")
    return table


def leaks(text):
    return [secret for secret in (*PLANTED, "7302", "8413") if secret in text]


def test_a_keeper_sees_their_own_and_an_admin_looks_only_in_public(table):
    mine = table.do("Bob", "me")
    assert leaks(mine) == ["73019", "xyzzy"]
    assert "Bob's code: 73019" in table.admin("peek", secret="secret code of each player")
    assert "looks at the secret code" in table.story
    table.apply("set Bob's code to 5")
    assert "Bob's code, in secret: now 5" in table.do("Bob", "todo")
    assert not leaks(table.story)


@pytest.mark.parametrize("effects", PRYING)
def test_nothing_but_a_standing_block_reads_a_secret(table, effects):
    assert "is a secret" in table.refusal("Ann", "admin.apply", effects=effects, reason="Prying")


def test_a_preview_of_a_rule_that_would_reveal_them_finds_them_blank(table):
    tell_all = "announce \"Found {Bob's code} {password} {envelopes' note}\""
    effects = f'action "Tell"; when taken; {tell_all}; end; end; Ann does "Tell"; repeal rule 9'
    number = table.propose("Ann", effects=effects)
    preview = table.last[0].text + table.do("Ann", "preview", proposal=number)
    assert "Found 0" in preview
    assert not leaks(preview)
    table.vote(number, Ann="yes")
    table.wait_for_result(number)
    assert "Found 73019" in table.story


def test_random_play_shows_no_secret_to_anyone_else(table):
    random, seen = Random(7), []
    questions = [
        "Bob's code",
        "players' code",
        "password",
        "Envelope 1's note",
        "1 / (Bob's code - 73019)",
        "envelopes",
    ]
    views = ("me", "todo", "roster", "status", "log", "things", "offices", "proposals", "rules", "help")
    suggesting = [
        (name, each)
        for name, action in discover().actions.items()
        for each, (arg, _) in action.parameters.items()
        if arg.options
    ]
    for name, parameter in suggesting:
        seen.append(str(table.options("Ann", name, parameter)))
    number = table.propose("Dev", effects="Ann gains 1 point")
    for _ in range(40):
        who = random.choice(("Ann", "Dev"))
        action, typed = random.choice(
            [
                (random.choice(views), {}),
                ("ask", {"question": random.choice(questions)}),
                ("roll", {"dice": f"1d6 + {random.choice(questions)}"}),
                ("propose", {"text": "Let us see.", "effects": random.choice(PRYING)}),
                ("preview", {"proposal": number}),
            ]
        )
        with suppress(Refused):
            table.do(who, action, **typed)
        seen.append(str(table.last))
        with suppress(Refused):
            table.vote(number, **{random.choice(("Bob", "Cleo")): "yes"})
    table.wait(days=31)
    assert table.everyones("points")[1:3] == [1, 1]
    assert "🎲" not in table.story
    assert not leaks("\n".join([*seen, table.story]))
    public = {name: rows for name, rows in table.dump().items() if name not in {"hidden_values", "prompts", "inbox"}}
    assert not leaks(str(public))


def test_secrets_that_were_dropped_are_said_to_start_afresh(table):
    with table.store.write(table.game_id, table.now) as game, game.entry("import"):
        game.hooks.report(SecretsDropped())
    assert "back at their starting values: code, password, note" in table.story
    assert (table.dump()["pending"], table.open_prompts()) == ({}, [])


def exported(table):
    return table.look(lambda game: secrecy.public(game, game.now)).tables


def test_a_secret_that_is_passed_to_an_event_stays_one(table):
    table.apply(
        """event "Sealing"; input: player is a player; input: figure is a number; end
        action "Seal"; input: figure is a secret number; when taken; trigger Sealing with player, figure; end; end
        when Sealing happens
          player gains figure / figure points
          after 1 day; player gains remainder(figure, 10) points; end
        end"""
    )
    table.do("Dev", "do", action="seal", details="73019")
    assert not leaks(str(exported(table)))
    table.wait(days=1)
    assert table.has("Dev", "points") == 10
    assert not leaks(table.story)


def test_what_a_secret_poll_leaves_waiting_does_not_export_who_voted_how(table):
    table.apply(
        """action "Blackball"; when taken
          poll players "Out?", secretly
            option "Yes"; after 1 day; player gains count(yes voters) points; end; end
            option "No"; end
          end
        end; end"""
    )
    table.do("Dev", "do", action="blackball")
    table.answer(Ann="Yes", Bob="No", Cleo="Yes", Dev="Yes")
    assert exported(table)["pending"][-1]["variables"]["yes voters"] == ["list of player", None]
    table.wait(days=1)
    assert table.has("Dev", "points") == 3


def test_a_failure_names_its_statement_and_quotes_no_secret(table):
    table.apply(
        """each player has coins, never below 0
        action "Match"; when taken
          let due be Bob's code; player pays due coins to Bob; set Bob's coins to nth(due, list(1, 2))
        end; end
        every 1 hour; replace password with "x" in rule 9; end"""
    )
    reply = table.do("Ann", "do", action="match")
    assert "Ann pays 0 coins to Bob (there was no more)" in table.story
    assert "“set Bob's coins to nth(due, list(1, 2))” can't be carried out" in table.story
    table.wait(hours=1)
    assert "is suspended" in table.story
    assert not leaks(reply + table.story)


@pytest.mark.parametrize("has_channels", [False, True])
def test_a_teams_secrets_reach_only_those_who_are_in_it(table, has_channels):
    table.do("Ann", "furnish", part="teams", on=has_channels)
    table.apply(
        """team "Red"; end; team "Blue"; end; each team secretly has plan, which is text
        Bob joins Red; Dev joins Red; Ann joins Blue
        action "Plot"; when taken
          set player's team's plan to "{player's code}"; tell player's team "Try {first(envelopes)'s note}."
        end; end"""
    )
    table.apply("Dev leaves Red")
    table.do("Bob", "do", action="plot")
    assert "Red's plan: 73019" in table.do("Bob", "me")
    assert "Try xyzzy." in table.do("Bob", "log")
    assert "is a secret" in table.refusal("Ann", "ask", question="Red's plan")
    number = table.propose("Ann", effects='Ann joins Red; action "Pry"; when taken; tell Red "{Red\'s plan}"; end; end')
    seen = [table.do(who, view) for who in ("Ann", "Dev") for view in ("me", "todo", "log", "roster", "status")]
    seen += [table.do("Ann", "preview", proposal=number), table.do("Ann", "furnish"), table.story]
    assert not leaks(str([seen, exported(table), table.outbox("message")]))
    assert [each["readers"] for each in table.outbox("placed")] == [[table.ask("Bob").id]] * has_channels
    assert "Red's plan: 73019" in table.admin("peek", secret="secret plan of each team")
