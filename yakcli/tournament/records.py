"""A record is one line of the results log. It must be the game that the schedule has there."""

from collections.abc import Callable, Sequence
from itertools import chain

import msgspec
import numpy as np
from msgspec import Raw, Struct

from yakcli.bots.referee import Forfeit
from yakcli.core import limits
from yakcli.core.errors import BadFile
from yakcli.tournament.matches import Fixtures, Numbers
from yakcli.tournament.settings import TournamentSettings


class GameRecord(Struct, gc=False):
    """Lists are in seat order, and numbers count from 1."""

    game: int
    match: int
    deal: int
    seed: int
    players: tuple[str, ...]
    totals: tuple[int, ...]
    winners: tuple[str, ...]
    forfeits: tuple[Forfeit, ...]
    choices: Raw  # For each seat, the index in `moves` of each of its decisions.


DECODER = msgspec.json.Decoder(GameRecord)


class OtherRun(BadFile):
    """A record is sound in itself, but this tournament would not have made it."""


def finishing_ranks(
    players: Sequence[str], totals: Sequence[int], forfeits: Sequence[Forfeit]
) -> Sequence[int]:
    """Return each seat's rank, where higher is better. A forfeit is below any total."""
    if not forfeits:
        return totals
    out = {forfeit.player for forfeit in forfeits}
    return [-1 if name in out else total for name, total in zip(players, totals, strict=True)]


def totals_of(records: Sequence[GameRecord], seats: int) -> Numbers:
    totals = chain.from_iterable([record.totals for record in records])
    return np.fromiter(totals, np.int64, len(records) * seats).reshape(-1, seats)


def first_fault(
    records: Sequence[GameRecord], due: Fixtures, first_game: int, settings: TournamentSettings
) -> tuple[int, BadFile] | None:
    """Find the first record that is not the game that is due, and say what is wrong with it."""
    players = list(zip(*np.array(settings.names, object)[due.seatings.T].tolist(), strict=True))
    totals, count, seats = [r.totals for r in records], len(records), due.seatings.shape[1]
    every_total = list(chain.from_iterable(totals)) or [0]
    are_in_range = min(every_total) >= 0 and max(every_total) <= limits.TOTAL

    def wrong_deal(at: int) -> BadFile:
        return OtherRun(f"it should be of match {due.matches[at]}, deal {due.deals[at]}")

    # Whole lists are compared, which is several times as fast as a look at each record.
    checks: list[tuple[Sequence[object], Sequence[object], Callable[[int], BadFile]]] = [
        (
            [r.game for r in records],
            [*range(first_game, first_game + count)],
            lambda at: BadFile(f"it should be game {first_game + at}"),
        ),
        (
            [r.players for r in records],
            players,
            lambda at: OtherRun(f"it should be a game of {', '.join(players[at])}"),
        ),
        ([r.match for r in records], due.matches.tolist(), wrong_deal),
        ([r.deal for r in records], due.deals.tolist(), wrong_deal),
        (
            [r.seed for r in records],
            due.seeds.tolist(),
            lambda _: OtherRun(f"its dice do not come from the seed {settings.seed}"),
        ),
        (
            [*map(len, totals)],
            [seats] * count,
            lambda _: BadFile("it should have a total for each player"),
        ),
    ]
    faults = []
    for found, wanted, fault in checks:
        if found != wanted:
            at = next(at for at in range(count) if found[at] != wanted[at])
            faults.append((at, fault(at)))
    for at, record in enumerate(() if are_in_range else records):
        if not all(0 <= total <= limits.TOTAL for total in record.totals):
            faults.append((at, BadFile("it has a total that no game can reach")))
    for at in forfeited(records):
        if any(forfeit.player not in records[at].players for forfeit in records[at].forfeits):
            faults.append((at, BadFile("it has a forfeit by a bot that did not play")))
    return min(faults, key=lambda fault: fault[0], default=None)


def forfeited(records: Sequence[GameRecord]) -> list[int]:
    """Return the places of the records that have a forfeit."""
    forfeits = [record.forfeits for record in records]
    return [at for at, each in enumerate(forfeits) if each] if any(forfeits) else []
