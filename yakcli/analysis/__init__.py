"""Exact advice, odds, review and batch simulation, all worked out from a ruleset's data."""
