"""This package has the built-in players, bot processes and the compliance check."""
