"""Moves players who vote Gamble, and gives a Warp Bubble to the author of a proposal that passes."""

from collections.abc import Iterable
from dataclasses import dataclass

from bot.api import Attempt, Game, Message, count, who
from cogs.core.ballots.rules import NO, YES, CastVote, NeutralWords, ProposalClosed, Status, author_of
from cogs.nomopoly.board import moving, pawns, purse, squares
from cogs.nomopoly.board.acts import Deed
from cogs.nomopoly.board.goods import usable
from cogs.nomopoly.board.here import receipt
from cogs.nomopoly.board.moving import How
from cogs.nomopoly.board.rules import board
from models import Phase, Player
from models.nomopoly import Square

gambling, bubble = board.rules["gambling"], board.rules["warp_bubble"]
GAMBLE, _FURTHEST = "gamble", 1_000


@dataclass(frozen=True)
class Gamble(Attempt):
    """A player's Gamble vote is about to move them: forward if the proposal passed, and otherwise backward."""

    player: Player
    distance: int
    forward: bool

    def perform(self, game: Game) -> None:
        way = "forward" if self.forward else "backward"
        gambling.say(game, f"🎰 {who(self.player)}'s Gamble is worth {count(self.distance, 'square')} {way}.")
        moving.advance(
            game, pawns.of(game, self.player), self.distance, gambling, forward=self.forward, unmodified=True
        )


@gambling.answers(NeutralWords)
def offer_the_gamble(_game: Game, _query: NeutralWords) -> Iterable[str]:
    yield GAMBLE


@board.rules["null_space"].forbids(CastVote)
def no_gambling_from_the_null_space(game: Game, vote: CastVote) -> str | None:
    if vote.word == GAMBLE and pawns.whereabouts(game, vote.player) is None:
        return "Nobody in the Null Space can Gamble."
    return None


@gambling.on(ProposalClosed)
def move_the_gamblers(game: Game, closed: ProposalClosed) -> None:
    passed = closed.proposal.status == Status.PASSED
    distance = min(int(closed.tally.total(YES if passed else NO)), _FURTHEST)
    for player in closed.tally.voters(GAMBLE):
        if game.phase is Phase.ENDED:
            return
        if not distance:
            gambling.say(
                game,
                f"🎰 {who(player)}'s Gamble is worth no squares, with no vote {'in favour' if passed else 'against'}.",
            )
        elif not pawns.whereabouts(game, player):
            gambling.say(game, f"🎰 {who(player)}'s Gamble comes to nothing, in the Null Space.")
        else:
            # Each Gamble has its own step limit. If they shared one, a large ballot could never close.
            with game.hooks.counting_apart():
                game.hooks.attempt(Gamble(player, distance, passed))
                game.hooks.settle()


@bubble.on(ProposalClosed)
def reward_the_author(game: Game, closed: ProposalClosed) -> None:
    author = author_of(game, closed.proposal)
    if closed.proposal.status == Status.PASSED and pawns.find(game, author):
        purse.gain(game, author, "warp_bubble")
        bubble.say(game, f"{who(author)} gets a Warp Bubble.")


@usable(bubble, "warp_bubble", "jump to the other board", Deed.LOCAL | Deed.MOVING)
def warp(game: Game, player: Player, square: Square) -> Message:
    to, said = squares.sibling(game, square), len(game.lines)
    story = f"🫧 {who(player)} takes a Warp Bubble to {squares.name(to)}."
    moving.move(game, pawns.of(game, player), to, How.JUMP, bubble, story, chosen=True)
    return receipt(game, player, said)
