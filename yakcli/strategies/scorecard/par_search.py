"""Fitting the pars to the decisions at which turns ended, by coordinate descent on the regret."""

from itertools import cycle

import numpy as np

from yakcli.games.scorecard.rules import MAX_TRICKS
from yakcli.strategies.scorecard.decisions import NOT_LEGAL, SampledDecisions
from yakcli.strategies.scorecard.plan import Pars

LEFT_WEIGHTS = (1, 2, 3)
_SHIFTS = ((1, 0), (0, 2), (-1, 0), (0, -2))  # Of all left pars, and of all right ones.


class ParSearch:
    def __init__(self, endings: SampledDecisions) -> None:
        is_best = endings.regrets[:, endings.card.stop + 1 : -1] == 0
        self._totals = (endings.positions.points * is_best).sum(axis=0)
        self._endings = endings = endings.only((endings.positions.points >= 0).sum(axis=1) > 1)
        self._scoring = endings.card.scoring
        self._points = np.ascontiguousarray(endings.positions.points.T)
        self._regrets = endings.regrets[:, endings.card.stop + 1 : -1].T.astype(np.int32)

    def from_nothing(self, games: int) -> Pars:
        """Find pars, starting from each box's mean in the games."""
        means = self._totals // games
        weights = LEFT_WEIGHTS if self._scoring.bonus.tiers else (1,)
        best = self._best_from([Pars(tuple(means.tolist()), weight) for weight in weights])
        # One par at a time cannot move a whole column against the other.
        while True:
            moved = self._best_from([self._shifted(best, *shift) for shift in _SHIFTS])
            if self._regret(moved) >= self._regret(best):
                return best
            best = moved

    def _best_from(self, starts: list[Pars]) -> Pars:
        return min(map(self.improve, starts), key=self._regret)

    def _shifted(self, pars: Pars, left: int, right: int) -> Pars:
        shifts = np.where(np.arange(len(pars.par)) < self._scoring.left_count, left, right)
        return Pars(tuple(np.maximum(0, shifts + pars.par).tolist()), pars.left_weight)

    def _regret(self, pars: Pars) -> int:
        boxes = self._endings.margins(pars).argmax(axis=0)
        return int(self._regrets[boxes, np.arange(len(boxes))].sum(dtype=np.int64))

    def improve(self, pars: Pars) -> Pars:
        """Give each box in turn its best par, until none changes."""
        par, weights = list(pars.par), self._endings.weights(pars.left_weight)
        highest_par = max(int(self._points.max(initial=0)), *par) + 1
        # A rank is a margin, with the box in its last digit so that the first box wins a tie.
        last_digits = MAX_TRICKS - 1 - np.arange(len(par), dtype=np.int32)
        ranks = self._endings.margins(pars) * MAX_TRICKS + last_digits[:, None]
        boxes, settled = cycle(range(len(par))), 0
        while settled < len(par):
            box = next(boxes)
            rows = np.flatnonzero(self._points[box] >= 0)
            ranks[box] = NOT_LEGAL * MAX_TRICKS
            rival_ranks = ranks.max(axis=0)[rows]
            rivals = MAX_TRICKS - 1 - rival_ranks % MAX_TRICKS
            points, step = self._points[box, rows], weights[box, rows] * MAX_TRICKS
            # At each decision, the box is taken with any par below this one.
            limits = np.clip(
                points + (last_digits[box] - rival_ranks) // step + 1, 0, highest_par + 1
            )
            extra = self._regrets[box, rows] - self._regrets[rivals, rows]
            by_par = -np.bincount(limits, extra, minlength=highest_par + 1).cumsum()[
                : highest_par + 1
            ]
            if by_par.min() < by_par[par[box]]:
                par[box], settled = int(by_par.argmin()), 0
            settled += 1
            ranks[box, rows] = (points - par[box]) * step + last_digits[box]
        return Pars(tuple(par), pars.left_weight)
