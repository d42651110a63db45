import asyncio
import gc
import logging

import discord
import pytest
from sqlalchemy import text
from sqlalchemy.exc import DBAPIError

from bot.config import Config
from bot.operating.logs import RedactingFormatter

# Made up here, so that no line of source in a traceback spells them.
TOKEN, PASSWORD, THROW = (word[::-1] for word in ("emases.nepo", "204%retnuh", "srossics"))
log = logging.getLogger("bot.test")


@pytest.fixture
def written(caplog):
    def read():
        config = Config(discord_token=TOKEN, database_url=f"postgresql://scribe:{PASSWORD}@db/games")
        lines = "\n".join(map(RedactingFormatter(config.secrets()).format, caplog.records))
        caplog.clear()
        return lines

    return read


def test_the_token_the_password_a_seed_and_a_reply_link_are_struck_out_wherever_they_appear(written):
    seed, link = "ab" * 32, "https://discord.com/api/v10/webhooks/12/" + "aW50ZXJhY3Rpb24"
    try:
        raise OSError(f"Refused {TOKEN}")
    except OSError:
        log.exception("%s, %s and %s, at %s", PASSWORD, PASSWORD.replace("%40", "@"), seed, link)
    said = written()
    assert "[hidden], [hidden] and [hidden], at https://discord.com/api/v10/webhooks/[hidden]" in said
    assert said.endswith("OSError: Refused [hidden]")


def test_an_error_keeps_its_kind_and_place_but_not_the_value_that_it_quotes(written):
    try:
        try:
            int(THROW)
        except ValueError as error:
            log.warning("Could not: %s", error)
            raise ExceptionGroup(THROW, [KeyError(THROW)]) from error
    except ExceptionGroup:
        log.exception("A timer failed")
    logging.getLogger("discord.ui.view").error("Ignoring exception for %r", discord.ui.Button(label=THROW))
    said = written()
    assert THROW not in said
    assert all(each in said for each in ("int(THROW)", "ValueError: [hidden]", "KeyError: [hidden]", "<Button>"))


async def test_a_task_that_nobody_awaited_gives_nothing_away(written):
    async def fail():
        raise KeyError(THROW)

    await asyncio.wait([asyncio.create_task(fail())])
    gc.collect(0)
    said = written()
    assert "never retrieved" in said
    assert THROW not in said


@pytest.mark.parametrize(
    "statement",
    [
        "UPDATE games SET ending = :throw, name = NULL",
        "UPDATE games SET id = CAST(CAST(:throw AS TEXT) AS INTEGER) / 0",
    ],
)
def test_a_database_that_quotes_the_row_is_not_repeated(table, written, statement):
    with pytest.raises(DBAPIError) as raised, table.store.writer.begin() as connection:
        connection.execute(text(statement), {"throw": THROW})
    log.error("A timer failed", exc_info=raised.value)
    said = written()
    assert type(raised.value).__name__ in said
    assert THROW not in said


@pytest.mark.process
def test_a_crash_of_the_real_process_is_redacted_too_and_has_its_own_exit_code(python, monkeypatch):
    monkeypatch.setenv("DISCORD_TOKEN", TOKEN)
    monkeypatch.setenv("DATABASE_URL", "sqlite:///scribe.db")
    crash = python(
        "import bot.cli, bot.hosting\n"
        "async def serve(token, *_): raise AttributeError(token)\n"
        "bot.hosting.serve = serve\n"
        "bot.cli.app(['run'])"
    )
    said = crash.stderr.read()
    assert (crash.wait(), said.splitlines()[-1]) == (70, "AttributeError: [hidden]")
