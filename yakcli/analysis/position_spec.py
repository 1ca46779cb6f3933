"""A position can be typed on the command line, or handed over by a bot, in place of a game."""

from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import asdict

from yakcli.core.errors import BadInput
from yakcli.core.text import quoted


class PositionSpec(Struct, frozen=True):
    """Each field is an option as it was typed. A family refuses those that it has no use for."""

    dice: str | None = None
    rolls_left: int | None = None
    open: str | None = None
    card: str | None = None
    no_bonus: bool = False
    totals: str | None = None
    round: int | None = None
    rival: str | None = None
    lead: int | None = None

    def options(self) -> list[str]:
        """Return the words of a command line that give this position."""
        words = []
        for field, value in asdict(self).items():
            if value is not None and value is not False:
                words += ["--" + field.replace("_", "-"), *[str(value)] * (value is not True)]
        return words


def seat_named(names: Sequence[str], name: str) -> int:
    if name not in names:
        raise BadInput(f"its turn names {quoted(name)}, who is not among its players")
    return names.index(name)


def require_within(key: str, value: int, low: int, high: int) -> None:
    if not low <= value <= high:
        raise BadInput(f"{key} must be from {low:,} to {high:,}")
