"""The machinery of a game: plain and synchronous, with no game words and no Discord."""
