"""The Classic game's own structures."""

from sqlalchemy.orm import Mapped, mapped_column

from models.base import GameRow


class Judgment(GameRow, kw_only=True):
    """A dispute that is before a judge, or whose ruling can still be overruled."""

    __tablename__ = "judgments"
    natural_key = ("dispute_id",)

    dispute_id: Mapped[int]
    judge_id: Mapped[int]
    #: The mover when it was raised, and those who have judged it already.
    passed_over: Mapped[list[int]]
    overrulers: Mapped[list[int]] = mapped_column(default_factory=list)
