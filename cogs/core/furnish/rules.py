"""States the roles that a game wants, and lets its rules post in other channels."""

from collections.abc import Iterable
from typing import Annotated

from bot.api import Arg, Game, Mechanic, Message, Wanted, channels, channels_of, quote, with_names
from bot.api.effects import for_display
from cogs.core.offices.tenure import OFFICE, holder_of
from cogs.core.roster.rules import humans
from cogs.core.standing.blocks import is_titled
from cogs.core.teams.rules import all_teams, members_of
from models import Furnishing, Player, Rule
from models.offices import Office, Team

furnishings = Mechanic.load(__name__)

#: A server holds 250 roles and 500 channels, and players' rules must not use them up.
MOST_ROLES, MOST_CHANNELS = 50, 10

ROLES = furnishings.part(
    "roles",
    "Roles",
    "Players, the inactive, each office and each team have a role, kept in step with the game.",
    needs=("Manage Roles",),
    watches=(Player, Office, Team, Rule),
)
CHANNELS = furnishings.part(
    "channels",
    "Other channels",
    'Rules can `post "…" in #news`. The bot makes such a channel, or uses one that you give it.',
    needs=("Manage Channels",),
)


def groups(game: Game) -> dict[str, tuple[str, list[Player]]]:
    """Return the name and the members of each group that has a role, by the role's key."""
    seated = humans(game)
    found = {"players": ("Player", seated), "inactive": ("Inactive", [each for each in seated if each.inactive])}
    for office in game.state.all(Office):
        if is_titled(game, OFFICE, office.key):
            found[f"office {office.key}"] = office.name, list(filter(None, [holder_of(game, office)]))
    found |= {f"team {team.key}": (team.name, members_of(game, team)) for team in all_teams(game)}
    return dict(list(found.items())[:MOST_ROLES])


@ROLES.wants
def a_role_for_each_group(game: Game) -> Iterable[Wanted]:
    # The game's name keeps an office called "Moderator" from passing for the server's own, to people or to other bots.
    for key, (name, members) in groups(game).items():
        yield Wanted(key, "role", f"{name} ({game.record.name})", members=members, mentionable=key.startswith("team "))


@CHANNELS.wants
def the_channels_that_rules_post_in(game: Game) -> Iterable[Wanted]:
    for row in CHANNELS.rows(game):
        if row.name and row.key[0] in "<#":
            yield Wanted(row.key, "text", row.name, f"The rules of {game.record.name} post in #{row.name}.")


def channel_row(game: Game, name: str) -> Furnishing | None:
    """Return the row of the channel that rules know by this mention or `#name`, if they may post there."""
    rows = (row for row in CHANNELS.rows(game) if row.key[0] in "<#")
    return next((row for row in rows if name in {row.key, f"#{row.name}", f"<#{row.discord_id}>"}), None)


@furnishings.verb(
    "post {text} in {channel}",
    'post "Hear ye!" in #news',
    cost=20,
    words=lambda _, text, channel: f"The bot posts {text} in {channel.shown}, if an admin allows that channel.",
)
def post(game: Game, text: str, channel: Annotated[channels.Channel, Arg("A channel", channels.read_channel)]) -> None:
    """Post in another channel if the game may, and otherwise in its own. Either way the words are public."""
    text = for_display(text)
    game.hooks.step(len(text) // 20)
    is_allowed = CHANNELS.is_on(game) and channel.name not in [f"<#{each}>" for each in channels_of(game)]
    row = channel_row(game, channel.name) if is_allowed else None
    if is_allowed and not row and channel.name[0] == "#" and len(CHANNELS.rows(game)) < MOST_CHANNELS:
        row = CHANNELS.row(game, channel.name, "text")
        row.name = channel.name[1:]
    if game.in_trial:
        game.say(f"Posted in {channel.shown}, if an admin allows that channel:")
    game.post(Message(quote(with_names(game, text)), place=(CHANNELS.name, row.key) if row else ()))
