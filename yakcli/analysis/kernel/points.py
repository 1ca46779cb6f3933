"""Best play for points: the worth of card states, and the best move from each."""

import numpy as np

from yakcli.analysis.kernel.library import call, check
from yakcli.analysis.kernel.tables import Bytes, Floats, Holds, Ints, Tables


def solve_states(tables: Tables, states: Ints, future: Floats) -> None:
    """Write the states' worths into `future`, which has a worth for each slot.

    The states that a turn leads to must be in it already, so solve those with fewer boxes first.
    """
    tables.check_states(states)
    check("future", future, np.float64, (tables.slots,), is_written=True)
    call("solve_states", tables.struct, states, len(states), future)


def choose_moves(
    holds: Holds, states: Ints, future: Floats | None, tie: float, choices: Bytes
) -> None:
    """Write each state's best moves into its row of `choices`.

    The best is the first within `tie` of the best. With no future, only this turn's points count.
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
