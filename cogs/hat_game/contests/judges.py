"""Takes a contest from its sealed throws to a result, which a judge or the bot announces."""

from collections.abc import Iterable
from dataclasses import dataclass

from bot.api import Fact, Game, SecretsDropped, count, prompts, who
from cogs.core.admin.rules import Secret, Secrets
from cogs.core.holdings import rules as holdings
from cogs.core.holdings import things
from cogs.core.holdings.rules import Cause
from cogs.core.roster.rules import Leaving, WentInactive, following
from cogs.hat_game.contests.rules import (
    announcement,
    ask_for_throws,
    bar,
    close,
    contests,
    describe,
    judging,
    live,
    number,
    parties,
    throw,
    throwing,
    timeout,
)
from cogs.hat_game.quatloos import debts
from cogs.hat_game.quatloos.rules import money, purse, sum_of
from models import Contest, Player, Prompt

BEATS = {"Rock": "Scissors", "Scissors": "Paper", "Paper": "Rock"}
#: In `Contest.throws`, this comes before what a player's silence counts as.
_SILENT = "silence: "


@dataclass(frozen=True)
class JudgeLapsed(Fact):
    """A contest's judge has failed to announce the result in time."""

    judge: Player


@dataclass(frozen=True)
class ContestDecided(Fact):
    """A contest has ended with a winner."""

    winner: Player
    loser: Player


@contests.event("a contest is decided", ContestDecided, winner="player", loser="player")
def _decided_variables(_game: Game, decided: ContestDecided) -> dict[str, Player]:
    return {"winner": decided.winner, "loser": decided.loser}


@throw.finished
@number.finished
def collect_the_throws(game: Game, prompt: Prompt) -> None:
    contest = game.state.need(Contest, prompt.subject_id)
    challenger, defender, prize = parties(game, contest)
    if not prompt.answers:
        close(game, contest)
        holdings.take(game, defender, prize)
        timeout.say(
            game, f"Neither {who(challenger)} nor {who(defender)} threw, so {things.the(prize)} returns to the ring."
        )
        return
    silent = [str(player.id) not in prompt.answers for player in (challenger, defender)]
    thrown = [prompts.answer_of(prompt, player.id) or "" for player in (challenger, defender)]
    contest.throws = [
        f"{_SILENT}{each}" if was_silent else each for each, was_silent in zip(thrown, silent, strict=True)
    ]
    call_a_judge(game, contest)


def call_a_judge(game: Game, contest: Contest, *, other_than: Player | None = None) -> None:
    """Ask the next neutral, active human to announce the result. The bot announces it if no human is to judge."""
    challenger, defender, _ = parties(game, contest)
    neutral = (player for player in following(game, challenger) if player not in (challenger, defender, other_than))
    judge = next((player for player in neutral if player.human and not player.inactive), None)
    if judge is None or not (judging.in_force(game) and game.settings.flag("contests.human_judge")):
        announce(game, contest, "The bot")
        return
    within = game.settings.duration("contests.judge_period")
    question = judging.cite(game, f"⚖️ The throws are in: {describe(game, contest)}. {who(judge)} is the judge.")
    announcement.ask(game, [judge], question, ["Announce"], subject=contest, within=within)


@announcement.finished
def hear_the_judge(game: Game, prompt: Prompt) -> None:
    contest, judge = game.state.need(Contest, prompt.subject_id), game.state.need(Player, prompt.asked[0])
    if prompt.answers:
        announce(game, contest, who(judge))
    else:
        _punish_the_judge(game, contest, judge)


@contests.on(SecretsDropped)
def throw_again(game: Game, _dropped: SecretsDropped) -> None:
    for prompt in announcement.open(game):
        contest = game.state.need(Contest, prompt.subject_id)
        prompts.withdraw(game, prompt)
        game.say(f"The sealed throws must be made again: {describe(game, contest)}.")
        ask_for_throws(game, contest)


def _throws_of(contest: Contest) -> list[str]:
    """Return what each side's throw or silence counts as, the challenger's first."""
    return [each.removeprefix(_SILENT) for each in contest.throws]


