from cogs.core.holdings.market import buy, sell, use
from cogs.core.holdings.rules import holdings
from cogs.core.holdings.trades import give, trade

holdings.command("buy", buy)
holdings.command("sell", sell)
holdings.command("use", use)
holdings.command("give", give)
holdings.command("trade", trade)
