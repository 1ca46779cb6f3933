"""The left column pays a bonus for reaching a total, or for scoring all of its tricks."""

from functools import cache

from yakcli.games.scorecard import trick_sets
from yakcli.games.scorecard.rules import ScorecardRules, most_points
from yakcli.games.scorecard.trick_sets import TrickSet


class LeftBonus:
    """A card's `need` is the left points that it lacks, 1 for "all tricks", or 0 if none is due."""

    def __init__(self, rules: ScorecardRules) -> None:
        left = [trick for trick in rules.tricks.values() if trick.column == "left"]
        self._points = rules.bonus.points if rules.bonus else 0
        needs = rules.bonus.needs if rules.bonus and self._points else 0
        self.needs_all = needs == "all"
        self.first_need = 1 if needs == "all" else needs
        self.trick_count = len(left) if needs else 0  # The card's first tricks bear on the bonus.
        self._boxes = trick_sets.first(self.trick_count)
        most = [most_points(rules, trick) for trick in left]
        self._most_in = cache(lambda boxes: sum(most[at] for at in trick_sets.members(boxes)))

    def after(self, need: int, still_open: TrickSet, trick: int, points: int) -> tuple[int, int]:
        """Return the need once a trick is filled, and the bonus that this pays."""
        if not need or trick >= self.trick_count:
            return need, 0
        still_open &= self._boxes
        if self.needs_all:
            is_won, is_lost = points and not still_open, not points
        else:
            need -= points
            is_won, is_lost = need <= 0, need > self._most_in(still_open)
        return 0 if is_won or is_lost else need, self._points if is_won else 0
