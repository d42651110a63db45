"""Generates the pages that list every command, setting and rule, from what the mechanics registered."""

import re
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from discord import app_commands

from bot.chat.client import ScribeBot
from bot.engine.actions import ANY_PHASE, NOT_ENDED, Access, Action
from bot.engine.library import Library
from bot.engine.lifecycle import opening_rules
from bot.engine.mechanic import Mechanic
from bot.engine.scope import Scope
from bot.engine.wording import figures_for, render
from bot.offline.reference.markup import link, literal, table
from bot.text.markdown import code, listing, set_off
from models import Phase

SlashCommand = app_commands.Command[Any, ..., Any]

_WHO = {Access.ANYONE: "Anyone", Access.PLAYER: "Players", Access.ADMIN: "Admins"}
_WHO_OUTSIDE_A_GAME = {"game new": "Anyone with Manage Server.", "game rehome": "Admins of that game, until the end."}
_PHASES = {
    Phase.SETUP: "before the start",
    Phase.RUNNING: "while the game runs",
    Phase.PAUSED: "in a pause",
    Phase.ENDED: "after the end",
}
_PHASE_SETS = {ANY_PHASE: "at any time", NOT_ENDED: "until the end"}
_OPTION_KINDS = {
    "integer": "whole number",
    "boolean": "true or false",
    "user": "member",
    "channel": "channel",
    "role": "role",
    "attachment": "file",
}


def _who_and_when(action: Action) -> str:
    phases = listing((words for phase, words in _PHASES.items() if phase in action.phases), "or")
    return f"{_WHO[action.access]}, {_PHASE_SETS.get(action.phases, phases)}."


def _mechanic_heading(mechanic: Mechanic) -> str:
    return f"{mechanic.template.title} (`{mechanic.name}`)"


def _rule_heading(scope: Scope) -> str:
    return f"{literal(scope.mechanic.template.rules[scope.name].title)} (`{scope.key}`)"


