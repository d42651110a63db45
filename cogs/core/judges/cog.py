from cogs.core.judges.appeals import overrule
from cogs.core.judges.cases import judge, recuse
from cogs.core.judges.rules import judges

judges.command("judge", judge)
judges.command("recuse", recuse)
judges.command("overrule", overrule)
