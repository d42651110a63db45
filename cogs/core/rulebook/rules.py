"""Naming a rule, and what the rulebook lends to the effects language."""

from collections.abc import Iterable
from typing import Annotated

from bot.engine import lawmaking
from bot.engine.actions import Arg, Option, line, whole
from bot.engine.figures import read_whole
from bot.engine.game import Game
from bot.engine.mechanic import Mechanic
from bot.engine.names import fold, look_up
from bot.engine.refusal import MAX_TITLE, Refusal
from bot.engine.text import echo, escape, listing
from models import Rule

rulebook = Mechanic.load(__name__)
precedence = rulebook.rules["precedence"]


def heading(rule: Rule) -> str:
    """Plain text."""
    return f"Rule {rule.number}" + (f": {rule.title}" if rule.title else "")


def label(rule: Rule) -> str:
    return f"rule {rule.number}" + (f", {echo(rule.title, MAX_TITLE)}" if rule.title else "")


def read_rule(game: Game, typed: str) -> Rule:
    return game.law.numbered(read_whole(fold(typed).removeprefix("rule")))


def read_setting(game: Game, typed: str) -> str:
    for key, scope in game.library.setting_scopes.items():
        if fold(key) == fold(typed):
            scope.require(game)
    return look_up(typed, ((key, key) for key in game.settings.in_play()), "setting")


def _settings(game: Game, _player: object) -> Iterable[Option]:
    for key in game.settings.in_play():
        yield Option(key, f"{key} = {game.settings.text(key)}: {game.library.settings[key].about}")


RULE = Arg(
    "A rule's number",
    read_rule,
    lambda game, _: [Option(str(rule.number), heading(rule)) for rule in game.law.book()],
    wire="integer",
)
SETTING = Arg("A setting", read_setting, _settings)
MECHANIC = Arg("A mechanic", lambda game, typed: look_up(typed, game.library.mechanics.items(), "mechanic"))
Numbered = Annotated[Rule, RULE]


def _check_value(game: Game, setting: str, value: str) -> None:
    game.library.settings[setting].spell(value)


@rulebook.verb("change {setting} to {value}", "change voting.period to 48 hours", check=_check_value)
def change(game: Game, setting: Annotated[str, SETTING], value: Annotated[str, line("Its new value")]) -> None:
    before = game.settings.stored(setting)
    reworded = lawmaking.change_setting(game, setting, value)
    after = game.settings.stored(setting)
    if after == before:
        game.say(f"`{setting}` is already {escape(after)}.")
        return
    numbers = listing(str(rule.number) for rule in reworded)
    follows = f" The wording of rule{'s' * (len(reworded) > 1)} {numbers} follows." if reworded else ""
    game.say(f"`{setting}` changes from {escape(before)} to {escape(after)}.{follows}")


@rulebook.verb("switch|turn on {mechanic}", "switch on darts")
def switch_on(game: Game, mechanic: Annotated[Mechanic, MECHANIC]) -> None:
    game.say(f"The {mechanic.name} mechanic is switched on.")
    lawmaking.switch_on(game, mechanic)


@rulebook.verb("switch|turn off {mechanic}", "switch off darts")
def switch_off(game: Game, mechanic: Annotated[Mechanic, MECHANIC]) -> None:
    game.say(f"The {mechanic.name} mechanic is switched off. Its state is kept in case it returns.")
    lawmaking.switch_off(game, mechanic)


@rulebook.verb("repeal rule {rule}", "repeal rule 7")
def repeal(game: Game, rule: Numbered) -> None:
    game.say(f"📜 Repealed: {label(rule)}.")
    lawmaking.repeal(game, rule)


@rulebook.verb("restore rule {rule}", "restore rule 7")
def restore(game: Game, rule: Numbered) -> None:
    game.say(f"📜 Restored: {label(rule)}.")
    lawmaking.reenact(game, rule)


@rulebook.verb("transmute rule {rule}", "transmute rule 7")
def transmute(game: Game, rule: Numbered) -> None:
    if rule.repealed:
        raise Refusal(f"Rule {rule.number} has been repealed.")
    rule.immutable = not rule.immutable
    lawmaking.record(game, rule, "transmuted")
    game.say(f"📜 Transmuted: {label(rule)}. It is now {'immutable' if rule.immutable else 'mutable'}.")


@rulebook.verb("retitle rule {rule} to|as {title}", 'retitle rule 7 as "Fair Play"')
def retitle(game: Game, rule: Numbered, title: Annotated[str, line("Its new title", MAX_TITLE)]) -> None:
    lawmaking.check_changeable(rule)
    rule.title = title
    lawmaking.record(game, rule, "amended")
    game.say(f"📜 Retitled: {label(rule)}.")


@rulebook.verb("renumber rule {rule} to|as {number}", "renumber rule 7 as 107")
def renumber(game: Game, rule: Numbered, number: Annotated[int, whole("Its new number")]) -> None:
    lawmaking.check_changeable(rule)
    lawmaking.check_number_free(game, number)
    game.say(f"📜 Rule {rule.number} is now rule {number}.")
    rule.number = number
    lawmaking.record(game, rule, "renumbered")


@precedence.verb("rule {rule} overrides rule {other}", "rule 7 overrides rule 3")
def override(game: Game, rule: Numbered, other: Numbered) -> None:
    _claim(game, rule, other, "overrides")
    rule.overrides = [*rule.overrides, other.id]


@precedence.verb("rule {rule} yields to rule {other}", "rule 3 yields to rule 7")
def give_way(game: Game, rule: Numbered, other: Numbered) -> None:
    _claim(game, rule, other, "yields to")
    rule.yields_to = [*rule.yields_to, other.id]


def _claim(game: Game, rule: Rule, other: Rule, words: str) -> None:
    """A rule's new claim about another replaces its old one."""
    lawmaking.check_changeable(rule)
    if rule is other:
        raise Refusal("Name two different rules.")
    rule.overrides = [each for each in rule.overrides if each != other.id]
    rule.yields_to = [each for each in rule.yields_to if each != other.id]
    precedence.say(game, f"Rule {rule.number} {words} rule {other.number}.")
