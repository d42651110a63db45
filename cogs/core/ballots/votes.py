"""Reads a player's vote and records it."""

from collections.abc import Iterable
from random import Random
from typing import Annotated

from bot.api import (
    Arg,
    Field,
    Form,
    Game,
    Option,
    Refusal,
    Typed,
    check_length,
    echo,
    fold,
    listing,
    literal,
    one_line,
    who,
    whole,
    with_names,
)
from cogs.core.ballots import closing, timing
from cogs.core.ballots.procedure import settings_for
from cogs.core.ballots.rules import (
    ABSTAIN,
    CARD,
    NO,
    OPEN_PROPOSAL,
    YES,
    CastVote,
    NeutralWords,
    ProposalPage,
    ShownId,
    Voted,
    ballots,
    check_still_the_same,
    open_proposals,
    voting,
)
from cogs.core.ballots.tally import STANDARD, called, shown
from cogs.core.roster import rules as roster
from models import Phase, Player, Proposal, Vote

LONGEST_WORD = 30
_ALIASES = {YES: YES, "yea": YES, "yeah": YES, "aye": YES, NO: NO, "nay": NO, ABSTAIN: ABSTAIN}


def offered(game: Game, proposal: Proposal | None = None) -> tuple[str, ...]:
    """Return the words that get a button on a proposal's post."""
    may_abstain = settings_for(game, proposal).flag("voting.abstentions")
    return (*(STANDARD if may_abstain else (YES, NO)), *game.hooks.ask(NeutralWords()))


def read_word(game: Game, typed: str, proposal: Proposal | None = None) -> str:
    """Return the word to store for a vote as typed, or refuse if the game does not allow that vote."""
    word = fold(check_length(one_line(with_names(game, typed)), LONGEST_WORD, "A vote"))
    standard = _ALIASES.get(word) or next((each for each in STANDARD if word == fold(called(game, each))), None)
    if (standard or word) in offered(game, proposal):
        return standard or word
    if standard or not word or not settings_for(game, proposal).flag("voting.other_words"):
        votes = listing((shown(game, each) for each in offered(game, proposal)), "or")
        raise voting.refusal(game, f"{echo(typed)} is not a vote in this game: say {votes}.")
    return word


def _word_options(game: Game, _player: Player | None) -> Iterable[Option]:
    return [Option(called(game, word), called(game, word)) for word in offered(game)]


def cast(game: Game, player: Player, proposal: Proposal, word: str, comment: str | None = None) -> None:
    """Record a vote in place of the player's earlier one, without checking any rule or reporting `Voted`.

    Use this for a vote that a rule casts, such as a virtual player's. `word` is `YES`, `NO`, `ABSTAIN` or another word
    in lower case.
    """
    if earlier := game.state.find(Vote, proposal.id, player.id):
        game.state.remove(earlier)
    game.state.add(Vote(proposal_id=proposal.id, player_id=player.id, word=word, comment=comment))
    game.show(CARD, proposal.id)


@ballots.action("vote", "Vote on a proposal", weight=12, says="votes [{word}] [on {proposal}]", reports_itself=True)
def vote(
    game: Game,
    player: Player,
    proposal: Annotated[Proposal, OPEN_PROPOSAL],
    word: Annotated[str, Arg("Your vote", read_word, _word_options)],
    comment: Annotated[str | None, literal("A remark, which is shown with your vote", 200)] = None,
    revision: Annotated[int | None, whole("The revision that the voter was shown", hidden=True)] = None,
    made_for: ShownId = None,
) -> str:
    """Cast a player's own vote, and close the proposal if that settles it. `posts.vote_buttons` makes its buttons."""
    check_still_the_same(proposal, made_for)
    if revision not in {None, proposal.revision}:
        again = game.hooks.ask(ProposalPage())[0].button("Read it again", number=proposal.number)
        raise Refusal(f"Proposal {proposal.number} was revised after that button was made, so no vote was cast.", again)
    earlier = game.state.find(Vote, proposal.id, player.id)
    if earlier and not settings_for(game, proposal).flag("voting.changes"):
        raise voting.refusal(game, "You have already voted, and a vote is final.")
    if earlier and earlier.word == word and comment in {None, earlier.comment}:
        roster.mark_active(game, player)
        return f"Your vote on proposal {proposal.number} is already **{shown(game, word)}**."
    game.hooks.insist(CastVote(player, proposal, word))
    cast(game, player, proposal, word, comment)
    roster.mark_active(game, player)
    if not proposal.secret:
        game.note(f"{who(player)} votes {shown(game, word)} on proposal {proposal.number}.")
    if not earlier:
        game.hooks.report(Voted(player, proposal))
        game.hooks.settle()
    if game.phase is Phase.RUNNING and proposal.is_live and timing.is_ready(game, proposal):
        closing.close_alone(game, proposal)
    secrecy = " It stays secret until voting ends." if proposal.secret and proposal.is_live else ""
    return f"Your vote on proposal {proposal.number} is {'now ' if earlier else ''}**{shown(game, word)}**.{secrecy}"


@vote.form(unless=("word",))
def other_word_form(game: Game, _player: Player, typed: Typed) -> Form:
    number = OPEN_PROPOSAL.read(game, typed["proposal"]).number
    word = Field("word", "Your vote", required=True, hint="Any word", limit=LONGEST_WORD)
    # A comment may be too long to carry in the form's id, so it gets a field.
    said = [Field("comment", "Your comment", str(typed["comment"]), limit=200)] if "comment" in typed else []
    carried = {name: str(each) for name, each in typed.items() if name != "comment"}
    return Form(f"Vote on proposal {number}", (word, *said), vote.name, carried)


@vote.sample
def _random_vote(game: Game, _player: Player, random: Random) -> dict[str, str] | None:
    proposals = open_proposals(game)
    word = random.choices([YES, NO, offered(game)[-1], "banana"], [12, 5, 3, 1])[0]
    return {"proposal": str(random.choice(proposals).number), "word": word} if proposals else None
