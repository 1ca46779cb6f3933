"""The families of games, by name. Each is imported on first use, so a move pays for one only."""

from collections.abc import Callable
from typing import Any

from yakcli.core.protocol import Family


def _scorecard() -> Family[Any, Any]:
    from yakcli.games.scorecard.ruleset import FAMILY

    return FAMILY


def _zazz() -> Family[Any, Any]:
    from yakcli.games.zazz.ruleset import FAMILY

    return FAMILY


FAMILIES: dict[str, Callable[[], Family[Any, Any]]] = {"scorecard": _scorecard, "zazz": _zazz}
