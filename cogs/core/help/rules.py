"""Writes `/help` from the mechanics, settings and effects that this game has."""

import re
from collections.abc import Iterable, Iterator
from typing import Annotated

from bot.api import (
    Access,
    Arg,
    Caller,
    Command,
    Event,
    Game,
    Mechanic,
    Message,
    Option,
    Page,
    code,
    escape,
    listing,
    look_up,
    number_order,
    paged,
)
from bot.api.effects import deeds, functions, occasions, standing_effects, statements, values
from cogs.core.roster.rules import join, leave
from cogs.core.standing.own_actions import own_actions
from cogs.core.standing.recipes import recipes
from models import Phase

help_pages = Mechanic.load(__name__)

_COMMANDS = "commands"
#: These fill the first five, where the game or its phase has no use for another.
_STAND_INS = ("proposals", "me", "game status", "roster", "log")
_INTRODUCTIONS = {
    Phase.SETUP: "In Nomic you play by changing the rules. This game is being set up, and an admin will start it.",
    Phase.RUNNING: "In Nomic you play by changing the rules. Propose a change, and vote with the buttons on its post.",
    Phase.PAUSED: "In Nomic you play by changing the rules. This game is paused until an admin resumes it.",
    Phase.ENDED: "This game is over, and its record can still be read.",
}


def _in_play(game: Game) -> list[Mechanic]:
    """Return the mechanics in force: the core first, then the others in the order of their rules.

    The rulebook's order keeps the mechanics of one game together. Mechanics without commands go last.
    """

    def first_rule(mechanic: Mechanic) -> int:
        rules = () if mechanic.template.core else map(game.law.rule_for, mechanic.rules.values())
        return min((number_order(rule.shown)[0][0] for rule in rules if rule), default=0)

    on = (mechanic for mechanic in game.library.mechanics.values() if mechanic.in_force(game))
    return sorted(on, key=lambda mechanic: (not mechanic.commands, first_rule(mechanic)))


def _topics(game: Game) -> list[str]:
    return [_COMMANDS, *_GUIDES, *dict.fromkeys(mechanic.key for mechanic in _in_play(game))]


def _read_topic(game: Game, typed: str) -> str:
    """Find a guide, or a mechanic by its stored key or its name."""
    names = [*_topics(game), *(mechanic.name for mechanic in _in_play(game))]
    return look_up(typed, ((name, name) for name in names), "topic")


def _topic_options(game: Game, _player: object) -> Iterable[Option]:
    return [Option(topic, topic) for topic in _topics(game)]


TOPIC = Arg("A mechanic, or: commands, effects, words, settings", _read_topic, _topic_options)


def _usable(game: Game, caller: Caller, mechanic: Mechanic) -> list[Command]:
    """Return the commands of use in this game and phase, to this person as they are or once they have joined."""
    is_player = bool(game.player_of(caller))
    may_play = is_player or game.phase in join.phases
    return [
        each
        for each in mechanic.commands
        if game.phase in each.action.phases
        and (each.action.access is not Access.ADMIN or game.is_admin(caller))
        and (each.action.access is not Access.PLAYER or may_play)
        and each.action is not (join if is_player else leave)
        and each.action.scope.in_force(game)
        and each.has_use(game)
    ]


def _first_five(game: Game, caller: Caller) -> list[Command]:
    usable = {each.path: each for mechanic in _in_play(game) for each in _usable(game, caller, mechanic)}
    # The core's commands are listed first, and what a mechanic adds says more about the game.
    own = [path for path, each in reversed(usable.items()) if each.for_newcomers]
    own += ["do"] if own_actions(game) else []
    match game.phase:
        case Phase.SETUP:
            wanted = ["join", "rules", "setup rule", "game furnish", "game start", "roster", "game status", "notify"]
        case Phase.ENDED:
            wanted = ["game status", "roster", "rules", "proposals", "log"]
        case _:
            wanted = ["join", "propose", "vote", *own[:1], "rules", "todo"]
    return [usable[path] for path in dict.fromkeys([*wanted, *_STAND_INS]) if path in usable][:5]


