"""What every game shares: errors, chance, typed dice and moves. No input or output."""
