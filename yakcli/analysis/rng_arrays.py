"""The seeded generator for many games at once. Each array has an entry for each game."""

import numpy as np
from numpy.typing import NDArray

from yakcli.core import limits, rng

Words = NDArray[np.uint64]

_BLOCK = 2**14  # Words that stay in the processor's cache from one step to the next.


def _mix_in_place(values: Words) -> Words:
    scratch = np.empty_like(values)
    for shift, factor in rng.MIX_STEPS:
        values ^= np.right_shift(values, shift, out=scratch)
        values *= factor
    values ^= np.right_shift(values, rng.LAST_SHIFT, out=scratch)
    return values


def keys_of(seeds: Words, entrants: int | Words = 0) -> Words:
    """Return the part of `generator.word` that depends on the seed alone."""
    return _mix_in_place(seeds + entrants * np.uint64(rng.salt(1)))


def words(keys: Words, stream: int, where: int) -> Words:
    return _mix_in_place(keys + rng.offset(stream, where))


def remainder(bits: Words, base: int) -> NDArray[np.int64]:
    """Return bits % base, several times as fast as % does, and in a type fit for indexing."""
    scratch = bits // base
    scratch *= base
    return np.asarray(np.subtract(bits, scratch, out=scratch).view(np.int64))


def nth_seeds(seed: int, numbers: range) -> Words:
    return seeds_at(seed, np.arange(numbers.start, numbers.stop, dtype=np.uint64))


def seeds_at(seed: int, seeds: Words) -> Words:
    """Turn places in a seeded series into their seeds, in the same array."""
    start = rng.mix(seed) + rng.offset(rng.SEEDS, 0) & rng.MASK
    for first in range(0, len(seeds), _BLOCK):
        block = seeds[first : first + _BLOCK]
        block *= rng.GOLDEN
        block += start
        _mix_in_place(block)[:] &= np.uint64(limits.SEED)
    return seeds
