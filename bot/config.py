"""What the host sets, in the environment or in `.env`."""

from pathlib import Path

from platformdirs import user_data_path
from pydantic import SecretStr
from pydantic_settings import BaseSettings, SettingsConfigDict


class Config(BaseSettings):
    model_config = SettingsConfigDict(
        env_file=".env", env_file_encoding="utf-8-sig", env_ignore_empty=True, extra="ignore"
    )

    discord_token: SecretStr | None = None
    database_url: SecretStr | None = None
    #: The running bot keeps each game's site here, in a folder named by the game's number.
    site_folder: Path | None = None

    def token(self) -> str:
        return self.discord_token.get_secret_value().strip() if self.discord_token else ""

    def sites(self) -> Path | None:
        return self.site_folder and self.site_folder.expanduser()

    def database(self) -> str:
        if self.database_url:
            return self.database_url.get_secret_value().strip()
        return f"sqlite:///{user_data_path('nomic-scribe', appauthor=False, ensure_exists=True) / 'scribe.db'}"
