"""A playbook writes out the best moves of a card with few states, which makes play faster still."""

from collections.abc import Sequence

import numpy as np

from yakcli.analysis.kernel.library import c_struct, call, check
from yakcli.analysis.kernel.play import Dealer, Offsets, Policy, Words
from yakcli.analysis.kernel.tables import Ints, Tables

_MOST_ROWS = 2**15  # ROW_BITS in playbook.c.
_MOST_BYTES = 32 * 2**20  # A larger one would not stay in the processor's cache.


def fits_a_playbook(tables: Tables, states: int) -> bool:
    size = states * tables.outcomes * (2 * tables.throws + 2)
    return states < _MOST_ROWS and size <= _MOST_BYTES and not tables.first_throw_differs


class Playbook:
    def __init__(self, dealer: Dealer, policy: Policy) -> None:
        """Write out a policy that knows every state."""
        self._dealer = dealer
        self._tables = tables = policy.holds.tables
        states, self._rows, choices = policy.whole()
        if dealer.holds is not policy.holds or not fits_a_playbook(tables, len(states)):
            raise ValueError("the policy must be a small one, for the dealer's holds")
        rows = 1 + len(states)
        self._in_c = c_struct(
            rows,
            np.zeros((tables.throws - 1, rows, tables.outcomes), np.uint16),
            np.zeros((rows, tables.outcomes), np.uint32),
            np.zeros((rows, 1 + tables.boxes), np.uint32),
        )
        written = states, self._rows, choices, self._in_c
        call("write_playbook", tables.in_c, dealer.landings, *written)

    def play_card(self, keys: Words, state: int, turns: Sequence[Offsets], totals: Ints) -> None:
        """Play these turns of each game from one state, and add their points to the totals."""
        check("keys", keys, np.uint64, (len(keys),))
        check("totals", totals, np.int32, (len(keys),), is_written=True)
        rows = np.full(len(keys), self._rows[state], np.int32)
        fixed = self._tables.in_c, self._dealer.landings, self._in_c
        for turn in turns:
            offsets = np.array([*turn.dice, turn.draw], np.uint64)
            check("offsets", offsets, np.uint64, (self._tables.throws + 1,))
            call("play_by_book", *fixed, offsets, len(keys), keys, rows, totals)
