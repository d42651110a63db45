"""Counts the votes on a proposal, and shows the arithmetic."""

from collections.abc import Iterable
from dataclasses import replace
from fractions import Fraction

from bot.api import Game, Refusal, Threshold, count, echo, escape, everyone, figure, listing, players, who, with_names
from bot.api.effects import isolation
from cogs.core.ballots import franchise, resolution
from cogs.core.ballots.procedure import settings_for
from cogs.core.ballots.resolution import Clause, Counting, Reach
from cogs.core.ballots.rules import (
    ABSTAIN,
    YES,
    BonusVotes,
    Cast,
    Conditions,
    Finding,
    NeutralWords,
    Quorum,
    QuorumWaivers,
    Tally,
    Verdict,
    Weights,
    quorum,
    votes_on,
)
from cogs.core.ballots.vote_options import STANDARD, options
from cogs.core.roster.rules import active_humans
from models import Player, Proposal, Vote

CIRCULAR = "This decides how votes are counted, so it can't depend on the votes of an open proposal."


def called(game: Game, word: str, proposal: Proposal | None = None) -> str:
    """Return the game's own name for a vote, such as "Aye" for `YES`, as plain text."""
    if word in STANDARD:
        return settings_for(game, proposal).text(f"voting.{word}_word")
    return option.name if (option := options(game).get(word)) else word.capitalize()


def shown(game: Game, word: str, proposal: Proposal | None = None) -> str:
    """Return a vote's name as Markdown. A word that a player made up is put in quotation marks."""
    is_known = word in STANDARD or word in (*options(game), *game.hooks.ask(NeutralWords()))
    return escape(called(game, word, proposal)) if is_known else echo(word)


def as_cast(game: Game, vote: Vote) -> str:
    """Return a vote as its voter chose it, such as "Endorse Ann", in Markdown."""
    proposal = game.state.need(Proposal, vote.proposal_id)

    def words(clause: Clause) -> str:
        whom = f" {who(game.state.need(Player, clause.target))}" if clause.target else ""
        condition = f" if {echo(with_names(game, clause.condition), 400)}" if clause.condition else ""
        return shown(game, clause.word, proposal) + whom + condition

    return ", otherwise ".join(map(words, resolution.clauses_of(vote) or [Clause(vote.word)]))


def count_votes(game: Game, proposal: Proposal) -> Tally:
    """Return the tally of an open proposal as it stands. Don't show it if `proposal.secret` is set."""
    counting = game.scratch(Counting)
    if counting.reach is Reach.NONE:
        raise Refusal(CIRCULAR)
    if counting.reach is Reach.ALL:
        return _count(game, proposal)
    # Each default vote and each condition may read the same count.
    if (key := (proposal, counting.reach, counting.supposed.get(proposal))) not in counting.known:
        # Whichever reads it first would otherwise run out of steps where the others don't.
        counting.known[key] = isolation.free_of_charge(game, lambda: _count(game, proposal))
    return counting.known[key]


def _count(game: Game, proposal: Proposal) -> Tally:
    with resolution.reading(game, Reach.NONE):
        weights = dict(reversed(game.hooks.ask(Weights(proposal))))
        seated = franchise.voters_among(game, proposal, players.seated(game))
    entitled = {each.id: each for each in seated}
    chosen = {entitled[vote.player_id]: vote for vote in votes_on(game, proposal) if vote.player_id in entitled}
    electors = {each: weights.get(each, Fraction(1)) for each in seated if each in chosen or not each.inactive}
    # If every weight were 0, nothing could pass, not even a repeal of the rule that sets the weights.
    if levelled := bool(electors) and not any(electors.values()):
        electors = dict.fromkeys(electors, Fraction(1))
    words = resolution.effective_votes(game, proposal, seated)
    by_default = {each: Fraction(1 if levelled else weights.get(each, 1)) for each in words if each not in electors}
    # An inactive player whose default takes a side is among those of whom a share is needed.
    electors |= {each: weight for each, weight in by_default.items() if words[each] != ABSTAIN}
    weighed = by_default | electors
    comments = {voter: vote.comment for voter, vote in chosen.items()}
    return Tally(
        [Cast(voter, word, weighed[voter], comments.get(voter)) for voter, word in words.items()],
        [each for each in seated if each not in words and each not in chosen],
        sum(electors.values(), Fraction(0)),
        (ABSTAIN, *game.hooks.ask(NeutralWords())),
        tuple(game.hooks.ask(BonusVotes(proposal))),
        levelled,
        chosen,
        tuple(each for each in words if each not in chosen),
        proposal,
    )


def judge(game: Game, proposal: Proposal, tally: Tally) -> list[Finding]:
    """Return the findings on the verdict, the quorum and any further conditions. The proposal passes if all are met."""
    verdict = next(iter(game.hooks.ask(Verdict(proposal, tally))), None) or _by_the_settings(game, proposal, tally)
    return [verdict, *game.hooks.ask(Quorum(proposal, tally))[:1], *game.hooks.ask(Conditions(proposal, tally))]


def _by_the_settings(game: Game, proposal: Proposal, tally: Tally) -> Finding:
    settings = settings_for(game, proposal)
    threshold = settings.threshold("voting.threshold")
    if threshold.share is None:
        met, working = _by_plurality(game, tally)
    else:
        of_everyone = settings.value("voting.basis") == "active players"
        met, working = by_share(game, tally, threshold, settings.text("voting.threshold"), of_everyone=of_everyone)
    return Finding(met, settings.cite("voting.threshold", working))


