"""ZAZZ is a race with one throw of mixed dice a turn, with or without cards."""
