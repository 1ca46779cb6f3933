"""Yakzee and ZAZZ, from the shell or from Python.

The names in `__all__` are the public API. Every submodule is internal.
"""

from typing import TYPE_CHECKING

__version__ = "1.1.0"
_MODULES = {
    "core.errors": [
        "BadFile",
        "BadInput",
        "IllegalMove",
        "SystemFailure",
        "YakError",
        "YakWarning",
    ],
    "api.game": ["Game", "Hint", "Roll", "hint", "load", "new_game", "score_roll"],
    "api.coach": ["odds", "review", "simulate", "solve"],
    "api.history": ["History", "stats"],
    "api.tournament": ["Tournament"],
    "api.bots": ["check_bot", "list_bots"],
    "api.listings": ["cache", "describe_rules", "list_rules", "rules_toml", "schema"],
}
__all__ = [
    "BadFile",
    "BadInput",
    "Game",
    "Hint",
    "History",
    "IllegalMove",
    "Roll",
    "SystemFailure",
    "Tournament",
    "YakError",
    "YakWarning",
    "cache",
    "check_bot",
    "describe_rules",
    "hint",
    "list_bots",
    "list_rules",
    "load",
    "new_game",
    "odds",
    "review",
    "rules_toml",
    "schema",
    "score_roll",
    "simulate",
    "solve",
    "stats",
]

if TYPE_CHECKING:
    from yakcli.api.bots import check_bot, list_bots
    from yakcli.api.coach import odds, review, simulate, solve
    from yakcli.api.game import Game, Hint, Roll, hint, load, new_game, score_roll
    from yakcli.api.history import History, stats
    from yakcli.api.listings import cache, describe_rules, list_rules, rules_toml, schema
    from yakcli.api.tournament import Tournament
    from yakcli.core.errors import (
        BadFile,
        BadInput,
        IllegalMove,
        SystemFailure,
        YakError,
        YakWarning,
    )
else:

    def __getattr__(name: str) -> object:
        """Import a public name on first use, so that `import yakcli` stays cheap."""
        from importlib import import_module

        for module, names in _MODULES.items():
            if name in names:
                return getattr(import_module(f"yakcli.{module}"), name)
        raise AttributeError(f"module 'yakcli' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return [*__all__, "__version__"]
