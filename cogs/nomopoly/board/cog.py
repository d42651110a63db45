from cogs.nomopoly.board.digest import coming
from cogs.nomopoly.board.goods import take
from cogs.nomopoly.board.here import here, look
from cogs.nomopoly.board.rules import board
from cogs.nomopoly.board.turns import move, walk

board.command("move", move)
board.command("walk", walk)
board.command("here", here, for_newcomers=True)
board.command("board", look)
board.command("take", take)
board.group("world", "What the world will do, and the admin's hand in it")
board.command("world next", coming)
