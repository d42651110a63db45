"""Makes a table like a game that has run for years, and looks at what it would post."""

from cogs.core.ballots import posts
from cogs.core.ballots.rules import numbered
from tests.harness.table import FOUR


def long_running(new_table, preset="blank"):
    """Return a game whose ids are large, and which is loaded afresh before each action, as after a restart."""
    table = new_table(preset, [], start=False)
    with table.store.write(table.game_id, table.now) as game, game.entry("test"):
        game.state.last_id += 300
    for name in FOUR:
        table.do(name, "join")
    table.do("Ann", "start")
    do = table.do

    def do_after_reloading(*args, **typed):
        table.store.drop_cached_games()
        return do(*args, **typed)

    table.do = do_after_reloading
    return table


def post_of(table, number, **columns):
    """Return a proposal's post, as it would be if the proposal had these values."""
    with table.store.write(table.game_id, table.now) as game, game.trial():
        proposal = numbered(game, number)
        for name, value in columns.items():
            setattr(proposal, name, value)
        return posts.card(game, proposal.id)


def in_a_trial(table, work):
    """Return `work(game)`, and undo whatever it did."""
    with table.store.write(table.game_id, table.now) as game, game.trial():
        return work(game)
