"""Matches say who meets whom, in which seats, with which dice. The settings fix it all."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, combinations
from math import comb

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from yakcli.analysis.rng_arrays import Words, seeds_at
from yakcli.tournament.settings import TournamentSettings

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
