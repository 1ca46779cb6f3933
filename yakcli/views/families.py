"""The view of each family. Each is imported on first use, so a move pays for one only."""

from collections.abc import Callable
from typing import Any

from yakcli.engine.game import Game
from yakcli.views.family_view import FamilyView


def _scorecard() -> FamilyView[Any]:
    from yakcli.views.scorecard import VIEW

    return VIEW


def _zazz() -> FamilyView[Any]:
    from yakcli.views.zazz import VIEW

    return VIEW


_VIEWS: dict[str, Callable[[], FamilyView[Any]]] = {"scorecard": _scorecard, "zazz": _zazz}


def view_of(game: Game) -> FamilyView:
    return _VIEWS[game.ruleset.rules.family]()
