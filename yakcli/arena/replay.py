"""A replay plays a logged game again, which is the only way to tell what rules it had."""

import msgspec

from yakcli.arena.tally import GameRecord, OtherRun
from yakcli.bots.referee import referee, scripted
from yakcli.core.errors import BadFile, YakError
from yakcli.core.protocol import Ruleset, Seat
from yakcli.engine.game import Game, new_game

# The effort of a spot check, in moves. Each takes about twice as long as counting a whole game.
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
    replayed = list(game.position.totals), made, [each.player for each in forfeits]
    if replayed != (record.totals, choices, [each.player for each in record.forfeits]):
        raise OtherRun("its choices do not lead to its result by this tournament's rules")
    return game


class SpotCheck:
    """A spot check replays a sample of a log. All of it would take 100 times a report's time.

    The first games get `moves` moves. As many again go to later ones: games 2^n, and each that
    sets a highest total, where rare tricks and bonuses show.
    """

    def __init__(self, ruleset: Ruleset, moves: int) -> None:
        self._ruleset = ruleset
        self._moves_for_first = self._moves_for_later = moves
        self._highest = 0

    def add(self, record: GameRecord) -> None:
        highest = max(record.totals)
        if self._moves_for_first > 0:
            self._moves_for_first -= self._replay(record)
        elif self._moves_for_later > 0 and (
            highest > self._highest or record.game.bit_count() == 1
        ):
            self._moves_for_later -= self._replay(record)
        if highest > self._highest:
            self._highest = highest

    def _replay(self, record: GameRecord) -> int:
        """Replay a game, and return its cost: its moves plus one, since a forfeit may have none."""
        return len(replay(self._ruleset, record).steps()) + 1
