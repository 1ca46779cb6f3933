"""Playing many games: simulations and tournaments."""
