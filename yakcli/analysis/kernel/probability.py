"""Best play for a chance. The lanes are a card's lead, over a rival or over a target."""

from collections.abc import Callable

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from yakcli.analysis.kernel.library import (
    CStruct,
    call,
    check,
    in_threads,
    integers,
    pointers,
    slices,
)
from yakcli.analysis.kernel.tables import Ints, Tables

_MARGIN = 16  # The widest vector.
_WORK_PER_BLOCK = 2**27  # Lanes x keeps x throws, which is some tens of milliseconds.


class RowsStruct(CStruct):
    """`struct rows` of probability.c."""

    _fields_ = pointers("lowest", "starts", "chances")


class TurnsStruct(CStruct):
    """`struct turns` of probability.c."""

    _fields_ = (
        *integers("count", "rivals"),
        *pointers("states", "next", "first"),
        *integers("stride", "flip"),
    )


class Rows:
    """A row has a chance for each lead from its `lowest` up. Below those it is 0, and above, 1."""

    def __init__(self, lowest: Ints, widths: Ints) -> None:
        check("lowest", lowest, np.int32, (len(lowest),), range(-(2**24), 2**24))
        check("widths", widths, np.int32, lowest.shape, range(2**24))
        self.lowest = lowest  # (rows,)
        self.starts = np.zeros(len(widths) + 1, np.int64)  # (rows + 1,): places in `chances`.
        np.cumsum(widths, out=self.starts[1:])
        self.starts.flags.writeable = False
        room = np.zeros(self.starts[-1] + 2 * _MARGIN, np.float32)
        self.chances = room[_MARGIN:-_MARGIN]
        self.struct = RowsStruct(lowest=lowest, starts=self.starts, chances=room[_MARGIN:])


class Turns(Struct, frozen=True):
    """Each of the mover's states meets each of so many `rivals`, which are their card's states."""

    states: Ints  # (states,)
    next: Ints  # (states, steps): the step's rows after the turn begin at this times `rivals`.
    first: NDArray[np.int64]  # (states,): the row before the turn, against the first rival.
    rivals: int = 1
    stride: int = 1  # From that row to the one against the next rival.
    flip: bool = False  # Whether the rows before the turn are written as the rival sees them.


def solve_rows(
    tables: Tables, turns: Turns, after: Rows, before: Rows, advance: Callable[[int], None]
) -> None:
    """Work out rows before a turn from those after it, telling `advance` of each block's lanes."""
    count, rivals, stride = len(turns.states), turns.rivals, turns.stride
    if rivals < 1 or stride < 1:
        raise ValueError("there must be rivals, and a stride")
    tables.check_states(turns.states)
    shape = count, len(tables.effect_box)
    check("next", turns.next, np.int32, shape, range(len(after.lowest) // rivals))
    check(
        "first", turns.first, np.int64, (count,), range(len(before.lowest) - (rivals - 1) * stride)
    )
    rows = turns.first[:, None] + np.arange(rivals) * stride
    lanes = (before.starts[rows + 1] - before.starts[rows]).sum(axis=1)

    def work(block: slice) -> int:
        struct = TurnsStruct(
            count=block.stop - block.start,
            rivals=rivals,
            states=turns.states[block],
            next=turns.next[block],
            first=turns.first[block],
            stride=stride,
            flip=int(turns.flip),
        )
        call("solve_rows", tables.struct, struct, after.struct, before.struct)
        return int(lanes[block].sum())

    work_per_state = max(1, int(lanes.max())) * tables.keeps * tables.throws
    for done in in_threads(work, slices(count, max(1, _WORK_PER_BLOCK // work_per_state))):
        advance(done)
