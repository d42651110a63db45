"""Offices, periods, secrets and voting procedure"""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.create_table(
        "hidden_values",
        sa.Column("game_id", sa.Integer(), nullable=False),
        sa.Column("id", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("owner_id", sa.Integer(), nullable=False),
        sa.Column("value", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(["game_id"], ["games.id"], name=op.f("fk_hidden_values_game_id")),
        sa.PrimaryKeyConstraint("game_id", "id", name=op.f("pk_hidden_values")),
    )
    op.create_table(
        "offices",
        sa.Column("game_id", sa.Integer(), nullable=False),
        sa.Column("id", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("key", sa.Text(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("holder_id", sa.Integer(), nullable=True),
        sa.Column("since", sa.DateTime(timezone=True), nullable=True),
        sa.Column("candidate_ids", sa.JSON(), nullable=False),
        sa.ForeignKeyConstraint(["game_id"], ["games.id"], name=op.f("fk_offices_game_id")),
        sa.PrimaryKeyConstraint("game_id", "id", name=op.f("pk_offices")),
    )
    op.create_table(
        "periods",
        sa.Column("game_id", sa.Integer(), nullable=False),
        sa.Column("id", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("key", sa.Text(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("number", sa.Integer(), nullable=False),
        sa.Column("running", sa.Boolean(), nullable=False),
        sa.Column("began_at", sa.DateTime(timezone=True), nullable=True),
        sa.Column("schedule", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(["game_id"], ["games.id"], name=op.f("fk_periods_game_id")),
        sa.PrimaryKeyConstraint("game_id", "id", name=op.f("pk_periods")),
    )
    with op.batch_alter_table("drafts", schema=None) as batch_op:
        batch_op.add_column(sa.Column("builder", sa.Text(), nullable=False, server_default=""))
        batch_op.add_column(sa.Column("answers", sa.JSON(), nullable=False, server_default="[]"))

    with op.batch_alter_table("pending", schema=None) as batch_op:
        batch_op.add_column(sa.Column("sealed", sa.Boolean(), nullable=False, server_default=sa.false()))

    with op.batch_alter_table("proposals", schema=None) as batch_op:
        batch_op.add_column(sa.Column("requires", sa.JSON(), nullable=False, server_default="{}"))
        batch_op.add_column(sa.Column("held_open", sa.Text(), nullable=True))
        batch_op.add_column(sa.Column("decree", sa.Text(), nullable=True))
        batch_op.add_column(sa.Column("decreed_by", sa.Text(), nullable=False, server_default=""))
        batch_op.add_column(sa.Column("comments", sa.JSON(), nullable=False, server_default="[]"))

    with op.batch_alter_table("votes", schema=None) as batch_op:
        batch_op.add_column(sa.Column("comment", sa.Text(), nullable=True))
