from cogs.nomopoly.gold.rules import correct, gold

gold.command("world gold", correct)
