"""The record of one game in the results log, and its replay."""

from collections.abc import Callable, Sequence
from itertools import chain

import msgspec
import numpy as np
from msgspec import Raw, Struct

from yakcli.bots.referee import Forfeit, referee, scripted
from yakcli.core import limits
from yakcli.core.errors import BadFile, YakError
from yakcli.core.family import Ruleset, Seat
from yakcli.engine.game import Game, new_game
from yakcli.tournament.schedule import Fixtures, Numbers
from yakcli.tournament.settings import TournamentSettings

# A record is one line of the results log. It must be the game that the schedule has there.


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


# A replay plays a logged game again, which is the only way to tell what rules it had.

# The effort of a spot check, in moves. Each takes as long as counting several whole games.
QUICK, THOROUGH = 3000, 50_000


def replay(ruleset: Ruleset, record: GameRecord) -> Game:
    """Return the game that a record's seed and choices make. It must end as the record says."""
    try:
        choices = msgspec.json.decode(record.choices, type=list[list[int]])
        opening = new_game(ruleset, [Seat(name) for name in record.players], record.seed)
    except (YakError, RecursionError, msgspec.DecodeError) as error:
        raise BadFile(str(error)) from None
    if len(choices) != len(record.players):
        raise BadFile("it should have a list of choices for each player")
    game, made, forfeits = referee(opening, [scripted(each) for each in choices])
    replayed = game.position.totals, made, [each.player for each in forfeits]
    if replayed != (record.totals, choices, [each.player for each in record.forfeits]):
        raise OtherRun("its choices do not lead to its result by this tournament's rules")
    return game


class SpotCheck:
    """A spot check replays a sample of a log. All of it would take 500 times a report's time.

    The first games get `moves` moves. As many again go to later ones: games 2^n, and each that
    sets a highest total, where rare tricks and bonuses show.
    """

    def __init__(self, ruleset: Ruleset, moves: int) -> None:
        self._ruleset = ruleset
        self._moves_for_first = self._moves_for_later = moves
        self._highest = 0

    def first_fault(
        self, records: Sequence[GameRecord], highest: Sequence[int]
    ) -> tuple[int, BadFile] | None:
        """Check the next records, as many as have their highest totals given."""
        if not highest or not (
            self._moves_for_first > 0
            or max(highest) > self._highest
            or (records[0].game - 1).bit_length() < (records[0].game + len(highest)).bit_length()
        ):
            return None
        for at, total in enumerate(highest):
            try:
                self._check(records[at], total)
            except BadFile as error:
                return at, error
        return None

    def _check(self, record: GameRecord, highest: int) -> None:
        if self._moves_for_first > 0:
            self._moves_for_first -= self._replay(record)
        elif self._moves_for_later > 0 and (
            highest > self._highest or record.game.bit_count() == 1
        ):
            self._moves_for_later -= self._replay(record)
        self._highest = max(self._highest, highest)

    def _replay(self, record: GameRecord) -> int:
        """Replay a game, and return its cost: its moves plus one, since a forfeit may have none."""
        return len(replay(self._ruleset, record).steps()) + 1
