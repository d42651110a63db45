"""These tables hold the boards of Nomopoly and what stands on them. Small facts about these rows are traits."""

from fractions import Fraction

from sqlalchemy.orm import Mapped, mapped_column

from models.base import GameRow


class Square(GameRow, kw_only=True):
    __tablename__ = "squares"
    natural_key = ("board", "number")
    public_columns = "board number buried"

    board: Mapped[str]
    number: Mapped[int]
    #: Whether it counts as destroyed for now, while keeping its number.
    buried: Mapped[bool] = mapped_column(default=False)


class Pawn(GameRow, kw_only=True):
    """A pawn is anything that moves about the boards."""

    __tablename__ = "pawns"
    public_columns = "kind owner_id label square_id inside_id adrift board heading moves"

    kind: Mapped[str]
    #: The player or the building that it belongs to.
    owner_id: Mapped[int | None] = mapped_column(default=None)
    #: What tells it from others of its kind, such as a colour.
    label: Mapped[str] = mapped_column(default="")
    #: Its square, or None when it is in the Null Space or adrift.
    square_id: Mapped[int | None] = mapped_column(default=None)
    #: The building on that square that it is inside. A pawn inside a building is not on the square.
    inside_id: Mapped[int | None] = mapped_column(default=None)
    #: Whether it needs a square, and its mechanic has yet to say what becomes of it.
    adrift: Mapped[bool] = mapped_column(default=True)
    #: The board that it is on, or was last on.
    board: Mapped[str]
    heading: Mapped[str] = mapped_column(default="right")
    moves: Mapped[int] = mapped_column(default=0)


class Leaver(GameRow, kw_only=True):
    """This marks a former player, who gets no starting money on rejoining.

    Only a row from an earlier release has a debt or a wait. The roster now keeps those, as it does in every game.
    """

    __tablename__ = "leavers"
    natural_key = ("player_id",)
    public_columns = "player_id debt seconds_to_wait"

    player_id: Mapped[int]
    debt: Mapped[Fraction]
    seconds_to_wait: Mapped[int]


class Building(GameRow, kw_only=True):
    __tablename__ = "buildings"
    public_columns = "name kind kind_name square_id owner_id locked"

    name: Mapped[str]
    #: The key of its kind.
    kind: Mapped[str]
    #: The name of its kind, which outlasts that kind's repeal.
    kind_name: Mapped[str]
    square_id: Mapped[int]
    #: The player or gang that owns it.
    owner_id: Mapped[int]
    locked: Mapped[bool] = mapped_column(default=False)


class Tree(GameRow, kw_only=True):
    __tablename__ = "trees"
    natural_key = ("square_id",)
    public_columns = "square_id ripe_bills"

    square_id: Mapped[int]
    #: How many of its bills have stopped growing.
    ripe_bills: Mapped[int] = mapped_column(default=0)


class Bill(GameRow, kw_only=True):
    """This is a bill that is still growing on a tree."""

    __tablename__ = "bills"
    public_columns = "tree_id step"

    tree_id: Mapped[int]
    step: Mapped[int] = mapped_column(default=0)


class DuelChallenge(GameRow, kw_only=True):
    __tablename__ = "duel_challenges"
    public_columns = "challenger_id target_id kind"

    challenger_id: Mapped[int]
    target_id: Mapped[int]
    kind: Mapped[str]


class Enchantment(GameRow, kw_only=True):
    """An enchantment is a continuous spell that is running."""

    __tablename__ = "enchantments"
    public_columns = "spell caster_id square_id"

    spell: Mapped[str]
    caster_id: Mapped[int]
    #: Where its caster stood.
    square_id: Mapped[int | None]


class GoldVein(GameRow, kw_only=True):
    __tablename__ = "gold_veins"
    natural_key = ("square_id",)
    secret_rows = True
    private_to = ""

    square_id: Mapped[int]


class SecretWord(GameRow, kw_only=True):
    __tablename__ = "secret_words"
    secret_rows = True
    private_to = ""

    word: Mapped[str]
    hints: Mapped[list[str]]


class KnownHint(GameRow, kw_only=True):
    __tablename__ = "known_hints"
    natural_key = ("player_id", "number")
    public_columns = "player_id number"

    player_id: Mapped[int]
    number: Mapped[int]


class RetiredWord(GameRow, kw_only=True):
    __tablename__ = "retired_words"
    public_columns = "word"

    word: Mapped[str]


class Gang(GameRow, kw_only=True):
    """A gang keeps its money as a holding, as a player does."""

    __tablename__ = "gangs"
    natural_key = ("colour",)
    public_columns = "colour"

    colour: Mapped[str]


class Member(GameRow, kw_only=True):
    """A member is a twin in a gang. Each joining is a new row, so ids give seniority."""

    __tablename__ = "gang_members"
    natural_key = ("twin_id",)
    public_columns = "twin_id gang_id mojo"

    twin_id: Mapped[int]
    gang_id: Mapped[int]
    mojo: Mapped[int] = mapped_column(default=0)


class Threat(GameRow, kw_only=True):
    __tablename__ = "threats"
    natural_key = ("twin_id",)
    public_columns = "twin_id building_id"

    twin_id: Mapped[int]
    building_id: Mapped[int]


class Graffito(GameRow, kw_only=True):
    __tablename__ = "graffiti"
    natural_key = ("square_id",)
    public_columns = "square_id kind colour"

    square_id: Mapped[int]
    kind: Mapped[str]
    colour: Mapped[str]


class HeldCard(GameRow, kw_only=True):
    __tablename__ = "held_cards"
    public_columns = "player_id"
    secret_columns = ("kind",)

    player_id: Mapped[int]
    kind: Mapped[str] = mapped_column(default="")


class LaidCard(GameRow, kw_only=True):
    """A laid card is face up on a square, or else among the discards, where the newest is on top."""

    __tablename__ = "laid_cards"
    public_columns = "square_id kind"

    square_id: Mapped[int | None]
    kind: Mapped[str]


class PileCount(GameRow, kw_only=True):
    """This counts one kind of card in the draw pile. The pile needs no order, because each draw is at random."""

    __tablename__ = "pile_counts"
    natural_key = ("kind",)
    secret_rows = True
    private_to = ""

    kind: Mapped[str]
    copies: Mapped[int]
