"""The coach of ZAZZ. Each of its answers is worked out in a file beside this one."""

from typing import NoReturn, assert_never

from yakcli.analysis.batch import Simulator
from yakcli.analysis.coach import Coach
from yakcli.analysis.goals import ChanceGoal, Target, Win
from yakcli.analysis.ranking import ChanceEvaluator
from yakcli.analysis.zazz.luck import luck
from yakcli.analysis.zazz.odds import odds
from yakcli.analysis.zazz.points import evaluator
from yakcli.analysis.zazz.position_sent import position_sent
from yakcli.analysis.zazz.position_spec import position_from, spec_of
from yakcli.analysis.zazz.size import is_solvable
from yakcli.analysis.zazz.solution import solve
from yakcli.core.errors import BadInput
from yakcli.games.zazz.position import ZazzPosition
from yakcli.games.zazz.ruleset import ZazzRuleset


def _chance_evaluator(ruleset: ZazzRuleset, goal: ChanceGoal) -> ChanceEvaluator[ZazzPosition]:
    from yakcli.analysis.zazz.win import WinEvaluator

    match goal:
        case Target():
            _refuse_target(ruleset)
        case Win():
            return _refuse_duel(ruleset) if goal.is_perfect else WinEvaluator(ruleset)
    assert_never(goal)


def _refuse_target(ruleset: ZazzRuleset) -> NoReturn:
    raise BadInput(
        f"{ruleset.rules.name} is a race to a target of its own, so a total is no goal in it",
        "Use yak hint --goal win, or yak odds",
    )


def _refuse_duel(ruleset: ZazzRuleset) -> NoReturn:
    raise BadInput(
        f"a whole duel is solved only for scorecard games, and {ruleset.rules.name} is none",
        "yak odds gives each seat's chance, and the bot winner plays for it",
    )


def _simulator(ruleset: ZazzRuleset) -> Simulator | None:
    from yakcli.analysis.zazz.simulator import RaceSimulator

    return RaceSimulator(ruleset) if is_solvable(ruleset.rules) and not ruleset.kinds else None


COACH: Coach[ZazzRuleset, ZazzPosition] = Coach(
    evaluator=evaluator,
    position_from=position_from,
    spec_of=spec_of,
    position_sent=position_sent,
    odds=odds,
    solve=solve,
    chance_evaluator=_chance_evaluator,
    solve_target=lambda ruleset, *_: _refuse_target(ruleset),
    solve_duel=lambda ruleset, *_: _refuse_duel(ruleset),
    grades_quickly=lambda ruleset: is_solvable(ruleset.rules),
    luck=luck,
    simulator=_simulator,
)
