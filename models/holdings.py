"""These tables hold the kinds of thing in a game, and who has how much of each."""

from fractions import Fraction
from typing import Any

from sqlalchemy import false
from sqlalchemy.orm import Mapped, mapped_column

from models.base import GameRow


class Thing(GameRow, kw_only=True):
    """A thing is either a quantity, which everyone has some number of, or an item, which is a possession."""

    __tablename__ = "things"
    natural_key = ("key",)
    public_columns = """key name plural item scope rule_id unique tradeable start floor currency price resale written
        aliases quiet exact distinct ceiling whole nearest rolled_start prices"""

    key: Mapped[str]
    name: Mapped[str]
    plural: Mapped[str]
    item: Mapped[bool]
    #: It is in play while the built-in rule or mechanic `scope` is, or the players' rule `rule_id`. With neither, it
    #: always is.
    scope: Mapped[str | None] = mapped_column(default=None)
    rule_id: Mapped[int | None] = mapped_column(default=None)
    unique: Mapped[bool] = mapped_column(default=False)
    tradeable: Mapped[bool] = mapped_column(default=True)
    start: Mapped[Fraction] = mapped_column(default=Fraction(0))
    floor: Mapped[Fraction | None] = mapped_column(default=None)
    ceiling: Mapped[Fraction | None] = mapped_column(default=None)
    #: Whether amounts of this quantity are whole numbers.
    whole: Mapped[bool] = mapped_column(default=False, server_default=false())
    #: Whether a whole quantity is rounded to the nearest, and not down.
    nearest: Mapped[bool] = mapped_column(default=False, server_default=false())
    #: An expression with dice, which is worked out for each player in place of `start`.
    rolled_start: Mapped[str | None] = mapped_column(default=None)
    #: The prices that `price` and `resale` can't hold, under those two names. Each is a list of alternatives, and an
    #: alternative maps the keys of things to amounts.
    prices: Mapped[dict[str, Any]] = mapped_column(default_factory=dict, server_default="{}")
    #: The key of the thing that it is bought and sold for.
    currency: Mapped[str | None] = mapped_column(default=None)
    #: The price and the resale price are each a number, or the key of the setting that holds one.
    price: Mapped[str | None] = mapped_column(default=None)
    resale: Mapped[str | None] = mapped_column(default=None)
    #: How an amount is written, with {} for its figure, if not by the thing's name.
    written: Mapped[str | None] = mapped_column(default=None)
    aliases: Mapped[list[str]] = mapped_column(default_factory=list)
    #: Whether lists leave this quantity out while it is 0.
    quiet: Mapped[bool] = mapped_column(default=False)
    #: Whether its own mechanic says how it is rounded, if at all.
    exact: Mapped[bool] = mapped_column(default=False)
    #: Whether each unit has a `Lot`.
    distinct: Mapped[bool] = mapped_column(default=False)


class Holding(GameRow, kw_only=True):
    """A holding is how much of a thing one owner has. There is no row when the amount is 0."""

    __tablename__ = "holdings"
    natural_key = ("owner_id", "thing_id")
    public_columns = "owner_id thing_id amount"

    owner_id: Mapped[int]
    thing_id: Mapped[int]
    amount: Mapped[Fraction]


class Lot(GameRow, kw_only=True):
    """A lot is one unit of a holding whose units differ, with whatever its mechanic notes about it."""

    __tablename__ = "lots"
    public_columns = "owner_id thing_id notes"

    owner_id: Mapped[int]
    thing_id: Mapped[int]
    notes: Mapped[dict[str, Any]] = mapped_column(default_factory=dict)


class Trade(GameRow, kw_only=True):
    """A trade is an offer that awaits its answer. Each side maps the key of a thing or an asset to an amount."""

    __tablename__ = "trades"
    public_columns = "offerer_id partner_id gives gets"

    offerer_id: Mapped[int]
    partner_id: Mapped[int]
    gives: Mapped[dict[str, str]]
    gets: Mapped[dict[str, str]]
