"""The history of finished games, and the statistics and drills made from it."""
