"""The language in which proposals and admins change a game. Mechanics lend it their verbs and values."""
