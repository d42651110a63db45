from cogs.nomopoly.shops import trapdoors
from cogs.nomopoly.shops.rules import redeem, shops

shops.command("redeem", redeem)
shops.group("trapdoor", "Build a trapdoor, or climb up through one")
shops.command("trapdoor build", trapdoors.build)
shops.command("trapdoor climb", trapdoors.climb)
