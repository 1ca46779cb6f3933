"""A duel is two cards played against each other, solved exactly from some position to the end.

Its state is both cards and the lead. A layer holds the positions after so many turns, as the
player who has just moved sees them. It has only the cards that can follow the first ones, and only
the leads that can be reached and are still undecided.
"""

from collections.abc import Callable
from itertools import zip_longest

import numpy as np

from yakcli.analysis.kernel.lanes import Rows, Turns, solve_rows
from yakcli.analysis.kernel.tables import Ints, Tables


class CardTree:
    """These are the states that can follow one, by the number of turns that lead to them.

    Each list has an array for each such depth, with an entry for each state there.
    """

    def __init__(self, tables: Tables, root: int) -> None:
        self.turns = (root % (1 << tables.boxes)).bit_count()
        self.states = [np.array([root], np.int32)]
        self.next: list[Ints] = []  # Also by step: the place of the next state in its array.
        self.least_gained, self.most_gained = [np.zeros(1, np.int32)], [np.zeros(1, np.int32)]
        gains = []
        for _ in range(self.turns):
            is_legal, after, least, most = tables.follow(self.states[-1])
            states = np.unique(after[is_legal])
            self.next.append((np.searchsorted(states, after) * is_legal).astype(np.int32))
            low, high = np.full(len(states), 2**30, np.int32), np.zeros(len(states), np.int32)
            places = self.next[-1][is_legal]
            np.minimum.at(low, places, (self.least_gained[-1][:, None] + least)[is_legal])
            np.maximum.at(high, places, (self.most_gained[-1][:, None] + most)[is_legal])
            self.states.append(states)
            self.least_gained.append(low)
            self.most_gained.append(high)
            gains.append((is_legal, most))
        self.most_to_come = [np.zeros(len(self.states[-1]), np.int32)]
        for places, (is_legal, most) in zip(self.next[::-1], gains[::-1], strict=True):
            later = (most + self.most_to_come[0][places]) * is_legal
            self.most_to_come.insert(0, later.max(axis=1))
        self._places: dict[int, dict[int, int]] = {}

    def place(self, depth: int, state: int) -> int | None:
        if depth not in self._places:
            self._places[depth] = {s: at for at, s in enumerate(self.states[depth].tolist())}
        return self._places[depth].get(state)


class Duel:
    """Player 0 is to move with the `lead`. They take turns, and a full card sits its turns out."""

    def __init__(self, tables: Tables, states: tuple[int, int], lead: int, tie: float) -> None:
        """`tie` is the share of the win for ending level."""
        self._tables, self._lead, self._tie = tables, lead, tie
        self._trees = [CardTree(tables, state) for state in states]
        by_player = ([player] * tree.turns for player, tree in enumerate(self._trees))
        self._movers = [
            each for pair in zip_longest(*by_player) for each in pair if each is not None
        ]
        self.last_layer = len(self._movers)

    def _seen_by(self, layer: int) -> int:
        return self._movers[max(0, layer - 1)]

    def _sides(self, layer: int, player: int) -> tuple[CardTree, int, CardTree, int]:
        """Return a player's tree and their depth in it, and then the rival's."""
        own = self._movers[:layer].count(player)
        return self._trees[player], own, self._trees[1 - player], layer - own

    def windows(self, layer: int) -> tuple[Ints, Ints]:
        """Return the lowest lead and the number of leads for each own state and rival's state."""
        player = self._seen_by(layer)
        own, depth, rival, rival_depth = self._sides(layer, player)
        lead = -self._lead if player else self._lead
        lost_below, won_from = (
            -own.most_to_come[depth][:, None],
            rival.most_to_come[rival_depth] + 1,
        )
        low = lead + own.least_gained[depth][:, None] - rival.most_gained[rival_depth]
        high = lead + own.most_gained[depth][:, None] - rival.least_gained[rival_depth] + 1
        low = np.minimum(np.maximum(low, lost_below), won_from)
        high = np.maximum(np.minimum(high, won_from), low)
        return low.ravel(), (high - low).ravel()

    def solve_layer(self, layer: int, after: Rows | None, advance: Callable[[int], None]) -> Rows:
        """Work a layer out from the one after it. The last one needs none."""
        rows = Rows(*self.windows(layer))
        if after is None:
            rows.chances[:] = self._tie  # Only a level game is undecided at the end.
            return rows
        mover = self._movers[layer]
        own, depth, rival, rival_depth = self._sides(layer, mover)
        states, rivals = own.states[depth], len(rival.states[rival_depth])
        flip, places = mover != self._seen_by(layer), np.arange(len(states))
        first, stride = (places, len(states)) if flip else (places * rivals, 1)
        turns = Turns(states, own.next[depth], first, rivals, stride, flip)
        solve_rows(self._tables, turns, after, rows, advance)
        return rows

    def layer_of(self, own: int, rival: int, lead: int) -> int | None:
        """Return the layer of a position, as its mover sees it, or None if the duel lacks it."""
        full = 1 << self._tables.boxes
        layer = self.last_layer - (own % full).bit_count() - (rival % full).bit_count()
        if not 0 <= layer < self.last_layer:
            return None
        mover = self._movers[layer]
        tree, depth, rivals, rival_depth = self._sides(layer, mover)
        at, rival_at = tree.place(depth, own), rivals.place(rival_depth, rival)
        if at is None or rival_at is None:
            return None
        gained = lead - (-self._lead if mover else self._lead)
        least = tree.least_gained[depth][at] - rivals.most_gained[rival_depth][rival_at]
        most = tree.most_gained[depth][at] - rivals.least_gained[rival_depth][rival_at]
        return layer if least <= gained <= most else None

    def row_of(self, layer: int, own: int, rival: int) -> int:
        """Return the row of the player who has just moved, to a state that can follow."""
        tree, depth, rivals, rival_depth = self._sides(layer, self._seen_by(layer))
        at, rival_at = tree.place(depth, own), rivals.place(rival_depth, rival)
        assert at is not None and rival_at is not None
        return at * len(rivals.states[rival_depth]) + rival_at


class SolvedDuel:
    """A solved duel keeps its layers in memory, from the one after the first turn."""

    def __init__(self, duel: Duel) -> None:
        self.duel, self._layers = duel, {}
        rows = None
        for layer in range(duel.last_layer, 0, -1):
            rows = self._layers[layer] = duel.solve_layer(layer, rows, lambda _: None)

    def chance(self, layer: int, own: int, rival: int, lead: int) -> float:
        """Return the chance of the player who has just moved."""
        rows, row = self._layers[layer], self.duel.row_of(layer, own, rival)
        at, start = lead - rows.lowest.item(row), rows.starts.item(row)
        if not 0 <= at < rows.starts.item(row + 1) - start:
            return float(at >= 0)
        return float(rows.chances.item(start + at))
