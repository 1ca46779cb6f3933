"""The tutor speaks up before a costly move is played, and words hints and grades."""

from msgspec import Struct

from yakcli.analysis.families import evaluator_for
from yakcli.analysis.goals import ChanceGoal, Goal, Points, Win
from yakcli.analysis.hints import better_to_win, rank_moves, why
from yakcli.analysis.ranking import Evaluator, GradedMove, grade_move
from yakcli.core.family import Position
from yakcli.core.moves import Move
from yakcli.core.text import percent, points_lost
from yakcli.engine.game import Game
from yakcli.views.board import view_of
from yakcli.views.hints import better_words
from yakcli.views.progress import progress_bar


class Tutor(Struct, frozen=True):
    goal: Goal = Points()
    threshold: float | None = None  # In points, or in percent of chance. With None it keeps quiet.

    def _goal_in(self, game: Game) -> Goal:
        """Return the goal, or points while there is nobody to beat."""
        return Points() if isinstance(self.goal, Win) and len(game.names) == 1 else self.goal

    def evaluator(self, game: Game) -> Evaluator[Position]:
        evaluator = evaluator_for(game.ruleset, self._goal_in(game))
        with progress_bar() as progress:
            evaluator.prepare(progress)
        return evaluator

    def grade(self, game: Game, move: Move) -> GradedMove | None:
        return grade_move(self.evaluator(game), game.position, move)

    def objection(self, game: Game, move: Move) -> GradedMove | None:
        """Return the grade of a move that loses more than the threshold."""
        if self.threshold is None or not (graded := self.grade(game, move)):
            return None
        return graded if graded.loss > self.threshold * graded.unit else None

    def cost(self, graded: GradedMove) -> str:
        """Say what a move loses, without giving the best one away."""
        if graded.unit == 1:
            return f"loses {points_lost(graded.loss)} points"
        what = "to win" if isinstance(self.goal, Win) else "to reach the total"
        return f"loses {percent(graded.loss)} of the chance {what}"

    def best(self, game: Game, graded: GradedMove) -> str:
        reason = why(game.ruleset, graded.position, self._goal_in(game), graded.best)
        return f"Best: {view_of(game).describe(graded.position, graded.best)}. {reason}"

    def hint(self, game: Game, minds_the_win: bool) -> tuple[Move, str]:
        """Return the best move, and a hint that names it with the next best and the reason."""
        game.require_in_progress()
        ruleset, position, goal = game.ruleset, game.position, self._goal_in(game)
        with progress_bar() as progress:
            best, *others = rank_moves(ruleset, position, goal, progress).moves
            better = None
            if minds_the_win and goal == Points():
                better = better_to_win(ruleset, position, best.move, progress)

        def words(move: Move) -> str:
            return view_of(game).describe(position, move)

        def cost(loss: float) -> str:
            shown = percent(loss) if isinstance(goal, ChanceGoal) else points_lost(loss)
            return f"loses {shown}" if loss else "as good"

        worse = ", ".join(f"{words(each.move)} ({cost(each.loss)})" for each in others[:2])
        text = f"Best: {words(best.move)}." + (f" Then: {worse}." if others else "")
        if better:
            to_win = better_words(better, words(better.best.move))
            text = f"Best for points: {words(best.move)}. {to_win}"
        return best.move, f"{text} {why(ruleset, position, goal, best.move)}"
