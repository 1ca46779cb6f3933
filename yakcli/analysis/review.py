"""A review sets each decision of a game beside the best one, and tells luck from skill."""

from collections.abc import Sequence

from msgspec import Struct

from yakcli.analysis.families import coach_of, evaluator_for
from yakcli.analysis.goals import Points
from yakcli.analysis.progress import Progress
from yakcli.analysis.ranking import RankedMove, best_of, loss_of
from yakcli.engine.game import Game, Step

GRADES = ((0.0, "best"), (0.5, "good"), (2.0, "doubtful"), (5.0, "bad"))  # Up to this loss.
WORST_GRADE = "blunder"


class Decision(Struct):
    number: int  # In the log.
    round: int
    turn: int
    dice: tuple[int, ...]
    move: str
    best: str
    loss: float
    grade: str


class PlayerReview(Struct):
    name: str
    total: int
    expected: float
    luck: float
    loss: float
    to_come: float
    decisions: list[Decision]


def grade_step(
    game: Game, number: int, step: Step, ranking: Sequence[RankedMove], unit: float = 1
) -> Decision | None:
    """Grade a step of a game, unless it left no choice. The grades' limits are in this `unit`."""
    if len(ranking) < 2 or game.position.secrets(step.seat):  # Even a loss would give a card away.
        return None
    position, loss = step.before.position, loss_of(ranking, step.move)
    return Decision(
        number=number,
        round=position.turn[0],
        turn=position.turn[2],
        dice=position.dice,
        move=step.move.text,
        best=(best_of(ranking).move if loss else step.move).text,
        loss=loss,
        grade=next((grade for most, grade in GRADES if loss <= most * unit), WORST_GRADE),
    )


def costliest_first(decisions: Sequence[Decision]) -> list[Decision]:
    return sorted(decisions, key=lambda decision: -decision.loss)


def review_game(game: Game, progress: Progress) -> list[PlayerReview]:
    evaluator = evaluator_for(game.ruleset, Points())
    evaluator.prepare(progress)
    decisions: list[list[Decision]] = [[] for _ in game.names]
    for number, step in enumerate(game.steps(), 1):
        position = step.before.position
        if step.move.only_marks or len(position.legal_moves()) < 2:
            continue
        if decision := grade_step(game, number, step, evaluator.rank(position)):
            decisions[step.seat].append(decision)
    breakdowns = coach_of(game.ruleset).luck(game.ruleset, game)
    return [
        PlayerReview(
            name=name,
            total=total,
            expected=breakdown.expected,
            luck=breakdown.luck,
            loss=sum((decision.loss for decision in made), 0.0),
            to_come=breakdown.to_come,
            decisions=costliest_first(made),
        )
        for name, total, breakdown, made in zip(
            game.names, game.position.totals, breakdowns, decisions, strict=True
        )
    ]
