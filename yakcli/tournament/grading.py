"""Each bot's losses against best play, and its luck, from a tournament's log."""

from collections.abc import Sequence
from functools import partial

from yakcli.analysis.grading import SeatPlay
from yakcli.analysis.losses import MAX_LUCK_GAMES, BotLosses, LossTotals
from yakcli.analysis.progress import Progress
from yakcli.analysis.review import Decision
from yakcli.core.family import Ruleset
from yakcli.tournament.folder import Folder
from yakcli.tournament.records import GameRecord, choices_of, replay
from yakcli.tournament.standings import TournamentReport, game_command

_PLAYS_AT_ONCE = 1000


class _Sample:
    """One bot's games: the first `size` for its losses, and many more for its luck."""

    def __init__(self, name: str, ruleset: Ruleset, size: int, progress: Progress) -> None:
        self.totals, self._ruleset = LossTotals(name, ruleset, progress), ruleset
        self._missing = size
        # Where luck needs a replay in the engine, it is taken from as few games.
        self._missing_luck = size if self.totals.expected is None else MAX_LUCK_GAMES
        self._pending: list[SeatPlay] = []
        self._are_pending_graded = True

    @property
    def is_full(self) -> bool:
        return not self._missing and self._missing_luck <= 0

    def offer(self, record: GameRecord, seat: int) -> None:
        is_finished = record.players[seat] in _finishers(record)
        is_graded = is_finished and self._missing > 0
        if not is_graded and self._missing_luck <= 0:
            return
        # The games must reach the totals in the log's order, which the test of luck relies on.
        if is_graded != self._are_pending_graded or len(self._pending) >= _PLAYS_AT_ONCE:
            self.flush()
        self._are_pending_graded, self._missing = is_graded, self._missing - is_graded
        self._missing_luck -= 1
        total, choices = record.totals[seat] if is_finished else None, choices_of(record)[seat]
        again = partial(replay, self._ruleset, record)
        self._pending.append(SeatPlay(record.game, record.seed, seat, choices, total, again))

    def flush(self) -> None:
        (self.totals.add if self._are_pending_graded else self.totals.add_luck)(self._pending)
        self._pending = []


def grade_bots(
    folder: Folder, report: TournamentReport, sample: int, progress: Progress
) -> tuple[BotLosses, ...]:
    """Grade each bot's first `sample` games against best play, in the order of the standings."""
    settings = folder.settings()
    if not settings.ruleset.has_decisions:
        return ()
    samples = {
        bot.name: _Sample(bot.name, settings.ruleset, sample, progress) for bot in report.standings
    }
    unfilled = dict(samples)
    for record in folder.counted_games(lambda _, done, total: progress("Grading", done, total)):
        for seat, name in enumerate(record.players):
            if name in unfilled:
                samples[name].offer(record, seat)
                if samples[name].is_full:
                    del unfilled[name]
        if not unfilled:
            break

    def replay_command(game: int, decision: Decision, position: Sequence[str]) -> str:
        return f"{game_command(folder.name, game)} --at {decision.number}"

    for each in samples.values():
        each.flush()
    return tuple(
        each.totals.result(replay_command) for each in samples.values() if each.totals.games
    )


def _finishers(record: GameRecord) -> list[str]:
    """Return the bots that played a game to its end. A game ends early if only one bot is left."""
    forfeiters = [forfeit.player for forfeit in record.forfeits]
    remaining = [name for name in record.players if name not in forfeiters]
    return remaining if len(remaining) > 1 else []
