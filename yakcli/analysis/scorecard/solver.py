"""One turn, solved for thousands of card states at once.

This is lattice.py with each value a row of numbers, one for each state. All work is in place
and a row at a time.
"""

from collections.abc import Iterator

import numpy as np

from yakcli.analysis.progress import Progress
from yakcli.analysis.ranking import TIE
from yakcli.analysis.rng_arrays import Array
from yakcli.analysis.scorecard.transitions import Model

_WIDEST = 16_384  # Narrower rows spend their time in calls, and wider ones in memory.
_MOST_CELLS = 8_000_000


class Sweep:
    """`future` is the worth of each card state, or None to look at this turn alone."""

    def __init__(self, model: Model, future: Array | None) -> None:
        self.model, self._future = model, future
        self._width = min(_WIDEST, _MOST_CELLS // len(model.lattice.keeps))
        self._buffers: dict[str, Array] = {}
        self._achieved = [
            [row for row in rows if row != model.no_row and model.rows[row][1]]
            for rows in model.plain_rows.tolist()
        ]
        self.choice_type = np.uint8 if model.no_row < 256 else np.uint16

    def blocks(self, states: Array) -> Iterator[Array]:
        yield from np.array_split(states, -(-len(states) // self._width))

    def _buffer(self, name: str, rows: int, width: int) -> Array:
        if name not in self._buffers:
            self._buffers[name] = np.empty(rows * self._width)
        return self._buffers[name][: rows * width].reshape(rows, width)

    def values(self, states: Array) -> Array:
        """The points still to come from each state, with best play."""
        keeps = self._endings(states, self._worths(states))
        rows = list(keeps)
        for _ in range(self.model.rules.throws - 1):
            self._throw(rows)
            self._best_within(rows, rows)
        outcomes = keeps[self.model.lattice.first_outcome :]
        values: Array = np.einsum("o,os->s", self.model.weights, outcomes)
        return values

    def choices(self, states: Array) -> Array:
        """By throws left, outcome and state: the row to fill, or else which of its holds to take.

        Hold 0 keeps all the dice, and stands for ending the turn.
        """
        model, first = self.model, self.model.lattice.first_outcome
        shape = model.rules.throws, len(model.lattice.outcomes), len(states)
        choices = np.empty(shape, self.choice_type)
        worths = self._worths(states)
        endings = self._endings(states, worths)
        self._choose_rows(states, worths, endings[first:], choices[0])
        keeps, best = list(endings), list(self._buffer("best", *endings.shape))
        for level in choices[1:]:
            self._throw(keeps)
            self._best_within(keeps, best)
            for outcome, holds in enumerate(model.holds):
                level[outcome] = self._first_near(best[first + outcome], [keeps[k] for k in holds])
            keeps, best = best, keeps
        return choices

    def _worths(self, states: Array) -> Array:
        """By row and state: the points, the bonus and all that follows. -inf if it is filled."""
        model = self.model
        worths = self._buffer("worths", model.no_row + 1, len(states))
        left_slots = model.left_slots(states)
        for row, (trick, points) in enumerate(model.rows):
            if not points:
                is_open = np.flatnonzero(states >> trick & 1)
                before, at = states[is_open], left_slots[is_open] * len(model.rows)
            # A trick that the bonus ignores leads to one state, whatever its points.
            if trick < model.layout.left_tricks or not points or model.earns[row]:
                ahead = np.full(len(states), -np.inf)
                later = model.gain.take(at + row) - points
                if self._future is not None:
                    after = before + model.shift.take(at + row) | model.earns[row]
                    later = later + self._future.take(after)
                ahead[is_open] = later
            np.add(ahead, points, out=worths[row])
        crosses = worths[model.cross_rows]
        if model.rules.cross == "choose":
            worths[model.pass_row] = crosses.max(axis=0)
        else:
            open_count = np.bitwise_count(states & model.layout.open_bits)
            worths[model.pass_row] = np.maximum(crosses, 0).sum(axis=0) / open_count
        worths[model.no_row] = -np.inf
        return worths

    def _endings(self, states: Array, worths: Array) -> Array:
        """A buffer for all keeps, whose outcomes hold the worth of ending the turn on them."""
        model, rows = self.model, list(worths)
        keeps = self._buffer("keeps", len(model.lattice.keeps), len(states))
        endings = keeps[model.lattice.first_outcome :]
        # To score a trick is never worse than to cross it, so where the player picks the cross,
        # the best cross of all can be offered to every outcome.
        choose = model.rules.cross == "choose"
        floor = rows[model.pass_row if choose else model.no_row]
        for ending, achieved in zip(endings, self._achieved, strict=True):
            best = floor
            for row in achieved or [model.no_row]:
                best = np.maximum(best, rows[row], out=ending)
        for outcome in model.specials:
            offers = self._special_offers(outcome, states, worths)[1]
            endings[outcome] = offers.max(axis=0) + model.extra_bonus(states)
        if not choose:
            np.copyto(endings, rows[model.pass_row], where=endings == -np.inf)
        return keeps

    def _special_offers(self, outcome: int, states: Array, worths: Array) -> tuple[Array, Array]:
        """By trick and state: the row that a special outcome fills, and its worth."""
        rows = self.model.special_rows[outcome].take(states & self.model.layout.open_bits, axis=1)
        return rows, np.take_along_axis(worths, rows, axis=0)

    def _throw(self, keeps: list[Array]) -> None:
        lattice, add = self.model.lattice, np.add
        share = 1 / lattice.sides
        for keep in reversed(range(lattice.first_outcome)):
            first, *rest = lattice.larger[keep]
            total, into = keeps[first], keeps[keep]
            for each in rest:
                total = add(total, keeps[each], into)
            into *= share

    def _best_within(self, keeps: list[Array], into: list[Array]) -> None:
        maximum = np.maximum
        into[0][:] = keeps[0]
        for best, out, smaller in zip(keeps, into, self.model.lattice.smaller, strict=True):
            for each in smaller:
                best = maximum(best, into[each], out=out)

    def _first_near(self, best: Array, options: list[Array]) -> Array:
        """For each state, the index of the first option that ties with the best."""
        floor, near = best - TIE, np.empty((len(options), len(best)), bool)
        for option, out in zip(options, near, strict=True):
            np.greater_equal(option, floor, out)
        last = len(options) - 1
        countdown = np.arange(last, -1, -1, dtype=np.uint8)
        first: Array = last - (near.view(np.uint8) * countdown[:, None]).max(axis=0)
        return first

    def _choose_rows(self, states: Array, worths: Array, endings: Array, into: Array) -> None:
        model, rows = self.model, list(worths)
        choose = model.rules.cross == "choose"
        crosses = [rows[row] for row in model.cross_rows]
        best_cross = model.cross_rows[self._first_near(rows[model.pass_row], crosses)]
        for outcome, achieved in enumerate(self._achieved):
            # The last option, "no move", is what is left when no other is near.
            options = [*achieved, model.no_row]
            first = self._first_near(endings[outcome], [rows[row] for row in options])
            chosen: Array = np.array([*achieved, model.pass_row], self.choice_type).take(first)
            if choose:
                crossing = rows[model.pass_row] >= endings[outcome] - TIE
                chosen = np.where(crossing & (best_cross < chosen), best_cross, chosen)
            into[outcome] = chosen
        for outcome in model.specials:
            legal, offers = self._special_offers(outcome, states, worths)
            first = self._first_near(offers.max(axis=0), list(offers))
            into[outcome] = np.minimum(legal[first, np.arange(len(states))], model.pass_row)


def solve(model: Model, progress: Progress) -> Array:
    """The points still to come from every card state, from the full card back to the empty one."""
    future = np.zeros(model.layout.slots)
    sweep, layers = Sweep(model, future), model.layers()[1:]
    done, total = 0, sum(map(len, layers))
    for layer in layers:
        for states in sweep.blocks(layer):
            future[states] = sweep.values(states)
            done += len(states)
            progress(f"Solving {model.rules.name}", done, total)
    return future
