"""The coach goes through every throw, so there is a limit on how many there may be."""

from yakcli.core.errors import BadInput
from yakcli.games.zazz.rules import ZazzRules
from yakcli.games.zazz.scoring import throw_count

MOST_THROWS = 2_000_000


def is_solvable(rules: ZazzRules) -> bool:
    return throw_count(rules) <= MOST_THROWS


def require_solvable(rules: ZazzRules) -> None:
    if not is_solvable(rules):
        raise BadInput(
            f"{rules.name} is too large to solve: {throw_count(rules):,} different "
            f"throws, and the limit is {MOST_THROWS:,}"
        )
