"""A pad takes a throw's points without its dice. This module says which points can be."""

from collections.abc import Iterator
from functools import lru_cache
from math import gcd, prod

from yakcli.core.errors import IllegalMove
from yakcli.core.text import nearest_points
from yakcli.games.zazz.throw import Throws, faces_of, throw_count

_MOST_THROWS = 250_000  # Dice that can fall in more ways are not searched.
_MOST_POINTS = 9999


def _scores(throws: Throws) -> Iterator[int]:
    """Yield the score of every throw, in a scattered order, so that the usual ones come soon."""
    dice = [faces_of(die) for die in throws.rules.dice.values()]
    count = prod(map(len, dice))
    stride = next(step for step in range(int(count * 0.618), 2 * count) if gcd(step, count) == 1)
    for number in range(count):
        rest = number * stride
        throw: list[int] = []
        for faces in dice:
            rest, at = divmod(rest, len(faces))
            throw += faces[at]
        yield throws.points(tuple(throw))


@lru_cache(maxsize=1)
def _search(throws: Throws) -> tuple[set[int], Iterator[int]]:
    """Return the scores found so far, and the rest of the search."""
    return set(), _scores(throws)


def check_points(throws: Throws, points: int) -> None:
    if throw_count(throws.rules) > _MOST_THROWS:
        if points > _MOST_POINTS:
            raise IllegalMove(f"no throw scores {points}")
        return
    found, rest = _search(throws)
    while points not in found:
        if (score := next(rest, None)) is None:
            raise IllegalMove(f"no throw scores {points}", nearest_points(points, found))
        found.add(score)
