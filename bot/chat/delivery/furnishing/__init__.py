"""Brings a server into line with the channels, roles and posts that a game wants. It starts in `furnisher`."""
