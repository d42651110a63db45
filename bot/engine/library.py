"""Finds every mechanic and preset in `cogs`, and indexes what they have registered."""

import tomllib
from collections.abc import Iterable, Mapping
from functools import cache
from graphlib import TopologicalSorter
from importlib import import_module
from importlib.resources import files
from pkgutil import walk_packages
from typing import Any, TypeVar

from pydantic import ValidationError

from bot.engine.hooks import Hook, Role, in_order
from bot.engine.mechanic import Mechanic
from bot.engine.templates import Preset, Strict

T = TypeVar("T")
Entry = TypeVar("Entry", bound=Strict)


def _unique(what: str, pairs: Iterable[tuple[str, T]]) -> dict[str, T]:
    found: dict[str, T] = {}
    for name, value in pairs:
        if found.setdefault(name, value) is not value:
            raise ValueError(f"two {what} are called {name}")
    return found


def _in_order_of_need(by_name: Mapping[str, Mechanic]) -> dict[str, list[Mechanic]]:
    """Group mechanics by stored key, with the core first and everything after what it needs."""
    key_of = {name: each.key for each in by_name.values() for name in (each.key, each.name)}
    core = sorted({each.key for each in by_name.values() if each.template.core})
    groups = {key: {name: each for name, each in sorted(by_name.items()) if each.key == key} for key in key_of.values()}
    needs = {}
    for key, group in sorted(groups.items()):
        if len(group) > 1 and not all(each.template.core for each in group.values()):
            raise ValueError(f"the mechanics {' and '.join(group)} have the same key, {key}")
        wanted = [name for each in group.values() for name in each.template.needs]
        if unknown := set(wanted) - key_of.keys():
            raise ValueError(f"the mechanic {key} needs {unknown.pop()}, which does not exist")
        needs[key] = [key_of[name] for name in wanted if key_of[name] != key] + ([] if key in core else core)

    def in_order(group: dict[str, Mechanic]) -> list[Mechanic]:
        within = {name: [other for other in each.template.needs if other in group] for name, each in group.items()}
        return [group[name] for name in TopologicalSorter(within).static_order()]

    return {key: in_order(groups[key]) for key in TopologicalSorter(needs).static_order()}


