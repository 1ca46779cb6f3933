"""Yakzee and ZAZZ, from the shell or from Python."""

__version__ = "1.0.0"
