"""Fitting the ranked list of holds to some decisions, by inserting and removing single lines.

A line that is inserted takes over those decisions of the later lines at which it applies. So one
matrix product for each present line gives the gain of every pattern with every condition, at every
place. Only the most promising of those are then tried with a second condition.
"""

from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from yakcli.solver.kernel.library import slices
from yakcli.solver.kernel.tables import Floats
from yakcli.strategies.scorecard.decisions import MAX_REGRET, NO_FIT, Regrets, SampledDecisions
from yakcli.strategies.scorecard.plan import HoldLine, HoldPattern, LineCondition, Pars, Plan

Rows = NDArray[np.intp]  # Some of the decisions, by their indexes.

MAX_CONDITIONS = 2  # "Whose box is open" is one of them.
ALWAYS = 0  # In place of a condition.
_ROWS_AT_ONCE = 1024  # So many regrets add up exactly in a float32, and stay in the cache.
_TRIED_FOR_A_NEW_LINE, _TRIED_FOR_AN_OLD_LINE = 12, 6
_TRIED_FOR_A_PATTERN = 2
_CONDITION_COST = MAX_REGRET / 25_000  # What a condition must gain in a game to be worth its words.


class Candidate(NamedTuple):
    """A line, as the numbers of its pattern and its conditions."""

    pattern: int
    first: int = ALWAYS
    second: int = ALWAYS


class _Gains(NamedTuple):
    """What some lines do at each decision, and what other lines would gain there."""

    owners: NDArray[np.int16]  # By decision: the id of the line that applies.
    regrets: Regrets
    by_line: dict[int, Floats]  # By id, in the lines' order, and then by pattern and condition.


