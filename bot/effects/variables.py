"""Stores the variables that players' rules declare for the game, for each player or for each other row."""

import json
from dataclasses import dataclass
from typing import Any

from bot.effects import values
from bot.engine.game import Game
from bot.engine.traits import Owner, Type
from bot.engine.vocabulary import Value
from bot.text.names import fold
from bot.text.refusal import Refusal, check_length
from models import GameRow, Piece, Player, TraitValue
from models.standing import HiddenValue

#: The most items in a stored list, the most characters of a text that a post shows, and the most that a value keeps.
LONGEST_LIST, LONGEST_TEXT, MOST_CHARACTERS = 500, 2_000, 20_000
#: The stored name of each variable that a rule declares starts with this.
OWN = "own:"
#: Tables are declared with this in place of a type of owner. The space keeps it apart from any kind's name.
TABLE = " table"


class WithoutLeavers(list[Any]):
    """This is a stored list as effects see it. `whole` also has the players who have left, in their places."""

    def __init__(self, whole: list[Any]) -> None:
        super().__init__(each for each in whole if not isinstance(each, Player) or each.seat)
        self.whole = whole


def with_leavers(items: list[Any]) -> list[Any]:
    """Return a list that was just read from a variable, with those who are left out of it until they rejoin."""
    return items.whole if isinstance(items, WithoutLeavers) else items


@dataclass(frozen=True)
class Field:
    """A field is a variable that a rule declares. `start` is its value until it is first set."""

    name: str
    type: Type
    start: Any
    hidden: bool = False
    #: Changes to a quiet field are not announced.
    quiet: bool = False

    def read(self, game: Game, stored: list[Any] | None) -> Any:
        """Convert a stored value. One that was stored before the field changed its type reads as `start`."""
        value = values.from_json(game, stored) if stored and stored[0] == self.type else self.start
        if isinstance(value, list):
            game.hooks.step(len(value) // 10)
            lent = game.library.types.get(self.type.removeprefix(values.LIST))
            if lent and lent.in_play:
                return [each for each in value if lent.in_play(game, each)]
            return WithoutLeavers(value)
        return value

    def stored(self, value: Any) -> list[Any]:
        """Convert a value for storage, refusing one that is too large."""
        if isinstance(value, list) and len(value) > LONGEST_LIST:
            raise Refusal(f"A list can hold at most {LONGEST_LIST} things.")
        stored = values.to_json(self.type, value)
        if isinstance(value, str):
            check_length(value, MOST_CHARACTERS, "A text that is kept")
        else:
            check_length(json.dumps(stored, ensure_ascii=False), MOST_CHARACTERS, "A list")
        return stored


def _stored_key(game: Game, key: str, hidden: bool) -> str:
    return f"trial:{key}" if hidden and game.in_trial else key


def load(game: Game, key: str, owner: GameRow | None, *, hidden: bool = False) -> Any:
    """Return the JSON value saved under a key for a row, or for the game if `owner` is None. Return None if unset.

    A trial finds only the hidden values that it saved itself, because its results are shown to its caller.
    """
    model: Any = HiddenValue if hidden else TraitValue
    row = game.state.find(model, _stored_key(game, key, hidden), owner.id if owner else 0)
    return json.loads(row.value) if row else None


def save(game: Game, key: str, owner: GameRow | None, value: Any, *, hidden: bool = False) -> None:
    """Save a JSON value under a key for a row, or for the game if `owner` is None. A `hidden` one is kept secret."""
    model: Any = HiddenValue if hidden else TraitValue
    key, owner_id = _stored_key(game, key, hidden), owner.id if owner else 0
    row = game.state.find(model, key, owner_id) or game.state.add(model(name=key, owner_id=owner_id, value=""))
    row.value = json.dumps(value)


def forget_secrets(game: Game, owner: GameRow) -> None:
    """Delete every hidden value that is saved for this row."""
    for row in game.state.all(HiddenValue):
        if row.owner_id == owner.id:
            game.state.remove(row)


def forget(game: Game, name: str, of: Owner) -> bool:
    """Put a variable of this type of owner back to its starting value. Return whether anything was saved for it."""
    for row in (saved := saved_rows(game, name, of)):
        game.state.remove(row)
    return bool(saved)


def saved_rows(game: Game, name: str, of: Owner) -> list[TraitValue | HiddenValue]:
    """Return the rows, public and secret, in which a variable of this type of owner is saved."""
    saved: list[TraitValue | HiddenValue] = [*game.state.all(TraitValue), *game.state.all(HiddenValue)]
    if of == TABLE:
        prefix = cell_prefix(name)
        return [row for row in saved if row.name.startswith(prefix)]
    return [row for row in saved if row.name == _key(name) and _is_of_type(game, row.owner_id, of)]


def _is_of_type(game: Game, owner_id: int, of: Owner) -> bool:
    if of == "game":
        return not owner_id
    owner = values.from_json(game, [of, owner_id])
    return owner.kind == of if isinstance(owner, Piece) else owner is not None


def _key(name: str) -> str:
    return OWN + fold(name)


def cell_prefix(name: str) -> str:
    """Return how the stored name of each of a table's cells starts. The count of its cells is saved under this."""
    return f"{_key(name)}@"


def as_value(field: Field) -> Value:
    """Return the `Value` through which expressions read and set the field."""
    key = _key(field.name)
    return Value(
        (field.name,),
        field.type,
        lambda game, owner: field.read(game, load(game, key, owner, hidden=field.hidden)),
        lambda game, owner, value: save(game, key, owner, field.stored(value), hidden=field.hidden),
        hidden=field.hidden,
        quiet=field.quiet,
    )
