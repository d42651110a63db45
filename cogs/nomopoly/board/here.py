"""Shows a player their square and what they can do on it (`/here`), and shows the boards (`/board`)."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from typing import Annotated

from bot.api import (
    ANY_PHASE,
    Button,
    Caller,
    Fact,
    Game,
    Message,
    NeedsChoice,
    Openings,
    Page,
    Picture,
    Query,
    Refusal,
    choice,
    escape,
    everyone,
    flag,
    line,
    paged,
    public_story,
)
from cogs.core.holdings import things
from cogs.core.holdings.rules import held
from cogs.core.log.rules import SquarePattern
from cogs.core.roster.rules import Statuses
from cogs.core.status.rules import AboutMe, PublicPictures, Shortcuts
from cogs.core.todo.rules import notify
from cogs.nomopoly.board import drawing, goods, marks, pawns, squares
from cogs.nomopoly.board.moving import Arrived, Landing
from cogs.nomopoly.board.rules import board, is_open
from models import Phase, Player
from models.nomopoly import Square

#: An action with more buttons than this gets one button that opens a menu of them, with `_ON_A_PAGE` to a page.
_MOST_UNFOLDED, _ON_A_PAGE = 2, 20
#: The name of the walking action, whose buttons come straight after the highlighted ones.
WALK = "walk"


@dataclass(frozen=True)
class PrivateSights(Query[str]):
    """Asks for sentences about a square that only a player who is on it may read."""

    square: Square


@dataclass(frozen=True)
class Offers(Query[Button]):
    """Asks for buttons to put under the public story of a player's landing, such as one to buy the Star."""

    player: Player


def _check_open(game: Game) -> None:
    if not is_open.get(game):
        raise Refusal("The boards are set out when the game starts.")


def _describe(game: Game, square: Square, found: list[marks.Mark], viewer: Player | None = None) -> list[str]:
    others = [each for each in pawns.players_on(game, square) if each is not viewer]
    return [*([everyone(others)] if others else []), *(escape(mark.words) for mark in found)]


def _square_title(game: Game, square: Square) -> str:
    surface = marks.surface(game, square).name
    return squares.name(square) + (f", {surface}" if surface else "")


def _would_work(game: Game, player: Player, button: Button) -> bool:
    """Return whether the button's action would be allowed, by trying it, so that `/here` can't contradict the rules."""
    if button.mode == "form":
        return True
    game.hooks.steps = 0
    with suppress(Refusal), game.trial():
        with suppress(NeedsChoice):
            game.library.actions[button.action].perform(game, player, button.args)
        return True
    return False


def _buttons(game: Game, player: Player, menu: str, page: int) -> list[Button]:
    by_action: dict[str, list[Button]] = {}
    for button in game.hooks.ask(Openings(player)) if game.phase is Phase.RUNNING else ():
        by_action.setdefault(button.action, []).append(button)
    if menu in by_action:
        working = [each for each in by_action[menu] if _would_work(game, player, each)]
        start = max(page - 1, 0) * _ON_A_PAGE
        more = [here.pager(menu=menu)("More…", page=page + 1)] if working[start + _ON_A_PAGE :] else []
        return [*working[start : start + _ON_A_PAGE], *more, here.pager()("Back")]
    buttons = []
    for action, candidates in sorted(by_action.items(), key=lambda pair: (pair[1][0].tone != "good", pair[0] != WALK)):
        working = list(islice((each for each in candidates if _would_work(game, player, each)), _MOST_UNFOLDED + 1))
        folded = len(working) > _MOST_UNFOLDED
        buttons += [here.pager(menu=action)(f"{working[0].label.split()[0].rstrip(':')}…")] if folded else working
    return [
        *buttons[:23],
        look.button("Board", "open"),
        *([] if player.wants_turn_pings else [notify.button("Ping me for my turn", turns=True)]),
    ]


def _explain(game: Game, player: Player, buttons: list[Button]) -> Iterable[str]:
    """Yield a line on what each button's spell, item or building does, since one tap can lose the game."""
    for name in dict.fromkeys(each.action for each in buttons if each.mode == "run" and each.args):
        first, (arg, _) = next(iter(game.library.actions[name].parameters.items()))
        shown = {each.args.get(first) for each in buttons if each.action == name}
        if arg.explains and arg.options:
            yield from (f"- {escape(label)}" for value, label in arg.options(game, player) if value in shown)


