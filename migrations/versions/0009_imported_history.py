"""Imported history"""

import sqlalchemy as sa
from alembic import op

revision = "0009"
down_revision = "0008"
#: It only adds tables and columns, and their defaults mean what the older rows meant.
rewindable = True


def upgrade() -> None:
    _mark_imported_history()


def _mark_imported_history() -> None:
    for table in ("proposals", "rule_versions"):
        op.add_column(table, sa.Column("imported", sa.Boolean(), nullable=False, server_default=sa.false()))
    op.add_column("rule_versions", sa.Column("text_known", sa.Boolean(), nullable=False, server_default=sa.true()))
