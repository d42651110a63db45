from cogs.nomopoly.axes.rules import axes, call

axes.command("wahmbulance", call)
