"""Sets of tricks as bit masks. Bit 0 is the card's first trick."""

from functools import lru_cache

TrickSet = int


def only(trick: int) -> TrickSet:
    """Return the set of one trick."""
    return 1 << trick


def first(count: int) -> TrickSet:
    """Return the set of the card's first `count` tricks."""
    return (1 << count) - 1


def has(tricks: TrickSet, trick: int) -> bool:
    return bool(tricks >> trick & 1)


def lowest(tricks: TrickSet) -> TrickSet:
    """Return the set of only the member that comes first on the card."""
    return tricks & -tricks


def without(tricks: TrickSet, others: TrickSet) -> TrickSet:
    return tricks & ~others


@lru_cache(maxsize=8192)
def members(tricks: TrickSet) -> tuple[int, ...]:
    """List the indexes of the tricks in a set."""
    return tuple(trick for trick in range(tricks.bit_length()) if has(tricks, trick))
