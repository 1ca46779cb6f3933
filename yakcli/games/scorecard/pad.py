"""A pad takes a turn's points without its dice. This module says which points a box can take."""

from yakcli.games.scorecard import cross, trick_sets
from yakcli.games.scorecard.roll_search import Rolls, can_miss, possible_totals
from yakcli.games.scorecard.scoring import Scoring
from yakcli.games.scorecard.trick_sets import TrickSet


def _ordinary_rolls(scoring: Scoring) -> Rolls:
    """Return all rolls but those that the joker rules know."""
    dice = scoring.rules.dice
    return Rolls(dice, scoring.rules.sides, dice - 1 if scoring.joker.is_in_play else dice)


def _joker_faces(scoring: Scoring) -> range:
    return range(1, scoring.rules.sides + 1) if scoring.joker.is_in_play else range(0)


def ordinary_points(scoring: Scoring, open_: TrickSet, trick: int) -> set[int]:
    """Return what rolls put in a box, apart from those that the joker rules know.

    A miss is a cross. Where crosses fall at random, the table is trusted to have drawn this one.
    """
    if not trick_sets.has(scoring.usable(0, open_)[0], trick):
        return set()
    box, rolls = scoring.tricks[trick], _ordinary_rolls(scoring)
    worth = box.worth_in(1)
    points = {
        (worth if isinstance(worth, int) else total) + box.plus + box.first_throw * is_first
        for total in possible_totals(box.patterns, rolls, worth == "matching")
        for is_first in scoring.throw_kinds
    }
    return points | {0} if can_miss(box.patterns, rolls) else points


def alike_points(scoring: Scoring, open_: TrickSet, trick: int) -> set[int]:
    """Return what dice that are all alike put in a box, where the joker rules know such dice."""
    return {
        points
        for face in _joker_faces(scoring)
        for kind in scoring.throw_kinds
        for box, points in scoring.options((face,) * scoring.rules.dice, open_, kind)
        if box == trick
    }


def possible_points(scoring: Scoring, open_: TrickSet, trick: int) -> set[int]:
    return ordinary_points(scoring, open_, trick) | alike_points(scoring, open_, trick)


def can_pass(scoring: Scoring, open_: TrickSet) -> bool:
    """Tell whether some roll achieves no open trick, and so takes the random cross."""
    if cross.is_chosen(scoring.rules):
        return False
    tricks = [scoring.tricks[at] for at in scoring.crossable(open_)]
    patterns = tuple(pattern for trick in tricks for pattern in trick.patterns)
    return can_miss(patterns, _ordinary_rolls(scoring)) or any(
        not scoring.options((face,) * scoring.rules.dice, open_, False)
        for face in _joker_faces(scoring)
    )
