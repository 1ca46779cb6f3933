"""A counter-based random generator: each number depends only on a seed, a stream and a counter.

Nothing here has state, so results do not depend on order or on workers, two bots can get the same
dice, and NumPy can replay the engine. Tournament logs store seeds, not dice, so what these
functions return must never change.

The mixing function and its constants are those of SplitMix64 (Steele, Lea and Flood, 2014).
"""

import os
from functools import lru_cache
from itertools import product

from yakcli.core import limits

Row = tuple[int, ...]
MASK = 2**64 - 1
GOLDEN = 0x9E3779B97F4A7C15  # The state's increment: 2^64 divided by the golden ratio.
MIX_STEPS = ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB))  # Each a shift and a factor.
LAST_SHIFT = 31
(_SHIFT_1, _FACTOR_1), (_SHIFT_2, _FACTOR_2) = MIX_STEPS

# Separate streams, so that each use of randomness is independent of the others.
DICE = 1
CROSS = 2  # The trick that a pass crosses.
CARD_DIE = 3  # The ZAZZ die that decides whether a card is drawn.
CARD = 4  # Which ZAZZ card is drawn.
BOT = 5  # The moves of the random bot.
SEEDS = 6  # The seeds of a series of games.
TOSS = 7  # Coin tosses, such as a tournament's tie-breaks.


def mix(value: int) -> int:
    """Scramble 64 bits with SplitMix64's output function."""
    value = ((value ^ (value >> _SHIFT_1)) * _FACTOR_1) & MASK
    value = ((value ^ (value >> _SHIFT_2)) * _FACTOR_2) & MASK
    return value ^ (value >> LAST_SHIFT)


_start_state = lru_cache(maxsize=16)(mix)  # A game draws many numbers from one seed.


def counter(round_: int, seat: int, turn: int, event: int) -> int:
    """Pack a round (8 bits), a seat (8), a turn (28) and an event in that turn, such as a throw."""
    return (round_ << 52) | (seat << 44) | (turn << 16) | event


@lru_cache(maxsize=1024)  # Every game has the same counters.
def offset(stream: int, counter: int) -> int:
    """Return how far SplitMix64's state advances to reach a counter of a stream."""
    return (((stream << 60) | counter) * GOLDEN) & MASK


def random_u64(seed: int, stream: int, counter: int) -> int:
    """Return 64 random bits. Taken modulo n, their bias is under n / 2^64."""
    return mix((_start_state(seed) + offset(stream, counter)) & MASK)


def row_of_dice(bits: int, count: int, faces: Row) -> Row:
    """Return `count` dice. The lowest digits of `bits`, in base len(faces), pick their sides."""
    row: Row = ()
    for rows in _short_rows(count, faces):
        row += rows[bits % len(rows)]
        bits //= len(rows)
    return row


@lru_cache(maxsize=64)
def _short_rows(count: int, faces: Row) -> list[list[Row]]:
    """List the outcomes of each next three dice, in the order of their digits."""
    sizes = [min(3, count - first) for first in range(0, count, 3)]
    return [[row[::-1] for row in product(faces, repeat=size)] for size in sizes]


def nth_seed(seed: int, number: int) -> int:
    """Return the seed of one game in a seeded series."""
    return random_u64(seed, SEEDS, number) & limits.MAX_SEED


def salt(entrant: int) -> int:
    """Return the number to add to a seed, so that each entrant gets different random numbers."""
    return entrant * (limits.MAX_SEED + 1)


def fresh_seed() -> int:
    return int.from_bytes(os.urandom(8)) & limits.MAX_SEED
