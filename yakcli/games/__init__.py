"""The two families of games, and the one look-up that tells them apart."""

from importlib import import_module
from typing import Any

FAMILIES = ("scorecard", "zazz")


def family_module(package: str, family: str) -> Any:
    """A package's module for one family. It is imported late, so a move pays for one only."""
    return import_module(f"{package}.{family}")
