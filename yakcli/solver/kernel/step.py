"""Stepping many solitaire games by one action each, and the exact values of those actions.

With n dice, an action below 2^n holds the sorted dice whose bits are set, and throws the rest. Then
comes an action for each box, and last the draw. A turn's first throw is automatic.

A menu is those of an outcome's offers that share a condition, laid out by box. An outcome has two
menus for the first throw and two for later ones, and no state allows both of a pair.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from yakcli.core import limits, rng
from yakcli.core.rng_arrays import mix_seeds
from yakcli.solver.kernel.library import c_struct, call, check, run_all, slices
from yakcli.solver.kernel.play import Offsets, TurnPlayer, UInt64s
from yakcli.solver.kernel.tables import Floats, Holds, Ints, Shorts, Tables

Observations = NDArray[np.float32]
Masks = NDArray[np.int8]
Flags = NDArray[np.bool_]

_LANES = 8  # C writes this many numbers at a time, so it needs that much room after an array.
_OVER = -1  # The outcome of a game that is over.
_WORK_PER_BLOCK = 2**20  # Games x keeps, which is a few milliseconds.
_GAME = np.dtype(  # `struct game` of step.c.
    [(name, np.uint64) for name in ("series", "seed", "key")]
    + [(name, np.int32) for name in ("state", "turn", "throw", "outcome", "menu", "legal")]
)


class Stepped(NamedTuple):
    """What one step gave each game."""

    observations: Observations
    masks: Masks
    rewards: Floats
    is_over: Flags
    was_illegal: Flags


class BatchPositions(NamedTuple):
    """Where each game of a batch stands."""

    states: Ints
    throws: Ints  # The turn's throws before the one on the table.
    outcomes: Ints
    points: Ints  # By game and box: what the dice would score there, or -1 if they may not.


class Stepper:
    """The tables for stepping one card. They never change, so any number of batches share them."""

    def __init__(
        self,
        holds: Holds,
        start: int,
        turns: Sequence[Offsets],
        sides: NDArray[np.intp],
        shown: Observations,
    ) -> None:
        """Prepare a card that starts in the state `start`.

        By outcome, `sides` has a side that shows each sorted die, and `shown` has the numbers that
        begin its observation.
        """
        self.tables = tables = holds.tables
        dice, shown_width = sides.shape[-1], shown.shape[-1]
        offsets = np.array([[*turn.dice, turn.draw] for turn in turns], np.uint64)
        tables.check_states(np.array([start], np.int32))
        check("offsets", offsets, np.uint64, (tables.boxes, tables.throws + 1))
        check("sides", sides, np.intp, (tables.outcomes, dice), range(tables.larger.shape[1]))
        check("shown", shown, np.float32, (tables.outcomes, max(dice, shown_width)))
        self.held = _held(tables, sides)
        self.width = shown_width + 1 + 2 * tables.boxes + 2
        self.actions = 2**dice + tables.boxes + 1
        self.throw_results = TurnPlayer(holds).throw_results
        stride = max(shown_width, tables.boxes) // _LANES * _LANES + _LANES
        conditions, boxes, endings = _menus(tables)
        self.menu_points = tables.ending_points[endings]
        self.struct = c_struct(
            "stepper",
            dice=dice,
            faces=shown_width - dice,
            start=start,
            stride=stride,
            series_step=rng.GOLDEN,
            max_seed=limits.MAX_SEED,
            offsets=offsets,
            held=self.held,
            shown=_padded(shown, stride),
            menu_conditions=conditions,
            menu_boxes=boxes,
            menu_endings=endings,
            menu_points=_padded(self.menu_points, stride),
        )


def _held(tables: Tables, sides: NDArray[np.intp]) -> Shorts:
    """Return the keep for each outcome and hold. Each die doubles the holds."""
    held = np.zeros((tables.outcomes, 1), np.uint16)
    for side in sides.T:
        held = np.hstack([held, tables.larger[held, side[:, None]]])
    return np.ascontiguousarray(held)


def _menus(tables: Tables) -> tuple[NDArray[np.int32], NDArray[np.int32], Shorts]:
    """Return each menu's condition, the set of its boxes, and its ending for each box."""
    starts, lists = tables.offers.starts, 2 * tables.outcomes
    offers = tables.offers.items[starts[0] : starts[-1]]
    owners, condition = np.arange(lists).repeat(np.diff(starts)), tables.ending_condition[offers]
    menus = 2 * owners + (condition != tables.ending_condition[tables.offers.items[starts[owners]]])
    bits = tables.effect_box[tables.ending_effect[offers]]
    conditions, boxes = np.zeros((2, 2 * lists), np.int32)
    conditions[menus] = condition
    if (conditions[menus] != condition).any():
        raise ValueError("an outcome's offers must have at most two conditions")
    np.bitwise_or.at(boxes, menus, bits)
    endings = np.zeros((2 * lists, tables.boxes), np.uint16)
    endings[menus, np.bitwise_count(bits - 1)] = offers
    return conditions, boxes, endings


