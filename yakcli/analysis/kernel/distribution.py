"""The spread of totals under the best moves is carried forward, or gathered back, turn by turn."""

from collections.abc import Callable
from functools import partial

import numpy as np

from yakcli.analysis import jobs
from yakcli.analysis.kernel.library import (
    CStruct,
    call,
    in_threads,
    integers,
    pointers,
    run_all,
    slices,
)
from yakcli.analysis.kernel.points import choose_moves
from yakcli.analysis.kernel.tables import Floats, Holds, Ints, Tables

_CHOICES_PER_BLOCK = 2**21  # Of the table of choices.


class EdgesStruct(CStruct):
    """`struct edges` of distribution.c."""

    _fields_ = (*integers("count"), *pointers("states", "counts", "endings", "chances"))


class WindowsStruct(CStruct):
    """`struct windows` of distribution.c."""

    _fields_ = pointers("reach", "low", "high", "start")


class TooManyTotals(Exception):
    """One turn has more states and totals than was allowed."""


class ForwardDistribution:
    """Each state that play can be in now has a window of totals, with a chance for each.

    The kernel alone writes the windows and the edges, and always fits the first to the second.
    """

    def __init__(self, holds: Holds, future: Floats, tie: float, first_state: int) -> None:
        self._holds, self._future, self._tie = holds, future, tie
        tables = self._tables = holds.tables
        self._states = np.array([first_state], np.int32)
        tables.check_states(self._states)
        self._reach, self._start = np.zeros(tables.slots), np.zeros(tables.slots, np.int64)
        self._low = np.full(tables.slots, np.iinfo(np.int32).max, np.int32)
        self._high = np.full(tables.slots, -1, np.int32)
        self._windows = WindowsStruct(
            reach=self._reach, low=self._low, high=self._high, start=self._start
        )
        self._reach[first_state], self._low[first_state], self._high[first_state] = 1, 0, 0
        self._chances = np.ones(1)
        # The chance that each ending has been taken, and last that a step has paid a bonus.
        self.by_ending = np.zeros(tables.endings + 1)

    def advance(self, max_totals: int, progress: Callable[[float], None]) -> None:
        """Play one more turn from every state."""
        tables, states = self._tables, self._states
        blocks = _blocks(tables, states)
        edges, list_edges = [], partial(_edges, self._holds, self._future, self._tie)
        for block_edges in in_threads(list_edges, (states[block] for block in blocks)):
            call("widen_windows", tables.struct, block_edges, self._windows, self.by_ending)
            edges.append(block_edges)
            progress(len(edges) / len(blocks) / 2)
        is_next = self._high >= 0
        is_next[states] = False
        following = np.flatnonzero(is_next).astype(np.int32)
        widths = self._high[following] - self._low[following] + 1
        if (size := int(widths.sum())) > max_totals:
            raise TooManyTotals(f"{len(following):,} card states with {size:,} totals in one turn")
        self._start[following] = np.cumsum(widths) - widths
        chances = np.zeros(size)
        for done, block_edges in enumerate(edges, 1):
            run_all(partial(self._carry, block_edges, chances, jobs.count()), range(jobs.count()))
            progress((1 + done / len(blocks)) / 2)
        self._high[states] = -1
        self._states, self._chances = following, chances

    def totals(self) -> Floats:
        """Return the chance of each total from 0 up, over all states."""
        result = np.zeros(self._high.max() + 1)
        for state in self._states:
            low, high, start = self._low[state], self._high[state], self._start[state]
            result[low : high + 1] += self._chances[start : start + high - low + 1]
        return result

    def _carry(self, edges: EdgesStruct, after: Floats, parts: int, part: int) -> None:
        arrays = self._windows, self._chances, after
        call("carry_totals", self._tables.struct, edges, *arrays, part, parts)


def _edges(holds: Holds, future: Floats, tie: float, states: Ints) -> EdgesStruct:
    """List the ways in which best play ends a turn from each state, as `struct edges`."""
    tables = holds.tables
    choices = np.empty((len(states), tables.choice_count), np.uint8)
    choose_moves(holds, states, future, tie, choices)
    most, counts = len(states) * tables.endings, np.empty(len(states), np.int32)
    endings, chances = np.empty(most, np.uint16), np.empty(most)
    edges = partial(EdgesStruct, count=len(states), states=states, counts=counts)
    found = call(
        "list_edges", tables.struct, holds.struct, choices, edges(endings=endings, chances=chances)
    )
    return edges(endings=endings[:found].copy(), chances=chances[:found].copy())


def _blocks(tables: Tables, states: Ints) -> list[slice]:
    return slices(len(states), max(8, _CHOICES_PER_BLOCK // tables.choice_count))


class BackwardDistributions:
    """The spread of the points still to come is gathered back from the full card, by layers."""

    def __init__(self, holds: Holds, future: Floats, tie: float, listed: Ints, width: int) -> None:
        """Only the `listed` states get a row of totals. They must be the last whole layers."""
        self._holds, self._future, self._tie = holds, future, tie
        tables = holds.tables
        tables.check_states(listed)
        self.moments = np.zeros((tables.slots, 2), np.float32)  # The variance, and the third one.
        self.totals = np.zeros((len(listed), width), np.float32)  # The chance of each total.
        self.totals[listed % (1 << tables.boxes) == 0, 0] = 1
        self._rows = np.zeros(tables.slots, np.int32)
        self._rows[listed] = np.arange(len(listed))

    def add_layer(self, states: Ints, is_listed: bool, advance: Callable[[int], None]) -> None:
        tables, rows = self._holds.tables, self._rows if is_listed and self.totals.size else None

        def work(block: slice) -> int:
            edges = _edges(self._holds, self._future, self._tie, states[block])
            arrays = self._future, self.moments, rows, self.totals
            call("accumulate_backward", tables.struct, edges, *arrays, self.totals.shape[1])
            return len(states[block])

        for done in in_threads(work, _blocks(tables, states)):
            advance(done)
