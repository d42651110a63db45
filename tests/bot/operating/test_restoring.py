"""A restore turns a game back, but its players remember what they saw."""

import re
from datetime import UTC, datetime

import pytest

from bot.archive import exports, fairness, secrecy


@pytest.fixture
def table(new_table):
    return new_table("blank", now=datetime.now(UTC).replace(microsecond=0))


def restore(table, scribe, url=None):
    table.store.close()
    table.url = url or table.url
    scribe(table.url, "restore", "kept.db")
    table.restart()
    table.wait(seconds=0)
    return next(each["text"] for each in table.outbox("message")[::-1] if "restored this game" in each["text"])


def throw(table):
    table.do("Bob", "roll", dice="6d100")
    return table.entries()[-1].detail["dice"]


def test_a_restore_tells_what_was_lost_and_no_number_comes_again_even_after_a_rewind_or_another_restore(table, scribe):
    table.propose("Bob", title="Kept")
    scribe(table.url, "backup", "kept.db")
    backed_up = table.last_entry
    table.propose("Cleo", title="*Cake* @everyone")
    table.do("Bob", "withdraw", proposal=1)
    notice = restore(table, scribe)
    assert "Actions lost: 1 by Bob and 1 by Cleo." in notice
    assert re.search(r"not used again: 2 “\\\*Cake", notice)
    assert "are open again: 1 “Kept”." in notice

    restore(table, scribe)
    table.undo_after(backed_up)
    assert table.propose("Dev") == 3


def test_numbers_are_skipped_when_the_lost_database_is_gone(table, scribe, empty_url):
    table.propose("Bob")
    scribe(table.url, "backup", "kept.db")
    assert "the next proposal skips 10 numbers" in restore(table, scribe, empty_url)
    assert table.propose("Dev") == 12


def test_dice_that_were_seen_do_not_come_again_and_every_roll_can_still_be_checked(table, scribe):
    throw(table)
    scribe(table.url, "backup", "kept.db")
    seen = throw(table)
    restore(table, scribe)
    assert throw(table) != seen

    def checked(export):
        findings = fairness.verify(table.look(lambda game: export(game, game.now)))
        assert not findings.faults
        return [(each.rolls, bool(each.seed)) for each in findings.promises]

    assert checked(exports.complete) == [(6, True), (6, True)]
    assert checked(secrecy.public) == [(6, False), (6, False)]
    assert "ab" * 32 not in table.story
    table.admin("end")
    assert "ab" * 32 in table.story
    assert checked(secrecy.public) == [(6, True), (6, True)]