def _padded(rows: NDArray[np.int32] | Observations, width: int) -> Observations:
    padded = np.zeros((len(rows), width), np.float32)
    padded[:, : rows.shape[1]] = rows
    return padded


class SteppedGames:
    """A batch of games in progress. No caller can write them, so they need no checks.

    An illegal action ends its game. A game that is over ignores its next action, and is replaced by
    the next game in the series of its first seed.
    """

    def __init__(self, stepper: Stepper, seeds: UInt64s) -> None:
        check("seeds", seeds, np.uint64, (len(seeds),))
        self._stepper, self._games = stepper, np.zeros(len(seeds), _GAME)
        self._games["seed"] = seeds
        self._games["series"] = mix_seeds(seeds) + np.uint64(rng.offset(rng.SEEDS, 0))
        fixed = stepper.tables.struct, stepper.throw_results, stepper.struct
        call("start_games", *fixed, len(seeds), self._games)

    @property
    def seeds(self) -> UInt64s:
        return self._games["seed"].copy()

    def start(self, which: Flags, seeds: UInt64s) -> None:
        """Replace some games with those of new seeds, one for each."""
        self._games[which] = SteppedGames(self._stepper, seeds)._games

    def start_next(self, which: Flags) -> None:
        """Replace some games with the next of their series."""
        chosen = SteppedGames(self._stepper, np.zeros(0, np.uint64))
        chosen._games = self._games[which]
        chosen._games["outcome"] = _OVER
        chosen.step(np.zeros(len(chosen._games), np.int64))
        self._games[which] = chosen._games

    def positions(self) -> BatchPositions:
        games, stepper = self._games.copy(), self._stepper
        is_legal = games["legal"][:, None] >> np.arange(stepper.tables.boxes, dtype=np.int32) & 1
        points = np.where(is_legal, stepper.menu_points[games["menu"]], -1)
        return BatchPositions(games["state"], games["throw"], games["outcome"], points)

    def observe(self) -> tuple[Observations, Masks]:
        stepper, written = self._stepper, self._new_rows()
        fixed = stepper.tables.struct, stepper.struct
        call("observe_games", *fixed, len(self._games), self._games, *written)
        return written

    def step(self, actions: NDArray[np.int64]) -> Stepped:
        stepper, count = self._stepper, len(self._games)
        check("actions", actions, np.int64, (count,), range(stepper.actions))
        rows = self._new_rows()
        rewards, (is_over, is_illegal) = np.zeros(count), np.zeros((2, count), np.bool_)
        fixed = stepper.tables.struct, stepper.throw_results, stepper.struct
        call("step_games", *fixed, count, self._games, actions, rewards, is_over, is_illegal, *rows)
        return Stepped(*rows, rewards, is_over, is_illegal)

    def _new_rows(self) -> tuple[Observations, Masks]:
        count, width, actions = len(self._games), self._stepper.width, self._stepper.actions
        return (
            np.empty(count * width + _LANES, np.float32)[:-_LANES].reshape(count, width),
            np.empty(count * actions + _LANES, np.int8)[:-_LANES].reshape(count, actions),
        )

    def values(self, expected_to_come: Floats) -> Floats:
        """Return the expected points to come by game and action, or -inf if it is illegal."""
        stepper, tables = self._stepper, self._stepper.tables
        check("expected_to_come", expected_to_come, np.float64, (tables.slots,))
        states, throws, outcomes = (
            self._games[key].copy() for key in ("state", "throw", "outcome")
        )
        values = np.full((len(states), stepper.actions), -np.inf)
        values[outcomes == _OVER, -1] = 0
        # Games in one state share a solve, and those with no throw left need only its first part.
        order = np.lexsort((states, throws == tables.throws - 1))
        places = order[outcomes[order] != _OVER].astype(np.int64)

        def work(block: slice) -> None:
            asked = c_struct(
                "asked",
                count=block.stop - block.start,
                places=places[block],
                states=states,
                throws=throws,
                outcomes=outcomes,
            )
            fixed = tables.struct, expected_to_come, stepper.held.shape[1], stepper.held
            call("value_actions", *fixed, asked, values)

        run_all(work, slices(len(places), max(1, _WORK_PER_BLOCK // tables.keeps)))
        return values
