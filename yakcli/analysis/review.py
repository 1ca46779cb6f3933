"""A review sets each decision of a game beside the best one, and tells luck from skill."""

from collections.abc import Sequence

from msgspec import Struct

from yakcli.analysis.families import coach_of, evaluator_for
from yakcli.analysis.goals import Points
from yakcli.analysis.grading import GradedMove, Kind, grade_move
from yakcli.analysis.progress import Progress
from yakcli.analysis.ranking import Evaluator, TrickEvaluator
from yakcli.core.family import Position
from yakcli.engine.game import Game, Step

Grades = dict[int, GradedMove | None]  # By the move's number in the log.


class Decision(Struct):
    number: int  # In the log.
    round: int
    turn: int
    dice: tuple[int, ...]
    move: str
    best: str
    loss: float
    grade: str
    kind: Kind
    trick: str | None  # The one that its turn went to.
    given_up: str | None  # The trick that a mistake gave up, in a review for points.


class PlayerReview(Struct):
    name: str
    total: int
    expected: float
    luck: float
    loss: float
    to_come: float
    decisions: list[Decision]
    unexplained: float  # What turns from the pad gave, where luck and skill cannot be told apart.
    ungraded_turns: int
    partly_graded_turns: int  # Their final dice are known, and so the choice of box.


def grade_game(game: Game, evaluator: Evaluator[Position]) -> Grades:
    return {n: grade_move(evaluator, step.before.position, step.move) for n, step in game.plays()}


def decisions_of(
    game: Game, grades: Grades, evaluator: Evaluator[Position]
) -> list[list[Decision]]:
    """List the decisions of each present player, the costliest first."""
    plays, entry_of = game.plays(), game.ruleset.entry_of
    lines = {_turn_of(s): entry_of(s.before.position, s.move, s.chance) for _, s in plays}
    decisions: list[list[Decision]] = [[] for _ in game.names]
    for number, step in plays:
        graded, seat = grades.get(number), game.seat_now(step.before, step.seat)
        # Even a loss would give a secret card away.
        if graded and seat is not None and not game.position.secrets(seat):
            (round_, _, turn), line = step.before.position.turn, lines[_turn_of(step)]
            made = graded.position.dice, graded.move.text, graded.best.text
            verdict = graded.loss, graded.grade, graded.kind
            trick = line if line in game.ruleset.score_columns else None
            given_up = None
            if graded.loss and isinstance(evaluator, TrickEvaluator):
                given_up = evaluator.given_up(graded.position, graded.move, graded.best)
            decisions[seat].append(Decision(number, round_, turn, *made, *verdict, trick, given_up))
    return [sorted(made, key=lambda decision: -decision.loss) for made in decisions]


def _turn_of(step: Step) -> tuple[int, int, int]:
    round_, seat, number = step.before.position.turn
    return round_, step.before.setup.person_in(seat), number


def pad_turns(game: Game) -> list[tuple[int, int]]:
    """Count by seat the turns from the pad that have no dice, and those that have."""
    counts = [[0, 0] for _ in game.names]
    for _, step in game.plays() if game.ruleset.has_decisions else ():
        if step.move.is_from_pad and (seat := game.seat_now(step.before, step.seat)) is not None:
            counts[seat][step.before.position.behind(step.move) is not None] += 1
    return [(without, with_dice) for without, with_dice in counts]


def loss_in(decisions: Sequence[Decision]) -> float:
    return sum((decision.loss for decision in decisions), 0.0)


def review_game(game: Game, progress: Progress) -> list[PlayerReview]:
    evaluator = evaluator_for(game.ruleset, Points())
    evaluator.prepare(progress)
    breakdowns = coach_of(game.ruleset).luck(game.ruleset, game)
    decisions = decisions_of(game, grade_game(game, evaluator), evaluator)
    by_seat = game.names, game.position.totals, breakdowns, decisions
    return [
        PlayerReview(
            name, total, b.expected, b.luck, loss_in(made), b.to_come, made, b.unexplained, *counts
        )
        for name, total, b, made, counts in zip(*by_seat, pad_turns(game), strict=True)
    ]
