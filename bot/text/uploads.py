"""Reads a text file or a picture that a player attached."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from bot.text import images
from bot.text.images import MAX_PICTURE, Image
from bot.text.markdown import echo, tidy
from bot.text.refusal import Refusal

#: The most bytes that are fetched, which a whole rulebook may need, and the most for a single text.
MAX_UPLOAD, MAX_ONE_TEXT = 2_000_000, 250_000
_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")
#: Some of these formats are not accepted, but their files are better refused as pictures than as text.
_PICTURE_SUFFIXES = (".png", ".jpg", ".jpeg", ".gif", ".webp", ".avif", ".bmp", ".heic", ".svg", ".tif", ".tiff")
#: These begin RTF, and a Unicode file that is so damaged that its byte order mark was read as cp1252.
_NOT_PLAIN = ("{\\rtf", "ï»¿", "ÿþ", "þÿ")


@dataclass(frozen=True)
class Upload:
    """An upload is a file attached to a command or a form. An `attachment` parameter receives one."""

    name: str
    size: int
    #: Its content, or None if it was too large to fetch or fetching failed.
    data: bytes | None

    @classmethod
    def of(cls, file: Path) -> "Upload":
        """Return a file on this machine as if it had been attached. Of one that is too large, little is read."""
        with file.open("rb") as opened:
            data = opened.read(MAX_UPLOAD + 1)
        return cls(file.name, max(len(data), file.stat().st_size), data)

    def text(self) -> str:
        """Return the file as one tidied text, such as a rule's. Refuse a file that is too large, empty or not text."""
        return tidy(self.document(MAX_ONE_TEXT, "a .txt or .md file"))

    def document(self, limit: int = MAX_UPLOAD, formats: str = "a .txt, .md, .html or .csv file") -> str:
        """Return the file as `text` does, but keep blank lines and indentation at its ends, so that line numbers hold.

        `limit` is in bytes, and `formats` is what a refusal tells the player to save the file as.
        """
        text = _decode(self.content(limit))
        if text is None or "\0" in text or text.startswith(_NOT_PLAIN):
            raise Refusal(f"{echo(self.name)} is not plain text. Save it as {formats}, in UTF-8.")
        if not tidy(text):
            raise Refusal(f"{echo(self.name)} is empty.")
        return tidy(f"|{text}|")[1:-1]

    @cached_property
    def looks_like_a_picture(self) -> bool:
        """Return whether the file is named or begins as a picture does. `picture` checks it properly."""
        return self.name.lower().endswith(_PICTURE_SUFFIXES) or bool(self.data and images.name_for(self.data))

    def picture(self) -> Image:
        """Return the file as a picture to store. Refuse a file that is too large, damaged or no picture."""
        if isinstance(self.checked_picture, str):
            raise Refusal(self.checked_picture)
        return self.checked_picture

    @cached_property
    def checked_picture(self) -> Image | str:
        """Return the picture, or why it is refused. The bot reads this before the action, as it is slow only once."""
        if not self.looks_like_a_picture:
            return f"{echo(self.name)} is not a PNG, JPEG, GIF or WebP picture."
        try:
            data = self.content(MAX_PICTURE)
        except Refusal as refusal:
            return str(refusal)
        try:
            return images.prepare(data)
        except Refusal as refusal:
            return f"{echo(self.name)} {refusal}"

    def content(self, limit: int = MAX_UPLOAD) -> bytes:
        """Return the file's bytes. Refuse a file that is too large, or that could not be fetched."""
        if self.size > limit:
            raise Refusal(f"{echo(self.name)} has {self.size:,} bytes; the limit is {limit:,}.")
        if self.data is None:
            raise Refusal(f"Discord would not hand over {echo(self.name)}. Attach it again.")
        return self.data


def _decode(data: bytes) -> str | None:
    """Return the text of a file, or None if it is binary or damaged."""
    # It is imported late because it loads large models, which a bot that is sent no file never needs.
    import chardet

    encoding = chardet.detect(data, max_bytes=MAX_UPLOAD, include_encodings=_ENCODINGS)["encoding"]
    try:
        return data.decode(encoding) if encoding else None
    except UnicodeDecodeError:
        return None
