"""A counter-based random generator: each number depends only on a seed, a stream and a counter.

Nothing here has state, so results do not depend on order or on workers, two bots can be dealt the
same luck, and NumPy can replay the engine. Tournament logs store seeds, not dice: what these
functions return is part of format 1 and must never change.

The mixing function and its constants are those of SplitMix64 (Steele, Lea and Flood, 2014).
"""

import os

from yakcli.core import limits

MASK = 2**64 - 1
GOLDEN = 0x9E3779B97F4A7C15
MIX_STEPS = ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB))
LAST_SHIFT = 31

# Separate streams, so that each use of randomness is independent of the others.
DICE, CROSS, CARD_DIE, CARD, BOT, SEEDS, TOSS = range(1, 8)


def mix(value: int) -> int:
    """Scramble 64 bits with SplitMix64's output function."""
    for shift, factor in MIX_STEPS:
        value = (value ^ value >> shift) * factor & MASK
    return value ^ value >> LAST_SHIFT


def counter(round_: int, seat: int, turn: int, step: int) -> int:
    """Pack a moment of a game into a number: 8 bits of round, 8 of seat, 28 of turn, 16 of step."""
    return round_ << 52 | seat << 44 | turn << 16 | step


def offset(stream: int, where: int) -> int:
    """Return how far SplitMix64's state advances to reach a stream's counter `where`."""
    return (stream << 60 | where) * GOLDEN & MASK


def word(seed: int, stream: int, where: int) -> int:
    """Return 64 random bits. Taken modulo n, their bias is under n / 2^64."""
    return mix(mix(seed) + offset(stream, where) & MASK)


def row_of_dice(bits: int, count: int, sides: int) -> list[int]:
    """Return `count` dice: the lowest digits of `bits` in base `sides`, each plus 1."""
    row = []
    for _ in range(count):
        bits, face = divmod(bits, sides)
        row.append(face + 1)
    return row


def nth_seed(seed: int, number: int) -> int:
    """Return the seed of one game in a seeded series."""
    return word(seed, SEEDS, number) & limits.MAX_SEED


def salt(entrant: int) -> int:
    """Return the number to add to a seed, so that each entrant has a stream of its own."""
    return entrant * (limits.MAX_SEED + 1)


def fresh_seed() -> int:
    """Return a random seed from the operating system."""
    return int.from_bytes(os.urandom(8)) & limits.MAX_SEED
