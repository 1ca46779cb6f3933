"""The built-in bots. Each has a file here that defines STRATEGY, and a line in registry.py."""
