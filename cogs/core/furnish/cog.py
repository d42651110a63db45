from cogs.core.furnish.guide import furnish
from cogs.core.furnish.rules import furnishings

furnishings.command("game furnish", furnish)