class Library:
    """This is `game.library`, the index of what all installed mechanics registered, whether or not they are in force.

    One library serves every game, so never change it in play.
    """

    def __init__(self, mechanics: Iterable[Mechanic], presets: Mapping[str, Preset]) -> None:
        by_name = _unique("mechanics", ((each.name, each) for each in mechanics))
        #: The mechanics that each stored key stands for. Each key, and each mechanic, comes after those that it needs.
        self.by_key = _in_order_of_need(by_name)
        #: Every mechanic, by the name of its folder.
        self.mechanics = {each.name: each for sharing in self.by_key.values() for each in sharing}
        #: Every preset, by name.
        self.presets = dict(presets)

        every = self.mechanics.values()
        #: Every mechanic and rule, by stored key.
        self.scopes = {scope.key: scope for each in every for scope in (each, *each.rules.values())}
        #: Every action, by name. To use another mechanic's action, import it instead.
        self.actions = _unique("actions", ((action.name, action) for each in every for action in each.actions))
        #: Every kind of timer, by the name in a timer row's `kind`.
        self.timers = _unique("timers", ((kind.name, kind) for each in every for kind in each.timers))
        #: Every kind of prompt, by the name in a prompt row's `kind`.
        self.prompts = {kind.name: kind for each in every for kind in each.prompts}
        self.traits = _unique("traits", ((trait.name, trait) for each in every for trait in each.traits))
        self.cards = _unique("cards", (pair for each in every for pair in each.cards.items()))
        #: Every part of `/game furnish`, by name.
        self.parts = _unique("parts", ((part.name, part) for each in every for part in each.parts))
        self.commands = _unique("commands", ((command.path, command) for each in every for command in each.commands))
        paths = {command.action: path for path, command in self.commands.items()}
        #: The name that players know each action by, which is its command if it has one.
        self.action_names = {
            action: paths.get(action, name.replace(".", " ").replace("_", " ")) for name, action in self.actions.items()
        }
        self.groups = _unique("groups", (pair for each in every for pair in each.groups.items()))
        #: Every setting's template, by key.
        self.settings = _unique("settings", (pair for each in every for pair in each.template.settings.items()))
        #: Every setting's default as it would be stored, by key.
        self.defaults = {key: setting.spell(setting.default) for key, setting in self.settings.items()}
        #: The rule or mechanic that each setting belongs to, by the setting's key.
        self.setting_scopes = {
            key: each.rules[setting.rule] if setting.rule else each
            for each in every
            for key, setting in each.template.settings.items()
        }
        self.verbs = [verb for each in every for verb in each.verbs]
        #: The first words of the verbs that have one word and one slot. With a quoted name, these look like the start
        #: of a definition.
        self.one_liners = frozenset(verb.pattern.split()[0] for verb in self.verbs if len(verb.pattern.split()) == 2)
        self.events = [event for each in every for event in each.events]
        self.formulas = [formula for each in every for formula in each.formulas]
        self.blueprints = _unique("blueprints", ((plan.word, plan) for each in every for plan in each.blueprints))
        self.types = _unique("types", (pair for each in every for pair in each.types.items()))
        self.lenders = [lender for each in every for lender in each.lenders]
        self.invariants = [invariant for each in every for invariant in each.invariants]
        #: The mechanic that lists each entry of a catalogue, by the catalogue's name and then the entry's key.
        self.listers = {
            name: _unique(name, ((key, each) for each in every for key in each.template.catalogue.get(name, ())))
            for name in {name for each in every for name in each.template.catalogue}
        }
        self._catalogues: dict[str, dict[str, Any]] = {}
        self.hooks: dict[tuple[Role, type], list[Hook]] = {}
        for hook in (hook for each in every for hook in each.hooks):
            self.hooks.setdefault((hook.role, hook.event), []).append(hook)
        for fact, phase in {event.fact: event.phase for event in self.events}.items():
            listening = (Hook(each, "on", fact, run, phase) for each in every for run in each.listeners)
            self.hooks.setdefault(("on", fact), []).extend(listening)
        self._check_hooks()

    def called(self, name: str) -> list[Mechanic]:
        """Return the mechanics that have this stored key, or else the one with this name."""
        return self.by_key.get(name) or [self.mechanics[name]]

    def needed_by(self, mechanic: Mechanic) -> list[Mechanic]:
        """Return the mechanics that this one's `needs` names."""
        return [each for name in mechanic.template.needs for each in self.called(name)]

    def catalogue(self, name: str, shape: type[Entry]) -> Mapping[str, Entry]:
        """Return the entries that all mechanics list in a catalogue of `rules.toml`, by key, each parsed as `shape`.

        This includes mechanics that are not in force; `listers` says which mechanic lists each entry.
        """
        if name not in self._catalogues:
            self._catalogues[name] = {
                key: shape.model_validate(mechanic.template.catalogue[name][key])
                for key, mechanic in self.listers.get(name, {}).items()
            }
        return self._catalogues[name]

    def _check_hooks(self) -> None:
        """Raise on a mistake in any `before`, so that it stops the bot at start-up and not a game in mid-turn."""
        names = {name for scope in self.scopes.values() for name in (scope.key, scope.name)}
        for hooks in self.hooks.values():
            in_order(hooks)
            for hook in hooks:
                if unknown := set(hook.before) - names:
                    raise ValueError(f"{hook.scope.key} wants to run before {unknown.pop()}, which is no rule")


def read_preset(file_name: str, text: str) -> Preset:
    """Parse a preset's TOML, or raise a `ValueError` that names the file and each fault in its shape."""
    try:
        return Preset.model_validate(tomllib.loads(text))
    except (tomllib.TOMLDecodeError, ValidationError) as error:
        raise ValueError(f"the preset {file_name} can't be read: {error}") from None


@cache
def discover() -> Library:
    """Import every module of `cogs`, and return the library of the mechanics and presets found there."""
    root = import_module("cogs")
    modules = [import_module(module.name) for module in walk_packages(root.__path__, "cogs.")]
    mechanics = {value for module in modules for value in vars(module).values() if isinstance(value, Mechanic)}
    presets = {
        file.name.removesuffix(".toml"): read_preset(file.name, file.read_text(encoding="utf-8"))
        for file in sorted((files(root) / "presets").iterdir(), key=lambda file: file.name)
    }
    return Library(mechanics, presets)
