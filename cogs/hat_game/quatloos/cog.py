from cogs.hat_game.quatloos.debts import forgive, iou, pay, seize
from cogs.hat_game.quatloos.rules import quatloos
from cogs.hat_game.quatloos.sponsors import sponsor

quatloos.command("sponsor", sponsor)
quatloos.group("debt", "Owe, pay, seize or forgive")
quatloos.command("debt iou", iou)
quatloos.command("debt pay", pay)
quatloos.command("debt seize", seize)
quatloos.command("debt forgive", forgive)
