"""The odds of ZAZZ are a throw's distribution and, without cards, each seat's chance to win."""

from yakcli.analysis.progress import Progress
from yakcli.analysis.results import RaceOdds
from yakcli.analysis.zazz.solution import solve
from yakcli.games.zazz.position import ZazzPosition
from yakcli.games.zazz.ruleset import ZazzRuleset


def odds(ruleset: ZazzRuleset, position: ZazzPosition, progress: Progress) -> RaceOdds:
    from yakcli.analysis.zazz.race import win_chances

    ruleset.require_an_end()
    throw = solve(ruleset, True, progress)
    wins = None if ruleset.kinds else win_chances(position, throw.scores)
    return RaceOdds(throw.subject, throw.scores, position.totals, wins)
