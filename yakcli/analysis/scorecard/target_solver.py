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


def _widths(transitions: Transitions, to_come: Ints, later: int, most: int) -> Ints:
    """Return by slot the length of its row, if later rounds can bring up to `later` points."""
    widths = np.zeros(transitions.tables.slots, np.int32)
    for count in range(transitions.tables.boxes + 1):
        layer = transitions.states_with(count)
        widths[layer] = np.minimum(to_come[layer] + later, most)
    return widths


def table_sizes(rounds: Sequence[BestPlay], most: int) -> list[int]:
    """Return at most how many chances each round's table has. The last round comes first.

    Raises:
        BadInput: If any of the tables would be too large.
    """
    if not most:
        return [0] * len(rounds)
    sizes, later, to_come = [], 0, {}
    for best_play in rounds:
        transitions, scoring = best_play.transitions, best_play.scoring
        # Few cards have rows so short, and this spares the largest ones the count below.
        _check_size(scoring.rules.name, transitions.state_count * most // 8)
        if best_play not in to_come:
            to_come[best_play] = most_to_come(transitions)
        widths = _widths(transitions, to_come[best_play], later, most)
        sizes.append(int(widths.sum()))
        _check_size(scoring.rules.name, sizes[-1])
        later = int(widths[best_play.index.slot(scoring.fresh)])
    return sizes


def solve_targets(
    best_play: BestPlay, most: int, afterwards: Sequence[float], progress: Progress
) -> NDArray[np.uint32]:
    """Return a TargetTable's contents. `afterwards` are later rounds' chances for needs from 1."""
    transitions, name = best_play.transitions, best_play.scoring.rules.name
    tables, later = transitions.tables, np.trim_zeros(np.array(afterwards, np.float32), "b")
    layers = [transitions.states_with(count) for count in range(tables.boxes + 1)]
    to_come = most_to_come(transitions) if most else np.zeros(tables.slots, np.int32)
    widths = _widths(transitions, to_come, len(later), most)
    rows = Rows(-widths, widths)  # A need of n is a lead of -n.
    for state in layers[0]:
        rows.chances[rows.starts[state] : rows.starts[state + 1]] = later[::-1]
    label, filled = f"Solving {name} for targets up to {most}", int(widths[layers[0]].sum())
    counter = WorkDone(progress, label, len(rows.chances), filled)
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
