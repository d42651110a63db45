"""Ends a round and begins the next.

A win or a statement only marks the round. The change comes once the whole action is over, so that joint winners are
announced together, and so that no rule is repealed in the middle of a ballot or of its own effects.
"""

from collections.abc import Iterable
from typing import Any

from bot.api import (
    MAX_TITLE,
    Absent,
    ActionOver,
    Averted,
    CardsOutdated,
    Game,
    Order,
    Refusal,
    SettingChanged,
    Tick,
    Windfalls,
    check_length,
    everyone,
    one_line,
    when,
    who,
    with_names,
)
from bot.api.effects import isolation
from cogs.core.rounds import clearing, record
from cogs.core.rounds.rules import (
    RoundBegan,
    RoundEnded,
    Stage,
    a_win_ends_the_round,
    current,
    is_played_in_rounds,
    label,
    rounds,
    stored_current,
    winners_of,
)
from cogs.core.standing.rules import Win, Won
from models import Phase, Round

next_round = rounds.timer("next_round", "The next round begins", Tick.PAYOUT)


class _Unwon(set[Round]):
    """This holds a round that has no winner while the rules hear of its end, so that they can still name one."""


def _why_it_cannot_end(game: Game) -> str | None:
    now = current(game)
    if now.stage == Stage.OVER:
        return f"Round {now.number} is already over."
    # Otherwise a rule that ends each round as it begins would never stop.
    return f"Round {now.number} has only just begun." if now.first_entry > game.record.last_entry else None


@rounds.replaces(Win, Order.FINALLY)
def win_the_round(game: Game, win: Win) -> Averted | None:
    if not a_win_ends_the_round(game):
        return None
    if win.player.id in current(game).winner_ids:
        return Averted("")
    is_named_late = current(game) in game.scratch(_Unwon)
    if not is_named_late and (reason := _why_it_cannot_end(game)):
        return Averted(f"{who(win.player)} would win. {reason}")
    won = stored_current(game)
    won.stage, won.winner_ids = won.stage if is_named_late else Stage.ENDING.value, [*won.winner_ids, win.player.id]
    game.hooks.report(Won(win.player, won))
    return Averted("")


@rounds.verb("end the round", "end the round", cost=500, words=lambda _: "The round ends.")
def end_the_round(game: Game) -> None:
    """Have the round end once this action is over, with no winner unless one is declared meanwhile."""
    if game.phase is Phase.SETUP:
        raise Refusal("A round can't end before the game starts.")
    if reason := _why_it_cannot_end(game):
        raise Absent(reason)
    stored_current(game).stage = Stage.ENDING.value


def _begins_in_words(_game: Game, name: str = "") -> str:
    return f"The next round begins{f', called {name}' if name else ''}."


@rounds.verb(
    "begin|start the|a next|new round [called {name}]",
    'begin the next round called "Pirates"',
    cost=500,
    words=_begins_in_words,
)
def begin_the_next_round(game: Game, name: str = "") -> None:
    """Have the next round begin once this action is over. A round that is still under way ends first."""
    if current(game).stage == Stage.PLAYING:
        end_the_round(game)
    current(game).next_name = read_name(game, name)


def read_name(game: Game, typed: str) -> str:
    return check_length(one_line(with_names(game, typed)), MAX_TITLE, "A round's name")


@next_round.fires
def end_the_hiatus(game: Game, _subject_id: int) -> None:
    begin_the_next_round(game)


@rounds.on(ActionOver, Order.FINALLY)
def change_rounds(game: Game, _over: ActionOver) -> None:
    for now in game.state.all(Round)[-1:]:
        if now.stage == Stage.ENDING:
            _end(game, now)
        if now.stage == Stage.OVER and now.next_name is not None and game.phase is not Phase.ENDED:
            _begin(game, now)


def _end(game: Game, ended: Round) -> None:
    ended.stage, winners = Stage.OVER.value, winners_of(game, ended)
    record.close(game, ended)
    game.new_post()
    headline, unwon = len(game.lines), game.scratch(_Unwon)
    unwon.update([] if winners else [ended])
    with isolation.separate_event(game), game.savepoint():
        game.hooks.report(RoundEnded(ended))
    unwon.clear()
    winners = winners_of(game, ended)
    wins = f"🏆 {everyone(winners)} {'win' if winners[1:] else 'wins'}." if winners else "Nobody wins."
    game.say(f"🏁 **Round {label(ended)}{',' if ended.name else ''} is over.** {wins}", ping=winners)
    game.lines.insert(headline, game.lines.pop())
    _await_the_next(game, ended)
    game.hooks.report(CardsOutdated())


def _await_the_next(game: Game, ended: Round) -> None:
    """Order the next round, or start the hiatus before it, as `rounds.next` says."""
    next_round.cancel(game)
    if ended.next_name is not None or game.phase is Phase.ENDED:
        return
    begins = game.settings.text("rounds.next")
    if begins == "at once":
        # Any name, even an empty one, has `change_rounds` begin the next round.
        ended.next_name = ""
        return
    if begins == "after a hiatus":
        next_round.start(game, None, game.settings.duration("rounds.hiatus"))
    game.say(f"⏸️ {hiatus_in_words(game)}")


def hiatus_in_words(game: Game) -> str:
    """Return a sentence that says when the hiatus between two rounds ends."""
    due = next_round.due(game)
    until = when(game, due) if due else "when a rule, a vote or an admin begins it"
    return f"There is a hiatus. Round {current(game).number + 1} begins {until}."


@rounds.on(SettingChanged)
def follow_the_settings(game: Game, changed: SettingChanged) -> None:
    if changed.key in {"rounds.next", "rounds.hiatus"} and current(game).stage == Stage.OVER:
        _await_the_next(game, current(game))


def _begin(game: Game, previous: Round) -> None:
    next_round.cancel(game)
    new = Round(
        number=previous.number + 1,
        name=previous.next_name or "",
        began_at=game.now,
        first_id=game.state.last_id,
        first_entry=game.record.last_entry + 1,
    )
    game.state.add(new)
    game.count("round")
    game.new_post()
    game.say(f"🌅 **Round {label(new)}{',' if new.name else ''} begins.** `/rounds` keeps the last one.")
    clearing.clear(game, f"the start of round {new.number}")
    with isolation.separate_event(game), game.savepoint():
        game.hooks.report(RoundBegan(new, previous))
    game.hooks.report(CardsOutdated())


@rounds.event("a|the round ends", RoundEnded, winners="list of player", winner="player")
@rounds.event("a|the [new] round begins|starts", RoundBegan, winners="list of player", winner="player")
def _the_winners(game: Game, fact: RoundEnded | RoundBegan) -> dict[str, Any]:
    """Give the winners of the round that has just ended, and as `winner` the only one, or nobody."""
    winners = [each for each in winners_of(game, getattr(fact, "previous", fact.round)) if each.seat]
    return {"winners": winners, "winner": winners[0] if len(winners) == 1 else None}


@rounds.answers(Windfalls)
def a_win_or_a_new_round(game: Game, query: Windfalls) -> Iterable[str]:
    if is_played_in_rounds(game):
        yield "begin the next round" if current(game).stage == Stage.OVER else f'"{query.player.name}" wins'
