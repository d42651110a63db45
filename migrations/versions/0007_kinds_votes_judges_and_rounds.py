"""Kinds of proposal, richer votes, judges and rounds"""

import sqlalchemy as sa
from alembic import op

revision = "0007"
down_revision = "0006"
#: It only adds tables and columns, and their defaults mean what the older rows meant.
rewindable = True


def upgrade() -> None:
    _richer_votes()


def _richer_votes() -> None:
    op.add_column("votes", sa.Column("clauses", sa.JSON(), nullable=False, server_default="[]"))
    for name in ("commenters", "kills", "retractors"):
        op.add_column("proposals", sa.Column(name, sa.JSON(), nullable=False, server_default="[]"))
