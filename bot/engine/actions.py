"""Defines actions and their parameters. Commands, buttons, autocomplete, forms and the simulator all use them."""

import inspect
import json
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from functools import cached_property
from random import Random
from typing import TYPE_CHECKING, Annotated, Any, Literal, NamedTuple, get_args, get_origin, get_type_hints

from bot.engine.hooks import Attempt, Fact
from bot.engine.mentions import with_names
from bot.text import parsing
from bot.text.markdown import one_line, tidy
from bot.text.messages import FORM_LIMIT, Button, Field, Form, Message, Tone
from bot.text.names import look_up
from bot.text.refusal import Refusal, TooLong, check_length
from bot.text.uploads import Upload
from models import Phase, Player, Rule

if TYPE_CHECKING:
    from bot.engine.game import Game
    from bot.engine.scope import Scope

#: An action's arguments as they were typed or attached, by the parameter's name.
Typed = Mapping[str, str | Upload]
#: What an action returns: Markdown, a message or several, which only the caller sees. With None, the
#: reply is what the action said in public.
Reply = str | Message | list[Message] | None
Sampler = Callable[["Game", Player, Random], dict[str, str] | None]

#: The phases of an action that is allowed only while the game is running.
RUNNING = frozenset({Phase.RUNNING})
#: The phases of an action that is always allowed.
ANY_PHASE = frozenset(Phase)
#: The phases of an action that is allowed until the game ends.
NOT_ENDED = ANY_PHASE - {Phase.ENDED}
#: The name of the action that a Share button runs.
SHARE = "share"
_WRONG_PHASE = {
    Phase.SETUP: "The game has not started yet. An admin starts it with `/game start`.",
    Phase.RUNNING: "That can't be done while the game is under way.",
    Phase.PAUSED: "The game is paused. An admin resumes it with `/admin resume`.",
    Phase.ENDED: "The game is over. An admin can reopen it with `/admin reopen`, or begin another with `/game new`.",
}


@dataclass(frozen=True)
class Caller:
    """A caller is the Discord user who typed the command or pressed the button. They may not be a player."""

    user_id: int
    #: Their display name, which must be escaped like anything else that a person chose.
    name: str
    manages_server: bool = False
    role_ids: frozenset[int] = frozenset()


class Access(Enum):
    """Access says who may take an action. A `PLAYER` action receives a `Player`, and the others a `Caller`."""

    PLAYER = auto()
    ANYONE = auto()
    ADMIN = auto()


class Option(NamedTuple):
    """An option is one suggestion for an argument. The person sees `label`, and picking it enters `value`."""

    value: str
    label: str


@dataclass(frozen=True)
class Arg:
    """An `Arg` says how to read an action's parameter, and what to suggest: `Annotated[int, whole("How many")]`."""

    #: What Discord shows beside the option.
    description: str
    #: Given the game and what was typed, this returns the parameter's value or raises `Refusal`.
    read: Callable[["Game", Any], Any]
    #: Given the game and the caller's player, this yields suggestions for autocomplete and for the simulator.
    options: Callable[["Game", Player | None], Iterable[Option]] | None = None
    #: The kind of Discord option. A member arrives as "id name", a channel or a role as its id.
    option_type: Literal["text", "integer", "flag", "member", "channel", "role", "file"] = "text"
    #: Whether only buttons and forms carry it, so that the slash command does not offer it.
    hidden: bool = False
    #: Whether each option's label says what choosing it does, so that it can be shown as help.
    explains: bool = False
    #: Whether it takes any words, so that a comma in it is part of the text.
    free_text: bool = False
    #: The most characters that it takes, if it is a `literal`.
    longest: int | None = None
    #: Whether it is a `literal` that keeps line breaks, for which a form needs a paragraph field.
    several_lines: bool = False
    #: If this names a type, a statement's slot takes that word and what `read` takes, or any expression of the type.
    #: Rules hear an action's parameter as that type.
    noun: str = ""

    def but(self, description: str, **changes: Any) -> "Arg":
        """Return a copy with another description, and with any other fields changed."""
        return replace(self, description=description, **changes)

    def form_field(self, name: str, label: str, *, required: bool, hint: str = "") -> Field:
        """Return a field of a form that has room for as much as this `literal` takes."""
        kind: Literal["line", "paragraph"] = "paragraph" if self.several_lines else "line"
        return Field(name, label, "", kind, required, hint or self.description, self.longest or FORM_LIMIT)


def line(description: str, limit: int = 300) -> Arg:
    """Return an `Arg` for one line of text, of at most `limit` characters. Any mention in it stays a mention."""
    return Arg(description, lambda _, typed: check_length(one_line(typed), limit))


def literal(description: str, limit: int = 300, *, several_lines: bool = False) -> Arg:
    """Return an `Arg` for words that are shown as typed, such as a title or a reason. Mentions in it become names."""
    clean = tidy if several_lines else one_line
    return Arg(
        description,
        lambda game, typed: check_length(clean(with_names(game, typed)), limit),
        free_text=True,
        longest=limit,
        several_lines=several_lines,
    )


