"""Built-in players, bot processes and the compliance check."""
