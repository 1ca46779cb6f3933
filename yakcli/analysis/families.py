"""The coach of each family. Each is imported on first use, so a command pays for one only."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any

from yakcli.analysis.coach import Coach, Simulator
from yakcli.analysis.goals import ChanceGoal, Goal
from yakcli.analysis.ranking import ChanceEvaluator, Evaluator
from yakcli.core.family import Position, Ruleset


def _scorecard() -> Coach[Any, Any]:
    from yakcli.analysis.scorecard.coach import COACH

    return COACH


def _zazz() -> Coach[Any, Any]:
    from yakcli.analysis.zazz.coach import COACH

    return COACH


_COACHES: dict[str, Callable[[], Coach[Any, Any]]] = {"scorecard": _scorecard, "zazz": _zazz}


def coach_of(ruleset: Ruleset) -> Coach[Ruleset, Position]:
    return _COACHES[ruleset.rules.family]()


@lru_cache(maxsize=8)
def evaluator_for(ruleset: Ruleset, goal: Goal) -> Evaluator[Position]:
    if isinstance(goal, ChanceGoal):
        return chance_evaluator_for(ruleset, goal)
    return coach_of(ruleset).evaluator(ruleset, goal)


@lru_cache(maxsize=4)
def chance_evaluator_for(ruleset: Ruleset, goal: ChanceGoal) -> ChanceEvaluator[Position]:
    return coach_of(ruleset).chance_evaluator(ruleset, goal)


@lru_cache(maxsize=2)
def simulator_for(ruleset: Ruleset) -> Simulator | None:
    return coach_of(ruleset).simulator(ruleset)
