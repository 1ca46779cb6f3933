"""The probability of winning ZAZZ, which is a race to a target total.

Without cards, throws are independent, so every seat's sum after n throws has the same distribution.
`race_chances` follows those sums round by round. With drawn cards, `RaceSearch` searches a short
race to its end, through every state of the deck.
"""

from collections import Counter
from collections.abc import Sequence
from math import ceil, comb, prod

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from yakcli.analysis.ranking import TIE_TOLERANCE, shares_of_the_win
from yakcli.analysis.zazz.throws import axes_of
from yakcli.core.moves import ROLL, Chance
from yakcli.games.zazz.position import ZazzPosition
from yakcli.games.zazz.ruleset import ZazzRuleset

Floats = NDArray[np.float64]

_UNDECIDED = 1e-15  # The race is followed until the chance that it goes on is below this.

_MAX_WORK = 10**9  # A bound on states x ways to play a card x throws: a few seconds.
_MAX_THROWS_LEFT = 100
_CALL_COST = 4000  # NumPy's overhead for one pass over the throws, in units of throws.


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


def is_searchable(position: ZazzPosition, points: NDArray[np.int32]) -> bool:
    """Tell whether `RaceSearch` is feasible. If a throw can score 0, a race may never end."""
    rules, min_score = position.throws.rules, int(points.min())
    if position.combat or not position.is_deck_known or not min_score:
        return False
    seats, needs = len(position.totals), [max(1, rules.target - total) for total in position.totals]
    rounds = ceil(min(needs) / min_score) + (1 if rules.finish == "round" else 0)
    kinds = position.kinds.values()
    piles = min(
        prod(kind.copies + 1 for kind in kinds), comb(len(kinds) + seats * rounds, len(kinds))
    )
    # In a round that is played out, totals over the target count too.
    beyond = int(points.max()) if rules.finish == "round" else 0
    totals = prod(max(1, need - min_score + 1) + beyond for need in needs)
    plays = sum(len(kind.plays) + kind.may for kind in kinds)
    work = seats * totals * piles * plays * (points.size + _CALL_COST)
    return seats * rounds <= _MAX_THROWS_LEFT and work <= _MAX_WORK


class RaceSearch:
    """An exhaustive search. Each player maximises their chance to win, and then their points."""

    def __init__(self, ruleset: ZazzRuleset, points: NDArray[np.int32]) -> None:
        self._ruleset, self._points = ruleset, points
        self._scores = np.unique(points).tolist()
        self._known: dict[object, Floats] = {}

    def before_throw(self, position: ZazzPosition) -> Floats:
        """Return the chances, laid out as `race_chances` has them."""
        if position.over:
            return np.array(final_chances(position.totals))
        key = position.totals, position.thrower, position.deck, position.discards
        if key not in self._known:
            self._known[key] = self._mean_over_throws(position)
        return self._known[key]

    def by_score(self, position: ZazzPosition) -> Floats:
        """Return by score the chances once this throw is scored, and its card is spent."""
        chances = np.zeros((self._scores[-1] + 1, 2 * len(position.totals)))
        for score in self._scores:
            chances[score] = self.before_throw(position.with_score(score))
        return chances

    def _mean_over_throws(self, position: ZazzPosition) -> Floats:
        """Return each seat's chance before a throw, as the mean over the dice and the card."""
        ruleset, points = self._ruleset, self._points
        cards, pile = ruleset.rules.cards, position.deck or position.discards
        draws = cards.die_marked / cards.die_sides
        all_dice = tuple(range(points.ndim))
        chances: Floats = (1 - draws) * self.by_score(position)[points].mean(axis=all_dice)
        for card, copies in Counter(pile).items():
            drawn = position.after(ROLL, Chance((1,), card_die=True, card=card))
            by_throw, kind = self.by_score(drawn)[points], ruleset.kinds[card]
            options = [axes_of(ruleset, play) for play in kind.plays]
            if kind.may:
                options.append(())
            best, best_points = np.full(by_throw.shape, -1.0), np.zeros(points.shape)
            for axes in options:
                mean = by_throw.mean(axes, keepdims=True)
                mean_points = points.mean(axes, keepdims=True)
                gain = mean[..., position.thrower] - best[..., position.thrower]
                has_more_points = mean_points > best_points + TIE_TOLERANCE
                is_better = (gain > 1e-12) | ((gain >= -1e-12) & has_more_points)
                best = np.where(is_better[..., None], mean, best)
                best_points = np.where(is_better, mean_points, best_points)
            chances += draws * copies / len(pile) * best.mean(axis=all_dice)
        return chances
