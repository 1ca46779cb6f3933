"""The rules of the games: a folder for each family, the bundled rulesets, and rules files."""
