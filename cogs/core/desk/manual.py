"""Help for the mechanics that this game has."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Annotated

from bot.effects import statements, values
from bot.engine.actions import Access, Arg, Caller, Option, Page
from bot.engine.game import Game
from bot.engine.mechanic import Mechanic
from bot.engine.messages import Message
from bot.engine.names import look_up
from bot.engine.paging import paged
from bot.engine.text import code, escape, listing
from cogs.core.desk.rules import desk

_GUIDES = ("effects", "settings")


def _in_play(game: Game) -> list[Mechanic]:
    return [mechanic for mechanic in game.library.mechanics.values() if mechanic.in_force(game)]


def _topics(game: Game) -> list[str]:
    return [*_GUIDES, *(mechanic.name for mechanic in _in_play(game))]


def _topic_options(game: Game, _player: object) -> Iterable[Option]:
    return [Option(topic, topic) for topic in _topics(game)]


TOPIC = Arg(
    "A mechanic, or: effects, settings", lambda game, typed: look_up(typed, ((t, t) for t in _topics(game)), "topic")
)


def _overview(game: Game) -> Iterator[str]:
    yield (
        "In Nomic you play by changing the rules. `/propose` a change, vote with the buttons on each proposal, "
        "and look at `/todo` for whatever waits on you. The bot keeps every record."
    )
    for mechanic in _in_play(game):
        open_to_all = [each for each in mechanic.commands if each.action.access is not Access.ADMIN]
        commands = " ".join(f"`/{each.path}`" for each in open_to_all if each.action.scope.in_force(game))
        yield f"**{mechanic.template.title}.** {mechanic.template.summary}\n{commands}".strip()
    yield f"`/help topic:` tells more about {listing(_topics(game), 'or')}."


def _about(game: Game, mechanic: Mechanic) -> Iterator[str]:
    yield mechanic.template.summary
    commands = [each for each in mechanic.commands if each.action.scope.in_force(game)]
    yield "\n".join(f"`/{each.path}` {each.action.description}" for each in commands)
    rules = [game.law.rule_for(scope) for scope in mechanic.rules.values() if scope.in_force(game)]
    if titles := [f"{rule.number} ({escape(rule.title)})" for rule in rules if rule]:
        yield f"Its rules, which `/rule` shows: {listing(titles)}."


def _effects(game: Game) -> Iterator[str]:
    yield (
        "A proposal can carry **effects**, which the bot applies if it passes. Write one statement a line, or put `;` "
        "between them. Capitals and plurals don't matter. Put quotes round a name that has signs in it."
    )
    yield code("\n".join(statements.examples(game).values()))
    names = ", ".join(escape(value.names[0]) for value in values.known(game, "player"))
    yield f"An amount can be a sum, such as `2 * Ann's seat + 1d6`. `/ask` works one out. Each player has: {names}."


def _settings(game: Game) -> Iterator[str]:
    yield "A proposal changes one with the effect `change NAME to VALUE`, and the rule's wording follows."
    for key in game.settings.in_play():
        yield f"`{key}` **{escape(game.settings.text(key))}**\n{escape(game.library.settings[key].about)}"


@desk.view("help", "Learn how to play this game")
def manual(
    game: Game,
    _caller: Caller,
    topic: Annotated[str, TOPIC.but(TOPIC.description, options=_topic_options)] = "",
    page: Page = 1,
) -> Message:
    if not topic:
        shown = paged("How to play", _overview(game), page, manual.pager(), gap="\n\n")
        guides = (manual.button(guide.capitalize(), topic=guide) for guide in _GUIDES)
        return replace(shown, buttons=(*shown.buttons, *guides))
    if topic in _GUIDES:
        title, blocks = topic.capitalize(), (_effects if topic == "effects" else _settings)(game)
    else:
        mechanic = game.library.mechanics[topic]
        title, blocks = mechanic.template.title, _about(game, mechanic)
    return paged(title, filter(None, blocks), page, manual.pager(topic=topic), gap="\n\n")
