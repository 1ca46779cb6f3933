"""The probability of winning ZAZZ, which is a race to a target total.

Without cards, throws are independent, so every seat's sum after n throws has the same distribution.
`race_chances` follows those sums round by round.
"""

from collections.abc import Sequence

import numpy as np
from msgspec import Struct
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from yakcli.analysis.ranking import shares_of_the_win

Floats = NDArray[np.float64]

_UNDECIDED = 1e-15  # The race is followed until the chance that it goes on is below this.


def final_chances(totals: Sequence[int]) -> list[float]:
    """Return the chances of a finished game, laid out as `race_chances` has them."""
    shares = shares_of_the_win(totals)
    return [*shares, *(float(share > 0) for share in shares)]


def race_chances(
    needs: NDArray[np.int64], thrower: int, throw: Floats, plays_round_out: bool
) -> Floats:
    """Return the chances of several races, with a row for each.

    A row has each seat's share of the win, and then each seat's chance to win or tie. `needs` has
    the shape (races, seats), and holds the points that each seat lacks. `throw` has the chance of
    each score.
    """
    seats, max_need = needs.shape[1], max(1, int(needs.max()))
    wins, has_thrown = np.zeros((len(needs), 2 * seats)), np.arange(seats) < thrower
    # The chance of each sum below the largest need, after n - 1 throws (early) and n (late).
    no_points = np.eye(1, max_need)[0]
    early = late = no_points
    unfinished = _chance_below_target(no_points, no_points, needs, has_thrown)
    is_first_round = True
    while is_first_round or unfinished.prod(axis=1).max() > _UNDECIDED:
        before, sums = unfinished, (early, late)
        early, late = late, np.convolve(late, throw)[:max_need]
        unfinished = _chance_below_target(early, late, needs, has_thrown)
        if plays_round_out:
            ends = _finishing_chances(sums, needs, has_thrown, throw, is_first_round)
            shares = _round_winners(ends, unfinished, ties_count_fully=False)
            wins += np.hstack([shares, _round_winners(ends, unfinished, ties_count_fully=True)])
        else:
            for seat in range(seats):
                others = unfinished[:, :seat].prod(axis=1) * before[:, seat + 1 :].prod(axis=1)
                wins[:, seat::seats] += ((before[:, seat] - unfinished[:, seat]) * others)[:, None]
        is_first_round = False
    return np.clip(wins, 0, 1)


class WholeRace(Struct):
    """The exact outcome of a race from its start."""

    turns: list[float]  # The chance that the first seat takes 0, 1, 2, ... turns.
    seats: list[float]  # Each one's share of the wins.
    shared_wins: float


def most_rounds(throw: Floats, target: int) -> float:
    """Estimate for how many rounds a race must be followed, until it is as good as decided."""
    points = np.minimum(np.arange(len(throw)), target)
    mean = throw @ points
    return float((target - np.log(_UNDECIDED) * (throw @ points**2) / mean) / mean)


def whole_race(throw: Floats, target: int, seats: int, plays_round_out: bool) -> WholeRace:
    """Follow a race from the start. The first seat has a turn in every round that begins."""
    needs, has_thrown = np.array([[target]]), np.array([False])
    sums, turns, shared = np.eye(1, target)[0], [0.0], 0.0
    while (goes_on := sums.sum() ** seats) > _UNDECIDED:
        earlier, sums = sums, np.convolve(sums, throw)[:target]
        turns.append(max(0.0, goes_on - sums.sum() ** seats))
        if plays_round_out:
            ends = _finishing_chances((earlier, earlier), needs, has_thrown, throw, False)[0, 0]
            below = sums.sum() + ends.cumsum() - ends
            shared += turns[-1] - seats * ends @ below ** (seats - 1)
    # Rounding leaves specks before the shortest possible race.
    turns = [float(chance) if chance > 10 * _UNDECIDED else 0.0 for chance in turns]
    if plays_round_out or seats == 1:  # Then every seat has as many throws.
        return WholeRace(turns, [1 / seats] * seats, max(0.0, float(shared)))
    wins = race_chances(np.full((1, seats), target), 0, throw, plays_round_out=False)
    return WholeRace(turns, wins[0, :seats].tolist(), shared_wins=0.0)


def _chance_below_target(
    early: Floats, late: Floats, needs: NDArray[np.int64], has_thrown: NDArray[np.bool_]
) -> Floats:
    """Return the chance that each seat is below its need. `has_thrown` seats use `early`."""
    below = np.pad(np.cumsum([late, early], axis=1), ((0, 0), (1, 0)))
    return np.asarray(below[has_thrown.astype(int), needs.clip(0)])


def _finishing_chances(
    sums: tuple[Floats, Floats],
    needs: NDArray[np.int64],
    has_thrown: NDArray[np.bool_],
    throw: Floats,
    is_first_round: bool,
) -> Floats:
    """Return the chance of finishing in this round, by race, seat and points over the target."""
    size = len(throw)
    # By how many points were lacking, from `size` down to 1, and by the points over.
    reaching = sliding_window_view(np.pad(throw, (0, size)), size)[size:0:-1]
    ends = np.zeros((*needs.shape, size))
    for seat, threw_this_round in enumerate(has_thrown):
        if threw_this_round and is_first_round:  # It has had its throw of this round.
            ends[:, seat] = -needs[:, seat, None] == np.arange(size)
        else:
            recent = sliding_window_view(np.pad(sums[not threw_this_round], (size, 0)), size)
            ends[:, seat] = recent[needs[:, seat].clip(0)] @ reaching
    return ends


def _round_winners(ends: Floats, unfinished: Floats, ties_count_fully: bool) -> Floats:
    """Return each seat's chance of winning in a round that is played out.

    A win shared by k players counts 1/k, which is the integral of z^(k-1) from 0 to 1. Gauss-
    Legendre quadrature gives that integral exactly.
    """
    seats = ends.shape[1]
    nodes, weights = np.polynomial.legendre.leggauss((seats + 1) // 2)
    below = unfinished[:, :, None] + ends.cumsum(axis=2) - ends
    wins = np.zeros(unfinished.shape)
    for z, weight in (
        [(1, 1)] if ties_count_fully else zip((nodes + 1) / 2, weights / 2, strict=True)
    ):
        no_better = below + z * ends
        for seat in range(seats):
            others = np.delete(no_better, seat, axis=1).prod(axis=1)
            wins[:, seat] += weight * (ends[:, seat] * others).sum(axis=1)
    return wins
