"""One-key play on one screen."""
