"""This package has the built-in players, bot processes and the compliance check."""

RULES_VARIABLE = "YAK_RULES"  # It gives a bot the path of its whole ruleset, as JSON.
