"""Monopoly tokens. Using one arms it for its user's next matching event."""

from collections.abc import Iterable
from dataclasses import replace
from fractions import Fraction

from bot.engine.game import Game
from bot.engine.hooks import Averted, Order
from bot.engine.refusal import Refusal
from bot.engine.text import count, everyone, who
from cogs.core.ballots.rules import BonusVotes, ProposalClosed, author_of
from cogs.nomopoly.axes.duels import Duelled, ExtraWounds
from cogs.nomopoly.axes.rules import SurrenderAxes
from cogs.nomopoly.board import pawns, purse, squares
from cogs.nomopoly.board.acts import Deed
from cogs.nomopoly.board.gambles import Gamble
from cogs.nomopoly.board.goods import usable
from cogs.nomopoly.board.moving import Arrived, Landing, Travelled
from cogs.nomopoly.board.turns import LoadedDice, Modifier, MoreDistance, Rolled, TurnEnded
from cogs.nomopoly.buildings import rules as estate
from cogs.nomopoly.buildings.works import Rent
from cogs.nomopoly.forest.rules import Mill
from cogs.nomopoly.robot.rules import robot
from models import Player
from models.nomopoly import Square


class Token:
    def __init__(self, key: str, about: str) -> None:
        self.rule, self.name = robot.rules[key], key.replace("_", " ").title()
        self._armed = self.rule.trait(f"{self.name} armed", "yes/no", False, shown=True)
        usable(self.rule, key, f"arm it: {about}", Deed.ANYWHERE)(self._arm)

    def _arm(self, game: Game, player: Player, _square: Square) -> None:
        if self.armed(game, player):
            raise Refusal(f"You already have a {self.name} armed.")
        self._armed.set(game, player, True)
        self.rule.say(game, f"{who(player)} arms the {self.name}.")

    def armed(self, game: Game, player: Player) -> bool:
        return self._armed.get(game, player)

    def spend(self, game: Game, player: Player | None) -> bool:
        if player is None or not self.armed(game, player):
            return False
        self._armed.set(game, player, False)
        game.count(f"token {self.name}")
        return True


thimble, iron = Token("thimble", "more Papers from your next Log"), Token("iron", "no rent, next time")
shoe, horse = Token("shoe", "your next lost Gamble doesn't move you"), Token("horse", "your next turn goes further")
dog, battleship = (
    Token("dog", "wound more in your next duel"),
    Token("battleship", "keep your Axes in the Wah!mbulance"),
)
car, wheelbarrow = (
    Token("car", "your next turn's dice are all highest"),
    Token("wheelbarrow", "those you pass next turn pay you"),
)
top_hat, cannon = (
    Token("top_hat", "more votes for your next proposal"),
    Token("cannon", "destroy the next building you land on"),
)


@thimble.rule.replaces(Mill)
def mill_more(game: Game, milling: Mill) -> Averted | None:
    if not thimble.spend(game, milling.player):
        return None
    more = replace(milling, papers=milling.papers * game.settings.whole("thimble.factor"))
    more.perform(game)
    return Averted(f"The Thimble makes that {count(more.papers, 'Paper')}.")


@iron.rule.replaces(Rent)
def pay_no_rent(game: Game, rent: Rent) -> Averted | None:
    return (
        Averted(f"The Iron spares {who(rent.player)} the rent of {estate.label(rent.building)}.")
        if iron.spend(game, rent.player)
        else None
    )


@shoe.rule.replaces(Gamble)
def stand_firm(game: Game, gamble: Gamble) -> Averted | None:
    return (
        Averted(f"The Shoe keeps {who(gamble.player)} from moving backward.")
        if not gamble.forward and shoe.spend(game, gamble.player)
        else None
    )


@horse.rule.answers(MoreDistance)
def gallop(game: Game, query: MoreDistance) -> Iterable[Modifier]:
    return [Modifier(game.settings.whole("horse.distance"), "the Horse")] if horse.armed(game, query.player) else []


@horse.rule.on(Rolled)
def dismount(game: Game, rolled: Rolled) -> None:
    horse.spend(game, rolled.player)


@dog.rule.answers(ExtraWounds)
def bite(game: Game, query: ExtraWounds) -> Iterable[Modifier]:
    return [Modifier(game.settings.whole("dog.wounds"), "the Dog")] if dog.armed(game, query.player) else []


@dog.rule.on(Duelled)
def call_off_the_dog(game: Game, duelled: Duelled) -> None:
    dog.spend(game, duelled.player)


@battleship.rule.replaces(SurrenderAxes)
def keep_the_axes(game: Game, surrender: SurrenderAxes) -> Averted | None:
    return (
        Averted(f"The Battleship saves {who(surrender.player)}'s Axes.")
        if battleship.spend(game, surrender.player)
        else None
    )


@car.rule.answers(LoadedDice)
def speed(game: Game, query: LoadedDice) -> Iterable[str]:
    return ["the Car"] if car.armed(game, query.player) else []


@car.rule.on(Rolled)
def park(game: Game, rolled: Rolled) -> None:
    car.spend(game, rolled.player)


@wheelbarrow.rule.on(Travelled)
def collect_from_the_passed(game: Game, travelled: Travelled) -> None:
    player, path = pawns.player_of(game, travelled.pawn), travelled.path
    if player is None or travelled.chain.turn_of is not travelled.pawn or not wheelbarrow.armed(game, player):
        return
    ends = squares.next_to(game, path[0], forward=not travelled.forward), path[-1]
    if passed := pawns.players_on(game, *(each for each in path if each not in ends)):
        for other in passed:
            purse.levy(game, other, game.settings.whole("wheelbarrow.toll"), player)
        toll = purse.price(game, "wheelbarrow.toll")
        wheelbarrow.rule.say(
            game, f"The Wheelbarrow collects {toll} from {'each of ' * bool(passed[1:])}{everyone(passed)}."
        )


@wheelbarrow.rule.on(TurnEnded)
def put_the_barrow_away(game: Game, turn: TurnEnded) -> None:
    wheelbarrow.spend(game, turn.player)


@top_hat.rule.answers(BonusVotes)
def tip_the_hat(game: Game, query: BonusVotes) -> Iterable[tuple[str, Fraction]]:
    return (
        [("the Top Hat", game.settings.number("top_hat.votes"))]
        if top_hat.armed(game, author_of(game, query.proposal))
        else []
    )


@top_hat.rule.on(ProposalClosed, Order.FIRST)
def take_off_the_hat(game: Game, closed: ProposalClosed) -> None:
    top_hat.spend(game, author_of(game, closed.proposal))


@cannon.rule.on(Arrived, Landing.CANNON)
def fire(game: Game, arrived: Arrived) -> None:
    if (standing := estate.on(game, arrived.square)) and cannon.spend(game, arrived.lander):
        hit = game.dice.pick(standing, "cannon")
        story = (
            f"💣 {pawns.name(game, arrived.pawn)}'s Cannon destroys {estate.label(hit)}, which belonged to "
            f"{estate.whose(game, hit)}."
        )
        estate.raze(game, hit, cannon.rule, story)
