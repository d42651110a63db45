from cogs.core.roster.rules import join, leave, roster

roster.command("join", join)
roster.command("leave", leave)
