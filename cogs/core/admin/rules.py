"""Lets admins overrule the bot, but only in public: every correction is announced with its reason."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from typing import Annotated, NamedTuple

from bot.api import (
    ANY_PHASE,
    ANY_PLAYER,
    MAX_EFFECTS,
    RUNNING,
    Action,
    Arg,
    Caller,
    CardsOutdated,
    Citation,
    Corrected,
    Field,
    Form,
    Game,
    Mechanic,
    Message,
    NeedsChoice,
    Option,
    Query,
    Refusal,
    Reply,
    channels_of,
    check_channel_free,
    code,
    current_issues,
    describe_issue,
    echo,
    escape,
    lawmaking,
    lifecycle,
    listing,
    literal,
    look_up,
    one_line,
    prose,
    who,
)
from bot.api.effects import scripts, unfenced
from cogs.core.ballots.dead_letters import checking_formulas
from cogs.core.ballots.votes import vote
from cogs.core.roster import rules as roster
from cogs.core.standing.inputs import read_details
from cogs.core.standing.orders import Paused
from cogs.core.todo.rules import AdminTodo
from cogs.core.tools.rules import ACTION, Details, player_actions
from models import Phase, Player

admin = Mechanic.load(__name__)

LONGEST_REASON = 300
#: Annotates the `reason` parameter that every correction takes.
Reason = Annotated[str, literal("Why; everyone will see this", LONGEST_REASON)]
REASON_FIELD = Field("reason", "Why (everyone will see this)", required=True, limit=LONGEST_REASON)
Effects = Annotated[str, prose("Statements with ; between them. See /help topic:effects", MAX_EFFECTS)]


class Secret(NamedTuple):
    """A secret has a plain-text name, which everyone sees when an admin looks at it, and Markdown content."""

    name: str
    content: str


@dataclass(frozen=True)
class Secrets(Query[Secret]):
    """Yield each `Secret` that your mechanic keeps, so that an admin can read it with `/admin peek`."""


@contextmanager
def correcting(game: Game, caller: Caller, deed: str, reason: str, *, credited: bool = True) -> Iterator[None]:
    """Announce an admin's correction, and credit the changes made inside the block to that admin.

    Wrap the body of every admin action that changes the game in this. `deed` is Markdown that continues the sentence
    "Admin Ann …", such as "pauses the game". Pass `credited=False` if the block applies proposals, since their changes
    are their own.
    """
    game.say(f"🛠️ Admin **{escape(one_line(caller.name))}** {deed}. Reason: {echo(reason, LONGEST_REASON)}")
    rules = len(game.law.book())
    with lawmaking.citing(game, Citation(one_line(caller.name), reason=reason)) if credited else nullcontext():
        yield
        game.hooks.settle()
    game.hooks.report(Corrected(book_grew=len(game.law.book()) > rules))


def reason_form(title: str, action: Action, args: dict[str, str]) -> Form:
    """Return a form that asks only for a reason and then runs `action` with `args`, for an admin's button."""
    return Form(title, (REASON_FIELD,), action.name, args)


@admin.admin("admin.apply", "Change the game with the effects language")
def apply(game: Game, caller: Caller, effects: Effects, reason: Reason) -> None:
    with correcting(game, caller, "applies effects", reason), checking_formulas(game):
        game.say(code(unfenced(effects)))
        scripts.apply(game, effects)


def _all_actions(game: Game, _player: Player | None) -> Iterable[Option]:
    return [Option(name, f"{name}: {action.description}") for name, action in player_actions(game).items()]


@admin.admin("admin.act", "Take an action for a player", RUNNING)
def act(
    game: Game,
    caller: Caller,
    player: Annotated[Player, ANY_PLAYER.but("For whom")],
    action: Annotated[Action, ACTION.but("Which action", options=_all_actions)],
    reason: Reason,
    details: Details = "",
) -> Reply:
    name = next(name for name, each in player_actions(game).items() if each.name == action.name)
    if not player.human:
        raise Refusal(f"{who(player)} is a virtual player, who never acts. `/admin apply` can move their things.")
    if action.personal:
        raise Refusal("That one is the player's own business.")
    # The announcement leaves out the details, which may be a secret vote.
    with correcting(game, caller, f"acts for {who(player)}: {name}", reason):
        try:
            receipt = action.perform(game, player, read_details(action, details, game=game))
        except Refusal as refusal:
            # The refusal's buttons would act as the admin who pressed them, so list their labels instead.
            choices = listing((escape(button.label) for button in refusal.buttons), "or")
            raise Refusal(
                f"{refusal} Add it to `details`: {choices}." if isinstance(refusal, NeedsChoice) else str(refusal)
            ) from None
        with_details = f", with {echo(details, 200)}" if details else ""
        game.tell(player, f"An admin took the action “{name}” for you{with_details}.")
    # A vote's receipt would tell the admin about the player's earlier vote.
    return None if action is vote else receipt


def _read_member(_game: Game, typed: str) -> tuple[int, str]:
    """Return the user id and the name from a member option, which arrives as "id name"."""
    user_id, _, name = typed.partition(" ")
    return int(user_id), name