def _described(game: Game, commands: Iterable[Command]) -> str:
    own = listing(map(escape, list(own_actions(game))[:3]), "or")
    better = {"do": f"Take one of this game's own actions, such as {own}"} if own else {}
    return "\n".join(f"`/{each.path}` {better.get(each.path, each.action.description)}" for each in commands)


def _opening(game: Game, caller: Caller) -> Message:
    text = f"{_INTRODUCTIONS[game.phase]}\n\n{_described(game, _first_five(game, caller))}"
    guides = (manual.button(guide.capitalize(), topic=guide) for guide in _GUIDES)
    return Message(text, "How to play", buttons=(manual.button("All commands", "open", topic=_COMMANDS), *guides))


def _every_command(game: Game, caller: Caller) -> Iterator[str]:
    if game.phase is not Phase.RUNNING:
        yield "The game is not under way, so the commands for playing it are left out."
    for mechanic in _in_play(game):
        open_to_all = [each for each in _usable(game, caller, mechanic) if each.action.access is not Access.ADMIN]
        commands = " ".join(f"`/{each.path}`" for each in open_to_all)
        has_none = all(each.action.access is Access.ADMIN for each in mechanic.commands)
        if commands or not mechanic.template.core or (has_none and mechanic.name == mechanic.key):
            yield f"**{mechanic.template.title}.** {mechanic.template.summary}\n{commands}".strip()
    yield f"`/help topic:` tells more about {listing(_topics(game)[1:], 'or')}."


def _about(game: Game, caller: Caller, mechanic: Mechanic) -> Iterator[str]:
    yield mechanic.template.summary
    yield _described(game, _usable(game, caller, mechanic))
    rules = [game.law.rule_for(scope) for scope in mechanic.rules.values() if scope.in_force(game)]
    if titles := [f"{rule.shown} ({escape(rule.title)})" for rule in rules if rule]:
        yield f"Its rules, which `/rule` shows: {listing(titles)}."


def _effects_guide(_game: Game) -> Iterator[str]:
    yield (
        "A proposal can carry **effects**, which the bot applies if it passes. Copy a recipe into the form that "
        "`/propose` opens, and change its names and numbers. Capitals, plurals and indentation don't matter. "
        "`/propose build:` writes the common ones for you, and `/help topic:words` lists everything that they can say."
    )
    for recipe in recipes():
        yield f"**{recipe.title}**\n{recipe.about}\n{code(recipe.effects.strip())}"


def _events(game: Game, opening: str, events: list[Event]) -> str:
    variables = {each.pattern: ", ".join(each.variables) for each in events}
    examples = occasions.event_examples(game, events).items()
    return code(
        "\n".join(f"{opening} {words}  ({variables[pattern]})".removesuffix("  ()") for pattern, words in examples)
    )


def _blueprints(game: Game) -> Iterator[str]:
    for word, plan in game.library.blueprints.items():
        if plan.scope.in_force(game):
            labels = [
                f"{label}:" for label in (*plan.fields, *plan.formulas, *(["input"] if plan.takes_inputs else []))
            ]
            yield f'{word} "NAME"  ({", ".join(filter(None, [*labels, plan.handler]))})'


def _deeds(game: Game) -> Iterator[str]:
    """Yield a line for each action that a rule can name: its name, its words, and the names that it gives a block."""
    for name, deed in deeds.known(game, standing_effects(game)).items():
        if not deed.objection("when"):
            words = [re.sub(r"\|\w+|\[.*?\]", "", each) for each in deeds.heard_as(deed)[:1]]
            yield " ".join(f'"{name}"  {"".join(words)}  ({", ".join(deed.variables)})'.removesuffix("()").split())


