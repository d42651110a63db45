from cogs.core.rounds.pages import show_rounds
from cogs.core.rounds.rules import rounds

rounds.command("rounds", show_rounds)