def prose(description: str, limit: int) -> Arg:
    """Return an `Arg` for text that may have several lines, of at most `limit` characters."""
    return Arg(description, lambda _, typed: check_length(tidy(typed), limit), free_text=True)


def whole(description: str, *, hidden: bool = False) -> Arg:
    """Return an `Arg` for a whole number, which may be negative."""
    return Arg(description, lambda _, typed: parsing.read_whole(typed), option_type="integer", hidden=hidden)


def flag(description: str) -> Arg:
    """Return an `Arg` for a yes or no, which the action receives as a bool."""
    return Arg(description, lambda _, typed: parsing.read_flag(typed), option_type="flag")


def choice(description: str, *choices: str) -> Arg:
    """Return an `Arg` for one of a fixed list of words, which it also suggests."""
    return Arg(
        description,
        lambda _, typed: look_up(typed, ((each, each) for each in choices), "choice"),
        lambda _game, _player: [Option(each, each) for each in choices],
    )


def attachment(description: str) -> Arg:
    """Return an `Arg` for an attached file, which the action receives as an `Upload`."""

    def read(_game: "Game", upload: object) -> Upload:
        if not isinstance(upload, Upload):
            raise Refusal("A file must be attached, not typed.")
        return upload

    return Arg(description, read, option_type="file")


#: The annotation for the page number of a long reply, as in `page: Page = 1`. See `paged`.
Page = Annotated[int, whole("Which page", hidden=True)]
#: The annotation for a flag that a button sets, so that the action raises `NeedsChoice` with its cost before it acts.
AskFirst = Annotated[bool, flag("").but("Whether to say what it costs, and ask first", hidden=True)]


class Parameter(NamedTuple):
    """This is one parameter of an action: how it is read, and whether it must be given."""

    arg: Arg
    required: bool


def arg_of(annotation: Any) -> Arg | None:
    if get_origin(annotation) is not Annotated:
        return None
    return next((each for each in get_args(annotation) if isinstance(each, Arg)), None)


@dataclass(frozen=True)
class Act(Attempt):
    """Someone is about to take an action that is not private. `action` is None if players defined it."""

    #: The name that players know it by.
    name: str
    action: "Action | None"
    #: This is None for an admin, and for someone who has never had a seat.
    player: Player | None
    #: The values of its parameters. Some may be secret.
    arguments: Mapping[str, Any]
    #: The rule that provides the action, if one does.
    rule: Rule | None
    #: For an action that players defined, its inputs as `/do` takes them. It is empty if any input is secret.
    details: str = ""
    #: Who is acting, if the action is one that needs no seat.
    caller: Caller | None = None


@dataclass(frozen=True)
class Acted(Fact):
    """Someone has taken an action that is not private."""

    act: Act


