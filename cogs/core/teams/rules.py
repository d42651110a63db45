"""Keeps the teams that players' rules define: who is in each, and what is said to it in private."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import partial
from typing import Annotated, Any

from bot.api import (
    Absent,
    Arg,
    Fact,
    Game,
    LawChanged,
    Mechanic,
    Option,
    Order,
    RuleChanged,
    Value,
    Wanted,
    escape,
    fold,
    lawmaking,
    quote,
    who,
    with_names,
)
from bot.api.effects import LIST, for_display, frame_of, in_standing_rule, isolation, standing_effects, variables
from cogs.core.roster.rules import Leaving, Left, Statuses
from cogs.core.standing import secrets
from cogs.core.standing.blocks import check_unguarded, declarer, definitions, in_effect, is_titled, key_named
from cogs.core.status.rules import AboutMe
from models import Player
from models.offices import Team

teams = Mechanic.load(__name__)

#: The type's name has a capital, unlike the key of any `kind`, so that a game's own `kind "Team"` keeps its meaning.
TYPE = "Team"
#: This many teams get a channel. The members of any others are told in private.
MOST_CHANNELS = 25

AnyTeam = Annotated[Team, TYPE]

PRIVATE_CHANNELS = teams.part(
    "teams",
    "Team channels",
    "Each team has a private channel that rules can post to. The server's administrators can read them all.",
    needs=("Manage Channels", "Manage Roles"),
    watches=(Player, Team),
)


@dataclass(frozen=True)
class JoinedTeam(Fact):
    """A player has joined a team."""

    player: Player
    team: Team


@dataclass(frozen=True)
class LeftTeam(Fact):
    """A player has left a team."""

    player: Player
    team: Team


TEAM = teams.blueprint(
    "team",
    handler="when joined",
    variables={"player": "player", "team": TYPE},
    declare=declarer(Team),
    lends=lambda name: [Value((name,), TYPE, lambda game, _: game.state.find(Team, fold(name)), listed=False)],
)
teams.lend_type(
    TYPE, Team, lambda _, team: escape(team.name), in_play=lambda game, team: is_titled(game, TEAM, team.key)
)


def all_teams(game: Game) -> list[Team]:
    """Return the teams that some rule defines, oldest first."""
    return [team for team in game.state.all(Team) if is_titled(game, TEAM, team.key)]


def members_of(game: Game, team: Team) -> list[Player]:
    return [game.state.need(Player, each) for each in team.member_ids]


def teams_of(game: Game, player: Player) -> list[Team]:
    return [team for team in game.state.all(Team) if player.id in team.member_ids]


@teams.verb("{player} joins {team}", "Ann joins Red", cost=20)
def join(game: Game, player: Player, team: AnyTeam) -> None:
    """Add a player to a team, if they are not in it. They stay in any other."""
    _enter(game, player, team, [])


def _enter(game: Game, player: Player, team: Team, leaving: list[Team]) -> None:
    """Add a player to a team. Its `only if` may ask where they come from, so it is tested before they leave any."""
    defined = in_effect(game, TEAM, team.key)
    if player.id in team.member_ids:
        return
    check_unguarded(game, TEAM, team.key)
    if defined is None:
        raise Absent("The rule of that team is suspended.")
    given = {"player": player, "team": team}
    if not all(isolation.worked_out(game, defined.rule, each.test, given) for each in defined.conditions):
        raise Absent(f"{who(player)} can't join {escape(team.name)} (rule {defined.rule.shown}).")
    for other in leaving:
        leave(game, player, other)
    team.member_ids = [*team.member_ids, player.id]
    game.say(f"{who(player)} joins {escape(team.name)}.")
    if defined.body:
        isolation.guarded(game, defined.rule, partial(defined.body.run, frame_of(game, given)))
    game.hooks.report(JoinedTeam(player, team))


@teams.verb("{player} leaves {team}", "Ann leaves Red", cost=20)
def leave(game: Game, player: Player, team: AnyTeam) -> None:
    """Take a player out of a team, if they are in it."""
    if player.id in team.member_ids:
        check_unguarded(game, TEAM, team.key)
        _take_out(game, player, team)


def _take_out(game: Game, player: Player, team: Team) -> None:
    team.member_ids = [each for each in team.member_ids if each != player.id]
    game.say(f"{who(player)} leaves {escape(team.name)}.")
    game.hooks.report(LeftTeam(player, team))


def _move(game: Game, player: Player, team: Team | None) -> None:
    """Make this the player's only team, or with None, take them out of all."""
    with game.undoing_on_error():
        others = [each for each in teams_of(game, player) if each is not team]
        if team and player.id not in team.member_ids:
            _enter(game, player, team, others)
        else:
            for other in others:
                leave(game, player, other)


