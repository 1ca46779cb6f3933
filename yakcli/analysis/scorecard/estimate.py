"""The chance to win is estimated as if every card were played for points after this turn.

The method is that of Pawlewicz (2011), with whole distributions where he has two moments.
"""

from collections.abc import Sequence
from functools import lru_cache
from itertools import accumulate
from operator import mul

from yakcli.analysis.scorecard.outlook import outlook_of
from yakcli.analysis.scorecard.turn import WorthAfter
from yakcli.games.scorecard.scoring import CardState, Scorecard, Scoring

Rounds = tuple[Scoring, ...]  # The round of a card, and those after it.


def convolved(one: Sequence[float], other: Sequence[float]) -> Sequence[float]:
    if len(other) == 1:
        return one
    import numpy as np

    chances: list[float] = np.convolve(one, other).tolist()
    return chances


@lru_cache(maxsize=4)
def _later_rounds(rounds: Rounds) -> Sequence[float]:
    """Return the chance of each total over some whole cards."""
    chances: Sequence[float] = [1.0]
    for scoring in rounds:
        chances = convolved(outlook_of(scoring).of(scoring.fresh), chances)
    return chances


def estimator(rounds: Rounds, total: int, rivals: Sequence[tuple[Scorecard, Rounds]]) -> WorthAfter:
    """Return the chance to win after a turn that starts with this total, by its state and gain."""
    later = rounds[1:]
    outlook, afterwards = outlook_of(rounds[0]), _later_rounds(later)
    finals = [
        (card.total, convolved(outlook_of(left[0]).of(card.state), _later_rounds(left[1:])))
        for card, left in rivals
    ]
    lowest = max(start for start, _ in finals)
    shares = _shares(finals, lowest)
    if later:  # Now by the total at the end of this round.
        spread = len(afterwards) - 1
        padded = [*shares, *[1.0] * spread]
        shares, lowest = convolved(padded, afterwards[::-1])[: len(padded)], lowest - spread

    def chance(state: CardState, gain: int) -> float:
        chances, at = outlook.of(state), total + gain - lowest
        chances = chances[max(0, -at) :]
        within = shares[max(0, at) :]
        return sum(map(mul, chances, within)) + sum(chances[len(within) :])

    return chance


def _shares(finals: Sequence[tuple[int, Sequence[float]]], lowest: int) -> Sequence[float]:
    """Return the share of the win for each final total from `lowest`, until it is 1."""
    length = max(start + len(chances) for start, chances in finals) - lowest
    # By how many rivals end level: the chance of that, with all the others below.
    by_ties = [[1.0] * length]
    for start, chances in finals:
        skip = lowest - start
        level = [*chances[skip:], *[0.0] * length][:length]
        below = list(accumulate(level, initial=sum(chances[:skip])))
        beaten = [*([*map(mul, each, below)] for each in by_ties), [0.0] * length]
        tied = [[0.0] * length, *([*map(mul, each, level)] for each in by_ties)]
        by_ties = [[*map(float.__add__, *pair)] for pair in zip(beaten, tied, strict=True)]
    weights = [1 / (ties + 1) for ties in range(len(by_ties))]
    return [sum(map(mul, column, weights)) for column in zip(*by_ties, strict=True)]
