import hashlib
import json
import re

from bot.archive import exports
from bot.archive.fairness import verify
from bot.engine.dice import SECRET
from tests.harness.archive import as_json, complete_export, public_export

SEED = "ab" * 32
DIGEST = hashlib.sha256(SEED.encode()).hexdigest()


def checked(data, *given):
    findings = verify(exports.read(data), *given)
    return [(each.rolls, each.seed is not None) for each in findings.promises], "\n".join(findings.faults)


def test_the_hash_is_posted_at_the_start_and_the_seed_at_the_end(table):
    assert (DIGEST in table.story, SEED in table.story) == (True, False)
    table.admin("end")
    assert SEED in table.story


def test_a_preview_of_the_ending_does_not_show_the_seed(table):
    number = table.propose("Bob", effects="Bob wins")
    assert "game is over" in (preview := table.do("Bob", "preview", proposal=number))
    assert SEED not in preview + table.story


def test_every_roll_of_random_play_is_sound_across_a_rewind_and_a_reopening(lived_in):
    table = lived_in
    table.do("Ann", "roll", dice="2d6")
    started = next(entry.number for entry in table.entries() if entry.action == "start")
    table.undo_after(max(table.last_entry - 20, started))
    table.admin("end")
    table.admin("reopen")
    table.do("Ann", "roll", dice="3d6")
    table.admin("end")
    rolls = sum(len(entry.detail.get("dice", ())) for entry in table.entries())
    assert checked(public_export(table)) == ([(rolls - 3, True), (3, True)], "")


def test_a_public_export_of_a_running_game_waits_for_the_seed(table):
    table.do("Bob", "roll", dice="2d6")
    with table.store.write(table.game_id, table.now) as game, game.entry("test"):
        game.dice.roll(6, f"{SECRET}burrow")
    assert checked(public_export(table)) == ([(2, False)], "")
    assert checked(public_export(table), [SEED], [DIGEST]) == ([(2, True)], "")
    assert checked(complete_export(table)) == ([(3, True)], "")
    assert "never promised" in checked(public_export(table), ["cd" * 32])[1]
    assert "never promised" in checked(complete_export(table), [], ["cd" * 32])[1]


def test_rolls_after_a_public_import_are_checked_against_the_new_seed(table, imported):
    table.do("Bob", "roll", dice="2d6")
    copy = imported(public_export(table), table.people)
    copy.do("Bob", "roll")
    assert checked(complete_export(copy)) == ([(2, False), (1, True)], "")


def test_a_loaded_die_is_caught(table):
    table.script_dice(1000)
    table.do("Bob", "roll", dice="1d1000")
    assert re.fullmatch(
        r"#\d+: throw 1 for “roll” shows 1000 on a d1000, but the seed gives \d+\.", checked(complete_export(table))[1]
    )


def other_seed(stored, _dice):
    stored["game"]["seed"] = "cd" * 32


def other_promise(stored, dice):
    other_seed(stored, dice)
    stored["tables"]["seeds"][0]["digest"] = hashlib.sha256(b"cd" * 32).hexdigest()


ALTERATIONS = [
    (lambda _, dice: dice[1].__setitem__(3, dice[1][3] % 6 + 1), "throw 2 for “roll” shows"),
    (lambda _, dice: dice.pop(1), "throw 3 for “roll” is out of turn"),
    (lambda _, dice: dice.pop(), "counted 3 throws for “roll”; the journal has 2"),
    (other_seed, "not the one that was promised"),
    (other_promise, "does not show the hash"),
]


def test_an_altered_export_is_caught(table):
    table.do("Bob", "roll", dice="3d6")
    data = complete_export(table)
    for alter, fault in ALTERATIONS:
        stored = as_json(data)
        alter(stored, stored["tables"]["journal"][-1]["detail"]["dice"])
        assert fault in checked(json.dumps(stored).encode())[1]


def test_a_die_thrown_as_one_part_of_a_cost_is_spent_stands_though_it_takes_the_other(table):
    table.apply(
        'each player has gems, starting at 5; Bob gains 5 points; action "Dig"; cost: 1 point and 1 gem; when taken; '
        "player gains 9 points; end; end"
    )
    table.apply("instead when a player spends points; if 1d2 = 1; player loses 5 gems; end; end")
    table.script_dice(1, 1)
    table.do("Bob", "do", action="Dig")
    assert (table.has("Bob", "gems"), table.has("Bob", "points")) == (0, 14)
