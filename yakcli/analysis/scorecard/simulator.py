"""Many games at once, a turn at a time, with just the dice and moves that the engine gives."""

from collections.abc import Callable, Sequence
from functools import cached_property
from itertools import product
from threading import Lock

import numpy as np

from yakcli.analysis.batch import AtRandom, Batch, BatchSeat, SeatResults, SoloPlay
from yakcli.analysis.goals import Points
from yakcli.analysis.progress import Progress
from yakcli.analysis.rng_arrays import Array, keys_of, remainder, words
from yakcli.analysis.scorecard.best_play import BestPlay
from yakcli.analysis.scorecard.policy import Policy
from yakcli.analysis.scorecard.solver import Sweep
from yakcli.analysis.scorecard.transitions import Model
from yakcli.core import generator

_LANDING_CELLS = 4_000_000
_SLICE = 32_768  # Games whose arrays fit the processor's cache together.

# From the number of throws made and each game's outcome: its hold, and the row that it fills
# if it ends its turn now (else no_row).
_Decide = Callable[[int, Array], tuple[Array, Array]]


class _Turns:
    def __init__(self, model: Model) -> None:
        self.model, lattice, rules = model, model.lattice, model.rules
        # By keep and the next few dice of the row: the keep that they make. A full one stays.
        full = [[keep] * rules.sides for keep in range(lattice.first_outcome, len(lattice.keeps))]
        landing = larger = np.array(lattice.larger + full, np.uint16)
        dice = 1
        while dice < rules.dice and landing.size * rules.sides <= _LANDING_CELLS:
            landing = landing[larger].transpose(0, 2, 1).reshape(len(larger), -1)
            dice += 1
        self._span = landing.shape[1]
        outcome_type = np.min_scalar_type(len(lattice.outcomes) - 1)
        self._last_landing = (landing - lattice.first_outcome).astype(outcome_type)
        self._earlier_landings = [landing] * ((rules.dice - 1) // dice)
        # By outcome and hold: where its keep's line of a landing table starts.
        self._lines = model.hold_grid * self._span
        self._hold_counts = np.array([len(holds) for holds in model.holds])

    def play(
        self,
        policy: Policy | None,
        entrant: int,
        seat: int,
        seeds: Array,
        record: bool,
        progress: Progress,
    ) -> tuple[Array, list[list[int]]]:
        """One seat's totals and choices. With no policy it plays at random."""
        if policy and policy.most_games and len(seeds) > policy.most_games:
            parts = np.array_split(seeds, -(-len(seeds) // policy.most_games))
            played = [self.play(policy, entrant, seat, part, record, progress) for part in parts]
            return np.concatenate([p[0] for p in played]), [c for p in played for c in p[1]]
        model, layout = self.model, self.model.layout
        keys, totals = keys_of(seeds), np.zeros(len(seeds), np.int32)
        own_keys = keys if policy else keys_of(seeds, entrant)
        turns = list(product(range(model.rules.rounds), range(layout.tricks)))
        noted = np.full((len(seeds) * record, len(turns), model.rules.throws), -1, np.int16)
        for done, (round_, turn) in enumerate(turns):
            where = generator.counter(round_ + 1, seat, turn + 1, 0)
            if not turn:
                states = np.full(len(seeds), layout.slot(model.scoring.fresh))
            if policy:
                policy.learn(states)
            for games in (slice(at, at + _SLICE) for at in range(0, len(seeds), _SLICE)):
                now, notes = states[games], noted[games, done] if record else None
                if policy and not record:
                    ending = self._quick_turn(policy, now, keys[games], where)
                elif policy:
                    ending = self._full_turn(
                        self._tabled(policy, now), now, keys[games], where, notes
                    )
                else:
                    decide = self._random(now, own_keys[games], where)
                    ending = self._full_turn(decide, now, keys[games], where, notes)
                states[games], gain = self._fill(now, *ending, keys[games], where)
                totals[games] += gain
            progress("Playing", done + 1, len(turns))
        return totals, [game[game >= 0].tolist() for game in noted]

    def _throw(self, lines: Array | None, keys: Array, where: int) -> Array:
        bits = words(keys, generator.DICE, where)
        for landing in (*self._earlier_landings, self._last_landing):
            at = remainder(bits, self._span)
            if lines is not None:
                at += lines
            landed: Array = landing.take(at).astype(np.intp)
            if landing is not self._last_landing:
                bits, lines = bits // self._span, landed * self._span
        return landed

    def _held(self, outcomes: Array, holds: Array) -> Array:
        at = outcomes * self._lines.shape[1]
        at += holds
        lines: Array = self._lines.take(at)
        return lines

    def _quick_turn(
        self, policy: Policy, states: Array, keys: Array, where: int
    ) -> tuple[Array, Array]:
        """A game that ends its turn early holds all its dice until the others have thrown."""
        throws, count = self.model.rules.throws, len(self.model.lattice.outcomes)
        start = policy.start.take(states).astype(np.intp)
        outcomes = self._throw(None, keys, where)
        for thrown in range(1, throws):
            holds = policy.choices[(throws - thrown) * count :].take(start + outcomes)
            outcomes = self._throw(self._held(outcomes, holds), keys, where + thrown)
        start += outcomes
        return outcomes, policy.choices.take(start)

    def _full_turn(
        self, decide: _Decide, states: Array, keys: Array, where: int, notes: Array | None
    ) -> tuple[Array, Array]:
        """A turn decision by decision, each noted as its index in the engine's `moves`."""
        model, throws = self.model, self.model.rules.throws
        outcomes, rows = self._throw(None, keys, where), np.full(len(states), model.no_row)
        for thrown in range(1, throws + 1):
            playing = rows == model.no_row
            holds, ending = decide(thrown, outcomes)
            rows = np.where(playing, ending, rows)
            if notes is not None:
                legal = model.legal_rows(outcomes, states)
                scores, earlier = self._endings_in(legal), (legal < ending[:, None]).sum(axis=1)
                index = np.where(ending == model.no_row, scores + holds, earlier)
                is_decision = playing & ((thrown < throws) | (scores > 1))
                notes[:, thrown - 1] = np.where(is_decision, index, -1)
            if thrown < throws:
                holds = np.where(rows == model.no_row, holds, 0)
                outcomes = self._throw(self._held(outcomes, holds), keys, where + thrown)
        return outcomes, rows

    def _endings_in(self, legal: Array) -> Array:
        """How many moves end the turn: the scores, or else the pass."""
        return np.asarray(np.maximum((legal != self.model.no_row).sum(axis=1), 1))

    def _tabled(self, policy: Policy, states: Array) -> _Decide:
        model, start = self.model, policy.start.take(states)

        def decide(thrown: int, outcomes: Array) -> tuple[Array, Array]:
            left = model.rules.throws - thrown
            holds = policy.choices[left * len(model.lattice.outcomes) :].take(start + outcomes)
            rows = policy.choices.take(start + outcomes)
            return holds, np.where(holds > 0, model.no_row, rows) if left else rows

        return decide

    def _random(self, states: Array, keys: Array, where: int) -> _Decide:
        model = self.model

        def decide(thrown: int, outcomes: Array) -> tuple[Array, Array]:
            legal = np.sort(model.legal_rows(outcomes, states), axis=1)
            scores = self._endings_in(legal)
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
        model = self.model
        passes = rows == model.pass_row
        if len(passing := np.flatnonzero(passes)):
            open_ = (states.take(passing) & model.layout.open_bits).astype(np.uint32)
            count = int(open_[0]).bit_count()
            bits = words(keys.take(passing), generator.CROSS, where)
            pick = remainder(bits, count).astype(np.uint8)
            for skipped in range(count - 1):
                open_ &= open_ - (pick > skipped)
            rows[passing] = model.cross_rows.take(np.bitwise_count(~open_ & open_ - 1))
        after, gain = model.follow(states, rows)
        if model.layout.extra_bit:
            special = np.flatnonzero(model.is_special.take(outcomes) & ~passes)
            gain[special] += model.extra_bonus(states[special])
        return after, gain


class ScorecardSimulator:
    def __init__(self, best_play: BestPlay) -> None:
        self._best_play = best_play
        self._policies: dict[SoloPlay, Policy] = {}
        self._lock = Lock()  # A Dask worker plays chunks in several threads.

    @cached_property
    def _turns(self) -> _Turns:
        return _Turns(self._best_play.transitions)

    def play(
        self, seats: Sequence[BatchSeat | None], seeds: Array, record: bool, progress: Progress
    ) -> Batch:
        rules = self._best_play.scoring.rules
        batch = Batch({}, len(seeds) * len(rules.order) * rules.rounds)
        for seat, player in enumerate(seats):
            if player is None:
                continue
            with self._lock:
                if player.play != AtRandom() and player.play not in self._policies:
                    future = (
                        np.asarray(self._best_play.table()) if player.play == Points() else None
                    )
                    self._policies[player.play] = Policy(Sweep(self._turns.model, future))
                policy = self._policies.get(player.play)
                played = self._turns.play(policy, player.entrant, seat, seeds, record, progress)
                batch.seats[seat] = SeatResults(*played)
        return batch
