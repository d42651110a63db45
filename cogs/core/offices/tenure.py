"""Decides who holds each office that players' rules define, for how long, and who comes next."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import timedelta
from fractions import Fraction
from functools import partial
from typing import Any

from bot.api import (
    Absent,
    Arg,
    CardsOutdated,
    Fact,
    Game,
    LawChanged,
    Order,
    RuleChanged,
    Tick,
    Trait,
    Value,
    escape,
    everyone,
    fold,
    lawmaking,
    prompts,
    who,
)
from bot.api.effects import (
    Defined,
    answers,
    frame_of,
    from_first_release,
    isolation,
    schedules,
    times,
)
from cogs.core.offices.rules import offices
from cogs.core.roster.rules import Joined, Leaving, Left, Statuses, active_humans
from cogs.core.standing.blocks import declared, declarer, in_effect, is_titled
from models import Player, Prompt
from models.offices import Office

ABSTAIN = "(abstain)"
SHORTEST_TERM = timedelta(hours=1)
#: How soon an office that could not be filled is tried again.
RETRY = timedelta(days=1)
_USUAL_ELECTION = timedelta(days=2)

succession = offices.timer("succession", "An office passes on", Tick.EXPIRY)
succession.subject = lambda game, office_id: game.state.need(Office, office_id).name
election = offices.prompt("election", "An election closes")


@dataclass(frozen=True)
class HandedOver(Fact):
    """An office has changed hands. A holder or a predecessor of None stands for a vacancy."""

    office: Office
    holder: Player | None
    predecessor: Player | None


@dataclass(frozen=True)
class ElectionBegan(Fact):
    """An election for an office has begun."""

    office: Office


@dataclass(frozen=True)
class ElectionEnded(Fact):
    """An election has been counted. The winner is None if no candidate had a vote."""

    office: Office
    winner: Player | None
    voters: tuple[Player, ...] = ()


row_of = partial(declared, Office)


def holder_of(game: Game, office: Office) -> Player | None:
    return game.state.get(Player, office.holder_id or 0)


def last_holder_of(game: Game, office: Office) -> Player | None:
    """Return the holder, or if the office is vacant, whoever held it last. They may have left the game."""
    return holder_of(game, office) or _vacated_by.get(game, office)


def held_since(_game: Game, office: Office) -> Any:
    return times.of_moment(office.since) if office.since else times.NEVER


def _values(name: str) -> Iterable[Value]:
    """Yield the values that an office lends to the effects language: its holder, since when, and any election."""
    key = fold(name)

    def since(game: Game, _owner: None) -> Any:
        return held_since(game, row_of(game, key))

    def backdate(game: Game, _owner: None, time: Fraction) -> None:
        row_of(game, key).since = times.as_moment(game, time)

    yield Value(
        (name,),
        "player",
        lambda game, _: holder_of(game, row_of(game, key)),
        lambda game, _, player: appoint(game, row_of(game, key), player),
        narrates=True,
    )
    yield Value(
        (f"last {name}",),
        "player",
        lambda game, _: last_holder_of(game, row_of(game, key)),
        listed=False,
        gives_way=True,
    )
    yield Value((f"{name} since",), times.TIME, since, backdate, listed=False)
    yield Value(
        (f"electing {name}",), "yes/no", lambda game, _: bool(election.open(game, row_of(game, key))), listed=False
    )


_LENGTH = Arg("A length of time", lambda _, typed: schedules.read_length(typed, SHORTEST_TERM))
OFFICE = offices.blueprint(
    "office",
    handler="when filled",
    variables={"player": "player"},
    fields={"term": _LENGTH, "election": _LENGTH},
    formulas={"successor": "player"},
    declare=declarer(Office),
    lends=_values,
)


#: The type's name has a capital, unlike the key of any `kind`, so that a game's own `kind "Office"` keeps its meaning.
TYPE = "Office"
offices.lend_type(
    TYPE,
    Office,
    lambda _, office: escape(office.name),
    in_play=lambda game, office: is_titled(game, OFFICE, office.key),
)
_vacated_by: Trait[Player | None] = offices.trait("vacated by", "player", None, of=TYPE, lent=False)
#: This is who held the office as its rule was repealed. They get it back if that rule is restored.
_deposed: Trait[Player | None] = offices.trait("deposed", "player", None, of=TYPE, lent=False)
#: This is the last holder, if they resigned and the office is still vacant.
resigned_by: Trait[Player | None] = offices.trait("resigned by", "player", None, of=TYPE, lent=False)


def _fills_itself(defined: Defined) -> bool:
    return "successor" in defined.formulas or "election" in defined.fields


def _schedule_succession(game: Game, office: Office, defined: Defined, *, vacancy: timedelta) -> None:
    """Start the succession timer for a holder's term, or for `vacancy` if the office is empty and fills itself.

    Cancel the timer if neither applies, or if an election is already under way for the vacancy.
    """
    wait = defined.fields.get("term") if office.holder_id else vacancy if _fills_itself(defined) else None
    if wait is None or (election.open(game, office) and not office.holder_id):
        succession.cancel(game, office)
    else:
        succession.start(game, office, wait)


def carry_on(game: Game, office: Office, defined: Defined, *, vacancy: timedelta) -> None:
    """Go on after an election that chose nobody. One that was called early does not lengthen the holder's term."""
    if office.holder_id and succession.row(game, office):
        return
    if (
        office.holder_id
        and "term" in defined.fields
        and ("successor" in defined.formulas or not _fills_itself(defined))
    ):
        succession.start(game, office, timedelta(0))
    else:
        _schedule_succession(game, office, defined, vacancy=vacancy)


