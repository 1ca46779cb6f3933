"""Exact solvers for two players: endgames, and one whole round."""

import os
import shutil
from collections.abc import Callable
from contextlib import suppress
from functools import cached_property, lru_cache
from itertools import zip_longest
from struct import unpack

import numpy as np
import psutil
from numpy.typing import NDArray

from yakcli.analysis import jobs
from yakcli.analysis.cache import (
    CHECKPOINT,
    CachedTable,
    Damaged,
    TableFile,
    cache_folder,
    key_and_path,
    limit_bytes,
    stored_tables,
    write_table,
)
from yakcli.analysis.coach import DuelSolution
from yakcli.analysis.kernel.probability import Rows, Turns, solve_rows
from yakcli.analysis.kernel.tables import Ints, Tables
from yakcli.analysis.progress import Progress, WorkDone
from yakcli.analysis.scorecard.best_play import best_play_of
from yakcli.analysis.scorecard.size import require_solvable
from yakcli.core.errors import BadInput, MachineFault
from yakcli.core.text import pastable, printable
from yakcli.engine import files
from yakcli.games.scorecard.scoring import Scoring

# A duel is two cards played against each other, solved exactly from some position to the end.
#
# Its state is both cards and the lead. A layer holds the positions after so many turns, as the
# player who has just moved sees them. It has only the cards that can follow the first ones,
# and only
# the leads that can be reached and are still undecided.


class CardTree:
    """These are the states that can follow one, by the number of turns that lead to them.

    Each list has an array for each such depth, with an entry for each state there.
    """

    def __init__(self, tables: Tables, root: int) -> None:
        self.turns = (root % (1 << tables.boxes)).bit_count()
        self.states = [np.array([root], np.int32)]
        self.next: list[Ints] = []  # Also by step: the place of the next state in its array.
        self.min_gained, self.max_gained = [np.zeros(1, np.int32)], [np.zeros(1, np.int32)]
        gains = []
        for _ in range(self.turns):
            is_legal, after, least, most = tables.follow(self.states[-1])
            states = np.unique(after[is_legal])
            self.next.append((np.searchsorted(states, after) * is_legal).astype(np.int32))
            low, high = np.full(len(states), 2**30, np.int32), np.zeros(len(states), np.int32)
            places = self.next[-1][is_legal]
            np.minimum.at(low, places, (self.min_gained[-1][:, None] + least)[is_legal])
            np.maximum.at(high, places, (self.max_gained[-1][:, None] + most)[is_legal])
            self.states.append(states)
            self.min_gained.append(low)
            self.max_gained.append(high)
            gains.append((is_legal, most))
        self.max_to_come = [np.zeros(len(self.states[-1]), np.int32)]
        for places, (is_legal, most) in zip(self.next[::-1], gains[::-1], strict=True):
            later = (most + self.max_to_come[0][places]) * is_legal
            self.max_to_come.insert(0, later.max(axis=1))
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

    def _viewpoint(self, layer: int) -> int:
        return self._movers[max(0, layer - 1)]

    def _sides(self, layer: int, player: int) -> tuple[CardTree, int, CardTree, int]:
        """Return a player's tree and their depth in it, and then the rival's."""
        own = self._movers[:layer].count(player)
        return self._trees[player], own, self._trees[1 - player], layer - own

    def windows(self, layer: int) -> tuple[Ints, Ints]:
        """Return the lowest lead and the number of leads for each own state and rival's state."""
        player = self._viewpoint(layer)
        own, depth, rival, rival_depth = self._sides(layer, player)
        lead = -self._lead if player else self._lead
        lost_below, won_from = (
            -own.max_to_come[depth][:, None],
            rival.max_to_come[rival_depth] + 1,
        )
        low = lead + own.min_gained[depth][:, None] - rival.max_gained[rival_depth]
        high = lead + own.max_gained[depth][:, None] - rival.min_gained[rival_depth] + 1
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
        flip, places = mover != self._viewpoint(layer), np.arange(len(states))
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
        least = tree.min_gained[depth][at] - rivals.max_gained[rival_depth][rival_at]
        most = tree.max_gained[depth][at] - rivals.min_gained[rival_depth][rival_at]
        return layer if least <= gained <= most else None

    def row_of(self, layer: int, own: int, rival: int) -> int:
        """Return the row of the player who has just moved, to a state that can follow."""
        tree, depth, rivals, rival_depth = self._sides(layer, self._viewpoint(layer))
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


