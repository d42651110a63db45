from cogs.classic.turns.rules import pass_turn, turns

turns.command("pass", pass_turn, for_newcomers=True)
