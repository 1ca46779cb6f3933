"""A move is graded by what it loses against the best of those that were open to the player."""

from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from yakcli.analysis.ranking import TIE, Evaluator, RankedMove, best_of, loss_of
from yakcli.core.family import P, Position
from yakcli.core.moves import Move, Roll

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
    if (known := position.behind(move)) is None:
        return None
    # Of a turn from the pad, only the choice of box is known.
    endings = [each for each in evaluator.rank(known[0]) if not isinstance(each.move, Roll)]
    least = min(each.loss for each in endings)
    endings = [replace(e, loss=e.loss - least if e.loss - least > TIE else 0.0) for e in endings]
    return GradedMove(*known, endings) if len(endings) > 1 else None