# The whole duel is one round of two perfect players, solved from two fresh cards.
#
# It needs only two layers in memory at a time. Each finished layer is saved, so that a solve can go
# on after it was stopped. Only the opening's layers are kept, as float32 one after another:
# the rest
# is solved again when a game gets there.

MAX_CARD_STATES = 20_000
MAX_STATES = 2 * 10**10
MAX_KEPT_BYTES = 10**9
SMALL_DUEL_STATES = 4 * 10**7  # A duel of so few states is solved unasked.
_WORK_PER_SECOND = 6e9  # States x keeps x throws on one core, with AVX-512.


class WholeDuel:
    def __init__(self, scoring: Scoring) -> None:
        require_solvable(scoring)
        self._best_play, self._name = best_play_of(scoring), scoring.rules.name
        self._subject = self._best_play.index.subject, MAX_KEPT_BYTES
        self._table = CachedTable("duel", self._subject, self._name, self._build)
        self._is_requested = False
        self._layout = lru_cache(maxsize=None)(self._new_layout)

    @cached_property
    def duel(self) -> Duel:
        transitions = self._best_play.transitions
        if transitions.state_count > MAX_CARD_STATES:
            raise self._too_large(
                f"{transitions.state_count:,} states of each card", MAX_CARD_STATES
            )
        fresh = self._best_play.index.slot(self._best_play.scoring.fresh)
        return Duel(transitions.tables, (fresh, fresh), 0, 0.5)

    def _too_large(self, size: str, most: int) -> BadInput:
        return BadInput(
            f"a whole duel of {self._name} is too large to solve: it has {size}, and the limit is "
            f"{most:,}",
            "Use fewer tricks, or the bot winner",
        )

    @cached_property
    def _sizes(self) -> list[int]:
        """The number of states in each layer."""
        layers = range(self.duel.last_layer + 1)
        sizes = [int(self.duel.windows(layer)[1].sum()) for layer in layers]
        if sum(sizes) > MAX_STATES:
            raise self._too_large(f"{sum(sizes):,} states", MAX_STATES)
        return sizes

    @cached_property
    def _kept_starts(self) -> list[int]:
        """The place in the table where each kept layer starts, and then its end."""
        starts = [0]
        for layer in range(self.duel.last_layer + 1):
            end = starts[-1] + int(self.duel.windows(layer)[1].sum())
            if 4 * end > MAX_KEPT_BYTES:
                break
            starts.append(end)
        return starts

    def keeps(self, layer: int) -> bool:
        return layer + 1 < len(self._kept_starts)

    def prepare(self, progress: Progress) -> None:
        """Make the table ready to read. Only a short card is solved for that."""
        self._table.prepare(progress)

    def solve(self, announce: Callable[[str], None], progress: Progress) -> DuelSolution:
        if not self._table.is_stored() and sum(self._sizes) > SMALL_DUEL_STATES:
            announce(self._costs())
        self._is_requested = True
        self._table.prepare(progress)
        return DuelSolution(self._read(0), sum(self._sizes))

    def _costs(self) -> str:
        """Say what the solve will take, or refuse it if the machine plainly lacks that."""
        tables, folder = self._best_play.transitions.tables, cache_folder()
        two_layers = 4 * max(map(sum, zip(self._sizes, self._sizes[1:], strict=False)))
        memory, kept = two_layers + 6 * 10**8, 4 * self._kept_starts[-1]
        disk = max(two_layers, 2 * kept)
        work = sum(self._sizes) * tables.keeps * tables.throws
        minutes = max(1, round(work / _WORK_PER_SECOND / jobs.count() / 60))
        costs = (
            f"the duel of {self._name} has {sum(self._sizes):.3g} states. It takes about {minutes} "
            f"min, {memory / 1e9:.1f} GB of memory and {disk / 1e9:.1f} GB of disk, of which "
            f"{kept / 1e9:.2f} GB is kept"
        )
        with files.failing_to("write to", printable(folder)):
            os.makedirs(folder, exist_ok=True)
            saved = [each for each in stored_tables() if each.kind == CHECKPOINT]
            free = shutil.disk_usage(folder).free + sum(each.bytes for each in saved)
        if memory > psutil.virtual_memory().total:
            raise MachineFault(costs, "This machine has less memory than that")
        if disk > free:
            raise MachineFault(costs, f"There is less room than that in {printable(folder)}")
        if kept >= limit_bytes():
            raise BadInput(costs, "That is over the cache's limit: raise YAK_CACHE_MB")
        return f"{costs}. If it is stopped, the same command goes on from its last finished layer"

    def _build(self, progress: Progress) -> memoryview:
        if not self._is_requested and sum(self._sizes) > SMALL_DUEL_STATES:
            raise BadInput(
                f"perfect play needs the table of the whole duel of {self._name}",
                "Build it once, with the same rules: "
                f"yak solve --players 2 -r {pastable(self._name)}",
            )
        layer, rows = self._last_finished()
        label = f"Solving the duel of {self._name}"
        done = WorkDone(progress, label, sum(self._sizes), sum(self._sizes[layer:]))
        starts = self._kept_starts
        table = np.zeros(starts[-1], np.float32)
        for earlier in reversed(range(layer)):
            rows = self.duel.solve_layer(earlier, rows, done.advance)
            self._save(earlier, rows.chances)
            if not self.keeps(earlier + 1):
                self._discard(earlier + 1)
        for kept in range(len(starts) - 1):
            if not self._load(kept, table[starts[kept] : starts[kept + 1]]):
                self._discard_all()
                raise MachineFault("a saved layer of the duel was lost", "Solve it again")
        self._discard_all()
        return table.data

    def _last_finished(self) -> tuple[int, Rows | None]:
        for layer in range(self.duel.last_layer + 1):
            if os.path.exists(self._checkpoint(layer)[1]):
                rows = Rows(*self.duel.windows(layer))
                if self._load(layer, rows.chances):
                    return layer, rows
        return self.duel.last_layer + 1, None

    def _checkpoint(self, layer: int) -> tuple[bytes, str]:
        return key_and_path(CHECKPOINT, (self._subject, layer))

    def _save(self, layer: int, chances: NDArray[np.float32]) -> None:
        key, path = self._checkpoint(layer)  # One that is torn fails its checksums.
        with files.failing_to("write", printable(path)), open(path, "wb") as file:
            write_table(file, key, self._name, chances.view(np.uint8).data)

    def _load(self, layer: int, into: NDArray[np.float32]) -> bool:
        key, path = self._checkpoint(layer)
        try:
            TableFile(path, key).whole(into.view(np.uint8).data)
        except (Damaged, OSError):
            return False
        return True

    def _discard(self, layer: int) -> None:
        with suppress(OSError):
            os.unlink(self._checkpoint(layer)[1])

    def _discard_all(self) -> None:
        for layer in range(self.duel.last_layer + 1):
            self._discard(layer)

    def _new_layout(self, layer: int) -> tuple[Ints, NDArray[np.int64]]:
        lowest, widths = self.duel.windows(layer)
        return lowest, np.append(0, np.cumsum(widths)) + self._kept_starts[layer]

    def _read(self, place: int) -> float:
        chance: float = unpack("f", self._table.part(4 * place, 4))[0]
        return chance

    def chance(self, layer: int, own: int, rival: int, lead: int) -> float:
        """Return the chance of the player who has just moved, in a layer that is kept."""
        (lowest, starts), row = self._layout(layer), self.duel.row_of(layer, own, rival)
        at, start = lead - lowest.item(row), starts.item(row)
        return self._read(start + at) if 0 <= at < starts.item(row + 1) - start else float(at >= 0)


whole_duel_of = lru_cache(maxsize=2)(WholeDuel)
