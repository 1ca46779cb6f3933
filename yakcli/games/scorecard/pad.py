"""A pad takes a turn's points without its dice. This module says which points a box can take."""

from collections.abc import Iterator
from itertools import combinations_with_replacement

from yakcli.core.dice import Dice
from yakcli.games.scorecard import cross, trick_sets
from yakcli.games.scorecard.patterns import points_for
from yakcli.games.scorecard.scoring import Scoring
from yakcli.games.scorecard.trick_sets import TrickSet


def _rolls(scoring: Scoring) -> Iterator[Dice]:
    return combinations_with_replacement(range(1, scoring.rules.sides + 1), scoring.rules.dice)


def ordinary_points(scoring: Scoring, open_: TrickSet, trick: int) -> Iterator[int]:
    """Yield what each roll puts in a box, apart from those that the joker rules know.

    A miss is a cross. Where crosses fall at random, the table is trusted to have drawn this one.
    """
    if trick_sets.has(scoring.usable(0, open_)[0], trick):
        for dice in _rolls(scoring):
            for kind in () if scoring.joker.face_of(dice) else scoring.throw_kinds:
                yield points_for(scoring.tricks[trick], dice, False, kind)


def alike_points(scoring: Scoring, open_: TrickSet, trick: int) -> set[int]:
    """Return what dice that are all alike put in a box, where the joker rules know such dice."""
    faces = range(1, scoring.rules.sides + 1) if scoring.joker.is_in_play else ()
    return {
        points
        for face in faces
        for kind in scoring.throw_kinds
        for box, points in scoring.options((face,) * scoring.rules.dice, open_, kind)
        if box == trick
    }


def possible_points(scoring: Scoring, open_: TrickSet, trick: int) -> set[int]:
    return {*ordinary_points(scoring, open_, trick), *alike_points(scoring, open_, trick)}


def can_pass(scoring: Scoring, open_: TrickSet) -> bool:
    """Tell whether some roll achieves no open trick, and so takes the random cross."""
    is_drawn = not cross.is_chosen(scoring.rules)
    return is_drawn and any(not scoring.options(dice, open_, False) for dice in _rolls(scoring))
