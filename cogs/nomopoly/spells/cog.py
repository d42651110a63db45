from cogs.nomopoly.spells import casting, rules
from cogs.nomopoly.spells.rules import spells

spells.command("cast", casting.cast_a_spell)
spells.command("realm", rules.choose_a_realm)
spells.group("spell", "List the spells, or end one of yours")
spells.command("spell list", casting.list_them)
spells.command("spell cancel", rules.cancel)
spells.command("spell sacrifice", rules.sacrifice)
