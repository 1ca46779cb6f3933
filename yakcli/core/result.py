"""The base class of the library's results."""

import reprlib
from typing import Any

import msgspec
from msgspec import Struct

_SHORT = reprlib.Repr()
_SHORT.maxtuple = _SHORT.maxlist = 4
_SHORT.maxdict = 8  # Enough for a result's percentiles.
_SHORT.maxstring = _SHORT.maxother = 160


class Result(Struct, frozen=True):
    """An immutable answer, whose fields are the keys of its command's JSON."""

    def to_dict(self) -> dict[str, Any]:
        """Return what the command prints with --json."""
        return msgspec.json.decode(msgspec.json.encode(self), type=dict[str, Any])

    def __repr__(self) -> str:
        """Show the fields, with long sequences cut short."""
        values = msgspec.structs.asdict(self)
        shown = (f"{key}={_SHORT.repr(v)}" for key, v in values.items() if v is not msgspec.UNSET)
        return f"{type(self).__name__}({', '.join(shown)})"