def appoint(game: Game, office: Office, player: Player | None, *, is_new: bool = True) -> None:
    """Give the office to the player, or vacate it with None.

    Appointing the holder again starts a new term. An office that fills itself does so once this action is over.
    Without `is_new`, the office's `when filled` block does not run.
    """
    if player and player.seat is None:
        raise Absent(f"{who(player)} has left the game.")
    game.hooks.step(20)
    before, name = holder_of(game, office), escape(office.name)
    _vacated_by.set(game, office, None if player else last_holder_of(game, office))
    office.holder_id = player.id if player else None
    if player:
        resigned_by.set(game, office, None)
    if player and player is not before:
        game.say(f"🎖️ {who(player)} becomes {name}{f', after {who(before)}' if before else ''}.", ping=[player])
    elif before:
        game.say(f"{who(before)} {'stays on as' if player else 'is no longer'} {name}.")
    defined = in_effect(game, OFFICE, office.key)
    if defined:
        # If a rule empties the office as soon as it is filled, retrying at once would loop for ever at one instant.
        _schedule_succession(game, office, defined, vacancy=RETRY if office.since == game.clock else timedelta(0))
    if player is not before:
        office.since = game.clock
        if player and is_new and defined and defined.body:
            isolation.guarded(game, defined.rule, partial(defined.body.run, frame_of(game, {"player": player})))
        game.hooks.report(HandedOver(office, player, before))
        game.hooks.report(CardsOutdated())


def _eligible(game: Game, defined: Defined, player: Player) -> bool:
    return all(isolation.worked_out(game, defined.rule, each.test, {"player": player}) for each in defined.conditions)


@succession.fires
def choose_a_successor(game: Game, office_id: int) -> None:
    office = game.state.need(Office, office_id)
    defined = in_effect(game, OFFICE, office.key)
    if defined is None or election.open(game, office):
        return
    if "election" in defined.fields and "successor" not in defined.formulas:
        if not call_an_election(game, office, defined):
            succession.start(game, office, RETRY)
        return
    rule = defined.formulas.get("successor")
    heir = isolation.worked_out(game, defined.rule, rule, {}) if rule else None
    # Otherwise a resignation would be undone at once, and would earn what `when filled` gives as often as one liked.
    is_back = heir is resigned_by.get(game, office) and not from_first_release(game, defined.rule)
    if is_back and office.since and game.clock - office.since < RETRY:
        heir = None
    appoint(game, office, heir if heir and heir.seat and _eligible(game, defined, heir) else None, is_new=not is_back)
    if office.holder_id is None:
        _schedule_succession(game, office, defined, vacancy=RETRY)


def call_an_election(game: Game, office: Office, defined: Defined) -> bool:
    """Open an election among the eligible active players. Return False if there are none."""
    voters = active_humans(game)
    candidates = [player for player in voters if _eligible(game, defined, player)]
    if not candidates:
        return False
    if not office.holder_id:
        succession.cancel(game, office)
    office.candidate_ids = [player.id for player in candidates]
    question = f"🗳️ Who is to be {escape(office.name)}? Votes are secret until the end (rule {defined.rule.shown})."
    labels = [*(player.name for player in candidates), ABSTAIN]
    election.ask(game, voters, question, labels, subject=office, within=defined.fields.get("election", _USUAL_ELECTION))
    game.hooks.report(ElectionBegan(office))
    return True


