from cogs.nomopoly.sky.rules import sky
from cogs.nomopoly.sky.strikes import clean

sky.command("clean", clean)
