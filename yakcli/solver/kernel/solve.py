"""Solving turns for expected points (points.c, choices.c) or a probability (probability.c).

For points, `expected_to_come` holds each state's expected points still to come with best play. Each
SIMD lane solves one state's turn.

The probability of a win or a target also depends on the lead: a player's total minus the rival's,
or minus the target. A row holds one position's probabilities for a range of leads. `solve_rows`
computes the rows before a turn from those after it, with one lead in each SIMD lane.
"""

from collections.abc import Callable

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from yakcli.solver.kernel import library
from yakcli.solver.kernel.library import c_struct, call, check
from yakcli.solver.kernel.tables import Bytes, Floats, Holds, Ints, Tables
from yakcli.solver.ranking import TIE_TOLERANCE

_MARGIN = 16  # C may read this many floats, the widest vector, past either end of the rows.
_WORK_PER_BLOCK = 2**27  # Lanes x keeps x throws, which is some tens of milliseconds.


def solve_states(tables: Tables, states: Ints, expected_to_come: Floats) -> None:
    """Compute the values of some states, and write them into `expected_to_come`.

    It must already hold every state that they lead to, so solve states with fewer open boxes first.
    """
    tables.check_states(states)
    check("expected_to_come", expected_to_come, np.float64, (tables.slots,), is_written=True)
    call("solve_states", tables.struct, states, len(states), expected_to_come)


def choose_moves(
    holds: Holds, states: Ints, expected_to_come: Floats | None, choices: Bytes
) -> None:
    """Write each state's best moves into its row of `choices`, in the layout of kernel.h.

    The first move that ties with the best is chosen. With no `expected_to_come`, only the points of
    this turn count.
    """
    tables = holds.tables
    tables.check_states(states)
    if expected_to_come is not None:
        check("expected_to_come", expected_to_come, np.float64, (tables.slots,))
    shape = len(states), tables.choice_count
    check("choices", choices, np.uint8, shape, is_written=True)
    structs = tables.struct, holds.struct
    call("choose_moves", *structs, states, len(states), expected_to_come, TIE_TOLERANCE, choices)


class Rows:
    """Rows of probabilities, each for the leads from its `lowest` up: 0 below and 1 above."""

    def __init__(self, lowest: Ints, widths: Ints) -> None:
        check("lowest", lowest, np.int32, (len(lowest),), range(-(2**24), 2**24))
        check("widths", widths, np.int32, lowest.shape, range(2**24))
        self.lowest = lowest  # (rows,)
        self.starts = np.zeros(len(widths) + 1, np.int64)  # (rows + 1,): offsets into `chances`.
        np.cumsum(widths, out=self.starts[1:])
        self.starts.flags.writeable = False
        padded = np.zeros(self.starts[-1] + 2 * _MARGIN, np.float32)
        self.chances = padded[_MARGIN:-_MARGIN]
        self.struct = c_struct("rows", lowest=lowest, starts=self.starts, chances=padded[_MARGIN:])


class Turns(Struct, frozen=True):
    """The turns to solve: each of the mover's `states` against each of the rival's states."""

    states: Ints  # (states,)
    next: Ints  # (states, effects): the effect's rows after the turn start at this times `rivals`.
    first: NDArray[np.int64]  # (states,): the row before the turn, against the first rival state.
    rivals: int = 1  # The number of states of the rival's card.
    stride: int = 1  # From that row to the one against the next rival state.
    flip: bool = False  # Whether the rows before the turn are written as the rival sees them.


def solve_rows(
    tables: Tables, turns: Turns, after: Rows, before: Rows, on_progress: Callable[[int], None]
) -> None:
    """Fill the rows `before` a turn, and tell `on_progress` how many entries each block fills."""
    count, rivals, stride = len(turns.states), turns.rivals, turns.stride
    if rivals < 1 or stride < 1:
        raise ValueError("rivals and stride must be positive")
    tables.check_states(turns.states)
    shape = count, len(tables.effect_box)
    check("next", turns.next, np.int32, shape, range(len(after.lowest) // rivals))
    check(
        "first", turns.first, np.int64, (count,), range(len(before.lowest) - (rivals - 1) * stride)
    )
    rows = turns.first[:, None] + np.arange(rivals) * stride
    entries = (before.starts[rows + 1] - before.starts[rows]).sum(axis=1)

    def work(block: slice) -> int:
        struct = c_struct(
            "turns",
            count=block.stop - block.start,
            rivals=rivals,
            states=turns.states[block],
            next=turns.next[block],
            first=turns.first[block],
            stride=stride,
            flip=int(turns.flip),
        )
        call("solve_rows", tables.struct, struct, after.struct, before.struct)
        return int(entries[block].sum())

    work_per_state = max(1, int(entries.max())) * tables.keeps * tables.throws
    for done in library.in_threads(
        work, library.slices(count, max(1, _WORK_PER_BLOCK // work_per_state))
    ):
        on_progress(done)
