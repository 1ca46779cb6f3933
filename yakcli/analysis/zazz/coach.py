"""The coach of ZAZZ, which passes each question to a module beside this one.

Modules that need NumPy are imported only when their question is asked.
"""

from typing import Any, NoReturn, assert_never

from yakcli.analysis.answers import (
    DuelSolution,
    Odds,
    PlayerOdds,
    Solution,
    TargetSolution,
    distribution_of,
    summary_fields,
)
from yakcli.analysis.coach import (
    Coach,
    LuckBreakdown,
    PositionSpec,
    Simulator,
    Warn,
    chance_evaluator_for,
)
from yakcli.analysis.goals import ChanceGoal, PointsGoal, Target, Win
from yakcli.analysis.progress import Progress
from yakcli.analysis.ranking import ChanceEvaluator, Evaluator
from yakcli.analysis.zazz.points import ThrowEvaluator, luck, solve
from yakcli.analysis.zazz.positions import position_from, position_sent, spec_of
from yakcli.analysis.zazz.rerolls import is_solvable
from yakcli.core.errors import BadInput
from yakcli.engine.game import Game
from yakcli.games.zazz.position import ZazzPosition
from yakcli.games.zazz.ruleset import ZazzRuleset


class ZazzCoach(Coach[ZazzPosition]):
    """The ZAZZ implementation of `Coach`."""

    ruleset: ZazzRuleset

    def points_evaluator(self, goal: PointsGoal) -> Evaluator[ZazzPosition]:
        return ThrowEvaluator(self.ruleset)  # No throw affects a later one, so the goals agree.

    def chance_evaluator(self, goal: ChanceGoal) -> ChanceEvaluator[ZazzPosition]:
        from yakcli.analysis.zazz.win import WinEvaluator

        match goal:
            case Target():
                self._refuse_target()
            case Win():
                return self._refuse_duel() if goal.is_perfect else WinEvaluator(self.ruleset)
        assert_never(goal)

    def grades_quickly(self) -> bool:
        return is_solvable(self.ruleset.rules)

    def has_quick_chances(self) -> bool:
        return chance_evaluator_for(self.ruleset, Win()).is_quick

    def position_from(self, spec: PositionSpec, warn: Warn) -> ZazzPosition:
        return position_from(self.ruleset, spec, warn)

    def spec_of(self, position: ZazzPosition) -> PositionSpec:
        return spec_of(position)

    def position_sent(self, players: list[Any], turn: Any) -> ZazzPosition:
        return position_sent(self.ruleset, players, turn)

    def odds(self, position: ZazzPosition, progress: Progress) -> Odds:
        """Return a throw's distribution, and each seat's chance to win."""
        from yakcli.analysis.zazz.win import WinEvaluator

        self.ruleset.require_an_end()
        throw = self.solve(distribution=True, progress=progress)
        wins = WinEvaluator(self.ruleset).wins_in_full(position)
        by_seat = zip(position.totals, wins, strict=True)
        return Odds(
            rules=throw.rules,
            subject=throw.subject,
            expected=throw.expected,
            distribution=throw.distribution or (),
            has_cards=bool(self.ruleset.kinds),
            players=tuple(PlayerOdds("", total, win=win) for total, win in by_seat),
            **summary_fields(distribution_of(throw.distribution or ())),
        )

    def luck(self, game: Game[ZazzPosition]) -> list[LuckBreakdown]:
        return luck(self.ruleset, game)

    def solve(self, *, distribution: bool, progress: Progress) -> Solution:
        return solve(self.ruleset, progress)

    def solve_target(self, total: int, *, every_total: bool, progress: Progress) -> TargetSolution:
        self._refuse_target()

    def solve_duel(self, announce: Warn, progress: Progress) -> DuelSolution:
        self._refuse_duel()

    def simulator(self) -> Simulator | None:
        from yakcli.analysis.zazz.simulate import RaceSimulator

        can_batch = is_solvable(self.ruleset.rules) and not self.ruleset.kinds
        return RaceSimulator(self.ruleset) if can_batch else None

    def _refuse_target(self) -> NoReturn:
        raise BadInput(
            f"{self.ruleset.rules.name} is a race to its own target, so a total cannot be the goal",
            "Use yak hint --goal win, or yak odds",
        )

    def _refuse_duel(self) -> NoReturn:
        raise BadInput(
            f"a whole duel is solved only for scorecard games, not for {self.ruleset.rules.name}",
            "yak odds gives each seat's chance, and the bot winner plays for it",
        )
