"""Databases that last for one run."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from bot.engine import database
from bot.engine.library import discover
from bot.engine.referee import Referee
from bot.engine.store import Store


@contextmanager
def scratch_url() -> Iterator[str]:
    with TemporaryDirectory(prefix="scribe-") as folder:
        yield f"sqlite:///{Path(folder) / 'scratch.db'}"


@contextmanager
def scratch_referee() -> Iterator[Referee]:
    with scratch_url() as url:
        database.migrate(url)
        store = Store(url, discover(), durable=False)
        try:
            yield Referee(store)
        finally:
            store.close()
