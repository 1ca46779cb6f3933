"""The coach of ZAZZ. Each of its answers is worked out in a file beside this one."""

from yakcli.analysis.batch import Simulator
from yakcli.analysis.coach import Coach
from yakcli.analysis.zazz.luck import luck
from yakcli.analysis.zazz.odds import odds
from yakcli.analysis.zazz.points import evaluator
from yakcli.analysis.zazz.position_spec import position_from
from yakcli.analysis.zazz.size import is_solvable
from yakcli.analysis.zazz.solution import solve
from yakcli.games.zazz.position import ZazzPosition
from yakcli.games.zazz.ruleset import ZazzRuleset


def _simulator(ruleset: ZazzRuleset) -> Simulator | None:
    from yakcli.analysis.zazz.simulator import RaceSimulator

    return RaceSimulator(ruleset) if is_solvable(ruleset.rules) and not ruleset.kinds else None


COACH: Coach[ZazzRuleset, ZazzPosition] = Coach(
    evaluator=evaluator,
    position_from=position_from,
    odds=odds,
    solve=solve,
    luck=luck,
    simulator=_simulator,
)
