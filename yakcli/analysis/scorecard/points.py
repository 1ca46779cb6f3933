"""Play for expected points: ranking moves, measuring luck, and solving a card.

Moves are ranked by solving the turn (turn.py) against the table of best play (best_play.py).
"""

from functools import lru_cache
from math import fsum

import msgspec
from msgspec import Struct

from yakcli.analysis.answers import Solution, score_chances, summary_fields
from yakcli.analysis.cache import CachedTable
from yakcli.analysis.coach import LuckBreakdown
from yakcli.analysis.distribution import Distribution
from yakcli.analysis.progress import Progress
from yakcli.analysis.ranking import RankedMove, best_of, grade_move
from yakcli.analysis.scorecard.best_play import BestPlay, best_play_of
from yakcli.analysis.scorecard.explain import aims, explain
from yakcli.analysis.scorecard.size import (
    announce_tables,
    has_quick_distribution,
    require_solvable_turn,
)
from yakcli.analysis.scorecard.turn import TurnValues
from yakcli.core.moves import Move, Roll
from yakcli.engine.game import Game
from yakcli.games.scorecard.position import Score, ScorecardPosition
from yakcli.games.scorecard.ruleset import ScorecardRuleset
from yakcli.games.scorecard.scoring import CardState, Scoring


class PointsEvaluator:
    """The evaluator for expected points, which assumes best play after this turn."""

    measure = "the expected points still to come on this card"

    def __init__(self, ruleset: ScorecardRuleset) -> None:
        self._ruleset = ruleset
        self._turn = lru_cache(maxsize=1024)(self._solve_turn)

    def prepare(self, progress: Progress) -> None:
        _prepare_tables(self._ruleset, progress)

    def _solve_turn(self, scoring: Scoring, state: CardState) -> TurnValues:
        return TurnValues(scoring, state, best_play_of(scoring).value_after)

    def turn(self, position: ScorecardPosition) -> TurnValues:
        return self._turn(position.scoring, position.card.state)

    def rank(self, position: ScorecardPosition) -> list[RankedMove]:
        return self.turn(position).rank(position)

    def explain(self, position: ScorecardPosition, move: Move) -> str:
        return explain(position, move, self.turn(position))

    def given_up(self, position: ScorecardPosition, move: Move, best: Move) -> str | None:
        """Return the trick that the best move scores or aims at, or the box that `move` wastes."""
        turn = self.turn(position)
        if isinstance(best, Roll):
            wanted = aims(position, turn.endings_after(position, best))
            return wanted[0].trick if wanted else None
        if not isinstance(best, Score):
            return None
        if not isinstance(move, Score):
            return best.trick if best.points else None
        # A wrong box loses points now, or what that box would bring later. Name the larger part.
        loss = turn.value_of_move(position, best) - turn.value_of_move(position, move)
        return best.trick if best.points - move.points >= loss / 2 else move.trick

    def explain_for_chance(self, position: ScorecardPosition, move: Move, turn: TurnValues) -> str:
        """Explain a move that plays for a probability, or by points if that is already 0 or 1."""
        is_settled = not 1e-9 < turn.value_of_move(position, move) < 1 - 1e-9
        return explain(position, move, self.turn(position) if is_settled else turn)


class ThisTurnEvaluator:
    """The greedy evaluator, which counts only this turn's points."""

    measure = "the expected points of this turn"

    def __init__(self, ruleset: ScorecardRuleset) -> None:
        require_solvable_turn(ruleset.scoring)
        self._turn = lru_cache(maxsize=256)(TurnValues)

    def prepare(self, progress: Progress) -> None:
        """Do nothing, since one turn needs no table."""

    def rank(self, position: ScorecardPosition) -> list[RankedMove]:
        return self._turn(position.scoring, position.card.state, _value_of_gain).rank(position)

    def explain(self, position: ScorecardPosition, move: Move) -> str:
        return explain(
            position, move, self._turn(position.scoring, position.card.state, _value_of_gain)
        )


def _value_of_gain(state: CardState, gain: int) -> float:
    return float(gain)


