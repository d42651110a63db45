from cogs.nomopoly.buildings import keeping, works
from cogs.nomopoly.buildings.rules import buildings

buildings.command("build", works.build)
buildings.command("demolish", works.demolish)
buildings.group("building", "Look at buildings, lock them, and store things in them")
buildings.command("building list", keeping.list_them)
buildings.command("building lock", keeping.lock)
buildings.command("building unlock", keeping.unlock)
buildings.command("building key", keeping.cut_a_key)
buildings.command("building store", keeping.store)
buildings.command("building take", keeping.fetch)
