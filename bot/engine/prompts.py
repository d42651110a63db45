"""Asks players questions, and handles their answers in later actions."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from datetime import timedelta
from typing import TYPE_CHECKING

from bot.engine.actions import Arg, literal
from bot.engine.timers import TimerKind
from bot.text.markdown import everyone
from bot.text.messages import Button
from bot.text.names import look_up
from bot.text.refusal import Refusal
from models import GameRow, Player, Prompt

if TYPE_CHECKING:
    from bot.engine.game import Game
    from bot.engine.scope import Scope

#: The name of the card that shows a prompt. Its subject is the prompt's id.
CARD = "prompt"
#: One action posts this many prompts one by one. The rest share a card of this name, whose subject is the first's id.
MOST_POSTED, GATHERED_CARD = 10, "gathered prompts"
_SHORT_ANSWER = literal("Your answer", 80)
OnAnswer = Callable[["Game", Prompt, Player, str], None]
OnFinish = Callable[["Game", Prompt], None]


class _Asked(list[int]):
    """These are the ids of the prompts that this action has asked, including any that were undone."""

    def gather(self, game: "Game", prompt: Prompt) -> int | None:
        """Add a new prompt. Return the id of the first prompt on the post that it shares, or None if it has its own."""
        still_open = {each.id for each in game.state.all(Prompt)}
        self[:] = [*(each for each in self if each in still_open), prompt.id][: MOST_POSTED + 1]
        return self[MOST_POSTED] if len(self) > MOST_POSTED else None


@dataclass(eq=False)
class PromptKind:
    """This is one kind of question that a mechanic asks. Declare it with `Scope.prompt`."""

    scope: "Scope"
    name: str
    deadline: TimerKind
    #: This returns a typed answer as it is to be stored, or refuses it. If it is None, an answer must be one of the
    #: options.
    read: Callable[[str], str] | None = None
    on_answer: OnAnswer | None = None
    on_finish: OnFinish | None = None
    #: This returns the buttons for a prompt's post, in place of one for each option.
    buttons: Callable[["Game", Prompt], tuple[Button, ...]] | None = None
    #: This returns whether a prompt stays open until its deadline, even once everyone has answered.
    runs_full_time: Callable[["Game", Prompt], bool] | None = None
    #: This says how long a typed answer may be, and whether it may have several lines.
    typed_as: Arg = _SHORT_ANSWER

    def __post_init__(self) -> None:
        self.deadline.fires(lambda game, prompt_id: finish(game, game.state.need(Prompt, prompt_id)))
        self.deadline.subject = lambda game, row: ", ".join(p.name for p in waiting(game, game.state.need(Prompt, row)))

    def answered(self, handler: OnAnswer) -> OnAnswer:
        """Register the decorated `handler(game, prompt, player, answer)` to run at each answer.

        The handler may refuse, which leaves the question open.
        """
        self.on_answer = handler
        return handler

    def finished(self, handler: OnFinish) -> OnFinish:
        """Register the decorated `handler(game, prompt)` to run once everyone has answered or the time is up."""
        self.on_finish = handler
        return handler

    def ask(
        self,
        game: "Game",
        players: Iterable[Player],
        question: str,
        options: Sequence[str] = (),
        *,
        subject: GameRow,
        within: timedelta | None = None,
        default: str | None = None,
    ) -> Prompt:
        """Post a question for some players, with `options` to pick from, and return its row at once.

        `subject` is the row that it is about, which handlers find by `prompt.subject_id`. `within` sets a deadline, and
        `default` is the answer of anyone who stays silent. The question is public, and the answers are secret.
        """
        asked = [player.id for player in players]
        prompt = game.state.add(
            Prompt(
                kind=self.name,
                subject_id=subject.id,
                question=question,
                options=list(options),
                asked=asked,
                default=default,
            )
        )
        prompt.gathered_with = game.scratch(_Asked).gather(game, prompt)
        if within is not None:
            self.deadline.start(game, prompt, within)
        game.note(question)
        game.show_status()
        show(game, prompt)
        return prompt

    def open(self, game: "Game", subject: GameRow | None = None) -> list[Prompt]:
        """Return the open prompts of this kind, or only those about `subject`."""
        mine = (prompt for prompt in game.state.all(Prompt) if prompt.kind == self.name)
        return [prompt for prompt in mine if subject is None or prompt.subject_id == subject.id]


def show(game: "Game", prompt: Prompt) -> None:
    """Post or update the card that shows a prompt."""
    game.show(GATHERED_CARD if prompt.gathered_with else CARD, prompt.gathered_with or prompt.id)


def in_play(game: "Game") -> list[Prompt]:
    """Return the open prompts whose rules are in force."""
    return [prompt for prompt in game.state.all(Prompt) if game.library.prompts[prompt.kind].scope.in_force(game)]


def waiting(game: "Game", prompt: Prompt) -> list[Player]:
    """Return the players who were asked and have not answered."""
    return [game.state.need(Player, each) for each in prompt.asked if str(each) not in prompt.answers]


def answer_of(prompt: Prompt, player_id: int) -> str | None:
    """Return a player's answer, or the prompt's default if they gave none."""
    return prompt.answers.get(str(player_id), prompt.default)


def check_may_answer(game: "Game", prompt: Prompt, player: Player) -> None:
    """Refuse unless the prompt is open, its rule is in force, and it is waiting for this player."""
    if str(player.id) in prompt.answers:
        raise Refusal("That has been answered already, and the answer stands.")
    if not prompt.open:
        raise Refusal("That question is closed. `/todo` shows what waits on you now.")
    if player.id not in prompt.asked:
        raise Refusal(f"That question is for {everyone(waiting(game, prompt))}.")
    game.library.prompts[prompt.kind].scope.require(game)


def answer(game: "Game", prompt: Prompt, player: Player, typed: str) -> str:
    """Store a player's answer, run its handler, and return what was stored. The last answer finishes the prompt."""
    check_may_answer(game, prompt, player)
    kind = game.library.prompts[prompt.kind]
    choice = kind.read(typed) if kind.read else look_up(typed, ((each, each) for each in prompt.options), "answer")
    prompt.answers = prompt.answers | {str(player.id): choice}
    show(game, prompt)
    if kind.on_answer:
        kind.on_answer(game, prompt, player, choice)
    _finish_if_complete(game, prompt)
    return choice


def _finish_if_complete(game: "Game", prompt: Prompt) -> None:
    runs_full_time = game.library.prompts[prompt.kind].runs_full_time
    is_complete = prompt.open and not waiting(game, prompt) and not (runs_full_time and runs_full_time(game, prompt))
    # `runs_full_time` withdraws a prompt whose question no longer makes sense.
    if is_complete and prompt.open:
        finish(game, prompt)


def excuse(game: "Game", prompt: Prompt, player: Player) -> None:
    """Stop waiting for one player, and finish the prompt if nobody else is left to answer."""
    if prompt.open and player in waiting(game, prompt):
        prompt.asked = [each for each in prompt.asked if each != player.id]
        show(game, prompt)
        _finish_if_complete(game, prompt)


def withdraw(game: "Game", prompt: Prompt) -> None:
    """Close a prompt without running its `finished` handler."""
    prompt.open = False
    game.library.prompts[prompt.kind].deadline.cancel(game, prompt)
    game.show_status()
    show(game, prompt)


def finish(game: "Game", prompt: Prompt) -> None:
    """Close a prompt and run its `finished` handler."""
    withdraw(game, prompt)
    if handler := game.library.prompts[prompt.kind].on_finish:
        handler(game, prompt)
