"""The coach of scorecard games. Each of its answers is worked out in a file beside this one."""

from yakcli.analysis.batch import Simulator
from yakcli.analysis.coach import Coach
from yakcli.analysis.scorecard.luck import luck
from yakcli.analysis.scorecard.odds import odds
from yakcli.analysis.scorecard.points import evaluator
from yakcli.analysis.scorecard.position_spec import position_from
from yakcli.analysis.scorecard.size import (
    is_solvable,
)
from yakcli.analysis.scorecard.solution import solve
from yakcli.games.scorecard.position import ScorecardPosition
from yakcli.games.scorecard.ruleset import ScorecardRuleset


def _simulator(ruleset: ScorecardRuleset) -> Simulator | None:
    from yakcli.analysis.scorecard.simulator import ScorecardSimulator

    return ScorecardSimulator(ruleset) if is_solvable(ruleset.scoring) else None


COACH: Coach[ScorecardRuleset, ScorecardPosition] = Coach(
    evaluator=evaluator,
    position_from=position_from,
    odds=odds,
    solve=solve,
    luck=luck,
    simulator=_simulator,
)
