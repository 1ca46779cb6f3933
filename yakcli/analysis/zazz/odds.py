"""The odds of ZAZZ are a throw's distribution and each seat's chance to win."""

from yakcli.analysis.progress import Progress
from yakcli.analysis.results import RaceOdds
from yakcli.analysis.zazz.solution import solve
from yakcli.games.zazz.position import ZazzPosition
from yakcli.games.zazz.ruleset import ZazzRuleset


def odds(ruleset: ZazzRuleset, position: ZazzPosition, progress: Progress) -> RaceOdds:
    from yakcli.analysis.zazz.win import WinEvaluator

    ruleset.require_an_end()
    throw = solve(ruleset, True, progress)
    wins = WinEvaluator(ruleset).wins_in_full(position)
    return RaceOdds(throw.subject, throw.scores, wins, has_cards=bool(ruleset.kinds))
