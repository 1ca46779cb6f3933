"""The schedule says who meets whom, in which seats, with which dice. The settings fix it all."""

from collections.abc import Iterator, Sequence
from itertools import combinations

from msgspec import Struct

from yakcli.arena.settings import TournamentSettings

Lineup = tuple[int, ...]  # Entrants, by their place on the command line.


class Match(Struct, frozen=True):
    """A match is the games of one lineup. A game's index counts from 0 within its match."""

    number: int
    stage: int
    lineup: Lineup
    games_before: int
    games: int
    games_a_deal: int

    def seating(self, index: int) -> Lineup:
        """Return the entrants of a game in seat order.

        Seats go round by one each game. Lineups of three or more also change direction, so that
        no bot always has the same one on its left.
        """
        lap, shift = divmod(index, len(self.lineup))
        ring = self.lineup[::-1] if lap % 2 and len(self.lineup) > 2 else self.lineup
        return ring[shift:] + ring[:shift]

    def deal(self, index: int) -> int:
        """Return the number of a game's deal, from 1."""
        return index // self.games_a_deal + 1

    def seed_number(self, index: int) -> int:
        """Return the deal's place in the tournament's series of seeds: the match above 32 bits."""
        return self.number << 32 | index // self.games_a_deal


def games_at(settings: TournamentSettings, seats: int) -> tuple[int, int]:
    """Return the games of a match with this many seats, in whole deals, and those of a deal."""
    games_a_deal = 1 if settings.fresh_dice else seats
    return -(-settings.games // games_a_deal) * games_a_deal, games_a_deal


def lineups_for(settings: TournamentSettings, field: Sequence[int]) -> Iterator[Lineup]:
    """Return the lineups of a stage. Only a knockout has more than one stage."""
    seats = settings.seats
    if settings.pairing == "round-robin":
        return combinations(field, seats)
    if settings.pairing == "gauntlet":
        return ((field[0], *others) for others in combinations(field[1:], seats - 1))
    # One goes on from each lineup. Byes for the first entrants leave a power of `seats`.
    survivors = 1
    while survivors * seats < len(field):
        survivors *= seats
    count = -(-(len(field) - survivors) // (seats - 1))
    lineups: list[list[int]] = [[] for _ in range(count)]
    for rank, entrant in enumerate(field[survivors - count :]):
        lap, at = divmod(rank, count)
        lineups[-1 - at if lap % 2 else at].append(entrant)  # So that the first meets the last.
    return map(tuple, lineups)


class Stage(Struct, frozen=True):
    """A stage is the matches of one field of entrants, which can be too many to list."""

    number: int
    field: tuple[int, ...]
    matches_before: int
    games_before: int

    def matches(self, settings: TournamentSettings) -> Iterator[Match]:
        before = self.games_before
        for number, lineup in enumerate(lineups_for(settings, self.field), self.matches_before + 1):
            match = Match(number, self.number, lineup, before, *games_at(settings, len(lineup)))
            yield match
            before += match.games


def games_in_all(settings: TournamentSettings) -> int:
    field, games = len(settings.bots), 0
    while field > 1:
        for lineup in lineups_for(settings, range(field)):
            games += games_at(settings, len(lineup))[0]
            field -= len(lineup) - 1
        if settings.pairing != "knockout":
            break
    return games
