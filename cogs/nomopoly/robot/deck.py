"""The Robot's cards: the draw pile, the hands, the discards, and those that are laid on squares."""

from collections import Counter
from collections.abc import Iterable
from fractions import Fraction
from functools import cache
from itertools import accumulate
from typing import Annotated

from bot.engine.actions import ANY_PHASE, Arg, Caller, Option, Page, whole
from bot.engine.dice import SECRET
from bot.engine.events import SecretsDropped, SettingChanged
from bot.engine.game import Game
from bot.engine.library import Library
from bot.engine.messages import Button, Message
from bot.engine.names import look_up
from bot.engine.paging import paged
from bot.engine.players import ANY_PLAYER
from bot.engine.refusal import Refusal
from bot.engine.templates import Strict
from bot.engine.text import count, listing, who
from bot.engine.vocabulary import Value
from cogs.core.admin.rules import Reason, Secret, Secrets, correcting
from cogs.nomopoly.board import pawns, squares
from cogs.nomopoly.board.acts import Deed, acting, choose, free_square, offers
from cogs.nomopoly.board.language import square_verb, whole_number
from cogs.nomopoly.board.marks import Mark, Marks
from cogs.nomopoly.board.moving import Arrived, Landing
from cogs.nomopoly.board.rules import Opening, is_open, opens, tidies
from cogs.nomopoly.board.squares import ADDRESS, Address
from cogs.nomopoly.paint.rules import RED, lands_on
from cogs.nomopoly.robot.rules import robot
from models import Player
from models.nomopoly import HeldCard, LaidCard, PileCount, Square

cards = robot.rules["cards"]
_PURPOSE = f"{SECRET}cards"


class Face(Strict):
    """An entry of a mechanic's `cards` catalogue. The setting KEY_card.copies says how many the deck has."""

    name: str
    letters: str
    about: str


@cache
def faces(library: Library) -> dict[str, Face]:
    catalogues = (each.template.catalogue.get("cards", {}) for each in library.mechanics.values())
    found = {key: Face.model_validate(entry) for catalogue in catalogues for key, entry in catalogue.items()}
    return dict(sorted(found.items(), key=lambda pair: pair[1].name))


def title(game: Game, kind: str) -> str:
    return faces(game.library)[kind].name


def _options(game: Game, kinds: Iterable[str]) -> list[Option]:
    return [
        Option(title(game, kind), f"{title(game, kind)}: {faces(game.library)[kind].about}")
        for kind in dict.fromkeys(kinds)
    ]


CARD = Arg(
    "A type of card",
    lambda game, typed: look_up(typed, ((face.name, key) for key, face in faces(game.library).items()), "card"),
    lambda game, _: _options(game, faces(game.library)),
)


def hand(game: Game, player: Player) -> list[HeldCard]:
    return [card for card in game.state.all(HeldCard) if card.player_id == player.id]


def laid(game: Game, board: str | None = None) -> dict[Square, LaidCard]:
    on_squares = (card for card in game.state.all(LaidCard) if card.square_id) if cards.in_force(game) else ()
    found = ((squares.by_id(game, card.square_id), card) for card in on_squares)
    return {square: card for square, card in found if square and board in (None, square.board)}


def _discards(game: Game) -> list[LaidCard]:
    return [card for card in game.state.all(LaidCard) if card.square_id is None]


def _pile_size(game: Game) -> int:
    return sum(each.copies for each in game.state.all(PileCount))


def _stock(game: Game, kind: str, change: int) -> None:
    row = game.state.find(PileCount, kind) or game.state.add(PileCount(kind=kind, copies=0))
    row.copies = max(row.copies + change, 0)


def discard(game: Game, card: HeldCard | LaidCard) -> None:
    game.state.remove(card)
    game.state.add(LaidCard(square_id=None, kind=card.kind))


def _take_from_the_pile(game: Game) -> str | None:
    if not _pile_size(game):
        for card in _discards(game):
            _stock(game, card.kind, 1)
            game.state.remove(card)
    if not _pile_size(game):
        return None
    pile, place = game.state.all(PileCount), game.dice.roll(_pile_size(game), _PURPOSE)
    drawn = next(
        row for row, reached in zip(pile, accumulate(each.copies for each in pile), strict=True) if place <= reached
    )
    drawn.copies -= 1
    return drawn.kind


def give(game: Game, player: Player, kind: str) -> None:
    game.state.add(HeldCard(player_id=player.id, kind=kind))
    game.tell(player, f"You have a new card for the Robot, {title(game, kind)}: {faces(game.library)[kind].about}.")
    _trim(game, player)


def _trim(game: Game, player: Player) -> None:
    while len(held := hand(game, player)) > game.settings.whole("cards.hand"):
        lost = game.dice.pick(held, _PURPOSE)
        discard(game, lost)
        # A preview shows what happens, and this card has not really left the hand.
        shown = "a card" if game.in_trial else title(game, lost.kind)
        cards.say(game, f"{who(player)} has too many cards, and discards {shown}.")


