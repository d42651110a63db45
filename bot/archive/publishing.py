"""Writes a game's site into a folder, which may hold the host's own files too."""

from datetime import datetime
from pathlib import Path

from bot.archive.queries import SiteFiles
from bot.service.store import Store
from bot.text.refusal import Refusal

#: This file lists the site's own files, so that no other is ever replaced or removed.
MANIFEST = ".scribe-site"


def publish(store: Store, game_id: int, now: datetime, folder: Path) -> int:
    """Write the site's files that have changed, remove those that it has dropped, and return how many it has."""
    with store.read(game_id, now) as game:
        files = dict(game.hooks.ask(SiteFiles()))
    manifest = folder / MANIFEST
    ours = _listed(manifest)
    if taken := sorted(name for name in files.keys() - ours if (folder / name).exists()):
        raise Refusal(f"{folder} already has its own {taken[0]}. Choose another folder.")
    replace_file(manifest, "\n".join(sorted(ours | files.keys())).encode())
    for name, content in files.items():
        path = folder / name
        if not path.exists() or path.read_bytes() != content:
            replace_file(path, content)
    _remove(folder, ours - files.keys())
    replace_file(manifest, "\n".join(sorted(files)).encode())
    return len(files)


def unpublish(folder: Path) -> None:
    """Remove the site's own files from a folder."""
    _remove(folder, _listed(folder / MANIFEST))
    (folder / MANIFEST).unlink(missing_ok=True)


def _listed(manifest: Path) -> set[str]:
    return set(manifest.read_text(encoding="utf-8", errors="replace").splitlines()) if manifest.exists() else set()


def _remove(folder: Path, names: set[str]) -> None:
    for name in names:
        if (folder / name).resolve().is_relative_to(folder.resolve()):
            (folder / name).unlink(missing_ok=True)


def replace_file(path: Path, content: bytes, mode: int = 0o666) -> None:
    """Write a file atomically, so that no reader sees half of it."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.part")
    draft.unlink(missing_ok=True)
    draft.touch(mode)
    draft.write_bytes(content)
    draft.replace(path)
