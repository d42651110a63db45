"""Declares the hooks that other mechanics use to take part in voting, and the values that those carry."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import IntEnum, auto
from fractions import Fraction
from typing import NamedTuple

from bot.api import Action, Attempt, Button, Fact, Game, Message, Query
from cogs.core.rulebook.amending import Authority
from models import Ballot, Draft, Player, Proposal, Rule, Vote

#: The standard votes as they are stored, whatever a game calls them.
YES, NO, ABSTAIN = "yes", "no", "abstain"


@dataclass
class Enacting(Authority):
    """This is `game.citation` while a proposal is being applied. In a rehearsal, `subject` is an unsaved stand-in."""

    subject: Proposal | None = None


class Cast(NamedTuple):
    """One player's vote is counted with this word and weight."""

    player: Player
    word: str
    weight: Fraction
    comment: str | None = None


@dataclass(frozen=True)
class Tally:
    """A tally holds the votes on one proposal, with their weights. `tally.count_votes` makes one."""

    #: The votes, in the order in which they were cast.
    votes: list[Cast]
    #: The players who have a vote and have not cast it.
    silent: list[Player]
    #: What all the active players' votes would weigh.
    electorate: Fraction
    #: Words that count as abstaining.
    neutral: tuple[str, ...] = (ABSTAIN,)
    #: Votes in favour that no player cast, each as the name of its source and its weight.
    bonus: tuple[tuple[str, Fraction], ...] = ()
    #: Whether every vote was given a weight of 1, because the rules gave nobody any weight.
    levelled: bool = False
    #: What each voter chose, which `votes` resolves. It has the votes that came to nothing, and no default ones.
    chosen: Mapping[Player, Vote] = field(default_factory=dict)
    #: The players whose votes come from a proxy or a default.
    defaulted: tuple[Player, ...] = ()
    #: The proposal, whose kind may have its own names for the votes.
    proposal: Proposal | None = None

    def total(self, word: str) -> Fraction:
        """Return the weight of all the votes for this word. The total for `YES` includes the bonus votes."""
        bonus = sum((weight for _, weight in self.bonus if word == YES), Fraction(0))
        weights = [vote.weight for vote in self.votes if vote.word == word]
        # Adding fractions is slow, and nearly every weight is whole.
        return bonus + sum(each.numerator if each.denominator == 1 else each for each in weights)

    def voters(self, word: str) -> list[Player]:
        """Return the players who voted this word, in the order in which they voted."""
        return [vote.player for vote in self.votes if vote.word == word]

    @property
    def words(self) -> list[str]:
        """Return `YES`, `NO` and then any other words that were cast, leaving out abstentions."""
        return list(dict.fromkeys([YES, NO, *(vote.word for vote in self.votes if vote.word not in self.neutral)]))


class Finding(NamedTuple):
    """A finding says whether a proposal met one test. `working` is the sentence that the result shows for it."""

    met: bool
    working: str


@dataclass(frozen=True)
class Propose(Attempt):
    """A player is about to make a new proposal. Forbid this to stop them. Revisions are not covered."""

    author: Player
    #: The kind of proposal, if it is one that the game's rules define.
    kind_name: str = ""


@dataclass(frozen=True)
class Revise(Attempt):
    """An author is about to revise a proposal. Forbid this to stop them."""

    author: Player
    proposal: Proposal


@dataclass(frozen=True)
class CastVote(Attempt):
    """A player is about to cast or change a vote. Forbid this to refuse the vote."""

    player: Player
    proposal: Proposal
    word: str
    is_change: bool = False


@dataclass(frozen=True)
class NeutralWords(Query[str]):
    """Yield extra words, in lower case, to offer as votes. They are counted as abstentions."""


@dataclass(frozen=True)
class BonusVotes(Query[tuple[str, Fraction]]):
    """Yield votes in favour that no player casts, each as the name to show and its weight."""

    proposal: Proposal


@dataclass(frozen=True)
class Voted(Fact):
    """A player has voted on this proposal for the first time. The word is left out, since it may be secret."""

    player: Player
    proposal: Proposal


@dataclass(frozen=True)
class ChangeVote(Attempt, Fact):
    """A player replaces a vote, takes it back, or votes again after that. It is attempted first, and then reported."""

    player: Player
    proposal: Proposal
    takes_back: bool = False


@dataclass(frozen=True)
class RuleAltered(Fact):
    """A passed proposal is amending or transmuting this rule. Changes by handlers are credited to that proposal."""

    proposal: Proposal
    rule: Rule


@dataclass(frozen=True)
class NewProposalNumber(Query[int]):
    """Yield the lowest number that the next proposal may have. The highest answer applies."""


@dataclass(frozen=True)
class NewRuleNumber(Query[int]):
    """Yield a number for the rule that this proposal enacts. The first answer that no rule has is used."""

    proposal: Proposal