@election.finished
def count_the_election(game: Game, prompt: Prompt) -> None:
    """Appoint the candidate with the most votes, settling a tie by lot. With no votes, the holder does not change."""
    office = game.state.need(Office, prompt.subject_id)
    voters = (game.state.need(Player, each) for each in prompt.asked)
    cast = {voter: prompt.answers.get(str(voter.id)) for voter in voters if voter.seat}
    candidates = zip(prompt.options, (game.state.get(Player, each) for each in office.candidate_ids), strict=False)
    votes = {player: list(cast.values()).count(label) for label, player in candidates if player}
    leaders = [player for player in votes if votes[player] == max(votes.values()) > 0]
    game.say(
        "\n".join([f"🗳️ The election for {escape(office.name)} is over.", *answers.roll_call(prompt.options, cast)])
    )
    if leaders[1:]:
        game.say(f"🎲 {everyone(leaders)} tie, so it is settled by lot.")
    winner = game.dice.pick(leaders, "election") if leaders[1:] else next(iter(leaders), None)
    if winner:
        appoint(game, office, winner)
    elif defined := in_effect(game, OFFICE, office.key):
        carry_on(game, office, defined, vacancy=timedelta(0) if "successor" in defined.formulas else 7 * RETRY)
    game.hooks.report(ElectionEnded(office, winner, tuple(each for each in cast if cast[each] is not None)))


def _reinstate(game: Game, office: Office, defined: Defined) -> bool:
    """Give an office whose rule has just been restored back to its holder. Return whether that happened."""
    if (holder := _deposed.get(game, office)) is None:
        return False
    _deposed.set(game, office, None)
    is_restored = game.law.version(defined.rule).event == "re-enacted" and not from_first_release(game, defined.rule)
    if is_restored and holder.seat and not office.holder_id:
        appoint(game, office, holder, is_new=False)
    return office.holder_id == holder.id


@offices.on(LawChanged, Order.LAST)
@offices.on(RuleChanged, Order.LAST)
@offices.on(Joined, Order.LAST)
def keep_up_with_the_law(game: Game, _fact: Fact) -> None:
    """Bring each office's timer and election into line with its rule.

    An office is emptied when its rule is gone. While the rule is only suspended, the holder stays.
    """
    for office in game.state.all(Office):
        defined = in_effect(game, OFFICE, office.key)
        is_in_use = office.holder_id or election.open(game, office)
        if game.citation and is_in_use and not is_titled(game, OFFICE, office.key):
            # The rest of the proposal may give the office to another rule.
            lawmaking.report_afterwards(game, LawChanged())
        elif defined is None:
            succession.cancel(game, office)
            for prompt in election.open(game, office):
                prompts.withdraw(game, prompt)
            if not is_titled(game, OFFICE, office.key):
                _deposed.set(game, office, holder_of(game, office) or _deposed.get(game, office))
                office.holder_id, office.since = None, None
                _vacated_by.set(game, office, None)
                resigned_by.set(game, office, None)
        elif _reinstate(game, office, defined):
            continue
        elif (office.holder_id and "term" not in defined.fields) or not (
            succession.row(game, office) or election.open(game, office)
        ):
            _schedule_succession(game, office, defined, vacancy=timedelta(0))


def held_by(game: Game, player: Player) -> list[Office]:
    return [office for office in game.state.all(Office) if office.holder_id == player.id]


@offices.on(Leaving, Order.FIRST)
@offices.on(Left)
def a_leaver_resigns(game: Game, fact: Leaving | Left) -> None:
    """Vacate a leaver's offices. This runs before and after they leave, since a rule may appoint them in between."""
    for office in held_by(game, fact.player):
        appoint(game, office, None)
    for office in game.state.all(Office):
        office.candidate_ids = [0 if each == fact.player.id else each for each in office.candidate_ids]


@offices.answers(Statuses)
def their_offices(game: Game, query: Statuses) -> Iterable[str]:
    return [escape(office.name) for office in held_by(game, query.player)]


@offices.invariant
def every_holder_has_a_seat(game: Game) -> Iterable[str]:
    for office in game.state.all(Office):
        if (holder := holder_of(game, office)) and holder.seat is None:
            yield f"{holder.name} has left, and is still {office.name}"
