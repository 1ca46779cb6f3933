"""Yakzee and ZAZZ, from the shell or from Python.

The names in `__all__` are the public API. Every submodule is internal.
"""

from typing import TYPE_CHECKING

__version__ = "1.1.0"
__all__ = [
    "BadFile",
    "BadInput",
    "Game",
    "Hint",
    "IllegalMove",
    "Roll",
    "YakError",
    "hint",
    "load",
    "new_game",
    "score_roll",
]

if TYPE_CHECKING:
    from yakcli.api import Game, Hint, Roll, hint, load, new_game, score_roll
    from yakcli.core.errors import BadFile, BadInput, IllegalMove, YakError
else:

    def __getattr__(name: str) -> object:
        """Loaded on first use, so that the command does not pay for the API."""
        if name not in __all__:
            raise AttributeError(f"module 'yakcli' has no attribute {name!r}")
        from yakcli import api
        from yakcli.core import errors

        return getattr(errors, name, None) or getattr(api, name)

    def __dir__() -> list[str]:
        return [*__all__, "__version__"]
