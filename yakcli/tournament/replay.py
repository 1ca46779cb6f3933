"""A replay plays a logged game again, which is the only way to tell what rules it had."""

from collections.abc import Sequence

import msgspec

from yakcli.bots.referee import referee, scripted
from yakcli.core.errors import BadFile, YakError
from yakcli.core.family import Ruleset, Seat
from yakcli.engine.game import Game, new_game
from yakcli.tournament.records import GameRecord, OtherRun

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
