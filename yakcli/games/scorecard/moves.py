"""A scorecard game has these moves beside Roll and Pass, and lists them in one order."""

from collections.abc import Iterable
from typing import TypeVar

from yakcli.core.dice import Dice
from yakcli.core.moves import Move, MoveJson, Pass
from yakcli.core.text import joined

T = TypeVar("T")


class Score(Move, frozen=True):
    """A score ends the turn by filling a trick's box. With 0 points, it crosses the trick."""

    verb = "score"
    trick: str
    points: int

    @property
    def arguments(self) -> tuple[str, ...]:
        return (self.trick,)

    def to_json(self) -> MoveJson:
        return MoveJson(self.text, points=self.points)


class PadScore(Score, frozen=True):
    """This is a whole turn as a pad has it: its box, with its points or its final dice."""

    is_from_pad = True
    dice: Dice = ()
    all_alike: bool = False  # Whether the dice were, where that can earn the extra bonus.
    claims_alike: bool = False  # Whether the player said so, since the points alone may not.
    first_throw: bool = False

    @property
    def arguments(self) -> tuple[str, ...]:
        what = ("--dice", joined(self.dice, ",")) if self.dice else (str(self.points or "x"),)
        flags = ["--extra"] * self.claims_alike + ["--first-throw"] * self.first_throw
        return self.trick, *what, *flags


class PadPass(Pass, frozen=True):
    """This is a whole turn from the pad that achieved nothing, and yak draws its cross."""

    is_from_pad = True
    dice: Dice = ()

    @property
    def text(self) -> str:
        return f"pass --dice {joined(self.dice, ',')}" if self.dice else "score x"


class Mark(Move, frozen=True):
    """A mark changes which dice are held. `numbers` are faces, or positions from 1."""

    only_marks = True
    numbers: tuple[int, ...]
    by_position: bool
    held: tuple[int, ...]  # The places of all the dice that are then held, from 0.

    @property
    def arguments(self) -> tuple[str, ...]:
        return (*["--at"] * self.by_position, *map(str, self.numbers))


class Hold(Mark, frozen=True):
    verb = "hold"


class Release(Mark, frozen=True):
    verb = "release"


def in_move_order(scores: Iterable[T], passes: Iterable[T], rolls: Iterable[T]) -> list[T]:
    """Join the kinds of move in their one order. Tournament logs and ties both depend on it."""
    return [*scores, *passes, *rolls]
