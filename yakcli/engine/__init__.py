"""The engine: a game as its setup and its log, and the JSON, files and pipes that store it."""
