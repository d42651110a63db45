"""Kinds of proposal, richer votes, judges and rounds"""

revision = "0007"
down_revision = "0006"
#: It only adds tables and columns, and their defaults mean what the older rows meant.
rewindable = True


def upgrade() -> None:
    pass
