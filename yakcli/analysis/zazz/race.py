"""The probability of winning a race, with and without drawn cards."""

from collections import Counter
from collections.abc import Sequence
from math import comb, prod

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from yakcli.analysis.ranking import TIE, shares_of_the_win
from yakcli.analysis.zazz.throws import axes_of
from yakcli.core.moves import ROLL, Chance
from yakcli.games.zazz.position import ZazzPosition
from yakcli.games.zazz.ruleset import ZazzRuleset

# A race is seats that throw in turn, none of whose throws affects another's.
#
# Every seat's sum after n throws then has the same distribution, and the race is followed round by
# round until less than 1e-15 of it is still undecided.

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
    short = _chance_below_target(none_yet, none_yet, needs, waits)
    is_first_round = True
    while is_first_round or short.prod(axis=1).max() > _UNDECIDED:
        before, sums = short, (early, late)
        early, late = late, np.convolve(late, throw)[:most]
        short = _chance_below_target(early, late, needs, waits)
        if plays_round_out:
            ends = _finishing_chances(sums, needs, waits, throw, is_first_round)
            wins += np.hstack([_round_winners(ends, short, in_full) for in_full in (False, True)])
        else:
            for seat in range(seats):
                others = short[:, :seat].prod(axis=1) * before[:, seat + 1 :].prod(axis=1)
                wins[:, seat::seats] += ((before[:, seat] - short[:, seat]) * others)[:, None]
        is_first_round = False
    return np.clip(wins, 0, 1)


def _chance_below_target(
    early: Floats, late: Floats, needs: NDArray[np.int64], waits: NDArray[np.bool_]
) -> Floats:
    """Return the chance that a seat lacks its need. One that `waits` is a throw behind."""
    below = np.pad(np.cumsum([late, early], axis=1), ((0, 0), (1, 0)))
    return np.asarray(below[waits.astype(int), needs.clip(0)])


def _finishing_chances(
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


# A short race with drawn cards is searched to its end, with every state of the deck.

_MAX_WORK = 10**9  # A bound on states x ways to play a card x throws: a few seconds.
_MAX_THROWS_LEFT = 100
_CALL_COST = 4000  # What a pass over the throws costs beyond them, counted in throws.


def is_short(position: ZazzPosition, points: NDArray[np.int32]) -> bool:
    """Tell whether the search is feasible. A throw that scores nothing could go on for ever."""
    rules, least = position.throws.rules, int(points.min())
    if position.combat or not position.is_deck_known or not least:
        return False
    seats, needs = len(position.totals), [max(1, rules.target - each) for each in position.totals]
    rounds = -(-min(needs) // least) + (rules.finish == "round")
    kinds = position.kinds.values()
    piles = min(
        prod(kind.copies + 1 for kind in kinds), comb(len(kinds) + seats * rounds, len(kinds))
    )
    # In a round that is played out, totals over the target count too.
    beyond = int(points.max()) * (rules.finish == "round")
    totals = prod(max(1, need - least + 1) + beyond for need in needs)
    plays = sum(len(kind.plays) + kind.may for kind in kinds)
    work = seats * totals * piles * plays * (points.size + _CALL_COST)
    return seats * rounds <= _MAX_THROWS_LEFT and work <= _MAX_WORK


class Search:
    """Each player plays a card for their own best chance, and among equals for the most points."""

    def __init__(self, ruleset: ZazzRuleset, points: NDArray[np.int32]) -> None:
        self._ruleset, self._points = ruleset, points
        self._scores = np.unique(points).tolist()
        self._known: dict[object, Floats] = {}

    def before_throw(self, position: ZazzPosition) -> Floats:
        """Return the chances, laid out as `race_chances` has them."""
        if position.over:
            return np.array(outcome(position.totals))
        key = position.totals, position.thrower, position.deck, position.discards
        if key not in self._known:
            self._known[key] = self._over_the_draw(position)
        return self._known[key]

    def by_score(self, position: ZazzPosition) -> Floats:
        """Return by score the chances once this throw is scored, and its card is spent."""
        chances = np.zeros((self._scores[-1] + 1, 2 * len(position.totals)))
        for score in self._scores:
            chances[score] = self.before_throw(position.with_score(score))
        return chances

    def _over_the_draw(self, position: ZazzPosition) -> Floats:
        """Return each seat's chance before a throw, as the mean over the dice and the card."""
        ruleset, points = self._ruleset, self._points
        cards, pile = ruleset.rules.cards, position.deck or position.discards
        draws = cards.die_marked / cards.die_sides
        all_dice = tuple(range(points.ndim))
        chances: Floats = (1 - draws) * self.by_score(position)[points].mean(axis=all_dice)
        for card, copies in Counter(pile).items():
            drawn = position.after(ROLL, Chance((1,), card_die=True, card=card))
            by_throw, kind = self.by_score(drawn)[points], ruleset.kinds[card]
            options = [axes_of(ruleset, play) for play in kind.plays] + [()] * kind.may
            best, best_points = np.full(by_throw.shape, -1.0), np.zeros(points.shape)
            for axes in options:
                mean, mean_points = (
                    by_throw.mean(axes, keepdims=True),
                    points.mean(axes, keepdims=True),
                )
                gain = mean[..., position.thrower] - best[..., position.thrower]
                is_better = (gain > 1e-12) | (gain >= -1e-12) & (mean_points > best_points + TIE)
                best = np.where(is_better[..., None], mean, best)
                best_points = np.where(is_better, mean_points, best_points)
            chances += draws * copies / len(pile) * best.mean(axis=all_dice)
        return chances
