"""This package defines every table. Importing it completes `Base.metadata`."""

from models import archive, nomopoly, offices
from models.ballots import Ballot, Draft, Proposal, StoredPicture, Vote
from models.base import Base, GameRow, Watched
from models.classic import Judgment
from models.delivery import (  # noqa: F401
    Card,
    CommandSync,
    Furnishing,
    Heartbeat,
    InboxLine,
    OutboxItem,
    PartChoice,
    ServerIssue,
    Trouble,
)
from models.games import DiceCounter, GameRecord, JournalEntry, MentionName, Phase, Player, Prompt, Timer, TraitValue
from models.hat_game import Contest, Debt, Hold, Veto
from models.holdings import Holding, Lot, Thing, Trade
from models.law import Dispute, Rule, RuleVersion, Setting, Switch
from models.rounds import Round, Term
from models.standing import Pending, Piece, Usage

__all__ = [
    "Ballot", "Base", "Card", "CommandSync", "Contest", "Debt", "DiceCounter", "Dispute", "Draft", "Furnishing",
    "GameRecord", "GameRow", "Heartbeat", "Hold", "Holding", "InboxLine", "JournalEntry", "Judgment", "Lot",
    "MentionName", "OutboxItem", "PartChoice", "Pending", "Phase", "Piece", "Player", "Prompt", "Proposal", "Round",
    "Rule", "RuleVersion", "ServerIssue", "Setting", "StoredPicture", "Switch", "Term", "Thing", "Timer", "Trade",
    "TraitValue", "Usage", "Veto", "Vote", "Watched",
    "archive", "nomopoly", "offices",
]  # fmt: skip
