"""Ratings are Elo figures with their intervals. docs/statistics.md gives the method."""

from math import log

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from yakcli.analysis.distribution import Z95

ELO = 400 / log(10)  # Elo points for each unit of log-odds.
_MATCHES_AT_ONCE = 1024


class MatchStats:
    """These are sums over the deals of some matches. A deal gives points to all of its lineup."""

    def __init__(self, lineups: NDArray[np.int64], games_a_deal: int, entrants: int) -> None:
        """`lineups` has shape (matches, seats), as `sums` has."""
        self.lineups, self.games_a_deal, self._entrants = lineups, games_a_deal, entrants
        self.deals, self.sums = np.zeros(len(lineups)), np.zeros(lineups.shape)
        self.products = np.zeros((entrants, entrants))  # Of two entrants' points, over all deals.

    def add(self, rows: NDArray[np.int64], points: NDArray[np.float64]) -> None:
        """Add deals, each with the row of its match, and its points in the order of the lineup."""
        np.add.at(self.deals, rows, 1)
        for place in range(points.shape[1]):
            np.add.at(self.sums[:, place], rows, points[:, place])
        self.products += self.by_pair(rows, points[:, :, None] * points[:, None, :])

    def by_pair(self, rows: NDArray[np.int64], values: NDArray[np.float64]) -> NDArray[np.float64]:
        """Sum values of the shape (rows, seats, seats) by the two entrants that they are for."""
        lineups, count = self.lineups[rows], self._entrants
        cells = lineups[:, :, None] * count + lineups[:, None, :]
        weights = np.broadcast_to(values, cells.shape).ravel()
        return np.bincount(cells.ravel(), weights, count**2).reshape(count, count).astype(float)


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

    def add(self, stats: MatchStats) -> None:
        # Each match has one imagined deal, shared out as a clean win for each entrant. That keeps
        # sweeps finite, and gives an all-draw match an interval.
        seats = stats.lineups.shape[1]
        clean_wins = np.where(np.eye(seats), seats - 1, (seats - 2) / 2) * stats.games_a_deal
        self.scatter += stats.products
        played = np.flatnonzero(stats.deals)
        for rows in np.array_split(played, 1 + len(played) // _MATCHES_AT_ONCE):
            sums = stats.sums[rows] + clean_wins.mean(axis=0)
            deals = stats.deals[rows, None, None] + 1
            np.add.at(self.points, stats.lineups[rows], sums)
            self.met += stats.by_pair(rows, deals * stats.games_a_deal)
            means = sums[:, :, None] * sums[:, None, :] / deals
            self.scatter += stats.by_pair(rows, clean_wins.T @ clean_wins / seats - means)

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
