"""Exact win probabilities for two players, by working back from the end of the game.

A duel is two cards played against each other, from some position to the end. Its state is both
cards' states and the lead, which is one total minus the other. A layer holds the positions after a
given number of turns, from the viewpoint of the player who has just moved. It has only the
reachable card states, and for each pair of them only the window of leads that are reachable and
still undecided.

`SolvedDuel` solves an endgame in memory. `WholeDuel` solves a whole round, and caches it on disk.
"""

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
from yakcli.analysis.answers import DuelSolution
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
from yakcli.analysis.kernel.solve import Rows, Turns, solve_rows
from yakcli.analysis.kernel.tables import Ints, Tables
from yakcli.analysis.progress import Progress, WorkDone
from yakcli.analysis.scorecard.best_play import best_play_of
from yakcli.analysis.scorecard.size import require_solvable
from yakcli.core.errors import BadInput, SystemFailure
from yakcli.core.text import printable, shell_quoted
from yakcli.engine import files
from yakcli.games.scorecard.scoring import Scoring

MAX_CARD_STATES = 20_000
MAX_STATES = 2 * 10**10
MAX_KEPT_BYTES = 10**9
SMALL_DUEL_STATES = 4 * 10**7  # A duel this small is solved whenever a player needs it.
_WORK_PER_SECOND = 6e9  # States x keeps x throws on one core, with AVX-512.


class CardTree:
    """The card states that can follow `root`, grouped by depth: the number of turns played.

    Each list has an array for each depth, with an entry for each state at that depth.
    """

    def __init__(self, tables: Tables, root: int) -> None:
        self.turns = (root % (1 << tables.boxes)).bit_count()
        self.states = [np.array([root], np.int32)]
        self.next: list[Ints] = []  # Also by effect: the next state's index in its array.
        self.min_gained, self.max_gained = [np.zeros(1, np.int32)], [np.zeros(1, np.int32)]
        gains = []
        for _ in range(self.turns):
            is_legal, after, least, most = tables.follow(self.states[-1])
            states = np.unique(after[is_legal])
            self.next.append((np.searchsorted(states, after) * is_legal).astype(np.int32))
            low, high = np.full(len(states), 2**30, np.int32), np.zeros(len(states), np.int32)
            indices = self.next[-1][is_legal]
            np.minimum.at(low, indices, (self.min_gained[-1][:, None] + least)[is_legal])
            np.maximum.at(high, indices, (self.max_gained[-1][:, None] + most)[is_legal])
            self.states.append(states)
            self.min_gained.append(low)
            self.max_gained.append(high)
            gains.append((is_legal, most))
        self.max_to_come = [np.zeros(len(self.states[-1]), np.int32)]
        for indices, (is_legal, most) in zip(self.next[::-1], gains[::-1], strict=True):
            later = (most + self.max_to_come[0][indices]) * is_legal
            self.max_to_come.insert(0, later.max(axis=1))
        self._indices: dict[int, dict[int, int]] = {}

    def index_of(self, depth: int, state: int) -> int | None:
        if depth not in self._indices:
            self._indices[depth] = {
                slot: index for index, slot in enumerate(self.states[depth].tolist())
            }
        return self._indices[depth].get(state)


class Duel:
    """The layers of a duel. Player 0 moves first, with the `lead`. A full card skips its turns."""

    def __init__(self, tables: Tables, states: tuple[int, int], lead: int, tie: float) -> None:
        """Lay out the duel. `tie` is the share of the win that a tied game gives."""
        self._tables, self._lead, self._tie = tables, lead, tie
        self._trees = [CardTree(tables, state) for state in states]
        by_player = ([player] * tree.turns for player, tree in enumerate(self._trees))
        self._movers = [
            player for pair in zip_longest(*by_player) for player in pair if player is not None
        ]
        self.last_layer = len(self._movers)

    def _viewpoint(self, layer: int) -> int:
        """Return the player whose probabilities a layer holds."""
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
        lost_below = -own.max_to_come[depth][:, None]
        won_from = rival.max_to_come[rival_depth] + 1
        low = lead + own.min_gained[depth][:, None] - rival.max_gained[rival_depth]
        high = lead + own.max_gained[depth][:, None] - rival.min_gained[rival_depth] + 1
        low = np.minimum(np.maximum(low, lost_below), won_from)
        high = np.maximum(np.minimum(high, won_from), low)
        return low.ravel(), (high - low).ravel()

    def solve_layer(self, layer: int, after: Rows | None, advance: Callable[[int], None]) -> Rows:
        """Compute a layer from the one after it, which is None for the last layer."""
        rows = Rows(*self.windows(layer))
        if after is None:
            rows.chances[:] = self._tie  # Only a tied game is undecided at the end.
            return rows
        mover = self._movers[layer]
        own, depth, rival, rival_depth = self._sides(layer, mover)
        states, rivals = own.states[depth], len(rival.states[rival_depth])
        flip, indices = mover != self._viewpoint(layer), np.arange(len(states))
        first, stride = (indices, len(states)) if flip else (indices * rivals, 1)
        turns = Turns(
            states=states,
            next=own.next[depth],
            first=first,
            rivals=rivals,
            stride=stride,
            flip=flip,
        )
        solve_rows(self._tables, turns, after, rows, advance)
        return rows

    def layer_of(self, own: int, rival: int, lead: int) -> int | None:
        """Return the layer of a position, given from the mover's side, or None if unreachable."""
        full = 1 << self._tables.boxes
        layer = self.last_layer - (own % full).bit_count() - (rival % full).bit_count()
        if not 0 <= layer < self.last_layer:
            return None
        mover = self._movers[layer]
        tree, depth, rivals, rival_depth = self._sides(layer, mover)
        index, rival_index = tree.index_of(depth, own), rivals.index_of(rival_depth, rival)
        if index is None or rival_index is None:
            return None
        gained = lead - (-self._lead if mover else self._lead)
        least = tree.min_gained[depth][index] - rivals.max_gained[rival_depth][rival_index]
        most = tree.max_gained[depth][index] - rivals.min_gained[rival_depth][rival_index]
        return layer if least <= gained <= most else None

    def row_of(self, layer: int, own: int, rival: int) -> int:
        """Return the row of a reachable position, given from the side that has just moved."""
        tree, depth, rivals, rival_depth = self._sides(layer, self._viewpoint(layer))
        index, rival_index = tree.index_of(depth, own), rivals.index_of(rival_depth, rival)
        assert index is not None and rival_index is not None
        return index * len(rivals.states[rival_depth]) + rival_index


