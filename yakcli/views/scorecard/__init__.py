"""How a scorecard game is shown, and how its moves are offered."""
