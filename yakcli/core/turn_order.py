"""Seats take turns in order, except that a late-comer first takes the turns that they missed."""

from collections.abc import Sequence


def next_seat(turns: Sequence[int]) -> int:
    """Return who moves, from the number of turns that each seat has had."""
    return turns.index(min(turns))


def is_in_step(turns: Sequence[int]) -> bool:
    """Tell whether the seats can go on in plain order."""
    return max(turns) - min(turns) <= 1 and list(turns) == sorted(turns, reverse=True)