@dataclass(eq=False)
class Action:
    """An action is something that a person can do. Make one with `Scope.action`, `Scope.view` or `Scope.admin`.

    Posted buttons store its name and its parameters' names, so those never change.
    """

    scope: "Scope"
    name: str
    description: str
    run: Callable[..., Reply]
    access: Access
    phases: frozenset[Phase]
    #: How often the simulator's players try it, relative to other actions.
    weight: float = 0
    #: Given the game and a player, this returns the cost in words, to show beside the action in lists.
    price: Callable[["Game", Player], str] | None = None
    #: Whether its reply holds the player's secrets, so that no admin may take it on their behalf.
    personal: bool = False
    opener: Callable[..., Form] | None = None
    #: If the action has a form, its command opens that unless one of these parameters is given.
    form_unless: tuple[str, ...] = ()
    sampler: Sampler | None = None
    #: Its parameters by name, which are read from the function's annotations unless they are given.
    parameters: dict[str, Parameter] = field(default_factory=dict)
    #: Whether no rule may hear it, forbid it or have a player take it, as with a view or a draft.
    private: bool = False
    #: How rules say it after "a player", as in "throws the ball [at {target}]". The default is made from its command.
    #: A phrase that starts with "a" is a whole event, as in "a proposal is withdrawn".
    says: tuple[str, ...] = ()
    #: Whether it may succeed without doing the deed, so that its mechanic makes its `Act` and reports `Acted`.
    reports_itself: bool = False
    #: Whether it only shows something, so that its reply is true even if nothing can be saved.
    is_view: bool = False
    #: Whether its reply has a Share button. Only a view's can; see `Scope.view`.
    shareable: bool = False
    #: Whether it only reads, and may read much, so that it runs on a snapshot and holds up nobody's action.
    reads_history: bool = False
    #: If the action only passes on to others, this says whether the game has any of them.
    leads_anywhere: Callable[["Game"], bool] | None = None

    def __post_init__(self) -> None:
        if self.parameters:
            return
        hints = get_type_hints(self.run, include_extras=True)
        for name, parameter in list(inspect.signature(self.run).parameters.items())[2:]:
            if parameter.kind is inspect.Parameter.VAR_KEYWORD:
                continue
            arg = arg_of(hints[name])
            if arg is None:
                raise TypeError(f"parameter {name} of action {self.name} needs an Arg annotation")
            self.parameters[name] = Parameter(arg, required=parameter.default is inspect.Parameter.empty)

    def button(self, label: str, tone: Tone = "plain", **args: object) -> Button:
        """Return a button that runs this action. Each of `args` is read as if it were typed, and None is left out."""
        return Button(
            label, self.name, {name: str(value) for name, value in args.items() if value is not None}, tone=tone
        )

    def form_button(self, label: str, **args: object) -> Button:
        """Return a button that opens this action's form, with `args` as what has been typed so far."""
        return replace(self.button(label, "plain", **args), mode="form")

    def share_button(self, **args: object) -> Button:
        """Return a button that posts what this shareable view shows for `args`.

        A reply gets one for what was typed, unless it has its own, as it must if it defaults to the caller's player.
        """
        given = json.dumps(self.button("", "plain", **args).args, ensure_ascii=False, separators=(",", ":"))
        return Button("Share", SHARE, {"view": self.name, "given": given})

    def pager(self, **args: object) -> Callable[..., Button]:
        """Return a maker of buttons that run this action and replace the reply that holds them, for `paged`."""
        return lambda label, **page: replace(self.button(label, "plain", **args, **page), mode="page")

    def form(self, *, unless: tuple[str, ...] = ()) -> Callable[[Callable[..., Form]], Callable[..., Form]]:
        """Register the decorated `opener(game, actor, typed)`, which returns this action's `Form` and changes nothing.

        The slash command then opens the form, unless one of the parameters named in `unless` is given.
        """

        def register(opener: Callable[..., Form]) -> Callable[..., Form]:
            self.opener, self.form_unless = opener, unless
            return opener

        return register

    def sample(self, sampler: Sampler) -> Sampler:
        """Register the decorated `sampler(game, player, random)`, which fills this action in for the simulator.

        It returns typed arguments by name, or None to skip the action. Without a sampler, the simulator picks from each
        parameter's options.
        """
        self.sampler = sampler
        return sampler

    def actor(self, game: "Game", caller: Caller) -> Player | Caller:
        """Return the player or caller to pass to `perform`. Refuse someone who may not take this action now."""
        if self.access is Access.ADMIN and not game.is_admin(caller):
            raise Refusal("Only an admin can do that: someone with Manage Server, or with the game's admin role.")
        player = game.player_of(caller)
        if self.access is Access.PLAYER and player is None:
            raise Refusal("You are not a player in this game. Take a seat with `/join`.")
        self.scope.require(game)
        check_phase(game, self.phases)
        return player if self.access is Access.PLAYER and player else caller

    def perform(self, game: "Game", actor: Player | Caller, typed: Typed) -> Reply:
        """Read the typed arguments, run the action, and return its reply. It does not check access; `actor` does."""
        values = {}
        for name, (arg, required) in self.parameters.items():
            given = typed.get(name, "")
            if not isinstance(given, str) or (given := tidy(given)):
                try:
                    values[name] = arg.read(game, given)
                except TooLong as excess:
                    raise TooLong(excess.what or f"`{name}`", excess.limit, excess.length) from None
            elif required:
                raise Refusal(f"This needs `{name}`: {arg.description[0].lower()}{arg.description[1:]}.")
        game.rules_used.add(self.scope.key)
        if self.private or self.reports_itself:
            return self.run(game, actor, **values)
        if self.access is not Access.ADMIN and (reason := game.hooks.objection(self.act(game, actor, **values))):
            raise Refusal(reason)
        reply = self.run(game, actor, **values)
        game.hooks.report(Acted(self.act(game, actor, **values)))
        return reply

    def act(self, game: "Game", actor: Player | Caller, /, **values: Any) -> Act:
        """Return the attempt to take this action with these values, and the defaults of the other parameters."""
        if isinstance(actor, Player):
            player: Player | None = actor
        else:
            player = None if self.access is Access.ADMIN else game.state.find(Player, actor.user_id)
        name = game.library.action_names.get(self, self.name)
        caller = actor if isinstance(actor, Caller) else None
        return Act(name, self, player, self._defaults | values, game.law.rule_for(self.scope), caller=caller)

    @cached_property
    def _defaults(self) -> dict[str, Any]:
        every = inspect.signature(self.run).parameters
        return {name: each.default for name, each in every.items() if each.default is not inspect.Parameter.empty}


def check_phase(game: "Game", phases: frozenset[Phase]) -> None:
    """Refuse, and say how to change the phase, unless the game is in one of these phases."""
    if game.phase not in phases:
        raise Refusal(_WRONG_PHASE[game.phase])
