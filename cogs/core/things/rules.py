"""Lists the things of each `kind` that players' rules have defined, and lets their owners trade them."""

from collections.abc import Iterable
from functools import partial
from typing import Annotated, Any

from bot.api import Arg, Caller, Game, Mechanic, Message, Option, Page, escape, paged
from bot.api.effects import PieceKind, events, interventions, standing_effects, values
from cogs.core.holdings.assets import Asset, Assets
from cogs.core.standing.inputs import parts_of
from models import Piece, Player

own_things = Mechanic.load(__name__)
KIND = Arg(
    "Which kind",
    lambda game, typed: standing_effects(game).kind(typed),
    lambda game, _: [Option(kind.name, kind.name) for kind in standing_effects(game).kinds.values()],
)


@own_things.view("things", "See the things of the kinds that players have made", shareable=True)
def things(game: Game, _caller: Caller, kind: Annotated[PieceKind | None, KIND] = None, page: Page = 1) -> Message:
    lines = []
    for each in [kind] if kind else standing_effects(game).kinds.values():
        pieces = each.all(game)
        lines.append(f"**{len(pieces)} {escape(each.name if len(pieces) == 1 else each.plurals[0])}**")
        lines += [f"{values.show(game, each.key, piece)} ({parts_of(game, piece)})" for piece in pieces]
    none = "No rule has made a `kind` of thing yet. `/roster` shows everyone's quantities and items."
    return paged(kind.plurals[0] if kind else "Things", lines or [none], page, things.pager(kind=kind and kind.name))


@own_things.answers(Assets)
def things_can_be_traded(game: Game, _query: Assets) -> Iterable[Asset]:
    def objection(kind: PieceKind, piece: Piece, giver: Player, taker: Player) -> str | None:
        if not kind.tradable:
            return f"{escape(kind.plurals[0])} can't be given or traded."
        return game.hooks.objection(events.GivePiece(piece, giver, taker))

    def hand_over(piece: Piece, giver: Player, taker: Player) -> None:
        piece.owner_id = taker.id
        game.hooks.report(events.PieceGiven(piece, giver, taker))

    kinds = standing_effects(game).kinds
    for piece in game.state.all(Piece):
        if kind := kinds.get(piece.kind):
            owner, name = game.state.get(Player, piece.owner_id or 0), values.as_text(game, kind.key, piece)
            key, owners, aliases = f"piece:{piece.id}", (owner,) if owner else (), values.names_of_piece(game, piece)
            move, why_not = partial(hand_over, piece), partial(objection, kind, piece)
            yield Asset(key, name, owners, move, why_not, tuple(aliases), partial(events.GivePiece, piece))


@interventions.forbiddable(own_things, events.GIVEN, events.GivePiece, player="player", payee="player")
@own_things.event(events.GIVEN, events.PieceGiven, player="player", payee="player")
def _piece_given(_game: Game, gift: events.GivePiece | events.PieceGiven, kind: str) -> dict[str, Any] | None:
    return {"player": gift.giver, "payee": gift.taker, kind: gift.piece} if gift.piece.kind == kind else None
