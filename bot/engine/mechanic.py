"""Defines `Mechanic`, which holds all that its scopes have registered, and its slash commands."""

import tomllib
from collections.abc import Callable
from dataclasses import dataclass
from importlib.resources import files
from typing import TYPE_CHECKING, Any

from bot.engine.actions import Action
from bot.engine.furnishings import Part
from bot.engine.hooks import Hook
from bot.engine.prompts import PromptKind
from bot.engine.scope import CardDrawer, Invariant, Scope, ValueLender
from bot.engine.templates import MechanicTemplate
from bot.engine.timers import TimerKind
from bot.engine.traits import Owner, Trait, Type
from bot.engine.vocabulary import Blueprint, Event, Formula, RowType, Verb

if TYPE_CHECKING:
    from bot.engine.game import Game


@dataclass(frozen=True)
class Command:
    """A command links a slash command, such as "hat take", to the action that it runs."""

    path: str
    action: Action
    #: A post's context menu offers the action under this name, with a link to the post as its first argument.
    menu: str = ""
    #: Using the command makes the bot look for deleted cards, and post them again.
    checks_posts: bool = False
    #: `/game rehome` runs this action, with a `channel` and a `reason`. Exactly one command has this.
    moves_game: bool = False
    #: Given the game, this returns whether its rules give the command any use. If not, `/help` leaves it out.
    has_use: Callable[["Game"], object] = lambda _game: True
    #: Whether `/help` shows it to newcomers first, as a thing to do that sets this game apart.
    for_newcomers: bool = False


class Mechanic(Scope):
    """A mechanic is a part of the game that is switched on or off as a whole. Make one with `Mechanic.load`.

    Register on the mechanic itself whatever should outlast the repeal of any one of its rules.
    """

    def __init__(self, name: str, template: MechanicTemplate) -> None:
        super().__init__(self, name)
        self.key = template.key or name
        #: What its `rules.toml` declares.
        self.template = template
        #: The scope of each of its rules, by the rule's name in `rules.toml`.
        self.rules = {rule: Scope(self, rule) for rule in template.rules}
        self.hooks: list[Hook] = []
        self.actions: list[Action] = []
        self.timers: list[TimerKind] = []
        self.prompts: list[PromptKind] = []
        self.traits: list[Trait[Any]] = []
        self.parts: list[Part] = []
        self.cards: dict[str, CardDrawer] = {}
        self.invariants: list[tuple[Scope, Invariant]] = []
        self.verbs: list[Verb] = []
        self.events: list[Event] = []
        self.attempts: list[Event] = []
        self.formulas: list[Formula] = []
        self.blueprints: list[Blueprint] = []
        self.types: dict[Type, RowType] = {}
        self.listeners: list[Callable[..., None]] = []
        self.lenders: list[tuple[Scope, Owner, ValueLender]] = []
        self.commands: list[Command] = []
        self.message_commands: dict[str, Action] = {}
        self.groups: dict[str, str] = {}

    @classmethod
    def load(cls, module: str) -> "Mechanic":
        """Make the mechanic whose `rules.toml` lies beside a module. Call it with `__name__`, once per package."""
        package = module.rpartition(".")[0]
        declared = tomllib.loads((files(package) / "rules.toml").read_text(encoding="utf-8"))
        return cls(package.rpartition(".")[2], MechanicTemplate.model_validate(declared))

    def command(self, path: str, action: Action, **options: Any) -> None:
        """Add a slash command that runs an action. A path of two words, such as "hat take", needs a `group`.

        The options are the optional fields of `Command`, such as `menu`.
        """
        self.commands.append(command := Command(path, action, **options))
        if command.menu:
            self.message_command(command.menu, action)

    def message_command(self, name: str, action: Action) -> None:
        """Offer an action in every message's Apps menu. Its first parameter receives a link to the message.

        If it has a parameter called `text` or `file`, that receives what the message says or its attachment.
        """
        self.message_commands[name] = action

    def group(self, name: str, description: str) -> None:
        """Declare the first word of some two-word commands, with the description that Discord shows for it."""
        self.groups[name] = description
