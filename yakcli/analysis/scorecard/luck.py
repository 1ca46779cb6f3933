"""Luck is what each throw and each cross gave, less what it could be expected to give."""

from math import fsum

from yakcli.analysis.grading import grade_move
from yakcli.analysis.ranking import best_of
from yakcli.analysis.results import LuckBreakdown
from yakcli.analysis.scorecard.best_play import best_play_of
from yakcli.analysis.scorecard.points import PointsEvaluator
from yakcli.engine.game import Game
from yakcli.games.scorecard.position import ScorecardPosition
from yakcli.games.scorecard.ruleset import ScorecardRuleset


def luck(ruleset: ScorecardRuleset, game: Game[ScorecardPosition]) -> list[LuckBreakdown]:
    evaluator = PointsEvaluator(ruleset)
    by_round = [best_play_of(each).to_come(each.fresh) for each in ruleset.scorings]
    breakdowns = [LuckBreakdown(fsum(by_round), 0.0, 0.0) for _ in game.names]
    for _, step in game.plays():
        if (seat := game.seat_now(step.before, step.seat)) is None:
            continue
        position = step.before.position
        turn = evaluator.turn(position)
        if step.move.is_from_pad:
            card = position.card_after(step.move, step.chance)
            gain, graded = (
                card.total - position.card.total,
                grade_move(evaluator, position, step.move),
            )
            given = best_play_of(position.scoring).worth_after(card.state, gain)
            given += graded.loss if graded else 0.0
            breakdowns[seat].unexplained += given - turn.of_position(position)
            continue
        if step.chance.cross is not None:
            given = turn.of_filling(position.scoring.index[step.chance.cross], 0)
        elif step.chance.dice is not None:
            given = best_of(turn.rank(position.after(step.move, step.chance))).worth
        else:
            continue
        breakdowns[seat].luck += given - turn.of_move(position, step.move)
    now = game.position
    for seat, (breakdown, card) in enumerate(zip(breakdowns, now.cards, strict=True)):
        best_play = best_play_of(ruleset.scoring_in(now.round_of(card)))
        is_moving = seat == now.seat
        rest = best_of(evaluator.rank(now)).worth if is_moving else best_play.to_come(card.state)
        breakdown.to_come = rest + fsum(by_round[now.round_of(card) :])
    return breakdowns
