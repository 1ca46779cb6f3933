"""The exact distribution of the final score, by following best play from a fresh card."""

import numpy as np
from msgspec import Struct

from yakcli.analysis.progress import Progress
from yakcli.analysis.rng_arrays import Array
from yakcli.analysis.scorecard.solver import Sweep
from yakcli.core.errors import BadInput

_MOST_CELLS = 400_000_000  # Of one turn's states by scores, at 8 bytes each.


class Exact(Struct):
    scores: list[float]
    bonus_chance: float
    tricks: list[float]  # The chance that each is scored, and not crossed.


class _Edges(Struct):
    """The ways in which a turn can end, from one block of states."""

    source: Array  # Within the block.
    chance: Array
    row: Array
    after: Array
    pays_bonus: Array
    gain: Array


def distribution(sweep: Sweep, progress: Progress) -> Exact:
    model, layout = sweep.model, sweep.model.layout
    states = np.array([layout.slot(model.scoring.fresh)])
    chances = np.ones((1, 1))  # By state and score so far.
    bonus, by_row = 0.0, np.zeros(len(model.rows))
    for turn in range(layout.tricks):
        blocks = list(sweep.blocks(states))
        edges = [_edges(sweep, block) for block in blocks]
        states = np.unique(np.concatenate([each.after for each in edges]))
        shape = len(states), chances.shape[1] + max(each.gain.max() for each in edges)
        if shape[0] * shape[1] > _MOST_CELLS:
            raise BadInput(
                f"the distribution is too large: {shape[0]:,} card states by {shape[1]:,} scores "
                "in one turn",
                "yak simulate estimates it",
            )
        following, first = np.zeros(shape), 0
        for index, (block, each) in enumerate(zip(blocks, edges, strict=True), 1):
            before = chances[first : first + len(block)]
            first += len(block)
            flow = before.sum(axis=1)[each.source] * each.chance
            bonus += flow[each.pays_bonus].sum()
            by_row += np.bincount(each.row, flow, len(by_row))
            _carry(before, each, np.searchsorted(states, each.after), following)
            progress(
                "Following best play", 100 * turn + 100 * index // len(blocks), 100 * layout.tricks
            )
        chances = following
    tricks = np.bincount(model.trick_of, by_row * (model.points_of > 0))
    return Exact(chances.sum(axis=0).tolist(), float(bonus), tricks.tolist())


def _edges(sweep: Sweep, states: Array) -> _Edges:
    model, width = sweep.model, len(states)
    choices, columns = sweep.choices(states).astype(np.intp), np.arange(width)

    def gathered(into: Array, chances: Array, rows: int) -> Array:
        cells = np.bincount((into * width + columns).ravel(), chances.ravel(), rows * width)
        return cells.reshape(rows, width)

    outcomes = np.repeat(model.weights[:, None], width, axis=1)
    for level in choices[:0:-1]:
        keeps = np.take_along_axis(model.hold_grid, level, axis=1)
        outcomes = model.pushed_down(gathered(keeps, outcomes, len(model.lattice.keeps)))
    # Each row comes twice: as it is, and scored by an outcome that can earn the extra bonus.
    special = model.is_special[:, None] & (choices[0] != model.pass_row)
    endings = gathered(choices[0] * 2 + special, outcomes, 2 * model.no_row)
    is_open = states >> np.arange(model.layout.tricks)[:, None] & 1
    endings[model.cross_rows * 2] += endings[model.pass_row * 2] * is_open / is_open.sum(axis=0)
    kind, source = np.nonzero(endings[: model.pass_row * 2])
    row = kind // 2
    after, gain = model.follow(states[source], row)
    pays_bonus = gain > model.points_of[row]
    gain = gain + kind % 2 * model.extra_bonus(states[source])
    return _Edges(source, endings[kind, source], row, after, pays_bonus, gain)


def _carry(before: Array, edges: _Edges, targets: Array, following: Array) -> None:
    """Add each state's scores, shifted by each edge's gain, to the state that the edge leads to."""
    used = np.flatnonzero(before.any(axis=0))
    low, high = (used[0], used[-1] + 1) if len(used) else (0, 0)
    order = np.lexsort((targets, edges.gain))
    for group in np.split(order, np.flatnonzero(np.diff(edges.gain[order])) + 1):
        gain = edges.gain[group[0]]
        while len(group):  # One addition cannot have the same target twice.
            repeats = np.diff(targets[group], prepend=-1) == 0
            now, group = group[~repeats], group[repeats]
            moving = before[edges.source[now], low:high]
            moving *= edges.chance[now, None]
            following[targets[now], low + gain : high + gain] += moving
