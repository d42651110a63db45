from cogs.nomopoly.pastimes import bingo
from cogs.nomopoly.pastimes.rules import fish, pastimes

pastimes.command("fish", fish)
pastimes.group("bingo", "See your Bingo Cards, or call")
pastimes.command("bingo cards", bingo.show_the_cards)
pastimes.command("bingo call", bingo.call)
pastimes.command("world bingo", bingo.set_the_terms)
