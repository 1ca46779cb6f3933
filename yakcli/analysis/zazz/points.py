"""Play for expected points in ZAZZ: a throw's distribution, ranking cards, and luck.

No throw affects the score of a later one, so a move's value is the expected score of this throw.
"""

from functools import cached_property

from yakcli.analysis.answers import Solution, score_chances, summary_fields
from yakcli.analysis.coach import LuckBreakdown
from yakcli.analysis.distribution import Distribution
from yakcli.analysis.progress import Progress, silent
from yakcli.analysis.ranking import RankedMove, loss_of, ranked
from yakcli.analysis.zazz.rerolls import Rerolls, require_solvable
from yakcli.core.moves import Move
from yakcli.core.text import listed, whole_percent
from yakcli.engine.game import Game
from yakcli.games.zazz.cards import PadThrow, rerolled_by
from yakcli.games.zazz.position import ZazzPosition
from yakcli.games.zazz.ruleset import ZazzRuleset

_SUBJECTS = {
    "none": "one throw",
    "draw": "one throw and any card from a full deck",
    "combat": "one throw that no card is played on",
}


def solve(ruleset: ZazzRuleset, progress: Progress) -> Solution:
    """Return the distribution of one throw's score."""
    from yakcli.analysis.zazz.throws import throw_chances

    scores = Distribution(throw_chances(ruleset, progress).tolist())
    return Solution(
        rules=ruleset.rules.name,
        subject=_SUBJECTS[ruleset.rules.cards.mode],
        expected=scores.mean,
        distribution=score_chances(scores),
        **summary_fields(scores),
    )


class ThrowEvaluator:
    """The evaluator that ranks the ways to play a card by the expected score of the throw."""

    def __init__(self, ruleset: ZazzRuleset) -> None:
        self._ruleset = ruleset
        self.measure = "the expected score of this throw"
        if ruleset.rules.cards.mode == "combat":
            self.measure += ", which an attacker wants low"

    def prepare(self, progress: Progress) -> None:
        if self._ruleset.has_decisions:
            require_solvable(self._ruleset.rules)

    @cached_property
    def _rerolls(self) -> Rerolls:
        require_solvable(self._ruleset.rules)
        return Rerolls(self._ruleset.throws)

    @cached_property
    def mean_throw(self) -> float:
        return solve(self._ruleset, silent).expected

    def rank(self, position: ZazzPosition) -> list[RankedMove]:
        moves = position.legal_moves()
        if not position.dice:
            return ranked(moves, [self.mean_throw])
        values = [self._rerolls.expected(position.dice, rerolled_by(move)) for move in moves]
        return ranked(moves, values, minimise=position.combat)

    def explain(self, position: ZazzPosition, move: Move) -> str:
        if not position.dice:
            return f"A throw scores {self.mean_throw:.1f} on average."
        now = position.throws.points(position.dice)
        if not (reroll := rerolled_by(move)):
            means = [option.value for option in self.rank(position) if option.move != move]
            best = (min if position.combat else max)(means)
            return (
                f"The throw stands at {now}, and the best re-roll makes it {best:.1f} on average."
            )
        scores = self._rerolls.scores(position.dice, reroll)
        changed = sum(score < now if position.combat else score > now for score in scores)
        verb = "lowers" if position.combat else "raises"
        return (
            f"Re-rolling the {listed(reroll)} takes the throw from {now} to "
            f"{sum(scores) / len(scores):.1f} on average, and {verb} it "
            f"{whole_percent(changed / len(scores))} of the time."
        )


def luck(ruleset: ZazzRuleset, game: Game[ZazzPosition]) -> list[LuckBreakdown]:
    """Sum each player's luck: all that their own choices do not explain, including attacks."""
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
