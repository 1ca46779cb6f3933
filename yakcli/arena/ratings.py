"""Ratings are Elo figures with their intervals. docs/statistics.md gives the method."""

from collections.abc import Sequence
from math import log

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

ELO = 400 / log(10)  # Elo points for each unit of log-odds.
Z95 = 1.959964


class MatchStats:
    """A match's stats are sums over its deals, each a list of the points that its entrants took."""

    def __init__(self, lineup: Sequence[int], games_a_deal: int) -> None:
        self.lineup, self.games_a_deal = lineup, games_a_deal
        self.count = 0.0
        self.sums = [0.0] * len(lineup)
        self.products = [[0.0] * len(lineup) for _ in lineup]
        # One imagined deal, shared out as a clean win for each entrant, keeps sweeps finite and
        # gives an all-draw match an interval.
        rivals = len(lineup) - 1
        for winner in lineup:
            points = [rivals if each == winner else (rivals - 1) / 2 for each in lineup]
            self.add([each * games_a_deal for each in points], 1 / len(lineup))

    def add(self, points: Sequence[float], weight: float = 1) -> None:
        self.count += weight
        for one, row in enumerate(self.products):
            self.sums[one] += weight * points[one]
            for other, theirs in enumerate(points):
                row[other] += weight * points[one] * theirs


class Ratings(Struct):
    elo: NDArray[np.float64]  # Shape (entrants,): each one's rating, with a mean of 0.
    covariance: NDArray[np.float64]  # Shape (entrants, entrants): that of two ratings.

    def error(self, one: int, other: int | None = None) -> float:
        """Return half the 95% interval of a rating, or of the difference between two."""
        variance = self.covariance[one, one]
        if other is not None:
            variance += self.covariance[other, other] - 2 * self.covariance[one, other]
        return float(Z95 * max(0, variance) ** 0.5)


class Evidence:
    """Evidence is the sums over any number of matches, and all that the ratings need of them.

    `points` has shape (entrants,), and holds each one's points. `met` and `scatter` have shape
    (entrants, entrants). Entry [a, b] of `met` is the games in which both sat, and that of
    `scatter` sums the products of their deals' points, each less its match's mean.
    """

    def __init__(self, entrants: int) -> None:
        self.points = np.zeros(entrants)
        self.met, self.scatter = np.zeros((2, entrants, entrants))

    def add(self, deals: MatchStats) -> None:
        cells, sums = np.ix_(deals.lineup, deals.lineup), np.array(deals.sums)
        self.points[list(deals.lineup)] += sums
        self.met[cells] += deals.count * deals.games_a_deal
        self.scatter[cells] += np.array(deals.products) - np.outer(sums, sums) / deals.count

    def is_rated(self, entrant: int) -> bool:
        return bool(self.met[entrant].any())


def fit(evidence: Evidence) -> Ratings:
    """Fit Bradley-Terry ratings, with a variance that takes each deal as one observation."""
    points, met, scatter = evidence.points, evidence.met.copy(), evidence.scatter
    np.fill_diagonal(met, 0)
    strength = np.zeros(len(points))
    for _ in range(500):
        wins = 1 / (1 + np.exp(strength - strength[:, None]))
        slopes = met * wins * (1 - wins)
        inverse = np.linalg.pinv(np.diag(slopes.sum(axis=1)) - slopes, 1e-12, hermitian=True)
        step = inverse @ (points - (met * wins).sum(axis=1))
        if (size := np.abs(step).max()) < 1e-10:
            break
        strength += step / max(1, size)  # A full Newton step can overshoot a sweep.
    return Ratings(ELO * strength, ELO**2 * inverse @ scatter @ inverse)
