from cogs.core.adjust.rules import adjust, adjustments, shared

adjustments.command("adjust", adjust, has_use=shared, for_newcomers=True)
