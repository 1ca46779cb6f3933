"""Counting a tournament's results, and checking them against the schedule."""

from collections import Counter
from collections.abc import Sequence
from copy import deepcopy
from typing import Any

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from yakcli.core.errors import BadFile
from yakcli.core.result import Result
from yakcli.tournament.ratings import Evidence, MatchStats, SequentialTest
from yakcli.tournament.records import (
    GameRecord,
    OtherRun,
    finishing_ranks,
    first_fault,
    forfeited,
    totals_of,
)
from yakcli.tournament.schedule import Bracket, Matches, Numbers, Schedule, league_matches
from yakcli.tournament.settings import TournamentSettings

# Scores are the counts of a tournament's games: wins, meetings, totals and forfeits.


class Forfeits(Struct):
    by_cause: dict[str, int] = {}
    unplayed: int = 0
    first: str | None = None


class NotableGame(Result, frozen=True):
    """The game with the highest total or the widest win, as `what` says."""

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


# A tally follows a results log a block of games at a time, and knows the next game.

_SKIPPED_AT_ONCE = 20_000  # Games of the schedule, so that memory stays flat.


class Taken(Struct):
    """A tally has taken the first of some records. Each list has an entry for each of those."""

    highest: list[int]  # The game's highest total.
    counts: list[bool]  # Whether it is in the standings.
    fault: BadFile | None = None  # Of the next record, if there is one.


class Counts(Struct):
    """Counts are all that a league's tally has gathered, as plain data."""

    logged: int
    games: int
    arrays: list[bytes]
    totals: list[dict[int, int]]
    forfeits: list[Forfeits]
    notable: dict[str, NotableGame]


