"""Solving for expected points: the value of each card state, and the best moves from it.

`future` holds, for each state, the expected points still to come with best play. Each SIMD lane
solves one state's turn.
"""

import numpy as np

from yakcli.analysis.kernel.library import call, check
from yakcli.analysis.kernel.tables import Bytes, Floats, Holds, Ints, Tables


def solve_states(tables: Tables, states: Ints, future: Floats) -> None:
    """Compute the values of some states, and write them into `future`.

    It must already hold every state that they lead to, so solve states with fewer open boxes first.
    """
    tables.check_states(states)
    check("future", future, np.float64, (tables.slots,), is_written=True)
    call("solve_states", tables.struct, states, len(states), future)


def choose_moves(
    holds: Holds, states: Ints, future: Floats | None, tie: float, choices: Bytes
) -> None:
    """Write each state's best moves into its row of `choices`, in the layout of kernel.h.

    The first move within `tie` of the best is chosen. With no `future`, only this turn's points
    count.
    """
    tables = holds.tables
    tables.check_states(states)
    if future is not None:
        check("future", future, np.float64, (tables.slots,))
    shape = len(states), tables.choice_count
    check("choices", choices, np.uint8, shape, is_written=True)
    call(
        "choose_moves",
        tables.struct,
        holds.struct,
        states,
        len(states),
        future,
        float(tie),
        choices,
    )
