"""Many games at once, a turn at a time, with just the dice and moves that the engine gives."""

from collections.abc import Callable

import numpy as np

from yakcli.analysis.coach import Player
from yakcli.analysis.scorecard.model import Model
from yakcli.analysis.scorecard.sweep import Sweep
from yakcli.analysis.streams import Array, keys_of, split, words
from yakcli.core import generator

_POLICY_BYTES = 256 * 2**20
_LANDING_CELLS = 4_000_000
_SLICE = 16_384  # Games whose arrays fit the processor's cache together.
_TABLED_AT_ONCE = 2**14  # With this few slots, one pass over all beats a pass for each turn.

# From the number of throws made and each game's outcome: its hold, and the row that it fills
# if it ends its turn now (else no_row).
_Decide = Callable[[int, Array], tuple[Array, Array]]


class Policy:
    """A bot's choices for the card states met so far, in bounded memory."""

    def __init__(self, sweep: Sweep) -> None:
        model = sweep.model
        self._sweep = sweep
        self.size = model.rules.throws * len(model.lattice.outcomes)
        self.capacity = _POLICY_BYTES // (self.size * np.dtype(sweep.choice_type).itemsize)
        self.choices = np.empty(
            (min(self.capacity, model.layout.slots), self.size), sweep.choice_type
        )
        self.known_at = np.full(model.layout.slots, -1, np.int32)
        self._used = 0
        if model.layout.slots <= min(_TABLED_AT_ONCE, self.capacity):
            self.learn(np.concatenate(model.layers()[1:]))

    def learn(self, states: Array) -> None:
        new = np.unique(states[self.known_at.take(states) < 0])
        if not len(new):
            return
        if self._used + len(new) > len(self.choices):
            self.known_at[:], self._used, new = -1, 0, np.unique(states)
        for block in self._sweep.blocks(new):
            stop = self._used + len(block)
            self.choices[self._used : stop] = self._sweep.choices(block).reshape(self.size, -1).T
            self.known_at[block] = np.arange(self._used, stop)
            self._used = stop


