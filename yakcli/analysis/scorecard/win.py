"""The evaluator for the win solves this turn against an exact duel, or else against an estimate."""

from __future__ import annotations

from functools import lru_cache
from typing import TYPE_CHECKING

from yakcli.analysis.progress import Progress
from yakcli.analysis.ranking import RankedMove, ranked_by_chance, shares_of_the_win
from yakcli.analysis.scorecard.best_play import best_play_of
from yakcli.analysis.scorecard.estimate import estimator
from yakcli.analysis.scorecard.outlook import outlook_of
from yakcli.analysis.scorecard.points import PointsEvaluator
from yakcli.analysis.scorecard.size import announce_tables, has_quick_tables, is_small_duel
from yakcli.analysis.scorecard.turn import TurnValues, WorthAfter
from yakcli.core.errors import BadInput
from yakcli.core.moves import Move
from yakcli.games.scorecard.position import ScorecardPosition
from yakcli.games.scorecard.ruleset import ScorecardRuleset
from yakcli.games.scorecard.scoring import Scorecard, Scoring

if TYPE_CHECKING:
    from yakcli.analysis.scorecard.duel import SolvedDuel
    from yakcli.analysis.scorecard.whole_duel import WholeDuel

Cards = tuple[Scorecard, ...]


class WinEvaluator:
    measure = "the chance to win"

    def __init__(self, ruleset: ScorecardRuleset, is_perfect: bool) -> None:
        self._ruleset, self._is_perfect = ruleset, is_perfect
        self._points = PointsEvaluator(ruleset)
        self._turn = lru_cache(maxsize=16)(self._solve_turn)
        self._solved: tuple[SolvedDuel, float] | None = None  # The last endgame, and its tie.
        self.is_quick = has_quick_tables(ruleset.scoring) and not is_perfect

    @property
    def _whole_duel(self) -> WholeDuel:
        from yakcli.analysis.scorecard.whole_duel import whole_duel_of

        return whole_duel_of(self._ruleset.scoring)

    def prepare(self, progress: Progress) -> None:
        if self._is_perfect:
            if self._ruleset.rules.rounds > 1:
                raise BadInput("perfect play is of one round", "for several, use the bot winner")
            self._whole_duel.prepare(progress)
        scorings = self._ruleset.scorings
        outlooks = {} if self._is_perfect else {each: outlook_of(each).table for each in scorings}
        announce_tables(progress, {each: best_play_of(each).table for each in scorings}, outlooks)
        self._points.prepare(progress)
        for table in outlooks.values():
            table.prepare(progress)

    def is_exact(self, position: ScorecardPosition) -> bool:
        if position.over or len(position.cards) == 1:
            return True
        if position.is_catching_up:  # A duel has the players take turns.
            return False
        if self._is_perfect:
            return True
        return self._is_endgame(position.round, position.card, _rivals(position, position.mover))

    def _is_endgame(self, round_: int, card: Scorecard, rivals: Cards) -> bool:
        if round_ < self._ruleset.rules.rounds:
            return False
        if len(rivals) > 1 and any(rival.state.open for rival in rivals):
            return False
        return is_small_duel(self._ruleset.scoring_in(round_), card.state, rivals[0].state)

    def rank(self, position: ScorecardPosition) -> list[RankedMove]:
        by_points = self._points.rank(position)
        if len(position.cards) == 1:  # With nobody to beat, every move wins.
            return ranked_by_chance(by_points, [1.0] * len(by_points))
        turn = self._turn_of(position)
        return ranked_by_chance(by_points, [turn.of_move(position, e.move) for e in by_points])

    def explain(self, position: ScorecardPosition, move: Move) -> str:
        if len(position.cards) == 1:
            return self._points.explain(position, move)
        return self._points.explain_for_chance(position, move, self._turn_of(position))

    def chances(self, position: ScorecardPosition) -> list[float]:
        if position.over or len(position.cards) == 1:
            return shares_of_the_win(position.totals)
        own = min(1.0, self._turn_of(position).of_position(position))
        # The others divide the rest as they would if the mover were out of the way.
        others = _rivals(position, position.mover)
        weights = [1.0]
        if (
            len(others) > 1
            and not any(card.state.open for card in others)
            and self.is_exact(position)
        ):
            weights = shares_of_the_win([card.total for card in others])
        elif len(others) > 1:
            weights = [
                self._estimate_at_rest(position, seat) for seat in range(len(position.cards))
            ]
            del weights[position.mover]
        chances = [(1 - own) * weight / sum(weights) for weight in weights]
        chances.insert(position.mover, own)
        return chances

    def _estimate_at_rest(self, position: ScorecardPosition, seat: int) -> float:
        card = position.cards[seat]
        chance = self._estimator(position.round, card, _rivals(position, seat))(card.state, 0)
        return chance + 1e-30  # So that hopeless seats can still be compared.

    def _turn_of(self, position: ScorecardPosition) -> TurnValues:
        rivals = _rivals(position, position.mover)
        return self._turn(position.round, position.card, rivals, position.is_catching_up)

    def _solve_turn(
        self, round_: int, card: Scorecard, rivals: Cards, is_catching_up: bool
    ) -> TurnValues:
        scoring = self._ruleset.scoring_in(round_)
        if self._is_perfect and len(rivals) > 1:
            raise BadInput("perfect play is for two players", "for more, use the bot winner")
        if not is_catching_up and (self._is_perfect or self._is_endgame(round_, card, rivals)):
            return TurnValues(scoring, card.state, self._exactly(scoring, card, rivals))
        return TurnValues(scoring, card.state, self._estimator(round_, card, rivals))

    def _estimator(self, round_: int, card: Scorecard, rivals: Cards) -> WorthAfter:
        """`round_` is the mover's. Cards are past it while the mover catches up."""
        scorings = tuple(self._ruleset.scorings)
        own, *theirs = (scorings[max(round_ - 1, len(each.rounds)) :] for each in (card, *rivals))
        return estimator(own, card.total, [*zip(rivals, theirs, strict=True)])

    def _exactly(self, scoring: Scoring, card: Scorecard, rivals: Cards) -> WorthAfter:
        """Only the leader counts among several rivals, for they have all finished."""
        from yakcli.analysis.scorecard.duel import Duel, SolvedDuel

        best_play, best = best_play_of(scoring), max(rival.total for rival in rivals)
        slot, lead = best_play.index.slot, card.total - best
        own, rival = slot(card.state), slot(rivals[0].state)
        tie = 1 / (1 + sum(each.total == best for each in rivals))
        source: WholeDuel | SolvedDuel | None = None
        if self._is_perfect:
            layer = self._whole_duel.duel.layer_of(own, rival, lead)
            if layer is not None and self._whole_duel.keeps(layer + 1):
                source = self._whole_duel
            elif layer is None and not is_small_duel(scoring, card.state, rivals[0].state):
                raise BadInput("no game of two reaches this position, so the table lacks it")
        if source is None and (last := self._solved) and last[1] == tie:
            source = last[0] if last[0].duel.layer_of(own, rival, lead) is not None else None
        if source is None:
            self._solved = None  # Its memory is needed.
            source = SolvedDuel(Duel(best_play.transitions.tables, (own, rival), lead, tie))
            self._solved = source, tie
        chance, after = source.chance, (source.duel.layer_of(own, rival, lead) or 0) + 1
        return lambda state, gain: chance(after, slot(state), rival, lead + gain)


def _rivals(position: ScorecardPosition, seat: int) -> Cards:
    return position.cards[:seat] + position.cards[seat + 1 :]
