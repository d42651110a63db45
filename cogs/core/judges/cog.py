from cogs.core.judges.appeals import overrule
from cogs.core.judges.cases import judge, recuse
from cogs.core.judges.rules import allows_appeals, judges, players_judge

judges.command("judge", judge, has_use=players_judge)
judges.command("recuse", recuse, has_use=players_judge)
judges.command("overrule", overrule, has_use=allows_appeals)
