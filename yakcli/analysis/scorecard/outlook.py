"""A card's outlook is the chance of each number of points still to come, playing for points.

It is exact for the states with the fewest open tricks, as far as the table has room. For the rest
it is a curve with the exact mean, variance and skew. A curve is a poor fit where play can take
only a few courses, since a few totals then hold all the chance. Such a card is quick to follow
to its end, so it gets exact outlooks on demand.
"""

from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise
from math import cbrt, erf, sqrt
from struct import unpack

from yakcli.analysis.cache import CachedTable
from yakcli.analysis.progress import Progress
from yakcli.analysis.scorecard.best_play import best_play_of
from yakcli.games.scorecard.rules import MOST_ROUNDS
from yakcli.games.scorecard.scoring import CardState, Scoring

MOST_EXACT_CHANCES = 16_000_000
MOST_FOLLOWED_TOTALS = 500_000  # Over the states of one turn, in following a card to its end.


class Outlook:
    """The outlooks of one card's states.

    The table is of float32. Each slot has its variance and third moment. Then comes a 1 if the card
    is quick to follow, or else a 0, and then the exact rows. A slot with such a row has, in place
    of its moments, minus the row's length and its number.
    """

    def __init__(self, scoring: Scoring) -> None:
        self._best_play = best_play_of(scoring)
        subject = self._best_play.index.subject, MOST_EXACT_CHANCES, MOST_FOLLOWED_TOTALS
        self.table = CachedTable("outlook", subject, scoring.rules.name, self._build)
        self.of = lru_cache(maxsize=1024)(self._of)

    def _of(self, state: CardState) -> Sequence[float]:
        index = self._best_play.index
        variance, third = unpack("2f", self.table.part(8 * index.slot(state), 8))
        if variance >= 0:
            mean = self._best_play.to_come(state)
            return self._followed(state) or _skewed_curve(mean, variance, third)
        size = 4 * round(-variance)
        row = self.table.part(8 * index.slots + 4 + round(third) * size, size)
        chances = memoryview(row)[: -(-len(row.rstrip(b"\0")) // 4) * 4].cast("f").tolist()
        whole = sum(chances)
        return [chance / whole for chance in chances]

    def _followed(self, state: CardState) -> list[float] | None:
        """Return a state's exact outlook if the card is quick to follow from there."""
        if not unpack("f", self.table.part(8 * self._best_play.index.slots, 4))[0]:
            return None
        from yakcli.analysis.scorecard.outlook_solver import follow_to_end

        return follow_to_end(self._best_play, state, MOST_FOLLOWED_TOTALS)

    def _build(self, progress: Progress) -> memoryview:
        from yakcli.analysis.scorecard.outlook_solver import solve_outlooks

        limits = MOST_EXACT_CHANCES, MOST_FOLLOWED_TOTALS
        return solve_outlooks(self._best_play, *limits, progress).data


def _skewed_curve(mean: float, variance: float, third: float) -> list[float]:
    """Return a shifted gamma distribution, by the cube-root rule of Wilson and Hilferty (1931)."""
    sd = max(sqrt(variance), 1e-3)
    skew = max(-4.0, min(4.0, third / sd**3))

    def below(points: float) -> float:
        z = (points - mean) / sd
        if abs(skew) > 1e-3:
            z = 6 / skew * (cbrt(1 + skew * z / 2) - 1) + skew / 6
        return (1 + erf(z / sqrt(2))) / 2

    edges = [0.0, *(below(points + 0.5) for points in range(int(mean + 8 * sd) + 1)), 1.0]
    return [high - low for low, high in pairwise(edges)]


outlook_of = lru_cache(maxsize=MOST_ROUNDS)(Outlook)
