"""An evaluator ranks the legal moves of a position for one goal."""

from collections.abc import Sequence
from typing import Protocol, TypeVar

from msgspec import Struct

from yakcli.analysis.progress import Progress
from yakcli.core.moves import Move
from yakcli.core.protocol import Position

TIE = 1e-9  # Moves whose worths are this close count as equal, and the first of them is taken.

Ranked = TypeVar("Ranked", bound=Position, contravariant=True)


class RankedMove(Struct, frozen=True):
    """A move has its `worth` for the goal, and the `loss` by which it falls short of the best."""

    move: Move
    worth: float
    loss: float


class Evaluator(Protocol[Ranked]):
    @property
    def measure(self) -> str:
        """The words that say what a move's worth means."""

    def prepare(self, progress: Progress) -> None:
        """Do all slow work now, or refuse rules that are too large."""

    def rank(self, position: Ranked) -> list[RankedMove]:
        """Weigh each legal move, in the order of `legal_moves`."""


def ranked(
    moves: Sequence[Move], worths: Sequence[float], minimise: bool = False
) -> list[RankedMove]:
    best = (min if minimise else max)(worths)
    return [
        RankedMove(move, worth, abs(best - worth) if abs(best - worth) > TIE else 0.0)
        for move, worth in zip(moves, worths, strict=True)
    ]


def best_of(ranking: Sequence[RankedMove]) -> RankedMove:
    return next(each for each in ranking if not each.loss)


def loss_of(ranking: Sequence[RankedMove], move: Move) -> float:
    return next(each.loss for each in ranking if each.move == move)
