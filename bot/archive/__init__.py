"""Bringing a game in and taking it out: exports, published rulebooks and rosters, and the site."""
