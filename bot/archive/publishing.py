"""Writes a game's site into a folder, which may hold the host's own files too."""

import hashlib
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from functools import cache
from importlib import resources
from pathlib import Path
from typing import IO

from bot.archive.queries import SiteFiles
from bot.service.store import Store
from bot.text.refusal import Refusal

#: This file lists the site's own files, so that no other is ever replaced or removed.
MANIFEST = ".scribe-site"
#: This file has a digest of what each of the others was made from, so that an update can pass over most of them.
DIGESTS = ".scribe-digests"


class _Digests:
    """This class tells the mechanics which files need not be made again, and notes what the rest are made from."""

    def __init__(self, folder: Path) -> None:
        self._folder, path = folder, folder / DIGESTS
        code, *lines = path.read_text(encoding="utf-8", errors="replace").split("\n") if path.exists() else [""]
        self._known = {line.partition(" ")[2]: line.partition(" ")[0] for line in lines if code == _code_digest()}
        self._offered: dict[str, str] = {}
        self.kept: set[str] = set()

    def keeps(self, name: str, digest: str) -> bool:
        self._offered[name] = digest
        if is_kept := self._known.get(name) == digest and (self._folder / name).exists():
            self.kept.add(name)
        return is_kept

    def earlier(self, name: str) -> bytes:
        path = self._folder / name
        return path.read_bytes() if name in self._known and path.exists() else b""

    def of(self, names: set[str]) -> bytes:
        """Return the content of a `DIGESTS` file that vouches for these files."""
        lines = (f"{digest} {name}" for name, digest in self._offered.items() if name in names)
        return "\n".join([_code_digest(), *lines]).encode()


@cache
def _code_digest() -> str:
    """Return a digest of the bot's own code and templates, since an upgrade may change any page."""
    paths = (path for package in ("bot", "cogs") for path in Path(str(resources.files(package))).rglob("*.*"))
    sources = sorted(path for path in paths if path.suffix != ".pyc" and path.is_file())
    return hashlib.sha256(b"".join(path.read_bytes() for path in sources)).hexdigest()


def publish(store: Store, game_id: int, now: datetime, folder: Path) -> int:
    """Write the site's files that have changed, remove those that it has dropped, and return how many it has."""
    digests = _Digests(folder)
    with store.read(game_id, now) as game:
        files = dict(game.hooks.ask(SiteFiles(digests.keeps, digests.earlier)))
    names = files.keys() | digests.kept | {DIGESTS}
    manifest = folder / MANIFEST
    ours = _listed(manifest)
    if taken := sorted(name for name in files.keys() - ours if (folder / name).exists()):
        raise Refusal(f"{folder} already has its own {taken[0]}. Choose another folder.")
    _update(manifest, "\n".join(sorted(ours | names)).encode())
    if changed := {name: content for name, content in files.items() if not _holds(folder / name, content)}:
        # If this update is cut short, the next must not trust a file that it may have replaced.
        _update(folder / DIGESTS, digests.of(digests.kept))
    for name, content in changed.items():
        replace_file(folder / name, content)
    _remove(folder, ours - names)
    _update(folder / DIGESTS, digests.of(names))
    _update(manifest, "\n".join(sorted(names)).encode())
    return len(names) - 1


def _holds(path: Path, content: bytes) -> bool:
    return path.exists() and path.read_bytes() == content


def _update(path: Path, content: bytes) -> None:
    if not _holds(path, content):
        replace_file(path, content)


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
    with replacing(path, mode) as file:
        file.write(content)


@contextmanager
def replacing(path: Path, mode: int) -> Iterator[IO[bytes]]:
    """Open a file to be written atomically, so that no reader sees half of it."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.part")
    draft.unlink(missing_ok=True)
    draft.touch(mode)
    try:
        with draft.open("wb") as file:
            yield file
    except BaseException:
        draft.unlink(missing_ok=True)
        raise
    draft.replace(path)
