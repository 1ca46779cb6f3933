"""The core is what every game shares: errors, chance, dice and moves. It does no I/O."""
