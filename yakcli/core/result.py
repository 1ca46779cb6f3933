"""The base class of the library's results, and their short reprs."""

from collections.abc import Iterable
from typing import Any

import msgspec
from msgspec import Struct

# A repr shows a collection's items until it has reached both of these.
_ENOUGH_ITEMS = 2
_ENOUGH_CHARACTERS = 120


class Result(Struct, frozen=True):
    """An immutable answer, whose fields are the keys of its command's JSON."""

    def to_dict(self) -> dict[str, Any]:
        """Return what the command prints with --json."""
        return msgspec.json.decode(msgspec.json.encode(self), type=dict[str, Any])

    def __repr__(self) -> str:
        """Show the fields, with long collections cut short."""
        values = msgspec.structs.asdict(self)
        shown = (f"{key}={short_repr(v)}" for key, v in values.items() if v is not msgspec.UNSET)
        return f"{type(self).__name__}({', '.join(shown)})"


def short_repr(value: object) -> str:
    """Return a repr in which a long tuple, list or dict has its first items whole, then "..."."""
    if isinstance(value, dict):
        items = (f"{key!r}: {short_repr(item)}" for key, item in value.items())
        return "{" + _join_first(items) + "}"
    if isinstance(value, list):
        return f"[{_join_first(map(short_repr, value))}]"
    if type(value) is tuple:  # A named tuple has a repr of its own.
        comma = "," if len(value) == 1 else ""
        return f"({_join_first(map(short_repr, value))}{comma})"
    return repr(value)


def _join_first(items: Iterable[str]) -> str:
    shown: list[str] = []
    for item in items:
        if len(shown) >= _ENOUGH_ITEMS and len(", ".join(shown)) >= _ENOUGH_CHARACTERS:
            return ", ".join([*shown, "..."])
        shown.append(item)
    return ", ".join(shown)
