"""A race is seats that throw in turn, none of whose throws affects another's.

Every seat's sum after n throws then has the same distribution, and the race is followed round by
round until less than 1e-15 of it is still undecided.
"""

from collections.abc import Sequence

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from yakcli.analysis.ranking import shares_of_the_win

Floats = NDArray[np.float64]

_UNDECIDED = 1e-15


def outcome(totals: Sequence[int]) -> list[float]:
    """Return the chances of a finished game, laid out as `race_chances` has them."""
    shares = shares_of_the_win(totals)
    return [*shares, *(float(share > 0) for share in shares)]


def race_chances(
    needs: NDArray[np.int64], thrower: int, throw: Floats, plays_round_out: bool
) -> Floats:
    """Return the chances of several races: by seat its share of the win, and then by seat again
    its chance to win when a shared win counts in full.

    `needs` has the shape (races, seats), and holds the points that each lacks. `throw` has the
    chance of each score.
    """
    seats, most = needs.shape[1], max(1, int(needs.max()))
    wins, waits = np.zeros((len(needs), 2 * seats)), np.arange(seats) < thrower
    # By seat: the chance of each sum that is short of the longest way, after its throws so far.
    none_yet = np.eye(1, most)[0]
    early = late = none_yet
    short = _still_short(none_yet, none_yet, needs, waits)
    is_first_round = True
    while is_first_round or short.prod(axis=1).max() > _UNDECIDED:
        before, sums = short, (early, late)
        early, late = late, np.convolve(late, throw)[:most]
        short = _still_short(early, late, needs, waits)
        if plays_round_out:
            ends = _ends(sums, needs, waits, throw, is_first_round)
            wins += np.hstack([_round_winners(ends, short, in_full) for in_full in (False, True)])
        else:
            for seat in range(seats):
                others = short[:, :seat].prod(axis=1) * before[:, seat + 1 :].prod(axis=1)
                wins[:, seat::seats] += ((before[:, seat] - short[:, seat]) * others)[:, None]
        is_first_round = False
    return np.clip(wins, 0, 1)


def _still_short(
    early: Floats, late: Floats, needs: NDArray[np.int64], waits: NDArray[np.bool_]
) -> Floats:
    """Return the chance that a seat lacks its need. One that `waits` is a throw behind."""
    below = np.pad(np.cumsum([late, early], axis=1), ((0, 0), (1, 0)))
    return np.asarray(below[waits.astype(int), needs.clip(0)])


def _ends(
    sums: tuple[Floats, Floats],
    needs: NDArray[np.int64],
    waits: NDArray[np.bool_],
    throw: Floats,
    is_first_round: bool,
) -> Floats:
    """Return by race, seat and points over the target the chance to end this round there."""
    size = len(throw)
    # By how many points were lacking, from `size` down to 1, and by the points over.
    reaching = sliding_window_view(np.pad(throw, (0, size)), size)[size:0:-1]
    ends = np.zeros((*needs.shape, size))
    for seat, has_waited in enumerate(waits):
        if has_waited and is_first_round:  # It has had its throw of this round.
            ends[:, seat] = -needs[:, seat, None] == np.arange(size)
        else:
            recent = sliding_window_view(np.pad(sums[not has_waited], (size, 0)), size)
            ends[:, seat] = recent[needs[:, seat].clip(0)] @ reaching
    return ends


def _round_winners(ends: Floats, short: Floats, in_full: bool) -> Floats:
    """A win that k share is worth 1/k, which is the integral of z^(k-1) from 0 to 1."""
    seats = ends.shape[1]
    nodes, weights = np.polynomial.legendre.leggauss((seats + 1) // 2)
    below = short[:, :, None] + ends.cumsum(axis=2) - ends
    wins = np.zeros(short.shape)
    for z, weight in [(1, 1)] if in_full else zip((nodes + 1) / 2, weights / 2, strict=True):
        no_better = below + z * ends
        for seat in range(seats):
            others = np.delete(no_better, seat, axis=1).prod(axis=1)
            wins[:, seat] += weight * (ends[:, seat] * others).sum(axis=1)
    return wins
