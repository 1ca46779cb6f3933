"""The coach of scorecard games. Only building a table or playing a batch imports NumPy."""
