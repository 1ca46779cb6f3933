"""The solution of ZAZZ is the distribution of one throw's score."""

from yakcli.analysis.distribution import Distribution
from yakcli.analysis.progress import Progress
from yakcli.analysis.results import ThrowSolution
from yakcli.games.zazz.ruleset import ZazzRuleset

_SUBJECTS = {
    "none": "one throw",
    "draw": "one throw and any card from a full deck",
    "combat": "one throw that no card is played on",
}


def solve(ruleset: ZazzRuleset, even_if_slow: bool, progress: Progress) -> ThrowSolution:
    from yakcli.analysis.zazz.throw_table import throw_chances

    scores = Distribution(throw_chances(ruleset, progress).tolist())
    return ThrowSolution(_SUBJECTS[ruleset.rules.cards.mode], scores)
