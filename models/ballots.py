"""These tables hold proposals, from draft to result."""

from datetime import datetime
from typing import Any

from sqlalchemy import ForeignKey, Index
from sqlalchemy.orm import Mapped, mapped_column

from models.base import Base, GameRow


class Draft(GameRow, kw_only=True):
    """A draft keeps what an author typed until it becomes a proposal."""

    __tablename__ = "drafts"
    secret_rows = True
    private_to = "author_id"

    author_id: Mapped[int]
    kind: Mapped[str] = mapped_column(default="")
    rule: Mapped[str] = mapped_column(default="")
    title: Mapped[str] = mapped_column(default="")
    text: Mapped[str] = mapped_column(default="")
    effects: Mapped[str] = mapped_column(default="")
    #: A find-and-replace that has yet to be made in `text`.
    find: Mapped[str] = mapped_column(default="")
    replace: Mapped[str] = mapped_column(default="")
    #: The version of the rule that the author was looking at.
    base_version_id: Mapped[int | None] = mapped_column(default=None)
    #: The number of the proposal that it revises.
    revises: Mapped[int | None] = mapped_column(default=None)
    #: If the draft is being built from menus, the name of its builder.
    builder: Mapped[str] = mapped_column(default="")
    #: The answers given to the builder so far, in order.
    answers: Mapped[list[str]] = mapped_column(default_factory=list)
    #: The changes that its text was last read as, which are what its author was shown.
    changes: Mapped[list[Any]] = mapped_column(default_factory=list)
    #: Each passage of its text that could not be placed, as [passage, reason].
    unplaced: Mapped[list[Any]] = mapped_column(default_factory=list)
    #: The effects that the plain orders in its text were read as.
    orders: Mapped[str] = mapped_column(default="")
    #: The id of the rule that each number or tag in its text and effects meant when it was read.
    cited: Mapped[dict[str, int]] = mapped_column(default_factory=dict)
    #: The name of its `StoredPicture`, if it has one.
    picture: Mapped[str] = mapped_column(default="")
    #: The kind of proposal that it is, if that is one which the game's rules define.
    kind_name: Mapped[str] = mapped_column(default="")
    #: Its fields as they were typed, such as "index=2".
    fields: Mapped[str] = mapped_column(default="")


class Ballot(GameRow, kw_only=True):
    """A ballot is a week's proposals, or a single rolling one, whose voting ends together. Its deadlines are timers."""

    __tablename__ = "ballots"
    public_columns = "weekly collecting proposal_ids interrupted kind_name"

    weekly: Mapped[bool]
    #: Whether it still takes new proposals, as a weekly ballot does until its deadline.
    collecting: Mapped[bool]
    proposal_ids: Mapped[list[int]] = mapped_column(default_factory=list)
    #: Whether a pause or an outage fell in its week.
    interrupted: Mapped[bool] = mapped_column(default=False)
    #: The kind of proposal whose procedure it follows. It is empty for the game's own weekly ballot.
    kind_name: Mapped[str] = mapped_column(default="")


