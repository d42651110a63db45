"""Reads the host's settings from the environment or from `.env`."""

import re
from datetime import timedelta
from pathlib import Path
from typing import TYPE_CHECKING, Any
from urllib.parse import unquote

from platformdirs import user_data_path
from pydantic import SecretStr
from pydantic_settings import BaseSettings, SettingsConfigDict

if TYPE_CHECKING:
    from bot.service.shards import Shard

#: Each shard of each count has a heartbeat, whose id must fit the database's integers.
MOST_SHARDS = 10_000


class BadSetting(Exception):
    """A setting is missing or invalid. The message is one line that tells the host what to do."""


class Config(BaseSettings):
    model_config = SettingsConfigDict(
        env_file=".env", env_file_encoding="utf-8-sig", env_ignore_empty=True, extra="ignore"
    )

    discord_token: SecretStr | None = None
    database_url: SecretStr | None = None
    #: The running bot keeps each game's site here, in a folder named by the game's number.
    site_folder: Path | None = None
    backup_folder: Path | None = None
    # These are read as text, so that a mistake in them stops only the commands that use them.
    shard_id: str = ""
    shard_count: str = ""
    keep_departed_days: str = ""

    def __init__(self, **values: Any) -> None:
        try:
            super().__init__(**values)
        except OSError as error:
            raise BadSetting(
                f"Can't read {Path('.env').absolute()} ({error.strerror}). Let this user read it."
            ) from None
        except UnicodeError:
            raise BadSetting(f"{Path('.env').absolute()} is not in UTF-8. Save it again in that encoding.") from None

    def token(self) -> str:
        return self.discord_token.get_secret_value().strip() if self.discord_token else ""

    def checked_token(self) -> str:
        if not self.token():
            raise BadSetting(
                "DISCORD_TOKEN is not set. Put your bot's token in .env (the README tells how), or try `scribe demo`."
            )
        if not re.fullmatch(r"[\w.-]+", self.token(), re.ASCII):
            raise BadSetting(
                "DISCORD_TOKEN has a space or another stray character in it. "
                "Copy the token alone from your app's Bot page."
            )
        return self.token()

    def secrets(self) -> list[str]:
        """Return what the log must hide: the token, and the database's password both as written and URL-decoded."""
        url = self.database_url.get_secret_value() if self.database_url else ""
        passwords = re.findall(r"://[^:/]*:(.+)@", url) + re.findall(r"[?&]\w*password=([^&]+)", url)
        return [each for each in (self.token(), *passwords, *map(unquote, passwords)) if each]

    def shard(self) -> "Shard":
        """Return this process's shard, or raise `BadSetting`."""
        from bot.service.shards import Shard
        from bot.storage.database import file_of

        number, count = self.shard_id.strip(), self.shard_count.strip()
        if not re.fullmatch(r"[0-9]{0,9}", count) or not 1 <= int(count or 1) <= MOST_SHARDS:
            raise BadSetting(f"SHARD_COUNT must be a whole number from 1 to {MOST_SHARDS}, not {count!r}.")
        last = int(count or 1) - 1
        if last and not number:
            raise BadSetting(f"SHARD_COUNT is {count}, so give each process its own SHARD_ID, from 0 to {last}.")
        if not re.fullmatch(r"[0-9]{0,9}", number) or int(number or 0) > last:
            allowed = f"from 0 to {last}, as SHARD_COUNT is {count}" if last else "0 unless SHARD_COUNT is above 1"
            raise BadSetting(f"SHARD_ID must be {allowed}. It is {number!r}.")
        if last and file_of(self.database()):
            raise BadSetting("Shards need PostgreSQL: a SQLite file serves one process. Set DATABASE_URL to one.")
        return Shard(int(number or 0), last + 1)

    def retention(self) -> timedelta | None:
        """Return how long to keep the games of a server that the bot has left, or None for ever."""
        days = self.keep_departed_days.strip()
        if days and not (re.fullmatch(r"[0-9]{1,5}", days) and int(days)):
            raise BadSetting(
                f"KEEP_DEPARTED_DAYS must be a whole number of days from 1 to 99999, not {days!r}. "
                "Leave it unset to delete nothing."
            )
        return timedelta(days=int(days)) if days else None

    def backups(self, database_file: Path | None) -> Path:
        """Return the folder for backups."""
        if self.backup_folder:
            return self.backup_folder.expanduser()
        return (database_file.parent if database_file else _data_folder()) / "backups"

    def sites(self) -> Path | None:
        """Return the folder for the games' sites, if one is set."""
        return self.site_folder and self.site_folder.expanduser()

    def database(self) -> str:
        """Return the database URL. The default is a SQLite file in the user's data folder."""
        if self.database_url:
            return self.database_url.get_secret_value().strip()
        return f"sqlite:///{_data_folder() / 'scribe.db'}"


def _data_folder() -> Path:
    return user_data_path("nomic-scribe", appauthor=False, ensure_exists=True)
