"""A hint answers: what is each legal move worth?"""

from msgspec import Struct

from yakcli.analysis.families import evaluator_for
from yakcli.analysis.goals import Goal
from yakcli.analysis.progress import Progress
from yakcli.analysis.ranking import RankedMove
from yakcli.core.protocol import Position, Ruleset


class Ranking(Struct):
    moves: list[RankedMove]  # The best first.
    measure: str  # What a move's worth means.


def rank_moves(ruleset: Ruleset, position: Position, goal: Goal, progress: Progress) -> Ranking:
    evaluator = evaluator_for(ruleset, goal)
    evaluator.prepare(progress)
    return Ranking(sorted(evaluator.rank(position), key=lambda each: each.loss), evaluator.measure)
