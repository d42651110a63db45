"""Keeps the Robot's cards: the draw pile, the hands, the discards, and the cards laid on squares."""

from collections.abc import Iterable
from functools import cache
from itertools import accumulate

from bot.api import (
    SECRET,
    Arg,
    Game,
    Library,
    Option,
    SecretsDropped,
    SettingChanged,
    Strict,
    Trait,
    count,
    look_up,
    who,
)
from cogs.nomopoly.board import pawns, squares
from cogs.nomopoly.board.moving import Arrived, Landing
from cogs.nomopoly.board.rules import Opening, is_open, opens, tidies
from cogs.nomopoly.paint.rules import RED, lands_on
from cogs.nomopoly.robot.rules import robot
from models import Player
from models.nomopoly import HeldCard, LaidCard, PileCount, Square

cards = robot.rules["cards"]
#: The player who laid the card that is on a square, or last was. It is None if an effect did.
laid_by: Trait[Player | None] = cards.trait("card laid by", "player", None, of="square", lent=False)
_PURPOSE = f"{SECRET}cards"


class Face(Strict):
    """This is an entry of a mechanic's `cards` catalogue. The setting `KEY_card.copies` gives its number of cards."""

    name: str
    letters: str
    about: str


@cache
def faces(library: Library) -> dict[str, Face]:
    return dict(sorted(library.catalogue("cards", Face).items(), key=lambda pair: pair[1].name))


def title(game: Game, kind: str) -> str:
    return faces(game.library)[kind].name


def card_options(game: Game, kinds: Iterable[str]) -> list[Option]:
    return [
        Option(title(game, kind), f"{title(game, kind)}: {faces(game.library)[kind].about}")
        for kind in dict.fromkeys(kinds)
    ]


CARD = Arg(
    "A type of card",
    lambda game, typed: look_up(typed, ((face.name, key) for key, face in faces(game.library).items()), "card"),
    lambda game, _: card_options(game, faces(game.library)),
    explains=True,
)


def hand(game: Game, player: Player) -> list[HeldCard]:
    return [card for card in game.state.all(HeldCard) if card.player_id == player.id]


def laid(game: Game, board: str | None = None) -> dict[Square, LaidCard]:
    """Return the card that lies on each square of one board or both."""
    on_squares = (card for card in game.state.all(LaidCard) if card.square_id) if cards.in_force(game) else ()
    found = ((squares.by_id(game, card.square_id), card) for card in on_squares)
    return {square: card for square, card in found if square and board in (None, square.board)}


def discards(game: Game) -> list[LaidCard]:
    return [card for card in game.state.all(LaidCard) if card.square_id is None]


def pile_size(game: Game) -> int:
    return sum(each.copies for each in game.state.all(PileCount))


def _change_the_pile(game: Game, kind: str, change: int) -> None:
    row = game.state.find(PileCount, kind) or game.state.add(PileCount(kind=kind, copies=0))
    row.copies = max(row.copies + change, 0)


def discard(game: Game, card: HeldCard | LaidCard) -> None:
    game.state.remove(card)
    game.state.add(LaidCard(square_id=None, kind=card.kind))


def _take_from_the_pile(game: Game) -> str | None:
    """Remove a random card from the pile and return its kind. An empty pile is first refilled from the discards."""
    if not pile_size(game):
        for card in discards(game):
            _change_the_pile(game, card.kind, 1)
            game.state.remove(card)
    if not pile_size(game):
        return None
    pile, place = game.state.all(PileCount), game.dice.roll(pile_size(game), _PURPOSE)
    drawn = next(
        row for row, reached in zip(pile, accumulate(each.copies for each in pile), strict=True) if place <= reached
    )
    drawn.copies -= 1
    return drawn.kind


def give(game: Game, player: Player, kind: str) -> None:
    game.state.add(HeldCard(player_id=player.id, kind=kind))
    game.tell(player, f"You have a new card for the Robot, {title(game, kind)}: {faces(game.library)[kind].about}.")
    _discard_down_to_the_limit(game, player)


def _discard_down_to_the_limit(game: Game, player: Player) -> None:
    while len(held := hand(game, player)) > game.settings.whole("cards.hand"):
        lost = game.dice.pick(held, _PURPOSE)
        discard(game, lost)
        # In a preview the card stays in the hand, so naming it would reveal a secret.
        shown = "a card" if game.in_trial else title(game, lost.kind)
        cards.say(game, f"{who(player)} has too many cards, and discards {shown}.")


def draw(game: Game, player: Player, how_many: int = 1, opening: str = "") -> None:
    """Deal cards to the player and announce how many. `opening` is put before the announcement."""
    if game.in_trial:
        # A preview draws nothing, since what is drawn or discarded would reveal something about the hands.
        cards.say(game, f"{opening}{who(player)} draws up to {count(how_many, 'card')}.")
        return
    drawn = [kind for _ in range(how_many) if (kind := _take_from_the_pile(game))]
    cards.say(
        game,
        f"{opening}{who(player)} draws {count(len(drawn), 'card') if drawn else 'nothing, since no card is left'}.",
    )
    for kind in drawn:
        give(game, player, kind)


@opens(cards, Opening.ROBOT)
def make_the_deck(game: Game) -> None:
    for kind in faces(game.library):
        _change_the_pile(game, kind, game.settings.whole(f"{kind}_card.copies"))


@cards.on(SettingChanged)
def update_the_pile_when_copies_change(game: Game, changed: SettingChanged) -> None:
    kind = changed.key.removesuffix("_card.copies")
    if kind in faces(game.library) and is_open.get(game):
        _change_the_pile(
            game, kind, game.settings.whole(changed.key) - game.library.settings[changed.key].read(changed.before)
        )


@cards.on(SettingChanged)
def trim_hands_when_the_limit_changes(game: Game, changed: SettingChanged) -> None:
    for player in pawns.contestants(game) if changed.key == "cards.hand" else ():
        _discard_down_to_the_limit(game, player)


@cards.on(SecretsDropped)
def deal_afresh(game: Game, _dropped: SecretsDropped) -> None:
    if not is_open.get(game):
        return
    make_the_deck(game)
    for card in game.state.all(LaidCard):
        _change_the_pile(game, card.kind, -1)
    for held in game.state.all(HeldCard):
        held.kind = _take_from_the_pile(game) or next(iter(faces(game.library)))
    game.say("Drawn afresh: the draw pile, and the cards in each hand.")


@cards.on(Arrived, Landing.COLOUR)
def draw_on_red(game: Game, arrived: Arrived) -> None:
    if player := lands_on(game, arrived, RED):
        draw(game, player, opening="Red: ")


@tidies(robot)
def discard_what_has_no_place(game: Game) -> None:
    for card in game.state.all(LaidCard):
        if card.square_id and squares.by_id(game, card.square_id) is None:
            discard(game, card)
    for held in game.state.all(HeldCard):
        if game.state.need(Player, held.player_id).seat is None:
            discard(game, held)


@cards.invariant
def one_card_to_a_square(game: Game) -> Iterable[str]:
    if len(laid(game)) + len(discards(game)) != len(game.state.all(LaidCard)):
        yield "a square has two cards, or a card has no square"
