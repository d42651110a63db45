"""Describes the options of the commands and buttons with which an author works on a proposal."""

from collections.abc import Iterable
from typing import Annotated

from bot.api import (
    Arg,
    Game,
    Option,
    Upload,
    attachment,
    whole,
)
from cogs.core.ballots import (
    drafts,
    kinds,
)
from cogs.core.ballots.rules import (
    OPEN_PROPOSAL,
    ProposalKind,
    as_options,
    open_proposals,
    wizard,
)
from cogs.core.rulebook.rules import RULE
from models import Player, Proposal

_KINDS = {
    ProposalKind.ENACT: "enact: make a new rule",
    ProposalKind.AMEND: "amend: change a rule",
    ProposalKind.REPEAL: "repeal: remove a rule",
    ProposalKind.TRANSMUTE: "transmute: make a rule immutable, or mutable again",
    ProposalKind.STATE: "state: change the game, not a rule",
    drafts.CHANGES: "changes: any instructions, such as: Repeal rules 4 and 5",
}


def _unchecked(description: str, **changes: object) -> Arg:
    """Return an `Arg` that accepts any text, since nothing may be refused before the draft is saved."""
    return Arg(description, lambda _, typed: typed).but(description, **changes)


def _own_proposals(game: Game, player: Player | None) -> Iterable[Option]:
    return as_options(each for each in open_proposals(game) if player and each.author_id == player.id)


def _buildable(game: Game, player: Player | None) -> Iterable[Option]:
    options = wizard(game).begin.parameters["choice"].arg.options
    return options(game, player) if options else ()


Build = Annotated[str, _unchecked("Answer a few menus instead, and the bot writes it for you", options=_buildable)]
Title = Annotated[str, _unchecked("A short name for it")]
Text = Annotated[str, _unchecked("Its text; leave this out to get a form")]
Effects = Annotated[str, _unchecked("What the bot does if it passes; see /help topic:effects")]
File = Annotated[
    Upload | None, attachment("Its text, as a text file; or its effects, if the name ends in .effects.txt")
]
Pictured = Annotated[Upload | None, attachment("A picture to go with it")]
Find = Annotated[str, _unchecked("To amend part of a long text: the words to find")]
Replace = Annotated[str, _unchecked("What replaces the words found")]
Fields = Annotated[str, _unchecked("Its fields, if this game's proposals have any, such as: index=2")]
Hidden = Annotated[int, whole("Carried by the form", hidden=True)]
Mine = Annotated[Proposal, OPEN_PROPOSAL.but("Which of your proposals", options=_own_proposals)]
Kind = Annotated[
    str,
    _unchecked(
        "What it does (a new rule if left out)",
        options=lambda game, _: [*kinds.as_options(game), *(Option(*pair) for pair in _KINDS.items())],
    ),
]
TargetRule = Annotated[str, _unchecked("The rule to amend or repeal", options=RULE.options, option_type="integer")]
Kept = Annotated[str, _unchecked("Initials of the fields that the form left out", hidden=True)]
Then = Annotated[str, _unchecked("Whether another change is to be added", hidden=True)]
