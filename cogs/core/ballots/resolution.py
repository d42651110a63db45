"""Works out what each vote comes to, once endorsements, conditions, proxies and default votes have been applied."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from enum import IntEnum, auto
from typing import Any, NamedTuple

from bot.api import Formula, Game, Refusal, players
from bot.api.effects import (
    INACTIVE_TOO_KEY,
    SOURCES,
    Defined,
    decide,
    deciders_of,
    from_first_release,
    isolation,
    scripts,
    speaks,
)
from cogs.core.ballots.procedure import settings_for
from cogs.core.ballots.rules import ABSTAIN, NO, STILL_OPEN, YES, Tally, about, ballots, votes_on
from cogs.core.ballots.vote_options import A_PLAYER, NOTHING, STANDARD, VARIABLES, asks_for, line_of, options
from cogs.core.ballots.vote_options import variables_for as given
from models import Player, Proposal, Vote

PROXY = ballots.formula(
    "a silent player votes as|like {value}",
    "a silent player votes as player's next player",
    "player",
    player="player",
    **STILL_OPEN,
).overrides("voting.abstentions")
#: These formulas pick out the players whose silence counts as each vote. The first that holds is used.
SILENT_AS = {
    word: ballots.formula(
        f"a silent player {does} if {{value}}",
        f"a silent player {does} if player = proposer",
        "yes/no",
        player="player",
        **STILL_OPEN,
    ).overrides("voting.abstentions")
    for word, does in ((YES, "votes yes"), (NO, "votes no"), (ABSTAIN, "abstains"))
}
SILENT = ballots.formula(
    "silent players vote {value}", "silent players vote no", "yes/no", player="player", **STILL_OPEN
).overrides("voting.abstentions", exclusive=True)

#: A voter's condition may take this many steps, and this many more for each seated player.
CONDITION_STEPS, STEPS_PER_PLAYER = 300, 5


class Clause(NamedTuple):
    """A clause is one alternative in a vote, such as "endorse Ann if …". The first whose condition holds is used."""

    word: str
    #: The id of the player whom the voter named.
    target: int | None = None
    condition: str = ""
    #: Whom each name in the condition meant when the vote was cast.
    names: dict[str, int] | None = None


class Reach(IntEnum):
    """A reach says which votes a count includes.

    Whatever decides a vote can read only the votes of a lower reach, so no vote ever depends on itself.
    """

    #: There is no count: the weights, the voters or whom to follow are being worked out.
    NONE = auto()
    #: Plain votes count, and those that follow them.
    CAST = auto()
    #: Proxies and default votes count too.
    DEFAULTS = auto()
    #: Votes on a condition count too.
    ALL = auto()


@dataclass
class Counting:
    """This holds the state of an action's counts. One can start inside another, as when a condition reads the ayes."""

    reach: Reach = Reach.ALL
    #: How many resolutions are under way, one inside another.
    depth: int = 0
    #: The counts of a lower reach that have been made for the present one.
    known: dict[tuple[Proposal, Reach, str | None], Tally] = field(default_factory=dict)
    #: While a result is being tried out, what those who have not voted are supposed to vote. None is silence.
    supposed: dict[Proposal, str | None] = field(default_factory=dict)
    #: Whether effects have read which way any vote goes, and not only how many there are.
    sides_read: bool = False
    #: Whether the votes that stand in for every player at once are left out for now. See `ends_the_vote`.
    waiting_for_players: bool = False


@contextmanager
def reading(game: Game, reach: Reach) -> Iterator[None]:
    """Let the effects that are evaluated in this block read only the votes of this reach."""
    counting = game.scratch(Counting)
    outer, counting.reach = counting.reach, min(reach, counting.reach)
    try:
        yield
    finally:
        counting.reach = outer
        if not counting.depth:
            counting.known.clear()


def clauses_of(vote: Vote) -> list[Clause]:
    return [Clause(*each) for each in vote.clauses]


def condition_holds(game: Game, clause: Clause, player: Player, proposal: Proposal) -> bool:
    """Return whether a clause's condition holds now. Refuse if it can't be checked or worked out, or is too costly."""
    checked: dict[str, Any] = game.state.memo("conditions of votes", (*SOURCES, Vote), dict)
    if (key := f"{clause.condition}{clause.names}") not in checked:
        with game.hooks.counting_apart():
            checked[key] = scripts.check_expression(
                game, clause.condition, wanted="yes/no", variables=VARIABLES, names=dict(clause.names or {})
            )
    steps = CONDITION_STEPS + STEPS_PER_PLAYER * len(players.seated(game))
    with reading(game, Reach.DEFAULTS):
        return bool(isolation.evaluate_apart(game, checked[key], given(game, player, proposal), steps))


