"""Implements the `vote` block, with which a game defines its own ways to vote, such as an endorsement or a veto."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import partial
from typing import Any

from bot.api import Game, Query, Refusal, Value, choice, echo, fold, line, who
from bot.api.effects import Defined, frame_of, isolation, standing_effects
from cogs.core.ballots.franchise import cited
from cogs.core.ballots.rules import (
    ABSTAIN,
    NO,
    STILL_OPEN,
    YES,
    CardExtras,
    Conditions,
    Finding,
    NeutralWords,
    ProposalClosed,
    ProposalStruck,
    about,
    ballots,
)
from models import Player, Proposal

STANDARD = (YES, NO, ABSTAIN)
#: These words are always read as the standard votes, whatever a game calls those.
ALIASES = {YES: YES, "yea": YES, "yeah": YES, "aye": YES, NO: NO, "nay": NO, ABSTAIN: ABSTAIN}
#: What a voter can be asked for.
A_PLAYER, A_CONDITION = "a player", "a condition"
#: A vote that comes to this is left out of the count.
NOTHING = "nothing"
#: A button's id has room for only so long a name.
LONGEST_NAME = 20
#: The variables of an option's lines, and of a voter's condition.
VARIABLES = {"player": "player", **STILL_OPEN}


def _other_names(fields: dict[str, Any]) -> list[str]:
    return [fold(each) for each in fields.get("also called", "").split(",") if fold(each)]


def _check_new_option(game: Game, name: str, fields: dict[str, Any]) -> None:
    word = fold(name)
    own_names = {fold(game.settings.text(f"voting.{each}_word")): each for each in STANDARD}
    if word in STANDARD and (labels := fields.keys() - {"also called"}):
        raise Refusal(f"{echo(name)} is a standard vote, so it can't have `{min(labels)}:`.")
    if word not in STANDARD and (standard := (own_names | ALIASES).get(word)):
        raise Refusal(f'{echo(name)} is a standard vote. To add to it, write `vote "{standard.capitalize()}"`.')
    if word in game.hooks.ask(NeutralWords()):
        raise Refusal(f"{echo(name)} is already a vote in this game.")
    if taken := next((each for each in _other_names(fields) if (own_names | ALIASES).get(each, word) != word), None):
        raise Refusal(f"{echo(taken)} is a standard vote, so no other vote can be called that.")
    if len(name) > LONGEST_NAME:
        raise Refusal(f"A vote's name can have at most {LONGEST_NAME} characters.")
    if {"counts as", "fallback"} <= fields.keys():
        raise Refusal("Write `counts as:` or `fallback:`, but not both.")


@dataclass(frozen=True)
class OptionValues(Query[tuple[str, Value]]):
    """This asks for the values that a `vote` block adds, each after the type that has it."""

    word: str


VOTE = ballots.blueprint(
    "vote",
    handler="when counted",
    variables=VARIABLES,
    fields={
        "also called": line("Other words for it, with commas between them"),
        "asks for": choice("What the voter must add", A_PLAYER, A_CONDITION),
        "counts as": choice("What it counts as", *STANDARD, NOTHING),
        "fallback": choice("What it counts as if nothing else settles that", *STANDARD, NOTHING),
    },
    formulas={"follows": "player", "yes if": "yes/no", "no if": "yes/no", "kills": "yes/no", "final": "yes/no"},
    declare=_check_new_option,
    provides=lambda game, name, _: [] if fold(name) in ALIASES else game.hooks.ask(OptionValues(fold(name))),
    pure=True,
    overridden=["ballots.voting"],
)


def options(game: Game) -> dict[str, Defined]:
    """Return the `vote` blocks of the running rules, by the word that a vote stores. Some may be for standard votes."""
    effects = standing_effects(game)
    return {fold(each.name): each for each in effects.defined if each.blueprint is VOTE and effects.runs(each.rule)}


def words_by_name(game: Game) -> dict[str, str]:
    """Return the word that is stored for each name of the game's own options. A main name beats an `also called`."""
    own = {word: each for word, each in options(game).items() if word not in STANDARD}
    return {name: word for word, each in own.items() for name in _other_names(each.fields)} | {key: key for key in own}


def other_standard_names(game: Game) -> list[tuple[str, str]]:
    """Return each name that an `also called` line gives to a standard vote, with that vote."""
    blocks = options(game)
    return [(name, word) for word in STANDARD if word in blocks for name in _other_names(blocks[word].fields)]


def asks_for(option: Defined | None) -> str | None:
    """Return `A_PLAYER` or `A_CONDITION` if the voter must add one to this option."""
    return option.fields.get("asks for") if option else None


def follows(option: Defined | None) -> bool:
    """Return whether this option makes a vote the same as another player's."""
    return option is not None and (asks_for(option) == A_PLAYER or "follows" in option.formulas)


def variables_for(game: Game, player: Player, proposal: Proposal) -> dict[str, Any]:
    """Return the values of `VARIABLES` for this player's vote."""
    return {"player": player, **about(game, proposal)}


def line_of(game: Game, option: Defined | None, label: str, player: Player, proposal: Proposal) -> Any:
    """Evaluate one of an option's formulas for a player's vote. Return None if it has no such line, or that fails."""
    if option is None or label not in option.formulas:
        return None
    return isolation.worked_out(game, option.rule, option.formulas[label], variables_for(game, player, proposal))


def objection(game: Game, option: Defined | None, player: Player, proposal: Proposal) -> str | None:
    """Return why an option's `only if` lines bar the player from it on this proposal, or None."""
    if option is None:
        return None
    for each in option.conditions:
        work_out = partial(isolation.worked_out, game, option.rule, variables=variables_for(game, player, proposal))
        if not work_out(each.test):
            return cited(each.reason(work_out), option.rule.shown)
    return None


def kill_if_it_does(game: Game, word: str, player: Player, proposal: Proposal) -> bool:
    """Return whether the vote that the player has just cast kills the proposal, and if so record that it did."""
    option = options(game).get(word)
    if not (option and line_of(game, option, "kills", player, proposal)):
        return False
    if player not in killers(game, proposal):
        proposal.kills = [*proposal.kills, [player.id, option.rule.shown]]
    return True


def killers(game: Game, proposal: Proposal) -> list[Player]:
    """Return the players whose votes have killed the proposal. They are as secret as its votes."""
    return [game.state.need(Player, player_id) for player_id, _ in proposal.kills]


def _kills_in_words(game: Game, proposal: Proposal) -> list[str]:
    return [cited(f"{who(game.state.need(Player, each))}'s vote killed it.", rule) for each, rule in proposal.kills]


@ballots.answers(Conditions)
def a_killed_proposal_fails(game: Game, query: Conditions) -> Iterable[Finding]:
    return [Finding(False, line) for line in _kills_in_words(game, query.proposal)]


@ballots.answers(CardExtras)
def show_who_killed_it(game: Game, query: CardExtras) -> Iterable[str]:
    return [] if query.proposal.secret else _kills_in_words(game, query.proposal)


@ballots.on(ProposalStruck)
def forget_secret_kills(_game: Game, struck: ProposalStruck) -> None:
    if struck.proposal.secret:
        struck.proposal.kills = []


@ballots.on(ProposalClosed)
def run_the_options_blocks(game: Game, closed: ProposalClosed) -> None:
    for player, vote in closed.tally.chosen.items():
        option = options(game).get(vote.word) if vote.clauses or vote.word in STANDARD else None
        if option and option.body:
            frame = frame_of(game, variables_for(game, player, closed.proposal))
            isolation.guarded(game, option.rule, partial(option.body.run, frame))
