"""A knockout's bracket gives one match at a time, and each sends one bot on."""

from collections.abc import Sequence

from msgspec import Struct

from yakcli.core import rng
from yakcli.tournament.matches import Matches, knockout_lineups
from yakcli.tournament.settings import TournamentSettings


class Knockout(Struct):
    stage: int
    players: list[str]
    points: list[float]
    totals: list[int]
    winner: str
    decided_by: str


class Bracket:
    def __init__(self, settings: TournamentSettings) -> None:
        self._settings, self._field = settings, list(range(len(settings.bots)))
        self._stage, self._lineups = 1, knockout_lineups(self._field, settings.seats)
        self.results: list[Knockout] = []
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
        winner, players = leaders[toss % len(leaders)], [names[bot] for bot in lineup]
        self.results.append(
            Knockout(self._stage, players, [*points], [*totals], names[winner], decided_by)
        )
        self._field = [bot for bot in self._field if bot == winner or bot not in lineup]
        self.stages[winner] += 1
        if not self._lineups and len(self._field) > 1:
            self._stage += 1
            self._lineups = knockout_lineups(self._field, self._settings.seats)
            for bot in self._field:
                self.stages[bot] = self._stage
