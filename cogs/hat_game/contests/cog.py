from cogs.hat_game.contests.rules import challenge, contests

contests.command("challenge", challenge)
