"""Taking charge of the database at start-up."""

from bot.engine import database


class Custody:
    def __init__(self, url: str) -> None:
        self._url = url

    def take(self) -> None:
        database.migrate(self._url)

    def release(self) -> None:
        """Safe to call twice, or without `take`."""
