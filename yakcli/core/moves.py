"""Every game has these moves, and chance adds to them. Families add moves of their own."""

from typing import ClassVar

from msgspec import Struct

from yakcli.core.dice import Dice
from yakcli.core.text import joined


class MoveJson(Struct, frozen=True, omit_defaults=True):
    """A legal move. Its text is its command line, in the one spelling that yak prints."""

    move: str
    points: int | None = None
    hold: Dice | None = None
    card: str | None = None
    reroll: tuple[str, ...] | None = None


class Move(Struct, frozen=True, cache_hash=True):
    """A move is legal in the position that gave it. Its text is derived, and never parsed back."""

    verb: ClassVar[str]
    # Such a move only marks dice for the next throw, so bots and reviews pass over it.
    only_marks: ClassVar[bool] = False
    # Such a move is a whole turn that was thrown at a real table, so its throws are not known.
    is_from_pad: ClassVar[bool] = False

    @property
    def arguments(self) -> tuple[str, ...]:
        """Return the words that follow the verb on a command line."""
        return ()

    @property
    def text(self) -> str:
        return " ".join((self.verb, *self.arguments))

    def to_json(self) -> MoveJson:
        return MoveJson(self.text)


class Roll(Move, frozen=True):
    """A roll throws all dice but the faces in `hold`, which is None for a turn's first throw."""

    verb = "roll"
    hold: Dice | None = None

    @property
    def arguments(self) -> tuple[str, ...]:
        return () if self.hold is None else ("--hold", joined(self.hold, ",") or "none")

    def to_json(self) -> MoveJson:
        return MoveJson(self.text, hold=self.hold)


class Pass(Move, frozen=True):
    """A pass takes the random cross, or plays no card."""

    verb = "pass"


class Chance(Struct, frozen=True):
    """Chance gives a move its dice, the trick that is crossed, or a card."""

    dice: Dice | None = None
    cross: str | None = None
    card_die: bool = False
    card: str | None = None


ROLL = Roll()
PASS = Pass()
NO_CHANCE = Chance()
