"""Ranking the legal moves for a goal, and grading the move that was made."""

from collections.abc import Sequence
from typing import Literal, Protocol, TypeVar, runtime_checkable

from msgspec import Struct
from msgspec.structs import replace

from yakcli.analysis.progress import Progress
from yakcli.core.family import P, Position
from yakcli.core.moves import Move, Roll

# An evaluator ranks the legal moves of a position for one goal.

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


# A move is graded by what it loses against the best of those that were open to the player.

GRADES = ((0.0, "best"), (0.5, "good"), (2.0, "doubtful"), (5.0, "bad"))  # Up to this loss.
WORST_GRADE = "blunder"

Kind = Literal["hold", "stop", "throw-on", "box", "card"]
KINDS: dict[str, str] = {
    "hold": "holding the wrong dice",
    "stop": "stopping too soon",
    "throw-on": "throwing once too often",
    "box": "choosing the wrong box",
    "card": "playing a card badly",
}


class GradedMove(Struct):
    position: Position
    move: Move
    ranking: list[RankedMove]

    @property
    def loss(self) -> float:
        return loss_of(self.ranking, self.move)

    @property
    def best(self) -> Move:
        return best_of(self.ranking).move if self.loss else self.move

    @property
    def kind(self) -> Kind:
        if isinstance(self.move, Roll):
            return "hold" if isinstance(self.best, Roll) else "throw-on"
        if isinstance(self.best, Roll):
            return "stop"
        return "box" if self.move.verb == "score" else "card"

    @property
    def unit(self) -> float:
        """Return what limits on a loss are counted in: points, or percent of a chance."""
        return 0.01 if self.ranking[0].by_points else 1

    @property
    def grade(self) -> str:
        return next((grade for most, grade in GRADES if self.loss <= most * self.unit), WORST_GRADE)

    @property
    def is_mistake(self) -> bool:
        return self.grade not in ("best", "good")


def grade_move(evaluator: Evaluator[P], position: P, move: Move) -> GradedMove | None:
    """Return None if the move left no choice, or if nobody typed what there was to choose from."""
    if not move.is_from_pad:
        is_choice = not move.only_marks and len(position.legal_moves()) > 1
        return GradedMove(position, move, evaluator.rank(position)) if is_choice else None
    if (known := position.final_decision(move)) is None:
        return None
    # Of a turn from the pad, only the choice of box is known.
    endings = [each for each in evaluator.rank(known[0]) if not isinstance(each.move, Roll)]
    least = min(each.loss for each in endings)
    endings = [replace(e, loss=e.loss - least if e.loss - least > TIE else 0.0) for e in endings]
    return GradedMove(*known, endings) if len(endings) > 1 else None
