"""The coach of ZAZZ."""

from typing import NoReturn, assert_never

from yakcli.analysis.coach import Coach, RaceOdds, Simulator
from yakcli.analysis.goals import ChanceGoal, Target, Win
from yakcli.analysis.progress import Progress
from yakcli.analysis.ranking import ChanceEvaluator
from yakcli.analysis.zazz.points import evaluator, luck, solve
from yakcli.analysis.zazz.positions import position_from, position_sent, spec_of
from yakcli.analysis.zazz.rerolls import is_solvable
from yakcli.core.errors import BadInput
from yakcli.games.zazz.position import ZazzPosition
from yakcli.games.zazz.ruleset import ZazzRuleset

# The odds of ZAZZ are a throw's distribution and each seat's chance to win.


def odds(ruleset: ZazzRuleset, position: ZazzPosition, progress: Progress) -> RaceOdds:
    from yakcli.analysis.zazz.win import WinEvaluator

    ruleset.require_an_end()
    throw = solve(ruleset, True, progress)
    wins = WinEvaluator(ruleset).wins_in_full(position)
    return RaceOdds(throw.subject, throw.scores, wins, has_cards=bool(ruleset.kinds))


# The coach of ZAZZ. Each of its answers is worked out in a file beside this one.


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
    from yakcli.analysis.zazz.simulate import RaceSimulator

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