@dataclass(frozen=True)
class WithdrawalCosts(Query[str]):
    """Yield a sentence on what withdrawing this proposal would cost its author. Its button then asks before it acts."""

    proposal: Proposal


@dataclass(frozen=True)
class TurnKeepers(Query[bool]):
    """Yield True if your rule advances `game.record.turn` itself. If no rule does, each ballot counts as a turn."""


@dataclass(frozen=True)
class ProposalPosted(Fact):
    """A proposal has been posted or revised. `proposal.revision` is 0 for a new one."""

    proposal: Proposal


@dataclass(frozen=True)
class VotingEnds(Fact):
    """A proposal is about to be counted. This is a handler's last chance to cast a vote on it or to strike it."""

    proposal: Proposal
    #: Whether an admin or a rule is setting the result, whatever the votes.
    forced: bool

    def is_stale(self, game: Game) -> bool:
        """Return True once a handler has struck the proposal."""
        return not self.proposal.is_live


@dataclass(frozen=True)
class ProposalClosed(Fact):
    """A proposal has passed or been defeated. Hand out rewards here: no change of its ballot has been applied yet."""

    proposal: Proposal
    tally: Tally


@dataclass(frozen=True)
class ProposalStruck(Fact):
    """A proposal has ended without a count: it was withdrawn, vetoed or made void."""

    proposal: Proposal


@dataclass(frozen=True)
class ProposalApplied(Fact):
    """A passed proposal's changes have been made."""

    proposal: Proposal


class Aftermath(IntEnum):
    """Handlers of `BallotClosed` run in these phases, in order: `rule.on(BallotClosed, Aftermath.LEVY)`."""

    LEVY = auto()
    FORFEIT = auto()
    ENDING = auto()


@dataclass(frozen=True)
class BallotClosed(Fact):
    """A ballot's proposals have all been counted and applied. Give your handler a phase from `Aftermath`."""

    ballot: Ballot
    #: The proposals that were made for the ballot, apart from withdrawn and void ones.
    proposals: list[Proposal]


@dataclass(frozen=True)
class Weights(Query[tuple[Player, Fraction]]):
    """Yield a player and a weight for each vote that does not weigh 1. Where rules differ, the prevailing one wins."""

    proposal: Proposal | None = None


@dataclass(frozen=True)
class Verdict(Query[Finding]):
    """Yield a `Finding` on whether the votes pass the proposal, to replace the threshold in the voting settings.

    Only the first answer counts, which is the prevailing rule's.
    """

    proposal: Proposal
    tally: Tally


@dataclass(frozen=True)
class Quorum(Query[Finding]):
    """Yield a `Finding` on whether enough players took part. Only the first answer counts."""

    proposal: Proposal
    tally: Tally


@dataclass(frozen=True)
class Conditions(Query[Finding]):
    """Yield a `Finding` for each further test that the proposal must meet. It is defeated if any is not met."""

    proposal: Proposal
    tally: Tally


@dataclass(frozen=True)
class QuorumWaivers(Query[str]):
    """Yield a sentence that says why this vote has quorum although too few took part, if your rule gives it one."""

    tally: Tally


@dataclass(frozen=True)
class CardExtras(Query[str | Button]):
    """Yield lines of Markdown and buttons to add to an open proposal's post."""

    proposal: Proposal


@dataclass(frozen=True)
class ProposalPage(Query[Action]):
    """Yield the view that shows a proposal by its `number`. `posts` answers this for the modules that it imports."""


@dataclass(frozen=True)
class AuthorButtons(Query[Button]):
    """Yield buttons for an author who has just saved the draft of this id, or posted the proposal of this number."""

    draft: int | None = None
    revises: int | None = None


@dataclass(frozen=True)
class AnotherChange(Query[Message]):
    """Yield the reply that asks which change to add to this draft."""

    draft: Draft


@dataclass(frozen=True)
class LeftForAnAdmin(Fact):
    """A proposal has passed, and the admins have just been told that some of it is yet to be carried out."""

    proposal: Proposal


@dataclass(frozen=True)
class Rehearsed(Query[str]):
    """Yield warnings about a new proposal whose changes have just been made in a trial, or refuse it."""

    #: The `key` of each formula, `forbid`, `allow` and `instead` that the rules had before.
    old_formulas: set[str]
    changed_settings: set[str]


class Wizard(NamedTuple):
    """These two actions build a proposal from menus."""

    #: This action starts a proposal. It takes a `choice` of what to build, and lists the choices if given none.
    begin: Action
    #: This action continues a half-built proposal. It takes the id of the `draft`.
    resume: Action


@dataclass(frozen=True)
class Builders(Query[Wizard]):
    """Yield the `Wizard` that builds proposals from menus. The `forms` mechanic does, and the first answer is used."""
