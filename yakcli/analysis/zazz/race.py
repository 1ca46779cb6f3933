"""Each seat's exact chance to win a race without cards.

No seat's throws affect another's, so each has its own distribution of totals, and the race is
followed turn by turn until less than 1e-15 of it is still undecided.
"""

import numpy as np

from yakcli.analysis.distribution import Distribution
from yakcli.games.zazz.position import ZazzPosition

_UNDECIDED = 1e-15


def win_chances(position: ZazzPosition, scores: Distribution) -> list[float]:
    """Return the chances by seat. A shared win counts as a win for each who shares it."""
    throw = np.array([scores.weights.get(score, 0.0) for score in range(max(scores.weights) + 1)])
    rules, seats = position.throws.rules, len(position.totals)
    target = rules.target
    # By seat: the chance of each total, among the races that are not yet over.
    totals = np.zeros((seats, max(target, *position.totals) + len(throw)))
    totals[range(seats), position.totals] = 1
    wins, seat = np.zeros(seats), position.thrower
    while totals.sum(axis=1).prod() > _UNDECIDED:
        alive = np.flatnonzero(totals[seat] > _UNDECIDED**2)
        low, high = alive[0], alive[-1] + 1
        thrown = np.convolve(totals[seat, low:high], throw)
        totals[seat] = 0
        totals[seat, low : low + len(thrown)] = thrown
        if rules.finish == "first" or seat == seats - 1:
            at_most = totals.cumsum(axis=1)[:, target:]
            for winner in range(seats) if rules.finish == "round" else [seat]:
                others = np.delete(at_most, winner, axis=0).prod(axis=0)
                wins[winner] += (totals[winner, target:] * others).sum()
            totals[:, target:] = 0
        seat = (seat + 1) % seats
    return [min(1.0, float(chance)) for chance in wins]
