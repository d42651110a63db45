from cogs.core.rulebook.disputes import can_be_settled, dispute, disputes, ruling
from cogs.core.rulebook.pages import rule, rules
from cogs.core.rulebook.rules import rulebook

rulebook.command("rule", rule)
rulebook.command("rules", rules)
rulebook.command("dispute", dispute, has_use=can_be_settled)
rulebook.command("disputes", disputes)
rulebook.command("admin ruling", ruling)
