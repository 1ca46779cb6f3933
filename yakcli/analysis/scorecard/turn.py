"""One turn is solved here in plain Python, so that a hint from a cached table starts quickly."""

from collections.abc import Callable
from functools import cache

from yakcli.analysis.ranking import RankedMove, ranked
from yakcli.analysis.scorecard.lattice import lattice_of
from yakcli.core.dice import Dice
from yakcli.core.moves import Move, Roll
from yakcli.games.scorecard.moves import Score
from yakcli.games.scorecard.position import ScorecardPosition
from yakcli.games.scorecard.scoring import CardState, Scoring


class TurnValues:
    """These are the worths of a turn's moves from one state, given those of the states after."""

    def __init__(
        self, scoring: Scoring, state: CardState, future: Callable[[CardState], float]
    ) -> None:
        self._scoring, self._state, self._future = scoring, state, future
        self._lattice = lattice_of(scoring.rules.dice, scoring.rules.sides)
        self.of_filling = cache(self._of_filling)
        crosses = [self.of_filling(trick, 0) for trick in scoring.crossable(state.open)]
        self._of_passing = sum(crosses) / len(crosses)
        endings = [
            [self._of_ending_on(dice, on_first_throw) for dice in self._lattice.outcomes]
            for on_first_throw in reversed(scoring.throw_kinds)
        ]
        self._keeps = self._lattice.keep_values(endings[0], scoring.rules.throws, *endings[1:])

    def _of_filling(self, trick: int, points: int) -> float:
        state, paid = self._scoring.fill(self._state, trick, points)
        return points + paid + self._future(state)

    def _of_ending_on(self, dice: Dice, on_first_throw: bool) -> float:
        options = self._scoring.options(dice, self._state.open, on_first_throw)
        if not options:
            return self._of_passing
        best = max([self.of_filling(trick, points) for trick, points in options])
        return best + self._scoring.extra_bonus(dice, self._state)

    def of_move(self, position: ScorecardPosition, move: Move) -> float:
        if isinstance(move, Roll):
            return self._keeps[position.rolls_left - 1][self._lattice.index[move.hold or ()]]
        if isinstance(move, Score):
            extra = self._scoring.extra_bonus(position.dice, self._state)
            return self.of_filling(self._scoring.index[move.trick], move.points) + extra
        return self._of_passing

    def rank(self, position: ScorecardPosition) -> list[RankedMove]:
        moves = position.legal_moves()
        return ranked(moves, [self.of_move(position, move) for move in moves])
