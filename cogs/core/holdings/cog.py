from cogs.core.holdings.market import bank_deals, buy, has_usable_things, sell, use
from cogs.core.holdings.rules import holdings
from cogs.core.holdings.trades import allows_trading, give, trade

holdings.command("buy", buy, has_use=lambda game: bank_deals(game, "price"))
holdings.command("sell", sell, has_use=lambda game: bank_deals(game, "resale"))
holdings.command("use", use, has_use=has_usable_things)
holdings.command("give", give, has_use=allows_trading)
holdings.command("trade", trade, has_use=allows_trading)
