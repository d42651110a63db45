from cogs.nomopoly.jekyll.rules import donate, jekyll

jekyll.command("donate", donate)
