"""The terms in which games are graded for points: a seat's mistakes, and its luck."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, Protocol

from msgspec import Struct

from yakcli.analysis.ranking import Kind
from yakcli.engine.game import Game


class Mistake(NamedTuple):
    """A decision that lost points. The fields are those of a review's `Decision`."""

    loss: float
    kind: Kind
    trick: str | None
    given_up: str | None


class Luck(NamedTuple):
    """Points that chance gave. Their mean is 0 for any player who cannot foresee the dice."""

    points: float
    limit: float  # They could not have been below minus this.


class SeatPlay(Struct):
    """One seat's play in a game with seeded dice, as a tournament's log records it."""

    game: int  # The game's number, for people.
    seed: int
    seat: int
    choices: Sequence[int]  # For each decision, the index of its move among the legal ones.
    total: int | None  # None if a forfeit cut the seat's play short.
    replay: Callable[[], Game[Any]]  # This plays the whole game again in the engine, which is slow.


class GradedPlay(Struct):
    """What a seat lost, and what chance gave it, in one game."""

    loss: float
    luck: Sequence[Luck]
    mistakes: Sequence[Mistake]


class Grader(Protocol):
    """A grader of many games at once, which gives what a review of each would give."""

    @property
    def expected(self) -> float:
        """Best play's mean total. In every game, total = expected + luck - loss."""

    def mistakes_in(self, games: Sequence[Game[Any]]) -> list[list[list[Mistake]]]:
        """List the mistakes by game and seat. The games may have typed dice and amendments."""

    def grade(self, plays: Sequence[SeatPlay], with_mistakes: bool = True) -> list[GradedPlay]:
        """Grade each play. Without the mistakes, that is faster."""

    def luck_by_throw(self, plays: Sequence[SeatPlay]) -> list[list[Luck]]:
        """List by play the luck of each throw that the player chose to make."""
