"""Whether dice achieve a trick, and what they score in it."""

from itertools import permutations

from yakcli.core.dice import Dice
from yakcli.games.scorecard.rules import Trick


def points_for(trick: Trick, dice: Dice, joker: bool = False) -> int:
    """0 when the dice miss the trick. A joker stands for any groups and any run."""
    matching = _matching_total(trick, dice)
    if not matching and joker and not trick.face:
        matching = sum(dice)
    if not matching or trick.points == "matching":
        return matching
    return sum(dice) if trick.points == "sum" else trick.points


def _matching_total(trick: Trick, dice: Dice) -> int:
    """The highest total of dice that make the pattern, or 0 if none do."""
    if trick.face:
        shown = dice.count(trick.face)
        return shown * trick.face if shown >= trick.count else 0
    faces = set(dice)
    if trick.groups:
        repeated = [face for face in faces if dice.count(face) > 1]
        ways = (
            list(zip(chosen, trick.groups, strict=True))
            for chosen in permutations(repeated, len(trick.groups))
        )
        return max(
            (
                sum(face * size for face, size in way)
                for way in ways
                if all(dice.count(face) >= size for face, size in way)
            ),
            default=0,
        )
    if isinstance(trick.run, int):
        runs = (range(low, low + trick.run) for low in faces)
        return max((sum(run) for run in runs if faces.issuperset(run)), default=0)
    if trick.run:
        return sum(trick.run) if faces.issuperset(trick.run) else 0
    return sum(dice)
