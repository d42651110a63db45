from cogs.core.archive.bookkeeping import adjust
from cogs.core.archive.exporting import export
from cogs.core.archive.importing import preview_import
from cogs.core.archive.rewind import preview_rewind
from cogs.core.archive.rules import archive
from cogs.core.archive.why import why

archive.command("why", why)
archive.command("adjust", adjust)
archive.command("admin rewind", preview_rewind)
archive.command("admin import", preview_import)
archive.command("admin export", export)
