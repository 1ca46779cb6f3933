"""ZAZZ's strategy: the score below which each MAY card is worth playing."""

from functools import reduce

from yakcli.coach.base import coach_of, evaluator_for
from yakcli.core.moves import PASS, Move
from yakcli.engine.variants import variant_of
from yakcli.games.zazz.cards import CardKind, PlayCard
from yakcli.games.zazz.position import ZazzPosition
from yakcli.games.zazz.ruleset import ZazzRuleset
from yakcli.solver.goals import Points
from yakcli.solver.ranking import TIE_TOLERANCE, best_of
from yakcli.strategies.base import Advice, Strategist
from yakcli.strategies.results import CardRule, Strategy
from yakcli.system.progress import Progress

_NOTHING = "There is nothing to learn: the dice alone decide the game."
_CHOOSE_DICE = "Where a card lets you choose dice, take the best ones, which yak hint names."
_COMBAT = (
    "Combat has no MAY cards, and no short rule says when to attack, since that depends on the "
    "race. Ask yak hint --goal win."
)


class ZazzStrategist(Strategist[ZazzPosition]):
    ruleset: ZazzRuleset
    plan_type = dict[str, CardRule]

    def work_out(self, progress: Progress) -> tuple[Strategy, object]:
        best_play = coach_of(self.ruleset).solve(distribution=False, progress=progress)
        cards, kinds = self.ruleset.rules.cards, self.ruleset.kinds
        deck, rules, loss = sum(kind.copies for kind in kinds.values()), {}, 0.0
        for name in cards.deck:
            if (kind := kinds.get(name)) and kind.may:
                rules[name], lost = self._rule_for(name, kind, progress)
                loss += lost * kind.copies / deck * cards.die_marked / cards.die_sides
        sentences = ["Play a MAY card by the score of your throw."] if rules else []
        if any(len(kind.plays) > 1 for kind in kinds.values()):
            sentences.append(_CHOOSE_DICE)
        strategy = Strategy(
            rules=best_play.rules,
            variant=variant_of(self.ruleset),
            subject=best_play.subject,
            mean=best_play.expected - loss,
            standard_error=0.0,
            expected=best_play.expected,
            cards=tuple(rules.values()),
            how_to_play=_COMBAT if cards.mode == "combat" else " ".join(sentences) or _NOTHING,
        )
        return strategy, rules

    def _rule_for(self, name: str, kind: CardKind, progress: Progress) -> tuple[CardRule, float]:
        """Return a card's best limit, and the mean points that this loses when it is drawn."""
        import numpy as np  # Late, since following a strategy does not need it.

        from yakcli.solver.zazz.throws import axes_of, points_after, throw_table

        points = throw_table(self.ruleset, progress)
        means = (
            points_after(self.ruleset, points, play).mean(
                axes_of(self.ruleset, play), keepdims=True
            )
            for play in kind.plays
        )
        gains = (reduce(np.maximum, means) - points).ravel() / points.size
        by_limit = np.concatenate([[0], np.bincount(points.ravel(), gains).cumsum()])
        below = int((by_limit >= by_limit.max() - TIE_TOLERANCE).argmax())
        when = f"play it below {below}" if below else "never play it"
        when = "always play it" if below > points.max() else when
        rule = CardRule(name, below, f"{kind.words.capitalize()}: {when}")
        return rule, float(np.maximum(gains, 0).sum() - by_limit[below])

    def advise(self, position: ZazzPosition, played: Move | None = None) -> Advice:
        ranking = evaluator_for(self.ruleset, Points()).rank(position)
        plays = [option for option in ranking if option.move != PASS]
        move = best_of(plays).move if plays else PASS
        if not isinstance(move, PlayCard) or not (rule := self.plan.get(move.card)):
            return Advice(best_of(ranking).move)
        is_low = position.throws.points(position.dice) < rule.below
        return Advice(move if is_low else PASS, f"rule for {rule.card}", rule.text)