def _words_guide(game: Game) -> Iterator[str]:
    yield f"**Statements**\n{code(chr(10).join(statements.examples(game).values()))}"
    attempts = occasions.attempts(game)
    yield f"**Events**, with the names that each gives you\n{_events(game, 'when', game.library.events)}"
    yield "Every event also gives `acting rule`: the rule whose standing effects caused it, or `nothing`."
    yield (
        "**Conditions.** `when Ann's points >= 100` runs each time that becomes true. `when a player's points < 0` "
        "does so for each player, and likewise for a proposal, a rule or a thing of your own."
    )
    yield (
        "**Timers:** `every 5 hours`, `every Monday at 9:00`, `every month`, `every quarter`, `every year`, "
        "`every month on day 15 at 12:00`, `every year on 1 March`."
    )
    yield (
        "**Typed text** is one short line. For a paragraph, write `input: essay is a long text`, "
        '`ask Ann "Why?", for a long text`, or in a `field`, `type: long text`.'
    )
    yield "**An action's cost** can be worked out, without dice or secrets: `cost: 5 + 2 * turn points`."
    yield f"**What a rule can forbid**, or except with `allow when`\n{_events(game, 'forbid when', attempts)}"
    yield f"**What it can replace**\n{_events(game, 'instead when', [each for each in attempts if each.replaceable])}"
    yield (
        "**Actions**, which can follow `when`, and a player's also `forbid when`. Use these words, or a name as in "
        '`when a player does "withdraw"` and `Ann does "withdraw" with "12"`. '
        "Add `in #dice` or `outside #dice` to pick out channels, "
        "or `in person` to leave out what a rule has a player do."
        f"\n{code(chr(10).join(_deeds(game)))}"
    )
    yield f"**Blocks that define something**\n{code(chr(10).join(_blueprints(game)))}"
    yield f"**Formulas**\n{code(chr(10).join(each.example for each in game.library.formulas))}"
    law = standing_effects(game)
    for owner in filter(law.values, ("game", "player", *game.library.types, *law.kinds)):
        names = (value.names[0] for value in law.values(owner) if value.names[0] not in game.library.settings)
        whose = "The game" if owner == "game" else values.a(owner).capitalize()
        yield f"**{whose} has:** {', '.join(map(escape, names))}."
    yield "**Dice:** `2d6`, `d%`, `4d6kh3` (keep the highest 3), `2d20kl1` (the lowest), `4d6dl1` (drop the lowest)."
    yield (
        "**Lists:** `list(1, 2)`, `list()`, `… is empty`, `proposal's voters where voter is not Ann`, "
        '`random(list("Meadow", "Swamp"), list(3, 1))` (a draw with weights).'
    )
    yield "**A formula of your own:** `define gap(a, b) as abs(a - b)`, and a table: `the game has terrain(x, y)`."
    yield "**In place of `has`:** `secretly has` hides a value, and `quietly has` leaves its changes unannounced."
    named = (escape(each.name) for each in law.formulas.values())
    yield f"**Functions:** {', '.join([*functions.NAMES, *named])}. `/ask` works out any expression."


def _settings_guide(game: Game) -> Iterator[str]:
    yield "A proposal changes one with the effect `change NAME to VALUE`, and the rule's wording follows."
    for key in game.settings.in_play():
        yield f"`{key}` **{escape(game.settings.text(key))}**\n{escape(game.library.settings[key].about)}"


_GUIDES = {"effects": _effects_guide, "words": _words_guide, "settings": _settings_guide}


@help_pages.view("help", "Learn how to play this game")
def manual(
    game: Game,
    caller: Caller,
    topic: Annotated[str, TOPIC] = "",
    page: Page = 1,
) -> Message:
    if not topic:
        return _opening(game, caller)
    if topic == _COMMANDS:
        title, blocks = "All commands", _every_command(game, caller)
    elif topic in _GUIDES:
        title, blocks = topic.capitalize(), _GUIDES[topic](game)
    else:
        meant = game.library.called(topic)
        title = meant[0].template.title if len(meant) == 1 else topic.capitalize()
        blocks = (block for mechanic in meant for block in _about(game, caller, mechanic))
    return paged(title, filter(None, blocks), page, manual.pager(topic=topic), gap="\n\n")