def _what_they_did(player: Player, thrown: str, verb: str) -> str:
    if thrown.startswith(_SILENT):
        return f"{who(player)}'s silence counts as {thrown.removeprefix(_SILENT)}"
    return f"{who(player)} {verb} {thrown}"


def announce(game: Game, contest: Contest, announcer: str) -> None:
    """Reveal the throws and settle the contest. A preview reveals nothing, since the throws are secret."""
    challenger, defender, prize = parties(game, contest)
    if game.in_trial:
        game.say(f"The contest for {things.the(prize)} would be announced.")
        return
    first, second = _throws_of(contest)
    sides = zip((challenger, defender), contest.throws, strict=True)
    shown = " and ".join(
        _what_they_did(player, thrown, "sealed" if contest.call else "threw") for player, thrown in sides
    )
    if contest.call:
        total = int(first) + int(second)
        parity = "odd" if total % 2 else "even"
        won = parity == contest.call
        shown += f". Those make {total}, which is {parity}"
    else:
        won = BEATS[first] == second
    game.say(f"⚖️ {announcer} announces: {shown}.", ping=[challenger, defender])
    if not contest.call and first == second:
        _handle_a_tie(game, contest)
        return
    close(game, contest)
    if won:
        holdings.transfer(game, prize, 1, defender, challenger, Cause.RULE)
    game.hooks.report(ContestDecided(*((challenger, defender) if won else (defender, challenger))))
    result = f"{who(challenger)} wins" if won else f"{who(defender)} keeps"
    game.library.scopes[contest.scope].say(game, f"{result} {things.the(prize)}.")


def _handle_a_tie(game: Game, contest: Contest) -> None:
    challenger, defender, prize = parties(game, contest)
    contest.ties, contest.throws = contest.ties + 1, []
    if contest.ties < game.settings.whole("contests.most_ties"):
        game.say("A tie.")
        ask_for_throws(game, contest)
        return
    contest.drawn = True
    bar.start(game, contest, game.settings.duration("contests.bar_period"))
    throwing.say(
        game,
        f"After {count(contest.ties, 'tie')} {who(defender)} keeps {things.the(prize)}, and {who(challenger)} "
        f"can't challenge for it for {game.settings.text('contests.bar_period')}.",
    )


def _punish_the_judge(game: Game, contest: Contest, judge: Player) -> None:
    challenger, defender, prize = parties(game, contest)
    refund = min(game.settings.number("contests.refund"), contest.fee)
    fine = game.settings.number("contests.judge_fine")
    close(game, contest)
    judging.say(
        game, f"{who(judge)} did not announce in time, so {who(defender)} keeps {things.the(prize)}.", ping=[judge]
    )
    if refund:
        holdings.grant(game, challenger, money(game), refund)
        game.say(f"{who(challenger)} gets {sum_of(refund)} back.")
    if purse(game, judge) < fine:
        game.say(f"{debts.describe(game, debts.incur(game, judge, defender, money(game), fine, 'late judging'))}.")
    elif fine:
        holdings.transfer(game, money(game), fine, judge, defender, Cause.RULE)
        game.say(f"{who(judge)} pays {who(defender)} {sum_of(fine)}.")
    game.hooks.report(JudgeLapsed(judge))


@contests.on(WentInactive)
@contests.on(Leaving)
def replace_the_judge(game: Game, gone: WentInactive | Leaving) -> None:
    for prompt in announcement.open(game):
        if gone.player.id in prompt.asked:
            prompts.withdraw(game, prompt)
            call_a_judge(game, game.state.need(Contest, prompt.subject_id), other_than=gone.player)


@judging.on_stop
def announce_what_awaits_a_judge(game: Game, _for_good: bool) -> None:
    for prompt in announcement.open(game):
        prompts.withdraw(game, prompt)
        announce(game, game.state.need(Contest, prompt.subject_id), "The bot")


@contests.answers(Secrets)
def sealed_throws(game: Game, _query: Secrets) -> Iterable[Secret]:
    for contest in live(game):
        if contest.throws:
            challenger, defender, prize = parties(game, contest)
            first, second = _throws_of(contest)
            yield Secret(f"throws for the {prize.name}", f"{who(challenger)}: {first}\n{who(defender)}: {second}")
