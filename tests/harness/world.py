"""Plays Nomopoly in a world that stands still until a test moves one part of it."""

from fractions import Fraction

from bot.engine import timers
from bot.engine.events import Openings
from bot.text.markdown import unescape
from cogs.nomopoly.board import marks, pawns
from models import Timer
from tests.harness.nomopoly import Boards

_PERIODS = (
    "mana.interval", "growth.interval", "veins.interval", "jekyll.interval", "twins.soonest", "twins.latest",
    "cars.interval", "robot.interval", "wind.interval", "cloud.interval", "paint_balls.soonest", "paint_balls.latest",
    "snow.interval", "trains.interval", "life.interval", "dweebles.interval", "dweebles.soonest", "dweebles.latest",
    "digest.interval",
)  # fmt: skip
#: All that starts on a random square starts near the top of the boards. The twins join the Uncolored Gang.
OUT_OF_THE_WAY = {
    "star": [33], "trees": [36, 36], "secret gold": [36, 36], "draft": [8] * 4, "cloud": [30], "wind": [1],
    "paint ball's square": [72], "paint ball": [2], "splashes": [1], "snowball": [69], "bus": [31],
}  # fmt: skip


class World(Boards):
    """This world stands still. `running` names the periods that keep their length, by the start of their keys."""

    def __init__(self, url, *sections, running=(), settings=None, dice=None, **options):
        still = {key: "300 days" for key in _PERIODS if not key.startswith(running)}
        settings = still | (settings or {})
        usual = OUT_OF_THE_WAY if int(settings.get("boards.squares", 36)) >= 36 else {}
        super().__init__(url, *sections, settings=settings, dice=usual | (dice or {}), **options)
        self.change(lambda game: game.dice.scripts.clear())

    def with_dice(self, happening, **faces):
        """Script dice by purpose, call `happening`, and return what it says in public."""
        self.roll(**faces)
        return self.told(happening)

    def says(self, who, action, /, **args):
        """Take an action, and return what it says in public."""
        return self.told(self.do, who, action, **args)

    def decrees(self, effects, **faces):
        """Apply effects as the admin with these dice, and return what that says in public."""
        return self.with_dice(lambda: self.apply(effects), **faces)

    def offered(self, who, *actions):
        """Return the labels of the buttons for these actions that the rules offer a player."""
        buttons = self.look(lambda game: game.hooks.ask(Openings(self.player(game, who))))
        return [each.label for each in buttons if each.action in actions]

    def marks(self, address):
        return self.look(lambda game: marks.by_square(game).get(self.square(game, address), []))

    def _timers(self, game, kind, subject):
        found = (each for each in game.state.all(Timer) if each.kind == kind)
        return [each for each in found if not subject or timers.describe(game, each).endswith(f": {subject}")]

    def due_in(self, kind, subject=""):
        """Return how long a timer has left, or None if it is not set."""
        return self.look(lambda game: next((each.due - self.now for each in self._timers(game, kind, subject)), None))

    def bring_forward(self, game, kind, subject=""):
        (timer,) = self._timers(game, kind, subject)
        timer.due = self.now

    def fire(self, kind, subject="", **faces):
        """Have a timer fall due now, with these dice, and return the story."""
        self.roll(**faces)
        self.change(lambda game: self.bring_forward(game, kind, subject))
        return self.told(lambda: self.wait(seconds=0))

    def thrown(self, purpose):
        """Return the number of sides of each die that has been thrown for this purpose."""
        return [die[2] for entry in self.entries() for die in entry.detail.get("dice", ()) if die[0] == purpose]

    def number(self, question):
        return Fraction(self.ask(question))

    def money(self, *names):
        return [self.has(name, "money") for name in names]

    def pieces(self, kind):
        """Return the place of each piece of this kind, by name."""
        return self.look(
            lambda game: {
                unescape(pawns.name(game, each)): pawns.place_name(game, each) for each in pawns.KINDS[kind].all(game)
            }
        )

    def shows(self, address, words):
        return any(words in each for each in self.on(address))

    def use(self, who, item, **args):
        self.apply(f'{who} gains 1 "{item}"')
        return self.told(lambda: self.do(who, "use", item=item, **args))

    def disband(self):
        """Undo the draft that opens the game."""
        self.apply(
            "for each p in players; p's twin quits its gang; set p's money to 10000; end\n"
            "set uncolored gang's money to 0"
        )
        return self

    def enlist(self, **colours):
        self.apply("\n".join(f"{name}'s twin joins the {colour} Gang" for name, colour in colours.items()))

    def put_twins(self, **addresses):
        self.apply("\n".join(f'place "{name}\'s twin" on {address}' for name, address in addresses.items()))

    def twin_turn(self, who, *faces, **others):
        return self.fire("gangs.twin_turn", f"{who}'s twin", twin=faces, **others)

    def twin_lands(self, who, address, **faces):
        """Land the player's twin on a square, by a roll of 1 and 2."""
        number, board = int(str(address).rstrip("M")), "M" if str(address).endswith("M") else ""
        self.put_twins(**{who: f"{number - 3}{board}"})
        return self.twin_turn(who, 1, 2, **faces)

    def twin(self, who):
        return self.where(f"{who}'s twin")

    def gang(self, who):
        """Return the colour of the gang that the player's twin is in, or None."""
        lines = self.do(who, "gang.list").split("\n")
        place = next(place for place, line in enumerate(lines) if line.startswith(f"- {who}'s twin"))
        heading = next(line for line in reversed(lines[:place]) if line and not line.startswith("-"))
        return None if heading == "Gangless" else heading.split()[0].lower()

    def about_twin(self, who):
        return next(line for line in self.do(who, "gang.list").split("\n") if line.startswith(f"- {who}'s twin"))

    def mojo(self, who):
        return self.number(f"{who}'s twin's mojo")

    def coffers(self, colour):
        return self.number(f"{colour} gang's money")

    def hideout(self, colour, address):
        self.apply(f"build a Small Warehouse on {address} for Dev")
        self.apply(f'the {colour} Gang seizes "Small Warehouse 1"')
