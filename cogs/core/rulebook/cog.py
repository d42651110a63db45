from cogs.core.rulebook.disputes import dispute, disputes, ruling
from cogs.core.rulebook.pages import rule, rules
from cogs.core.rulebook.rules import rulebook

rulebook.command("rule", rule)
rulebook.command("rules", rules)
rulebook.command("dispute", dispute)
rulebook.command("disputes", disputes)
rulebook.command("admin ruling", ruling)