@board.action(
    "here", "See your square, with a button for all that you can do on it", phases=ANY_PHASE, weight=0.05, personal=True
)
def here(
    game: Game,
    player: Player,
    menu: Annotated[str, line("").but("Whose buttons to show", hidden=True)] = "",
    page: Page = 1,
) -> Message:
    _check_open(game)
    square, sections = pawns.whereabouts(game, player), []
    if square:
        found = marks.by_square(game)
        sights = _describe(game, square, found.get(square, []), player) + game.hooks.ask(PrivateSights(square))
        near = {each: _describe(game, each, found.get(each, [])) for each in squares.reach(game, square)[1:]}
        sections.append([f"- {each}" for each in sights])
        sections.append([f"Within reach, {squares.name(each)}: {'; '.join(on)}." for each, on in near.items() if on])
    counts = (thing for thing in things.in_play(game) if not thing.item and goods.belongs_here(game, thing))
    amounts = [
        things.counted(each, held(game, player, each)) for each in counts if held(game, player, each) or not each.quiet
    ]
    items = [goods.contents(game, player)]
    sections.append([f"You have {', '.join(filter(None, amounts + items))}.", *game.hooks.ask(AboutMe(player))])
    buttons = _buttons(game, player, menu, page)
    explained = list(_explain(game, player, buttons))
    sections = [explained] if menu and explained else [*sections, explained]
    title = f"You are on {_square_title(game, square)}" if square else "You are in the Null Space"
    return Message(
        "\n\n".join("\n".join(lines) for lines in sections if lines),
        title,
        "open",
        tuple(buttons),
    )


def receipt(game: Game, player: Player, since: int) -> Message:
    """Finish handling the player's move, and return a private reply that says where it ended.

    Pass `since=len(game.lines)`, measured before the move. A player who ends on no square is shown the story from
    there.
    """
    game.hooks.settle()
    square = pawns.whereabouts(game, player)
    lines = (
        [f"You are on {_square_title(game, square)}.", *game.hooks.ask(PrivateSights(square))]
        if square
        else [public_story(game.lines[since:])]
    )
    return Message(" ".join(lines), buttons=(here.button("What can I do here?", "open"), look.button("Board")))


@board.on(Arrived, Landing.OFFERS)
def show_the_offers(game: Game, arrived: Arrived) -> None:
    if arrived.lander:
        game.hooks.defer(_OffersDue(arrived.lander))


@dataclass(frozen=True)
class _OffersDue(Fact):
    """A landing's buttons are ready to show. This fact is deferred so that they come at the end of the story."""

    player: Player


@board.on(_OffersDue)
def put_the_offers_under_the_story(game: Game, due: _OffersDue) -> None:
    game.offer(*game.hooks.ask(Offers(due.player)))


@board.view("board", "See a picture of your surroundings, or of the boards", shareable=True)
def look(
    game: Game,
    caller: Caller,
    only: Annotated[str, choice("One board alone", *squares.BOARDS)] = "",
    words: Annotated[bool, flag("List what is on each square, in place of the picture")] = False,
    page: Page = 1,
    both: Annotated[bool, flag("").but("Whether to show both boards to someone on a square", hidden=True)] = False,
) -> Message:
    _check_open(game)
    boards = (only,) if only else squares.BOARDS
    if words:
        found = marks.by_square(game)
        lines = [
            f"**{_square_title(game, square)}** {'; '.join(_describe(game, square, found.get(square, [])))}"
            for square in squares.every(game, only or None)
        ]
        return paged("The boards", lines or ["No squares are left."], page, look.pager(only=only or None, words=True))
    buttons = [look.button(f"Board {name} alone", only=name) for name in squares.BOARDS if name != only]
    player = game.player_of(caller)
    square = pawns.whereabouts(game, player) if player else None
    is_close_up = square is not None and not (only or both)
    buttons += [look.button("Both boards", both=True)] if only or is_close_up else []
    buttons += [look.button("In words", words=True, only=only or None), here.button("Here", "open")]
    if player and square and is_close_up:
        return Message("**Your surroundings**", buttons=tuple(buttons), picture=drawing.close_up(game, player, square))
    return Message(
        f"**{'Board ' + only if only else 'The boards'}**",
        buttons=tuple(buttons),
        picture=drawing.picture_of(game, boards),
    )


@board.answers(Shortcuts)
def shortcuts(_game: Game, _query: Shortcuts) -> Iterable[Button]:
    return here.button("Here"), look.button("Board")


@board.answers(PublicPictures)
def the_boards(game: Game, _query: PublicPictures) -> Iterable[Picture]:
    return [drawing.picture_of(game)] if is_open.get(game) else []


@board.answers(Statuses)
def where_they_are(game: Game, query: Statuses) -> Iterable[str]:
    if pawn := pawns.find(game, query.player):
        yield pawns.place_name(game, pawn).removeprefix("the ")


@board.answers(SquarePattern)
def pattern_for_a_square(_game: Game, query: SquarePattern) -> Iterable[str]:
    number, on_board = squares.read_address(query.typed)
    yield rf"#{number} \(M\)" if on_board == squares.M else rf"#{number}(?![0-9]| \(M\))"
