"""A scorecard game has these moves beside Roll and Pass, and lists them in one order."""

from collections.abc import Iterable
from typing import TypeVar

from yakcli.core.moves import Move, MoveJson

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
