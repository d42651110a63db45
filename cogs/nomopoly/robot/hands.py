"""Lets players lay the Robot's cards and look at them, and lets admins and effects correct them."""

from collections import Counter
from collections.abc import Iterable
from fractions import Fraction
from typing import Annotated

from bot.api import (
    ANY_PHASE,
    ANY_PLAYER,
    Button,
    Caller,
    Game,
    Message,
    Option,
    Page,
    Refusal,
    Value,
    count,
    listing,
    paged,
    who,
    whole,
)
from cogs.core.admin.rules import Reason, Secret, Secrets, correcting
from cogs.nomopoly.board import pawns, squares
from cogs.nomopoly.board.acts import Deed, acting, choose, free_square, offers
from cogs.nomopoly.board.language import square_verb, whole_number
from cogs.nomopoly.board.marks import Mark, Marks
from cogs.nomopoly.board.squares import ADDRESS, Address
from cogs.nomopoly.robot.deck import (
    CARD,
    card_options,
    cards,
    discard,
    discards,
    draw,
    faces,
    give,
    hand,
    laid,
    laid_by,
    pile_size,
    title,
)
from models import Player
from models.nomopoly import LaidCard, PileCount, Square


def _lay(game: Game, square: Square, kind: str, by: Player | None = None) -> str:
    """Lay a card on the square. Return a clause about the card that it replaced, or "" if there was none."""
    old = laid(game).get(square)
    if old:
        discard(game, old)
    game.state.add(LaidCard(square_id=square.id, kind=kind))
    laid_by.set(game, square, by)
    return f", discarding {title(game, old.kind)}" if old else ""


def _in_hand(game: Game, player: Player | None) -> list[Option]:
    return card_options(game, (card.kind for card in hand(game, player))) if player else []


def _in_reach(game: Game, player: Player | None) -> list[Option]:
    square = free_square(game, player)
    return squares.as_options(squares.reach(game, square)) if square else []


@cards.action(
    "robot.place",
    "Lay a card from your hand on a square within reach",
    personal=True,
    says="lays a card",
    private=False,
)
def place(
    game: Game,
    player: Player,
    card: Annotated[str, CARD.but("Which card", options=_in_hand)],
    square: Annotated[Address | None, ADDRESS.but("On which square", options=_in_reach)] = None,
) -> None:
    own = acting(game, player, Deed.LOCAL | Deed.USING)
    held = next((each for each in hand(game, player) if each.kind == card), None)
    if held is None:
        raise Refusal(f"You have no {title(game, card)} card. `/robot hand` shows what you have.")
    if square is None:
        raise choose("On which square?", place, "square", _in_reach(game, player), card=title(game, card))
    site = square.find(game, own.board)
    if site not in squares.reach(game, own):
        raise cards.refusal(game, f"{squares.name(site)} is out of your reach.")
    game.state.remove(held)
    replaced = _lay(game, site, card, player)
    cards.say(game, f"🃏 {who(player)} lays {title(game, card)} on {squares.name(site)}{replaced}.")


def _place_buttons(game: Game, player: Player) -> list[Button]:
    return [place.button(f"Lay {name}…", card=name) for name, _ in _in_hand(game, player)]


@offers(cards)
def offer_to_lay(game: Game, player: Player, _square: Square) -> Iterable[Button]:
    return _place_buttons(game, player)


def _tally(game: Game, kinds: Iterable[str]) -> list[str]:
    return [f"{title(game, kind)}{f' ×{times}' if times > 1 else ''}" for kind, times in Counter(kinds).items()]


@cards.action("robot.hand", "See your cards, which nobody else can", phases=ANY_PHASE, weight=0.1, personal=True)
def my_hand(game: Game, player: Player) -> Message:
    held = Counter(card.kind for card in hand(game, player))
    lines = [
        f"**{title(game, kind)}**{f' ×{times}' if times > 1 else ''}: {faces(game.library)[kind].about}"
        for kind, times in held.items()
    ]
    text = "\n".join(lines) or "You have no card. Landing on red draws one."
    return Message(text, f"Your hand: {count(held.total(), 'card')}", buttons=tuple(_place_buttons(game, player)))


