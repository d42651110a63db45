"""Counts laps and streaks in the Home Straight, and declares a win on laps or on reaching the winning square."""

from dataclasses import dataclass
from fractions import Fraction

from bot.api import Fact, Game, Order, Scope, SettingChanged, count, figure, lifecycle, who
from cogs.core.holdings.rules import Transferred
from cogs.core.rounds.clearing import restart_a_race
from cogs.core.rounds.rules import RoundBegan
from cogs.core.standing.rules import may_win
from cogs.nomopoly.board import moving, pawns, purse, squares
from cogs.nomopoly.board.moving import Arrived, Banished, Departed, How, Landing, Travelled
from cogs.nomopoly.board.rules import Opening, board, opens, tidies
from cogs.nomopoly.board.turns import Rolled, TurnEnded
from models import Phase, Player
from models.nomopoly import Square

laps, straight = board.rules["laps"], board.rules["home_straight"]
lap_win, square_win = board.rules["lap_win"], board.rules["square_win"]
streak = straight.trait("streak", "number", Fraction(0))
#: The streak is kept here during a turn, so that leaving the Home Straight and coming back doesn't reset it.
streak_at_stake = straight.trait("streak at stake", "number", Fraction(0), lent=False)
grace = square_win.timer("grace", "Landing on the winning square starts to win")


@dataclass(frozen=True)
class Lapped(Fact):
    """A player has gained at least one lap by moving forward."""

    player: Player


def win(game: Game, player: Player, by: Scope, how: str) -> None:
    """End the game with this player as winner, unless a rule bars them. `how` is a phrase such as "by attrition"."""
    if game.phase in (Phase.RUNNING, Phase.PAUSED) and may_win(game, player):
        lifecycle.end(game, by.cite(game, f"🏆 {who(player)} wins, {how}."), won=True)


@laps.on(Travelled)
def count_laps(game: Game, travelled: Travelled) -> None:
    player = pawns.player_of(game, travelled.pawn)
    order = squares.of(game, travelled.pawn.board)
    crossings = travelled.path.count(order[0 if travelled.forward else -1]) if player else 0
    if player and crossings:
        purse.gain(game, player, "laps", crossings if travelled.forward else -crossings)
        now = figure(purse.number_of(game, player, "laps"))
        laps.say(
            game,
            f"🏁 {who(player)} {'gains' if travelled.forward else 'loses'} {count(crossings, 'lap')}, and has {now}.",
        )
        if travelled.forward:
            game.hooks.report(Lapped(player))


@lap_win.on(Transferred)
def win_on_laps(game: Game, moved: Transferred) -> None:
    if moved.taker and moved.thing.key == "laps":
        _check_laps(game, moved.taker)


@lap_win.on(SettingChanged)
def win_when_fewer_laps_are_needed(game: Game, changed: SettingChanged) -> None:
    if changed.key == "lap_win.laps":
        for player in sorted(pawns.contestants(game), key=lambda each: -purse.number_of(game, each, "laps")):
            _check_laps(game, player)


@lap_win.on(RoundBegan, Order.LAST)
def race_again(game: Game, _began: RoundBegan) -> None:
    restart_a_race(game, "laps", game.settings.number("lap_win.laps"))


def _check_laps(game: Game, player: Player) -> None:
    if purse.number_of(game, player, "laps") >= (needed := game.settings.whole("lap_win.laps")):
        win(game, player, lap_win, f"by reaching {count(needed, 'lap')}")


@square_win.on(Arrived, Landing.WIN)
def win_on_the_square(game: Game, arrived: Arrived) -> None:
    square = arrived.square
    if (
        arrived.lander
        and square is squares.numbered(game, squares.A, game.settings.whole("square_win.number"))
        and not grace.row(game)
    ):
        win(game, arrived.lander, square_win, f"by landing on {squares.name(square)}")


@square_win.on(SettingChanged)
def restart_the_grace_when_changed(game: Game, changed: SettingChanged) -> None:
    if changed.key == "square_win.delay" and game.record.started_at:
        start_the_grace(game)


@opens(square_win, Opening.BOARD)
def start_the_grace(game: Game) -> None:
    grace.cancel(game)
    if delay := game.settings.duration("square_win.delay"):
        grace.start(game, None, delay)


@grace.fires
def end_the_grace(game: Game, _subject: int) -> None:
    square_win.say(game, f"From now on, landing on #{game.settings.whole('square_win.number')} wins.")


def in_the_straight(game: Game, square: Square | None) -> bool:
    top = squares.of(game)
    return square is not None and squares.row_of(game, square) == squares.row_of(
        game, max(top, key=lambda each: each.number)
    )


@straight.on(Departed)
def reset_on_leaving(game: Game, departed: Departed) -> None:
    player = pawns.player_of(game, departed.pawn)
    if player and not in_the_straight(game, pawns.square_of(game, departed.pawn)):
        streak.set(game, player, Fraction(0))


@straight.on(Banished)
def reset_in_the_null_space(game: Game, banished: Banished) -> None:
    if player := pawns.player_of(game, banished.pawn):
        streak.set(game, player, Fraction(0))


@tidies(straight)
def reset_when_the_straight_moves(game: Game) -> None:
    for player in pawns.contestants(game):
        if streak.get(game, player) and not in_the_straight(game, pawns.whereabouts(game, player)):
            streak.set(game, player, Fraction(0))


@straight.on(Rolled)
def stake_the_streak(game: Game, rolled: Rolled) -> None:
    if in_the_straight(game, rolled.origin):
        streak_at_stake.set(game, rolled.player, streak.get(game, rolled.player) + 1)
    streak.set(game, rolled.player, Fraction(0))


@straight.on(TurnEnded, Order.FIRST)
def extend_the_streak(game: Game, turn: TurnEnded) -> None:
    player, pawn = turn.player, pawns.of(game, turn.player)
    length = streak_at_stake.get(game, player)
    streak_at_stake.set(game, player, Fraction(0))
    if not (length and turn.landed and in_the_straight(game, pawns.square_of(game, pawn))):
        return
    outside = [each for each in squares.of(game, pawn.board) if not in_the_straight(game, each)]
    if length < game.settings.whole("home_straight.streak") or not outside:
        streak.set(game, player, length)
        straight.say(game, f"{who(player)} stays in the Home Straight: a streak of {figure(length)}.")
        return
    purse.gain(game, player, "money", game.settings.whole("home_straight.prize"))
    straight.say(game, f"{who(player)}'s streak in the Home Straight earns {purse.price(game, 'home_straight.prize')}.")
    moving.shift(game, pawn, outside[-1], How.PUSH, straight, "is pushed to")
