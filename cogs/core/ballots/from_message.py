"""Turns a message that someone typed in the channel into a draft, for Propose this in its Apps menu."""

from dataclasses import replace
from typing import Annotated

from bot.api import ANY_PHASE, MAX_TEXT, Game, Message, Refusal, line, prose, quote, split, with_names
from cogs.core.ballots import drafts, pictures
from cogs.core.ballots.authoring import discard, propose, repost
from cogs.core.ballots.parameters import File
from cogs.core.ballots.rules import ballots
from models import Draft, Player

_MOST_QUOTED = 1_200


@ballots.action("draft_from_message", "Turn a message into your draft", phases=ANY_PHASE, private=True)
def draft_from_message(
    game: Game,
    author: Player,
    message: Annotated[str, replace(line("A link to the message"), hidden=True)],
    text: Annotated[str, prose("What it says", MAX_TEXT)] = "",
    file: File = None,
) -> Message:
    draft = drafts.keep(game, author, Draft(author_id=author.id, text=text))
    pictures.attach(game, draft, file, None)
    if not draft.text:
        raise Refusal("That message has no text to propose. Choose one that a person typed, or use `/propose`.")
    start, *rest = split(quote(with_names(game, draft.text)), _MOST_QUOTED)
    buttons = (
        repost.button("Propose it", "good", draft=draft.id),
        propose.form_button("Edit first", draft=draft.id),
        discard.button("Discard", draft=draft.id),
    )
    picture = ", with its picture" if draft.picture else ""
    lead = f"[That message](<{message}>) is now your draft{picture}. Nothing is posted yet."
    return Message(f"{lead}\n{start}{' …' if rest else ''}", buttons=buttons)
