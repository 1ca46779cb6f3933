"""The engine's scoring as arrays. Every entry comes from a call to the engine.

A row is one way to fill a box, a trick with its points. Rows are in card order, and after
them come two more: the pass, and "no move".
"""

from functools import cached_property

import numpy as np

from yakcli.analysis.rng_arrays import Array
from yakcli.analysis.scorecard.lattice import lattice_of
from yakcli.analysis.scorecard.state_index import StateIndex
from yakcli.games.scorecard.holds import keeps_of
from yakcli.games.scorecard.scoring import CardState


class Model:
    def __init__(self, layout: StateIndex) -> None:
        scoring = layout.scoring
        self.layout, self.scoring, self.rules = layout, scoring, scoring.rules
        self.lattice = lattice_of(self.rules.dice, self.rules.sides)
        outcomes = self.lattice.outcomes
        self.rows = [
            (trick, points)
            for trick, possible in enumerate(scoring.possible_points(outcomes))
            for points in possible
        ]
        self.pass_row, self.no_row = len(self.rows), len(self.rows) + 1
        self._row_of = {pair: row for row, pair in enumerate(self.rows)}
        self.trick_of = np.array([trick for trick, _ in self.rows])
        self.points_of = np.array([points for _, points in self.rows])
        self.cross_rows = np.flatnonzero(self.points_of == 0)
        self.earns = np.array(
            [layout.extra_bit * scoring.joker.earns_extra(*row) for row in self.rows]
        )
        # By outcome and trick.
        self.plain_rows = np.array([self._rows_for(dice, False) for dice in outcomes])
        self.is_special = np.array([bool(scoring.joker.face_of(dice)) for dice in outcomes])
        self.specials = np.flatnonzero(self.is_special).tolist()
        self._chart_left_column()
        self.weights = self.pushed_down(np.eye(len(self.lattice.keeps), 1))[:, 0]

    def _rows_for(self, dice: tuple[int, ...], joker: bool) -> list[int]:
        choose = self.rules.cross == "choose"
        return [
            self._row_of[trick, points] if points or choose else self.no_row
            for trick, points in enumerate(self.scoring.points(dice, joker))
        ]

    def _chart_left_column(self) -> None:
        """Follow the bonus from a fresh card to every left column that play can reach."""
        layout, left = self.layout, self.layout.left_tricks
        # By left slot and row: how far the card state's slot moves, and the points with any bonus.
        self.shift = np.tile(-(1 << self.trick_of).astype(np.int32), (layout.left_slots, 1))
        self.gain = np.tile(self.points_of.astype(np.int16), (layout.left_slots, 1))
        rows = [(row, *pair) for row, pair in enumerate(self.rows) if pair[0] < left]
        waiting = [CardState((1 << left) - 1, self.scoring.fresh.need, False)]
        seen = {*waiting, *(CardState(open_, 0, False) for open_ in range(1 << left))}
        entries = []
        for state in waiting:
            for row, trick, points in rows:
                if state.open >> trick & 1:
                    after, paid = self.scoring.fill(state, trick, points)
                    entries.append(
                        (state.need << left | state.open, row, after.need - state.need, paid)
                    )
                    if after not in seen:
                        seen.add(after)
                        waiting.append(after)
        if entries:
            slots, at, change, bonus = np.array(entries).T
            self.shift[slots, at] += change << layout.need_shift
            self.gain[slots, at] += bonus
        self._left_states = np.array([layout.slot(state) for state in seen])

    def layers(self) -> list[Array]:
        """The slots of all card states, by their number of open tricks."""
        layout = self.layout
        others = np.arange(1 << layout.need_shift - layout.left_tricks) << layout.left_tricks
        if layout.extra_bit:  # It is earned only once its trick is filled.
            earning = 1 << self.trick_of[self.earns.argmax()]
            others = others[(others & layout.extra_bit == 0) | (others & earning == 0)]
        slots = np.sort((self._left_states[:, None] | others).ravel())
        open_counts = np.bitwise_count(slots & layout.open_bits)
        return [slots[open_counts == count] for count in range(layout.tricks + 1)]

    def left_slots(self, states: Array) -> Array:
        left = self.layout.left_tricks
        slots: Array = states >> self.layout.need_shift << left | states & (1 << left) - 1
        return slots

    def follow(self, states: Array, rows: Array) -> tuple[Array, Array]:
        """The states after these rows are filled in, and the points with any bonus."""
        at = self.left_slots(states)
        at *= len(self.rows)
        at += rows
        after = states + self.shift.take(at)
        if self.layout.extra_bit:
            after |= self.earns.take(rows)
        return after, self.gain.take(at)

    def extra_bonus(self, states: Array) -> Array:
        """What each state pays for a special outcome that is scored."""
        return np.where(states & self.layout.extra_bit, self.rules.extra_bonus, 0)

    @cached_property
    def special_rows(self) -> dict[int, Array]:
        """For each special outcome, by trick and open tricks: the row that it fills, or no_row."""
        tables, every = {}, range(self.layout.open_bits + 1)
        for outcome in self.specials:
            dice = self.lattice.outcomes[outcome]
            allowed, joker = np.array([self.scoring.usable(dice[0], each) for each in every]).T
            rows = np.array([self.plain_rows[outcome], self._rows_for(dice, True)], np.int16)
            tables[outcome] = np.array(
                [
                    np.where(allowed >> trick & 1, rows[joker, trick], self.no_row)
                    for trick in range(self.layout.tricks)
                ]
            )
        return tables

    def legal_rows(self, outcomes: Array, states: Array) -> Array:
        """By game and trick, the row that the outcome fills there, or no_row."""
        is_open = states[:, None] >> np.arange(self.layout.tricks) & 1
        rows = np.where(is_open, self.plain_rows[outcomes], self.no_row)
        for outcome, table in self.special_rows.items():
            games = np.flatnonzero(outcomes == outcome)
            rows[games] = table[:, states[games] & self.layout.open_bits].T
        return rows

    @cached_property
    def holds(self) -> list[list[int]]:
        """Each outcome's keeps, in the order of `moves`."""
        index = self.lattice.index
        return [[index[keep] for keep in keeps_of(dice)] for dice in self.lattice.outcomes]

    @cached_property
    def hold_grid(self) -> Array:
        """The same, padded into one array."""
        width = max(map(len, self.holds))
        return np.array([keeps + [0] * (width - len(keeps)) for keeps in self.holds])

    def pushed_down(self, chances: Array) -> Array:
        """The chances of the outcomes after a throw, from those of the keeps, which are used up."""
        for keep, larger in enumerate(self.lattice.larger):
            chances[larger] += chances[keep] / self.rules.sides
        return chances[self.lattice.first_outcome :]