def _answers_for(game: Game, formula: Formula, player: Player, proposal: Proposal) -> Iterator[Any]:
    """Yield what each rule's formula says of a silent player. Those of the first release pass over the inactive."""
    for rule, answer, _ in decide(game, formula, **given(game, player, proposal)):
        if not player.inactive or INACTIVE_TOO_KEY in game.law.version(rule).names:
            yield answer


def _proxy_of(game: Game, player: Player, proposal: Proposal) -> Player:
    """Return the player whom this one votes as when silent. That is themselves if they have no proxy."""
    return next((proxy for _, proxy, _ in decide(game, PROXY, **given(game, player, proposal)) if proxy), player)


def _proxy_who_voted(game: Game, player: Player, proposal: Proposal) -> Player | None:
    """Return the first player in the chain of this player's proxies who has voted, or else has a default vote."""
    asked: dict[Player, None] = {}
    while player not in asked and speaks(game, PROXY):
        asked[player] = None
        player = _proxy_of(game, player, proposal)
        if player.seat and game.state.find(Vote, proposal.id, player.id):
            return player
    rules = (each.rule for each in deciders_of(game, PROXY))
    chain = [*asked][1:] if asked and not any(from_first_release(game, rule) for rule in rules) else []
    return next((each for each in chain if each.seat and _default_word(game, each, proposal)), None)


def _default_word(game: Game, player: Player, proposal: Proposal) -> str | None:
    """Return what a rule that picks out this silent player makes of their silence, or None."""
    spoken = (word for word, formula in SILENT_AS.items() if speaks(game, formula))
    return next((word for word in spoken if any(_answers_for(game, SILENT_AS[word], player, proposal))), None)


class _Plan(NamedTuple):
    """A plan says how a player votes: as `leader` does, or as `word` if there is no leader or they have no vote."""

    word: str | None
    leader: Player | None = None


def _own_default(game: Game, player: Player, proposal: Proposal, *, by_proxy: bool = True) -> _Plan:
    """Return what a silent player votes by a proxy or by a rule that picks them out."""
    with reading(game, Reach.CAST):
        if by_proxy and player.inactive:
            by_proxy = speaks(game, PROXY) and any(_answers_for(game, PROXY, player, proposal))
        return _Plan(
            _default_word(game, player, proposal), _proxy_who_voted(game, player, proposal) if by_proxy else None
        )


def default_of_silence(game: Game, player: Player, proposal: Proposal) -> str | None:
    """Return what `silent players vote …` makes of this player's silence, if a rule says that.

    It passes over the inactive, or enough absent players would defeat every proposal for good.
    """
    with reading(game, Reach.CAST):
        answers = (
            decide(game, SILENT, **given(game, player, proposal))
            if speaks(game, SILENT) and not player.inactive
            else ()
        )
        return next((YES if holds else NO for _, holds, _ in answers), None)


def has_a_vote_in(game: Game, player: Player, proposal: Proposal) -> bool:
    """Return whether the player has voted, or a proxy or a default of their own votes for them.

    `silent players vote …` is no such default: it is what silence costs, and would end every vote as it began.
    This never depends on how anyone voted, so it is safe to show on a secret ballot.
    """
    if game.state.find(Vote, proposal.id, player.id):
        return True
    return any(_own_default(game, player, proposal))


def ends_the_vote(game: Game, formula: Formula, proposal: Proposal) -> bool:
    """Return whether some rule's formula for ending a vote early holds.

    A formula that reads only the turnout is meant to wait for the players. So it must also hold without the votes that
    would complete every turnout at the first vote: `silent players vote …`, and proxies if every player has one.
    """
    counting, about_turnout = game.scratch(Counting), []
    counting.sides_read = False
    for rule, holds, _ in decide(game, formula, **about(game, proposal)):
        if holds and counting.sides_read:
            return True
        about_turnout += [rule] if holds else []
        counting.sides_read = False
    counting.waiting_for_players = True
    try:
        again = decide(game, formula, **about(game, proposal)) if about_turnout else ()
        return any(holds and rule in about_turnout for rule, holds, _ in again)
    finally:
        counting.waiting_for_players = False


