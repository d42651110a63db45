"""Adds general verbs, values and formulas to the effects language, such as `wins` and `tell`.

The language itself is in `bot.effects`.
"""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from typing import Annotated, Any

from bot.api import (
    Attempt,
    EndGame,
    Ending,
    Fact,
    Forbidden,
    Game,
    GameEnded,
    LawChanged,
    Order,
    Refusal,
    RepealedOrRestored,
    Value,
    count,
    escape,
    everyone,
    lawmaking,
    lifecycle,
    quote,
    shorten,
    who,
)
from bot.api.effects import (
    answers,
    check_bypass,
    check_overrides,
    decide,
    displayed,
    for_display,
    from_first_release,
    in_standing_rule,
    interventions,
    runtime,
    standing_effects,
    times,
    values,
    variables,
    waiting,
)
from cogs.core.roster.rules import Leaving, Statuses, first_joined
from cogs.core.rulebook.rules import AnyRule
from models import Pending, Phase, Piece, Player, Round, Rule, Usage

# Importing `answers` registers the handlers for the questions that rules ask.
__all__ = ["answers", "standing"]

standing = runtime.standing

BADGE = standing.formula(
    "each player shows {value}", 'each player shows "rank {player\'s seat}"', "text", player="player"
)
NOTICE = standing.formula("the status shows {value}", 'the status shows "Turn {turn}"', "text")
_LONGEST_BADGE = 100
_NOBODY_WINS = "Nobody wins."


@dataclass(frozen=True)
class Win(Attempt):
    """A player is about to win the game."""

    player: Player
    #: If several are about to win together, these are all of them, before any is stopped.
    together: Sequence[Player] = ()
    #: An admin has declared this winner, which no rule can forbid.
    is_correction: bool = False


@dataclass(frozen=True)
class Won(Ending):
    """A player has won the game, or a round of it."""

    player: Player
    of_round: Round | None = None

    def is_stale(self, game: Game) -> bool:
        """Return True once an earlier handler has set the game going again."""
        return game.phase is not Phase.ENDED and not self.of_round


class _Wins(list[tuple[Player, bool]]):
    """This scratch value has each winner of the game in this action, with whether they won only in a trial."""


def _winners(game: Game, of_round: Round | None = None, *, ending: str = "") -> list[Player]:
    if of_round:
        return [game.state.need(Player, each) for each in of_round.winner_ids]
    won = (player for player, in_trial in game.scratch(_Wins) if in_trial == game.in_trial)
    # A win that was undone, or whose ending a rule stopped, is not in the game's ending.
    return list(dict.fromkeys(player for player in won if who(player) in (ending or game.record.ending)))


class _Declared(dict[Player, str]):
    """This scratch value has the sentence that named each winner. It is in the game's ending, unless it was undone."""


def may_win(game: Game, player: Player, together: Sequence[Player] = ()) -> bool:
    """Return whether this player wins the game. A built-in rule asks this before it names a winner.

    It is False if players' rules forbid or replace the win, or if the win ends only the round.
    Those rules are asked only once an action, since what they do instead may well meet the winning condition again.
    """
    if standing_effects(game).interventions:
        if variables.load(game, "last chance to win", player) == game.record.last_entry:
            return False
        variables.save(game, "last chance to win", player, game.record.last_entry)
    return _nothing_intervenes(game, player, together)


def _nothing_intervenes(game: Game, player: Player, together: Sequence[Player], *, by_admin: bool = False) -> bool:
    # Two rules may declare the same winner, who still wins only once.
    if game.phase is Phase.ENDED and game.scratch(_Declared).get(player) in game.record.ending.splitlines():
        return False
    outcome = game.hooks.attempt(Win(player, together, by_admin))
    if isinstance(outcome, Forbidden):
        game.say(f"{who(player)} would win. {outcome.reason}")
        lawmaking.foresee(game, f"{who(player)} would not win. {outcome.reason}")
    if outcome is None:
        game.scratch(_Wins).append((player, game.in_trial))
        game.hooks.report(Won(player))
    return outcome is None


@interventions.replaceable(standing, "a player wins [the game]", Win, player="player", winners="list of player")
def _about_to_win(_game: Game, win: Win) -> dict[str, Any]:
    return {"player": win.player, "winners": [*win.together] or [win.player]}


@standing.event("a player wins [the game]", Won, player="player", winners="list of player")
def _win_variables(game: Game, win: Won) -> dict[str, Any]:
    return {"player": win.player, "winners": _winners(game, win.of_round) or [win.player]}


