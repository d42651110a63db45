from cogs.nomopoly.forest.bills import pluck
from cogs.nomopoly.forest.rules import chop, forest, make_paper, set_the_fee

forest.command("chop", chop)
forest.command("pluck", pluck)
forest.group("mill", "Use a Paper Mill, or set its fee")
forest.command("mill paper", make_paper)
forest.command("mill fee", set_the_fee)
