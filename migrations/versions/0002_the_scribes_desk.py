"""The scribe's desk"""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"
rewindable = True


def upgrade() -> None:
    op.create_table(
        "adjustments",
        sa.Column("game_id", sa.Integer(), nullable=False),
        sa.Column("id", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("player_id", sa.Integer(), nullable=False),
        sa.Column("thing_id", sa.Integer(), nullable=False),
        sa.Column("amount", sa.Text(), nullable=False),
        sa.Column("taken_back", sa.Boolean(), nullable=False),
        sa.ForeignKeyConstraint(["game_id"], ["games.id"], name=op.f("fk_adjustments_game_id")),
        sa.PrimaryKeyConstraint("game_id", "id", name=op.f("pk_adjustments")),
    )
    op.create_table(
        "arrivals",
        sa.Column("game_id", sa.Integer(), nullable=False),
        sa.Column("since", sa.DateTime(timezone=True), nullable=False),
        sa.ForeignKeyConstraint(["game_id"], ["games.id"], name=op.f("fk_arrivals_game_id")),
        sa.PrimaryKeyConstraint("game_id", name=op.f("pk_arrivals")),
    )
    op.create_table(
        "pending_imports",
        sa.Column("game_id", sa.Integer(), nullable=False),
        sa.Column("id", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("user_id", sa.BigInteger(), nullable=False),
        sa.Column("what", sa.Text(), nullable=False),
        sa.Column("text", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(["game_id"], ["games.id"], name=op.f("fk_pending_imports_game_id")),
        sa.PrimaryKeyConstraint("game_id", "id", name=op.f("pk_pending_imports")),
    )
    op.create_table(
        "posts",
        sa.Column("game_id", sa.Integer(), nullable=False),
        sa.Column("message_id", sa.BigInteger(), autoincrement=False, nullable=False),
        sa.Column("channel_id", sa.BigInteger(), nullable=False),
        sa.Column("first_entry", sa.Integer(), nullable=False),
        sa.Column("last_entry", sa.Integer(), nullable=False),
        sa.ForeignKeyConstraint(["game_id"], ["games.id"], name=op.f("fk_posts_game_id")),
        sa.PrimaryKeyConstraint("game_id", "message_id", name=op.f("pk_posts")),
    )
    with op.batch_alter_table("posts", schema=None) as batch_op:
        batch_op.create_index(batch_op.f("ix_posts_game_id_last_entry"), ["game_id", "last_entry"], unique=False)

    op.create_table(
        "rewind_limits",
        sa.Column("game_id", sa.Integer(), nullable=False),
        sa.Column("entry", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("cause", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(["game_id"], ["games.id"], name=op.f("fk_rewind_limits_game_id")),
        sa.PrimaryKeyConstraint("game_id", "entry", "cause", name=op.f("pk_rewind_limits")),
    )
    op.create_table(
        "rewinds",
        sa.Column("game_id", sa.Integer(), nullable=False),
        sa.Column("id", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("entry", sa.Integer(), nullable=False),
        sa.Column("to", sa.Integer(), nullable=False),
        sa.ForeignKeyConstraint(["game_id"], ["games.id"], name=op.f("fk_rewinds_game_id")),
        sa.PrimaryKeyConstraint("game_id", "id", name=op.f("pk_rewinds")),
    )
    op.create_table(
        "seeds",
        sa.Column("game_id", sa.Integer(), nullable=False),
        sa.Column("id", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("first_entry", sa.Integer(), nullable=False),
        sa.Column("digest", sa.Text(), nullable=False),
        sa.Column("revealed", sa.Text(), nullable=True),
        sa.ForeignKeyConstraint(["game_id"], ["games.id"], name=op.f("fk_seeds_game_id")),
        sa.PrimaryKeyConstraint("game_id", "id", name=op.f("pk_seeds")),
    )
