"""The full-screen modes, which take one key at a time. Their logic is in `lessons/`."""
