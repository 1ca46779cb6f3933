"""The solution of a card says what best play scores, and how that is distributed."""

import msgspec
from msgspec import Struct

from yakcli.analysis.cache import CachedTable
from yakcli.analysis.distribution import Distribution
from yakcli.analysis.progress import Progress
from yakcli.analysis.results import CardOutcomes, CardSolution
from yakcli.analysis.scorecard.best_play import BestPlay, best_play_of
from yakcli.analysis.scorecard.size import (
    has_quick_distribution,
)
from yakcli.games.scorecard.ruleset import ScorecardRuleset


class _StoredOutcomes(Struct):
    scores: list[float]
    bonus_chance: float
    tricks: list[float]


def solve(ruleset: ScorecardRuleset, even_if_slow: bool, progress: Progress) -> CardSolution:
    by_round = []
    for scoring in ruleset.scorings:
        best_play_of(scoring).table.prepare(progress)
        by_round.append(best_play_of(scoring).to_come(scoring.fresh))
    is_wanted = even_if_slow or has_quick_distribution(ruleset.scoring)
    outcomes = _outcomes(best_play_of(ruleset.scoring), progress) if is_wanted else None
    return CardSolution(by_round, outcomes)


def total_chances(
    ruleset: ScorecardRuleset, progress: Progress
) -> tuple[float, list[float] | None]:
    """Return the mean final total of play for points and, unless too large, each total's chance."""
    import numpy as np

    from yakcli.analysis.scorecard.distribution import MOST_SLOTS

    expected = sum(solve(ruleset, False, progress).by_round)
    if best_play_of(ruleset.scoring).index.slots > MOST_SLOTS:
        return expected, None
    chances = np.ones(1)
    for scoring in ruleset.scorings:
        weights = _outcomes(best_play_of(scoring), progress).scores.weights
        chances = np.convolve(chances, [weights.get(n, 0.0) for n in range(max(weights) + 1)])
    return expected, chances.tolist()


def _outcomes(best_play: BestPlay, progress: Progress) -> CardOutcomes:
    def build(progress: Progress) -> memoryview:
        from yakcli.analysis.scorecard.distribution import follow_best_play

        return memoryview(
            msgspec.json.encode(_StoredOutcomes(*follow_best_play(best_play, progress)))
        )

    scoring = best_play.scoring
    table = CachedTable("distribution", best_play.index.subject, scoring.rules.name, build)
    found = msgspec.json.decode(table.whole(progress), type=_StoredOutcomes)
    return CardOutcomes(
        Distribution(found.scores),
        found.bonus_chance if scoring.fresh.need else None,
        dict(zip(scoring.names, found.tricks, strict=True)),
    )
