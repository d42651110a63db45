"""Runs games of Bingo, in which a player's cards list squares and landing on a square marks it."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from typing import Annotated, Any

from bot.api import (
    ANY_PLAYER,
    Arg,
    Button,
    Caller,
    Fact,
    Game,
    Message,
    Option,
    Picture,
    Refusal,
    count,
    echo,
    fold,
    listing,
    literal,
    read_moment,
    when,
    who,
)
from cogs.core.admin.rules import Reason, correcting
from cogs.core.holdings import rules as holdings
from cogs.core.holdings import things
from cogs.core.holdings.rules import Cause, LotMade, Transfer
from cogs.core.holdings.trades import Bundle, read_bundle
from cogs.core.todo.rules import Todo
from cogs.nomopoly.board import pawns, purse, squares
from cogs.nomopoly.board.acts import Deed, acting, offers
from cogs.nomopoly.board.drawing import FAINT, INK, PAPER, TRACK
from cogs.nomopoly.board.language import square_verb
from cogs.nomopoly.board.moving import Arrived, Landing
from cogs.nomopoly.board.rules import Opening, has_opened, is_open, opens, tidies
from cogs.nomopoly.board.seats import Entered
from cogs.nomopoly.pastimes import patterns
from cogs.nomopoly.pastimes.patterns import CELLS, LINE, SIDE
from cogs.nomopoly.pastimes.rules import pastimes
from models import Holding, Lot, Player, Thing
from models.nomopoly import Square

bingo = pastimes.rules["bingo"]
under_way = bingo.trait("bingo under way", "yes/no", False, of="game", lent=False)
pattern = bingo.trait("bingo pattern", "text", LINE, of="game", lent=False)
#: The prize as an admin typed it, or "" for the usual prize.
special_prize = bingo.trait("bingo prize", "text", "", of="game", lent=False)
next_game = bingo.timer("next_game", "A game of Bingo opens")
_MOST_DRAWN, _CELL = 6, 104


@dataclass(frozen=True)
class BingoWon(Fact):
    """A player has won a game of Bingo."""

    player: Player


def _card(game: Game) -> Thing:
    return things.need(game, "bingo_card")


def cards_of(game: Game, player: Player) -> list[Lot]:
    return holdings.lots(game, player, _card(game))


def _missing(game: Game, card: Lot) -> set[int]:
    marked = {place for place, code in enumerate(card.notes.get("cells", ())) if code in card.notes["marked"]}
    return patterns.missing(pattern.get(game), marked)


def _has_won(game: Game, player: Player) -> bool:
    return under_way.get(game) and any(not _missing(game, card) for card in cards_of(game, player))


def _prize(game: Game) -> Bundle | None:
    """Return the prize, or None if it is not a list of the game's things, so that an admin must grant it by hand."""
    if not special_prize.get(game):
        return {purse.money(game): game.settings.number("bingo.prize")}
    try:
        return read_bundle(game, special_prize.get(game))
    except Refusal:
        return None


def _terms(game: Game) -> str:
    prize = _prize(game)
    words = listing(things.amount_of(*each) for each in prize.items()) if prize else echo(special_prize.get(game), 200)
    return f"the prize for {patterns.in_words(pattern.get(game))} is {words}"


@opens(bingo, Opening.PASTIMES)
def open_a_game(game: Game) -> None:
    under_way.set(game, None, True)
    bingo.say(game, f"🎱 A game of Bingo opens: {_terms(game)}. Everyone has a card, which `/bingo cards` shows.")
    for player in pawns.contestants(game):
        holdings.grant(game, player, _card(game))


@next_game.fires
def open_the_next_game(game: Game, _subject: int) -> None:
    open_a_game(game)


@tidies(bingo)
def schedule_the_next_game(game: Game) -> None:
    if not under_way.get(game) and not next_game.row(game) and has_opened(game, bingo):
        next_game.start(game, None, game.settings.duration("bingo.gap"))


@bingo.on(Entered)
def deal_a_newcomer_in(game: Game, entered: Entered) -> None:
    if under_way.get(game) and not entered.returning:
        holdings.grant(game, entered.player, _card(game))


