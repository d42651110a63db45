"""Attaches a picture to a draft, and finds the picture that a proposal shows."""

from bot.api import Game, Image, Refusal, Upload, stored_pictures
from models import Draft, Proposal


def attach(game: Game, draft: Draft, file: Upload | None, picture: Upload | None) -> None:
    """Put what its author attached into a draft. A form has only `file`, which may be a text, effects or a picture."""
    if file and file.looks_like_a_picture and picture:
        raise Refusal("A proposal can have only one picture.")
    if file and file.name.lower().removesuffix(".txt").endswith(".effects"):
        draft.effects, file = file.text(), None
    if file and not file.looks_like_a_picture:
        draft.text, file = file.text(), None
    if upload := picture or file:
        draft.picture = stored_pictures.keep(game, upload.picture())


def for_a_post(proposal: Proposal) -> Image | None:
    """Return the proposal's picture without its content, which is read only if the post has to upload it."""
    return Image(proposal.picture, _description(proposal)) if proposal.picture else None


def with_content(game: Game, proposal: Proposal) -> Image | None:
    """Return the proposal's picture for a private reply or the website."""
    return stored_pictures.find(game, proposal.picture, _description(proposal))


def _description(proposal: Proposal) -> str:
    return f"The picture of {proposal.name}, “{proposal.title}”."
