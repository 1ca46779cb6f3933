"""This package has the rules: a folder for each family, the bundled rulesets, and rules files."""
