"""Channels, roles and teams"""

import sqlalchemy as sa
from alembic import op

revision = "0008"
down_revision = "0007"
#: It only adds tables and columns, and their defaults mean what the older rows meant.
rewindable = True


def upgrade() -> None:
    _gather_questions()
    _store_long_arguments()


def _store_long_arguments() -> None:
    op.create_table(
        "long_arguments",
        sa.Column("game_id", sa.Integer(), nullable=False),
        sa.Column("key", sa.Text(), nullable=False),
        sa.Column("arguments", sa.JSON(), nullable=False),
        sa.Column("expires_at", sa.DateTime(timezone=True), nullable=True),
        sa.ForeignKeyConstraint(["game_id"], ["games.id"], name=op.f("fk_long_arguments_game_id")),
        sa.PrimaryKeyConstraint("game_id", "key", name=op.f("pk_long_arguments")),
    )


def _gather_questions() -> None:
    op.add_column("prompts", sa.Column("gathered_with", sa.Integer(), nullable=True))
