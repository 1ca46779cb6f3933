"""The arguments that the library's functions share, and their validation."""

import operator
import os
import warnings
from collections.abc import Callable, Mapping, Sequence
from typing import Any, SupportsFloat, TypeVar

from yakcli.analysis.progress import Progress, silent
from yakcli.core.errors import BadInput, YakWarning
from yakcli.core.family import Ruleset

T = TypeVar("T")
Path = str | os.PathLike[str]
Rules = Path | Mapping[str, Any]  # A ruleset's name, a rules file, or that file's keys.


def warn(message: str) -> None:
    warnings.warn(message, YakWarning, stacklevel=3)


def wrong_type(name: str, wanted: str, value: object) -> TypeError:
    return TypeError(f"{name} must be {wanted}, not {type(value).__name__}")


def as_int(name: str, value: Any) -> int:
    """Return a whole number, which may be one of NumPy's."""
    try:
        return int(operator.index(value))
    except TypeError:
        raise wrong_type(name, "a whole number", value) from None


def as_float(name: str, value: object) -> float:
    if not isinstance(value, SupportsFloat):
        raise wrong_type(name, "a number", value)
    return float(value)


def as_path(name: str, value: Path) -> str:
    if not isinstance(value, str | os.PathLike):
        raise wrong_type(name, "a path", value)
    return os.fspath(value)


def as_strings(name: str, values: Sequence[str]) -> list[str]:
    if isinstance(values, str):
        raise BadInput(f"{name} must be a list, as in [{values!r}]")
    try:
        strings = list(values)
    except TypeError:
        raise wrong_type(name, "a list of strings", values) from None
    for value in strings:
        if not isinstance(value, str):
            raise wrong_type(f"each of {name}", "a string", value)
    return strings


def as_string(name: str, value: str) -> str:
    if not isinstance(value, str):
        raise wrong_type(name, "a string", value)
    return value


def optional(convert: Callable[[str, Any], T], name: str, value: object) -> T | None:
    """Convert an argument that may also be None."""
    return None if value is None else convert(name, value)


def as_progress(progress: Progress | None) -> Progress:
    if progress is not None and not callable(progress):
        raise wrong_type("progress", "a function", progress)
    return progress or silent


def as_rules_source(rules: Rules | None) -> str | Mapping[str, Any] | None:
    if rules is not None and not isinstance(rules, str | os.PathLike | Mapping):
        raise wrong_type("rules", "a name, a path or a dict", rules)
    return os.fspath(rules) if isinstance(rules, os.PathLike) else rules


def as_ruleset(
    rules: Rules | None, settings: Sequence[str] = (), rounds: int | None = None
) -> Ruleset:
    """Load rules, with `settings` as KEY=VALUE. None stands for the default game."""
    # Imported late: a saved game has its own rules, and needs no TOML.
    from yakcli.games.rules_file import load_ruleset

    changes = as_strings("settings", settings)
    if rounds is not None:
        changes.append(f"rounds={as_int('rounds', rounds)}")
    return load_ruleset(as_rules_source(rules), changes, warn)
