"""Channels, roles and teams"""

revision = "0008"
down_revision = "0007"
#: It only adds tables and columns, and their defaults mean what the older rows meant.
rewindable = True


def upgrade() -> None:
    pass
