"""Built-in bots, users' bots as processes, and the check of a bot."""

RULES_VARIABLE = "YAK_RULES"  # The path of a JSON file with a bot's whole ruleset.
