"""The history keeps finished games, and makes statistics and drills of them."""
