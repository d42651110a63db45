"""Carries out the statements that have a player take an action, and those that do an admin's work."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from bot.api import (
    Act,
    Action,
    Attempt,
    Fact,
    Game,
    Message,
    OutOfSteps,
    Refusal,
    channels,
    check_phase,
    echo,
    lawmaking,
    lifecycle,
    look_up,
    public_story,
    who,
    with_names,
)
from bot.api.effects import acting_rule, deeds, interventions, ordered_by, standing_effects
from cogs.core.holdings.rules import CannotAfford
from cogs.core.roster import rules as roster
from cogs.core.standing.inputs import read_details
from cogs.core.standing.own_actions import own_actions
from cogs.core.standing.rules import standing
from models import Phase, Player, Rule

#: At most this many postponed statements may set one another off in a chain.
LONGEST_CHAIN = 3


@dataclass
class _Progress:
    """All the postponed work of one action shares a budget of steps."""

    steps: int = 0
    depth: int = 0


@dataclass(frozen=True, eq=False)
class _Postponed(Fact):
    """The action is over, so the work of a statement that waited for that can be done."""

    work: Callable[[], None]
    #: This says, in Markdown, what can't be done if the work is refused.
    failure: str
    depth: int
    #: The statement added this to the game's lines. If it is gone, the statement was undone.
    marker: object
    rule: Rule | None


def _postpone(game: Game, subject: str, deed: str, work: Callable[[], None]) -> None:
    """Do `work` once the current action is over, since built-in code can't be interrupted halfway through a ballot.

    A trial only names the work, because doing it could reveal a secret, such as the votes on a proposal.
    """
    depth = game.scratch(_Progress).depth + 1
    if depth > LONGEST_CHAIN:
        raise Refusal(f"It keeps setting itself off: the limit is a chain of {LONGEST_CHAIN} built-in actions.")
    if game.in_trial:
        game.say(f"{subject} would then {deed}. That is not tried here.")
        game.count(f"not tried: {deed}")
        return
    game.count("ordered action")
    game.hooks.defer(_Postponed(work, f"{subject} can't {deed}.", depth, game.lines[-1], acting_rule(game)))


@standing.on(_Postponed)
def do_postponed_work(game: Game, postponed: _Postponed) -> None:
    if not any(line is postponed.marker for line in game.lines):
        return
    progress = game.scratch(_Progress)
    progress.depth = postponed.depth
    with game.hooks.counting_apart(progress.steps), channels.from_no_channel(game), ordered_by(game, postponed.rule):
        try:
            with game.savepoint():
                game.hooks.step(50)
                postponed.work()
        except Refusal as refusal:
            game.say(f"{postponed.failure} {refusal}")
        progress.steps = game.hooks.steps


def _perform(game: Game, action: Action, order: deeds.Ordered) -> None:
    typed = {name or next(iter(action.parameters), ""): value for name, value in order.typed.items()}
    if "" in typed:
        raise Refusal("That action takes no details.")
    is_own = action.name not in game.library.actions
    if not is_own:
        if not (order.player.seat and order.player.human):
            raise Refusal("Only a person with a seat can.")
        action.scope.require(game)
        check_phase(game, action.phases)
    said = len(game.lines)
    details = read_details(action, order.details, in_order=is_own)
    typed = {name: order.filled_in(each) for name, each in details.items()} | typed
    try:
        reply = action.perform(game, order.player, typed)
    except CannotAfford as short:
        # Someone else reads this, so it can't say "you".
        short.args = (short.for_others,)
        raise
    # Proposing replies with a draft or a menu, in place of a refusal, if it can't post at once.
    if action.reports_itself and isinstance(reply, Message) and not public_story(game.lines[said:]):
        raise Refusal(reply.refusal or "Its author would have to complete or confirm it.")


@standing.on(deeds.Ordered)
def take_the_ordered_action(game: Game, order: deeds.Ordered) -> None:
    """Take an action as if the player had taken it. In a standing rule, a refusal is announced and the rule goes on."""
    try:
        with game.savepoint(), channels.from_no_channel(game):
            deed = look_up(order.name, deeds.known(game, standing_effects(game)).items(), "action")
            if objection := deed.objection("does"):
                raise Refusal(objection)
            if deed.action:
                work = partial(_perform, game, deed.action, order)
                _postpone(game, who(order.player), f"do {echo(deed.name)}", work)
            else:
                _perform(game, look_up(deed.name, own_actions(game).items(), "running action"), order)
    except Refusal as refusal:
        if isinstance(refusal, OutOfSteps) or not (game.citation and game.citation.standing):
            raise
        game.say(f"{who(order.player)} can't do {echo(order.name)}. {refusal}")


def _is_an_admins(game: Game) -> bool:
    return game.citation is None or game.citation.is_correction


@dataclass(frozen=True)
class Pause(Attempt):
    """Effects that are not an admin's are about to pause the game."""


@dataclass(frozen=True)
class Paused(Fact):
    """An admin or some effects have paused the game."""


@interventions.forbiddable(standing, "the game is paused", Pause)
@standing.event("the game is paused", Paused)
def _pausing(_game: Game, _pause: Pause | Paused) -> dict[str, object]:
    return {}


@standing.verb("remove|expel {player} from the game", "remove Ann from the game", cost=50)
@standing.verb("{player} is removed|expelled [from the game]", "Ann is removed from the game", cost=50)
@standing.verb("unseat {player}", "unseat Ann", cost=50)
def remove_player(game: Game, player: Player) -> None:
    exempt = _is_an_admins(game)

    def remove() -> None:
        if not player.human:
            raise Refusal("A virtual player leaves only when their rule is repealed.")
        if player.seat:
            if not exempt:
                game.hooks.insist(Act("leave", roster.leave, player, {}, game.law.rule_for(roster.leave.scope)))
            roster.unseat(game, player, is_removed=True)

    _postpone(game, who(player), "be removed from the game", remove)


@standing.verb("reserve|add a seat for {name}", 'reserve a seat for "Eve"', cost=200)
def reserve_seat(game: Game, name: str) -> None:
    name = with_names(game, name)
    if not _is_an_admins(game) and (reason := game.hooks.objection(roster.Join(name, returning=False))):
        raise lawmaking.Barred(f"No seat can be reserved for {echo(name)}. {reason}")
    roster.reserve(game, name)


@standing.verb("pause the game", "pause the game")
def pause(game: Game) -> None:
    exempt = _is_an_admins(game)

    def stop_the_clock() -> None:
        if game.phase is Phase.RUNNING:
            if not exempt:
                game.hooks.insist(Pause())
            game.say("⏸️ The game is paused, until an admin uses `/admin resume`.")
            lifecycle.pause(game)
            game.hooks.report(Paused())

    _postpone(game, "The game", "pause", stop_the_clock)
