"""Lets players ask for a value, roll dice, and take any action by name."""

from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from random import Random
from typing import Annotated, Any

from bot.api import (
    FORM_LIMIT,
    MENU_LIMIT,
    Access,
    Action,
    Arg,
    Caller,
    Choice,
    Fact,
    Field,
    Form,
    Game,
    Mechanic,
    Option,
    Parameter,
    Refusal,
    Reply,
    Typed,
    echo,
    escape,
    figure,
    fold,
    line,
    listing,
    literal,
    look_up,
    prose,
    unescape,
    who,
    width,
)
from bot.api.effects import isolation, scripts, standing_effects, values
from cogs.core.standing.inputs import read_details
from cogs.core.standing.own_actions import other_names, own_actions
from models import Player

tools = Mechanic.load(__name__)


@tools.view("ask", "Ask for a value, such as: Ann's points", shareable=True)
def ask(
    game: Game, _caller: Caller, question: Annotated[str, line("One expression, such as: Ann's points", 500)]
) -> str:
    kind, value = scripts.evaluate(game, question)
    return f"{escape(question.rstrip('? '))} = {values.show(game, kind, value)}"


@ask.sample
def _simple_question(_game: Game, player: Player, _random: object) -> dict[str, str]:
    return {"question": f'"{player.name}"\'s seat'}


@dataclass(frozen=True)
class DieRolled(Fact):
    """One die of a player's public roll has landed."""

    player: Player
    sides: int
    face: int
    follows_chance = True


#: Rules hear this many dice of one roll, so that no player can get a rule suspended by burying it in dice.
MOST_DICE_HEARD = 100


@tools.event("a die is rolled by a player", DieRolled, player="player", sides="number", face="number")
def _die_rolled(_game: Game, die: DieRolled) -> dict[str, Any]:
    return {"player": die.player, "sides": Fraction(die.sides), "face": Fraction(die.face)}


@tools.action("roll", "Roll dice where everyone can see", weight=0.1, says=("rolls [{dice}]", "rolls dice"))
def roll(
    game: Game,
    player: Player,
    dice: Annotated[str, line("Such as 2d6 + 1, 4d6kh3, 2d20kl1 or d% (1d6 if left out)", 100)] = "1d6",
    reason: Annotated[str, literal("What the roll is for", 200)] = "",
) -> str:
    # A rule may order a roll after other dice, which may be secret.
    problem, first = "", len(game.dice.thrown)
    try:
        # A sum that used up the action's steps would get the whole roll refused, once its dice were known.
        with game.hooks.holding_back(1_000):
            total = figure(scripts.evaluate(game, dice, dice="roll", wanted="number")[1])
    except Refusal as refusal:
        if not game.dice.thrown[first:]:
            raise
        # The error may depend on the dice, so the roll stands, in public.
        total, problem = "no result", f". {str(refusal).removesuffix('.')}"
    if not game.dice.thrown[first:]:
        raise Refusal(f"{echo(dice)} has no dice in it. Write some like 2d6 or 1d20 + 3.")
    faces = ", ".join(map(game.dice.shown, range(first, len(game.dice.thrown))))
    result = f"**{total}**" + ("" if faces == total else f" (dice: {faces})") + problem
    game.say(f"🎲 {who(player)} rolls {escape(dice)}{f' for {echo(reason, 200)}' if reason else ''}: {result}")
    for _, _, sides, face in game.dice.thrown[first : first + MOST_DICE_HEARD]:
        with isolation.separate_event(game):
            game.hooks.report(DieRolled(player, sides, face))
            game.hooks.settle()
    return f"You rolled {result}."


def player_actions(game: Game) -> dict[str, Action]:
    """Return the actions in force that a player can take by name, including those that players' rules define.

    Each is keyed by the name that players know, which is its command if it has one.
    """
    own = own_actions(game)
    built_in = {
        name: action
        for action, name in game.library.action_names.items()
        if action.access is Access.PLAYER
        and action.scope.in_force(game)
        and action not in (do, fill_in)
        and not any(arg.hidden and required for arg, required in action.parameters.values())
    }
    # A players' action keeps its name if a built-in one has the same, so that no later release can hide it.
    taken = set(map(fold, own))
    return own | {f"built-in {name}" if name in taken else name: action for name, action in built_in.items()}


