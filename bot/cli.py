"""Defines the `scribe` command. Each subcommand imports what it needs, so that none depends on another's extras."""

import asyncio
import json
import sys
import webbrowser
from contextlib import suppress
from importlib import metadata
from importlib.util import find_spec
from pathlib import Path
from typing import Annotated
from urllib.parse import urlparse
from urllib.request import url2pathname

import typer

from bot.archive import amend_cli, forget_cli
from bot.archive import cli as archive
from bot.config import Config
from bot.operating import cli as operating
from bot.operating.cli import stop

# Locals stay out of tracebacks because they hold the token.
app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)
app.add_typer(operating.app)
app.add_typer(archive.app)
app.add_typer(amend_cli.app)
app.add_typer(forget_cli.app)

Preset = Annotated[str, typer.Option(help="Which game.")]
_DEMO_MODULES = ("simcord", "PIL", "markdown_it", "linkify_it", "regex")


@app.callback()
def scribe() -> None:
    """A Discord bot that is the admin and scribe of a game of Nomic."""


def _check_preset(name: str) -> str:
    from bot.engine.library import discover

    if name.lower() not in discover().presets:
        stop(f"There is no preset called {name!r}. Choose from: {', '.join(discover().presets)}.")
    return name.lower()


def _install_command() -> str:
    """Return the command that installs the demo extra from this copy's source, since the project is not on PyPI."""
    origin = json.loads(metadata.distribution("nomic-scribe").read_text("direct_url.json") or "{}")
    url, vcs = origin.get("url", ""), origin.get("vcs_info")
    if vcs:
        # An older pip rejects a URL with no host.
        source = f"nomic-scribe[demo] @ {vcs['vcs']}+{url.replace('file:///', 'file://localhost/')}"
    elif url.startswith("file:"):
        source = f"{url2pathname(urlparse(url).path)}[demo]"
    else:
        source = f"nomic-scribe[demo] @ {url}" if url else ".[demo]"
    if (Path(sys.prefix) / "pipx_metadata.json").exists():
        return f'pipx install --force "{source}"'
    editable = "-e " if origin.get("dir_info", {}).get("editable") else ""
    return f'{sys.executable} -m pip install {editable}"{source}"'


def _require_demo_extra(command: str) -> None:
    if not all(map(find_spec, _DEMO_MODULES)):
        stop(f"`scribe {command}` needs the demo extra. Install it with: {_install_command()}")


@app.command()
def run(
    or_demo: Annotated[bool, typer.Option("--or-demo", help="Start the demo if there is no token.")] = False,
    linger: Annotated[
        int, typer.Option(min=0, max=86_400, help="Seconds to wait after a failure, to slow a supervisor's restarts.")
    ] = 0,
) -> None:
    """Connect to Discord, with DISCORD_TOKEN from the environment or .env."""
    with operating.stopping_with_the_cause():
        config = Config()
    if not config.token() and or_demo:
        typer.echo("DISCORD_TOKEN is not set, so this is the demo. The README tells how to connect to Discord.")
        return demo()

    from bot import hosting

    raise typer.Exit(hosting.run(config, linger))


@app.command()
def doctor() -> None:
    """Check the token, the database, each game's permissions and the clock. Changes nothing; exits 1 on a fault."""
    from bot.doctor import examine
    from bot.operating import logs
    from bot.operating.checkup import Verdict

    async def faults() -> int:
        found = 0
        async for finding in examine(config):
            typer.echo(str(finding))
            found += finding.verdict is Verdict.FAIL
        return found

    with operating.stopping_with_the_cause():
        config = Config()
        logs.start(config.secrets())
        if asyncio.run(faults()):
            raise typer.Exit(1)


@app.command()
def demo(
    preset: Preset = "hats",
    port: Annotated[
        int | None, typer.Option(min=1, max=65535, help="A port on 127.0.0.1; any free one by default.")
    ] = None,
    browser: Annotated[bool, typer.Option(help="Open the page in a browser.")] = True,
) -> None:
    """Play in your browser, on a simulated Discord. Nothing is kept."""
    _require_demo_extra("demo")
    import simcord

    from bot.offline import demo as offline

    def announce(url: str) -> None:
        typer.echo(f"The demo is at {url}\nPress Ctrl+C to stop it.")
        if browser and sys.stdout.isatty():
            webbrowser.open(url)

    try:
        with suppress(KeyboardInterrupt):
            asyncio.run(offline.run(_check_preset(preset), port, announce))
    except (OSError, simcord.SetupError) as error:
        stop(f"The demo could not start: {error}")


@app.command()
def simulate(
    preset: Preset = "hats",
    days: Annotated[int, typer.Option(min=1, max=36_500, help="How many days to play.")] = 60,
    seed: Annotated[int, typer.Option(help="The same seed gives the same game.")] = 1,
    players: Annotated[int, typer.Option(min=1, max=150, help="How many found the game.")] = 6,
) -> None:
    """Play with random players, checking the invariants after every action."""
    from rich.console import Console
    from rich.progress import Progress

    from bot.offline.scratch import scratch_service
    from bot.offline.simulation import Breach, Simulation

    preset = _check_preset(preset)
    try:
        with scratch_service() as service, Progress(console=Console(stderr=True)) as progress:
            bar = progress.add_task(f"Playing {preset}", total=days)
            summary = Simulation(service, preset, seed, players).play(days, lambda: progress.advance(bar))
    except Breach as breach:
        if breach.__cause__:
            raise
        stop(f"Failed with seed {seed}: {breach}")
    typer.echo(f"{'action':<24}{'done':>8}{'refused':>9}")
    for name in sorted(summary.done | summary.refused):
        typer.echo(f"{name:<24}{summary.done[name]:>8}{summary.refused[name]:>9}")
    for heading, counts in (("timer", summary.timers), ("event", summary.events)):
        typer.echo(f"\n{heading:<24}{'times':>8}")
        for name, times in sorted(counts.items()):
            typer.echo(f"{name:<24}{times:>8}")
    typer.echo(
        f"\nPlayed {summary.days} days of {preset} with seed {seed}: {summary.done.total()} actions, "
        f"{summary.timers.total()} timers, {summary.endings} endings. Every invariant held. Digest {summary.digest}."
    )


@app.command()
def bench(
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON.")] = False,
    check: Annotated[bool, typer.Option("--check", help="Exit with 1 if a goal is missed.")] = False,
) -> None:
    """Measure speed against the smallest bot that could take a vote. It takes ten minutes, and 1 GB of disk."""
    _require_demo_extra("bench")
    from bot.offline.bench import goals, measure

    figures = asyncio.run(measure(tell=lambda news: typer.echo(f"{news}…", err=True)))
    typer.echo(json.dumps(figures) if as_json else "\n".join(f"{name:<24}{value}" for name, value in figures.items()))
    if check and (missed := goals.missed(figures)):
        typer.echo("\n".join(missed), err=True)
        raise typer.Exit(1)
