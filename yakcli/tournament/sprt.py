"""The sequential test weighs one bot's lead over another. docs/statistics.md gives the method."""

from math import log, log1p, sqrt
from typing import Literal

Method = Literal["generalised", "normal"]  # Tournaments of format 1 use the normal one.

BOUND = log(0.95 / 0.05)  # Each kind of error has a chance of 5%.
_FEWEST_DEALS = 20
_CLOSE_ENOUGH = 0.01  # A Newton step of this size leaves the log-likelihood within 1e-8.

Outcomes = dict[float, int]  # How many deals gave the first bot each share of their points.


class Hypothesis:
    """A hypothesis gives the first bot a lead in Elo, and so an expected share of the points.

    The likeliest distribution with that mean gives each outcome its observed frequency, divided
    by 1 + tilt * (share - expected). Any chance left over goes to an unseen share of 0 or 1.
    """

    def __init__(self, elo: float) -> None:
        self.expected: float = 1 / (1 + 10.0 ** (-elo / 400))
        self._tilt = 0.0
        self._outcomes_seen = 0

    def misfit(self, outcomes: Outcomes) -> float:
        """Return the log-likelihood that the outcomes lose by having to have the expected mean."""
        if len(outcomes) != self._outcomes_seen:  # The last tilt may rule out the new outcome.
            self._tilt, self._outcomes_seen = 0.0, len(outcomes)
        tilt = self._tilt = self._best_tilt(outcomes)
        misfit = 0.0
        for share, count in outcomes.items():
            misfit += count * log1p(tilt * (share - self.expected))
        return misfit

    def _best_tilt(self, outcomes: Outcomes) -> float:
        """Find the tilt that maximises the misfit, by Newton's method from the last deal's tilt."""
        tilt, expected = self._tilt, self.expected
        lowest, highest = -1 / (1 - expected), 1 / expected
        while True:
            slope = curvature = 0.0
            for share, count in outcomes.items():
                term = (share - expected) / (1 + tilt * (share - expected))
                slope += count * term
                curvature += count * term * term
            if not slope:
                return tilt
            size = abs(slope) / sqrt(curvature)
            # Damped like this, a step never leaves a seen outcome without a positive chance.
            tilt += slope / curvature / (1 + size)
            if size < _CLOSE_ENOUGH or not lowest < tilt < highest:
                return min(max(tilt, lowest), highest)


class SequentialTest:
    def __init__(self, elo0: float, elo1: float, method: Method) -> None:
        self._low, self._high, self._method = Hypothesis(elo0), Hypothesis(elo1), method
        self._outcomes: Outcomes = {}
        self._deals = 0
        self.llr = 0.0  # The log-likelihood ratio, which is positive where it favours elo1.

    @property
    def is_decided(self) -> bool:
        return abs(self.llr) >= BOUND and self._deals >= _FEWEST_DEALS

    def add(self, share: float) -> None:
        """Count a deal, by the first bot's share of its points."""
        self._outcomes[share] = self._outcomes.get(share, 0) + 1
        self._deals += 1
        if self._method == "generalised":
            self.llr = self._low.misfit(self._outcomes) - self._high.misfit(self._outcomes)
        else:
            self.llr = self._normal_llr()

    def _normal_llr(self) -> float:
        """Return the normal approximation. Stored logs end where it decided, so never change it."""
        deals, total, squares = self._deals + 1, 0.5, 0.5  # An imagined deal: half won, half lost.
        for share, count in self._outcomes.items():
            total += count * share
            squares += count * share * share
        mean = total / deals
        variance = squares / deals - mean**2
        low, high = self._low.expected, self._high.expected
        return deals * (high - low) * (2 * mean - low - high) / (2 * variance)
