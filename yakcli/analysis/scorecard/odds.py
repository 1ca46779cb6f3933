"""The odds of a trick are the chance to achieve it this turn, with every throw spent on it."""

from yakcli.analysis.progress import Progress
from yakcli.analysis.ranking import best_of, ranked
from yakcli.analysis.results import TrickChance, TrickOdds
from yakcli.analysis.scorecard.lattice import lattice_of
from yakcli.analysis.scorecard.size import (
    require_solvable_turn,
)
from yakcli.games.scorecard.position import ScorecardPosition
from yakcli.games.scorecard.ruleset import ScorecardRuleset


def odds(ruleset: ScorecardRuleset, position: ScorecardPosition, progress: Progress) -> TrickOdds:
    scoring, open_, rolls = position.scoring, position.card.state.open, position.rolls()
    require_solvable_turn(scoring)
    lattice = lattice_of(scoring.rules.dice, scoring.rules.sides)
    offers = [dict(scoring.options(dice, open_, False)) for dice in lattice.outcomes]
    achieved = {score.trick: score for score in position.scores() if score.points}
    chances = []
    for trick in scoring.crossable(open_):
        name = scoring.names[trick]
        if name in achieved:
            chances.append(TrickChance(name, 1.0, achieved[name].text))
        elif not rolls:
            chances.append(TrickChance(name, 0.0, None))
        else:
            endings = [float(bool(offer.get(trick))) for offer in offers]
            by_keep = lattice.keep_values(endings, position.rolls_left)[-1]
            worths = [by_keep[lattice.index[roll.hold or ()]] for roll in rolls]
            best = best_of(ranked(rolls, worths))
            chances.append(TrickChance(name, best.worth, best.move.text))
    return TrickOdds(chances)
