"""Holds keep dice on the table. Their places count from 0 here, and from 1 for players."""

from functools import lru_cache
from itertools import combinations

from yakcli.core.dice import Dice
from yakcli.core.moves import Roll

Positions = tuple[int, ...]


def keeps_of(dice: Dice) -> list[Dice]:
    """List every way to keep some of sorted dice: the most dice first, then the lowest faces."""
    sizes = range(len(dice), -1, -1)
    return [keep for size in sizes for keep in sorted(set(combinations(dice, size)))]


@lru_cache(maxsize=1024)
def rolls_from(dice: Dice) -> tuple[Roll, ...]:
    return tuple(map(Roll, keeps_of(dice)))


def find(faces: Dice, dice: Dice, among: Positions) -> Positions | None:
    """Return the places of the faces, earlier ones of `among` first, or None if one is lacking."""
    wanted, found = list(faces), []
    for position in among:
        if dice[position] in wanted:
            wanted.remove(dice[position])
            found.append(position)
    return None if wanted else tuple(sorted(found))


def others(held: Positions, count: int) -> Positions:
    return tuple([position for position in range(count) if position not in held])


def find_held_first(faces: Dice, dice: Dice, held: Positions) -> Positions | None:
    return find(faces, dice, held + others(held, len(dice)))
