"""The coach goes through every throw, so there is a limit on how many there may be."""

from math import comb, prod

from yakcli.core.errors import BadInput
from yakcli.games.zazz.rules import ZazzRules

MOST_THROWS = 2_000_000


def _throw_count(rules: ZazzRules) -> int:
    return prod(comb(die.sides, die.shows) for die in rules.dice.values())


def is_solvable(rules: ZazzRules) -> bool:
    return _throw_count(rules) <= MOST_THROWS


def require_solvable(rules: ZazzRules) -> None:
    if not is_solvable(rules):
        raise BadInput(
            f"{rules.name} is too large to solve: {_throw_count(rules):,} different "
            f"throws, and the limit is {MOST_THROWS:,}"
        )