@admin.admin("admin.add", "Give someone a seat")
def add(
    game: Game,
    caller: Caller,
    member: Annotated[tuple[int, str], Arg("Who", _read_member, option_type="member")],
    reason: Reason,
    seat: Annotated[Player | None, ANY_PLAYER.but("To hand them a seat that exists, with its things: whose")] = None,
) -> None:
    with correcting(game, caller, "hands over a seat" if seat else "adds a player", reason):
        if seat:
            roster.hand_over(game, seat, *member)
        else:
            roster.seat(game, member[1], user_id=member[0])


@admin.admin("admin.remove", "Remove a player; their things return to the bank")
def remove(game: Game, caller: Caller, player: Annotated[Player, ANY_PLAYER.but("Who")], reason: Reason) -> None:
    if player.played_by and (rule := game.law.rule_for(game.library.scopes[player.played_by])):
        raise Refusal(f"{who(player)} plays by rule {rule.shown}. Repeal that to remove them.")
    with correcting(game, caller, f"removes {who(player)}", reason):
        roster.unseat(game, player)


@admin.admin("admin.pause", "Pause the game; every deadline stands still", RUNNING)
def pause(game: Game, caller: Caller, reason: Reason) -> None:
    with correcting(game, caller, "pauses the game", reason):
        lifecycle.pause(game)
    game.hooks.report(Paused())


@admin.admin("admin.resume", "Resume a paused game", ANY_PHASE)
def resume(game: Game, caller: Caller, reason: Reason) -> None:
    if game.phase is not Phase.PAUSED:
        raise Refusal("The game is not paused.")
    with correcting(game, caller, "resumes the game", reason):
        lifecycle.resume(game)


@admin.admin("admin.end", "End the game")
def end(game: Game, caller: Caller, reason: Reason) -> None:
    with correcting(game, caller, "ends the game", reason):
        lifecycle.end(game, "An admin ended it.")


@admin.admin("admin.reopen", "Reopen a game that has ended", ANY_PHASE, private=True)
def reopen(game: Game, caller: Caller, reason: Reason) -> str:
    if game.phase is not Phase.ENDED:
        raise Refusal("The game has not ended.")
    for channel in channels_of(game):
        check_channel_free(game, channel)
    with correcting(game, caller, "reopens the game", reason):
        lifecycle.resume(game)
        game.refresh_commands()
    return "Reopened. If a rule ended the game, mend the cause before the next ballot closes, or it will end again."


def _read_id(_game: Game, typed: str) -> int:
    return int(typed)


@admin.admin("admin.move", "Move the game, or just its proposals, to another channel")
def move(
    game: Game,
    caller: Caller,
    reason: Reason,
    channel: Annotated[int | None, Arg("The game's new channel", _read_id, option_type="channel")] = None,
    proposals: Annotated[int | None, Arg("A channel for proposals alone", _read_id, option_type="channel")] = None,
) -> str:
    if not (channel or proposals):
        raise Refusal("Name a `channel` for the game, one for its `proposals`, or both.")
    places = [f"{what} to <#{where}>" for what, where in (("the game", channel), ("proposals", proposals)) if where]
    for each in filter(None, (channel, proposals)):
        check_channel_free(game, each)
    game.record.channel_id = channel or game.record.channel_id
    wanted = proposals or game.record.proposals_channel_id
    game.record.proposals_channel_id = None if wanted == game.record.channel_id else wanted
    with correcting(game, caller, f"moves {' and '.join(places)}", reason):
        game.hooks.report(CardsOutdated())
    return f"Moved {' and '.join(places)}. Open proposals and questions are posted afresh there."


@admin.answers(AdminTodo)
def server_issues(game: Game, _query: AdminTodo) -> Iterable[Message]:
    return [Message(f"⚠️ {describe_issue(game, issue)}") for issue in current_issues(game)]


@admin.admin("admin.role", "Choose a role whose members are admins too", says="sets the admin role")
def role(
    game: Game,
    caller: Caller,
    reason: Reason,
    role: Annotated[int | None, Arg("Leave this out for none", _read_id, option_type="role")] = None,
) -> None:
    if role == game.record.guild_id:
        raise Refusal("That would make everyone in the server an admin. Choose a narrower role.")
    with correcting(game, caller, f"makes <@&{role}> the admin role" if role else "drops the admin role", reason):
        game.record.admin_role_id = role


def _secrets(game: Game) -> list[tuple[str, Secret]]:
    return [(secret.name, secret) for secret in game.hooks.ask(Secrets())]


SECRET = Arg(
    "Which secret",
    lambda game, typed: look_up(typed, _secrets(game), "secret", by_word=True),
    lambda game, _: [Option(name, name) for name, _ in _secrets(game)],
)


@admin.admin("admin.peek", "Look at a secret; everyone is told that you did", ANY_PHASE)
def peek(game: Game, caller: Caller, secret: Annotated[Secret, SECRET], reason: Reason) -> str:
    with correcting(game, caller, f"looks at the {escape(secret.name)}", reason):
        return secret.content
