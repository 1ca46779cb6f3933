"""The tutor, which objects to costly moves and puts hints and grades into words."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from functools import partial

from msgspec import Struct

from yakcli.coach.base import evaluator_for
from yakcli.coach.hints import Hints, better_to_win
from yakcli.core.errors import BadInput, option
from yakcli.core.family import Position
from yakcli.core.moves import Move, MoveRequest, Roll
from yakcli.core.text import counted, percent, points_lost
from yakcli.engine.game import Game
from yakcli.moves.service import no_progress
from yakcli.report.board import view_of
from yakcli.solver.goals import ChanceGoal, Goal, Points, Win
from yakcli.solver.ranking import Evaluator, GradedMove, best_of, grade_move
from yakcli.strategies.quoting import quote
from yakcli.system.progress import Progress


class Tutor(Struct, frozen=True):
    """An adviser that judges moves by one goal."""

    goal: Goal = Points()
    # The largest loss that it lets pass, in points or in percent of chance. None allows any.
    threshold: float | None = None
    # This is entered around work that may be long, and gives the callback for its progress.
    show_progress: Callable[[], AbstractContextManager[Progress]] = no_progress

    def __post_init__(self) -> None:
        if self.threshold is not None and not self.threshold >= 0:
            raise BadInput(f"{option('threshold')} must be 0 or more")

    def evaluator(self, game: Game) -> Evaluator[Position]:
        """Return a prepared evaluator, or refuse a goal that the game's rules cannot have."""
        evaluator = evaluator_for(game.ruleset, self._goal_in(game))
        with self.show_progress() as progress:
            evaluator.prepare(progress)
        return evaluator

    def grade(self, game: Game, move: Move) -> GradedMove | None:
        """Grade a move, or return None if it was no decision."""
        return grade_move(self.evaluator(game), game.position, move)

    def objection(self, game: Game, move: Move) -> GradedMove | None:
        """Return the grade of a move if it loses more than the threshold."""
        if self.threshold is None or not (graded := self.grade(game, move)):
            return None
        return graded if graded.loss > self.threshold * graded.unit else None

    def describe_loss(self, graded: GradedMove) -> str:
        """Say what a move loses, without revealing the best one."""
        if graded.unit == 1:
            return f"loses {points_lost(graded.loss)} points"
        purpose = "to win" if isinstance(self.goal, Win) else "to reach the total"
        return f"loses {percent(graded.loss)} of the chance {purpose}"

    def describe_best(self, game: Game, graded: GradedMove) -> str:
        """Name the move that was best in place of a graded one, and give the reason."""
        reason = self.evaluator(game).explain(graded.position, graded.best, graded.move)
        best = f"Best: {view_of(game).describe(graded.position, graded.best)}. {reason}"
        return self._with_strategy(best, game, graded.position)

    def hint(self, game: Game, mention_win: bool) -> tuple[Move, str]:
        """Return the best move, and a hint that names it, the next best and the reason.

        With `mention_win`, a hint for points also says if another move is better for winning.
        """
        game.require_in_progress()
        ruleset, position, goal = game.ruleset, game.position, self._goal_in(game)
        describe = partial(view_of(game).describe, position)
        with self.show_progress() as progress:
            hints = Hints(ruleset, position, goal, progress)
            is_plain = mention_win and goal == Points()
            better = better_to_win(hints, describe, progress) if is_plain else ""
        best, *others = hints.ranking

        def cost(loss: float) -> str:
            amount = percent(loss) if isinstance(goal, ChanceGoal) else points_lost(loss)
            return f"loses {amount}" if loss else "as good"

        if better:
            text = f"Best for points: {describe(best.move)}. {better}"
        elif others:
            rest = ", ".join(f"{describe(other.move)} ({cost(other.loss)})" for other in others[:2])
            text = f"Best: {describe(best.move)}. Next best: {rest}."
        else:
            text = f"Best: {describe(best.move)}."
        return best.move, self._with_strategy(f"{text} {hints.why}", game, position)

    def hint_for_dice(self, game: Game, dice: str) -> tuple[Move | None, str]:
        """Advise on dice typed on the pad, for each throw of the turn that they may come from.

        Return the best move after the last throw, if there is a decision, and the advice.
        """
        thrown = game.play(MoveRequest("roll", options={"--dice": dice}))
        evaluator, view = self.evaluator(game), view_of(game)
        best, advice = None, []
        while thrown.position.dice and thrown.position.turn == game.position.turn:
            position = thrown.position
            best = best_of(evaluator.rank(position)).move
            advice.append(view.describe(position, best))
            if not any(isinstance(move, Roll) for move in position.legal_moves()):
                break
            same_dice = {"--hold": "all", "--dice": game.ruleset.spell(position.dice)}
            thrown = thrown.play(MoveRequest("roll", options=same_dice))
        sentences = [
            f"With {counted(len(advice) - throw, 'throw')} left: {move}."
            for throw, move in enumerate(advice, 1)
        ]
        return best, " ".join(sentences) or "There is nothing to decide."

    def _with_strategy(self, advice: str, game: Game, position: Position) -> str:
        line = quote(game.ruleset, position) if self._goal_in(game) == Points() else ""
        return f"{advice} {line}".rstrip()

    def _goal_in(self, game: Game) -> Goal:
        """Return the goal, or points while there is nobody to beat."""
        return Points() if isinstance(self.goal, Win) and len(game.names) == 1 else self.goal
