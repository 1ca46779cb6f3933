"""A position that is typed on the command line, in place of a game."""

from msgspec import Struct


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
