"""Yakzee and ZAZZ, from the shell or from Python.

The names in `__all__` are the public API. Every submodule is internal.
"""

from typing import TYPE_CHECKING

__version__ = "1.1.0"
_MODULES = {
    "core.errors": ["BadFile", "BadInput", "IllegalMove", "YakError", "YakWarning"],
    "api.game": ["Game", "Hint", "Roll", "hint", "load", "new_game", "score_roll"],
}
__all__ = [
    "BadFile",
    "BadInput",
    "Game",
    "Hint",
    "IllegalMove",
    "Roll",
    "YakError",
    "YakWarning",
    "hint",
    "load",
    "new_game",
    "score_roll",
]

if TYPE_CHECKING:
    from yakcli.api.game import Game, Hint, Roll, hint, load, new_game, score_roll
    from yakcli.core.errors import BadFile, BadInput, IllegalMove, YakError, YakWarning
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