def draw(game: Game, player: Player, how_many: int = 1, opening: str = "") -> None:
    if game.in_trial:
        # What the pile could give, or a full hand would lose, would tell a preview's reader of the hands.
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
        _stock(game, kind, game.settings.whole(f"{kind}_card.copies"))


@cards.on(SettingChanged)
def follow_the_copies(game: Game, changed: SettingChanged) -> None:
    kind = changed.key.removesuffix("_card.copies")
    if kind in faces(game.library) and is_open.get(game):
        _stock(game, kind, game.settings.whole(changed.key) - game.library.settings[changed.key].read(changed.before))


@cards.on(SettingChanged)
def follow_the_limit(game: Game, changed: SettingChanged) -> None:
    for player in pawns.contestants(game) if changed.key == "cards.hand" else ():
        _trim(game, player)


@cards.on(SecretsDropped)
def deal_afresh(game: Game, _dropped: SecretsDropped) -> None:
    if not is_open.get(game):
        return
    make_the_deck(game)
    for card in game.state.all(LaidCard):
        _stock(game, card.kind, -1)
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


def _lay(game: Game, square: Square, kind: str) -> str:
    """Returns words for what it replaced."""
    old = laid(game).get(square)
    if old:
        discard(game, old)
    game.state.add(LaidCard(square_id=square.id, kind=kind))
    return f", discarding {title(game, old.kind)}" if old else ""


def _in_hand(game: Game, player: Player | None) -> list[Option]:
    return _options(game, (card.kind for card in hand(game, player))) if player else []


def _in_reach(game: Game, player: Player | None) -> list[Option]:
    square = free_square(game, player)
    return squares.as_options(squares.reach(game, square)) if square else []


@cards.action("robot.place", "Lay a card from your hand on a square within reach", personal=True)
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
    cards.say(game, f"🃏 {who(player)} lays {title(game, card)} on {squares.name(site)}{_lay(game, site, card)}.")


def _place_buttons(game: Game, player: Player) -> list[Button]:
    return [place.button(f"Lay {name}…", card=name) for name, _ in _in_hand(game, player)]


@offers(cards)
def offer_to_lay(game: Game, player: Player, _square: Square) -> Iterable[Button]:
    return _place_buttons(game, player)


def _tally(game: Game, kinds: Iterable[str]) -> list[str]:
    return [f"{title(game, kind)}{f' ×{times}' * (times > 1)}" for kind, times in Counter(kinds).items()]


@cards.action("robot.hand", "See your cards, which nobody else can", phases=ANY_PHASE, weight=0.1, personal=True)
def my_hand(game: Game, player: Player) -> Message:
    held = Counter(card.kind for card in hand(game, player))
    lines = [
        f"**{title(game, kind)}**{f' ×{times}' * (times > 1)}: {faces(game.library)[kind].about}"
        for kind, times in held.items()
    ]
    text = "\n".join(lines) or "You have no card. Landing on red draws one."
    return Message(text, f"Your hand: {count(held.total(), 'card')}", buttons=tuple(_place_buttons(game, player)))


@cards.view("robot.deck", "See the sizes of the hands and the draw pile, and the discards")
def show_the_deck(game: Game, _caller: Caller, page: Page = 1) -> Message:
    hands = listing(f"{who(each)} {len(hand(game, each))}" for each in pawns.contestants(game))
    on_squares = ", ".join(f"{title(game, card.kind)} on {squares.name(square)}" for square, card in laid(game).items())
    discards = ", ".join(title(game, card.kind) for card in reversed(_discards(game)))
    lines = [
        f"The draw pile has {count(_pile_size(game), 'card')}.",
        f"Hands: {hands}.",
        f"Laid: {on_squares or 'none'}.",
        f"Discards, top first: {discards or 'none'}.",
    ]
    return paged("The Robot's cards", lines, page, show_the_deck.pager())


@cards.answers(Marks)
def show_the_laid(game: Game, _query: Marks) -> Iterable[Mark]:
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
    # Refusing to take out what isn't there would show the hand without anyone being told.
    with correcting(game, caller, f"corrects {who(player)}'s hand", reason):
        for _ in range(change):
            give(game, player, card)
        for held in [each for each in hand(game, player) if each.kind == card][: max(-change, 0)]:
            game.state.remove(held)
            game.tell(player, f"An admin took {title(game, card)} from your hand.")
    return "Done."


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


@cards.invariant
def one_card_to_a_square(game: Game) -> Iterable[str]:
    if len(laid(game)) + len(_discards(game)) != len(game.state.all(LaidCard)):
        yield "a square has two cards, or a card has no square"
