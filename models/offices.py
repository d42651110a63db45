"""Offices, side votes, and what else players' rules keep."""
