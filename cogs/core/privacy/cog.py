from cogs.core.privacy.rules import forget, privacy

privacy.command("forget", forget)
