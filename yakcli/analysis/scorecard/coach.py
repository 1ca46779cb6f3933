"""The coach of scorecard games, which passes each question to a module beside this one.

Modules that may need NumPy are imported only when their question is asked.
"""

from typing import Any, assert_never

from yakcli.analysis.answers import DuelSolution, Odds, Solution, TargetSolution
from yakcli.analysis.coach import (
    Coach,
    LuckBreakdown,
    PositionSpec,
    Simulator,
    Warn,
    chance_evaluator_for,
)
from yakcli.analysis.goals import ChanceGoal, Points, PointsGoal, PointsThisTurn, Target, Win
from yakcli.analysis.progress import Progress
from yakcli.analysis.ranking import ChanceEvaluator, Evaluator
from yakcli.analysis.scorecard.best_play import best_play_of
from yakcli.analysis.scorecard.explain import odds
from yakcli.analysis.scorecard.points import PointsEvaluator, ThisTurnEvaluator, luck, solve
from yakcli.analysis.scorecard.positions import position_from, position_sent, spec_of
from yakcli.analysis.scorecard.size import has_quick_tables, is_solvable
from yakcli.engine.game import Game
from yakcli.games.scorecard.position import ScorecardPosition
from yakcli.games.scorecard.ruleset import ScorecardRuleset


class ScorecardCoach(Coach[ScorecardPosition]):
    """The scorecard implementation of `Coach`."""

    ruleset: ScorecardRuleset

    def points_evaluator(self, goal: PointsGoal) -> Evaluator[ScorecardPosition]:
        match goal:
            case Points():
                return PointsEvaluator(self.ruleset)
            case PointsThisTurn():
                return ThisTurnEvaluator(self.ruleset)
        assert_never(goal)

    def chance_evaluator(self, goal: ChanceGoal) -> ChanceEvaluator[ScorecardPosition]:
        match goal:
            case Target():
                from yakcli.analysis.scorecard.target import TargetEvaluator

                return TargetEvaluator(self.ruleset, goal.total)
            case Win():
                from yakcli.analysis.scorecard.win import WinEvaluator

                return WinEvaluator(self.ruleset, goal.is_perfect)
        assert_never(goal)

    def grades_quickly(self) -> bool:
        ruleset = self.ruleset
        return has_quick_tables(ruleset.scoring) or (
            is_solvable(ruleset.scoring)
            and all(best_play_of(scoring).table.is_stored() for scoring in ruleset.scorings)
        )

    def has_quick_chances(self) -> bool:
        return chance_evaluator_for(self.ruleset, Win()).is_quick

    def position_from(self, spec: PositionSpec, warn: Warn) -> ScorecardPosition:
        return position_from(self.ruleset, spec, warn)

    def spec_of(self, position: ScorecardPosition) -> PositionSpec:
        return spec_of(position)

    def position_sent(self, players: list[Any], turn: Any) -> ScorecardPosition:
        return position_sent(self.ruleset, players, turn)

    def odds(self, position: ScorecardPosition, progress: Progress) -> Odds:
        return odds(self.ruleset, position, progress)

    def luck(self, game: Game[ScorecardPosition]) -> list[LuckBreakdown]:
        return luck(self.ruleset, game)

    def solve(self, *, distribution: bool, progress: Progress) -> Solution:
        return solve(self.ruleset, distribution, progress)

    def solve_target(self, total: int, *, every_total: bool, progress: Progress) -> TargetSolution:
        from yakcli.analysis.scorecard.target import solve_target

        return solve_target(self.ruleset, total, every_total, progress)

    def solve_duel(self, announce: Warn, progress: Progress) -> DuelSolution:
        from yakcli.analysis.scorecard.duel import whole_duel_of

        return whole_duel_of(self.ruleset.scoring).solve(announce, progress)

    def simulator(self) -> Simulator | None:
        from yakcli.analysis.scorecard.simulate import ScorecardSimulator

        return ScorecardSimulator(self.ruleset) if is_solvable(self.ruleset.scoring) else None
