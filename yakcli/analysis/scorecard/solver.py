"""The solver works back from the full card, a layer at a time by the number of open tricks."""

import numpy as np

from yakcli.analysis.kernel.points import solve_states
from yakcli.analysis.kernel.tables import Floats, Ints
from yakcli.analysis.kernel.threads import in_threads, slices
from yakcli.analysis.progress import Progress
from yakcli.analysis.scorecard.transitions import Transitions

_WORK_A_BLOCK = 2**22  # States x keeps x throws, which is a few milliseconds.


def solve(transitions: Transitions, label: str, progress: Progress) -> Floats:
    """Return by slot the points still to come with best play."""
    tables, done = transitions.tables, 0
    future = np.zeros(tables.slots)

    def work(states: Ints) -> int:
        solve_states(tables, states, future)
        return len(states)

    for open_tricks in range(1, tables.boxes + 1):
        layer = transitions.states_with(open_tricks)
        blocks = slices(len(layer), _WORK_A_BLOCK // (tables.keeps * tables.throws))
        for solved in in_threads(work, (layer[block] for block in blocks)):
            done += solved
            progress(label, done, transitions.state_count)
    return future
