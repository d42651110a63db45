from cogs.core.desk.challenges import challenge
from cogs.core.desk.log import log
from cogs.core.desk.manual import manual
from cogs.core.desk.rules import desk, notify, start
from cogs.core.desk.status import me, roster, status
from cogs.core.desk.todo import todo
from cogs.core.desk.tools import ask, do, roll

desk.group("game", "Found a game, start it, or see where it stands")
desk.command("game start", start)
desk.command("game status", status)
desk.command("todo", todo)
desk.command("me", me)
desk.command("roster", roster)
desk.command("log", log)
desk.command("ask", ask)
desk.command("roll", roll)
desk.command("do", do)
desk.command("challenge", challenge)
desk.command("notify", notify)
desk.command("help", manual)
