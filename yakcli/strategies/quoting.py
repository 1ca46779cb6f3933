"""A known strategy as a teacher: the line that applies to a position, and those that were broken.

A line counts only where it gives the best move for points, or nearly.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from math import fsum

from yakcli.coach.base import evaluator_for
from yakcli.core.family import Position, Ruleset
from yakcli.core.result import Result
from yakcli.core.text import counted
from yakcli.engine.game import Game
from yakcli.solver.goals import Points
from yakcli.solver.ranking import GRADES, grade_move, loss_of
from yakcli.strategies.base import Advice, Strategist, known_strategist

_NEARLY_BEST = GRADES[1][0]  # The largest loss that a review calls good.
_LINES_IN_A_REVIEW = 2


class BrokenLine(Result, frozen=True):
    """A line of the strategy, or its par table, where a player chose a worse move than it gives."""

    part: str  # As in "line 3".
    text: str
    times: int
    loss: float  # The points in a game that those moves lost, against the strategy's.
    games: int  # How many games were looked at.


def quote(ruleset: Ruleset, position: Position) -> str:
    """Quote the line that applies, or return "" if there is none or the strategy is not known."""
    strategist = known_strategist(ruleset)
    if not strategist or not (advice := strategist.advise(position)).part:
        return ""
    ranking = evaluator_for(ruleset, Points()).rank(position)
    if len(ranking) < 2 or (loss := loss_of(ranking, advice.move)) > _NEARLY_BEST:
        return ""
    verdict = f"is nearly as good ({position.words_for(advice.move)})" if loss else "agrees"
    return f'The strategy\'s {advice.part} {verdict}: "{advice.reason or advice.text}."'


def broken_lines(
    strategist: Strategist[Position], plays: Sequence[tuple[Game, int]]
) -> list[BrokenLine]:
    """List the lines that a seat of each game broke, the most often broken first."""
    losses: dict[tuple[str, str], list[float]] = defaultdict(list)
    for game, seat in plays:
        for advice, loss in _breaks(strategist, game, seat):
            losses[advice.part, advice.text].append(loss)
    lines = [
        BrokenLine(part, text, len(each), fsum(each) / len(plays), len(plays))
        for (part, text), each in losses.items()
    ]
    return sorted(lines, key=lambda line: (-line.times, -line.loss))


def _breaks(
    strategist: Strategist[Position], game: Game, seat: int
) -> Iterator[tuple[Advice, float]]:
    evaluator = evaluator_for(strategist.ruleset, Points())
    for _, step in game.plays():
        if game.seat_now(step.before, step.seat) != seat or step.move.only_marks:
            continue
        before = step.before.position
        position, move = before.final_decision(step.move) or (before, step.move)
        advice = strategist.advise(position, move)
        if not advice.part or advice.move == move:
            continue
        if graded := grade_move(evaluator, before, step.move):
            own_loss = loss_of(graded.ranking, advice.move)
            if own_loss <= _NEARLY_BEST and own_loss < graded.loss:
                yield advice, graded.loss - own_loss


def lessons_of(game: Game) -> list[str]:
    """Quote, for a review, the lines whose breaking cost the game's people most."""
    if not (strategist := known_strategist(game.ruleset)):
        return []
    found = [
        (line, player.name)
        for seat, player in enumerate(game.setup.seats)
        if not (player.bot and game.has_people)
        for line in broken_lines(strategist, [(game, seat)])
    ]
    return [
        f"The strategy's {line.part} would have saved {name} {line.loss:.1f} points, in "
        f'{counted(line.times, "decision")}: "{line.text}."'
        for line, name in sorted(found, key=lambda each: -each[0].loss)[:_LINES_IN_A_REVIEW]
        if line.loss > _NEARLY_BEST
    ]
