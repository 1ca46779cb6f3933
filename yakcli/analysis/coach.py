"""A coach is the record of what one family of games can work out."""

from collections.abc import Callable
from typing import Any, Generic, TypeVar

from msgspec import Struct

from yakcli.analysis.batch import Simulator
from yakcli.analysis.goals import ChanceGoal, PointsGoal
from yakcli.analysis.position_spec import PositionSpec
from yakcli.analysis.progress import Progress
from yakcli.analysis.ranking import ChanceEvaluator, Evaluator
from yakcli.analysis.results import DuelSolution, LuckBreakdown, Odds, Solution, TargetSolution
from yakcli.core.family import P
from yakcli.engine.game import Game

FamilyRuleset = TypeVar("FamilyRuleset")
Warn = Callable[[str], None]


class Coach(Struct, Generic[FamilyRuleset, P], frozen=True, kw_only=True):
    evaluator: Callable[[FamilyRuleset, PointsGoal], Evaluator[P]]
    chance_evaluator: Callable[[FamilyRuleset, ChanceGoal], ChanceEvaluator[P]]
    position_from: Callable[[FamilyRuleset, PositionSpec, Warn], P]
    spec_of: Callable[[P], PositionSpec]  # Enough of a decision to rank its moves for points.
    # From the family's JSON of the players and the turn, as a bot is sent them.
    position_sent: Callable[[FamilyRuleset, list[Any], Any], P]
    odds: Callable[[FamilyRuleset, P, Progress], Odds]
    # The flag asks for the distribution of scores even where that is slow.
    solve: Callable[[FamilyRuleset, bool, Progress], Solution]
    # The flag asks for the chance of every other likely total too.
    solve_target: Callable[[FamilyRuleset, int, bool, Progress], TargetSolution]
    # A long solve first tells a person what it will cost.
    solve_duel: Callable[[FamilyRuleset, Callable[[str], None], Progress], DuelSolution]
    # Whether moves can be ranked for points within seconds, so that this may be done unasked.
    grades_quickly: Callable[[FamilyRuleset], bool]
    luck: Callable[[FamilyRuleset, Game[P]], list[LuckBreakdown]]  # By seat.
    simulator: Callable[[FamilyRuleset], Simulator | None]  # None if only the engine can play.