@standing.event("the game ends", GameEnded, winners="list of player")
def _game_ended(game: Game, _ended: GameEnded) -> dict[str, Any]:
    return {"winners": _winners(game)}


@interventions.replaceable(standing, "the game ends", EndGame, winners="list of player")
def _about_to_end(game: Game, ending: EndGame) -> dict[str, Any]:
    return {"winners": _winners(game, ending=ending.why)}


def _end(game: Game, why: str, *, won: bool) -> None:
    if game.phase is Phase.SETUP:
        raise Refusal("The game can't end before it starts.")
    lifecycle.end(game, why, won=won)


@standing.verb("end the game", "end the game")
@standing.verb("the game ends", "the game ends")
def end_the_game(game: Game) -> None:
    """End the game. A built-in rule that names winners at the end still does so."""
    _end(game, "Its rules end it.", won=False)


_NO_WINNER: dict[str, Any] = {"words": lambda _: "The game ends, and nobody wins."}


@standing.verb("end the game without a winner", "end the game without a winner", **_NO_WINNER)
@standing.verb("end the game with no winner", "end the game with no winner", **_NO_WINNER)
@standing.verb("the game ends with no winner", "the game ends with no winner", **_NO_WINNER)
@standing.verb("the game ends in a draw", "the game ends in a draw", **_NO_WINNER)
@standing.verb("everyone|everybody loses [the game]", "everyone loses", **_NO_WINNER)
@standing.verb("no one wins [the game]", "no one wins", **_NO_WINNER)
@standing.verb("nobody wins [the game]", "nobody wins", **_NO_WINNER)
def nobody_wins(game: Game) -> None:
    if game.phase is not Phase.ENDED or "🏆" not in game.record.ending:
        _end(game, _NOBODY_WINS, won=True)


@standing.verb("{player} wins [the game]", "Ann wins")
def win(game: Game, player: Player) -> None:
    win_together(game, [player])


@standing.verb("{winners} win [the game]", "list(Ann, Bob) win")
def win_together(game: Game, winners: Annotated[list[Player], "list of player"]) -> None:
    """Declare these players the winners, leaving out any whose win a rule forbids or replaces."""
    if game.phase is Phase.SETUP:
        raise Refusal("Nobody can win before the game starts.")
    if game.phase is Phase.ENDED and _NOBODY_WINS in game.record.ending.splitlines():
        return
    seated = [each for each in dict.fromkeys(winners) if each.seat]
    by_admin = bool(game.citation and game.citation.is_correction)
    end_with(game, [each for each in seated if _nothing_intervenes(game, each, seated, by_admin=by_admin)])


def end_with(game: Game, winners: list[Player]) -> None:
    """End the game with these winners, if there are any, and name them in one sentence."""
    if winners:
        sentence = f"🏆 {everyone(winners)} {'win' if winners[1:] else 'wins'}."
        game.scratch(_Declared).update(dict.fromkeys(winners, sentence))
        lifecycle.end(game, sentence, won=True)


