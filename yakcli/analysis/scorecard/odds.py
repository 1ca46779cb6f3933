"""The odds of a trick are the chance to achieve it this turn, with every throw spent on it."""

from yakcli.analysis.progress import Progress
from yakcli.analysis.ranking import best_of, ranked
from yakcli.analysis.results import TrickChance, TrickOdds
from yakcli.analysis.scorecard.lattice import lattice_of
from yakcli.analysis.scorecard.size import (
    require_solvable_turn,
)
from yakcli.core.moves import Roll
from yakcli.games.scorecard.position import ScorecardPosition
from yakcli.games.scorecard.ruleset import ScorecardRuleset


def odds(ruleset: ScorecardRuleset, position: ScorecardPosition, progress: Progress) -> TrickOdds:
    scoring, rolls = position.scoring, position.rolls()
    require_solvable_turn(scoring)
    chase = Chase(position)
    achieved = {score.trick: score for score in position.scores() if score.points}
    chances = []
    for trick in scoring.crossable(position.card.state.open):
        name = scoring.names[trick]
        if name in achieved:
            chances.append(TrickChance(name, 1.0, achieved[name].text))
        elif not rolls:
            chances.append(TrickChance(name, 0.0, None))
        else:
            best = best_of(ranked(rolls, list(chase.chances(name).values())))
            chances.append(TrickChance(name, best.worth, best.move.text))
    return TrickOdds(chances)


class Chase:
    """What the throws left in a position can achieve, if all are spent on one trick."""

    def __init__(self, position: ScorecardPosition) -> None:
        self._position, scoring = position, position.scoring
        self._lattice = lattice_of(scoring.rules.dice, scoring.rules.sides)
        self._points = {
            dice: dict(scoring.options(dice, position.card.state.open, False))
            for dice in self._lattice.outcomes
        }

    def chances(self, trick: str, above: int = 0) -> dict[Roll, float]:
        """Return, for each legal roll, the chance of more than `above` points in a trick."""
        position, index = self._position, self._position.scoring.index[trick]
        hits = [float(points.get(index, 0) > above) for points in self._points.values()]
        by_keep = self._lattice.keep_values(hits, position.rolls_left)[-1]
        return {roll: by_keep[self._lattice.index[roll.hold or ()]] for roll in position.rolls()}

    def safe_tricks(self, roll: Roll) -> list[str]:
        """List the open tricks that score after a roll, however the thrown dice fall."""
        outcomes = self._lattice.thrown_from({roll.hold or (): 1.0})
        return [
            name
            for index, name in enumerate(self._position.scoring.names)
            if all(self._points[dice].get(index) for dice in outcomes)
        ]
