"""Posts the prompts that any mechanic asks, and takes the players' answers."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from random import Random
from typing import Annotated

from bot.api import (
    ANY_PHASE,
    FORM_LIMIT,
    Arg,
    Button,
    CardsOutdated,
    Form,
    Game,
    Mechanic,
    Message,
    Option,
    Refusal,
    Reply,
    Typed,
    count,
    escape,
    everyone,
    literal,
    one_line,
    prompts,
    read_whole,
    receipt,
    shorten,
    split,
    timers,
    unescape,
    whole,
)
from models import Player, Prompt

questions = Mechanic.load(__name__)

MOST_BUTTONS = 25
_MOST_NAMED, _SHOWN_AT_ONCE, _LONGEST_RECALLED = 10, 4, 300


def _read_prompt(game: Game, typed: str) -> Prompt:
    prompt = game.state.get(Prompt, read_whole(typed))
    if prompt is None:
        raise Refusal("There is no such question. `/todo` shows what waits on you.")
    return prompt


def as_options(asked: Iterable[Prompt]) -> list[Option]:
    """Return the prompts as suggestions for an `Arg`, each with its id as the value."""
    return [Option(str(prompt.id), " ".join(unescape(prompt.question).split())) for prompt in asked]


def waiting_on(game: Game, player: Player | None) -> list[Prompt]:
    """Return the open prompts that still wait for this player's answer."""
    return [prompt for prompt in prompts.in_play(game) if player in prompts.waiting(game, prompt)]


PROMPT = Arg("Which question", _read_prompt, lambda game, player: as_options(waiting_on(game, player)))


@questions.action("answer", "Answer a question that waits on you", weight=8, private=True)
def answer(
    game: Game,
    player: Player,
    prompt: Annotated[Prompt, PROMPT],
    choice: Annotated[str, literal("Your answer", FORM_LIMIT, several_lines=True)],
    typed: Annotated[int, whole("It came from a form", hidden=True)] = 0,
) -> str:
    choice = game.library.prompts[prompt.kind].typed_as.read(game, choice)
    # A button carries its option's index, such as "#2", since the label may not fit in the button's id.
    if not typed and choice.startswith("#") and choice[1:].isdecimal() and int(choice[1:]) < len(prompt.options):
        choice = prompt.options[int(choice[1:])]
    first_line = len(game.lines)
    chosen = escape(shorten(one_line(prompts.answer(game, prompt, player, choice)), _LONGEST_RECALLED))
    game.hooks.settle()
    if outcome := receipt(game.lines[first_line:]):
        return f"{outcome}\n-# Your answer: {chosen}"
    question = split(prompt.question, _LONGEST_RECALLED)[0]
    return f"{question}\nYour answer, **{chosen}**, is recorded. {_what_is_left(game, prompt)}"


def _what_is_left(game: Game, prompt: Prompt) -> str:
    if not prompt.open:
        return "That closes the question."
    due = game.library.prompts[prompt.kind].deadline.due(game, prompt)
    terms = f" until {timers.when(game, due)}" if due else ""
    return f"{_waiting_for(prompts.waiting(game, prompt), _name_or_count)}{terms}."


def _waiting_for(waiting: list[Player], name: Callable[[list[Player]], str]) -> str:
    return f"Waiting for {name(waiting)}" if waiting else "Everyone has answered. It is not counted"


def _name_or_count(waiting: list[Player]) -> str:
    return everyone(waiting) if len(waiting) <= _MOST_NAMED else count(len(waiting), "player")


@answer.form(unless=("choice",))
def answer_form(game: Game, player: Player, typed: Typed) -> Form:
    prompt = _read_prompt(game, str(typed["prompt"]))
    prompts.check_may_answer(game, prompt, player)
    typed_as = game.library.prompts[prompt.kind].typed_as
    field = typed_as.form_field("choice", "Your answer", required=True, hint=unescape(prompt.question))
    return Form("Answer", (field,), answer.name, {"prompt": str(prompt.id), "typed": "1"})


@answer.sample
def _random_answer(game: Game, player: Player, random: Random) -> dict[str, str] | None:
    if not (asked := waiting_on(game, player)):
        return None
    prompt = random.choice(asked)
    return {"prompt": str(prompt.id), "choice": random.choice(prompt.options or ["1", "2", "7", "-4"])}


def _buttons(prompt: Prompt) -> tuple[Button, ...]:
    if not prompt.options:
        return (answer.form_button("Answer…", prompt=prompt.id),)
    choices = enumerate(prompt.options)
    buttons = tuple(answer.button(option, "open", prompt=prompt.id, choice=f"#{place}") for place, option in choices)
    return (
        (*buttons[: MOST_BUTTONS - 1], answer.form_button("Another…", prompt=prompt.id))
        if buttons[MOST_BUTTONS:]
        else buttons
    )


@questions.card(prompts.CARD)
def prompt_post(game: Game, prompt_id: int) -> Message:
    """Return a prompt's post, with its buttons. It says who has yet to answer, and never shows an answer."""
    prompt = game.state.need(Prompt, prompt_id)
    kind = game.library.prompts[prompt.kind]
    if not prompt.open or not kind.scope.in_force(game):
        return Message(f"{prompt.question}\n-# {'Suspended' if prompt.open else 'Closed'}.")
    waiting, due = prompts.waiting(game, prompt), kind.deadline.due(game, prompt)
    terms = f" until {timers.when(game, due)}" if due else ""
    silence = f" Silence counts as {escape(prompt.default)}." if due and waiting and prompt.default else ""
    return Message(
        f"{prompt.question}\n{_waiting_for(waiting, everyone)}{terms}.{silence}",
        buttons=kind.buttons(game, prompt) if kind.buttons else _buttons(prompt),
        ping=tuple(player.user_id for player in waiting if player.user_id),
    )


@questions.card(prompts.GATHERED_CARD)
def gathered_post(game: Game, first_id: int) -> Message:
    """Return the one post for the prompts that an action asked beyond `prompts.MOST_POSTED`."""
    first = game.state.need(Prompt, first_id)
    still_open = [prompt for prompt in prompts.in_play(game) if prompt.gathered_with == first.id]
    if not still_open:
        return Message("❓ More questions\n-# Closed.")
    waiting = list(dict.fromkeys(player for prompt in still_open for player in prompts.waiting(game, prompt)))
    names = _name_or_count(waiting)
    return Message(
        f"❓ More questions\nWaiting for {names} to answer {count(len(still_open), 'question')}. `/log` lists them.",
        buttons=(my_questions.button("Show mine", "open"),),
        ping=tuple(player.user_id for player in waiting if player.user_id),
    )


@questions.action("my_questions", "See the questions that wait on you", phases=ANY_PHASE, personal=True)
def my_questions(game: Game, player: Player) -> Reply:
    mine = waiting_on(game, player)
    shown = [replace(prompt_post(game, prompt.id), ping=()) for prompt in mine[:_SHOWN_AT_ONCE]]
    if later := len(mine) - len(shown):
        shown.append(Message(f"Answer those to see {later} more.", buttons=(my_questions.button("Show the next"),)))
    return shown or "No question waits on you."


@questions.on(CardsOutdated)
def refresh_prompts(game: Game, _outdated: CardsOutdated) -> None:
    for prompt in game.state.all(Prompt):
        prompts.show(game, prompt)
