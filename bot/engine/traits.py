"""Small named facts about a player or the game. Declaring one lets `/ask` read it and `set` correct it."""

from dataclasses import dataclass
from fractions import Fraction
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from models import GameRow, Player, TraitValue

if TYPE_CHECKING:
    from bot.engine.game import Game
    from bot.engine.mechanic import Scope

T = TypeVar("T")
#: "number", "yes/no", "text", "player", one that a mechanic lends, or "list of" any of these.
Type = str
#: "game", or the type of the thing that has the value.
Owner = str


@dataclass(frozen=True, eq=False)
class Trait(Generic[T]):
    scope: "Scope"
    name: str
    type: Type
    default: T
    of: Owner = "player"
    #: A yes/no trait that the roster shows as a status.
    shown: bool = False
    #: False keeps it from the language, where setting it bare would break its mechanic.
    lent: bool = True

    def get(self, game: "Game", owner: GameRow | None = None) -> T:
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
