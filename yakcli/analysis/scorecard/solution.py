"""The solution of a card says what best play scores, and how that is distributed."""

import msgspec
from msgspec import Struct

from yakcli.analysis.cache import cached
from yakcli.analysis.distribution import Distribution
from yakcli.analysis.progress import Progress
from yakcli.analysis.results import CardOutcomes, CardSolution
from yakcli.analysis.scorecard.best_play import BestPlay, best_play_of
from yakcli.games.scorecard.ruleset import ScorecardRuleset


class _StoredOutcomes(Struct):
    scores: list[float]
    bonus_chance: float
    tricks: list[float]


def solve(ruleset: ScorecardRuleset, even_if_slow: bool, progress: Progress) -> CardSolution:
    best_play = best_play_of(ruleset)
    best_play.table(progress)
    is_wanted = even_if_slow or best_play.index.has_quick_distribution
    outcomes = _outcomes(best_play, progress) if is_wanted else None
    return CardSolution(best_play.to_come(best_play.scoring.fresh), outcomes)


def _outcomes(best_play: BestPlay, progress: Progress) -> CardOutcomes:
    def build() -> bytes:
        import numpy as np

        from yakcli.analysis.scorecard.distribution import distribution
        from yakcli.analysis.scorecard.solver import Sweep

        sweep = Sweep(best_play.transitions, np.asarray(best_play.table()))
        return msgspec.json.encode(distribution(sweep, progress))

    stored = cached("distribution", best_play.index.subject, build)
    found, scoring = msgspec.json.decode(stored, type=_StoredOutcomes), best_play.scoring
    return CardOutcomes(
        Distribution(found.scores),
        found.bonus_chance if scoring.fresh.need else None,
        dict(zip(scoring.names, found.tricks, strict=True)),
    )
