"""Postings and faults in time"""

import sqlalchemy as sa
from alembic import op

from bot.storage import postings

revision = "0010"
down_revision = "0009"
#: It only adds tables and columns, and their defaults mean what the older rows meant.
rewindable = True


def upgrade() -> None:
    _keep_retired_seeds()
    _remember_offline_servers()
    _index_changes_to_holdings()


def _keep_retired_seeds() -> None:
    op.add_column("seeds", sa.Column("retired", sa.Text(), nullable=True))


def _remember_offline_servers() -> None:
    op.create_table(
        "offline_servers",
        sa.Column("guild_id", sa.BigInteger(), autoincrement=False, nullable=False),
        sa.Column("since", sa.DateTime(timezone=True), nullable=False),
        sa.PrimaryKeyConstraint("guild_id", name=op.f("pk_offline_servers")),
    )


def _index_changes_to_holdings() -> None:
    op.create_table(
        "postings",
        *(
            sa.Column(name, sa.Integer(), nullable=False)
            for name in ("game_id", "entry", "place", "owner_id", "thing_id")
        ),
        sa.Column("change", sa.Text(), nullable=False),
        sa.Column("balance", sa.Text(), nullable=False),
        sa.Column("quiet", sa.Boolean(), nullable=False),
        sa.ForeignKeyConstraint(["game_id"], ["games.id"], name=op.f("fk_postings_game_id")),
        sa.PrimaryKeyConstraint("game_id", "entry", "place", name=op.f("pk_postings")),
        sqlite_with_rowid=False,
    )
    for column in ("thing_id", "quiet"):
        columns = ["game_id", "owner_id", column, "entry", "place"]
        op.create_index(op.f(f"ix_postings_{'_'.join(columns)}"), "postings", columns)
    connection = op.get_bind()
    for game_id in connection.scalars(sa.text("SELECT id FROM games")).all():
        postings.rebuild(connection, game_id)
