"""The arena plays many games, in simulations and tournaments."""
