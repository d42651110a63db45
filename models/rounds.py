"""These tables hold a game's rounds, and the words that it has given its terms."""

from datetime import datetime
from typing import Any

from sqlalchemy.orm import Mapped, mapped_column

from models.base import GameRow


class Round(GameRow, kw_only=True):
    """A round runs from one win to the next. A game whose first round has never changed has no row."""

    __tablename__ = "rounds"
    public_columns = """number name stage began_at first_id first_entry winner_ids ended_at law_mark standings
        next_name"""

    number: Mapped[int]
    name: Mapped[str] = mapped_column(default="")
    stage: Mapped[str] = mapped_column(default="playing")
    began_at: Mapped[datetime]
    #: Rows with a higher id were made in this round or a later one.
    first_id: Mapped[int] = mapped_column(default=0)
    #: The journal entry in which it began, or 0 for the first round.
    first_entry: Mapped[int] = mapped_column(default=0)
    winner_ids: Mapped[list[int]] = mapped_column(default_factory=list)
    ended_at: Mapped[datetime | None] = mapped_column(default=None)
    #: Rule versions up to this id make the book as it stood when the round ended.
    law_mark: Mapped[int | None] = mapped_column(default=None)
    #: What each player had then, as [player id, [[name, amount], …], notes].
    standings: Mapped[list[Any]] = mapped_column(default_factory=list)
    #: Once the next round has been ordered to begin, its name, which may be empty.
    next_name: Mapped[str | None] = mapped_column(default=None)


class Term(GameRow, kw_only=True):
    """A term is a word of the rulebook, such as "player", that the game has replaced with another."""

    __tablename__ = "terms"
    public_columns = "original word"

    original: Mapped[str]
    word: Mapped[str]