@bingo.on(LotMade)
def fill_in_a_card(game: Game, made: LotMade) -> None:
    if made.thing.key != "bingo_card" or game.state.get(Lot, made.lot.id) is None:
        return
    cells: list[str] = []
    while len(cells) < CELLS and squares.of(game):
        left = list(squares.of(game))
        cells += [
            squares.code(left.pop(game.dice.roll(len(left), "bingo") - 1))
            for _ in range(min(len(left), CELLS - len(cells)))
        ]
    made.lot.notes = {"cells": cells, "marked": []}


@bingo.forbids(Transfer)
def sell_only_during_a_game(game: Game, move: Transfer) -> str | None:
    if move.thing.key == "bingo_card" and move.cause is Cause.PURCHASE and not under_way.get(game):
        return "Bingo Cards are sold only during a game."
    return None


def _set_marks(game: Game, player: Player, square: Square, *, marked: bool) -> int:
    """Mark or unmark the square on each of the player's cards, and return how many cards changed."""
    code = squares.code(square)
    changed = [
        card
        for card in cards_of(game, player)
        if code in card.notes.get("cells", ()) and (code in card.notes["marked"]) != marked
    ]
    for card in changed:
        card.notes = card.notes | {"marked": sorted(set(card.notes["marked"]) ^ {code})}
    return len(changed)


@bingo.on(Arrived, Landing.BINGO)
def mark_the_square(game: Game, arrived: Arrived) -> None:
    if (player := arrived.lander) and (cards := _set_marks(game, player, arrived.square, marked=True)):
        bingo.narrate(game, f"🎱 {who(player)} marks {squares.name(arrived.square)} on {count(cards, 'Bingo Card')}.")
        if _has_won(game, player):
            game.tell(player, "You have the Bingo pattern. Call it with `/bingo call`, before someone else does.")


@bingo.action("bingo.call", "Call BINGO!", says="calls bingo")
def call(game: Game, player: Player) -> None:
    acting(game, player, Deed.ANYWHERE)
    if not _has_won(game, player):
        raise bingo.refusal(
            game,
            f"No card of yours has {patterns.in_words(pattern.get(game))}."
            if under_way.get(game)
            else "No game of Bingo is under way.",
        )
    bingo.say(game, f"🎱 {who(player)} calls BINGO! As announced, {_terms(game)}.")
    for row in game.state.all(Holding):
        if row.thing_id == _card(game).id:
            game.state.remove(row)
    for lot in game.state.all(Lot):
        if lot.thing_id == _card(game).id:
            game.state.remove(lot)
    prize = _prize(game)
    for thing, amount in (prize or {}).items():
        holdings.grant(game, player, thing, amount)
    if prize is None:
        game.alert(f"An admin must grant {who(player)} that prize by hand.")
    under_way.set(game, None, False)
    next_game.start(game, None, game.settings.duration("bingo.gap"))
    game.count("bingo")
    game.hooks.report(BingoWon(player))


def _draw_a_card(game: Game, picture: Picture, card: Lot, left: int, top: int) -> str:
    """Draw a Bingo Card on the picture, and return its alt text."""
    needed, cells = _missing(game, card), card.notes.get("cells", [])
    heading = f"{len(needed)} to go" if needed else "BINGO!"
    picture.text((left, top + 26), heading, 40, INK, bold=True)
    for place, code in enumerate(cells):
        x, y, marked = left + place % SIDE * _CELL, top + 56 + place // SIDE * _CELL, code in card.notes["marked"]
        picture.box(
            (x, y, x + _CELL - 6, y + _CELL - 6),
            "white",
            INK if place in needed else TRACK,
            5 if place in needed else 1.5,
            10,
        )
        if marked:
            picture.oval((x + 4, y + 4, x + _CELL - 10, y + _CELL - 10), "#0b4f9e")
        picture.text((x + _CELL / 2 - 3, y + 38), code[:-1], 42, "white" if marked else INK, anchor="mm", bold=True)
        picture.text((x + _CELL / 2 - 3, y + 73), code[-1], 27, "white" if marked else FAINT, anchor="mm")
    return heading + "".join(f", {cells[place]}" for place in sorted(needed) if cells)