class _Resolver:
    """This resolves the votes on one proposal, as far as the present reach goes."""

    def __init__(self, game: Game, proposal: Proposal, voters: list[Player]) -> None:
        self.game, self.proposal, self.voters = game, proposal, voters
        self.counting, self.options = game.scratch(Counting), options(game)
        self.entitled = {each.id: each for each in voters}

    def resolve(self) -> dict[Player, str]:
        game, proposal = self.game, self.proposal
        plans = dict[Player, _Plan]()
        for vote in votes_on(game, proposal):
            player = self.entitled.get(vote.player_id) or game.state.need(Player, vote.player_id)
            plans[player] = self._plan(vote, player)
        silent = [each for each in self.voters if each not in plans and each.human]
        if word := self.counting.supposed.get(proposal):
            plans |= {each: _Plan(word) for each in silent if not each.inactive}
        if self.counting.reach >= Reach.DEFAULTS:
            by_proxy = not (self.counting.waiting_for_players and self._everyone_has_a_proxy())
            plans |= {
                each: _own_default(game, each, proposal, by_proxy=by_proxy) for each in silent if each not in plans
            }
        words = _follow(plans)
        for each in silent if self.counting.reach >= Reach.DEFAULTS and not self.counting.waiting_for_players else ():
            words[each] = words[each] or default_of_silence(game, each, proposal)
        return {each: word for each in plans if each.id in self.entitled and (word := words[each])}

    def _everyone_has_a_proxy(self) -> bool:
        with reading(self.game, Reach.CAST):
            return all(_proxy_of(self.game, each, self.proposal) is not each for each in self.voters)

    def _plan(self, vote: Vote, player: Player) -> _Plan:
        if not vote.clauses:
            return self._plan_of(Clause(vote.word), player) if vote.word in STANDARD else _Plan(vote.word)
        # A condition that can no longer be worked out leaves the vote to its fallback.
        with suppress(Refusal):
            clauses = clauses_of(vote)
            for clause in clauses:
                if clause.condition and self.counting.reach < Reach.ALL:
                    return _Plan(None)
                if not clause.condition or condition_holds(self.game, clause, player, self.proposal):
                    plan = self._plan_of(clause, player)
                    # In "endorse Ann, otherwise no", the last clause is the voter's own fallback.
                    return plan if clause.condition or clause is clauses[-1] else plan._replace(word=clauses[-1].word)
        option = self.options.get(vote.word)
        return _Plan(self._fallback(option, player) if option else None)

    def _plan_of(self, clause: Clause, player: Player) -> _Plan:
        option = self.options.get(clause.word)
        if option is None:
            return _Plan(clause.word if clause.word in STANDARD else None)
        if asks_for(option) == A_PLAYER:
            leader = self.entitled.get(clause.target or 0)
        else:
            with reading(self.game, Reach.NONE):
                leader = line_of(self.game, option, "follows", player, self.proposal)
        word = self._fallback(option, player, clause.word if clause.word in STANDARD else ABSTAIN)
        return _Plan(word, leader if leader and leader.id in self.entitled else None)

    def _fallback(self, option: Defined, player: Player, usual: str = ABSTAIN) -> str | None:
        """Return what an option counts as when it follows nobody."""
        for word in (YES, NO):
            if f"{word} if" in option.formulas and self.counting.reach < Reach.ALL:
                return None
            with reading(self.game, Reach.DEFAULTS):
                if line_of(self.game, option, f"{word} if", player, self.proposal):
                    return word
        stated: str | None = option.fields.get("counts as") or option.fields.get("fallback")
        if stated is None and usual == ABSTAIN:
            return ABSTAIN if settings_for(self.game, self.proposal).flag("voting.abstentions") else None
        return None if stated == NOTHING else stated or usual


def _follow(plans: dict[Player, _Plan]) -> dict[Player, str | None]:
    """Return each player's word. Those who follow one another in a loop each fall back on their own."""
    words: dict[Player, str | None] = {}
    for start in plans:
        chain: list[Player] = []
        player: Player | None = start
        while player in plans and player not in words and player not in chain:
            assert player is not None
            chain.append(player)
            player = plans[player].leader
        if player is not None and player in chain:
            words |= {each: plans[each].word for each in chain[chain.index(player) :]}
        for each in reversed(chain):
            if each not in words:
                leader = plans[each].leader
                words[each] = (words.get(leader) if leader else None) or plans[each].word
    return words


def effective_votes(game: Game, proposal: Proposal, voters: list[Player]) -> dict[Player, str]:
    """Return the word that counts for each of `voters` who has one: those who voted in order, and then the silent.

    Every count goes through this, by way of `tally.count_votes`. It changes nothing, and throws no dice.
    """
    counting = game.scratch(Counting)
    counting.depth += 1
    try:
        return _Resolver(game, proposal, voters).resolve()
    finally:
        counting.depth -= 1
        if not counting.depth:
            counting.known.clear()
