"""A bot's choices for the card states met so far, in bounded memory."""

import numpy as np

from yakcli.analysis.rng_arrays import Array
from yakcli.analysis.scorecard.solver import Sweep

_MOST_BYTES = 256 * 2**20
_TILE = 256  # States to transpose at a time, within the cache.
_FEW_SLOTS = 2**14  # With this few, one pass over all states beats a pass for each turn.


class Policy:
    """`choices[start[state]:]` are the state's part of Sweep.choices, flattened."""

    def __init__(self, sweep: Sweep) -> None:
        model, layers = sweep.model, sweep.model.layers()[1:]
        self._sweep = sweep
        self._size = model.rules.throws * len(model.lattice.outcomes)
        room = _MOST_BYTES // (self._size * np.dtype(sweep.choice_type).itemsize)
        self._states = sum(map(len, layers))
        # How many games can be played together, should each be in a state of its own.
        self.most_games = None if max(map(len, layers)) <= room else room
        self.choices: Array = np.empty(min(room, self._states) * self._size, sweep.choice_type)
        self.start = np.full(model.layout.slots, -1, np.int32)
        self._used = 0
        if model.layout.slots <= min(_FEW_SLOTS, room):
            self.learn(np.concatenate(layers))

    def learn(self, states: Array) -> None:
        if self._used == self._states * self._size:
            return
        met = np.zeros(len(self.start), bool)
        met[states] = True
        wanted = np.flatnonzero(met)
        new = wanted[self.start[wanted] < 0]
        if self._used + len(new) * self._size > len(self.choices):
            self.start[:], self._used, new = -1, 0, wanted
        for block in self._sweep.blocks(new) if len(new) else ():
            stop = self._used + len(block) * self._size
            by_state = self._sweep.choices(block).reshape(self._size, -1).T
            stored = self.choices[self._used : stop].reshape(by_state.shape)
            for at in range(0, len(block), _TILE):
                stored[at : at + _TILE] = by_state[at : at + _TILE].T.copy().T
            self.start[block] = np.arange(self._used, stop, self._size)
            self._used = stop
