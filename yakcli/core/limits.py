"""Limits that hold for every game. Those of a rules file are declared with its keys."""

from yakcli.core.errors import BadInput

PLAYERS = 16
NAME_LENGTH = 40
SEED = 2**53 - 1  # The largest whole number that jq and JavaScript keep exactly.
TOTAL = 10**9  # More points than any game can reach.
GAME_BYTES = 16 * 2**20
RULES_BYTES = 2**20
LINE_BYTES = 64 * 2**10
NESTING = 32


def check_seed(seed: int) -> int:
    if not 0 <= seed <= SEED:
        raise BadInput(f"a seed is a whole number from 0 to 2^53 - 1 ({SEED})")
    return seed


def is_too_deep(value: object) -> bool:
    """Tell whether decoded JSON or TOML has more than `NESTING` levels."""
    level = [value]
    for _ in range(NESTING):
        containers = [
            item.values() if isinstance(item, dict) else item
            for item in level
            if isinstance(item, dict | list)
        ]
        level = [item for container in containers for item in container]
    return bool(level)
