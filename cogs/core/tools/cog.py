from cogs.core.tools.challenges import Challenges, challenge
from cogs.core.tools.rules import ask, do, roll, tools

tools.command("ask", ask)
tools.command("roll", roll)
tools.command("do", do)
tools.command("challenge", challenge, has_use=lambda game: game.hooks.ask(Challenges()))