class Simulator:
    def __init__(self, model: Model) -> None:
        self.model, lattice, rules = model, model.lattice, model.rules
        # By keep and the next few dice of the row: the keep that they make. A full one stays.
        full = [[keep] * rules.sides for keep in range(lattice.first_outcome, len(lattice.keeps))]
        landing = larger = np.array(lattice.larger + full, np.uint16)
        self._dice_a_step = 1
        while self._dice_a_step < rules.dice and landing.size * rules.sides <= _LANDING_CELLS:
            landing = landing[larger].transpose(0, 2, 1).reshape(len(larger), -1)
            self._dice_a_step += 1
        self._landing = landing
        self._hold_counts = np.array([len(holds) for holds in model.holds])

    def play(
        self, player: Player, policy: Policy | None, seat: int, seeds: Array, record: bool
    ) -> tuple[Array, list[list[int]]]:
        """One seat's totals and choices. With no policy it plays at random."""
        if policy and len(seeds) > policy.capacity:
            parts = np.array_split(seeds, -(-len(seeds) // policy.capacity))
            played = [self.play(player, policy, seat, part, record) for part in parts]
            return np.concatenate([p[0] for p in played]), [c for p in played for c in p[1]]
        model, layout = self.model, self.model.layout
        keys, own_keys = keys_of(seeds), keys_of(seeds, player.entrant)
        totals, width = np.zeros(len(seeds), np.int64), model.rules.throws
        noted = np.full(
            (len(seeds) * record, model.rules.rounds, layout.tricks, width), -1, np.int16
        )
        for round_ in range(model.rules.rounds):
            states = np.full(len(seeds), layout.slot(model.scoring.fresh))
            for turn in range(layout.tricks):
                where = generator.place(round_ + 1, seat, turn + 1, 0)
                if policy:
                    policy.learn(states)
                for first in range(0, len(seeds), _SLICE):
                    games = slice(first, first + _SLICE)
                    now = states[games]
                    if policy and not record:
                        ending = self._quick_turn(policy, now, keys[games], where)
                    else:
                        decide = (
                            self._tabled(policy, now)
                            if policy
                            else self._random(now, own_keys[games], where)
                        )
                        notes = noted[games, round_, turn] if record else None
                        ending = self._full_turn(decide, now, keys[games], where, notes)
                    states[games], gain = self._fill(now, *ending, keys[games], where)
                    totals[games] += gain
        return totals, [game[game >= 0].tolist() for game in noted]

    def _throw(self, keeps: Array | int, keys: Array, where: int) -> Array:
        bits, span = words(keys, generator.DICE, where), self._landing.shape[1]
        for _ in range(0, self.model.rules.dice, self._dice_a_step):
            bits, row = split(bits, span)
            row += keeps * span
            keeps = self._landing.take(row).astype(np.intp)
        return np.asarray(keeps - self.model.lattice.first_outcome)

    def _held(self, outcomes: Array, holds: Array) -> Array:
        grid = self.model.hold_grid
        return np.asarray(grid.take(outcomes * grid.shape[1] + holds))

    def _quick_turn(
        self, policy: Policy, states: Array, keys: Array, where: int
    ) -> tuple[Array, Array]:
        """A game that ends its turn early holds all its dice until the others have thrown."""
        throws, count = self.model.rules.throws, len(self.model.lattice.outcomes)
        base = policy.known_at.take(states).astype(np.intp) * policy.size
        outcomes = self._throw(0, keys, where)
        for thrown in range(1, throws):
            holds = policy.choices.take(base + outcomes + (throws - thrown) * count)
            outcomes = self._throw(self._held(outcomes, holds), keys, where + thrown)
        return outcomes, policy.choices.take(base + outcomes).astype(np.intp)

    def _full_turn(
        self, decide: _Decide, states: Array, keys: Array, where: int, notes: Array | None
    ) -> tuple[Array, Array]:
        """A turn decision by decision, each noted as its index in the engine's `moves`."""
        model, throws = self.model, self.model.rules.throws
        outcomes, rows = self._throw(0, keys, where), np.full(len(states), model.no_row)
        for thrown in range(1, throws + 1):
            playing = rows == model.no_row
            holds, ending = decide(thrown, outcomes)
            rows = np.where(playing, ending, rows)
            if notes is not None:
                legal = model.legal_rows(outcomes, states)
                scores = np.maximum((legal != model.no_row).sum(axis=1), 1)
                index = np.where(
                    ending == model.no_row, scores + holds, (legal < ending[:, None]).sum(axis=1)
                )
                notes[:, thrown - 1] = np.where(
                    playing & ((thrown < throws) | (scores > 1)), index, -1
                )
            if thrown < throws:
                holds = np.where(rows == model.no_row, holds, 0)
                outcomes = self._throw(self._held(outcomes, holds), keys, where + thrown)
        return outcomes, rows

    def _tabled(self, policy: Policy, states: Array) -> _Decide:
        model, known = self.model, policy.known_at.take(states)

        def decide(thrown: int, outcomes: Array) -> tuple[Array, Array]:
            left = model.rules.throws - thrown
            holds = policy.choices[known, left * len(model.lattice.outcomes) + outcomes]
            rows = policy.choices[known, outcomes].astype(np.intp)
            return holds, np.where(holds > 0, model.no_row, rows) if left else rows

        return decide

    def _random(self, states: Array, keys: Array, where: int) -> _Decide:
        model = self.model

        def decide(thrown: int, outcomes: Array) -> tuple[Array, Array]:
            legal = np.sort(model.legal_rows(outcomes, states), axis=1)
            scores = np.maximum((legal != model.no_row).sum(axis=1), 1)
            moves = scores + self._hold_counts[outcomes] * (thrown < model.rules.throws)
            bits = words(keys, generator.BOT, where + thrown)
            index = (bits % moves.astype(np.uint64)).astype(np.intp)
            row = legal[np.arange(len(states)), np.minimum(index, scores - 1)]
            ending = np.where(index < scores, np.minimum(row, model.pass_row), model.no_row)
            return index - scores, ending

        return decide

    def _fill(
        self, states: Array, outcomes: Array, rows: Array, keys: Array, where: int
    ) -> tuple[Array, Array]:
        """The states after the turn, and its points."""
        model, passing = self.model, np.flatnonzero(rows == self.model.pass_row)
        extra = 0
        if model.layout.extra_bit:
            extra = model.extra_bonus(states) * (
                model.is_special.take(outcomes) & (rows != model.pass_row)
            )
        if len(passing):
            open_ = states[passing] & model.layout.open_bits
            count = int(open_[0]).bit_count()
            pick = split(words(keys[passing], generator.CROSS, where), count)[1]
            for skipped in range(count - 1):
                open_ &= open_ - (pick > skipped)
            rows[passing] = model.cross_rows[np.bitwise_count((open_ & -open_) - 1)]
        after, paid = model.follow(states, rows)
        return after, model.points_of.take(rows) + paid + extra