class SolvedDuel:
    """A duel with every layer after the first turn solved and held in memory."""

    def __init__(self, duel: Duel) -> None:
        self.duel, self._layers = duel, {}
        rows = None
        for layer in range(duel.last_layer, 0, -1):
            rows = self._layers[layer] = duel.solve_layer(layer, rows, lambda _: None)

    def chance(self, layer: int, own: int, rival: int, lead: int) -> float:
        """Return the chance of the player who has just moved."""
        rows, row = self._layers[layer], self.duel.row_of(layer, own, rival)
        index, start = lead - rows.lowest.item(row), rows.starts.item(row)
        if not 0 <= index < rows.starts.item(row + 1) - start:
            return float(index >= 0)
        return float(rows.chances.item(start + index))


class WholeDuel:
    """One round between two perfect players, solved from two empty cards.

    Only two layers are in memory at a time. Each finished layer is saved as a checkpoint, so that a
    stopped solve can resume. The final table keeps only the early layers, concatenated as float32.
    Later positions are solved again as endgames when a game reaches them.
    """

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
        fresh = self._best_play.index.slot(self._best_play.scoring.blank_state)
        return Duel(transitions.tables, (fresh, fresh), 0, 0.5)

    def _too_large(self, size: str, limit: int) -> BadInput:
        return BadInput(
            f"a whole duel of {self._name} is too large to solve: it has {size}, and the limit is "
            f"{limit:,}",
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
        """The offset in the table at which each kept layer starts, and then its end."""
        starts = [0]
        for layer in range(self.duel.last_layer + 1):
            end = starts[-1] + int(self.duel.windows(layer)[1].sum())
            if 4 * end > MAX_KEPT_BYTES:
                break
            starts.append(end)
        return starts

    def keeps(self, layer: int) -> bool:
        """Tell whether the cached table holds a layer."""
        return layer + 1 < len(self._kept_starts)

    def prepare(self, progress: Progress) -> None:
        """Load the table. If it is missing, solve a small duel and refuse a large one."""
        self._table.prepare(progress)

    def solve(self, announce: Callable[[str], None], progress: Progress) -> DuelSolution:
        if not self._table.is_stored() and sum(self._sizes) > SMALL_DUEL_STATES:
            announce(self._costs())
        self._is_requested = True
        self._table.prepare(progress)
        first_seat = self._read(0)
        return DuelSolution(
            rules=self._name, wins=(first_seat, 1 - first_seat), states=sum(self._sizes)
        )

    def _costs(self) -> str:
        """Describe the cost of the solve, or refuse it if the machine lacks the memory or disk."""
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
            saved = [table for table in stored_tables() if table.kind == CHECKPOINT]
            free = shutil.disk_usage(folder).free + sum(table.bytes for table in saved)
        if memory > psutil.virtual_memory().total:
            raise SystemFailure(costs, "This machine has less memory than that")
        if disk > free:
            raise SystemFailure(costs, f"There is less room than that in {printable(folder)}")
        if kept >= limit_bytes():
            raise BadInput(costs, "That is over the cache's limit: raise YAK_CACHE_MB")
        return f"{costs}. If it is stopped, the same command goes on from its last finished layer"

    def _build(self, progress: Progress) -> memoryview:
        if not self._is_requested and sum(self._sizes) > SMALL_DUEL_STATES:
            raise BadInput(
                f"perfect play needs the table of the whole duel of {self._name}",
                "Build it once, with the same rules: "
                f"yak solve --players 2 -r {shell_quoted(self._name)}",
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
                raise SystemFailure("a saved layer of the duel was lost", "Solve it again")
        self._discard_all()
        return table.data

    def _last_finished(self) -> tuple[int, Rows | None]:
        """Return the layer to resume from and its rows, which are None without a checkpoint."""
        for layer in range(self.duel.last_layer + 1):
            if os.path.exists(self._checkpoint(layer)[1]):
                rows = Rows(*self.duel.windows(layer))
                if self._load(layer, rows.chances):
                    return layer, rows
        return self.duel.last_layer + 1, None

    def _checkpoint(self, layer: int) -> tuple[bytes, str]:
        return key_and_path(CHECKPOINT, (self._subject, layer))

    def _save(self, layer: int, chances: NDArray[np.float32]) -> None:
        key, path = self._checkpoint(layer)  # A partial file fails its checksums.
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

    def _read(self, offset: int) -> float:
        chance: float = unpack("f", self._table.part(4 * offset, 4))[0]
        return chance

    def chance(self, layer: int, own: int, rival: int, lead: int) -> float:
        """Return the chance of the player who has just moved, in a layer that is kept."""
        (lowest, starts), row = self._layout(layer), self.duel.row_of(layer, own, rival)
        index, start = lead - lowest.item(row), starts.item(row)
        return (
            self._read(start + index)
            if 0 <= index < starts.item(row + 1) - start
            else float(index >= 0)
        )


whole_duel_of = lru_cache(maxsize=2)(WholeDuel)
