"""The journal by action"""

from alembic import op

revision = "0011"
down_revision = "0010"
#: It only adds an index.
rewindable = True


def upgrade() -> None:
    op.create_index(op.f("ix_journal_game_id_action_number"), "journal", ["game_id", "action", "number"])