@teams.verb(
    "tell {team} {text}",
    'tell Red "Only your team can see this."',
    cost=20,
    words=lambda _, team, text: f"In private, the members of {team} are told {text}.",
)
def tell_team(game: Game, team: AnyTeam, text: str) -> None:
    text = for_display(text)
    game.hooks.step((1 + len(text) // 20) * max(1, len(team.member_ids)))
    source = game.citation.reason if in_standing_rule(game) and game.citation else "the game"
    place = (PRIVATE_CHANNELS.name, str(team.id)) if PRIVATE_CHANNELS.is_on(game) else None
    said = f"To {escape(team.name)}, from {source}:\n{quote(with_names(game, text))}"
    game.confide(place, members_of(game, team), said)


@teams.values("game")
def the_teams(_game: Game) -> Iterable[Value]:
    yield Value(("teams",), LIST + TYPE, lambda game, _: all_teams(game), listed=False, gives_way=True)


@teams.values("player")
def a_players_teams(_game: Game) -> Iterable[Value]:
    def first(game: Game, player: Player) -> Team | None:
        return next(iter(teams_of(game, player)), None)

    yield Value(("team",), TYPE, first, _move, narrates=True, listed=False, gives_way=True)
    yield Value(("teams",), LIST + TYPE, teams_of, listed=False, gives_way=True)


@teams.values(TYPE)
def a_teams_parts(_game: Game) -> Iterable[Value]:
    yield Value(("members",), LIST + "player", members_of)
    yield Value(("name",), "text", lambda _, team: team.name)


def _read_which(game: Game, typed: str) -> str:
    """Return the key of the team that an event names, or "" for any team."""
    return "" if fold(typed) in {"a team", "any team"} else key_named(game, TEAM, typed)


def _names(game: Game, _player: Player | None) -> Iterable[Option]:
    return [Option(name, name) for name in ("a team", *(each.name for each in definitions(game, TEAM).values()))]


@teams.event("a player joins {which}", JoinedTeam, player="player", team=TYPE)
@teams.event("a player leaves {which}", LeftTeam, player="player", team=TYPE)
def _came_or_went(
    _game: Game, fact: JoinedTeam | LeftTeam, which: Annotated[str, Arg("A team", _read_which, _names)]
) -> dict[str, Any] | None:
    return {"player": fact.player, "team": fact.team} if which in {"", fact.team.key} else None


@teams.on(LawChanged, Order.LAST)
@teams.on(RuleChanged, Order.LAST)
def keep_up_with_the_law(game: Game, _fact: Fact) -> None:
    """Remove each team whose rule is gone, so that a later one has none of its secrets. Remake a restored rule's."""
    for defined in definitions(game, TEAM).values():
        declarer(Team)(game, defined.name, {})
    for team in [each for each in game.state.all(Team) if not is_titled(game, TEAM, each.key)]:
        if game.citation:
            # The rest of the proposal may give the team to another rule.
            lawmaking.report_afterwards(game, LawChanged())
        else:
            variables.forget_secrets(game, team)
            game.state.remove(team)


@teams.on(Leaving, Order.FIRST)
@teams.on(Left)
def a_leaver_leaves_every_team(game: Game, fact: Leaving | Left) -> None:
    """Take a leaver out of their teams. This runs before and after they leave, since a rule may add them in between."""
    for team in teams_of(game, fact.player):
        _take_out(game, fact.player, team)


@teams.answers(Statuses)
def their_teams(game: Game, query: Statuses) -> Iterable[str]:
    return [escape(team.name) for team in teams_of(game, query.player)]


@teams.answers(AboutMe)
def their_teams_secrets(game: Game, query: AboutMe) -> Iterable[str]:
    for team in teams_of(game, query.player):
        for value in standing_effects(game).own_values.get(TYPE, ()):
            if value.hidden:
                yield f"🔒 {secrets.line_for(game, TYPE, value, team)}"


@PRIVATE_CHANNELS.wants
def a_channel_for_each_team(game: Game) -> Iterable[Wanted]:
    for team in all_teams(game)[:MOST_CHANNELS]:
        topic = f"Only the members of {team.name}, in {game.record.name}, and the server's administrators can see this."
        yield Wanted(str(team.id), "private", fold(team.name).replace(" ", "-"), topic, members_of(game, team))


@teams.invariant
def every_member_has_a_seat(game: Game) -> Iterable[str]:
    for team in game.state.all(Team):
        for member in members_of(game, team):
            if member.seat is None:
                yield f"{member.name} has left, and is still in {team.name}"
