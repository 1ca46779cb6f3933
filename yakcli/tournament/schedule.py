"""The schedule is the order of the games. The log is checked against it, so it never changes."""

from collections.abc import Iterator, Sequence
from itertools import chain, pairwise

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from yakcli.tournament.matches import Matches, Numbers, in_whole_deals, league_matches
from yakcli.tournament.settings import Phase, TournamentSettings

_FEWEST_DEALS, _MOST_DEALS = 10, 200  # Of a chunk. Early ones are small, so results come soon.


class Turn(Struct, frozen=True):
    """In its turn, the match in a `row` plays its games from the index `start` up to `stop`."""

    row: int
    start: int
    stop: int
    games_before: int  # In the log.


def chunk_end(deal: int) -> int:
    """Return where the chunk of a deal ends: at 10, 20, 40 and so on, and then every 200."""
    end = _FEWEST_DEALS
    while end <= deal and end < _MOST_DEALS:
        end *= 2
    return end if deal < end else deal + _MOST_DEALS - (deal - end) % _MOST_DEALS


def _pass_ends(deals: int) -> Iterator[int]:
    """Yield the deals that all matches have had after each pass. A short rest joins the last."""
    end = 0
    while (end := chunk_end(end)) <= deals - _FEWEST_DEALS // 2:
        yield end
    yield deals


def _fair_order(lineups: Numbers, bots: int) -> Numbers:
    """Order all the lineups of bots 0 to n - 1 so that each bot comes round about as often.

    Adding one to each bot's number turns a lineup into another. Those that turn into each other
    come together, and seat every bot equally often.
    """
    seats = lineups.shape[1]
    shapes = np.stack(
        [
            (np.uint64(1) << ((lineups - lineups[:, [seat]]) % bots).astype(np.uint64)).sum(axis=1)
            for seat in range(seats)
        ]
    )
    shifts = lineups[np.arange(len(lineups)), shapes.argmin(axis=0)]
    return np.lexsort((shifts, shifts % seats, shapes.min(axis=0)))


def _rows_in_order(settings: TournamentSettings, matches: Matches, phase: Phase) -> Numbers:
    is_in = np.isin(settings.names, phase.field)
    rows = np.flatnonzero(is_in[matches.lineups].all(axis=1))
    if phase.by_match:
        return rows
    hosts = int(settings.pairing == "gauntlet")  # The first bot of a gauntlet is in every lineup.
    ranks = is_in.cumsum()[matches.lineups[rows, hosts:]] - 1 - hosts
    return rows[_fair_order(ranks, len(phase.field) - hosts)]


def in_oldest_order(settings: TournamentSettings) -> TournamentSettings:
    """Mark a new tournament as played by match, if it is. Version 1.0 can then open it."""
    (phase,) = settings.phases
    if settings.pairing != "knockout":
        matches = league_matches(settings)
        rows = _rows_in_order(settings, matches, phase)
        deals = in_whole_deals(settings, phase.games, matches.seats) // matches.games_a_deal
        if len(rows) > 1 and (next(_pass_ends(deals)) < deals or (np.diff(rows) < 0).any()):
            return settings
    return replace(settings, phases=(replace(phase, by_match=True),))


class Schedule:
    """A schedule goes through the games of some matches, phase by phase."""

    def __init__(self, settings: TournamentSettings, matches: Matches, games: int = 0) -> None:
        self.matches, self.games = matches, games  # The games are those in the log so far.
        self._settings, self._later = settings, list(settings.phases)
        self._played = np.zeros(len(matches.lineups), np.int64)  # By row, before this phase.
        self._start_phase()
        self._go_on()

    def _start_phase(self) -> None:
        self._phase, self._games_before = self._later.pop(0), self.games
        is_replaced = np.isin(self._settings.names, self._phase.replaced)
        self._played[is_replaced[self.matches.lineups].any(axis=1)] = 0
        self._turns = self._all_turns()
        self._turn = next(self._turns, None)

    def _go_on(self) -> None:
        while self._later and (self._turn is None or self._later[0].after <= self.games):
            played = self._played.copy()
            for turn in self._all_turns():
                if turn.games_before >= self.games:
                    break
                played[turn.row] = min(turn.stop, turn.start + self.games - turn.games_before)
            self._played = played
            self._start_phase()

    def _all_turns(self) -> Iterator[Turn]:
        """Yield the turns of this phase. In each pass, every match that is behind has one."""
        matches, phase, before = self.matches, self._phase, self._games_before
        rows = _rows_in_order(self._settings, matches, phase)
        played, size = self._played[rows], matches.games_a_deal
        deals = in_whole_deals(self._settings, phase.games, matches.seats) // size
        for first, last in pairwise(chain([0], [deals] if phase.by_match else _pass_ends(deals))):
            is_behind, stop = played < last * size, last * size
            for row, done in zip(
                map(int, rows[is_behind]), map(int, played[is_behind]), strict=True
            ):
                yield Turn(row, start := max(done, first * size), stop, before)
                before += stop - start

    @property
    def is_over(self) -> bool:
        return self._turn is None

    def rest(self) -> Iterator[Turn]:
        """Return the turns that are not over now, whatever games are taken later."""
        games = self.games
        return (t for t in self._all_turns() if t.games_before + t.stop - t.start > games)

    def take(self, most: int) -> tuple[Numbers, Numbers]:
        """Move on by some games, and return the row and the index of each."""
        end, taken = self.games + most, []
        if self._later:
            end = min(end, self._later[0].after)
        while (turn := self._turn) and self.games < end:
            start = turn.start + self.games - turn.games_before
            taken.append(
                Turn(turn.row, start, min(turn.stop, start + end - self.games), self.games)
            )
            self.games += taken[-1].stop - start
            if taken[-1].stop == turn.stop:
                self._turn = next(self._turns, None)
        self._go_on()
        return games_of(taken)


def games_of(turns: Sequence[Turn]) -> tuple[Numbers, Numbers]:
    """Return the row and the index of each game of some turns."""
    rows, starts, stops = np.array([(t.row, t.start, t.stop) for t in turns], np.int64).T
    counts = stops - starts
    return rows.repeat(counts), np.arange(counts.sum()) + (stops - counts.cumsum()).repeat(counts)
