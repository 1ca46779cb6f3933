"""The seeded generator, for arrays of games. It gives just what core.generator gives."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from yakcli.core import generator, limits

Array = NDArray[Any]


def _mix_in_place(values: Array) -> Array:
    scratch = np.empty_like(values)
    for shift, factor in generator.MIX_STEPS:
        values ^= np.right_shift(values, shift, out=scratch)
        values *= factor
    values ^= np.right_shift(values, generator.LAST_SHIFT, out=scratch)
    return values


def keys_of(seeds: Array, entrant: int = 0) -> Array:
    """The part of `word` that depends on the seed alone."""
    return _mix_in_place(seeds + generator.salt(entrant))


def words(keys: Array, stream: int, where: int) -> Array:
    return _mix_in_place(keys + generator.offset(stream, where))


def remainder(bits: Array, base: int) -> Array:
    """As bits % base, but several times as fast, and fit for indexing."""
    scratch = bits // base
    scratch *= base
    return np.asarray(np.subtract(bits, scratch, out=scratch).view(np.int64))


def nth_seeds(seed: int, numbers: range) -> Array:
    start = generator.mix(seed) + generator.offset(generator.SEEDS, 0) & generator.MASK
    counters = np.arange(numbers.start, numbers.stop, dtype=np.uint64)
    return _mix_in_place(counters * generator.GOLDEN + start) & limits.SEED
