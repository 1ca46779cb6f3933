"""Scores are the counts of a tournament's games: wins, meetings, totals and forfeits."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
from msgspec import Struct

from yakcli.tournament.matches import Numbers
from yakcli.tournament.records import GameRecord


class Forfeits(Struct):
    by_cause: dict[str, int] = {}
    unplayed: int = 0
    first: str | None = None


class NotableGame(Struct):
    what: str
    value: int
    game: int
    players: tuple[str, ...]
    totals: tuple[int, ...]


class Scores:
    def __init__(self, names: Sequence[str]) -> None:
        self._names, count = names, len(names)
        self.results = np.zeros((count, 3), np.int64)  # By entrant: its wins, draws and losses.
        # By two entrants: the games in which the first finished above, level with and below.
        self.meetings = np.zeros((count, count, 3), np.int64)
        # By entrant: how often it had each total, in the games that nobody forfeited.
        self.totals = [Counter[int]() for _ in names]
        self.forfeits = [Forfeits() for _ in names]
        self.notable: dict[str, NotableGame] = {}

    def add(self, seatings: Numbers, ranks: Numbers) -> None:
        """Count games by their entrants and their finishing ranks, each in seat order."""
        count, seats = len(self._names), range(ranks.shape[1])
        is_best = ranks == ranks.max(axis=1, keepdims=True)
        results = np.where(is_best, is_best.sum(axis=1, keepdims=True) > 1, 2)
        self.results += np.bincount((3 * seatings + results).ravel(), None, 3 * count).reshape(
            -1, 3
        )
        for seat in seats:
            others = [other for other in seats if other != seat]
            outcomes = 1 + np.sign(ranks[:, others] - ranks[:, [seat]])
            cells = 3 * (seatings[:, [seat]] * count + seatings[:, others]) + outcomes
            self.meetings += np.bincount(cells.ravel(), None, 3 * count**2).reshape(count, count, 3)

    def add_totals(
        self, records: Sequence[GameRecord], places: Numbers, seatings: Numbers, totals: Numbers
    ) -> None:
        """Count the totals of whole games, which are at these places among the records."""
        keys, counts = np.unique(seatings << 32 | totals, return_counts=True)
        for key, count in zip(keys.tolist(), counts.tolist(), strict=True):
            self.totals[key >> 32][key % 2**32] += count
        ordered = np.sort(totals, axis=1)
        figures = {"highest total": ordered[:, -1], "widest win": ordered[:, -1] - ordered[:, -2]}
        for what, values in figures.items() if len(places) else ():
            if what not in self.notable or values.max() > self.notable[what].value:
                record = records[places[values.argmax()]]
                about = record.game, record.players, record.totals
                self.notable[what] = NotableGame(what, int(values.max()), *about)

    def add_forfeits(self, record: GameRecord) -> None:
        for forfeit in record.forfeits:
            own = self.forfeits[self._names.index(forfeit.player)]
            own.by_cause[forfeit.cause] = own.by_cause.get(forfeit.cause, 0) + 1
            own.unplayed += forfeit.unplayed
            own.first = own.first or f"game {record.game}: {forfeit.detail}"
