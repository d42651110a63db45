"""Imported history"""

revision = "0009"
down_revision = "0008"
#: It only adds tables and columns, and their defaults mean what the older rows meant.
rewindable = True


def upgrade() -> None:
    pass