@bingo.view("bingo.cards", "See your Bingo Cards")
def show_the_cards(
    game: Game,
    caller: Caller,
    player: Annotated[Player | None, ANY_PLAYER.but("Another player's, in place of yours")] = None,
) -> Message:
    player = player or game.player_of(caller)
    if not under_way.get(game):
        due = next_game.due(game)
        return Message("No game of Bingo is under way." + (f" The next opens {when(game, due)}." if due else ""))
    held = sorted(cards_of(game, player), key=lambda card: len(_missing(game, card))) if player else []
    if player is None or not held:
        return Message(f"In this game of Bingo, {_terms(game)}. There is no card to show. A Store sells them.")
    drawn, across, size = held[:_MOST_DRAWN], min(len(held), 2), SIDE * _CELL + 30
    picture = Picture("bingo.png", "", across * size + 20, -(-len(drawn) // across) * (size + 50) + 10, PAPER)
    alts = [
        _draw_a_card(game, picture, card, 26 + place % across * size, 8 + place // across * (size + 50))
        for place, card in enumerate(drawn)
    ]
    picture.alt = f"{count(len(drawn), 'Bingo Card')}. {'. '.join(alts)}.".replace("!.", "!")
    best = f" These are the {_MOST_DRAWN} nearest to winning." if held[_MOST_DRAWN:] else ""
    text = (
        f"{who(player)} has {count(len(held), 'Bingo Card')}, and {_terms(game)}.{best} Landing on a square "
        "marks it, and the heavy borders show the shortest way."
    )
    return Message(
        text, buttons=(call.button("BINGO!", "good" if _has_won(game, player) else "plain"),), picture=picture
    )


@offers(bingo)
def offer_bingo(game: Game, player: Player, _square: Square) -> Iterable[Button]:
    if _has_won(game, player):
        yield call.button("BINGO!", "good")
    elif cards_of(game, player):
        yield show_the_cards.button("My Bingo Cards")


@bingo.answers(Todo)
def remind_to_call(game: Game, query: Todo) -> Iterable[Message]:
    if _has_won(game, query.player):
        yield Message("You have the Bingo pattern.", buttons=(call.button("BINGO!", "good"),))


PATTERN = Arg(
    "line, diagonal, four corners, full house, or cells such as: A1 C3 E5",
    lambda _, typed: patterns.spell(typed),
    lambda _game, _player: [Option(each, each) for each in patterns.NAMED],
)


@bingo.admin("world.bingo", "Set Bingo's pattern and prize, or when its next game opens")
def set_the_terms(
    game: Game,
    caller: Caller,
    reason: Reason,
    shape: Annotated[str, PATTERN] = "",
    prize: Annotated[
        str, literal("Such as: $500 and 1 Ax. Other words are for you to grant. To go back: usual", 200)
    ] = "",
    opens_at: Annotated[
        datetime | None,
        Arg("Such as: now, or: in 2 days", lambda game, typed: read_moment(typed, game.clock, game.zone)),
    ] = None,
) -> None:
    if not (shape or prize or opens_at):
        raise Refusal("Give a `shape`, a `prize` or `opens_at`.")
    if opens_at and (under_way.get(game) or not is_open.get(game)):
        raise Refusal("The time can be set only between games of Bingo.")
    pattern.set(game, None, shape or pattern.get(game))
    special_prize.set(game, None, "" if fold(prize) == "usual" else prize or special_prize.get(game))
    with correcting(game, caller, f"sets the terms of Bingo: {_terms(game)}", reason):
        if prize and _prize(game) is None:
            game.say("That is no list of things in this game, so an admin must grant it by hand.")
        if opens_at:
            next_game.start(game, None, opens_at)
            game.say(f"The next game opens {when(game, opens_at)}.")


@square_verb(bingo, "mark {square} for {player}", "mark 7 for Ann")
def decree_mark(game: Game, square: Square, player: Player) -> None:
    bingo.narrate(
        game,
        f"{squares.name(square)} is marked on {count(_set_marks(game, player, square, marked=True), 'card')} "
        f"of {who(player)}'s.",
    )


@square_verb(bingo, "unmark {square} for {player}", "unmark 7 for Ann")
def decree_unmark(game: Game, square: Square, player: Player) -> None:
    bingo.narrate(
        game,
        f"{squares.name(square)} is unmarked on "
        f"{count(_set_marks(game, player, square, marked=False), 'card')} of {who(player)}'s.",
    )


@bingo.event("a player wins at bingo", BingoWon, player="player")
def _won(_game: Game, won: BingoWon) -> dict[str, Any]:
    return {"player": won.player}
