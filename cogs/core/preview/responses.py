"""Plays the other players' part in a preview: they answer questions, and vote on example proposals."""

from contextlib import suppress
from functools import partial

from bot.api import Refusal, count, echo, everyone, prompts, who
from bot.api.effects import interventions, waiting
from cogs.core.ballots import schedule, settling, timing, votes
from cogs.core.offices.tenure import election
from cogs.core.preview.dry_run import DryRun, Step, close_now
from cogs.core.preview.rules import Play
from cogs.core.preview.search import MOST_PLAYERS
from cogs.core.questions.rules import answer
from models import Phase, Player, Prompt, Proposal


def follow_up(run: DryRun, last_id: int) -> None:
    """Fire the timers that are due at once, and answer the rules' new questions with their first options."""
    game, asked = run.game, set[Prompt]()
    kinds = *waiting.QUESTIONS, election
    while run.can_go_on:
        new = [each for kind in kinds for each in kind.open(game) if each.id > last_id and each not in asked]
        if due := [timer for timer in run.own_timers() if timer.due <= game.now]:
            run.fire(due[0], shown=True)
        elif new:
            asked.add(prompt := new[0])
            choice, people = next(iter(prompt.options), "1"), prompts.waiting(game, prompt)
            whoever = who(people[0]) if len(people) == 1 else "Everyone who is asked"
            step = Step(f"{whoever} answers {echo(choice, 80)}", game.now)
            if run.record(step, partial(_answer, run, prompt, people, choice, step)).refusal:
                run.steps.append(step)
        else:
            return


def _answer(run: DryRun, prompt: Prompt, people: list[Player], choice: str, step: Step) -> None:
    """Have each of these players give this answer, until the question closes, as a poll may before all have."""
    for count_so_far, player in enumerate(people):
        if not prompt.open:
            step.words += f", until it ends after {count(count_so_far, 'vote')}"
            return
        step.moves += (move := Play(player, answer, {"prompt": str(prompt.id), "choice": choice}),)
        run.make(move)


def vote_and_close(run: DryRun, proposal: Proposal, word: str, step: Step, *, by_hand: bool) -> None:
    """Have everyone vote this word, and close the vote. With `by_hand`, players try to close it first."""
    game, barred = run.game, dict[Player, Refusal]()
    voters = schedule.yet_to_vote(game, proposal)
    for player in voters:
        if proposal.is_live and game.phase is Phase.RUNNING:
            move = Play(player, votes.vote, {"proposal": str(proposal.number), "word": word})
            try:
                run.make(move)
                step.moves += (move,)
            except Refusal as refusal:
                barred[player] = refusal
                step.forbidden_by |= game.scratch(interventions.Objections)
                if len(barred) == len(voters):
                    step.moves = (move,)
                    raise
    if barred:
        step.words += f". But {everyone(list(barred))} can't vote: {next(iter(barred.values()))}".removesuffix(".")
    closers = voters[:MOST_PLAYERS] if by_hand else []
    for player in closers:
        if proposal.is_live and game.phase is Phase.RUNNING:
            with suppress(Refusal):
                run.make(move := Play(player, settling.close, {"proposal": str(proposal.number)}))
                step.moves += (move,)
                step.words = step.words.replace("voting closes", f"{who(player)} closes the vote", 1)
    if proposal.is_live and game.phase is Phase.RUNNING:
        step.moves += (proposal.number,)
        with game.entry("preview"):
            if reason := timing.reason_to_wait(game, proposal):
                step.words += f". That is assumed, as in play it would stay open for now. {reason}"
            close_now(game, proposal)
