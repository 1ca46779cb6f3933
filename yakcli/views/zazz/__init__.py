"""How a game of ZAZZ is shown, and how its moves are offered."""
