"""Who meets whom, with which dice, and in which order. Logs depend on all three."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, combinations, pairwise
from math import comb

import numpy as np
from msgspec import Struct
from msgspec.structs import replace
from numpy.typing import NDArray

from yakcli.analysis.rng_arrays import Words, seeds_at
from yakcli.core import rng
from yakcli.core.result import Result
from yakcli.tournament.settings import Phase, TournamentSettings

# Matches say who meets whom, in which seats, with which dice. The settings fix it all.

Lineup = tuple[int, ...]  # Entrants, by their place among the tournament's bots.
Numbers = NDArray[np.int64]


class Fixtures(Struct, frozen=True):
    """Fixtures are some games to play. Each array has a row for each game."""

    matches: Numbers  # Numbered from 1.
    deals: Numbers  # Numbered from 1 in each match.
    seeds: Words
    seatings: Numbers  # Shape (games, seats): the entrants in seat order.


class Matches:
    """These matches have the same number of seats, and numbers that follow each other.

    A match goes by its row, and one of its games by an index that counts from 0.
    """

    def __init__(
        self, settings: TournamentSettings, lineups: Iterable[Lineup], seats: int, first: int = 1
    ) -> None:
        self.lineups = np.fromiter(chain.from_iterable(lineups), np.int64).reshape(-1, seats)
        self.seats, self.first_number, self._seed = seats, first, settings.seed
        self.games_a_deal = 1 if settings.fresh_dice else seats

    def places(self, indexes: Numbers) -> Numbers:
        """Return by game and seat the place in its lineup of whoever sits there.

        Seats go round by one each game. Lineups of three or more also change direction, so that
        no bot always has the same one on its left.
        """
        laps, shifts = np.divmod(np.arange(2 * self.seats)[:, None], self.seats)
        places = (np.arange(self.seats) + shifts) % self.seats
        cycle = np.where((laps == 1) & (self.seats > 2), self.seats - 1 - places, places)
        return np.asarray(cycle[indexes % len(cycle)])

    def fixtures(self, rows: Numbers, indexes: Numbers) -> Fixtures:
        numbers, deals = rows + self.first_number, indexes // self.games_a_deal
        # A deal's place in the tournament's series of seeds has its match above 32 bits.
        seeds = seeds_at(self._seed, (numbers << 32 | deals).astype(np.uint64))
        return Fixtures(
            numbers, deals + 1, seeds, self.lineups[rows[:, None], self.places(indexes)]
        )


def in_whole_deals(settings: TournamentSettings, games: int, seats: int) -> int:
    return games if settings.fresh_dice else -(-games // seats) * seats


def league_matches(settings: TournamentSettings) -> Matches:
    """Number the matches of the first bots, and then those that each later entry brought."""

    def lineups() -> Iterator[Lineup]:
        known = 0
        for phase in settings.phases:
            if (count := 1 + max(map(settings.names.index, phase.field))) > known:
                yield from (each for each in _all_lineups(settings, count) if each[-1] >= known)
                known = count

    return Matches(settings, lineups(), settings.seats)


def _all_lineups(settings: TournamentSettings, bots: int) -> Iterator[Lineup]:
    if settings.pairing == "gauntlet":
        return ((0, *others) for others in combinations(range(1, bots), settings.seats - 1))
    return combinations(range(bots), settings.seats)


def knockout_lineups(field: Sequence[int], seats: int) -> list[Lineup]:
    """Return a stage's lineups. Byes for the first entrants leave a power of `seats` after it."""
    survivors = 1
    while survivors * seats < len(field):
        survivors *= seats
    count = -(-(len(field) - survivors) // (seats - 1))
    lineups: list[list[int]] = [[] for _ in range(count)]
    for rank, entrant in enumerate(field[survivors - count :]):
        lap, at = divmod(rank, count)
        lineups[-1 - at if lap % 2 else at].append(entrant)  # So that the first meets the last.
    return list(map(tuple, lineups))


def games_planned(settings: TournamentSettings) -> int:
    """Count the games that the standings will have."""
    bots, seats, games = len(settings.field), settings.seats, 0
    if settings.pairing != "knockout":
        count = comb(bots - 1, seats - 1) if settings.pairing == "gauntlet" else comb(bots, seats)
        return count * in_whole_deals(settings, settings.games, seats)
    while bots > 1:
        for lineup in knockout_lineups(range(bots), seats):
            games += in_whole_deals(settings, settings.games, len(lineup))
            bots -= len(lineup) - 1
    return games


# The schedule is the order of the games. The log is checked against it, so it never changes.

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


# A knockout's bracket gives one match at a time, and each sends one bot on.


class KnockoutMatch(Result, frozen=True):
    """The result of one match of a knockout."""

    stage: int
    players: tuple[str, ...]
    points: tuple[float, ...]
    totals: tuple[int, ...]
    winner: str
    decided_by: str


class Bracket:
    def __init__(self, settings: TournamentSettings) -> None:
        self._settings, self._field = settings, list(range(len(settings.bots)))
        self._stage, self._lineups = 1, knockout_lineups(self._field, settings.seats)
        self.results: list[KnockoutMatch] = []
        self.stages = [1] * len(self._field)  # By entrant, the last one that it reached.

    def next_match(self) -> Matches | None:
        if not self._lineups:
            return None
        lineup = self._lineups[0]
        return Matches(self._settings, [lineup], len(lineup), len(self.results) + 1)

    def end_match(self, points: Sequence[float], totals: Sequence[int]) -> None:
        """Take each bot's figures in the order of the lineup."""
        lineup, names = self._lineups.pop(0), self._settings.names
        figures = list(zip(points, totals, strict=True))
        leaders = [bot for bot, own in zip(lineup, figures, strict=True) if own == max(figures)]
        is_tied = points.count(max(points)) > 1
        decided_by = "a seeded toss" if leaders[1:] else "total points" if is_tied else "games"
        toss = rng.word(self._settings.seed, rng.TOSS, len(self.results) + 1)
        winner = leaders[toss % len(leaders)]
        result = KnockoutMatch(
            stage=self._stage,
            players=tuple(names[bot] for bot in lineup),
            points=tuple(points),
            totals=tuple(totals),
            winner=names[winner],
            decided_by=decided_by,
        )
        self.results.append(result)
        self._field = [bot for bot in self._field if bot == winner or bot not in lineup]
        self.stages[winner] += 1
        if not self._lineups and len(self._field) > 1:
            self._stage += 1
            self._lineups = knockout_lineups(self._field, self._settings.seats)
            for bot in self._field:
                self.stages[bot] = self._stage
