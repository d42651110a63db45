"""Checks a preview by doing for real all that it says it tried."""

from dataclasses import replace
from datetime import timedelta

from bot.engine import dice, players, timers
from bot.text.markdown import unescape
from cogs.core.ballots.rules import numbered
from cogs.core.preview.dry_run import differences, public_values
from cogs.core.preview.forecast import forecast
from tests.harness.table import Refused

#: A preview assumes that nobody goes inactive, and these effects make that so.
STAY_ACTIVE = "change inactivity.period to 300 days"


def load_the_dice(monkeypatch):
    """Make the dice ignore their seed, so that a preview's throwaway dice fall as the real ones will."""
    face = dice.face
    monkeypatch.setattr(dice, "face", lambda _seed, *throw: face("00", *throw))


def _make(table, move):
    if isinstance(move, int):
        table.admin("close", proposal=move)
    elif isinstance(move, str):
        table.apply(move)
    else:
        name = move.player.name
        # A question has another id in the real game.
        asked = {"prompt": table.questions(name)[0]} if "prompt" in move.typed else {}
        table.place = replace(table.place, channel_name=move.channel.removeprefix("#"))
        table.do(name, move.action.name, **{**move.typed, **asked})
        if table.last and table.last[0].refusal:
            raise Refused(unescape(table.last[0].refusal))


def _fire_one_timer(table, step):
    table.now = step.at
    with table.store.write(table.game_id, table.now) as game:
        timers.fire_overdue(game, 1)


def check_preview(table, number, viewer="Bob"):
    """Preview a proposal, pass it, repeat each example for real, and compare. Return the preview's text."""
    before = table.dump()
    shown = table.do(viewer, "preview", proposal=number)
    assert table.dump() == before
    steps = table.look(lambda game: forecast(game, numbered(game, number), players.named(game, viewer))).steps
    table.vote(number, **dict.fromkeys(table.people, "yes"))
    for step in steps:
        assert unescape(step.words) in shown
        if step.at > table.now:
            table.wait_until(step.at - timedelta(seconds=1))
        before, entry, refusal = table.look(public_values), table.last_entry, ""
        try:
            for move in step.moves:
                _make(table, move)
        except Refused as refused:
            refusal = str(refused)
        if not step.moves:
            _fire_one_timer(table, step)
        assert refusal == unescape(step.refusal), step.words
        assert differences(before, table.look(public_values)) == step.changes, step
        said = "\n".join(each.story for each in table.entries() if each.number > entry).splitlines()
        shown_lines = (line for line in step.story.splitlines() if line and not line.startswith("Posted in "))
        assert [line for line in shown_lines if line not in said] == [], step.words
    return shown


def checked_previewer(table, monkeypatch):
    """Return a function that previews effects on top of older ones, and checks the preview against real play."""
    load_the_dice(monkeypatch)

    def shown(effects, older=""):
        table.apply(f"{STAY_ACTIVE}\n{older}")
        text = check_preview(table, table.propose("Ann", effects=effects))
        assert len(text) < 2_000
        return text

    return shown
