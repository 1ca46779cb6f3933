"""The worth of every move in one turn, from the worth of the card states after it."""

from collections.abc import Callable
from functools import cache

from yakcli.analysis.coach import TrickOdds, advise, best_of
from yakcli.analysis.scorecard.lattice import lattice_of
from yakcli.core.dice import Dice
from yakcli.core.moves import Move, Roll
from yakcli.games.scorecard.moves import Score
from yakcli.games.scorecard.position import ScorecardPosition
from yakcli.games.scorecard.scoring import CardState, Scoring


class TurnValues:
    def __init__(
        self, scoring: Scoring, state: CardState, future: Callable[[CardState], float]
    ) -> None:
        self._scoring, self._state, self._future = scoring, state, future
        self._lattice = lattice_of(scoring.rules.dice, scoring.rules.sides)
        self.filling = cache(self._filling)
        crosses = [self.filling(trick, 0) for trick in scoring.crossable(state.open)]
        self.passing = sum(crosses) / len(crosses)
        endings = [self._ending(dice) for dice in self._lattice.outcomes]
        self._keeps = self._lattice.keep_values(endings, scoring.rules.throws)

    def _filling(self, trick: int, points: int) -> float:
        state, paid = self._scoring.fill(self._state, trick, points)
        return points + paid + self._future(state)

    def _ending(self, dice: Dice) -> float:
        options = self._scoring.options(dice, self._state.open)
        if not options:
            return self.passing
        best = max([self.filling(trick, points) for trick, points in options])
        return best + self._scoring.extra_bonus(dice, self._state)

    def worth(self, position: ScorecardPosition, move: Move) -> float:
        if isinstance(move, Roll):
            return self._keeps[position.rolls_left - 1][self._lattice.index[move.hold or ()]]
        if not isinstance(move, Score):
            return self.passing
        extra = self._scoring.extra_bonus(position.dice, self._state)
        return self.filling(self._scoring.index[move.trick], move.points) + extra


def chase(position: ScorecardPosition) -> list[TrickOdds]:
    """For each open trick, the chance to achieve it this turn with all throws spent on it."""
    scoring, open_ = position.scoring, position.card.state.open
    lattice = lattice_of(scoring.rules.dice, scoring.rules.sides)
    offers = [dict(scoring.options(dice, open_)) for dice in lattice.outcomes]
    rolls = position.rolls()
    achieved, odds = {score.trick: score.points for score in position.scores()}, []
    for trick in scoring.crossable(open_):
        name = scoring.names[trick]
        if achieved.get(name):
            odds.append(TrickOdds(name, 1.0, f"score {name}"))
        elif not rolls:
            odds.append(TrickOdds(name, 0.0, None))
        else:
            endings = [float(bool(offer.get(trick))) for offer in offers]
            chances = lattice.keep_values(endings, position.rolls_left)[-1]
            best = best_of(advise(rolls, [chances[lattice.index[m.hold or ()]] for m in rolls]))
            odds.append(TrickOdds(name, best.to_come, best.move.text))
    return odds