class GamePages:
    """Each `…_page` method yields one page, as blocks of Markdown."""

    def __init__(self, library: Library) -> None:
        self._library = library
        self._numbers = {name: opening_rules(library, preset) for name, preset in library.presets.items()}
        # The core comes first. The rest follow the presets' order, which keeps each game's mechanics together.
        listed = (library.by_key[key][0].name for preset in library.presets.values() for key in preset.mechanics)
        core = (name for name, each in library.mechanics.items() if each.template.core)
        self._mechanics = [library.mechanics[name] for name in dict.fromkeys([*core, *listed, *library.mechanics])]
        # The commands come from the bot's own cogs, so that each option is described as a player sees it.
        # The bot is never started, so it opens no database.
        every = (
            each for cog in ScribeBot("sqlite:///unused", library).command_cogs for each in cog.walk_app_commands()
        )
        self._slashes = {each.qualified_name: each for each in every if isinstance(each, app_commands.Command)}

    def _presets_with(self, scope: Scope) -> list[str]:
        """Return the names of the presets that start with this mechanic or rule."""
        return [
            name
            for name, preset in self._library.presets.items()
            if (scope.mechanic.template.core or scope.mechanic.key in preset.mechanics)
            and (not scope.is_rule or scope.key in self._numbers[name])
        ]

    def _name_presets(self, presets: list[str]) -> str:
        if len(presets) == len(self._library.presets):
            return "every preset"
        return listing(f"`{name}`" for name in presets) or "no preset"

    def _group_presets(self, scope: Scope, find: Callable[[str], str]) -> dict[str, list[str]]:
        """Group the presets that have this scope by what `find` returns for each."""
        found: dict[str, list[str]] = {}
        for name in self._presets_with(scope):
            found.setdefault(find(name), []).append(name)
        return found

    def _starting_value(self, key: str, preset: str = "") -> str:
        """Return a setting's value in a preset, or its default if no preset is named."""
        given = self._library.presets[preset].settings if preset else {}
        return self._library.settings[key].spell(given[key]) if key in given else self._library.defaults[key]

    def _introduce(self, mechanic: Mechanic) -> Iterator[str]:
        yield f"## {_mechanic_heading(mechanic)}"
        needs = listing(f"`{name}`" for name in mechanic.template.needs if not mechanic.template.core)
        summary = f"{literal(mechanic.template.summary)} In {self._name_presets(self._presets_with(mechanic))}."
        yield f"{summary} It needs {needs}." if needs else summary

    def _contents(self, mechanics: list[Mechanic]) -> str:
        return " · ".join(link(each.template.title, _mechanic_heading(each)) for each in mechanics)

    def commands_page(self) -> Iterator[str]:
        def links(paths: Iterable[str]) -> str:
            return ", ".join(link(f"`/{path}`", path) for path in sorted(paths))

        mechanics = [each for each in self._mechanics if each.commands]
        gameless = sorted(self._slashes.keys() - self._library.commands.keys())
        yield "# Commands"
        yield (
            "A game has the commands of its mechanics, and one that belongs to a rule stops when that is repealed. "
            "A player is anyone with a seat. An admin has Manage Server, or the game's admin role."
        )
        rows = [[self._contents([each]), links(command.path for command in each.commands)] for each in mechanics]
        yield table(["for", "commands"], [["A channel with no game", links(gameless)], *rows])
        yield "## A channel with no game"
        for path in gameless:
            yield from self._command(self._slashes[path], _WHO_OUTSIDE_A_GAME[path])
        presets = self._library.presets.items()
        yield table(["preset", "the game"], ([f"`{name}`", literal(preset.summary)] for name, preset in presets))
        for mechanic in mechanics:
            yield from self._introduce(mechanic)
            for command in sorted(mechanic.commands, key=lambda command: command.path):
                yield from self._command(self._slashes[command.path], self._conditions(command.action))
        yield "## The menu on a post"
        yield "Right-click or long-press a message, then choose **Apps** and one of these."
        for mechanic in mechanics:
            for name, action in mechanic.message_commands.items():
                yield f"**{name}**: {literal(action.description)}. {self._conditions(action)}"

    def _conditions(self, action: Action) -> str:
        """Return who may take an action, when, under which rule, and whether it opens a form."""
        conditions, scope = [_who_and_when(action)], action.scope
        if scope.is_rule:
            conditions.append(f"Rule: {self._rule_link(scope)}.")
        if (presets := self._presets_with(scope)) != self._presets_with(scope.mechanic):
            conditions.append(f"Only in {self._name_presets(presets)}.")
        if action.opener:
            unless = listing((f"`{name}`" for name in action.form_unless), "or")
            conditions.append(f"Without {unless}, it opens a form." if unless else "It opens a form.")
        return " ".join(conditions)

    def _command(self, slash: SlashCommand, conditions: str) -> Iterator[str]:
        def option(each: app_commands.Parameter) -> str:
            notes = ", ".join(filter(None, ["required" if each.required else None, _OPTION_KINDS.get(each.type.name)]))
            name = f"`{each.name}` ({notes})" if notes else f"`{each.name}`"
            return f"- {name}: {literal(each.description)}"

        yield f"### `/{slash.qualified_name}`"
        yield f"{literal(slash.description)}.\\\n{conditions}"
        yield "\n".join(map(option, slash.parameters))

    def _rule_link(self, scope: Scope) -> str:
        return link(literal(scope.mechanic.template.rules[scope.name].title), _rule_heading(scope), "rules.md")

    def settings_page(self) -> Iterator[str]:
        mechanics = [each for each in self._mechanics if each.template.settings]
        yield "# Settings"
        yield (
            "A proposal changes one with the [effect](../effects.md) `change NAME to VALUE`, and its rule's wording "
            "follows. Before the start, an admin uses `/setup setting`. `/help topic:settings` has your game's values. "
            "While a setting's rule is out of force, it has its default."
        )
        yield self._contents(mechanics)
        for mechanic in mechanics:
            yield from self._introduce(mechanic)
            yield table(["setting", "default", "can be", "rule"], map(self._setting, mechanic.template.settings))

    def _setting(self, key: str) -> list[str]:
        template, scope, default = (
            self._library.settings[key],
            self._library.setting_scopes[key],
            self._starting_value(key),
        )
        overrides = (
            f"<br>In {self._name_presets(presets)}: {literal(value)}"
            for value, presets in self._group_presets(scope, lambda preset: self._starting_value(key, preset)).items()
            if value != default
        )
        return [
            f"`{key}`<br>{literal(template.about)}",
            f"**{literal(default)}**{''.join(overrides)}",
            template.accepts(),
            self._rule_link(scope) if scope.is_rule else "",
        ]

    def rules_page(self) -> Iterator[str]:
        mechanics = [each for each in self._mechanics if each.rules]
        yield "# Rules"
        yield (
            "The built-in rules, as each preset starts with them. Each figure is a [setting](settings.md). "
            "A game keeps its own copy, which `/rule` shows with every amendment."
        )
        yield self._contents(mechanics)
        for mechanic in mechanics:
            yield from self._introduce(mechanic)
            for scope in mechanic.rules.values():
                yield from self._rule(scope)

    def _rule(self, scope: Scope) -> Iterator[str]:
        template = scope.mechanic.template.rules[scope.name]

        def wording(preset: str = "") -> str:
            book = self._library.presets[preset].book if preset else []
            text = next((each.text for each in book if each.key == scope.key), "") or template.text
            figures = figures_for(text, self._library.settings, lambda key: self._starting_value(key, preset))
            return set_off(re.sub(r"(?<=.)\n(?=.)", "\\\\\n", literal(render(text.strip(), figures))))

        numbers = self._group_presets(scope, lambda preset: str(self._numbers[preset][scope.key] or "by position"))
        places = "; ".join(f"**{number}** in {self._name_presets(presets)}" for number, presets in numbers.items())
        yield f"### {_rule_heading(scope)}"
        place = f"Rule {places}." if places else "No preset starts with it."
        yield f"{place} It is immutable." if template.immutable else place
        wordings = self._group_presets(scope, wording) or {wording(): []}
        for text, presets in wordings.items():
            if len(wordings) > 1:
                yield f"In {self._name_presets(presets)}:"
            yield text.replace("> \u200b", ">")
        if template.effects:
            yield from ("Its effects:", code(template.effects.strip()))
        if template.rulings:
            yield from ("Where it is silent:", "\n".join(f"- {literal(ruling)}" for ruling in template.rulings))
