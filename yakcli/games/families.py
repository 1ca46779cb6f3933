"""The families of games are found here by name, and imported on first use to keep moves quick."""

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
