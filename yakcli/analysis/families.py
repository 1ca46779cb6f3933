"""Access to a ruleset's coach and evaluators. A family's coach is imported on first use."""

from functools import lru_cache

from yakcli.analysis.coach import Coach, Simulator
from yakcli.analysis.goals import ChanceGoal, Goal
from yakcli.analysis.ranking import ChanceEvaluator, Evaluator
from yakcli.core.family import Position, Ruleset
from yakcli.games.families import FAMILIES, import_class


def coach_of(ruleset: Ruleset) -> Coach[Position]:
    coach: Coach[Position] = import_class(FAMILIES[ruleset.rules.family].coach)(ruleset)
    return coach


@lru_cache(maxsize=8)
def evaluator_for(ruleset: Ruleset, goal: Goal) -> Evaluator[Position]:
    if isinstance(goal, ChanceGoal):
        return chance_evaluator_for(ruleset, goal)
    return coach_of(ruleset).points_evaluator(goal)


@lru_cache(maxsize=4)
def chance_evaluator_for(ruleset: Ruleset, goal: ChanceGoal) -> ChanceEvaluator[Position]:
    return coach_of(ruleset).chance_evaluator(goal)


@lru_cache(maxsize=2)
def simulator_for(ruleset: Ruleset) -> Simulator | None:
    return coach_of(ruleset).simulator()
