from cogs.hat_game.hats.rules import hats, take, toss

hats.group("hat", "Take a hat, or toss yours")
hats.command("hat take", take, for_newcomers=True)
hats.command("hat toss", toss)