def _actions(game: Game, player: Player | None) -> Iterable[Option]:
    # The core's actions go last, since they have commands that everyone knows.
    for name, action in sorted(
        player_actions(game).items(),
        key=lambda pair: pair[1].name in game.library.actions and pair[1].scope.mechanic.template.core,
    ):
        price = unescape(action.price(game, player)) if action.price and player else ""
        yield Option(name, f"{name}: {action.description}" + (price and f" ({price})"))


def _read_action(game: Game, typed: str) -> Action:
    """Return the action with this name. An action's own name goes before another's `also called:`."""
    known = player_actions(game)
    taken = set(map(fold, known))
    others = {
        each: known[name] for each, name in other_names(game).items() if name in known and fold(each) not in taken
    }
    for each in () if fold(typed) in taken else standing_effects(game).defined:
        if each.blueprint.word == "action" and fold(each.name) == fold(typed) and each.rule.suspended:
            raise Refusal(f"{echo(each.name)} can't be done while rule {each.rule.shown} is suspended.")
    return look_up(typed, (known | others).items(), "action")


ACTION = Arg("Which action", _read_action, _actions)
#: Annotates a parameter that holds another action's options as text, for `read_details` to read.
Details = Annotated[str, prose("Its options, such as: colour: red", 6_000)]


@tools.action("do", "Take any action by name, such as one that players made", weight=1, private=True)
def do(game: Game, player: Player, action: Annotated[Action, ACTION], details: Details = "") -> Reply:
    if (
        any(required for _, required in action.parameters.values())
        and not details
        and action.name not in game.library.actions
    ):
        name = next(name for name, each in own_actions(game).items() if each.name == action.name)
        if len(action.parameters) > len(INPUT_KEYS):
            raise Refusal(f"That needs: {listing(action.parameters)}. Put them in `details`, with commas between.")
        raise Refusal(f"That needs: {listing(action.parameters)}.", fill_in.form_button("Fill it in", action=name))
    return action.perform(game, player, read_details(action, details, game=game))


@do.sample
def _random_own_action(game: Game, _player: Player, random: Random) -> dict[str, str] | None:
    names = list(own_actions(game))
    return {"action": random.choice(names)} if names else None


Input = Annotated[str, prose("One of its inputs", FORM_LIMIT)]
#: These are the names of the parameters of `fill_in`, one for each field that a form has room for.
INPUT_KEYS = "abcde"


@tools.action("fill_in", "Take an action that players made, from its form", private=True)
def fill_in(
    game: Game,
    player: Player,
    action: Annotated[Action, ACTION],
    a: Input = "",
    b: Input = "",
    c: Input = "",
    d: Input = "",
    e: Input = "",
) -> Reply:
    """Take an action with the inputs from its form, where `a` to `e` stand for its parameters in order."""
    return action.perform(game, player, dict(zip(action.parameters, (a, b, c, d, e), strict=False)))


@fill_in.form()
def inputs_form(game: Game, player: Player, typed: Typed) -> Form:
    def field(key: str, label: str, parameter: Parameter) -> Field:
        arg, required = parameter
        if arg.longest:
            return arg.form_field(key, label.capitalize(), required=required)
        offered = tuple(Choice(*each) for each in arg.options(game, player)) if arg.options else ()
        fits = len(offered) <= MENU_LIMIT and all(width(each.value) <= 100 for each in offered)
        hint = "" if offered and fits else arg.description
        return Field(key, label.capitalize(), required=required, hint=hint, limit=100, choices=offered if fits else ())

    name = str(typed["action"])
    inputs = zip(INPUT_KEYS, ACTION.read(game, name).parameters.items(), strict=False)
    return Form(name, tuple(field(key, *each) for key, each in inputs), fill_in.name, {"action": name})
