"""Handles the answers to the questions and side votes that `ask` and `poll` blocks post."""

from itertools import filterfalse
from typing import Any

from bot.effects import waiting
from bot.effects.check.questions import Question
from bot.effects.run.isolation import MAX_CHAIN, separate_event, worked_out
from bot.effects.run.runtime import checked_block, run_waiting
from bot.effects.run.watching import following_the_clock
from bot.effects.run_state import note_typed, run_state
from bot.effects.waiting import CHOICES, long_question, question, standing, typed_question
from bot.engine import prompts
from bot.engine.events import ActionOver
from bot.engine.game import Game
from bot.text.markdown import echo, everyone, who
from bot.text.parsing import read_figure
from models import Pending, Phase, Player, Prompt


def _load(game: Game, prompt: Prompt) -> tuple[Pending, Question | None, dict[str, Any]]:
    """Return a prompt's row, its checked question and its variables. The question is None if its check fails."""
    row = game.state.need(Pending, prompt.subject_id)
    variables = waiting.variables_of(game, row)
    block = checked_block(game, row)
    return row, block.question if block else None, variables


def _choices(prompt: Prompt, variables: dict[str, Any]) -> dict[str, Any]:
    """Return the value that each of the prompt's labels stands for."""
    return dict(zip(prompt.options, variables.get(CHOICES, prompt.options), strict=True))


def _answers_by_player(game: Game, prompt: Prompt) -> dict[Player, str | None]:
    """Return each seated player's answer, or None. Silence counts as the default only once the prompt closes."""
    asked = (game.state.need(Player, each) for each in prompt.asked)
    return {
        player: prompt.answers.get(str(player.id)) if prompt.open else prompts.answer_of(prompt, player.id)
        for player in asked
        if player.seat
    }


@typed_question.answered
def check_the_answer(game: Game, prompt: Prompt, _player: Player, typed: str) -> None:
    _, asked, _ = _load(game, prompt)
    if asked and asked.typed == "number":
        read_figure(typed)


@question.answered
def end_early(game: Game, prompt: Prompt, _player: Player, _choice: str) -> None:
    _end_if_due(game, prompt)


@standing.on(ActionOver)
def end_watched_polls(game: Game, _over: ActionOver) -> None:
    """Test each poll's `ending as soon as` condition. A trial tests only its own, as a real one's votes are secret."""
    if run_state(game).condition_rounds > MAX_CHAIN:
        return
    for prompt in filterfalse(game.predates_trial, question.open(game)):
        row = game.state.get(Pending, prompt.subject_id)
        block = checked_block(game, row) if row and prompt.open and game.phase is Phase.RUNNING else None
        if row and block and block.question and block.question.watched:
            with following_the_clock(game, sealed=row.sealed), separate_event(game):
                _end_if_due(game, prompt)


def _end_if_due(game: Game, prompt: Prompt) -> None:
    """Close a poll if the condition of its `ending` clause is true."""
    row, asked, variables = _load(game, prompt)
    if asked and asked.early:
        counts = asked.count(
            _answers_by_player(game, prompt), prompts.waiting(game, prompt), _choices(prompt, variables)
        )
        if worked_out(game, row, asked.early, variables | counts):
            # Those who had no time to answer are not taken to have chosen the default.
            prompt.default = None
            prompts.finish(game, prompt)


def _runs_full_time(game: Game, prompt: Prompt) -> bool:
    _, asked, _ = _load(game, prompt)
    return bool(asked and asked.full_time)


question.runs_full_time = _runs_full_time


@long_question.finished
@typed_question.finished
@question.finished
def act_on_the_answers(game: Game, prompt: Prompt) -> None:
    row, asked, variables = _load(game, prompt)
    waiting.drop(game, row)
    if asked and asked.poll:
        _finish_poll(game, prompt, row, asked, variables)
    elif asked:
        # There is no answer at all if the player who was asked has left the game.
        _finish_ask(game, prompt, row, asked, variables, next(iter(_answers_by_player(game, prompt).items()), None))


def _finish_ask(
    game: Game,
    prompt: Prompt,
    row: Pending,
    asked: Question,
    variables: dict[str, Any],
    cast: tuple[Player, str | None] | None,
) -> None:
    (player, choice), source = cast or (None, None), waiting.source_of(game, row)
    if player and choice:
        if not prompt.answers:
            game.note(f"{who(player)}'s silence means {echo(choice, 80)}.")
        else:
            game.say(f"{who(player)} answers {'in secret' if asked.secret else echo(choice, len(choice))}.")
        run_waiting(game, row, asked.options.get(choice), variables)
    elif not prompt.answers and prompt.default:
        game.say(f"The player whom {source} asked has left, which means {echo(prompt.default, 80)}.")
        run_waiting(game, row, asked.options.get(prompt.default), variables)
    elif player:
        game.note(f"The question of {source} lapses, since {who(player)} did not answer.")
    else:
        game.say(f"The question of {source} lapses, since the player who was asked has left.")
    if not prompt.answers:
        run_waiting(game, row, asked.handlers.get("when unanswered"), variables)
    elif choice:
        answer = read_figure(choice) if asked.typed == "number" else _choices(prompt, variables).get(choice, choice)
        note_typed(game, answer)
        run_waiting(game, row, asked.handlers.get("when answered"), variables | {"answer": answer})


def _finish_poll(game: Game, prompt: Prompt, row: Pending, asked: Question, variables: dict[str, Any]) -> None:
    cast, silent = _answers_by_player(game, prompt), [each for each in prompts.waiting(game, prompt) if each.seat]
    game.say(f"🗳️ The side vote of {waiting.source_of(game, row)} is over.")
    game.say("\n".join(roll_call(prompt.options, cast, secret=asked.secret)))
    counts = asked.count(cast, silent, _choices(prompt, variables))
    if not asked.among:
        run_waiting(game, row, asked.options.get(counts["winner"]), variables | counts)
    run_waiting(game, row, asked.handlers.get("when counted"), variables | counts)


def roll_call(labels: list[str], cast: dict[Player, str | None], *, secret: bool = False) -> list[str]:
    """Return a line for each label that got votes, most votes first. Unless `secret`, it names the voters."""
    voters = {label: [player for player, choice in cast.items() if choice == label] for label in labels}
    lines = [
        f"{echo(label, 80)} ({len(them)})" + ("" if secret else f": {everyone(them)}")
        for label, them in sorted(voters.items(), key=lambda pair: -len(pair[1]))
        if them
    ]
    return lines or ["Nobody voted."]