class Proposal(GameRow, kw_only=True):
    """A proposal is a change that players vote on. It is in play while it is open, and is history afterwards."""

    __tablename__ = "proposals"
    __table_args__ = (
        Index(None, "game_id", "status"),
        Index(None, "game_id", "number"),
    )
    natural_key = ("number",)
    live_when = ("status", "open")
    public_columns = """imported
        number author_id ballot_id kind rule_id base_version_id title text wording effects names gist
        revision secret posted_at status decided_at counted tally result law_mark trouble applied requires held_open
        decree decreed_by comments changes unplaced orders difference notes cited law_seen changes_settings markdown
        kind_name label fields mended footprint picture commenters kills retractors"""

    #: Options and buttons name it by this. It is negative if its kind has its own count, so use `name` in all text.
    number: Mapped[int]
    author_id: Mapped[int]
    ballot_id: Mapped[int]
    #: The kind of proposal that it is, if that is one which the game's rules define.
    kind_name: Mapped[str] = mapped_column(default="")
    #: If its kind has a word before its numbers, what it is called, such as "CFJ 3".
    label: Mapped[str] = mapped_column(default="")
    #: The value of each of its fields as [type, value], by name.
    fields: Mapped[dict[str, Any]] = mapped_column(default_factory=dict)
    #: Each typo that was mended since it was last revised, as [the words found, what replaced them].
    mended: Mapped[list[Any]] = mapped_column(default_factory=list)
    #: Its changes to the book, in order, if it was read as a list of them. Otherwise `kind`, `rule_id`, `title` and
    #: `text` describe its one change.
    changes: Mapped[list[Any]] = mapped_column(default_factory=list)
    #: Each instruction in its text that is left for an admin, as [passage, reason].
    unplaced: Mapped[list[Any]] = mapped_column(default_factory=list)
    #: The lines at the start of `effects` that the plain orders in its text were read as.
    orders: Mapped[str] = mapped_column(default="")
    #: What its `changes` and effects would have done to the book when it was posted, as Markdown.
    difference: Mapped[str] = mapped_column(default="")
    #: What voters should know of its consequences, a sentence each.
    notes: Mapped[list[str]] = mapped_column(default_factory=list)
    #: The id of the rule that each number or tag in it meant when it was posted.
    cited: Mapped[dict[str, int]] = mapped_column(default_factory=dict)
    #: Rule versions up to this id make the book that its effects were written against.
    law_seen: Mapped[int | None] = mapped_column(default=None)
    #: Whether a figure that it rewrites changes the setting too.
    changes_settings: Mapped[bool] = mapped_column(default=False)
    #: Whether its text is Markdown. Otherwise every character is shown as it is.
    markdown: Mapped[bool] = mapped_column(default=False)
    #: The name of its `StoredPicture`, if it has one.
    picture: Mapped[str] = mapped_column(default="")
    kind: Mapped[str]
    rule_id: Mapped[int | None] = mapped_column(default=None)
    base_version_id: Mapped[int | None] = mapped_column(default=None)
    title: Mapped[str] = mapped_column(default="")
    text: Mapped[str] = mapped_column(default="")
    #: This is not used. Earlier releases stored an amendment's text here, with its placeholders.
    wording: Mapped[str] = mapped_column(default="")
    effects: Mapped[str] = mapped_column(default="")
    #: Whom each name in `effects` meant when proposed, so that a change of nickname can't redirect them.
    names: Mapped[dict[str, int]] = mapped_column(default_factory=dict)
    #: Its effects in plain words.
    gist: Mapped[str] = mapped_column(default="")
    revision: Mapped[int] = mapped_column(default=0)
    #: Whether its votes are secret. This is fixed on posting, so that a change of rules can't expose them.
    secret: Mapped[bool]
    posted_at: Mapped[datetime]
    status: Mapped[str] = mapped_column(default="open")
    decided_at: Mapped[datetime | None] = mapped_column(default=None)
    #: Once voting has ended, each vote as [player id, word, weight], and then the `vote` block that it used, if any.
    counted: Mapped[list[Any] | None] = mapped_column(default=None)
    tally: Mapped[str] = mapped_column(default="")
    result: Mapped[str] = mapped_column(default="")
    #: Rule versions up to this id make the book as it stood once this was decided.
    law_mark: Mapped[int | None] = mapped_column(default=None)
    #: What an admin must look at, if it passed and could not be applied cleanly.
    trouble: Mapped[str | None] = mapped_column(default=None)
    applied: Mapped[bool] = mapped_column(default=False)
    #: What applying it changed, as a list of marks. It is None if an earlier release applied it, or nothing has.
    footprint: Mapped[list[Any] | None] = mapped_column(default=None)
    #: Whether each proposal that it depends on must pass or fail, by that proposal's number.
    requires: Mapped[dict[str, Any]] = mapped_column(default_factory=dict)
    #: Why it is still open, if its time is up.
    held_open: Mapped[str | None] = mapped_column(default=None)
    #: What effects have ordered for it, which is done once their action is over.
    decree: Mapped[str | None] = mapped_column(default=None)
    #: Whose effects gave that order.
    decreed_by: Mapped[str] = mapped_column(default="")
    #: Once voting has ended, what the voters said with the votes that counted.
    comments: Mapped[list[str]] = mapped_column(default_factory=list)
    #: Whether it was made before the game moved into the bot, and came in with the game's history.
    imported: Mapped[bool] = mapped_column(default=False)

    @property
    def decided_elsewhere(self) -> bool:
        """Return whether it had been decided when it was imported, so that the bot never counted or applied it."""
        return self.imported and not self.ballot_id

    #: The id of each comment's author. It is empty if an earlier release stored the comments.
    commenters: Mapped[list[int]] = mapped_column(default_factory=list)
    #: Each vote that killed it, as [player id, the rule's number as shown]. They are as secret as its votes.
    kills: Mapped[list[Any]] = mapped_column(default_factory=list)
    #: The ids of those who have taken a vote back, so that their next vote is not heard as their first.
    retractors: Mapped[list[int]] = mapped_column(default_factory=list)

    @property
    def shown(self) -> str:
        """Return the number that people see, such as "12" or "CFJ 3"."""
        return self.label or str(self.number)

    @property
    def name(self) -> str:
        """Return what it is called in a sentence, such as "proposal 12" or "CFJ 3". It needs no escaping."""
        return self.label or f"proposal {self.number}"

    @property
    def capital_name(self) -> str:
        """Return its name as it starts a sentence."""
        return self.label or f"Proposal {self.number}"

    @property
    def typed(self) -> str:
        """Return what to type for it in a command. A negative number is reached by typing its label and picking it."""
        return self.label if self.number < 0 else str(self.number)

    @property
    def serial(self) -> int:
        """Return its number among those that it is numbered with, such as 3 for CFJ 3."""
        return int(self.shown.split()[-1])