def luck(ruleset: ScorecardRuleset, game: Game[ScorecardPosition]) -> list[LuckBreakdown]:
    """Sum each player's luck: the value after each throw or cross, less its expected value."""
    evaluator = PointsEvaluator(ruleset)
    by_round = [best_play_of(scoring).to_come(scoring.blank_state) for scoring in ruleset.scorings]
    breakdowns = [LuckBreakdown(fsum(by_round), 0.0, 0.0) for _ in game.names]
    for _, step in game.plays():
        if (seat := game.seat_now(step.before, step.seat)) is None:
            continue
        position = step.before.position
        turn = evaluator.turn(position)
        if step.move.is_from_pad:
            card = position.card_after(step.move, step.chance)
            gain = card.total - position.card.total
            graded = grade_move(evaluator, position, step.move)
            value = best_play_of(position.scoring).value_after(card.state, gain)
            value += graded.loss if graded else 0.0
            breakdowns[seat].unexplained += value - turn.value_of_position(position)
            continue
        if step.chance.cross is not None:
            value = turn.value_of_box(position.scoring.index[step.chance.cross], 0)
        elif step.chance.dice is not None:
            value = best_of(turn.rank(position.after(step.move, step.chance))).value
        else:
            continue
        breakdowns[seat].luck += value - turn.value_of_move(position, step.move)
    current = game.position
    for seat, (breakdown, card) in enumerate(zip(breakdowns, current.cards, strict=True)):
        best_play = best_play_of(ruleset.scoring_in(current.round_of(card)))
        is_moving = seat == current.seat
        rest = (
            best_of(evaluator.rank(current)).value if is_moving else best_play.to_come(card.state)
        )
        breakdown.to_come = rest + fsum(by_round[current.round_of(card) :])
    return breakdowns


class _StoredOutcomes(Struct):
    """The cached distribution of a card, as `follow_best_play` returns it."""

    scores: list[float]
    bonus_chance: float
    tricks: list[float]


def solve(ruleset: ScorecardRuleset, distribution: bool, progress: Progress) -> Solution:
    """Return each round's expected points, and the distribution if it is quick or asked for."""
    by_round = _expected_by_round(ruleset, progress)
    rounds_differ = len(set(by_round)) > 1
    solution = Solution(
        rules=ruleset.rules.name,
        subject="the first round's card" if rounds_differ else "one card",
        expected=by_round[0],
        by_round=by_round if rounds_differ else msgspec.UNSET,
    )
    if not (distribution or has_quick_distribution(ruleset.scoring)):
        return solution
    outcomes = _outcomes(best_play_of(ruleset.scoring), progress)
    scores = Distribution(outcomes.scores)
    return msgspec.structs.replace(
        solution,
        bonus_chance=outcomes.bonus_chance if ruleset.scoring.blank_state.need else None,
        tricks=dict(zip(ruleset.scoring.names, outcomes.tricks, strict=True)),
        distribution=score_chances(scores),
        **summary_fields(scores),
    )


def _expected_by_round(ruleset: ScorecardRuleset, progress: Progress) -> tuple[float, ...]:
    _prepare_tables(ruleset, progress)
    return tuple(best_play_of(scoring).to_come(scoring.blank_state) for scoring in ruleset.scorings)


def _prepare_tables(ruleset: ScorecardRuleset, progress: Progress) -> None:
    """Load or build every round's table of best play, stating the cost first if it is high."""
    tables = {scoring: best_play_of(scoring).table for scoring in ruleset.scorings}
    announce_tables(progress, tables)
    for table in tables.values():
        table.prepare(progress)


def total_chances(
    ruleset: ScorecardRuleset, progress: Progress
) -> tuple[float, list[float] | None]:
    """Return the mean final total of play for points and, unless too large, each total's chance."""
    import numpy as np

    from yakcli.analysis.scorecard.solvers import MAX_SLOTS

    expected = sum(_expected_by_round(ruleset, progress))
    if best_play_of(ruleset.scoring).index.slots > MAX_SLOTS:
        return expected, None
    chances = np.ones(1)
    for scoring in ruleset.scorings:
        weights = Distribution(_outcomes(best_play_of(scoring), progress).scores).weights
        chances = np.convolve(
            chances, [weights.get(total, 0.0) for total in range(max(weights) + 1)]
        )
    return expected, chances.tolist()


def _outcomes(best_play: BestPlay, progress: Progress) -> _StoredOutcomes:
    """Load or compute the distribution of one card's total under best play."""

    def build(progress: Progress) -> memoryview:
        from yakcli.analysis.scorecard.solvers import follow_best_play

        return memoryview(
            msgspec.json.encode(_StoredOutcomes(*follow_best_play(best_play, progress)))
        )

    scoring = best_play.scoring
    table = CachedTable("distribution", best_play.index.subject, scoring.rules.name, build)
    return msgspec.json.decode(table.whole(progress), type=_StoredOutcomes)