class LineSearch:
    """A list of lines, and what would improve it. `lines` ends with the last line."""

    def __init__(
        self,
        decisions: SampledDecisions,
        games: int,
        pars: Pars,
        patterns: Sequence[HoldPattern],
        conditions: Sequence[LineCondition],
    ) -> None:
        self._pars, self._patterns, self._conditions = pars, patterns, conditions
        self._regrets = _regrets_of(patterns, decisions, pars)  # By pattern and decision.
        met = (condition.is_met(decisions.facts) for condition in conditions)
        self._is_met = np.stack([np.ones(len(decisions), bool), *met])
        # The same, for picking out some decisions quickly.
        self._regrets_at, self._is_met_at = self._regrets.T.copy(), self._is_met.T.copy()
        self._pattern_sizes = np.array([pattern.needs_own_box for pattern in patterns], int)
        self._condition_sizes = np.array([0, *(len(each.facts) for each in conditions)])
        self._condition_cost = round(games * _CONDITION_COST)
        self._last_lines = [n for n, pattern in enumerate(patterns) if pattern.as_last_line]
        last = self._regrets[self._last_lines]
        self._last_regrets = np.where(last == NO_FIT, self._regrets[0], last).T.copy()
        self._rows_of = cache(self._find_rows)

        self.lines = [Candidate(0)]
        self._ids: dict[Candidate | None, int] = {None: 0}  # None is for whichever line is last.
        nothing = np.full(len(decisions), -1, np.int16)
        self._gains = _Gains(nothing, nothing, {})  # As of the last `_update`.

    @property
    def plan(self) -> Plan:
        *lines, last = (
            HoldLine(self._patterns[pattern], tuple(self._conditions[n - 1] for n in numbers if n))
            for pattern, *numbers in self.lines
        )
        return Plan(tuple(lines), last.pattern, self._pars)

    def grow(self, count: int) -> None:
        """Insert lines until there are so many before the last, or no more would gain."""
        while len(self.lines) <= count and self._insert(_TRIED_FOR_A_NEW_LINE):
            pass

    def prune(self, count: int) -> None:
        """Remove the least useful lines, until so many are left before the last."""
        while len(self.lines) - 1 > count:
            ranked = self.lines[:-1]
            shorter = (ranked[:place] + ranked[place + 1 :] for place in range(len(ranked)))
            self.lines = min(map(self._with_last_line, shorter), key=self._cost)

    def revise(self) -> None:
        """Replace each line with the best that could be inserted instead, which may be itself."""
        for line in self.lines[:-1]:
            if line in self.lines[:-1]:
                lines, gains = self.lines.copy(), self._update()
                self.lines.remove(line)
                halves = [Candidate(line.pattern, number) for number in {ALWAYS, *line[1:]}]
                self._insert(_TRIED_FOR_AN_OLD_LINE, halves)
                if self.lines == lines:
                    self._gains = gains
        self.lines = self._with_last_line(self.lines[:-1])

    def _with_last_line(self, ranked: list[Candidate]) -> list[Candidate]:
        is_left = np.ones(len(self._last_regrets), bool)
        for line in ranked:
            is_left[self._rows_of(line)] = False
        best = self._last_regrets[is_left].sum(axis=0, dtype=np.int64).argmin()
        return [*ranked, Candidate(self._last_lines[best])]

    def _find_rows(self, line: Candidate) -> Rows:
        fits = self._regrets[line.pattern] != NO_FIT
        return np.flatnonzero(fits & self._is_met[line.first] & self._is_met[line.second])

    def _size(self, line: Candidate) -> int:
        conditions = self._condition_sizes[[line.first, line.second]].sum()
        return int(self._pattern_sizes[line.pattern] + conditions)

    def _regrets_with(self, lines: list[Candidate]) -> Regrets:
        regrets: Regrets = self._regrets[0].copy()  # Where no line fits, nothing is held.
        for line in reversed(lines):
            rows = self._rows_of(line)
            regrets[rows] = self._regrets[line.pattern][rows]
        return regrets

    def _cost(self, lines: list[Candidate]) -> int:
        regret = int(self._regrets_with(lines).sum(dtype=np.int64))
        return regret + self._condition_cost * sum(map(self._size, lines))

    def _update(self) -> _Gains:
        """Bring the gains up to date, by working only on the decisions that have changed."""
        ids = [self._ids.setdefault(line, len(self._ids)) for line in (*self.lines[:-1], None)]
        old = self._gains
        owners, regrets = np.zeros_like(old.owners), self._regrets_with(self.lines)
        for id_, line in reversed(list(zip(ids, self.lines[:-1], strict=False))):
            owners[self._rows_of(line)] = id_
        moved = np.flatnonzero((owners != old.owners) | (regrets != old.regrets))
        by_line = {id_: self._gains_at(moved[owners[moved] == id_], regrets) for id_ in ids}
        for id_ in by_line.keys() & old.by_line.keys():
            lost = self._gains_at(moved[old.owners[moved] == id_], old.regrets)
            by_line[id_] += old.by_line[id_] - lost
        self._gains = _Gains(owners, regrets, by_line)
        return self._gains

    def _gains_at(self, rows: Rows, current: Regrets) -> Floats:
        """Return by pattern and condition the regret that it would remove at some decisions."""
        sums = np.zeros((len(self._regrets), len(self._is_met)))
        for part in slices(len(rows), _ROWS_AT_ONCE):
            regrets = self._regrets_at[rows[part]]
            sums += self._sums(
                rows[part], (current[rows[part], None] - regrets) * (regrets != NO_FIT)
            )
        return sums

    def _sums(self, rows: Rows, columns: Regrets) -> Floats:
        """Sum each column over those of its rows at which each condition is met."""
        sums = np.zeros((columns.shape[1], len(self._is_met)))
        for part in slices(len(rows), _ROWS_AT_ONCE):
            sums += columns[part].T.astype(np.float32) @ self._is_met_at[rows[part]].astype(
                np.float32
            )
        return sums

    def _promising(self, count: int) -> Iterator[Candidate]:
        """Yield the lines with at most one condition that gain most at their best place."""
        gains = _from_each_place(np.stack(list(self._gains.by_line.values()))).max(axis=0)
        gains[self._pattern_sizes[:, None] + self._condition_sizes > MAX_CONDITIONS] = 0
        conditions = np.argsort(-gains, axis=1, kind="stable")[:, :_TRIED_FOR_A_PATTERN]
        best = np.take_along_axis(gains, conditions, axis=1)
        for index in np.argsort(-best, axis=None, kind="stable")[:count].tolist():
            yield Candidate(index // _TRIED_FOR_A_PATTERN, int(conditions.flat[index]))

    def _insert(self, count: int, also: Sequence[Candidate] = ()) -> bool:
        """Insert the best line at its best place, if it gains anything."""
        owners, current, by_line = self._update()
        place_of = np.zeros(len(self._ids), np.int16)
        place_of[list(by_line)] = range(len(by_line))
        best: tuple[float, int, Candidate | None] = 0, 0, None
        for start in dict.fromkeys([*also, *self._promising(count)]):
            gains = current - self._regrets[start.pattern]
            fits = (self._regrets[start.pattern] != NO_FIT) & self._is_met[start.first]
            rows = np.flatnonzero(fits & (gains != 0))
            by_place = np.zeros((len(rows), len(by_line)), np.int16)
            by_place[np.arange(len(rows)), place_of[owners[rows]]] = gains[rows]
            sizes = self._size(start) + self._condition_sizes
            totals = _from_each_place(self._sums(rows, by_place)) - self._condition_cost * sizes
            totals[:, sizes > MAX_CONDITIONS] = 0
            place, second = map(int, np.unravel_index(totals.argmax(), totals.shape))
            if totals[place, second] > best[0]:
                line = Candidate(start.pattern, *sorted((start.first, second)))
                best = totals[place, second], place, line
        _, place, found = best
        if found:
            later = [line for line in self.lines[place:-1] if line != found]
            self.lines[place:-1] = [found, *later]
        return found is not None


def _from_each_place(by_line: Floats) -> Floats:
    """Sum, for each place in the list, the figures of the lines from there on."""
    return by_line[::-1].cumsum(axis=0)[::-1]


def _regrets_of(
    patterns: Sequence[HoldPattern], decisions: SampledDecisions, pars: Pars
) -> Regrets:
    """Return by pattern and decision the regret of what it holds, or NO_FIT."""
    margins, rows, stop = decisions.margins(pars), np.arange(len(decisions)), decisions.card.stop
    by_hold = decisions.regrets[:, : stop + 2].copy()
    by_hold[:, stop] = decisions.regrets[rows, decisions.endings(margins)]
    by_hold[:, -1] = NO_FIT  # As an index, NO_FIT picks this spare column.
    best_margins = margins.max(axis=0)
    return np.stack([by_hold[rows, decisions.holds(pattern, best_margins)] for pattern in patterns])
