"""Lets effects read a proposal's votes, unless they are still secret or would depend on themselves."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from fractions import Fraction
from functools import lru_cache, partial
from itertools import zip_longest

from bot.api import Absent, Formula, Game, Refusal, Value
from bot.api.effects import times
from cogs.core.ballots import franchise, settling, tally, vote_options
from cogs.core.ballots.language import WEIGHS
from cogs.core.ballots.resolution import Counting
from cogs.core.ballots.rules import ABSTAIN, CARD, NO, UNCOUNTED, YES, Status, ballots, votes_on
from cogs.core.roster.rules import first_joined, humans
from models import Player, Proposal, Vote

_read_weight = lru_cache(maxsize=1024)(Fraction)


def _is_veiled(game: Game, proposal: Proposal) -> bool:
    """Return whether the proposal's votes are secret, and this is a trial, which must find none."""
    return proposal.secret and proposal.is_live and game.in_trial and proposal not in game.scratch(Counting).supposed


def _counted(game: Game, proposal: Proposal) -> list[tuple[Player, str, Fraction]]:
    """Return each vote's player, word and weight."""
    if proposal.counted is not None:
        game.hooks.step(len(proposal.counted) // 5)
        return [(game.state.need(Player, each), word, _read_weight(size)) for each, word, size, *_ in proposal.counted]
    if not proposal.is_live:
        raise Absent(f"The votes on {proposal.name} were never counted.")
    if _is_veiled(game, proposal):
        return []
    count = tally.count_votes(game, proposal)
    game.hooks.step(len(count.votes) + len(count.silent))
    return [(vote.player, vote.word, vote.weight) for vote in count.votes]


def _total(names: tuple[str, ...], counts: Callable[[str], bool]) -> Value:
    def get(game: Game, proposal: Proposal) -> Fraction:
        game.scratch(Counting).sides_read |= counts(YES) != counts(NO)
        return sum((weight for _, word, weight in _counted(game, proposal) if counts(word)), Fraction(0))

    return Value(names, "number", get)


def _voters(names: tuple[str, ...], counts: Callable[[str], bool]) -> Value:
    def get(game: Game, proposal: Proposal) -> list[Player]:
        game.scratch(Counting).sides_read |= counts(YES) != counts(NO)
        return [player for player, word, _ in _counted(game, proposal) if player.seat and counts(word)]

    return Value(names, "list of player", get)


def _users_of(word: str, game: Game, proposal: Proposal) -> list[Player]:
    """Return the voters who cast their vote with this word of the game's own, whatever it counted as."""
    game.scratch(Counting).sides_read = True
    voters = [player for player, _, _ in _counted(game, proposal) if player.seat]
    if proposal.counted is not None:
        users = {each for each, _, _, *cast in proposal.counted if cast == [word]}
    else:
        users = {vote.player_id for vote in votes_on(game, proposal) if vote.word == word}
    return [player for player in voters if player.id in users]


def _silent(game: Game, proposal: Proposal) -> list[Player]:
    voted = {player for player, _, _ in _counted(game, proposal)}
    if vote_options.options(game) and not _is_veiled(game, proposal):
        # A vote of the game's own may come to nothing, but whoever cast it was not silent.
        cast = game.state.query(game.state.select(Vote).where(Vote.proposal_id == proposal.id))
        voted |= {game.state.need(Player, vote.player_id) for vote in cast}
    ended = times.of_moment(proposal.decided_at) if proposal.decided_at else None
    present = [each for each in humans(game) if ended is None or first_joined(game, each) <= ended]
    return [player for player in franchise.voters_among(game, proposal, present) if player not in voted]


def _comments(game: Game, proposal: Proposal) -> list[tuple[Player | None, str]]:
    """Return each comment with its author, which is None if an earlier release stored it."""
    if proposal.secret or proposal.counted is not None:
        authors = (game.state.need(Player, each) for each in proposal.commenters)
        return list(zip_longest(authors, proposal.comments))
    return [
        (game.state.need(Player, vote.player_id), vote.comment) for vote in votes_on(game, proposal) if vote.comment
    ]


def _signed_comments(game: Game, proposal: Proposal) -> list[str]:
    return [f"{author.name}: {text}" if author else text for author, text in _comments(game, proposal)]


def _commenters(game: Game, proposal: Proposal) -> list[Player]:
    return [author for author, _ in _comments(game, proposal) if author and author.seat]


def _killers(game: Game, proposal: Proposal) -> list[Player]:
    return [] if _is_veiled(game, proposal) else vote_options.killers(game, proposal)


def _revive(game: Game, proposal: Proposal, killed: bool) -> None:
    if killed:
        raise Refusal("Only a vote can kill a proposal. To defeat it, write `reject` and the proposal.")
    proposal.kills = []
    game.show(CARD, proposal.id)


def _passing(game: Game, proposal: Proposal) -> bool:
    if not proposal.is_live:
        return proposal.status == Status.PASSED
    return not _is_veiled(game, proposal) and settling.would_pass(game, proposal)


def _settled(game: Game, proposal: Proposal) -> bool:
    return not proposal.is_live or (not _is_veiled(game, proposal) and settling.is_settled(game, proposal))


@ballots.values("proposal")
def votes_of_a_proposal(_game: Game) -> Iterable[Value]:
    """Yield the votes for rules that run once voting has ended, and for the formulas that decide when it does."""
    yield _total(("ayes", "yeses", "yes_votes"), YES.__eq__)
    yield _total(("nays", "noes", "no_votes"), NO.__eq__)
    yield _total(("abstentions",), ABSTAIN.__eq__)
    yield _total(("ballots", "votes"), ABSTAIN.__ne__)
    yield _voters(("yes_voters", "aye_voters"), YES.__eq__)
    yield _voters(("no_voters", "nay_voters"), NO.__eq__)
    yield _voters(("abstainers",), ABSTAIN.__eq__)
    yield _voters(("voters",), bool)
    yield Value(("silent_players", "non_voters"), "list of player", _silent)
    yield Value(("comments",), "list of text", lambda game, proposal: [text for _, text in _comments(game, proposal)])
    # Stored rules may define these names for themselves.
    for value in (
        _voters(("for voters",), YES.__eq__),
        _voters(("against voters",), NO.__eq__),
        Value(("signed comments",), "list of text", _signed_comments),
        Value(("commenters",), "list of player", _commenters),
        Value(("killers",), "list of player", lambda game, it: [each for each in _killers(game, it) if each.seat]),
        Value(("killed",), "yes/no", lambda game, proposal: bool(_killers(game, proposal)), _revive),
        Value(("passing",), "yes/no", _passing),
        Value(("settled",), "yes/no", _settled),
    ):
        yield replace(value, gives_way=True)


def _unless_secret(value: Value, game: Game, proposal: Proposal) -> object:
    if proposal.secret and proposal.counted is None:
        raise Absent(f"The votes on {proposal.name} are secret, and have not been counted.")
    return value.get(game, proposal)


@ballots.values(UNCOUNTED)
def public_votes_of_a_proposal(game: Game) -> Iterable[Value]:
    return (_while_uncounted(game, value) for value in votes_of_a_proposal(game))


@ballots.answers(vote_options.OptionValues)
def voters_of_an_option(game: Game, query: vote_options.OptionValues) -> Iterable[tuple[str, Value]]:
    # `non voters` already means the silent players.
    if query.word == "non":
        return []
    value = Value((f"{query.word} voters",), "list of player", partial(_users_of, query.word), listed=False)
    return [("proposal", value), (UNCOUNTED, _while_uncounted(game, value))]


def _while_uncounted(game: Game, value: Value) -> Value:
    """Return a value of the votes, guarded for a proposal that may still be open."""
    secret = game.settings.flag("voting.secret")

    def barred(formula: Formula | None) -> str | None:
        if formula in {WEIGHS, franchise.MAY_VOTE, franchise.DECIDED_BY}:
            return f"{tally.CIRCULAR} It can read those of `decided proposals`."
        if secret:
            return (
                "This game's votes are secret until voting ends. Read them in `when voting closes`, "
                "from `decided proposals`, or by number, as in `proposal 12's ayes`."
            )
        return None

    return replace(value, get=partial(_unless_secret, value), barred=barred)
