"""Luck in ZAZZ is all that a player's own choices do not explain, the others' cards included."""

from yakcli.analysis.ranking import loss_of
from yakcli.analysis.results import LuckBreakdown
from yakcli.analysis.zazz.points import ThrowEvaluator
from yakcli.engine.game import Game
from yakcli.games.zazz.cards import PadThrow
from yakcli.games.zazz.position import ZazzPosition
from yakcli.games.zazz.ruleset import ZazzRuleset


def luck(ruleset: ZazzRuleset, game: Game[ZazzPosition]) -> list[LuckBreakdown]:
    evaluator = ThrowEvaluator(ruleset)
    breakdowns = [LuckBreakdown(0.0, total, 0.0) for total in game.position.totals]
    for _, step in game.plays():
        before = step.before.position
        if (seat := game.seat_now(step.before, before.thrower)) is None:
            continue
        breakdown = breakdowns[seat]
        if isinstance(step.move, PadThrow) and ruleset.has_decisions:
            breakdown.unexplained += step.move.points - evaluator.mean_throw
            breakdown.luck -= step.move.points - evaluator.mean_throw
        if not before.after(step.move, step.chance).dice:  # The throw is scored.
            breakdown.expected += evaluator.mean_throw
            breakdown.luck -= evaluator.mean_throw
        if before.card:
            breakdown.luck += loss_of(evaluator.rank(before), step.move)
    return breakdowns
