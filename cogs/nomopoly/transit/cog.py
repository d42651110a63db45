from cogs.nomopoly.transit.bus import ride
from cogs.nomopoly.transit.rules import disembark, transit

transit.command("bus", ride)
transit.command("disembark", disembark)
