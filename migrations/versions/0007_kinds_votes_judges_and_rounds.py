"""Kinds of proposal, richer votes, judges and rounds"""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0007"
down_revision = "0006"
#: It only adds tables and columns, and their defaults mean what the older rows meant.
rewindable = True


def upgrade() -> None:
    _let_quantities_round_to_the_nearest()
    _add_verdicts()
    _kinds_of_proposal()
    _richer_votes()
    _rounds()


def _kinds_of_proposal() -> None:
    texts = {
        "drafts": ("kind_name", "fields"),
        "ballots": ("kind_name",),
        "proposals": ("kind_name", "label"),
        "rule_versions": ("proposal_label",),
    }
    for table, names in texts.items():
        for name in names:
            op.add_column(table, sa.Column(name, sa.Text(), nullable=False, server_default=""))
    op.add_column("proposals", sa.Column("fields", sa.JSON(), nullable=False, server_default="{}"))
    op.add_column("proposals", sa.Column("mended", sa.JSON(), nullable=False, server_default="[]"))
    op.add_column("pending", sa.Column("proposal", sa.Integer(), nullable=True))


def _richer_votes() -> None:
    op.add_column("votes", sa.Column("clauses", sa.JSON(), nullable=False, server_default="[]"))
    for name in ("commenters", "kills", "retractors"):
        op.add_column("proposals", sa.Column(name, sa.JSON(), nullable=False, server_default="[]"))


def _rounds() -> None:
    tables: dict[str, list[sa.Column[Any]]] = {
        "rounds": [
            *(sa.Column(name, sa.Integer(), nullable=False) for name in ("number", "first_id", "first_entry")),
            *(sa.Column(name, sa.Text(), nullable=False) for name in ("name", "stage")),
            *(sa.Column(name, sa.JSON(), nullable=False) for name in ("winner_ids", "standings")),
            sa.Column("began_at", sa.DateTime(timezone=True), nullable=False),
            sa.Column("ended_at", sa.DateTime(timezone=True), nullable=True),
            sa.Column("law_mark", sa.Integer(), nullable=True),
            sa.Column("next_name", sa.Text(), nullable=True),
        ],
        "terms": [sa.Column(name, sa.Text(), nullable=False) for name in ("original", "word")],
    }
    for table, columns in tables.items():
        op.create_table(
            table,
            sa.Column("game_id", sa.Integer(), nullable=False),
            sa.Column("id", sa.Integer(), autoincrement=False, nullable=False),
            *columns,
            sa.ForeignKeyConstraint(["game_id"], ["games.id"], name=op.f(f"fk_{table}_game_id")),
            sa.PrimaryKeyConstraint("game_id", "id", name=op.f(f"pk_{table}")),
        )


def _add_verdicts() -> None:
    op.add_column("disputes", sa.Column("verdict", sa.Text(), nullable=False, server_default=""))
    op.add_column("disputes", sa.Column("judge_id", sa.Integer(), nullable=True))


def _let_quantities_round_to_the_nearest() -> None:
    op.add_column("things", sa.Column("nearest", sa.Boolean(), nullable=False, server_default=sa.false()))
