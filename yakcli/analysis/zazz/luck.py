"""Luck in ZAZZ is all that a player's own choices do not explain, the others' cards included."""

from yakcli.analysis.ranking import loss_of
from yakcli.analysis.results import LuckBreakdown
from yakcli.analysis.zazz.points import ThrowEvaluator
from yakcli.engine.game import Game
from yakcli.games.zazz.position import ZazzPosition
from yakcli.games.zazz.ruleset import ZazzRuleset


def luck(ruleset: ZazzRuleset, game: Game[ZazzPosition]) -> list[LuckBreakdown]:
    evaluator = ThrowEvaluator(ruleset)
    breakdowns = [LuckBreakdown(0.0, total, 0.0) for total in game.position.totals]
    for step in game.steps():
        before = step.before.position
        breakdown = breakdowns[before.thrower]
        if not before.after(step.move, step.chance).dice:  # The throw is scored.
            breakdown.expected += evaluator.mean_throw
            breakdown.luck -= evaluator.mean_throw
        if before.card:
            breakdown.luck += loss_of(evaluator.rank(before), step.move)
    return breakdowns
