"""Lets effects read, fill and vacate offices, call their elections, and hear of all that."""

from collections.abc import Iterable
from typing import Annotated, Any

from bot.api import (
    Absent,
    Arg,
    Game,
    Option,
    Value,
    escape,
    prompts,
)
from bot.api.effects import (
    LIST,
    Defined,
    check_bypass,
    sentence,
    times,
)
from cogs.core.offices.rules import offices
from cogs.core.offices.tenure import (
    OFFICE,
    RETRY,
    TYPE,
    ElectionBegan,
    ElectionEnded,
    HandedOver,
    appoint,
    call_an_election,
    carry_on,
    election,
    held_since,
    holder_of,
    last_holder_of,
    row_of,
)
from cogs.core.standing.blocks import check_unguarded, definitions, in_effect, is_titled, key_named
from models import Player
from models.offices import Office


@offices.values("game")
def the_offices(_game: Game) -> Iterable[Value]:
    def defined(game: Game, _owner: None) -> list[Office]:
        return [office for office in game.state.all(Office) if is_titled(game, OFFICE, office.key)]

    yield Value(("offices",), LIST + TYPE, defined, listed=False, gives_way=True)


@offices.values(TYPE)
def an_offices_parts(_game: Game) -> Iterable[Value]:
    def hand_over(game: Game, office: Office, player: Player | None) -> None:
        if (defined := definitions(game, OFFICE).get(office.key)) is None:
            raise Absent(f"{escape(office.name)} is no longer an office.")
        check_bypass(game, defined.rule)
        appoint(game, office, player)

    yield Value(("holder",), "player", holder_of, hand_over, narrates=True)
    yield Value(("last holder",), "player", last_holder_of)
    yield Value(("since",), times.TIME, held_since)
    yield Value(("name",), "text", lambda _, office: office.name)


def _names(game: Game, _player: Player | None) -> Iterable[Option]:
    return [Option(each.name, each.name) for each in definitions(game, OFFICE).values()]


Named = Annotated[str, Arg("An office", lambda game, typed: key_named(game, OFFICE, typed), _names)]


def _in_effect_or_absent(game: Game, key: str) -> Defined:
    defined = in_effect(game, OFFICE, key)
    if defined is None:
        raise Absent("The rule of that office is suspended.")
    return defined


def _name(game: Game, key: str) -> str:
    return escape(row_of(game, key).name)


@offices.verb(
    "hold an election for {office}",
    "hold an election for Speaker",
    cost=200,
    words=lambda game, office: f"An election for {_name(game, office)} begins.",
)
def hold_an_election(game: Game, office: Named) -> None:
    check_unguarded(game, OFFICE, office)
    row = row_of(game, office)
    if election.open(game, row):
        raise Absent(f"An election for {escape(row.name)} is already under way.")
    if not call_an_election(game, row, _in_effect_or_absent(game, office)):
        raise Absent(f"Nobody can stand for {escape(row.name)}.")


@offices.verb("nobody becomes {office}", "nobody becomes Speaker")
def vacate(game: Game, office: Named) -> None:
    check_unguarded(game, OFFICE, office)
    appoint(game, row_of(game, office), None)


@offices.verb(
    "{player} becomes {office}",
    "Ann becomes Speaker",
    words=lambda game, player, office: sentence(f"{player} becomes {_name(game, office)}"),
)
def take_office(game: Game, player: Player, office: Named) -> None:
    check_unguarded(game, OFFICE, office)
    appoint(game, row_of(game, office), player)


@offices.verb("cancel the election for {office}", "cancel the election for Speaker")
def cancel_the_election(game: Game, office: Named) -> None:
    check_unguarded(game, OFFICE, office)
    row = row_of(game, office)
    if not election.open(game, row):
        raise Absent(f"No election for {escape(row.name)} is under way.")
    prompts.withdraw(game, election.open(game, row)[0])
    game.say(f"The election for {escape(row.name)} is cancelled.")
    carry_on(game, row, _in_effect_or_absent(game, office), vacancy=RETRY)


@offices.event("{office} changes [hands]", HandedOver, holder="player", predecessor="player")
def _handed_over(_game: Game, fact: HandedOver, office: Named) -> dict[str, Any] | None:
    return {"holder": fact.holder, "predecessor": fact.predecessor} if fact.office.key == office else None


@offices.event("an|any office changes [hands]", HandedOver, office=TYPE, holder="player", predecessor="player")
def _any_handed_over(_game: Game, fact: HandedOver) -> dict[str, Any]:
    return {"office": fact.office, "holder": fact.holder, "predecessor": fact.predecessor}


@offices.event("an election for {office} begins|starts", ElectionBegan)
def _election_began(_game: Game, fact: ElectionBegan, office: Named) -> dict[str, Any] | None:
    return {} if fact.office.key == office else None


@offices.event("an election for {office} ends|closes", ElectionEnded, winner="player", voters="list of player")
def _election_ended(_game: Game, fact: ElectionEnded, office: Named) -> dict[str, Any] | None:
    return {"winner": fact.winner, "voters": list(fact.voters)} if fact.office.key == office else None


@offices.event("a player wins an|the election for {office}", ElectionEnded, player="player")
def _election_won(game: Game, fact: ElectionEnded, office: Named) -> dict[str, Any] | None:
    ended = _election_ended(game, fact, office)
    return {"player": ended["winner"]} if ended and ended["winner"] else None
