"""Channels, roles and teams"""

import sqlalchemy as sa
from alembic import op

revision = "0008"
down_revision = "0007"
#: It only adds tables and columns, and their defaults mean what the older rows meant.
rewindable = True


def upgrade() -> None:
    _let_people_be_forgotten()
    _add_furnishings_and_teams()
    _gather_questions()
    _remember_reactions()
    _remember_visits()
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


def _remember_reactions() -> None:
    op.create_table(
        "seen_reactions",
        sa.Column("game_id", sa.Integer(), nullable=False),
        sa.Column("message_id", sa.BigInteger(), autoincrement=False, nullable=False),
        *(sa.Column(name, sa.JSON(), nullable=False) for name in ("reactions", "own", "votes", "told")),
        *(sa.Column(name, sa.Integer(), nullable=False) for name in ("revision", "notices")),
        sa.ForeignKeyConstraint(["game_id"], ["games.id"], name=op.f("fk_seen_reactions_game_id")),
        sa.PrimaryKeyConstraint("game_id", "message_id", name=op.f("pk_seen_reactions")),
    )


def _remember_visits() -> None:
    op.create_table(
        "visits",
        sa.Column("game_id", sa.Integer(), nullable=False),
        sa.Column("player_id", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("entry", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("last_id", sa.Integer(), nullable=False),
        sa.Column("open_ids", sa.JSON(), nullable=False),
        sa.Column("holdings", sa.JSON(), nullable=True),
        sa.Column("inactive", sa.Boolean(), nullable=False),
        sa.ForeignKeyConstraint(["game_id"], ["games.id"], name=op.f("fk_visits_game_id")),
        sa.PrimaryKeyConstraint("game_id", "player_id", "entry", name=op.f("pk_visits")),
    )


def _let_people_be_forgotten() -> None:
    op.add_column("players", sa.Column("fingerprint", sa.Text(), nullable=False, server_default=""))
    op.create_table(
        "departures",
        sa.Column("guild_id", sa.BigInteger(), autoincrement=False, nullable=False),
        sa.Column("since", sa.DateTime(timezone=True), nullable=False),
        sa.Column("checked_at", sa.DateTime(timezone=True), nullable=False),
        sa.PrimaryKeyConstraint("guild_id", name=op.f("pk_departures")),
    )


def _gather_questions() -> None:
    op.add_column("prompts", sa.Column("gathered_with", sa.Integer(), nullable=True))


def _add_furnishings_and_teams() -> None:
    tables: dict[str, dict[str, sa.types.TypeEngine]] = {  # type: ignore[type-arg]
        "part_choices": {"part": sa.Text(), "on": sa.Boolean()},
        "furnishings": {
            "part": sa.Text(),
            "key": sa.Text(),
            "kind": sa.Text(),
            "name": sa.Text(),
            "discord_id": sa.BigInteger(),
            "given": sa.Boolean(),
            "asked_after": sa.BigInteger(),
            "holders": sa.JSON(),
            "unsure": sa.JSON(),
        },
        "teams": {"key": sa.Text(), "name": sa.Text(), "member_ids": sa.JSON()},
    }
    for table, columns in tables.items():
        op.create_table(
            table,
            sa.Column("game_id", sa.Integer(), nullable=False),
            sa.Column("id", sa.Integer(), autoincrement=False, nullable=False),
            *(sa.Column(name, kind, nullable=name == "discord_id") for name, kind in columns.items()),
            sa.ForeignKeyConstraint(["game_id"], ["games.id"], name=op.f(f"fk_{table}_game_id")),
            sa.PrimaryKeyConstraint("game_id", "id", name=op.f(f"pk_{table}")),
        )
    op.add_column("cards", sa.Column("forum_id", sa.BigInteger(), nullable=True))
    op.add_column("cards", sa.Column("result", sa.Text(), nullable=False, server_default=""))
    op.add_column("cards", sa.Column("closed", sa.Boolean(), nullable=False, server_default=sa.false()))