@cards.view("robot.deck", "See the sizes of the hands and the draw pile, and the discards")
def show_the_deck(game: Game, _caller: Caller, page: Page = 1) -> Message:
    hands = listing(f"{who(each)} {len(hand(game, each))}" for each in pawns.contestants(game))
    on_squares = ", ".join(f"{title(game, card.kind)} on {squares.name(square)}" for square, card in laid(game).items())
    pile = ", ".join(title(game, card.kind) for card in reversed(discards(game)))
    lines = [
        f"The draw pile has {count(pile_size(game), 'card')}.",
        f"Hands: {hands}.",
        f"Laid: {on_squares or 'none'}.",
        f"Discards, top first: {pile or 'none'}.",
    ]
    return paged("The Robot's cards", lines, page, show_the_deck.pager())


@cards.answers(Marks)
def show_the_laid_cards(game: Game, _query: Marks) -> Iterable[Mark]:
    for square, card in laid(game).items():
        face = faces(game.library)[card.kind]
        yield Mark(square, "card", f"The card {face.name}: {face.about}", face.letters, legend=f"Card: {face.name}")


@cards.answers(Secrets)
def hands_and_pile(game: Game, _query: Secrets) -> Iterable[Secret]:
    pile = (each.kind for each in game.state.all(PileCount) for _ in range(each.copies))
    yield Secret("draw pile", ", ".join(_tally(game, pile)) or "It is empty.")
    for player in pawns.contestants(game):
        yield Secret(
            f"hand of {player.name}",
            ", ".join(_tally(game, (card.kind for card in hand(game, player)))) or "It is empty.",
        )


@cards.admin("world.card", "Add cards to a hand or take them out, without saying which")
def correct_a_hand(
    game: Game,
    caller: Caller,
    player: Annotated[Player, ANY_PLAYER.but("Whose hand")],
    card: Annotated[str, CARD],
    change: Annotated[int, whole("How many to add; negative to take out")],
    reason: Reason,
) -> str:
    pawns.of(game, player)
    if not 0 < abs(change) <= 100:
        raise Refusal("The change is from 1 to 100 cards, either way.")
    # Taking out a card that isn't there is not refused, since a refusal would let an admin probe a hand unnoticed.
    with correcting(game, caller, f"corrects {who(player)}'s hand", reason):
        for _ in range(change):
            give(game, player, card)
        for held in [each for each in hand(game, player) if each.kind == card][: max(-change, 0)]:
            game.state.remove(held)
            game.tell(player, f"An admin took {title(game, card)} from your hand.")
    if change > 0:
        return f"You added {change} × {title(game, card)} to {who(player)}'s hand."
    return f"You took up to {-change} × {title(game, card)} from {who(player)}'s hand, as far as they had it."


@square_verb(cards, "lay {card} on {square}", "lay Warp on 7")
def decree_card(game: Game, card: Annotated[str, CARD], square: Square) -> None:
    cards.narrate(game, f"🃏 {title(game, card)} is laid on {squares.name(square)}{_lay(game, square, card)}.")


@square_verb(cards, "discard the card on {square}", "discard the card on 7")
def decree_discard(game: Game, square: Square) -> None:
    if card := laid(game).get(square):
        discard(game, card)
        cards.narrate(game, f"{title(game, card.kind)} is discarded from {squares.name(square)}.")


@cards.verb("{player} draws {number} cards|card", "Ann draws 1 card", cost=50)
def decree_draw(game: Game, player: Player, number: Fraction) -> None:
    pawns.of(game, player)
    draw(game, player, whole_number(number, 100))


@cards.values("player")
def player_values(_game: Game) -> Iterable[Value]:
    yield Value(("cards in hand",), "number", lambda game, player: Fraction(len(hand(game, player))))
