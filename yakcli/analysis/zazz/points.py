"""Play for expected points in ZAZZ: ranking and explaining the ways to play a card.

No throw affects the score of a later one, so a move's value is the expected score of this throw.
"""

from functools import cached_property

from yakcli.analysis.distribution import Distribution
from yakcli.analysis.grading import Luck
from yakcli.analysis.progress import Progress, silent
from yakcli.analysis.ranking import RankedMove, ranked
from yakcli.analysis.zazz.rerolls import Rerolls, require_solvable
from yakcli.core.family import PlayedMove
from yakcli.core.moves import PASS, Move
from yakcli.core.text import listed, whole_percent
from yakcli.games.zazz.cards import effect_of, rerolled_by
from yakcli.games.zazz.position import ZazzPosition
from yakcli.games.zazz.ruleset import ZazzRuleset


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
        from yakcli.analysis.zazz.throws import throw_chances  # This imports NumPy.

        return Distribution(throw_chances(self._ruleset, silent).tolist()).mean

    def rank(self, position: ZazzPosition) -> list[RankedMove]:
        moves = position.legal_moves()
        if not position.dice:
            return ranked(moves, [self.mean_throw])
        values = [self._expected(position, move) for move in moves]
        return ranked(moves, values, minimise=position.combat)

    def _expected(self, position: ZazzPosition, move: Move) -> float:
        if reroll := rerolled_by(move):
            return self._rerolls.expected(position.dice, reroll)
        return float(effect_of(move).points_after(position.throws, position.dice))

    def luck_of(self, played: PlayedMove[ZazzPosition]) -> Luck | None:
        """Return a re-roll's luck. A first throw is the same whatever a player knows."""
        position, dice = played.position, played.chance.dice
        if not dice or not (reroll := rerolled_by(played.move)):
            return None
        scores, points = self._rerolls.scores(position.dice, reroll), position.throws.points(dice)
        mean = sum(scores) / len(scores)
        if position.combat:
            return Luck(mean - points, limit=max(scores) - mean)
        return Luck(points - mean, limit=mean - min(scores))

    def explain(self, position: ZazzPosition, move: Move) -> str:
        if not position.dice:
            return f"A throw scores {self.mean_throw:.1f} on average."
        now = position.throws.points(position.dice)
        if move == PASS:
            cards = [option for option in self.rank(position) if option.move != PASS]
            best = (min if position.combat else max)(cards, key=lambda option: option.value)
            if rerolled_by(best.move):
                outcome = f"the best re-roll makes it {best.value:.1f} on average"
            else:
                outcome = f"{best.move.arguments[0]} makes it {best.value:.0f}"
            return f"The throw stands at {now}, and {outcome}."
        if not (reroll := rerolled_by(move)):
            effect = effect_of(move)
            after = effect.points_after(position.throws, position.dice)
            change = (
                f"leaves the throw at {now}"
                if after == now
                else f"takes the throw from {now} to {after}"
            )
            return f"The card says to {effect.words}, which {change}."
        scores = self._rerolls.scores(position.dice, reroll)
        changed = sum(score < now if position.combat else score > now for score in scores)
        verb = "lowers" if position.combat else "raises"
        return (
            f"Re-rolling the {listed(reroll)} takes the throw from {now} to "
            f"{sum(scores) / len(scores):.1f} on average, and {verb} it "
            f"{whole_percent(changed / len(scores))} of the time."
        )
