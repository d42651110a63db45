"""These tables hold a game's rules, their history, and its settings."""

from datetime import datetime
from fractions import Fraction
from typing import TYPE_CHECKING, Any

from sqlalchemy import Index
from sqlalchemy.orm import Mapped, mapped_column

from models.base import GameRow


class Switch(GameRow, kw_only=True):
    """A switch says whether a mechanic is on. A mechanic that the game has never had has no row."""

    __tablename__ = "switches"
    natural_key = ("mechanic",)
    public_columns = "mechanic on"

    mechanic: Mapped[str]
    on: Mapped[bool]


class Setting(GameRow, kw_only=True):
    """A setting row holds the value that a game has given one of its settings, as text."""

    __tablename__ = "settings"
    natural_key = ("key",)
    public_columns = "key value"

    key: Mapped[str]
    value: Mapped[str]


class Numbered:
    """A rule and each of its versions have a number and a place among their siblings."""

    if TYPE_CHECKING:
        number: Mapped[int]
        label: Mapped[str]
        parent_id: Mapped[int | None]
        position: Mapped[Fraction | None]

    @property
    def shown(self) -> str:
        """Return the number that people see, such as "101", "2.1" or "10a". Use this in all text."""
        return self.label or str(self.number)

    @property
    def order(self) -> Fraction | int:
        """Return the key by which siblings are sorted."""
        return self.number if self.position is None else self.position


class Rule(Numbered, GameRow, kw_only=True):
    """This is a rule as it stands today. Its wording is in its latest version."""

    __tablename__ = "rules"
    natural_key = ("number",)
    public_columns = """number label parent_id position title tag fields key version_id repealed immutable scripted
        suspended out_of_step agreed agreed_settings overrides yields_to"""

    #: Its number, if that is a whole one. Otherwise this is its id negated, and `label` has the number.
    number: Mapped[int]
    label: Mapped[str] = mapped_column(default="")
    #: The rule that it is a subrule of.
    parent_id: Mapped[int | None] = mapped_column(default=None)
    #: Its place among its siblings. A fraction lets a rule go between two others. With none, it goes by its number.
    position: Mapped[Fraction | None] = mapped_column(default=None)
    title: Mapped[str]
    #: A short name, which people write after a percent sign.
    tag: Mapped[str] = mapped_column(default="")
    #: The values of the fields that the game gives its rules, such as power.
    fields: Mapped[dict[str, str]] = mapped_column(default_factory=dict)
    #: The key of the scope that enforces it, or None for a rule that players wrote.
    key: Mapped[str | None] = mapped_column(default=None)
    version_id: Mapped[int] = mapped_column(default=0)
    repealed: Mapped[bool] = mapped_column(default=False)
    immutable: Mapped[bool] = mapped_column(default=False)
    #: Whether its latest version has standing effects.
    scripted: Mapped[bool] = mapped_column(default=False)
    #: Why those effects have been stopped, if they have.
    suspended: Mapped[str | None] = mapped_column(default=None)
    #: Whether it was marked out of step by a release that kept no `agreed` wording, or by a mechanic.
    out_of_step: Mapped[bool] = mapped_column(default=False)
    #: The last wording that was known to say what the bot does, if the rule has been reworded since.
    agreed: Mapped[str | None] = mapped_column(default=None)
    #: What each setting that its wording does not show was, when that wording was last known to be true.
    agreed_settings: Mapped[dict[str, str]] = mapped_column(default_factory=dict)
    #: The ids of the rules that it claims to override.
    overrides: Mapped[list[int]] = mapped_column(default_factory=list)
    #: The ids of the rules that it claims to yield to.
    yields_to: Mapped[list[int]] = mapped_column(default_factory=list)


class RuleVersion(Numbered, GameRow, kw_only=True):
    """A version is a rule as it stood after one change. Versions are added by `lawmaking.record`."""

    __tablename__ = "rule_versions"
    __table_args__ = (Index(None, "game_id", "rule_id"),)
    history_only = True
    public_columns = """rule_id event stands number title wording figures effects names at turn proposal mover tally
        reason label parent_id position outline tag fields markdown imported text_known proposal_label"""

    rule_id: Mapped[int]
    event: Mapped[str]
    #: Whether the rule was in force after this change: neither repealed nor switched off.
    stands: Mapped[bool]
    number: Mapped[int]
    label: Mapped[str] = mapped_column(default="")
    parent_id: Mapped[int | None] = mapped_column(default=None)
    position: Mapped[Fraction | None] = mapped_column(default=None)
    #: Whether the book was an outline. A rule gets no version when it is renumbered by the moves of others.
    outline: Mapped[bool] = mapped_column(default=False)
    title: Mapped[str]
    tag: Mapped[str] = mapped_column(default="")
    fields: Mapped[dict[str, str]] = mapped_column(default_factory=dict)
    #: Whether its text is Markdown. Otherwise every character is shown as it is.
    markdown: Mapped[bool] = mapped_column(default=False)
    #: The rule's text, with a `{setting.key}` placeholder for each entry of `figures`.
    wording: Mapped[str]
    figures: Mapped[dict[str, str]]
    #: Its standing effects.
    effects: Mapped[str]
    #: The id of the player whom each name in `effects` meant when they were written.
    names: Mapped[dict[str, int]]
    at: Mapped[datetime]
    turn: Mapped[int]
    proposal: Mapped[int | None]
    mover: Mapped[str]
    tally: Mapped[str]
    reason: Mapped[str]
    #: Whether it dates from before the game moved into the bot, and came in with the game's history.
    imported: Mapped[bool] = mapped_column(default=False)
    #: This is false if an imported record has only the fact of the change. `wording` then says so.
    text_known: Mapped[bool] = mapped_column(default=True)
    #: What its proposal is called, if that is numbered apart, such as "CFJ 3".
    proposal_label: Mapped[str] = mapped_column(default="")

    @property
    def proposal_name(self) -> str:
        return self.proposal_label or f"proposal {self.proposal}"


class Dispute(GameRow, kw_only=True):
    """A dispute is a player's question about the rules, with its ruling once it has one."""

    __tablename__ = "disputes"
    public_columns = "number raiser_id question rule_ids raised_at ruling ruled_by ruled_at superseded verdict judge_id"

    number: Mapped[int]
    raiser_id: Mapped[int]
    question: Mapped[str]
    rule_ids: Mapped[list[int]]
    raised_at: Mapped[datetime]
    ruling: Mapped[str | None] = mapped_column(default=None)
    ruled_by: Mapped[str] = mapped_column(default="")
    ruled_at: Mapped[datetime | None] = mapped_column(default=None)
    #: Earlier rulings, each as [judge, text].
    superseded: Mapped[list[Any]] = mapped_column(default_factory=list)
    #: The ruling's verdict, in a game that names verdicts.
    verdict: Mapped[str] = mapped_column(default="")
    #: The player who gave the ruling as its judge, if one did.
    judge_id: Mapped[int | None] = mapped_column(default=None)
