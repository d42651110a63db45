"""This table holds the cases before judges, in a game of any preset."""

from sqlalchemy.orm import Mapped, mapped_column

from models.base import GameRow


class Judgment(GameRow, kw_only=True):
    """A judgment is a dispute that is before a judge, or whose ruling can still be overruled."""

    __tablename__ = "judgments"
    natural_key = ("dispute_id",)
    public_columns = "dispute_id judge_id passed_over overrulers"

    dispute_id: Mapped[int]
    #: This is 0 if a vote or an admin decides it.
    judge_id: Mapped[int]
    #: The ids of the players who may not judge it: the mover when it was raised, and those who have judged it already.
    passed_over: Mapped[list[int]]
    overrulers: Mapped[list[int]] = mapped_column(default_factory=list)
