from cogs.nomopoly.dweebles.rules import dweebles, squash

dweebles.command("squash", squash)
