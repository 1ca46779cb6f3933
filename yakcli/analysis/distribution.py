"""How scores are spread: an exact distribution, or counts of games."""

from bisect import bisect_left
from collections.abc import Iterable
from itertools import accumulate
from math import fsum, sqrt

PERCENTILES = (1, 5, 25, 50, 75, 95, 99)


class Distribution:
    def __init__(self, weights: Iterable[float]) -> None:
        """`weights` are those of the scores 0, 1, 2 and so on."""
        self.weights = {score: weight for score, weight in enumerate(weights) if weight}
        self.whole = fsum(self.weights.values())
        pairs = self.weights.items()
        self.mean = fsum(score * weight for score, weight in pairs) / self.whole
        self.sd = sqrt(fsum((score - self.mean) ** 2 * w for score, w in pairs) / self.whole)
        self._reached = list(accumulate(self.weights.values()))

    def percentile(self, percent: float) -> int:
        """The lowest score that this share of the weight does not exceed."""
        wanted = self._reached[-1] * (percent / 100 - 1e-12)  # Exact halves must not round away.
        return list(self.weights)[bisect_left(self._reached, wanted)]

    def summary(self) -> dict[str, object]:
        return {
            "sd": self.sd,
            "median": self.percentile(50),
            "percentiles": {str(percent): self.percentile(percent) for percent in PERCENTILES},
        }

    def listing(self, unit: str) -> list[dict[str, float]]:
        return [{"score": score, unit: weight} for score, weight in self.weights.items()]
