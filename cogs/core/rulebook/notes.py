"""Collects the warnings about a change to the book, so that a proposal's post can show them before the vote."""

from bot.api import Game, lawmaking


def warn(game: Game, sentence: str) -> None:
    """Announce a consequence of a change, and keep it for a proposal that is being tried out."""
    game.say(f"⚠️ {sentence}")
    game.scratch(lawmaking.Notes).lines.append(sentence)
