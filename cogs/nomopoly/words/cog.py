from cogs.nomopoly.words.rules import my_hints, override, words

words.command("hints", my_hints)
words.command("world word", override)
