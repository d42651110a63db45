from cogs.classic.turns.judgments import judge, overrule
from cogs.classic.turns.rules import pass_turn, turns

turns.command("pass", pass_turn)
turns.command("judge", judge)
turns.command("overrule", overrule)
