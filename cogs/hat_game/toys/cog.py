from cogs.hat_game.toys.big_ball import throw
from cogs.hat_game.toys.rules import toys
from cogs.hat_game.toys.wombat import tax, wind

toys.group("wombat", "Wind the Wombat, or declare its tax")
toys.command("wombat wind", wind)
toys.command("wombat tax", tax)
toys.command("throw", throw)
