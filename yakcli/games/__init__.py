"""The rules of the games: a package for each family, the bundled presets, and rules files."""
