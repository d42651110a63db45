"""Sets up a game whose ids are large and whose rows come from the database, and watches its proposals' posts."""

from cogs.core.ballots.rules import CARD
from models import Proposal
from tests.harness.table import FOUR


def old_game(new_table, preset="blank", names=FOUR):
    """Return a running game that is loaded afresh for each action, so that equal ids and words are never identical."""
    table = new_table(preset, [], start=False)
    with table.store.write(table.game_id, table.now) as game, game.entry("test"):
        game.state.last_id += 300
    for name in names:
        table.do(name, "join")
    table.do("Ann", "start")
    act = table.do

    def reload_and_act(who, action, /, **args):
        table.store.drop_cached_games()
        return act(who, action, **args)

    table.do = reload_and_act
    return table


def redrawn(table, act):
    """Return the numbers of the proposals whose posts are redrawn when `act` is called."""
    before = len(table.outbox("card"))
    act()
    ids = {each["subject_id"] for each in table.outbox("card")[before:] if each["card"] == CARD}
    return table.look(lambda game: sorted(game.state.need(Proposal, each).number for each in ids))


def pinged(table, words):
    """Return the names of those who were pinged by the latest message that has these words."""
    message = next(each for each in reversed(table.outbox("message")) if words in each["text"])
    return [name for name, person in table.people.items() if person.user_id in message.get("ping", ())]


def fault(table, effects):
    """Return why an admin's effects are refused."""
    return table.refusal("Ann", "admin.apply", effects=effects, reason="A test")
