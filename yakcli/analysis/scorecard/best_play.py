"""The table of best play gives the points still to come from each state of a card."""

from __future__ import annotations

from functools import cached_property, lru_cache
from typing import TYPE_CHECKING

from yakcli.analysis.cache import cached
from yakcli.analysis.progress import Progress, silent
from yakcli.analysis.scorecard.state_index import StateIndex
from yakcli.games.scorecard.ruleset import ScorecardRuleset
from yakcli.games.scorecard.scoring import CardState, Scoring

if TYPE_CHECKING:
    from yakcli.analysis.scorecard.transitions import Model


class BestPlay:
    def __init__(self, scoring: Scoring) -> None:
        self.scoring, self.index = scoring, StateIndex(scoring)
        self._table: memoryview[float] | None = None

    @cached_property
    def transitions(self) -> Model:
        from yakcli.analysis.scorecard.transitions import Model

        return Model(self.index)

    def table(self, progress: Progress = silent) -> memoryview[float]:
        """Return the table by slot, from the cache, or else solve the card."""

        def build() -> bytes:
            from yakcli.analysis.scorecard.solver import solve

            return solve(self.transitions, progress).tobytes()

        if self._table is None:
            self.index.check_size(one_turn=False)
            self._table = cached("best-play", self.index.subject, build).cast("d")
        return self._table

    def to_come(self, state: CardState) -> float:
        return self.table()[self.index.slot(state)]


@lru_cache(maxsize=4)
def best_play_of(ruleset: ScorecardRuleset) -> BestPlay:
    return BestPlay(ruleset.scoring)
