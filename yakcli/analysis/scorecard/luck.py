"""Luck is what each throw and each cross gave, less what it could be expected to give."""

from math import fsum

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
    for step in game.steps():
        position = step.before.position
        turn = evaluator.turn(position)
        if step.chance.cross is not None:
            given = turn.of_filling(position.scoring.index[step.chance.cross], 0)
        elif step.chance.dice is not None:
            given = best_of(turn.rank(position.after(step.move, step.chance))).worth
        else:
            continue
        breakdowns[step.seat].luck += given - turn.of_move(position, step.move)
    now = game.position
    best_play = best_play_of(now.scoring)
    for seat, (breakdown, card) in enumerate(zip(breakdowns, now.cards, strict=True)):
        is_moving = seat == now.seat
        rest = best_of(evaluator.rank(now)).worth if is_moving else best_play.to_come(card.state)
        breakdown.to_come = rest + fsum(by_round[now.round :])
    return breakdowns
