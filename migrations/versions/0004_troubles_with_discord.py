"""Troubles with Discord"""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"
rewindable = True


def upgrade() -> None:
    op.create_table(
        "troubles",
        sa.Column("game_id", sa.Integer(), nullable=False),
        sa.Column("id", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("about", sa.BigInteger(), nullable=False),
        sa.Column("details", sa.JSON(), nullable=False),
        sa.Column("since", sa.DateTime(timezone=True), nullable=False),
        sa.Column("notice", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(["game_id"], ["games.id"], name=op.f("fk_troubles_game_id")),
        sa.PrimaryKeyConstraint("game_id", "id", name=op.f("pk_troubles")),
    )
    with op.batch_alter_table("cards", schema=None) as batch_op:
        batch_op.add_column(sa.Column("unsent", sa.Integer(), nullable=False, server_default="0"))
