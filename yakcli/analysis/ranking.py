"""An evaluator ranks the legal moves of a position for one goal."""

from collections.abc import Sequence
from typing import Protocol, TypeVar, runtime_checkable

from msgspec import Struct

from yakcli.analysis.progress import Progress
from yakcli.core.family import Position
from yakcli.core.moves import Move

TIE = 1e-9  # Moves whose worths are this close count as equal, and the first of them is taken.

Ranked = TypeVar("Ranked", bound=Position, contravariant=True)


class RankedMove(Struct, frozen=True):
    """A move has its `worth` for the goal, and the `loss` by which it falls short of the best."""

    move: Move
    worth: float
    loss: float
    by_points: "RankedMove | None" = None  # For a chance: the same move, ranked for points.

    @property
    def order(self) -> tuple[float, float]:
        """The key that puts the best first. Points decide between equal chances."""
        return self.loss, self.by_points.loss if self.by_points else 0.0


class Evaluator(Protocol[Ranked]):
    @property
    def measure(self) -> str:
        """The words that say what a move's worth means."""

    def prepare(self, progress: Progress) -> None:
        """Do all slow work now, or refuse rules that are too large."""

    def rank(self, position: Ranked) -> list[RankedMove]:
        """Weigh each legal move, in the order of `legal_moves`."""

    def explain(self, position: Ranked, move: Move) -> str:
        """Say in a sentence what a move goes for, or what it costs."""


@runtime_checkable
class TrickEvaluator(Protocol[Ranked]):
    """An evaluator of a game with tricks, which can put a mistake down to one of them."""

    def given_up(self, position: Ranked, move: Move, best: Move) -> str | None:
        """Return the trick that a move gives up, compared with the best one."""


class ChanceEvaluator(Evaluator[Ranked], Protocol[Ranked]):
    """For such a goal, a move's worth is a chance from 0 to 1."""

    @property
    def is_quick(self) -> bool:
        """Whether `prepare` takes at most a few seconds, so that it may be done unasked."""

    def chances(self, position: Ranked) -> list[float]:
        """Return each seat's chance. It depends on no secret, so everyone may see it."""

    def is_exact(self, position: Ranked) -> bool:
        """Tell exact chances from estimates. That depends on the position alone."""


def ranked_by_chance(by_points: Sequence[RankedMove], chances: Sequence[float]) -> list[RankedMove]:
    """Rank the same moves by their chances.

    The tables have seven digits. Near 0 and 1 the margin for a tie shrinks, so that a long shot
    beats a sure loss, and a sure win beats a likely one.
    """
    chances = [min(1.0, max(0.0, chance)) for chance in chances]
    best = max(chances)
    tie = 2e-6 * min(best, 1 - best) + 1e-14
    return [
        RankedMove(each.move, chance, best - chance if best - chance > tie else 0.0, each)
        for each, chance in zip(by_points, chances, strict=True)
    ]


def shares_of_the_win(totals: Sequence[int]) -> list[float]:
    return [(total == max(totals)) / totals.count(max(totals)) for total in totals]


def ranked(
    moves: Sequence[Move], worths: Sequence[float], minimise: bool = False
) -> list[RankedMove]:
    best = (min if minimise else max)(worths)
    return [
        RankedMove(move, worth, abs(best - worth) if abs(best - worth) > TIE else 0.0)
        for move, worth in zip(moves, worths, strict=True)
    ]


def best_of(ranking: Sequence[RankedMove]) -> RankedMove:
    return min(ranking, key=lambda each: each.order)


def loss_of(ranking: Sequence[RankedMove], move: Move) -> float:
    return next(each.loss for each in ranking if each.move == move)
