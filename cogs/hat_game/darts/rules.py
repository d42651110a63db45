"""Lets players shoot hats off with the Dart Gun and its one Dart, and heal after being hurt."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Annotated

from bot.api import ANY_PLAYER, Fact, Game, Mechanic, Message, Option, Refusal, Waits, listing, players, when, who
from cogs.core.ballots.rules import ProposalClosed, Status, author_of, latest_by
from cogs.core.holdings import rules as holdings
from cogs.core.holdings import things
from cogs.core.holdings.market import Use, Uses
from cogs.core.holdings.rules import Cause, Transfer
from cogs.core.todo.rules import Todo
from cogs.hat_game.contests.rules import Challenge, ChallengeTerms, Terms
from cogs.hat_game.hats.powers import Aim, ball
from cogs.hat_game.hats.rules import is_hat, knock_off, worn_by
from models import Player, Proposal

darts = Mechanic.load(__name__)
gun, healing = darts.rules["gun"], darts.rules["healing"]
gun_challenge, dart_challenge = darts.rules["gun_challenge"], darts.rules["dart_challenge"]

hurt = gun.trait("hurt", "yes/no", False, shown=True, lasting=True)
exposed = gun.timer(
    "exposed",
    "Out of the dart gun's reach",
    waits=Waits.ON_A_PERSON,
    value=("player", "hours as a target"),
    lasting=True,
)

_ONLY_THE_DEFEATED = "The Dart Gun is only for a player whose latest proposal was defeated."
_HURT = "You are hurt, so you can't buy or challenge for a hat. Eating a Bouncy Ball heals: `/eat`."


@dataclass(frozen=True)
class Shot(Fact):
    """The Dart has hit a player."""

    shooter: Player
    target: Player


@gun.event("a player is shot", Shot, player="player", shooter="player")
def _shot_variables(_game: Game, shot: Shot) -> dict[str, Player]:
    return {"player": shot.target, "shooter": shot.shooter}


def _was_defeated(game: Game, player: Player) -> bool:
    def look() -> bool:
        latest = latest_by(game, player)
        return latest is not None and latest.status in {Status.DEFEATED, Status.VETOED}

    # This takes a query, and every list of what is on sale asks.
    return game.state.memo(("was defeated", player.id), (Proposal,), look)


def _has(game: Game, player: Player, key: str) -> bool:
    return holdings.held(game, player, things.need(game, key)) > 0


def _targets(game: Game) -> list[Player]:
    dart = things.need(game, "dart")
    in_reach = (player for player in players.seated(game) if exposed.due(game, player) and worn_by(game, player))
    return [player for player in in_reach if not game.hooks.objection(Aim(dart, player))]


def _target_options(game: Game, _player: Player | None) -> Iterable[Option]:
    return players.as_options(_targets(game))


@gun.forbids(Transfer)
def limit_purchases(game: Game, move: Transfer) -> str | None:
    if move.cause is not Cause.PURCHASE or move.taker is None:
        return None
    if move.thing.key == "dart_gun" and not _was_defeated(game, move.taker):
        return _ONLY_THE_DEFEATED
    return _HURT if is_hat(move.thing) and hurt.get(game, move.taker) else None


@gun.forbids(Challenge)
def no_hat_challenge_when_hurt(game: Game, attempt: Challenge) -> str | None:
    return _HURT if is_hat(attempt.prize) and hurt.get(game, attempt.challenger) else None


@gun.on(ProposalClosed)
def expose_the_author(game: Game, closed: ProposalClosed) -> None:
    """Make the author of a passed proposal a target for the Dart Gun, for a limited time."""
    if closed.proposal.status == Status.PASSED:
        exposed.start(game, author_of(game, closed.proposal), game.settings.duration("darts.window"))


@gun.action("dart.shoot", "Shoot the hat off a player whose proposal has just passed", weight=3)
def shoot(
    game: Game, player: Player, target: Annotated[Player, ANY_PLAYER.but("At whom", options=_target_options)]
) -> None:
    if not _has(game, player, "dart_gun"):
        raise Refusal("You don't have the Dart Gun.")
    if not _has(game, player, "dart"):
        raise Refusal("You don't have the Dart. Try `/buy` or `/challenge`.")
    ballot_end = exposed.due(game, target)
    if ballot_end is None:
        window = game.settings.text("darts.window")
        raise gun.refusal(game, f"You get one shot a ballot, within {window}, at a player whose proposal passed.")
    if not worn_by(game, target):
        raise Refusal(f"{who(target)} has no hat to shoot off.")
    averted = game.hooks.insist(Aim(things.need(game, "dart"), target))
    holdings.take(game, player, things.need(game, "dart"))
    for each in players.seated(game):
        if exposed.due(game, each) == ballot_end:
            exposed.cancel(game, each)
    if not averted:
        hurt.set(game, target, True)
        game.hooks.report(Shot(player, target))
        gun.say(
            game, f"🎯 {who(player)} shoots {knock_off(game, target)} off {who(target)}, who is hurt.", ping=[target]
        )


@healing.action("eat", "Eat a Bouncy Ball, to be healed", weight=1)
def eat(game: Game, player: Player) -> None:
    if not (gun.in_force(game) and hurt.get(game, player)):
        raise healing.refusal(game, "Only a hurt player may eat a Bouncy Ball.")
    holdings.charge(game, player, ball(game), 1, "Healing")
    hurt.set(game, player, False)
    healing.say(game, f"{who(player)} eats a Bouncy Ball, and is healed.")


@gun.answers(Uses)
def using_the_gun_or_dart_shoots(_game: Game, query: Uses) -> Iterable[Use]:
    if query.thing.key in {"dart_gun", "dart"}:
        yield Use.of(shoot)


@healing.answers(Uses)
def using_a_ball_eats_it(_game: Game, query: Uses) -> Iterable[Use]:
    if query.thing.key == "bouncy_ball":
        yield Use.of(eat)


@gun_challenge.answers(ChallengeTerms)
def terms_for_the_gun(game: Game, query: ChallengeTerms) -> Iterable[Terms]:
    if query.prize.key == "dart_gun":
        yield Terms(gun_challenge, game.settings.number("darts.gun_challenge_fee"), odd_or_even=True)


@gun_challenge.forbids(Challenge)
def only_the_defeated_challenge(game: Game, attempt: Challenge) -> str | None:
    return (
        _ONLY_THE_DEFEATED if attempt.prize.key == "dart_gun" and not _was_defeated(game, attempt.challenger) else None
    )


@dart_challenge.answers(ChallengeTerms)
def terms_for_the_dart(game: Game, query: ChallengeTerms) -> Iterable[Terms]:
    if query.prize.key == "dart":
        yield Terms(dart_challenge, game.settings.number("darts.dart_challenge_fee"))


@gun.answers(Todo)
def offer_a_shot_or_a_cure(game: Game, query: Todo) -> Iterable[Message]:
    player, targets = query.player, _targets(game)[:20]
    others = [each for each in targets if each is not player]
    if others and _has(game, player, "dart_gun") and _has(game, player, "dart"):
        until = when(game, min(exposed.due(game, each) or game.clock for each in others))
        buttons = tuple(shoot.button(f"Shoot {each.name}", "bad", target=f"<@{each.user_id}>") for each in others)
        yield Message(f"Until {until} you may shoot the hat off {listing(map(who, others), 'or')}.", buttons=buttons)
    if hurt.get(game, player) and healing.in_force(game) and _has(game, player, "bouncy_ball"):
        yield Message("You are hurt.", buttons=(eat.button("Eat a Bouncy Ball", "good"),))
