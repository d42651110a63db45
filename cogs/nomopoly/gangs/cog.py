from cogs.nomopoly.gangs.graffiti import spray
from cogs.nomopoly.gangs.ledger import list_them
from cogs.nomopoly.gangs.rules import gangs
from cogs.nomopoly.gangs.turf import repair

gangs.group("gang", "See the gangs, spray graffiti, or repair vandalism")
gangs.command("gang list", list_them)
gangs.command("gang graffiti", spray)
gangs.command("gang repair", repair)
