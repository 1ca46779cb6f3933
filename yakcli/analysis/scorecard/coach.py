"""The coach of scorecard games. NumPy is imported only to build a table or to play a batch."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cached_property, lru_cache
from threading import Lock
from typing import TYPE_CHECKING, cast

import msgspec

from yakcli.analysis.cache import cached
from yakcli.analysis.coach import (
    Batch,
    Coach,
    LuckBreakdown,
    Odds,
    Player,
    PositionSpec,
    Progress,
    RankedMove,
    Solution,
    advise,
    silent,
)
from yakcli.analysis.scorecard.state_index import StateIndex
from yakcli.analysis.scorecard.turn import TurnValues, chase
from yakcli.core.protocol import Position
from yakcli.engine.game import Game
from yakcli.games.scorecard.position import ScorecardPosition
from yakcli.games.scorecard.ruleset import ScorecardRuleset
from yakcli.games.scorecard.scoring import CardState

if TYPE_CHECKING:
    from yakcli.analysis.rng_arrays import Array
    from yakcli.analysis.scorecard.policy import Policy
    from yakcli.analysis.scorecard.simulator import Simulator
    from yakcli.analysis.scorecard.solver import Sweep
    from yakcli.analysis.scorecard.transitions import Model


class ScorecardCoach:
    measure = "the expected points still to come on this card"

    def __init__(self, game: ScorecardRuleset) -> None:
        self._game, self._scoring = game, game.scoring
        self._layout = StateIndex(game.scoring)
        self._table: memoryview[float] | None = None
        self._turn = lru_cache(maxsize=256)(self._solve_turn)
        self._policies: dict[str, Policy] = {}
        self._policy_lock = Lock()  # A Dask worker plays chunks in several threads.

    def prepare(self, progress: Progress, greedy: bool = False) -> None:
        if greedy:
            self._layout.check_size(one_turn=True)
        else:
            self._future(progress)

    def _future(self, progress: Progress = silent) -> memoryview[float]:
        def build() -> bytes:
            from yakcli.analysis.scorecard.solver import solve

            return solve(self._model, progress).tobytes()

        if self._table is None:
            self._layout.check_size(one_turn=False)
            self._table = cached("best-play", self._layout.subject, build).cast("d")
        return self._table

    def _to_come(self, state: CardState) -> float:
        return self._future()[self._layout.slot(state)]

    def _solve_turn(self, state: CardState, greedy: bool) -> TurnValues:
        self.prepare(silent, greedy)
        return TurnValues(self._scoring, state, (lambda _: 0.0) if greedy else self._to_come)

    def rank(self, position: Position, greedy: bool = False) -> list[RankedMove]:
        position = cast(ScorecardPosition, position)
        turn, moves = self._turn(position.card.state, greedy), position.legal_moves()
        return advise(moves, [turn.worth(position, move) for move in moves])

    def suppose(self, typed: PositionSpec, warn: Callable[[str], None]) -> Position:
        from yakcli.analysis.scorecard.position_spec import suppose

        self._layout.check_size(one_turn=True)
        return suppose(self._game, typed, warn)

    def odds(self, position: Position, progress: Progress) -> Odds:
        self._layout.check_size(one_turn=True)
        note = "the chance to achieve each open trick this turn, if it is chased."
        return Odds(note, tricks=chase(cast(ScorecardPosition, position)))

    def solve(self, progress: Progress, distribution: bool) -> Solution:
        from yakcli.analysis.distribution import Distribution
        from yakcli.analysis.scorecard import distribution as exact

        self.prepare(progress)
        solution = Solution("one card", self._to_come(self._scoring.fresh))
        if distribution or self._layout.has_quick_distribution:

            def build() -> bytes:
                return msgspec.json.encode(exact.distribution(self._sweep(False), progress))

            stored = cached("distribution", self._layout.subject, build)
            found = msgspec.json.decode(stored, type=exact.Exact)
            solution.spread = Distribution(found.scores)
            solution.bonus_chance = found.bonus_chance if self._scoring.fresh.need else None
            solution.tricks = dict(zip(self._scoring.names, found.tricks, strict=True))
        return solution

    def accounts(self, game: Game) -> list[LuckBreakdown]:
        """Luck is what each throw and cross gave, less what it could be expected to give."""
        fresh, rounds = self._to_come(self._scoring.fresh), self._scoring.rules.rounds
        accounts = [LuckBreakdown(fresh * rounds, 0.0, 0.0) for _ in game.names]
        for step in game.steps():
            position = cast(ScorecardPosition, step.before.position)
            turn = self._turn(position.card.state, False)
            if step.chance.cross is not None:
                given = turn.filling(self._scoring.index[step.chance.cross], 0)
            elif step.chance.dice is not None:
                given = self._best_worth(position.after(step.move, step.chance))
            else:
                continue
            accounts[step.seat].luck += given - turn.worth(position, step.move)
        now = cast(ScorecardPosition, game.position)
        for seat, (account, card) in enumerate(zip(accounts, now.cards, strict=True)):
            this_card = self._best_worth(now) if seat == now.seat else self._to_come(card.state)
            account.to_come = this_card + fresh * (rounds - now.round)
        return accounts

    def _best_worth(self, position: Position) -> float:
        return max(advice.to_come for advice in self.rank(position))

    @cached_property
    def _model(self) -> Model:
        from yakcli.analysis.scorecard.transitions import Model

        return Model(self._layout)

    def _sweep(self, greedy: bool) -> Sweep:
        import numpy as np

        from yakcli.analysis.scorecard.solver import Sweep

        return Sweep(self._model, None if greedy else np.asarray(self._future()))

    @cached_property
    def _simulator(self) -> Simulator:
        from yakcli.analysis.scorecard.simulator import Simulator

        return Simulator(self._model)

    @property
    def can_batch(self) -> bool:
        return self._layout.is_solvable

    def batch(
        self,
        seats: Sequence[Player | None],
        seeds: Array,
        record: bool,
        progress: Progress = silent,
    ) -> Batch:
        from yakcli.analysis.scorecard.policy import Policy

        batch = Batch({}, {}, len(seeds) * self._layout.tricks * self._scoring.rules.rounds)
        for seat, player in enumerate(seats):
            if player is None:
                continue
            with self._policy_lock:
                if player.bot != "random" and player.bot not in self._policies:
                    self._policies[player.bot] = Policy(self._sweep(player.bot == "greedy"))
                batch.totals[seat], batch.choices[seat] = self._simulator.play(
                    self._policies.get(player.bot), player.entrant, seat, seeds, record, progress
                )
        return batch


def coach(game: ScorecardRuleset) -> Coach:
    return ScorecardCoach(game)
