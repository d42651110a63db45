from cogs.hat_game.darts.rules import darts, eat, shoot

darts.command("shoot", shoot)
darts.command("eat", eat)
