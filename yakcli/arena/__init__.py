"""Many games: simulations and tournaments."""
