"""The coach of scorecard games. Each of its answers is worked out in a file beside this one."""

from collections.abc import Callable
from typing import assert_never

from yakcli.analysis.coach import CardSolution, Coach, DuelSolution, Simulator, TargetSolution
from yakcli.analysis.goals import ChanceGoal, Points, PointsGoal, PointsThisTurn, Target, Win
from yakcli.analysis.progress import Progress
from yakcli.analysis.ranking import ChanceEvaluator, Evaluator
from yakcli.analysis.scorecard.best_play import best_play_of
from yakcli.analysis.scorecard.explain import odds
from yakcli.analysis.scorecard.points import PointsEvaluator, ThisTurnEvaluator, luck, solve
from yakcli.analysis.scorecard.positions import position_from, position_sent, spec_of
from yakcli.analysis.scorecard.size import announce_tables, has_quick_tables, is_solvable
from yakcli.games.scorecard.position import ScorecardPosition
from yakcli.games.scorecard.ruleset import ScorecardRuleset


def _announce_solve(ruleset: ScorecardRuleset, progress: Progress) -> None:
    announce_tables(progress, {each: best_play_of(each).table for each in ruleset.scorings})


class _AnnouncedPoints(PointsEvaluator):
    """The evaluator for points, which first states the cost of a long solve."""

    def prepare(self, progress: Progress) -> None:
        _announce_solve(self._ruleset, progress)
        super().prepare(progress)


def _solve(ruleset: ScorecardRuleset, even_if_slow: bool, progress: Progress) -> CardSolution:
    _announce_solve(ruleset, progress)
    return solve(ruleset, even_if_slow, progress)


def _evaluator(ruleset: ScorecardRuleset, goal: PointsGoal) -> Evaluator[ScorecardPosition]:
    match goal:
        case Points():
            return _AnnouncedPoints(ruleset)
        case PointsThisTurn():
            return ThisTurnEvaluator(ruleset)
    assert_never(goal)


def _chance_evaluator(
    ruleset: ScorecardRuleset, goal: ChanceGoal
) -> ChanceEvaluator[ScorecardPosition]:
    match goal:
        case Target():
            from yakcli.analysis.scorecard.target import TargetEvaluator

            return TargetEvaluator(ruleset, goal.total)
        case Win():
            from yakcli.analysis.scorecard.win import WinEvaluator

            return WinEvaluator(ruleset, goal.is_perfect)
    assert_never(goal)


def _solve_target(
    ruleset: ScorecardRuleset, total: int, every_total: bool, progress: Progress
) -> TargetSolution:
    from yakcli.analysis.scorecard.target import solve_target

    return solve_target(ruleset, total, every_total, progress)


def _solve_duel(
    ruleset: ScorecardRuleset, announce: Callable[[str], None], progress: Progress
) -> DuelSolution:
    from yakcli.analysis.scorecard.duel import whole_duel_of

    return whole_duel_of(ruleset.scoring).solve(announce, progress)


def _grades_quickly(ruleset: ScorecardRuleset) -> bool:
    return has_quick_tables(ruleset.scoring) or (
        is_solvable(ruleset.scoring)
        and all(best_play_of(scoring).table.is_stored() for scoring in ruleset.scorings)
    )


def _simulator(ruleset: ScorecardRuleset) -> Simulator | None:
    from yakcli.analysis.scorecard.simulate import ScorecardSimulator

    return ScorecardSimulator(ruleset) if is_solvable(ruleset.scoring) else None


COACH: Coach[ScorecardRuleset, ScorecardPosition] = Coach(
    evaluator=_evaluator,
    chance_evaluator=_chance_evaluator,
    position_from=position_from,
    spec_of=spec_of,
    position_sent=position_sent,
    odds=odds,
    solve=_solve,
    solve_target=_solve_target,
    solve_duel=_solve_duel,
    grades_quickly=_grades_quickly,
    luck=luck,
    simulator=_simulator,
)
