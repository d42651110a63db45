from cogs.core.imports.guide import guide
from cogs.core.imports.rules import imports, preview_import

imports.command("admin import", preview_import)
imports.command("game move-in", guide)