class Overruling(GameRow, kw_only=True):
    """An overruling is an admin's ruling that a proposal fails although it had passed."""

    __tablename__ = "overrulings"
    public_columns = "proposal_id outcome footprint left"

    proposal_id: Mapped[int]
    #: What has become of the proposal's changes.
    outcome: Mapped[str]
    #: What reversing the proposal changed, as a list of marks.
    footprint: Mapped[list[Any]] = mapped_column(default_factory=list)
    #: What the reversal could not put back, as a line of Markdown each.
    left: Mapped[list[str]] = mapped_column(default_factory=list)


class StoredPicture(Base, kw_only=True):
    """This is a picture that a player attached. It is no game row, so the journal and rewinds leave it alone."""

    __tablename__ = "pictures"
    public_columns = "name stored_at published data"

    game_id: Mapped[int] = mapped_column(ForeignKey("games.id"), primary_key=True)
    #: The name of its file, which is made from its content.
    name: Mapped[str] = mapped_column(primary_key=True)
    stored_at: Mapped[datetime]
    #: Whether it has ever been posted. A public export has only the pictures that its proposals show.
    published: Mapped[bool]
    data: Mapped[bytes]


class Vote(GameRow, kw_only=True):
    """A vote is one player's word on one proposal. A changed vote is a new row, so ids give the order of voting."""

    __tablename__ = "votes"
    __table_args__ = (Index(None, "game_id", "open"),)
    natural_key = ("proposal_id", "player_id")
    live_when = ("open", True)
    public_columns = "proposal_id player_id word comment open clauses"

    proposal_id: Mapped[int]
    player_id: Mapped[int]
    #: "yes", "no", "abstain" or any other word, whatever the game calls the first three.
    word: Mapped[str]
    comment: Mapped[str | None] = mapped_column(default=None)
    #: If `word` is an option that a rule defines, what the voter chose: a list of the fields of `Clause`.
    clauses: Mapped[list[Any]] = mapped_column(default_factory=list)
    open: Mapped[bool] = mapped_column(default=True)
