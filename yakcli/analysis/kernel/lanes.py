"""One turn in float32, for goals whose lanes are not card states, such as a target or a lead."""

import numpy as np
from numpy.typing import NDArray

from yakcli.analysis.kernel.library import call, check
from yakcli.analysis.kernel.tables import Tables


def solve_lanes(tables: Tables, worths: NDArray[np.float32]) -> NDArray[np.float32]:
    """Return by lane the worth of a turn with best play.

    `worths` has the shape (endings, lanes), and is minus infinity where an ending is not legal.
    """
    lanes = worths.shape[-1]
    check("worths", worths, np.float32, (tables.endings, lanes))
    result = np.empty(lanes, np.float32)
    call("solve_lanes", tables.in_c, worths, lanes, result)
    return result
