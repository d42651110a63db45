"""Stores small named values about a player or the game. Declaring one lets `/ask` read it and `set` correct it."""

from dataclasses import dataclass
from fractions import Fraction
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from models import GameRow, Player, TraitValue

if TYPE_CHECKING:
    from bot.engine.game import Game
    from bot.engine.scope import Scope

T = TypeVar("T")
#: The name of a type: "number", "yes/no", "text", "player", one from `Scope.lend_type`, or "list of" any of these.
Type = str
#: What a value belongs to: "game", or the name of a type such as "player".
Owner = str


@dataclass(frozen=True, eq=False)
class Trait(Generic[T]):
    """A trait is a small stored value that each owner has. Declare one with `Scope.trait`. Traits are public."""

    scope: "Scope"
    name: str
    type: Type
    default: T
    of: Owner = "player"
    #: Whether the roster shows this yes/no trait as a status of the player.
    shown: bool = False
    #: Whether the effects language can read and set it. Pass False if setting it directly would break its mechanic.
    lent: bool = True
    #: Whether a player who leaves keeps it for their return. Set this if losing it could do them good.
    lasting: bool = False

    def get(self, game: "Game", owner: GameRow | None = None) -> T:
        """Return the owner's value, or the default if none is set. Leave the owner out for a trait of the game."""
        row = game.state.find(TraitValue, self.name, owner.id if owner else 0)
        if row is None:
            return self.default
        value: Any = row.value
        match self.type:
            case "number":
                value = Fraction(value)
            case "yes/no":
                value = value == "True"
            case "player":
                value = game.state.get(Player, int(value))
        return value  # type: ignore[no-any-return]

    def set(self, game: "Game", owner: GameRow | None, value: T) -> None:
        """Store the owner's value. The owner is None for a trait of the game."""
        owner_id = owner.id if owner else 0
        row = game.state.find(TraitValue, self.name, owner_id)
        stored = str(value.id if isinstance(value, GameRow) else value)
        if value == self.default:
            if row:
                game.state.remove(row)
        elif row:
            row.value = stored
        else:
            game.state.add(TraitValue(name=self.name, owner_id=owner_id, value=stored))