@standing.verb(
    "tell {player} {text}",
    'tell Ann "Only you can see this."',
    cost=20,
    words=lambda _, player, text: f"In private, {player} is told {text}.",
)
def tell(game: Game, player: Player, text: str) -> None:
    text = for_display(text)
    game.hooks.step(len(text) // 20)
    game.tell(
        player,
        f"From {game.citation.reason if in_standing_rule(game) and game.citation else 'the game'}:\n{quote(text)}",
    )


@standing.verb("suspend {rule}", "suspend rule 12", cost=500)
def suspend(game: Game, rule: AnyRule) -> None:
    if not rule.scripted or rule.suspended or rule.repealed:
        raise Refusal(f"Rule {rule.shown} has no standing effects running.")
    with lawmaking.changing(game, "suspended", rule):
        rule.suspended = "It was suspended on purpose."
    game.say(f"The bot stops running the effects of rule {rule.shown}.")
    game.hooks.report(LawChanged())


@standing.verb("resume {rule}", "resume rule 12", cost=500)
def resume(game: Game, rule: AnyRule) -> None:
    if not rule.suspended or rule.repealed:
        raise Refusal(f"Rule {rule.shown} is not suspended.")
    if mistake := standing_effects(game).broken.get(rule):
        raise Refusal(f"The effects of rule {rule.shown} must be mended first. {mistake}")
    with lawmaking.changing(game, "resumed", rule):
        rule.suspended = None
        check_overrides(game, rule)
    game.say(f"The bot runs the effects of rule {rule.shown} again.")
    game.hooks.report(LawChanged())


@dataclass(frozen=True)
class _Mended(Fact):
    """A suspended rule has got back what it lacked."""

    rule: Rule


@standing.on(_Mended)
def resume_if_mended(game: Game, mended: _Mended) -> None:
    with suppress(Refusal), game.savepoint():
        resume(game, mended.rule)


@standing.on(RepealedOrRestored)
def find_what_it_mends(game: Game, changed: RepealedOrRestored) -> None:
    """As a rule is restored, find the rules that were suspended for the lack of it."""
    book = game.law.book() if changed.is_restored and not changed.rule.repealed else ()
    stopped = [each for each in book if (each.suspended or "").startswith(interventions.BROKEN)]
    if stopped := [each for each in stopped if not from_first_release(game, each)]:
        with game.trial():
            changed.rule.repealed = True
            stopped = [each for each in stopped if each in standing_effects(game).broken]
    for rule in stopped:
        if game.citation:
            # A later statement may `resume` it, and would be refused if it were running by then.
            lawmaking.report_afterwards(game, _Mended(rule))
        else:
            game.hooks.report(_Mended(rule))


@standing.values("game")
def game_values(_game: Game) -> Iterable[Value]:
    yield Value(("turn",), "number", lambda game, _: Fraction(game.record.turn))


@standing.on(Leaving)
def disown_before_old_rules_hear(game: Game, leaving: Leaving) -> None:
    """Keep the order of the first release for its `when a player leaves` blocks, which find the things gone."""
    old = (each for each in standing_effects(game).triggers if from_first_release(game, each.rule))
    if any(each.block.occasion and each.block.occasion.event.fact is Leaving for each in old):
        disown_a_leavers_things(game, leaving)


@standing.on(Leaving, Order.LAST)
def disown_a_leavers_things(game: Game, leaving: Leaving) -> None:
    for piece in game.state.all(Piece):
        if piece.owner_id == leaving.player.id:
            piece.owner_id = None
    variables.forget_secrets(game, leaving.player)


@standing.values("player")
def player_values(_game: Game) -> Iterable[Value]:
    yield Value(("name",), "text", lambda _, player: player.name)
    yield Value(("joined",), times.TIME, lambda _, player: times.of_moment(player.joined_at))
    yield Value(("first joined",), times.TIME, first_joined, gives_way=True)
    yield Value(("human",), "yes/no", lambda _, player: player.human)


@standing.answers(Statuses)
def badges(game: Game, query: Statuses) -> Iterable[str]:
    return [escape(shorten(text, _LONGEST_BADGE)) for _, text, _ in decide(game, BADGE, player=query.player) if text]


def own_values(game: Game, owner: Player | None, *, with_quiet: bool = True) -> list[str]:
    """Return a line for each public value that rules define for a player, or for the game if `owner` is None.

    Blank values are left out. The game's lines begin with what `the status shows`.
    """
    defined = standing_effects(game).own_values.get("player" if owner else "game", ())
    public = (value for value in defined if value.listed and not value.hidden and (with_quiet or not value.quiet))
    # The game's list of all the things of a kind is left out, since it has a page of its own.
    pairs = (
        (each, displayed(game, each, owner))
        for each in public
        if owner or each.set or not each.type.startswith(values.LIST)
    )
    blank = {"none", "", "no", "nobody", "never"} if owner else {"none", ""}
    notices = [] if owner else [escape(for_display(text)) for _, text, _ in decide(game, NOTICE) if text]
    return notices + [f"{escape(value.names[0])}: {words}" for value, words in pairs if words not in blank]


@standing.verb("cancel the consequences of {rule}", "cancel the consequences of rule 12")
def cancel_consequences(game: Game, rule: AnyRule) -> None:
    check_bypass(game, rule)
    rows = [row for row in game.state.all(Pending) if row.rule_id == rule.id and row.kind != "every"]
    for row in rows:
        waiting.drop(game, row)
    game.say(f"Cancelled: {count(len(rows), 'consequence')} that rule {rule.shown} had left waiting.")


@standing.verb("reset {player} 's limits", "reset Ann's limits")
def reset_limits(game: Game, player: Player) -> None:
    effects = standing_effects(game)
    limiting = {each.key: each.rule for each in effects.defined} | {each.key: each.rule for each in effects.triggers}
    used = [usage for usage in game.state.all(Usage) if usage.owner_id == player.id]
    for usage in used:
        check_bypass(game, limiting.get(usage.key))
    for usage in used:
        game.state.remove(usage)
    game.say(f"{who(player)}'s limits start afresh.")
