"""Which dice stay on the table. Positions count from 0 here, and from 1 for players."""

from functools import lru_cache
from itertools import combinations

from yakcli.core.dice import Dice
from yakcli.core.moves import Move
from yakcli.core.text import joined

Positions = tuple[int, ...]


@lru_cache(maxsize=4096)
def roll_move(keep: Dice) -> Move:
    return Move(f"roll --hold {joined(keep, ',') or 'none'}", hold=keep)


def keeps_of(dice: Dice) -> list[Dice]:
    """Every way to keep some of sorted dice: the most dice first, then the lowest faces."""
    sizes = range(len(dice), -1, -1)
    return [keep for size in sizes for keep in sorted(set(combinations(dice, size)))]


@lru_cache(maxsize=1024)
def roll_moves(dice: Dice) -> tuple[Move, ...]:
    return tuple(map(roll_move, keeps_of(dice)))


def find(faces: Dice, dice: Dice, among: Positions) -> Positions | None:
    """Where the faces lie, taking earlier positions of `among` first; None if one is lacking."""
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
