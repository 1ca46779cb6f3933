"""The coach of ZAZZ. It weighs one throw at a time, as only cards leave anything to decide."""
