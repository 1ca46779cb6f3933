"""The registry is the one list of the built-in bots."""

from functools import cache
from importlib import import_module

from yakcli.bots.strategies.strategy import Strategy
from yakcli.core.errors import BadInput
from yakcli.core.text import quoted, suggestion

# Each is also the name of its file.
NAMES = [
    "random",
    "greedy",
    "optimal",
    "winner",
    "perfect",
]


@cache
def strategy_named(name: str) -> Strategy:
    if name not in NAMES:
        raise BadInput(f"there is no built-in bot {quoted(name)}", suggestion(name, NAMES))
    strategy: Strategy = import_module(f"{__package__}.{name}").STRATEGY
    return strategy


def summaries() -> dict[str, str]:
    return {name: strategy_named(name).summary for name in NAMES}
