"""Patterns say whether dice achieve a trick, and what they score in it."""

from itertools import permutations
from operator import eq, ge

from yakcli.core.dice import Dice
from yakcli.games.scorecard.rules import Pattern, Trick


def points_for(trick: Trick, dice: Dice, as_joker: bool, on_first_throw: bool) -> int:
    """Return 0 when the dice miss the trick. A joker stands for any groups and any run."""
    patterns = trick.patterns
    matching = max([_matching_total(pattern, dice) for pattern in patterns])
    if not matching and as_joker and not all(pattern.face for pattern in patterns):
        matching = sum(dice)
    if not matching:
        return 0
    worth = trick.worth_in(1)
    points = matching if worth == "matching" else sum(dice) if worth == "sum" else worth
    return points + trick.plus + trick.first_throw * on_first_throw


def _matching_total(pattern: Pattern, dice: Dice) -> int:
    """Return the highest total of dice that make the pattern, or 0 if none do."""
    is_enough = eq if pattern.exactly else ge
    if pattern.face:
        shown = dice.count(pattern.face)
        return shown * pattern.face if is_enough(shown, pattern.count) else 0
    faces = set(dice)
    if pattern.groups:
        repeated = [face for face in faces if dice.count(face) > 1]
        totals = (
            sum(face * size for face, size in zip(chosen, pattern.groups, strict=True))
            for chosen in permutations(repeated, len(pattern.groups))
            if all(map(is_enough, map(dice.count, chosen), pattern.groups))
        )
        return max(totals, default=0)
    if isinstance(pattern.run, int):
        runs = (range(low, low + pattern.run) for low in faces)
        return max((sum(run) for run in runs if faces.issuperset(run)), default=0)
    if pattern.run:
        return sum(pattern.run) if faces.issuperset(pattern.run) else 0
    return sum(dice)
