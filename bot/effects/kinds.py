"""Implements `kind` blocks, with which players define their own things. Each such thing is a `Piece` row."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from bot.effects import values, variables
from bot.effects.events import PieceChanged
from bot.effects.run_state import report_destruction
from bot.effects.values import LIST
from bot.effects.variables import Field
from bot.engine.game import Game
from bot.engine.vocabulary import Value
from bot.text.markdown import escape, plural_of, regular_plural_of, who
from bot.text.names import fold
from bot.text.refusal import Refusal
from models import Piece, Player

#: Players are warned well before the limit, since a `where` over all of a kind may run out of steps first.
MAX_PIECES, _NEARLY_FULL = 2_000, 1_000


@dataclass(frozen=True)
class PieceKind:
    """Players have defined a kind of thing, such as a Ship. Each thing has a number, an owner and these fields."""

    name: str
    fields: list[Field]
    #: The plural that its rule gives, if any.
    plural: str = ""
    tradable: bool = True
    #: Its things are shown and typed by their public text field called `name`. The first release's never are.
    is_named: bool = False

    @property
    def plurals(self) -> tuple[str, ...]:
        """Return each plural that effects may use, with the one to show first."""
        return tuple(dict.fromkeys(filter(None, (self.plural, plural_of(self.name), regular_plural_of(self.name)))))

    @property
    def key(self) -> str:
        """Return the folded name, which is stored on each piece and is also the name of the kind's type."""
        return fold(self.name)

    def all(self, game: Game) -> list[Piece]:
        """Return every piece of this kind."""
        return [piece for piece in game.state.all(Piece) if piece.kind == self.key]

    def values(self) -> dict[str, list[Value]]:
        """Return the values that the kind adds to the language, by the type that they belong to."""
        names, many = self.plurals, LIST + self.key
        own = [
            Value(("owner",), "player", lambda game, piece: game.state.get(Player, piece.owner_id or 0), _set_owner),
            Value(("number",), "number", lambda _, piece: Fraction(piece.number)),
        ]
        return {
            "game": [Value(names, many, lambda game, _: self.all(game))],
            "player": [
                Value(names, many, lambda game, me: [each for each in self.all(game) if each.owner_id == me.id])
            ],
            self.key: [*own, *map(_field_value, self.fields)],
        }


def _set_owner(game: Game, piece: Piece, owner: Player | None) -> None:
    piece.owner_id = values.present(game, owner).id if owner else None


def _field_value(field: Field) -> Value:
    def assign(_game: Game, piece: Piece, value: Any) -> None:
        piece.fields = piece.fields | {fold(field.name): field.stored(value)}

    if field.hidden:
        return variables.as_value(field)
    return Value(
        (field.name,),
        field.type,
        lambda game, piece: field.read(game, piece.fields.get(fold(field.name))),
        assign,
        quiet=field.quiet,
    )


def create(game: Game, kind: PieceKind, owner: Player | None) -> Piece:
    """Make and announce a piece. Its number has never been used for this kind."""
    held, plural = len(kind.all(game)), escape(kind.plurals[0])
    if held >= MAX_PIECES:
        raise Refusal(
            f"There can be at most {MAX_PIECES:,} {plural}. A rule can `destroy` those that are done with, "
            f"or test `count({plural})` before it makes one."
        )
    made = variables.as_value(Field(f"made:{kind.key}", "number", Fraction(0)))
    number = made.get(game, None) + 1
    assert made.set is not None
    made.set(game, None, number)
    piece = game.state.add(Piece(kind=kind.key, number=int(number), owner_id=owner.id if owner else None))
    game.say(f"{values.show(game, kind.key, piece)} is made{f' for {who(owner)}' if owner else ''}.")
    if held + 1 == _NEARLY_FULL:
        game.say(
            f"⚠️ There are now {_NEARLY_FULL:,} {plural}. There can be {MAX_PIECES:,}, but a rule that searches them "
            "all may run out of steps before then. A table, such as `the game has terrain(x, y)`, needs no search."
        )
    game.hooks.report(PieceChanged(piece, made=True))
    return piece


def start_afresh(game: Game, known_before: set[tuple[str, str]], known_now: set[tuple[str, str]]) -> None:
    """Delete the values and things that a repealed rule left under names that have just been declared again.

    Each set holds the type of owner and the folded name of every value that rules declare.
    """
    for of, name in sorted(known_now - known_before):
        variables.forget(game, name, of)
        for piece in [each for each in game.state.all(Piece) if each.kind == of]:
            # Every kind has an owner, so a new `owner` means a new kind.
            if name == "owner":
                variables.forget_secrets(game, piece)
                game.state.remove(piece)
            elif name in piece.fields:
                piece.fields = {key: value for key, value in piece.fields.items() if key != name}


def destroy(game: Game, piece: Piece) -> None:
    game.say(f"{values.show(game, piece.kind, piece)} is destroyed.")
    game.state.remove(piece)
    report_destruction(game, piece, PieceChanged(piece, made=False))
    variables.forget_secrets(game, piece)