def _by_plurality(game: Game, tally: Tally) -> Finding:
    rival = max(tally.words[1:], key=tally.total)
    met = tally.total(YES) > tally.total(rival)
    ayes, others = (f"{figure(tally.total(word))} {shown(game, word, tally.proposal)}" for word in (YES, rival))
    return Finding(met, f"{ayes} is {'' if met else 'not '}more than {others}.")


def by_share(game: Game, tally: Tally, threshold: Threshold, words: str, *, of_everyone: bool = False) -> Finding:
    """Return whether the votes in favour reach the threshold, which `words` names.

    The share is of the votes cast, abstentions aside, or with `of_everyone` of all that the active players could cast.
    """
    assert threshold.share is not None
    ayes = tally.total(YES)
    whole = tally.electorate if of_everyone else sum(map(tally.total, tally.words), Fraction(0))
    if not whole:
        return Finding(False, "Nobody voted for or against.")
    bar = threshold.share * whole
    met = ayes > 0 and (ayes > bar if threshold.strict else ayes >= bar)
    needed = f", which is {max(threshold.needed(whole), 1)}" if ayes.denominator == whole.denominator == 1 else ""
    in_favour = shown(game, YES, tally.proposal)
    return Finding(met, f"{figure(ayes)} {in_favour} of {count(whole, 'vote')}; it takes {words}{needed}.")


@quorum.answers(Quorum)
def enough_took_part(game: Game, query: Quorum) -> Iterable[Finding]:
    share = settings_for(game, query.proposal).number("voting.quorum")
    if not share:
        return
    active = franchise.voters_among(game, query.proposal, active_humans(game))
    present = sum(vote.player in active for vote in query.tally.votes)
    # With nobody active, any human's vote will do, but virtual players never make a quorum alone.
    fewest = 0 if any(vote.player.human for vote in query.tally.votes) else 1
    needed = max(Threshold(share, strict=False).needed(len(active)), fewest)
    working = f"{present} of {count(len(active), 'active player')} took part; quorum is {needed}."
    waivers = game.hooks.ask(QuorumWaivers(query.tally)) if present < needed else []
    yield Finding(
        present >= needed or bool(waivers),
        " ".join([settings_for(game, query.proposal).cite("voting.quorum", working), *waivers[:1]]),
    )


def summary(game: Game, tally: Tally) -> str:
    """Return the totals on one line, such as "3 Yes, 1 No"."""
    tally = _with_own_lines(game, tally)
    words = [*tally.words, *filter(tally.voters, tally.neutral)]
    return ", ".join(f"{figure(tally.total(word))} {shown(game, word, tally.proposal)}" for word in words)


def only_abstains(game: Game, word: str) -> bool:
    """Return whether this is a vote of the game's own that is always an abstention, and so is shown by its own name."""
    option = None if word in STANDARD else options(game).get(word)
    if option is None or "asks for" in option.fields or {"follows", "yes if", "no if"} & option.formulas.keys():
        return False
    return (option.fields.get("counts as") or option.fields.get("fallback") or ABSTAIN) == ABSTAIN


def _with_own_lines(game: Game, tally: Tally) -> Tally:
    """Return the tally for display, with each vote that `only_abstains` as a neutral word of its own."""
    own = {player: vote.word for player, vote in tally.chosen.items() if only_abstains(game, vote.word)}
    cast = [each._replace(word=own.get(each.player, ABSTAIN)) if each.word == ABSTAIN else each for each in tally.votes]
    return replace(tally, votes=cast, neutral=tuple(dict.fromkeys([*tally.neutral, *own.values()])))


def roll_call(game: Game, tally: Tally) -> list[str]:
    """Return lines of Markdown that say who voted which way and how, with their comments, and who was silent."""
    tally = _with_own_lines(game, tally)

    def name(player: Player, weight: Fraction = Fraction(1)) -> str:
        vote = tally.chosen.get(player)
        how = as_cast(game, vote) if vote and vote.clauses else "by default" if player in tally.defaulted else ""
        how = "" if vote and player in tally.voters(vote.word) and only_abstains(game, vote.word) else how
        return who(player) + ("" if weight == 1 else f" ×{figure(weight)}") + (f" ({how})" if how else "")

    lines = []
    for word in (*tally.words, *tally.neutral):
        names = [name(vote.player, vote.weight) for vote in tally.votes if vote.word == word]
        names += [source for source, _ in tally.bonus if word == YES]
        if names:
            lines.append(f"{shown(game, word, tally.proposal)} ({figure(tally.total(word))}): {listing(names)}")
    counted = {vote.player for vote in tally.votes}
    if void := [name(player) for player in tally.chosen if player not in counted]:
        lines.append(f"Not counted: {listing(void)}")
    if tally.levelled:
        lines.append("No active player's vote has any weight, so each counts as 1.")
    lines += [f"{who(player)}: {echo(vote.comment, 200)}" for player, vote in tally.chosen.items() if vote.comment]
    return [*lines, f"Silent: {everyone(tally.silent)}"] if tally.silent else lines
