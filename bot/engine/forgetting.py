"""Makes a game forget a person, and recognises a forgotten player who rejoins, so that they get no fresh start."""

from dataclasses import dataclass
from itertools import count

from bot.engine.events import CardsOutdated
from bot.engine.game import Game
from bot.engine.hooks import Fact
from bot.engine.narration import ForgetElsewhere, Furnish
from bot.engine.players import NOBODY, is_someone
from bot.engine.server_health import IssueKind
from bot.storage.erasure import Erasure, fingerprint, games_holding
from bot.storage.stand_in import StandIn
from bot.text.names import fold
from models import Furnishing, MentionName, Player, ServerIssue

__all__ = ["ForgetElsewhere", "Forgetting", "forget", "is_known", "stand_in_for"]


@dataclass(frozen=True)
class Forgetting(Fact):
    """A player who has a seat is about to be forgotten."""

    player: Player


def is_known(game: Game, wanted: int | str) -> bool:
    """Return whether a user's id, or some text, is anywhere in the game as it was last stored."""
    return bool(games_holding(game.state.session.connection(), wanted, [game.record.id]))


def forget(game: Game, user_id: int, name: str = "") -> str:
    """Erase a person from the game when its transaction commits, and return their stand-in's name.

    Until then the rows are as they were, and whatever is said of the person is rewritten along with the rest.
    """
    player = game.state.find(Player, user_id)
    if player and player.seat:
        game.hooks.report(Forgetting(player))
        game.hooks.settle()
    taken = {fold(each.name) for each in game.state.all(Player)} | {fold(n.name) for n in game.state.all(MentionName)}
    unworn = (each for number in count(1) if fold(each := f"Anonymous{number}") not in taken)
    # Effects remember whom each name meant, so a name that the game has ever used could merge two players in them.
    called = next(each for each in unworn if not is_known(game, each))
    stand_in = StandIn(user_id, NOBODY + game.state.last_id + 1, called)
    game.state.add(MentionName(mention=f"<@{stand_in.user_id}>", name=called))
    if player:
        game.say(f"**{called}** stands in for a player who asked to be forgotten.")
    else:
        game.note(f"**{called}** stands in for someone who asked to be forgotten.")
    game.hooks.report(CardsOutdated())
    game.lines += [Furnish(part) for part in sorted({row.part for row in game.state.all(Furnishing)})]
    is_in_server = game.state.find(ServerIssue, IssueKind.REMOVED, game.record.guild_id) is None
    game.lines.append(Erasure(stand_in, name, revokes_roles=bool(player) and is_in_server))
    return called


def stand_in_for(game: Game, user_id: int) -> Player | None:
    """Return the player who stands in for this user, if the game has forgotten them and they have not come back."""
    if game.state.find(Player, user_id):
        return None
    theirs = fingerprint(game.record, user_id)
    found = (each for each in game.state.all(Player) if each.fingerprint == theirs and not is_someone(each.user_id))
    return next(found, None)
