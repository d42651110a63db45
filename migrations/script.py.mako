"""${message}"""

import sqlalchemy as sa
from alembic import op

revision = ${repr(up_revision)}
down_revision = ${repr(down_revision)}
#: True if values that the journal stored earlier still mean the same, so that a rewind may cross this.
rewindable = False


def upgrade() -> None:
    ${upgrades if upgrades else "pass"}