class Tally:
    def __init__(self, settings: TournamentSettings) -> None:
        self.settings, self.names = settings, settings.names
        self.logged = self.games = 0  # All the games so far, and those in the standings.
        self.scores, self._finished = Scores(self.names), Evidence(len(self.names))
        self.sprt = SequentialTest(*settings.sprt, settings.sprt_test) if settings.sprt else None
        self.bracket = Bracket(settings) if settings.pairing == "knockout" else None
        # By entrant: only its games after this one count.
        self._counts_after = np.where(np.isin(self.names, settings.phases[-1].field), 0, 2**62)
        for phase in settings.phases:
            is_replaced = np.isin(self.names, phase.replaced)
            self._counts_after = np.maximum(self._counts_after, is_replaced * phase.after)
        self._start((self.bracket and self.bracket.next_match()) or league_matches(settings))

    def _start(self, matches: Matches) -> None:
        self.schedule = Schedule(self.settings, matches, self.logged)
        self._stats = MatchStats(matches.lineups, matches.games_a_deal, len(self.names))
        self._open_deals = np.zeros(matches.lineups.shape)  # The points of a deal under way.
        self._totals = np.zeros(matches.seats, np.int64)  # Of a knockout's match.

    @property
    def is_complete(self) -> bool:
        return self.schedule.is_over or bool(self.sprt and self.sprt.is_decided)

    def evidence(self) -> Evidence:
        """Return the sums over every whole deal so far."""
        evidence = deepcopy(self._finished)
        evidence.add(self._stats)
        return evidence

    def counts(self) -> Counts | None:
        """Return None for a knockout or an SPRT, whose games also decide what is played."""
        if self.bracket or self.sprt:
            return None
        arrays, scores = [array.tobytes() for array in self._arrays()], self.scores
        totals = [dict(each) for each in scores.totals]
        return Counts(self.logged, self.games, arrays, totals, scores.forfeits, scores.notable)

    def restore(self, counts: Counts) -> None:
        self.logged, self.games, scores = counts.logged, counts.games, self.scores
        for array, data in zip(self._arrays(), counts.arrays, strict=True):
            array[:] = np.frombuffer(data, array.dtype).reshape(array.shape)
        scores.totals, scores.notable = [Counter(each) for each in counts.totals], counts.notable
        scores.forfeits = counts.forfeits
        while behind := self.logged - self.schedule.games:
            self.schedule.take(min(behind, _SKIPPED_AT_ONCE))

    def _arrays(self) -> list[NDArray[Any]]:
        stats, scores = self._stats, self.scores
        by_match = stats.deals, stats.sums, self._open_deals
        return [*by_match, stats.products, scores.results, scores.meetings]

    def add(self, records: Sequence[GameRecord]) -> Taken:
        """Count records until one is faulty, or comes after the end. Nothing may follow that."""
        taken = Taken([], [])
        while (rest := records[len(taken.counts) :]) and not (taken.fault or self.is_complete):
            rows, indexes = self.schedule.take(len(rest))
            due = self.schedule.matches.fixtures(rows, indexes)
            fault = first_fault(rest[: len(rows)], due, self.logged + 1, self.settings)
            count, taken.fault = fault or (len(rows), None)
            if count:
                self._count(
                    rest[:count], rows[:count], indexes[:count], due.seatings[:count], taken
                )
            if self.bracket and self.schedule.is_over and not fault:
                self._knock_out(self.bracket)
        if rest and not taken.fault:
            is_next = rest[0].game == self.logged + 1
            ended = OtherRun("it comes after the tournament's last game")
            taken.fault = ended if is_next else BadFile(f"it should be game {self.logged + 1}")
        return taken

    def _count(
        self,
        records: Sequence[GameRecord],
        rows: Numbers,
        indexes: Numbers,
        seatings: Numbers,
        taken: Taken,
    ) -> None:
        totals, with_forfeits = totals_of(records, seatings.shape[1]), forfeited(records)
        ranks, is_whole = totals.copy(), np.ones(len(records), bool)
        for at in with_forfeits:
            record = records[at]
            ranks[at] = finishing_ranks(record.players, record.totals, record.forfeits)
            is_whole[at] = False
        numbers = self.logged + 1 + np.arange(len(records))
        counts = numbers > self._counts_after[seatings].max(axis=1)
        kept, length = np.flatnonzero(counts), len(records)
        if len(kept):
            used = self._add_deals(rows[kept], indexes[kept], ranks[kept])
            if used < len(kept):  # The SPRT is decided.
                kept, length = kept[:used], int(kept[used])
            whole = kept[is_whole[kept]]
            self.scores.add(seatings[kept], ranks[kept])
            self.scores.add_totals(records, whole, seatings[whole], totals[whole])
            if self.bracket:
                self._totals += self._by_lineup(indexes[whole], totals[whole]).sum(axis=0)
        for at in with_forfeits:
            if at < length and counts[at]:
                self.scores.add_forfeits(records[at])
        self.logged, self.games = self.logged + length, self.games + len(kept)
        taken.highest += totals[:length].max(axis=1).tolist()
        taken.counts += counts[:length].tolist()

    def _by_lineup(self, indexes: Numbers, by_seat: Numbers) -> Numbers:
        by_place = np.empty_like(by_seat)
        np.put_along_axis(by_place, self.schedule.matches.places(indexes), by_seat, axis=1)
        return by_place

    def _add_deals(self, rows: Numbers, indexes: Numbers, ranks: Numbers) -> int:
        """Sum games' points by deal. Return how many were used before any SPRT was decided."""
        size, ranks = self.schedule.matches.games_a_deal, self._by_lineup(indexes, ranks)
        # A bot gets a point for each bot that it finished above, and a half for each level one.
        margins = sum(np.sign(ranks - ranks[:, [other]]) for other in range(ranks.shape[1]))
        points: NDArray[np.float64] = (margins + ranks.shape[1] - 1) / 2
        starts = np.flatnonzero((indexes % size == 0) | (np.diff(rows, prepend=-1) != 0))
        lasts = np.append(starts[1:], len(rows)) - 1
        deals, rows = np.add.reduceat(points, starts), rows[starts]
        is_resumed, is_whole = indexes[starts] % size > 0, (indexes[lasts] + 1) % size == 0
        deals[is_resumed] += self._open_deals[rows[is_resumed]]
        self._open_deals[rows[~is_whole]] = deals[~is_whole]
        deals, rows, used = deals[is_whole], rows[is_whole], len(indexes)
        for at, share in enumerate((deals[:, 0] / size).tolist() if self.sprt else ()):
            assert self.sprt
            self.sprt.add(share)
            if self.sprt.is_decided:
                deals, rows, used = deals[: at + 1], rows[: at + 1], int(lasts[is_whole][at]) + 1
                break
        self._stats.add(rows, deals)
        return used

    def _knock_out(self, bracket: Bracket) -> None:
        bracket.end_match(self._stats.sums[0].tolist(), self._totals.tolist())
        if match := bracket.next_match():
            self._finished.add(self._stats)
            self._start(match)
