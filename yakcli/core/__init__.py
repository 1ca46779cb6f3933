"""What every game shares: errors, random numbers, dice and moves. Nothing here does I/O."""
