"""The solver for targets is that for points, with the points still needed as its lanes."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from yakcli.analysis.kernel.lanes import Rows, Turns, solve_rows
from yakcli.analysis.kernel.tables import Ints
from yakcli.analysis.kernel.threads import slices
from yakcli.analysis.progress import Progress, WorkDone
from yakcli.analysis.scorecard.best_play import BestPlay
from yakcli.analysis.scorecard.transitions import Transitions
from yakcli.core.errors import BadInput

MOST_CHANCES = 400_000_000  # In one round's table, at 4 bytes each.
_STATES_AT_ONCE = 2**16


def most_to_come(transitions: Transitions) -> Ints:
    """Return by slot a number of points that the rest of the card cannot pass."""
    tables = transitions.tables
    most = np.zeros(tables.slots, np.int32)
    for open_tricks in range(1, tables.boxes + 1):
        layer = transitions.states_with(open_tricks)
        for block in slices(len(layer), _STATES_AT_ONCE):
            is_legal, after, _, gain = tables.follow(layer[block])
            most[layer[block]] = ((gain + most[after]) * is_legal).max(axis=1)
    return most


def solve_targets(
    best_play: BestPlay, most: int, afterwards: Sequence[float], progress: Progress
) -> NDArray[np.uint32]:
    """Return a TargetTable's contents. `afterwards` are later rounds' chances for needs from 1."""
    transitions, name = best_play.transitions, best_play.scoring.rules.name
    tables, later = transitions.tables, np.trim_zeros(np.array(afterwards, np.float32), "b")
    _check_size(name, transitions.state_count * most // 8)  # Few cards have rows so short.
    widths = np.zeros(tables.slots, np.int32)
    layers = [transitions.states_with(count) for count in range(tables.boxes + 1)]
    within_reach = most_to_come(transitions) + len(later) if most else widths
    for layer in layers:
        widths[layer] = np.minimum(within_reach[layer], most)
    _check_size(name, int(widths.sum()))
    rows = Rows(-widths, widths)  # A need of n is a lead of -n.
    for state in layers[0]:
        rows.chances[rows.starts[state] : rows.starts[state + 1]] = later[::-1]
    counter = WorkDone(progress, f"Solving {name} for targets up to {most}", len(rows.chances))
    for layer in layers[1:] if most else ():
        for block in slices(len(layer), _STATES_AT_ONCE):
            states = layer[block]
            turns = Turns(states, tables.follow(states)[1], states.astype(np.int64))
            solve_rows(tables, turns, rows, rows, counter.advance)
    return np.concatenate([rows.starts.astype(np.uint32), rows.chances.view(np.uint32)])


def _check_size(name: str, chances: int) -> None:
    if chances > MOST_CHANCES:
        raise BadInput(
            f"{name} is too large to solve for this target: its table would have {chances:,} "
            f"chances or more, and the limit is {MOST_CHANCES:,}",
            "Use a lower target, or fewer tricks",
        )
